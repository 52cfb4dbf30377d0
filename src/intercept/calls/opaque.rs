//! The draws whose vertices glfit never sees: immediate mode, display lists, transform feedback's and vendors' own.
//!
//! They can't be split or repeated. So they go ahead only if all that they need is uniforms, and are refused if they
//! need any other polyfill.

use super::{Forward, blend, draws, multiview};
use crate::intercept::context::Context;
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::{DRAWS, PROGRAM_IN_USE, STATE};
use crate::intercept::program::in_use;
use crate::plan::Step;
use crate::runtime::store::Change;
use crate::{BlendFactors, Draw};

handlers! {
    (cx, next, forward)

    [
        glDrawTransformFeedback glDrawTransformFeedbackInstanced glDrawTransformFeedbackStream
        glDrawTransformFeedbackStreamInstanced glRectd glRectdv glRectf glRectfv glRecti glRectiv glRects glRectsv
        glRectxOES glRectxvOES glEvalMesh1 glEvalMesh2 glEvalMapsNV glDrawPixels glCopyPixels glBitmap glBitmapxOES
        glDrawMeshTasksNV glDrawMeshTasksIndirectNV glMultiDrawMeshTasksIndirectNV glMultiDrawMeshTasksIndirectCountNV
        glMultiDrawArraysIndirectBindlessNV glMultiDrawArraysIndirectBindlessCountNV glMultiDrawElementsIndirectBindlessNV
        glMultiDrawElementsIndirectBindlessCountNV glDrawCommandsNV glDrawCommandsAddressNV glDrawTextureNV glDrawVkImageNV
        glMultiModeDrawArraysIBM glMultiModeDrawElementsIBM glDrawMeshArraysSUN glDrawElementArrayATI
        glDrawRangeElementArrayATI glDrawElementArrayAPPLE glDrawRangeElementArrayAPPLE glMultiDrawElementArrayAPPLE
        glMultiDrawRangeElementArrayAPPLE glCoverFillPathNV glCoverFillPathInstancedNV glCoverStrokePathNV
        glCoverStrokePathInstancedNV glStencilThenCoverFillPathNV glStencilThenCoverFillPathInstancedNV
        glStencilThenCoverStrokePathNV glStencilThenCoverStrokePathInstancedNV
    ] _, DRAWS => draw(cx, forward);

    [glBegin] (mode,), DRAWS => match cx.begun.get() {
        None if mode <= glow::PATCHES => prepare(cx, false).into_iter().for_each(|held| {
            forward();
            cx.begun.set(Some(held));
        }),
        _ => forward(),
    };
    [glEnd] (), DRAWS => {
        forward();
        blend::restore(cx, cx.begun.take().flatten());
    };

    [glNewList] _, true => {
        // The list is to hold no call of glfit's, so the helper uniforms are set beforehand.
        if DRAWS.is_up() && !cx.is_listing.get() {
            set_uniforms(cx);
        }
        forward();
        cx.is_listing.set(cx.probed.has(crate::Feature::FixedFunction) && raw::integer(LIST_INDEX) != 0);
    };
    // What was set while the list was compiled may not have been carried out.
    [glEndList] (), true => {
        forward();
        cx.is_listing.set(false);
        cx.begun.take();
        cx.forget_state();
    };
    [glCallList glCallLists] _, DRAWS | STATE | PROGRAM_IN_USE => call_lists(cx, forward);
}

const LIST_MODE: u32 = 0x0B30;
const LIST_INDEX: u32 = 0x0B33;
const COMPILE: u32 = 0x1300;

pub(super) fn refuse(cx: &Context) {
    cx.refuse("immediate mode, display lists and `glDrawTransformFeedback` can't take the polyfill that this call needs");
}

/// Gives the helper uniforms the values of a plain draw, and returns whether the programs need no more.
fn set_uniforms(cx: &Context) -> bool {
    let (in_use, nothing) = (in_use::in_use(cx), Draw::arrays(glow::POINTS, 0..0));
    let prepare = |job: crate::runtime::draw::job::Job| {
        cx.shim.workspace.borrow_mut().prepare_opaque(job, &cx.shim.targets)
    };
    !in_use.is_polyfilled() || draws::with_job(cx, &in_use, &nothing, prepare) == Ok(true)
}

/// Readies the context for a draw, and gives the blend factors to put back after it; or else refuses it.
fn prepare(cx: &Context, may_enable_blending: bool) -> Option<Option<BlendFactors>> {
    let in_use = in_use::in_use(cx);
    let needs_blending =
        || if may_enable_blending { blend::held(cx).is_some() } else { blend::is_polyfilled(cx) };
    let (held, is_ready) = match cx.is_listing.get() {
        // It is judged when the list is called.
        true if raw::integer(LIST_MODE) == COMPILE => return Some(None),
        true => (None, in_use.steps().all(|step| step == Step::DrawParameters || step.is_workaround())),
        false if may_enable_blending => (blend::zero_held_source(cx, &in_use), set_uniforms(cx)),
        false => (blend::zero_unwritten_source(cx, &in_use), set_uniforms(cx)),
    };
    if is_ready && !needs_blending() && !multiview::is_polyfilled(cx) {
        return Some(held);
    }
    blend::restore(cx, held);
    refuse(cx);
    None
}

pub(super) fn draw(cx: &Context, forward: Forward) {
    if cx.begun.get().is_some() {
        forward();
    } else if let Some(held) = prepare(cx, false) {
        forward();
        blend::restore(cx, held);
    }
}

/// A list may change any state.
fn call_lists(cx: &Context, forward: Forward) {
    let held = if DRAWS.is_up() && cx.begun.get().is_none() { prepare(cx, true) } else { Some(None) };
    let Some(held) = held else { return };
    forward();
    cx.store().group.announce(Change::Lists);
    cx.forget_state();
    // The list may have set factors of its own.
    blend::restore(cx, held.filter(|held| cx.shim.blend_factors() == blend::without_second_source(*held)));
}
