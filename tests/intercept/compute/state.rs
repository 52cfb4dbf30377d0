//! Vertex buffer bindings, the levels of textures, the limits, and what is refused.

use super::{on_each, provided};
use crate::rig::{GREEN, RED, Rig, call, fragment};
use glow::*;

#[test]
fn attributes_follow_their_binding_points() {
    on_each(|rig| unsafe {
        let vertex = "#version 300 es\nin vec4 a; layout(location = 1) in vec4 b; out vec4 shade; void main() { gl_Position = a; shade = b; }";
        rig.program(vertex, &fragment("in vec4 shade;", "shade"));
        let corners = rig.buffer(ARRAY_BUFFER, &[9.0_f32, 9.0, -1.0, -1.0, 9.0, 3.0, -1.0, 9.0, -1.0, 3.0]);
        let colours = rig.buffer(ARRAY_BUFFER, &[RED, GREEN, RED, RED]);
        (0..2).for_each(|attribute| rig.enable_vertex_attrib_array(attribute));
        rig.vertex_attrib_format_f32(0, 2, FLOAT, false, 4);
        rig.vertex_attrib_binding(0, 5);
        rig.bind_vertex_buffer(5, Some(corners), 4, 12);
        // With a stride of 0, each vertex reads the same element.
        rig.bind_vertex_buffer(1, Some(colours), 4, 0);
        rig.vertex_attrib_format_f32(1, 4, UNSIGNED_BYTE, true, 0);
        assert_eq!((rig.cover(), rig.pixel(3)), (GREEN, GREEN));
        rig.bind_vertex_buffer(1, Some(colours), 0, 4);
        rig.vertex_binding_divisor(1, 1);
        assert_eq!((rig.cover(), rig.pixel(3)), (RED, RED));
        // The older call sets the binding point's buffer, and keeps its divisor.
        rig.vertex_attrib_pointer_f32(1, 4, UNSIGNED_BYTE, true, 0, 4);
        assert_eq!((rig.cover(), rig.pixel(3)), (GREEN, GREEN));

        let of_binding = |name| rig.get_parameter_indexed_i32(name, 5) as u32;
        assert_eq!(
            [VERTEX_BINDING_BUFFER, VERTEX_BINDING_OFFSET, VERTEX_BINDING_STRIDE].map(of_binding),
            [corners.0.get(), 4, 12]
        );
        let of_attribute = |name| {
            let mut value = -1;
            call!(rig, glGetVertexAttribiv(0 => u32, name => u32, &mut value => &mut i32));
            value
        };
        assert_eq!(
            [VERTEX_ATTRIB_BINDING, VERTEX_ATTRIB_RELATIVE_OFFSET, VERTEX_ATTRIB_ARRAY_STRIDE]
                .map(of_attribute),
            [5, 4, 0]
        );
        assert_eq!(rig.get_parameter_buffer(ARRAY_BUFFER_BINDING), Some(colours));
        rig.bind_vertex_buffer(5, Some(corners), 0, -4);
        rig.expect_error(INVALID_VALUE);
        rig.bind_vertex_array(None);
        rig.vertex_attrib_binding(0, 1);
        rig.expect_error(INVALID_OPERATION);
    });
}

