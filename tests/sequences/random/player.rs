//! Makes a sequence's calls, and keeps the little that an app must know to stay within what GL defines.

use super::call::*;
use crate::egl::{Context, Profile, Surface};
use crate::loader::is_wrapped;
use crate::objects::*;
use glow::*;
use std::collections::BTreeMap;

/// What the app can observe of one call.
#[derive(Default)]
pub struct Seen {
    pub error: u32,
    pub answer: String,
    pub pixels: Vec<[u8; 4]>,
    /// Whether this is a draw that polyfills may refuse. They may not draw it wrongly.
    pub may_be_refused: bool,
}

/// An object's name, and a number that no other object has had.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Object {
    pub name: u32,
    pub identity: usize,
}

/// What a linked program runs.
#[derive(Clone, Copy)]
pub struct Executable {
    pub object: Object,
    pub fragment: Fragment,
    pub block_binding: u32,
    pub unit: u32,
}

#[derive(Clone, Copy)]
pub struct AppProgram {
    pub object: Object,
    /// Unless its last link failed.
    pub executable: Option<Executable>,
}

#[derive(Default)]
pub struct Shared {
    pub programs: [Option<AppProgram>; PROGRAMS],
    pub stages: [Option<Executable>; STAGES],
    pub buffers: [Option<Object>; BUFFERS],
    pub textures: [Option<Object>; TEXTURES],
    /// The names that contexts have for their own use, by the function that made them.
    pub reserved: Vec<(&'static str, u32)>,
}

#[derive(Clone, Copy, Default)]
pub struct AppVertexArray {
    pub name: u32,
    pub attributes: [Option<Object>; 3],
    pub indices: Option<Object>,
}

#[derive(Default)]
pub struct State {
    pub in_use: Option<Executable>,
    /// Whether another context has changed a program. That shows here once it is bound again (OpenGL 4.6, 5.3.3).
    pub has_stale_programs: bool,
    pub pipeline: u32,
    pub pipeline_stages: Option<[Executable; 2]>,
    pub vertex_arrays: [AppVertexArray; VERTEX_ARRAYS],
    pub vertex_array: Slot,
    pub blocks: [Option<Object>; 3],
    pub units: [Option<Object>; 3],
    pub unit: u32,
    /// The buffer of indirect commands.
    pub commands: u32,
    pub framebuffer: u32,
    pub target: u32,
    /// The size of the texture that is drawn to, unless the window is.
    pub target_size: Option<[i32; 2]>,
    pub is_enabled: BTreeMap<u32, bool>,
    pub reads_second_source: bool,
    /// The channels that aren't written.
    pub masked: u8,
    pub queries: [Option<u32>; 2],
}

pub struct Player {
    pub profile: Profile,
    contexts: [Option<Context>; CONTEXTS],
    pub surfaces: [Surface; SURFACES],
    pub states: [State; CONTEXTS],
    groups: [Shared; 2],
    pub current: Slot,
    pub surface: Slot,
    identities: usize,
    pub unseen_draws: u32,
    pub looks: u8,
    pub seen: Seen,
}

impl Player {
    /// What each call gave, and then a last look at the pixels.
    pub fn play(profile: Profile, calls: &[Call]) -> Vec<Seen> {
        let mut player = Self {
            profile,
            contexts: Default::default(),
            surfaces: [
                Surface::new(8, 8, [16, 16]),
                Surface::new(8, 0, [12, 20]),
                Surface::new(8, 8, [24, 10]),
            ],
            states: Default::default(),
            groups: Default::default(),
            current: 0,
            surface: 0,
            identities: 0,
            unseen_draws: 0,
            looks: 0,
            seen: Seen::default(),
        };
        player.enter(0, 0);
        let make = |call: &Call| {
            player.make(*call);
            player.has_failed();
            std::mem::take(&mut player.seen)
        };
        let seen = calls.iter().chain([&Call::Look]).map(make).collect();
        player.destroy(usize::from(player.current == 0), true);
        seen
    }

