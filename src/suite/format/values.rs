//! Numbers as tests write them and as buffers hold them.

use crate::reflection::{Scalar, ValueType};
use half::f16;
use std::cmp::Ordering;
use std::fmt;

/// One component, kept exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Int(i128),
    Float(f64),
}

/// Components of one type.
#[derive(Clone, Debug, PartialEq)]
pub struct Values {
    pub scalar: Scalar,
    pub numbers: Vec<Number>,
}

impl Values {
    pub fn floats(values: impl IntoIterator<Item = f32>) -> Self {
        Self { scalar: Scalar::F32, numbers: values.into_iter().map(|v| Number::Float(v.into())).collect() }
    }

    /// The components, packed.
    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.numbers.iter().for_each(|number| number.write(self.scalar, &mut bytes));
        bytes
    }
}

/// The bytes that one component takes in a buffer.
pub fn size_of(scalar: Scalar) -> usize {
    match scalar {
        Scalar::I8 | Scalar::U8 => 1,
        Scalar::I16 | Scalar::U16 | Scalar::F16 => 2,
        Scalar::I64 | Scalar::U64 | Scalar::F64 => 8,
        _ => 4,
    }
}

pub fn is_float(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::F16 | Scalar::F32 | Scalar::F64)
}

fn is_signed(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64)
}

/// A decimal number, `inf`, `nan`, or a float's bits in hexadecimal.
pub fn parse_float(word: &str, scalar: Scalar) -> Option<f64> {
    let Some(digits) = word.strip_prefix("0x") else {
        return word.parse().ok().or_else(|| word.strip_suffix(['f', 'F'])?.parse().ok());
    };
    Some(match scalar {
        Scalar::F16 => f16::from_bits(u16::from_str_radix(digits, 16).ok()?).into(),
        Scalar::F64 => f64::from_bits(u64::from_str_radix(digits, 16).ok()?),
        _ => f32::from_bits(u32::from_str_radix(digits, 16).ok()?).into(),
    })
}

impl Number {
    /// Reads a value of the type `scalar`. An integer may be written with either sign's range, as in C.
    pub fn parse(word: &str, scalar: Scalar) -> Option<Self> {
        let number = match (scalar, word) {
            (Scalar::Bool, "true") => Self::Int(1),
            (Scalar::Bool, "false") => Self::Int(0),
            _ if is_float(scalar) => Self::Float(parse_float(word, scalar)?),
            _ => {
                let (sign, word) = word.strip_prefix('-').map_or((1, word), |rest| (-1, rest));
                let word = word.trim_end_matches(['u', 'U', 'l', 'L']);
                let magnitude = match word.strip_prefix("0x").or_else(|| word.strip_prefix("0X")) {
                    Some(digits) => u64::from_str_radix(digits, 16).ok()?,
                    None => word.strip_suffix(".0").unwrap_or(word).parse().ok()?,
                };
                let (value, bits) = (sign * i128::from(magnitude), 8 * size_of(scalar));
                (-(1 << (bits - 1))..1 << bits).contains(&value).then_some(Self::Int(value))?
            }
        };
        let mut bytes = Vec::new();
        number.write(scalar, &mut bytes);
        Some(Self::read(scalar, &bytes))
    }

    pub fn to_f64(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    /// Appends the number as a `scalar`. Every machine with OpenGL drivers to test is little-endian.
    pub fn write(self, scalar: Scalar, bytes: &mut Vec<u8>) {
        match (scalar, self) {
            (Scalar::F16, _) => bytes.extend(f16::from_f64(self.to_f64()).to_le_bytes()),
            (Scalar::F32, _) => bytes.extend((self.to_f64() as f32).to_le_bytes()),
            (Scalar::F64, _) => bytes.extend(self.to_f64().to_le_bytes()),
            (Scalar::Bool, _) => bytes.extend(u32::from(self.to_f64() != 0.0).to_le_bytes()),
            (_, Self::Int(value)) => bytes.extend(&value.to_le_bytes()[..size_of(scalar)]),
            (_, Self::Float(value)) => Self::Int(value as i128).write(scalar, bytes),
        }
    }

    /// The `scalar` that `bytes` starts with.
    pub fn read(scalar: Scalar, bytes: &[u8]) -> Self {
        let size = size_of(scalar);
        let mut wide = [if is_signed(scalar) && bytes[size - 1] >= 0x80 { 0xff } else { 0 }; 16];
        wide[..size].copy_from_slice(&bytes[..size]);
        let bits = i128::from_le_bytes(wide);
        match scalar {
            Scalar::F16 => Self::Float(f16::from_bits(bits as u16).into()),
            Scalar::F32 => Self::Float(f32::from_bits(bits as u32).into()),
            Scalar::F64 => Self::Float(f64::from_bits(bits as u64)),
            _ => Self::Int(bits),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.partial_cmp(b),
            _ => self.to_f64().partial_cmp(&other.to_f64()),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Int(value) => value.fmt(f),
            Self::Float(value) if f64::from(value as f32) == value => write!(f, "{:?}", value as f32),
            Self::Float(value) => write!(f, "{value:?}"),
        }
    }
}

/// The scalar types: each one's name in buffers and vertex data, in GLSL, and before `vec` or `mat`.
const SCALARS: &[(Scalar, &str, &str, &str)] = &[
    (Scalar::F32, "float", "float", ""),
    (Scalar::F64, "double", "double", "d"),
    (Scalar::F16, "half", "float16_t", "f16"),
    (Scalar::Bool, "bool", "bool", "b"),
    (Scalar::I32, "int", "int", "i"),
    (Scalar::U32, "uint", "uint", "u"),
    (Scalar::I8, "byte", "int8_t", "i8"),
    (Scalar::U8, "ubyte", "uint8_t", "u8"),
    (Scalar::I16, "short", "int16_t", "i16"),
    (Scalar::U16, "ushort", "uint16_t", "u16"),
    (Scalar::I64, "int64", "int64_t", "i64"),
    (Scalar::U64, "uint64", "uint64_t", "u64"),
];

pub fn scalar_named(name: &str) -> Option<Scalar> {
    SCALARS.iter().find(|row| row.1 == name || row.2 == name).map(|row| row.0)
}

/// A GLSL scalar, vector or matrix type.
pub fn type_named(name: &str) -> Option<ValueType> {
    if let Some(scalar) = scalar_named(name) {
        return Some(ValueType { scalar, columns: 1, rows: 1 });
    }
    let side = |text: &str| text.parse().ok().filter(|n| (2..=4).contains(n));
    let (prefix, columns, rows) = match (name.split_once("vec"), name.split_once("mat")) {
        (Some((prefix, rows)), _) => (prefix, 1, side(rows)?),
        (_, Some((prefix, size))) => {
            let (columns, rows) = size.split_once('x').unwrap_or((size, size));
            (prefix, side(columns)?, side(rows)?)
        }
        _ => return None,
    };
    let scalar = SCALARS.iter().find(|row| row.3 == prefix)?.0;
    (columns == 1 || is_float(scalar)).then_some(ValueType { scalar, columns, rows })
}

/// How two numbers must relate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    pub const NAMES: &[(&str, Self)] = &[
        ("==", Self::Equal),
        ("!=", Self::NotEqual),
        ("<", Self::Less),
        ("<=", Self::LessOrEqual),
        (">", Self::Greater),
        (">=", Self::GreaterOrEqual),
    ];

    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::LessOrEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterOrEqual => left >= right,
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMES[*self as usize].0)
    }
}
