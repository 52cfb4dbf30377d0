//! The contents of textures, as bytes for GL.

use crate::reflection::Scalar;
use crate::suite::format::RGBW;
use crate::suite::format::command::{Pattern, TextureShape};
use crate::suite::format::names::{Class, PixelFormat};
use crate::suite::format::values::{Number, size_of};

impl TextureShape {
    /// The axis along which an array's layers or a cube's faces count.
    fn layer_axis(&self) -> Option<usize> {
        match self.target {
            glow::TEXTURE_1D_ARRAY => Some(1),
            glow::TEXTURE_2D_ARRAY | glow::TEXTURE_CUBE_MAP | glow::TEXTURE_CUBE_MAP_ARRAY => Some(2),
            glow::TEXTURE_2D_MULTISAMPLE_ARRAY => Some(2),
            _ => None,
        }
    }

    pub fn size_at(&self, level: u32) -> [u32; 3] {
        let shrunk = |axis: usize| self.size[axis].checked_shr(level).unwrap_or(0).max(1);
        std::array::from_fn(
            |axis| if Some(axis) == self.layer_axis() { self.size[axis] } else { shrunk(axis) },
        )
    }

    pub fn bytes_at(&self, level: u32) -> u64 {
        let texel = (self.format.components * size_of(self.format.scalar)) as u64;
        self.size_at(level).iter().fold(texel, |bytes, side| bytes.saturating_mul((*side).into()))
    }

    /// One level, from the colour of each texel, row by row.
    pub fn encode(&self, level: u32, mut texel: impl FnMut([u32; 3]) -> [f64; 4]) -> Vec<u8> {
        let [width, height, depth] = self.size_at(level);
        let mut bytes = Vec::with_capacity(self.bytes_at(level) as usize);
        let positions =
            (0..depth).flat_map(|z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])));
        for position in positions {
            for value in &texel(position)[..self.format.components] {
                self.format.stored(*value).write(self.format.scalar, &mut bytes);
            }
        }
        bytes
    }

    /// One level, from `components`, which are repeated until it is full.
    pub fn fill(&self, level: u32, components: &[f64]) -> Result<Vec<u8>, String> {
        let each = self.format.components;
        if !components.len().is_multiple_of(each)
            || (components.len() * size_of(self.format.scalar)) as u64 > self.bytes_at(level)
        {
            return Err(format!("expected whole texels of {each} values, and no more than the level has"));
        }
        let mut texels = components.chunks(each).cycle();
        Ok(self.encode(level, |_| {
            texels.next().map_or([0.0; 4], |texel| std::array::from_fn(|c| texel[c % each]))
        }))
    }

    pub fn paint(&self, pattern: &Pattern, level: u32) -> Vec<u8> {
        let colour = |colour: [f32; 4]| colour.map(f64::from);
        let width = self.size_at(level)[0];
        match pattern {
            Pattern::Storage => vec![0; self.bytes_at(level) as usize],
            Pattern::Tiles { cell, colours } => self.encode(level, |[x, y, _]| {
                colour(colours[usize::from(x >= cell[0]) + 2 * usize::from(y >= cell[1])])
            }),
            Pattern::Checkerboard { cell, colours, .. } => self.encode(level, |[x, y, _]| {
                colour(colours[(x / cell[0].max(1) % 2 + y / cell[1].max(1) % 2 * 2) as usize])
            }),
            Pattern::Sequence => {
                let others =
                    [[1.0, 1.0, 0.0, 1.0], [1.0, 0.0, 1.0, 1.0], [0.0, 1.0, 1.0, 1.0], [0.0, 0.0, 0.0, 1.0]];
                let mut colours = RGBW.into_iter().chain(others).cycle();
                self.encode(level, |_| colour(colours.next().unwrap_or_default()))
            }
            Pattern::Layers => {
                self.encode(level, |at| colour(RGBW[at[self.layer_axis().unwrap_or(2)] as usize % 4]))
            }
            Pattern::Levels => self.encode(level, |_| colour(RGBW[level as usize % 4])),
            Pattern::DepthRamp => {
                self.encode(level, |[x, ..]| [f64::from(x) / f64::from((width - 1).max(1)); 4])
            }
            Pattern::Coordinates([b, a]) if self.format.components == 1 => self
                .encode(level, |[x, y, _]| [f64::from(x) + f64::from(y) * f64::from(*b) + f64::from(*a); 4]),
            Pattern::Coordinates([b, a]) => {
                self.encode(level, |[x, y, _]| [x.into(), y.into(), (*b).into(), (*a).into()])
            }
        }
    }
}

