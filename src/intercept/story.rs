//! The version, extensions, limits and switches that the app is told of.

use super::context::{Context, Invalid, lock};
use super::{arguments, blend};
use crate::caps::{ContextName, Extension, Limit};
use crate::{Caps, Feature, Polyfill};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::ffi::{CStr, CString, c_char};
use std::ops::RangeInclusive;
use std::sync::Mutex;

const MAX_VIEWS_OVR: u32 = 0x9631;
const FETCH_PER_SAMPLE_ARM: u32 = 0x8F65;
pub const FRAGMENT_SHADER_FRAMEBUFFER_FETCH_MRT_ARM: u32 = 0x8F66;
const FRAGMENT_SHADER_DISCARDS_SAMPLES_EXT: u32 = 0x8A52;

/// The extensions whose whole API is wrapped, or that have none.
const SUPPLIED: &[Extension] = {
    use Extension::*;
    &[
        AmdConservativeDepth,
        AmdShaderTrinaryMinmax,
        ArbArraysOfArrays,
        ArbBaseInstance,
        ArbBlendFuncExtended,
        ArbConservativeDepth,
        ArbDerivativeControl,
        ArbDrawElementsBaseVertex,
        ArbExplicitAttribLocation,
        ArbExplicitUniformLocation,
        ArbShaderBitEncoding,
        ArbShaderDrawParameters,
        ArbShaderTextureLod,
        ArbShadingLanguage420pack,
        ArbShadingLanguagePacking,
        ArbTextureQueryLevels,
        ArmShaderFramebufferFetch,
        ArmShaderFramebufferFetchDepthStencil,
        ExtBaseInstance,
        ExtBlendFuncExtended,
        ExtConservativeDepth,
        ExtDrawElementsBaseVertex,
        ExtMultiDrawArrays,
        ExtShaderFramebufferFetch,
        ExtShaderFramebufferFetchNonCoherent,
        ExtShaderIntegerMix,
        ExtShaderIoBlocks,
        ExtTextureShadowLod,
        MesaShaderIntegerFunctions,
        NvShaderNoperspectiveInterpolation,
        OesDrawElementsBaseVertex,
        OesShaderIoBlocks,
        OvrMultiview2,
    ]
};

/// A string for `glGetString`, which an app may keep for good. Equal ones are stored once.
fn lasting(text: &str) -> &'static CStr {
    static STRINGS: Mutex<BTreeSet<&CStr>> = Mutex::new(BTreeSet::new());
    let (text, mut strings) = (CString::new(text).unwrap_or_default(), lock(&STRINGS));
    let lasting = strings.get(&*text).copied().unwrap_or_else(|| Box::leak(text.into()));
    strings.insert(lasting);
    lasting
}

pub struct Story {
    /// The extensions that are listed only thanks to polyfills.
    added: Vec<&'static str>,
    /// All that are listed.
    extensions: Vec<&'static CStr>,
    /// Whether the app may put a first instance in an indirect draw's commands.
    pub has_base_instance: bool,
    /// `GL_FETCH_PER_SAMPLE_ARM`, where the driver lacks it. The polyfills fetch by sample in any case.
    fetches_per_sample: Cell<bool>,
}

impl Story {
    pub fn new(probed: &Caps, caps: &Caps) -> Self {
        let is_polyfilled = |extension: &Extension| {
            extension.applies_to(caps.glsl())
                && extension.features().all(|feature| caps.rung(feature).is_some())
                && extension.features().any(|feature| !caps.has(feature))
        };
        let mut added: Vec<_> = SUPPLIED.iter().copied().filter(is_polyfilled).collect();
        if added.contains(&Extension::OvrMultiview2) {
            added.push(Extension::OvrMultiview);
        }
        // The runtime makes a loop of single indirect draws.
        if caps.has(Feature::DrawIndirect)
            && !caps.has(Feature::MultiDrawIndirect)
            && caps.allows(Polyfill::DrawLoop)
        {
            let extensions = Feature::MultiDrawIndirect.availability().extensions;
            added.extend(extensions.iter().filter(|extension| extension.applies_to(caps.glsl())));
        }
        let own = caps.extension_names();
        let added: Vec<_> =
            added.into_iter().map(Extension::name).filter(|name| !own.contains(*name)).collect();
        let renderer = probed.driver().map_or("", |driver| &driver.renderer);
        log::info!("{} on {renderer}; polyfills add: {}", caps.version(), added.join(" "));
        let extensions = own.iter().map(String::as_str).chain(added.iter().copied()).map(lasting).collect();
        let has_base_instance = caps.rung(Feature::BaseInstance).is_some();
        Self { added, extensions, has_base_instance, fetches_per_sample: Cell::new(false) }
    }
}

