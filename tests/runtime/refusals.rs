//! What a rung can't get right takes another rung, or is refused with the cause and nothing drawn.

use crate::common::scene::{attribute, buffer};
use crate::rig::{COVER, Image, Rig};
use crate::state;
use glfit::{
    BlendFactors, Draw, DrawCommand, DrawError, IndexType, Options, OutputLocation, Polyfill, Program, Source,
};
use glow::*;

pub const TWO_SOURCES: &str = "#version 330
    layout(location = 0, index = 0) out vec4 ink;
    layout(location = 0, index = 1) out vec4 cover;
    void main() { ink = vec4(0.25, 0, 0.5, 0.5); cover = vec4(0.5); }";
pub const FETCH: &str = "#version 300 es
    #extension GL_EXT_shader_framebuffer_fetch : require
    inout highp vec4 colour;
    void main() { colour += 0.2; }";

/// Links [`TWO_SOURCES`] and blends with `source` and the second source.
pub fn blend(rig: &Rig, source: u32) -> Program {
    rig.shim.blend_func(BlendFactors::new(source, SRC1_COLOR)).unwrap();
    unsafe { rig.gl().enable(BLEND) };
    rig.program(COVER, TWO_SOURCES)
}

#[track_caller]
pub fn assert_refused(rig: &Rig, program: &Program, draw: Draw, cause: &str) {
    rig.shim.use_program(program);
    let error =
        state::assert_kept(rig, "a refused draw", || unsafe { rig.shim.draw(program, &draw) }).unwrap_err();
    assert!(error.to_string().contains(cause), "{}: {error}", rig.name);
}

pub fn triangle() -> Draw<'static> {
    Draw::arrays(TRIANGLES, 0..3)
}

/// Resolves the bound framebuffer into one that can be read.
pub fn resolve(rig: &Rig) {
    unsafe {
        let samples = rig.gl().get_parameter_framebuffer(DRAW_FRAMEBUFFER_BINDING);
        let resolved = rig.framebuffer(&[(COLOR_ATTACHMENT0, rig.renderbuffer(RGBA8, 0))]);
        rig.gl().bind_framebuffer(READ_FRAMEBUFFER, samples);
        rig.gl().blit_framebuffer(0, 0, 24, 24, 0, 0, 24, 24, COLOR_BUFFER_BIT, NEAREST);
        rig.gl().bind_framebuffer(FRAMEBUFFER, Some(resolved));
    }
}

#[test]
fn multisampling_takes_two_passes_or_a_barrier_and_never_a_copy() {
    let rig = Rig::with_target("gles3.0-bare", 4);
    assert_refused(&rig, &rig.program(COVER, FETCH), triangle(), "multisampled");
    assert_refused(&rig, &blend(&rig, DST_COLOR), triangle(), "these factors need the destination");
    let program = blend(&rig, ONE);
    unsafe { rig.gl().enable(SAMPLE_ALPHA_TO_COVERAGE) };
    assert_refused(&rig, &program, triangle(), "alpha-to-coverage");
    unsafe { rig.gl().disable(SAMPLE_ALPHA_TO_COVERAGE) };
    rig.cover(&program, 2).unwrap();
    assert!(rig.shim.polyfills_used().contains(Polyfill::TwoPass));
    resolve(&rig);
    rig.assert_all([96, 0, 191, 191]);

    let rig = Rig::with_target("gles3.2 framebuffer-fetch", 4);
    rig.cover(&rig.program(COVER, FETCH), 3).unwrap();
    assert!(rig.shim.polyfills_used().contains(Polyfill::FetchBarrier));
    resolve(&rig);
    rig.assert_all([153; 4]);
}

#[test]
fn a_shader_with_side_effects_runs_once_for_each_fragment() {
    let rig = Rig::with_target("gles3.1-bare", 0);
    let fragment = TWO_SOURCES.replace("330", "430").replace(
        "void main() {",
        "layout(binding = 0, std430) buffer Total { uint total; }; void main() { atomicAdd(total, 1u);",
    );
    blend(&rig, ONE);
    let program = rig.program(COVER, &fragment);
    unsafe {
        let total = buffer(&rig.shim, SHADER_STORAGE_BUFFER, &[0_u32]).unwrap();
        rig.gl().bind_buffer_base(SHADER_STORAGE_BUFFER, 0, Some(total));
        rig.cover(&program, 2).unwrap();
        rig.gl().memory_barrier(ALL_BARRIER_BITS);
        let total = *rig.gl().map_buffer_range(SHADER_STORAGE_BUFFER, 0, 4, MAP_READ_BIT).cast::<u32>();
        assert_eq!(total as usize, 2 * crate::rig::PIXELS);
    }
    rig.assert_all([96, 0, 191, 191]);
}

