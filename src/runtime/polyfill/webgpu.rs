//! Gives a WGSL program WebGPU's orientation, and the state that WebGPU has no switch for.
//!
//! WebGPU's first row is a picture's top; GL shows a window's first row at the bottom. So a picture
//! for the window is drawn as GL draws it, with `position` measured down from the window's height,
//! and one for a texture is turned over, which also reverses the winding of its triangles.

use crate::Feature;
use crate::caps::NEVER;
use crate::plan::Helper;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::restore::Restore;
use glow::HasContext;
use smallvec::SmallVec;

/// Orients the draw, until the result is dropped.
pub(crate) fn orient(job: Job<'_>) -> Option<Restore<impl FnMut()>> {
    if job.draws_to_window() {
        job.set(Helper::FlipY, 0.0);
        return None;
    }
    job.set(Helper::FlipY, 1.0);
    let front = job.integer(glow::FRONT_FACE);
    // SAFETY: a job's context is current.
    let set = move |front| unsafe { job.gl().front_face(front) };
    set(if front == glow::CCW { glow::CW } else { glow::CCW });
    Some(Restore(move || set(front)))
}

/// Replaces the app's clip control with the one that the shader is written for, until the result is
/// dropped. Depth then reaches the rasteriser unrounded, which reversed depth depends on.
pub(crate) fn control_clipping(job: Job<'_>) -> Option<Restore<impl FnMut()>> {
    if !job.driver.has(Feature::ClipControl) {
        return None;
    }
    let keeps_depth = job.has(Helper::ZeroToOneDepth);
    let wanted = [glow::LOWER_LEFT, if keeps_depth { glow::ZERO_TO_ONE } else { glow::NEGATIVE_ONE_TO_ONE }];
    let held = [glow::CLIP_ORIGIN, glow::CLIP_DEPTH_MODE].map(|name| job.integer(name));
    // The uniform follows the mode back too, since the app's next draw may be made without the shim.
    let set = move |[origin, depth]: [u32; 2]| {
        if held != wanted {
            // SAFETY: a job's context is current, and it has the call.
            unsafe { job.driver.calls.clip_control(origin, depth) };
        }
        job.set(Helper::ZeroToOneDepth, f32::from(depth == glow::ZERO_TO_ONE));
    };
    set(wanted);
    Some(Restore(move || set(held)))
}

/// Enables the shader's clip distances, and filtering across a cube map's edges, which OpenGL ES
/// always has, until the result is dropped.
pub(crate) fn enable_fixed_state(job: Job<'_>) -> SmallVec<[Restore<impl FnMut()>; 9]> {
    let distances =
        if job.driver.has(Feature::ClipDistance) { job.vertex_program().plan().clip_distances } else { 0 };
    let is_seamless = job.vertex_program().has_seamless_cubes && job.driver.at_least(150, NEVER);
    let seamless = is_seamless.then_some(glow::TEXTURE_CUBE_MAP_SEAMLESS);
    let capabilities = (glow::CLIP_DISTANCE0..).take(distances as usize).chain(seamless);
    capabilities.filter_map(move |capability| job.enable(capability)).collect()
}
