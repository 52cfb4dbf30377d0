//! The formats of image units (OpenGL 4.6, table 8.26), and the conversions of section 2.3.5.

use super::code::to_word;
use crate::reflection::Scalar;
use half::f16;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Float,
    Unorm,
    Snorm,
    Int,
    Uint,
}

macro_rules! formats {
    ($($encoding:ident: $($row:ident $gl:ident $bits:expr),*;)*) => {
        /// How a texel lies in memory: red in the lowest bits, as GL's pixel types have it on a little-endian machine.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[allow(missing_docs)]
        pub enum TexelFormat { $($($row,)*)* }

        impl TexelFormat {
            /// Every format.
            pub const ALL: &[Self] = &[$($(Self::$row,)*)*];

            /// Its internal format.
            pub fn gl(self) -> u32 {
                match self { $($(Self::$row => glow::$gl,)*)* }
            }

            /// The format that a layout qualifier names.
            pub(crate) fn of_key(key: crate::glsl::Key) -> Option<Self> {
                match key { $($(crate::glsl::Key::$row => Some(Self::$row),)*)* _ => None }
            }

            /// The encoding of its components, and the bits in each.
            #[inline]
            fn fields(self) -> (Encoding, &'static [u32]) {
                match self { $($(Self::$row => (Encoding::$encoding, &$bits),)*)* }
            }
        }
    };
}

formats! {
    Float: Rgba32f RGBA32F [32; 4], Rg32f RG32F [32; 2], R32f R32F [32], Rgba16f RGBA16F [16; 4], Rg16f RG16F [16; 2],
        R16f R16F [16], R11fG11fB10f R11F_G11F_B10F [11, 11, 10];
    Unorm: Rgba16 RGBA16 [16; 4], Rg16 RG16 [16; 2], R16 R16 [16], Rgba8 RGBA8 [8; 4], Rg8 RG8 [8; 2], R8 R8 [8],
        Rgb10A2 RGB10_A2 [10, 10, 10, 2];
    Snorm: Rgba16Snorm RGBA16_SNORM [16; 4], Rg16Snorm RG16_SNORM [16; 2], R16Snorm R16_SNORM [16],
        Rgba8Snorm RGBA8_SNORM [8; 4], Rg8Snorm RG8_SNORM [8; 2], R8Snorm R8_SNORM [8];
    Int: Rgba32i RGBA32I [32; 4], Rg32i RG32I [32; 2], R32i R32I [32], Rgba16i RGBA16I [16; 4], Rg16i RG16I [16; 2],
        R16i R16I [16], Rgba8i RGBA8I [8; 4], Rg8i RG8I [8; 2], R8i R8I [8];
    Uint: Rgba32ui RGBA32UI [32; 4], Rg32ui RG32UI [32; 2], R32ui R32UI [32], Rgba16ui RGBA16UI [16; 4],
        Rg16ui RG16UI [16; 2], R16ui R16UI [16], Rgba8ui RGBA8UI [8; 4], Rg8ui RG8UI [8; 2], R8ui R8UI [8],
        Rgb10A2ui RGB10_A2UI [10, 10, 10, 2];
}

