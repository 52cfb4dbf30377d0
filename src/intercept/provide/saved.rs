//! Reads the state below this layer, and changes it for the length of a pass of the layer's own.

use super::{Failure, Layer, Outcome};
use crate::runtime::gl::restore::Restore;
use glow::HasContext;
use std::cell::Cell;

impl Layer<'_> {
    /// `glGetIntegerv`, for a name with at most four values.
    pub fn integers(&self, name: u32) -> [i32; 4] {
        let mut values = [0; 4];
        gl!(self, glGetIntegerv(name, values.as_mut_ptr()));
        values
    }

    pub fn integer(&self, name: u32) -> u32 {
        self.integers(name)[0] as u32
    }

    /// `glGetFloatv`, for a name with at most four values.
    pub fn floats(&self, name: u32) -> [f32; 4] {
        let mut values = [0.0; 4];
        gl!(self, glGetFloatv(name, values.as_mut_ptr()));
        values
    }

    pub fn is_enabled(&self, capability: u32) -> bool {
        gl!(self, glIsEnabled(capability)) != 0
    }

    pub fn set_enabled(&self, capability: u32, is_on: bool) {
        if is_on { gl!(self, glEnable(capability)) } else { gl!(self, glDisable(capability)) }
    }

    /// Switches `capability` until the result is dropped.
    pub fn switched(&self, capability: u32, is_on: bool) -> Option<Restore<impl FnMut()>> {
        (self.is_enabled(capability) != is_on).then(|| {
            self.set_enabled(capability, is_on);
            Restore(move || self.set_enabled(capability, !is_on))
        })
    }

    /// Binds `buffer` to `target`, whose binding has the name `binding`, until the result is dropped.
    pub fn with_buffer(&self, target: u32, binding: u32, buffer: u32) -> Restore<impl FnMut()> {
        let apps = self.integer(binding);
        gl!(self, glBindBuffer(target, buffer));
        Restore(move || gl!(self, glBindBuffer(target, apps)))
    }

    /// Puts both framebuffer bindings back when the result is dropped.
    pub fn keeping_framebuffers(&self) -> Restore<impl FnMut()> {
        let [draw, read] =
            [glow::DRAW_FRAMEBUFFER_BINDING, glow::READ_FRAMEBUFFER_BINDING].map(|it| self.integer(it));
        Restore(move || {
            gl!(self, glBindFramebuffer(glow::DRAW_FRAMEBUFFER, draw));
            gl!(self, glBindFramebuffer(glow::READ_FRAMEBUFFER, read));
        })
    }

    /// Keeps primitives from being captured or counted until the result is dropped.
    pub fn paused_feedback(&self) -> impl Sized + '_ {
        let is_running = self.integer(glow::TRANSFORM_FEEDBACK_ACTIVE) != 0
            && self.integer(glow::TRANSFORM_FEEDBACK_PAUSED) == 0;
        let paused = is_running.then(|| {
            gl!(self, glPauseTransformFeedback());
            Restore(|| gl!(self, glResumeTransformFeedback()))
        });
        (paused, crate::intercept::calls::uncounted(self))
    }

    /// The program of GLSL ES 3.00 whose vertex shader is `text` with `VERTEX` defined, and whose fragment shader is `text`
    /// after `macros`. No two texts may be given the same macros.
    pub fn own_program(&self, text: &str, macros: &str) -> Outcome<glow::Program> {
        let (gl, mut programs) = (self.shim.gl(), self.own.programs.borrow_mut());
        if let Some(program) = programs.get(macros) {
            return Ok(*program);
        }
        let refusal =
            |cause: String| Failure::Refused(format!("the driver refused a program of glfit's: {cause}"));
        // SAFETY: the context is current.
        unsafe {
            let program = gl.create_program().map_err(refusal)?;
            for (stage, macros) in [(glow::VERTEX_SHADER, "#define VERTEX"), (glow::FRAGMENT_SHADER, macros)]
            {
                let shader = gl.create_shader(stage).map_err(refusal)?;
                gl.shader_source(shader, &format!("#version 300 es\n{macros}\n{text}"));
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
                gl.delete_shader(shader);
            }
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                let log = gl.get_program_info_log(program);
                gl.delete_program(program);
                return Err(refusal(log));
            }
            Ok(*programs.entry(macros.into()).or_insert(program))
        }
    }
}

/// The name of an object of the layer's own, which lasts as long as the context.
#[derive(Default)]
pub struct OwnName(Cell<u32>);

impl OwnName {
    /// It is 0 until there is such an object.
    pub fn get(&self) -> u32 {
        self.0.get()
    }

    /// The name, from `generate` the first time.
    pub fn get_or(&self, generate: impl FnOnce(*mut u32)) -> u32 {
        if self.get() == 0 {
            generate(self.0.as_ptr());
        }
        self.get()
    }
}
