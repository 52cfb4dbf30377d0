//! Has naga write a variable's name where its value is used, instead of a copy of it.
//!
//! naga's writer gives every load a variable, in case memory changes before the value is used.
//! That makes a third of its text. Here a function is cut into *periods* at each statement that
//! may change memory or the flow of control. A load whose text can stand only in its own period
//! is replaced by its pointer, which the writer spells as GLSL spells the value.
//!
//! The module is no longer valid then, so this comes after naga has settled the types.

use super::copy::Expr;
use naga::{
    AddressSpace, Arena, Block, Expression, Function, GlobalVariable, ImageQuery, Module, SampleLevel,
    Statement,
};

pub(super) fn inline_loads(module: &mut Module) {
    let helpers = module.functions.iter_mut().map(|(_, function)| function);
    for function in helpers.chain(module.entry_points.iter_mut().map(|point| &mut point.function)) {
        let count = function.expressions.len();
        let mut periods = Periods { now: 0, emitted: vec![0; count], last: vec![0; count] };
        if periods.walk(&function.body).is_some() {
            periods.inline(function, &module.global_variables);
        }
    }
}

/// The lists are by expression.
struct Periods {
    now: u32,
    emitted: Vec<u32>,
    /// The last period in which its text may stand.
    last: Vec<u32>,
}

impl Periods {
    /// Ends the period with a statement that reads `operands` before it does anything else.
    fn end(&mut self, operands: impl IntoIterator<Item = Expr>) {
        operands.into_iter().for_each(|operand| self.last[operand.index()] = self.now);
        self.now += 1;
    }

    /// `None` if there is a statement that naga writes in several steps.
    fn walk(&mut self, block: &Block) -> Option<()> {
        for statement in block {
            match statement {
                Statement::Emit(range) => range.clone().for_each(|expression| {
                    (self.emitted[expression.index()], self.last[expression.index()]) = (self.now, self.now);
                }),
                Statement::Block(marker) if marker.is_empty() => {}
                Statement::Store { pointer, value } => self.end([*pointer, *value]),
                Statement::Call { arguments, .. } => self.end(arguments.iter().copied()),
                Statement::Return { value } => self.end(*value),
                Statement::Break | Statement::Continue | Statement::Kill => self.end(None),
                Statement::If { condition, accept, reject } => {
                    self.end([*condition]);
                    self.walk_each([accept, reject])?;
                }
                Statement::Switch { selector, cases } => {
                    self.end([*selector]);
                    self.walk_each(cases.iter().map(|case| &case.body))?;
                }
                Statement::Loop { body, continuing, break_if } => {
                    self.end(None);
                    self.walk_each([body, continuing])?;
                    self.end(*break_if);
                }
                _ => return None,
            }
        }
        Some(())
    }

    fn walk_each<'b>(&mut self, blocks: impl IntoIterator<Item = &'b Block>) -> Option<()> {
        blocks.into_iter().try_for_each(|block| self.walk(block).map(|()| self.end(None)))
    }

    fn inline(mut self, function: &mut Function, globals: &Arena<GlobalVariable>) {
        let mut loads = Vec::new();
        // An operand comes before all that use it.
        for (handle, expression) in function.expressions.iter().rev() {
            let (emitted, last) = (self.emitted[handle.index()], self.last[handle.index()]);
            let is_named = || function.named_expressions.contains_key(&handle);
            let written = match *expression {
                Expression::Load { pointer } => {
                    if last == emitted && is_fixed_place(function, globals, pointer) {
                        loads.push((handle, pointer));
                    }
                    emitted
                }
                // These may be pointers, which naga writes out at each use even if they are named.
                Expression::Access { .. } | Expression::AccessIndex { .. } => last,
                _ if last > emitted && is_named() => emitted,
                _ => last,
            };
            for_each_operand(expression, |operand| {
                self.last[operand.index()] = self.last[operand.index()].max(written);
            });
        }
        for (load, pointer) in loads {
            function.expressions[load] = function.expressions[pointer].clone();
        }
    }
}

/// Whether `pointer` is a path without computed indices, to memory that no other invocation changes.
fn is_fixed_place(function: &Function, globals: &Arena<GlobalVariable>, pointer: Expr) -> bool {
    match function.expressions[pointer] {
        Expression::AccessIndex { base, .. } => is_fixed_place(function, globals, base),
        Expression::LocalVariable(_) => true,
        Expression::GlobalVariable(global) => {
            matches!(globals[global].space, AddressSpace::Private | AddressSpace::Uniform)
        }
        _ => false,
    }
}

/// The operands of the expressions that a [copy](super::copy) can have, but for textures and samplers.
fn for_each_operand(expression: &Expression, mut visit: impl FnMut(Expr)) {
    use Expression as E;
    let mut some = |operands: &[Option<Expr>]| operands.iter().flatten().copied().for_each(&mut visit);
    match *expression {
        E::Compose { ref components, .. } => components.iter().copied().for_each(visit),
        E::AccessIndex { base: one, .. }
        | E::Splat { value: one, .. }
        | E::Swizzle { vector: one, .. }
        | E::Load { pointer: one }
        | E::Unary { expr: one, .. }
        | E::Derivative { expr: one, .. }
        | E::Relational { argument: one, .. }
        | E::As { expr: one, .. }
        | E::Bitcast { expr: one, .. }
        | E::ImageQuery { query: ImageQuery::Size { level: Some(one) }, .. }
        | E::ArrayLength(one) => visit(one),
        E::Access { base: left, index: right } | E::Binary { left, right, .. } => {
            [left, right].into_iter().for_each(visit);
        }
        E::Select { condition, accept, reject } => [condition, accept, reject].into_iter().for_each(visit),
        E::Math { arg, arg1, arg2, arg3, .. } => some(&[Some(arg), arg1, arg2, arg3]),
        E::ImageLoad { coordinate, array_index, sample, level, .. } => {
            some(&[Some(coordinate), array_index, sample, level]);
        }
        E::ImageSample { coordinate, array_index, offset, level, depth_ref, .. } => {
            let (x, y) = match level {
                SampleLevel::Auto | SampleLevel::Zero => (None, None),
                SampleLevel::Exact(x) | SampleLevel::Bias(x) => (Some(x), None),
                SampleLevel::Gradient { x, y } => (Some(x), Some(y)),
            };
            some(&[Some(coordinate), array_index, offset, depth_ref, x, y]);
        }
        _ => {}
    }
}
