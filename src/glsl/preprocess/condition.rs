//! `#if` and its relatives, and the integer expressions that they test.

use super::{Fatal, Preprocessor};
use crate::DiagnosticKind;
use crate::glsl::token::{Punct, Tok, Token};
use crate::glsl::{BinaryOp, Problem, Span, limits, number};

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    /// No branch has been taken yet.
    Waiting,
    /// An earlier branch was taken, or the whole conditional is inside a skipped one.
    Done,
}

pub struct Conditional {
    pub span: Span,
    branch: Branch,
    has_else: bool,
}

fn problem(span: Span, message: impl Into<String>) -> Problem {
    Problem::error(DiagnosticKind::Preprocessor, span, message)
}

/// The tokens left of an expression, and the directive to blame when they run out.
struct Cursor<'t> {
    tokens: &'t [Token],
    directive: Span,
    depth: usize,
}

impl Preprocessor<'_, '_> {
    pub(super) fn is_skipping(&self) -> bool {
        self.conditionals.last().is_some_and(|conditional| conditional.branch != Branch::Taken)
    }

    pub(super) fn conditional(&mut self, name: &str, line: &[Token], span: Span) -> Fatal<()> {
        if name.starts_with("if") {
            if self.conditionals.len() >= limits::NESTING {
                return Err(Problem::limit(span, "the nesting of conditionals", limits::NESTING));
            }
            let branch = if self.is_skipping() { Branch::Done } else { self.test(name, line, span)? };
            self.conditionals.push(Conditional { span, branch, has_else: false });
            return Ok(());
        }
        let outer = self.current().outer_conditionals;
        let Some(mut open) = (self.conditionals.len() > outer).then(|| self.conditionals.pop()).flatten()
        else {
            return Err(problem(span, format!("`#{name}` has no `#if`")));
        };
        if name != "elif" && !self.is_skipping() {
            self.expect_nothing(line);
        }
        if name != "endif" {
            if open.has_else {
                return Err(problem(span, format!("`#{name}` follows `#else`")));
            }
            open.has_else = name == "else";
            open.branch = match open.branch {
                Branch::Waiting if open.has_else => Branch::Taken,
                Branch::Waiting => self.test(name, line, span)?,
                _ => Branch::Done,
            };
            self.conditionals.push(open);
        }
        Ok(())
    }

    fn test(&mut self, directive: &str, line: &[Token], span: Span) -> Fatal<Branch> {
        let holds = match (directive, line.first().map(|token| token.kind)) {
            ("ifdef" | "ifndef", Some(Tok::Name(name))) => {
                self.expect_nothing(&line[1..]);
                self.is_defined(name) == (directive == "ifdef")
            }
            ("ifdef" | "ifndef", _) => return Err(problem(span, "expected the name of a macro")),
            _ => match self.evaluate_all(line, span)?[..] {
                [value] => value != 0,
                _ => return Err(problem(span, "expected one integer expression")),
            },
        };
        Ok(if holds { Branch::Taken } else { Branch::Waiting })
    }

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
    pub(super) fn evaluate_all(&mut self, line: &[Token], directive: Span) -> Fatal<Vec<i64>> {
        let tokens = self.expand_all(line, directive, Self::next_operand)?;
        let mut cursor = Cursor { tokens: &tokens, directive, depth: 0 };
        let mut values = Vec::new();
        while !cursor.tokens.is_empty() {
            values.push(self.evaluate(&mut cursor, 0, true)?);
        }
        Ok(values)
    }

    /// An operand that `&&` or `||` passes over isn't `live`, and so can't be in error.
    fn evaluate(&mut self, cursor: &mut Cursor, precedence: u8, live: bool) -> Fatal<i64> {
        use BinaryOp::*;
        let mut left = self.operand(cursor, live)?;
        while let [Token { kind: Tok::Punct(punct), span, .. }, rest @ ..] = cursor.tokens {
            let Some(op) = BinaryOp::from_punct(*punct).filter(|op| op.precedence() > precedence) else {
                break;
            };
            cursor.tokens = rest;
            let passed_over = (op == LogicalAnd && left == 0) || (op == LogicalOr && left != 0);
            let right = self.evaluate(cursor, op.precedence(), live && !passed_over)?;
            left = match op {
                Divide | Remainder if right == 0 && live => return Err(problem(*span, "division by zero")),
                Divide => left.checked_div(right).unwrap_or(0),
                Remainder => left.checked_rem(right).unwrap_or(0),
                Add => left.wrapping_add(right),
                Subtract => left.wrapping_sub(right),
                Multiply => left.wrapping_mul(right),
                ShiftLeft => left.wrapping_shl(right as u32),
                ShiftRight => left.wrapping_shr(right as u32),
                BitAnd => left & right,
                BitOr => left | right,
                BitXor => left ^ right,
                Less => (left < right).into(),
                Greater => (left > right).into(),
                LessEqual => (left <= right).into(),
                GreaterEqual => (left >= right).into(),
                Equal => (left == right).into(),
                NotEqual => (left != right).into(),
                LogicalAnd => (left != 0 && right != 0).into(),
                LogicalOr => (left != 0 || right != 0).into(),
                LogicalXor | Comma => {
                    return Err(problem(*span, "this operator is not allowed in a directive"));
                }
            };
        }
        Ok(left)
    }

    fn operand(&mut self, cursor: &mut Cursor, live: bool) -> Fatal<i64> {
        let token =
            *cursor.tokens.split_off_first().ok_or_else(|| problem(cursor.directive, "expected a value"))?;
        cursor.depth += 1;
        if cursor.depth > limits::NESTING {
            return Err(Problem::limit(token.span, "the nesting of this expression", limits::NESTING));
        }
        let value = match token.kind {
            Tok::Number(text) => {
                let (value, _) = number::integer(&self.names[text])
                    .ok_or_else(|| problem(token.span, "expected an integer"))?;
                value as i64
            }
            Tok::Name(name) => {
                if live && self.output.dialect.es() {
                    self.sloppy(
                        token.span,
                        format!("`{}` is not defined, which GLSL ES makes an error", &self.names[name]),
                    );
                }
                0
            }
            Tok::Punct(Punct::Plus) => self.operand(cursor, live)?,
            Tok::Punct(Punct::Minus) => self.operand(cursor, live)?.wrapping_neg(),
            Tok::Punct(Punct::Tilde) => !self.operand(cursor, live)?,
            Tok::Punct(Punct::Bang) => (self.operand(cursor, live)? == 0).into(),
            Tok::Punct(Punct::LeftParen) => {
                let value = self.evaluate(cursor, 0, live)?;
                let close = cursor.tokens.split_off_first().filter(|close| close.is(Punct::RightParen));
                close.ok_or_else(|| problem(token.span, "this `(` is never closed"))?;
                value
            }
            _ => return Err(problem(token.span, "expected a value")),
        };
        cursor.depth -= 1;
        Ok(value)
    }
}
