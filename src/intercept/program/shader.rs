//! Shaders: the driver compiles each as written, and glfit judges some of those that the driver refuses.
//!
//! The driver knows its own limits and its own language best. So its refusal is overruled only where there is a
//! reason for it that glfit can remove: a dialect, an extension or a feature that the driver lacks, or a liberty that
//! other drivers allow.

use super::stand_ins;
use crate::caps::{GlslVersion, Profile};
use crate::intercept::context::Context;
use crate::intercept::context::current::guarded;
use crate::intercept::context::records::{Compiled, Verdict};
use crate::intercept::entry::arguments::length_of;
use crate::intercept::entry::raw;
use crate::runtime::program::link::shader_type;
use crate::translate::pipeline::check;
use crate::translate::with_stack;
use crate::{Diagnostic, DiagnosticKind, Diagnostics, Options, Severity, Source, Stage, translate};
use std::fmt::Write;
use std::sync::{Arc, OnceLock};

pub fn stage_of(ty: u32) -> Option<Stage> {
    Stage::ALL.into_iter().find(|stage| shader_type(*stage) == ty)
}

/// Diagnostics as an info log, in the form in which apps look for line numbers.
pub fn info_log(diagnostics: &[Diagnostic]) -> String {
    let mut log = String::new();
    for diagnostic in diagnostics {
        if let Some(at) = &diagnostic.location {
            _ = write!(log, "{}:{}({}): ", at.file, at.line, at.column);
        }
        let severity = if diagnostic.severity == Severity::Error { "error" } else { "warning" };
        _ = writeln!(log, "{severity}: {}", diagnostic.message);
        diagnostic.notes.iter().for_each(|note| _ = writeln!(log, "    note: {note}"));
    }
    log
}

pub fn is_accepted_by_driver(shader: u32) -> bool {
    raw::shader_parameter(shader, glow::COMPILE_STATUS) != 0
}

impl Compiled {
    /// The words after each `#name` that starts a line.
    fn directives(&self, name: &str) -> impl Iterator<Item = impl Iterator<Item = &str>> {
        let lines = self
            .text
            .lines()
            .filter_map(move |line| line.trim_start().strip_prefix('#')?.trim_start().strip_prefix(name));
        lines.map(|rest| {
            rest.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').filter(|word| !word.is_empty())
        })
    }

    /// The version that it declares, and whether with the compatibility profile.
    pub fn version(&self) -> Option<(GlslVersion, bool)> {
        let mut words = self.directives("version").next()?;
        let (number, profile) = (words.next()?.parse().ok()?, words.next());
        Some((
            GlslVersion { number, es: number == 100 || profile == Some("es") },
            profile == Some("compatibility"),
        ))
    }

    /// Whether it is of a stage that only the app takes the driver to have.
    pub fn stands_in(&self, cx: &Context) -> bool {
        cx.supplies_stage(self.stage)
    }

    /// Whether the driver must read its dialect, with the extensions that it names.
    pub fn is_in_drivers_language(&self, cx: &Context) -> bool {
        let (driver, lists) = (&cx.probed, |name: &str| cx.probed.extension_names().contains(name));
        let (version, asks_compatibility) = self.version().unwrap_or((default_version(cx), false));
        let has_version = match (version.es, driver.glsl().es) {
            (true, false) => {
                let es = [(100, "2"), (300, "3"), (310, "3_1"), (320, "3_2")]
                    .into_iter()
                    .find(|it| it.0 == version.number);
                es.is_some_and(|(_, name)| lists(&format!("GL_ARB_ES{name}_compatibility")))
            }
            (false, true) => false,
            (es, _) => {
                let is_old = !es && (version.number < 140 || asks_compatibility);
                version.number <= driver.glsl().number
                    && (!is_old || driver.profile() == Profile::Compatibility)
            }
        };
        // An extension that is listed need not be one for this dialect.
        let mut extensions = self.directives("extension").filter_map(|mut words| words.next());
        has_version
            && !self.stands_in(cx)
            && extensions.all(|name| name == "all" || lists(name) && version.es == driver.glsl().es)
    }
}

/// How the context takes a shader that has no `#version`.
fn default_version(cx: &Context) -> GlslVersion {
    if cx.advertised.caps.glsl().es { GlslVersion::es(100) } else { GlslVersion::desktop(110) }
}

/// Runs `read` with a shader that has no `#version` taken as the driver would take it, and if that fails, as whichever
/// dialect it looks like. `options` are left as they were for the result.
pub fn in_any_dialect<T>(
    cx: &Context,
    options: &mut Options,
    shaders: &[Arc<Compiled>],
    read: impl Fn(&Options) -> Result<T, Diagnostics>,
) -> Result<T, Diagnostics> {
    (options.default_version, options.only_gl) = (Some(default_version(cx)), true);
    read(options).or_else(|errors| {
        if shaders.iter().all(|shader| shader.text.contains("#version")) {
            return Err(errors);
        }
        options.default_version = None;
        read(options).map_err(|_| errors)
    })
}

