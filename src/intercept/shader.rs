//! Shaders: the driver compiles each as written, and glfit checks those that the driver refuses.

use super::arguments::length_of;
use super::context::Context;
use super::dispatch::guarded;
use super::raw;
use crate::caps::GlslVersion;
use crate::{Diagnostic, DiagnosticKind, Diagnostics, Options, Severity, Source, Stage, check};
use std::fmt::Write;
use std::sync::{Arc, OnceLock};

/// GL's names for the stages, in the order of [`Stage::ALL`].
pub const SHADER_TYPES: [u32; 6] = [
    glow::VERTEX_SHADER,
    glow::TESS_CONTROL_SHADER,
    glow::TESS_EVALUATION_SHADER,
    glow::GEOMETRY_SHADER,
    glow::FRAGMENT_SHADER,
    glow::COMPUTE_SHADER,
];

/// A shader as it was at its latest `glCompileShader`.
pub struct Compiled {
    pub stage: Stage,
    pub text: String,
    /// What glfit makes of it, unless it can't read it.
    verdict: OnceLock<Option<Verdict>>,
}

struct Verdict {
    is_valid: bool,
    log: String,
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

impl Context {
    /// Runs `read` with a shader that has no `#version` taken as the driver would take it, and if that
    /// fails, as whichever dialect it looks like.
    pub fn in_any_dialect<T>(
        &self,
        mut options: Options,
        shaders: &[&Compiled],
        read: impl Fn(&Options) -> Result<T, Diagnostics>,
    ) -> Result<T, Diagnostics> {
        let own = if self.caps().glsl().es { GlslVersion::es(100) } else { GlslVersion::desktop(110) };
        (options.default_version, options.only_gl) = (Some(own), true);
        read(&options).or_else(|errors| {
            if shaders.iter().all(|shader| shader.text.contains("#version")) {
                return Err(errors);
            }
            options.default_version = None;
            read(&options).map_err(|_| errors)
        })
    }

    fn verdict<'a>(&self, shader: &'a Compiled) -> Option<&'a Verdict> {
        let judge = || {
            let source = Source::glsl(shader.stage, &*shader.text).named("0");
            match guarded(|| self.in_any_dialect(Options::default(), &[shader], |it| check(&source, it)))? {
                Ok(warnings) => Some(Verdict { is_valid: true, log: info_log(&warnings) }),
                Err(errors) if errors.errors().any(|it| it.kind == DiagnosticKind::Unsupported) => None,
                Err(errors) => Some(Verdict { is_valid: false, log: info_log(&errors.0) }),
            }
        };
        shader.verdict.get_or_init(judge).as_ref()
    }

    pub fn is_valid(&self, shader: &Compiled) -> bool {
        self.verdict(shader).is_some_and(|verdict| verdict.is_valid)
    }

    /// `glCompileShader`.
    pub fn compile(&self, shader: u32, compile: impl FnOnce()) {
        let ty = (raw::glIsShader(shader) != 0).then(|| raw::shader_parameter(shader, glow::SHADER_TYPE));
        let Some(stage) = SHADER_TYPES.iter().position(|it| Some(*it) == ty) else { return compile() };
        let text = raw::shader_source(shader);
        let compiled = Arc::new(Compiled { stage: Stage::ALL[stage], text, verdict: OnceLock::new() });
        self.group.objects().shaders.insert(shader, compiled.clone());
        // The driver's complaint about a shader that will be translated is no error of the app's.
        let has_debug =
            self.probed.glsl().at_least(430, 320) || self.probed.extension_names().contains("GL_KHR_debug");
        let silences = has_debug && raw::glIsEnabled(glow::DEBUG_OUTPUT) != 0 && self.is_valid(&compiled);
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

    /// The status and the log of a shader that the driver has refused and glfit can read.
    fn overruled(&self, shader: u32) -> Option<(bool, String)> {
        let compiled = self.group.objects().shaders.get(&shader).cloned()?;
        if raw::glIsShader(shader) == 0 || is_accepted_by_driver(shader) {
            return None;
        }
        self.verdict(&compiled).map(|verdict| (verdict.is_valid, verdict.log.clone()))
    }

    /// `glGetShaderiv`, where the driver's answer would be wrong.
    pub fn shader_parameter(&self, shader: u32, name: u32) -> Option<i32> {
        match name {
            glow::COMPILE_STATUS => self.overruled(shader).map(|(status, _)| status.into()),
            glow::INFO_LOG_LENGTH => self.shader_log(shader).map(|log| length_of(&log)),
            _ => None,
        }
    }

    /// `glGetShaderInfoLog`, where the driver's answer would be wrong.
    pub fn shader_log(&self, shader: u32) -> Option<String> {
        self.overruled(shader).map(|(_, log)| log)
    }
}
