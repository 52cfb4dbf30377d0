//! The particles read the depth behind them, to fade out before they cut into the ground, and the
//! colour behind them, to blend as an image editor does. From left to right the plumes use multiply,
//! screen, overlay and difference.

use crate::common::scene::{self, Frame, Result, Scene};
use glfit::{Draw, Feature, Program, Shim, Source};
use glow::HasContext;

const PARTICLES: u32 = 4 * 10;

pub struct Particles {
    ground: Program,
    particles: Program,
    vertex_array: glow::VertexArray,
}

impl Scene for Particles {
    const FEATURES: &[Feature] = &[Feature::FramebufferFetch, Feature::DepthStencilFetch];

    fn new(shim: &Shim) -> Result<Self> {
        let ground = shim.program(&[
            Source::vertex(include_str!("../../shaders/examples/ground.vert")),
            Source::fragment(include_str!("../../shaders/examples/colour.frag")),
        ])?;
        let particles = shim.program(&[
            Source::vertex(include_str!("../../shaders/examples/soft_particles.vert")),
            Source::fragment(include_str!("../../shaders/examples/soft_particles.frag")),
        ])?;
        Ok(Self { ground, particles, vertex_array: scene::vertex_array(shim)? })
    }

    fn draw(&mut self, shim: &Shim, frame: &Frame) -> Result {
        let gl = shim.gl();
        let squares = |count| Draw::arrays(glow::TRIANGLE_STRIP, 0..4).instances(0..count);
        // SAFETY: a shim's context is current, and each uniform is set with its program in use.
        unsafe {
            for program in [&self.ground, &self.particles] {
                shim.use_program(program);
                gl.uniform_1_f32(shim.uniform_location(program, "aspect").as_ref(), frame.aspect());
                gl.uniform_1_f32(shim.uniform_location(program, "seconds").as_ref(), frame.seconds);
            }
            gl.bind_vertex_array(Some(self.vertex_array));
            gl.clear_color(0.36, 0.48, 0.64, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            gl.enable(glow::DEPTH_TEST);
            shim.draw(&self.ground, &squares(24 * 12))?;
            gl.depth_mask(false);
            shim.draw(&self.particles, &squares(PARTICLES))?;
            gl.depth_mask(true);
            gl.disable(glow::DEPTH_TEST);
        }
        Ok(())
    }
}
