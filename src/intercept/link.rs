//! `glLinkProgram`: decides whether a program goes to the driver as written or translated, and links it.
//!
//! Either way it is linked in the app's own program object, so every call that takes a program or a
//! uniform's location works on it unchanged.

use super::context::{Context, Invalid};
use super::dispatch::{POLYFILLING, TRANSLATING, guarded};
use super::interface::Interface;
use super::raw;
use super::shader::{Compiled, SHADER_TYPES, info_log, is_accepted_by_driver};
use crate::caps::{Limit, Profile, Workaround};
use crate::plan::{Helper, LinkStep};
use crate::{
    Diagnostic, DiagnosticKind, Diagnostics, Feature, Options, OutputLocation, Plan, Program, Rung, Source,
    Translation, translate,
};
use std::collections::BTreeMap;
use std::hash::Hash;
use std::num::NonZeroU32;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// What the app has set on a program for its next link.
#[derive(Clone, Default)]
pub struct Bindings {
    attributes: BTreeMap<String, u32>,
    outputs: BTreeMap<String, OutputLocation>,
    /// The varyings to capture, and the buffer mode.
    feedback: Option<(Vec<String>, u32)>,
    /// Whether a translation may have replaced these in the driver.
    are_disturbed: bool,
}

/// A program that has been linked.
pub enum Linked {
    /// The runtime's record is made when a draw first needs it.
    AsWritten {
        name: u32,
        plan: Plan,
        program: OnceLock<Program>,
    },
    Translated {
        program: Program,
        interface: Interface,
    },
}

impl Linked {
    /// A program of which nothing is known.
    pub fn unread(name: u32, profile: Profile) -> Self {
        let fixed = (profile == Profile::Compatibility).then_some((Feature::FixedFunction, Rung::Core));
        let plan = Plan { rungs: fixed.into_iter().collect(), ..Plan::default() };
        Self::AsWritten { name, plan, program: OnceLock::new() }
    }

    pub fn translated(program: Program) -> Self {
        TRANSLATING.raise();
        if !program.is_plain() {
            POLYFILLING.raise();
        }
        Self::Translated { interface: Interface::of(&program), program }
    }

    pub fn name(&self) -> u32 {
        match self {
            Self::AsWritten { name, .. } => *name,
            Self::Translated { program, .. } => program.raw().0.get(),
        }
    }

    /// The program, if its draws need a polyfill.
    pub fn polyfilled(&self) -> Option<&Program> {
        match self {
            Self::Translated { program, .. } if !program.is_plain() => Some(program),
            _ => None,
        }
    }

