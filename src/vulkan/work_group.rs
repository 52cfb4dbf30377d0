//! A work group's size and its memory.

use crate::caps::Limit;
use crate::glsl::*;
use crate::{Caps, DiagnosticKind};

pub fn check_size(b: &Builder, caps: &Caps) -> Result<(), Problem> {
    let sides = [
        (Key::LocalSizeX, Limit::MaxComputeWorkGroupSizeX),
        (Key::LocalSizeY, Limit::MaxComputeWorkGroupSizeY),
        (Key::LocalSizeZ, Limit::MaxComputeWorkGroupSizeZ),
    ];
    // A limit of 0 means that the stage is missing, which is refused later.
    for (key, limit) in sides.into_iter().filter(|(_, limit)| caps.limit(*limit) > 0) {
        if let Some(side) = b.input_layout.get(key).filter(|side| i64::from(*side) > caps.limit(limit)) {
            let message = format!(
                "a work group's side of {side} exceeds the target's {} (`{limit}`)",
                caps.limit(limit)
            );
            return Err(Problem::error(DiagnosticKind::Limit, b.shader.span, message));
        }
    }
    Ok(())
}

/// Starts `zeroed` at zero. The invocations share the elements of each array.
pub fn zero(b: &mut Builder, zeroed: &[VarId], caps: &Caps) {
    if zeroed.is_empty() {
        return;
    }
    let sides =
        [Key::LocalSizeX, Key::LocalSizeY, Key::LocalSizeZ].map(|key| b.input_layout.get(key).unwrap_or(1));
    let invocations = sides.into_iter().fold(1_u32, u32::saturating_mul).min(1 << 20);
    let own = b.builtin_variable("gl_LocalInvocationIndex", caps);
    let mut statements = Block::new();
    let mut places = Vec::from_iter(zeroed.iter().rev().map(|id| b.var(*id)));
    while let Some(mut place) = places.pop().filter(|_| b.check_growth().is_ok()) {
        let (ty, mut count) = (b[place].ty, 1);
        if !ty.is_array() && b.types.contents(ty).array {
            for position in (0..b.part_count(ty)).rev() {
                let whole = b.copy(place);
                places.push(b.part(whole, position));
            }
            continue;
        }
        let (counter, mut body) = (b.new_local("glfit_i", Type::INT), Block::new());
        if ty.is_array() {
            count = b.part_count(ty);
            let index = b.var(counter);
            place = b.index(place, index);
        }
        clear(b, place, &mut body);
        let (first, current, end, stepped, step) =
            (b.var(own), b.var(counter), b.int(count), b.var(counter), b.int(invocations));
        statements.push(Stmt::Loop(Box::new(Loop {
            init: vec![Stmt::Declare(counter, Some(b.cast(first, Scalar::I32)))],
            condition: Some(b.binary(current, BinaryOp::Less, end)),
            step: Some(b.add(ExprKind::Assign(Some(BinaryOp::Add), stepped, step), Type::INT)),
            body,
            body_first: false,
        })));
    }
    let barriers =
        [Builtin::MemoryBarrierShared, Builtin::Barrier].map(|barrier| Stmt::Expr(b.builtin(barrier, &[])));
    statements.extend(barriers);
    b.prepend_to_main(statements);
}

fn clear(b: &mut Builder, place: ExprId, block: &mut Block) {
    let (ty, count) = (b[place].ty, b.part_count(b[place].ty));
    if b.check_growth().is_err() {
        return;
    }
    if !b.types.contents(ty).array {
        let zero = b.zero(ty);
        block.push(Stmt::Expr(b.assign(place, zero)));
    } else if ty.is_array() {
        block.push(b.count_to(count, |b, counter| {
            let (index, mut body) = (b.var(counter), Block::new());
            let element = b.index(place, index);
            clear(b, element, &mut body);
            body
        }));
    } else {
        for position in 0..count {
            let whole = b.copy(place);
            let member = b.part(whole, position);
            clear(b, member, block);
        }
    }
}
