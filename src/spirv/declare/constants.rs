//! Constants. Specialisation constants get their values here, and are like any other from then on.

use crate::DiagnosticKind;
use crate::glsl::*;
use crate::spirv::reader::{Item, Reader};
use crate::spirv::{Id, Read};
use half::f16;
use spirv::{BuiltIn, Decoration, Op};
use std::rc::Rc;

#[derive(Clone)]
pub enum Constant<'m> {
    Scalar(Value),
    /// The scalars of what an operation has computed.
    Computed(Rc<[Value]>),
    /// Other constants, which are written out only if this one is used.
    Parts(&'m [Id]),
    /// One constant for every part.
    Repeated(Id),
    /// What is undefined is zero too.
    Zero,
}

impl<'m> Reader<'_, 'm, '_> {
    pub(super) fn declare_constant(&mut self, op: Op, type_id: Id, id: Id, operands: &'m [u32]) -> Read<()> {
        use Op::*;
        let ty = self.value_type(type_id)?;
        let constant = match (op, operands) {
            (ConstantNull | Undef, _) => self::Constant::Zero,
            (ConstantTrue | ConstantFalse | SpecConstantTrue | SpecConstantFalse, _) if ty == Type::BOOL => {
                self::Constant::Scalar(self.specialised(
                    id,
                    ty,
                    Value::Bool(matches!(op, ConstantTrue | SpecConstantTrue)),
                )?)
            }
            (Constant | SpecConstant, _) => {
                self::Constant::Scalar(self.specialised(id, ty, self.literal(ty, operands)?)?)
            }
            (ConstantComposite | SpecConstantComposite, []) if matches!(ty, Type::Struct(_)) => {
                self::Constant::Zero
            }
            (ConstantComposite | SpecConstantComposite, parts)
                if parts.len() == self.b.part_count(ty) as usize && !parts.is_empty() =>
            {
                (0..)
                    .zip(parts)
                    .try_for_each(|(position, part)| self.check_part(type_id, Some(position), *part))?;
                self::Constant::Parts(parts)
            }
            (ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT, &[part]) => {
                self.check_part(type_id, None, part)?;
                self::Constant::Repeated(part)
            }
            (SpecConstantOp, [op, operands @ ..]) => {
                let Some(op) = Op::from_u32(*op) else { return self.malformed() };
                return self.evaluate(op, type_id, id, operands).and_then(|item| self.name_global(id, item));
            }
            (
                ConstantTrue
                | ConstantFalse
                | SpecConstantTrue
                | SpecConstantFalse
                | ConstantComposite
                | SpecConstantComposite,
                _,
            ) => {
                return self.mistyped();
            }
            _ => return self.unsupported(&format!("`Op{op:?}`")),
        };
        if self.module.decoration(id, Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize as u32) {
            self.globals.work_group_size = Some(id);
        }
        self.name_global(id, Item::Constant(ty, constant))
    }

    fn check_part(&self, whole: Id, position: Option<u32>, part: Id) -> Read<()> {
        if self.constant(part)?.0 == self.ty(self.part_type(whole, position)?)? {
            Ok(())
        } else {
            self.mistyped()
        }
    }

    fn literal(&self, ty: Type, words: &[u32]) -> Read<Value> {
        Ok(match (ty.scalar().filter(|_| ty.is_scalar()), words) {
            (Some(Scalar::F16), &[bits]) => Value::Float(f16::from_bits(bits as u16).into()),
            (Some(Scalar::F32), &[bits]) => Value::Float(f32::from_bits(bits).into()),
            (Some(Scalar::F64), &[low, high]) => {
                Value::Float(f64::from_bits(u64::from(high) << 32 | u64::from(low)))
            }
            (Some(Scalar::I64 | Scalar::U64), &[low, high]) => {
                Value::Int(i64::from(high) << 32 | i64::from(low))
            }
            (Some(scalar), &[bits]) if scalar.is_integer() => Value::Int(bits.into()).wrap(scalar),
            _ => return self.mistyped(),
        })
    }

    /// The caller's value for `id`, if that is a specialisation constant and has one; or else `default`.
    fn specialised(&self, id: Id, ty: Type, default: Value) -> Read<Value> {
        let is_open =
            matches!(self.current.op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse);
        let Some(scalar) = ty.scalar().filter(|_| is_open && !self.options.overrides.is_empty()) else {
            return Ok(default);
        };
        match self.module.override_of(id).value(scalar, &self.options.overrides) {
            Ok(given) => Ok(given.map_or(default, |value| Value::Float(value).convert(Scalar::F64, scalar))),
            Err(fault) => Err(Problem::error(DiagnosticKind::Link, self.b.span, fault)),
        }
    }