    fn make(&mut self, call: Call) {
        match call {
            Call::Switch(context, surface) => {
                self.look();
                self.enter(context, surface);
            }
            Call::Destroy(context, tells) => self.destroy(context, tells),
            Call::Link(slot, vertex, fragment, fault) => self.link(slot, vertex, fragment, fault),
            Call::CopyBinary(from, to) => self.copy_binary(from, to),
            Call::Use(slot) => self.use_program(slot),
            Call::DeleteProgram(slot) => self.delete_program(slot),
            Call::Set(uniform, seed) => self.set_in_use(uniform, seed),
            Call::SetByName(slot, uniform, seed) => {
                let executable = self.shared().programs[slot].and_then(|it| it.executable);
                executable.into_iter().for_each(|it| self.set_by_name(it, uniform, seed));
            }
            Call::AskProgram(slot) => self.ask_program(slot),
            Call::NewStage(slot, vertex, fragment) => self.new_stage(slot, vertex, fragment),
            Call::UseStages(vertex, fragment) => self.use_stages([vertex, fragment]),
            Call::SetInStage(slot, uniform, seed) => {
                self.shared().stages[slot].into_iter().for_each(|it| self.set_by_name(it, uniform, seed))
            }
            Call::DeletePipeline => self.delete_pipeline(),
            Call::NewBuffer(slot, name, seed) => self.new_buffer(slot, name, seed),
            Call::Write(slot, writing, seed) => self.write(slot, writing, seed),
            Call::DeleteBuffer(slot) => self.delete_buffer(slot),
            Call::BindVertexArray(slot) => self.bind_vertex_array(slot),
            Call::DeleteVertexArray(slot) => {
                gl!(glDeleteVertexArrays(1, &std::mem::take(&mut self.state().vertex_arrays[slot]).name));
                self.bind_vertex_array(self.states[self.current].vertex_array);
            }
            Call::Attach(slot, attribute) => self.attach(slot, attribute),
            Call::BindBlock(slot, point) => {
                let buffer = self.shared().buffers[slot];
                gl!(glBindBufferBase(UNIFORM_BUFFER, point, buffer.map_or(0, |it| it.name)));
                self.state().blocks[point as usize] = buffer;
            }
            Call::NewTexture(slot, name, seed) => self.new_texture(slot, name, seed),
            Call::BindTexture(unit, slot) => self.bind_texture(unit, slot),
            Call::DeleteTexture(slot) => self.delete_texture(slot),
            Call::DrawToWindow => self.draw_to_window(),
            Call::DrawToTexture(seed, is_new) => self.draw_to_texture(seed, is_new),
            Call::Toggle(capability, is_on) => {
                gl!([if is_on { "glEnable" } else { "glDisable" }](capability as u32));
                self.state().is_enabled.insert(capability as u32, is_on);
            }
            Call::BlendFunc(index) => self.blend_func(index),
            Call::BlendEquation(index) => {
                gl!(glBlendEquation(
                    [FUNC_ADD, FUNC_ADD, FUNC_ADD, FUNC_SUBTRACT, FUNC_REVERSE_SUBTRACT, MAX][index]
                ))
            }
            Call::ColourMask(bits) => {
                self.state().masked = !bits & 15;
                gl!(glColorMask(bits & 1, bits >> 1 & 1, bits >> 2 & 1, bits >> 3 & 1));
            }
            Call::Viewport(seed) => {
                gl!(glViewport(i32::from(seed % 8) - 4, i32::from(seed / 8 % 8) - 4, 20, 14))
            }
            Call::Draw(submission, mode, indexing, seed) => {
                self.draw(submission, mode as u32, indexing, seed)
            }
            Call::Count(of_samples) => self.count(of_samples),
            Call::AskState => self.ask_state(),
            Call::Look => self.look(),
        }
    }

    pub fn state(&mut self) -> &mut State {
        &mut self.states[self.current]
    }

    pub fn shared(&mut self) -> &mut Shared {
        &mut self.groups[self.current / 2]
    }

    /// The other context of the current one's share group.
    pub fn sibling(&mut self) -> Option<&mut State> {
        self.states.get_mut(self.current ^ 1)
    }

    pub fn object(&mut self, name: u32) -> Object {
        self.identities += 1;
        Object { name, identity: self.identities }
    }

    /// Takes GL's error, of which the first is kept.
    pub fn has_failed(&mut self) -> bool {
        let error = error();
        if self.seen.error == NO_ERROR {
            self.seen.error = error;
        }
        error != NO_ERROR
    }

    pub fn answer(&mut self, question: &str, answer: impl std::fmt::Debug) {
        self.seen.answer += &format!("{question}: {answer:?}; ");
    }

    /// A name for a buffer or a texture. `used` has the slots of that kind.
    pub fn name(&mut self, name: Name, generator: &'static str, test: &str, used: &[Option<Object>]) -> u32 {
        let (Name::Chosen(nth), true) = (name, self.profile != Profile::Core) else {
            return generate(generator);
        };
        let reserved = &self.shared().reserved;
        let is_free = |name: &u32| {
            !used.iter().flatten().any(|it| it.name == *name) && !reserved.contains(&(generator, *name))
        };
        let name = (1..).filter(is_free).nth(nth).unwrap();
        self.answer(test, gl!([test](name) -> u8));
        name
    }

