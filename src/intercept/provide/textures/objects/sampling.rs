//! The state that a texture and a sampler object have in common (OpenGL 3.3, table 6.18).

use crate::caps::ApiFeature;
use crate::intercept::entry::arguments::{slice, slice_mut};
use crate::intercept::provide::textures::target::Target;
use crate::intercept::provide::{Failure, Layer, Outcome};
use smallvec::{SmallVec, smallvec};

pub const SRGB_DECODE: u32 = 0x8A48;
const DECODE: u32 = 0x8A49;
const SKIP_DECODE: u32 = 0x8A4A;

pub const WRAPS: [u32; 3] = [glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T, glow::TEXTURE_WRAP_R];

/// The words that a query gives.
pub type Answer = SmallVec<[u32; 4]>;

/// The type of a call's values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Words {
    Floats,
    /// A border colour of these is normalised.
    Ints,
    PureInts,
    PureUints,
}

impl Words {
    fn number(self, word: u32) -> f64 {
        match self {
            Self::Floats => f32::from_bits(word).into(),
            Self::PureUints => word.into(),
            _ => (word as i32).into(),
        }
    }

    pub fn word(self, number: f64) -> u32 {
        if self == Self::Floats { (number as f32).to_bits() } else { number.round() as i32 as u32 }
    }

    /// Stores a query's answer.
    ///
    /// # Safety
    ///
    /// `to` must be null, or have room for it.
    pub unsafe fn write<T>(to: *mut T, answer: Outcome<Answer>) -> Outcome {
        let words = answer?;
        // SAFETY: the caller's promise.
        unsafe { slice_mut(to.cast(), words.len()) }.iter_mut().zip(words).for_each(|(to, word)| *to = word);
        Ok(())
    }
}

/// The values that a call gives the parameter `name`.
pub struct Given {
    pub name: u32,
    ty: Words,
    words: SmallVec<[u32; 4]>,
}

impl Given {
    pub fn one(name: u32, ty: Words, word: u32) -> Self {
        Self { name, ty, words: smallvec![word] }
    }

    /// # Safety
    ///
    /// `values` must be null, or have as many of the type `ty` as the parameter has.
    pub unsafe fn many<T>(name: u32, ty: Words, values: *const T) -> Self {
        let len = if matches!(name, glow::TEXTURE_BORDER_COLOR | glow::TEXTURE_SWIZZLE_RGBA) { 4 } else { 1 };
        // SAFETY: the caller's promise.
        Self { name, ty, words: unsafe { slice(values.cast::<u32>(), len) }.into() }
    }

    pub fn numbers<const N: usize>(&self) -> Outcome<[f64; N]> {
        Ok(<[u32; N]>::try_from(&*self.words).map_err(|_| Failure::ENUM)?.map(|word| self.ty.number(word)))
    }

    pub fn number(&self) -> Outcome<f64> {
        self.numbers().map(|[number]| number)
    }

    fn one_of(&self, choices: &[u32]) -> Outcome<u32> {
        let value = self.number()? as u32;
        Failure::ENUM.unless(choices.contains(&value)).map(|()| value)
    }
}

/// What the driver is to be given.
pub enum Sent {
    Nothing,
    Int(u32),
    Float(f32),
    Floats([f32; 4]),
    Ints([i32; 4]),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Sampling {
    pub wraps: [u32; 3],
    pub min_filter: u32,
    pub mag_filter: u32,
    pub min_lod: f32,
    pub max_lod: f32,
    pub lod_bias: f32,
    pub compare_mode: u32,
    pub compare_func: u32,
    /// The bits of four floats, or of four integers.
    pub border: [u32; 4],
    pub has_integer_border: bool,
    pub anisotropy: f32,
    pub srgb_decode: u32,
}

impl Default for Sampling {
    fn default() -> Self {
        Self {
            wraps: [glow::REPEAT; 3],
            min_filter: glow::NEAREST_MIPMAP_LINEAR,
            mag_filter: glow::LINEAR,
            min_lod: -1000.0,
            max_lod: 1000.0,
            lod_bias: 0.0,
            compare_mode: glow::NONE,
            compare_func: glow::LEQUAL,
            border: [0; 4],
            has_integer_border: false,
            anisotropy: 1.0,
            srgb_decode: DECODE,
        }
    }
}

pub fn has_parameter(cx: &Layer, name: u32) -> bool {
    match name {
        glow::TEXTURE_MAX_ANISOTROPY => cx.driver().lists("GL_EXT_texture_filter_anisotropic"),
        SRGB_DECODE => cx.driver().lists("GL_EXT_texture_sRGB_decode"),
        _ => true,
    }
}

impl Sampling {
    pub fn default_for(target: Target) -> Self {
        match target {
            Target::Rectangle => {
                Self { wraps: [glow::CLAMP_TO_EDGE; 3], min_filter: glow::LINEAR, ..Self::default() }
            }
            _ => Self::default(),
        }
    }

    pub fn is_mipmapped(&self) -> bool {
        !matches!(self.min_filter, glow::NEAREST | glow::LINEAR)
    }

    pub fn blends_texels(&self) -> bool {
        self.mag_filter != glow::NEAREST
            || !matches!(self.min_filter, glow::NEAREST | glow::NEAREST_MIPMAP_NEAREST)
    }