const CLIP_DISTANCES: RangeInclusive<u32> = glow::CLIP_DISTANCE0..=glow::CLIP_DISTANCE7;

/// Whether a polyfill may keep the switch `capability` in the driver's place.
#[inline]
pub fn may_keep(capability: u32) -> bool {
    capability == FETCH_PER_SAMPLE_ARM || CLIP_DISTANCES.contains(&capability)
}

/// Whether [`Context::told_integer`] may have an answer for `name`.
#[inline]
pub fn tells(name: u32) -> bool {
    blend::FACTOR_NAMES.contains(&name)
        || matches!(
            name,
            glow::NUM_EXTENSIONS
                | glow::MAJOR_VERSION
                | glow::MINOR_VERSION
                | glow::MAX_DUAL_SOURCE_DRAW_BUFFERS
                | glow::MAX_UNIFORM_LOCATIONS
                | glow::MAX_COMBINED_TEXTURE_IMAGE_UNITS
                | blend::BLEND_SRC
                | blend::BLEND_DST
                | MAX_VIEWS_OVR
                | FETCH_PER_SAMPLE_ARM
                | FRAGMENT_SHADER_FRAMEBUFFER_FETCH_MRT_ARM
                | FRAGMENT_SHADER_DISCARDS_SAMPLES_EXT
        )
}

impl Context {
    /// Whether `feature` works only through a polyfill.
    pub fn polyfills(&self, feature: Feature) -> bool {
        self.caps().rung(feature).is_some_and(|rung| !rung.is_native())
    }

    /// `glGetString`, given the driver's answer.
    ///
    /// # Safety
    ///
    /// `own` must be null or a C string.
    pub unsafe fn told_string(&self, name: u32, own: *const c_char) -> *const c_char {
        if own.is_null() {
            return own;
        }
        // SAFETY: the caller's promise.
        let (text, caps) = (unsafe { arguments::text(own) }, self.caps());
        let (real, held) = (self.probed.version(), caps.version());
        let told = match name {
            // Old programs copy the start of the list to a fixed buffer, so its order matters.
            glow::EXTENSIONS => {
                let kept = text.split_whitespace().filter(|name| caps.extension_names().contains(*name));
                kept.chain(self.story.added.iter().copied()).flat_map(|name| [name, " "]).collect()
            }
            _ if held == real => return own,
            glow::VERSION => {
                let held = caps.glsl().context();
                let [real, held] = [real, held].map(|it| format!("{}.{}", it.major, it.minor));
                text.replacen(&real, &held, 1)
            }
            glow::SHADING_LANGUAGE_VERSION => {
                let (glsl, number) = (caps.glsl(), caps.glsl().number);
                format!(
                    "{}{}.{:02}",
                    if glsl.es { "OpenGL ES GLSL ES " } else { "" },
                    number / 100,
                    number % 100
                )
            }
            _ => return own,
        };
        lasting(&told).as_ptr()
    }

    /// `glGetStringi(GL_EXTENSIONS, index)`.
    pub fn extension(&self, index: u32) -> *const c_char {
        let name = self.story.extensions.get(index as usize);
        if name.is_none() {
            self.raise(Invalid::Value);
        }
        name.map_or(std::ptr::null(), |name| name.as_ptr())
    }

