//! A blend function for each draw buffer, on a desktop driver that has one for all.
//!
//! The driver holds the first buffer's. While others differ, a draw is made once for each function, with the colour masks
//! of the other buffers off. Every pass must meet the same tests, so none may write depth or stencil.

use super::framebuffers::draw_buffer_count;
use super::get::Answer;
use super::switches::check_draw_buffer;
use super::{Failure, Forward, Layer, Outcome, queries};
use crate::Feature;
use crate::caps::ApiFeature;
use crate::intercept::program::in_use::in_use;
use crate::runtime::gl::restore::Restore;
use glow::*;
use smallvec::SmallVec;
use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

provided! {
    (cx, next, forward)

    [glBlendFunci] (buffer, source, destination) => set_one(cx, buffer, forward, &|| gl!(cx, glBlendFunc(source, destination)));
    [glBlendFuncSeparatei] (buffer, a, b, c, d) => set_one(cx, buffer, forward, &|| gl!(cx, glBlendFuncSeparate(a, b, c, d)));
    [glBlendEquationi] (buffer, both) => set_one(cx, buffer, forward, &|| gl!(cx, glBlendEquation(both)));
    [glBlendEquationSeparatei] (buffer, rgb, alpha) => set_one(cx, buffer, forward, &|| gl!(cx, glBlendEquationSeparate(rgb, alpha)));
    [glBlendFunc glBlendFuncSeparate] _, IS_USED.load(Relaxed) => set_all(cx, 0..4, forward);
    [glBlendEquation glBlendEquationSeparate] _, IS_USED.load(Relaxed) => set_all(cx, 4..6, forward);
    [glPushAttrib glPopAttrib glCallList glCallLists] _, IS_USED.load(Relaxed) => if_alike(cx, forward);
}

/// Whether any context has had functions that differ. Until then, the calls for all buffers needn't be followed.
static IS_USED: AtomicBool = AtomicBool::new(false);

const NAMES: [u32; 6] = [
    BLEND_SRC_RGB,
    BLEND_DST_RGB,
    BLEND_SRC_ALPHA,
    BLEND_DST_ALPHA,
    BLEND_EQUATION_RGB,
    BLEND_EQUATION_ALPHA,
];

/// Where a function has the state `name`. The compatibility profile has older names for the factors of colour.
#[inline(always)]
pub fn part_of(name: u32) -> Option<usize> {
    [BLEND_SRC, BLEND_DST]
        .iter()
        .position(|it| *it == name)
        .or_else(|| NAMES.iter().position(|it| *it == name))
}

/// The values of [`NAMES`]: the four factors, and then the two equations.
pub type Function = [u32; 6];

/// Each draw buffer's function, while they aren't all alike.
#[derive(Default)]
pub struct Records(Cell<Option<[Function; 8]>>);

/// The one function that the layer below has.
pub fn drivers(cx: &Layer) -> Function {
    NAMES.map(|name| cx.integer(name))
}

pub fn give(cx: &Layer, [a, b, c, d, rgb, alpha]: Function) {
    gl!(cx, glBlendFuncSeparate(a, b, c, d));
    gl!(cx, glBlendEquationSeparate(rgb, alpha));
}

fn keep(cx: &Layer, all: [Function; 8]) {
    let differs = all[..draw_buffer_count(cx)].iter().any(|it| *it != all[0]);
    IS_USED.fetch_or(differs, Relaxed);
    cx.own.blending.0.set(differs.then_some(all));
}

/// Changes the function of `buffer` as `for_all` changes the driver's, which judges the arguments.
fn set_one(cx: &Layer, buffer: u32, forward: Forward, for_all: Forward) -> Outcome {
    cx.unless_lacking(ApiFeature::IndexedBlending, forward, || {
        check_draw_buffer(cx, buffer)?;
        let cause = "a display list can't hold the blend function of one draw buffer on this device";
        Failure::Refused(cause.into()).unless(!cx.is_listing())?;
        let mut all = cx.own.blending.0.get().unwrap_or_else(|| [drivers(cx); 8]);
        give(cx, all[buffer as usize]);
        for_all();
        all[buffer as usize] = drivers(cx);
        give(cx, all[0]);
        keep(cx, all);
        Ok(())
    })
}

/// Makes a call that sets `part` of every buffer's function.
fn set_all(cx: &Layer, part: Range<usize>, forward: Forward) -> Outcome {
    match cx.own.blending.0.get() {
        Some(mut all) if !cx.is_listing() => {
            if cx.succeeds(forward) {
                let given = drivers(cx);
                all.iter_mut().for_each(|it| it[part.clone()].copy_from_slice(&given[part.clone()]));
                keep(cx, all);
            }
            Ok(())
        }
        _ => if_alike(cx, forward),
    }
}

