//! Reads numeric literals.

use super::{Scalar, Value};

/// The value of an integer literal and the type that its suffix gives.
pub fn integer(text: &str) -> Option<(u64, Scalar)> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L', 's', 'S']);
    let scalar = match &text[digits.len()..] {
        "" => Scalar::I32,
        "u" | "U" => Scalar::U32,
        "l" | "L" => Scalar::I64,
        "ul" | "UL" | "uL" => Scalar::U64,
        "s" | "S" => Scalar::I16,
        "us" | "US" => Scalar::U16,
        _ => return None,
    };
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&digits[2..], 16),
        [b'0', ..] => (digits, 8),
        _ => (digits, 10),
    };
    Some((u64::from_str_radix(digits, radix).ok()?, scalar))
}

/// A floating-point literal.
pub struct Float {
    pub value: Value,
    pub scalar: Scalar,
    pub has_suffix: bool,
    /// Whether it has a point or an exponent, which `1f` lacks.
    pub well_formed: bool,
}

pub fn float(text: &str) -> Option<Float> {
    let digits = text.trim_end_matches(['f', 'F', 'l', 'L', 'h', 'H']);
    let scalar = match &text[digits.len()..] {
        "" | "f" | "F" => Scalar::F32,
        "lf" | "LF" => Scalar::F64,
        "hf" | "HF" => Scalar::F16,
        _ => return None,
    };
    let (has_suffix, well_formed) = (digits.len() < text.len(), digits.contains(['.', 'e', 'E']));
    // Rounding to 64 bits first would round some literals twice.
    let value =
        if scalar == Scalar::F32 { digits.parse::<f32>().ok()?.into() } else { digits.parse().ok()? };
    let value = Value::Float(value).wrap(scalar);
    (has_suffix || well_formed).then_some(Float { value, scalar, has_suffix, well_formed })
}
