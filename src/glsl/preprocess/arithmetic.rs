//! The expressions of `#if` and `#line`.

use super::condition::problem;
use super::{Fatal, Preprocessor};
use crate::glsl::token::{Punct, Tok, Token};
use crate::glsl::{BinaryOp, Problem, Span, Value, limits, number};

/// The specification has only integers here. Shader packs compare their options, which are often floats.
#[derive(Clone, Copy)]
pub enum Number {
    Int(i64),
    Float(f32),
}

impl Number {
    pub fn is_true(self) -> bool {
        self.as_float() != 0.0
    }

    fn as_float(self) -> f32 {
        match self {
            Self::Int(value) => value as f32,
            Self::Float(value) => value,
        }
    }

    fn of_bool(value: bool) -> Self {
        Self::Int(value.into())
    }

    /// `None` if `op` doesn't apply to such operands. Division by zero gives zero.
    fn binary(self, op: BinaryOp, other: Self) -> Option<Self> {
        use {BinaryOp::*, Number::*, std::cmp::Ordering};
        let order = match (self, other) {
            (Int(left), Int(right)) => Some(left.cmp(&right)),
            _ => self.as_float().partial_cmp(&other.as_float()),
        };
        let holds = |test: fn(Ordering) -> bool| Self::of_bool(order.is_some_and(test));
        Some(match (op, self, other) {
            (Less, ..) => holds(Ordering::is_lt),
            (Greater, ..) => holds(Ordering::is_gt),
            (LessEqual, ..) => holds(Ordering::is_le),
            (GreaterEqual, ..) => holds(Ordering::is_ge),
            (Equal, ..) => holds(Ordering::is_eq),
            (NotEqual, ..) => holds(Ordering::is_ne),
            (LogicalAnd, ..) => Self::of_bool(self.is_true() && other.is_true()),
            (LogicalOr, ..) => Self::of_bool(self.is_true() || other.is_true()),
            (LogicalXor, ..) => Self::of_bool(self.is_true() != other.is_true()),
            (Divide, Int(left), Int(right)) => Int(left.checked_div(right).unwrap_or(0)),
            (Remainder, Int(left), Int(right)) => Int(left.checked_rem(right).unwrap_or(0)),
            (Add, Int(left), Int(right)) => Int(left.wrapping_add(right)),
            (Subtract, Int(left), Int(right)) => Int(left.wrapping_sub(right)),
            (Multiply, Int(left), Int(right)) => Int(left.wrapping_mul(right)),
            (ShiftLeft, Int(left), Int(right)) => Int(left.wrapping_shl(right as u32)),
            (ShiftRight, Int(left), Int(right)) => Int(left.wrapping_shr(right as u32)),
            (BitAnd, Int(left), Int(right)) => Int(left & right),
            (BitOr, Int(left), Int(right)) => Int(left | right),
            (BitXor, Int(left), Int(right)) => Int(left ^ right),
            (Divide, ..) => Float(self.as_float() / other.as_float()),
            (Add, ..) => Float(self.as_float() + other.as_float()),
            (Subtract, ..) => Float(self.as_float() - other.as_float()),
            (Multiply, ..) => Float(self.as_float() * other.as_float()),
            _ => return None,
        })
    }
}

/// The tokens left of an expression, and the directive to blame when they run out.
struct Cursor<'t> {
    tokens: &'t [Token],
    directive: Span,
    depth: usize,
}

impl Cursor<'_> {
    fn eat(&mut self, punct: Punct) -> Option<Span> {
        let token = self.tokens.first().filter(|token| token.is(punct))?;
        self.tokens = &self.tokens[1..];
        Some(token.span)
    }
}

impl Preprocessor<'_, '_> {
    /// The next token after expansion, with `defined X` turned into 0 or 1.
    fn next_operand(&mut self) -> Fatal<Token> {
        let token = self.next_expanded()?;
        if !matches!(token.kind, Tok::Name(name) if &self.names[name] == "defined") {
            return Ok(token);
        }
        let mut operand = self.next_unexpanded()?;
        let parenthesised = operand.is(Punct::LeftParen);
        if parenthesised {
            operand = self.next_unexpanded()?;
        }
        match operand.kind {
            Tok::Name(name) if !parenthesised || self.next_unexpanded()?.is(Punct::RightParen) => {
                let value = if self.is_defined(name) { "1" } else { "0" };
                Ok(Token { kind: Tok::Number(self.names.intern(value)), ..token })
            }
            _ => Err(problem(token.span, "expected `defined NAME` or `defined(NAME)`")),
        }
    }

