//! Turns specialisation constants, and all that is made of them, into plain constants.
//!
//! naga refuses an expression or a vector of them, and ignores a workgroup size that uses them.
//! Each also stays in the module under a new ID, unused, so that its name, ID and type can be
//! checked against the caller's values as an override's are.

use super::Words;
use super::words::string;
use crate::Options;
use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Decoration, ExecutionMode, Op};

/// The words of each constant, by ID: one for each component, or two for a double.
type Values = FxHashMap<u32, Vec<u32>>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Type {
    Bool,
    Int,
    Float,
    Double,
}

#[derive(Default)]
struct Constants {
    types: FxHashMap<u32, Type>,
    values: Values,
    /// The caller's values.
    given: FxHashMap<u32, f64>,
    /// The specialisation constants proper.
    declared: Vec<u32>,
    workgroup_size: Option<u32>,
}

/// What can't be worked out is left for naga to refuse.
pub(super) fn freeze(mut words: Words, options: &Options) -> Words {
    let mut constants = Constants::default();
    words.instructions().for_each(|(op, operands)| constants.note(op, operands, options));
    let Constants { types, values, declared, workgroup_size, .. } = constants;
    let moved: FxHashMap<u32, u32> = declared.into_iter().map(|id| (id, words.new_id())).collect();
    let size = workgroup_size.and_then(|id| values.get(&id));
    words.rewrite(|module, op, operands| match (op, operands) {
        (Op::Name | Op::Decorate, [id, rest @ ..]) if moved.contains_key(id) => {
            module.push(op, &[&[moved[id]], rest].concat())
        }
        (
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstantOp,
            &[ty, id, ref rest @ ..],
        ) if values.contains_key(&id) => {
            if let Some(&moved) = moved.get(&id) {
                module.push(op, &[&[ty, moved], rest].concat());
            }
            match (types.get(&ty), &values[&id][..]) {
                (Some(Type::Bool), [0]) => module.push(Op::ConstantFalse, &[ty, id]),
                (Some(Type::Bool), _) => module.push(Op::ConstantTrue, &[ty, id]),
                (_, value) => module.push(Op::Constant, &[&[ty, id][..], value].concat()),
            }
        }
        (Op::SpecConstantComposite, _) => module.push(Op::ConstantComposite, operands),
        (Op::ExecutionMode, &[entry, mode, ref own @ ..]) if mode == ExecutionMode::LocalSize as u32 => {
            module.push(op, &[&[entry, mode][..], size.map_or(own, Vec::as_slice)].concat());
        }
        // Vulkan 1.3's form.
        (Op::ExecutionModeId, &[entry, mode, ref ids @ ..]) if mode == ExecutionMode::LocalSizeId as u32 => {
            let size = scalars(&values, ids).unwrap_or_default();
            module.push(Op::ExecutionMode, &[&[entry, ExecutionMode::LocalSize as u32], &size[..]].concat());
        }
        _ => module.push(op, operands),
    })
}

impl Constants {
    fn note(&mut self, op: Op, operands: &[u32], options: &Options) {
        match (op, operands) {
            (Op::Name, [id, name @ ..]) if !options.overrides.is_empty() => {
                let by_name = options.overrides.get(&*String::from_utf8_lossy(&string(name)));
                self.given.extend(by_name.map(|value| (*id, *value)));
            }
            (Op::Decorate, &[id, kind, number]) if kind == Decoration::SpecId as u32 => {
                let by_number = options.overrides.iter().find(|(key, _)| key.parse() == Ok(number));
                self.given.extend(by_number.map(|(_, value)| (id, *value)));
            }
            (Op::Decorate, &[id, kind, which])
                if [kind, which] == [Decoration::BuiltIn as u32, BuiltIn::WorkgroupSize as u32] =>
            {
                self.workgroup_size = Some(id);
            }
            (Op::TypeBool, &[id]) => _ = self.types.insert(id, Type::Bool),
            (Op::TypeInt, &[id, 32, _]) => _ = self.types.insert(id, Type::Int),
            (Op::TypeFloat, &[id, 32]) => _ = self.types.insert(id, Type::Float),
            (Op::TypeFloat, &[id, 64]) => _ = self.types.insert(id, Type::Double),
            (_, &[ty, id, ref rest @ ..]) => {
                let Some(value) = self.evaluate(op, self.types.get(&ty).copied(), id, rest) else { return };
                self.values.insert(id, value);
                if matches!(op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse) {
                    self.declared.push(id);
                }
            }
            _ => {}
        }
    }

