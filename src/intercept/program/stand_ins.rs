//! Shaders that the driver can't make or attach, and what the app is told of a stage that the driver lacks.
//!
//! Such a shader is a vertex shader to the driver, which keeps its source and its name but never compiles it. OpenGL ES
//! attaches only one shader of a type to a program (section 7.3), so it is attached to a program of its own instead. The
//! driver then keeps it after its deletion for just as long as it should.

use super::attempt::attached_shaders;
use super::{interface, lifetime};
use crate::Stage;
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::PROGRAMS;
use crate::plan::{Domain, Geometry, Plan, Spacing, Tessellation};

/// `glCreateShader`. `create` makes that call of the driver.
pub fn create(cx: &Context, ty: u32, create: impl FnOnce(u32) -> u32) -> u32 {
    let stage = super::shader::stage_of(ty).filter(|stage| cx.supplies_stage(*stage));
    let shader = lifetime::forget(cx, create(stage.map_or(ty, |_| glow::VERTEX_SHADER)));
    if let Some(stage) = stage.filter(|_| shader != 0) {
        PROGRAMS.raise();
        cx.group.programs.records().stand_ins.insert(shader, stage);
    }
    shader
}

/// The stage that `shader` stands in for, if any.
pub fn stage_of(cx: &Context, shader: u32) -> Option<Stage> {
    let stage = cx.group.programs.records().stand_ins.get(&shader).copied();
    stage.filter(|_| raw::glIsShader(shader) != 0)
}

/// The shaders of `program` that the driver doesn't know it to have.
pub fn held(cx: &Context, program: u32) -> Vec<u32> {
    let records = cx.group.programs.records();
    let held = records
        .programs
        .get(&program)
        .map(|record| Vec::from_iter(record.held_shaders.iter().map(|it| it.0)));
    drop(records);
    held.filter(|held| !held.is_empty() && raw::glIsProgram(program) != 0).unwrap_or_default()
}

/// All its shaders, unless the driver knows them all.
pub fn all_shaders(cx: &Context, program: u32) -> Option<Vec<u32>> {
    let held = Some(held(cx, program)).filter(|held| !held.is_empty())?;
    Some([attached_shaders(program), held].concat())
}

/// `glAttachShader`.
pub fn attach(cx: &Context, program: u32, shader: u32, forward: impl FnOnce()) {
    let is_second = || {
        let ty = |shader| raw::shader_parameter(shader, glow::SHADER_TYPE);
        let others = attached_shaders(program);
        !others.contains(&shader) && others.into_iter().any(|other| ty(other) == ty(shader))
    };
    let are_objects = || raw::glIsProgram(program) != 0 && raw::glIsShader(shader) != 0;
    let (stage, held) = (stage_of(cx, shader), held(cx, program));
    let is_es_app = cx.advertised.caps.glsl().es;
    if held.contains(&shader)
        || is_es_app && stage.is_some() && held.iter().any(|it| stage_of(cx, *it) == stage)
    {
        cx.raise(Invalid::Operation)
    } else if (stage.is_some() || cx.provides_on_es()) && are_objects() && (stage.is_some() || is_second()) {
        PROGRAMS.raise();
        let holder = lifetime::forget(cx, raw::glCreateProgram());
        raw::glAttachShader(holder, shader);
        cx.group.programs.records().programs.entry(program).or_default().held_shaders.push((shader, holder));
    } else {
        forward()
    }
}

/// `glDetachShader`.
pub fn detach(cx: &Context, program: u32, shader: u32, forward: impl FnOnce()) {
    if !held(cx, program).contains(&shader) {
        return forward();
    }
    let mut records = cx.group.programs.records();
    let held = &mut records.programs.entry(program).or_default().held_shaders;
    let holders = Vec::from_iter(held.extract_if(.., |it| it.0 == shader));
    drop(records);
    holders.into_iter().for_each(|(_, holder)| raw::glDeleteProgram(holder));
}

fn geometry_parameter(geometry: &Geometry, name: u32) -> u32 {
    use glow::*;
    match (name, geometry.input_size) {
        (GEOMETRY_VERTICES_OUT, _) => geometry.max_vertices,
        (GEOMETRY_SHADER_INVOCATIONS, _) => geometry.invocations,
        (GEOMETRY_OUTPUT_TYPE, _) => [POINTS, LINE_STRIP, TRIANGLE_STRIP][geometry.output_size as usize - 1],
        (_, 6) => TRIANGLES_ADJACENCY,
        (_, size) => [POINTS, LINES, TRIANGLES, LINES_ADJACENCY][size as usize - 1],
    }
}

