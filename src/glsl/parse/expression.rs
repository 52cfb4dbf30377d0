//! Expressions: the grammar, literals and operators.

use super::*;
use crate::caps::NEVER;

impl Parser<'_, '_> {
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        let mut left = self.assignment()?;
        while self.eat(Punct::Comma) {
            let right = self.assignment()?;
            self.b.span = self.span(left).to(self.span(right));
            left = self.b.binary(left, BinaryOp::Comma, right);
        }
        Ok(left)
    }

    pub(super) fn assignment(&mut self) -> Parsed<ExprId> {
        self.nested(|this| {
            // `a ? b : c ? d : e` is read as a list, so that its length doesn't count as nesting.
            let (mut arms, mut last) = (Vec::new(), this.binary(0)?);
            while this.eat(Punct::Question) {
                arms.push((last, this.expression()?));
                this.expect(Punct::Colon)?;
                last = this.binary(0)?;
            }
            if let Tok::Punct(punct) = this.peek().kind
                && let op = BinaryOp::from_assignment(punct)
                && (op.is_some() || punct == Punct::Equal)
            {
                this.advance();
                let value = this.assignment()?;
                last = this.make_assignment(op, last, value);
            }
            Ok(arms
                .into_iter()
                .rfold(last, |reject, (condition, accept)| this.make_selection(condition, accept, reject)))
        })
    }

    /// A constant expression with a scalar integer value, or `None` if that has been reported.
    pub(super) fn constant_integer(&mut self, what: &str) -> Parsed<Option<i64>> {
        let expression = self.assignment()?;
        let value = self.b.fold_integer(expression);
        if value.is_none() && self.ty(expression) != Type::Error {
            self.error(self.span(expression), format!("{what} must be a constant integer"));
        }
        Ok(value)
    }

    fn binary(&mut self, above: u8) -> Parsed<ExprId> {
        let mut left = self.unary()?;
        while let Tok::Punct(punct) = self.peek().kind
            && let Some(op) = BinaryOp::from_punct(punct).filter(|op| op.precedence() > above)
        {
            self.advance();
            let right = self.nested(|this| this.binary(op.precedence()))?;
            left = self.make_binary(op, left, right);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<ExprId> {
        let token = self.peek();
        let op = match token.kind {
            Tok::Punct(Punct::Plus) => None,
            Tok::Punct(Punct::Minus) => Some(UnaryOp::Negate),
            Tok::Punct(Punct::Bang) => Some(UnaryOp::Not),
            Tok::Punct(Punct::Tilde) => Some(UnaryOp::BitNot),
            Tok::Punct(Punct::PlusPlus) => Some(UnaryOp::PreIncrement),
            Tok::Punct(Punct::MinusMinus) => Some(UnaryOp::PreDecrement),
            _ => return self.postfix(),
        };
        self.advance();
        let operand = self.nested(Self::unary)?;
        Ok(self.make_unary(op, operand, token.span.to(self.span(operand))))
    }

    fn postfix(&mut self) -> Parsed<ExprId> {
        let mut base = self.primary()?;
        for _ in 0..limits::NESTING {
            let token = self.peek();
            let op = match token.kind {
                Tok::Punct(Punct::LeftBracket) => {
                    base = self.index(base)?;
                    continue;
                }
                Tok::Punct(Punct::Dot) => {
                    base = self.field(base)?;
                    continue;
                }
                Tok::Punct(Punct::PlusPlus) => UnaryOp::PostIncrement,
                Tok::Punct(Punct::MinusMinus) => UnaryOp::PostDecrement,
                _ => return Ok(base),
            };
            self.advance();
            base = self.make_unary(Some(op), base, self.span(base).to(token.span));
        }
        Err(self.too_deep())
    }

    fn primary(&mut self) -> Parsed<ExprId> {
        let token = self.peek();
        self.b.span = token.span;
        match token.kind {
            Tok::Number(text) => {
                self.advance();
                Ok(self.number(text, token.span))
            }
            Tok::Keyword(keyword @ (Keyword::True | Keyword::False)) => {
                self.advance();
                Ok(self.b.boolean(keyword == Keyword::True))
            }
            Tok::Punct(Punct::LeftParen) => {
                self.advance();
                let inner = self.expression()?;
                self.b[inner].span = token.span.to(self.expect(Punct::RightParen)?);
                Ok(inner)
            }
            _ if self.at_type() => self.constructor(),
            Tok::Name(name) if matches!(self.scopes.get(name), Some(Symbol::SubroutineUniform(..))) => {
                self.subroutine_call(name)
            }
            Tok::Name(name) if self.peek_at(1).is(Punct::LeftParen) => self.call(name),
            Tok::Name(name) => self.named(name),
            _ => Err(self.unexpected("an expression")),
        }
    }

    fn number(&mut self, text: Name, span: Span) -> ExprId {
        let text = &self.b.names[text];
        let (value, scalar) = if let Some((value, scalar)) = number::integer(text) {
            if value.checked_shr(scalar.bits()).is_some_and(|excess| excess != 0) {
                let message = format!("`{text}` doesn't fit in {} bits", scalar.bits());
                if self.dialect.at_least(130, 300) {
                    return self.wrong(span, message);
                }
                self.report.warning(DiagnosticKind::Semantic, span, message);
            }
            (Value::Int(value as i64).wrap(scalar), scalar)
        } else if let Some(float) = number::float(text) {
            if !float.well_formed {
                self.sloppy(span, "a floating-point number needs a point or an exponent");
            } else if float.has_suffix {
                self.tolerate(span, "the suffix `f`", &Availability::new(120, 300, &[]));
            }
            (float.value, float.scalar)
        } else {
            return self.wrong(span, format!("`{text}` is not a number"));
        };
        for feature in Type::vector(scalar, 1).features() {
            self.require_feature(span, "this suffix", feature);
        }
        self.b.literal(value, scalar)
    }

    /// `op` is `None` for a unary plus.
    fn make_unary(&mut self, op: Option<UnaryOp>, operand: ExprId, span: Span) -> ExprId {
        let ty = self.ty(operand);
        if ty == Type::Error {
            return operand;
        }
        if !op.unwrap_or(UnaryOp::Negate).accepts(ty) {
            return self.wrong(
                span,
                format!("`{}` doesn't apply to `{}`", op.map_or("+", UnaryOp::text), self.describe(ty)),
            );
        }
        if op == Some(UnaryOp::BitNot) {
            self.require_feature(span, "the operator `~`", Feature::Integers);
        } else if op.is_some_and(UnaryOp::writes) {
            self.check_writable(operand);
        }
        self.b.span = span;
        op.map_or(operand, |op| self.b.unary(op, operand))
    }

    /// The converted operands and the type of the result, unless an error has been reported.
    fn operands(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Option<(ExprId, ExprId, Type)> {
        let (a, b, span) = (self.ty(left), self.ty(right), self.span(left).to(self.span(right)));
        if a == Type::Error || b == Type::Error {
            return None;
        }
        if op.needs_integers()
            && !self.dialect.has_feature(Feature::Integers)
            && !self.require_feature(span, &format!("the operator `{}`", op.text()), Feature::Integers)
        {
            return None;
        }
        let (left, right) = if op.is_shift() { (left, right) } else { self.unify(left, right) };
        let result = op.result(self.ty(left), self.ty(right));
        if result.is_none() {
            self.error(
                span,
                format!("`{}` doesn't apply to `{}` and `{}`", op.text(), self.describe(a), self.describe(b)),
            );
        }
        Some((left, right, result?))
    }

    fn make_binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
        let span = self.span(left).to(self.span(right));
        let Some((left, right, ty)) = self.operands(op, left, right) else { return self.poison(span) };
        if self.ty(left).value().is_none() {
            self.check_whole_value(left, "compared");
            self.spend_on_constant(left);
        }
        self.b.span = span;
        self.b.add(ExprKind::Binary(op, left, right), ty)
    }

    fn make_assignment(&mut self, op: Option<BinaryOp>, target: ExprId, value: ExprId) -> ExprId {
        let (ty, span) = (self.ty(target), self.span(target).to(self.span(value)));
        self.check_writable(target);
        let value = match op.map(|op| self.operands(op, target, value)) {
            None => {
                if !ty.is_opaque() && ty.value().is_none() {
                    self.check_whole_value(target, "assigned");
                }
                self.convert(value, ty)
            }
            Some(Some((left, right, result))) if left == target && result == ty => right,
            Some(Some((_, _, result))) => {
                let message =
                    format!("the result is a `{}`, which doesn't fit `{}`", result.keyword(), ty.keyword());
                return self.wrong(span, message);
            }
            Some(None) => return self.poison(span),
        };
        self.b.span = span;
        self.b.add(ExprKind::Assign(op, target, value), ty)
    }

    fn make_selection(&mut self, condition: ExprId, accept: ExprId, reject: ExprId) -> ExprId {
        let span = self.span(condition).to(self.span(reject));
        let condition = self.convert(condition, Type::BOOL);
        let (accept, reject) = self.unify(accept, reject);
        let (a, b) = (self.ty(accept), self.ty(reject));
        if a == Type::Error || b == Type::Error {
            return self.poison(span);
        }
        if a != b {
            return self.wrong(
                span,
                format!("the two results differ: `{}` and `{}`", self.describe(a), self.describe(b)),
            );
        }
        if a.value().is_none() {
            self.check_whole_value(accept, "chosen by `?:`");
        }
        if a == Type::Void {
            self.tolerate(span, "`?:` without a value", &Availability::new(110, NEVER, &[]));
        }
        self.b.span = span;
        self.b.select(condition, accept, reject)
    }
}
