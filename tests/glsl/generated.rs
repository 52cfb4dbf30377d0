//! Seeded random shaders. `GLFIT_SEEDS=1000` tries more than the usual few.

use crate::*;
use glfit::context::{ContextRequest, Headless};
use glfit::{Draw, Shim};
use glow::HasContext;

const COVER: &str =
    "#version 450\nlayout(location = 0) in vec2 corner;\nvoid main() { gl_Position = vec4(corner, 0, 1); }";

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("GLFIT_SEEDS").map_or(12, |count| count.parse().unwrap())
}

#[test]
fn the_output_read_again_gives_the_same_output() {
    let plain = strict().with(|it| {
        it.zero_initialise = false;
        it.clamp_indices = false;
    });
    for (seed, name) in seeds().flat_map(|seed| ["gl4.5", "gles3.0", "gl2.1"].map(|name| (seed, name))) {
        let output = fragment(&generator::shader(seed), name);
        let again = |text: &str| {
            glfit::translate(&[Source::fragment(text)], &target(name), &plain).unwrap().shaders.remove(0).text
        };
        // The first reading drops what became unused, and folds constant indices.
        let settled = again(&output);
        assert_eq!(again(&settled), settled, "seed {seed} on {name}");
    }
}

/// The pixel that each seed's shader draws, through glfit or else straight through the driver.
fn pixels(name: &str, translated: bool) -> Vec<[u8; 4]> {
    let context = Headless::open(&ContextRequest::named(name).unwrap()).unwrap();
    // SAFETY: the context is current throughout, and the buffer holds the three vertices drawn.
    unsafe {
        let shim = Shim::with_caps(|name| context.proc_address(name), context.caps().clone());
        let gl = shim.gl();
        let texture = gl.create_texture().unwrap();
        gl.bind_texture(glow::TEXTURE_2D, Some(texture));
        gl.tex_image_2d(
            glow::TEXTURE_2D,
            0,
            glow::RGBA as i32,
            1,
            1,
            0,
            glow::RGBA,
            glow::UNSIGNED_BYTE,
            glow::PixelUnpackData::Slice(None),
        );
        gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
        gl.framebuffer_texture_2d(
            glow::FRAMEBUFFER,
            glow::COLOR_ATTACHMENT0,
            glow::TEXTURE_2D,
            Some(texture),
            0,
        );
        gl.viewport(0, 0, 1, 1);
        if context.caps().has(glfit::Feature::VertexArrays) {
            gl.bind_vertex_array(gl.create_vertex_array().ok());
        }
        gl.bind_buffer(glow::ARRAY_BUFFER, gl.create_buffer().ok());
        gl.buffer_data_u8_slice(
            glow::ARRAY_BUFFER,
            bytemuck::cast_slice(&[-1.0_f32, -1.0, 3.0, -1.0, -1.0, 3.0]),
            glow::STATIC_DRAW,
        );
        gl.vertex_attrib_pointer_f32(0, 2, glow::FLOAT, false, 0, 0);
        gl.enable_vertex_attrib_array(0);
        let draw = |seed| {
            let text = generator::shader(seed);
            if translated {
                let program = shim.program(&[Source::vertex(COVER), Source::fragment(&*text)]);
                let program = program.unwrap_or_else(|errors| panic!("seed {seed} on {name}:\n{errors}"));
                shim.draw(&program, &Draw::arrays(glow::TRIANGLES, 0..3)).unwrap();
            } else {
                gl.use_program(Some(link_directly(
                    gl,
                    &[(glow::VERTEX_SHADER, COVER), (glow::FRAGMENT_SHADER, &text)],
                )));
                gl.draw_arrays(glow::TRIANGLES, 0, 3);
            }
            let mut pixel = [0; 4];
            gl.read_pixels(
                0,
                0,
                1,
                1,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                glow::PixelPackData::Slice(Some(&mut pixel)),
            );
            pixel
        };
        seeds().map(draw).collect()
    }
}

#[test]
fn each_lesser_context_draws_what_the_driver_draws_from_the_source() {
    let native = pixels("gl4.5", false);
    assert!(native.windows(2).all(|pair| pair[0] != pair[1]), "{native:?}");
    for name in ["gl4.5", "gl3.3-bare", "gles3.0-bare", "gl2.1-bare", "gles2.0-bare"] {
        let differing =
            seeds().zip(pixels(name, true)).filter(|(seed, pixel)| *pixel != native[*seed as usize]);
        if let [(seed, pixel), ref others @ ..] = differing.collect::<Vec<_>>()[..] {
            panic!(
                "on {name}, seed {seed} draws {pixel:?} and not {:?} (also {others:?}):\n{}",
                native[seed as usize],
                generator::shader(seed)
            );
        }
    }
}
