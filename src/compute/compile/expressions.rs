//! Operators and constructors.

use super::matrices;
use super::number::Number;
use super::places::{Home, choose};
use super::{Compiled, Compiler, Numbers};
use crate::compute::schedule::Id;
use crate::glsl::*;

/// The most operations in an operand that is computed in every lane, rather than only in those that need it.
const MOST_SPECULATED: usize = 24;

/// Component `at` of an operand, where a scalar stands for a whole vector.
pub fn component<'a>(numbers: &[Number<'a>], at: usize) -> Number<'a> {
    numbers[if numbers.len() == 1 { 0 } else { at }]
}

impl<'a> Compiler<'a> {
    pub(super) fn value(&mut self, id: ExprId) -> Compiled<Numbers<'a>> {
        let outer = self.span;
        self.span = Some(self.shader[id].span).filter(|span| *span != Span::NONE).unwrap_or(outer);
        let numbers = self.nested(|this| this.evaluate(id))?;
        self.spend(numbers.len())?;
        self.span = outer;
        Ok(numbers)
    }

    fn evaluate(&mut self, id: ExprId) -> Compiled<Numbers<'a>> {
        let (shader, Expr { kind, ty, .. }) = (self.shader, self.shader[id]);
        match kind {
            ExprKind::Literal(value) => {
                Ok(vec![self.e.literal(value, ty.scalar().expect("a literal is a scalar"))])
            }
            ExprKind::Variable(_) | ExprKind::Index(..) | ExprKind::Member(..) | ExprKind::Swizzle(..) => {
                self.place(id).and_then(|place| self.load(&place))
            }
            ExprKind::Unary(op, operand) => self.unary(op, operand),
            ExprKind::Binary(..) => self.chain(id),
            ExprKind::Assign(op, target, value) => self.assign(op, target, value),
            ExprKind::Select(..) => self.select(id),
            ExprKind::Length(array) => self.length(array),
            ExprKind::Construct(args) => self.construct(ty, &shader[args]),
            ExprKind::Call(function, args) => self.call(function, &shader[args]),
            ExprKind::Builtin(builtin, args) => self.builtin(builtin.meaning(), &shader[args], ty),
        }
    }

    fn length(&mut self, array: ExprId) -> Compiled<Numbers<'a>> {
        let place = self.place(array)?;
        Ok(vec![match (self.types.indexed(place.ty).and_then(|array| array.length), place.home) {
            (None, Home::Memory(pointer)) => self.run_time_length(pointer, place.ty),
            (length, _) => self.e.uint(length.unwrap_or(0)).bit_cast(Scalar::I32),
        }])
    }

    fn unary(&mut self, op: UnaryOp, operand: ExprId) -> Compiled<Numbers<'a>> {
        if !op.writes() {
            return Ok(self
                .value(operand)?
                .into_iter()
                .map(|it| if op == UnaryOp::Negate { -it } else { !it })
                .collect());
        }
        let place = self.place(operand)?;
        let before = self.load(&place)?;
        let rises = matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement);
        let after = Vec::from_iter(
            before.iter().map(|&it| if rises { it + it.like(1.0) } else { it - it.like(1.0) }),
        );
        self.store(&place, &after)?;
        Ok(if op.is_postfix() { before } else { after })
    }

    fn assign(&mut self, op: Option<BinaryOp>, target: ExprId, value: ExprId) -> Compiled<Numbers<'a>> {
        let (place, mut numbers) = (self.place(target)?, self.value(value)?);
        if let Some(op) = op {
            let before = self.load(&place)?;
            numbers = self.binary(op, &before, &numbers, [place.ty, self.shader[value].ty]);
        }
        self.store(&place, &numbers)?;
        Ok(numbers)
    }

    /// Goes along the left operands, since a chain such as `a + b + c` may be of any length.
    fn chain(&mut self, mut first: ExprId) -> Compiled<Numbers<'a>> {
        let mut links = Vec::new();
        while let ExprKind::Binary(op, left, right) = self.shader[first].kind {
            links.push((op, [self.shader[left].ty, self.shader[right].ty], right));
            first = left;
        }
        let mut left = self.value(first)?;
        for (op, types, right) in links.into_iter().rev() {
            left = if matches!(op, BinaryOp::LogicalAnd | BinaryOp::LogicalOr) && !self.is_harmless(right) {
                let result = self.variables(Type::BOOL);
                self.store(&result, &left)?;
                let is_open = if op == BinaryOp::LogicalAnd { left[0] } else { !left[0] };
                self.branch(is_open, false, |this, _| {
                    this.value(right).and_then(|it| this.store(&result, &it))
                })?;
                self.load(&result)?
            } else {
                let right = self.value(right)?;
                self.binary(op, &left, &right, types)
            };
        }
        Ok(left)
    }

    /// Goes along the last operands, since a chain such as `a ? b : c ? d : e` may be of any length.
    fn select(&mut self, mut last: ExprId) -> Compiled<Numbers<'a>> {
        let mut links = Vec::new();
        while let ExprKind::Select(condition, yes, no) = self.shader[last].kind {
            links.push([condition, yes]);
            last = no;
        }
        if links.as_flattened()[1..].iter().chain([&last]).all(|id| self.is_harmless(*id)) {
            let choices =
                links.iter().map(|[condition, yes]| Ok((self.value(*condition)?[0], self.value(*yes)?)));
            let choices = choices.collect::<Compiled<Vec<_>>>()?;
            return Ok(choose(choices.into_iter().rev(), self.value(last)?));
        }
        let result = self.variables(self.shader[last].ty);
        let settle = |this: &mut Self, id| this.value(id).and_then(|it| this.store(&result, &it));
        self.leavable(|this, label| {
            for [condition, yes] in links {
                let condition = this.value(condition)?[0];
                this.branch(condition, false, |this, _| {
                    settle(this, yes).map(|()| this.e.exit(label, Id::TRUE))
                })?;
            }
            settle(this, last)
        })?;
        self.load(&result)
    }

    /// Whether `root` is small, changes nothing, and makes no access that the checker could object to.
    fn is_harmless(&self, root: ExprId) -> bool {
        let (shader, mut pending, mut seen) = (self.shader, vec![root], 0);
        while let Some(id) = pending.pop() {
            let is_harmless = match shader[id].kind {
                ExprKind::Variable(variable) => {
                    !matches!(shader[variable].storage, Storage::Buffer | Storage::Shared)
                }
                ExprKind::Index(_, index) => shader.as_integer(index).is_some(),
                ExprKind::Builtin(builtin, _) => builtin.folds(),
                ExprKind::Unary(op, _) => !op.writes(),
                ExprKind::Assign(..) | ExprKind::Call(..) => false,
                _ => true,
            };
            seen += 1;
            if !is_harmless || seen > MOST_SPECULATED {
                return false;
            }
            shader.for_each_operand(shader[id].kind, |operand| pending.push(operand));
        }
        true
    }

    fn binary(
        &self,
        op: BinaryOp,
        left: &[Number<'a>],
        right: &[Number<'a>],
        types: [Type; 2],
    ) -> Numbers<'a> {
        use BinaryOp::*;
        let pairs = (0..left.len().max(right.len())).map(|at| (component(left, at), component(right, at)));
        let apply: fn(Number<'a>, Number<'a>) -> Number<'a> = match op {
            Comma => return right.to_vec(),
            Equal => return vec![pairs.fold(self.e.boolean(true), |all, (a, b)| all & a.equal(b))],
            NotEqual => return vec![pairs.fold(self.e.boolean(false), |any, (a, b)| any | a.not_equal(b))],
            Multiply if types.iter().any(|ty| ty.is_matrix()) && left.len() > 1 && right.len() > 1 => {
                return matrices::product(left, right, types[1].value().map_or(1, |shape| shape.rows.into()));
            }
            LogicalOr | BitOr => |a, b| a | b,
            LogicalXor | BitXor => |a, b| a ^ b,
            LogicalAnd | BitAnd => |a, b| a & b,
            Less => |a, b| a.less(b),
            Greater => |a, b| b.less(a),
            LessEqual => |a, b| a.less_equal(b),
            GreaterEqual => |a, b| b.less_equal(a),
            ShiftLeft => |a, b| a << b,
            ShiftRight => |a, b| a >> b,
            Add => |a, b| a + b,
            Subtract => |a, b| a - b,
            Multiply => |a, b| a * b,
            Divide => |a, b| a / b,
            Remainder => |a, b| a % b,
        };
        pairs.map(|(a, b)| apply(a, b)).collect()
    }

    /// GLSL 4.60, section 5.4.
    fn construct(&mut self, ty: Type, arguments: &[ExprId]) -> Compiled<Numbers<'a>> {
        let mut given = Vec::new();
        for argument in arguments {
            given.extend(self.value(*argument)?);
        }
        let (Some(shape), Some(first)) =
            (ty.value(), arguments.first().and_then(|id| self.shader[*id].ty.value()))
        else {
            return Ok(given);
        };
        let element = |at: u8| {
            let (column, row) = (at / shape.rows, at % shape.rows);
            match given.len() {
                count if shape.columns == 1 || (count > 1 && first.columns == 1) => {
                    component(&given, at.into())
                }
                1 if column == row => given[0],
                2.. if column < first.columns && row < first.rows => {
                    given[usize::from(column * first.rows + row)]
                }
                _ => self.e.boolean(column == row),
            }
        };
        Ok((0..shape.columns * shape.rows).map(|at| element(at).convert(shape.scalar)).collect())
    }
}
