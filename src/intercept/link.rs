//! `glLinkProgram`: decides whether a program goes to the driver as written or translated, and links it.
//!
//! Either way it is linked in the app's own program object, so every call that takes a program or a
//! uniform's location works on it unchanged.

use super::bindings::Bindings;
use super::context::Context;
use super::dispatch::guarded;
use super::dump::dump;
use super::linked::Linked;
use super::raw;
use super::shader::{Compiled, SHADER_TYPES, info_log, is_accepted_by_driver};
use crate::caps::Workaround;
use crate::plan::{Helper, LinkStep};
use crate::{
    Diagnostic, DiagnosticKind, Diagnostics, Feature, Options, Plan, Program, Source, Translation, translate,
};
use std::hash::Hash;
use std::num::NonZeroU32;
use std::sync::{Arc, OnceLock};

/// A link's failure, with glfit's log unless the driver's says why.
pub type Failure = Option<String>;

/// One call of `glLinkProgram`.
struct Link<'a> {
    context: &'a Context,
    program: u32,
    shaders: Vec<u32>,
    bindings: Bindings,
}

impl Context {
    /// `glLinkProgram`.
    pub fn link(&self, program: u32) {
        // The driver refuses both of these with an error, and changes nothing.
        let is_capturing = || {
            self.probed.glsl().at_least(400, 300)
                && raw::integer(glow::TRANSFORM_FEEDBACK_ACTIVE) != 0
                && raw::integer(glow::CURRENT_PROGRAM) == program
        };
        if raw::glIsProgram(program) == 0 || is_capturing() {
            return raw::glLinkProgram(program);
        }
        let count = raw::program_parameter(program, glow::ATTACHED_SHADERS);
        let shaders = raw::list(count, |room, len, list| raw::glGetAttachedShaders(program, room, len, list));
        let objects = self.group.objects();
        let compiled: Option<Vec<_>> = shaders.iter().map(|it| objects.shaders.get(it).cloned()).collect();
        let bindings = objects.bindings.get(&program).cloned().unwrap_or_default();
        drop(objects);
        let link = Link { context: self, program, shaders, bindings };
        let outcome = match compiled.filter(|compiled| !compiled.is_empty()) {
            Some(compiled) => link.fit(&compiled.iter().map(|it| &**it).collect::<Vec<_>>()),
            None => link.as_written(None),
        };
        self.record(program, outcome);
    }

    pub fn record(&self, program: u32, outcome: Result<Linked, Failure>) {
        let mut objects = self.group.objects();
        match outcome {
            Ok(linked) => {
                objects.failures.remove(&program);
                objects.linked.insert(program, Arc::new(linked));
                self.group.links.advance();
            }
            // What was linked before stays in use.
            Err(failure) => _ = objects.failures.insert(program, failure),
        }
    }

    /// `glCreateShaderProgramv`, as the specification spells it out.
    pub fn shader_program(&self, ty: u32, source: &str, forward: impl FnOnce() -> u32) -> u32 {
        let shader =
            if SHADER_TYPES.contains(&ty) { raw::shader_with(ty, source) } else { return forward() };
        if shader == 0 {
            return 0;
        }
        self.compile(shader, || raw::glCompileShader(shader));
        let is_valid =
            self.shader_parameter(shader, glow::COMPILE_STATUS) == Some(1) || is_accepted_by_driver(shader);
        let program = self.group.forget(if is_valid { raw::glCreateProgram() } else { forward() });
        if is_valid {
            raw::glProgramParameteri(program, glow::PROGRAM_SEPARABLE, 1);
            raw::glAttachShader(program, shader);
            self.link(program);
            raw::glDetachShader(program, shader);
        } else {
            self.record(program, Err(self.shader_log(shader)));
        }
        raw::glDeleteShader(shader);
        self.group.forget(shader);
        program
    }
}

