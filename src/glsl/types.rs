//! Types. Basic ones are plain values; arrays and structs refer to [`Types`](super::Types).

use super::keywords::Word;
use super::{ArrayId, StructId};
use crate::Feature;
pub use crate::reflection::{Scalar, ValueType};

/// For each scalar type: its name, and the prefix of its vectors and matrices.
const SCALARS: [(Scalar, &str, &str); 12] = [
    (Scalar::Bool, "bool", "b"),
    (Scalar::I8, "int8_t", "i8"),
    (Scalar::U8, "uint8_t", "u8"),
    (Scalar::I16, "int16_t", "i16"),
    (Scalar::U16, "uint16_t", "u16"),
    (Scalar::I32, "int", "i"),
    (Scalar::U32, "uint", "u"),
    (Scalar::I64, "int64_t", "i64"),
    (Scalar::U64, "uint64_t", "u64"),
    (Scalar::F16, "float16_t", "f16"),
    (Scalar::F32, "float", ""),
    (Scalar::F64, "double", "d"),
];
const SIZED_SCALARS: [(Scalar, &str, &str); 4] = [
    (Scalar::I32, "int32_t", "i32"),
    (Scalar::U32, "uint32_t", "u32"),
    (Scalar::F32, "float32_t", "f32"),
    (Scalar::F64, "float64_t", "f64"),
];

impl Scalar {
    /// Its width in a buffer.
    pub const fn bits(self) -> u32 {
        match self {
            Self::I8 | Self::U8 => 8,
            Self::I16 | Self::U16 | Self::F16 => 16,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 32,
            Self::I64 | Self::U64 | Self::F64 => 64,
        }
    }

    pub(crate) const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    pub(crate) const fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }

    pub(crate) const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Self::Bool)
    }

    fn feature(self) -> Option<Feature> {
        match self {
            Self::Bool | Self::I32 | Self::F32 => None,
            Self::U32 => Some(Feature::Integers),
            Self::I8 | Self::U8 => Some(Feature::Int8),
            Self::I16 | Self::U16 => Some(Feature::Int16),
            Self::I64 | Self::U64 => Some(Feature::Int64),
            Self::F16 => Some(Feature::Float16),
            Self::F64 => Some(Feature::Doubles),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dim {
    D1,
    D2,
    D3,
    Cube,
    Rect,
    Buffer,
    Multisample,
    External,
}

const DIMS: [(Dim, &str); 8] = [
    (Dim::D1, "1D"),
    (Dim::D2, "2D"),
    (Dim::D3, "3D"),
    (Dim::Cube, "Cube"),
    (Dim::Rect, "2DRect"),
    (Dim::Buffer, "Buffer"),
    (Dim::Multisample, "2DMS"),
    (Dim::External, "ExternalOES"),
];

/// The shape of a sampler or an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    pub dim: Dim,
    pub arrayed: bool,
    pub shadow: bool,
    /// `F32`, `I32` or `U32`.
    pub scalar: Scalar,
}

impl Texture {
    /// The number of coordinates that choose a place within one layer.
    pub fn axes(self) -> u8 {
        match self.dim {
            Dim::D1 | Dim::Buffer => 1,
            Dim::D3 | Dim::Cube => 3,
            _ => 2,
        }
    }

    fn from_suffix(scalar: Scalar, suffix: &str) -> Option<Self> {
        let (suffix, shadow) = suffix.strip_suffix("Shadow").map_or((suffix, false), |rest| (rest, true));
        let (suffix, arrayed) = suffix.strip_suffix("Array").map_or((suffix, false), |rest| (rest, true));
        let dim = DIMS.iter().find(|row| row.1 == suffix)?.0;
        let exists = (!arrayed || matches!(dim, Dim::D1 | Dim::D2 | Dim::Cube | Dim::Multisample))
            && (!shadow || matches!(dim, Dim::D1 | Dim::D2 | Dim::Cube | Dim::Rect))
            && (scalar == Scalar::F32 || !(shadow || dim == Dim::External));
        exists.then_some(Self { dim, arrayed, shadow, scalar })
    }

    fn features(self) -> [Option<Feature>; 3] {
        let shape = match (self.dim, self.arrayed) {
            (Dim::D1, _) => Some(Feature::Texture1d),
            (Dim::D3, _) => Some(Feature::Texture3d),
            (Dim::Rect, _) => Some(Feature::TextureRectangle),
            (Dim::Buffer, _) => Some(Feature::TextureBuffers),
            (Dim::External, _) => Some(Feature::ExternalTextures),
            (Dim::Multisample, false) => Some(Feature::MultisampleTextures),
            (Dim::Multisample, true) => Some(Feature::MultisampleTextureArrays),
            (Dim::Cube, true) => Some(Feature::CubeMapArrays),
            (Dim::Cube, false) => self.shadow.then_some(Feature::TexelAccess),
            (Dim::D2, _) => None,
        };
        let kind = if self.shadow { Feature::ShadowSamplers } else { Feature::Integers };
        [
            shape,
            self.arrayed.then_some(Feature::TextureArrays),
            (self.shadow || self.scalar != Scalar::F32).then_some(kind),
        ]
    }
}

/// The opaque types that only Vulkan has. None is left once the program is linked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Separate {
    /// A texture without a sampler.
    Texture(Texture),
    Sampler,
    SubpassInput(Scalar),
}

