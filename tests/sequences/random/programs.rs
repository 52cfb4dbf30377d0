//! The player's programs, pipelines and uniforms.

use super::call::*;
use super::player::{AppProgram, Executable, Object, Player, floats};
use super::shaders;
use crate::objects::*;
use glow::*;
use std::collections::BTreeSet;

impl Executable {
    /// With the bindings that the shaders give.
    fn new(object: Object, fragment: Fragment) -> Self {
        Self { object, fragment, block_binding: 1, unit: 1 }
    }
}

impl Player {
    fn program(&mut self, slot: Slot) -> Object {
        let made = self.shared().programs[slot].map(|it| it.object);
        made.unwrap_or_else(|| self.object(gl!(glCreateProgram() -> u32)))
    }

    pub fn link(&mut self, slot: Slot, vertex: Vertex, fragment: Fragment, fault: Fault) {
        let object @ Object { name, .. } = self.program(slot);
        let (mut attached, mut len) = ([0u32; 4], 0u32);
        gl!(glGetAttachedShaders(name, 4, &mut len, &mut attached));
        attached[..len as usize].iter().for_each(|shader| gl!(glDetachShader(name, *shader)));
        attach(name, VERTEX_SHADER, &shaders::vertex(self.profile, vertex));
        attach(name, FRAGMENT_SHADER, &shaders::fragment(self.profile, fragment, fault));
        gl!(glLinkProgram(name));
        self.was_linked(slot, object, fragment);
    }

    pub fn copy_binary(&mut self, from: Slot, to: Slot) {
        let Some(source) = self.shared().programs[from].and_then(|it| it.executable) else { return };
        // Mesa's binary keeps the bindings that the app has set, where OpenGL 4.6, 7.5 starts them afresh.
        if (source.block_binding, source.unit) != (1, 1) {
            return;
        }
        let mut binary = vec![0u8; program_integer(source.object.name, PROGRAM_BINARY_LENGTH) as usize];
        let (mut len, mut format) = (0u32, 0u32);
        gl!(glGetProgramBinary(
            source.object.name,
            binary.len() as u32,
            &mut len,
            &mut format,
            binary.as_mut_ptr()
        ));
        let object = self.program(to);
        gl!(glProgramBinary(object.name, format, binary.as_ptr(), len));
        self.was_linked(to, object, source.fragment);
    }

    /// A program in use takes its new executable at once, and keeps its old one if the link failed (OpenGL 4.6, 7.3).
    fn was_linked(&mut self, slot: Slot, object: Object, fragment: Fragment) {
        let is_linked = program_integer(object.name, LINK_STATUS) == 1;
        self.answer("linked", is_linked);
        let executable = is_linked.then_some(Executable::new(object, fragment));
        self.shared().programs[slot] = Some(AppProgram { object, executable });
        executable.into_iter().for_each(|new| self.changed(new));
        self.sibling().into_iter().for_each(|it| it.has_stale_programs = true);
    }

    /// Notes the new state of a program wherever it is kept.
    fn changed(&mut self, new: Executable) {
        let update = |old: &mut Executable| *old = if old.object == new.object { new } else { *old };
        let shared = self.shared();
        shared.programs.iter_mut().flatten().filter_map(|it| it.executable.as_mut()).for_each(update);
        shared.stages.iter_mut().flatten().for_each(update);
        for state in &mut self.states {
            state.in_use.iter_mut().chain(state.pipeline_stages.iter_mut().flatten()).for_each(update);
        }
        self.sibling().into_iter().for_each(|it| it.has_stale_programs = true);
    }

    pub fn use_program(&mut self, slot: Slot) {
        let Some(program) = self.shared().programs[slot] else { return };
        gl!(glUseProgram(program.object.name));
        if !self.has_failed() {
            self.state().in_use = program.executable;
        }
    }

    pub fn bind_programs_again(&mut self) {
        let in_use = self.state().in_use.take().map(|it| it.object);
        gl!(glUseProgram(0); glBindProgramPipeline(0); glBindProgramPipeline(self.state().pipeline));
        let slot =
            self.shared().programs.iter().position(|it| it.is_some_and(|it| Some(it.object) == in_use));
        slot.into_iter().for_each(|slot| self.use_program(slot));
    }

    /// Mesa 22 keeps the executable of a context's last draw, even once its program has another. If the context that
    /// linked it is destroyed meanwhile, Mesa later uses that context's freed memory. So another draw takes its place.
    pub fn release_executables(&mut self) {
        let program = gl!(glCreateProgram() -> u32);
        attach(program, VERTEX_SHADER, &shaders::vertex(self.profile, Vertex::Attributes));
        attach(program, FRAGMENT_SHADER, &shaders::fragment(self.profile, Fragment::Tinted, Fault::Sound));
        gl! {
            glLinkProgram(program);
            glUseProgram(program);
            glDisable(BLEND);
            glDrawArrays(POINTS, 0, 1);
            glDeleteProgram(program);
        }
        self.state().is_enabled.insert(BLEND, false);
        self.bind_programs_again();
    }

    pub fn delete_program(&mut self, slot: Slot) {
        let Some(AppProgram { object, .. }) = self.shared().programs[slot].take() else { return };
        gl!(glDeleteProgram(object.name));
        if self.state().in_use.is_some_and(|it| it.object == object) {
            self.answer(
                "deleted in use",
                [program_integer(object.name, DELETE_STATUS), gl!(glIsProgram(object.name) -> u8).into()],
            );
        }
    }