#[test]
fn factors_set_through_gl_replace_the_shims() {
    let rig = Rig::with_target("gles3.0-bare", 0);
    let program = blend(&rig, ONE);
    assert_eq!(rig.shim.blend_factors(), BlendFactors::new(ONE, SRC1_COLOR));
    let one_source = rig.program(COVER, "#version 330\nout vec4 ink; void main() { ink = vec4(0); }");
    assert_refused(&rig, &one_source, triangle(), "second source");
    unsafe { rig.gl().blend_func(ONE, ONE) };
    rig.cover(&program, 2).unwrap();
    rig.assert_all([128, 0, 255, 255]);
    assert_eq!(rig.shim.blend_factors(), BlendFactors::new(ONE, ONE));
    assert!(matches!(rig.shim.blend_func(BlendFactors::new(ONE, FUNC_ADD)), Err(DrawError::Invalid(_))));
}

#[test]
fn saturation_without_a_second_source_is_valid_but_unsupported() {
    let rig = Rig::with_target("gl3.3-bare dual-source", 0);
    let program = rig.program(COVER, "#version 330\nout vec4 ink; void main() { ink = vec4(0); }");
    rig.shim.blend_func(BlendFactors::new(ONE, SRC_ALPHA_SATURATE)).unwrap();
    unsafe { rig.gl().enable(BLEND) };
    assert!(matches!(rig.cover(&program, 1), Err(DrawError::Unsupported { .. })));
}

#[test]
fn a_draw_needs_a_vertex_shader() {
    let rig = Rig::with_target("gl3.3-bare", 0);
    let fragment = Source::wgsl("@fragment fn white() -> @location(0) vec4f { return vec4f(1); }");
    assert_refused(&rig, &rig.shim.program(&[fragment]).unwrap(), triangle(), "no vertex shader");
}

#[test]
fn the_second_source_may_be_bound_by_name() {
    let fragment = TWO_SOURCES
        .replace("layout(location = 0, index = 0)", "")
        .replace("layout(location = 0, index = 1)", "");
    let places = [("ink", 0), ("cover", 1)]
        .map(|(name, index)| (name.to_owned(), OutputLocation { location: 0, index }));
    for context in ["gl3.3", "gl3.0", "gles3.2", "gles3.0-bare"] {
        let rig = Rig::with_target(context, 0);
        blend(&rig, ONE);
        let options = Options::default().with(|it| it.output_locations = places.clone().into());
        rig.cover(&rig.program_with(COVER, &fragment, &options), 2).unwrap();
        rig.assert_all([96, 0, 191, 191]);
    }
}

#[test]
fn dual_source_blending_takes_one_draw_buffer() {
    let rig = Rig::open("gles3.0-bare");
    rig.framebuffer(
        &[COLOR_ATTACHMENT0, COLOR_ATTACHMENT1].map(|point| (point, Image::Texture(rig.texture(RGBA8)))),
    );
    unsafe { rig.gl().draw_buffers(&[COLOR_ATTACHMENT0, COLOR_ATTACHMENT1]) };
    assert_refused(&rig, &blend(&rig, ONE), triangle(), "one draw buffer");
}

#[test]
fn a_geometry_shader_needs_the_promise_of_no_overlap() {
    let rig = Rig::with_target("gles3.2-bare", 0);
    let geometry = "#version 320 es
        layout(triangles) in;
        layout(triangle_strip, max_vertices = 3) out;
        void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; EmitVertex(); } }";
    let [vertex, fragment] = [COVER, FETCH].map(|source| source.replace("300", "320"));
    let sources =
        [Source::vertex(vertex), Source::glsl(glfit::Stage::Geometry, geometry), Source::fragment(fragment)];
    let program = rig.shim.program(&sources).unwrap();
    assert_refused(&rig, &program, triangle(), "Draw::no_overlap");
    (0..2).for_each(|_| unsafe { rig.shim.draw(&program, &triangle().no_overlap()) }.unwrap());
    rig.assert_all([102; 4]);
}

#[test]
fn a_query_would_count_the_draws_that_copy_stencil() {
    let rig = Rig::with_target("gles3.0-bare", 0);
    let fragment = "#version 300 es
        #extension GL_ARM_shader_framebuffer_fetch_depth_stencil : require
        out highp vec4 colour;
        void main() { colour = vec4(gl_LastFragStencilARM); }";
    unsafe { rig.gl().begin_query(ANY_SAMPLES_PASSED, rig.gl().create_query().unwrap()) };
    assert_refused(&rig, &rig.program(COVER, fragment), triangle(), "active query");
    // llvmpipe writes to freed memory if its context is destroyed with a query active.
    unsafe {
        rig.gl().end_query(ANY_SAMPLES_PASSED);
        rig.gl().finish();
    }
}

