//! Lets a program with no colour output draw to a framebuffer that has colour buffers.

use crate::Feature;
use crate::caps::Limit;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::restore::Restore;
use glow::HasContext;
use smallvec::SmallVec;

/// Turns the colour buffers off until the result is dropped.
pub(crate) fn turn_colour_off(job: Job<'_>) -> Option<impl Sized> {
    let gl = job.gl();
    let (mut buffers, mut mask) = (SmallVec::<[u32; 8]>::new(), [false; 4]);
    // The colour mask is the last resort, since it may differ from one draw buffer to the next.
    if job.driver.has(Feature::DrawBuffers) {
        let count = job.driver.caps.limit(Limit::MaxDrawBuffers) as u32;
        buffers.extend((0..count).map(|index| job.integer(glow::DRAW_BUFFER0 + index)));
        buffers.truncate(buffers.iter().rposition(|buffer| *buffer != glow::NONE)? + 1);
        // SAFETY: a job's context is current, and it has the call.
        unsafe { gl.draw_buffers(&[glow::NONE]) };
    } else {
        mask = job.state.integers(job.driver, glow::COLOR_WRITEMASK).map(|channel| channel != 0);
        // SAFETY: a job's context is current.
        unsafe { gl.color_mask(false, false, false, false) };
    }
    // SAFETY: a job's context is current, and this is the state that it had.
    Some(Restore(move || unsafe {
        if buffers.is_empty() {
            gl.color_mask(mask[0], mask[1], mask[2], mask[3])
        } else {
            gl.draw_buffers(&buffers)
        }
    }))
}
