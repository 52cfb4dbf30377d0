//! Runs the front end over a program's sources, or over one of glfit's own routines.

use super::parse::{Linkage, Specialisation, parse};
use super::preprocess::{Settings, preprocess};
use super::reading::{Borrowing, Form, Reading};
use super::*;
use crate::{Caps, Code, DiagnosticKind, Options, Source, Stage};
use std::borrow::Cow;

/// One run of the front end: what goes in, and what is kept for reporting.
pub struct Job<'a> {
    caps: &'a Caps,
    pub(super) options: &'a Options,
    pub(super) reading: Reading,
    /// What the sources have turned out to be.
    pub(super) found: Form,
    /// Whether one of them has no `#version`.
    pub(super) lacks_version: bool,
    /// Whether such a one has an error.
    pub(super) fails_without_version: bool,
    /// Whether the program has one source, which may then hold all its stages.
    may_hold_program: bool,
    /// Whether extensions' macros follow the target.
    has_target: bool,
    /// Whether the target's extensions that glfit doesn't read have their macros.
    pub defines_unread: bool,
    /// The specialisation constants of a program in Vulkan's GLSL.
    pub overrides: Vec<overrides::Override>,
    pub files: Files<'a>,
    pub report: Report,
}

impl<'a> Job<'a> {
    pub fn new(caps: &'a Caps, options: &'a Options) -> Self {
        Self {
            caps,
            options,
            reading: Reading::default(),
            found: Form::default(),
            lacks_version: false,
            fails_without_version: false,
            may_hold_program: false,
            has_target: true,
            defines_unread: true,
            overrides: Vec::new(),
            files: Files::default(),
            report: Report::new(options.strict),
        }
    }

    /// A new job for the same sources.
    pub(super) fn again(&self, reading: Reading) -> Self {
        let Self { has_target, defines_unread, .. } = *self;
        Self {
            reading,
            found: reading.form,
            has_target,
            defines_unread,
            ..Self::new(self.caps, self.options)
        }
    }

    pub(super) fn is_lenient(&self) -> bool {
        !self.report.strict
    }

