//! Supplies the two tessellation stages.
//!
//! A draw takes a program for each stage up to the evaluation shader, in which that stage is the vertex shader. Each is a
//! variant, made for one [`Pass`]. The last keeps the stages that follow, and a geometry shader among those is then like
//! any other. The program that the app knows is like that one, with the interface of them all.

use super::emulate_geometry::{prepare, receive};
use super::patches::{Interface, control, evaluation};
use super::records::{self, Field, Reader};
use super::{capture, stand_in};
use crate::caps::Hidden;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::{Domain, DomainLayout, Pass, Replay, Spacing, Tessellation};
use crate::{Feature, Polyfill, Rung, Stage};

/// Whether the target has the stages, but not the default levels that a desktop program with no control shader takes.
fn lacks_default_levels(program: &Program, cx: &Lowering, last: usize) -> bool {
    let has_rung = || {
        cx.caps
            .clone()
            .without(&[Hidden::Feature(Feature::Tessellation)])
            .is_ok_and(|it| it.allows(Polyfill::PatchReplay))
    };
    let shader = &program.shaders[last];
    cx.caps.glsl().es
        && !shader.dialect.es()
        && !cx.is_partial()
        && !cx.stages.contains(&Stage::TessControl)
        && has_rung()
}

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    let last =
        program.shaders.iter().rposition(|shader| shader.stage.feature() == Some(Feature::Tessellation));
    let is_needed =
        |last: &usize| !cx.caps.has(Feature::Tessellation) || lacks_default_levels(program, cx, *last);
    let Some(last) = last.filter(is_needed) else { return Ok(()) };
    let span = program.shaders[last].span;
    prepare(program, cx, Feature::Tessellation, span)?;
    cx.plan.rungs.insert(Feature::Tessellation, Rung::Polyfill(Polyfill::PatchReplay));
    if program.shaders[last].stage != Stage::TessEvaluation {
        return Err(cx.missing(Feature::Tessellation, span).note("its polyfill needs an evaluation shader"));
    }
    let inputs = records::fields(&program.shaders[0], &program.shaders[1], &program.types);
    let interface = Interface::of(program, cx, last);
    let plan = describe(program, cx, last, &inputs, &interface)?;
    cx.plan.tessellation = Some(Box::new(plan.clone()));
    match cx.options.variant.pass {
        Pass::PatchVertices(plane) => capture::records(program, cx, &inputs, plane),
        Pass::Control(part, plane) => {
            cx.remove_stages(program, 1);
            control::run(&mut program.builder(0), cx, &plan, &inputs, &interface, (part, plane))?;
            capture::leave_alone(program, cx);
        }
        _ => evaluate(program, cx, last, &plan, &interface),
    }
    Ok(())
}

/// The texels of a record with these `fields` of the stage at `consumer`.
fn measure(program: &Program, cx: &Lowering, fields: &[Field], consumer: usize) -> Result<u32, Problem> {
    let consumer = &program.shaders[consumer];
    // Linking leaves the locations of varyings that the two stages divide differently.
    if let Some(field) = fields.iter().find(|it| consumer[it.input].qualifiers.layout.has(Key::Location)) {
        let cause = "its polyfill needs varyings that share a location to be declared alike in both stages";
        return Err(cx.missing(Feature::Tessellation, consumer[field.input].span).note(cause));
    }
    records::measure(fields, consumer, &program.types, cx)
}

/// `last` is the place of the evaluation shader.
fn describe(
    program: &mut Program,
    cx: &Lowering,
    last: usize,
    inputs: &[Field],
    interface: &Interface,
) -> Result<Tessellation, Problem> {
    let mut names = |shader| stand_in::resource_names(&program.builder(shader));
    let resources = [names(0), if last == 2 { names(1) } else { Vec::new() }, names(last)];
    let keys = &program.shaders[last].input_layout;
    let layout = DomainLayout {
        domain: match keys.choice(KeyKind::Primitive) {
            Some(Key::Quads) => Domain::Quads,
            Some(Key::Isolines) => Domain::Isolines,
            _ => Domain::Triangles,
        },
        spacing: match keys.choice(KeyKind::Spacing) {
            Some(Key::FractionalEven) => Spacing::FractionalEven,
            Some(Key::FractionalOdd) => Spacing::FractionalOdd,
            _ => Spacing::Equal,
        },
        is_clockwise: keys.has(Key::Cw),
        has_point_mode: keys.has(Key::PointMode),
    };
    let record_texels = measure(program, cx, inputs, 1)?;
    Ok(Tessellation {
        layout,
        records: Replay {
            record_texels,
            has_buffer_texture: records::has_buffer_texture(cx),
            geometry: None,
        },
        control_vertices: program.shaders[1].output_layout.get(Key::Vertices),
        patch_texels: measure(program, cx, &interface.patch, last)?,
        vertex_texels: measure(program, cx, &interface.vertex, last)?,
        resources,
    })
}

/// Leaves the program with the evaluation shader as its vertex shader.
fn evaluate(
    program: &mut Program,
    cx: &mut Lowering,
    last: usize,
    plan: &Tessellation,
    interface: &Interface,
) {
    let resources =
        Vec::from_iter((0..last).flat_map(|shader| stand_in::resources(&program.builder(shader))));
    cx.remove_stages(program, last);
    let number = pass_on_number(program);
    evaluation::run(&mut program.builder(0), cx, plan, interface, number);
    cx.stages = program.shaders.iter().map(|shader| shader.stage).collect();
    if cx.options.variant.pass == Pass::Whole {
        stand_in::make_room(program, cx, &resources);
        let b = &mut program.builder(0);
        b.span = b.shader.span;
        let reads = stand_in::keep_active(&mut Reader::new(b, cx, &plan.records), resources);
        b.append_to_main(vec![reads]);
    }
}

/// Makes the primitive's number that the next stage reads, if any, a varying, and gives its name. Drivers give that stage
/// the patch's number, and don't count the primitives that were generated.
fn pass_on_number(program: &mut Program) -> Option<Name> {
    if program.shaders.get(1)?.stage == Stage::Fragment {
        return receive(program, BuiltinVar::PrimitiveId, "gl_PrimitiveID");
    }
    let b = &mut program.builder(1);
    let own = b
        .globals_where(|it| it.storage == Storage::In && it.builtin() == Some(BuiltinVar::PrimitiveId))
        .pop()?;
    b.span = b[own].span;
    b.make_private(own);
    let ty =
        b.types.array(Type::INT, b.input_layout.choice(KeyKind::Primitive).and_then(Key::input_vertices));
    let input = b.new_global("glfit_patch_id", ty, Storage::In);
    let first = b.part_of(input, 0);
    let load = b.store(own, first);
    b.prepend_to_main(vec![Stmt::Expr(load)]);
    Some(b[input].name)
}
