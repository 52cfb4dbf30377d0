//! The state of the compatibility profile, where the driver lacks it.

use crate::plan::FixedState;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};

pub(crate) const FLAT: u32 = 0x1D00;
pub(crate) const INTENSITY: u32 = 0x8049;

#[derive(Default)]
pub(crate) struct FixedFunction {
    pub state: Cell<FixedState>,
    /// Whether that, or the provoking vertex, isn't the default. It is all that a plain draw looks at.
    pub is_set: Cell<bool>,
    pub is_two_sided: Cell<bool>,
    pub clip_planes: Cell<[[f32; 4]; 8]>,
    /// `GL_DEPTH_TEXTURE_MODE`, of the textures where it isn't `GL_LUMINANCE`.
    pub depth_modes: RefCell<FxHashMap<glow::Texture, u32>>,
}

impl FixedFunction {
    /// [`TextureFact::DepthMode`](crate::plan::TextureFact::DepthMode) (OpenGL 2.1, table 3.20).
    pub fn depth_mode(&self, texture: Option<glow::Texture>) -> [f32; 3] {
        match texture.and_then(|it| self.depth_modes.borrow().get(&it).copied()) {
            Some(glow::ALPHA) => [0.0, 0.0, 1.0],
            Some(glow::RED) => [1.0, 0.0, 0.0],
            Some(INTENSITY) => [1.0, 1.0, 1.0],
            _ => [1.0, 1.0, 0.0],
        }
    }
}