impl Link<'_> {
    fn fit(&self, shaders: &[&Compiled]) -> Result<Linked, Failure> {
        let (context, program) = (self.context, self.program);
        let statuses: Vec<bool> = self.shaders.iter().map(|shader| is_accepted_by_driver(*shader)).collect();
        if shaders.iter().zip(&statuses).any(|(shader, status)| !status && !context.is_valid(shader)) {
            return self.as_written(None);
        }
        let is_accepted = !statuses.contains(&false);
        let name = |shader: &Compiled| format!("{} shader", shader.stage);
        let sources: Vec<_> =
            shaders.iter().map(|it| Source::glsl(it.stage, &*it.text).named(name(it))).collect();
        let options = self.options();
        let translation = guarded(|| {
            context.in_any_dialect(options.clone(), shaders, |it| translate(&sources, context.caps(), it))
        });
        let internal = || Diagnostic::error(DiagnosticKind::Internal, "glfit has a fault").into();
        let translation = translation.unwrap_or_else(|| Err(internal())).and_then(check_reach);
        if let Some(folder) = &context.settings.dump {
            dump(folder, program, shaders, translation.as_ref().ok())
                .unwrap_or_else(|error| log::warn!("can't dump shaders to {}: {error}", folder.display()));
        }
        let can_fall_back = is_accepted && !self.has_polyfilled_outputs();
        let translation = match translation {
            Ok(translation) => translation,
            Err(errors) => return self.give_up(errors, can_fall_back),
        };

        let reason = match self.reason(&translation, shaders, is_accepted) {
            Some(reason) => reason,
            None => match self.as_written(Some((&translation.plan, shaders))) {
                Ok(linked) => {
                    log::info!("program {program} goes to the driver as written");
                    return Ok(linked);
                }
                // The driver is right to refuse what glfit only tolerates.
                Err(failure) if translation.warnings.iter().any(|it| it.kind == DiagnosticKind::Link) => {
                    return Err(failure);
                }
                Err(_) => "the driver can't link it as written",
            },
        };
        let mut plan = translation.plan.clone();
        plan.rungs.retain(|_, rung| !rung.is_native());
        let plan = plan.to_string().trim_end().replace('\n', "; ");
        match self.translated(translation, &sources, &options) {
            Ok(linked) => {
                let plan = if plan.is_empty() { plan } else { format!(" ({plan})") };
                log::info!("program {program} is translated, as {reason}{plan}");
                Ok(Linked::translated(linked))
            }
            Err(errors) => self.give_up(errors, can_fall_back),
        }
    }

    fn options(&self) -> Options {
        let Bindings { attributes, outputs, feedback, .. } = self.bindings.clone();
        let glsl = self.context.probed.glsl();
        let has_pipelines = self.context.probed.has(Feature::VaryingLocations) && glsl.at_least(0, 310);
        Options {
            attribute_locations: attributes,
            output_locations: outputs,
            feedback_varyings: feedback.map(|(names, _)| names).unwrap_or_default(),
            separable: has_pipelines && raw::program_parameter(self.program, glow::PROGRAM_SEPARABLE) != 0,
            driver_packing: true,
            ..Options::default()
        }
    }

    /// Whether the app has bound outputs in a way that the driver doesn't know of.
    fn has_polyfilled_outputs(&self) -> bool {
        let is_es = self.context.caps().glsl().es;
        self.context.polyfills(Feature::DualSource)
            && self.bindings.outputs.values().any(|place| is_es || place.index != 0)
    }

    /// Why the program must be translated, if it must.
    fn reason(
        &self,
        translation: &Translation,
        shaders: &[&Compiled],
        is_accepted: bool,
    ) -> Option<&'static str> {
        let (context, plan) = (self.context, &translation.plan);
        let mentions = |word: &str| shaders.iter().any(|shader| shader.text.contains(word));
        let matters = |feature: &Feature| match feature {
            // A driver may go beyond what GLSL ES 1.00 demands, and this one has.
            Feature::GeneralLoops | Feature::GeneralIndexing => false,
            // The locations may be those of `glBindAttribLocation`, or the translator's own choice.
            Feature::AttributeLocations => mentions("location") && plan.polyfills(*feature),
            _ => plan.polyfills(*feature),
        };
        let mut hidden = context.probed.extension_names().difference(context.caps().extension_names());
        Some(match () {
            _ if plan.rungs.keys().any(matters) || !plan.helpers.is_empty() => "it needs a polyfill",
            _ if !is_accepted => "the driver refuses it as written",
            _ if self.has_polyfilled_outputs() => "the driver can't bind its outputs",
            _ if mentions("GL_") && hidden.any(|name| mentions(name)) => "it names a hidden extension",
            // The translation lacks a branch for an extension that only the driver reads.
            _ if translation.warnings.iter().any(|it| it.kind == DiagnosticKind::Unsupported) => return None,
            _ if plan.workarounds.iter().any(|it| *it != Workaround::NoProgramBinaries) => {
                "it needs a workaround"
            }
            _ if context.settings.translate_all => "that is asked of every program",
            _ => return None,
        })
    }

    /// Leaves the program to the driver if that is as good as without glfit, and otherwise fails the link.
    fn give_up(&self, errors: Diagnostics, can_fall_back: bool) -> Result<Linked, Failure> {
        let (program, log) = (self.program, info_log(&errors.0));
        let is_hidden = |error: &Diagnostic| matches!(error.kind, DiagnosticKind::MissingFeature(feature) if self.context.probed.has(feature));
        if can_fall_back && !errors.errors().any(is_hidden) {
            let linked = self.as_written(None)?;
            let cause = errors.errors().next().map_or("", |error| &error.message);
            log::warn!(
                "program {program} goes to the driver as written, as glfit can't translate it: {cause}"
            );
            return Ok(linked);
        }
        log::warn!("program {program} can't be linked:\n{}", log.trim_end());
        // A shader that was never compiled makes the driver fail the link too.
        self.without_shaders(|| {
            raw::glAttachShader(program, self.context.group.mark());
            raw::glLinkProgram(program);
            raw::glDetachShader(program, self.context.group.mark());
        });
        Err(Some(log))
    }

    /// Only a program that glfit has `read` is cached: another may depend on state that it doesn't follow.
    fn as_written(&self, read: Option<(&Plan, &[&Compiled])>) -> Result<Linked, Failure> {
        let (context, program) = (self.context, self.program);
        if context.group.objects().bindings.get(&program).is_some_and(|it| it.are_disturbed) {
            self.bindings.apply(program, context.caps());
        }
        let link = || {
            raw::glLinkProgram(program);
            if raw::program_parameter(program, glow::LINK_STATUS) == 0 { Err(None) } else { Ok(()) }
        };
        let Some((plan, shaders)) = read else {
            return link().map(|()| Linked::unread(program, context.caps().profile()));
        };
        let texts: Vec<_> = shaders.iter().map(|shader| (shader.stage, &shader.text)).collect();
        self.through_cache(("as written", texts), link)?;
        let rungs = plan.rungs.iter().filter(|(_, rung)| rung.is_native()).map(|(a, b)| (*a, *b)).collect();
        let plan = Plan { rungs, views: plan.views, ..Plan::default() };
        Ok(Linked::AsWritten { name: program, plan, program: OnceLock::new() })
    }

    fn translated(
        &self,
        mut translation: Translation,
        sources: &[Source],
        options: &Options,
    ) -> Result<Program, Diagnostics> {
        self.context.group.objects().bindings.entry(self.program).or_default().are_disturbed = true;
        // The runtime knows only the interleaved mode.
        if let Some((names, mode)) = &self.bindings.feedback {
            translation.plan.link_steps.retain(|step| !matches!(step, LinkStep::CaptureVaryings { .. }));
            let names = names.iter().map(|name| translation.reflection.driver_name(name).into_owned());
            raw::capture_varyings(self.program, names, *mode);
        }
        let (shim, raw) = (&self.context.shim, self.raw());
        let link = |translation| self.without_shaders(|| shim.link_into(raw, translation, sources, options));
        if self.context.cache.is_none() {
            return link(translation);
        }
        let texts: Vec<_> = translation.shaders.iter().map(|shader| (shader.stage, &shader.text)).collect();
        let linked = self.through_cache(("translated", sources, texts), || link(translation.clone()))?;
        Ok(linked.unwrap_or_else(|| shim.adopt(Some(raw), translation)))
    }

    fn raw(&self) -> glow::Program {
        glow::NativeProgram(NonZeroU32::new(self.program).expect("0 is no program"))
    }

    /// Runs `link`, unless the cache has what it would make of `shaders`.
    fn through_cache<T, E>(
        &self,
        shaders: impl Hash,
        link: impl FnOnce() -> Result<T, E>,
    ) -> Result<Option<T>, E> {
        // The driver may refuse to link a program again, as during transform feedback, and leave its status
        // true. Its old binary mustn't then be saved for the new shaders.
        let is_unlinked = || raw::program_parameter(self.program, glow::LINK_STATUS) == 0;
        let Some(cache) = self.context.cache.as_ref().filter(|_| is_unlinked()) else {
            return link().map(Some);
        };
        let Bindings { attributes, outputs, feedback, .. } = &self.bindings;
        let identity = (shaders, attributes, outputs, feedback, self.options().separable);
        cache.load_or_link(&self.context.shim, self.raw(), identity, link)
    }

    /// Runs `work` with the app's shaders detached. Another program holds them meanwhile, since those
    /// that the app has deleted last only while they are attached.
    fn without_shaders<R>(&self, work: impl FnOnce() -> R) -> R {
        let holder = raw::glCreateProgram();
        let hand = |from, to| {
            for shader in &self.shaders {
                raw::glAttachShader(to, *shader);
                raw::glDetachShader(from, *shader);
            }
        };
        hand(self.program, holder);
        let result = work();
        hand(holder, self.program);
        raw::glDeleteProgram(holder);
        result
    }
}

/// Refuses the polyfills that must be told something for which this context's API has no call.
fn check_reach(translation: Translation) -> Result<Translation, Diagnostics> {
    let plan = &translation.plan;
    let message = if let Some(block) = plan.blocks.first() {
        format!("this context can't bind a buffer to the block `{}`", block.name)
    } else if plan.helpers.iter().any(|helper| helper.holds == Helper::TargetHeight) {
        "`origin_upper_left` needs the framebuffer's height, which this context can't tell".to_owned()
    } else {
        return Ok(translation);
    };
    Err(Diagnostic::error(DiagnosticKind::Unsupported, message)
        .note("only `glfit::Shim` can polyfill this")
        .into())
}
