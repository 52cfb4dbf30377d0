//! Starts work-group memory at zero. The invocations share the elements of each array.

use crate::Caps;
use crate::glsl::*;

pub fn zero(b: &mut Builder, zeroed: &[VarId], caps: &Caps) {
    if zeroed.is_empty() {
        return;
    }
    let sides =
        [Key::LocalSizeX, Key::LocalSizeY, Key::LocalSizeZ].map(|key| b.input_layout.get(key).unwrap_or(1));
    let invocations = sides.into_iter().fold(1_u32, u32::saturating_mul).min(1 << 20);
    let own = b.builtin_variable("gl_LocalInvocationIndex", caps);
    let mut statements = Block::new();
    for &id in zeroed {
        let counter = b.new_local("glfit_i", Type::INT);
        let (mut place, mut body) = (b.var(id), Block::new());
        let count = b.part_count_or_one(id);
        if b[id].ty.is_array() {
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
