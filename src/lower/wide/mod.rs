//! Doubles and 64-bit integers, as pairs of words.
//!
//! The interface is split first, before any stage is replaced, so that the polyfills of stages see only words. The code
//! keeps its types until the resources have been lowered, and meets the words through `packDouble2x32` and its kin.

pub mod emulate_numbers;
mod expand_operations;
pub mod split_attributes;
pub mod split_uniforms;
pub mod split_varyings;
mod stored;

use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::{Caps, Feature};

/// Which kinds of 64-bit number the target lacks.
#[derive(Clone, Copy)]
struct Lacking {
    doubles: bool,
    integers: bool,
}

impl Lacking {
    fn of(caps: &Caps) -> Self {
        Self { doubles: !caps.has(Feature::Doubles), integers: !caps.has(Feature::Int64) }
    }

    /// Whether `ty` is such a number, or a vector or a matrix of them.
    fn is(self, ty: Type) -> bool {
        match ty.scalar() {
            Some(Scalar::F64) => self.doubles,
            Some(Scalar::I64 | Scalar::U64) => self.integers,
            _ => false,
        }
    }

    fn is_in(self, ty: Type, types: &Types) -> bool {
        types.holds(ty, &|ty| self.is(ty))
    }

    /// Takes the rung of each kind that is in `ty`, which the shader uses at `span`.
    fn choose(self, cx: &mut Lowering, ty: Type, types: &Types, span: Span) -> Lowered {
        for feature in [Feature::Doubles, Feature::Int64] {
            if types.holds(ty, &|ty| self.is(ty) && feature_of(ty) == feature) {
                cx.choose(feature, span)?;
            }
        }
        Ok(())
    }
}

/// The feature of a type of 64-bit numbers.
fn feature_of(ty: Type) -> Feature {
    if ty.scalar() == Some(Scalar::F64) { Feature::Doubles } else { Feature::Int64 }
}

/// The scalars of a constant `ty`, with two words for each number that the target lacks.
fn split_values(lacking: Lacking, ty: Type, types: &Types, values: &[Value]) -> Vec<Value> {
    fn add(lacking: Lacking, ty: Type, types: &Types, values: &[Value], to: &mut Vec<Value>) {
        let base = types.base(ty);
        if lacking.is(base) {
            to.extend(values.iter().copied().flat_map(words_of));
        } else if !lacking.is_in(base, types) {
            to.extend(values);
        } else {
            let mut rest = values;
            for member in types.members(base).iter().cycle() {
                let Some(own) = rest.split_off(..types.contents(member.ty).components as usize) else {
                    break;
                };
                add(lacking, member.ty, types, own, to);
            }
        }
    }
    let mut split = Vec::new();
    add(lacking, ty, types, values, &mut split);
    split
}

/// The low word of a 64-bit number, and then the high one.
fn words_of(value: Value) -> [Value; 2] {
    let bits = if let Value::Float(value) = value { value.to_bits() } else { value.as_int() as u64 };
    [bits & 0xffff_ffff, bits >> 32].map(|word| Value::Int(word as i64))
}
