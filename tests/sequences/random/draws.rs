//! The player's buffers, vertex arrays, draws and queries. Every buffer has room for every draw.

use super::call::*;
use super::player::{AppVertexArray, Player, floats};
use crate::egl::Profile;
use crate::objects::*;
use glow::*;

const BUFFER_BYTES: usize = 2048;

/// The draws after which the pixels are read, so that rounding can't add up.
const UNSEEN_DRAWS: u32 = 2;

const FACTORS: [[u32; 4]; 8] = [
    [ONE, ZERO, ONE, ZERO],
    [SRC_ALPHA, ONE_MINUS_SRC_ALPHA, CONSTANT_COLOR, ONE_MINUS_CONSTANT_ALPHA],
    [SRC1_COLOR, ONE_MINUS_SRC1_COLOR, SRC1_COLOR, ONE_MINUS_SRC1_COLOR],
    [SRC1_ALPHA, ONE_MINUS_SRC1_ALPHA, ONE, ZERO],
    [CONSTANT_COLOR, SRC1_COLOR, ZERO, ONE],
    [ZERO, SRC1_COLOR, ZERO, SRC1_ALPHA],
    [ONE_MINUS_DST_COLOR, SRC1_COLOR, SRC1_ALPHA, ZERO],
    [SRC1_COLOR, ZERO, ONE_MINUS_SRC1_ALPHA, SRC1_ALPHA],
];

fn contents(slot: Slot, seed: u8) -> Vec<u8> {
    let numbers = floats::<{ BUFFER_BYTES / 2 }>(seed);
    match slot < VERTEX_BUFFERS {
        true => bytemuck::cast_slice(&numbers[..BUFFER_BYTES / 4]).into(),
        false => bytemuck::cast_slice(&numbers.map(|it| (it * 16.0) as u16)).into(),
    }
}

