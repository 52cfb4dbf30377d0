//! What a format and a type say of one pixel's bytes (OpenGL 3.3, tables 3.2 to 3.5).

use super::small_floats;
use crate::intercept::provide::{Failure, Outcome};
use half::f16;
use smallvec::SmallVec;

/// Red, green, blue and alpha; or depth and stencil. A double holds a component of any type exactly.
pub type Texel = [f64; 4];

/// What a pixel has where its format has no such component.
pub const ABSENT: Texel = [0.0, 0.0, 0.0, 1.0];

const ALPHA_INTEGER: u32 = 0x8D97;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Colour,
    Integer,
    Depth,
    Stencil,
    DepthStencil,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Unsigned(usize),
    Signed(usize),
    Float(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Encoding {
    Plain(Element),
    /// The components' widths. The first is in the highest bits, unless they are reversed.
    Packed {
        widths: &'static [u32],
        is_reversed: bool,
    },
    SmallFloats,
    SharedExponent,
    Depth24Stencil8,
    Depth32fStencil8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub format: u32,
    pub ty: u32,
    pub class: Class,
    /// The place in a [`Texel`] of each component.
    channels: &'static [usize],
    encoding: Encoding,
}

fn components_of(format: u32) -> Option<(Class, &'static [usize])> {
    use Class::*;
    Some(match format {
        glow::RED => (Colour, &[0]),
        glow::GREEN => (Colour, &[1]),
        glow::BLUE => (Colour, &[2]),
        glow::ALPHA => (Colour, &[3]),
        glow::RG => (Colour, &[0, 1]),
        glow::RGB => (Colour, &[0, 1, 2]),
        glow::BGR => (Colour, &[2, 1, 0]),
        glow::RGBA => (Colour, &[0, 1, 2, 3]),
        glow::BGRA => (Colour, &[2, 1, 0, 3]),
        glow::RED_INTEGER => (Integer, &[0]),
        glow::GREEN_INTEGER => (Integer, &[1]),
        glow::BLUE_INTEGER => (Integer, &[2]),
        ALPHA_INTEGER => (Integer, &[3]),
        glow::RG_INTEGER => (Integer, &[0, 1]),
        glow::RGB_INTEGER => (Integer, &[0, 1, 2]),
        glow::BGR_INTEGER => (Integer, &[2, 1, 0]),
        glow::RGBA_INTEGER => (Integer, &[0, 1, 2, 3]),
        glow::BGRA_INTEGER => (Integer, &[2, 1, 0, 3]),
        glow::DEPTH_COMPONENT => (Depth, &[0]),
        glow::STENCIL_INDEX => (Stencil, &[1]),
        glow::DEPTH_STENCIL => (DepthStencil, &[0, 1]),
        _ => return None,
    })
}

fn encoding_of(ty: u32) -> Option<Encoding> {
    use {Element::*, Encoding::*};
    let packed = |widths| Packed { widths, is_reversed: false };
    let reversed = |widths| Packed { widths, is_reversed: true };
    Some(match ty {
        glow::UNSIGNED_BYTE => Plain(Unsigned(1)),
        glow::UNSIGNED_SHORT => Plain(Unsigned(2)),
        glow::UNSIGNED_INT => Plain(Unsigned(4)),
        glow::BYTE => Plain(Signed(1)),
        glow::SHORT => Plain(Signed(2)),
        glow::INT => Plain(Signed(4)),
        glow::HALF_FLOAT => Plain(Float(2)),
        glow::FLOAT => Plain(Float(4)),
        glow::UNSIGNED_BYTE_3_3_2 => packed(&[3, 3, 2]),
        glow::UNSIGNED_SHORT_5_6_5 => packed(&[5, 6, 5]),
        glow::UNSIGNED_SHORT_4_4_4_4 => packed(&[4; 4]),
        glow::UNSIGNED_SHORT_5_5_5_1 => packed(&[5, 5, 5, 1]),
        glow::UNSIGNED_INT_8_8_8_8 => packed(&[8; 4]),
        glow::UNSIGNED_INT_10_10_10_2 => packed(&[10, 10, 10, 2]),
        glow::UNSIGNED_BYTE_2_3_3_REV => reversed(&[3, 3, 2]),
        glow::UNSIGNED_SHORT_5_6_5_REV => reversed(&[5, 6, 5]),
        glow::UNSIGNED_SHORT_4_4_4_4_REV => reversed(&[4; 4]),
        glow::UNSIGNED_SHORT_1_5_5_5_REV => reversed(&[5, 5, 5, 1]),
        glow::UNSIGNED_INT_8_8_8_8_REV => reversed(&[8; 4]),
        glow::UNSIGNED_INT_2_10_10_10_REV => reversed(&[10, 10, 10, 2]),
        glow::UNSIGNED_INT_10F_11F_11F_REV => SmallFloats,
        glow::UNSIGNED_INT_5_9_9_9_REV => SharedExponent,
        glow::UNSIGNED_INT_24_8 => Depth24Stencil8,
        glow::FLOAT_32_UNSIGNED_INT_24_8_REV => Depth32fStencil8,
        _ => return None,
    })
}

fn load(bytes: &[u8]) -> u32 {
    match *bytes {
        [a] => a.into(),
        [a, b] => u16::from_ne_bytes([a, b]).into(),
        _ => u32::from_ne_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
    }
}

fn store(word: u32, bytes: &mut [u8]) {
    match bytes.len() {
        1 => bytes[0] = word as u8,
        2 => bytes.copy_from_slice(&(word as u16).to_ne_bytes()),
        _ => bytes[..4].copy_from_slice(&word.to_ne_bytes()),
    }
}

/// The greatest number of `bits` bits.
fn most(bits: u32) -> u32 {
    u32::MAX >> (32 - bits)
}

/// Each component's shift and width.
fn fields(widths: &[u32], is_reversed: bool) -> impl Iterator<Item = (u32, u32)> {
    let total: u32 = widths.iter().sum();
    widths.iter().scan(0, move |used, &width| {
        *used += width;
        Some((if is_reversed { *used - width } else { total - *used }, width))
    })
}

impl Element {
    pub fn size(self) -> usize {
        let (Self::Unsigned(size) | Self::Signed(size) | Self::Float(size)) = self;
        size
    }
}

impl Layout {
    /// The layout that the app names, or its error (OpenGL 3.3, section 3.7.2).
    pub fn new(format: u32, ty: u32) -> Outcome<Self> {
        let ((class, channels), encoding) =
            components_of(format).zip(encoding_of(ty)).ok_or(Failure::ENUM)?;
        let is_matched = match encoding {
            Encoding::Depth24Stencil8 | Encoding::Depth32fStencil8 => class == Class::DepthStencil,
            _ if class == Class::DepthStencil => return Err(Failure::ENUM),
            Encoding::Plain(Element::Float(_)) if class == Class::Integer => return Err(Failure::ENUM),
            Encoding::Plain(_) => true,
            Encoding::Packed { widths: [_, _, _], .. } => channels == [0, 1, 2],
            Encoding::Packed { .. } => channels.len() == 4,
            Encoding::SmallFloats | Encoding::SharedExponent => format == glow::RGB,
        };
        Failure::OPERATION.unless(is_matched)?;
        Ok(Self { format, ty, class, channels, encoding })
    }

    /// One that glfit names itself.
    pub fn of(format: u32, ty: u32) -> Self {
        Self::new(format, ty).expect("glfit names only valid layouts")
    }

    /// The bytes of a pixel.
    pub fn size(&self) -> usize {
        match self.encoding {
            Encoding::Plain(element) => element.size() * self.channels.len(),
            Encoding::Depth32fStencil8 => 8,
            _ => self.unit(),
        }
    }

    /// The bytes of the numbers that it is made of, which are swapped and aligned.
    pub fn unit(&self) -> usize {
        match self.encoding {
            Encoding::Plain(element) => element.size(),
            Encoding::Packed { widths, .. } => widths.iter().sum::<u32>() as usize / 8,
            _ => 4,
        }
    }

    /// The type of its components and their channels in the order of memory, if each has bytes of its own.
    pub fn elements(&self) -> Option<(Element, SmallVec<[usize; 4]>)> {
        let mut channels = SmallVec::from_slice(self.channels);
        match self.encoding {
            Encoding::Plain(element) => Some((element, channels)),
            Encoding::Packed { widths: [8, ..], is_reversed } => {
                if is_reversed != cfg!(target_endian = "little") {
                    channels.reverse();
                }
                Some((Element::Unsigned(1), channels))
            }
            _ => None,
        }
    }

    fn is_normalised(&self) -> bool {
        !matches!(self.class, Class::Integer | Class::Stencil)
    }

    /// What stands for 1 in a field whose greatest value is `most`.
    fn scale(&self, most: u32) -> f64 {
        if self.is_normalised() { most.into() } else { 1.0 }
    }

    pub fn decode(&self, bytes: &[u8]) -> Texel {
        let mut texel = ABSENT;
        match self.encoding {
            Encoding::Plain(element) => {
                for (channel, bytes) in self.channels.iter().zip(bytes.chunks_exact(element.size())) {
                    texel[*channel] = self.decode_element(element, load(bytes));
                }
            }
            Encoding::Packed { widths, is_reversed } => {
                for (channel, (shift, width)) in self.channels.iter().zip(fields(widths, is_reversed)) {
                    texel[*channel] = f64::from(load(bytes) >> shift & most(width)) / self.scale(most(width));
                }
            }
            Encoding::SmallFloats => {
                for (to, (shift, width)) in texel.iter_mut().zip(fields(&[11, 11, 10], true)) {
                    *to = small_floats::decode(load(bytes) >> shift, width - 5);
                }
            }
            Encoding::SharedExponent => {
                texel[..3].copy_from_slice(&small_floats::decode_shared_exponent(load(bytes)))
            }
            Encoding::Depth24Stencil8 => {
                (texel[0], texel[1]) =
                    (f64::from(load(bytes) >> 8) / f64::from(most(24)), (load(bytes) & 255).into())
            }
            Encoding::Depth32fStencil8 => {
                (texel[0], texel[1]) = (f32::from_bits(load(bytes)).into(), (load(&bytes[4..]) & 255).into())
            }
        }
        texel
    }

    fn decode_element(&self, element: Element, word: u32) -> f64 {
        let bits = 8 * element.size() as u32;
        match element {
            Element::Unsigned(_) => f64::from(word) / self.scale(most(bits)),
            Element::Signed(_) => {
                let value = f64::from((word << (32 - bits)) as i32 >> (32 - bits));
                if self.is_normalised() { (value / f64::from(most(bits - 1))).max(-1.0) } else { value }
            }
            Element::Float(2) => f16::from_bits(word as u16).to_f64(),
            Element::Float(_) => f32::from_bits(word).into(),
        }
    }

    /// Each component is clamped to what its field holds.
    pub fn encode(&self, texel: Texel, bytes: &mut [u8]) {
        let field = |value: f64, scale: f64, bits| ((value * scale).round_ties_even() as u32).min(most(bits));
        match self.encoding {
            Encoding::Plain(element) => {
                let bits = 8 * element.size() as u32;
                for (channel, bytes) in self.channels.iter().zip(bytes.chunks_exact_mut(element.size())) {
                    let value = texel[*channel];
                    let word = match element {
                        Element::Unsigned(_) => field(value, self.scale(most(bits)), bits),
                        // An index is masked instead (OpenGL 3.3, table 4.7).
                        Element::Signed(_) if self.class == Class::Stencil => value as u32 & most(bits - 1),
                        Element::Signed(_) => {
                            let greatest = f64::from(most(bits - 1));
                            let least = -greatest - f64::from(self.class == Class::Integer);
                            (value * self.scale(most(bits - 1))).round_ties_even().clamp(least, greatest)
                                as i32 as u32
                        }
                        Element::Float(2) => f16::from_f32(value as f32).to_bits().into(),
                        Element::Float(_) => (value as f32).to_bits(),
                    };
                    store(word, bytes);
                }
            }
            Encoding::Packed { widths, is_reversed } => {
                let each = self.channels.iter().zip(fields(widths, is_reversed));
                let each =
                    each.map(|(at, (shift, bits))| field(texel[*at], self.scale(most(bits)), bits) << shift);
                store(each.sum(), bytes)
            }
            Encoding::SmallFloats => {
                let each = texel.into_iter().zip(fields(&[11, 11, 10], true));
                store(
                    each.map(|(value, (shift, bits))| small_floats::encode(value, bits - 5) << shift).sum(),
                    bytes,
                )
            }
            Encoding::SharedExponent => {
                store(small_floats::encode_shared_exponent([texel[0], texel[1], texel[2]]), bytes)
            }
            Encoding::Depth24Stencil8 => {
                store(field(texel[0], most(24).into(), 24) << 8 | texel[1] as u32 & 255, bytes)
            }
            Encoding::Depth32fStencil8 => {
                store((texel[0] as f32).to_bits(), bytes);
                store(texel[1] as u32 & 255, &mut bytes[4..]);
            }
        }
    }
}