    pub fn program(&self, context: &Context) -> &Program {
        match self {
            Self::Translated { program, .. } => program,
            Self::AsWritten { name, plan, program } => program.get_or_init(|| {
                let (shaders, reflection, warnings) = Default::default();
                let translation = Translation { shaders, reflection, plan: plan.clone(), warnings };
                context.shim.adopt(NonZeroU32::new(*name).map(glow::NativeProgram), translation)
            }),
        }
    }
}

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
        if raw::glIsProgram(program) == 0 {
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

    /// Records a binding that the driver has been given, unless it will have refused it.
    fn bind(&self, program: u32, is_valid: bool, change: impl FnOnce(&mut Bindings)) {
        if is_valid && raw::glIsProgram(program) != 0 {
            change(self.group.objects().bindings.entry(program).or_default());
        }
    }

    /// Follows `glBindAttribLocation`.
    pub fn bound_attribute(&self, program: u32, location: u32, name: &str) {
        let is_valid =
            i64::from(location) < self.caps().limit(Limit::MaxVertexAttribs) && !name.starts_with("gl_");
        self.bind(program, is_valid, |bindings| _ = bindings.attributes.insert(name.into(), location));
    }

    /// Follows `glTransformFeedbackVaryings`.
    pub fn bound_varyings(&self, program: u32, names: Vec<String>, mode: u32) {
        let is_valid = matches!(mode, glow::INTERLEAVED_ATTRIBS | glow::SEPARATE_ATTRIBS);
        self.bind(program, is_valid, |bindings| bindings.feedback = Some((names, mode)));
    }

    /// `glBindFragDataLocation` and its indexed form.
    pub fn bind_output(&self, program: u32, place: OutputLocation, name: &str, forward: impl FnOnce()) {
        let limit = if place.index == 0 { Limit::MaxDrawBuffers } else { Limit::MaxDualSourceDrawBuffers };
        let is_in_range = place.index <= 1 && i64::from(place.location) < self.caps().limit(limit);
        let is_valid = is_in_range && !name.starts_with("gl_");
        if !self.polyfills(Feature::DualSource) {
            forward();
        } else if raw::glIsProgram(program) == 0 {
            // This raises the error for a name that is no program's.
            raw::program_parameter(program, glow::LINK_STATUS);
        } else if !is_valid {
            self.raise(if name.starts_with("gl_") { Invalid::Operation } else { Invalid::Value });
        } else if place.index == 0 && self.caps().glsl().at_least(130, crate::caps::NEVER) {
            raw::with_text(name, |name| raw::glBindFragDataLocation(program, place.location, name));
        }
        let name = name.strip_suffix("[0]").unwrap_or(name);
        self.bind(program, is_valid, |bindings| _ = bindings.outputs.insert(name.into(), place));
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
        let plan = translation.plan.to_string().trim_end().replace('\n', "; ");
        match self.translated(translation, &sources, &options) {
            Ok(linked) => {
                let colon = if plan.is_empty() { "" } else { ": " };
                log::info!("program {program} is translated, as {reason}{colon}{plan}");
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
            _ if plan.workarounds.iter().any(|it| *it != Workaround::NoProgramBinaries) => {
                "it needs a workaround"
            }
            _ if self.has_polyfilled_outputs() => "the driver can't bind its outputs",
            _ if mentions("GL_") && hidden.any(|name| mentions(name)) => "it names a hidden extension",
            _ if context.settings.translate_all => "every program is to be",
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
            self.bind_again();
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

    /// Gives the driver the app's own bindings again.
    fn bind_again(&self) {
        let (program, caps) = (self.program, self.context.caps());
        for (name, location) in &self.bindings.attributes {
            raw::with_text(name, |name| raw::glBindAttribLocation(program, *location, name));
        }
        // No translation binds an output in OpenGL ES.
        for (name, place) in self.bindings.outputs.iter().filter(|_| !caps.glsl().es) {
            raw::with_text(name, |name| match caps.has(Feature::DualSource) {
                true => raw::glBindFragDataLocationIndexed(program, place.location, place.index, name),
                false => raw::glBindFragDataLocation(program, place.location, name),
            });
        }
        if let Some((names, mode)) = &self.bindings.feedback {
            raw::capture_varyings(program, names.iter().cloned(), *mode);
        }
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

/// Writes a program's shaders, as `PROCESS-LINK-programNAME[-N][.glfit].vert` and so on.
fn dump(
    folder: &Path,
    program: u32,
    shaders: &[&Compiled],
    translation: Option<&Translation>,
) -> std::io::Result<()> {
    static LINKS: AtomicU32 = AtomicU32::new(1);
    let stem = format!("{}-{:04}-program{program}", std::process::id(), LINKS.fetch_add(1, Relaxed));
    std::fs::create_dir_all(folder)?;
    for (position, shader) in shaders.iter().enumerate() {
        let earlier = shaders[..position].iter().filter(|other| other.stage == shader.stage).count();
        let number = if earlier == 0 { String::new() } else { format!("-{}", earlier + 1) };
        std::fs::write(folder.join(format!("{stem}{number}.{}", shader.stage.extension())), &shader.text)?;
    }
    for shader in translation.iter().flat_map(|translation| &translation.shaders) {
        std::fs::write(folder.join(format!("{stem}.glfit.{}", shader.stage.extension())), &shader.text)?;
    }
    Ok(())
}
