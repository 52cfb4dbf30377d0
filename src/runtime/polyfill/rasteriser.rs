//! The rasteriser's state that a shader must be told about when it does the rasteriser's work.

use crate::Feature;
use crate::plan::{Conventions, Helper};
use crate::runtime::DrawError;
use crate::runtime::draw::job::Job;

pub(crate) fn tell_clip_enables(job: Job, group: u32) {
    let four = job.driver.store.clip_enables.get().unbounded_shr(4 * group);
    job.set(Helper::ClipEnables(group), [0, 1, 2, 3].map(|bit| (four >> bit & 1) as f32));
}

/// Gives the shaders the height from which they count rows downwards.
pub(crate) fn tell_height(job: Job) -> Result<(), DrawError> {
    let height = if !job.has(Helper::TargetHeight) {
        return Ok(());
    } else if job.draws_to_window() {
        job.driver.store.window.get().height.ok_or(DrawError::UnknownWindowHeight)?
    } else if job.fragment_program().plan().conventions == Conventions::WebGpu {
        // The picture is turned over instead.
        return Ok(());
    } else {
        let cause = "the framebuffer's height is unknown; give the framebuffer to `Shim::set_window`, or its \
                     textures' sizes to `Shim::set_texture_size`";
        let unknown = DrawError::Unsupported { feature: Feature::FragCoordConventions, cause };
        job.state.framebuffer_size(job.driver).ok_or(unknown)?[1]
    };
    job.set(Helper::TargetHeight, height as f32);
    Ok(())
}

pub(crate) fn tell_supplied_state(job: Job) {
    let supplied = job.driver.store.supplied.get();
    job.set(Helper::PointSize, supplied.point_size);
    job.set(Helper::InstancesDone, supplied.instances_done as i32);
    if job.has(Helper::BlendConstant) {
        job.set(Helper::BlendConstant, job.state.floats(job.driver, glow::BLEND_COLOR));
    }
}
