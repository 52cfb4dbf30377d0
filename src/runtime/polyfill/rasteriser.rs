//! The rasteriser's state that a shader must be told about when it does the rasteriser's work.

use crate::Feature;
use crate::plan::{Conventions, Helper};
use crate::runtime::DrawError;
use crate::runtime::draw::job::Job;

pub(crate) fn tell_clip_enables(job: Job, group: u32) {
    let four = job.driver.store.clip_enables.get().unbounded_shr(4 * group);
    job.set(Helper::ClipEnables(group), [0, 1, 2, 3].map(|bit| (four >> bit & 1) as f32));
}

pub(crate) fn check_filled(job: Job) -> Result<(), DrawError> {
    let has_polygons = job.makes_primitives() || job.draw.mode > glow::LINE_STRIP;
    let is_open = |mode: &u32| matches!(*mode, glow::LINE | glow::POINT);
    if job.outlines().is_some() || has_polygons && job.polygon_modes().iter().any(is_open) {
        let cause = "polygons are drawn as lines or points, which don't tell whether all of one is outside";
        return Err(DrawError::Unsupported { feature: Feature::CullDistance, cause });
    }
    Ok(())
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
    if job.has(Helper::OutlineFaces) {
        let culled =
            if job.enabled(glow::CULL_FACE) { job.integer(glow::CULL_FACE_MODE) } else { glow::NONE };
        let [front, back] =
            [glow::FRONT, glow::BACK].map(|face| f32::from(culled == face || culled == glow::FRONT_AND_BACK));
        let winding = if job.integer(glow::FRONT_FACE) == glow::CCW { 1.0 } else { -1.0 };
        job.set(Helper::OutlineFaces, [winding, front, back, if job.first_provokes() { 0.0 } else { 2.0 }]);
        job.set(
            Helper::OutlineOffset,
            if supplied.offsets_outlines { outline_offset(job) } else { [0.0; 4] },
        );
    }
    if job.has(Helper::BlendConstant) {
        job.set(Helper::BlendConstant, job.state.floats(job.driver, glow::BLEND_COLOR));
    }
}

/// Equation 3.13 of OpenGL 3.3, before the viewport's transformation.
fn outline_offset(job: Job) -> [f32; 4] {
    let floats = |name| job.state.floats(job.driver, name);
    let ([factor, ..], [units, ..]) =
        (floats(glow::POLYGON_OFFSET_FACTOR), floats(glow::POLYGON_OFFSET_UNITS));
    let ([near, far, ..], [.., width, height]) = (floats(glow::DEPTH_RANGE), floats(glow::VIEWPORT));
    let bits = super::depth::depth_format(job).map_or(24, |format| format.depth_bits.min(24));
    let (range, step) = (far - near, (-f32::from(bits)).exp2());
    // A step of 24 bits may be lost in a float's rounding, where the driver's own offset never is.
    let constant = if range == 0.0 { 0.0 } else { 2.0 * units * step.max(f32::EPSILON) / range };
    [2.0 * factor / width * range.signum(), 2.0 * factor / height * range.signum(), constant, 0.0]
}
