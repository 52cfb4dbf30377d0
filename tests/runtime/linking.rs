//! Linking, and what the shim does about a program's names and first values.

use crate::rig::{COVER, Image, Rig, SIZE};
use crate::state;
use glfit::reflection::BlockKind;
use glfit::{DiagnosticKind, Draw, DrawCommand, DrawError, IndexType, Options, Shim, Source, translate};
use glow::HasContext;

#[test]
fn the_apps_functions_are_shared_where_none_has_another_name() {
    for name in ["gl4.5", "gles3.2"] {
        let rig = Rig::with_target(name, 0);
        let gl = rig.shim.gl();
        let shim = unsafe { Shim::sharing(gl.clone(), rig.loader()) }.unwrap();
        assert!(std::sync::Arc::ptr_eq(shim.gl(), gl));
        let program =
            shim.program(&[Source::vertex(COVER), Source::fragment(crate::refusals::FETCH)]).unwrap();
        unsafe { shim.draw(&program, &Draw::arrays(glow::TRIANGLES, 0..6)) }.unwrap();
        rig.assert_all([102; 4]);
    }
}

#[test]
fn a_shim_probes_for_itself_and_draws_with_no_other_set_up() {
    let rig = Rig::with_target("gl3.3", 0);
    unsafe { rig.gl().bind_vertex_array(None) };
    let shim = unsafe { Shim::new(rig.loader()) }.unwrap();
    let program =
        shim.program(&[Source::wgsl(include_str!("../../shaders/examples/triangle.wgsl"))]).unwrap();
    unsafe { shim.draw(&program, &Draw::arrays(glow::TRIANGLES, 0..3)) }.unwrap();
    // In a texture, the first rows are the picture's top. Row 6 is at y = 11/24, 83% of the way up.
    let [red, green, blue, _] =
        rig.read::<[u8; 4]>(glow::RGBA, glow::UNSIGNED_BYTE)[(6 * SIZE + 12) as usize];
    assert!(red.abs_diff(211) <= 1 && green < blue && blue < 32, "{red} {green} {blue}");
    shim.delete_program(program);
    shim.destroy();
    rig.assert_no_error("destroying");
}

#[test]
fn names_locations_and_initialisers_survive_a_target_without_them() {
    let rig = Rig::with_target("gles3.0-bare", 0);
    let vertex = "#version 430
        layout(location = 3) in vec4 lowp_filter;
        void main() { gl_Position = lowp_filter + vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 0); }";
    let fragment = "#version 430
        uniform mat2x3 weights = mat2x3(0, 0.25, 0, 0, 0, 0);
        layout(location = 5) uniform float levels[2];
        layout(binding = 2, std140) uniform Extra { float alpha; };
        out vec4 colour;
        void main() { colour = vec4(weights[0].y, levels[0], levels[1], alpha); }";
    let program = state::assert_kept(&rig, "linking", || rig.program(vertex, fragment));
    let (gl, shim) = (rig.gl(), &rig.shim);
    assert_eq!(shim.attribute_location(&program, "lowp_filter"), Some(3));
    assert!(shim.block_index(&program, BlockKind::Uniform, "Extra").is_some());
    assert_eq!(shim.block_index(&program, BlockKind::Storage, "Extra"), None);
    assert_eq!(shim.uniform_location(&program, "levels\0"), None);
    assert_eq!(shim.uniform_at(&program, 7), None);
    shim.use_program(&program);
    unsafe {
        gl.uniform_1_f32(shim.uniform_at(&program, 6).as_ref(), 1.0);
        let buffer = crate::common::scene::buffer(shim, glow::UNIFORM_BUFFER, &[0.5_f32; 4]).unwrap();
        gl.bind_buffer_base(glow::UNIFORM_BUFFER, 2, Some(buffer));
    }
    rig.cover(&program, 1).unwrap();
    rig.assert_all([64, 0, 255, 128]);
}

#[test]
fn a_drivers_error_is_shown_at_the_authors_line() {
    let rig = Rig::open("gles3.0-bare");
    let fragment =
        "#version 330\n\n// A comment.\nout vec4 colour;\nvoid main() {\n  colour = vec4(0.625);\n}\n";
    let (sources, options) =
        ([Source::vertex(COVER), Source::fragment(fragment).named("a.frag")], Options::default());
    let mut translation = translate(&sources, rig.shim.caps(), &options).unwrap();
    translation.shaders[1].text = translation.shaders[1].text.replace("0.625", "absent");
    let errors = rig.shim.link(translation, &sources, &options).unwrap_err();
    let error = errors.errors().next().unwrap();
    let at = error.location.as_ref().unwrap();
    assert_eq!((error.kind, &*at.file, at.line), (DiagnosticKind::Driver, "a.frag", 6), "{errors}");
    assert!(at.snippet.contains("0.625") && error.message.contains("absent"), "{errors}");
    rig.assert_no_error("a failed link");
}

