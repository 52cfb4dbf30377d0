//! Arithmetic, comparisons and conversions.
//!
//! An instruction, not its operands' types, says whether integers are signed. Operands are cast to what it means, and
//! the result is cast back when it is defined.

use super::nodes::{Operands, Sign};
use crate::glsl::*;
use crate::spirv::reader::Reader;
use crate::spirv::{Id, Read};
use crate::vulkan::bits;
use spirv::Op;

/// The instructions that are a GLSL function of the same operands.
fn function(op: Op) -> Option<Builtin> {
    use Builtin::*;
    Some(match op {
        Op::FMod => Mod,
        Op::Dot => Dot,
        Op::OuterProduct => OuterProduct,
        Op::Transpose => Transpose,
        Op::Any => Any,
        Op::All => All,
        Op::IsNan => IsNan,
        Op::IsInf => IsInf,
        Op::BitReverse => BitfieldReverse,
        Op::BitCount => BitCount,
        Op::DPdx => DFdx,
        Op::DPdy => DFdy,
        Op::Fwidth => Fwidth,
        Op::DPdxFine => DFdxFine,
        Op::DPdyFine => DFdyFine,
        Op::FwidthFine => FwidthFine,
        Op::DPdxCoarse => DFdxCoarse,
        Op::DPdyCoarse => DFdyCoarse,
        Op::FwidthCoarse => FwidthCoarse,
        Op::SubgroupAllKHR => AllInvocations,
        Op::SubgroupAnyKHR => AnyInvocation,
        Op::SubgroupAllEqualKHR => AllInvocationsEqual,
        _ => return None,
    })
}

/// The instructions that are a GLSL operator, with the signedness that they give their operands.
fn operator(op: Op) -> Option<(BinaryOp, Option<Sign>)> {
    use {BinaryOp::*, Op::*, Sign::*};
    Some(match op {
        IAdd | FAdd => (Add, None),
        ISub | FSub => (Subtract, None),
        IMul | FMul | VectorTimesScalar | MatrixTimesScalar => (Multiply, None),
        VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix => (Multiply, None),
        FDiv => (Divide, None),
        SDiv => (Divide, Some(Signed)),
        UDiv => (Divide, Some(Unsigned)),
        UMod => (Remainder, Some(Unsigned)),
        BitwiseAnd => (BitAnd, None),
        BitwiseOr => (BitOr, None),
        BitwiseXor => (BitXor, None),
        ShiftLeftLogical => (ShiftLeft, None),
        ShiftRightLogical => (ShiftRight, Some(Unsigned)),
        ShiftRightArithmetic => (ShiftRight, Some(Signed)),
        Op::LogicalAnd => (BinaryOp::LogicalAnd, None),
        Op::LogicalOr => (BinaryOp::LogicalOr, None),
        IEqual | LogicalEqual | FOrdEqual => (Equal, None),
        INotEqual | LogicalNotEqual | FUnordNotEqual => (NotEqual, None),
        FOrdLessThan => (Less, None),
        FOrdLessThanEqual => (LessEqual, None),
        FOrdGreaterThan => (Greater, None),
        FOrdGreaterThanEqual => (GreaterEqual, None),
        SLessThan => (Less, Some(Signed)),
        SLessThanEqual => (LessEqual, Some(Signed)),
        SGreaterThan => (Greater, Some(Signed)),
        SGreaterThanEqual => (GreaterEqual, Some(Signed)),
        ULessThan => (Less, Some(Unsigned)),
        ULessThanEqual => (LessEqual, Some(Unsigned)),
        UGreaterThan => (Greater, Some(Unsigned)),
        UGreaterThanEqual => (GreaterEqual, Some(Unsigned)),
        _ => return None,
    })
}

/// For a comparison that treats a NaN otherwise than GLSL's operator does, the one that doesn't.
fn without_nan(op: Op) -> Option<BinaryOp> {
    Some(match op {
        Op::FOrdNotEqual => BinaryOp::NotEqual,
        Op::FUnordEqual => BinaryOp::Equal,
        Op::FUnordLessThan => BinaryOp::Less,
        Op::FUnordLessThanEqual => BinaryOp::LessEqual,
        Op::FUnordGreaterThan => BinaryOp::Greater,
        Op::FUnordGreaterThanEqual => BinaryOp::GreaterEqual,
        _ => return None,
    })
}

