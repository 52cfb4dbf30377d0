//! Decides whether a program goes to the driver as written or translated, and links it.
//!
//! Either way it is linked in the app's own program object, so every call that takes a program or a
//! uniform's location works on it unchanged.
//!
//! A link has two halves. [`Link::begin`] gives the driver the likelier form and asks it nothing, so that one which
//! compiles in the background can. [`Link::conclude`] waits for its verdict, and tries the other form if need be.

use super::dump::dump;
use super::linked::{inputs_of, may_need_variants};
use super::shader::{self, info_log, is_accepted_by_driver, is_rescued};
use crate::Stage;
use crate::caps::{Profile, Workaround};
use crate::intercept::context::Context;
use crate::intercept::context::current::guarded;
use crate::intercept::context::records::{Attempt, Bindings, Compiled, Link, Linked};
use crate::intercept::entry::raw;
use crate::options::Pairing;
use crate::plan::LinkStep;
use crate::runtime::program::link::{Linking, shader_type};
use crate::translate::with_stack;
use crate::{
    Diagnostic, DiagnosticKind, Diagnostics, Feature, Options, Polyfill, Program, Translation, translate,
};
use std::hash::Hash;
use std::num::NonZeroU32;
use std::sync::Arc;

/// A link's record, or else glfit's log unless the driver's says why it failed.
pub type Outcome = Result<Linked, Option<String>>;

pub fn attached_shaders(program: u32) -> Vec<u32> {
    let count = raw::program_parameter(program, glow::ATTACHED_SHADERS);
    raw::list(count, |room, len, list| raw::glGetAttachedShaders(program, room, len, list))
}

pub fn is_linked(program: u32) -> bool {
    raw::program_parameter(program, glow::LINK_STATUS) != 0
}

fn handle(program: u32) -> glow::Program {
    glow::NativeProgram(NonZeroU32::new(program).expect("0 is no program"))
}

impl Link {
    /// Translates the shaders. There are none if the driver has any that glfit hasn't seen compiled.
    pub fn new(cx: &Context, program: u32, mut shaders: Vec<Arc<Compiled>>, bindings: Bindings) -> Self {
        // A core profile links a program that has only one of these stages (OpenGL 3.3, sections 2.11 and 3.9). OpenGL ES
        // needs both, and so do the polyfills.
        let has = |stage| shaders.iter().any(|shader| shader.stage == stage);
        let is_core = cx.advertised.provision.as_ref().is_some_and(|it| it.profile == Profile::Core);
        let missing = match (has(Stage::Vertex), has(Stage::Fragment)) {
            (true, false) => Some((Stage::Fragment, "")),
            (false, true) if cx.provides_on_es() && shaders.iter().all(|it| it.stage.feature().is_none()) => {
                Some((Stage::Vertex, "gl_Position = vec4(0);"))
            }
            _ => None,
        };
        if let Some((stage, body)) = missing.filter(|_| is_core && !bindings.is_separable) {
            let text = format!("#version 330\nvoid main() {{ {body} }}");
            shaders.push(Arc::new(Compiled { stage, text, verdict: Default::default() }));
        }
        // A program with several stages is used whole or not at all (OpenGL ES 3.1, section 11.1.3.11).
        let is_one_stage = shaders.iter().all(|shader| shader.stage == shaders[0].stage);
        let mut options = Options {
            attribute_locations: bindings.attributes.clone(),
            output_locations: bindings.outputs.clone(),
            feedback_varyings: bindings.feedback.iter().flat_map(|(names, _)| names.clone()).collect(),
            separable: bindings.is_separable && (!cx.advertised.is_es_31 || is_one_stage),
            pairing: if bindings.is_separable && cx.advertised.is_es_31 && is_one_stage {
                Pairing::Later
            } else {
                Pairing::None
            },
            // A `shared` block has one layout in all programs, and the driver can't choose that of a polyfilled stage.
            driver_packing: !cx.supplies_stage(Stage::Compute),
            tight_storage: cx.supplies_stage(Stage::Compute),
            has_stand_in_textures: cx.provides_on_es(),
            unlisted: cx.advertised.unlisted.clone(),
            ..Options::default()
        };
        if shaders.is_empty() {
            return Self { shaders, bindings, options, translation: Err(Diagnostics(Vec::new())) };
        }
        let sources = Vec::from_iter(shaders.iter().map(|shader| shader.source()));
        let translation = guarded(|| {
            shader::in_any_dialect(cx, &mut options, &shaders, |it| {
                with_stack(|| translate(&sources, cx.caps(), it))
            })
        });
        let internal = || Diagnostic::error(DiagnosticKind::Internal, "glfit has a fault").into();
        let mut translation = translation.unwrap_or_else(|| Err(internal()));
        if let Ok(translation) = &mut translation
            && may_need_variants(cx, &options)
        {
            translation.inputs.get_or_insert_with(|| inputs_of(&shaders, &options));
        }
        if let Some(folder) = &cx.settings.dump {
            dump(folder, program, &shaders, translation.as_ref().ok())
                .unwrap_or_else(|error| log::warn!("can't dump shaders to {}: {error}", folder.display()));
        }
        drop(sources);
        Self { shaders, bindings, options, translation }
    }

