//! Turns the second source into a global, and ends the shader with the blending stage.
//!
//! Uniforms say what that stage computes: the whole blend, one pass's share of it, or nothing. The
//! destination is read as `gl_LastFragColorARM`, which [`emulate_fetch`](super::emulate_fetch) then
//! supplies by the shader's route; a pass that leaves the destination to the blender takes it as 1.

use super::choose_fetch_rungs::Route;
use super::emulate_fetch::first_output;
use super::{Lowered, Lowering};
use crate::glsl::*;
use crate::plan::Helper;
use crate::{DiagnosticKind, Feature, Stage};

const ROUTINES: &str = include_str!("../../shaders/blend.glsl");

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if b.stage != Stage::Fragment || !cx.plan.polyfills(Feature::DualSource) {
        return Ok(());
    }
    let seconds = b.globals_where(|variable| variable.qualifiers.layout.has(Key::Index));
    let is_beyond = |id: &&VarId| {
        let layout = &b[**id].qualifiers.layout;
        layout.get(Key::Location) != Some(0) || layout.has(Key::Component) || b.part_count_or_one(**id) > 1
    };
    if let Some(beyond) = seconds.iter().find(is_beyond) {
        let message = "a second source must be the whole of location 0: GL_MAX_DUAL_SOURCE_DRAW_BUFFERS is 1";
        return Err(Problem::error(DiagnosticKind::Limit, b[*beyond].span, message));
    }
    let second = seconds[0];
    b.span = b[second].span;
    b.make_private(second);
    // Integer targets aren't blended.
    if b.types.base(b[second].ty).scalar() != Some(Scalar::F32) {
        return Ok(());
    }

    let output = first_output(b, cx)?;
    let [constant, factors, equations] = [
        (Helper::BlendConstant, "glfit_blend_constant"),
        (Helper::BlendFactors, "glfit_blend_factors"),
        (Helper::BlendEquations, "glfit_blend_equations"),
    ]
    .map(|(helper, name)| cx.helper(b, helper, name, Type::VEC4));
    let mut destination = b.constant(Type::VEC4, &[Value::Float(1.0); 4]);
    if Route::of(&cx.plan).is_some() {
        let last = b.builtin_variable("gl_LastFragColorARM", cx.caps);
        b[last].qualifiers.precision = None;
        let (last, flags) = (b.var(last), b.var(equations));
        let is_read = b.is_raised(flags, "w");
        destination = b.select(is_read, last, destination);
    }
    let (source, second) = (b.element_or_whole(output, 0), b.element_or_whole(second, 0));
    let operands =
        [source, b.padded_colour(second), destination, b.var(constant), b.var(factors), b.var(equations)];
    let (target, blended) =
        (b.element_or_whole(output, 0), cx.call_routine(b, ROUTINES, "glfit_blend", &[], &operands));
    let store = b.assign(target, blended);
    b.append_to_main(vec![Stmt::Expr(store)]);
    Ok(())
}
