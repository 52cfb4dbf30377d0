//! From sources and capabilities to GLSL that the target accepts. Nothing here calls GL.

mod includes;
mod inputs;
mod limits;
#[cfg(feature = "wgsl")]
mod modules;
pub(crate) mod pipeline;
pub(crate) mod quote;
#[cfg(test)]
mod round_trip;
mod unread;
mod vulkan;

pub(crate) use {includes::noting_includes, inputs::Inputs};

use crate::plan::{Obstacle, Pass, Variant};
use crate::{Caps, Code, Diagnostic, DiagnosticKind, Diagnostics, Options, Plan, Reflection, Source, Stage};
use crate::{Feature, Polyfill, Rung, Severity};
use serde::{Deserialize, Serialize};

/// A program, fitted to a target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Translation {
    /// One shader for each stage, in pipeline order.
    pub shaders: Vec<TranslatedShader>,
    /// The program's interface.
    pub reflection: Reflection,
    /// How each feature is provided, and what the runtime must do for it.
    pub plan: Plan,
    /// What was accepted although the specification refuses it.
    pub warnings: Vec<Diagnostic>,
    /// What its variants are made from, if it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) inputs: Option<Box<Inputs>>,
    /// A compute shader that the target can't run, compiled for the processor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) kernel: Option<Box<crate::compute::Kernel>>,
}

impl Translation {
    /// One pass for each target of a compute shader that runs as draws.
    fn kernel_passes(&self) -> impl Iterator<Item = Variant> {
        let ways = self.plan.kernel.iter().flat_map(|kernel| kernel.ways.iter().zip(0..));
        let order = std::array::from_fn(|axis| Some(axis as u8));
        ways.flat_map(move |(own, way)| {
            let pass = move |target| Pass::Kernel { way, target, order };
            (0..own.targets.len() as u8)
                .map(move |target| Variant { pass: pass(target), ..Variant::default() })
        })
    }

    /// Leaves a compute shader to the processor if it uses what the target's other stages lack, such as 16-bit integers.
    fn try_kernel_pass(&mut self, caps: &Caps) {
        let (Some(variant), Some(inputs)) = (self.kernel_passes().next(), &self.inputs) else { return };
        let Err(Diagnostics(diagnostics)) = inputs.translate(caps, variant) else { return };
        let (plan, error) =
            (&mut self.plan, diagnostics.into_iter().find(|it| it.severity == Severity::Error));
        if let Some((kernel, error)) = plan.kernel.take().zip(error) {
            let origin = error.location.map(|it| (it.file, it.line));
            plan.obstacles.push(Obstacle { polyfill: kernel.ways[0].rung, cause: error.message, origin });
        }
        plan.rungs.insert(Feature::Compute, Rung::Polyfill(Polyfill::CpuKernel));
        plan.fallbacks.retain(|it| !it.supplies().contains(&Feature::Compute));
    }

    /// The shaders of the passes that draw in this program's place, if it has a stage that `caps` lacks.
    #[cfg(feature = "suite")]
    pub(crate) fn shaders_of_passes(&self, caps: &Caps) -> Result<Vec<TranslatedShader>, Diagnostics> {
        if let Some(inputs) = self.inputs.as_ref().filter(|_| self.plan.kernel.is_some()) {
            let passes = self.kernel_passes().map(|variant| Ok(inputs.translate(caps, variant)?.shaders));
            return passes.collect::<Result<Vec<_>, _>>().map(|it| it.concat());
        }
        let Some(inputs) = self.inputs.as_ref().filter(|_| self.plan.has_passes()) else {
            return Ok(Vec::new());
        };
        let mut passes = Vec::from_iter(self.plan.tessellation.iter().flat_map(|it| it.passes()));
        passes.push(Pass::Rasterise { is_listed: false });
        if let Some(replay) = &self.plan.replay {
            passes.extend(
                (0..).zip(crate::plan::planes(replay.record_texels)).map(|(plane, _)| Pass::Capture(plane)),
            );
            passes.extend(replay.geometry.iter().filter(|it| it.strips.is_none()).map(|_| Pass::Count));
            passes.push(Pass::Rasterise { is_listed: true });
        }
        let shader =
            |pass| Ok(inputs.translate(caps, Variant { pass, ..Variant::default() })?.shaders.remove(0));
        passes.into_iter().map(shader).collect()
    }

    /// Refuses what the target lacks of the stages before a polyfilled evaluation shader, whose code only passes have.
    fn check_patch_passes(&self, caps: &Caps) -> Result<(), Diagnostics> {
        let (Some(tessellation), Some(inputs)) = (&self.plan.tessellation, &self.inputs) else {
            return Ok(());
        };
        let of_control = tessellation.passes().find(|pass| matches!(pass, Pass::Control(..)));
        let check = |pass| inputs.translate(caps, Variant { pass, ..Variant::default() }).map(drop);
        [Pass::PatchVertices(0)].into_iter().chain(of_control).try_for_each(check)
    }
}