fn tessellation_parameter(tessellation: &Tessellation, name: u32) -> Option<u32> {
    use glow::*;
    let layout = tessellation.layout;
    Some(match (name, layout.domain, layout.spacing) {
        (TESS_GEN_MODE, Domain::Triangles, _) => TRIANGLES,
        (TESS_GEN_MODE, Domain::Quads, _) => QUADS,
        (TESS_GEN_MODE, Domain::Isolines, _) => ISOLINES,
        (TESS_GEN_SPACING, _, Spacing::Equal) => EQUAL,
        (TESS_GEN_SPACING, _, Spacing::FractionalEven) => FRACTIONAL_EVEN,
        (TESS_GEN_SPACING, _, Spacing::FractionalOdd) => FRACTIONAL_ODD,
        (TESS_GEN_VERTEX_ORDER, ..) if layout.is_clockwise => CW,
        (TESS_GEN_VERTEX_ORDER, ..) => CCW,
        (TESS_GEN_POINT_MODE, ..) => layout.has_point_mode.into(),
        _ => tessellation.control_vertices?,
    })
}

fn is_of_geometry(name: u32) -> bool {
    use glow::*;
    matches!(
        name,
        GEOMETRY_VERTICES_OUT | GEOMETRY_INPUT_TYPE | GEOMETRY_OUTPUT_TYPE | GEOMETRY_SHADER_INVOCATIONS
    )
}

/// Whether `name` is one of the queries of a stage's layout, and the driver doesn't know of that stage.
pub fn is_of_layout(cx: &Context, program: u32, name: u32) -> bool {
    let has = |test: fn(&Plan) -> bool| interface::translated(cx, program).is_some_and(|it| test(it.plan()));
    match name {
        glow::TESS_CONTROL_OUTPUT_VERTICES..=glow::TESS_GEN_POINT_MODE => {
            cx.supplies_tessellation() || has(|it| it.tessellation.is_some())
        }
        _ => is_of_geometry(name) && (cx.supplies_geometry() || has(|it| it.replay.is_some())),
    }
}

/// The answer to such a query, or else its error is raised.
pub fn layout(cx: &Context, program: u32, name: u32) -> Option<i32> {
    let value = interface::translated(cx, program).and_then(|linked| match is_of_geometry(name) {
        true => Some(geometry_parameter(linked.plan().replay.as_ref()?.geometry.as_ref()?, name)),
        false => tessellation_parameter(linked.plan().tessellation.as_ref()?, name),
    });
    match value {
        None if raw::glIsProgram(program) != 0 => cx.raise(Invalid::Operation),
        // This raises the error for a name that is no program's.
        None => _ = raw::program_parameter(program, glow::LINK_STATUS),
        Some(_) => {}
    }
    value.map(|value| value as i32)
}

/// `GL_COMPUTE_WORK_GROUP_SIZE`, or else its error is raised, unless the driver knows of the program's compute shader.
pub fn work_group_size(cx: &Context, program: u32) -> Option<Option<[u32; 3]>> {
    let linked = interface::translated(cx, program);
    let size = linked.as_ref().and_then(|it| it.translation()?.reflection().work_group_size);
    if size.is_none() && cx.supplies_stage(Stage::Compute) && raw::glIsProgram(program) != 0 {
        cx.raise(Invalid::Operation);
        return Some(None);
    }
    size.map(Some)
}

/// Whether `stage` refers to the resource `name`, where the driver's answer would be wrong. It has been asked about its
/// vertex shader, which stands for all the stages that glfit supplies.
pub fn is_referenced(cx: &Context, program: u32, name: Option<String>, stage: Stage) -> Option<bool> {
    let root = name.as_deref().and_then(|name| name.split(['.', '[']).next()).unwrap_or_default();
    let own = interface::translated(cx, program).and_then(|linked| {
        let has = |all: &Vec<String>| all.iter().any(|it| it == root);
        let geometry = linked
            .plan()
            .replay
            .as_ref()
            .and_then(|it| Some(it.geometry.as_ref()?.resources.each_ref().map(has)));
        let [by_vertex, by_control, by_evaluation] = match &linked.plan().tessellation {
            Some(tessellation) => tessellation.resources.each_ref().map(has),
            None => [geometry?[0], false, false],
        };
        match (stage, geometry.map(|it| it[1])) {
            (Stage::Vertex, by_geometry) => {
                (by_control || by_evaluation || by_geometry?).then_some(by_vertex)
            }
            (Stage::TessControl, _) => Some(by_control),
            (Stage::TessEvaluation, _) => Some(by_evaluation),
            (_, by_geometry) => by_geometry.filter(|_| stage == Stage::Geometry),
        }
    });
    own.or((stage != Stage::Compute && cx.supplies_stage(stage)).then_some(false))
}