/// Two types are the same exactly when they are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Of an expression that has been reported as wrong. It fits anywhere.
    Error,
    Void,
    Value(ValueType),
    Sampler(Texture),
    Image(Texture),
    AtomicCounter,
    Separate(Separate),
    Array(ArrayId),
    /// A struct or an interface block.
    Struct(StructId),
}

impl Type {
    pub const BOOL: Self = Self::vector(Scalar::Bool, 1);
    pub const INT: Self = Self::vector(Scalar::I32, 1);
    pub const UINT: Self = Self::vector(Scalar::U32, 1);
    pub const FLOAT: Self = Self::vec(1);
    pub const UVEC2: Self = Self::vector(Scalar::U32, 2);
    pub const VEC4: Self = Self::vec(4);

    /// A vector, or a scalar when `size` is 1.
    pub const fn vector(scalar: Scalar, size: u8) -> Self {
        Self::matrix(scalar, 1, size)
    }

    pub const fn vec(size: u8) -> Self {
        Self::vector(Scalar::F32, size)
    }

    pub const fn matrix(scalar: Scalar, columns: u8, rows: u8) -> Self {
        Self::Value(ValueType { scalar, columns, rows })
    }

    pub fn value(self) -> Option<ValueType> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    /// The type of the components of a scalar, vector or matrix.
    pub fn scalar(self) -> Option<Scalar> {
        self.value().map(|value| value.scalar)
    }

