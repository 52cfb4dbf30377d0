//! From values that are defined once to expressions and variables.
//!
//! A value with one use is *pending*: its expression waits to become an operand. Pending values have no effects, so
//! their order is free, but they may read memory. So all of them are put in variables before any statement that
//! changes something, and wherever a scope opens or closes. Any other value gets a variable at once.
//!
//! A definition need only dominate its uses, so a use may be outside the scope that declares the variable. The
//! variable then becomes one of the whole function's.

use super::flow::Flow;
use super::locals::Locals;
use crate::Feature;
use crate::glsl::*;
use crate::spirv::id_map::IdMap;
use crate::spirv::reader::{Held, Item, Reader, Step};
use crate::spirv::{Id, Read};
use crate::vulkan::code::{MOST_DEPTH, Sequence};
use rustc_hash::FxHashMap;
use spirv::{Decoration, Op};

/// A scope that waits for an inner one to end.
#[derive(Default)]
pub struct Outer(Sequence, u32);

/// A function as it is read.
#[derive(Default)]
pub struct Body<'m> {
    pub items: IdMap<Item<'m>>,
    pub(super) locals: Locals,
    /// The variables that only ever hold one constant, with that.
    pub(super) tables: FxHashMap<Id, Id>,
    pub(super) flow: Flow,
    pub(super) sequence: Sequence,
    /// The number of the scope of `sequence`.
    pub(super) scope: u32,
    pending: Vec<Id>,
    /// The depth of the deepest operand of the current instruction.
    pub(super) depth: u32,
    /// For each scope but the function's own, which is number 0.
    is_closed: Vec<bool>,
}

impl Body<'_> {
    pub fn new(bound: u32) -> Self {
        Self { items: IdMap::new(bound, 24), ..Self::default() }
    }

    /// Makes it ready for another function, with the memory that it has.
    pub(super) fn clear(&mut self) {
        self.items.clear();
        self.is_closed.clear();
        self.flow = Flow::default();
    }

    pub(super) fn is_closed(&self, scope: u32) -> bool {
        scope > 0 && self.is_closed[scope as usize - 1]
    }

    /// Whether no statement has been needed.
    pub fn is_untouched(&self) -> bool {
        self.sequence.statements.is_empty()
    }
}

impl<'m> Reader<'_, 'm, '_> {
    /// The expression for `id`.
    pub fn value(&mut self, id: Id) -> Read<ExprId> {
        if let Some(&Item::Pending(value, depth)) = self.body.items.get(&id) {
            self.body.items.remove(&id);
            self.body.depth = self.body.depth.max(depth);
            return Ok(value);
        }
        match self.item(id)? {
            Item::Constant(ty, constant) => self.constant_value(id, ty, &constant),
            Item::Held(held) => Ok(self.held(held)),
            Item::Read(pointer) => self.load(&pointer),
            _ => self.unsupported("a pointer, a texture or a sampler that is stored or chosen at run time"),
        }
    }

    /// The expression for `id`, for a statement that evaluates nothing else. A call that has just been made for that
    /// statement alone moves into it.
    pub(super) fn whole_value(&mut self, id: Id) -> Read<ExprId> {
        let Body { items, pending, sequence, .. } = &mut self.body;
        while pending.pop_if(|last| !matches!(items.get(last), Some(Item::Pending(..)))).is_some() {}
        if let (Some(Item::Held(held)), Some(&Stmt::Declare(variable, Some(value)))) =
            (items.get(&id), sequence.statements.last())
            && held.variable == variable
            && matches!(self.b[value].kind, ExprKind::Call(..) | ExprKind::Builtin(..))
            && self.b[variable].qualifiers.flags.is_empty()
            && pending.is_empty()
            && self.module.uses(id) == 1
        {
            sequence.statements.pop();
            items.remove(&id);
            return Ok(value);
        }
        self.value(id)
    }

    pub(super) fn held(&mut self, Held { variable, scope }: Held) -> ExprId {
        if self.body.is_closed(scope) {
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
        let is_precise = ty.scalar().is_some_and(Scalar::is_float) && self.is_precise(id);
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

    /// Whether the current instruction, whose result is `id`, must be computed as it is written.
    fn is_precise(&self, id: Id) -> bool {
        let is_precise = |operand: &Id| {
            matches!(self.body.items.get(operand), Some(Item::Held(held))
                if self.b[held.variable].qualifiers.flags.contains(Flags::PRECISE))
        };
        // glslang decorates only the operators of a `precise` expression, so its functions go by their operands.
        let operands = self.current.operands.get(4..).filter(|_| self.current.op == Op::ExtInst);
        self.globals.preserves_nan
            || self.module.index.has_no_contraction
                && (self.module.has(id, Decoration::NoContraction)
                    || operands.is_some_and(|operands| operands.iter().any(is_precise)))
    }

    /// Puts every pending value in a variable.
    pub(super) fn flush(&mut self) {
        for at in 0..self.body.pending.len() {
            let id = self.body.pending[at];
            if let Some(&Item::Pending(value, _)) = self.body.items.get(&id) {
                let held = self.hold(id, value);
                self.body.items.insert(id, Item::Held(held));
            }
        }
        self.body.pending.clear();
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
