//! What a dispatch reads and writes, and what reads that afterwards.

use super::{on_each, provided, source};
use crate::rig::{COVER, GREEN, RED, Rig, call, fragment};
use glfit::intercept::Settings;
use glow::{HasContext, SHADER_STORAGE_BUFFER as STORAGE};

const ADD_ONE: &str = "layout(local_size_x = 1) in; layout(std430, binding = 0) buffer A { uint a[]; };
    void main() { a[gl_GlobalInvocationID.x] += 1u; }";

#[test]
fn a_dispatch_sees_each_way_of_writing_to_its_buffer() {
    on_each(|rig| unsafe {
        rig.kernel(ADD_ONE);
        let other = rig.buffer(glow::COPY_READ_BUFFER, &[50_u32]);
        let buffer = rig.storage(0, &[0; 4]);
        (0..2).for_each(|_| rig.run(4));
        rig.buffer_sub_data_u8_slice(STORAGE, 0, &10_u32.to_ne_bytes());
        rig.run(4);
        rig.copy_buffer_sub_data(glow::COPY_READ_BUFFER, STORAGE, 0, 4, 4);
        rig.run(4);
        rig.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
        rig.map_buffer_range(glow::ARRAY_BUFFER, 8, 4, glow::MAP_WRITE_BIT).cast::<u32>().write(100);
        rig.unmap_buffer(glow::ARRAY_BUFFER);
        rig.run(4);
        assert_eq!(rig.words(STORAGE), [13, 52, 101, 5]);

        rig.delete_buffer(buffer);
        rig.delete_buffer(other);
        rig.storage(0, &[7]);
        rig.run(1);
        assert_eq!(rig.words(STORAGE), [8]);
    });
}

#[test]
fn ranges_of_one_buffer_may_overlap() {
    on_each(|rig| unsafe {
        rig.kernel(
            "layout(local_size_x = 1) in;
            layout(std430, binding = 0) coherent buffer A { uint a[]; };
            layout(std430, binding = 1) coherent buffer B { uint b[]; };
            void main() { b[1] = uint(b.length()); memoryBarrierBuffer(); a[0] = a[65] + 100u; }",
        );
        let buffer = rig.storage(0, &[9; 80]);
        rig.bind_buffer_range(STORAGE, 1, Some(buffer), 256, 12);
        rig.run(1);
        let mut expected = [9; 80];
        (expected[0], expected[65]) = (103, 3);
        assert_eq!(rig.words(STORAGE), expected);
    });
}

#[test]
fn what_is_written_serves_as_commands_vertices_indices_and_uniforms() {
    on_each(|rig| unsafe {
        let fill = rig.kernel(
            "layout(local_size_x = 1) in;
            layout(std430, binding = 0) buffer A { vec4 colour; vec2 corners[4]; uint indices[3]; uint draw[5]; uint groups[3]; };
            void main() {
                colour = vec4(0, gl_NumWorkGroups.x == 2u ? 1 : 0, 0, 1);
                corners = vec2[](vec2(9), vec2(-1), vec2(3, -1), vec2(-1, 3));
                indices = uint[](1u, 2u, 3u);
                draw = uint[](3u, 1u, 12u, 0u, 0u);
                groups = uint[](2u, 1u, 1u);
            }",
        );
        let buffer = Some(rig.storage(0, &[0; 24]));
        let colour = fragment("layout(std140) uniform U { vec4 tint; };", "tint");
        let paint = rig.program("#version 300 es\nin vec4 a; void main() { gl_Position = a; }", &colour);
        for target in [
            glow::ARRAY_BUFFER,
            glow::ELEMENT_ARRAY_BUFFER,
            glow::DRAW_INDIRECT_BUFFER,
            glow::DISPATCH_INDIRECT_BUFFER,
        ] {
            rig.bind_buffer(target, buffer);
        }
        assert_eq!(rig.get_parameter_buffer(glow::DISPATCH_INDIRECT_BUFFER_BINDING), buffer);
        rig.bind_buffer_base(glow::UNIFORM_BUFFER, 0, buffer);
        rig.vertex_attrib_pointer_f32(0, 2, glow::FLOAT, false, 0, 16);
        rig.enable_vertex_attrib_array(0);
        let draw = || {
            rig.memory_barrier(glow::ALL_BARRIER_BITS);
            rig.use_program(Some(paint));
            rig.draw_elements_indirect_offset(glow::TRIANGLES, glow::UNSIGNED_INT, 60);
            rig.use_program(Some(fill));
            rig.pixel(0)
        };
        assert_eq!(draw(), [0; 4]);
        rig.run(1);
        assert_eq!(draw(), [0, 0, 0, 255]);
        rig.dispatch_compute_indirect(80);
        assert_eq!(draw(), GREEN);
    });
}

