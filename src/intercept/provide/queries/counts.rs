//! Counts the samples that pass, on a driver that only tells whether any did.
//!
//! Each draw of which any sample passes is made again to a target of glfit's, against a copy of the depth and stencil buffers
//! as they were. Each fragment adds the least step to a pixel of ten bits, and the pixels are summed when the query ends. A multisampled
//! framebuffer is counted by its pixels, times its samples, much as OpenGL 3.3 allows in section 4.1.7.

use crate::intercept::provide::framebuffers::scratch::{Scratch, depth_stencil_of};
use crate::intercept::provide::framebuffers::{self, Targets};
use crate::intercept::provide::saved::OwnName;
use crate::intercept::provide::switches::mask_of;
use crate::intercept::provide::{Layer, Outcome, blending, draws};
use crate::runtime::gl::restore::Restore;
use glow::*;
use std::cell::Cell;

/// The most that one pixel can count.
const FULL: u32 = 1023;

#[derive(Default)]
pub struct Records {
    /// While a query is active, what has been summed so far.
    total: Cell<Option<u64>>,
    /// The size of what the target holds, and the samples for which each of its fragments stands.
    pending: Cell<Option<([u32; 2], u32)>>,
    /// The draws of which any sample has passed.
    draws: Cell<u64>,
    /// What has kept the count from being right, if anything has.
    obstacle: Cell<Option<&'static str>>,
    target: Scratch,
    query: OwnName,
}

pub fn begin(cx: &Layer) {
    cx.own.queries.counts.total.set(Some(0));
}

pub fn is_counting(cx: &Layer) -> bool {
    cx.own.queries.counts.total.get().is_some()
}

pub fn abandon(cx: &Layer) {
    cx.own.queries.counts.total.take();
    cx.own.queries.counts.pending.take();
    cx.own.queries.counts.draws.take();
    cx.own.queries.counts.obstacle.take();
}

/// The query's result. One that can't be right is refused, and is still zero only if no sample passed.
pub fn end(cx: &Layer) -> u64 {
    sum(cx);
    if let Some(obstacle) = cx.own.queries.counts.obstacle.get() {
        cx.refuse(format_args!("on this device, an occlusion query can't count {obstacle}"));
    }
    let total = cx.own.queries.counts.total.get().unwrap_or(0).max(cx.own.queries.counts.draws.get());
    abandon(cx);
    total
}

/// Makes the app's `draw`, and counts its samples by `again`.
pub fn count(cx: &Layer, targets: &Targets, draw: &dyn Fn() -> Outcome, again: &dyn Fn()) -> Outcome {
    let own = &cx.own.queries.counts;
    if cx.is_enabled(RASTERIZER_DISCARD)
        || gl!(cx, glCheckFramebufferStatus(DRAW_FRAMEBUFFER)) != FRAMEBUFFER_COMPLETE
    {
        return draw();
    }
    let shape = (framebuffers::size(cx)?, targets.samples.max(1));
    if own.pending.get() != Some(shape) {
        sum(cx);
    }
    let (apps, bindings) = (cx.integer(DRAW_FRAMEBUFFER_BINDING), cx.keeping_framebuffers());
    let (depth_stencil, buffers) = depth_stencil_of(targets);
    own.target.bind(cx, shape.0, Some(RGB10_A2), depth_stencil)?;
    let is_tested = buffers != 0 && (cx.is_enabled(DEPTH_TEST) || cx.is_enabled(STENCIL_TEST));
    if is_tested {
        gl!(cx, glBindFramebuffer(READ_FRAMEBUFFER, apps));
        framebuffers::scratch::copy(cx, shape.0, buffers);
    }
    drop(bindings);

    let query = own.query.get_or(|it| gl!(cx, glGenQueries(1, it)));
    gl!(cx, glBeginQuery(ANY_SAMPLES_PASSED, query));
    let outcome = draw();
    gl!(cx, glEndQuery(ANY_SAMPLES_PASSED));
    if outcome.is_err() || super::drivers_value(cx, query, QUERY_RESULT) == Some(0) {
        return outcome;
    }
    own.draws.set(own.draws.get() + 1);
    if is_tested && framebuffers::is_layered(cx) {
        own.obstacle.set(Some("what passes the tests of a layered framebuffer"));
    } else if targets.samples > 0 && cx.is_enabled(SAMPLE_ALPHA_TO_COVERAGE) {
        own.obstacle.set(Some("under `GL_SAMPLE_ALPHA_TO_COVERAGE`"));
    }

    let _state = (cx.keeping_framebuffers(), cx.paused_feedback(), (apps == 0).then(|| settling_ties(cx)));
    gl!(cx, glBindFramebuffer(DRAW_FRAMEBUFFER, own.target.name()));
    let state = cx.own.switches.get();
    let _colour_state = Restore(|| draws::passes::restore(cx, &state));
    let [red, green, blue, alpha] = mask_of(0b0001);
    gl!(cx, glColorMask(red, green, blue, alpha));
    if own.pending.replace(Some(shape)).is_none() {
        let _scissor = cx.switched(SCISSOR_TEST, false);
        gl!(cx, glClearBufferfv(COLOR, 0, [0.0; 4].as_ptr()));
    }
    let _blending = (adding(cx), cx.switched(DITHER, false));
    cx.set_enabled(BLEND, true);
    again();
    Ok(())
}

