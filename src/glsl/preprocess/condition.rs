//! `#if` and its relatives.

use super::{Fatal, Preprocessor};
use crate::DiagnosticKind;
use crate::glsl::token::{Tok, Token};
use crate::glsl::{Problem, Span, limits};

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

pub fn problem(span: Span, message: impl Into<String>) -> Problem {
    Problem::error(DiagnosticKind::Preprocessor, span, message)
}

impl Preprocessor<'_, '_> {
    pub(super) fn is_skipping(&self) -> bool {
        self.in_other_section
            || self.conditionals.last().is_some_and(|conditional| conditional.branch != Branch::Taken)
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
                [value] => value.is_true(),
                _ => return Err(problem(span, "expected one integer expression")),
            },
        };
        Ok(if holds { Branch::Taken } else { Branch::Waiting })
    }
}