fn array_texture(rig: &Rig, format: u32) -> Option<glow::Texture> {
    unsafe {
        let texture = rig.create_texture().ok();
        rig.bind_texture(glow::TEXTURE_2D_ARRAY, texture);
        rig.tex_storage_3d(glow::TEXTURE_2D_ARRAY, 2, format, 4, 6, 3);
        texture
    }
}

#[test]
fn an_image_may_be_one_layer_of_one_level_and_no_state_matters_or_changes() {
    on_each(|rig| unsafe {
        let kernel = rig.kernel(
            "layout(local_size_x = 1) in;
            layout(binding = 1, r32f) uniform highp image2D image;
            uniform highp sampler2DArray whole;
            layout(std430, binding = 0) buffer A { uvec4 a; };
            void main() {
                a = uvec4(imageSize(image), texelFetch(whole, ivec3(1, 2, 2), 1).y, texelFetch(whole, ivec3(1, 2, 1), 1).y);
                imageStore(image, ivec2(1, 2), imageLoad(image, ivec2(1, 2)) + 5.0);
            }",
        );
        let texture = array_texture(rig, glow::R32F);
        let zeros = glow::PixelUnpackData::Slice(Some(&[0; 72]));
        rig.tex_sub_image_3d(glow::TEXTURE_2D_ARRAY, 1, 0, 0, 0, 2, 3, 3, glow::RED, glow::FLOAT, zeros);
        let parameters = [
            (glow::TEXTURE_MIN_FILTER, glow::NEAREST_MIPMAP_NEAREST),
            (glow::TEXTURE_MAG_FILTER, glow::NEAREST),
            (glow::TEXTURE_SWIZZLE_G, glow::RED),
        ];
        parameters.iter().for_each(|it| rig.tex_parameter_i32(glow::TEXTURE_2D_ARRAY, it.0, it.1 as i32));
        rig.bind_image_texture(1, texture, 1, false, 2, glow::READ_WRITE, glow::R32F);
        assert_eq!(rig.get_parameter_indexed_i32(glow::IMAGE_BINDING_LAYER, 1), 2);
        rig.storage(0, &[0; 4]);

        let modes =
            [glow::UNPACK_ROW_LENGTH, glow::UNPACK_SKIP_IMAGES, glow::PACK_SKIP_PIXELS, glow::PACK_ALIGNMENT];
        modes.into_iter().for_each(|mode| rig.pixel_store_i32(mode, 8));
        let targets = [
            glow::PIXEL_PACK_BUFFER,
            glow::PIXEL_UNPACK_BUFFER,
            glow::ARRAY_BUFFER,
            glow::TRANSFORM_FEEDBACK_BUFFER,
        ];
        targets.into_iter().for_each(|target| _ = rig.buffer(target, &[0_u8]));
        rig.active_texture(glow::TEXTURE3);
        let bindings = {
            use glow::*;
            [
                PIXEL_PACK_BUFFER_BINDING,
                PIXEL_UNPACK_BUFFER_BINDING,
                ARRAY_BUFFER_BINDING,
                TRANSFORM_FEEDBACK_BUFFER_BINDING,
                TRANSFORM_FEEDBACK_BINDING,
                READ_FRAMEBUFFER_BINDING,
                DRAW_FRAMEBUFFER_BINDING,
                VERTEX_ARRAY_BINDING,
                ACTIVE_TEXTURE,
                TEXTURE_BINDING_2D_ARRAY,
                RENDERBUFFER_BINDING,
                CURRENT_PROGRAM,
                RASTERIZER_DISCARD,
            ]
        };
        let state = || {
            Vec::from_iter(
                modes.iter().chain(&bindings).map(|name| rig.headless.gl().get_parameter_i32(*name)),
            )
        };
        let (before, query) = (state(), rig.create_query().unwrap());
        rig.begin_query(glow::ANY_SAMPLES_PASSED, query);
        (0..3).for_each(|_| rig.run(1));
        rig.end_query(glow::ANY_SAMPLES_PASSED);

        assert_eq!(rig.words(STORAGE), [2, 3, 10, 0]);
        assert_eq!((state(), rig.get_query_parameter_u32(query, glow::QUERY_RESULT)), (before, 0));
        assert_eq!(rig.get_parameter_program(glow::CURRENT_PROGRAM), Some(kernel));
        rig.active_texture(glow::TEXTURE0);
        parameters
            .iter()
            .for_each(|it| assert_eq!(rig.get_tex_parameter_i32(glow::TEXTURE_2D_ARRAY, it.0), it.1 as i32));
        rig.delete_texture(texture.unwrap());
        assert_eq!(rig.get_parameter_indexed_i32(glow::IMAGE_BINDING_NAME, 1), 0);
    });
}

