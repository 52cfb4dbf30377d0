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

/// The `ty` that has the bits of `value`. Both are scalars or vectors, of one size in all.
#[cfg(feature = "wgsl")]
pub fn cast(b: &mut Builder, value: ExprId, ty: Type, sequence: &mut super::code::Sequence) -> ExprId {
    use Scalar::*;
    let [from, to] =
        [b[value].ty, ty].map(|ty| ty.value().map(|it| (it.scalar, it.rows)).expect("it is numeric"));
    let builtin = match (from.0, to.0) {
        _ if from.1 == to.1 && from.0.is_float() == to.0.is_float() => return b.convert(value, ty),
        (F32, I32) => Builtin::FloatBitsToInt,
        (F32, U32) => Builtin::FloatBitsToUint,
        (I32, F32) => Builtin::IntBitsToFloat,
        (U32, F32) => Builtin::UintBitsToFloat,
        _ => {
            let value = sequence.keep(b, value);
            return repack(b, value, from, to);
        }
    };
    b.builtin(builtin, &[value])
}

#[cfg(feature = "wgsl")]
fn repack(b: &mut Builder, value: ExprId, (from, given): (Scalar, u8), (to, wanted): (Scalar, u8)) -> ExprId {
    let shift = |b: &mut Builder, word, op, bits: u32| match b.int(bits % 32) {
        _ if bits.is_multiple_of(32) => word,
        amount => b.binary(word, op, amount),
    };
    let mut words = Vec::new();
    for row in 0..u32::from(given) {
        let whole = b.copy(value);
        let part = b.part(whole, row);
        for word in encode(b, part) {
            let word = shift(b, word, BinaryOp::ShiftLeft, row * from.bits());
            match words.last_mut().filter(|_| !(row * from.bits()).is_multiple_of(32)) {
                Some(last) => *last = b.binary(*last, BinaryOp::BitOr, word),
                None => words.push(word),
            }
        }
    }
    let parts = SmallVec::<[_; 4]>::from_iter((0..u32::from(wanted)).map(|row| {
        let own = &words[(row * to.bits() / 32) as usize..][..to.bits().div_ceil(32) as usize];
        let mut own = SmallVec::<[_; 4]>::from_iter(own.iter().map(|word| b.copy(*word)));
        own[0] = shift(b, own[0], BinaryOp::ShiftRight, row * to.bits());
        decode(b, &own, to)
    }));
    if wanted == 1 { parts[0] } else { b.construct(Type::vector(to, wanted), &parts) }
}

/// The `float` `value`, rounded to a half's precision.
#[cfg(feature = "wgsl")]
pub fn quantise(b: &mut Builder, value: ExprId) -> ExprId {
    let pair = b.convert(value, Type::vec(2));
    let packed = b.builtin(Builtin::PackHalf2x16, &[pair]);
    let pair = b.builtin(Builtin::UnpackHalf2x16, &[packed]);
    b.part(pair, 0)
}
