//! One buffer is the compute shader's storage and the draw's instances, so the stars never leave the GPU.

use crate::common::scene::{self, Frame, Result, Scene};
use glfit::reflection::BlockKind;
use glfit::{Draw, Feature, Options, Program, Shim, Source, Stage};
use glow::HasContext;

const STARS: u32 = 6000;
const SHADER: &str = include_str!("../../shaders/examples/galaxy.wgsl");
/// The longest step in seconds over which an orbit stays round.
const LONGEST_STEP: f32 = 0.05;

pub struct Galaxy {
    advance: Program,
    show: Program,
    stars: glow::Buffer,
    vertex_array: glow::VertexArray,
    seconds: Option<f32>,
}

/// The place and the velocity of a star in the bar, on a circular orbit.
fn star(number: u32) -> [f32; 4] {
    let [along, one, other] = [1, 2, 3].map(|salt| {
        let mix = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
        (mix(mix(mix(4 * number + salt))) >> 8) as f32 / (1 << 23) as f32 - 1.0
    });
    let (radius, angle) = (along * (0.4 + 0.6 * along.abs()), 1.6 * one * other * other.abs());
    let (turn, [x, y]) =
        (0.5 / (radius * radius + 0.04).sqrt(), [radius * angle.cos(), radius * angle.sin()]);
    [x, y, -turn * y, turn * x]
}

impl Galaxy {
    fn advance(&self, shim: &Shim, step: f32) -> Result {
        shim.bind_block_buffer(BlockKind::Storage, 0, Some(self.stars))?;
        shim.set_immediates(&self.advance, bytemuck::bytes_of(&[1.0, step]))?;
        // SAFETY: the shader stops at the end of its array.
        unsafe { shim.dispatch(&self.advance, [STARS.div_ceil(64), 1, 1]) }?;
        shim.memory_barrier(glow::SHADER_STORAGE_BARRIER_BIT | glow::VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
        Ok(())
    }
}

impl Scene for Galaxy {
    const FEATURES: &[Feature] = &[Feature::Compute];

    fn new(shim: &Shim) -> Result<Self> {
        let link = |entry_points: &[(Stage, &str)]| {
            let entry_points = entry_points.iter().map(|(stage, name)| (*stage, name.to_string())).collect();
            shim.program_with(
                &[Source::wgsl(SHADER)],
                &Options::default().with(|it| it.entry_points = entry_points),
            )
        };
        let advance = link(&[(Stage::Compute, "advance")])?;
        let show = link(&[(Stage::Vertex, "vertex"), (Stage::Fragment, "fragment")])?;
        let vertex_array = scene::vertex_array(shim)?;
        scene::attribute(shim, 0, 0, &[[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]])?;
        let stars = scene::buffer(shim, glow::ARRAY_BUFFER, &Vec::from_iter((0..STARS).map(star)))?;
        // SAFETY: a shim's context is current, and the stars' buffer is bound.
        unsafe {
            shim.gl().vertex_attrib_pointer_f32(1, 2, glow::FLOAT, false, 16, 0);
            shim.gl().enable_vertex_attrib_array(1);
            shim.gl().vertex_attrib_divisor(1, 1);
        }
        let galaxy = Self { advance, show, stars, vertex_array, seconds: None };
        // The first picture already has arms.
        (0..80).try_for_each(|_| galaxy.advance(shim, LONGEST_STEP))?;
        Ok(galaxy)
    }

    fn draw(&mut self, shim: &Shim, frame: &Frame) -> Result {
        let step = self.seconds.replace(frame.seconds).map_or(0.0, |last| (frame.seconds - last) / 4.0);
        self.advance(shim, step.clamp(0.0, LONGEST_STEP))?;
        let gl = shim.gl();
        shim.set_immediates(&self.show, bytemuck::bytes_of(&[frame.aspect(), 0.0]))?;
        // SAFETY: a shim's context is current, and the vertex array has four corners and so many stars.
        unsafe {
            gl.clear_color(0.04, 0.04, 0.08, 1.0);
            shim.clear(glow::COLOR_BUFFER_BIT);
            gl.bind_vertex_array(Some(self.vertex_array));
            gl.enable(glow::BLEND);
            gl.blend_func(glow::ONE, glow::ONE);
            let drawn = shim.draw(&self.show, &Draw::arrays(glow::TRIANGLE_STRIP, 0..4).instances(0..STARS));
            gl.disable(glow::BLEND);
            Ok(drawn?)
        }
    }
}
