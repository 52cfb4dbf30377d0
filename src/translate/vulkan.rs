//! Programs in Vulkan's model of a pipeline.

use super::{Translation, pipeline};
use crate::glsl::{Builder, Job, Problem, Program, overrides};
use crate::plan::Conventions;
use crate::vulkan::slots::Slots;
use crate::vulkan::{Declarations, Pipeline, from_glsl};
use crate::{Caps, Diagnostics, Options};

/// Links and lowers the stages that `job` has compiled from Vulkan's GLSL, which mean what their SPIR-V does.
pub(super) fn finish(
    program: Program,
    job: Job,
    caps: &Caps,
    options: &Options,
) -> Result<Translation, Diagnostics> {
    overrides::check(&job.overrides, &options.overrides)?;
    link(program, job, caps, options, |b| from_glsl::declarations(b, options))
}

/// Links and lowers `program`, given the `declarations` of each stage in turn.
pub(super) fn link(
    mut program: Program,
    mut job: Job,
    caps: &Caps,
    options: &Options,
    mut declarations: impl FnMut(&mut Builder) -> Result<Declarations, Problem>,
) -> Result<Translation, Diagnostics> {
    let (mut stages, mut options) = (Pipeline::default(), options.clone());
    let is_sound = job.report.errors() == 0;
    let link = || -> Result<Slots, Problem> {
        for at in 0..program.shaders.len() {
            let b = &mut program.builder(at);
            let declarations = declarations(b)?;
            stages.add_stage(b, declarations, caps, &options)?;
        }
        let captured = options.feedback_varyings.iter().map(|name| stages.captured(&program, name));
        options.feedback_varyings = captured.collect::<Result<_, _>>()?;
        stages.link(&mut program, caps, &options, &mut job.report)
    };
    let slots = is_sound.then(link).and_then(|linked| linked.map_err(|problem| job.report.add(problem)).ok());
    let program = (job.report.errors() == 0).then_some(program);
    let mut translation = pipeline::finish(program, job, caps, &options, Conventions::WebGpu)?;
    translation.reflection.resources = slots.map(Slots::into_resources).unwrap_or_default();
    stages.reflect(&mut translation.reflection, &mut translation.plan);
    Ok(translation)
}
