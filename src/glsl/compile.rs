//! Runs the front end over a program's sources, or over one of glfit's own routines.

use super::parse::{Linkage, parse};
use super::preprocess::{Settings, preprocess};
use super::*;
use crate::caps::{GlslVersion, Profile};
use crate::{Caps, Code, DiagnosticKind, Options, Source, Stage};

/// Who wrote a program's GLSL.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Authorship {
    Author,
    /// naga, whose `#version` and `#extension` lines can't be relied on.
    Generated,
}

/// One run of the front end: what goes in, and what is kept for reporting.
pub struct Job<'a> {
    caps: &'a Caps,
    options: &'a Options,
    authorship: Authorship,
    /// The dialect for a source that has no `#version` and no default for it.
    guess: Dialect,
    has_guessed: bool,
    /// Whether extensions' macros follow the target.
    has_target: bool,
    /// Whether the target's extensions that glfit doesn't read have their macros.
    pub defines_unread: bool,
    pub files: Files<'a>,
    pub report: Report,
}

impl<'a> Job<'a> {
    pub fn new(caps: &'a Caps, options: &'a Options, authorship: Authorship) -> Self {
        Self {
            caps,
            options,
            authorship,
            guess: Dialect::new(GlslVersion::desktop(110)),
            has_guessed: false,
            has_target: true,
            defines_unread: true,
            files: Files::default(),
            report: Report::new(options.strict && authorship == Authorship::Author),
        }
    }

    /// Runs `attempt`. A source with no `#version` is GLSL 1.10 by the specification, but often
    /// just leaves the line to its app; if it fails as 1.10, later versions are tried.
    fn guessing<T>(&mut self, attempt: impl Fn(&mut Self) -> Option<T>) -> Option<T> {
        let result = attempt(self);
        if result.is_some()
            || !self.has_guessed
            || self.report.strict
            || self.report.has(DiagnosticKind::Limit)
        {
            return result;
        }
        for number in [330, 460] {
            let guess =
                Dialect { profile: Profile::Compatibility, ..Dialect::new(GlslVersion::desktop(number)) };
            let mut job = Self {
                guess,
                has_target: self.has_target,
                defines_unread: self.defines_unread,
                ..Self::new(self.caps, self.options, self.authorship)
            };
            let result = attempt(&mut job);
            // The reading that finds the fewest faults is the one that the author meant.
            if job.report.errors() < self.report.errors() {
                *self = job;
            }
            if result.is_some() {
                return result;
            }
        }
        None
    }