    /// The constant that an `OpSpecConstantOp` gives.
    fn evaluate(&mut self, op: Op, type_id: Id, id: Id, operands: &'m [u32]) -> Read<Item<'m>> {
        let ty = self.ty(type_id)?;
        let value = match (op, operands) {
            (Op::CompositeInsert, &[part, whole, position])
                if ty.value().is_some() && self.constant(whole)?.0 == ty =>
            {
                self.check_part(type_id, None, part)?;
                let mut parts = Vec::new();
                for at in 0..self.b.part_count(ty) {
                    let value = self.value(if at == position { part } else { whole })?;
                    parts.push(if at == position { value } else { self.b.part(value, at) });
                }
                self.b.construct(ty, &parts)
            }
            _ if ty.value().is_none() => {
                return self.unsupported("an operation that gives a constant array or structure");
            }
            _ => self.compute(op, type_id, operands)?,
        };
        let value = self.fit(value, ty)?;
        match self.folded(value) {
            Some(item) if self.body.is_untouched() => Ok(item),
            _ => self.invalid(&format!("doesn't give %{id} a constant value")),
        }
    }

    /// The constant that the expression `value` is, if it is one.
    pub fn folded(&self, value: ExprId) -> Option<Item<'m>> {
        let constant = match *self.b.fold(value)? {
            [scalar] => Constant::Scalar(scalar),
            ref scalars => Constant::Computed(scalars.into()),
        };
        Some(Item::Constant(self.b[value].ty, constant))
    }

    pub fn constant(&self, id: Id) -> Read<(Type, &Constant<'m>)> {
        match self.items.get(&id).or_else(|| self.body.items.get(&id)) {
            Some(Item::Constant(ty, constant)) => Ok((*ty, constant)),
            _ => self.missing(id, "a constant"),
        }
    }

    /// The value of a constant integer.
    pub fn integer(&self, id: Id) -> Read<i64> {
        match self.constant(id)? {
            (_, Constant::Scalar(Value::Int(value))) => Ok(*value),
            (Type::INT | Type::UINT, Constant::Zero) => Ok(0),
            _ => self.mistyped(),
        }
    }

    fn flatten(&self, ty: Type, constant: &Constant, into: &mut Vec<Value>) {
        let mut part = |id: Id| {
            let Some(Item::Constant(ty, constant)) = self.items.get(&id) else {
                unreachable!("parts are checked")
            };
            self.flatten(*ty, constant, into);
        };
        match constant {
            Constant::Parts(parts) => parts.iter().copied().for_each(part),
            Constant::Repeated(id) => (0..self.b.part_count(ty)).for_each(|_| part(*id)),
            Constant::Scalar(value) => into.push(*value),
            Constant::Computed(values) => into.extend_from_slice(values),
            Constant::Zero => self.zeros(ty, into),
        }
    }

    fn zeros(&self, ty: Type, into: &mut Vec<Value>) {
        match (ty, self.b.types.as_array(ty)) {
            (Type::Value(shape), _) => {
                into.extend(std::iter::repeat_n(
                    Value::Int(0).convert(Scalar::I32, shape.scalar),
                    (shape.columns * shape.rows).into(),
                ));
            }
            (_, Some(array)) => (0..self.b.part_count(ty)).for_each(|_| self.zeros(array.element, into)),
            _ => self.b.types.members(ty).iter().for_each(|member| self.zeros(member.ty, into)),
        }
    }

    /// A constant written out in literals, and its scalars.
    pub fn write_out(&mut self, ty: Type, constant: &Constant) -> Read<(ExprId, Vec<Value>)> {
        let mut values = Vec::new();
        self.flatten(ty, constant, &mut values);
        self.instances.spend(values.len(), self.b.span)?;
        Ok((self.b.constant(ty, &values), values))
    }

    /// The `const` that holds the constant `id`, so that a table is written once however often it is used.
    pub fn table(&mut self, id: Id, ty: Type, constant: &Constant) -> Read<VarId> {
        if let Some(known) = self.globals.tables.get(&id).filter(|known| self.b[**known].ty == ty) {
            return Ok(*known);
        }
        let (init, values) = self.write_out(ty, constant)?;
        let variable = Variable::new(self.identifier(id, "table"), ty, Storage::Const, self.b.span);
        let table = self.b.add_global(Variable { init: Some(init), value: Some(values.into()), ..variable });
        self.globals.tables.insert(id, table);
        Ok(table)
    }

    pub fn constant_value(&mut self, id: Id, ty: Type, constant: &Constant) -> Read<ExprId> {
        match (constant, ty) {
            (Constant::Scalar(value), Type::Value(shape)) => Ok(self.b.literal(*value, shape.scalar)),
            (_, Type::Value(_)) => Ok(self.write_out(ty, constant)?.0),
            _ => self.table(id, ty, constant).map(|table| self.b.var(table)),
        }
    }
}