    fn evaluate(&self, op: Op, ty: Option<Type>, id: u32, operands: &[u32]) -> Option<Vec<u32>> {
        let given = || self.given.get(&id).copied();
        Some(match (op, ty) {
            (Op::ConstantComposite | Op::SpecConstantComposite, _) => scalars(&self.values, operands)?,
            (Op::Constant, Some(_)) => operands.to_vec(),
            (Op::ConstantTrue | Op::ConstantFalse, _) => vec![u32::from(op == Op::ConstantTrue)],
            (Op::SpecConstantTrue | Op::SpecConstantFalse, _) => {
                vec![u32::from(given().map_or(op == Op::SpecConstantTrue, |value| value.abs() > 0.0))]
            }
            (Op::SpecConstant, Some(ty)) => match (given(), ty) {
                (None, _) => operands.to_vec(),
                (Some(value), Type::Double) => vec![value.to_bits() as u32, (value.to_bits() >> 32) as u32],
                (Some(value), Type::Float) => vec![(value as f32).to_bits()],
                (Some(value), _) => vec![value as i64 as u32],
            },
            (Op::SpecConstantOp, Some(_)) => {
                let (op, operands) = operands.split_first()?;
                vec![operation(Op::from_u32(*op)?, operands, &self.values)?]
            }
            _ => return None,
        })
    }
}

fn scalars(values: &Values, ids: &[u32]) -> Option<Vec<u32>> {
    ids.iter().map(|id| values.get(id).filter(|value| value.len() == 1).map(|value| value[0])).collect()
}

fn operation(op: Op, operands: &[u32], values: &Values) -> Option<u32> {
    if let (Op::CompositeExtract, [vector, index]) = (op, operands) {
        return values.get(vector)?.get(*index as usize).copied();
    }
    let (a, b) = match (op, &scalars(values, operands)?[..]) {
        (Op::Select, &[condition, accept, reject]) => {
            return Some(if condition != 0 { accept } else { reject });
        }
        (Op::SNegate, &[a]) => return Some(a.wrapping_neg()),
        (Op::Not, &[a]) => return Some(!a),
        (Op::LogicalNot, &[a]) => return Some(a ^ 1),
        (_, &[a, b]) => (a, b),
        _ => return None,
    };
    let (signed_a, signed_b) = (a as i32, b as i32);
    Some(match op {
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b).unwrap_or(a),
        Op::UMod => a.checked_rem(b).unwrap_or(0),
        Op::SDiv => signed_a.checked_div(signed_b).unwrap_or(signed_a) as u32,
        Op::SRem | Op::SMod => {
            // The remainder takes the dividend's sign, and the modulus the divisor's.
            let rest = signed_a.checked_rem(signed_b).unwrap_or(0);
            (if op == Op::SMod && rest != 0 && (rest < 0) != (signed_b < 0) { rest + signed_b } else { rest })
                as u32
        }
        Op::ShiftLeftLogical => a.wrapping_shl(b),
        Op::ShiftRightLogical => a.wrapping_shr(b),
        Op::ShiftRightArithmetic => signed_a.wrapping_shr(b) as u32,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseXor => a ^ b,
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (signed_a < signed_b).into(),
        Op::SLessThanEqual => (signed_a <= signed_b).into(),
        Op::SGreaterThan => (signed_a > signed_b).into(),
        Op::SGreaterThanEqual => (signed_a >= signed_b).into(),
        _ => return None,
    })
}