#[test]
fn each_level_tells_its_size_and_format() {
    on_each(|rig| unsafe {
        let of = |target, level, name| rig.get_tex_level_parameter_i32(target, level, name) as u32;
        rig.bind_texture(TEXTURE_2D_ARRAY, rig.create_texture().ok());
        rig.tex_storage_3d(TEXTURE_2D_ARRAY, 2, RG16I, 8, 2, 3);
        let names = [
            TEXTURE_WIDTH,
            TEXTURE_HEIGHT,
            TEXTURE_DEPTH,
            TEXTURE_INTERNAL_FORMAT,
            TEXTURE_GREEN_SIZE,
            TEXTURE_RED_TYPE,
            TEXTURE_BLUE_TYPE,
        ];
        assert_eq!(names.map(|name| of(TEXTURE_2D_ARRAY, 1, name)), [4, 1, 3, RG16I, 16, INT, NONE]);
        assert_eq!(of(TEXTURE_2D_ARRAY, 2, TEXTURE_WIDTH), 0);

        rig.bind_texture(TEXTURE_2D, rig.create_texture().ok());
        rig.tex_image_2d(
            TEXTURE_2D,
            0,
            RGBA8 as i32,
            5,
            4,
            0,
            RGBA,
            UNSIGNED_BYTE,
            PixelUnpackData::Slice(None),
        );
        assert_eq!(of(TEXTURE_2D, 1, TEXTURE_WIDTH), 0);
        rig.generate_mipmap(TEXTURE_2D);
        assert_eq!([1, 2, 3].map(|level| of(TEXTURE_2D, level, TEXTURE_WIDTH)), [2, 1, 0]);

        rig.bind_texture(TEXTURE_CUBE_MAP, rig.create_texture().ok());
        rig.tex_storage_2d(TEXTURE_CUBE_MAP, 1, DEPTH24_STENCIL8, 2, 2);
        let names = [TEXTURE_DEPTH_SIZE, TEXTURE_STENCIL_SIZE, TEXTURE_RED_SIZE, TEXTURE_COMPRESSED];
        assert_eq!(names.map(|name| of(TEXTURE_CUBE_MAP_NEGATIVE_Y, 0, name)), [24, 8, 0, 0]);
        of(TEXTURE_CUBE_MAP, 0, TEXTURE_WIDTH);
        rig.expect_error(INVALID_ENUM);
    });
}

#[test]
fn each_new_limit_is_at_least_what_the_version_promises() {
    on_each(|rig| unsafe {
        for (name, least) in [
            (MAX_COMPUTE_WORK_GROUP_INVOCATIONS, 128),
            (MAX_COMPUTE_SHARED_MEMORY_SIZE, 16384),
            (MAX_COMPUTE_UNIFORM_BLOCKS, 12),
            (MAX_COMPUTE_TEXTURE_IMAGE_UNITS, 16),
            (MAX_COMPUTE_UNIFORM_COMPONENTS, 512),
            (MAX_COMPUTE_IMAGE_UNIFORMS, 4),
            (MAX_COMPUTE_ATOMIC_COUNTERS, 8),
            (MAX_COMPUTE_ATOMIC_COUNTER_BUFFERS, 1),
            (MAX_COMPUTE_SHADER_STORAGE_BLOCKS, 4),
            (MAX_COMBINED_COMPUTE_UNIFORM_COMPONENTS, 512),
            (MAX_IMAGE_UNITS, 4),
            (MAX_COMBINED_IMAGE_UNIFORMS, 4),
            (MAX_VERTEX_IMAGE_UNIFORMS, 0),
            (MAX_FRAGMENT_IMAGE_UNIFORMS, 0),
            (MAX_COMBINED_SHADER_OUTPUT_RESOURCES, 4),
            (MAX_ATOMIC_COUNTER_BUFFER_BINDINGS, 1),
            (MAX_ATOMIC_COUNTER_BUFFER_SIZE, 32),
            (MAX_COMBINED_ATOMIC_COUNTERS, 8),
            (MAX_COMBINED_ATOMIC_COUNTER_BUFFERS, 1),
            (MAX_VERTEX_ATOMIC_COUNTERS, 0),
            (MAX_FRAGMENT_ATOMIC_COUNTER_BUFFERS, 0),
            (MAX_SHADER_STORAGE_BUFFER_BINDINGS, 4),
            (MAX_SHADER_STORAGE_BLOCK_SIZE, 1 << 27),
            (MAX_COMBINED_SHADER_STORAGE_BLOCKS, 4),
            (MAX_VERTEX_SHADER_STORAGE_BLOCKS, 0),
            (SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT, 1),
            (MAX_UNIFORM_LOCATIONS, 1024),
            (MAX_VERTEX_ATTRIB_BINDINGS, 16),
            (MAX_VERTEX_ATTRIB_STRIDE, 2048),
            (MAX_VERTEX_ATTRIB_RELATIVE_OFFSET, 2047),
            (MAX_FRAMEBUFFER_WIDTH, 2048),
            (MAX_FRAMEBUFFER_SAMPLES, 4),
            (MAX_COLOR_TEXTURE_SAMPLES, 1),
            (MAX_INTEGER_SAMPLES, 1),
            (MAX_SAMPLE_MASK_WORDS, 1),
            (MAX_PROGRAM_TEXTURE_GATHER_OFFSET, 7),
            (MAX_UNIFORM_BUFFER_BINDINGS, 36),
        ] {
            assert!(rig.get_parameter_i32(name) >= least && rig.get_error() == NO_ERROR, "{name:#x}");
        }
        assert!(rig.get_parameter_indexed_i32(MAX_COMPUTE_WORK_GROUP_SIZE, 2) >= 64);
        assert!(rig.get_parameter_string(SHADING_LANGUAGE_VERSION).contains("3.10"));
    });
}

