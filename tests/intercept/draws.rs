//! The draw-time polyfills, and the state around them.

use crate::rig::*;
use glfit::intercept::Settings;
use glow::HasContext;

/// Draws a point in the column `a`, with the green of `b` and the red and blue of its base vertex and instance.
pub const POINTS: [&str; 2] = [
    "#version 460
    in float a; layout(location = 1) in float b; out vec4 c;
    void main() {
        gl_Position = vec4(a / 2 - 0.75, -0.25, 0, 1);
        gl_PointSize = 1;
        c = vec4(gl_BaseVertex, b, gl_BaseInstance, 255) / 255;
    }",
    DRAW_ID[1],
];

pub fn feed_points(rig: &Rig, greens: &[f32]) {
    rig.attribute(0, 1, &[0.0, 1.0, 2.0, 3.0]);
    rig.attribute(1, 1, greens);
    rig.buffer(glow::ELEMENT_ARRAY_BUFFER, &[0u16, 1]);
    unsafe { rig.vertex_attrib_divisor(1, 1) };
}

pub const FETCH: &str = "#version 300 es\n#extension GL_EXT_shader_framebuffer_fetch : require
precision highp float; inout vec4 o; void main() { o += vec4(0, 0.2, 0, 0); }";

#[test]
fn base_vertex_and_base_instance_leave_the_arrays_as_they_were() {
    for name in ["gles3.0-bare", "gl3.3-bare", "gl4.5"] {
        let rig = Rig::new(name, "");
        rig.program(POINTS[0], POINTS[1]);
        unsafe {
            let arrays = [[10.0, 20.0, 30.0], [11.0, 21.0, 31.0]].map(|greens| {
                let array = rig.create_vertex_array().ok();
                rig.bind_vertex_array(array);
                feed_points(&rig, &greens);
                (array, greens.map(|green| green as u8))
            });
            for (array, greens) in [arrays, arrays].concat() {
                rig.bind_vertex_array(array);
                rig.draw_elements_instanced_base_vertex_base_instance(
                    glow::POINTS,
                    1,
                    glow::UNSIGNED_SHORT,
                    2,
                    1,
                    2,
                    2,
                );
                rig.draw_elements(glow::POINTS, 1, glow::UNSIGNED_SHORT, 2);
                assert_eq!(
                    [rig.pixel(3), rig.pixel(1)],
                    [[2, greens[2], 2, 255], [0, greens[0], 0, 255]],
                    "{name}"
                );
            }
            rig.attribute(1, 1, &[12.0, 22.0]);
            rig.draw_arrays_instanced_base_instance(glow::POINTS, 0, 1, 1, 1);
            assert_eq!(rig.pixel(0), [0, 22, 1, 255], "{name}");
        }
    }
}

#[test]
fn a_program_that_went_as_written_gets_a_base_vertex() {
    let rig = Rig::new("gles2.0-bare", "");
    rig.program(
        "attribute vec2 a; void main() { gl_Position = vec4(a, 0.0, 1.0); }",
        "void main() { gl_FragColor = vec4(0.0, 1.0, 0.0, 1.0); }",
    );
    assert!(rig.log().contains("as written"));
    rig.attribute(0, 2, &[-1.0, -1.0, 3.0, -1.0, -1.0, 3.0]);
    // A negative one needs the indices, which this context can't read back.
    rig.buffer(glow::ELEMENT_ARRAY_BUFFER, &[5u16, 5, 5]);
    unsafe {
        rig.buffer_sub_data_u8_slice(glow::ELEMENT_ARRAY_BUFFER, 2, bytemuck::cast_slice(&[6u16, 7]));
        rig.draw_elements_base_vertex(glow::TRIANGLES, 3, glow::UNSIGNED_SHORT, 0, -5);
    }
    assert_eq!(rig.pixel(1), GREEN);
}

