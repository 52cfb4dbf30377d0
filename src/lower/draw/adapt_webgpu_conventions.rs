//! Makes a module behave as it does under WebGPU or Vulkan.
//!
//! Clip depth goes from [0, w] to GL's [-w, w], which rounds small depths away, unless a uniform says
//! that clip control has made that needless. [`emulate_depth`](super::emulate_depth) makes up for that.
//!
//! WebGPU counts rows from the top and GL from the bottom. A window shows GL's last row at the top,
//! so there the picture is right and the coordinates are corrected. A texture is sampled with its
//! first row at the top, so there the picture is turned over, after which GL's coordinates are WebGPU's.
//!
//! Every WGSL program takes this pass, so it builds its few expressions itself rather than pay for
//! compiling a routine.

use crate::Feature;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::{Conventions, Helper, Step};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.plan.conventions != Conventions::WebGpu {
        return Ok(());
    }
    cx.plan.add_step(Step::WebGpuConventions);
    if let Some(position) = b.find_builtin(BuiltinVar::Position).filter(|_| cx.feeds_rasteriser(b.stage)) {
        b.span = b[position].span;
        let [x, y, z, w, same_w] = [0, 1, 2, 3, 3].map(|component| b.part_of(position, component));
        let negated = b.part_of(position, 1);
        let negated = b.unary(UnaryOp::Negate, negated);
        let y = by_target(b, cx, negated, y);
        let two = b.float(2.0);
        let z = b.binary(two, BinaryOp::Multiply, z);
        let mut z = b.binary(z, BinaryOp::Subtract, same_w);
        if cx.caps.has(Feature::ClipControl) {
            let keeps_depth = is_set(b, cx, Helper::ZeroToOneDepth, "glfit_zero_to_one_depth");
            let exact = b.part_of(position, 2);
            z = b.select(keeps_depth, exact, z);
        }
        let adapted = b.construct(b[position].ty, &[x, y, z, w]);
        let store = b.store(position, adapted);
        b.before_output(|_| vec![Stmt::Expr(store)]);
    }
    if let Some(coord) = b.find_builtin(BuiltinVar::FragCoord) {
        b.redirect(coord, |b, whole| {
            let height = cx.helper(b, Helper::TargetHeight, "glfit_target_height", Type::FLOAT);
            let [x, y, same_y] = [0, 1, 1].map(|component| b.part_of(coord, component));
            let height = b.var(height);
            let from_top = b.binary(height, BinaryOp::Subtract, same_y);
            let parts = [x, by_target(b, cx, y, from_top), b.swizzle(whole, "zw")];
            b.construct(b[coord].ty, &parts)
        });
    }
    if let Some(position) = b.find_builtin(BuiltinVar::SamplePosition) {
        b.redirect(position, |b, whole| {
            let [y, same_y] = [1, 1].map(|component| b.part_of(position, component));
            let one = b.float(1.0);
            let turned = b.binary(one, BinaryOp::Subtract, same_y);
            let parts = [b.part(whole, 0), by_target(b, cx, y, turned)];
            b.construct(b[position].ty, &parts)
        });
    }
    for call in b.find(|e| matches!(e.kind, ExprKind::Builtin(Builtin::InterpolateAtOffset, _))) {
        let ExprKind::Builtin(_, args) = b[call].kind else { continue };
        b.rewrite(b[args][1], |b, offset| {
            let [same, opposite] = [1.0, -1.0].map(|y| b.constant(Type::vec(2), &[1.0, y].map(Value::Float)));
            let signs = by_target(b, cx, same, opposite);
            b.binary(offset, BinaryOp::Multiply, signs)
        });
    }
    if let Some(coord) = b.find_builtin(BuiltinVar::PointCoord) {
        b.redirect(coord, |b, whole| {
            let [y, same_y] = [1, 1].map(|component| b.part_of(coord, component));
            let one = b.float(1.0);
            let turned = b.binary(one, BinaryOp::Subtract, same_y);
            let parts = [b.part(whole, 0), by_target(b, cx, turned, y)];
            b.construct(b[coord].ty, &parts)
        });
    }
    // GLSL's barrier orders only the accesses to `coherent` images.
    if b.builtins_named().any(|builtin| builtin == Builtin::MemoryBarrierImage) {
        for id in b.variable_ids() {
            let is_writable = matches!(b.types.base(b[id].ty), Type::Image(_))
                && !b[id].qualifiers.flags.contains(Flags::READONLY);
            b[id].qualifiers.flags |= if is_writable { Flags::COHERENT } else { Flags::empty() };
        }
    }
    for id in b.find(|e| {
        matches!(e.kind, ExprKind::Builtin(Builtin::DFdy | Builtin::DFdyFine | Builtin::DFdyCoarse, _))
    }) {
        b.rewrite(id, |b, slope| {
            let (same, opposite) = (b.float(1.0), b.float(-1.0));
            let sign = by_target(b, cx, same, opposite);
            b.binary(slope, BinaryOp::Multiply, sign)
        });
    }
    Ok(())
}

/// Chooses by what is being drawn to.
fn by_target(b: &mut Builder, cx: &mut Lowering, in_texture: ExprId, in_window: ExprId) -> ExprId {
    let is_texture = is_set(b, cx, Helper::FlipY, "glfit_flip_y");
    b.select(is_texture, in_texture, in_window)
}

/// Whether a helper that holds 0 or 1 holds 1.
fn is_set(b: &mut Builder, cx: &mut Lowering, helper: Helper, name: &str) -> ExprId {
    let flag = cx.helper(b, helper, name, Type::FLOAT);
    let (flag, half) = (b.var(flag), b.float(0.5));
    b.binary(flag, BinaryOp::Greater, half)
}
