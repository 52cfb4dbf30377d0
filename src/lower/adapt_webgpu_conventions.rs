//! Makes naga's GLSL behave as its source does under WebGPU.
//!
//! Clip depth goes from [0, w] to GL's [-w, w]. WebGPU counts rows from the top and GL from the
//! bottom. A window shows GL's last row at the top, so there the picture is right and the
//! coordinates are corrected. A texture is sampled with its first row at the top, so there the
//! picture is turned over, after which GL's coordinates are WebGPU's.

use super::{Lowered, Lowering};
use crate::Stage;
use crate::glsl::*;
use crate::plan::{Conventions, Helper};

const ROUTINES: &str = include_str!("../../shaders/webgpu.glsl");

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.plan.conventions != Conventions::WebGpu {
        return Ok(());
    }
    if let Some(position) = b.find_builtin(BuiltinVar::Position).filter(|_| b.stage == Stage::Vertex) {
        b.span = b[position].span;
        let operands = [b.var(position), flip(b, cx)];
        let adapted = cx.call_routine(b, ROUTINES, "glfit_clip_position", &[], &operands);
        let store = b.store(position, adapted);
        b.append_to_main(vec![Stmt::Expr(store)]);
    }
    if let Some(coord) = b.find_builtin(BuiltinVar::FragCoord) {
        b.redirect(coord, |b, coord| {
            let height = cx.helper(b, Helper::TargetHeight, "glfit_target_height", Type::FLOAT);
            let operands = [coord, flip(b, cx), b.var(height)];
            cx.call_routine(b, ROUTINES, "glfit_frag_coord", &[], &operands)
        });
    }
    if let Some(coord) = b.find_builtin(BuiltinVar::PointCoord) {
        b.redirect(coord, |b, coord| {
            let operands = [coord, flip(b, cx)];
            cx.call_routine(b, ROUTINES, "glfit_point_coord", &[], &operands)
        });
    }
    for id in b.find(|e| {
        matches!(e.kind, ExprKind::Builtin(Builtin::DFdy | Builtin::DFdyFine | Builtin::DFdyCoarse, _))
    }) {
        b.rewrite(id, |b, slope| {
            let operands = [flip(b, cx)];
            let sign = cx.call_routine(b, ROUTINES, "glfit_down", &[], &operands);
            b.binary(slope, BinaryOp::Multiply, sign)
        });
    }
    Ok(())
}

fn flip(b: &mut Builder, cx: &mut Lowering) -> ExprId {
    let flip = cx.helper(b, Helper::FlipY, "glfit_flip_y", Type::FLOAT);
    b.var(flip)
}