/// Whether the shader needs something that the driver lacks, though its version should have it.
fn needs_more(cx: &Context, source: Source, options: &Options) -> bool {
    match translate(&[source], cx.caps(), &Options { separable: true, ..options.clone() }) {
        Ok(translation) => translation.plan.rungs.iter().any(|(feature, rung)| {
            !rung.is_native() && !cx.probed.has(*feature) && *feature != crate::Feature::AttributeLocations
        }),
        Err(errors) => errors.errors().any(|error| matches!(error.kind, DiagnosticKind::MissingFeature(_))),
    }
}

/// Whether the driver refuses the shader even without its liberties, as for a limit.
fn is_refused_translated(cx: &Context, source: Source, options: &Options) -> bool {
    let Ok(translation) = translate(&[source], cx.caps(), options) else { return false };
    translation.shaders.iter().any(|translated| {
        let shader = raw::shader_with(shader_type(translated.stage), &translated.text);
        raw::glCompileShader(shader);
        let is_accepted = is_accepted_by_driver(shader);
        raw::glDeleteShader(shader);
        !is_accepted
    })
}

/// What glfit says of a shader, if that is to count for more than a refusal by the driver.
pub fn verdict<'a>(cx: &Context, shader: &'a Arc<Compiled>) -> Option<&'a Verdict> {
    let judge = || {
        let (source, mut options) =
            (Source::glsl(shader.stage, &*shader.text).named("0"), Options::default());
        let outcome = in_any_dialect(cx, &mut options, std::slice::from_ref(shader), |it| {
            check(shader.stage, &source, cx.caps(), it)
        });
        let is_foreign = !shader.is_in_drivers_language(cx);
        match outcome {
            Ok(warnings) => {
                let is_lenient = warnings.iter().any(|it| it.kind != DiagnosticKind::Unsupported);
                let has_reason = is_foreign
                    || is_lenient && !is_refused_translated(cx, source.clone(), &options)
                    || options.default_version.is_none()
                    || needs_more(cx, source, &options);
                has_reason.then(|| Verdict { is_valid: true, log: info_log(&warnings) })
            }
            Err(errors)
                if !is_foreign
                    || !shader.stands_in(cx)
                        && errors.errors().any(|it| it.kind == DiagnosticKind::Unsupported) =>
            {
                None
            }
            Err(errors) => Some(Verdict { is_valid: false, log: info_log(&errors.0) }),
        }
    };
    shader.verdict.get_or_init(|| guarded(|| with_stack(judge)).flatten()).as_ref()
}

/// Whether glfit would take the shader though the driver refused it.
pub fn is_rescued(cx: &Context, shader: &Arc<Compiled>) -> bool {
    verdict(cx, shader).is_some_and(|verdict| verdict.is_valid)
}

/// `glCompileShader`.
pub fn compile(cx: &Context, shader: u32, compile: impl FnOnce()) {
    let ty = (raw::glIsShader(shader) != 0).then(|| raw::shader_parameter(shader, glow::SHADER_TYPE));
    let Some(stage) = stand_ins::stage_of(cx, shader).or(ty.and_then(stage_of)) else { return compile() };
    let compiled = Arc::new(Compiled { stage, text: raw::shader_source(shader), verdict: OnceLock::new() });
    cx.group.programs.records().shaders.insert(shader, compiled.clone());
    if compiled.stands_in(cx) {
        return;
    }
    // The driver's complaint about a shader that will be translated is no error of the app's.
    let silences = cx.has_debug_output() && is_rescued(cx, &compiled);
    if silences {
        raw::glDisable(glow::DEBUG_OUTPUT);
    }
    compile();
    if silences {
        // A threaded driver has finished with the shader once it has told its status.
        is_accepted_by_driver(shader);
        raw::glEnable(glow::DEBUG_OUTPUT);
    }
}

/// Follows a call that gives shaders something other than their plain source, which only the driver can read.
pub fn forget_sources(cx: &Context, shaders: &[u32]) {
    let records = &mut cx.group.programs.records().shaders;
    shaders.iter().for_each(|shader| _ = records.remove(shader));
}

/// The status and the log of a shader whose refusal by the driver is overruled.
fn overruled(cx: &Context, shader: u32) -> Option<(bool, String)> {
    let compiled = cx.group.programs.records().shaders.get(&shader).cloned()?;
    if raw::glIsShader(shader) == 0 || is_accepted_by_driver(shader) {
        return None;
    }
    verdict(cx, &compiled).map(|verdict| (verdict.is_valid, verdict.log.clone()))
}

/// `glGetShaderiv`, where the driver's answer would be wrong.
pub fn parameter(cx: &Context, shader: u32, name: u32) -> Option<i32> {
    match name {
        glow::COMPILE_STATUS => overruled(cx, shader).map(|(status, _)| status.into()),
        glow::SHADER_TYPE => stand_ins::stage_of(cx, shader).map(|stage| shader_type(stage) as i32),
        glow::INFO_LOG_LENGTH => log(cx, shader).map(|log| length_of(&log)),
        _ => None,
    }
}

/// `glGetShaderInfoLog`, where the driver's answer would be wrong.
pub fn log(cx: &Context, shader: u32) -> Option<String> {
    overruled(cx, shader).map(|(_, log)| log)
}
