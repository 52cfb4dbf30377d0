//! Supplies the geometry stage, and the fragment shader's inputs that come with it.
//!
//! A draw takes two programs. The first runs the vertex shader and captures its outputs, and the second runs the
//! geometry shader as a vertex shader that reads them from a texture. Each is a variant, made for one [`Pass`]. The
//! program that the app knows is like the second, with the interface of both.

use super::records::{self, Field, Reader};
use super::{capture, emission, pass_through, replay_geometry, stand_in};
use crate::caps::Limit;
use crate::glsl::*;
use crate::lower::finish::remove_unused;
use crate::lower::{Lowered, Lowering};
use crate::plan::{Geometry, Pass, Replay, Step};
use crate::{Feature, Stage};

/// The fragment shader's inputs that a geometry shader writes.
const PASSED_ON: [(BuiltinVar, Feature, &str); 3] = [
    (BuiltinVar::PrimitiveId, Feature::PrimitiveId, "gl_PrimitiveID"),
    (BuiltinVar::Layer, Feature::FragmentLayer, "gl_Layer"),
    (BuiltinVar::ViewportIndex, Feature::ViewportArray, "gl_ViewportIndex"),
];

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    match program.shaders.iter().find(|shader| shader.stage == Stage::Geometry) {
        Some(shader) if cx.caps.has(Feature::Geometry) && !captures_after_patches(cx) => {
            match cx.options.variant.supplied.outlines {
                Some(_) => Err(cx.unsupported(
                    shader.span,
                    "a polygon mode for the triangles of its own geometry shaders",
                )),
                None => Ok(()),
            }
        }
        Some(shader) => {
            let span = shader.span;
            prepare(program, cx, Feature::Geometry, span)?;
            with_geometry_shader(program, cx)
        }
        None if program.shaders.last().is_some_and(|it| it.stage == Stage::Fragment) => without(program, cx),
        None => Ok(()),
    }
}

/// Whether feedback follows polyfilled tessellation. The runtime then tells the driver to capture points, and must know
/// how many there are, so it can't use the driver's geometry shaders.
fn captures_after_patches(cx: &Lowering) -> bool {
    cx.plan.tessellation.is_some() && !cx.options.feedback_varyings.is_empty()
}

/// Takes the rung for `feature`, which the shader uses at `span`, unless something stands in its way.
pub(super) fn prepare(program: &mut Program, cx: &mut Lowering, feature: Feature, span: Span) -> Lowered {
    cx.choose(feature, span)?;
    let has_memory = |b: &Builder| {
        let is_memory = |ty| matches!(ty, Type::Image(_) | Type::AtomicCounter);
        let is_written = |it: &Variable| b.types.holds(it.ty, &is_memory);
        let stores = || {
            let usage = b.usage();
            b.globals_where(|it| it.storage == Storage::Buffer).into_iter().any(|id| usage.is_written(id))
        };
        b.stage != Stage::Fragment && (!b.globals_where(is_written).is_empty() || stores())
    };
    let has_views = |it: &Shader| it.input_layout.has(Key::NumViews);
    let cause = if cx.is_partial() || cx.stages[0] != Stage::Vertex {
        "its polyfill needs the vertex and fragment shaders in the same program, which mustn't be separable"
    } else if feature != Feature::Tessellation
        && cx.stages.iter().any(|it| it.feature() == Some(Feature::Tessellation))
    {
        "its polyfill can't follow the driver's own tessellation"
    } else if cx.options.views.is_some() || program.shaders.iter().any(has_views) {
        "its polyfill can't draw to several views"
    } else if (0..program.shaders.len()).any(|shader| has_memory(&program.builder(shader))) {
        "its polyfill runs the shaders before the rasteriser several times, so they can have no image or atomic \
         counter, and mustn't write to a buffer"
    } else {
        cx.plan.add_step(Step::Replay);
        cx.plan.has_variants = true;
        return Ok(());
    };
    Err(cx.missing(feature, span).note(cause))
}