    /// Preprocesses and parses the shaders of one stage, as a new stage of `program`.
    fn read_stage(&mut self, stage: Stage, sources: &[&'a Source], program: &mut Program) -> Option<Linkage> {
        let errors = self.report.errors();
        let mut linkage = Linkage::default();
        for source in sources {
            let Code::Glsl(_, text) = &source.code else { continue };
            if self.files.size() + text.len() > limits::SOURCE_BYTES {
                let what = format!("with `{}`, the size in bytes of the sources", source.name);
                self.report.add(Problem::limit(Span::NONE, &what, limits::SOURCE_BYTES));
                return None;
            }
            let file = self.files.add((&*source.name).into(), (&**text).into(), source.first_line);
            let start = Span { start: self.files.0[file].base, end: self.files.0[file].base };
            let generated = self.authorship == Authorship::Generated;
            let settings = Settings {
                defines: &self.options.defines,
                includes: self.options.includes.as_deref(),
                dialect: if generated {
                    Dialect::everything()
                } else {
                    self.options.default_version.map_or(self.guess, Dialect::new)
                },
                generated,
                caps: self.has_target.then_some(self.caps),
                defines_unread: self.defines_unread,
            };
            let Some(unit) =
                preprocess(file, settings, &mut self.files, &mut program.names, &mut self.report)
            else {
                continue;
            };
            if !unit.has_version && !generated && self.options.default_version.is_none() {
                self.has_guessed = true;
                self.report.warning(
                    DiagnosticKind::Dialect,
                    start,
                    format!("with no `#version`, this is read as {}", self.guess.version),
                );
            }
            if program.shaders.last().is_none_or(|shader| shader.stage != stage) {
                program.shaders.push(Shader::new(stage, unit.dialect, start));
            }
            parse(
                unit,
                &mut program.builder(program.shaders.len() - 1),
                &mut linkage,
                self.caps,
                &mut self.report,
            );
        }
        (self.report.errors() == errors).then_some(linkage)
    }
}

/// Compiles and links `sources`. `None` means that the job's report has errors.
pub fn compile<'a>(sources: &'a [Source], job: &mut Job<'a>) -> Option<Program> {
    job.guessing(|job| {
        let (mut program, mut before) = (Program::default(), Default::default());
        for stage in Stage::ALL {
            let own: Vec<_> = sources
                .iter()
                .filter(|source| matches!(source.code, Code::Glsl(s, _) if s == stage))
                .collect();
            if !own.is_empty()
                && let Some(linkage) = job.read_stage(stage, &own, &mut program)
            {
                link::finish_stage(
                    &mut program.builder(program.shaders.len() - 1),
                    &linkage,
                    &mut job.report,
                );
                linkage.redeclarations.follow(&before, &mut job.report);
                before = linkage.redeclarations;
            }
        }
        if job.report.errors() == 0 {
            link::link_stages(&mut program, job.options, &mut job.report);
        }
        (job.report.errors() == 0).then_some(program)
    })
}

/// Checks one shader alone, for no target in particular.
pub fn check<'a>(stage: Stage, source: &'a Source, job: &mut Job<'a>) {
    job.has_target = false;
    job.guessing(|job| {
        let mut program = Program::default();
        let linkage = job.read_stage(stage, &[source], &mut program)?;
        link::check_alone(&program.builder(0), &linkage, &mut job.report);
        (job.report.errors() == 0).then_some(())
    });
}

/// Adds the function `name(parameters)` of `text`, one of glfit's routines, to a stage, with the
/// functions that it calls. All of it is said to stand at the builder's place in the source.
///
/// # Panics
/// If the routine doesn't compile, or has no such function.
pub fn import(
    b: &mut Builder,
    caps: &Caps,
    text: &str,
    defines: &[(String, String)],
    name: &str,
    parameters: &[Type],
) -> FunctionId {
    let (span, first) = (b.span, b.function_ids().len());
    let (mut files, mut report, mut linkage) = (Files::default(), Report::new(false), Linkage::default());
    let file = files.add(name.into(), text.into(), 1);
    let settings = Settings {
        defines,
        includes: None,
        dialect: Dialect::everything(),
        generated: true,
        caps: Some(caps),
        defines_unread: false,
    };
    if let Some(mut unit) = preprocess(file, settings, &mut files, b.names, &mut report) {
        // Errors are for glfit's developers, who want the routine's own lines.
        let own_places = unit.tokens.clone();
        unit.tokens.iter_mut().for_each(|token| token.span = span);
        let again = Preprocessed { tokens: own_places, foreign_extensions: Vec::new(), ..unit };
        parse(unit, b, &mut linkage, caps, &mut report);
        if report.errors() > 0 {
            report = Report::new(false);
            parse(again, b, &mut Linkage::default(), caps, &mut report);
        }
    }
    assert!(
        report.errors() == 0,
        "a routine doesn't compile:\n{}",
        crate::Diagnostics(report.finish(&files))
    );
    let takes = |id: &&FunctionId| b[**id].parameters.iter().map(|p| b[*p].ty).eq(parameters.iter().copied());
    let function = b.names.find(name).and_then(|name| linkage.functions(name).iter().find(takes));
    let function =
        *function.unwrap_or_else(|| panic!("the routine has no `{name}` that takes {parameters:?}"));
    let kept = b.call_order([function]).expect("routines don't recurse");
    b.keep_functions(first, &kept);
    b.span = span;
    function
}
