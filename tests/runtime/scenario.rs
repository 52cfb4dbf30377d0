//! A seeded draw of overlapping primitives, under seeded state.

use crate::common::scene::{buffer, vertex_array};
use crate::rig::{Rig, SIZE};
use fastrand::Rng;
use glfit::{BlendFactors, Draw, DrawCommand, DrawError, Feature, IndexType, Program};
use glow::*;

const VERTICES: u32 = 24;
#[rustfmt::skip]
const FACTORS: [u32; 15] = [
    ZERO, ONE, SRC_COLOR, ONE_MINUS_SRC_COLOR, SRC_ALPHA, ONE_MINUS_SRC_ALPHA, DST_COLOR, ONE_MINUS_DST_COLOR,
    DST_ALPHA, ONE_MINUS_DST_ALPHA, CONSTANT_COLOR, ONE_MINUS_CONSTANT_COLOR, CONSTANT_ALPHA,
    ONE_MINUS_CONSTANT_ALPHA, SRC_ALPHA_SATURATE,
];
const SECOND_FACTORS: [u32; 4] = [SRC1_COLOR, ONE_MINUS_SRC1_COLOR, SRC1_ALPHA, ONE_MINUS_SRC1_ALPHA];

/// What a scenario may use.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub second_source: bool,
    /// What OpenGL 2.1 and ES 2.0 lack: instancing, restart, and any format but RGBA8.
    pub modern: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Submission {
    Single,
    Multi,
    /// As `Multi`, on a context that has no indirect draws.
    Indirect,
}

#[derive(Debug)]
pub struct Scenario {
    pub seed: u64,
    pub format: u32,
    /// Whether the colour buffer is a texture.
    pub is_texture: bool,
    /// Whether an occlusion query is active, where the context counts samples.
    pub is_counted: bool,
    scope: Scope,
    mode: u32,
    indices: Option<IndexType>,
    restarts: bool,
    submission: Submission,
    commands: Vec<DrawCommand>,
    blend: Option<(BlendFactors, [u32; 2])>,
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

impl Scenario {
    pub fn new(seed: u64, scope: Scope) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let types = [None, Some(IndexType::U8), Some(IndexType::U16), Some(IndexType::U32)];
        let indices = pick(rng, &types[..if scope.modern { 4 } else { 3 }]);
        let submission = pick(rng, &[Submission::Single, Submission::Multi, Submission::Indirect]);
        let commands = (0..if submission == Submission::Single { 1 } else { 2 }).map(|_| {
            let (first, first_instance) = (rng.u32(0..8), pick(rng, &[0, 0, 1, 5]));
            let mut command = DrawCommand::new(first..first + pick(rng, &[0, 5, 6, 6, 7, 7, 8, 9]));
            if scope.modern {
                command = command.instances(first_instance..first_instance + pick(rng, &[1, 1, 2, 3]));
            }
            command.base_vertex(indices.map_or(0, |_| pick(rng, &[0, 0, 3, -1, -4])))
        });
        let commands = commands.collect();
        let mut factors = [0; 4].map(|_| pick(rng, &FACTORS));
        if scope.second_source {
            (0..3).for_each(|_| factors[pick(rng, &[0, 1, 1, 2, 3])] = pick(rng, &SECOND_FACTORS));
        }
        // OpenGL ES takes it as a destination factor only with dual-source blending.
        for factor in factors.iter_mut().skip(1).step_by(2).filter(|_| !scope.second_source) {
            *factor = if *factor == SRC_ALPHA_SATURATE { ONE } else { *factor };
        }
        let [source_rgb, destination_rgb, source_alpha, destination_alpha] = factors;
        let equations = [FUNC_ADD, FUNC_ADD, FUNC_ADD, FUNC_SUBTRACT, FUNC_REVERSE_SUBTRACT, MIN, MAX];
        let blend = (
            BlendFactors { source_rgb, destination_rgb, source_alpha, destination_alpha },
            [pick(rng, &equations), pick(rng, &equations)],
        );
        let modes = [
            TRIANGLES,
            TRIANGLES,
            TRIANGLE_STRIP,
            TRIANGLE_STRIP,
            TRIANGLE_FAN,
            TRIANGLE_FAN,
            POINTS,
            LINES,
            LINE_STRIP,
            LINE_LOOP,
        ];
        Self {
            seed,
            format: if scope.modern {
                pick(rng, &[RGBA8, RGBA32F, RGBA32F, RGBA16F, SRGB8_ALPHA8, RGB8])
            } else {
                RGBA8
            },
            is_texture: rng.bool(),
            is_counted: rng.u8(..4) == 0,
            scope,
            mode: pick(rng, &modes),
            indices,
            restarts: scope.modern && indices.is_some() && rng.bool(),
            submission,
            commands,
            blend: (rng.u8(..8) < if scope.second_source { 7 } else { 3 }).then_some(blend),
        }
    }

