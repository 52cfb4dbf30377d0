//! Programs in Vulkan's GLSL, which mean what their SPIR-V does.

use super::{Translation, pipeline};
use crate::glsl::{Job, Problem, Program, overrides};
use crate::plan::Conventions;
use crate::vulkan::slots::Slots;
use crate::vulkan::{Pipeline, from_glsl};
use crate::{Caps, Diagnostics, Options};

/// Links and lowers the stages that `job` has compiled.
pub(super) fn finish(
    mut program: Program,
    mut job: Job,
    caps: &Caps,
    options: &Options,
) -> Result<Translation, Diagnostics> {
    overrides::check(&job.overrides, &options.overrides)?;
    let (mut stages, mut options) = (Pipeline::default(), options.clone());
    let mut link = || -> Result<Slots, Problem> {
        for at in 0..program.shaders.len() {
            let b = &mut program.builder(at);
            let declarations = from_glsl::declarations(b, &options)?;
            stages.add_stage(b, declarations, caps, &options)?;
        }
        let captured = options.feedback_varyings.iter().map(|name| stages.captured(&program, name));
        options.feedback_varyings = captured.collect::<Result<_, _>>()?;
        let mut slots = Slots::assign(stages.uses(), caps);
        stages.link(&mut program, &mut slots, caps, &options, &mut job.report).map(|()| slots)
    };
    let slots = link().map_err(|problem| job.report.add(problem));
    let program = (job.report.errors() == 0).then_some(program);
    let mut translation = pipeline::finish(program, job, caps, &options, Conventions::WebGpu)?;
    translation.reflection.resources = slots.map(Slots::into_resources).unwrap_or_default();
    stages.reflect(&mut translation.reflection, &mut translation.plan);
    Ok(translation)
}
