//! Copies expressions, sending each kind that needs it to its repair.

use super::{Body, Expr, Result, Value};
use crate::wgsl::origins::Detail;
use crate::wgsl::repair::buffers::Place;
use naga::{AddressSpace, Expression, Literal, TypeInner};

/// naga writes an expression recursively, in parentheses. One this deep gets a variable.
const MAX_DEPTH: u8 = 24;

impl Body<'_, '_, '_> {
    /// What an operand of the original became.
    pub fn value(&mut self, original: Expr) -> Result<Value> {
        self.deepest = self.deepest.max(self.depths[original.index()]);
        if let Some(carried) = self.carry(original)? {
            return Ok(carried);
        }
        if let Some(value) = &self.values[original.index()] {
            return Ok(value.clone());
        }
        let value = self.evaluate(original)?;
        if self.original.expressions[original].needs_pre_emit() {
            self.values[original.index()] = Some(value.clone());
        }
        Ok(value)
    }

    /// The copy of an operand that is an ordinary value or pointer.
    pub fn get(&mut self, original: Expr) -> Result<Expr> {
        match self.value(original)? {
            Value::Plain(expression) => Ok(expression),
            _ => self.copier.unsupported("this use of a resource", self.span),
        }
    }

    pub fn get_optional(&mut self, original: Option<Expr>) -> Result<Option<Expr>> {
        original.map(|original| self.get(original)).transpose()
    }

    /// Records what an expression of the original became.
    pub fn define(&mut self, original: Expr, value: Value) {
        self.carried.note_definition(original);
        self.values[original.index()] = Some(value);
    }

    /// Copies one expression of an `Emit` statement.
    pub(super) fn emit(&mut self, original: Expr) -> Result<()> {
        let name = self.original.named_expressions.get(&original);
        let is_read = self.info[original].ref_count > 0;
        // `_ = resource;` only makes the resource part of the interface.
        if !is_read && matches!(self.original.expressions[original], Expression::Load { .. }) {
            return Ok(());
        }
        let by_operation = self.copier.detail == Detail::Operations;
        self.mark(self.original.expressions.get_span(original));
        self.copier.count_operation(self.span)?;
        self.copier.copy.uses_half |= self.type_of(original).scalar() == Some(naga::Scalar::F16);
        self.deepest = 0;
        let value = self.evaluate(original)?;
        let mut depth = self.deepest.saturating_add(1);
        if let Value::Plain(copied) = value {
            let is_loaded = matches!(self.function.expressions[copied], Expression::Load { .. });
            if let Some(name) = name {
                self.function.named_expressions.entry(copied).or_insert_with(|| name.clone());
            } else if depth > MAX_DEPTH || by_operation {
                self.bake(copied);
            }
            if name.is_some() || is_loaded || depth > MAX_DEPTH {
                depth = 0;
            }
        }
        self.depths[original.index()] = depth;
        self.define(original, value);
        Ok(())
    }

    /// Adds the equivalent of an expression of the original at this point.
    pub fn evaluate(&mut self, original: Expr) -> Result<Value> {
        use Expression as E;
        let expression = &self.original.expressions[original];
        let copied = match *expression {
            E::Literal(_) | E::Constant(_) | E::Override(_) | E::ZeroValue(_) => {
                self.copier.leaf(expression, self.span)?
            }
            E::GlobalVariable(global) => {
                let variable = &self.copier.original.global_variables[global];
                if let TypeInner::BindingArray { .. } = self.copier.original.types[variable.ty].inner {
                    return self.copier.unsupported("an array of bindings", self.span);
                } else if variable.space == AddressSpace::Handle {
                    return Ok(Value::Resource(global));
                }
                let copied = self.copier.global(global)?;
                let pointer = self.add(E::GlobalVariable(copied));
                return Ok(Place::whole(self.copier, global, pointer).unwrap_or(Value::Plain(pointer)));
            }
            E::Access { base, index } => match self.value(base)? {
                Value::Place(place) => return self.index_place(&place, base, index),
                // A constant index may be unsigned, which would need GLSL 1.30.
                Value::Plain(base) => match self.known_components(index).as_deref() {
                    Some(&[index]) if index >= 0.0 => E::AccessIndex { base, index: index as u32 },
                    _ => E::Access { base, index: self.get(index)? },
                },
                Value::Resource(_) => return self.copier.unsupported("an array of bindings", self.span),
            },
            E::AccessIndex { base, index } => match self.value(base)? {
                Value::Place(place) => return self.member_place(&place, base, index),
                Value::Plain(base) => E::AccessIndex { base, index },
                Value::Resource(_) => return self.copier.unsupported("an array of bindings", self.span),
            },
            _ => return self.operation(original).map(Value::Plain),
        };
        Ok(Value::Plain(self.add(copied)))
    }

    fn operation(&mut self, original: Expr) -> Result<Expr> {
        use Expression as E;
        let copied = match self.original.expressions[original] {
            E::Compose { ty, ref components } => E::Compose {
                ty: self.copier.value_type(ty, self.span)?,
                components: components.iter().map(|&part| self.get(part)).collect::<Result<_>>()?,
            },
            E::Splat { size, value } => E::Splat { size, value: self.get(value)? },
            E::Swizzle { size, vector, pattern } => E::Swizzle { size, vector: self.get(vector)?, pattern },
            E::Unary { op, expr } => E::Unary { op, expr: self.get(expr)? },
            E::Select { condition, accept, reject } => E::Select {
                condition: self.get(condition)?,
                accept: self.get(accept)?,
                reject: self.get(reject)?,
            },
            E::Load { pointer } => match self.value(pointer)? {
                Value::Place(place) => return self.load_place(&place, pointer),
                _ => E::Load { pointer: self.get(pointer)? },
            },
            E::ArrayLength(array) => match self.value(array)? {
                Value::Place(place) => return Ok(self.place_length(&place, array)),
                _ => E::ArrayLength(self.get(array)?),
            },
            E::Binary { op, left, right } => return self.binary_operation(op, left, right),
            E::Math { fun, arg, arg1, arg2, arg3 } => {
                return self.built_in_function(original, fun, arg, [arg1, arg2, arg3]);
            }
            E::Relational { fun, argument } => return self.relational(fun, argument),
            E::Derivative { axis, ctrl, expr } => return self.derivative(axis, ctrl, expr),
            E::As { expr, target } => return self.conversion(expr, target),
            E::Bitcast { expr, .. } => return self.reinterpretation(expr, original),
            E::ImageSample { .. } => return self.texture_sample(original),
            E::ImageLoad { image, coordinate, array_index, sample, level } => {
                return self.texture_load(image, coordinate, array_index, sample, level);
            }
            E::ImageQuery { image, query } => return self.texture_query(image, query),
            _ => return self.copier.unsupported("ray tracing or a cooperative matrix", self.span),
        };
        Ok(self.add(copied))
    }

    /// The components of a scalar or vector of the original, if it is a constant.
    pub fn known_components(&self, original: Expr) -> Option<Vec<f64>> {
        fn collect(
            module: &naga::Module,
            arena: &naga::Arena<Expression>,
            at: Expr,
            into: &mut Vec<f64>,
        ) -> Option<()> {
            match arena[at] {
                Expression::Literal(Literal::I32(value)) => into.push(value.into()),
                Expression::Literal(Literal::U32(value)) => into.push(value.into()),
                Expression::Literal(Literal::F32(value)) => into.push(value.into()),
                Expression::ZeroValue(_) => into.push(0.0),
                Expression::Constant(c) => {
                    collect(module, &module.global_expressions, module.constants[c].init, into)?
                }
                Expression::Splat { value, .. } => collect(module, arena, value, into)?,
                Expression::Compose { ref components, .. } => {
                    components.iter().try_for_each(|&part| collect(module, arena, part, into))?;
                }
                _ => return None,
            }
            Some(())
        }
        let mut components = Vec::new();
        collect(self.copier.original, &self.original.expressions, original, &mut components)
            .map(|()| components)
    }

    /// Whether an operand of the original is a constant whose every component passes `test`.
    pub fn is_known(&self, original: Expr, test: impl Fn(f64) -> bool) -> bool {
        self.known_components(original).is_some_and(|components| components.into_iter().all(test))
    }
}