    pub fn new_stage(&mut self, slot: Slot, vertex: Vertex, fragment: Fragment) {
        self.shared().stages[slot].take().into_iter().for_each(|old| gl!(glDeleteProgram(old.object.name)));
        let name = match slot % 2 {
            0 => stage(VERTEX_SHADER, &shaders::vertex(self.profile, vertex)),
            _ => stage(FRAGMENT_SHADER, &shaders::fragment(self.profile, fragment, Fault::Sound)),
        };
        self.shared().stages[slot] = Some(Executable::new(self.object(name), fragment));
    }

    pub fn use_stages(&mut self, slots: [Slot; 2]) {
        let [Some(vertex), Some(fragment)] = slots.map(|slot| self.shared().stages[slot]) else { return };
        let state = self.state();
        if state.pipeline == 0 {
            state.pipeline = generate("glGenProgramPipelines");
        }
        gl! {
            glUseProgram(0);
            glBindProgramPipeline(state.pipeline);
            glUseProgramStages(state.pipeline, VERTEX_SHADER_BIT, vertex.object.name);
            glUseProgramStages(state.pipeline, FRAGMENT_SHADER_BIT, fragment.object.name);
            glActiveShaderProgram(state.pipeline, fragment.object.name);
        }
        (state.in_use, state.pipeline_stages) = (None, Some([vertex, fragment]));
    }

    pub fn delete_pipeline(&mut self) {
        gl!(glDeleteProgramPipelines(1, &std::mem::take(&mut self.state().pipeline)));
        self.state().pipeline_stages = None;
    }

    /// What has the fragment shader of a draw, and takes `glUniform*`.
    pub fn active(&mut self) -> Option<Executable> {
        let state = self.state();
        state.in_use.or(state.pipeline_stages.map(|[_, fragment]| fragment))
    }

    pub fn set_in_use(&mut self, uniform: Uniform, seed: u8) {
        self.active().into_iter().for_each(|it| self.set(it, false, uniform, seed));
    }

    pub fn set_by_name(&mut self, executable: Executable, uniform: Uniform, seed: u8) {
        self.set(executable, true, uniform, seed);
    }

    fn set(&mut self, mut executable: Executable, is_by_name: bool, uniform: Uniform, seed: u8) {
        let (program, values, point) = (executable.object.name, floats::<4>(seed), u32::from(seed % 3));
        // After a failed link, a program's uniforms can't be looked up.
        if program_integer(program, LINK_STATUS) == 0 {
            return;
        }
        let call = |suffix: &str, location: i32, count: i32, values: *const f32| match is_by_name {
            true => gl!([&format!("glProgramUniform{suffix}")](program, location, count, values)),
            false => gl!([&format!("glUniform{suffix}")](location, count, values)),
        };
        match uniform {
            Uniform::Shift => call("2fv", location(program, "shift"), 1, values.as_ptr()),
            Uniform::Tint => call("4fv", location(program, "tint"), 1, values.as_ptr()),
            Uniform::Weights => {
                call("1fv", location(program, &format!("weights[{point}]")), 3, values.as_ptr())
            }
            Uniform::Mistyped => call("4iv", location(program, "tint"), 1, values.as_ptr()),
            Uniform::Sampler if location(program, "map") >= 0 => {
                call("1iv", location(program, "map"), 1, (&raw const point).cast());
                executable.unit = point;
            }
            Uniform::Sampler => {}
            Uniform::BlockBinding => {
                // Without the block, this is an error.
                gl!(glUniformBlockBinding(
                    program,
                    gl!(glGetUniformBlockIndex(program, c"Extra".as_ptr()) -> u32),
                    point
                ));
                if !self.has_failed() {
                    executable.block_binding = point;
                }
            }
        }
        self.changed(executable);
    }

    pub fn ask_program(&mut self, slot: Slot) {
        let Some(AppProgram { object: Object { name: program, .. }, executable }) =
            self.shared().programs[slot]
        else {
            return;
        };
        self.answer(
            "statuses",
            [LINK_STATUS, DELETE_STATUS, ATTACHED_SHADERS].map(|it| program_integer(program, it)),
        );
        if executable.is_none() {
            return self.answer("tint", location(program, "tint"));
        }
        self.answer("blocks", program_integer(program, ACTIVE_UNIFORM_BLOCKS));
        let attribute = |index: i32| {
            let (mut name, mut size, mut ty) = ([0; 64], 0, 0);
            gl!(glGetActiveAttrib(program, index, 64, 0usize, &mut size, &mut ty, &mut name));
            (string(&name), size, ty, gl!(glGetAttribLocation(program, &name) -> i32))
        };
        // A polyfilled built-in such as `gl_DrawID` is a uniform to the driver, and isn't listed.
        let attributes = (0..program_integer(program, ACTIVE_ATTRIBUTES)).map(attribute);
        self.answer("attributes", BTreeSet::from_iter(attributes.filter(|it| !it.0.starts_with("gl_"))));
        self.answer("tint", location(program, "tint"));
        let suffix = self.suffix();
        self.answer(
            "second",
            gl!([&format!("glGetFragDataIndex{suffix}")](program, c"second".as_ptr()) -> i32),
        );
        let describe = |index: i32| {
            let (mut name, mut size, mut ty, mut value) = ([0; 64], 0, 0, [0f32; 4]);
            gl!(glGetActiveUniform(program, index, 64, 0usize, &mut size, &mut ty, &mut name));
            let name = string(&name);
            if let at @ 0.. = location(program, &name) {
                gl!(glGetUniformfv(program, at, &mut value));
            }
            format!("{name} {ty:#x} {size} {value:?}")
        };
        // Their order is the driver's to choose.
        let mut uniforms = Vec::from_iter((0..program_integer(program, ACTIVE_UNIFORMS)).map(describe));
        uniforms.sort();
        self.answer("uniforms", uniforms);
    }
}
