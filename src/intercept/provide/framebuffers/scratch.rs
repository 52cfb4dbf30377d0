//! Framebuffers of glfit's own.

use super::Targets;
use crate::intercept::provide::saved::OwnName;
use crate::intercept::provide::{Failure, Layer, Outcome};
use crate::runtime::gl::restore::Restore;
use glow::*;
use std::cell::Cell;

/// A framebuffer with a colour and a depth-stencil renderbuffer, which take whatever size and formats are asked for.
#[derive(Default)]
pub struct Scratch {
    framebuffer: OwnName,
    renderbuffers: [OwnName; 2],
    /// What each of those has now.
    storage: [Cell<([u32; 2], Option<u32>)>; 2],
}

impl Scratch {
    pub fn name(&self) -> u32 {
        self.framebuffer.get()
    }

    /// Binds it for drawing. A renderbuffer keeps its contents unless its size or its format changes.
    pub fn bind(
        &self,
        cx: &Layer,
        size: [u32; 2],
        colour: Option<u32>,
        depth_stencil: Option<u32>,
    ) -> Outcome {
        gl!(
            cx,
            glBindFramebuffer(
                DRAW_FRAMEBUFFER,
                self.framebuffer.get_or(|it| gl!(cx, glGenFramebuffers(1, it)))
            )
        );
        for (place, format) in [colour, depth_stencil].into_iter().enumerate() {
            if self.storage[place].replace((size, format)) == (size, format) {
                continue;
            }
            let point = if place == 0 { COLOR_ATTACHMENT0 } else { DEPTH_STENCIL_ATTACHMENT };
            gl!(cx, glFramebufferRenderbuffer(DRAW_FRAMEBUFFER, point, RENDERBUFFER, 0));
            let Some(format) = format else { continue };
            let (own, apps) = (
                self.renderbuffers[place].get_or(|it| gl!(cx, glGenRenderbuffers(1, it))),
                cx.integer(RENDERBUFFER_BINDING),
            );
            let _bound = Restore(|| gl!(cx, glBindRenderbuffer(RENDERBUFFER, apps)));
            gl!(cx, glBindRenderbuffer(RENDERBUFFER, own));
            gl!(cx, glRenderbufferStorage(RENDERBUFFER, format, size[0] as i32, size[1] as i32));
            let point = match format {
                DEPTH_COMPONENT16 | DEPTH_COMPONENT24 | DEPTH_COMPONENT32 | DEPTH_COMPONENT32F => {
                    DEPTH_ATTACHMENT
                }
                STENCIL_INDEX8 => STENCIL_ATTACHMENT,
                _ => point,
            };
            gl!(cx, glFramebufferRenderbuffer(DRAW_FRAMEBUFFER, point, RENDERBUFFER, own));
        }
        let is_complete = gl!(cx, glCheckFramebufferStatus(DRAW_FRAMEBUFFER)) == FRAMEBUFFER_COMPLETE;
        Failure::Refused("the driver can't make a copy of the framebuffer".into()).unless(is_complete)
    }
}

/// The format of a framebuffer's depth and stencil buffers, and the bits by which a blit names them.
pub fn depth_stencil_of(targets: &Targets) -> (Option<u32>, u32) {
    let format = targets.depth_stencil.and_then(|it| it.sized_depth_stencil());
    let buffers = targets.depth_stencil.map_or(0, |it| {
        (if it.depth_bits > 0 { DEPTH_BUFFER_BIT } else { 0 })
            | if it.stencil_bits > 0 { STENCIL_BUFFER_BIT } else { 0 }
    });
    (format.map(|[format, ..]| format), buffers)
}

/// Blits the corner of this size from the read framebuffer to the same place, within the scissor box.
pub fn copy(cx: &Layer, size: [u32; 2], buffers: u32) {
    let [width, height] = size.map(|side| side as i32);
    gl!(cx, glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, buffers, NEAREST));
}