#[test]
fn what_the_device_cannot_do_is_refused_with_the_reason() {
    let rig = provided();
    unsafe {
        let calls: [(&str, &dyn Fn()); 5] = [
            ("no multisample textures", &|| {
                rig.bind_texture(TEXTURE_2D_MULTISAMPLE, rig.create_texture().ok())
            }),
            ("mask samples", &|| call!(rig, glSampleMaski(0 => u32, 1 => u32))),
            (
                "positions of samples",
                &|| call!(rig, glGetMultisamplefv(SAMPLE_POSITION => u32, 0 => u32, &mut [0.0; 2] => &mut [f32; 2])),
            ),
            ("stencil values", &|| {
                rig.tex_parameter_i32(TEXTURE_2D, DEPTH_STENCIL_TEXTURE_MODE, STENCIL_INDEX as i32)
            }),
            (
                "without attachments",
                &|| call!(rig, glFramebufferParameteri(FRAMEBUFFER => u32, FRAMEBUFFER_DEFAULT_WIDTH => u32, 8 => i32)),
            ),
        ];
        for (reason, call) in calls {
            call();
            rig.expect_error(INVALID_OPERATION);
            assert!(rig.log().contains(reason), "{reason}");
        }
        // Putting such state back as it was at first is no use of it.
        rig.bind_texture(TEXTURE_2D_MULTISAMPLE, None);
        rig.disable(SAMPLE_MASK);
        rig.tex_parameter_i32(TEXTURE_2D, DEPTH_STENCIL_TEXTURE_MODE, DEPTH_COMPONENT as i32);
        rig.expect_error(NO_ERROR);
    }
}

#[test]
fn the_extensions_are_listed_only_by_name_or_with_a_version_that_has_them() {
    let listed = |rig: Rig| {
        ["GL_ARB_compute_shader", "GL_ARB_draw_indirect"].map(|it| rig.supported_extensions().contains(it))
    };
    if std::env::var_os(super::IS_LESSER).is_none() {
        assert_eq!(listed(Rig::new("gl4.5", "compute draw-indirect")), [true; 2]);
        assert_eq!(listed(Rig::new("gl4.5", "compute cpu-kernel GL_ARB_draw_indirect")), [false; 2]);
    }
    let on_3_3 = |provided: &str| {
        let settings = glfit::intercept::Settings::default().with(|it| {
            (it.context, it.provide) = ("gl3.3-bare".parse().ok(), vec![provided.parse().unwrap()])
        });
        Rig::with("gl3.3", settings)
    };
    assert_eq!(listed(on_3_3("extensions")), [false; 2]);
    let rig = on_3_3("ARB_compute_shader");
    rig.kernel(
        "layout(local_size_x = 1) in; layout(std430, binding = 0) buffer A { uint a; }; void main() { a++; }",
    );
    rig.storage(0, &[4]);
    rig.run(1);
    assert_eq!(rig.words(SHADER_STORAGE_BUFFER), [5]);
    assert_eq!(listed(rig), [true, false]);
}