/// Makes the fragment shader's `builtin` a varying, if it reads that, and gives its name.
pub(super) fn receive(program: &mut Program, builtin: BuiltinVar, name: &str) -> Option<Name> {
    let b = &mut program.builder(program.shaders.len() - 1);
    let id = b.find_builtin(builtin).filter(|_| b.stage == Stage::Fragment)?;
    (b[id].name, b[id].origin) = (b.names.fresh(&name.replace("gl_", "glfit_")), Origin::Author);
    Some(b[id].name)
}

fn plan(
    program: &Program,
    cx: &mut Lowering,
    fields: &[Field],
    geometry: Option<Geometry>,
) -> Result<Replay, Problem> {
    let consumer = &program.shaders[usize::from(geometry.is_some())];
    let record_texels = records::measure(fields, consumer, &program.types, cx)?;
    let replay = Replay { record_texels, has_buffer_texture: records::has_buffer_texture(cx), geometry };
    Ok(cx.plan.replay.insert(replay).clone())
}

fn describe(program: &mut Program, cx: &Lowering) -> Result<Geometry, Problem> {
    let resources = [0, 1].map(|shader| stand_in::resource_names(&program.builder(shader)));
    let b = &program.builder(1);
    let is_of_streams = |it: &Expr| {
        matches!(it.kind, ExprKind::Builtin(Builtin::EmitStreamVertex | Builtin::EndStreamPrimitive, _))
    };
    if let Some(call) = b.find(is_of_streams).first() {
        return Err(cx.missing(Feature::GeometryStreams, b[*call].span));
    }
    // A target without viewport arrays has one viewport, which every index names.
    if let Some(id) =
        b.find_builtin(BuiltinVar::ViewportIndex).filter(|_| cx.caps.has(Feature::ViewportArray))
    {
        return Err(cx.unsupported(b[id].span, "a way to choose a viewport without its own geometry shaders"));
    }
    if let Some(id) = b.find_builtin(BuiltinVar::Layer).filter(|_| cx.caps.has(Feature::Geometry)) {
        let cause = "its polyfill can't capture from a geometry shader that chooses a layer of the driver's framebuffer";
        return Err(cx.missing(Feature::Tessellation, b[id].span).note(cause));
    }
    let primitive =
        |layout: &Layout| layout.choice(KeyKind::Primitive).expect("linking demands both primitives");
    let max_vertices = b.output_layout.get(Key::MaxVertices).expect("linking demands it");
    let (invocations, most) = (
        b.input_layout.get(Key::Invocations).unwrap_or(1),
        cx.caps.limit(Limit::MaxGeometryShaderInvocations),
    );
    if i64::from(invocations) > most {
        return Err(Problem::limit(b.layout_span, "the number of invocations", most as usize));
    }
    let (most_emitted, strips) = emission::analyse(b, max_vertices);
    // An outline needs each triangle's vertices apart from the others'.
    let strips = strips.filter(|_| cx.options.variant.supplied.reshaping().is_none());
    Ok(Geometry {
        input_size: primitive(&b.input_layout).input_vertices().expect("it is an input primitive"),
        output_size: match primitive(&b.output_layout) {
            Key::Points => 1,
            Key::LineStrip => 2,
            _ => 3,
        },
        invocations,
        max_vertices,
        most_emitted,
        strips,
        resources,
        writes_layer: b.find_builtin(BuiltinVar::Layer).is_some(),
    })
}