const WGSL_COVER: &str = "@vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(select(vec2f(-1), vec2f(3), vec2(i) == vec2(1u, 2u)), 0, 1);
}";

#[test]
fn immediates_are_laid_out_as_wgsl_lays_them_out() {
    let rig = Rig::with_target("gles3.0-bare", 0);
    let source = format!(
        "struct Data {{ count: u32, turn: mat2x3f, last: vec2i }}
        var<immediate> data: Data;
        {WGSL_COVER}
        @fragment fn f() -> @location(0) vec4f {{
            return vec4f(f32(data.count) / 255, data.turn[0].z, data.turn[1].x, f32(data.last.y) / -255);
        }}"
    );
    let program = rig.shim.program(&[Source::wgsl(source)]).unwrap();
    let mut words = [0; 14];
    (words[0], words[6], words[8], words[13]) = (10, 0.25_f32.to_bits(), 1.0_f32.to_bits(), -40_i32 as u32);
    let bytes = bytemuck::bytes_of(&words);
    assert!(matches!(rig.shim.set_immediates(&program, &bytes[..55]), Err(DrawError::Invalid(_))));
    rig.shim.set_immediates(&program, bytes).unwrap();
    rig.cover(&program, 1).unwrap();
    rig.assert_all([10, 64, 255, 40]);
}

#[test]
fn wgsl_has_one_orientation_in_a_window_and_in_a_texture() {
    let source = format!(
        "{WGSL_COVER} @fragment
        fn f(@builtin(position) at: vec4f, @builtin(front_facing) front: bool) -> @location(0) vec4f {{
            return vec4f(floor(at.y) / 255, f32(front), 0, 1);
        }}"
    );
    for context in ["gl4.5", "gles3.0-bare"] {
        let rig = Rig::open(context);
        let framebuffer =
            rig.framebuffer(&[(glow::COLOR_ATTACHMENT0, Image::Texture(rig.texture(glow::RGBA8)))]);
        let program = rig.shim.program(&[Source::wgsl(&source)]).unwrap();
        rig.shim.use_program(&program);
        for first_row in [0, SIZE as u8 - 1] {
            state::assert_kept(&rig, "drawing", || rig.cover(&program, 1)).unwrap();
            assert_eq!(rig.read::<[u8; 4]>(glow::RGBA, glow::UNSIGNED_BYTE)[0], [first_row, 255, 0, 255]);
            rig.shim.set_window(Some(framebuffer), SIZE as u32);
        }
    }
    let rig = Rig::open("gl4.5");
    let program = rig.shim.program(&[Source::wgsl(&source)]).unwrap();
    assert_eq!(rig.cover(&program, 1), Err(DrawError::UnknownWindowHeight));
}

#[test]
fn a_plain_gl_draw_after_the_shims_sees_no_stale_parameters() {
    let rig = Rig::with_target("gles3.0-bare", 0);
    let vertex = "#version 460
        out vec4 seen;
        void main() {
            gl_Position = vec4(gl_VertexID % 3 == 1 ? 3 : -1, gl_VertexID % 3 == 2 ? 3 : -1, 0, 1);
            seen = vec4(gl_BaseVertex, gl_BaseInstance, gl_DrawID, gl_VertexID / 3) / 25.5;
        }";
    let program =
        rig.program(vertex, "#version 460\nin vec4 seen; out vec4 colour; void main() { colour = seen; }");
    let commands = [DrawCommand::new(0..0), DrawCommand::new(0..3).base_vertex(6).instances(4..5)];
    // With no element buffer, the offset is an address.
    let indices = [0_u16, 1, 2];
    let draw = Draw::multi(glow::TRIANGLES, Some(IndexType::U16), &commands);
    unsafe { rig.shim.draw(&program, &draw.index_offset(indices.as_ptr().expose_provenance())) }.unwrap();
    rig.assert_all([60, 40, 10, 20]);
    unsafe { rig.gl().draw_arrays(glow::TRIANGLES, 0, 3) };
    rig.assert_all([0; 4]);
}

