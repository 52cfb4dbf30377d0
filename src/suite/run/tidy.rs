//! Puts a context back as it was found, after a test that did little to it.
//!
//! A new context costs a third of a simple test's time on llvmpipe, mostly for code that it must generate
//! again. Only the few commands listed here are undone. After any other, the context is thrown away.

use super::Runner;
use crate::Feature;
use crate::suite::format::command::{Check, Command, Draw, FramebufferCommand, Submission};
use glow::HasContext;

/// The most pixels in a window whose memory may stay until the context goes.
const LARGEST_WINDOW: u64 = 256 * 256;

/// How a test left its context.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Left {
    /// As new, but for objects that nothing is bound to, or that the next test binds over.
    Tidy,
    Used,
}

impl Runner<'_> {
    /// Undoes a test that has passed, if it can.
    pub(super) fn tidy(&mut self) -> Left {
        let Ok(program) = self.program() else { return Left::Used };
        let (plan, reflection) = (program.plan(), program.reflection());
        let pixels: u64 = self.script.requirements.size.map(u64::from).iter().product();
        let can_undo = self.script.steps.iter().all(|step| self.can_undo(&step.command));
        let is_simple = plan.helpers.is_empty() && plan.blocks.is_empty() && reflection.blocks.is_empty();
        if !can_undo || !is_simple || pixels > LARGEST_WINDOW {
            return Left::Used;
        }
        self.disable_attributes();
        // SAFETY: the context is current.
        unsafe {
            for attribute in &reflection.attributes {
                if let Some(location) = program.attribute_location(&attribute.name) {
                    self.gl.vertex_attrib_4_f32(location, 0.0, 0.0, 0.0, 1.0);
                }
            }
            self.gl.use_program(None);
            self.gl.clear_color(0.0, 0.0, 0.0, 0.0);
            self.gl.clear_depth(1.0);
            self.gl.clear_stencil(0);
        }
        if self.error().is_none() { Left::Tidy } else { Left::Used }
    }

    fn can_undo(&self, command: &Command) -> bool {
        use FramebufferCommand::{Clear, ClearColour, ClearDepth, ClearStencil};
        match command {
            Command::Uniform { .. }
            | Command::Framebuffer(Clear | ClearColour(_) | ClearDepth(_) | ClearStencil(_))
            | Command::Check(Check::Tolerance(_) | Check::Probe { .. } | Check::Rung(..) | Check::Links) => {
                true
            }
            Command::Draw(
                Draw::Rect { mode, .. }
                | Draw::Vertices { mode, indexed: false, submission: Submission::Single, .. },
            ) => *mode <= glow::TRIANGLE_FAN,
            // Without the fixed-function pipeline, its state is the runner's own.
            Command::Legacy(_) => !self.caps.has(Feature::FixedFunction),
            _ => false,
        }
    }
}
