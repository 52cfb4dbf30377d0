//! Reads the destination by the rungs that [`choose_fetch_rungs`](super::choose_fetch_rungs) chose.
//!
//! An `inout` output keeps that storage where the route is one of `EXT_shader_framebuffer_fetch`'s.
//! Otherwise it becomes a plain output that is loaded before anything else runs. The ARM built-ins
//! become globals that are loaded in the same way, so they keep their value when an output is written.

use super::choose_fetch_rungs::{is_upside_down, upside_down};
use crate::caps::Workaround;
use crate::glsl::*;
use crate::lower::context::Route;
use crate::lower::{Lowered, Lowering};
use crate::plan::{Helper, Step};
use crate::{Feature, Stage};

const ROUTINES: &str = include_str!("../../../shaders/fetch.glsl");

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if b.stage != Stage::Fragment {
        return Ok(());
    }
    let mut loads = Block::new();
    if let Some(route) = cx.route {
        colour(b, cx, route, &mut loads)?;
    }
    depth_and_stencil(b, cx, &mut loads)?;
    b.prepend_to_main(loads);
    Ok(())
}

fn colour(b: &mut Builder, cx: &mut Lowering, route: Route, loads: &mut Block) -> Lowered {
    let is_in_out = matches!(route, Route::Coherent | Route::NonCoherent);
    if let Some(last) = b.find_builtin(BuiltinVar::LastFragColor) {
        b.span = b[last].span;
        b.make_private(last);
        b[last].name = b.names.fresh("glfit_destination");
        let value = if is_in_out {
            let output = first_output(b, cx)?;
            b[output].storage = Storage::InOut;
            b.element_or_whole(output, 0)
        } else {
            destination(b, cx, route, 0, Scalar::F32)
        };
        loads.push(Stmt::Expr(b.store(last, value)));
    }
    for id in b.globals_where(|variable| variable.storage == Storage::InOut) {
        b.span = b[id].span;
        let layout = &mut b[id].qualifiers.layout;
        layout.take(Key::NonCoherent);
        if route == Route::NonCoherent {
            layout.set(Key::NonCoherent, 0);
        }
        if is_in_out {
            continue;
        }
        let [location, component] = [Key::Location, Key::Component].map(|key| layout.get(key).unwrap_or(0));
        let shape = b.types.base(b[id].ty).value().expect("a colour output is a scalar or a vector");
        b[id].storage = Storage::Out;
        for position in 0..b.part_count_or_one(id) {
            let mut value = destination(b, cx, route, location + position, shape.scalar);
            if shape.rows < 4 {
                value = b.swizzle(value, &"xyzw"[component as usize..][..shape.rows.into()]);
            }
            let target = b.element_or_whole(id, position);
            loads.push(Stmt::Expr(b.assign(target, value)));
        }
    }
    Ok(())
}

/// The output for draw buffer 0, as a `vec4` or an array of them. One that the shader lacks is added,
/// and a narrower one becomes a global that a new output gets its value from.
pub fn first_output(b: &mut Builder, cx: &Lowering) -> Result<VarId, Problem> {
    let is_first = |variable: &Variable| {
        let layout = &variable.qualifiers.layout;
        variable.storage.is_output() && layout.get(Key::Location) == Some(0) && !layout.has(Key::Index)
    };
    let own = b.globals_where(is_first).pop();
    if let Some(own) = own {
        if b.types.base(b[own].ty) == Type::VEC4 {
            return Ok(own);
        }
        if b[own].ty.scalar() != Some(Scalar::F32) || b[own].qualifiers.layout.has(Key::Component) {
            return Err(cx.unsupported(b[own].span, "a way to blend or fetch a first output of this type"));
        }
    }
    let output = b.new_global("glfit_colour", Type::VEC4, Storage::Out);
    b[output].qualifiers.layout.set(Key::Location, 0);
    let Some(own) = own else { return Ok(output) };
    (b[output].storage, b[output].qualifiers) = (b[own].storage, b[own].qualifiers.clone());
    (b[output].name, b[own].name) = (b[own].name, b[output].name);
    if b[own].storage == Storage::InOut {
        let whole = b.var(output);
        let part = b.convert(whole, b[own].ty);
        let load = b.store(own, part);
        b.prepend_to_main(vec![Stmt::Expr(load)]);
    }
    b.make_private(own);
    let part = b.var(own);
    let whole = b.padded_colour(part);
    let store = b.store(output, whole);
    b.append_to_main(vec![Stmt::Expr(store)]);
    Ok(output)
}

