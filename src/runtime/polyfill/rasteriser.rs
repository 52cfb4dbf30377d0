//! The rasteriser's state that a shader must be told about when it does the rasteriser's work: which
//! clip distances are enabled, and the height from which `origin_upper_left` counts.

use crate::Feature;
use crate::caps::Limit;
use crate::plan::{Conventions, Helper};
use crate::runtime::draw::job::Job;
use crate::runtime::{DrawError, Shim};
use glow::HasContext;

impl Shim {
    /// As `glEnable` or `glDisable` of `GL_CLIP_DISTANCE0 + index`, on any rung.
    pub fn set_clip_distance(&self, index: u32, is_enabled: bool) -> Result<(), DrawError> {
        if i64::from(index) >= self.caps().limit(Limit::MaxClipDistances).min(u32::BITS.into()) {
            return Err(DrawError::Invalid("the index must be below `GL_MAX_CLIP_DISTANCES`"));
        }
        self.clip_enables.set(self.clip_enables.get() & !(1 << index) | u32::from(is_enabled) << index);
        // The same switches govern `gl_ClipVertex`.
        let has_plane = self.driver.has(Feature::FixedFunction)
            && i64::from(index) < self.caps().limit(Limit::MaxClipPlanes);
        if self.driver.has(Feature::ClipDistance) || has_plane {
            let (gl, capability) = (self.gl(), glow::CLIP_DISTANCE0 + index);
            // SAFETY: a shim's context is current.
            unsafe { if is_enabled { gl.enable(capability) } else { gl.disable(capability) } }
        }
        Ok(())
    }
}

pub(crate) fn describe(shim: &Shim, job: Job) -> Result<(), DrawError> {
    let plan = job.program.plan();
    for helper in &plan.helpers {
        match helper.holds {
            Helper::ClipEnables(group) => {
                let four = shim.clip_enables.get().unbounded_shr(4 * group);
                job.set(Helper::ClipEnables(group), [0, 1, 2, 3].map(|bit| (four >> bit & 1) as f32));
            }
            Helper::TargetHeight if plan.conventions == Conventions::Gl => {
                let (window, target) = (shim.window.get(), job.state.draw_framebuffer(job.driver));
                if target.is_some() && target != window.framebuffer {
                    let cause =
                        "the framebuffer's height is unknown; give the framebuffer to `Shim::set_window`";
                    return Err(DrawError::Unsupported { feature: Feature::FragCoordConventions, cause });
                }
                job.set(Helper::TargetHeight, window.height.ok_or(DrawError::UnknownWindowHeight)? as f32);
            }
            _ => {}
        }
    }
    Ok(())
}
