//! From values that are defined once to expressions and variables.
//!
//! A value with one use is *pending*: its expression waits to become an operand. Pending values have no effects, so
//! their order is free, but they may read memory. So all of them are put in variables before any statement that
//! changes something, and wherever a scope opens or closes. Any other value gets a variable at once.
//!
//! A definition need only dominate its uses, so a use may be outside the scope that declares the variable. The
//! variable then becomes one of the whole function's.

use super::flow::Flow;
use crate::Feature;
use crate::glsl::*;
use crate::spirv::reader::{Held, Item, Reader, Step};
use crate::spirv::{Id, Read};
use crate::vulkan::code::{MOST_DEPTH, Sequence};
use rustc_hash::FxHashMap;
use spirv::Decoration;

/// A scope that waits for an inner one to end.
#[derive(Default)]
pub struct Outer(Sequence, u32);

/// A function as it is read.
#[derive(Default)]
pub struct Body<'m> {
    pub items: FxHashMap<Id, Item<'m>>,
    /// The variables that only ever hold one constant, with that.
    pub(super) tables: FxHashMap<Id, Id>,
    pub(super) flow: Flow,
    pub(super) sequence: Sequence,
    /// The number of the scope of `sequence`.
    scope: u32,
    pending: Vec<Id>,
    /// The depth of the deepest operand of the current instruction.
    pub(super) depth: u32,
    /// For each scope but the function's own, which is number 0.
    is_closed: Vec<bool>,
}

impl Body<'_> {
    /// Whether no statement has been needed.
    pub fn is_untouched(&self) -> bool {
        self.sequence.statements.is_empty()
    }
}

impl<'m> Reader<'_, 'm, '_> {
    /// The expression for `id`.
    pub fn value(&mut self, id: Id) -> Read<ExprId> {
        match self.item(id)? {
            Item::Constant(ty, constant) => self.constant_value(id, ty, &constant),
            Item::Held(held) => Ok(self.held(held)),
            Item::Pending(value, depth) => {
                self.body.items.remove(&id);
                self.body.depth = self.body.depth.max(depth);
                Ok(value)
            }
            Item::Read(pointer) => self.load(&pointer),
            _ => self.unsupported("a pointer, a texture or a sampler that is stored or chosen at run time"),
        }
    }

    pub(super) fn held(&mut self, Held { variable, scope }: Held) -> ExprId {
        if scope > 0 && self.body.is_closed[scope as usize - 1] {
            self.b[variable].storage = Storage::Temporary;
        }
        self.b.var(variable)
    }

    /// Declares a variable for `value`.
    pub(super) fn hold(&mut self, id: Id, value: ExprId) -> Held {
        let variable =
            Variable::new(self.identifier(id, "_"), self.b[value].ty, Storage::Local, self.b[value].span);
        let variable = self.b.add_variable(variable);
        self.body.sequence.statements.push(Stmt::Declare(variable, Some(value)));
        Held { variable, scope: self.body.scope }
    }

    /// A new variable for the current instruction's own use.
    pub(super) fn scratch(&mut self, ty: Type, value: Option<ExprId>) -> VarId {
        self.body.sequence.scratch(&mut self.b, ty, value)
    }

    /// An expression for `value` that may be copied, within the current instruction.
    pub(super) fn keep(&mut self, value: ExprId) -> ExprId {
        self.body.sequence.keep(&mut self.b, value)
    }

