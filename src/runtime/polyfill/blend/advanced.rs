//! Advanced blend equations on a context that lacks them. A variant of the program reads the destination and blends.

use super::dual_source::uses_alpha_before_blending;
use crate::plan::Merge;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::restore::Restore;
use crate::runtime::{AppState, DrawError, Driver};
use crate::{Feature, Polyfill};

/// The equations that the driver holds while the app's is an advanced one. Any others show that the app has since set its
/// own without the shim.
pub(crate) const PLACEHOLDER: [u32; 2] = [glow::FUNC_REVERSE_SUBTRACT, glow::FUNC_SUBTRACT];

/// The app's equation, if it is an advanced one that the driver lacks.
pub(crate) fn held(driver: &Driver, state: &dyn AppState) -> Option<u32> {
    let drivers = || {
        [glow::BLEND_EQUATION_RGB, glow::BLEND_EQUATION_ALPHA].map(|it| state.integers(driver, it)[0] as u32)
    };
    let held = &driver.store.advanced_equation;
    held.set(held.get().filter(|_| drivers() == PLACEHOLDER));
    held.get()
}

/// Whether the shader blends the job's draw in this way, so that the blender mustn't.
pub(crate) fn is_in_shader(job: Job) -> bool {
    matches!(job.driver.store.supplied.get().shaders.merge, Some(Merge::Advanced(_)))
}

/// Has the draw take the variant for the app's equation, if it needs one, until the result is dropped.
pub(crate) fn begin(job: Job<'_>) -> Result<Option<Restore<impl FnMut()>>, DrawError> {
    let Some(equation) = held(job.driver, job.state).filter(|_| job.enabled(glow::BLEND)) else {
        return Ok(None);
    };
    let refuse = |cause| Err(DrawError::Unsupported { feature: Feature::AdvancedBlending, cause });
    let (cell, before) = (&job.driver.store.supplied, job.driver.store.supplied.get());
    if !job.fragment_program().plan().blend_equations.contains(&equation) {
        return Err(DrawError::Invalid(
            "the fragment shader has no `blend_support` qualifier for the blend equation",
        ));
    } else if job.has_several_colour_buffers() {
        return Err(DrawError::Invalid("an advanced blend equation takes only one draw buffer"));
    } else if job.colour_buffer(0).is_none_or(|it| it.attachment.format.is_integer())
        || job.driver.is_desktop() && job.enabled(glow::COLOR_LOGIC_OP)
    {
        return Ok(None);
    } else if before.shaders.merge.is_some() {
        return refuse("the shader already stands in for other state of the colour buffer");
    } else if uses_alpha_before_blending(job) {
        return refuse(
            "smoothing, the alpha test, alpha-to-coverage or alpha-to-one would get the blended alpha",
        );
    }
    job.uses(Polyfill::FetchedBlending);
    let mut supplied = before;
    supplied.shaders.merge = Some(Merge::Advanced(equation));
    cell.set(supplied);
    Ok(Some(Restore(move || cell.set(before))))
}
