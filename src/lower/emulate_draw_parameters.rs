//! Reads `gl_BaseVertex`, `gl_BaseInstance` and `gl_DrawID` from uniforms that the runtime sets.
//!
//! Where a base vertex is applied by moving the attribute pointers, `gl_VertexID` lacks it, and
//! gets it from a uniform too.

use super::{Lowered, Lowering};
use crate::Feature;
use crate::glsl::*;
use crate::plan::Helper;

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    for (builtin, helper, name) in [
        (BuiltinVar::BaseVertex, Helper::BaseVertex, "glfit_base_vertex"),
        (BuiltinVar::BaseInstance, Helper::BaseInstance, "glfit_base_instance"),
        (BuiltinVar::DrawId, Helper::DrawId, "glfit_draw_id"),
    ] {
        if let Some(id) = b.find_builtin(builtin)
            && !cx.choose(Feature::DrawParameters, b[id].span)?.is_native()
        {
            let uniform = cx.helper(b, helper, name, Type::INT);
            b.redirect(id, |b, _| b.var(uniform));
        }
    }
    if let Some(id) = b.find_builtin(BuiltinVar::VertexId).filter(|_| !cx.caps.has(Feature::BaseVertex)) {
        let offset = cx.helper(b, Helper::VertexIdOffset, "glfit_vertex_id_offset", Type::INT);
        b.redirect(id, |b, own| {
            let offset = b.var(offset);
            b.binary(own, BinaryOp::Add, offset)
        });
    }
    Ok(())
}
