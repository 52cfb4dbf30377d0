//! The meshes share one vertex buffer and the rings share one instance buffer, so each command of the
//! multi-draw needs a base vertex and a first instance.

use crate::common::scene::{self, Frame, Result, Scene};
use glfit::{Draw, DrawCommand, Feature, IndexType, Program, Shim, Source};
use glow::HasContext;
use std::f32::consts::TAU;

/// For each ring: its shape's corners, its number of instances, and its radius.
const RINGS: [(u16, u32, f32); 3] = [(3, 8, 0.28), (4, 16, 0.55), (6, 24, 0.82)];

pub struct Shapes {
    program: Program,
    vertex_array: glow::VertexArray,
    commands: Vec<DrawCommand>,
}

impl Scene for Shapes {
    const FEATURES: &[Feature] =
        &[Feature::DrawParameters, Feature::BaseVertex, Feature::BaseInstance, Feature::MultiDraw];

    fn new(shim: &Shim) -> Result<Self> {
        let (mut vertices, mut places, mut commands) = (Vec::new(), Vec::new(), Vec::new());
        for (corners, instances, radius) in RINGS {
            let first_instance = places.len() as u32;
            let command = DrawCommand::new(0..3 * u32::from(corners - 2)).base_vertex(vertices.len() as i32);
            commands.push(command.instances(first_instance..first_instance + instances));
            let angles = (0..corners).map(|corner| TAU * f32::from(corner) / f32::from(corners));
            vertices.extend(angles.map(|angle| [angle.sin(), angle.cos()]));
            places.extend((0..instances).map(|instance| [radius, TAU * instance as f32 / instances as f32]));
        }
        let vertex_array = scene::vertex_array(shim)?;
        scene::attribute(shim, 0, 0, &vertices)?;
        scene::attribute(shim, 1, 1, &places)?;
        // The start of this fan serves each shape.
        scene::buffer(shim, glow::ELEMENT_ARRAY_BUFFER, &[[0_u16, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 5]])?;
        let program =
            shim.program(&[Source::wgsl(include_str!("../../shaders/examples/instancing.wgsl"))])?;
        Ok(Self { program, vertex_array, commands })
    }

    fn draw(&mut self, shim: &Shim, frame: &Frame) -> Result {
        // SAFETY: a shim's context is current.
        unsafe {
            shim.gl().clear_color(0.09, 0.10, 0.13, 1.0);
            shim.gl().bind_vertex_array(Some(self.vertex_array));
        }
        shim.clear(glow::COLOR_BUFFER_BIT);
        shim.set_immediates(&self.program, bytemuck::bytes_of(&[frame.aspect(), frame.seconds]))?;
        // SAFETY: the commands were made for the buffers of this vertex array.
        Ok(unsafe {
            shim.draw(&self.program, &Draw::multi(glow::TRIANGLES, Some(IndexType::U16), &self.commands))
        }?)
    }
}