#[test]
fn a_sampler_sees_each_way_of_writing_to_its_texture() {
    on_each(|rig| unsafe {
        use glow::TEXTURE_2D;
        let kernel = rig.kernel(
            "layout(local_size_x = 1) in; uniform sampler2D map; layout(std430, binding = 0) buffer A { uint a; };
            void main() { a = packUnorm4x8(texelFetch(map, ivec2(0), 0)); }",
        );
        let paint = rig.kernel(
            "layout(local_size_x = 1) in; layout(binding = 0, rgba8) writeonly uniform highp image2D image;
            void main() { imageStore(image, ivec2(0), vec4(0, 0, 1, 1)); }",
        );
        rig.storage(0, &[0]);
        let sampled = || {
            rig.use_program(Some(kernel));
            rig.run(1);
            rig.words(STORAGE)[0].to_le_bytes()
        };
        let texture = rig.create_texture().ok();
        rig.bind_texture(TEXTURE_2D, texture);
        rig.tex_storage_2d(TEXTURE_2D, 1, glow::RGBA8, 1, 1);
        for colour in [RED, GREEN] {
            rig.tex_sub_image_2d(
                TEXTURE_2D,
                0,
                0,
                0,
                1,
                1,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                glow::PixelUnpackData::Slice(Some(&colour)),
            );
            assert_eq!([sampled(), sampled()], [colour; 2]);
        }
        rig.bind_image_texture(0, texture, 0, false, 0, glow::WRITE_ONLY, glow::RGBA8);
        rig.use_program(Some(paint));
        rig.run(1);
        assert_eq!(sampled(), [0, 0, 255, 255]);
        rig.fill([1.0; 4]);
        rig.copy_tex_sub_image_2d(TEXTURE_2D, 0, 0, 0, 0, 0, 1, 1);
        assert_eq!(sampled(), [255; 4]);
        rig.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_SWIZZLE_G, glow::ZERO as i32);
        assert_eq!(sampled(), [255, 0, 255, 255]);
        rig.framebuffer_texture_2d(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, TEXTURE_2D, texture, 0);
        sampled();
        rig.fill([1.0, 0.0, 0.0, 1.0]);
        // llvmpipe's own dispatch doesn't wait for a clear.
        rig.finish();
        assert_eq!(sampled(), RED);
    });
}