    /// The values of the expressions that stand one after another in `line`.
    pub(super) fn evaluate_all(&mut self, line: &[Token], directive: Span) -> Fatal<Vec<Number>> {
        self.in_expression = true;
        let mut tokens = self.expand_all(line, directive, Self::next_operand)?;
        self.in_expression = false;
        // They come from such as `#define QUALITY 2;`
        if let Some(stray) = tokens.iter().find(|token| token.is(Punct::Semicolon)) {
            self.sloppy(stray.span, "a stray `;`");
            tokens.retain(|token| !token.is(Punct::Semicolon));
        }
        let mut cursor = Cursor { tokens: &tokens, directive, depth: 0 };
        let mut values = Vec::new();
        while !cursor.tokens.is_empty() {
            values.push(self.selection(&mut cursor, true)?);
            if cursor.tokens.iter().all(|token| token.is(Punct::RightParen)) {
                self.expect_nothing(std::mem::take(&mut cursor.tokens));
            }
        }
        Ok(values)
    }

    /// Reads something that nests, within the limit on depth.
    fn nested(
        &mut self,
        cursor: &mut Cursor,
        span: Span,
        read: impl FnOnce(&mut Self, &mut Cursor) -> Fatal<Number>,
    ) -> Fatal<Number> {
        cursor.depth += 1;
        if cursor.depth > limits::NESTING {
            return Err(Problem::limit(span, "the nesting of this expression", limits::NESTING));
        }
        read(self, cursor).inspect(|_| cursor.depth -= 1)
    }

    /// An operand that `&&`, `||` or `?:` passes over isn't `live`, and so can't be in error.
    fn selection(&mut self, cursor: &mut Cursor, live: bool) -> Fatal<Number> {
        let condition = self.binary(cursor, 0, live)?;
        let Some(span) = cursor.eat(Punct::Question) else { return Ok(condition) };
        self.sloppy(span, "GLSL has no `?:` in a directive");
        self.nested(cursor, span, |this, cursor| {
            let accept = this.selection(cursor, live && condition.is_true())?;
            cursor.eat(Punct::Colon).ok_or_else(|| problem(span, "this `?` has no `:`"))?;
            let reject = this.selection(cursor, live && !condition.is_true())?;
            Ok(if condition.is_true() { accept } else { reject })
        })
    }

    fn binary(&mut self, cursor: &mut Cursor, precedence: u8, live: bool) -> Fatal<Number> {
        use BinaryOp::*;
        let mut left = self.operand(cursor, live)?;
        while let [Token { kind: Tok::Punct(punct), span, .. }, rest @ ..] = cursor.tokens {
            let Some(op) = BinaryOp::from_punct(*punct).filter(|op| op.precedence() > precedence) else {
                break;
            };
            cursor.tokens = rest;
            let passed_over = (op == LogicalAnd && !left.is_true()) || (op == LogicalOr && left.is_true());
            let right = self.binary(cursor, op.precedence(), live && !passed_over)?;
            match op {
                Divide | Remainder if live && !right.is_true() => {
                    return Err(problem(*span, "division by zero"));
                }
                LogicalXor => self.sloppy(*span, "GLSL has no `^^` in a directive"),
                _ => {}
            }
            let result = left.binary(op, right);
            left = result.ok_or_else(|| problem(*span, "this operator is not allowed here"))?;
        }
        Ok(left)
    }

    fn operand(&mut self, cursor: &mut Cursor, live: bool) -> Fatal<Number> {
        let token =
            *cursor.tokens.split_off_first().ok_or_else(|| problem(cursor.directive, "expected a value"))?;
        let wanted_integer = || problem(token.span, "expected an integer");
        self.nested(cursor, token.span, |this, cursor| match token.kind {
            Tok::Number(text) => match (number::integer(&this.names[text]), number::float(&this.names[text]))
            {
                (Some((value, _)), _) => Ok(Number::Int(value as i64)),
                (_, Some(number::Float { value: Value::Float(value), .. })) => {
                    this.sloppy(token.span, "GLSL has only integers in a directive");
                    Ok(Number::Float(value as f32))
                }
                _ => Err(wanted_integer()),
            },
            Tok::Name(name) => {
                if live && this.output.dialect.es() {
                    let message =
                        format!("`{}` is not defined, which GLSL ES makes an error", &this.names[name]);
                    this.sloppy(token.span, message);
                }
                Ok(Number::Int(0))
            }
            Tok::Punct(Punct::Plus) => this.operand(cursor, live),
            Tok::Punct(Punct::Minus) => Ok(match this.operand(cursor, live)? {
                Number::Int(value) => Number::Int(value.wrapping_neg()),
                Number::Float(value) => Number::Float(-value),
            }),
            Tok::Punct(Punct::Tilde) => match this.operand(cursor, live)? {
                Number::Int(value) => Ok(Number::Int(!value)),
                Number::Float(_) => Err(wanted_integer()),
            },
            Tok::Punct(Punct::Bang) => Ok(Number::of_bool(!this.operand(cursor, live)?.is_true())),
            Tok::Punct(Punct::LeftParen) => {
                let value = this.selection(cursor, live)?;
                match cursor.eat(Punct::RightParen) {
                    Some(_) => {}
                    None if cursor.tokens.is_empty() => this.sloppy(token.span, "this `(` is never closed"),
                    None => return Err(problem(token.span, "this `(` is never closed")),
                }
                Ok(value)
            }
            _ => Err(problem(token.span, "expected a value")),
        })
    }
}