#[test]
fn an_indirect_draw_has_its_parameters() {
    let rig = Rig::new("gles3.1-bare", "");
    rig.program(POINTS[0], POINTS[1]);
    feed_points(&rig, &[10.0, 20.0]);
    rig.buffer(glow::DRAW_INDIRECT_BUFFER, &[1u32, 1, 0, 2, 1]);
    unsafe { rig.draw_elements_indirect_offset(glow::POINTS, glow::UNSIGNED_SHORT, 0) };
    assert_eq!(rig.pixel(2), [2, 20, 1, 255]);

    assert!(rig.lists("GL_EXT_multi_draw_indirect"));
    rig.buffer(glow::DRAW_INDIRECT_BUFFER, &[1u32, 1, 0, 0, 1, 1, 1, 1, 0]);
    unsafe {
        call!(rig, glMultiDrawArraysIndirectEXT(glow::POINTS => u32, 0 => usize, 2 => i32, 20 => i32));
        assert_eq!([rig.pixel(0), rig.pixel(1)], [[0, 10, 0, 255]; 2]);
        rig.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, None);
        rig.draw_elements_indirect_offset(glow::POINTS, glow::UNSIGNED_SHORT, 0);
    }
    rig.expect_error(glow::INVALID_OPERATION);
}

#[test]
fn a_split_draw_reads_indices_from_the_apps_memory() {
    let rig = Rig::new("gles3.0-bare", "");
    rig.program(COVER, FETCH);
    let (one, two) = ([0u16, 1, 2], vec![0u16, 1, 2, 3, 4, 5]);
    let (mode, ty, counts, indices) =
        (glow::TRIANGLES, glow::UNSIGNED_SHORT, [3, 0, 6], [one.as_ptr(), std::ptr::null(), two.as_ptr()]);
    unsafe {
        rig.bind_vertex_array(None);
        call!(rig, glDrawElements(mode => u32, 3 => i32, ty => u32, &one => &[u16; 3]));
        call!(rig, glMultiDrawElementsEXT(mode => u32, &counts => &[i32; 3], ty => u32, &indices => &[*const u16; 3], 3 => i32));
    }
    assert_eq!(rig.pixel(1), [0, 204, 0, 0]);
}

#[test]
fn wrong_arguments_raise_the_native_errors() {
    let rig = Rig::new("gles3.0-bare", "");
    rig.program(DRAW_ID[0], DRAW_ID[1]);
    unsafe {
        rig.draw_arrays(glow::TRIANGLES, 0, -1);
        rig.expect_error(glow::INVALID_VALUE);
        rig.draw_arrays(99, 0, 3);
        rig.expect_error(glow::INVALID_ENUM);
        rig.draw_elements_base_vertex(glow::TRIANGLES, 3, glow::FLOAT, 0, 1);
        rig.expect_error(glow::INVALID_ENUM);
        rig.blend_func(glow::SRC1_COLOR, 99);
        rig.expect_error(glow::INVALID_ENUM);
    }
    assert_eq!(rig.pixel(1), BLACK);
}

#[test]
fn dual_source_factors_read_back_and_blend() {
    for (name, without) in [("gles3.0-bare", ""), ("gles3.2", "dual-source"), ("gl3.3-bare", "dual-source")] {
        let rig = Rig::new(name, without);
        let program = rig.program(COVER, DUAL);
        let factors = || {
            [glow::BLEND_SRC_RGB, glow::BLEND_DST_ALPHA].map(|it| unsafe { rig.get_parameter_i32(it) } as u32)
        };
        unsafe {
            assert_eq!(rig.get_frag_data_location(program, "second"), 0);
            rig.enable(glow::BLEND);
            rig.blend_func(glow::ONE, glow::SRC1_COLOR);
            rig.fill([0.0, 0.8, 1.0, 1.0]);
            assert_eq!(rig.cover(), [255, 102, 0, 255], "{name}");
            assert_eq!(factors(), [glow::ONE, glow::SRC1_COLOR]);

            rig.blend_equation(glow::MAX);
            assert_eq!(rig.cover(), [255, 102, 0, 255], "{name}");
            rig.blend_equation(glow::FUNC_ADD);
            rig.disable(glow::BLEND);
            assert_eq!(rig.cover(), RED, "{name}");
            rig.enable(glow::BLEND);
            rig.blend_func(glow::ONE, glow::ONE);
            rig.fill([0.0, 0.8, 1.0, 1.0]);
            assert_eq!(rig.cover(), [255, 204, 255, 255], "{name}");
            assert_eq!(factors(), [glow::ONE; 2]);
        }
    }
}

