//! The record of a texture. OpenGL ES 3.0 can be asked nothing of a texture's images.

use super::sampling::Sampling;
use crate::intercept::entry::lock;
use crate::intercept::provide::Layer;
use crate::intercept::provide::pixels::Layout;
use crate::intercept::provide::textures::formats::{Format, Kind};
use crate::intercept::provide::textures::images::buffers::BufferSource;
use crate::intercept::provide::textures::target::{Face, Target};
use crate::runtime::gl::restore::Restore;
use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};

pub const IDENTITY: [u32; 4] = [glow::RED, glow::GREEN, glow::BLUE, glow::ALPHA];

/// One level of one face, or a renderbuffer.
#[derive(Clone, Copy)]
pub struct Image {
    pub format: &'static Format,
    pub stored: &'static Format,
    /// As the app has it: a 1D array's layers are its height.
    pub size: [usize; 3],
    pub samples: i32,
    pub has_fixed_locations: bool,
}

impl Image {
    pub fn new(cx: &Layer, format: &'static Format, size: [usize; 3]) -> Self {
        Self { format, stored: format.stored(cx), size, samples: 0, has_fixed_locations: true }
    }

    pub fn has_padded_alpha(&self) -> bool {
        self.stored.channels() > self.format.channels()
    }

    /// Whether floats stand in for normalised numbers.
    pub fn is_widened(&self) -> bool {
        self.stored.kind != self.format.kind
    }

    /// The sizes of red, green, blue, alpha, depth and stencil that the app is told.
    pub fn bits(&self) -> [i32; 6] {
        let mut bits = if self.is_widened() { self.format.bits() } else { self.stored.bits() };
        bits[3] *= i32::from(!self.has_padded_alpha());
        bits
    }

    /// Whether ES takes pixels of `layout` for it, with the result that GL gives (OpenGL ES 3.0, table 3.2).
    pub fn takes(&self, layout: Layout) -> bool {
        let own = self.stored.layout();
        let is_narrowed =
            self.stored.kind == Kind::Float && self.stored.is_colour() && layout.ty == glow::FLOAT;
        layout.format == own.format
            && (layout.ty == own.ty || is_narrowed)
            && !self.has_padded_alpha()
            && !self.is_widened()
            && self.format.codec().is_none()
    }
}

pub struct Texture {
    /// The app's name, which is 0 for a context's default texture.
    pub name: u32,
    pub target: Target,
    state: Mutex<State>,
}

pub struct State {
    /// The driver's texture.
    pub object: u32,
    /// What stands in for a texture of several samples, or 0.
    pub renderbuffer: u32,
    /// By level and face.
    pub images: BTreeMap<(i32, usize), Image>,
    /// The blocks of RGTC images, which ES can't give back.
    pub blocks: BTreeMap<(i32, usize), Vec<u8>>,
    pub immutable_levels: Option<i32>,
    /// Whether it has an image from the window system or from before the layer, of which nothing is known.
    pub is_foreign: bool,
    pub buffer: Option<BufferSource>,
    pub sampling: Sampling,
    pub base_level: i32,
    pub max_level: i32,
    pub swizzle: [u32; 4],
    /// The swizzle that the driver has.
    pub drivers_swizzle: [u32; 4],
}

impl Texture {
    /// A texture that the driver has as `object`, and has yet to make.
    pub fn new(cx: &Layer, name: u32, target: Target, object: u32) -> Self {
        let state = State {
            object,
            renderbuffer: 0,
            images: BTreeMap::new(),
            blocks: BTreeMap::new(),
            immutable_levels: None,
            is_foreign: false,
            buffer: None,
            sampling: Sampling::default_for(target),
            base_level: 0,
            max_level: 1000,
            swizzle: IDENTITY,
            drivers_swizzle: IDENTITY,
        };
        let (texture, own) = (Self { name, target, state: Mutex::new(state) }, target.for_driver(cx));
        if own != target {
            let (_bound, sampling) = (texture.bind(cx, &texture.state()), Sampling::default_for(target));
            let set = |name, value: u32| gl!(cx, glTexParameteri(own.name(), name, value as i32));
            if target.levels(cx) == 1 {
                let filter = if target == Target::Rectangle { glow::LINEAR } else { glow::NEAREST };
                set(glow::TEXTURE_MIN_FILTER, filter);
                set(glow::TEXTURE_MAG_FILTER, filter);
                set(glow::TEXTURE_MAX_LEVEL, 0);
            }
            set(glow::TEXTURE_WRAP_S, sampling.wraps[0]);
            set(glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE);
        }
        texture
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Has the driver's active unit hold it until the result is dropped, given that the app's does.
    pub fn bind<'a>(&self, cx: &'a Layer, state: &State) -> Restore<impl FnMut() + use<'a>> {
        let own = (!self.target.is_native(cx)).then(|| self.target.for_driver(cx));
        if let Some(own) = own {
            gl!(cx, glBindTexture(own.name(), state.object));
        }
        Restore(move || {
            if let Some(own) = own {
                let records = &cx.own.textures.bindings;
                gl!(cx, glBindTexture(own.name(), records.drivers_texture(cx, records.active(), own)));
            }
        })
    }
}

impl State {
    pub fn image(&self, face: Face, level: i32) -> Option<Image> {
        self.images.get(&(level, face.index)).copied()
    }

    /// The base level, as sampling has it (OpenGL 4.2, section 3.9.16).
    pub fn first_level(&self) -> i32 {
        self.immutable_levels.map_or(self.base_level, |levels| self.base_level.min(levels - 1))
    }

    pub fn base_image(&self) -> Option<Image> {
        self.images.get(&(self.first_level(), 0)).copied()
    }

    /// The last level of a whole chain from the base level.
    pub fn last_level(&self, target: Target) -> i32 {
        let len = self.base_image().map_or(1, |image| target.chain_len(image.size));
        let last = self.first_level().saturating_add(len - 1).min(self.max_level);
        last.min(self.immutable_levels.map_or(last, |levels| levels - 1)).max(self.first_level())
    }

    /// Gives the driver, which has the texture bound, the swizzle that also hides a padded alpha.
    pub fn send_swizzle(&mut self, cx: &Layer, target: Target) {
        let is_padded = self.base_image().is_some_and(|image| image.has_padded_alpha());
        self.set_drivers_swizzle(
            cx,
            target,
            self.swizzle.map(|it| if is_padded && it == glow::ALPHA { glow::ONE } else { it }),
        );
    }

    pub fn set_drivers_swizzle(&mut self, cx: &Layer, target: Target, swizzle: [u32; 4]) {
        let old = std::mem::replace(&mut self.drivers_swizzle, swizzle);
        for at in (0..4).filter(|at| old[*at] != swizzle[*at]) {
            let name = glow::TEXTURE_SWIZZLE_R + at as u32;
            gl!(cx, glTexParameteri(target.for_driver(cx).name(), name, swizzle[at] as i32));
        }
    }
}
