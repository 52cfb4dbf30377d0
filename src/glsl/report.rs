//! Collects the errors and warnings of one translation.

use super::{Files, Span, limits};
use crate::{Diagnostic, DiagnosticKind, Severity};
use std::collections::BTreeSet;

/// A diagnostic whose place is still a [`Span`].
#[derive(Debug)]
pub struct Problem(Box<(Diagnostic, Span)>);

impl Problem {
    pub fn new(diagnostic: Diagnostic, span: Span) -> Self {
        Self(Box::new((diagnostic, span)))
    }

    pub fn error(kind: DiagnosticKind, span: Span, message: impl Into<String>) -> Self {
        Self::new(Diagnostic::error(kind, message), span)
    }

    /// The error for going past one of [`limits`].
    pub fn limit(span: Span, what: &str, limit: impl std::fmt::Display) -> Self {
        Self::error(DiagnosticKind::Limit, span, format!("{what} exceeds glfit's limit of {limit}"))
    }

    #[cfg(feature = "spirv")]
    pub fn kind(&self) -> DiagnosticKind {
        self.0.0.kind
    }

    #[cfg(feature = "spirv")]
    pub fn moved_to(&self, span: Span) -> Self {
        Self::new(self.0.0.clone(), span)
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.0.notes.push(note.into());
        self
    }
}

/// The extensions that the target lists and the sources name, and that glfit reads in part or not at all.
#[derive(Default)]
pub struct UnreadExtensions {
    /// Those whose macros were found to be defined.
    pub tested: BTreeSet<String>,
    /// Those in an `#extension` line.
    pub enabled: BTreeSet<String>,
}

#[derive(Default)]
pub struct Report {
    pub strict: bool,
    /// Whether a source has failed for something that only Vulkan's GLSL has.
    pub needs_vulkan: bool,
    pub unread: UnreadExtensions,
    problems: Vec<Problem>,
    errors: usize,
}

impl Report {
    pub fn new(strict: bool) -> Self {
        Self { strict, ..Self::default() }
    }

    pub fn add(&mut self, problem: Problem) {
        // A macro or a declaration list can raise the same problem many times over.
        if !self.is_full() && !self.problems.iter().any(|known| known.0 == problem.0) {
            self.errors += 1;
            self.problems.push(problem);
        }
    }

    pub fn error(&mut self, kind: DiagnosticKind, span: Span, message: impl Into<String>) {
        self.add(Problem::error(kind, span, message));
    }

    pub fn warning(&mut self, kind: DiagnosticKind, span: Span, message: impl Into<String>) {
        let mut problem = Problem::error(kind, span, message);
        problem.0.0.severity = Severity::Warning;
        let known = self.problems.iter().any(|known| known.0 == problem.0);
        if !known && self.problems.len() - self.errors < limits::DIAGNOSTICS {
            self.problems.push(problem);
        }
    }

    /// Reports something that the specification refuses but whose meaning is plain: an error when
    /// strict, and otherwise a warning.
    pub fn sloppy(&mut self, kind: DiagnosticKind, span: Span, message: impl Into<String>) {
        if self.strict { self.error(kind, span, message) } else { self.warning(kind, span, message) }
    }

    pub fn errors(&self) -> usize {
        self.errors
    }

    pub fn has(&self, kind: DiagnosticKind) -> bool {
        self.problems.iter().any(|problem| problem.0.0.kind == kind)
    }

    /// Whether there are so many errors that looking for more is pointless.
    pub fn is_full(&self) -> bool {
        self.errors >= limits::DIAGNOSTICS
    }

    /// The diagnostics, in the order of their places in the sources.
    pub fn finish(mut self, files: &Files) -> Vec<Diagnostic> {
        self.problems.sort_by_key(|problem| problem.0.1.start.wrapping_sub(1));
        self.problems.into_iter().map(|problem| problem.0.0.at(files.locate(problem.0.1))).collect()
    }
}
