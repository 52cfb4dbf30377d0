//! OpenGL 4.3, provided on a driver that stops at 3.3.

use crate::loader::{hiding, is_wrapped};
use crate::objects::*;
use crate::rig::{SIZE, program, with};
use crate::scene::*;
use glfit::Caps;
use glow::*;
use std::ffi::{CStr, c_char};
use std::sync::LazyLock;

static DEVICE: LazyLock<Caps> = LazyLock::new(|| {
    let arguments = ["gl3.3", env!("CARGO_BIN_EXE_glfit"), "probe", "--json"];
    let output = std::process::Command::new("scripts/lesser-mesa").args(arguments).output().unwrap();
    Caps::from_json(std::str::from_utf8(&output.stdout).unwrap()).unwrap()
});

fn on<T>(without: &str, app: impl Fn() -> T) -> [T; 2] {
    let provide = vec!["gl4.3".parse().unwrap()];
    with(&hiding(without).with(|it| (it.device, it.provide) = (Some(DEVICE.clone()), provide)), "gl3.3", app)
}

#[track_caller]
fn agrees<T: PartialEq + std::fmt::Debug>(app: impl Fn() -> T) -> T {
    let [native, provided] = on("", app);
    assert_eq!(provided, native);
    native
}

/// Each of the strings that `name` has, of which there are as many as `count` says.
fn strings(name: u32, count: u32) -> Vec<String> {
    let string = |at: i32| unsafe { CStr::from_ptr(gl!(glGetStringi(name, at) -> *const c_char)) };
    (0..integers(count)[0]).map(|at| string(at).to_str().unwrap().into()).collect()
}

fn version() -> [i32; 2] {
    [MAJOR_VERSION, MINOR_VERSION].map(|name| integers(name)[0])
}

#[test]
fn the_context_has_the_version_and_lists_only_what_can_be_used() {
    let [_, (version, extensions, languages)] = on("", || {
        (
            version(),
            strings(EXTENSIONS, NUM_EXTENSIONS),
            strings(SHADING_LANGUAGE_VERSION, NUM_SHADING_LANGUAGE_VERSIONS),
        )
    });
    let lists = |name: &str| extensions.iter().any(|it| it == name);
    assert_eq!(version, [4, 3]);
    assert!(lists("GL_ARB_compute_shader") && lists("GL_ARB_copy_image") && !lists("GL_ARB_texture_view"));
    assert!(
        languages.contains(&"430 core".into()) && !languages.contains(&"440 core".into()),
        "{languages:?}"
    );
}

#[test]
fn a_driver_that_lacks_what_nothing_replaces_gets_the_version_below() {
    assert_eq!(on("GL_ARB_vertex_attrib_binding", version)[1], [4, 2]);
    assert_eq!(on("GL_ARB_transform_feedback2", version)[1], [3, 3]);
}

#[test]
fn a_compute_shader_makes_the_vertices_and_the_commands_of_a_draw() {
    let picture = agrees(|| {
        let kernel = gl!(glCreateProgram() -> u32);
        let source = "#version 430
            layout(local_size_x = 6) in;
            layout(std430, binding = 0) buffer Data { uvec4 commands[2]; vec4 corners[]; };
            void main() {
                uint at = gl_LocalInvocationIndex;
                corners[at] = vec4(vec2(at % 3u == 1u, at % 3u == 2u) - float(at / 3u), 0, 1);
                if (at < 2u) commands[at] = uvec4(3, 1, 3u * at, 0);
            }";
        attach(kernel, COMPUTE_SHADER, source);
        link(kernel);
        let data = buffer(DRAW_INDIRECT_BUFFER, &[0u32; 32]);
        gl! {
            glUseProgram(linked(kernel)); glBindBufferBase(SHADER_STORAGE_BUFFER, 0, data);
            glDispatchCompute(1, 1, 1); glMemoryBarrier(ALL_BARRIER_BITS);
            glBindVertexBuffer(0, data, 32usize, 16); glVertexAttribFormat(0, 4, FLOAT, 0u8, 0); glEnableVertexAttribArray(0);
        }
        shade("vec4(0, 1, 0, 1)");
        clear([0.0; 4]);
        gl!(glMultiDrawArraysIndirect(TRIANGLES, 0usize, 2, 0));
        picture()
    });
    assert_eq!(
        [picture[0], picture[17 * 32 + 17], picture[31]],
        [[0, 255, 0, 255], [0, 255, 0, 255], [0; 4]]
    );
}

