//! The ways to read sources that aren't plain GLSL.
//!
//! Sources are first read as the specification has it, so a valid program keeps its meaning and pays
//! nothing. Only one that fails is read again, in each way that its author may have meant.

use super::{Dialect, Job};
use crate::DiagnosticKind::{self, Semantic, Syntax};
use crate::caps::{GlslVersion, Profile};

/// How much a source may take from the versions and extensions that it doesn't name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Borrowing {
    #[default]
    Nothing,
    /// Whatever would be an error without it. A keyword is also a name where only a name can stand.
    Missing,
    /// Overloads too, where the dialect would convert the arguments: `max(1, 2)` is an `int` in GLSL 1.20.
    Overloads,
}

/// What a program is, besides GLSL.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Form {
    /// Its fragment shader has [Shadertoy's](super::shadertoy) `mainImage` in place of `main`.
    pub is_shadertoy: bool,
    /// Its one source holds these stages, each after a `#pragma stage`. A bit stands for each.
    pub sections: u8,
    /// It is in Vulkan's GLSL.
    pub is_vulkan: bool,
}

#[derive(Clone, Copy)]
pub struct Reading {
    /// The dialect for a source that has no `#version` and no default for it.
    pub guess: Dialect,
    pub borrowing: Borrowing,
    pub form: Form,
}

impl Default for Reading {
    fn default() -> Self {
        let guess = Dialect::new(GlslVersion::desktop(110));
        Self { guess, borrowing: Borrowing::Nothing, form: Form::default() }
    }
}

impl Job<'_> {
    /// Runs `attempt` with each reading in turn, until one succeeds.
    pub(super) fn in_each_reading<T>(&mut self, attempt: impl Fn(&mut Self) -> Option<T>) -> Option<T> {
        let attempt = |job: &mut Self| {
            let mut result = attempt(job);
            // Each form that is found stays found, so this ends.
            while result.is_none() && job.found != job.reading.form {
                *job = job.again(Reading { form: job.found, ..job.reading });
                result = attempt(job);
            }
            result
        };
        let mut result = attempt(self);
        if result.is_some() || !self.is_lenient() || self.report.has(DiagnosticKind::Limit) {
            return result;
        }
        let retry = |job: &mut Self, reading| {
            let mut other = job.again(reading);
            let result = attempt(&mut other);
            // The reading that finds the fewest faults is the one that the author meant.
            if other.report.errors() < job.report.errors() {
                *job = other;
            }
            result
        };
        match self.options.default_version {
            _ if !self.lacks_version => {}
            // It is GLSL 1.10 by the specification, but often just leaves the line to its app.
            None => {
                result = [330, 460].into_iter().find_map(|number| {
                    let guess = Dialect::new(GlslVersion::desktop(number));
                    let guess = Dialect { profile: Profile::Compatibility, ..guess };
                    retry(self, Reading { guess, ..self.reading })
                });
            }
            // The caller asks whether it is what a driver takes it for. If not, a guess fits it better.
            Some(version) if self.fails_without_version && !version.at_least(120, 300) => return None,
            Some(_) => {}
        }
        let may_help = [DiagnosticKind::Dialect, Syntax, Semantic].into_iter().any(|it| self.report.has(it));
        let borrowings = [Borrowing::Missing, Borrowing::Overloads].into_iter().filter(|_| may_help);
        result.or_else(|| {
            borrowings.into_iter().find_map(|borrowing| retry(self, Reading { borrowing, ..self.reading }))
        })
    }
}
