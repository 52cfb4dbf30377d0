//! Readies the textures for a draw.

use super::images::buffers;
use super::objects::sampling::Sampling;
use super::target::Target;
use crate::intercept::program::in_use::in_use;
use crate::intercept::provide::{Failure, Layer, Outcome};
use std::cell::{Cell, RefCell};

#[derive(Default)]
pub struct Records {
    are_cubes_seamless: Cell<bool>,
    displaced: RefCell<Vec<(u32, Target)>>,
}

pub fn cubes_are_seamless(cx: &Layer) -> bool {
    cx.own.textures.draws.are_cubes_seamless.get()
}

/// `glEnable` or `glDisable` of `GL_TEXTURE_CUBE_MAP_SEAMLESS`, on OpenGL ES.
pub fn set_seamless_cubes(cx: &Layer, are_seamless: bool) {
    cx.own.textures.draws.are_cubes_seamless.set(are_seamless);
}

pub fn note_sampling(_cx: &Layer, _sampling: &Sampling) {}

pub fn before_draw(_cx: &Layer) -> Outcome {
    Ok(())
}

pub fn after_draw(_cx: &Layer) {}
