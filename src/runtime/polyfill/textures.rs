//! Tells a program, before each draw, what its polyfills of texture functions must know of the textures.

use crate::plan::TextureFact;
use crate::runtime::draw::job::Job;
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
        let [x, y, z] = match used.fact {
            TextureFact::CubeEdges if program.has_seamless_cubes && driver.at_least(150, 300) => SEAMLESS,
            _ => state.texture_fact(driver, unit, used)?,
        };
        if uniform.is_some() {
            job.select(program);
            // SAFETY: a job's context is current, and the program takes its uniforms.
            unsafe { job.gl().uniform_4_f32(uniform.as_ref(), x, y, z, 0.0) };
        }
    }
    Ok(())
}
