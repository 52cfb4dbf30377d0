//! The colour buffers that a draw writes.

use super::job::Job;
use crate::Feature;
use crate::caps::{Limit, NEVER};
use crate::runtime::{Attachment, AttachmentFormat};

/// A colour buffer that the draw writes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ColourBuffer {
    /// What `glReadBuffer` calls it.
    pub name: u32,
    pub attachment: Attachment,
}

impl Job<'_> {
    /// Where draw buffer `index` goes, if anywhere.
    pub fn colour_buffer(&self, index: u32) -> Option<ColourBuffer> {
        let name = match index {
            _ if self.driver.has(Feature::DrawBuffers) => self.integer(glow::DRAW_BUFFER0 + index),
            0 => glow::COLOR_ATTACHMENT0,
            _ => glow::NONE,
        };
        let name = match name {
            glow::NONE => return None,
            glow::BACK if !self.driver.caps.glsl().es => glow::BACK_LEFT,
            glow::FRONT | glow::LEFT | glow::FRONT_AND_BACK => glow::FRONT_LEFT,
            glow::RIGHT => glow::FRONT_RIGHT,
            name => name,
        };
        Some(ColourBuffer { name, attachment: self.state.attachment(self.driver, name)? })
    }

    /// Whether the draw writes any colour buffer but the first.
    pub fn has_several_colour_buffers(&self) -> bool {
        (1..self.driver.caps.limit(Limit::MaxDrawBuffers) as u32)
            .any(|index| self.colour_buffer(index).is_some())
    }

    pub fn is_multisampled(&self) -> bool {
        self.integer(glow::SAMPLE_BUFFERS) != 0
    }

    /// Whether the app can turn sRGB encoding off.
    pub fn has_srgb_switch(&self) -> bool {
        self.driver.at_least(130, NEVER) || self.driver.lists("GL_EXT_sRGB_write_control")
    }

    /// Whether blending would decode `format` from sRGB.
    pub fn decodes(&self, format: AttachmentFormat) -> bool {
        format.is_srgb && (!self.has_srgb_switch() || self.enabled(glow::FRAMEBUFFER_SRGB))
    }
}
