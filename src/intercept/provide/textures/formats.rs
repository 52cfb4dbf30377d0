//! The internal formats of OpenGL 3.3 core (tables 3.11 to 3.14), and what an OpenGL ES driver stores for each.
//!
//! A format that ES has is kept, unless it is an RGB one that ES can't render to or mipmap: that gets an alpha, which stays
//! at 1. Any other becomes the nearest that loses nothing which GL promises.

use crate::caps::ApiFeature;
use crate::intercept::provide::Layer;
use crate::intercept::provide::pixels::blocks::Codec;
use crate::intercept::provide::pixels::{Class, Layout, Limits};
use Kind::*;
use glow::*;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// The type of a format's colours, or of its depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Unorm,
    Srgb,
    Snorm,
    Float,
    Int,
    Uint,
}

#[derive(Debug)]
pub struct Format {
    pub name: u32,
    pub base: u32,
    pub kind: Kind,
    /// Of red, green, blue and alpha; or of depth and stencil. A format that isn't sized has none.
    bits: &'static [i32],
    /// The type in which ES takes its pixels, if ES may store it.
    ty: Option<u32>,
    /// What stands in for it where ES doesn't.
    stand_in: Option<u32>,
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

macro_rules! formats {
    ($($name:ident $base:ident $kind:ident $bits:tt $($ty:ident)? $(=> $stand_in:ident)?;)*) => {
        &[$(Format {
            name: $name,
            base: $base,
            kind: $kind,
            bits: &$bits,
            ty: formats!(@some $($ty)?),
            stand_in: formats!(@some $($stand_in)?),
        }),*]
    };
    (@some $($value:ident)+) => { Some($($value)+) };
    (@some) => { None };
}

const FORMATS: &[Format] = formats! {
    R8 RED Unorm [8] UNSIGNED_BYTE;
    RG8 RG Unorm [8, 8] UNSIGNED_BYTE;
    RGB8 RGB Unorm [8, 8, 8] UNSIGNED_BYTE;
    RGBA8 RGBA Unorm [8, 8, 8, 8] UNSIGNED_BYTE;
    RGB565 RGB Unorm [5, 6, 5] UNSIGNED_SHORT_5_6_5;
    RGBA4 RGBA Unorm [4, 4, 4, 4] UNSIGNED_SHORT_4_4_4_4;
    RGB5_A1 RGBA Unorm [5, 5, 5, 1] UNSIGNED_SHORT_5_5_5_1;
    RGB10_A2 RGBA Unorm [10, 10, 10, 2] UNSIGNED_INT_2_10_10_10_REV;
    R16 RED Unorm [16] UNSIGNED_SHORT => R32F;
    RG16 RG Unorm [16, 16] UNSIGNED_SHORT => RG32F;
    RGB16 RGB Unorm [16, 16, 16] => RGBA16;
    RGBA16 RGBA Unorm [16, 16, 16, 16] UNSIGNED_SHORT => RGBA32F;
    R3_G3_B2 RGB Unorm [3, 3, 2] => RGB8;
    RGB4 RGB Unorm [4, 4, 4] => RGB8;
    RGB5 RGB Unorm [5, 5, 5] => RGB8;
    RGB10 RGB Unorm [10, 10, 10] => RGB10_A2;
    RGB12 RGB Unorm [12, 12, 12] => RGBA16;
    RGBA2 RGBA Unorm [2, 2, 2, 2] => RGBA8;
    RGBA12 RGBA Unorm [12, 12, 12, 12] => RGBA16;
    SRGB8 RGB Srgb [8, 8, 8] => SRGB8_ALPHA8;
    SRGB8_ALPHA8 RGBA Srgb [8, 8, 8, 8] UNSIGNED_BYTE;

    R8_SNORM RED Snorm [8] BYTE;
    RG8_SNORM RG Snorm [8, 8] BYTE;
    RGB8_SNORM RGB Snorm [8, 8, 8] => RGBA8_SNORM;
    RGBA8_SNORM RGBA Snorm [8, 8, 8, 8] BYTE;
    R16_SNORM RED Snorm [16] SHORT => R32F;
    RG16_SNORM RG Snorm [16, 16] SHORT => RG32F;
    RGB16_SNORM RGB Snorm [16, 16, 16] => RGBA16_SNORM;
    RGBA16_SNORM RGBA Snorm [16, 16, 16, 16] SHORT => RGBA32F;

    R16F RED Float [16] HALF_FLOAT;
    RG16F RG Float [16, 16] HALF_FLOAT;
    RGB16F RGB Float [16, 16, 16] => RGBA16F;
    RGBA16F RGBA Float [16, 16, 16, 16] HALF_FLOAT;
    R32F RED Float [32] FLOAT;
    RG32F RG Float [32, 32] FLOAT;
    RGB32F RGB Float [32, 32, 32] => RGBA32F;
    RGBA32F RGBA Float [32, 32, 32, 32] FLOAT;
    R11F_G11F_B10F RGB Float [11, 11, 10] UNSIGNED_INT_10F_11F_11F_REV;
    RGB9_E5 RGB Float [9, 9, 9] UNSIGNED_INT_5_9_9_9_REV;

    R8I RED Int [8] BYTE;
    RG8I RG Int [8, 8] BYTE;
    RGB8I RGB Int [8, 8, 8] => RGBA8I;
    RGBA8I RGBA Int [8, 8, 8, 8] BYTE;
    R16I RED Int [16] SHORT;
    RG16I RG Int [16, 16] SHORT;
    RGB16I RGB Int [16, 16, 16] => RGBA16I;
    RGBA16I RGBA Int [16, 16, 16, 16] SHORT;
    R32I RED Int [32] INT;
    RG32I RG Int [32, 32] INT;
    RGB32I RGB Int [32, 32, 32] => RGBA32I;
    RGBA32I RGBA Int [32, 32, 32, 32] INT;
    R8UI RED Uint [8] UNSIGNED_BYTE;
    RG8UI RG Uint [8, 8] UNSIGNED_BYTE;
    RGB8UI RGB Uint [8, 8, 8] => RGBA8UI;
    RGBA8UI RGBA Uint [8, 8, 8, 8] UNSIGNED_BYTE;
    R16UI RED Uint [16] UNSIGNED_SHORT;
    RG16UI RG Uint [16, 16] UNSIGNED_SHORT;
    RGB16UI RGB Uint [16, 16, 16] => RGBA16UI;
    RGBA16UI RGBA Uint [16, 16, 16, 16] UNSIGNED_SHORT;
    R32UI RED Uint [32] UNSIGNED_INT;
    RG32UI RG Uint [32, 32] UNSIGNED_INT;
    RGB32UI RGB Uint [32, 32, 32] => RGBA32UI;
    RGBA32UI RGBA Uint [32, 32, 32, 32] UNSIGNED_INT;
    RGB10_A2UI RGBA Uint [10, 10, 10, 2] UNSIGNED_INT_2_10_10_10_REV;

    DEPTH_COMPONENT16 DEPTH_COMPONENT Unorm [16] UNSIGNED_SHORT;
    DEPTH_COMPONENT24 DEPTH_COMPONENT Unorm [24] UNSIGNED_INT;
    DEPTH_COMPONENT32 DEPTH_COMPONENT Unorm [32] => DEPTH_COMPONENT24;
    DEPTH_COMPONENT32F DEPTH_COMPONENT Float [32] FLOAT;
    DEPTH24_STENCIL8 DEPTH_STENCIL Unorm [24, 8] UNSIGNED_INT_24_8;
    DEPTH32F_STENCIL8 DEPTH_STENCIL Float [32, 8] FLOAT_32_UNSIGNED_INT_24_8_REV;
    STENCIL_INDEX1 STENCIL_INDEX Uint [0, 1] => STENCIL_INDEX8;
    STENCIL_INDEX4 STENCIL_INDEX Uint [0, 4] => STENCIL_INDEX8;
    STENCIL_INDEX8 STENCIL_INDEX Uint [0, 8] UNSIGNED_BYTE;
    STENCIL_INDEX16 STENCIL_INDEX Uint [0, 16] => STENCIL_INDEX8;

    RED RED Unorm [] => R8;
    RG RG Unorm [] => RG8;
    RGB RGB Unorm [] => RGB8;
    RGBA RGBA Unorm [] => RGBA8;
    SRGB RGB Srgb [] => SRGB8;
    SRGB_ALPHA RGBA Srgb [] => SRGB8_ALPHA8;
    DEPTH_COMPONENT DEPTH_COMPONENT Unorm [] => DEPTH_COMPONENT24;
    DEPTH_STENCIL DEPTH_STENCIL Unorm [] => DEPTH24_STENCIL8;
    STENCIL_INDEX STENCIL_INDEX Uint [] => STENCIL_INDEX8;
    RED_SNORM RED Snorm [] => R8_SNORM;
    RG_SNORM RG Snorm [] => RG8_SNORM;
    RGB_SNORM RGB Snorm [] => RGB8_SNORM;
    RGBA_SNORM RGBA Snorm [] => RGBA8_SNORM;

    // A compressed format's type is that of the texels that glfit encodes.
    COMPRESSED_RED_RGTC1 RED Unorm [8] UNSIGNED_BYTE => R8;
    COMPRESSED_RG_RGTC2 RG Unorm [8, 8] UNSIGNED_BYTE => RG8;
    COMPRESSED_SIGNED_RED_RGTC1 RED Snorm [8] BYTE => R8_SNORM;
    COMPRESSED_SIGNED_RG_RGTC2 RG Snorm [8, 8] BYTE => RG8_SNORM;
    COMPRESSED_RGB_S3TC_DXT1_EXT RGB Unorm [4, 4, 4] UNSIGNED_BYTE;
    COMPRESSED_RGBA_S3TC_DXT1_EXT RGBA Unorm [4, 4, 4, 4] UNSIGNED_BYTE;
    COMPRESSED_RGBA_S3TC_DXT3_EXT RGBA Unorm [4, 4, 4, 4] UNSIGNED_BYTE;
    COMPRESSED_RGBA_S3TC_DXT5_EXT RGBA Unorm [4, 4, 4, 4] UNSIGNED_BYTE;
    COMPRESSED_SRGB_S3TC_DXT1_EXT RGB Srgb [4, 4, 4] UNSIGNED_BYTE;
    COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT RGBA Srgb [4, 4, 4, 4] UNSIGNED_BYTE;
    COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT RGBA Srgb [4, 4, 4, 4] UNSIGNED_BYTE;
    COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT RGBA Srgb [4, 4, 4, 4] UNSIGNED_BYTE;
};

// Of OpenGL 3.1, though no later header has them.
const RED_SNORM: u32 = 0x8F90;
const RG_SNORM: u32 = 0x8F91;
const RGB_SNORM: u32 = 0x8F92;
const RGBA_SNORM: u32 = 0x8F93;

static BY_NAME: LazyLock<FxHashMap<u32, &Format>> =
    LazyLock::new(|| FORMATS.iter().map(|format| (format.name, format)).collect());

impl Format {
    /// One that glfit names itself.
    pub fn of(name: u32) -> &'static Self {
        BY_NAME[&name]
    }

