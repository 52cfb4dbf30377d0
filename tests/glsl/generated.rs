//! Seeded random programs draw the same on every context.

use crate::generator::{needs_integers, program, seeds};
use crate::*;
use glfit::context::{ContextRequest, Headless};
use glfit::{Draw, Shim};
use glow::HasContext;

/// The pixel that each seed's shader draws, through glfit or else straight through the driver.
fn pixels(name: &str, seeds: &[u64], translated: bool) -> Vec<[u8; 4]> {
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
        let draw = |&seed| {
            let [vertex, fragment] = program(seed);
            if translated {
                let program = shim.program(&[Source::vertex(vertex), Source::fragment(fragment)]);
                let program = program.unwrap_or_else(|errors| panic!("seed {seed} on {name}:\n{errors}"));
                shim.draw(&program, &Draw::arrays(glow::TRIANGLES, 0..3)).unwrap();
            } else {
                gl.use_program(Some(link_directly(
                    gl,
                    &[(glow::VERTEX_SHADER, &vertex), (glow::FRAGMENT_SHADER, &fragment)],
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
        seeds.iter().map(draw).collect()
    }
}

#[test]
fn each_lesser_context_draws_what_the_driver_draws_from_the_source() {
    let all = Vec::from_iter(seeds());
    let native = pixels("gl4.5", &all, false);
    assert!(native.windows(2).all(|pair| pair[0] != pair[1]), "{native:?}");
    let mut faults = Vec::new();
    for name in ["gl4.5", "gl3.3-bare", "gles3.0-bare", "webgl2-bare", "gl2.1-bare", "gles2.0-bare"] {
        let has_integers = target(name).has(glfit::Feature::Integers);
        let seeds = Vec::from_iter(seeds().filter(|seed| has_integers || !needs_integers(*seed)));
        for (seed, pixel) in seeds.iter().zip(pixels(name, &seeds, true)) {
            let wanted = native[(seed - all[0]) as usize];
            if pixel != wanted {
                faults.push((*seed, format!("on {name}, seed {seed} draws {pixel:?} and not {wanted:?}")));
            }
        }
    }
    if let Some((first, _)) = faults.first() {
        panic!("{faults:#?}\n{}", program(*first).concat());
    }
}
