//! Geometry shaders through the shim: what they leave alone, what they cost, and the calls that come with them.

use crate::rig::{COVER, Image, Rig, SIZE};
use crate::spy::{self, Call};
use crate::state::assert_kept;
use glfit::{Draw, DrawError, LayeredAttachment, Options, Program, Shim, Source, Stage};
use glow::*;

const CONTEXTS: [&str; 4] = ["gl4.5", "gl4.5 geometry", "gl3.1-bare", "gles3.0-bare"];

const NUMBERED: &str = "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID); }";
const TINTED: &str =
    "#version 330\nin float tag; out vec4 colour; void main() { colour = vec4(tag, 1, 0, 1); }";

/// A program whose every point becomes `triangles` that cover the target, or lie outside it from the fourth on.
fn program(shim: &Shim, triangles: &str, layer: &str, options: &Options) -> Program {
    let geometry = format!(
        "#version 330
        layout(points) in; layout(triangle_strip, max_vertices = 6) out; out float tag; uniform int stride;
        void main() {{
            for (int n = 0; n < {triangles}; n++) {{
                for (int i = 0; i < 3; i++) {{
                    tag = gl_in[0].gl_Position.x;
                    gl_Position = vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, tag > 2.0 ? 9 : 0, 1);
                    {layer}
                    EmitVertex();
                }}
                EndPrimitive();
            }}
        }}"
    );
    let sources =
        [Source::vertex(NUMBERED), Source::glsl(Stage::Geometry, geometry), Source::fragment(TINTED)];
    shim.program_with(&sources, options).unwrap_or_else(|errors| panic!("{errors}"))
}

fn points(shim: &Shim, program: &Program, count: u32) -> Result<(), DrawError> {
    unsafe { shim.draw(program, &Draw::arrays(POINTS, 0..count)) }
}

/// Binds a feedback buffer of so many floats, and gives a way to read them.
pub fn feedback_buffer(rig: &Rig, len: usize) -> impl Fn() -> Vec<f32> {
    let gl = rig.gl();
    unsafe {
        gl.bind_buffer_base(TRANSFORM_FEEDBACK_BUFFER, 0, gl.create_buffer().ok());
        gl.buffer_data_u8_slice(TRANSFORM_FEEDBACK_BUFFER, &vec![0; 4 * len], STREAM_READ);
        move || {
            let start = gl.map_buffer_range(TRANSFORM_FEEDBACK_BUFFER, 0, 4 * len as i32, MAP_READ_BIT);
            let floats = std::slice::from_raw_parts(start.cast(), len).to_vec();
            gl.unmap_buffer(TRANSFORM_FEEDBACK_BUFFER);
            floats
        }
    }
}

pub fn capturing() -> Options {
    let mut options = Options::default();
    options.feedback_varyings = vec!["tag".into()];
    options
}

#[test]
fn a_draw_leaves_the_state_as_it_was() {
    for name in CONTEXTS {
        let rig = Rig::with_target(name, 0);
        let (gl, program) = (rig.gl(), program(&rig.shim, "gl_PrimitiveIDIn % 3", "", &Options::default()));
        let _buffer = feedback_buffer(&rig, 1);
        unsafe {
            // Each of these would spoil a copy to a texture.
            gl.pixel_store_i32(UNPACK_ROW_LENGTH, 3);
            gl.pixel_store_i32(UNPACK_SKIP_PIXELS, 1);
            gl.bind_buffer(PIXEL_UNPACK_BUFFER, gl.create_buffer().ok());
            gl.bind_buffer(ARRAY_BUFFER, gl.create_buffer().ok());
            gl.active_texture(TEXTURE3);
        }
        rig.shim.use_program(&program);
        assert_kept(&rig, "a draw", || points(&rig.shim, &program, 2)).unwrap();
        rig.assert_all([255, 255, 0, 255]);
    }
}

#[test]
fn a_large_draw_neither_waits_nor_takes_more_memory() {
    for name in ["gl4.5 geometry", "gles3.0-bare"] {
        let rig = Rig::with_target(name, 0);
        let shim = spy::shim(&rig);
        points(&shim, &program(&shim, "gl_PrimitiveIDIn % 2", "", &Options::default()), 500_000).unwrap();
        assert!(!spy::take_calls().contains(&Call::Wait));
        assert!((1..=4 << 20).contains(&spy::with(|spy| std::mem::take(&mut spy.largest_buffer))));
        rig.assert_all([255, 255, 0, 255]);
    }
}