impl PixelFormat {
    fn stored(&self, value: f64) -> Number {
        let scaled = |least: f64, most: f64| (value.clamp(least, 1.0) * most).round() as i128;
        match (self.class, self.scalar) {
            (Class::DepthStencil, _) => Number::Int(scaled(0.0, 16_777_215.0) << 8),
            (Class::Float | Class::Int | Class::Uint, _) | (_, Scalar::F32) => Number::Float(value),
            (_, Scalar::I8) => Number::Int(scaled(-1.0, 127.0)),
            (_, scalar) => Number::Int(scaled(0.0, ((1u64 << (8 * size_of(scalar))) - 1) as f64)),
        }
    }

    /// The format and type in which texels are uploaded.
    pub fn transfer(&self) -> (u32, u32) {
        let format = match self.class {
            Class::DepthStencil => return (glow::DEPTH_STENCIL, glow::UNSIGNED_INT_24_8),
            Class::Depth => glow::DEPTH_COMPONENT,
            Class::Int | Class::Uint => {
                [glow::RED_INTEGER, glow::RG_INTEGER, glow::RGB_INTEGER, glow::RGBA_INTEGER]
                    [self.components - 1]
            }
            Class::Normalised | Class::Float => {
                [glow::RED, glow::RG, glow::RGB, glow::RGBA][self.components - 1]
            }
        };
        (format, if self.is_packed() { glow::UNSIGNED_INT_2_10_10_10_REV } else { gl_type(self.scalar) })
    }

    /// Whether GL takes and gives a texel as one word, which the runner holds as four 16-bit components.
    pub fn is_packed(&self) -> bool {
        matches!(self.internal, glow::RGB10_A2 | glow::RGB10_A2UI)
    }

    /// The words for texels of a packed format.
    pub fn pack(&self, texels: &[u8]) -> Vec<u8> {
        let word = |texel: &[u8]| -> u32 {
            let field = |(bytes, (shift, most)): (&[u8], (u32, u32))| {
                let value = u32::from(u16::from_ne_bytes([bytes[0], bytes[1]]));
                let value =
                    if self.class == Class::Uint { value.min(most) } else { (value * most + 32767) / 65535 };
                value << shift
            };
            texel.chunks(2).zip(PACKED_FIELDS).map(field).sum()
        };
        texels.chunks(8).map(word).flat_map(u32::to_ne_bytes).collect()
    }

    pub fn is_depth(&self) -> bool {
        matches!(self.class, Class::Depth | Class::DepthStencil)
    }
}

/// The shift and the largest value of each component of a packed texel.
const PACKED_FIELDS: [(u32, u32); 4] = [(0, 1023), (10, 1023), (20, 1023), (30, 3)];

/// A packed, normalised texel as four 16-bit components.
pub fn unpack(word: u32) -> impl Iterator<Item = u8> {
    let component =
        move |(shift, most): (u32, u32)| ((((word >> shift) & most) * 65535 + most / 2) / most) as u16;
    PACKED_FIELDS.into_iter().map(component).flat_map(u16::to_ne_bytes)
}

/// GL's name for the type of a component in memory.
pub fn gl_type(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::I8 => glow::BYTE,
        Scalar::U8 => glow::UNSIGNED_BYTE,
        Scalar::I16 => glow::SHORT,
        Scalar::U16 => glow::UNSIGNED_SHORT,
        Scalar::I32 => glow::INT,
        Scalar::U32 | Scalar::Bool => glow::UNSIGNED_INT,
        Scalar::I64 => 0x140E,
        Scalar::U64 => 0x140F,
        Scalar::F16 => glow::HALF_FLOAT,
        Scalar::F32 => glow::FLOAT,
        Scalar::F64 => glow::DOUBLE,
    }
}
