//! From a test's shader sections to a linked program.

use super::door::Program;
use super::{Done, Runner, fail};
use crate::caps::GlslVersion;
use crate::suite::files::read_data;
use crate::suite::format::command::{Check, Command, Legacy, Setting};
use crate::suite::format::{Body, Language};
use crate::suite::protocol::{self, Stop};
use crate::suite::{SuiteError, read_text};
use crate::{Code, DiagnosticKind, Diagnostics, Included, Options, Source, Stage, translate};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

const PASSTHROUGH: &str = "\
#if __VERSION__ >= 130
in vec4 piglit_vertex;
#else
attribute vec4 piglit_vertex;
#endif
void main() { gl_Position = piglit_vertex; }
";

const WGSL_PASSTHROUGH: &str =
    "@vertex fn default_vertex(@location(0) p: vec4f) -> @builtin(position) vec4f { return p; }\n";

// What the fixed-function pipeline does for a stage that a test leaves out.
const FIXED_VERTEX: &str = "\
void main() { gl_Position = ftransform(); gl_FrontColor = gl_Color; gl_TexCoord[0] = gl_MultiTexCoord0; }
";
const FIXED_FRAGMENT: &str = "void main() { gl_FragColor = gl_Color; }\n";
const NO_FRAGMENT: &str = "void main() {}\n";

#[derive(Default)]
pub struct Programs {
    sources: Vec<Source<'static>>,
    options: Options,
    /// The program for the settings so far, unless they have changed since.
    linked: Option<Result<Rc<Program>, Diagnostics>>,
}

impl Programs {
    pub fn set(&mut self, setting: &Setting) {
        let options = &mut self.options;
        match setting.clone() {
            Setting::Define(name, value) => {
                options.defines.retain(|(other, _)| *other != name);
                options.defines.push((name, value));
            }
            Setting::Override(name, value) => drop(options.overrides.insert(name, value)),
            Setting::Entry(stage, name) => {
                let same_pipeline = |other: Stage| (other == Stage::Compute) == (stage == Stage::Compute);
                options.entry_points.retain(|(other, _)| *other != stage && same_pipeline(*other));
                options.entry_points.push((stage, name));
            }
            Setting::Views(views) => options.views = Some(views),
            Setting::Feedback(names) => options.feedback_varyings = names,
            Setting::Strict => options.strict = true,
        }
        self.linked = None;
    }

    /// The dialect of the test's GLSL.
    pub fn dialect(&self) -> Option<GlslVersion> {
        self.options.default_version
    }
}

