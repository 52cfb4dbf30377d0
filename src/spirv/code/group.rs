//! Subgroup operations.

use super::nodes::Sign;
use crate::glsl::*;
use crate::spirv::Read;
use crate::spirv::reader::Reader;
use spirv::{GroupOperation, Op};

impl Reader<'_, '_, '_> {
    pub(super) fn group(&mut self, op: Op, operands: &[u32]) -> Read<ExprId> {
        use Op::*;
        // The first operand is the scope, which Vulkan fixes.
        let Some((_, operands)) = operands.split_first() else { return self.malformed() };
        let own = format!("{op:?}").split_off("GroupNonUniform".len());
        let is_reduction =
            (GroupNonUniformIAdd as u32..=GroupNonUniformLogicalXor as u32).contains(&(op as u32));
        let (name, values) = match (op, operands) {
            (_, &[operation, value]) if is_reduction || op == GroupNonUniformBallotBitCount => {
                let scan = match GroupOperation::from_u32(operation) {
                    Some(GroupOperation::Reduce) => "",
                    Some(GroupOperation::InclusiveScan) => "Inclusive",
                    Some(GroupOperation::ExclusiveScan) => "Exclusive",
                    _ => return self.unsupported("a partitioned subgroup operation"),
                };
                let values = match &own[..1] {
                    "S" => self.integers(&[value], Sign::Signed)?,
                    "U" => self.integers(&[value], Sign::Unsigned)?,
                    _ => self.values(&[value])?,
                };
                let operation =
                    ["Add", "Mul", "Min", "Max", "And", "Xor", "Or"].into_iter().find(|it| own.ends_with(it));
                (
                    operation
                        .map_or(format!("Ballot{scan}BitCount"), |operation| format!("{scan}{operation}")),
                    values,
                )
            }
            _ if is_reduction => return self.unsupported("a clustered subgroup operation"),
            (GroupNonUniformQuadSwap, &[value, direction]) => {
                let Some(way) = ["Horizontal", "Vertical", "Diagonal"].get(self.integer(direction)? as usize)
                else {
                    return self.malformed();
                };
                (format!("QuadSwap{way}"), self.values(&[value])?)
            }
            (_, &[value, lane]) => {
                let values = [self.value(value)?, self.value_as(lane, Scalar::U32)?];
                // GLSL broadcasts only from a constant lane.
                let is_shuffle = op == GroupNonUniformBroadcast && !self.b[values[1]].constant;
                (if is_shuffle { "Shuffle".to_owned() } else { own }, values.into_iter().collect())
            }
            _ => (own, self.values(operands)?),
        };
        match Builtin::from_name(&format!("subgroup{name}")) {
            Some(builtin) => self.call(builtin, &values),
            None => self.malformed(),
        }
    }
}