#[test]
fn feedback_goes_on_from_draw_to_draw_and_stops_when_it_is_full() {
    for name in CONTEXTS {
        let rig = Rig::with_target(name, 0);
        let (shim, read) = (&rig.shim, feedback_buffer(&rig, 14));
        let program = program(shim, "gl_PrimitiveIDIn % 3", "", &capturing());
        shim.use_program(&program);
        shim.begin_feedback(TRIANGLES, 14).unwrap();
        let counts = shim
            .count_primitives(|| [2, 3, 3].into_iter().try_for_each(|it| points(shim, &program, it)))
            .unwrap();
        shim.end_feedback();
        assert_eq!((counts.generated, counts.written), (7, 4), "{name}");
        assert_eq!(read(), [[1.0; 6].as_slice(), &[2.0; 6], &[0.0; 2]].concat(), "{name}");
        rig.assert_all([255, 255, 0, 255]);
    }
}

#[test]
fn a_strip_is_captured_as_on_a_desktop() {
    for name in CONTEXTS {
        let rig = Rig::with_target(name, 0);
        let (shim, read) = (&rig.shim, feedback_buffer(&rig, 7));
        let vertex =
            "#version 330\nout float tag; void main() { gl_Position = vec4(0); tag = float(gl_VertexID); }";
        let program = rig.program_with(vertex, TINTED, &capturing());
        shim.use_program(&program);
        shim.begin_feedback(TRIANGLES, 7).unwrap();
        let counts = shim
            .count_primitives(|| unsafe { shim.draw(&program, &Draw::arrays(TRIANGLE_STRIP, 1..6)) })
            .unwrap();
        shim.end_feedback();
        assert_eq!((counts.generated, counts.written), (3, 2), "{name}");
        assert_eq!(read(), [1.0, 2.0, 3.0, 3.0, 2.0, 4.0, 0.0], "{name}");
        rig.assert_no_error("capturing");
    }
}

#[test]
fn a_layered_target_takes_each_primitive_in_its_layer() {
    for name in CONTEXTS {
        let rig = Rig::open(name);
        let (shim, texture) = (&rig.shim, rig.array_texture(RGBA8, 3));
        let attachment = LayeredAttachment::new(COLOR_ATTACHMENT0, TEXTURE_2D_ARRAY, texture);
        let target = assert_kept(&rig, "making a target", || shim.layered_target(&[attachment])).unwrap();
        unsafe {
            rig.gl().bind_framebuffer(FRAMEBUFFER, Some(target.framebuffer()));
            rig.gl().viewport(0, 0, SIZE, SIZE);
            rig.gl().clear_color(0.0, 0.0, 1.0, 1.0);
        }
        let layered = program(shim, "1", "gl_Layer = stride * gl_PrimitiveIDIn;", &Options::default());
        shim.use_program(&layered);
        unsafe { rig.gl().uniform_1_i32(rig.gl().get_uniform_location(layered.raw(), "stride").as_ref(), 2) };
        assert_kept(&rig, "a clear", || shim.clear(COLOR_BUFFER_BIT));
        assert_kept(&rig, "a draw", || points(shim, &layered, 2)).unwrap();
        // A program that chooses no layer draws to the first.
        rig.cover(&rig.program(COVER, "#version 300 es\nout lowp vec4 c; void main() { c = vec4(1); }"), 1)
            .unwrap();
        shim.delete_layered_target(target);
        for (layer, colour) in (0..).zip([[255; 4], [0, 0, 255, 255], [255, 255, 0, 255]]) {
            rig.framebuffer(&[(COLOR_ATTACHMENT0, Image::Layer(texture, layer))]);
            rig.assert_all(colour);
        }
    }
}

#[test]
fn a_query_of_the_drivers_never_counts_the_passes() {
    let rig = Rig::with_target("gl4.5 geometry", 0);
    let program = program(&rig.shim, "1", "", &Options::default());
    unsafe { rig.gl().begin_query(PRIMITIVES_GENERATED, rig.gl().create_query().unwrap()) };
    let error = points(&rig.shim, &program, 1).unwrap_err();
    assert!(error.to_string().contains("count_primitives"), "{error}");
    rig.assert_all([0; 4]);
}