impl Player {
    /// What OpenGL ES adds to the names of functions that it has only through an extension.
    pub fn suffix(&self) -> &'static str {
        if self.profile == Profile::Es { "EXT" } else { "" }
    }

    fn vertex_array(&mut self) -> &mut AppVertexArray {
        let state = self.state();
        &mut state.vertex_arrays[state.vertex_array]
    }

    pub fn bind_vertex_array(&mut self, slot: Slot) {
        self.state().vertex_array = slot;
        let array = self.vertex_array();
        if array.name == 0 {
            array.name = generate("glGenVertexArrays");
        }
        gl!(glBindVertexArray(array.name));
    }

    pub fn new_buffer(&mut self, slot: Slot, name: Name, seed: u8) {
        self.delete_buffer(slot);
        let used = self.shared().buffers;
        let name = self.name(name, "glGenBuffers", "glIsBuffer", &used);
        gl! {
            glBindBuffer(COPY_WRITE_BUFFER, name);
            glBufferData(COPY_WRITE_BUFFER, BUFFER_BYTES, contents(slot, seed).as_ptr(), STATIC_DRAW);
        }
        self.shared().buffers[slot] = Some(self.object(name));
    }

    pub fn write(&mut self, slot: Slot, writing: Writing, seed: u8) {
        let Some(object) = self.shared().buffers[slot] else { return };
        let (target, bytes) = (COPY_WRITE_BUFFER, contents(slot, seed));
        gl!(glBindBuffer(target, object.name));
        match writing {
            Writing::SubData => gl!(glBufferSubData(target, 0usize, BUFFER_BYTES, bytes.as_ptr())),
            Writing::Mapping => {
                let mapping = gl!(glMapBufferRange(target, 0usize, BUFFER_BYTES, MAP_WRITE_BIT) -> *mut u8);
                unsafe { mapping.copy_from(bytes.as_ptr(), BUFFER_BYTES) };
                gl!(glUnmapBuffer(target));
            }
            Writing::Copying => {
                let source = buffer(COPY_READ_BUFFER, &bytes);
                gl! {
                    glCopyBufferSubData(COPY_READ_BUFFER, target, 0usize, 0usize, BUFFER_BYTES);
                    glDeleteBuffers(1, &source);
                }
            }
        }
    }

    /// It lives on in the vertex arrays that aren't bound, and in other contexts (OpenGL 4.6, 5.1.2).
    pub fn delete_buffer(&mut self, slot: Slot) {
        let Some(buffer) = self.shared().buffers[slot].take() else { return };
        gl!(glDeleteBuffers(1, &buffer.name));
        let array = self.vertex_array();
        array.indices.take_if(|it| *it == buffer);
        for (attribute, source) in (0u32..).zip(&mut array.attributes) {
            if source.take_if(|it| *it == buffer).is_some() {
                gl!(glDisableVertexAttribArray(attribute));
            }
        }
        self.state().blocks.iter_mut().for_each(|block| _ = block.take_if(|it| *it == buffer));
    }

    pub fn attach(&mut self, slot: Slot, attribute: u32) {
        let Some(buffer) = self.shared().buffers[slot] else { return };
        if slot >= VERTEX_BUFFERS {
            self.vertex_array().indices = Some(buffer);
            return gl!(glBindBuffer(ELEMENT_ARRAY_BUFFER, buffer.name));
        }
        gl! {
            glBindBuffer(ARRAY_BUFFER, buffer.name);
            glVertexAttribPointer(attribute, 4, FLOAT, 0u8, 48, 16 * attribute as usize);
            glVertexAttribDivisor(attribute, attribute / 2);
            glEnableVertexAttribArray(attribute);
            glBindBuffer(ARRAY_BUFFER, 0);
        }
        self.vertex_array().attributes[attribute as usize] = Some(buffer);
    }

    pub fn blend_func(&mut self, index: usize) {
        match FACTORS[index] {
            [a, b, c, d] if (a, b) == (c, d) => gl!(glBlendFunc(a, b)),
            [a, b, c, d] => gl!(glBlendFuncSeparate(a, b, c, d)),
        }
        self.state().reads_second_source = index >= 2;
    }

    /// Whether GL says what a draw gives.
    fn is_defined(&mut self, indexing: Indexing) -> bool {
        let (Some(executable), array) = (self.active(), *self.vertex_array()) else { return false };
        let state = self.state();
        let needs_second_source = state.reads_second_source && state.is_enabled.get(&BLEND) == Some(&true);
        array.attributes[0].is_some()
            && (indexing == Indexing::Arrays || array.indices.is_some())
            && match executable.fragment {
                Fragment::DualSource => true,
                _ if needs_second_source => false,
                Fragment::Block => state.blocks[executable.block_binding as usize].is_some(),
                Fragment::Textured => state.units[executable.unit as usize].is_some(),
                _ => true,
            }
    }

    pub fn draw(&mut self, submission: Submission, mode: u32, indexing: Indexing, seed: u8) {
        // No call can bind a deleted buffer again, so a polyfill that would have to displace one refuses.
        let (array, named) = (*self.vertex_array(), self.shared().buffers);
        let may_be_refused =
            array.attributes.iter().chain([&array.indices]).any(|it| it.is_some() && !named.contains(it));
        if !self.is_defined(indexing) || may_be_refused && self.state().queries != [None; 2] {
            return;
        }
        self.seen.may_be_refused = may_be_refused;
        if may_be_refused {
            self.look();
        }
        let mut rng = fastrand::Rng::with_seed(seed.into());
        let commands: [[u32; 5]; 3] =
            std::array::from_fn(|_| [rng.u32(3..8), rng.u32(1..3), rng.u32(..8), rng.u32(..6), rng.u32(..4)]);
        let column = |field: usize| commands.map(|command| command[field]);
        let [count, instances, first, base_vertex, base_instance] = commands[0];
        let (offsets, ty, suffix) =
            (column(2).map(|first| 2 * first as usize), UNSIGNED_SHORT, self.suffix());
        let named = |name: &str| format!("{name}{suffix}");
        if matches!(submission, Submission::Indirect | Submission::MultiIndirect) {
            self.write_commands(commands, indexing);
        }
        // Mesa has no multi-draw of indirect commands on OpenGL ES.
        let is_multi = submission == Submission::MultiIndirect && self.profile != Profile::Es;
        match (submission, indexing) {
            (Submission::Plain, Indexing::Arrays) => gl!(glDrawArrays(mode, first, count)),
            (Submission::Plain, _) if seed & 1 == 0 => gl!(glDrawElements(mode, count, ty, offsets[0])),
            (Submission::Plain, _) => {
                gl!(glDrawRangeElementsBaseVertex(mode, 0, 15, count, ty, offsets[0], base_vertex))
            }
            (Submission::Instanced, Indexing::Arrays) => {
                gl!(glDrawArraysInstanced(mode, first, count, instances))
            }
            (Submission::Instanced, _) => {
                gl!(glDrawElementsInstanced(mode, count, ty, offsets[0], instances))
            }
            (Submission::Bases, Indexing::Arrays) => {
                gl!([&named("glDrawArraysInstancedBaseInstance")](
                    mode,
                    first,
                    count,
                    instances,
                    base_instance
                ))
            }
            (Submission::Bases, _) => {
                let name = named("glDrawElementsInstancedBaseVertexBaseInstance");
                gl!([&name](mode, count, ty, offsets[0], instances, base_vertex, base_instance))
            }
            (Submission::Multi, Indexing::Arrays) => {
                gl!([&named("glMultiDrawArrays")](mode, &column(2), &column(0), 3))
            }
            (Submission::Multi, _) => {
                gl!([&named("glMultiDrawElementsBaseVertex")](mode, &column(0), ty, &offsets, 3, &column(3)))
            }
            (_, Indexing::Arrays) if is_multi => gl!(glMultiDrawArraysIndirect(mode, 0usize, 3, 20)),
            (_, Indexing::Elements) if is_multi => gl!(glMultiDrawElementsIndirect(mode, ty, 0usize, 3, 20)),
            (_, Indexing::Arrays) => gl!(glDrawArraysIndirect(mode, 20usize)),
            (_, Indexing::Elements) => gl!(glDrawElementsIndirect(mode, ty, 20usize)),
        }
        self.unseen_draws += 1;
        if self.unseen_draws == UNSEEN_DRAWS || may_be_refused {
            self.look();
        }
    }

    fn write_commands(&mut self, mut commands: [[u32; 5]; 3], indexing: Indexing) {
        if indexing == Indexing::Arrays {
            commands.iter_mut().for_each(|command| command.swap(3, 4));
        }
        if self.state().commands == 0 {
            self.state().commands = self.reserve("glGenBuffers");
            gl! {
                glBindBuffer(DRAW_INDIRECT_BUFFER, self.state().commands);
                glBufferData(DRAW_INDIRECT_BUFFER, size_of_val(&commands), 0usize, STATIC_DRAW);
            }
        }
        gl!(glBufferSubData(DRAW_INDIRECT_BUFFER, 0usize, size_of_val(&commands), &commands));
    }

    pub fn count(&mut self, of_samples: bool) {
        let samples = if self.profile == Profile::Es { ANY_SAMPLES_PASSED } else { SAMPLES_PASSED };
        let target = if of_samples { samples } else { PRIMITIVES_GENERATED };
        let active = &mut self.state().queries[usize::from(of_samples)];
        let Some(query) = active.take() else {
            return gl!(glBeginQuery(target, *active.insert(generate("glGenQueries"))));
        };
        let mut result = 0u32;
        gl!(glEndQuery(target); glGetQueryObjectuiv(query, QUERY_RESULT, &mut result); glDeleteQueries(1, &query));
        self.answer("the query", result);
    }
}