    /// The item for `id`, as one that may be used many times.
    pub(super) fn settled(&mut self, id: Id) -> Read<Item<'m>> {
        let item = self.item(id)?;
        let Item::Pending(value, _) = item else { return Ok(item) };
        let item = Item::Held(self.hold(id, value));
        self.body.items.insert(id, item.clone());
        Ok(item)
    }

    /// The integer `id` as a step of a path.
    pub(super) fn step(&mut self, id: Id) -> Read<Step> {
        Ok(match self.settled(id)? {
            Item::Constant(..) => Step::Fixed(self.integer(id)?.clamp(0, i32::MAX.into()) as u32),
            Item::Held(held) => Step::Held(held),
            Item::Read(pointer) if pointer.path.iter().all(|step| matches!(step, Step::Fixed(_))) => {
                Step::Read(pointer)
            }
            _ => {
                let value = self.value(id)?;
                Step::Held(self.hold(id, value))
            }
        })
    }

    /// Makes `value` the result `id`, of the type `ty`. With `is_placed`, it is computed right here.
    pub(super) fn define(&mut self, ty: Id, id: Id, value: ExprId, is_placed: bool) -> Read<()> {
        let ty = self.value_type(ty)?;
        let value = self.fit(value, ty)?;
        let is_precise =
            self.module.has(id, Decoration::NoContraction) && ty.scalar().is_some_and(Scalar::is_float);
        self.globals.lacks_precise |= is_precise && !self.caps.has(Feature::Precise);
        // A constant index or offset must be a literal. Floats are left alone, since a NaN would lose its bits.
        let is_whole = self.b[value].constant && ty.scalar().is_some_and(|scalar| !scalar.is_float());
        let item = match is_whole.then(|| self.folded(value)).flatten() {
            Some(constant) => constant,
            None if is_precise && self.caps.has(Feature::Precise) => {
                let held = self.hold(id, value);
                self.b[held.variable].qualifiers.flags = Flags::PRECISE;
                Item::Held(held)
            }
            None => match self.module.uses(id) {
                0 => return Ok(()),
                1 if !is_placed && self.body.depth < MOST_DEPTH => {
                    self.body.pending.push(id);
                    Item::Pending(value, self.body.depth + 1)
                }
                _ => Item::Held(self.hold(id, value)),
            },
        };
        self.body.items.insert(id, item);
        Ok(())
    }

    /// Puts every pending value in a variable.
    pub(super) fn flush(&mut self) {
        for id in std::mem::take(&mut self.body.pending) {
            if let Some(&Item::Pending(value, _)) = self.body.items.get(&id) {
                let held = self.hold(id, value);
                self.body.items.insert(id, Item::Held(held));
            }
        }
    }

    /// Adds a statement that changes memory or the flow of control.
    pub(super) fn effect(&mut self, statement: Stmt) {
        self.flush();
        self.body.sequence.statements.push(statement);
    }

    /// Starts an inner scope.
    pub(super) fn open_scope(&mut self) -> Outer {
        self.flush();
        self.body.is_closed.push(false);
        let scope = std::mem::replace(&mut self.body.scope, self.body.is_closed.len() as u32);
        Outer(std::mem::take(&mut self.body.sequence), scope)
    }

    /// Goes back to `outer`, and returns the inner scope's sequence.
    pub(super) fn close_scope(&mut self, outer: Outer) -> Sequence {
        self.flush();
        self.body.is_closed[std::mem::replace(&mut self.body.scope, outer.1) as usize - 1] = true;
        std::mem::replace(&mut self.body.sequence, outer.0)
    }

    /// Adds a statement with `nesting` levels of statements in it.
    pub(super) fn compound(&mut self, statement: Stmt, nesting: usize) -> Read<()> {
        self.flush();
        self.body.sequence.compound(&self.b, statement, nesting)
    }

    pub(super) fn close_if(&mut self, condition: ExprId, accept: Sequence, reject: Sequence) -> Read<()> {
        self.flush();
        self.body.sequence.add_if(&mut self.b, condition, accept, reject)
    }

    /// `last` is the continue construct if there is a `body`, and otherwise the whole loop.
    pub(super) fn close_loop(&mut self, body: Option<Sequence>, last: Sequence) -> Read<()> {
        self.flush();
        match body {
            Some(body) => self.body.sequence.add_loop(&mut self.b, body, last),
            None => self.body.sequence.add_loop(&mut self.b, last, Sequence::default()),
        }
    }
}