    /// A shared object that the current context keeps to itself.
    pub fn reserve(&mut self, generator: &'static str) -> u32 {
        let name = generate(generator);
        self.shared().reserved.push((generator, name));
        name
    }

    fn enter(&mut self, context: Slot, surface: Slot) {
        let is_new = self.contexts[context].is_none();
        if is_new {
            let sibling = self.contexts.get(context ^ 1).and_then(Option::as_ref);
            self.contexts[context] = Some(Context::new(self.profile, sibling));
        }
        self.contexts[context].as_ref().unwrap().enter(Some(&self.surfaces[surface]));
        (self.current, self.surface) = (context, surface);
        if is_new {
            gl!(glScissor(2, 3, 9, 6); glBlendColor(0.5f32, 0.25f32, 0.5f32, 0.75f32));
            self.bind_vertex_array(0);
        }
        if std::mem::take(&mut self.state().has_stale_programs) {
            self.bind_programs_again();
        }
        self.avoid_zombie_shaders();
        self.start_picture();
    }

    fn destroy(&mut self, slot: Slot, tells: bool) {
        let Some(context) = self.contexts[slot].take_if(|_| slot != self.current) else { return };
        let (current, surface) = (self.current, self.surface);
        self.look();
        if self.contexts.get(slot ^ 1).is_some_and(Option::is_some) {
            self.enter(slot ^ 1, surface);
            self.release_textures();
            self.release_executables();
        }
        let raw = context.raw;
        drop(context);
        if tells && is_wrapped() {
            glfit::intercept::forget_context(raw as _);
        }
        self.enter(current, surface);
        self.states[slot] = State::default();
        if self.contexts.get(slot ^ 1).is_none_or(Option::is_none) {
            self.groups[slot / 2] = Shared::default();
        }
    }

    /// The state that polyfills change, and must put back.
    fn ask_state(&mut self) {
        let factors = [BLEND_SRC_RGB, BLEND_DST_RGB, BLEND_SRC_ALPHA, BLEND_DST_ALPHA, BLEND_EQUATION_RGB];
        let others = [VIEWPORT, SCISSOR_BOX, COLOR_WRITEMASK, DEPTH_WRITEMASK, DEPTH_FUNC, ACTIVE_TEXTURE];
        let switches = [BLEND, DEPTH_TEST, STENCIL_TEST, SCISSOR_TEST, CULL_FACE, RASTERIZER_DISCARD];
        for name in factors.into_iter().chain(others).chain(switches).chain([SAMPLER_BINDING, READ_BUFFER]) {
            self.answer(&format!("{name:#x}"), integers(name));
        }
        let name = |object: Option<Object>| object.map_or(0, |it| it.name);
        let state = self.state();
        let array = state.vertex_arrays[state.vertex_array];
        let framebuffer = state.target_size.map_or(0, |_| state.framebuffer);
        for (binding, expected) in [
            (CURRENT_PROGRAM, name(state.in_use.map(|it| it.object))),
            (PROGRAM_PIPELINE_BINDING, state.pipeline),
            (VERTEX_ARRAY_BINDING, array.name),
            (ELEMENT_ARRAY_BUFFER_BINDING, name(array.indices)),
            (DRAW_INDIRECT_BUFFER_BINDING, state.commands),
            (TEXTURE_BINDING_2D, name(state.units[state.unit as usize])),
            (DRAW_FRAMEBUFFER_BINDING, framebuffer),
            (READ_FRAMEBUFFER_BINDING, framebuffer),
            (TRANSFORM_FEEDBACK_BUFFER_BINDING, 0),
            (ARRAY_BUFFER_BINDING, 0),
        ] {
            self.answer(&format!("{binding:#x} is the app's"), integers(binding)[0] as u32 == expected);
        }
        for (attribute, buffer) in (0u32..).zip(array.attributes) {
            let (mut values, mut offset) = ([0u32; 4], 0usize);
            gl! {
                glGetVertexAttribiv(attribute, VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &mut values[0]);
                glGetVertexAttribiv(attribute, VERTEX_ATTRIB_ARRAY_ENABLED, &mut values[1]);
                glGetVertexAttribiv(attribute, VERTEX_ATTRIB_ARRAY_DIVISOR, &mut values[2]);
                glGetVertexAttribiv(attribute, VERTEX_ATTRIB_ARRAY_STRIDE, &mut values[3]);
                glGetVertexAttribPointerv(attribute, VERTEX_ATTRIB_ARRAY_POINTER, &mut offset);
            }
            self.answer("attribute", (values[0] == name(buffer), &values[1..], offset));
        }
    }
}

/// Numbers from 0 to 1.
pub fn floats<const N: usize>(seed: u8) -> [f32; N] {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    std::array::from_fn(|_| f32::from(rng.u8(..64)) / 64.0)
}
