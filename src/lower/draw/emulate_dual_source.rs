//! Turns the second source into a global, and ends the shader with the blending stage.
//!
//! A uniform says what that stage computes: the whole blend, one pass's share of it, or nothing. Only
//! the whole blend reads the destination, by the shader's route.

use super::choose_fetch_rungs::Route;
use super::emulate_fetch::{first_destination, first_output};
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::Helper;
use crate::{DiagnosticKind, Feature, Stage};

const ROUTINES: &str = include_str!("../../../shaders/blend.glsl");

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
    let has_integers = cx.caps.has(Feature::Integers);
    let ty = if has_integers { Type::INT } else { Type::VEC4 };
    let codes = cx.helper(b, Helper::BlendCodes, "glfit_blend_codes", ty);
    let route = Route::of(&cx.plan);
    let [is_whole, destination, constant] = match route {
        None => [b.boolean(false), b.zero(Type::VEC4), b.zero(Type::VEC4)],
        Some(route) => {
            let constant = cx.helper(b, Helper::BlendConstant, "glfit_blend_constant", Type::VEC4);
            let (read, unread) = (first_destination(b, cx, route), b.zero(Type::VEC4));
            let is_read = is_negative(b, codes);
            [is_negative(b, codes), b.select(is_read, read, unread), b.var(constant)]
        }
    };
    let (source, second) = (b.element_or_whole(output, 0), b.element_or_whole(second, 0));
    let operands = [b.var(codes), source, b.padded_colour(second), is_whole, destination, constant];
    let defines = [has_integers.then_some(("INTEGERS", "")), route.map(|_| ("WHOLE", ""))];
    let defines = Vec::from_iter(defines.into_iter().flatten());
    let target = b.element_or_whole(output, 0);
    let blended = cx.call_routine(b, ROUTINES, "glfit_blend", &defines, &operands);
    let store = b.assign(target, blended);
    b.append_to_main(vec![Stmt::Expr(store)]);
    Ok(())
}

/// Whether an `int`, or the first component of a `vec4`, is below zero.
fn is_negative(b: &mut Builder, codes: VarId) -> ExprId {
    let whole = b.var(codes);
    let first = if b[codes].ty == Type::INT { whole } else { b.swizzle(whole, "x") };
    let zero = b.zero(b[first].ty);
    b.binary(first, BinaryOp::Less, zero)
}
