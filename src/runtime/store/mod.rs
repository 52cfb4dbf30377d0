//! The one store of the GL state and objects that glfit must know or supply.
//!
//! It is data alone, and makes no GL call. Every door fills the same store: the shim from its own methods,
//! and the wrapped loader from the app's calls as well.

mod blocks;
#[cfg(feature = "intercept")]
pub mod cache;
pub mod fixed_function;
mod group;
#[cfg(feature = "intercept")]
pub mod key;
#[cfg(feature = "intercept")]
pub mod names;
mod primitives;
mod sampling;

pub(crate) use blocks::{BufferKind, BufferRange, ON_TARGET};
#[cfg(feature = "intercept")]
pub(crate) use group::BufferCopy;
pub(crate) use group::{Change, ShareGroup};
pub use primitives::PrimitiveCounts;
pub(crate) use primitives::{Capture, PatchParameters};
#[cfg(feature = "intercept")]
pub(crate) use sampling::SamplerFacts;

use crate::compute::{Finding, RunOptions};
use crate::plan::SuppliedState;
use crate::runtime::BlendFactors;
use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Stands for a context. No two have the same, though a window system may give them one address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ContextId(pub u64);

/// The framebuffer that the user sees.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Window {
    /// The framebuffer object that stands for it, if any. The default framebuffer always does.
    pub framebuffer: Option<glow::Framebuffer>,
    pub height: Option<u32>,
}

/// The state of a provided version that the draw in progress needs, and that the driver lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Supplied {
    pub shaders: SuppliedState,
    pub point_size: f32,
    pub provokes_first: bool,
    /// Whether the polygon offset applies to triangles that are drawn as lines or points.
    pub offsets_outlines: bool,
    /// The instances that have been drawn by calls of their own, where the driver has no divisors.
    pub instances_done: u32,
}

/// One context's part of the store.
pub(crate) struct Store {
    pub id: ContextId,
    pub group: Arc<ShareGroup>,
    /// The group's count of each kind of change, when this context last looked.
    seen: [Cell<u64>; Change::COUNT],
    pub window: Cell<Window>,
    /// The blend factors of draw buffer 0, while they are ones that the driver lacks.
    pub blend_factors: Cell<Option<BlendFactors>>,
    /// The blend equation, while it is an advanced one that the driver lacks.
    pub advanced_equation: Cell<Option<u32>>,
    /// A bit for each clip distance that is enabled.
    pub clip_enables: Cell<u32>,
    pub fixed: fixed_function::FixedFunction,
    pub supplied: Cell<Supplied>,
    /// By location, the words of the third and fourth doubles of a current value. The driver has the others.
    pub attribute_halves: RefCell<rustc_hash::FxHashMap<u32, [u32; 4]>>,
    /// Whether transform feedback is known to be active. Before OpenGL 4.0 the driver can't be asked.
    pub has_begun_feedback: Cell<bool>,
    pub blocks: blocks::BlockBindings,
    /// Whether the app has begun conditional rendering, where its calls are seen.
    pub is_conditional: Cell<Option<bool>>,
    /// How the processor runs compute shaders.
    pub kernel_options: RefCell<RunOptions>,
    /// What the checker has found in them, and nobody has taken.
    pub findings: RefCell<Vec<Finding>>,
    pub primitives: primitives::Primitives,
    pub sampling: sampling::EmulatedSampling,
    /// Whether a display list is known to be open, so that calls may be compiled and not carried out.
    pub is_listing: Cell<bool>,
    #[cfg(feature = "intercept")]
    pub cache: cache::StateCache,
    #[cfg(feature = "intercept")]
    pub attachments: RefCell<names::Attachments>,
}

impl Store {
    pub fn new(group: Arc<ShareGroup>) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(1);
        Self {
            id: ContextId(COUNT.fetch_add(1, Relaxed)),
            group,
            seen: Default::default(),
            window: Cell::default(),
            blend_factors: Cell::default(),
            advanced_equation: Cell::default(),
            clip_enables: Cell::default(),
            fixed: Default::default(),
            supplied: Cell::default(),
            attribute_halves: RefCell::default(),
            has_begun_feedback: Cell::default(),
            blocks: Default::default(),
            is_conditional: Cell::default(),
            kernel_options: RefCell::default(),
            findings: RefCell::default(),
            primitives: Default::default(),
            sampling: Default::default(),
            is_listing: Cell::default(),
            #[cfg(feature = "intercept")]
            cache: Default::default(),
            #[cfg(feature = "intercept")]
            attachments: Default::default(),
        }
    }

    /// Whether any context of the group has made such a change since this was last asked. It takes no lock.
    pub fn has_seen_change(&self, change: Change) -> bool {
        let count = self.group.count(change);
        self.seen[change as usize].replace(count) != count
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.group.abandon(self.id);
    }
}
