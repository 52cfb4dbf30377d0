//! Which kinds of call glfit must see.
//!
//! Finding the current context costs more than many a GL call. So most entry points first test one of these
//! bits, which is down until some context of the process needs it. While it is, the entry point is a test and a jump
//! to the driver. No bit is ever lowered, so whatever isn't followed while it is down has only to start out unknown.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

/// One or more of the bits.
#[derive(Clone, Copy)]
pub struct Watch(u16);

/// A program, a blend function or a framebuffer needs a polyfill at each draw.
pub const DRAWS: Watch = Watch(1);
/// A context lacks one of the draw calls.
pub const LACKING_DRAWS: Watch = Watch(1 << 1);
/// The store has cached some of the app's state.
pub const STATE: Watch = Watch(1 << 2);
/// A context can't be asked for the size of a texture.
pub const SIZES: Watch = Watch(1 << 3);
/// The driver's answers about some program aren't those that the app should get.
pub const PROGRAMS: Watch = Watch(1 << 4);
/// It matters which program is in use.
pub const PROGRAM_IN_USE: Watch = Watch(1 << 5);
/// A program's uniforms have other locations or types than its author gave them, or are mirrored.
pub const UNIFORMS: Watch = Watch(1 << 6);
/// A context reports another device's limits.
pub const LIMITS: Watch = Watch(1 << 7);
/// The settings provide a version.
pub const PROVIDED: Watch = Watch(1 << 8);

/// The settings provide OpenGL ES 3.1.
pub const ES_31: Watch = Watch(1 << 11);
/// A context shows the app geometry or tessellation shaders that its driver lacks.
pub const GEOMETRY: Watch = Watch(1 << 12);
/// A context shows the app compute shaders or indirect draws that its driver lacks, or lacks something of.
pub const COMPUTE: Watch = Watch(1 << 13);
/// A context has uniform buffers only through a polyfill.
pub const UNIFORM_BUFFERS: Watch = Watch(1 << 14);
/// The same, of storage buffers.
pub const STORAGE_BUFFERS: Watch = Watch(1 << 15);

/// Relaxed order is enough: GL makes the app synchronise whatever passes between threads.
static RAISED: AtomicU16 = AtomicU16::new(0);

impl Watch {
    /// Whether any of its bits is.
    #[inline(always)]
    pub fn is_up(self) -> bool {
        RAISED.load(Relaxed) & self.0 != 0
    }

    pub fn raise(self) {
        if RAISED.load(Relaxed) & self.0 != self.0 {
            RAISED.fetch_or(self.0, Relaxed);
        }
    }
}

impl std::ops::BitOr for Watch {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl From<Watch> for bool {
    #[inline(always)]
    fn from(watch: Watch) -> Self {
        watch.is_up()
    }
}
