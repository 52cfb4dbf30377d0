//! The link steps that follow the link: block bindings, initialisers and the units of samplers.
//!
//! Linking one program must change nothing about another. But `glUseProgram` resets subroutine uniforms
//! (OpenGL 4.6, section 7.10), is an error during transform feedback (section 13.3.2), and can't bring back a
//! program that has been deleted or has failed to link again. So uniforms are set without it where the
//! context allows, and where neither way is safe they wait until the program is put in use.

use super::Program;
use crate::plan::LinkStep;
use crate::reflection::{Scalar, ValueType};
use crate::runtime::gl::uniform;
use crate::runtime::state::is_feedback_running;
use crate::runtime::{Driver, Queried};
use glow::HasContext;
use std::sync::atomic::Ordering::Relaxed;

impl Program {
    /// Returns false if the uniforms must wait.
    pub(super) fn set_up(&self, driver: &Driver) -> bool {
        let (gl, steps) = (&driver.gl, &self.plan().link_steps);
        // SAFETY: a driver's context is current, the program is linked, and a plan names only calls that its
        // target has.
        unsafe {
            for step in steps {
                if let LinkStep::BindUniformBlock { name, binding } = step
                    && let Some(index) = gl.get_uniform_block_index(self.raw, name)
                {
                    gl.uniform_block_binding(self.raw, index, *binding);
                }
            }
            if self.helpers.samplers().next().is_none()
                && !steps.iter().any(|it| matches!(it, LinkStep::SetUniform { .. }))
            {
                return true;
            }
            if driver.store.is_listing.get() {
                return false;
            }
            if driver.at_least(410, 310) || driver.lists("GL_ARB_separate_shader_objects") {
                self.set_uniforms(driver, Some(self.raw));
                return true;
            }
            let in_use = driver.bound::<glow::Program>(glow::CURRENT_PROGRAM);
            let can_return = |it| {
                gl.get_program_link_status(it) && gl.get_program_parameter_i32(it, glow::DELETE_STATUS) == 0
            };
            if is_feedback_running(driver, &Queried) || !in_use.is_none_or(can_return) {
                return false;
            }
            gl.use_program(Some(self.raw));
            self.set_uniforms(driver, None);
            gl.use_program(in_use);
        }
        true
    }

    /// Sets the uniforms that had to wait. The program must have been put in use.
    #[inline]
    pub(crate) fn finish_set_up(&self, driver: &Driver) {
        if self.awaits_set_up.load(Relaxed)
            && !driver.store.is_listing.get()
            && driver.bound(glow::CURRENT_PROGRAM) == Some(self.raw)
        {
            self.awaits_set_up.store(false, Relaxed);
            // SAFETY: the program is in use.
            unsafe { self.set_uniforms(driver, None) };
        }
    }

    /// # Safety
    ///
    /// As [`uniform::set_in`].
    unsafe fn set_uniforms(&self, driver: &Driver, by_name: Option<glow::Program>) {
        let gl = &driver.gl;
        // SAFETY: the caller's promise, and a driver's context is current.
        unsafe {
            for (location, unit) in self.helpers.sampler_locations() {
                uniform::set_in(
                    gl,
                    by_name,
                    location,
                    ValueType { scalar: Scalar::I32, columns: 1, rows: 1 },
                    &[unit],
                );
            }
            for step in &self.plan().link_steps {
                if let LinkStep::SetUniform { name, ty, values } = step
                    && let Some(location) = gl.get_uniform_location(self.raw, name)
                {
                    let bits = Vec::from_iter(values.iter().map(|value| uniform::bits_of(ty.scalar, *value)));
                    uniform::set_in(gl, by_name, &location, *ty, &bits);
                }
            }
        }
    }
}
