//! Conditional rendering, which discards a dispatch as it does a draw (OpenGL 4.6, sections 2.4 and 10.9).
//!
//! GL has no query of it. So a pixel of glfit's is cleared, and is read to see whether that happened.

use super::pixels::{Direction, tighten};
use crate::Feature;
use crate::runtime::DrawError;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::restore::Restore;
use glow::HasContext;

/// A framebuffer of one pixel.
#[derive(Default)]
pub(super) struct Witness(Option<glow::Framebuffer>);

impl Witness {
    pub fn sees_discard(&mut self, job: Job) -> Result<bool, DrawError> {
        let driver = job.driver;
        let has_conditions = || driver.is_desktop() || driver.lists("GL_NV_conditional_render");
        if !driver.store.is_conditional.get().unwrap_or_else(has_conditions) {
            return Ok(false);
        }
        let _state = (self.bind(job)?, tighten(job, Direction::Pack), let_clears_through(job));
        let (gl, [format, ty]) = (job.gl(), [glow::RGBA, glow::UNSIGNED_BYTE]);
        let read = || {
            let mut pixel = [0; 4];
            // SAFETY: a job's context is current, and the array has room for a pixel.
            unsafe { gl.read_pixels(0, 0, 1, 1, format, ty, glow::PixelPackData::Slice(Some(&mut pixel))) };
            pixel[0]
        };
        let before = read();
        // SAFETY: a job's context is current.
        unsafe { gl.clear_buffer_f32_slice(glow::COLOR, 0, &[f32::from(before < 128); 4]) };
        Ok(read() == before)
    }

    fn bind<'a>(&mut self, job: Job<'a>) -> Result<impl Sized + use<'a>, DrawError> {
        use glow::*;
        let (gl, driver) = (job.gl(), job.driver);
        let [draw, read] = [DRAW_FRAMEBUFFER_BINDING, READ_FRAMEBUFFER_BINDING].map(|it| driver.bound(it));
        let colour = self.0.is_none().then(|| driver.create()).transpose()?;
        // SAFETY: a job's context is current, and has framebuffers since it has conditional rendering.
        unsafe {
            gl.bind_framebuffer(FRAMEBUFFER, Some(driver.get_or_create(&mut self.0)?));
            if colour.is_some() {
                let apps = job.state.renderbuffer(driver);
                gl.bind_renderbuffer(RENDERBUFFER, colour);
                gl.renderbuffer_storage(RENDERBUFFER, RGBA8, 1, 1);
                gl.bind_renderbuffer(RENDERBUFFER, apps);
                gl.framebuffer_renderbuffer(FRAMEBUFFER, COLOR_ATTACHMENT0, RENDERBUFFER, colour);
            }
            Ok(Restore(move || {
                gl.bind_framebuffer(DRAW_FRAMEBUFFER, draw);
                gl.bind_framebuffer(READ_FRAMEBUFFER, read);
            }))
        }
    }
}

/// Sets aside whatever else would stop a clear of the first draw buffer, until the result is dropped.
fn let_clears_through(job: Job) -> impl Sized {
    let (gl, driver) = (job.gl(), job.driver);
    let [scissors, discards, blends] =
        [glow::SCISSOR_TEST, glow::RASTERIZER_DISCARD, glow::BLEND].map(|it| job.enabled(it));
    let mask = job.state.integers(driver, glow::COLOR_WRITEMASK).map(|channel| channel != 0);
    // SAFETY: a job's context is current, and has the indexed calls where they are made.
    let set = move |is_apps: bool, mask: [bool; 4]| unsafe {
        let switch = |name| if is_apps { gl.enable(name) } else { gl.disable(name) };
        discards.then(|| switch(glow::RASTERIZER_DISCARD));
        match (scissors, driver.has(Feature::ViewportArray)) {
            (false, _) => {}
            (true, false) => switch(glow::SCISSOR_TEST),
            (true, true) if is_apps => gl.enable_draw_buffer(glow::SCISSOR_TEST, 0),
            (true, true) => gl.disable_draw_buffer(glow::SCISSOR_TEST, 0),
        }
        if driver.at_least(130, 320) || driver.has(Feature::IndexedBlending) {
            driver.calls.set_first_buffer(gl, blends, mask);
        } else {
            gl.color_mask(mask[0], mask[1], mask[2], mask[3]);
        }
    };
    set(false, [true; 4]);
    Restore(move || set(true, mask))
}
