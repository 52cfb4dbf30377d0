//! Reduces every way of writing to a place to `place = value`, for the passes that keep the place in another form.

use super::retype::operands_of;
use crate::glsl::*;

/// As [`Builder::pin`], but an index that is an input stays. It can't change, and a control shader must index its
/// outputs by the very name `gl_InvocationID`.
pub fn pin(b: &mut Builder, place: ExprId, steps: &mut Vec<ExprId>) {
    for node in Vec::from_iter(b.path(place)).into_iter().rev() {
        if let ExprKind::Index(_, index) = b[node].kind
            && !matches!(b[index].kind, ExprKind::Variable(id) if b[id].storage == Storage::In)
        {
            b.rewrite(index, |b, index| b.share(index, steps));
        }
    }
}

/// The swizzle of several components in `place` that is nearest to its variable.
pub fn swizzle_in(b: &Builder, place: ExprId) -> Option<ExprId> {
    b.path(place).filter(|id| matches!(b[*id].kind, ExprKind::Swizzle(..)) && !b[*id].ty.is_scalar()).last()
}

/// Has each write to a place for which `test` holds go to a temporary, which is then assigned to the place, or to each
/// component if that is a swizzle. Atomic functions, and assignments that are plain already, stay.
pub fn make_writes_plain(b: &mut Builder, test: impl Fn(&Builder, ExprId) -> bool) {
    let parents = b.parents();
    for id in b.all_expressions() {
        let (kind, written) = (b[id].kind, b.written_operands(b[id].kind));
        let places = Vec::from_iter(written.iter().copied().filter(|place| test(b, *place)));
        let is_assignment = matches!(kind, ExprKind::Assign(None, ..));
        if places.iter().all(|place| is_assignment && swizzle_in(b, *place).is_none())
            || matches!(kind, ExprKind::Builtin(builtin, _) if builtin.has_effects())
        {
            continue;
        }
        let (write, mut steps, mut stores) = (b.detach(id), Vec::new(), Vec::new());
        for operand in operands_of(b, write) {
            if written.contains(&operand) || b.types.contents(b[operand].ty).opaque {
                pin(b, operand, &mut steps);
            } else if !matches!(kind, ExprKind::Assign(..)) {
                b.rewrite(operand, |b, operand| b.share(operand, &mut steps));
            }
        }
        for place in places {
            let part = swizzle_in(b, place).unwrap_or(place);
            let (temporary, target) = (b.temporary(b[part].ty), b.detach(part));
            b.rewrite(part, |b, _| b.var(temporary));
            if !is_assignment || part != place {
                let before = b.copy(target);
                steps.push(b.store(temporary, before));
            }
            copy_back(b, temporary, target, &mut stores);
        }
        let result = if b[write].ty != Type::Void {
            b.share(write, &mut steps)
        } else {
            steps.push(write);
            match parents[id.index()] {
                None => stores.pop().expect("something is written"),
                // As an operand, it must go on having no value.
                Some(_) => {
                    let nothing = b.new_function("glfit_nothing", Vec::new(), Type::Void, Block::new());
                    b.call(nothing, &[])
                }
            }
        };
        let whole = b.after(steps.into_iter().chain(stores), result);
        b.replace(id, whole);
    }
}

fn copy_back(b: &mut Builder, temporary: VarId, target: ExprId, stores: &mut Vec<ExprId>) {
    match b[target].kind {
        ExprKind::Swizzle(base, picked) if !b[target].ty.is_scalar() => {
            for (component, position) in picked.components().iter().zip(0..) {
                let vector = b.copy(base);
                let (to, from) = (b.part(vector, (*component).into()), b.part_of(temporary, position));
                stores.push(b.assign(to, from));
            }
        }
        _ => {
            let value = b.var(temporary);
            stores.push(b.assign(target, value));
        }
    }
}