    /// Sets the vertex arrays and all per-fragment state, and returns the element buffer's contents.
    pub fn set_up(&self, rig: &Rig) -> Vec<u8> {
        let rng = &mut Rng::with_seed(!self.seed);
        self.set_fragment_state(rig, rng);
        if self.scope.modern {
            vertex_array(&rig.shim).unwrap();
        }
        self.set_attributes(rig, rng);
        let size = self.indices.map_or(1, IndexType::size);
        // The least index is as large as the most negative base vertex.
        let mut index =
            || if self.restarts && rng.u8(..7) == 0 { u32::MAX } else { rng.u32(4..VERTICES - 3) };
        let bytes: Vec<u8> = (0..20).flat_map(|_| index().to_le_bytes().into_iter().take(size)).collect();
        buffer(&rig.shim, ELEMENT_ARRAY_BUFFER, &bytes).unwrap();
        let gl = rig.gl();
        unsafe {
            let has_index = rig.shim.caps().glsl().at_least(140, u16::MAX);
            let switch = if has_index { PRIMITIVE_RESTART } else { PRIMITIVE_RESTART_FIXED_INDEX };
            if has_index {
                let set: unsafe extern "system" fn(u32) =
                    std::mem::transmute(rig.loader()(c"glPrimitiveRestartIndex"));
                set(u32::MAX >> (32 - 8 * size));
            }
            if self.restarts { gl.enable(switch) } else { gl.disable(switch) }
        }
        if self.is_indirect(rig) {
            let words = self.commands.iter().flat_map(|it| match self.indices {
                Some(_) => {
                    [it.count, it.instances, it.first as u32, it.base_vertex as u32, it.first_instance, 9]
                }
                None => [it.count, it.instances, it.first as u32, it.first_instance, 9, 9],
            });
            buffer(&rig.shim, DRAW_INDIRECT_BUFFER, &[9].into_iter().chain(words).collect::<Vec<u32>>())
                .unwrap();
        }
        bytes
    }

    fn is_indirect(&self, rig: &Rig) -> bool {
        self.submission == Submission::Indirect && rig.shim.caps().has(Feature::DrawIndirect)
    }

    fn set_attributes(&self, rig: &Rig, rng: &mut Rng) {
        let gl = rig.gl();
        // Whole sixteenths of a pixel, so that no rasteriser rounds them.
        let place = |rng: &mut Rng| (rng.i32(-16 * SIZE / 2..=16 * SIZE / 2) * 2) as f32 / (16 * SIZE) as f32;
        // OpenGL and OpenGL ES clip wide points differently, so their centres stay in view, and
        // OpenGL 2.1 breaks ties in its own way, so they stay off the pixels' edges.
        let (reach, nudge) = if self.mode == POINTS { (0.375, 0.003) } else { (1.0, 0.0) };
        // Elements before the first let a small negative base vertex be reached by pointers.
        let spare = pick(rng, &[0, 2]);
        let interleaved: Vec<[f32; 7]> = (0..VERTICES + spare)
            .map(|_| {
                std::array::from_fn(
                    |i| if i < 3 { reach * place(rng) + nudge } else { 1.4 * rng.f32() - 0.2 },
                )
            })
            .collect();
        let packed: Vec<[u8; 4]> = (0..VERTICES + spare).map(|_| rng.u32(..).to_le_bytes()).collect();
        let instanced: Vec<[f32; 3]> =
            (0..8).map(|_| [place(rng) / 4.0, place(rng) / 4.0, rng.f32()]).collect();
        let spare = spare as i32;
        unsafe {
            buffer(&rig.shim, ARRAY_BUFFER, interleaved.as_flattened()).unwrap();
            gl.vertex_attrib_pointer_f32(0, 3, FLOAT, false, 28, 28 * spare);
            gl.vertex_attrib_pointer_f32(1, 4, FLOAT, false, 28, 28 * spare + 12);
            buffer(&rig.shim, ARRAY_BUFFER, packed.as_flattened()).unwrap();
            gl.vertex_attrib_pointer_f32(2, 4, UNSIGNED_BYTE, true, 0, 4 * spare);
            (0..3).for_each(|location| gl.enable_vertex_attrib_array(location));
            gl.vertex_attrib_1_f32(4, 1.0);
            if self.scope.modern {
                buffer(&rig.shim, ARRAY_BUFFER, instanced.as_flattened()).unwrap();
                for (location, size, offset, divisor) in [(3, 2, 0, 1), (4, 1, 8, 2)] {
                    gl.vertex_attrib_pointer_f32(location, size, FLOAT, false, 12, offset);
                    gl.vertex_attrib_divisor(location, divisor);
                    gl.enable_vertex_attrib_array(location);
                }
            }
        }
    }