impl TexelFormat {
    /// The format with this internal format, if an image unit can have it.
    pub fn from_gl(internal_format: u32) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.gl() == internal_format)
    }

    /// The bytes in a texel: 1, 2, 4, 8 or 16.
    #[inline]
    pub fn bytes(self) -> usize {
        self.fields().1.iter().sum::<u32>() as usize / 8
    }

    /// The type that a shader sees: `F32`, `I32` or `U32`.
    pub fn scalar(self) -> Scalar {
        match self.fields().0 {
            Encoding::Int => Scalar::I32,
            Encoding::Uint => Scalar::U32,
            _ => Scalar::F32,
        }
    }

    /// The words for these texels, each given as the bits of four [`scalar`](Self::scalar)s.
    pub fn pack(self, rgba: &[u32]) -> Vec<u32> {
        let bytes = self.bytes();
        let mut words = vec![0; (rgba.len() / 4 * bytes).div_ceil(4)];
        for (index, texel) in rgba.as_chunks().0.iter().enumerate() {
            let (at, encoded) = (index * bytes, self.encode(texel.map(|it| [it])));
            for (word, [bits]) in words[at / 4..].iter_mut().zip(&encoded[..bytes.div_ceil(4)]) {
                *word |= bits << (at % 4 * 8);
            }
        }
        words
    }

    /// The inverse of [`pack`](Self::pack), for the first `texels`.
    pub fn unpack(self, words: &[u32], texels: usize) -> Vec<u32> {
        let word = |at| words.get(at).copied().unwrap_or(0);
        (0..texels).flat_map(|index| self.read(index * self.bytes(), word)).collect()
    }

    /// The texel that starts at the byte `at` of some words.
    #[inline]
    pub(super) fn read(self, at: usize, word: impl Fn(usize) -> u32) -> [u32; 4] {
        let (first, mut words) = (at / 4, [0; 4]);
        for (index, into) in words.iter_mut().enumerate().take(self.bytes().div_ceil(4)) {
            *into = word(first + index) >> (at % 4 * 8);
        }
        self.decode(&words.map(|it| [it])).map(|[it]| it)
    }

    /// Red, green, blue and alpha of `N` texels, from their first words, their second words, and so on.
    #[inline(always)]
    pub(super) fn decode<const N: usize>(self, words: &[[u32; N]; 4]) -> [[u32; N]; 4] {
        let ((encoding, fields), mut start) = (self.fields(), 0);
        let mut rgba = [[0; N]; 4];
        rgba[3] = [if self.scalar() == Scalar::F32 { 1.0_f32.to_bits() } else { 1 }; N];
        for (into, &bits) in rgba.iter_mut().zip(fields) {
            let (from, spare, most) = (&words[start as usize / 32], 32 - bits, u32::MAX >> (32 - bits));
            let top = spare - start % 32;
            let (unsigned, signed) =
                (|word: u32| word << top >> spare, |word: u32| (word << top) as i32 >> spare);
            // The unsigned floats are halves without the sign and the last bits.
            let half = |word| f16::from_bits((unsigned(word) << 15_u32.saturating_sub(bits)) as u16);
            match (encoding, bits) {
                (_, 32) => *into = *from,
                (Encoding::Uint, _) => convert(into, from, unsigned),
                (Encoding::Int, _) => convert(into, from, |it| signed(it) as u32),
                (Encoding::Unorm, _) => {
                    convert(into, from, |it| (unsigned(it) as i32 as f32 / most as f32).to_bits())
                }
                (Encoding::Snorm, _) => {
                    convert(into, from, |it| (signed(it) as f32 / (most / 2) as f32).max(-1.0).to_bits())
                }
                (Encoding::Float, _) => convert(into, from, |it| half(it).to_f32().to_bits()),
            }
            start += bits;
        }
        rgba
    }

    /// The inverse of [`decode`](Self::decode).
    #[inline(always)]
    pub(super) fn encode<const N: usize>(self, rgba: [[u32; N]; 4]) -> [[u32; N]; 4] {
        let ((encoding, fields), mut start, mut words) = (self.fields(), 0, [[0; N]; 4]);
        for (from, &bits) in rgba.iter().zip(fields) {
            let (mut field, most) = (*from, u32::MAX >> (32 - bits));
            let normalised = |word, least: f32, most: u32| {
                let value = f32::from_bits(word).clamp(least, 1.0) * most as f32;
                if value.is_nan() { 0 } else { to_word(value.into()) }
            };
            let (into, half) = (&mut field, (most / 2) as i32);
            match (encoding, bits) {
                (_, 32) => {}
                (Encoding::Uint, _) => convert(into, from, |it| it.min(most)),
                (Encoding::Int, _) => convert(into, from, |it| (it as i32).max(!half).min(half) as u32),
                (Encoding::Unorm, _) => convert(into, from, |it| normalised(it, 0.0, most)),
                (Encoding::Snorm, _) => convert(into, from, |it| normalised(it, -1.0, most / 2)),
                (Encoding::Float, 16) => {
                    convert(into, from, |it| f16::from_f32(f32::from_bits(it)).to_bits().into())
                }
                (Encoding::Float, _) => convert(into, from, |it| unsigned_float(f32::from_bits(it), bits)),
            }
            for (word, field) in words[start as usize / 32].iter_mut().zip(field) {
                *word |= (field & most) << (start % 32);
            }
            start += bits;
        }
        words
    }
}

#[inline(always)]
fn convert<const N: usize>(into: &mut [u32; N], from: &[u32; N], function: impl Fn(u32) -> u32) {
    let mut at = 0;
    while at < N {
        into[at] = function(from[at]);
        at += 1;
    }
}

/// The nearest float of 10 or 11 bits (sections 2.3.4.3 and 2.3.4.4).
fn unsigned_float(value: f32, bits: u32) -> u32 {
    let (mantissa, least_normal) = (bits - 5, 1.0 / 16384.0);
    let infinity = 31 << mantissa;
    match value {
        _ if value.is_nan() => infinity | 1,
        f32::INFINITY => infinity,
        ..=0.0 => 0,
        _ if value < least_normal => (value / least_normal * (1 << mantissa) as f32).round_ties_even() as u32,
        _ => {
            let (rebiased, dropped) = (value.to_bits() - ((127 - 15) << 23), 23 - mantissa);
            let to_even = (1 << (dropped - 1)) - 1 + (rebiased >> dropped & 1);
            ((rebiased + to_even) >> dropped).min(infinity - 1)
        }
    }
}