impl Runner<'_> {
    /// Whether the test's shaders follow WebGPU's conventions, with a texture's first row at its top.
    pub(super) fn is_webgpu(&self) -> bool {
        let is_vulkan = matches!(&self.programs.linked, Some(Ok(it)) if it.plan().conventions != crate::plan::Conventions::Gl);
        is_vulkan || self.script.shaders.iter().any(|(language, _)| !matches!(language, Language::Glsl(_)))
    }

    pub(super) fn load_sources(&mut self) -> Done {
        let sources: Result<Vec<_>, _> =
            self.script.shaders.iter().map(|(language, body)| self.source(*language, body)).collect();
        let mut sources = sources.map_err(|error| error.to_string())?;
        let requirements = &self.script.requirements;
        let dialect = requirements.dialect.or_else(|| sources.iter().find_map(declared_version));
        let dialect = dialect.or(requirements.es.then_some(GlslVersion::es(100)));

        let has = |stage| self.script.shaders.iter().any(|(language, _)| *language == Language::Glsl(stage));
        let is_whole = matches!(&sources[..], [Source { code: Code::Glsl(_, text), .. }] if text.contains("#pragma stage"));
        if !self.is_webgpu() && !has(Stage::Compute) && !is_whole {
            let fixed = dialect.is_none_or(|dialect| !dialect.es && dialect.number < 140);
            let clips = self
                .script
                .steps
                .iter()
                .any(|it| matches!(it.command, Command::Legacy(Legacy::ClipPlane(..))));
            let vertex = match (fixed, clips) {
                (true, true) => Source::vertex(
                    FIXED_VERTEX.replace('}', "gl_ClipVertex = gl_ModelViewMatrix * gl_Vertex; }"),
                ),
                (true, false) => Source::vertex(FIXED_VERTEX),
                (false, _) => Source::vertex(PASSTHROUGH),
            };
            let fragment =
                match sources.iter().filter_map(version_line).find(|it| it.contains("compatibility")) {
                    Some(version) => Source::fragment(format!("#version{version}\n{FIXED_FRAGMENT}")),
                    None => Source::fragment(if fixed { FIXED_FRAGMENT } else { NO_FRAGMENT }),
                };
            // Tests of the linker leave the vertex shader out before later stages on purpose.
            let needs_vertex = !has(Stage::Vertex)
                && sources.iter().all(|s| matches!(s.code, Code::Glsl(Stage::Fragment, _)));
            sources.extend(needs_vertex.then(|| vertex.named("the default vertex shader")));
            sources.extend((!has(Stage::Fragment)).then(|| fragment.named("the default fragment shader")));
        }
        if cfg!(feature = "wgsl") && self.is_webgpu() && lacks_vertex_entry(&sources) {
            sources.push(Source::wgsl(WGSL_PASSTHROUGH).named("the default vertex shader"));
        }
        self.programs.options = Options {
            default_version: dialect,
            includes: Some(Arc::new(include)),
            attribute_locations: [("piglit_vertex".into(), 0), ("piglit_texcoord".into(), 1)].into(),
            workarounds: self.job.trial.as_ref().map(|trial| trial.workarounds.clone()).unwrap_or_default(),
            ..Options::default()
        };
        self.programs.sources = sources;
        Ok(())
    }

    fn source(&self, language: Language, body: &Body) -> Result<Source<'static>, SuiteError> {
        let (path, first_line, text) = match body {
            Body::Passthrough => return Ok(Source::vertex(PASSTHROUGH).named("[vertex shader passthrough]")),
            Body::Inline { text, first_line } => (self.job.path.clone(), *first_line, Some(text.clone())),
            Body::File(path) => (self.resolve(path), 1, None),
        };
        let text = || text.map_or_else(|| read_text(&path), Ok);
        let source = match language {
            Language::Glsl(stage) => Source::glsl(stage, text()?),
            Language::Wgsl => Source::wgsl(text()?),
            Language::SpirV => Source::spirv(read_data(&path).map_err(SuiteError::file(&path))?),
        };
        Ok(Source { first_line, ..source.named(path.to_string_lossy().into_owned()) })
    }

    /// Links the program, unless that is done. A refusal ends the test, unless one of `commands`,
    /// those that will use this program, expects it.
    pub(super) fn link<'c>(&mut self, mut commands: impl Iterator<Item = &'c Command>) -> Done {
        if self.programs.linked.is_some() {
            return Ok(());
        }
        let refusal = commands.find_map(|command| match command {
            Command::Check(Check::Refused { kind, .. }) => Some(*kind),
            _ => None,
        });
        let Programs { sources, options, .. } = &self.programs;
        // `link error` means that the specification refuses the program.
        let options = Options { strict: options.strict || refusal == Some(None), ..options.clone() };
        let translation = translate(sources, self.caps, &options).and_then(|translation| {
            // The wrapped loader makes a translation of its own, if it needs one.
            if !self.is_wrapped {
                (self.translated)(protocol::Program {
                    shaders: [translation.shaders.clone(), translation.shaders_of_passes(self.caps)?]
                        .concat(),
                    plan: translation.plan.clone(),
                });
            }
            if self.job.checks_limits {
                translation.check_limits(self.caps, sources)?;
            }
            Ok(translation)
        });
        self.programs.linked = Some(match translation {
            Ok(translation) => self.door.clone().link(translation, sources, &options)?,
            Err(diagnostics) if refusal.is_none() => Err(diagnostics),
            Err(diagnostics) => {
                self.door.confirm_refusal(sources, &self.programs.options).map(|()| Err(diagnostics))?
            }
        });
        match self.program() {
            Ok(program) => {
                self.give_blocks_buffers(&*program)?;
                self.check_error()
            }
            Err(_) if refusal.is_some() => Ok(()),
            Err(stop) => Err(stop),
        }
    }

    pub(super) fn program(&self) -> Done<Rc<Program>> {
        self.linked().as_ref().map(Rc::clone).map_err(stop_for)
    }

    fn linked(&self) -> &Result<Rc<Program>, Diagnostics> {
        self.programs.linked.as_ref().expect("the program is linked before a command runs")
    }

    pub(super) fn verify_refused(&self, kind: Option<DiagnosticKind>, text: Option<&str>) -> Done {
        let Err(diagnostics) = self.linked() else {
            return fail("the program should have been refused, but it was linked");
        };
        let is_expected = diagnostics.errors().any(|error| {
            let says =
                |text| error.message.contains(text) || error.notes.iter().any(|note| note.contains(text));
            let is_wrong = !is_lack(error.kind) && error.kind != DiagnosticKind::Internal;
            kind.map_or(is_wrong || text.is_some(), |kind| kind == error.kind) && text.is_none_or(says)
        });
        match stop_for(diagnostics) {
            _ if is_expected => Ok(()),
            Stop::Fail(message) => fail(format!("the program was refused for another reason:\n{message}")),
            skip => Err(skip),
        }
    }
}

/// Whether modules have a fragment entry point and no vertex one. Translation reports a broken module.
fn lacks_vertex_entry(sources: &[Source]) -> bool {
    sources.iter().map(crate::entry_points).collect::<Result<Vec<_>, _>>().is_ok_and(|entries| {
        let has = |stage| entries.iter().flatten().any(|entry| entry.0 == stage);
        has(Stage::Fragment) && !has(Stage::Vertex)
    })
}

/// Whether a diagnostic blames the context, and not the shaders.
fn is_lack(kind: DiagnosticKind) -> bool {
    matches!(kind, DiagnosticKind::MissingFeature(_) | DiagnosticKind::Unsupported)
}

fn stop_for(diagnostics: &Diagnostics) -> Stop {
    match diagnostics.errors().next() {
        Some(first) if diagnostics.errors().all(|error| is_lack(error.kind)) => {
            Stop::Skip(format!("{}\n{diagnostics}", first.message))
        }
        _ => Stop::Fail(diagnostics.to_string()),
    }
}

/// What follows a shader's `#version`.
fn version_line<'s>(source: &'s Source) -> Option<&'s str> {
    let Code::Glsl(_, text) = &source.code else { return None };
    text.lines().find_map(|line| line.trim_start().strip_prefix("#version"))
}

/// The version in that line, for the shaders that the runner adds to it.
fn declared_version(source: &Source) -> Option<GlslVersion> {
    let number = version_line(source)?.split_whitespace().next()?.parse().ok()?;
    [GlslVersion::desktop(number), GlslVersion::es(number)].into_iter().find(|version| version.exists())
}

fn include(path: &str, includer: &str) -> Result<Included, String> {
    let path = Path::new(includer).with_file_name(crate::suite::format::portable(path));
    let text = read_text(&path).map_err(|error| error.to_string())?;
    Ok(Included { name: path.canonicalize().unwrap_or(path).to_string_lossy().into_owned(), text })
}