/// A driver may draw a window upside down, and so round depths in another way than for the copy. Until the result is dropped,
/// polygons are offset just enough for a tie to go the way that the depth function has it.
fn settling_ties<'a>(cx: &'a Layer) -> impl Sized + 'a {
    const UNITS: f32 = 16.0;
    let nudge = match cx.integer(DEPTH_FUNC) {
        LESS | GEQUAL => UNITS,
        LEQUAL | GREATER => -UNITS,
        _ => 0.0,
    };
    let [factor, units] = [POLYGON_OFFSET_FACTOR, POLYGON_OFFSET_UNITS].map(|name| cx.floats(name)[0]);
    let share = f32::from(cx.is_enabled(POLYGON_OFFSET_FILL));
    gl!(cx, glPolygonOffset(factor * share, units * share + nudge));
    (cx.switched(POLYGON_OFFSET_FILL, true), Restore(move || gl!(cx, glPolygonOffset(factor, units))))
}

/// Makes blending a plain sum until the result is dropped.
fn adding<'a>(cx: &'a Layer) -> Restore<impl FnMut() + 'a> {
    let apps = blending::drivers(cx);
    blending::give(cx, [ONE, ONE, ONE, ONE, FUNC_ADD, FUNC_ADD]);
    Restore(move || blending::give(cx, apps))
}

/// Adds what the target holds to the total.
fn sum(cx: &Layer) {
    let own = &cx.own.queries.counts;
    let Some(([width, height], samples)) = own.pending.take() else { return };
    let (_bindings, _buffer) =
        (cx.keeping_framebuffers(), cx.with_buffer(PIXEL_PACK_BUFFER, PIXEL_PACK_BUFFER_BINDING, 0));
    let modes = [(PACK_ROW_LENGTH, 0), (PACK_SKIP_PIXELS, 0), (PACK_SKIP_ROWS, 0), (PACK_ALIGNMENT, 4)];
    let _modes = modes.map(|(name, value)| {
        let apps = cx.integer(name) as i32;
        gl!(cx, glPixelStorei(name, value));
        Restore(move || gl!(cx, glPixelStorei(name, apps)))
    });
    let mut pixels = vec![0u32; width as usize * height as usize];
    gl!(cx, glBindFramebuffer(READ_FRAMEBUFFER, own.target.name()));
    gl!(
        cx,
        glReadPixels(
            0,
            0,
            width as i32,
            height as i32,
            RGBA,
            UNSIGNED_INT_2_10_10_10_REV,
            pixels.as_mut_ptr().cast()
        )
    );
    if pixels.iter().any(|pixel| pixel & FULL == FULL) {
        own.obstacle.set(Some("more than 1,022 fragments at one pixel"));
    }
    let fragments: u64 = pixels.iter().map(|pixel| u64::from(pixel & FULL)).sum();
    own.total.set(own.total.get().map(|total| total + fragments * u64::from(samples)));
}
