//! Where a function's variables are declared.
//!
//! SPIR-V declares them all at the start. One whose first use stores all of it is declared by that store instead, which
//! then precedes every use in its scope. Any other use brings it back to the start, where it is given its zeros.

use crate::glsl::*;
use crate::spirv::reader::{Pointer, Reader, Root};
use crate::spirv::{Id, Read};

/// A variable that isn't declared at the start so far.
#[derive(Clone, Copy)]
struct Local {
    id: Id,
    /// The scope of the store that declares it, once there is one.
    scope: Option<u32>,
}

#[derive(Default)]
pub struct Locals {
    /// By each variable's index.
    late: Vec<Option<Local>>,
    /// Those of the current function that have been brought back. They are temporaries until it ends.
    early: Vec<VarId>,
}

impl Locals {
    /// Notes the variable of the `OpVariable` that defines `id`.
    pub fn add(&mut self, id: Id, variable: VarId) {
        self.late.resize((variable.index() + 1).next_multiple_of(64), None);
        self.late[variable.index()] = Some(Local { id, scope: None });
    }

    fn get(&self, variable: VarId) -> Option<Local> {
        *self.late.get(variable.index())?
    }
}

impl Reader<'_, '_, '_> {
    /// A use of `variable` at this point.
    pub(super) fn use_variable(&mut self, variable: VarId) -> ExprId {
        if self.body.locals.get(variable).is_some_and(|it| it.scope.is_none_or(|it| self.body.is_closed(it)))
        {
            self.body.locals.late[variable.index()] = None;
            self.body.locals.early.push(variable);
            self.b[variable].storage = Storage::Temporary;
        }
        self.b.var(variable)
    }

    /// `OpStore`
    pub(super) fn store_value(&mut self, id: Id, value: Id) -> Read<()> {
        let pointer = self.pointer(id)?;
        let variable = match pointer.root {
            Root::Variable(it) if pointer.path.is_empty() && self.b[it].storage != Storage::Const => it,
            _ => return self.value(value).and_then(|value| self.store(&pointer, value)),
        };
        let ty = self.b[variable].ty;
        let value = if ty.value().is_some() { self.whole_value(value)? } else { self.value(value)? };
        if !self.body.locals.get(variable).is_some_and(|it| it.id == id && it.scope.is_none()) {
            return self.store(&pointer, value);
        }
        // No pending value can read it, so they may go on waiting.
        let value = self.fit(value, ty)?;
        self.body.locals.late[variable.index()] = Some(Local { id, scope: Some(self.body.scope) });
        self.b[variable].span = self.b.span;
        self.body.sequence.statements.push(Stmt::Declare(variable, Some(value)));
        Ok(())
    }

    /// The variable that `pointer`, which is `id`, points to, if it is only there to pass a value to the current call.
    pub(super) fn copied_argument(&self, id: Id, pointer: &Pointer) -> Option<VarId> {
        let Root::Variable(variable) = pointer.root else { return None };
        let local = self.body.locals.get(variable)?;
        (local.id == id && local.scope == Some(self.body.scope) && self.module.uses(id) == 2)
            .then_some(variable)
    }

    /// Takes back the last statement if it declares `variable` with a value that has no effect, and returns that.
    pub(super) fn take_declaration(&mut self, variable: VarId) -> Option<ExprId> {
        let Some(&Stmt::Declare(last, Some(value))) = self.body.sequence.statements.last() else {
            return None;
        };
        // Whatever has an effect is a statement's whole value, or that with another signedness.
        let is_pure = match self.b[value].kind {
            ExprKind::Call(..) | ExprKind::Builtin(..) | ExprKind::Construct(_) => !self.b.has_effects(value),
            _ => true,
        };
        self.body.sequence.statements.pop_if(|_| last == variable && is_pure).map(|_| value)
    }

    /// Declares the variables that have been brought back to the start of `function`, which is finished.
    pub(super) fn declare_early_locals(&mut self, function: FunctionId) {
        let early = &mut self.body.locals.early;
        early.sort_unstable_by_key(|variable| variable.index());
        early.iter().for_each(|variable| self.b[*variable].storage = Storage::Local);
        let body = self.b[function].body.as_mut().expect("it is finished");
        body.splice(0..0, early.drain(..).map(|variable| Stmt::Declare(variable, None)));
    }
}
