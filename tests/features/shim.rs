//! The shim's calls for what the app would otherwise set through GL.
#![allow(clippy::undocumented_unsafe_blocks, reason = "each block calls GL, and the context is current")]

use glfit::context::{ContextRequest, Headless};
use glfit::reflection::BlockKind;
use glfit::{Draw, DrawError, Program, Shim, Source};
use glow::HasContext;

/// Runs `test` with a target of one pixel, and a program that draws a point of the `colour` there.
fn with_program(context: &str, declarations: &str, colour: &str, test: impl FnOnce(&Shim, &Program)) {
    with_program_on(&ContextRequest::named(context).unwrap(), declarations, colour, test)
}

fn with_program_on(
    request: &ContextRequest,
    declarations: &str,
    colour: &str,
    test: impl FnOnce(&Shim, &Program),
) {
    let context = Headless::open(request).unwrap();
    let shim = unsafe { Shim::with_caps(|name| context.proc_address(name), context.caps().clone()) };
    let gl = shim.gl();
    unsafe {
        let (texture, none) = (gl.create_texture().ok(), glow::PixelUnpackData::Slice(None));
        gl.bind_texture(glow::TEXTURE_2D, texture);
        gl.tex_image_2d(
            glow::TEXTURE_2D,
            0,
            glow::RGBA as i32,
            1,
            1,
            0,
            glow::RGBA,
            glow::UNSIGNED_BYTE,
            none,
        );
        gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
        gl.framebuffer_texture_2d(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, texture, 0);
        gl.viewport(0, 0, 1, 1);
    }
    let vertex =
        Source::vertex("#version 430\nvoid main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }");
    let fragment =
        Source::fragment(format!("#version 430\n{declarations} out vec4 o; void main() {{ o = {colour}; }}"));
    test(&shim, &shim.program(&[vertex, fragment]).unwrap());
    assert_eq!(unsafe { gl.get_error() }, glow::NO_ERROR);
    shim.destroy();
}

fn draw(shim: &Shim, program: &Program) -> Result<[u8; 4], DrawError> {
    unsafe { shim.draw(program, &Draw::arrays(glow::POINTS, 0..1)) }?;
    let mut pixel = [0; 4];
    unsafe {
        shim.gl().read_pixels(
            0,
            0,
            1,
            1,
            glow::RGBA,
            glow::UNSIGNED_BYTE,
            glow::PixelPackData::Slice(Some(&mut pixel)),
        )
    };
    Ok(pixel)
}

fn bytes(values: &[f32]) -> &[u8] {
    bytemuck::cast_slice(values)
}

#[test]
fn a_uniform_block_follows_its_binding_point_on_every_rung() {
    for context in ["gl4.5", "gles2.0-bare"] {
        with_program(context, "uniform Tint { vec3 tint; };", "vec4(tint, 1)", |shim, program| {
            shim.set_block_data(BlockKind::Uniform, 0, bytes(&[1.0, 0.0, 0.0])).unwrap();
            shim.set_block_data(BlockKind::Uniform, 3, bytes(&[0.0, 1.0, 0.0])).unwrap();
            assert_eq!(draw(shim, program), Ok([255, 0, 0, 255]));
            assert!(
                shim.set_block_binding(program, "Tint", 3) && !shim.set_block_binding(program, "Other", 3)
            );
            assert_eq!(draw(shim, program), Ok([0, 255, 0, 255]));
        });
    }
}

#[test]
fn a_polyfilled_block_without_enough_data_is_refused() {
    with_program("gles2.0-bare", "uniform Tints { vec4 tints[2]; };", "tints[1]", |shim, program| {
        assert!(draw(shim, program).unwrap_err().to_string().contains("set_block_data"));
        let refusal =
            shim.bind_block_buffer(BlockKind::Uniform, 0, unsafe { shim.gl().create_buffer() }.ok());
        assert!(refusal.unwrap_err().to_string().contains("set_block_data"));
        shim.set_block_data(BlockKind::Uniform, 0, &[0; 16]).unwrap();
        assert!(matches!(draw(shim, program), Err(DrawError::Invalid(_))));
        assert!(matches!(shim.set_block_data(BlockKind::Storage, 0, &[]), Err(DrawError::MissingFeature(_))));
    });
}