impl Reader<'_, '_, '_> {
    pub(super) fn arithmetic(&mut self, op: Op, type_id: Id, operands: &[Id]) -> Read<ExprId> {
        use Op::*;
        if let (Some((operator, sign)), &[left, right]) = (operator(op), operands) {
            return self.operate(operator, sign, [left, right]);
        } else if let Some(builtin) = function(op) {
            return self.values(operands).and_then(|values| self.call(builtin, &values));
        } else if let (Some(operator), [_, _]) = (without_nan(op), operands) {
            return self.values(operands).and_then(|it| self.compare_with_nan(it[0], operator, it[1]));
        }
        let sign = if matches!(op, ConvertUToF | UConvert | BitFieldUExtract) {
            Sign::Unsigned
        } else {
            Sign::Signed
        };
        let ty = self.value_type(type_id);
        match (op, operands) {
            (FNegate | SNegate, &[value]) => self.value(value).and_then(|it| self.unary(UnaryOp::Negate, it)),
            (Not, &[value]) => self.value(value).and_then(|it| self.unary(UnaryOp::BitNot, it)),
            (LogicalNot, &[value]) => self.value(value).and_then(|it| self.not(it)),
            (Select, [_, _, _]) => {
                ty.and(self.values(operands)).and_then(|it| self.choose(it[0], it[1], it[2]))
            }
            (SRem | SMod, [_, _]) => {
                self.integers(operands, sign).and_then(|it| self.remainder(op, it[0], it[1]))
            }
            (FRem, [_, _]) => self.values(operands).and_then(|it| self.remainder(op, it[0], it[1])),
            (ConvertFToU | FConvert, &[value]) => self.value_as(value, self.vector(ty?)?.0),
            (ConvertFToS, &[value]) => {
                // A negative number goes through the signed type, even if the result's is unsigned.
                let zero = self.b.zero(Type::vector(self.vector(ty?)?.0, 1));
                let signed = self.with_sign(zero, sign)?;
                self.value_as(value, self.shape(signed)?.0)
            }
            (ConvertSToF | ConvertUToF | SConvert | UConvert, [_]) => {
                let value = self.integers(operands, sign)?[0];
                self.cast(value, self.vector(ty?)?.0)
            }
            (Bitcast, &[value]) => ty.and_then(|ty| self.value(value).and_then(|it| self.bit_cast(it, ty))),
            (QuantizeToF16, &[value]) => {
                let value = self.value_as(value, Scalar::F32)?;
                self.each_component(&[value], |this, part| Ok(bits::quantise(&mut this.b, part[0])))
            }
            (BitFieldInsert | BitFieldSExtract | BitFieldUExtract, &[ref words @ .., offset, count]) => {
                let mut values =
                    if op == BitFieldInsert { self.values(words)? } else { self.integers(words, sign)? };
                values.extend([self.value_as(offset, Scalar::I32)?, self.value_as(count, Scalar::I32)?]);
                self.call(
                    if op == BitFieldInsert { Builtin::BitfieldInsert } else { Builtin::BitfieldExtract },
                    &values,
                )
            }
            (IAddCarry | ISubBorrow | UMulExtended | SMulExtended, [_, _]) => {
                self.extended_arithmetic(op, ty?, operands)
            }
            (SDot | UDot | SUDot, &[left, right, ref packed @ ..]) => {
                let signs = [op != UDot, op == SDot]
                    .map(|is_signed| if is_signed { Sign::Signed } else { Sign::Unsigned });
                self.integer_dot(ty?, [(left, signs[0]), (right, signs[1])], !packed.is_empty())
            }
            _ => self.unsupported(&format!("this `Op{op:?}`")),
        }
    }

    fn operate(&mut self, op: BinaryOp, sign: Option<Sign>, ids: [Id; 2]) -> Read<ExprId> {
        let (mut left, mut right) = (self.value(ids[0])?, self.value(ids[1])?);
        if let Some(sign) = sign {
            left = self.with_sign(left, sign)?;
        }
        if !op.is_shift() && self.b[left].ty.scalar().is_some_and(Scalar::is_integer) {
            right = self.fit(right, self.b[left].ty)?;
        }
        match op.result(Type::BOOL, Type::BOOL).or(op.result(Type::INT, Type::INT)) {
            Some(Type::BOOL) => self.relate(left, op, right),
            _ => self.binary(left, op, right),
        }
    }

    /// A NaN makes `!=` false, and the others true. Only `isnan` keeps a compiler from assuming that there is none.
    fn compare_with_nan(&mut self, left: ExprId, op: BinaryOp, right: ExprId) -> Read<ExprId> {
        let kept = [self.keep(left), self.keep(right)];
        let mut result = self.relate(kept[0], op, kept[1])?;
        for operand in kept {
            result = match self.is_nan(operand)? {
                Some(is_nan) if op == BinaryOp::NotEqual => {
                    self.not(is_nan).and_then(|it| self.relate(result, BinaryOp::LogicalAnd, it))?
                }
                Some(is_nan) => self.relate(result, BinaryOp::LogicalOr, is_nan)?,
                None => result,
            };
        }
        Ok(result)
    }

    /// `isnan` of a copy of `value`, unless that is a constant number.
    pub(super) fn is_nan(&mut self, value: ExprId) -> Read<Option<ExprId>> {
        if self.b.fold(value).is_some_and(|values| !values.iter().any(|value| value.as_float().is_nan())) {
            return Ok(None);
        }
        let copy = self.b.copy(value);
        self.call(Builtin::IsNan, &[copy]).map(Some)
    }

    /// GLSL's `%` is undefined for negative operands. A remainder has the dividend's sign, and a modulus the divisor's.
    fn remainder(&mut self, op: Op, dividend: ExprId, divisor: ExprId) -> Read<ExprId> {
        let ([dividend, same_dividend], [divisor, same_divisor]) =
            (self.twice(dividend), self.twice(divisor));
        let divisors = [same_divisor, self.b.copy(divisor), self.b.copy(divisor)];
        let mut quotient = self.binary(same_dividend, BinaryOp::Divide, divisor)?;
        if op == Op::FRem {
            quotient = self.call(Builtin::Trunc, &[quotient])?;
        }
        let whole = self.binary(divisors[0], BinaryOp::Multiply, quotient)?;
        let rest = self.binary(dividend, BinaryOp::Subtract, whole)?;
        if op != Op::SMod {
            return Ok(rest);
        }
        let [rest, same_rest] = self.twice(rest);
        let (own, theirs) =
            (self.call(Builtin::Sign, &[same_rest])?, self.call(Builtin::Sign, &[divisors[1]])?);
        let (product, zero) = (self.binary(own, BinaryOp::Multiply, theirs)?, self.b.zero(self.b[rest].ty));
        let differs = self.call(Builtin::Min, &[product, zero])?;
        let correction = self.binary(divisors[2], BinaryOp::Multiply, differs)?;
        self.binary(rest, BinaryOp::Subtract, correction)
    }

    fn extended_arithmetic(&mut self, op: Op, ty: Type, operands: &[Id]) -> Read<ExprId> {
        let mut values =
            self.integers(operands, if op == Op::SMulExtended { Sign::Signed } else { Sign::Unsigned })?;
        let own = self.b[values[0]].ty;
        let high = self.scratch(own, None);
        values.push(self.b.var(high));
        let low = if matches!(op, Op::IAddCarry | Op::ISubBorrow) {
            let low = self
                .call(if op == Op::IAddCarry { Builtin::UaddCarry } else { Builtin::UsubBorrow }, &values)?;
            self.scratch(own, Some(low))
        } else {
            let low = self.scratch(own, None);
            values.push(self.b.var(low));
            let call = self.call(
                if op == Op::UMulExtended { Builtin::UmulExtended } else { Builtin::ImulExtended },
                &values,
            )?;
            self.body.sequence.statements.push(Stmt::Expr(call));
            low
        };
        let parts = [low, high].map(|part| self.b.var(part));
        self.structure(ty, &parts)
    }

    /// With `is_packed`, each operand is four bytes in a word.
    fn integer_dot(&mut self, ty: Type, operands: [(Id, Sign); 2], is_packed: bool) -> Read<ExprId> {
        let (scalar, mut factors) = (self.vector(ty)?.0, Operands::new());
        for (id, sign) in operands {
            let mut factor = self.integers(&[id], sign)?[0];
            if is_packed {
                let (own, _) = self.shape(factor)?;
                let (up, down) = (
                    self.b.constant(Type::vector(Scalar::I32, 4), &[24, 16, 8, 0].map(Value::Int)),
                    self.b.int(24),
                );
                let spread = self
                    .first_components(factor, 1)
                    .map(|word| self.b.convert(word, Type::vector(own, 4)))?;
                let top = self.binary(spread, BinaryOp::ShiftLeft, up)?;
                factor = self.binary(top, BinaryOp::ShiftRight, down)?;
            }
            factors.push(self.cast(factor, scalar)?);
        }
        let products = self.binary(factors[0], BinaryOp::Multiply, factors[1])?;
        let products = self.keep(products);
        let terms =
            Operands::from_iter((0..self.shape(products)?.1).map(|row| self.copy_part(products, row.into())));
        Ok(self.b.chain(BinaryOp::Add, terms))
    }

    /// The `ty` with the bits of `value`. Lower components have the lower bits.
    fn bit_cast(&mut self, value: ExprId, ty: Type) -> Read<ExprId> {
        let ((from, given), (to, wanted)) = (self.shape(value)?, self.vector(ty)?);
        if from.bits() * u32::from(given) != to.bits() * u32::from(wanted)
            || [from, to].contains(&Scalar::Bool)
        {
            return self.mistyped();
        }
        Ok(self
            .fit(value, ty)
            .unwrap_or_else(|_| bits::cast(&mut self.b, value, ty, &mut self.body.sequence)))
    }
}
