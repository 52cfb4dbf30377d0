//! Computes `OpSMod`, which is GLSL's `%` of signed integers, in integers.
//!
//! naga divides floats for it, which is wrong above 2²⁴ and fails for vectors. The modulus is the
//! remainder, plus the divisor where the remainder isn't zero and their signs differ.

use super::Words;
use rustc_hash::FxHashMap;
use spirv::Op;

pub(super) fn expand(words: Words) -> Words {
    if !words.instructions().any(|(op, _)| op == Op::SMod) {
        return words;
    }
    // For each 32-bit integer type, the shift that spreads the sign bit.
    let mut shifts = FxHashMap::default();
    words.rewrite(|module, op, operands| {
        if let (Op::SMod, &[ty, id, dividend, divisor]) = (op, operands)
            && let Some(&shift) = shifts.get(&ty)
        {
            let mut value = |op, operands: &[u32]| module.push_value(op, ty, operands);
            let remainder = value(Op::SRem, &[dividend, divisor]);
            let negated = value(Op::SNegate, &[remainder]);
            let (not_zero, differ) =
                (value(Op::BitwiseOr, &[remainder, negated]), value(Op::BitwiseXor, &[remainder, divisor]));
            let both = value(Op::BitwiseAnd, &[not_zero, differ]);
            let mask = value(Op::ShiftRightArithmetic, &[both, shift]);
            let correction = value(Op::BitwiseAnd, &[divisor, mask]);
            return module.push(Op::IAdd, &[ty, id, remainder, correction]);
        }
        module.push(op, operands);
        match (op, operands) {
            (Op::TypeInt, &[ty, 32, _]) => _ = shifts.insert(ty, module.push_value(Op::Constant, ty, &[31])),
            (Op::TypeVector, &[ty, scalar, count @ 2..=4]) if shifts.contains_key(&scalar) => {
                let components = vec![shifts[&scalar]; count as usize];
                shifts.insert(ty, module.push_value(Op::ConstantComposite, ty, &components));
            }
            _ => {}
        }
    })
}