impl Builder<'_> {
    /// A scalar or a vector with four components, filled out with zeros and an alpha of 1.
    pub(crate) fn padded_colour(&mut self, colour: ExprId) -> ExprId {
        let rows = self[colour].ty.value().map_or(4, |shape| shape.rows);
        let (mut operands, scalar) = (vec![colour], self[colour].ty.scalar().unwrap_or(Scalar::F32));
        operands.extend((rows..4).map(|component| self.number(i64::from(component / 3), scalar)));
        if rows == 4 { colour } else { self.construct(Type::vector(scalar, 4), &operands) }
    }
}

/// What draw buffer 0 held before the shader ran, for use at its end. This must come before [`run`].
pub fn first_destination(b: &mut Builder, cx: &mut Lowering, route: Route) -> ExprId {
    if route == Route::Texture {
        return destination(b, cx, route, 0, Scalar::F32);
    }
    let last = b.builtin_variable("gl_LastFragColorARM", cx.caps);
    b[last].qualifiers.precision = None;
    b.var(last)
}

/// All four components of what `draw_buffer` holds, by a route that has no `inout`.
fn destination(b: &mut Builder, cx: &mut Lowering, route: Route, draw_buffer: u32, scalar: Scalar) -> ExprId {
    if route == Route::Texture {
        let name = format!("glfit_draw_buffer_{draw_buffer}");
        return sample(b, cx, Helper::DestinationColour(draw_buffer), &name, scalar);
    }
    let arm = b.builtin_variable("gl_LastFragColorARM", cx.caps);
    b.var(arm)
}

fn texel(b: &mut Builder, cx: &mut Lowering) -> ExprId {
    let texel = cx.helper(b, Helper::DestinationTexel, "glfit_destination_texel", Type::VEC4);
    b.var(texel)
}

/// This fragment's texel of the sampler `helper`.
fn sample(b: &mut Builder, cx: &mut Lowering, helper: Helper, name: &str, scalar: Scalar) -> ExprId {
    let ty = Type::Sampler(Texture { dim: Dim::D2, arrayed: false, shadow: false, scalar });
    let (sampler, at) = (cx.helper(b, helper, name, ty), b.builtin_variable("gl_FragCoord", cx.caps));
    let mut operands = vec![b.var(sampler), b.var(at)];
    if !cx.caps.has(Feature::TexelAccess) && scalar == Scalar::F32 {
        operands.push(texel(b, cx));
    }
    cx.call_routine(b, ROUTINES, "glfit_fetch", &[], &operands)
}

fn depth_and_stencil(b: &mut Builder, cx: &mut Lowering, loads: &mut Block) -> Lowered {
    for builtin in [BuiltinVar::LastFragDepth, BuiltinVar::LastFragStencil] {
        let Some(last) = b.find_builtin(builtin) else { continue };
        b.span = b[last].span;
        if cx.choose(Feature::DepthStencilFetch, b.span)?.is_native() {
            if cx.works_around(Workaround::DepthFetchTest) {
                cx.plan.add_step(Step::ForceDepthTest);
            }
            continue;
        }
        cx.plan.splits = true;
        if is_upside_down(b) {
            return Err(upside_down(cx, b.span));
        }
        // The runtime copies stencil with a program that has no attributes.
        if builtin == BuiltinVar::LastFragStencil && !cx.caps.has(Feature::VertexId) {
            return Err(cx.missing(Feature::DepthStencilFetch, b.span));
        }
        let (name, value) = if builtin == BuiltinVar::LastFragDepth {
            let texel = sample(b, cx, Helper::DestinationDepth, "glfit_depth_buffer", Scalar::F32);
            ("glfit_last_depth", b.swizzle(texel, "x"))
        } else {
            let scalar = if cx.caps.has(Feature::StencilTexturing) { Scalar::U32 } else { Scalar::F32 };
            let texel = sample(b, cx, Helper::DestinationStencil, "glfit_stencil_buffer", scalar);
            ("glfit_last_stencil", cx.call_routine(b, ROUTINES, "glfit_stencil", &[], &[texel]))
        };
        b.make_private(last);
        b[last].name = b.names.fresh(name);
        loads.push(Stmt::Expr(b.store(last, value)));
    }
    Ok(())
}
