//! Computes `float16_t` as `float`, on targets that lack it.
//!
//! Intermediate results keep the extra precision; a conversion still rounds, where the target has
//! the integers for that. A block that holds halves keeps its layout by becoming [words](super::block_words).

use super::block_words::declare_as_words;
use crate::Feature;
use crate::glsl::*;
use crate::lower::rewrite::retype::{first_use, fold_constants, retype};
use crate::lower::{Lowered, Lowering};

const ROUTINES: &str = include_str!("../../../shaders/halves.glsl");

fn is_half(ty: Type) -> bool {
    ty.scalar() == Some(Scalar::F16)
}

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let Some(span) = (!cx.caps.has(Feature::Float16)).then(|| first_use(b, is_half)).flatten() else {
        return Ok(());
    };
    cx.choose(Feature::Float16, span)?;
    fold_constants(b, |_, ty| is_half(ty));
    // Before the loads are made, which convert only what is a half already.
    let conversions = b.find(|e| {
        let is_wider =
            |id: &ExprId| b[*id].ty.scalar().is_some_and(|s| s != Scalar::F16 && s != Scalar::Bool);
        is_half(e.ty) && matches!(e.kind, ExprKind::Construct(args) if b[args].iter().any(is_wider))
    });
    let is_block = |v: &Variable| {
        matches!(v.storage, Storage::Uniform | Storage::Buffer) && b.types.block(v.ty).is_some()
    };
    for id in b.globals_where(|variable| is_block(variable) && b.types.holds(variable.ty, &is_half)) {
        declare_as_words(b, cx, id)?;
    }
    retype(b, |_, ty| if is_half(ty) { ty.with_scalar(Scalar::F32) } else { ty });
    for id in b.all_expressions() {
        match &mut b[id].kind {
            ExprKind::Builtin(builtin @ Builtin::PackFloat2x16, _) => *builtin = Builtin::PackHalf2x16,
            ExprKind::Builtin(builtin @ Builtin::UnpackFloat2x16, _) => *builtin = Builtin::UnpackHalf2x16,
            _ => {}
        }
    }
    for id in conversions.into_iter().filter(|_| cx.caps.has(Feature::Integers)) {
        b.rewrite(id, |b, value| {
            let ty = b[value].ty.keyword();
            let is_matrix = b[value].ty.is_matrix();
            let parts = b.part_count(b[value].ty).to_string();
            let defines = [("T", &*ty), ("PARTS", &*parts), ("IS_MATRIX", if is_matrix { "1" } else { "0" })];
            cx.call_routine(b, ROUTINES, "glfit_round_to_half", &defines, &[value])
        });
    }
    Ok(())
}
