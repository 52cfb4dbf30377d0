//! What comes with geometry shaders: layered targets, counts of primitives, and feedback from any draw.

use super::Shim;
use crate::Feature;
use crate::runtime::gl::restore::Restore;
use crate::runtime::polyfill::geometry::{layers, queries};
use crate::runtime::store::Capture;
use crate::runtime::{DrawError, LayeredAttachment, LayeredTarget, PrimitiveCounts};
use glow::HasContext;

/// What comes with geometry shaders, on any rung.
impl Shim {
    /// Makes a layered framebuffer, as `glFramebufferTexture` would for each attachment. Each colour attachment is a
    /// draw buffer at first. The bindings stay the same.
    pub fn layered_target(&self, attachments: &[LayeredAttachment]) -> Result<LayeredTarget, DrawError> {
        self.driver.unless_lost(|| layers::make(&self.driver, &self.targets, None, attachments))
    }

    /// Deletes a target's framebuffers, and not its textures.
    pub fn delete_layered_target(&self, target: LayeredTarget) {
        self.targets.delete(&self.driver, target.framebuffer);
        target.layers.into_iter().chain([target.framebuffer]).for_each(|it| self.driver.delete(it));
    }

    /// As `glBeginTransformFeedback`, for buffers with `room` for so many vertices. As in desktop OpenGL, any draw
    /// through the shim is then captured if its primitives are of the kind `mode`, until the buffers are full.
    pub fn begin_feedback(&self, mode: u32, room: u64) -> Result<(), DrawError> {
        self.driver.require(Feature::TransformFeedback)?;
        if !matches!(mode, glow::POINTS | glow::LINES | glow::TRIANGLES) {
            return Err(DrawError::Invalid("transform feedback captures points, lines or triangles"));
        }
        let is_native = self.driver.has(Feature::Geometry);
        // SAFETY: a shim's context is current, and it has the call.
        unsafe { self.gl().begin_transform_feedback(if is_native { mode } else { glow::POINTS }) };
        self.driver.store.has_begun_feedback.set(true);
        self.driver.note_feedback(Some(Capture::new(mode, room, !is_native)));
        Ok(())
    }

    /// As `glEndTransformFeedback`, after [`Shim::begin_feedback`].
    pub fn end_feedback(&self) {
        if self.driver.has(Feature::TransformFeedback) {
            // SAFETY: a shim's context is current, and it has the call.
            unsafe { self.gl().end_transform_feedback() };
            self.driver.store.has_begun_feedback.set(false);
            self.driver.note_feedback(None);
        }
    }

    /// Runs `draws`, which draw through the shim, and gives what GL's two queries of primitives would count of them. It
    /// may wait for the GPU. Neither query may be active.
    pub fn count_primitives<E: From<DrawError>>(
        &self,
        draws: impl FnOnce() -> Result<(), E>,
    ) -> Result<PrimitiveCounts, E> {
        self.driver.require(Feature::TransformFeedback)?;
        let counts = &self.driver.store.primitives.counts;
        if counts.get().is_some() {
            return Err(DrawError::Invalid("primitives are being counted already").into());
        }
        counts.set(Some(PrimitiveCounts::default()));
        let _end = Restore(|| counts.set(None));
        let outcome = if self.driver.has(Feature::Geometry) {
            queries::by_driver(&self.driver, draws)
        } else {
            draws()
        };
        outcome.map(|()| counts.get().unwrap_or_default())
    }
}
