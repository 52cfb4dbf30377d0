//! Scalars of any width as 32-bit words, for buffers of words and for bit casts.

use crate::glsl::*;
use smallvec::{SmallVec, smallvec};

/// The one or two `uint`s that hold the scalar `value`, low word first. A narrow one has zeros above it.
/// `value` is copied.
pub fn encode(b: &mut Builder, value: ExprId) -> SmallVec<[ExprId; 2]> {
    let scalar = b[value].ty.scalar().expect("it is a scalar");
    let word = match scalar {
        Scalar::F32 => b.builtin(Builtin::FloatBitsToUint, &[value]),
        Scalar::F16 => {
            let pair = [b.cast(value, Scalar::F32), b.float(0.0)];
            let pair = b.construct(Type::vec(2), &pair);
            b.builtin(Builtin::PackHalf2x16, &[pair])
        }
        Scalar::F64 | Scalar::I64 | Scalar::U64 => {
            let (split, value) = match scalar {
                Scalar::F64 => (Builtin::UnpackDouble2x32, value),
                _ => (Builtin::UnpackUint2x32, b.cast(value, Scalar::U64)),
            };
            let pair = b.builtin(split, &[value]);
            let again = b.copy(pair);
            return smallvec![b.part(pair, 0), b.part(again, 1)];
        }
        _ if scalar.bits() < 32 => {
            let (wide, mask) = (b.cast(value, Scalar::U32), b.number((1 << scalar.bits()) - 1, Scalar::U32));
            b.binary(wide, BinaryOp::BitAnd, mask)
        }
        _ => b.cast(value, Scalar::U32),
    };
    smallvec![word]
}

/// The `scalar` that `words` hold. A narrow one is in the low bits, whatever is above it.
pub fn decode(b: &mut Builder, words: &[ExprId], scalar: Scalar) -> ExprId {
    let value = match scalar {
        Scalar::F32 => b.builtin(Builtin::UintBitsToFloat, words),
        Scalar::F16 => {
            let pair = b.builtin(Builtin::UnpackHalf2x16, words);
            b.part(pair, 0)
        }
        Scalar::F64 | Scalar::I64 | Scalar::U64 => {
            let pair = b.construct(Type::vector(Scalar::U32, 2), words);
            b.builtin(
                if scalar == Scalar::F64 { Builtin::PackDouble2x32 } else { Builtin::PackUint2x32 },
                &[pair],
            )
        }
        _ => words[0],
    };
    b.cast(value, scalar)
}
