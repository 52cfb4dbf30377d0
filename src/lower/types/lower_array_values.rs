//! Removes arrays as values, for GLSL ES 1.00, where an array or a struct that holds one can only
//! be indexed or passed to a function.
//!
//! Assignment and comparison become calls of generated functions, a result becomes an `out`
//! parameter, and a constructor fills a variable part by part. No statement is split: from the
//! inside out, each such expression becomes `(steps, core)`, where the core names a variable's part
//! or is a constructor, and its parent moves the steps in front of itself.

use crate::Feature;
use crate::glsl::*;
use crate::lower::rewrite::retype::{first_use, fold_constants, operands_of, parameter, part_of_copy};
use crate::lower::{Lowered, Lowering};
use rustc_hash::{FxHashMap, FxHashSet};

fn holds_array(b: &Builder, ty: Type) -> bool {
    ty.value().is_none() && b.types.contents(ty).array
}

#[derive(Default)]
struct Lowerer {
    copiers: FxHashMap<Type, FunctionId>,
    comparers: FxHashMap<Type, FunctionId>,
    /// The assignments whose value can't depend on their target.
    initialisations: FxHashSet<ExprId>,
    /// The first place where anything had to change.
    first: Option<Span>,
}

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.caps.has(Feature::ArrayValues) || first_use(b, Type::is_array).is_none() {
        return Ok(());
    }
    fold_constants(b, holds_array);
    let mut lowerer = Lowerer::default();
    lowerer.initialisers(b);
    lowerer.results(b);
    let (parents, mut steps) = (b.parents(), Vec::new());
    for id in b.all_expressions() {
        let is_read = parents[id.index()].is_some_and(
            |parent| !matches!(b[parent].kind, ExprKind::Binary(BinaryOp::Comma, left, _) if left == id),
        );
        b.span = b[id].span;
        let Some(mut core) = lowerer.expression(b, id, is_read, &mut steps) else { continue };
        if !is_read && holds_array(b, b[core].ty) {
            // Only its indices can still have an effect.
            let place = lowerer.place(b, core, &mut steps);
            b.pin(place, &mut steps);
            core = b.boolean(true);
        }
        lowerer.first.get_or_insert(b[id].span);
        let new = b.after(steps.drain(..), core);
        b.replace(id, new);
    }
    b.propagate_types();
    lowerer.first.map_or(Ok(()), |span| cx.choose(Feature::ArrayValues, span).map(drop))
}

/// The core of `value`, whose steps are added to `steps`.
fn core(b: &Builder, value: ExprId, steps: &mut Vec<ExprId>) -> ExprId {
    match b[value].kind {
        ExprKind::Binary(BinaryOp::Comma, before, core) if holds_array(b, b[value].ty) => {
            steps.push(before);
            core
        }
        _ => value,
    }
}

/// Whether `value` can't stay where it is.
fn needs_steps(b: &Builder, value: ExprId) -> bool {
    matches!(b[value].kind, ExprKind::Binary(..) | ExprKind::Construct(_)) && holds_array(b, b[value].ty)
}

impl Lowerer {
    fn initialise(&mut self, b: &mut Builder, variable: VarId, value: ExprId) -> Stmt {
        b.span = b[value].span;
        let store = b.store(variable, value);
        self.initialisations.insert(store);
        Stmt::Expr(store)
    }

    /// Turns initialisers into assignments, and so constants into variables.
    fn initialisers(&mut self, b: &mut Builder) {
        let globals = b.globals_where(|v| v.init.is_some() && holds_array(b, v.ty));
        if !globals.is_empty() {
            let (usage, mut statements) = (b.usage(), Block::new());
            for id in globals {
                (b[id].storage, b[id].value) = (Storage::Private, None);
                if let Some(init) = b[id].init.take().filter(|_| usage.is_used(id)) {
                    statements.push(self.initialise(b, id, init));
                }
            }
            b.prepend_to_main(statements);
        }
        b.edit_blocks(|b, block| {
            for statement in std::mem::take(block) {
                match statement {
                    Stmt::Declare(id, Some(init)) if holds_array(b, b[id].ty) => {
                        (b[id].storage, b[id].value) = (Storage::Local, None);
                        block.extend([Stmt::Declare(id, None), self.initialise(b, id, init)]);
                    }
                    _ => block.push(statement),
                }
            }
        });
    }

