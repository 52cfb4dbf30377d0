//! Builds expressions from operands that may be of any type, and refuses those that don't fit.

use crate::glsl::*;
use crate::spirv::reader::Reader;
use crate::spirv::{Id, Read};
use smallvec::SmallVec;

pub type Operands = SmallVec<[ExprId; 4]>;

/// How an operation takes its integers, whatever their types say.
#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Signed,
    Unsigned,
}

impl Reader<'_, '_, '_> {
    pub fn values(&mut self, ids: &[Id]) -> Read<Operands> {
        ids.iter().map(|id| self.value(*id)).collect()
    }

    /// The components' type and number, of a scalar or a vector.
    pub fn vector(&self, ty: Type) -> Read<(Scalar, u8)> {
        match ty.value() {
            Some(ValueType { scalar, columns: 1, rows }) => Ok((scalar, rows)),
            _ => self.mistyped(),
        }
    }

    pub fn shape(&self, value: ExprId) -> Read<(Scalar, u8)> {
        self.vector(self.b[value].ty)
    }

    /// `value` as a `ty`, from which only its signedness may differ.
    #[inline]
    pub fn fit(&mut self, value: ExprId, ty: Type) -> Read<ExprId> {
        if self.b[value].ty == ty { Ok(value) } else { self.change_sign(value, ty) }
    }

    fn change_sign(&mut self, value: ExprId, ty: Type) -> Read<ExprId> {
        match (self.b[value].ty.value(), ty.value()) {
            (Some(from), Some(to))
                if from.scalar.is_integer()
                    && to.scalar.is_integer()
                    && (from.scalar.bits(), from.rows) == (to.scalar.bits(), to.rows) =>
            {
                // There and back again is no change.
                match self.b[value].kind {
                    ExprKind::Construct(args)
                        if self.b[args].len() == 1 && self.b[self.b[args][0]].ty == ty =>
                    {
                        Ok(self.b[args][0])
                    }
                    _ => Ok(self.b.convert(value, ty)),
                }
            }
            _ => self.mistyped(),
        }
    }

    /// `value` as a `ty` that has the same parts: a struct with another layout, or a built-in of another signedness.
    pub fn coerce(&mut self, value: ExprId, ty: Type) -> Read<ExprId> {
        let own = self.b[value].ty;
        if own == ty || ty.value().is_some() {
            return self.fit(value, ty);
        }
        if own.value().is_some()
            || self.b.part_count(own) != self.b.part_count(ty)
            || self.b.part_count(ty) == 0
        {
            return self.mistyped();
        }
        let (value, mut parts) = (self.keep(value), Vec::new());
        for position in 0..self.b.part_count(ty) {
            self.b.check_growth()?;
            let part = self.copy_part(value, position);
            parts.push(self.coerce(part, self.type_at(ty, position))?);
        }
        Ok(self.b.construct(ty, &parts))
    }

    /// The type of the part at `position` of a `ty`, which has one there.
    pub fn type_at(&self, ty: Type, position: u32) -> Type {
        self.b
            .types
            .indexed(ty)
            .map_or_else(|| self.b.types.members(ty)[position as usize].ty, |it| it.element)
    }

    /// The part at `position` of a copy of `whole`. A scalar is its own part.
    pub fn copy_part(&mut self, whole: ExprId, position: u32) -> ExprId {
        let whole = self.b.copy(whole);
        self.b.part(whole, position)
    }

    /// `value`, which is an integer, with the same bits and this `sign`.
    pub fn with_sign(&mut self, value: ExprId, sign: Sign) -> Read<ExprId> {
        use Scalar::*;
        let scalar = match self.shape(value)?.0 {
            I8 | U8 => [I8, U8],
            I16 | U16 => [I16, U16],
            I32 | U32 => [I32, U32],
            I64 | U64 => [I64, U64],
            _ => return self.mistyped(),
        };
        self.fit(value, self.b[value].ty.with_scalar(scalar[sign as usize]))
    }

    pub fn integers(&mut self, ids: &[Id], sign: Sign) -> Read<Operands> {
        ids.iter().map(|id| self.value(*id).and_then(|value| self.with_sign(value, sign))).collect()
    }

    /// A scalar or a vector, with components of another type.
    pub fn cast(&mut self, value: ExprId, scalar: Scalar) -> Read<ExprId> {
        let ty = Type::vector(scalar, self.shape(value)?.1);
        Ok(self.fit(value, ty).unwrap_or_else(|_| self.b.convert(value, ty)))
    }

    /// The value of `id`, with components of the type `scalar`.
    pub fn value_as(&mut self, id: Id, scalar: Scalar) -> Read<ExprId> {
        let value = self.value(id)?;
        self.cast(value, scalar)
    }

    /// The first `count` components of `value`.
    pub fn first_components(&mut self, value: ExprId, count: u8) -> Read<ExprId> {
        match self.shape(value)?.1 {
            rows if rows == count => Ok(value),
            rows if rows > count => Ok(self.b.swizzle(value, &"xyzw"[..count.into()])),
            _ => self.mistyped(),
        }
    }

    pub fn binary(&mut self, left: ExprId, op: BinaryOp, right: ExprId) -> Read<ExprId> {
        match op.result(self.b[left].ty, self.b[right].ty) {
            Some(ty) if self.b[left].ty.value().is_some() => {
                Ok(self.b.add(ExprKind::Binary(op, left, right), ty))
            }
            _ => self.mistyped(),
        }
    }

    pub fn unary(&mut self, op: UnaryOp, operand: ExprId) -> Read<ExprId> {
        if op.accepts(self.b[operand].ty) { Ok(self.b.unary(op, operand)) } else { self.mistyped() }
    }

    pub fn call(&mut self, builtin: Builtin, operands: &[ExprId]) -> Read<ExprId> {
        self.b.try_builtin(builtin, operands).map_or_else(
            || {
                self.unsupported(&format!(
                    "this `Op{:?}`, which would be {},",
                    self.current.op,
                    self.b.describe_call(builtin, operands)
                ))
            },
            Ok,
        )
    }

    /// `!value`, component by component.
    pub fn not(&mut self, value: ExprId) -> Read<ExprId> {
        if self.b[value].ty == Type::BOOL {
            Ok(self.b.opposite(value))
        } else {
            self.call(Builtin::Not, &[value])
        }
    }

    /// A comparison or a logical operation, component by component.
    pub fn relate(&mut self, left: ExprId, op: BinaryOp, right: ExprId) -> Read<ExprId> {
        let right = self.fit(right, self.b[left].ty)?;
        match crate::vulkan::code::comparison(op) {
            Some(builtin) if self.shape(left)?.1 > 1 => self.call(builtin, &[left, right]),
            _ => self.each_component(&[left, right], |this, parts| this.binary(parts[0], op, parts[1])),
        }
    }

    /// The vector of what `make` gives for each component of `operands`, which have as many.
    pub fn each_component(
        &mut self,
        operands: &[ExprId],
        mut make: impl FnMut(&mut Self, &[ExprId]) -> Read<ExprId>,
    ) -> Read<ExprId> {
        let rows = self.shape(operands[0])?.1;
        if rows == 1 {
            return make(self, operands);
        }
        let (operands, mut results) =
            (Operands::from_iter(operands.iter().map(|it| self.keep(*it))), Operands::new());
        for row in 0..rows {
            let parts =
                Operands::from_iter(operands.iter().map(|operand| self.copy_part(*operand, row.into())));
            results.push(make(self, &parts)?);
        }
        Ok(self.b.construct(Type::vector(self.shape(results[0])?.0, rows), &results))
    }

    /// `condition ? accept : reject`, component by component if the condition is a vector.
    pub fn choose(&mut self, condition: ExprId, accept: ExprId, reject: ExprId) -> Read<ExprId> {
        match self.b[condition].ty {
            _ if self.b[accept].ty != self.b[reject].ty => self.mistyped(),
            Type::BOOL => Ok(self.b.select(condition, accept, reject)),
            ty if ty.scalar() == Some(Scalar::Bool) => self.call(Builtin::Mix, &[reject, accept, condition]),
            _ => self.mistyped(),
        }
    }

    /// Two expressions for `value`.
    pub fn twice(&mut self, value: ExprId) -> [ExprId; 2] {
        let value = self.keep(value);
        [value, self.b.copy(value)]
    }

    /// A `ty` from `parts`, whose signedness may differ from its members'.
    pub fn structure(&mut self, ty: Type, parts: &[ExprId]) -> Read<ExprId> {
        if ty.value().is_some() || parts.len() != self.b.part_count(ty) as usize {
            return self.mistyped();
        }
        let parts = (0..)
            .zip(parts)
            .map(|(at, part)| self.fit(*part, self.type_at(ty, at)))
            .collect::<Read<Operands>>()?;
        Ok(self.b.construct(ty, &parts))
    }
}
