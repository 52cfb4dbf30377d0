//! Tells a program, before each draw, what its polyfills of texture functions must know of the textures.

use crate::plan::{TextureFact, Variant};
use crate::runtime::draw::job::Job;
use crate::runtime::program::variants::Variants;
use crate::runtime::state::texture_info::SEAMLESS;
use crate::runtime::{DrawError, Program};
use glow::HasContext;

pub(crate) fn refresh(job: Job, program: &Program) -> Result<(), DrawError> {
    let Job { driver, state, .. } = job;
    for (used, [sampler, uniform]) in program.plan().textures.iter().zip(&program.texture_locations) {
        let Some(sampler) = sampler else { continue };
        let unit = match state.uniforms_changed(program.raw) {
            true => state.sampler_unit(driver, program.raw, sampler),
            false => program.uniforms(driver).sampler_unit(driver, &used.sampler),
        };
        let padded = |[x, y, z]: [f32; 3]| [x, y, z, 0.0];
        let [x, y, z, w] = match (used.fact, driver.store.sampling.fact(unit, used.fact)) {
            (_, Some(value)) => value,
            (TextureFact::CubeEdges, _) if program.has_seamless_cubes && driver.at_least(150, 300) => {
                padded(SEAMLESS)
            }
            _ => padded(state.texture_fact(driver, unit, used)?),
        };
        if uniform.is_some() {
            job.select(program);
            // SAFETY: a job's context is current, and the program takes its uniforms.
            unsafe { job.gl().uniform_4_f32(uniform.as_ref(), x, y, z, w) };
        }
    }
    Ok(())
}

/// Only the app's own program can write to its feedback buffers, and that samples as the driver does.
pub(crate) fn check_capture(job: Job, variants: &mut Variants) -> Result<(), DrawError> {
    let sampling = &job.driver.store.sampling;
    if sampling.needs_variant() && job.is_feedback_running() {
        let variant = Variant { sampling: sampling.variant.get(), ..Variant::default() };
        if variants.get_or_link(job.driver, job.programs[0], variant)?.program.plan().samples_for_vertices {
            let cause = "transform feedback is active, and the vertices depend on a sampler's state that the driver lacks";
            return Err(DrawError::Variant(cause.into()));
        }
    }
    Ok(())
}
