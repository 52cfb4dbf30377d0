//! A context with a shim, a target and some triangles.

use crate::measure::Clock;
use anyhow::Result;
use glfit::context::{ContextRequest, Headless};
use glfit::{Program, Shim, Source};
use glow::*;

/// The target's width and height.
pub const SIZE: i32 = 256;

pub struct Scene {
    pub shim: Shim,
    pub context: Headless,
}

/// Where triangles lie. Each covers 32 pixels, unless there is less room.
#[derive(Clone, Copy)]
pub enum Layout {
    /// Side by side.
    Apart,
    /// Anywhere, so that they overlap.
    Scattered,
}

impl Scene {
    /// Opens OpenGL 4.5 less what is named, with an RGBA8 texture as its target.
    pub fn open(without: &[&str]) -> Result<Self> {
        Self::open_as("gl4.5", without)
    }

    /// The same, of another context.
    pub fn open_as(name: &str, without: &[&str]) -> Result<Self> {
        let without = without.iter().map(|name| name.parse()).collect::<Result<_, _>>()?;
        let context = Headless::open(&ContextRequest::new(Some(name.parse()?), without))?;
        // SAFETY: the context is current, and this is its loader.
        unsafe {
            let shim = Shim::with_caps(|name| context.proc_address(name), context.caps().clone());
            let gl = context.gl();
            let texture = gl.create_texture().ok();
            gl.bind_texture(TEXTURE_2D, texture);
            gl.tex_storage_2d(TEXTURE_2D, 1, RGBA8, SIZE, SIZE);
            gl.bind_texture(TEXTURE_2D, None);
            gl.bind_framebuffer(FRAMEBUFFER, gl.create_framebuffer().ok());
            gl.framebuffer_texture_2d(FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, texture, 0);
            gl.viewport(0, 0, SIZE, SIZE);
            Ok(Self { shim, context })
        }
    }

    /// The driver's own functions.
    pub fn gl(&self) -> &Context {
        self.context.gl()
    }

    /// Feeds attribute 0 with triangles.
    pub fn triangles(&self, count: u32, layout: Layout) {
        let (mut random, columns) = (fastrand::Rng::with_seed(1), count.isqrt() + 1);
        let vertices = (0..count).flat_map(|number| {
            let (cell, full) = (2.0 / columns as f32, 16.0 / SIZE as f32);
            let (x, y, side) = match layout {
                Layout::Apart => {
                    ((number % columns) as f32 * cell, (number / columns) as f32 * cell, full.min(cell))
                }
                Layout::Scattered => (random.f32() * 1.9, random.f32() * 1.9, full),
            };
            [x, y, x + side, y, x, y + side].map(|coordinate| coordinate - 1.0)
        });
        let (gl, vertices) = (self.gl(), vertices.collect::<Vec<f32>>());
        // SAFETY: the context is current.
        unsafe {
            gl.bind_buffer(ARRAY_BUFFER, gl.create_buffer().ok());
            gl.buffer_data_u8_slice(ARRAY_BUFFER, bytemuck::cast_slice(&vertices), STATIC_DRAW);
            gl.vertex_attrib_pointer_f32(0, 2, FLOAT, false, 0, 0);
            gl.enable_vertex_attrib_array(0);
        }
    }

    /// A buffer that compute shaders may use.
    pub fn buffer(&self, bytes: &[u8]) -> Buffer {
        let gl = self.gl();
        // SAFETY: the context is current.
        unsafe {
            let buffer = gl.create_buffer().expect("the context isn't lost");
            gl.bind_buffer(COPY_WRITE_BUFFER, Some(buffer));
            gl.buffer_data_u8_slice(COPY_WRITE_BUFFER, bytes, DYNAMIC_COPY);
            buffer
        }
    }

    /// The bytes of a buffer, on desktop OpenGL.
    pub fn contents(&self, buffer: Buffer) -> Vec<u8> {
        let gl = self.gl();
        // SAFETY: the context is current.
        unsafe {
            gl.bind_buffer(COPY_READ_BUFFER, Some(buffer));
            let mut bytes = vec![0; gl.get_buffer_parameter_i32(COPY_READ_BUFFER, BUFFER_SIZE) as usize];
            gl.get_buffer_sub_data(COPY_READ_BUFFER, 0, &mut bytes);
            bytes
        }
    }

    pub fn program(&self, [vertex, fragment]: [&str; 2]) -> Result<Program> {
        Ok(self.shim.program(&[Source::vertex(vertex), Source::fragment(fragment)])?)
    }

    /// The time from a cleared target until `draw`'s work is done.
    pub fn time(&self, clock: Clock, draw: impl FnOnce()) -> f64 {
        self.context.make_current().expect("the context was current before");
        self.shim.clear(COLOR_BUFFER_BIT);
        // SAFETY: the context is current.
        let finish = || unsafe { self.gl().finish() };
        finish();
        let seconds = clock.time(|| {
            draw();
            finish()
        });
        // SAFETY: as above.
        assert_eq!(unsafe { self.gl().get_error() }, NO_ERROR);
        seconds
    }

    /// The framebuffer that is bound for reading.
    pub fn picture(&self) -> Vec<u8> {
        self.context.make_current().expect("the context was current before");
        let mut bytes = vec![0; (4 * SIZE * SIZE) as usize];
        // SAFETY: the context is current, and there is room for every pixel.
        unsafe {
            self.gl().read_pixels(
                0,
                0,
                SIZE,
                SIZE,
                RGBA,
                UNSIGNED_BYTE,
                PixelPackData::Slice(Some(&mut bytes)),
            )
        };
        bytes
    }
}

/// Compiles and links as an app without glfit does.
pub fn plain_program(gl: &Context, texts: [&str; 2]) -> glow::Program {
    // SAFETY: the context is current.
    unsafe {
        let program = gl.create_program().expect("the context isn't lost");
        let shaders = [(VERTEX_SHADER, texts[0]), (FRAGMENT_SHADER, texts[1])].map(|(stage, text)| {
            let shader = gl.create_shader(stage).expect("the context isn't lost");
            gl.shader_source(shader, text);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
            shader
        });
        gl.link_program(program);
        assert!(
            gl.get_program_link_status(program),
            "{}{}",
            texts.concat(),
            gl.get_program_info_log(program)
        );
        for shader in shaders {
            gl.detach_shader(program, shader);
            gl.delete_shader(shader);
        }
        program
    }
}