#[test]
fn buffers_that_cannot_be_read_or_bound_again_are_named() {
    let vertex = "#version 100\nattribute vec4 at; void main() { gl_Position = at; }";
    let rig = Rig::with_target("gles2.0-bare", 0);
    let program = rig.program(vertex, FETCH);
    attribute(&rig.shim, 0, 0, &[[0.0; 4]; 8]).unwrap();
    let strip = |range| Draw::indexed(TRIANGLE_STRIP, IndexType::U8, range);
    assert_refused(&rig, &program, strip(0..4), "needs an element buffer");
    buffer(&rig.shim, ELEMENT_ARRAY_BUFFER, &[0_u8, 1, 2, 3]).unwrap();
    assert_refused(&rig, &program, strip(0..4), "Draw::index_copy");
    assert_refused(&rig, &program, strip(0..5), "past the end");
    assert_refused(&rig, &program, strip(0..4).index_copy(&[0, 1, 2]), "past the end");
    assert_refused(&rig, &program, Draw::arrays(TRIANGLE_STRIP, 65_534..65_538), "32-bit indices");
    assert_refused(&rig, &program, Draw::arrays(TRIANGLE_STRIP, 0..1 << 30), "67,108,864");

    let rig = Rig::with_target("gles3.0-bare", 0);
    let program = rig.program(vertex, FETCH);
    unsafe {
        let vertex_array = crate::common::scene::vertex_array(&rig.shim).unwrap();
        attribute(&rig.shim, 0, 1, &[[0.0; 4]; 8]).unwrap();
        rig.gl().bind_vertex_array(None);
        rig.gl().delete_buffer(rig.gl().get_parameter_buffer(ARRAY_BUFFER_BINDING).unwrap());
        rig.gl().bind_vertex_array(Some(vertex_array));
    }
    assert_refused(&rig, &program, triangle().instances(2..3), "deleted");
}

#[test]
fn a_wrong_description_is_refused_on_any_context() {
    let rig = Rig::with_target("gl3.3-bare", 0);
    let program = rig.program(COVER, TWO_SOURCES);
    assert_refused(&rig, &program, triangle().base_vertex(1), "only an indexed draw");
    assert_refused(&rig, &program, Draw::arrays(TRIANGLES, 0..u32::MAX), "2^31");
    assert_refused(
        &rig,
        &program,
        Draw::multi(TRIANGLES, None, &[DrawCommand::new(0..3)]).instances(0..2),
        "its own",
    );
    assert_refused(&rig, &program, Draw::indirect(TRIANGLES, None, 2, 1, 0), "multiples of 4");
    assert_refused(&rig, &program, Draw::indirect(TRIANGLES, None, 0, 1, 0), "a buffer of commands");
    assert!(matches!(unsafe { rig.shim.dispatch(&program, [1; 3]) }, Err(DrawError::Invalid(_))));
    rig.assert_all([0; 4]);
}

#[test]
fn indirect_draws_and_dispatches_are_refused_where_no_rung_has_them() {
    let rig = Rig::with_target("gles3.0-bare command-readback cpu-kernel", 0);
    let program = rig.program(COVER, "#version 300 es\nout lowp vec4 c; void main() { c = vec4(1); }");
    assert_refused(&rig, &program, Draw::indirect(glow::TRIANGLES, None, 0, 1, 0), "OpenGL ES 3.1");
    assert!(matches!(unsafe { rig.shim.dispatch(&program, [1; 3]) }, Err(DrawError::MissingFeature(_))));
}

#[test]
fn indices_may_be_rebased_while_transform_feedback_is_active() {
    let rig = Rig::with_target("gl4.5 base-vertex", 0);
    let (gl, options) = (rig.gl(), Options::default().with(|it| it.feedback_varyings = vec!["copy".into()]));
    let vertex =
        "#version 330\nlayout(location = 0) in float own; out float copy; void main() { copy = own; }";
    let program = rig.shim.program_with(&[Source::vertex(vertex)], &options).unwrap();
    rig.shim.use_program(&program);
    let mut captured = [0.0_f32; 2];
    unsafe {
        buffer(&rig.shim, ARRAY_BUFFER, &[10.0_f32, 11.0, 12.0]).unwrap();
        gl.vertex_attrib_pointer_f32(0, 1, FLOAT, false, 0, 0);
        gl.enable_vertex_attrib_array(0);
        buffer(&rig.shim, ELEMENT_ARRAY_BUFFER, &[7_u8, 5]).unwrap();
        gl.bind_buffer_base(
            TRANSFORM_FEEDBACK_BUFFER,
            0,
            buffer(&rig.shim, TRANSFORM_FEEDBACK_BUFFER, &captured).ok(),
        );
        gl.begin_transform_feedback(POINTS);
        rig.shim.draw(&program, &Draw::indexed(POINTS, IndexType::U8, 0..2).base_vertex(-5)).unwrap();
        gl.end_transform_feedback();
        gl.get_buffer_sub_data(TRANSFORM_FEEDBACK_BUFFER, 0, bytemuck::cast_slice_mut(&mut captured));
    }
    assert_eq!(captured, [12.0, 10.0]);
}