    /// Sets a parameter of a sampler, or of a texture with `target`.
    pub fn set(&mut self, cx: &Layer, target: Option<Target>, given: &Given) -> Outcome<Sent> {
        use glow::*;
        Failure::ENUM.unless(has_parameter(cx, given.name))?;
        // A rectangle has only the first two of each.
        let choices = |all: &'static [u32]| if target == Some(Target::Rectangle) { &all[..2] } else { all };
        let choose = |to: &mut u32, choices| {
            *to = given.one_of(choices)?;
            Ok(Sent::Int(*to))
        };
        let take = |to: &mut f32| {
            *to = given.number()? as f32;
            Ok(Sent::Float(*to))
        };
        match given.name {
            TEXTURE_WRAP_S | TEXTURE_WRAP_T | TEXTURE_WRAP_R => {
                let axis = WRAPS.iter().take_while(|name| **name != given.name).count();
                let wrap =
                    given.one_of(choices(&[CLAMP_TO_EDGE, CLAMP_TO_BORDER, REPEAT, MIRRORED_REPEAT]))?;
                self.wraps[axis] = wrap;
                let is_unused = axis > 0 && matches!(target, Some(Target::D1 | Target::D1Array));
                let is_lacking = wrap == CLAMP_TO_BORDER && cx.lacks(ApiFeature::BorderClamp);
                Ok(Sent::Int(if is_unused || is_lacking { CLAMP_TO_EDGE } else { wrap }))
            }
            TEXTURE_MIN_FILTER => choose(
                &mut self.min_filter,
                choices(&[
                    NEAREST,
                    LINEAR,
                    NEAREST_MIPMAP_NEAREST,
                    LINEAR_MIPMAP_NEAREST,
                    NEAREST_MIPMAP_LINEAR,
                    LINEAR_MIPMAP_LINEAR,
                ]),
            ),
            TEXTURE_MAG_FILTER => choose(&mut self.mag_filter, &[NEAREST, LINEAR]),
            TEXTURE_COMPARE_MODE => choose(&mut self.compare_mode, &[NONE, COMPARE_REF_TO_TEXTURE]),
            TEXTURE_COMPARE_FUNC => choose(
                &mut self.compare_func,
                &[NEVER, LESS, EQUAL, LEQUAL, GREATER, NOTEQUAL, GEQUAL, ALWAYS],
            ),
            SRGB_DECODE => choose(&mut self.srgb_decode, &[DECODE, SKIP_DECODE]),
            TEXTURE_MIN_LOD => take(&mut self.min_lod),
            TEXTURE_MAX_LOD => take(&mut self.max_lod),
            TEXTURE_LOD_BIAS => take(&mut self.lod_bias).map(|_| Sent::Nothing),
            TEXTURE_MAX_ANISOTROPY if given.number()? < 1.0 => Err(Failure::VALUE),
            TEXTURE_MAX_ANISOTROPY => take(&mut self.anisotropy),
            TEXTURE_BORDER_COLOR => {
                let numbers = given.numbers::<4>()?;
                self.has_integer_border = matches!(given.ty, Words::PureInts | Words::PureUints);
                self.border = match given.ty {
                    Words::Ints => numbers.map(|it| ((it / f64::from(i32::MAX)).max(-1.0) as f32).to_bits()),
                    _ => std::array::from_fn(|at| given.words[at]),
                };
                Ok(match given.ty {
                    _ if cx.lacks(ApiFeature::BorderClamp) => Sent::Nothing,
                    Words::Floats | Words::Ints => Sent::Floats(self.border.map(f32::from_bits)),
                    _ => Sent::Ints(self.border.map(|it| it as i32)),
                })
            }
            _ => Err(Failure::ENUM),
        }
    }

    /// The value of a parameter that has one.
    pub fn number(&self, name: u32) -> Option<f64> {
        use glow::*;
        Some(match name {
            TEXTURE_WRAP_S => self.wraps[0].into(),
            TEXTURE_WRAP_T => self.wraps[1].into(),
            TEXTURE_WRAP_R => self.wraps[2].into(),
            TEXTURE_MIN_FILTER => self.min_filter.into(),
            TEXTURE_MAG_FILTER => self.mag_filter.into(),
            TEXTURE_COMPARE_MODE => self.compare_mode.into(),
            TEXTURE_COMPARE_FUNC => self.compare_func.into(),
            SRGB_DECODE => self.srgb_decode.into(),
            TEXTURE_MIN_LOD => self.min_lod.into(),
            TEXTURE_MAX_LOD => self.max_lod.into(),
            TEXTURE_LOD_BIAS => self.lod_bias.into(),
            TEXTURE_MAX_ANISOTROPY => self.anisotropy.into(),
            _ => return None,
        })
    }

    pub fn get(&self, cx: &Layer, name: u32, ty: Words) -> Outcome<Answer> {
        let scale = |bits| ty.word(f64::from(f32::from_bits(bits)) * f64::from(i32::MAX));
        match name {
            glow::TEXTURE_BORDER_COLOR if ty == Words::Ints => Ok(self.border.map(scale).into()),
            glow::TEXTURE_BORDER_COLOR => Ok(self.border.into()),
            _ => self
                .number(name)
                .filter(|_| has_parameter(cx, name))
                .map(|it| smallvec![ty.word(it)])
                .ok_or(Failure::ENUM),
        }
    }
}
