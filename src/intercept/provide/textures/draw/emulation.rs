//! Decides what a shader must do of one texture's sampling, and works out what it is told. `sampler_state.glsl` does it.

use super::cubes_are_seamless;
use crate::caps::ApiFeature;
use crate::intercept::provide::Layer;
use crate::intercept::provide::pixels::Class;
use crate::intercept::provide::textures::formats::Kind;
use crate::intercept::provide::textures::objects::sampling::{SRGB_DECODE, Sampling, WRAPS};
use crate::intercept::provide::textures::objects::texture::{IDENTITY, Image, State};
use crate::intercept::provide::textures::target::Target;
use crate::plan;
use crate::runtime::store::SamplerFacts;
use glow::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// The values of a sampler object's parameters, in the order of [`NAMES`].
type Parameters = [u32; NAMES.len()];

const NAMES: [u32; 8] = [
    WRAPS[0],
    WRAPS[1],
    WRAPS[2],
    TEXTURE_MIN_FILTER,
    TEXTURE_MAG_FILTER,
    TEXTURE_COMPARE_MODE,
    TEXTURE_COMPARE_FUNC,
    SRGB_DECODE,
];

/// The sampler objects through which a shader that filters takes its samples. There can be only so many.
#[derive(Default)]
pub struct StandIns(RefCell<FxHashMap<Parameters, u32>>);

impl StandIns {
    pub fn sampler(&self, cx: &Layer, parameters: Parameters) -> u32 {
        *self.0.borrow_mut().entry(parameters).or_insert_with(|| {
            let (mut sampler, decode) = (0, (SRGB_DECODE, Sampling::default().srgb_decode));
            gl!(cx, glGenSamplers(1, &mut sampler));
            for (name, value) in NAMES.into_iter().zip(parameters).filter(|it| *it != decode) {
                gl!(cx, glSamplerParameteri(sampler, name, value as i32));
            }
            sampler
        })
    }
}

pub struct Emulation {
    pub facts: SamplerFacts,
    /// What the driver samples with, if the shader filters.
    pub stand_in: Option<Parameters>,
    by_levels: bool,
    by_texels: bool,
}

impl Emulation {
    pub fn add_to(&self, variant: &mut plan::Sampling, bit: u32) {
        let bit_if = |is_set: bool| bit * u32::from(is_set);
        variant.biased |= bit_if(self.facts.lods[0] != 0.0);
        variant.filtered |= bit_if(self.stand_in.is_some());
        variant.by_levels |= bit_if(self.by_levels);
        variant.by_texels |= bit_if(self.by_texels);
    }
}

/// Whether GL filters its values and OpenGL ES calls it incomplete instead (OpenGL ES 3.0, section 3.8.13).
pub fn is_unfilterable(cx: &Layer, image: &Image) -> bool {
    image.format.class() != Class::Integer && !image.stored.is_filterable(cx)
}

/// OpenGL 3.3, section 3.8.14. The driver gives an incomplete texture's black itself.
fn is_complete(target: Target, state: &State, sampling: &Sampling, base: &Image) -> bool {
    let (first, last) = (state.first_level(), state.last_level(target));
    let has = |level, face| {
        let size = target.minify(base.size, level - first);
        state.images.get(&(level, face)).is_some_and(|it| it.stored == base.stored && it.size == size)
    };
    let mut levels = first..=if sampling.is_mipmapped() { last } else { first };
    levels.all(|level| (0..target.faces()).all(|face| has(level, face)))
        && (first <= state.max_level || !sampling.is_mipmapped() || state.immutable_levels.is_some())
        && (base.format.class() != Class::Integer || !sampling.blends_texels())
}

