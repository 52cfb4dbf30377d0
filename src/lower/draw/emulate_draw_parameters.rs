//! Gives the built-ins that describe a draw the values of the app's draw, where the driver sees another.
//!
//! `gl_BaseVertex`, `gl_BaseInstance` and `gl_DrawID` come from uniforms that the runtime sets. The
//! driver's own `gl_VertexID`, `gl_InstanceID` and `gl_PrimitiveID` get an offset from a uniform: the
//! first where a base vertex is applied by moving the attribute pointers, and the others where a draw
//! may be taken apart.

use crate::caps::{Function, Workaround};
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::{Conventions, Helper, Step};
use crate::{Feature, Polyfill, Rung, Stage};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    cx.plan.splits |= cx.options.variant.is_split;
    let may_split = cx.plan.splits;
    let may_rotate = cx.plan.conventions == Conventions::WebGpu && !cx.caps.has(Feature::ProvokingVertex);
    // Vulkan's base vertex isn't the driver's in a draw without indices.
    let differs =
        cx.plan.conventions == Conventions::WebGpu && b.find_builtin(BuiltinVar::BaseVertex).is_some();
    let reaches_driver_whole =
        !differs && !may_split && !may_rotate && !cx.plan.supports(Polyfill::LayerInstancing);
    for (builtin, helper, name) in [
        (BuiltinVar::BaseVertex, Helper::BaseVertex, "glfit_base_vertex"),
        (BuiltinVar::BaseInstance, Helper::BaseInstance, "glfit_base_instance"),
        (BuiltinVar::DrawId, Helper::DrawId, "glfit_draw_id"),
    ] {
        let Some(id) = b.find_builtin(builtin) else { continue };
        let rung =
            cx.caps.rungs(Feature::DrawParameters).find(|rung| reaches_driver_whole || !rung.is_native());
        let rung = rung.ok_or_else(|| cx.missing(Feature::DrawParameters, b[id].span))?;
        cx.plan.rungs.insert(Feature::DrawParameters, rung);
        if !rung.is_native() {
            let uniform = cx.helper(b, helper, name, Type::INT);
            b.redirect(id, |b, _| b.var(uniform));
        }
    }

    if let Some(id) = b.find_builtin(BuiltinVar::VertexId).filter(|_| !cx.caps.has(Feature::BaseVertex)) {
        add_offset(b, cx, id, Helper::VertexIdOffset, "glfit_vertex_id_offset");
    }
    if let Some(id) = b.find_builtin(BuiltinVar::InstanceId) {
        if let Rung::Polyfill(_) = cx.choose(Feature::InstanceId, b[id].span)? {
            let uniform = cx.helper(b, Helper::InstanceIdOffset, "glfit_instance_id", Type::INT);
            b.redirect(id, |b, _| b.var(uniform));
        } else if may_split
            || is_captured_apart(b, cx)
            || cx.caps.entry_point(Function::DrawArraysInstanced).is_none()
        {
            add_offset(b, cx, id, Helper::InstanceIdOffset, "glfit_instance_id_offset");
        }
    }
    if let Some(id) =
        b.find_builtin(BuiltinVar::PrimitiveId).filter(|_| may_split && b.stage == Stage::Fragment)
    {
        add_offset(b, cx, id, Helper::PrimitiveIdOffset, "glfit_primitive_id_offset");
    }
    if b.find_builtin(BuiltinVar::PrimitiveId).is_some() && cx.works_around(Workaround::MultiDrawPrimitiveId)
    {
        cx.plan.add_step(Step::SeparateCommands);
    }
    if cx.options.variant.skips_primitives {
        skip_primitives(b, cx)?;
    }
    Ok(())
}

/// Whether the runtime may have to capture the instances one by one, to give transform feedback the desktop's rules.
fn is_captured_apart(b: &Builder, cx: &Lowering) -> bool {
    let lacks_rules = cx.caps.glsl().es && !cx.caps.has(Feature::Geometry);
    (lacks_rules && !b.dialect.es() || cx.plan.has_passes()) && !cx.options.feedback_varyings.is_empty()
}

/// Discards the fragments of each primitive but the one whose provoking vertex a uniform names. `gl_PrimitiveID` won't
/// do: to supply it, Mesa takes a strip apart, and so restarts the stipple at each line.
fn skip_primitives(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.stages[..] != [Stage::Vertex, Stage::Fragment] {
        return Err(
            cx.unsupported(b.span, "a way to tell lines apart without a vertex shader in the same program")
        );
    } else if b.input_layout.has(Key::EarlyFragmentTests) {
        return Err(cx.unsupported(b.layout_span, "a way to keep discarded fragments from the early tests"));
    }
    let storage = if b.stage == Stage::Vertex { Storage::Out } else { Storage::In };
    let vertex = Variable::new(cx.shared_name(b.names, "glfit_vertex"), Type::INT, storage, b.span);
    let vertex = b.add_global(vertex);
    let statement = if b.stage == Stage::Vertex {
        let id = b
            .find_builtin(BuiltinVar::VertexId)
            .unwrap_or_else(|| b.builtin_variable("gl_VertexID", cx.caps));
        let id = b.var(id);
        Stmt::Expr(b.store(vertex, id))
    } else {
        let drawn = cx.helper(b, Helper::ProvokingVertex, "glfit_provoking_vertex", Type::INT);
        let (vertex, drawn) = (b.var(vertex), b.var(drawn));
        Stmt::If(vec![(b.binary(vertex, BinaryOp::NotEqual, drawn), vec![Stmt::Discard])], Block::new())
    };
    b.prepend_to_main(vec![statement]);
    Ok(())
}

fn add_offset(b: &mut Builder, cx: &mut Lowering, id: VarId, helper: Helper, name: &str) {
    let offset = cx.helper(b, helper, name, Type::INT);
    b.redirect(id, |b, own| {
        let offset = b.var(offset);
        b.binary(own, BinaryOp::Add, offset)
    });
}
