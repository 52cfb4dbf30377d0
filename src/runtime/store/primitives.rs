//! What glfit counts in the place of a driver that has no geometry shaders.

use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};

/// The results of GL's two queries of primitives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PrimitiveCounts {
    /// `GL_PRIMITIVES_GENERATED`.
    pub generated: u64,
    /// `GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN`.
    pub written: u64,
}

/// Transform feedback that has been begun.
pub(crate) struct Capture {
    /// As the app gave it.
    pub mode: u32,
    /// The vertices that its buffers have room for.
    pub room: u64,
    /// Those that have been given some of it.
    pub taken: u64,
    /// Those that have been written, where the driver can't pause and so doesn't remember.
    #[cfg_attr(webgl, expect(dead_code))]
    pub filled: u64,
}

#[derive(Default)]
pub(crate) struct Primitives {
    /// Those of the draws so far, while they are being counted.
    pub counts: Cell<Option<PrimitiveCounts>>,
    /// By feedback object.
    pub captures: RefCell<FxHashMap<Option<glow::TransformFeedback>, Capture>>,
    /// Whether there are any, in a form that costs a draw nothing to ask.
    pub has_captures: Cell<bool>,
}

impl Primitives {
    /// Whether glfit must see every draw.
    #[inline(always)]
    pub fn is_followed(&self) -> bool {
        self.counts.get().is_some() | self.has_captures.get()
    }

    pub fn count(&self, add: impl FnOnce(&mut PrimitiveCounts)) {
        let mut counts = self.counts.get();
        if let Some(counts) = &mut counts {
            add(counts);
        }
        self.counts.set(counts);
    }
}
