//! Makes well-typed expressions.

use super::{Args, BinaryOp, Expr, ExprId, ExprKind, FunctionId, Shader, Storage, Swizzle, UnaryOp, VarId};
use crate::glsl::{Builtin, Names, Scalar, Span, Type, Types, Value};
use smallvec::SmallVec;
use std::ops::{Deref, DerefMut};

/// A stage, with what it takes to add to it. Operands that don't fit are a bug, and panic.
pub struct Builder<'p> {
    pub shader: &'p mut Shader,
    pub names: &'p mut Names,
    pub types: &'p mut Types,
    /// The place that new expressions and variables are given.
    pub span: Span,
}

impl Deref for Builder<'_> {
    type Target = Shader;
    fn deref(&self) -> &Shader {
        self.shader
    }
}

impl DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Shader {
        self.shader
    }
}

impl Builder<'_> {
    #[inline]
    pub fn add(&mut self, kind: ExprKind, ty: Type) -> ExprId {
        let constant = match kind {
            ExprKind::Variable(variable) => self[variable].storage == Storage::Const,
            ExprKind::Assign(..) | ExprKind::Call(..) | ExprKind::Length(_) => false,
            ExprKind::Unary(op, _) if op.writes() => false,
            // The comma stopped making constants in GLSL 4.30 and ES 3.00.
            ExprKind::Binary(BinaryOp::Comma, ..) if self.dialect.at_least(430, 300) => false,
            ExprKind::Builtin(builtin, _) if !builtin.folds() => false,
            ExprKind::Literal(_) => true,
            _ => {
                let mut all = true;
                self.for_each_operand(kind, |operand| all &= self[operand].constant);
                all
            }
        };
        self.shader.expressions.push(Expr { kind, ty, constant, span: self.span });
        ExprId(self.shader.expressions.len() as u32 - 1)
    }

    pub fn args(&mut self, operands: &[ExprId]) -> Args {
        let start = self.shader.arguments.len() as u32;
        self.shader.arguments.extend_from_slice(operands);
        Args { start, length: operands.len() as u32 }
    }

    pub fn literal(&mut self, value: Value, scalar: Scalar) -> ExprId {
        self.add(ExprKind::Literal(value), Type::vector(scalar, 1))
    }

    /// `value` as a literal of any scalar type.
    pub fn number(&mut self, value: i64, scalar: Scalar) -> ExprId {
        self.literal(Value::Int(value).convert(Scalar::I64, scalar), scalar)
    }

    pub fn int(&mut self, value: impl Into<i64>) -> ExprId {
        self.number(value.into(), Scalar::I32)
    }

    pub fn float(&mut self, value: f32) -> ExprId {
        self.literal(Value::Float(value.into()), Scalar::F32)
    }

    pub fn boolean(&mut self, value: bool) -> ExprId {
        self.literal(Value::Bool(value), Scalar::Bool)
    }

    pub fn var(&mut self, variable: VarId) -> ExprId {
        self.add(ExprKind::Variable(variable), self[variable].ty)
    }

    pub fn unary(&mut self, op: UnaryOp, operand: ExprId) -> ExprId {
        self.add(ExprKind::Unary(op, operand), self[operand].ty)
    }

    pub fn binary(&mut self, left: ExprId, op: BinaryOp, right: ExprId) -> ExprId {
        let ty = op.result(self[left].ty, self[right].ty).expect("the operands fit the operator");
        self.add(ExprKind::Binary(op, left, right), ty)
    }

    /// Joins one operand or more with `op`, from the left.
    pub fn chain(&mut self, op: BinaryOp, operands: impl IntoIterator<Item = ExprId>) -> ExprId {
        operands.into_iter().reduce(|left, right| self.binary(left, op, right)).expect("there is an operand")
    }

    /// `(steps..., last)`
    pub fn after(&mut self, steps: impl IntoIterator<Item = ExprId>, last: ExprId) -> ExprId {
        self.chain(BinaryOp::Comma, steps.into_iter().chain([last]))
    }

    pub fn assign(&mut self, target: ExprId, value: ExprId) -> ExprId {
        self.add(ExprKind::Assign(None, target, value), self[target].ty)
    }

    /// `variable = value`
    pub fn store(&mut self, variable: VarId, value: ExprId) -> ExprId {
        let target = self.var(variable);
        self.assign(target, value)
    }

    pub fn select(&mut self, condition: ExprId, accept: ExprId, reject: ExprId) -> ExprId {
        self.add(ExprKind::Select(condition, accept, reject), self[accept].ty)
    }

    pub fn index(&mut self, base: ExprId, index: ExprId) -> ExprId {
        let ty = self.types.indexed(self[base].ty).expect("the base can be indexed").element;
        self.add(ExprKind::Index(base, index), ty)
    }

    /// The part at `position` of a struct, an array, a matrix or a vector.
    pub fn part(&mut self, base: ExprId, position: u32) -> ExprId {
        match self[base].ty {
            Type::Struct(id) => {
                self.add(ExprKind::Member(base, position), self.types[id].members[position as usize].ty)
            }
            ty @ Type::Value(_) if !ty.is_matrix() => self.pick(base, Swizzle::new(&[position as u8])),
            _ => {
                let index = self.int(position);
                self.index(base, index)
            }
        }
    }

    /// The [`part`](Self::part) at `position` of a variable.
    pub fn part_of(&mut self, variable: VarId, position: u32) -> ExprId {
        let whole = self.var(variable);
        self.part(whole, position)
    }

    /// The number of [`part`](Self::part)s that a value of `ty` has; none for a scalar.
    pub fn part_count(&self, ty: Type) -> u32 {
        self.types.indexed(ty).map_or(self.types.members(ty).len() as u32, |array| array.length.unwrap_or(0))
    }

    /// A swizzle of a vector or of a scalar.
    pub fn pick(&mut self, base: ExprId, swizzle: Swizzle) -> ExprId {
        let scalar = self[base].ty.scalar().expect("only numbers have swizzles");
        let ty = Type::vector(scalar, swizzle.components().len() as u8);
        // Two swizzles are one, which keeps a path short. Repeats stay, since they forbid writing.
        if let ExprKind::Swizzle(inner, first) = self[base].kind
            && !first.has_repeats()
        {
            let picked: SmallVec<[u8; 4]> =
                swizzle.components().iter().map(|at| first.components()[usize::from(*at)]).collect();
            return self.add(ExprKind::Swizzle(inner, Swizzle::new(&picked)), ty);
        }
        if self[base].ty.is_scalar() {
            self.convert(base, ty)
        } else {
            self.add(ExprKind::Swizzle(base, swizzle), ty)
        }
    }

    /// `base.letters`
    pub fn swizzle(&mut self, base: ExprId, letters: &str) -> ExprId {
        self.pick(base, Swizzle::parse(letters).expect("the letters are a swizzle"))
    }

    pub fn construct(&mut self, ty: Type, operands: &[ExprId]) -> ExprId {
        let args = self.args(operands);
        self.add(ExprKind::Construct(args), ty)
    }

    /// `value` as a `ty`, through a constructor if it takes one.
    pub fn convert(&mut self, value: ExprId, ty: Type) -> ExprId {
        match (self[value].kind, self[value].ty.scalar(), ty.scalar()) {
            _ if self[value].ty == ty => value,
            (ExprKind::Literal(literal), Some(from), Some(to)) if ty.is_scalar() => {
                self.literal(literal.convert(from, to), to)
            }
            _ => self.construct(ty, &[value]),
        }
    }

    /// `value` with components of another type.
    pub fn cast(&mut self, value: ExprId, scalar: Scalar) -> ExprId {
        self.convert(value, self[value].ty.with_scalar(scalar))
    }

    pub fn call(&mut self, function: FunctionId, operands: &[ExprId]) -> ExprId {
        let args = self.args(operands);
        self.add(ExprKind::Call(function, args), self[function].result)
    }

    pub fn builtin(&mut self, builtin: Builtin, operands: &[ExprId]) -> ExprId {
        let signature = builtin.exact(&self.types_of(operands), self.types).next();
        let ty =
            signature.unwrap_or_else(|| panic!("no overload of {builtin:?} takes these arguments")).result;
        let args = self.args(operands);
        self.add(ExprKind::Builtin(builtin, args), ty)
    }

    /// A constant of type `ty` with these scalars, written out in literals.
    pub fn constant(&mut self, ty: Type, values: &[Value]) -> ExprId {
        let mut rest = values;
        self.write_out(ty, &mut || *rest.split_off_first().expect("there is a value for each component"))
    }

    pub fn zero(&mut self, ty: Type) -> ExprId {
        self.write_out(ty, &mut || Value::Int(0))
    }

    fn write_out(&mut self, ty: Type, next: &mut dyn FnMut() -> Value) -> ExprId {
        let operands: SmallVec<[ExprId; 4]> = match ty {
            Type::Value(shape) => {
                let read = |_| match next() {
                    Value::Int(0) => Value::Int(0).convert(Scalar::I32, shape.scalar),
                    value => value,
                };
                let mut values: SmallVec<[Value; 16]> = (0..shape.columns * shape.rows).map(read).collect();
                if ty.is_scalar() {
                    return self.literal(values[0], shape.scalar);
                }
                // One scalar fills a vector, but only the diagonal of a matrix.
                let filler = if ty.is_matrix() { Value::Float(0.0) } else { values[0] };
                if values.iter().all(|value| value.is_identical(filler)) {
                    values.truncate(1);
                }
                values.iter().map(|value| self.literal(*value, shape.scalar)).collect()
            }
            _ => (0..self.part_count(ty))
                .map(|position| {
                    let element = self.types.as_array(ty).map(|array| array.element);
                    self.write_out(
                        element.unwrap_or_else(|| self.types.members(ty)[position as usize].ty),
                        next,
                    )
                })
                .collect(),
        };
        self.construct(ty, &operands)
    }
}