fn with_geometry_shader(program: &mut Program, cx: &mut Lowering) -> Lowered {
    let (pass, geometry) = (cx.options.variant.pass, describe(program, cx)?);
    let fields = records::fields(&program.shaders[0], &program.shaders[1], &program.types);
    let replay = plan(program, cx, &fields, Some(geometry.clone()))?;
    if let Pass::Capture(plane) = pass {
        capture::records(program, cx, &fields, plane);
        return Ok(());
    }
    let resources = stand_in::resources(&program.builder(0));
    cx.remove_stages(program, 1);
    let mut passed_on = Vec::new();
    for (builtin, _, name) in PASSED_ON {
        let is_written = program.shaders[0]
            .globals_where(|it| it.storage == Storage::Out && it.builtin() == Some(builtin));
        let is_captured = !is_written.is_empty() && cx.options.feedback_varyings.iter().any(|it| it == name);
        let varying = receive(program, builtin, name);
        let varying =
            varying.or_else(|| is_captured.then(|| program.names.fresh(&name.replace("gl_", "glfit_"))));
        if let Some(varying) = varying.filter(|_| is_captured) {
            cx.reflection.renamed_outputs.insert(name.into(), program.names[varying].to_owned());
        }
        passed_on.extend(varying.map(|varying| (builtin, varying)));
    }
    let builtins = replay_geometry::change_stage(&mut program.builder(0), &passed_on);
    cx.stages = program.shaders.iter().map(|shader| shader.stage).collect();
    if pass == Pass::Whole {
        stand_in::make_room(program, cx, &resources);
    }
    let b = &mut program.builder(0);
    b.span = b.shader.span;
    let reader = &mut Reader::new(b, cx, &replay);
    replay_geometry::run(reader, &geometry, &fields, builtins, pass);
    if pass == Pass::Whole {
        let reads = stand_in::keep_active(reader, resources);
        b.append_to_main(vec![reads]);
    } else if pass == Pass::Count {
        capture::leave_alone(program, cx);
    }
    Ok(())
}

/// Without a geometry shader, the layer is 0 and the primitives are the draw's own.
fn without(program: &mut Program, cx: &mut Lowering) -> Lowered {
    let lacking = |builtin, feature| {
        let fragment = program.shaders.last()?;
        fragment.find_builtin(builtin).filter(|_| !cx.caps.has(feature)).map(|id| (id, fragment[id].span))
    };
    let [number, layer] = [0, 1].map(|at| lacking(PASSED_ON[at].0, PASSED_ON[at].1));
    let is_written =
        || program.shaders.iter().rev().skip(1).any(|it| it.find_builtin(BuiltinVar::Layer).is_some());
    if let Some((id, span)) = layer.filter(|_| !cx.is_partial() && !is_written()) {
        cx.choose(Feature::FragmentLayer, span)?;
        let b = &mut program.builder(program.shaders.len() - 1);
        b.make_private(id);
        b[id].init = Some(b.int(0));
    }
    // With no stage to write it, the viewport's index is 0 too.
    let mut viewports = program.shaders.iter().rev().map(|it| it.find_builtin(BuiltinVar::ViewportIndex));
    if let Some(id) =
        viewports.next().flatten().filter(|_| !cx.is_partial() && viewports.all(|it| it.is_none()))
    {
        let b = &mut program.builder(program.shaders.len() - 1);
        b.make_private(id);
        b[id].init = Some(b.int(0));
    }
    // A replay's own primitives have other numbers than the app's.
    let is_outlined = cx.options.variant.supplied.reshaping().is_some();
    let Some(span) = number.map(|it| it.1).or(is_outlined.then_some(Span::NONE)) else { return Ok(()) };
    prepare(program, cx, Feature::PrimitiveId, span)?;
    let fields = pass_through::fields(&program.shaders[0]);
    let replay = plan(program, cx, &fields, None)?;
    let name = receive(program, BuiltinVar::PrimitiveId, PASSED_ON[0].2);
    let pass = cx.options.variant.pass;
    if let Pass::Capture(plane) = pass {
        capture::records(program, cx, &fields, plane);
        return Ok(());
    }
    let b = &mut program.builder(0);
    b.span = b.shader.span;
    let reader = &mut Reader::new(b, cx, &replay);
    let Pass::Rasterise { is_listed } = pass else {
        name.into_iter().for_each(|name| pass_through::declare_number(reader, name));
        return Ok(());
    };
    pass_through::run(reader, &fields, name, is_listed);
    remove_unused::run(b, cx)
}