/// The GLSL of one stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TranslatedShader {
    /// The stage.
    pub stage: Stage,
    /// The text for `glShaderSource`.
    pub text: String,
    /// The names of the author's files.
    files: Vec<String>,
    /// For each line of the text, an index into `files` and a line there.
    lines: Vec<Option<(usize, u32)>>,
}

impl TranslatedShader {
    /// The file and line of the author's that `line` of the text, counted from 1, came from.
    pub fn origin(&self, line: u32) -> Option<(&str, u32)> {
        let (file, line) = (*self.lines.get((line as usize).checked_sub(1)?)?)?;
        Some((self.files.get(file)?, line))
    }
}

/// Translates the sources of one program for `caps`.
pub fn translate(sources: &[Source], caps: &Caps, options: &Options) -> Result<Translation, Diagnostics> {
    let (translation, includes) = noting_includes(options, |options| fit(sources, caps, options));
    let mut translation = translation?;
    translation.inputs =
        translation.plan.has_variants.then(|| Inputs::new(sources, options, includes).into());
    translation.try_kernel_pass(caps);
    translation.check_patch_passes(caps)?;
    Ok(translation)
}

fn fit(sources: &[Source], caps: &Caps, options: &Options) -> Result<Translation, Diagnostics> {
    let is_glsl = |source: &Source| matches!(source.code, Code::Glsl(..));
    let Some(module) = sources.iter().find(|source| !is_glsl(source)) else {
        return pipeline::fit(sources, caps, options);
    };
    if let Some(glsl) = sources.iter().find(|source| is_glsl(source)) {
        let message = format!("`{}` is GLSL and `{}` isn't", glsl.name, module.name);
        let note = "a program is all GLSL, or all WGSL and SPIR-V, because their coordinates differ";
        return Err(Diagnostic::error(DiagnosticKind::Link, message).note(note).into());
    }
    let module = sources.iter().find(|source| matches!(source.code, Code::SpirV(_))).unwrap_or(module);
    match module.code {
        #[cfg(feature = "wgsl")]
        Code::Wgsl(_) => modules::translate(sources, caps, options),
        #[cfg(feature = "spirv")]
        _ => modules::translate(sources, caps, options),
        #[cfg(not(feature = "spirv"))]
        _ => Err(lacks_reader(module)),
    }
}

/// Checks one GLSL shader alone, as `glCompileShader` does, and returns the warnings.
///
/// There is no target, so every extension that glfit knows is there. The shader needs no `main`.
pub fn check(source: &Source, options: &Options) -> Result<Vec<Diagnostic>, Diagnostics> {
    match source.code {
        Code::Glsl(stage, _) => {
            pipeline::check(stage, source, &Caps::minimum(crate::caps::GlslVersion::desktop(460)), options)
        }
        #[cfg(feature = "spirv")]
        Code::SpirV(ref bytes) => modules::check(&source.name, bytes).map(|()| Vec::new()),
        _ => entry_points(source).map(|_| Vec::new()),
    }
}

/// The stage and name of each entry point of a WGSL or SPIR-V module. GLSL has none to choose from.
pub fn entry_points(source: &Source) -> Result<Vec<(Stage, String)>, Diagnostics> {
    match &source.code {
        Code::Glsl(..) => Ok(Vec::new()),
        #[cfg(feature = "spirv")]
        Code::SpirV(_) => modules::entry_points(source),
        #[cfg(feature = "wgsl")]
        Code::Wgsl(_) => modules::entry_points(source),
        #[cfg(not(feature = "spirv"))]
        _ => Err(lacks_reader(source)),
    }
}

#[cfg(not(feature = "spirv"))]
fn lacks_reader(module: &Source) -> Diagnostics {
    let feature = if matches!(module.code, Code::SpirV(_)) { "spirv" } else { "wgsl" };
    Diagnostic::error(DiagnosticKind::Unsupported, format!("`{}` isn't GLSL", module.name))
        .note(format!("this build of glfit lacks the cargo feature `{feature}`"))
        .into()
}

/// Runs `work`, which may translate, with the stack that that needs. Under `glfit run`, the thread is that of an app
/// which knows nothing of glfit, and may have far less.
pub(crate) fn with_stack<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(all(feature = "intercept", target_os = "linux"))]
    let work = || stacker::maybe_grow(2 << 20, 4 << 20, work);
    work()
}
