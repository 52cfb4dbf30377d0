//! Clears, with each draw buffer's own mask and sRGB conversion.

use super::{Targets, targets};
use crate::caps::ApiFeature;
use crate::intercept::entry::arguments::slice;
use crate::intercept::provide::draws::passes;
use crate::intercept::provide::{Forward, Layer, queries};
use crate::plan::Conversions;
use crate::runtime::gl::restore::Restore;
use glow::*;

provided! {
    (cx, next, forward)

    es [glClear] (buffers,) => clear(cx, buffers, forward);
    es [glClearBufferfv] (kind, index, value) => clear_buffer(cx, kind, index, forward, &|targets| {
        let colour = slice(value, 4).try_into().map(|colour| converted(cx, targets, index as usize, colour));
        colour.iter().for_each(|colour| next((kind, index, colour.as_ptr())))
    });
    es [glClearBufferiv glClearBufferuiv glClearBufferfi] (kind, index, ..) => clear_buffer(cx, kind, index, forward, &|_| forward());
}

/// The colour that the driver must be given, for draw buffer `index` to hold what the app's `colour` would leave there.
fn converted(cx: &Layer, targets: &Targets, index: usize, [red, green, blue, alpha]: [f32; 4]) -> [f32; 4] {
    let Conversions { encoded, raw, clamped } = targets.conversions(cx);
    let clamp = |value: f32| if clamped >> index & 1 != 0 { value.clamp(0.0, 1.0) } else { value };
    // Equations 4.1 and 3.24 of OpenGL 3.3.
    let convert = |value: f32| match value.clamp(0.0, 1.0) {
        it if encoded >> index & 1 != 0 => {
            if it < 0.0031308 {
                12.92 * it
            } else {
                1.055 * it.powf(1.0 / 2.4) - 0.055
            }
        }
        it if raw >> index & 1 != 0 => {
            if it <= 0.04045 {
                it / 12.92
            } else {
                ((it + 0.055) / 1.055).powf(2.4)
            }
        }
        _ => clamp(value),
    };
    [convert(red), convert(green), convert(blue), clamp(alpha)]
}

/// Whether the driver's own clear of draw buffer `index` is right.
fn is_plain(cx: &Layer, targets: &Targets, index: usize) -> bool {
    let state = cx.own.switches.get();
    let drivers = state.masks[if cx.lacks(ApiFeature::IndexedMasks) { 0 } else { index }];
    targets.conversions(cx).all() >> index & 1 == 0 && targets.mask(&state, index) == drivers
}

pub fn with_mask(cx: &Layer, index: usize, mask: u8, clear: impl FnOnce()) {
    let state = cx.own.switches.get();
    let _masks = Restore(|| passes::restore(cx, &state));
    passes::set(cx, index, (mask, false));
    clear();
}

fn clear(cx: &Layer, buffers: u32, forward: Forward) {
    let is_valid = buffers & !(COLOR_BUFFER_BIT | DEPTH_BUFFER_BIT | STENCIL_BUFFER_BIT) == 0;
    if is_valid && queries::discards(cx) {
        return;
    }
    let targets = (is_valid && buffers & COLOR_BUFFER_BIT != 0).then(|| targets(cx));
    let Some(targets) = targets.filter(|it| !it.written().all(|index| is_plain(cx, it, index))) else {
        return forward();
    };
    gl!(cx, glClear(buffers & !COLOR_BUFFER_BIT));
    let colour = cx.floats(COLOR_CLEAR_VALUE);
    // What this leaves in a buffer of integers is undefined.
    for index in targets.written().filter(|index| targets.colours[*index].is_some_and(|it| !it.is_integer()))
    {
        let colour = converted(cx, &targets, index, colour);
        with_mask(cx, index, targets.mask(&cx.own.switches.get(), index), || {
            gl!(cx, glClearBufferfv(COLOR, index as i32, colour.as_ptr()))
        });
    }
}

/// `glClearBuffer*`. `clear` makes the call with the colour that the driver must be given.
fn clear_buffer(cx: &Layer, kind: u32, index: i32, forward: Forward, clear: &dyn Fn(&Targets)) {
    if queries::discards(cx) {
        return;
    }
    let (targets, index) = ((kind == COLOR).then(|| targets(cx)), index as usize);
    match targets.filter(|it| it.written().any(|written| written == index) && !is_plain(cx, it, index)) {
        Some(targets) => {
            with_mask(cx, index, targets.mask(&cx.own.switches.get(), index), || clear(&targets))
        }
        None => forward(),
    }
}