/// Makes a call of the compatibility profile that draws, or that saves or restores the functions, unseen by this layer.
pub fn if_alike(cx: &Layer, forward: Forward) -> Outcome {
    let cause = "this device can't give draw buffers different blend functions in immediate mode, display lists or the attribute stack";
    Failure::Refused(cause.into()).unless(cx.own.blending.0.get().is_none()).map(|()| forward())
}

/// `glGet*i_v`, if `name` is a part of the function that the driver can't be asked for.
pub fn get(cx: &Layer, name: u32, buffer: u32) -> Outcome<Option<Answer>> {
    let part = part_of(name).filter(|_| cx.lacks(ApiFeature::IndexedBlending));
    let Some(part) = part else { return Ok(None) };
    check_draw_buffer(cx, buffer)?;
    Ok(Answer::one(
        cx.own.blending.0.get().map_or_else(|| cx.integer(name), |all| all[buffer as usize][part]),
    ))
}

/// Makes a draw by `submit`, as often as it takes.
pub fn draw(cx: &Layer, submit: Forward) -> Outcome {
    let Some(all) = cx.own.blending.0.get() else {
        submit();
        return Ok(());
    };
    let buffers = 0..draw_buffer_count(cx) as u32;
    let blends = |it: &u32| cx.integer(DRAW_BUFFER0 + it) != NONE && gl!(cx, glIsEnabledi(BLEND, *it)) != 0;
    let blended = SmallVec::<[u32; 8]>::from_iter(buffers.clone().filter(blends));
    let mut functions = SmallVec::<[Function; 8]>::from_iter(blended.iter().map(|it| all[*it as usize]));
    functions.sort_unstable();
    functions.dedup();
    let _function = Restore(|| give(cx, all[0]));
    if functions.len() <= 1 {
        functions.first().inspect(|it| give(cx, **it));
        submit();
        return Ok(());
    }
    is_repeatable(cx).then_some(()).ok_or_else(|| Failure::lacks(ApiFeature::IndexedBlending))?;
    let masks = SmallVec::<[[u8; 4]; 8]>::from_iter(buffers.clone().map(|buffer| {
        let mut mask = [0; 4];
        gl!(cx, glGetBooleani_v(COLOR_WRITEMASK, buffer, mask.as_mut_ptr()));
        mask
    }));
    let write_to = |is_written: &dyn Fn(u32) -> bool| {
        for (buffer, mask) in buffers.clone().zip(&masks) {
            let [red, green, blue, alpha] = if is_written(buffer) { *mask } else { [0; 4] };
            gl!(cx, glColorMaski(buffer, red, green, blue, alpha));
        }
    };
    let _masks = Restore(|| write_to(&|_| true));
    for (pass, function) in functions.iter().enumerate() {
        let _feedback = (pass > 0).then(|| cx.paused_feedback());
        write_to(&|it| if blended.contains(&it) { all[it as usize] == *function } else { pass == 0 });
        give(cx, *function);
        submit();
    }
    Ok(())
}

/// Whether a draw changes nothing but colours, and reads none of those.
fn is_repeatable(cx: &Layer) -> bool {
    let operations = [
        (STENCIL_WRITEMASK, [STENCIL_FAIL, STENCIL_PASS_DEPTH_FAIL, STENCIL_PASS_DEPTH_PASS]),
        (
            STENCIL_BACK_WRITEMASK,
            [STENCIL_BACK_FAIL, STENCIL_BACK_PASS_DEPTH_FAIL, STENCIL_BACK_PASS_DEPTH_PASS],
        ),
    ];
    let writes = |(mask, names): &(u32, [u32; 3])| {
        cx.integer(*mask) != 0 && names.iter().any(|it| cx.integer(*it) != KEEP)
    };
    let writes_stencil = cx.is_enabled(STENCIL_TEST) && operations.iter().any(writes);
    let writes_depth = cx.is_enabled(DEPTH_TEST) && cx.integer(DEPTH_WRITEMASK) != 0;
    let is_own = |feature| cx.caps().has(feature) || feature == Feature::FramebufferFetch;
    let reaches_memory = in_use(cx).programs.iter().any(|(linked, _)| {
        let features =
            [Feature::FramebufferFetch, Feature::Images, Feature::AtomicCounters, Feature::StorageBuffers];
        features.into_iter().any(|it| is_own(it) && linked.plan().rung(it).is_some())
    });
    !(writes_stencil || writes_depth || reaches_memory || queries::is_counting(cx))
}
