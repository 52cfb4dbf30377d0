//! `KHR_shader_subgroup` and `ARB_shader_group_vote`, in terms of a ballot and a shuffle. A subgroup is a chunk.

use super::number::Number;
use super::{Compiled, Compiler, Numbers};
use crate::compute::code::{Alu, LANES, Op};
use crate::glsl::{Builtin, Scalar, Value};

impl<'a> Compiler<'a> {
    fn ballot(&self, condition: Number<'a>) -> Number<'a> {
        self.e.number(Scalar::U32, self.e.run(Op::Ballot, &[condition.low], 1)[0])
    }

    /// `value` in `lane`, or `otherwise` if that is inactive.
    fn shuffle(&self, value: Number<'a>, lane: Number<'a>, otherwise: Number<'a>) -> Number<'a> {
        value.zip_words(otherwise, |word, otherwise| {
            self.e.run(Op::Shuffle, &[word, lane.low, otherwise], 1)[0]
        })
    }

    pub(super) fn subgroup_call(
        &mut self,
        builtin: Builtin,
        operands: &[Numbers<'a>],
    ) -> Compiled<Option<Numbers<'a>>> {
        use Builtin::*;
        let (e, own) = (self.e, self.input("gl_SubgroupInvocationID")?[0]);
        let (zero, one) = (e.uint(0), e.uint(1));
        let first = || self.ballot(e.boolean(true)).unary(Alu::FindLsb, Scalar::U32);
        let Some(values) = operands.first() else { return Ok(Some(vec![own.equal(first())])) };
        let (value, other) = (values[0], operands[operands.len() - 1][0]);
        let from = |lane| Vec::from_iter(values.iter().map(|it| self.shuffle(*it, lane, *it)));
        let count = |bits: Number<'a>| vec![bits.unary(Alu::BitCount, Scalar::U32)];
        Ok(Some(match builtin {
            AnyInvocation | SubgroupAny => vec![self.ballot(value).not_equal(zero)],
            AllInvocations | SubgroupAll => vec![self.ballot(!value).equal(zero)],
            AllInvocationsEqual | SubgroupAllEqual => {
                let differs = from(first())
                    .into_iter()
                    .zip(values)
                    .fold(e.boolean(false), |any, (a, b)| any | a.not_equal(*b));
                vec![self.ballot(differs).equal(zero)]
            }
            SubgroupBallot => vec![self.ballot(value), zero, zero, zero],
            SubgroupInverseBallot => vec![((value >> own) & one).not_equal(zero)],
            SubgroupBallotBitExtract => vec![((value >> other) & one).not_equal(zero)],
            SubgroupBallotBitCount => count(value),
            SubgroupBallotInclusiveBitCount => count(value & ((e.uint(2) << own) - one)),
            SubgroupBallotExclusiveBitCount => count(value & ((one << own) - one)),
            SubgroupBallotFindLsb => vec![value.unary(Alu::FindLsb, Scalar::U32)],
            SubgroupBallotFindMsb => vec![value.unary(Alu::FindMsb, Scalar::U32)],
            SubgroupBroadcast | SubgroupShuffle => from(other),
            SubgroupBroadcastFirst => from(first()),
            SubgroupShuffleXor => from(own ^ other),
            SubgroupShuffleUp => from(own - other),
            SubgroupShuffleDown => from(own + other),
            SubgroupQuadBroadcast => from((own & !e.uint(3)) | other),
            SubgroupQuadSwapHorizontal => from(own ^ one),
            SubgroupQuadSwapVertical => from(own ^ e.uint(2)),
            SubgroupQuadSwapDiagonal => from(own ^ e.uint(3)),
            _ => return Ok(values.iter().map(|value| self.scan(builtin.name(), *value, own)).collect()),
        }))
    }

    /// A reduction, or an inclusive or exclusive scan, by its function's `name`.
    fn scan(&self, name: &str, value: Number<'a>, own: Number<'a>) -> Option<Number<'a>> {
        let (e, scalar, name) = (self.e, value.scalar, name.strip_prefix("subgroup")?);
        let (name, end) = match (name.strip_prefix("Inclusive"), name.strip_prefix("Exclusive")) {
            (Some(name), _) => (name, own + e.uint(1)),
            (_, Some(name)) => (name, own),
            _ => (name, e.uint(LANES as u32)),
        };
        let (zero, greatest_signed) = (value.like(0.0), i64::MAX >> (64 - scalar.bits()));
        let (least, greatest) = match scalar {
            _ if scalar.is_float() => (value.like(f64::NEG_INFINITY), value.like(f64::INFINITY)),
            _ if scalar.is_unsigned() => (zero, !zero),
            _ => (
                e.literal(Value::Int(!greatest_signed), scalar),
                e.literal(Value::Int(greatest_signed), scalar),
            ),
        };
        let (identity, combine): (_, fn(Number<'a>, Number<'a>) -> Number<'a>) = match name {
            "Add" => (zero, |a, b| a + b),
            "Mul" => (value.like(1.0), |a, b| a * b),
            "Min" => (greatest, Number::min),
            "Max" => (least, Number::max),
            "And" => (!zero, |a, b| a & b),
            "Or" => (zero, |a, b| a | b),
            "Xor" => (zero, |a, b| a ^ b),
            _ => return None,
        };
        let term =
            |lane| e.uint(lane).less(end).select(self.shuffle(value, e.uint(lane), identity), identity);
        Some((0..LANES as u32).fold(identity, |total, lane| combine(total, term(lane))))
    }
}
