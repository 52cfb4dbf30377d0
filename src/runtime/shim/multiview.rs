//! Multiview targets.

use super::Shim;
use crate::runtime::{DrawError, MultiviewTarget, Queried, ViewAttachment};
use glow::HasContext;

/// Multiview.
impl Shim {
    /// Makes a framebuffer with `views` views, as `glFramebufferTextureMultiviewOVR` would for each
    /// attachment. Each colour attachment is a draw buffer at first. The bindings stay the same.
    pub fn multiview_target(
        &self,
        views: u32,
        attachments: &[ViewAttachment],
    ) -> Result<MultiviewTarget, DrawError> {
        self.driver.unless_lost(|| self.targets.make(&self.driver, None, views, attachments))
    }

    /// Deletes a target's framebuffers, and not its textures.
    pub fn delete_multiview_target(&self, target: MultiviewTarget) {
        self.targets.delete(&self.driver, target.framebuffer());
    }

    /// As `glClear`. On a multiview target it reaches every view, and no other layer.
    pub fn clear(&self, mask: u32) {
        // SAFETY: a shim's context is current.
        self.broadcast(|| unsafe { self.gl().clear(mask) });
    }

    /// Makes the plain GL calls in `commands`, such as `glClearBuffer*`, reach every view of the
    /// bound framebuffer, by repeating them where that is needed.
    pub fn broadcast(&self, commands: impl FnMut()) {
        self.targets.broadcast(&self.driver, &Queried, commands);
    }

    /// Runs `pass`, which clears and draws to the bound framebuffer through the shim.
    ///
    /// On the pass-per-view rung it runs once for each view of a multiview target and reaches only
    /// that view, so the framebuffer is switched once for each view and not at each draw. It must
    /// therefore set all the state that it changes. Anywhere else it runs once.
    pub fn record_pass<E>(&self, pass: impl FnMut() -> Result<(), E>) -> Result<(), E> {
        self.targets.record(&self.driver, pass)
    }
}
