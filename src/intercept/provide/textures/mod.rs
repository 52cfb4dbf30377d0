//! Textures, samplers, renderbuffers and pixel transfers.
//!
//! On OpenGL ES the layer keeps a record of each, and raises their errors itself: that driver would refuse much that is
//! valid, and can be asked little. A call that it takes as it is still goes straight to it.

mod desktop;
mod draw;
mod formats;
mod images;
mod objects;
mod read;
mod storage;
mod target;

pub use draw::{after_draw, before_draw, cubes_are_seamless, set_seamless_cubes};
pub use storage::{Object, Storage, renderbuffer_storage, storage, target_of};

use super::get::Answer;
use super::{Layer, pixels, texture_buffer};
use crate::caps::{ApiFeature, Limit};
use formats::Format;
use objects::bindings::Bindings;
use objects::samplers::Sampler;
use objects::texture::{Image, Texture};
use rustc_hash::FxHashMap;
use std::cell::{Cell, OnceCell, RefCell};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use target::Target;

const TEXTURE_BUFFER_FORMAT: u32 = 0x8C2E;

/// What one context has of textures.
#[derive(Default)]
pub struct Records {
    bindings: Bindings,
    /// By target and level.
    proxies: RefCell<FxHashMap<(Target, i32), Image>>,
    /// `GL_CLAMP_READ_COLOR`, unless it is `GL_FIXED_ONLY`.
    clamps_read_colour: Cell<Option<bool>>,
    most_lod_bias: OnceCell<f32>,
    draws: draw::Records,
    displaced_parameters: desktop::draw::Displaced,
}

/// What a share group has of them.
#[derive(Default)]
pub struct SharedRecords {
    /// Each name that has been given out, with its texture once it has been bound.
    textures: Mutex<FxHashMap<u32, Option<Arc<Texture>>>>,
    samplers: Mutex<FxHashMap<u32, Arc<Sampler>>>,
    /// How many names of samplers the layer has given out itself.
    sampler_names: AtomicU32,
    renderbuffers: Mutex<FxHashMap<u32, Image>>,
    /// For each buffer, the textures that have been given it.
    buffer_textures: Mutex<FxHashMap<u32, Vec<Weak<Texture>>>>,
    desktop: desktop::SharedRecords,
    generation: AtomicU64,
    /// Whether any texture or sampler has had state that the driver may be unable to carry out. Until then, draws don't look.
    may_need_variants: AtomicBool,
}

/// Gives a new context the defaults of the provided version.
pub fn start(cx: &Layer) {
    desktop::start(cx);
}

/// A number that changes whenever an image gets other storage or is deleted, or a texture's range of levels changes.
pub fn generation(cx: &Layer) -> u64 {
    cx.shared.textures.generation.load(Relaxed)
}

fn announce_change(cx: &Layer) {
    cx.shared.textures.generation.fetch_add(1, Relaxed);
}

/// The driver's value of a state that has one.
fn integer(cx: &Layer, name: u32) -> i32 {
    let mut value = 0;
    gl!(cx, glGetIntegerv(name, &mut value));
    value
}

/// `glGet*`, where the driver's answer would be wrong.
pub fn get(cx: &Layer, name: u32) -> Option<Answer> {
    if name == glow::SAMPLER_BINDING && cx.lacks(ApiFeature::SamplerObjects) {
        let unit = cx.own.textures.bindings.unit(integer(cx, glow::ACTIVE_TEXTURE) as u32 - glow::TEXTURE0);
        return Answer::one(unit.sampler.as_ref().map_or(0, |it| it.name));
    } else if !cx.is_es() {
        let is_of_samples = Target::with_binding(name).is_some_and(Target::is_multisample)
            || matches!(name, glow::MAX_COLOR_TEXTURE_SAMPLES | glow::MAX_DEPTH_TEXTURE_SAMPLES);
        return if is_of_samples && cx.lacks(ApiFeature::MultisampleTextures) {
            Answer::one(0)
        } else {
            None
        };
    }
    let (own, lacks) = (&cx.own.textures, |target: Target| target.for_driver(cx) != target);
    if let Some(target) = Target::with_binding(name) {
        return Answer::one(own.bindings.name(own.bindings.active(), target));
    }
    match name {
        glow::CLAMP_READ_COLOR => {
            Answer::one(own.clamps_read_colour.get().map_or(glow::FIXED_ONLY, u32::from))
        }
        glow::MAX_RECTANGLE_TEXTURE_SIZE => {
            Answer::one(cx.advertised.caps.limit(Limit::MaxTextureSize) as f64)
        }
        glow::MAX_TEXTURE_BUFFER_SIZE if lacks(Target::Buffer) => {
            Answer::one(images::buffers::most_texels(cx) as f64)
        }
        glow::TEXTURE_BUFFER_DATA_STORE_BINDING => Answer::one(images::buffers::describe(cx).1),
        glow::MAX_COLOR_TEXTURE_SAMPLES | glow::MAX_DEPTH_TEXTURE_SAMPLES if lacks(Target::Multisample) => {
            Answer::one(1)
        }
        glow::MAX_INTEGER_SAMPLES => Answer::one(objects::renderbuffers::most_integer_samples(cx)),
        glow::NUM_COMPRESSED_TEXTURE_FORMATS => Answer::one(Format::general_compressed(cx).len() as u32),
        glow::COMPRESSED_TEXTURE_FORMATS => Answer::of(Format::general_compressed(cx)),
        glow::TEXTURE_CUBE_MAP_SEAMLESS => Answer::one(cubes_are_seamless(cx)),
        TEXTURE_BUFFER_FORMAT => {
            Answer::one(images::buffers::describe(cx).0.map_or(glow::R8, |it| it.format.name))
        }
        _ => pixels::get(cx, name).or_else(|| texture_buffer::get(cx, name)),
    }
}