#[test]
fn a_wrong_call_raises_its_error() {
    on_each(|rig| unsafe {
        let fails = |error, call: &dyn Fn()| {
            call();
            rig.expect_error(error);
        };
        rig.program(COVER, &fragment("", "vec4(1)"));
        fails(glow::INVALID_OPERATION, &|| rig.dispatch_compute(1, 1, 1));
        rig.kernel(ADD_ONE);
        rig.storage(0, &[0]);
        let most = rig.get_parameter_indexed_i32(glow::MAX_COMPUTE_WORK_GROUP_COUNT, 1) as u32;
        fails(glow::INVALID_VALUE, &|| rig.dispatch_compute(1, most + 1, 1));
        fails(glow::INVALID_OPERATION, &|| rig.dispatch_compute_indirect(0));
        rig.buffer(glow::DISPATCH_INDIRECT_BUFFER, &[1_u32; 3]);
        fails(glow::INVALID_VALUE, &|| rig.dispatch_compute_indirect(2));
        fails(glow::INVALID_OPERATION, &|| rig.dispatch_compute_indirect(4));
        let texture = array_texture(rig, glow::RGBA8);
        fails(glow::INVALID_VALUE, &|| {
            rig.bind_image_texture(0, texture, 0, true, 0, glow::READ_ONLY, glow::RGB8)
        });
        fails(glow::INVALID_VALUE, &|| {
            rig.bind_image_texture(999, texture, 0, true, 0, glow::READ_ONLY, glow::RGBA8)
        });
        let mutable = rig.create_texture().ok();
        rig.bind_texture(glow::TEXTURE_2D, mutable);
        fails(glow::INVALID_OPERATION, &|| {
            rig.bind_image_texture(0, mutable, 0, true, 0, glow::READ_ONLY, glow::RGBA8)
        });
        let counters = Some(rig.buffer(glow::ATOMIC_COUNTER_BUFFER, &[0_u32; 4]));
        fails(glow::INVALID_VALUE, &|| rig.bind_buffer_range(glow::ATOMIC_COUNTER_BUFFER, 0, counters, 2, 4));
        fails(glow::INVALID_VALUE, &|| call!(rig, glMemoryBarrierByRegion(glow::COMMAND_BARRIER_BIT => u32)));
        assert_eq!(rig.words(STORAGE), [0]);

        let shader = rig
            .shader(glow::COMPUTE_SHADER, &source("layout(local_size_x = 1) in; void main() { nothing(); }"));
        assert!(
            !rig.get_shader_compile_status(shader) && rig.get_shader_info_log(shader).contains("nothing")
        );
    });
}

#[test]
fn a_program_comes_back_from_its_binary() {
    let rig = provided();
    unsafe {
        let Some(binary) = rig.get_program_binary(rig.kernel(ADD_ONE)) else {
            return assert_eq!(rig.get_parameter_i32(glow::NUM_PROGRAM_BINARY_FORMATS), 0);
        };
        let program = rig.create_program().unwrap();
        rig.program_binary(program, &binary);
        rig.use_program(Some(program));
    }
    rig.storage(0, &[4, 4]);
    rig.run(1);
    assert_eq!(rig.words(STORAGE), [5, 4]);
}

#[test]
fn the_checker_logs_a_race_once() {
    let settings = Settings::default()
        .with(|it| (it.check_kernels, it.provide) = (true, vec!["gles3.1".parse().unwrap()]));
    let rig =
        Rig::with(if std::env::var_os(super::IS_LESSER).is_some() { "gles3.0" } else { "gles3.1" }, settings);
    rig.storage(0, &[0; 2]);
    rig.kernel(ADD_ONE);
    rig.run(2);
    assert!(!rig.log().contains("invocation"));
    rig.kernel(&ADD_ONE.replace("gl_GlobalInvocationID.x", "0"));
    (0..2).for_each(|_| rig.run(2));
    assert_eq!(
        rig.log()
            .lines()
            .filter(|it| it.contains("compute shader:4: ") && it.contains("nothing to order"))
            .count(),
        1,
        "{}",
        rig.log()
    );
}

#[test]
fn conditional_rendering_discards_a_dispatch() {
    let hidden = ["", "compute"].into_iter().filter(|_| std::env::var_os(super::IS_LESSER).is_none());
    for rig in hidden.map(|without| Rig::new("gl4.5", without)) {
        rig.kernel(ADD_ONE);
        rig.storage(0, &[0]);
        unsafe {
            let query = rig.create_query().unwrap();
            rig.begin_query(glow::SAMPLES_PASSED, query);
            rig.end_query(glow::SAMPLES_PASSED);
            for (mode, sum) in [(glow::QUERY_WAIT, 0), (glow::QUERY_WAIT_INVERTED, 1)] {
                call!(rig, glBeginConditionalRender(query.0.get() => u32, mode => u32));
                rig.run(1);
                call!(rig, glEndConditionalRender());
                assert_eq!(rig.words(glow::SHADER_STORAGE_BUFFER), [sum]);
            }
        }
        rig.run(1);
        assert_eq!(rig.words(glow::SHADER_STORAGE_BUFFER), [2]);
        rig.expect_error(glow::NO_ERROR);
    }
}

