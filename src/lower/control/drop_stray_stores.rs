//! Drops a store whose index is outside its array in a storage block.
//!
//! Clamping the index would overwrite the array's last element, which the app reads. Drivers drop such
//! stores, and apps rely on that when a dispatch is rounded up to whole work groups. WGSL's stay clamped,
//! as WebGPU allows.
//!
//! `a[i] += x` becomes `(t = i, u = x, uint(t) < length ? a[t] += u : 0)`. A function that would write
//! there is still called, with a temporary in the element's place.

use super::branch_on_indices::evaluate_operands;
use crate::glsl::*;
use crate::lower::analysis::counted_loops::Counted;
use crate::lower::{Lowered, Lowering};
use crate::plan::Conventions;
use rustc_hash::FxHashMap;

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let has_buffers = || b.globals.iter().any(|id| b[*id].storage == Storage::Buffer);
    if !cx.options.clamp_indices || cx.plan.conventions != Conventions::Gl || !has_buffers() {
        return Ok(());
    }
    let counters = Counted::all(b);
    for id in b.all_expressions() {
        let mut places = b.written_operands(b[id].kind);
        places.retain(|place| !doubtful_indices(b, *place, &counters).is_empty());
        if places.is_empty() {
            continue;
        }
        let (store, mut steps) = (b.detach(id), Vec::new());
        evaluate_operands(b, store, &mut steps);
        let guarded = guard(b, cx, store, 0, &counters);
        let whole = b.after(steps, guarded);
        b.replace(id, whole);
        b.check_growth()?;
    }
    b.propagate_types();
    Ok(())
}

/// The array and the index at each step of `place` that may leave a storage block's array.
fn doubtful_indices(
    b: &Builder,
    place: ExprId,
    counters: &FxHashMap<VarId, Counted>,
) -> Vec<(ExprId, ExprId)> {
    if b.root(place).is_none_or(|root| b[root].storage != Storage::Buffer) {
        return Vec::new();
    }
    let doubtful = |node: ExprId| {
        let ExprKind::Index(base, index) = b[node].kind else { return None };
        let is_inside = match b[index].kind {
            // One past the end of a run-time array is the driver's to drop: nothing clamps it.
            ExprKind::Literal(_) => true,
            ExprKind::Variable(counter) => (counters.get(&counter).and_then(|it| it.values.as_ref()))
                .is_some_and(|values| {
                    *values.start() >= 0 && *values.end() < i64::from(b.part_count(b[base].ty))
                }),
            _ => false,
        };
        (!is_inside && b[base].ty.is_array() && b.types.block(b[base].ty).is_none()).then_some((base, index))
    };
    b.path(place).filter_map(doubtful).collect()
}

/// `store`, whose operands have been evaluated, with a test for each place that it writes from the `first` on.
fn guard(
    b: &mut Builder,
    cx: &mut Lowering,
    store: ExprId,
    first: usize,
    counters: &FxHashMap<VarId, Counted>,
) -> ExprId {
    let Some(&place) = b.written_operands(b[store].kind).get(first) else {
        // `?:` needs a value.
        let anything = b.boolean(true);
        return if b[store].ty == Type::Void { b.after([store], anything) } else { store };
    };
    let indices = doubtful_indices(b, place, counters);
    if indices.is_empty() || b.check_growth().is_err() {
        return guard(b, cx, store, first + 1, counters);
    }
    let mut tests = Vec::new();
    for (array, index) in indices.into_iter().rev() {
        cx.guarded_indices.extend(b.root(index).map(|index| (b.stage, index)));
        let length = match b.part_count(b[array].ty) {
            0 => {
                let array = b.copy(array);
                b.add(ExprKind::Length(array), Type::INT)
            }
            length => b.int(length),
        };
        // A negative index becomes a large one.
        let index = b.copy(index);
        let (index, length) = (b.cast(index, Scalar::U32), b.cast(length, Scalar::U32));
        tests.push(b.binary(index, BinaryOp::Less, length));
    }
    let dropped = match b[store].kind {
        ExprKind::Assign(None, _, value) => b.copy(value),
        // An atomic function takes nothing but memory.
        ExprKind::Builtin(builtin, _) if builtin.has_effects() => b.zero(b[store].ty),
        ExprKind::Call(..) | ExprKind::Builtin(..) => {
            let (call, spare) = (b.copy(store), b.temporary(b[place].ty));
            b.rewrite(b.written_operands(b[call].kind)[first], |b, _| b.var(spare));
            let (zero, call) = (b.zero(b[spare].ty), guard(b, cx, call, first + 1, counters));
            let cleared = b.store(spare, zero);
            b.after([cleared], call)
        }
        _ => b.zero(b[store].ty),
    };
    let (is_inside, kept) = (b.chain(BinaryOp::LogicalAnd, tests), guard(b, cx, store, first + 1, counters));
    b.select(is_inside, kept, dropped)
}