#[test]
fn a_binding_point_beyond_the_limit_is_refused() {
    with_program("gl4.5", "", "vec4(1)", |shim, _| {
        assert!(matches!(
            shim.set_block_data(BlockKind::Uniform, 1 << 20, &[0; 16]),
            Err(DrawError::Invalid(_))
        ));
    });
}

#[test]
fn storage_neither_heeds_nor_changes_the_state_that_the_app_has_set() {
    let block = "layout(std430, binding = 2) buffer Levels { float levels[]; };";
    for context in ["gl4.5", "gl3.3-bare", "gles3.0-bare"] {
        with_program(context, block, "vec4(levels[levels.length() - 1])", |shim, program| unsafe {
            let gl = shim.gl();
            let unit = gl.get_parameter_i32(glow::MAX_COMBINED_TEXTURE_IMAGE_UNITS) as u32 - 1;
            gl.active_texture(glow::TEXTURE0 + unit);
            gl.bind_texture(glow::TEXTURE_2D, gl.create_texture().ok());
            gl.bind_sampler(unit, gl.create_sampler().ok());
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, gl.create_buffer().ok());
            gl.pixel_store_i32(glow::UNPACK_SKIP_PIXELS, 1);
            gl.active_texture(glow::TEXTURE1);
            let state = || {
                let general = [
                    glow::ACTIVE_TEXTURE,
                    glow::PIXEL_UNPACK_BUFFER_BINDING,
                    glow::UNPACK_SKIP_PIXELS,
                    glow::ARRAY_BUFFER_BINDING,
                ];
                let general = general.map(|name| gl.get_parameter_i32(name));
                gl.active_texture(glow::TEXTURE0 + unit);
                let of_unit =
                    [glow::TEXTURE_BINDING_2D, glow::SAMPLER_BINDING].map(|name| gl.get_parameter_i32(name));
                gl.active_texture(glow::TEXTURE1);
                (general, of_unit)
            };
            let before = state();
            for (levels, expected) in [(&[0.0, 0.0, 0.0, 0.0, 0.4][..], 102), (&[0.0, 1.0], 255)] {
                shim.set_block_data(BlockKind::Storage, 2, bytes(levels)).unwrap();
                assert_eq!(draw(shim, program), Ok([expected; 4]), "{context}");
            }
            assert_eq!(state(), before);
        });
    }
}

#[test]
fn an_array_of_matrices_is_set_by_one_call_on_every_rung() {
    for context in ["gl4.5", "gles2.0-bare"] {
        with_program(
            context,
            "uniform mat2x3 m[3];",
            "vec4(m[1][1].z, m[2][0].x, m[0][0].x, 1)",
            |shim, program| {
                let values = Vec::from_iter((0..12).map(|it| it as f32 / 255.0));
                let from_second = shim.matrix_uniform(program, "m[1]").unwrap();
                shim.use_program(program);
                shim.set_matrices(&from_second, &values).unwrap();
                assert_eq!(draw(shim, program), Ok([5, 6, 0, 255]));
                assert!(
                    shim.set_matrices(&from_second, &values[1..]).is_err()
                        && shim.matrix_uniform(program, "m[3]").is_none()
                );
            },
        );
    }
}

#[test]
fn counting_from_the_top_needs_the_height_of_the_target() {
    with_program(
        "gles3.0-bare",
        "layout(origin_upper_left) in vec4 gl_FragCoord;",
        "gl_FragCoord",
        |shim, program| {
            assert!(draw(shim, program).unwrap_err().to_string().contains("set_window"));
        },
    );
}