#[test]
fn the_destination_may_be_saturated() {
    let rig = Rig::new("gl3.2-bare", "");
    rig.program(COVER, &DUAL.replace("0, 0, 1)", "0, 0, 0.2)"));
    rig.fill([0.0, 1.0, 0.0, 0.4]);
    unsafe {
        rig.enable(glow::BLEND);
        rig.blend_func(glow::ZERO, glow::SRC_ALPHA_SATURATE);
    }
    assert_eq!(rig.cover(), [0, 51, 0, 102]);
}

#[test]
fn fetch_sees_each_primitive_unless_no_overlap_is_promised() {
    for (no_overlap, green) in [(false, 102), (true, 51)] {
        let rig = Rig::with("gles3.0-bare", Settings::default().with(|it| it.no_overlap = no_overlap));
        let program = rig.program(COVER, FETCH);
        let bindings = || {
            let names = [
                glow::ACTIVE_TEXTURE,
                glow::TEXTURE_BINDING_2D,
                glow::DRAW_FRAMEBUFFER_BINDING,
                glow::READ_FRAMEBUFFER_BINDING,
            ];
            names.map(|name| unsafe { rig.get_parameter_i32(name) })
        };
        let before = bindings();
        unsafe {
            rig.draw_arrays(glow::TRIANGLES, 0, 6);
            assert_eq!(rig.get_active_uniforms(program), 0);
            let names = || (1..20).filter_map(std::num::NonZeroU32::new);
            assert_eq!(names().filter(|name| rig.is_texture(glow::NativeTexture(*name))).count(), 1);
            assert_eq!(names().filter(|name| rig.is_shader(glow::NativeShader(*name))).count(), 2);
        }
        assert_eq!((rig.pixel(1), bindings()), ([0, green, 0, 0], before));
    }
}

#[test]
fn a_polyfill_follows_the_state_from_draw_to_draw() {
    let rig = Rig::new("gles3.0-bare", "");
    rig.program(COVER, FETCH);
    unsafe {
        rig.viewport(0, 0, 2, SIDE);
        assert_eq!(rig.cover(), [0, 51, 0, 0]);
        rig.fill([0.0, 0.4, 0.0, 0.0]);
        rig.viewport(0, 0, SIDE, SIDE);
        rig.active_texture(glow::TEXTURE3);
        rig.draw_arrays(glow::TRIANGLES, 0, 3);
        assert_eq!(rig.pixel(3), [0, 153, 0, 0]);
        assert_eq!(rig.get_parameter_i32(glow::ACTIVE_TEXTURE) as u32, glow::TEXTURE3);

        // The attached texture gets another format, which the copy must have too.
        let name = glow::FRAMEBUFFER_ATTACHMENT_OBJECT_NAME;
        let texture =
            rig.get_framebuffer_attachment_parameter_i32(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, name);
        rig.bind_texture(glow::TEXTURE_2D, (texture as u32).try_into().ok().map(glow::NativeTexture));
        let nothing = glow::PixelUnpackData::Slice(None);
        rig.tex_image_2d(
            glow::TEXTURE_2D,
            0,
            glow::RG8 as i32,
            SIDE,
            SIDE,
            0,
            glow::RG,
            glow::UNSIGNED_BYTE,
            nothing,
        );
        rig.fill([0.0, 0.4, 0.0, 0.0]);
        assert_eq!(rig.cover(), [0, 153, 0, 255]);
    }
}

#[test]
fn polyfilled_clip_distances_have_their_switches() {
    let rig = Rig::new("gles3.0-bare", "");
    let vertex =
        COVER.replace("300 es", "330").replace("gl_Position", "gl_ClipDistance[0] = -1; gl_Position");
    rig.program(&vertex, &fragment("", "vec4(0, 1, 0, 1)"));
    unsafe {
        rig.enable(glow::CLIP_DISTANCE0);
        assert!(rig.is_enabled(glow::CLIP_DISTANCE0));
        assert_eq!(rig.cover(), BLACK);
        rig.disable(glow::CLIP_DISTANCE0);
        assert_eq!(rig.cover(), GREEN);
    }
}

