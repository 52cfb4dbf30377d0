//! The extended instructions of `GLSL.std.450`.

use super::nodes::{Operands, Sign};
use crate::glsl::*;
use crate::spirv::module::Set;
use crate::spirv::reader::Reader;
use crate::spirv::{Id, Read};
use spirv::GlslStd450Op as Std;

/// The function that an instruction is, with the signedness that it gives its operands.
fn function(op: Std) -> Option<(Builtin, Option<Sign>)> {
    macro_rules! table {
        ($($same:ident)*; $($op:ident $builtin:ident $($sign:ident)?,)*) => {
            match op {
                $(Std::$same => (Builtin::$same, None),)*
                $(Std::$op => (Builtin::$builtin, None$(.or(Some(Sign::$sign)))?),)*
                _ => return None,
            }
        };
    }
    Some(table! {
        Round RoundEven Trunc Floor Ceil Fract Radians Degrees Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh
        Pow Exp Log Exp2 Log2 Sqrt InverseSqrt Determinant Step SmoothStep Fma Length Distance Cross Normalize FaceForward
        Reflect PackSnorm4x8 PackUnorm4x8 PackSnorm2x16 PackUnorm2x16 PackHalf2x16;
        FAbs Abs, SAbs Abs Signed, FSign Sign, SSign Sign Signed, Atan2 Atan, MatrixInverse Inverse, FMix Mix,
        FMin Min, UMin Min Unsigned, SMin Min Signed, FMax Max, UMax Max Unsigned, SMax Max Signed,
        FClamp Clamp, UClamp Clamp Unsigned, SClamp Clamp Signed,
        FindILsb FindLsb, FindSMsb FindMsb Signed, FindUMsb FindMsb Unsigned,
        PackDouble2x32 PackDouble2x32 Unsigned, UnpackDouble2x32 UnpackDouble2x32,
        UnpackSnorm2x16 UnpackSnorm2x16 Unsigned, UnpackUnorm2x16 UnpackUnorm2x16 Unsigned,
        UnpackHalf2x16 UnpackHalf2x16 Unsigned, UnpackSnorm4x8 UnpackSnorm4x8 Unsigned, UnpackUnorm4x8 UnpackUnorm4x8 Unsigned,
    })
}

impl Reader<'_, '_, '_> {
    pub(super) fn extended(&mut self, ty: Id, operands: &[u32]) -> Read<ExprId> {
        let &[set, number, ref operands @ ..] = operands else { return self.malformed() };
        let (builtin, sign) = match (self.module.index.sets.get(&set), Std::from_u32(number)) {
            (Some(Set::Glsl), Some(op)) => match function(op) {
                Some(function) => function,
                None => return self.special(op, ty, operands),
            },
            // Each of the three comes for floats, for unsigned and for signed integers.
            (Some(Set::TrinaryMinMax), _) if (1..=9).contains(&number) => {
                let at = number as usize - 1;
                (
                    [Builtin::Min3, Builtin::Max3, Builtin::Mid3][at / 3],
                    [None, Some(Sign::Unsigned), Some(Sign::Signed)][at % 3],
                )
            }
            (Some(Set::Unknown(name)), _) => {
                return self.unsupported(&format!("the instruction set `{name}`"));
            }
            _ => return self.malformed(),
        };
        let values = match sign {
            Some(sign) => self.integers(operands, sign)?,
            None => self.values(operands)?,
        };
        self.call(builtin, &values)
    }

    fn special(&mut self, op: Std, ty: Id, operands: &[Id]) -> Read<ExprId> {
        match (op, operands) {
            (Std::Ldexp, &[value, exponent]) => {
                let values = [self.value(value)?, self.value_as(exponent, Scalar::I32)?];
                self.call(Builtin::Ldexp, &values)
            }
            (Std::Refract, &[incident, normal, ratio]) => {
                let mut values = self.values(&[incident, normal])?;
                values.push(self.value_as(ratio, self.shape(values[0])?.0)?);
                self.call(Builtin::Refract, &values)
            }
            (Std::NMin | Std::NMax, [_, _]) => {
                let values = self.values(operands)?;
                self.ignoring_nan(
                    if op == Std::NMin { Builtin::Min } else { Builtin::Max },
                    values[0],
                    values[1],
                )
            }
            (Std::NClamp, [_, _, _]) => {
                let values = self.values(operands)?;
                let raised = self.ignoring_nan(Builtin::Max, values[0], values[1])?;
                self.ignoring_nan(Builtin::Min, raised, values[2])
            }
            (Std::ModfStruct | Std::FrexpStruct, &[value]) => {
                let parts = self.split(op == Std::ModfStruct, value)?;
                self.structure(self.value_type(ty)?, &parts)
            }
            (Std::Modf | Std::Frexp, &[value, pointer]) => {
                let ([result, other], pointer) =
                    (self.split(op == Std::Modf, value)?, self.pointer(pointer)?);
                self.store(&pointer, other).map(|()| result)
            }
            (Std::InterpolateAtCentroid, &[input]) => {
                self.interpolate(Builtin::InterpolateAtCentroid, input, None)
            }
            (Std::InterpolateAtSample, &[input, sample]) => {
                let sample = self.value_as(sample, Scalar::I32)?;
                self.interpolate(Builtin::InterpolateAtSample, input, Some(sample))
            }
            (Std::InterpolateAtOffset, &[input, offset]) => {
                let offset = self.value_as(offset, Scalar::F32)?;
                self.interpolate(Builtin::InterpolateAtOffset, input, Some(offset))
            }
            _ => self.malformed(),
        }
    }

    /// The `min` or `max` of `a` and `b`, or the one that is a number if the other is a NaN.
    fn ignoring_nan(&mut self, builtin: Builtin, a: ExprId, b: ExprId) -> Read<ExprId> {
        let kept = [self.keep(a), self.keep(b)];
        let mut result = self.call(builtin, &kept)?;
        for (own, other) in [(kept[0], kept[1]), (kept[1], kept[0])] {
            if let Some(is_nan) = self.is_nan(own)? {
                let other = self.b.copy(other);
                result = self.choose(is_nan, other, result)?;
            }
        }
        Ok(result)
    }

    /// The two results of `modf`, or else of `frexp`.
    fn split(&mut self, is_modf: bool, value: Id) -> Read<[ExprId; 2]> {
        let value = self.value(value)?;
        let ty = self.b[value].ty;
        let other = self.scratch(if is_modf { ty } else { ty.with_scalar(Scalar::I32) }, None);
        let target = self.b.var(other);
        let call = self.call(if is_modf { Builtin::Modf } else { Builtin::Frexp }, &[value, target])?;
        Ok([self.scratch(ty, Some(call)), other].map(|part| self.b.var(part)))
    }

    fn interpolate(&mut self, builtin: Builtin, input: Id, at: Option<ExprId>) -> Read<ExprId> {
        let mut pointer = (*self.pointer(input)?).clone();
        // Older versions interpolate only a whole vector.
        let (whole, component) = (self.whole_place(&pointer)?, pointer.path.pop());
        let vector = self
            .b
            .path(whole)
            .nth(1)
            .filter(|vector| matches!(self.b[*vector].ty.value(), Some(ValueType { columns: 1, .. })));
        let result =
            self.call(builtin, &Operands::from_iter([vector.unwrap_or(whole)].into_iter().chain(at)))?;
        match component.filter(|_| vector.is_some()) {
            Some(component) => self.take_step(result, &component),
            None => Ok(result),
        }
    }
}