#[test]
fn a_block_of_the_default_layout_is_alike_in_every_program() {
    on_each(|rig| unsafe {
        let block = "uniform Table { highp uint rows[4]; highp uint last; };";
        let size =
            |program| rig.get_active_uniform_block_parameter_i32(program, 0, glow::UNIFORM_BLOCK_DATA_SIZE);
        let drawing = format!("{block} void main() {{ gl_Position = vec4(last); }}");
        let drawing = rig.separable(glow::VERTEX_SHADER, &drawing);
        let kernel = rig.kernel(&format!(
            "layout(local_size_x = 4) in; {block} layout(binding = 0) buffer Words {{ uint words[]; }};
            void main() {{ words[gl_LocalInvocationIndex] += last; }}"
        ));
        assert_eq!(size(kernel), size(drawing));
        let table = rig.buffer(glow::UNIFORM_BUFFER, &vec![10u32; size(kernel) as usize / 4]);
        rig.bind_buffer_base(glow::UNIFORM_BUFFER, 0, Some(table));
        rig.storage(0, &[1, 2, 3, 4]);
        rig.run(1);
        assert_eq!(rig.words(glow::SHADER_STORAGE_BUFFER), [11, 12, 13, 14]);
    });
}

#[test]
fn an_advanced_blend_equation_neither_matters_nor_changes() {
    // The lesser driver has no such equation.
    let equation = if std::env::var_os(super::IS_LESSER).is_none() { 0x9294 } else { glow::MAX };
    on_each(|rig| unsafe {
        rig.bind_texture(glow::TEXTURE_2D, rig.create_texture().ok());
        rig.tex_storage_2d(glow::TEXTURE_2D, 1, glow::RGBA8, 1, 1);
        let texel = glow::PixelUnpackData::Slice(Some(&[255; 4]));
        rig.tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, 1, 1, glow::RGBA, glow::UNSIGNED_BYTE, texel);
        rig.kernel(
            "layout(local_size_x = 2) in; uniform sampler2D white; layout(std430, binding = 0) buffer Words { uint words[]; };
            void main() { words[gl_GlobalInvocationID.x] += uint(texture(white, vec2(0)).r); }",
        );
        rig.storage(0, &[1, 2]);
        rig.enable(glow::BLEND);
        rig.blend_equation(equation);
        rig.run(1);
        assert_eq!(rig.words(glow::SHADER_STORAGE_BUFFER), [2, 3]);
        assert_eq!(rig.get_parameter_i32(glow::BLEND_EQUATION_RGB) as u32, equation);
    });
}

#[test]
fn a_size_that_the_driver_refuses_is_not_the_images() {
    on_each(|rig| unsafe {
        let texture = array_texture(rig, glow::RGBA8);
        rig.tex_storage_3d(glow::TEXTURE_2D_ARRAY, 1, glow::RGBA8, 64, 64, 1);
        rig.expect_error(glow::INVALID_OPERATION);
        let (target, nothing) = (glow::TEXTURE_2D_ARRAY, glow::PixelUnpackData::Slice(None));
        rig.tex_image_3d(target, 0, glow::RGBA as i32, 2, 2, 2, 0, glow::RGBA, glow::UNSIGNED_BYTE, nothing);
        rig.expect_error(glow::INVALID_OPERATION);
        rig.bind_image_texture(0, texture, 0, true, 0, glow::READ_ONLY, glow::RGBA8);
        rig.kernel(
            "layout(local_size_x = 1) in; layout(std430, binding = 0) buffer A { ivec3 size; };
            layout(rgba8, binding = 0) readonly uniform highp image2DArray image;
            void main() { size = imageSize(image); }",
        );
        rig.storage(0, &[0; 4]);
        rig.run(1);
        assert_eq!(rig.words(STORAGE), [4, 6, 3, 0]);
    });
}