/// What the driver can't do of sampling this texture so, if anything.
pub fn find(cx: &Layer, target: Target, state: &State, sampling: &Sampling) -> Option<Emulation> {
    let base = state.base_image()?;
    // The lowest bit of each filter's number says whether it is linear within a level.
    let [is_mag_linear, is_min_linear] =
        [sampling.mag_filter, sampling.min_filter].map(|filter| filter & 1 == 1);
    let is_linear = is_mag_linear || is_min_linear;
    // As in Direct3D, and so on most drivers, each face of a cube map is clamped to its edges whatever the modes are.
    let axes = if target == Target::Cube { 0 } else { target.axes() };
    let wraps: [u32; 3] =
        std::array::from_fn(|at| if at < axes { sampling.wraps[at] } else { CLAMP_TO_EDGE });
    let is_compared = base.format.has_depth() && sampling.compare_mode != NONE;
    let is_unfiltered = is_unfilterable(cx, &base) && !is_compared && sampling.blends_texels();
    let has_seams = target == Target::Cube && !cubes_are_seamless(cx) && is_linear;
    // The driver wouldn't clamp the border colour of floats that stand in for normalised numbers.
    let lacks_border = cx.lacks(ApiFeature::BorderClamp) || base.is_widened();
    let has_border = lacks_border && wraps.contains(&CLAMP_TO_BORDER);
    let has_detail = sampling.is_mipmapped() || is_mag_linear != is_min_linear;
    let bias = if has_detail { sampling.lod_bias } else { 0.0 };
    let is_filtered = is_unfiltered || has_seams || has_border;
    if !is_filtered && bias == 0.0 || !is_complete(target, state, sampling, &base) {
        return None;
    }

    let own_filter = if is_linear && !is_unfiltered { LINEAR } else { NEAREST };
    let own_min_filter =
        own_filter + if sampling.is_mipmapped() { NEAREST_MIPMAP_NEAREST - NEAREST } else { 0 };
    let [s, t, r] = wraps.map(|wrap| if wrap == CLAMP_TO_BORDER { CLAMP_TO_EDGE } else { wrap });
    let stand_in = [
        s,
        t,
        r,
        own_min_filter,
        own_filter,
        sampling.compare_mode,
        sampling.compare_func,
        sampling.srgb_decode,
    ];

    let (mipmaps, last) = match sampling.min_filter {
        NEAREST | LINEAR => (0.0, 0),
        NEAREST_MIPMAP_NEAREST | LINEAR_MIPMAP_NEAREST => {
            (1.0, state.last_level(target) - state.first_level())
        }
        _ => (2.0, state.last_level(target) - state.first_level()),
    };
    let [s, t, r] = wraps.map(|wrap| (wrap == CLAMP_TO_BORDER).into());
    let [border, border_high] =
        border(&base, sampling.border, if is_compared { IDENTITY } else { state.swizzle });
    let facts = SamplerFacts {
        filters: [is_mag_linear.into(), is_min_linear.into(), mipmaps, is_filtered.into()],
        lods: [bias.clamp(-most_bias(cx), most_bias(cx)), sampling.min_lod, sampling.max_lod, last as f32],
        wraps: [s, t, r, (sampling.compare_func - NEVER) as f32],
        border,
        border_high,
        ..SamplerFacts::default()
    };
    let by_levels = is_filtered && has_detail;
    Some(Emulation { facts, stand_in: is_filtered.then_some(stand_in), by_levels, by_texels: is_unfiltered })
}

fn most_bias(cx: &Layer) -> f32 {
    *cx.own.textures.most_lod_bias.get_or_init(|| {
        let mut most = 0.0;
        gl!(cx, glGetFloatv(MAX_TEXTURE_LOD_BIAS, &mut most));
        most
    })
}

/// The border colour as a texel of `image` would give it (OpenGL 3.3, section 3.8.11): its floats, or its integers' halves.
fn border(image: &Image, words: [u32; 4], swizzle: [u32; 4]) -> [[f32; 4]; 2] {
    let (format, bits) = (image.format, image.bits());
    let channels = if format.has_depth() { 1 } else { format.channels() };
    let value = |source: u32| match source.wrapping_sub(RED) as usize {
        at if at < channels => {
            let (float, most) = (f64::from(f32::from_bits(words[at])), 2f64.powi(bits[at]));
            match format.kind {
                Kind::Unorm | Kind::Srgb => float.clamp(0.0, 1.0),
                Kind::Snorm => float.clamp(-1.0, 1.0),
                Kind::Float => float,
                Kind::Int => f64::from(words[at] as i32).clamp(-most / 2.0, most / 2.0 - 1.0),
                Kind::Uint => f64::from(words[at]).min(most - 1.0),
            }
        }
        _ => matches!(source, ALPHA | ONE).into(),
    };
    let values = swizzle.map(value);
    match format.class() {
        Class::Integer => [0, 16].map(|shift| values.map(|it| f32::from((it as i64 >> shift) as u16))),
        _ => [values.map(|it| it as f32), [0.0; 4]],
    }
}