#[test]
fn attributes_that_share_a_binding_move_once_and_keep_it() {
    let rig = Rig::with_target("gles3.1-bare", 0);
    let vertex = COVER.replace(
        "void main() {",
        "layout(location = 0) in float a; layout(location = 1) in float b; out vec2 both; void main() { both = vec2(a, b);",
    );
    let fragment =
        "#version 300 es\nin highp vec2 both; out highp vec4 colour; void main() { colour = both.xyxy; }";
    let (gl, program) = (rig.gl(), rig.program(&vertex, fragment));
    crate::common::scene::vertex_array(&rig.shim).unwrap();
    let buffer = crate::common::scene::buffer(
        &rig.shim,
        glow::ARRAY_BUFFER,
        &[0.0_f32, 0.0, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0],
    );
    unsafe {
        gl.bind_vertex_buffer(5, buffer.ok(), 8, 8);
        gl.vertex_binding_divisor(5, 1);
        for location in [0, 1] {
            gl.vertex_attrib_format_f32(location, 1, glow::FLOAT, false, 4 * location);
            gl.vertex_attrib_binding(location, 5);
            gl.enable_vertex_attrib_array(location);
        }
    }
    rig.shim.use_program(&program);
    let draw = Draw::arrays(glow::TRIANGLES, 0..3).instances(1..2);
    state::assert_kept(&rig, "drawing", || unsafe { rig.shim.draw(&program, &draw) }).unwrap();
    rig.assert_all([102, 153, 102, 153]);
}

#[test]
fn wgsl_needs_no_fragment_stage() {
    let rig = Rig::with_target("gles3.0-bare", 0);
    let program = rig.shim.program(&[Source::wgsl(WGSL_COVER.replace("0, 1);", "0.25, 1);"))]).unwrap();
    unsafe { rig.gl().enable(glow::DEPTH_TEST) };
    rig.cover(&program, 1).unwrap();
    assert!((rig.read::<u32>(glow::DEPTH_STENCIL, glow::UNSIGNED_INT_24_8)[0] >> 8).abs_diff(1 << 22) <= 1);
}

#[test]
fn the_apps_clip_control_is_put_back_and_holds_for_its_own_draws() {
    let source = format!(
        "{} @fragment
        fn depth(@builtin(position) at: vec4f) -> @location(0) vec4f {{ return vec4f(at.z); }}",
        WGSL_COVER.replace("0, 1);", "0.2, 1);")
    );
    for (context, name) in [("gl4.5", c"glClipControl"), ("gles3.2", c"glClipControlEXT")] {
        let rig = Rig::with_target(context, 0);
        let clip_control: unsafe extern "system" fn(u32, u32) =
            unsafe { std::mem::transmute(rig.loader()(name)) };
        let program = rig.shim.program(&[Source::wgsl(&source)]).unwrap();
        rig.shim.set_window(None, SIZE as u32);
        rig.shim.use_program(&program);
        for origin in [glow::LOWER_LEFT, glow::UPPER_LEFT] {
            for depth in [glow::NEGATIVE_ONE_TO_ONE, glow::ZERO_TO_ONE] {
                unsafe { clip_control(origin, depth) };
                rig.shim.clear(glow::COLOR_BUFFER_BIT);
                state::assert_kept(&rig, "a WGSL draw", || rig.cover(&program, 1)).unwrap();
                rig.assert_all([51; 4]);
                rig.shim.clear(glow::COLOR_BUFFER_BIT);
                unsafe { rig.gl().draw_arrays(glow::TRIANGLES, 0, 3) };
                rig.assert_all([51; 4]);
            }
        }
    }
}

#[test]
fn a_dispatch_runs_its_work_groups() {
    let rig = Rig::open("gles3.1-bare");
    let source = "@group(0) @binding(0) var<storage, read_write> total: atomic<u32>;
        @compute @workgroup_size(2) fn count() { atomicAdd(&total, 1u); }";
    let (gl, shim) = (rig.gl(), &rig.shim);
    let program = shim.program(&[Source::wgsl(source)]).unwrap();
    let buffer = |target, words: &[u32]| crate::common::scene::buffer(shim, target, words).unwrap();
    unsafe {
        gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, 0, Some(buffer(glow::SHADER_STORAGE_BUFFER, &[0])));
        buffer(glow::DISPATCH_INDIRECT_BUFFER, &[0, 5, 10, 1]);
        shim.dispatch(&program, [1, 2, 3]).unwrap();
        shim.dispatch_indirect(&program, 4).unwrap();
        gl.memory_barrier(glow::ALL_BARRIER_BITS);
        assert_eq!(
            *gl.map_buffer_range(glow::SHADER_STORAGE_BUFFER, 0, 4, glow::MAP_READ_BIT).cast::<u32>(),
            112
        );
    }
}