    /// The same shape with other components. Other types stay as they are.
    pub fn with_scalar(self, scalar: Scalar) -> Self {
        self.value().map_or(self, |value| Self::Value(ValueType { scalar, ..value }))
    }

    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Value(ValueType { columns: 1, rows: 1, .. }))
    }

    pub fn is_matrix(self) -> bool {
        matches!(self, Self::Value(ValueType { columns: 2.., .. }))
    }

    pub fn is_array(self) -> bool {
        matches!(self, Self::Array(_))
    }

    pub fn is_opaque(self) -> bool {
        matches!(self, Self::Sampler(_) | Self::Image(_) | Self::AtomicCounter | Self::Separate(_))
    }

    /// Whether a precision qualifier applies to it.
    pub fn has_precision(self) -> bool {
        self.is_opaque() || matches!(self.scalar(), Some(Scalar::F32 | Scalar::I32 | Scalar::U32))
    }

    /// The features that a basic type needs, of a source and of a target alike.
    pub fn features(self) -> impl Iterator<Item = Feature> {
        let ([a, b, c], own) = match self {
            Self::Value(value) => {
                let is_oblong = value.columns > 1 && value.columns != value.rows;
                ([value.scalar.feature(), None, None], is_oblong.then_some(Feature::NonSquareMatrices))
            }
            Self::Sampler(texture) => (texture.features(), None),
            Self::Image(texture) if texture.dim == Dim::Multisample => {
                (texture.features(), Some(Feature::MultisampleImages))
            }
            Self::Image(texture) => (texture.features(), Some(Feature::Images)),
            Self::AtomicCounter => ([None; 3], Some(Feature::AtomicCounters)),
            _ => ([None; 3], None),
        };
        [own, a, b, c].into_iter().flatten()
    }

    /// The basic type that some dialect calls `text`.
    pub(super) fn from_keyword(text: &str) -> Option<Word> {
        let value = |table: &[(Scalar, &str, &str)]| {
            let size = |digit: u8| matches!(digit, b'2'..=b'4').then(|| digit - b'0');
            let (prefix, columns, rows) = match *text.as_bytes() {
                [ref prefix @ .., b'v', b'e', b'c', n] => (prefix, 1, size(n)?),
                [ref prefix @ .., b'm', b'a', b't', n] => (prefix, size(n)?, size(n)?),
                [ref prefix @ .., b'm', b'a', b't', c, b'x', r] => (prefix, size(c)?, size(r)?),
                _ => return table.iter().find(|row| row.1 == text).map(|row| Self::vector(row.0, 1)),
            };
            let scalar = table.iter().find(|row| row.2.as_bytes() == prefix)?.0;
            (columns == 1 || scalar.is_float()).then_some(Self::matrix(scalar, columns, rows))
        };
        let texture = || {
            [("", Scalar::F32), ("i", Scalar::I32), ("u", Scalar::U32)].into_iter().find_map(
                |(prefix, scalar)| {
                    let rest = text.strip_prefix(prefix)?;
                    if let Some(suffix) = rest.strip_prefix("sampler") {
                        return Texture::from_suffix(scalar, suffix).map(Self::Sampler);
                    }
                    let texture = Texture::from_suffix(scalar, rest.strip_prefix("image")?)?;
                    (!texture.shadow && texture.dim != Dim::External).then_some(Self::Image(texture))
                },
            )
        };
        match text {
            _ if !text.starts_with(['a', 'b', 'd', 'f', 'i', 'm', 's', 'u', 'v']) => None,
            "void" => Some(Word::Type(Self::Void)),
            "atomic_uint" => Some(Word::Type(Self::AtomicCounter)),
            _ => value(&SCALARS)
                .or_else(texture)
                .map(Word::Type)
                .or_else(|| value(&SIZED_SCALARS).map(Word::SizedType)),
        }
    }

    /// Appends the keyword of a basic type.
    pub fn write_keyword(self, out: &mut String) {
        match self {
            Self::Value(ValueType { scalar, rows: 1, .. }) => out.push_str(SCALARS[scalar as usize].1),
            Self::Value(ValueType { scalar, columns, rows }) => {
                out.push_str(SCALARS[scalar as usize].2);
                out.push_str(if columns == 1 { "vec" } else { "mat" });
                if columns > 1 && columns != rows {
                    out.extend([char::from(b'0' + columns), 'x']);
                }
                out.push(char::from(b'0' + rows));
            }
            Self::Separate(Separate::Sampler) => out.push_str("sampler"),
            Self::Separate(Separate::SubpassInput(scalar)) => {
                out.extend([SCALARS[scalar as usize].2, "subpassInput"])
            }
            Self::Sampler(texture) | Self::Image(texture) | Self::Separate(Separate::Texture(texture)) => out
                .extend([
                    SCALARS[texture.scalar as usize].2,
                    match self {
                        Self::Image(_) => "image",
                        Self::Sampler(_) => "sampler",
                        _ => "texture",
                    },
                    DIMS[texture.dim as usize].1,
                    if texture.arrayed { "Array" } else { "" },
                    if texture.shadow { "Shadow" } else { "" },
                ]),
            Self::Void => out.push_str("void"),
            Self::AtomicCounter => out.push_str("atomic_uint"),
            Self::Error | Self::Array(_) | Self::Struct(_) => out.push('?'),
        }
    }

    pub fn keyword(self) -> String {
        let mut text = String::new();
        self.write_keyword(&mut text);
        text
    }
}