    /// Gives each function that returns an array a last parameter for it.
    fn results(&mut self, b: &mut Builder) {
        for id in b.function_ids() {
            if holds_array(b, b[id].result)
                && let Some(mut body) = b[id].body.take()
            {
                b.span = b[id].span;
                let result = parameter(b, "glfit_result", b[id].result, Direction::Out);
                b[result].qualifiers.precision = b[id].precision.take();
                self.returns(b, &mut body, result);
                let function = &mut b[id];
                function.parameters.push(result);
                (function.result, function.body) = (Type::Void, Some(body));
            }
        }
    }

    fn returns(&mut self, b: &mut Builder, block: &mut Block, result: VarId) {
        for mut statement in std::mem::take(block) {
            statement.for_each_block_mut(|inner| self.returns(b, inner, result));
            if let Stmt::Return(value) = &mut statement {
                block.extend(value.take().map(|value| self.initialise(b, result, value)));
            }
            block.push(statement);
        }
    }

    /// The new core of `id`, unless it has nothing to do with arrays.
    fn expression(
        &mut self,
        b: &mut Builder,
        id: ExprId,
        is_read: bool,
        steps: &mut Vec<ExprId>,
    ) -> Option<ExprId> {
        let Expr { kind, ty, .. } = b[id];
        let is_array = holds_array(b, ty);
        Some(match kind {
            ExprKind::Index(base, _) | ExprKind::Member(base, _) if needs_steps(b, base) => {
                let place = self.place(b, base, steps);
                b.replace(base, place);
                b.detach(id)
            }
            ExprKind::Binary(BinaryOp::Comma, left, right) if is_array => {
                steps.push(left);
                core(b, right, steps)
            }
            ExprKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual), left, right)
                if holds_array(b, b[left].ty) =>
            {
                let comparer = self.comparer(b, b[left].ty);
                let is_equal = self.call(b, comparer, vec![left, right], steps);
                if op == BinaryOp::Equal { is_equal } else { b.unary(UnaryOp::Not, is_equal) }
            }
            ExprKind::Assign(_, target, value) if is_array => {
                let is_fresh = self.initialisations.contains(&id)
                    || matches!(b[target].kind, ExprKind::Variable(v) if b[v].storage == Storage::Temporary);
                if !is_fresh && (is_read || needs_steps(b, value)) {
                    b.pin(target, steps);
                }
                let value = if is_fresh { value } else { self.place(b, value, steps) };
                self.store(b, target, value, steps);
                if is_read { b.copy(target) } else { steps.pop().expect("storing takes a step") }
            }
            ExprKind::Select(condition, accept, reject) if is_array => {
                let result = b.temporary(ty);
                let [accept, reject] = [accept, reject].map(|value| {
                    let (target, anything, mut steps) = (b.var(result), b.boolean(true), Vec::new());
                    self.store(b, target, value, &mut steps);
                    b.after(steps, anything)
                });
                steps.push(b.select(condition, accept, reject));
                b.var(result)
            }
            ExprKind::Call(function, args) if is_array => {
                let (result, mut operands) = (b.temporary(ty), b[args].to_vec());
                operands.push(b.var(result));
                let call = self.call(b, function, operands, steps);
                steps.push(call);
                b.var(result)
            }
            ExprKind::Call(function, args) if b[args].iter().any(|operand| needs_steps(b, *operand)) => {
                self.call(b, function, b[args].to_vec(), steps)
            }
            _ if is_array && !is_read => b.detach(id),
            _ => return None,
        })
    }

    /// `value` as a part of a variable.
    fn place(&mut self, b: &mut Builder, value: ExprId, steps: &mut Vec<ExprId>) -> ExprId {
        let value = core(b, value, steps);
        if matches!(b[value].kind, ExprKind::Construct(_)) { self.keep(b, value, steps) } else { value }
    }

    /// `value` in a temporary.
    fn keep(&mut self, b: &mut Builder, value: ExprId, steps: &mut Vec<ExprId>) -> ExprId {
        let temporary = b.temporary(b[value].ty);
        let target = b.var(temporary);
        self.store(b, target, value, steps);
        b.var(temporary)
    }

    /// Where `value` is a constructor, `target` must be safe to copy, and not be read by it.
    fn store(&mut self, b: &mut Builder, target: ExprId, value: ExprId, steps: &mut Vec<ExprId>) {
        let value = core(b, value, steps);
        if !holds_array(b, b[value].ty) {
            steps.push(b.assign(target, value));
        } else if matches!(b[value].kind, ExprKind::Construct(_)) {
            for (position, operand) in (0_u32..).zip(operands_of(b, value)) {
                let part = part_of_copy(b, target, position);
                self.store(b, part, operand, steps);
            }
        } else {
            let copier = self.copier(b, b[value].ty);
            steps.push(b.call(copier, &[target, value]));
        }
    }

    /// The operands before one that needs steps are evaluated by steps too, to keep their order.
    fn call(
        &mut self,
        b: &mut Builder,
        function: FunctionId,
        mut operands: Vec<ExprId>,
        steps: &mut Vec<ExprId>,
    ) -> ExprId {
        if let Some(last) = operands.iter().rposition(|operand| needs_steps(b, *operand)) {
            for (position, operand) in operands[..last].iter_mut().enumerate() {
                let is_written =
                    b[b[function].parameters[position]].storage != Storage::Parameter(Direction::In);
                if is_written || b.types.contents(b[*operand].ty).opaque {
                    b.pin(*operand, steps);
                } else {
                    *operand = self.keep(b, *operand, steps);
                }
            }
            operands[last] = self.place(b, operands[last], steps);
        }
        b.call(function, &operands)
    }

    /// `void copy(out T to, T from)`
    fn copier(&mut self, b: &mut Builder, ty: Type) -> FunctionId {
        *self.copiers.entry(ty).or_insert_with(|| {
            let pair = [("glfit_to", Direction::Out), ("glfit_from", Direction::In)];
            let pair = pair.map(|(name, direction)| parameter(b, name, ty, direction));
            let places = pair.map(|parameter| b.var(parameter));
            let body = each_part(b, places, &|b, [to, from]| Stmt::Expr(b.assign(to, from)));
            b.new_function("glfit_copy", pair.into(), Type::Void, body)
        })
    }

    /// `bool equal(T left, T right)`
    fn comparer(&mut self, b: &mut Builder, ty: Type) -> FunctionId {
        *self.comparers.entry(ty).or_insert_with(|| {
            let pair = ["glfit_left", "glfit_right"].map(|name| parameter(b, name, ty, Direction::In));
            let places = pair.map(|parameter| b.var(parameter));
            let same = b.new_local("glfit_same", Type::BOOL);
            let mut body = vec![Stmt::Declare(same, Some(b.boolean(true)))];
            body.extend(each_part(b, places, &|b, [left, right]| {
                let (before, here) = (b.var(same), b.binary(left, BinaryOp::Equal, right));
                let both = b.binary(before, BinaryOp::LogicalAnd, here);
                Stmt::Expr(b.store(same, both))
            }));
            body.push(Stmt::Return(Some(b.var(same))));
            b.new_function("glfit_equal", pair.into(), Type::BOOL, body)
        })
    }
}

/// Statements that `visit` each pair of the largest parts of `places` that hold no array.
fn each_part(
    b: &mut Builder,
    places: [ExprId; 2],
    visit: &dyn Fn(&mut Builder, [ExprId; 2]) -> Stmt,
) -> Block {
    let ty = b[places[0]].ty;
    if !holds_array(b, ty) {
        vec![visit(b, places)]
    } else if ty.is_array() {
        vec![b.count_to(b.part_count(ty), |b, counter| {
            let elements = places.map(|place| {
                let index = b.var(counter);
                b.index(place, index)
            });
            each_part(b, elements, visit)
        })]
    } else {
        let members = (0..b.part_count(ty)).flat_map(|position| {
            let members = places.map(|place| part_of_copy(b, place, position));
            each_part(b, members, visit)
        });
        members.collect()
    }
}