    fn set_fragment_state(&self, rig: &Rig, rng: &mut Rng) {
        let gl = rig.gl();
        let comparisons = [ALWAYS, ALWAYS, LESS, LEQUAL, GREATER, GEQUAL, NOTEQUAL];
        let operations = [KEEP, ZERO, REPLACE, INCR, INCR_WRAP, DECR, DECR_WRAP, INVERT];
        unsafe {
            let switch = |capability, on| if on { gl.enable(capability) } else { gl.disable(capability) };
            switch(DEPTH_TEST, rng.bool());
            gl.depth_func(pick(rng, &[ALWAYS, LESS, GREATER]));
            gl.depth_mask(rng.u8(..4) != 0);
            switch(STENCIL_TEST, rng.bool());
            for face in [FRONT, BACK] {
                gl.stencil_func_separate(
                    face,
                    pick(rng, &comparisons),
                    rng.i32(1..6),
                    pick(rng, &[!0, 0xff, 7]),
                );
                gl.stencil_op_separate(
                    face,
                    pick(rng, &operations),
                    pick(rng, &operations),
                    pick(rng, &operations),
                );
                gl.stencil_mask_separate(face, pick(rng, &[!0, 0xff, 0x33, 0]));
            }
            switch(CULL_FACE, rng.u8(..4) == 0);
            gl.front_face(pick(rng, &[CW, CCW]));
            switch(SCISSOR_TEST, rng.u8(..4) == 0);
            gl.scissor(rng.i32(-2..6), rng.i32(-2..6), 17, 19);
            let [x, y, width, height] =
                pick(rng, &[[0, 0, SIZE, SIZE], [0, 0, SIZE, SIZE], [6, -6, SIZE / 2, 2 * SIZE]]);
            gl.viewport(x, y, width, height);
            let [red, green, blue, alpha] = [0; 4].map(|_| rng.u8(..6) != 0);
            gl.color_mask(red, green, blue, alpha);
            gl.blend_color(rng.f32(), rng.f32(), rng.f32(), rng.f32());
            switch(BLEND, self.blend.is_some());
            if let Some((factors, [rgb, alpha])) = self.blend {
                rig.shim.blend_func(factors).unwrap();
                gl.blend_equation_separate(rgb, alpha);
            }
            if !rig.shim.caps().glsl().es {
                gl.enable(PROGRAM_POINT_SIZE);
                gl.enable(FRAMEBUFFER_SRGB);
            }
        }
    }

    /// Undoes the state that would keep a clear from reaching everything.
    pub fn unmask(rig: &Rig) {
        let gl = rig.gl();
        unsafe {
            gl.disable(SCISSOR_TEST);
            gl.color_mask(true, true, true, true);
            gl.depth_mask(true);
            gl.stencil_mask(!0);
        }
    }

    pub fn draw(&self, rig: &Rig, program: &Program, index_bytes: &[u8]) -> Result<(), DrawError> {
        let DrawCommand { first, count, base_vertex, first_instance, instances } = self.commands[0];
        let range = first as u32..first as u32 + count;
        let mut draw = match self.submission {
            _ if self.is_indirect(rig) => Draw::indirect(self.mode, self.indices, 4, 2, 24),
            Submission::Multi | Submission::Indirect => Draw::multi(self.mode, self.indices, &self.commands),
            Submission::Single => match self.indices {
                Some(ty) => Draw::indexed(self.mode, ty, range).base_vertex(base_vertex),
                None => Draw::arrays(self.mode, range),
            }
            .instances(first_instance..first_instance + instances),
        };
        if !rig.shim.caps().glsl().at_least(0, 300) {
            draw = draw.index_copy(index_bytes);
        }
        unsafe { rig.shim.draw(program, &draw) }
    }
}