#[test]
fn a_block_reads_its_buffer_as_it_is_at_each_draw() {
    use BlockKind::{Storage, Uniform};
    let cases = [
        ("gl4.5", Uniform),
        ("gl2.1-bare", Uniform),
        ("gl4.5", Storage),
        ("gl3.3-bare", Storage),
        ("gles3.0-bare", Storage),
    ];
    for (context, kind) in cases {
        let block = format!(
            "layout(binding = 1) {} Tint {{ vec4 tint; }};",
            if kind == Uniform { "uniform" } else { "buffer" }
        );
        with_program(context, &block, "tint", |shim, program| unsafe {
            let (gl, buffer) = (shim.gl(), shim.gl().create_buffer().unwrap());
            let shows = |colour| assert_eq!(draw(shim, program), Ok(colour), "{context}");
            shim.set_block_data(kind, 1, bytes(&[0.2; 4])).unwrap();
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytes(&[0.4; 128]), glow::STATIC_DRAW);
            shim.bind_block_buffer(kind, 1, Some(buffer)).unwrap();
            shows([102; 4]);
            gl.buffer_sub_data_u8_slice(glow::ARRAY_BUFFER, 0, bytes(&[1.0; 4]));
            shows([255; 4]);
            let start = shim.block_offset_alignment(kind);
            shim.bind_block_range(kind, 1, buffer, start..start + 16).unwrap();
            shows([102; 4]);
            assert!(matches!(shim.bind_block_range(kind, 1, buffer, 1..17), Err(DrawError::Invalid(_))));
            shim.set_block_data(kind, 1, bytes(&[0.2; 4])).unwrap();
            shows([51; 4]);
        });
    }
}

#[test]
fn a_polyfill_sees_the_drivers_own_binding() {
    for hidden in ["read-only-storage", "storage-buffers"] {
        let mut request = ContextRequest::named("gl4.5").unwrap();
        request.without.push(hidden.parse().unwrap());
        with_program_on(&request, "buffer Tint { vec4 tint; };", "tint", |shim, program| unsafe {
            let (gl, target) = (shim.gl(), glow::SHADER_STORAGE_BUFFER);
            assert!(!program.plan().blocks.is_empty());
            shim.set_block_data(BlockKind::Storage, 0, bytes(&[0.2; 4])).unwrap();
            assert_eq!(draw(shim, program), Ok([51; 4]));
            gl.bind_buffer_base(target, 0, gl.create_buffer().ok());
            gl.buffer_data_u8_slice(target, bytes(&[0.4; 4]), glow::STATIC_DRAW);
            assert_eq!(draw(shim, program), Ok([102; 4]), "{hidden}");
        });
    }
}

#[test]
fn a_subroutine_is_chosen_by_name_and_lasts() {
    let declarations = "subroutine vec4 Colour(); subroutine void Other(); subroutine uniform Colour colour;
        subroutine(Colour) vec4 red() { return vec4(1, 0, 0, 1); }
        subroutine(Other) void nothing() {}
        subroutine(Colour) vec4 green() { return vec4(0, 1, 0, 1); }";
    for context in ["gl4.5", "gles2.0-bare"] {
        with_program(context, declarations, "colour()", |shim, program| {
            let choose =
                |stage, uniform, function| shim.set_subroutine(program, stage, uniform, function).is_ok();
            assert_eq!(draw(shim, program), Ok([255, 0, 0, 255]));
            assert!(choose(glfit::Stage::Fragment, "colour", "green"));
            assert!(!choose(glfit::Stage::Fragment, "colour", "nothing"));
            assert!(!choose(glfit::Stage::Fragment, "colour[1]", "red"));
            assert!(!choose(glfit::Stage::Vertex, "colour", "red"));
            assert_eq!(draw(shim, program), Ok([0, 255, 0, 255]));
        });
    }
}

#[test]
fn a_clip_vertex_goes_by_the_uniform_planes_until_the_shim_has_its_own() {
    with_program("gles3.0-bare", "", "vec4(0)", |shim, black| {
        let vertex = "#version 120\nvoid main() { gl_Position = gl_ClipVertex = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }";
        let sources = [Source::vertex(vertex), Source::fragment("void main() { gl_FragColor = vec4(1.0); }")];
        let program = shim.program(&sources).unwrap();
        assert_eq!(draw(shim, black), Ok([0; 4]));
        shim.use_program(&program);
        unsafe {
            shim.gl().uniform_4_f32(
                shim.uniform_location(&program, "gl_ClipPlane[1]").as_ref(),
                0.0,
                0.0,
                0.0,
                -1.0,
            )
        };
        shim.set_clip_distance(1, true).unwrap();
        assert_eq!(draw(shim, &program), Ok([0; 4]));
        shim.set_clip_plane(1, [0.0, 0.0, 0.0, 1.0]).unwrap();
        assert_eq!(draw(shim, &program), Ok([255; 4]));
        assert!(draw(shim, black).unwrap_err().to_string().contains("user clip plane"));
        assert!(shim.set_clip_plane(8, [0.0; 4]).is_err());
    });
}
