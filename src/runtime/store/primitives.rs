//! What glfit counts in the place of a driver that lacks geometry or tessellation shaders.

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
    /// Whether the driver has been told to capture points instead, and glfit sees to the rest.
    pub is_by_points: bool,
    /// The vertices that its buffers have room for.
    pub room: u64,
    /// Those that have been given some of it.
    pub taken: u64,
    /// Those that have been written, where the driver can't pause and so doesn't remember.
    #[cfg_attr(webgl, expect(dead_code))]
    pub filled: u64,
}

impl Capture {
    pub fn new(mode: u32, room: u64, is_by_points: bool) -> Self {
        Self { mode, is_by_points, room, taken: 0, filled: 0 }
    }
}

/// What `glPatchParameter*` sets.
#[derive(Clone, Copy)]
pub(crate) struct PatchParameters {
    pub vertices: u32,
    pub outer_levels: [f32; 4],
    pub inner_levels: [f32; 2],
}

#[cfg(any(feature = "suite", feature = "intercept"))]
impl PatchParameters {
    /// The levels that GL calls `name`.
    pub fn levels(&mut self, name: u32) -> Option<&mut [f32]> {
        match name {
            glow::PATCH_DEFAULT_OUTER_LEVEL => Some(&mut self.outer_levels),
            glow::PATCH_DEFAULT_INNER_LEVEL => Some(&mut self.inner_levels),
            _ => None,
        }
    }
}

impl Default for PatchParameters {
    fn default() -> Self {
        Self { vertices: 3, outer_levels: [1.0; 4], inner_levels: [1.0; 2] }
    }
}

#[derive(Default)]
pub(crate) struct Primitives {
    pub patches: Cell<PatchParameters>,
    /// The driver's queries that are active on glfit's behalf, and whose results `counts` still lacks.
    pub queries: Cell<Option<[glow::Query; 2]>>,
    /// Those of the draws so far, while they are being counted.
    pub counts: Cell<Option<PrimitiveCounts>>,
    /// By feedback object.
    pub captures: RefCell<FxHashMap<Option<glow::TransformFeedback>, Capture>>,
    /// Whether any is by points, in a form that costs a draw nothing to ask.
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