    /// Whether the app has bound outputs in a way that the driver doesn't know of.
    fn has_polyfilled_outputs(&self, cx: &Context) -> bool {
        let is_es = cx.caps().glsl().es;
        self.bindings.outputs.values().any(|place| is_es || place.index != 0)
            && cx.polyfills(Feature::DualSource)
    }

    /// Why the program would be wrong as written, even if the driver took it.
    fn need(&self, cx: &Context) -> Option<&'static str> {
        let Translation { plan, reflection, .. } = self.translation.as_ref().ok()?;
        let mentions = |word: &str| self.shaders.iter().any(|shader| shader.text.contains(word));
        let matters = |feature: &Feature| match feature {
            // A driver may go beyond what GLSL ES 1.00 demands.
            Feature::GeneralLoops | Feature::GeneralIndexing => false,
            // Only a translation lacks the driver's own.
            Feature::Subroutines => !cx.caps().has(*feature),
            // The locations may be those of `glBindAttribLocation`, or the translator's own choice.
            Feature::AttributeLocations => mentions("location") && plan.polyfills(*feature),
            _ => plan.polyfills(*feature),
        };
        let mut hidden = cx.probed.extension_names().difference(cx.caps().extension_names());
        Some(match () {
            _ if plan.rungs.keys().any(matters)
                || !plan.helpers.is_empty() && !self.has_shader_workaround() =>
            {
                "it needs a polyfill"
            }
            _ if reflection.blocks.iter().any(|it| cx.supplies_buffers(it.kind)) => {
                "the driver lacks its blocks"
            }
            _ if !self.options.driver_packing && !reflection.blocks.is_empty() => {
                "its blocks must match those of compute shaders"
            }
            _ if cx.provides_on_es() => "the driver has another API",
            _ if cx.advertised.is_es_31 => "the driver can't describe its interface",
            _ if self.has_polyfilled_outputs(cx) => "the driver can't bind its outputs",
            _ if mentions("GL_") && hidden.any(|name| mentions(name)) => "it names a hidden extension",
            _ => return None,
        })
    }

    fn has_shader_workaround(&self) -> bool {
        use Workaround::*;
        let mut all = self.translation.iter().flat_map(|translation| &translation.plan.workarounds);
        all.any(|it| !matches!(it, NoProgramBinaries | DepthFetchTest | MissingOutput | MultiDrawPrimitiveId))
    }

    /// Why the program is better translated, once the driver has taken it as written.
    fn preference(&self, cx: &Context) -> Option<&'static str> {
        let translation = self.translation.as_ref().ok()?;
        Some(match () {
            // The translation lacks a branch for an extension that only the driver reads.
            _ if translation.warnings.iter().any(|it| it.kind == DiagnosticKind::Unsupported) => return None,
            _ if self.has_shader_workaround() => "it needs a workaround",
            _ if cx.settings.translate_all => "that is asked of every program",
            _ => return None,
        })
    }

    /// Whether a refusal by the driver may have a reason that translation removes. Any other is the app's due: a
    /// limit, or an error that glfit doesn't know or only tolerates.
    fn may_be_rescued(&self, cx: &Context) -> bool {
        let version = |shader: &Arc<Compiled>| shader.version().map(|(version, _)| version);
        let versions = Vec::from_iter(self.shaders.iter().map(version));
        let mixes_dialects = versions.iter().any(|it| it.is_some_and(|it| it.es))
            && versions.iter().any(|it| *it != versions[0]);
        let Ok(translation) = &self.translation else {
            return self.shaders.iter().any(|it| is_rescued(cx, it));
        };
        let warns = |of_link: bool| {
            translation.warnings.iter().any(|it| (it.kind == DiagnosticKind::Link) == of_link)
        };
        let rewrites = [Feature::GeneralLoops, Feature::GeneralIndexing]
            .iter()
            .any(|it| translation.plan.polyfills(*it));
        let is_foreign = self.shaders.iter().any(|shader| !shader.is_in_drivers_language(cx));
        is_foreign
            || self.options.default_version.is_none()
            || warns(false)
            || !warns(true) && (mixes_dialects || rewrites)
    }

    /// Whether the program goes as written, whatever the driver says of it.
    pub fn is_drivers_alone(&self, cx: &Context) -> bool {
        self.translation.is_ok()
            && self.need(cx).is_none()
            && self.preference(cx).is_none()
            && !self.may_be_rescued(cx)
    }

    /// The record of the program as written.
    pub fn as_written(&self, cx: &Context, program: u32) -> Linked {
        // No variant could be given the subroutines that the app chooses, since the driver holds those.
        let read = self.translation.as_ref().ok().filter(|it| it.reflection.subroutines.is_empty());
        let read = read.map(|translation| (&translation.plan, &self.options));
        Linked::as_written(cx, program, &self.shaders, read)
    }

    /// Whether the driver can be given all the shaders as they were written.
    fn fits_driver(&self, cx: &Context) -> bool {
        self.shaders.iter().all(|shader| !shader.stands_in(cx))
    }

    /// Whether the program must fail without reaching the driver, which would take it and be wrong.
    fn must_fail(&self, cx: &Context) -> bool {
        let is_hidden = |error: &Diagnostic| matches!(error.kind, DiagnosticKind::MissingFeature(it) if cx.probed.has(it));
        let errors = self.translation.as_ref().err().filter(|_| !self.shaders.is_empty());
        // The driver's own would tell of the pieces of a draw.
        let reads_parameters = || {
            let mentions = |word| self.shaders.iter().any(|shader| shader.text.contains(word));
            cx.probed.has(Feature::DrawParameters)
                && !cx.caps().has(Feature::DrawParameters)
                && ["gl_BaseVertex", "gl_BaseInstance", "gl_DrawID"].into_iter().any(mentions)
        };
        errors.is_some_and(|errors| {
            errors.errors().any(is_hidden)
                || !self.fits_driver(cx)
                || self.has_polyfilled_outputs(cx)
                || reads_parameters()
        })
    }

    pub fn begin(&self, cx: &Context, program: u32) -> Attempt {
        match (&self.translation, self.need(cx)) {
            (Ok(translation), Some(_)) => self.begin_translated(cx, program, translation),
            _ if self.must_fail(cx) => Attempt::AsWritten,
            _ => {
                if self.bindings.are_disturbed {
                    self.bindings.apply(program, cx.caps());
                }
                // Only a program that glfit has read is cached: another may depend on state that it doesn't follow.
                let texts = Vec::from_iter(self.shaders.iter().map(|shader| (shader.stage, &shader.text)));
                self.through_cache(
                    cx,
                    program,
                    self.translation.is_ok().then_some(("as written", texts)),
                    || raw::glLinkProgram(program),
                );
                Attempt::AsWritten
            }
        }
    }

    pub fn conclude(&self, cx: &Context, program: u32, attempt: Attempt) -> Outcome {
        let errors = match (&self.translation, attempt) {
            (Err(errors), _) if self.must_fail(cx) => errors.clone(),
            (Err(errors), _) if is_linked(program) => return Ok(self.fall_back(cx, program, errors)),
            (Err(errors), _) if self.may_be_rescued(cx) => errors.clone(),
            (Err(_), _) => return Err(None),
            (Ok(translation), Attempt::AsWritten) => {
                let reason = match is_linked(program) {
                    true => self.preference(cx),
                    false if self.may_be_rescued(cx) => Some("the driver refuses it as written"),
                    false => return Err(None),
                };
                let Some(reason) = reason else {
                    log::info!("program {program} goes to the driver as written");
                    return Ok(self.as_written(cx, program));
                };
                let attempt = self.begin_translated(cx, program, translation);
                return self.conclude_translated(cx, program, translation, attempt, reason);
            }
            (Ok(translation), attempt) => {
                return self.conclude_translated(
                    cx,
                    program,
                    translation,
                    attempt,
                    self.need(cx).unwrap_or_default(),
                );
            }
        };
        Err(Some(failure_log(program, &errors)))
    }

    fn fall_back(&self, cx: &Context, program: u32, errors: &Diagnostics) -> Linked {
        if let Some(error) = errors.errors().next() {
            log::warn!(
                "program {program} goes to the driver as written, as glfit can't translate it: {}",
                error.message
            );
        }
        Linked::as_written(cx, program, &self.shaders, None)
    }

    fn begin_translated(&self, cx: &Context, program: u32, translation: &Translation) -> Attempt {
        let mut translation = translation.clone();
        cx.group.programs.records().programs.entry(program).or_default().bindings.are_disturbed = true;
        // The runtime knows only the interleaved mode.
        if let Some((names, mode)) =
            self.bindings.feedback.as_ref().filter(|_| !translation.plan.captures_by_layout)
        {
            translation.plan.link_steps.retain(|step| !matches!(step, LinkStep::CaptureVaryings { .. }));
            let reflection = &translation.reflection;
            let names =
                names.iter().map(|name| reflection.driver_name(&reflection.output_name(name)).into_owned());
            raw::capture_varyings(program, names, *mode);
        }
        let texts =
            Vec::from_iter(translation.shaders.iter().map(|shader| (shader.stage, shader.text.clone())));
        let sources = Vec::from_iter(self.shaders.iter().map(|shader| shader.source()));
        let mut attempt = Attempt::Loaded;
        self.through_cache(cx, program, Some(("translated", sources, texts)), || {
            let has_own_captures =
                translation.plan.supports(Polyfill::DisjointBatches) || translation.plan.captures_by_layout;
            let linking = with_other_shaders(program, || {
                Linking::start(cx.driver(), handle(program), translation, &self.options)
            });
            attempt = linking.map_or_else(Attempt::Failed, |linking| Attempt::Translated(linking.into()));
            if has_own_captures {
                // The app may link the same program again, with other shaders.
                raw::capture_varyings(program, std::iter::empty(), glow::INTERLEAVED_ATTRIBS);
            }
        });
        attempt
    }

    fn conclude_translated(
        &self,
        cx: &Context,
        program: u32,
        translation: &Translation,
        attempt: Attempt,
        reason: &str,
    ) -> Outcome {
        let linked = match attempt {
            Attempt::Translated(linking) => {
                linking.finish(cx.driver(), &Vec::from_iter(self.shaders.iter().map(|it| it.source())))
            }
            Attempt::Failed(errors) => Err(errors),
            Attempt::Loaded | Attempt::AsWritten => {
                Ok(Program::adopt(cx.driver(), handle(program), translation.clone()))
            }
        };
        let errors = match linked {
            Ok(linked) => {
                let mut plan = translation.plan.clone();
                plan.rungs.retain(|_, rung| !rung.is_native());
                let plan = plan.to_string().trim_end().replace('\n', "; ");
                let plan = if plan.is_empty() { plan } else { format!(" ({plan})") };
                log::info!("program {program} is translated, as {reason}{plan}");
                return Ok(Linked::translated(linked));
            }
            Err(errors) => errors,
        };
        // The driver may take the shaders as written, which is as good as without glfit.
        if !self.has_polyfilled_outputs(cx) && self.fits_driver(cx) && self.link_sources(cx, program) {
            return Ok(self.fall_back(cx, program, &errors));
        }
        Err(Some(failure_log(program, &errors)))
    }

    /// Links the shaders as they were written, and returns whether the driver took them. The app may have changed or
    /// deleted its own objects by now.
    fn link_sources(&self, cx: &Context, program: u32) -> bool {
        let shaders =
            Vec::from_iter(self.shaders.iter().map(|it| raw::shader_with(shader_type(it.stage), &it.text)));
        shaders.iter().copied().for_each(raw::glCompileShader);
        let is_accepted = shaders.iter().copied().all(is_accepted_by_driver);
        if is_accepted {
            self.bindings.apply(program, cx.caps());
            with_other_shaders(program, || {
                shaders.iter().for_each(|shader| raw::glAttachShader(program, *shader));
                raw::glLinkProgram(program);
                shaders.iter().for_each(|shader| raw::glDetachShader(program, *shader));
            });
        }
        shaders.into_iter().for_each(raw::glDeleteShader);
        is_accepted && is_linked(program)
    }

    /// Runs `link`, unless the cache has what it would make of `shaders`.
    fn through_cache(&self, cx: &Context, program: u32, shaders: Option<impl Hash>, link: impl FnOnce()) {
        // The driver may refuse to link a program again, as during transform feedback, and leave its status
        // true. Its old binary mustn't then be saved for the new shaders.
        let Some((cache, shaders)) = cx.program_cache.as_ref().zip(shaders).filter(|_| !is_linked(program))
        else {
            return link();
        };
        let Bindings { attributes, outputs, feedback, .. } = &self.bindings;
        let identity = (shaders, attributes, outputs, feedback, self.options.separable);
        _ = cache.load_or_link(&cx.shim, handle(program), identity, || {
            link();
            if is_linked(program) { Ok(()) } else { Err(()) }
        });
    }
}

fn failure_log(program: u32, errors: &Diagnostics) -> String {
    let log = info_log(&errors.0);
    log::warn!("program {program} can't be linked:\n{}", log.trim_end());
    log
}

/// Runs `work` with the app's shaders detached. Another program holds them meanwhile, since those
/// that the app has deleted last only while they are attached.
fn with_other_shaders<R>(program: u32, work: impl FnOnce() -> R) -> R {
    let (holder, shaders) = (raw::glCreateProgram(), attached_shaders(program));
    let hand = |from, to| {
        for shader in &shaders {
            raw::glAttachShader(to, *shader);
            raw::glDetachShader(from, *shader);
        }
    };
    hand(program, holder);
    let result = work();
    hand(holder, program);
    raw::glDeleteProgram(holder);
    result
}
