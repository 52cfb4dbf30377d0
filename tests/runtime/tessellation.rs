//! Tessellation shaders through the shim: what they leave alone, what they cost, and what is refused.

use crate::geometry::{capturing, feedback_buffer};
use crate::rig::{COVER, Rig};
use crate::spy;
use crate::state::assert_kept;
use glfit::{Caps, Draw, DrawError, Options, Program, Shim, Source, Stage, translate};
use glow::*;

const CONTEXTS: [&str; 4] = ["gl4.5", "gl4.5 tessellation", "gl3.3-bare", "gles3.0-bare"];

const VERTEX: &str = "#version 400\nvoid main() { gl_Position = vec4(gl_VertexID); }";
const FRAGMENT: &str = "#version 400\nout vec4 colour; void main() { colour = vec4(0, 1, 0, 1); }";
const TWICE: &str = "#version 400
    layout(triangles, invocations = 2) in; layout(triangle_strip, max_vertices = 3) out;
    void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; EmitVertex(); } }";

fn sources<'a>(control: &str, evaluation: &str) -> Vec<Source<'a>> {
    let control = format!("#version 430\nlayout(vertices = 1) out; {control}");
    let evaluation = format!(
        "#version 430\nlayout(quads) in; out float tag;
        void main() {{ tag = gl_in[0].gl_Position.x; gl_Position = vec4(gl_TessCoord.xy * 2.0 - 1.0, 0, 1); {evaluation} }}"
    );
    let (control, evaluation) =
        (Source::glsl(Stage::TessControl, control), Source::glsl(Stage::TessEvaluation, evaluation));
    vec![Source::vertex(VERTEX), control, evaluation, Source::fragment(FRAGMENT)]
}

/// Shaders whose every patch covers the target, with this `level` all over.
fn covering<'a>(level: &str) -> Vec<Source<'a>> {
    let control = format!(
        "void main() {{
            gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position;
            for (int i = 0; i < 4; i++) gl_TessLevelOuter[i] = gl_TessLevelInner[i / 2] = {level};
        }}"
    );
    sources(&control, "")
}

fn link(shim: &Shim, sources: &[Source], options: &Options) -> Program {
    let program = shim.program_with(sources, options).unwrap_or_else(|errors| panic!("{errors}"));
    shim.use_program(&program);
    shim.set_patch_vertices(1).unwrap();
    program
}

fn patches(shim: &Shim, program: &Program, count: u32) -> Result<(), DrawError> {
    unsafe { shim.draw(program, &Draw::arrays(PATCHES, 0..count)) }
}

#[test]
fn a_draw_leaves_the_state_as_it_was() {
    for name in CONTEXTS {
        let rig = Rig::with_target(name, 0);
        let (program, _buffer) =
            (link(&rig.shim, &covering("3.0"), &Options::default()), feedback_buffer(&rig, 1));
        unsafe {
            rig.gl().pixel_store_i32(UNPACK_ROW_LENGTH, 3);
            rig.gl().bind_buffer(ELEMENT_ARRAY_BUFFER, rig.gl().create_buffer().ok());
            rig.gl().bind_buffer(ARRAY_BUFFER, rig.gl().create_buffer().ok());
        }
        assert_kept(&rig, "a draw", || patches(&rig.shim, &program, 2)).unwrap();
        rig.assert_all([0, 255, 0, 255]);
    }
}

#[test]
fn a_large_draw_takes_no_more_memory() {
    let rig = Rig::with_target("gles3.0-bare", 0);
    let shim = spy::shim(&rig);
    let program = link(&shim, &covering("gl_PrimitiveID % 4000 == 0 ? 64.0 : 0.0"), &Options::default());
    let counts = shim.count_primitives(|| patches(&shim, &program, 400_000)).unwrap();
    assert_eq!(counts.generated, 100 * 2 * 64 * 64);
    assert!((1..=4 << 20).contains(&spy::with(|spy| std::mem::take(&mut spy.largest_buffer))));
    rig.assert_all([0, 255, 0, 255]);
}

#[test]
fn feedback_goes_on_from_draw_to_draw_and_stops_when_it_is_full() {
    for name in CONTEXTS {
        let rig = Rig::with_target(name, 0);
        let (shim, read) = (&rig.shim, feedback_buffer(&rig, 17));
        let program = link(shim, &covering("float(gl_PrimitiveID > 0)"), &capturing());
        shim.begin_feedback(TRIANGLES, 17).unwrap();
        let counts = shim
            .count_primitives(|| [3, 2].into_iter().try_for_each(|it| patches(shim, &program, it)))
            .unwrap();
        shim.end_feedback();
        assert_eq!((counts.generated, counts.written), (6, 5), "{name}");
        assert_eq!(read(), [[1.0; 6].as_slice(), &[2.0; 6], &[1.0; 3], &[0.0; 2]].concat(), "{name}");
        rig.assert_all([0, 255, 0, 255]);
    }
}

#[test]
fn a_count_takes_in_a_geometry_shader_and_the_draws_of_other_programs() {
    for name in ["gl4.5", "gl4.5 tessellation", "gles3.0-bare"] {
        let (rig, mut sources) = (Rig::with_target(name, 0), covering("2.0"));
        sources.push(Source::glsl(Stage::Geometry, TWICE));
        let (plain, program) = (rig.program(COVER, FRAGMENT), link(&rig.shim, &sources, &Options::default()));
        let counts = rig.shim.count_primitives(|| {
            rig.cover(&plain, 1)
                .and_then(|()| patches(&rig.shim, &program, 3))
                .and_then(|()| rig.cover(&plain, 1))
        });
        assert_eq!(counts.unwrap().generated, 1 + 3 * 8 * 2 + 1, "{name}");
        rig.assert_no_error("counting");
    }
}

#[test]
fn a_wrong_call_is_refused_with_its_cause() {
    let rig = Rig::with_target("gl3.3-bare", 0);
    let (shim, program) = (&rig.shim, link(&rig.shim, &covering("1.0"), &Options::default()));
    let refuses = |result: Result<(), DrawError>, cause| {
        assert!(result.as_ref().is_err_and(|it| it.to_string().contains(cause)), "{result:?}")
    };
    refuses(shim.set_patch_vertices(33), "GL_MAX_PATCH_VERTICES");
    refuses(unsafe { shim.draw(&program, &Draw::arrays(POINTS, 0..1)) }, "GL_PATCHES");
    unsafe { rig.gl().begin_query(PRIMITIVES_GENERATED, rig.gl().create_query().unwrap()) };
    refuses(patches(shim, &program, 1), "count_primitives");
    rig.assert_all([0; 4]);
}

#[test]
fn what_the_passes_would_get_wrong_is_refused_when_the_program_is_linked() {
    let caps = Caps::named("gl4.5".parse().unwrap()).without(&["tessellation".parse().unwrap()]).unwrap();
    let mut without_evaluation = sources("void main() {}", "");
    without_evaluation.remove(2);
    for (sources, cause) in [
        (sources("void main() { if (gl_PrimitiveID > 0) barrier(); }", ""), "outside all flow control"),
        (sources("buffer B { int n; }; void main() { atomicAdd(n, 1); }", ""), "mustn't write to a buffer"),
        (without_evaluation, "needs an evaluation shader"),
    ] {
        let errors = translate(&sources, &caps, &Options::default()).unwrap_err().to_string();
        assert!(errors.contains(cause), "{errors}");
    }
}