#[test]
fn the_oldest_context_knows_its_textures_sizes() {
    let rig = Rig::new("gles2.0-bare", "");
    let size = fragment("uniform sampler2D t;", "vec4(textureSize(t, 0), 0, 255) / 255.0");
    let program = rig.program("attribute vec2 a; void main() { gl_Position = vec4(a, 0.0, 1.0); }", &size);
    rig.attribute(0, 2, &[-1.0, -1.0, 3.0, -1.0, -1.0, 3.0]);
    unsafe {
        rig.bind_texture(glow::TEXTURE_2D, rig.create_texture().ok());
        let nothing = glow::PixelUnpackData::Slice(None);
        rig.tex_image_2d(
            glow::TEXTURE_2D,
            0,
            glow::RGBA as i32,
            16,
            8,
            0,
            glow::RGBA,
            glow::UNSIGNED_BYTE,
            nothing,
        );
        assert!(rig.get_active_uniforms(program) <= 1);
    }
    assert_eq!(rig.cover(), [16, 8, 0, 255]);
}

#[test]
fn a_program_without_a_second_source_may_saturate_the_destination() {
    let rig = Rig::new("gl3.2-bare", "");
    rig.program(
        COVER,
        "#version 150\nuniform float alpha = 1; out vec4 o; void main() { o = vec4(1, 0, 0, alpha); }",
    );
    unsafe {
        rig.enable(glow::BLEND);
        rig.blend_func(glow::ZERO, glow::SRC_ALPHA_SATURATE);
        for (alpha, green) in [(0.2, 51), (0.4, 102)] {
            rig.uniform_1_f32(Some(&glow::NativeUniformLocation(0)), alpha);
            rig.fill([0.0, 1.0, 0.0, 0.4]);
            assert_eq!(rig.cover(), [0, green, 0, 102]);
        }
    }
}

#[test]
fn a_bind_that_fails_leaves_the_buffer_that_was_bound() {
    let rig = Rig::new("gl3.3-bare", "");
    rig.program(POINTS[0], POINTS[1]);
    feed_points(&rig, &[10.0, 20.0]);
    for _ in 0..2 {
        unsafe {
            call!(rig, glDrawArraysInstancedBaseInstance(glow::POINTS => u32, 0 => i32, 1 => i32, 1 => i32, 1 => u32));
            assert_eq!(rig.pixel(0)[1], 20);
            call!(rig, glBindBuffer(glow::ARRAY_BUFFER => u32, 999 => u32));
        }
        rig.expect_error(glow::INVALID_OPERATION);
    }
}

#[test]
fn each_draw_buffer_tells_its_own_factors() {
    let rig = Rig::new("gl4.5", "dual-source");
    unsafe {
        rig.blend_func(glow::SRC1_COLOR, glow::ONE);
        rig.blend_func_draw_buffer(0, glow::ZERO, glow::ONE);
        rig.blend_func_draw_buffer(2, glow::SRC1_ALPHA, glow::ONE);
        let factors =
            [0, 1, 2].map(|buffer| rig.get_parameter_indexed_i32(glow::BLEND_SRC_RGB, buffer) as u32);
        assert_eq!(factors, [glow::ZERO, glow::SRC1_COLOR, glow::SRC1_ALPHA]);
    }
}

#[test]
fn an_advanced_blend_equation_is_supplied_by_name() {
    let name = "GL_KHR_blend_equation_advanced";
    assert!(!Rig::new("gles3.0-bare", "").lists(name));
    let settings = glfit::intercept::Settings::default().with(|it| it.provide = vec![name.parse().unwrap()]);
    let rig = Rig::with("gles3.0-bare", settings);
    assert!(rig.lists(name));
    let shader = fragment("layout(blend_support_difference) out;", "vec4(1, 1, 0, 1)");
    rig.program(COVER, &shader.replacen('\n', &format!("\n#extension {name} : require\n"), 1));
    rig.fill([1.0, 0.0, 0.0, 1.0]);
    const DIFFERENCE: u32 = 0x929E;
    unsafe {
        rig.enable(glow::BLEND);
        rig.blend_equation(DIFFERENCE);
        assert_eq!(rig.get_parameter_i32(glow::BLEND_EQUATION_ALPHA) as u32, DIFFERENCE);
        assert_eq!(rig.cover(), GREEN);
        call!(rig, glBlendBarrierKHR());
        assert_eq!(rig.cover(), RED);
        assert!(rig.is_enabled(glow::BLEND));

        rig.program(COVER, &fragment("", "vec4(0, 1, 0, 1)"));
        rig.draw_arrays(glow::TRIANGLES, 0, 3);
        rig.expect_error(glow::INVALID_OPERATION);
        rig.blend_equation(glow::FUNC_ADD);
        assert_eq!(rig.cover(), GREEN);
    }
}