    /// `glGet*`, where the driver's answer would be wrong.
    pub fn told_integer(&self, name: u32) -> Option<i32> {
        let caps = self.caps();
        let limit = |feature, limit| self.polyfills(feature).then(|| caps.limit(limit) as i32);
        let has_numbers = self.probed.version().major >= 3;
        match name {
            glow::NUM_EXTENSIONS => has_numbers.then_some(self.story.extensions.len() as i32),
            glow::MAJOR_VERSION => has_numbers.then_some(caps.glsl().context().major.into()),
            glow::MINOR_VERSION if caps.version() == self.probed.version() => None,
            glow::MINOR_VERSION => has_numbers.then_some(caps.glsl().context().minor.into()),
            glow::MAX_DUAL_SOURCE_DRAW_BUFFERS => limit(Feature::DualSource, Limit::MaxDualSourceDrawBuffers),
            MAX_VIEWS_OVR => limit(Feature::Multiview, Limit::MaxViews),
            glow::MAX_UNIFORM_LOCATIONS => self.polyfills(Feature::UniformLocations).then_some(1024),
            glow::MAX_COMBINED_TEXTURE_IMAGE_UNITS => self.texture_units(),
            FETCH_PER_SAMPLE_ARM => self.fetch_switch().map(|switch| switch.get().into()),
            FRAGMENT_SHADER_FRAMEBUFFER_FETCH_MRT_ARM => {
                self.polyfills(Feature::FramebufferFetchArm).then_some(1)
            }
            FRAGMENT_SHADER_DISCARDS_SAMPLES_EXT => (!caps.has(Feature::FramebufferFetchNonCoherent)
                && self.polyfills(Feature::FramebufferFetch))
            .then_some(0),
            _ => self.told_factor(name, None),
        }
    }

    fn polyfilled_clip_distance(&self, capability: u32) -> Option<u32> {
        (CLIP_DISTANCES.contains(&capability) && self.polyfills(Feature::ClipDistance))
            .then(|| capability - glow::CLIP_DISTANCE0)
    }

    /// `glIsEnabled`, where the driver's answer would be wrong.
    pub fn is_switched_on(&self, capability: u32) -> Option<bool> {
        match self.polyfilled_clip_distance(capability) {
            Some(index) => Some(self.shim.is_clip_distance_enabled(index)),
            None => self.fetch_switch().filter(|_| capability == FETCH_PER_SAMPLE_ARM).map(Cell::get),
        }
    }

    /// `glEnable` and `glDisable`.
    pub fn switch(&self, capability: u32, is_on: bool, forward: impl FnOnce()) {
        if let Some(index) = self.polyfilled_clip_distance(capability) {
            return self.shim.set_clip_distance(index, is_on).unwrap_or_else(|_| self.raise(Invalid::Enum));
        } else if let Some(switch) =
            (capability == FETCH_PER_SAMPLE_ARM).then(|| self.fetch_switch()).flatten()
        {
            return switch.set(is_on);
        }
        forward();
        self.shadow.switched(capability, Some(is_on));
    }

    /// `GL_FETCH_PER_SAMPLE_ARM`, if that is glfit's to keep.
    fn fetch_switch(&self) -> Option<&Cell<bool>> {
        let features = [Feature::FramebufferFetchArm, Feature::DepthStencilFetch];
        (self.caps().glsl().es
            && features.iter().any(|feature| self.polyfills(*feature))
            && !self.caps().has(Feature::FramebufferFetchArm))
        .then_some(&self.story.fetches_per_sample)
    }

    /// The number of texture units below those that the polyfills may take, if they may take any. It
    /// is never less than the specification promises.
    fn texture_units(&self) -> Option<i32> {
        let caps = self.caps();
        let is_best = |feature, polyfill| caps.rung(feature) == Some(crate::Rung::Polyfill(polyfill));
        let colours = !caps.has(Feature::FramebufferFetch) && !caps.has(Feature::FramebufferFetchNonCoherent);
        let depth_stencil = caps.glsl().es && is_best(Feature::DepthStencilFetch, Polyfill::DepthStencilCopy);
        let taken =
            i64::from(colours) * caps.limit(Limit::MaxDrawBuffers).max(1) + 2 * i64::from(depth_stencil);
        let limit = |caps: &Caps| caps.limit(Limit::MaxCombinedTextureImageUnits);
        let least = ContextName::of(caps).map_or(0, |name| limit(&Caps::named(name)));
        let least = least.max(caps.limit(Limit::MaxTextureImageUnits));
        (taken > 0).then(|| (limit(caps) - taken).max(least).min(limit(caps)) as i32)
    }
}
