//! Computes `f16` as `f32`, since naga can't write it.
//!
//! WGSL lets an intermediate result keep more precision. A conversion to `f16` still rounds, and
//! buffers keep their 16-bit layout because they are [declared as words](super::buffers).

use crate::Feature;
use crate::wgsl::copy::{Body, Expr, Result};
use naga::{Expression, MathFunction, Scalar, SwizzleComponent, VectorSize};

/// The type in which `scalar` is computed.
pub(in crate::wgsl) fn widen(scalar: Scalar) -> Scalar {
    if scalar == Scalar::F16 { Scalar::F32 } else { scalar }
}

impl Body<'_, '_, '_> {
    /// The nearest `f16`, on a target that has the integers to find it.
    pub(super) fn round_to_half(&mut self, value: Expr) -> Expr {
        match self.copier.caps.has(Feature::Integers) {
            true => self.math(MathFunction::QuantizeToF16, &[value]),
            false => value,
        }
    }

    /// Copies `cast`, the `bitcast` of `original`. Two halves make a word.
    pub fn reinterpretation(&mut self, original: Expr, cast: Expr) -> Result<Expr> {
        use VectorSize::{Bi, Quad};
        let value = self.get(original)?;
        let (Some(from), Some(to)) = (self.shape_of(original), self.shape_of(cast)) else {
            return self.copier.unsupported("this `bitcast`", self.span);
        };
        let scalar = self.copier.scalar(to.1, self.span)?;
        Ok(match (from, to) {
            _ if from == to => value,
            ((Some(Bi), Scalar::F16), (None, Scalar { width: 4, .. })) => {
                let word = self.math(MathFunction::Pack2x16float, &[value]);
                self.bitcast(word, None, scalar)
            }
            ((Some(Quad), Scalar::F16), (Some(Bi), Scalar { width: 4, .. })) => {
                let words = [0, 2].map(|first| self.pack_halves(value, first));
                let words = self.vector(Bi, Scalar::U32, words.into());
                self.bitcast(words, Some(Bi), scalar)
            }
            ((None, Scalar { width: 4, .. }), (Some(Bi), Scalar::F16)) => {
                let word = self.bitcast(value, None, Scalar::U32);
                self.math(MathFunction::Unpack2x16float, &[word])
            }
            ((Some(Bi), Scalar { width: 4, .. }), (Some(Quad), Scalar::F16)) => {
                let words = self.bitcast(value, Some(Bi), Scalar::U32);
                let pairs = [0, 1].map(|index| {
                    let word = self.part(words, index);
                    self.math(MathFunction::Unpack2x16float, &[word])
                });
                self.vector(Quad, Scalar::F32, pairs.into())
            }
            ((_, from), (size, to)) if from.width == to.width && from != Scalar::F16 && to != Scalar::F16 => {
                self.bitcast(value, size, scalar)
            }
            _ => return self.copier.unsupported("a `bitcast` between these types", self.span),
        })
    }

    /// The word that holds components `first` and `first + 1` of `vector`.
    pub(super) fn pack_halves(&mut self, vector: Expr, first: u32) -> Expr {
        let pattern = [first, first + 1, 0, 0].map(SwizzleComponent::from_index);
        let pair = self.add(Expression::Swizzle { size: VectorSize::Bi, vector, pattern });
        self.math(MathFunction::Pack2x16float, &[pair])
    }
}