    /// The one that the app names, if the context has it.
    pub fn find(cx: &Layer, name: u32) -> Option<&'static Self> {
        BY_NAME.get(&name).copied().filter(|it| it.stand_in.is_some() || it.is_in_driver(cx))
    }

    /// As [`Self::find`], for a texture's image. A generic compressed format is replaced by its base format, which GL allows
    /// (OpenGL 3.3, section 3.8.3).
    pub fn find_for_image(cx: &Layer, name: u32) -> Option<&'static Self> {
        let name = match name {
            COMPRESSED_RED => RED,
            COMPRESSED_RG => RG,
            COMPRESSED_RGB => RGB,
            COMPRESSED_RGBA => RGBA,
            COMPRESSED_SRGB => SRGB,
            COMPRESSED_SRGB_ALPHA => SRGB_ALPHA,
            _ => name,
        };
        Self::find(cx, name).filter(|format| format.base != STENCIL_INDEX)
    }

    /// The format that a driver describes by these sizes of red, green, blue, alpha, depth and stencil.
    pub fn described(kind: Kind, bits: [i32; 6]) -> Option<&'static Self> {
        FORMATS
            .iter()
            .find(|it| it.ty.is_some() && it.codec().is_none() && it.kind == kind && it.bits() == bits)
    }

    /// What `GL_COMPRESSED_TEXTURE_FORMATS` lists: those that suit any picture.
    pub fn general_compressed(cx: &Layer) -> Vec<u32> {
        let all =
            [COMPRESSED_RGB_S3TC_DXT1_EXT, COMPRESSED_RGBA_S3TC_DXT3_EXT, COMPRESSED_RGBA_S3TC_DXT5_EXT];
        all.into_iter().filter(|name| Self::find(cx, *name).is_some()).collect()
    }

    fn is_in_driver(&self, cx: &Layer) -> bool {
        let lists = |name| cx.driver().lists(name);
        match (self.codec(), self.kind) {
            (Some(Codec::Rgtc { .. }), _) => !cx.lacks(ApiFeature::Rgtc),
            (Some(_), Srgb) => lists("GL_EXT_texture_compression_s3tc_srgb") || lists("GL_NV_sRGB_formats"),
            (Some(codec), _) => {
                lists("GL_EXT_texture_compression_s3tc")
                    || lists(match codec {
                        Codec::Dxt3 => "GL_ANGLE_texture_compression_dxt3",
                        Codec::Dxt5 => "GL_ANGLE_texture_compression_dxt5",
                        _ => "GL_EXT_texture_compression_dxt1",
                    })
            }
            (None, Unorm | Snorm) if self.stand_in.is_some() => {
                self.ty.is_some() && !cx.lacks(ApiFeature::Norm16)
            }
            _ => self.ty.is_some(),
        }
    }

    /// What the driver stores for it.
    pub fn stored(&'static self, cx: &Layer) -> &'static Self {
        self.stand_in.filter(|_| !self.is_in_driver(cx)).map_or(self, |name| Self::of(name).stored(cx))
    }

    pub fn codec(&self) -> Option<Codec> {
        Some(match self.name {
            COMPRESSED_RED_RGTC1..=COMPRESSED_SIGNED_RG_RGTC2 => {
                Codec::Rgtc { channels: self.channels(), is_signed: self.kind == Snorm }
            }
            COMPRESSED_RGB_S3TC_DXT1_EXT | COMPRESSED_SRGB_S3TC_DXT1_EXT => Codec::Dxt1 { has_alpha: false },
            COMPRESSED_RGBA_S3TC_DXT1_EXT | COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT => {
                Codec::Dxt1 { has_alpha: true }
            }
            COMPRESSED_RGBA_S3TC_DXT3_EXT | COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT => Codec::Dxt3,
            COMPRESSED_RGBA_S3TC_DXT5_EXT | COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT => Codec::Dxt5,
            _ => return None,
        })
    }

    /// How a desktop driver gives and takes the texels of the format `name` without loss; and whether those bytes are the
    /// texel's own, so that another format of their size may see them (OpenGL 4.6, table 8.22).
    pub fn lossless_transfer(name: u32) -> Option<(Kind, [u32; 2], bool)> {
        let own = BY_NAME.get(&name).filter(|it| it.codec().is_none())?;
        let typed =
            std::iter::successors(Some(*own), |it| it.stand_in.map(Self::of)).find(|it| it.ty.is_some())?;
        let (ty, is_alike) = (typed.ty?, own.is_sized() && typed.bits.starts_with(own.bits));
        let base = if ty == UNSIGNED_INT_2_10_10_10_REV { RGBA } else { own.base };
        let colours = [(RED, RED_INTEGER), (RG, RG_INTEGER), (RGB, RGB_INTEGER), (RGBA, RGBA_INTEGER)];
        let colour = colours.into_iter().find(|it| it.0 == base);
        let format = colour.filter(|_| matches!(own.kind, Int | Uint)).map_or(base, |it| it.1);
        let is_small = matches!(ty, UNSIGNED_SHORT_5_6_5 | UNSIGNED_SHORT_4_4_4_4 | UNSIGNED_SHORT_5_5_5_1);
        Some((own.kind, [format, ty], colour.is_some() && is_alike && base == own.base && !is_small))
    }

    pub fn is_sized(&self) -> bool {
        !self.bits.is_empty()
    }

    pub fn class(&self) -> Class {
        match (self.base, self.kind) {
            (DEPTH_COMPONENT, _) => Class::Depth,
            (DEPTH_STENCIL, _) => Class::DepthStencil,
            (STENCIL_INDEX, _) => Class::Stencil,
            (_, Int | Uint) => Class::Integer,
            _ => Class::Colour,
        }
    }

    pub fn has_depth(&self) -> bool {
        matches!(self.base, DEPTH_COMPONENT | DEPTH_STENCIL)
    }

    pub fn is_colour(&self) -> bool {
        matches!(self.class(), Class::Colour | Class::Integer)
    }

    pub fn channels(&self) -> usize {
        match self.base {
            RED | DEPTH_COMPONENT => 1,
            RGB => 3,
            RGBA => 4,
            _ => 2,
        }
    }

    /// The sizes of red, green, blue, alpha, depth and stencil.
    pub fn bits(&self) -> [i32; 6] {
        let mut all = [0; 6];
        all[if self.is_colour() { 0 } else { 4 }..][..self.bits.len()].copy_from_slice(self.bits);
        all
    }

    /// As `GL_TEXTURE_RED_TYPE` has it.
    pub fn component_type(&self) -> u32 {
        match self.kind {
            Unorm | Srgb => UNSIGNED_NORMALIZED,
            Snorm => SIGNED_NORMALIZED,
            Float => FLOAT,
            Int => INT,
            Uint => UNSIGNED_INT,
        }
    }

    /// What it keeps of a pixel that is given in another layout, and what it gives back.
    pub fn limits(&self) -> Limits {
        let least = match self.kind {
            _ if self.base == DEPTH_STENCIL => None,
            Unorm | Srgb => Some(0.0),
            Snorm => Some(-1.0),
            _ => self.has_depth().then_some(0.0),
        };
        Limits { channels: self.channels(), least }
    }

    /// The layout in which ES takes the pixels of a format that it stores.
    pub fn layout(&self) -> Layout {
        let format = match self.class() {
            Class::Integer => [RED_INTEGER, RG_INTEGER, RGB_INTEGER, RGBA_INTEGER][self.channels() - 1],
            _ => self.base,
        };
        Layout::of(format, self.ty.expect("the driver stores this format"))
    }

    /// Whether ES can render to a format that it stores.
    pub fn is_renderable(&self, cx: &Layer) -> bool {
        match self.kind {
            _ if self.codec().is_some() || self.name == RGB9_E5 => false,
            Float if self.is_colour() => !cx.lacks(if self.bits[0] == 16 {
                ApiFeature::HalfFloatTargets
            } else {
                ApiFeature::FloatTargets
            }),
            Snorm => !cx.lacks(ApiFeature::SignedTargets),
            _ => true,
        }
    }

    /// Whether ES can filter the values of a format that it stores.
    pub fn is_filterable(&self, cx: &Layer) -> bool {
        self.class() == Class::Colour && (self.bits[0] < 32 || !cx.lacks(ApiFeature::FloatFiltering))
    }
}