fn blend_three_ways() {
    framebuffer(&[RGBA8; 4], 0);
    let fragment =
        "in vec4 v; out vec4 o[4]; void main() { o[0] = v; o[1] = v.yzwx; o[2] = v.zwxy; o[3] = v; }";
    program(&[(VERTEX_SHADER, PASS_ON), (FRAGMENT_SHADER, fragment)]);
    triangles();
    gl! {
        glEnable(BLEND); glDisablei(BLEND, 3); glColorMaski(1, 1u8, 0u8, 1u8, 1u8);
        glBlendFunc(ONE, ONE); glBlendFuncSeparatei(1, ZERO, ONE_MINUS_SRC_COLOR, ONE, ZERO); glBlendEquationi(2, MIN);
    }
}

#[test]
fn each_draw_buffer_blends_by_its_own_function() {
    let (pictures, _) = agrees(|| {
        blend_three_ways();
        draw(TRIANGLES);
        gl!(glBlendEquation(FUNC_REVERSE_SUBTRACT); glBlendFunci(0, 7, ONE));
        assert_eq!(error(), INVALID_ENUM);
        draw(TRIANGLE_FAN);
        let of = |name: u32, buffer: u32| {
            let mut values = [0; 4];
            gl!(glGetIntegeri_v(name, buffer, values.as_mut_ptr()));
            values
        };
        let names = [BLEND_SRC_RGB, BLEND_DST, BLEND_DST_ALPHA, BLEND_EQUATION_RGB, COLOR_WRITEMASK];
        (pictures(4), names.map(|name| [0, 1, 2].map(|buffer| of(name, buffer))))
    });
    assert!(pictures.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn passes_that_would_meet_other_tests_or_be_counted_twice_are_refused() {
    let errors = on("", || {
        blend_three_ways();
        let mut errors = Vec::new();
        let mut try_drawing = || {
            draw(TRIANGLES);
            errors.push(error());
        };
        gl!(glEnable(DEPTH_TEST));
        try_drawing();
        gl!(glDepthMask(0u8); glEnable(STENCIL_TEST));
        try_drawing();
        gl!(glBeginQuery(SAMPLES_PASSED, generate("glGenQueries")));
        try_drawing();
        errors
    });
    assert_eq!(errors, [[NO_ERROR; 3], [INVALID_OPERATION, NO_ERROR, INVALID_OPERATION]]);
}

/// An internal format, with the format and type of its bytes and how many a texel has; or for a block, none.
type Texel = (u32, Option<[u32; 2]>, usize);

/// A texture of 8 by 8 texels in six slices, with bytes that depend on `seed`. None makes a float that is no number.
fn texture(target: u32, (internal, transfer, len): Texel, seed: usize) -> u32 {
    let (name, len) = (generate("glGenTextures"), len * if transfer.is_some() { 64 } else { 4 });
    gl!(glBindTexture(target, name));
    match target {
        TEXTURE_CUBE_MAP => gl!(glTexStorage2D(target, 1, internal, 8, 8)),
        _ => gl!(glTexStorage3D(target, 1, internal, 8, 8, 6)),
    }
    for z in 0..6 {
        let bytes = Vec::from_iter((0..len).map(|at| ((at + z as usize * 5) * seed % 251) as u8 & 0xbb));
        let (face, from) = (TEXTURE_CUBE_MAP_POSITIVE_X + z, bytes.as_ptr());
        match (target, transfer) {
            (TEXTURE_CUBE_MAP, Some([format, ty])) => {
                gl!(glTexSubImage2D(face, 0, 0, 0, 8, 8, format, ty, from))
            }
            (TEXTURE_CUBE_MAP, None) => {
                gl!(glCompressedTexSubImage2D(face, 0, 0, 0, 8, 8, internal, len as i32, from))
            }
            (_, Some([format, ty])) => gl!(glTexSubImage3D(target, 0, 0, 0, z, 8, 8, 1, format, ty, from)),
            (_, None) => {
                gl!(glCompressedTexSubImage3D(target, 0, 0, 0, z, 8, 8, 1, internal, len as i32, from))
            }
        }
    }
    name
}

#[test]
fn a_copy_keeps_bits_between_targets_and_formats() {
    let bytes = (RGBA8, Some([RGBA, UNSIGNED_BYTE]), 4);
    let signed = (RGBA8_SNORM, Some([RGBA, BYTE]), 4);
    let float = (R32F, Some([RED, FLOAT]), 4);
    let triple = (RGB16UI, Some([RGB_INTEGER, UNSIGNED_SHORT]), 6);
    let pair = (RG32UI, Some([RG_INTEGER, UNSIGNED_INT]), 8);
    let depth = (DEPTH24_STENCIL8, Some([DEPTH_STENCIL, UNSIGNED_INT_24_8]), 4);
    let blocks = (COMPRESSED_RED_RGTC1, None, 8);
    let cases = [
        (bytes, bytes, 3),
        (signed, signed, 3),
        (bytes, float, 2),
        (triple, triple, 3),
        (depth, depth, 4),
        (blocks, blocks, 4),
        (blocks, pair, 4),
        (pair, blocks, 1),
    ];
    for (from, to, side) in cases {
        let [before, after] = agrees(|| {
            let (source, destination) =
                (texture(TEXTURE_CUBE_MAP, from, 7), texture(TEXTURE_2D_ARRAY, to, 13));
            let read = || {
                let mut all = vec![0u8; 8 * 8 * 6 * 8];
                match to.1 {
                    Some([format, ty]) => {
                        gl!(glGetTexImage(TEXTURE_2D_ARRAY, 0, format, ty, all.as_mut_ptr()))
                    }
                    None => gl!(glGetCompressedTexImage(TEXTURE_2D_ARRAY, 0, all.as_mut_ptr())),
                }
                all
            };
            let before = read();
            gl! {
                glEnable(SCISSOR_TEST); glScissor(0, 0, 1, 1); glPixelStorei(UNPACK_SKIP_ROWS, 1); glPixelStorei(PACK_SWAP_BYTES, 1);
                glCopyImageSubData(source, TEXTURE_CUBE_MAP, 0, 4, 0, 3, destination, TEXTURE_2D_ARRAY, 0, 0, 4, 1, side, side, 2);
            }
            assert_eq!(
                [UNPACK_SKIP_ROWS, PACK_SWAP_BYTES, SCISSOR_TEST].map(|name| integers(name)[0]),
                [1; 3]
            );
            gl!(glPixelStorei(PACK_SWAP_BYTES, 0));
            [before, read()]
        });
        assert_ne!(before, after, "{from:x?} to {to:x?}");
    }
}

#[test]
fn a_wrong_copy_raises_its_error() {
    let errors = agrees(|| {
        let bytes = texture(TEXTURE_2D_ARRAY, (RGBA8, Some([RGBA, UNSIGNED_BYTE]), 4), 3);
        let pairs = texture(TEXTURE_2D_ARRAY, (RG8, Some([RG, UNSIGNED_BYTE]), 2), 3);
        let array = TEXTURE_2D_ARRAY;
        [
            (99, array, 0, 1),
            (bytes, TEXTURE_BUFFER, 0, 1),
            (bytes, array, 1, 1),
            (bytes, array, 0, 9),
            (pairs, array, 0, 1),
        ]
        .map(|(name, target, level, width)| {
            gl!(glCopyImageSubData(name, target, level, 0, 0, 0, bytes, array, 0, 0, 0, 1, width, 1, 1));
            error()
        })
    });
    assert_eq!(errors, [INVALID_VALUE, INVALID_ENUM, INVALID_VALUE, INVALID_VALUE, INVALID_OPERATION]);
}

#[test]
fn the_first_viewport_and_the_first_stream_are_the_plain_ones() {
    let (_, bounds, count) = agrees(|| {
        shade("v");
        triangles();
        clear([0.0; 4]);
        let (query, mut bounds, mut count) = (generate("glGenQueries"), [0f32; 4], 0);
        gl! {
            glViewportIndexedf(0, 2f32, 4f32, 20f32, 24f32); glScissorArrayv(0, 1, [3, 3, 12, SIZE[1]].as_ptr());
            glEnablei(SCISSOR_TEST, 0); glBeginQueryIndexed(PRIMITIVES_GENERATED, 0, query);
        }
        draw(TRIANGLES);
        gl! {
            glEndQuery(PRIMITIVES_GENERATED); glGetQueryObjectuiv(query, QUERY_RESULT, &raw mut count);
            glGetFloati_v(VIEWPORT, 0, bounds.as_mut_ptr());
        }
        (picture(), bounds, count)
    });
    assert_eq!((bounds, count), ([2.0, 4.0, 20.0, 24.0], 3));
}

#[test]
fn what_the_device_cannot_do_is_refused() {
    on("", || {
        let refuses = |error_code, call: &dyn Fn()| {
            call();
            assert_eq!(error(), if is_wrapped() { error_code } else { NO_ERROR });
        };
        let (stored, texels) = (
            texture(TEXTURE_2D_ARRAY, (RGBA8, Some([RGBA, UNSIGNED_BYTE]), 4), 3),
            buffer(TEXTURE_BUFFER, &[0u8; 1024]),
        );
        gl!(glBindTexture(TEXTURE_2D, generate("glGenTextures")); glBindTexture(TEXTURE_BUFFER, generate("glGenTextures")));
        refuses(INVALID_OPERATION, &|| {
            gl!(glTextureView(generate("glGenTextures"), TEXTURE_2D, stored, R32UI, 0, 1, 0, 1))
        });
        refuses(INVALID_OPERATION, &|| gl!(glTexStorage2D(TEXTURE_2D, 1, COMPRESSED_RGBA_BPTC_UNORM, 4, 4)));
        refuses(INVALID_OPERATION, &|| {
            gl!(glTexParameteri(TEXTURE_2D, DEPTH_STENCIL_TEXTURE_MODE, STENCIL_INDEX))
        });
        refuses(INVALID_OPERATION, &|| gl!(glTexBufferRange(TEXTURE_BUFFER, R8, texels, 256usize, 256usize)));
        refuses(NO_ERROR, &|| gl!(glTexBufferRange(TEXTURE_BUFFER, R8, texels, 0usize, 1024usize)));
        refuses(INVALID_VALUE, &|| gl!(glScissorIndexed(1, 0, 0, 1, 1)));
        framebuffer(&[RGBA8], 4);
        refuses(INVALID_OPERATION, &|| {
            gl!(glFramebufferParameteri(FRAMEBUFFER, FRAMEBUFFER_DEFAULT_WIDTH, 4))
        });
        shade("v");
        triangles();
        gl!(glEnable(SAMPLE_SHADING));
        refuses(NO_ERROR, &|| draw(TRIANGLES));
        gl!(glMinSampleShading(1f32));
        refuses(INVALID_OPERATION, &|| draw(TRIANGLES));
    });
}