    /// Preprocesses `sources` as one shader, and returns it with the place of its start.
    fn preprocess(
        &mut self,
        stage: Stage,
        sources: &[&'a Source],
        names: &mut Names,
    ) -> Option<(Preprocessed, Span)> {
        let mut files = Vec::new();
        for source in sources {
            let Code::Glsl(_, text) = &source.code else { continue };
            if self.files.size() + text.len() > limits::SOURCE_BYTES {
                let what = format!("with `{}`, the size in bytes of the sources", source.name);
                self.report.add(Problem::limit(Span::NONE, &what, limits::SOURCE_BYTES));
                return None;
            }
            files.push(self.files.add((&*source.name).into(), (&**text).into(), source.first_line));
        }
        let base = self.files.0[*files.first()?].base;
        let start = Span { start: base, end: base };
        let is_shadertoy = self.is_shadertoy(stage);
        let mut defines = Cow::from(&self.options.defines);
        if is_shadertoy && defines.iter().all(|(name, _)| name != shadertoy::MACRO.0) {
            defines.to_mut().push((shadertoy::MACRO.0.into(), shadertoy::MACRO.1.into()));
        }
        if self.is_vulkan() && defines.iter().all(|(name, _)| name != "VULKAN") {
            defines.to_mut().push(("VULKAN".into(), "100".into()));
        }
        let settings = Settings {
            stage,
            is_vulkan: self.is_vulkan(),
            defines: &defines,
            includes: self.options.includes.as_deref(),
            dialect: match self.options.default_version {
                _ if is_shadertoy => Dialect::new(shadertoy::VERSION),
                version => version.map_or(self.reading.guess, Dialect::new),
            },
            generated: false,
            caps: self.has_target.then_some(self.caps),
            defines_unread: self.defines_unread,
            unlisted: &self.options.unlisted,
        };
        let mut unit = preprocess(&files, settings, &mut self.files, names, &mut self.report)?;
        if is_shadertoy {
            shadertoy::complete(&mut unit, names, start);
        } else if !unit.has_version {
            self.lacks_version = true;
            if self.options.default_version.is_none() {
                let message = format!("with no `#version`, this is read as {}", self.reading.guess.version);
                self.report.warning(DiagnosticKind::Dialect, start, message);
            }
        }
        Some((unit, start))
    }

    /// Whether the sources are read as Vulkan's GLSL, whose stages [`compile`] leaves to be linked.
    pub fn is_vulkan(&self) -> bool {
        self.reading.form.is_vulkan
    }

    fn is_shadertoy(&self, stage: Stage) -> bool {
        self.reading.form.is_shadertoy && stage == Stage::Fragment
    }

    /// Preprocesses and parses the shaders of one stage, as a new stage of `program`.
    fn read_stage(&mut self, stage: Stage, sources: &[&'a Source], program: &mut Program) -> Option<Linkage> {
        let errors = self.report.errors();
        let mut linkage = Linkage::default();
        if self.is_vulkan() {
            linkage.specialisation =
                Some(Specialisation { given: self.options.overrides.clone(), declared: Vec::new() });
        }
        let (mut has_main_image, mut has_main) = (false, false);
        // Shadertoy puts its tab of common code in front of the shader.
        for sources in sources.chunks(if self.is_shadertoy(stage) { sources.len() } else { 1 }) {
            let Some((unit, start)) = self.preprocess(stage, sources, &mut program.names) else { continue };
            if self.may_hold_program
                && unit.sections & !(1 << stage as u8) != 0
                && self.reading.form.sections == 0
            {
                self.found.sections = unit.sections;
                self.report.error(DiagnosticKind::Link, start, "this file holds several stages");
                return None;
            }
            if stage == Stage::Fragment && program.names.find("mainImage").is_some() {
                has_main_image |= shadertoy::defines_main_image(&unit, &program.names);
            }
            if program.shaders.last().is_none_or(|shader| shader.stage != stage) {
                program.shaders.push(Shader::new(stage, unit.dialect, start));
            }
            let (has_version, errors) = (unit.has_version || self.is_shadertoy(stage), self.report.errors());
            let mut builder = program.builder(program.shaders.len() - 1);
            parse(unit, &mut builder, &mut linkage, self.caps, self.reading.borrowing, &mut self.report);
            self.fails_without_version |= !has_version && self.report.errors() > errors;
            // glslang gives such a module a work group of one.
            if self.is_vulkan()
                && stage == Stage::Compute
                && builder.input_layout.is_empty()
                && builder.main.is_some()
            {
                builder.input_layout.set(Key::LocalSizeX, 1);
            }
            has_main = builder.main.is_some();
        }
        self.overrides.extend(linkage.specialisation.take().into_iter().flat_map(|it| it.declared));
        self.found.is_vulkan |= self.report.needs_vulkan && !self.options.only_gl;
        self.found.is_shadertoy |= has_main_image && !has_main;
        (self.report.errors() == errors).then_some(linkage)
    }
}

/// Compiles and links `sources`. `None` means that the job's report has errors.
pub fn compile<'a>(sources: &'a [Source], job: &mut Job<'a>) -> Option<Program> {
    job.in_each_reading(|job| {
        job.may_hold_program = sources.len() == 1 && !job.options.separable;
        let (mut program, mut before) = (Program::default(), Default::default());
        for stage in Stage::ALL {
            let is_own = |source: &&Source| match job.reading.form.sections {
                0 => matches!(source.code, Code::Glsl(own, _) if own == stage),
                sections => sections & (1 << stage as u8) != 0,
            };
            let own = Vec::from_iter(sources.iter().filter(is_own));
            // It will all be read again.
            if job.found.is_vulkan && !job.is_vulkan() {
                break;
            }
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
        if job.report.errors() == 0 && !job.is_vulkan() {
            link::link_stages(&mut program, job.options, &mut job.report);
        }
        (job.report.errors() == 0).then_some(program)
    })
}

/// Checks one shader alone, for no target in particular.
pub fn check<'a>(stage: Stage, source: &'a Source, job: &mut Job<'a>) {
    job.has_target = false;
    job.in_each_reading(|job| {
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
    let first = b.function_ids().len();
    let linkage = parse_routines(b, caps, text, defines, name);
    let takes = |id: &&FunctionId| b[**id].parameters.iter().map(|p| b[*p].ty).eq(parameters.iter().copied());
    let function = b.names.find(name).and_then(|name| linkage.functions(name).iter().find(takes));
    let function =
        *function.unwrap_or_else(|| panic!("the routine has no `{name}` that takes {parameters:?}"));
    let kept = b.call_order([function]).expect("routines don't recurse");
    b.keep_functions(first, &kept);
    function
}

/// As [`import`], for every function of `text`, so that they share those that they call.
pub fn import_all(b: &mut Builder, caps: &Caps, text: &str) {
    parse_routines(b, caps, text, &[], "routines");
}

fn parse_routines(
    b: &mut Builder,
    caps: &Caps,
    text: &str,
    defines: &[(String, String)],
    name: &str,
) -> Linkage {
    let span = b.span;
    let (mut files, mut report, mut linkage) = (Files::default(), Report::new(false), Linkage::default());
    let file = files.add(name.into(), text.into(), 1);
    let settings = Settings {
        stage: b.stage,
        defines,
        includes: None,
        dialect: Dialect::everything(),
        generated: true,
        is_vulkan: false,
        caps: Some(caps),
        defines_unread: false,
        unlisted: &[],
    };
    if let Some(mut unit) = preprocess(&[file], settings, &mut files, b.names, &mut report) {
        // Errors are for glfit's developers, who want the routine's own lines.
        let own_places = unit.tokens.clone();
        unit.tokens.iter_mut().for_each(|token| token.span = span);
        let again = Preprocessed { tokens: own_places, foreign_extensions: Vec::new(), ..unit };
        parse(unit, b, &mut linkage, caps, Borrowing::Nothing, &mut report);
        if report.errors() > 0 {
            report = Report::new(false);
            parse(again, b, &mut Linkage::default(), caps, Borrowing::Nothing, &mut report);
        }
    }
    assert!(
        report.errors() == 0,
        "a routine doesn't compile:\n{}",
        crate::Diagnostics(report.finish(&files))
    );
    b.span = span;
    linkage
}
