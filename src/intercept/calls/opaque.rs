//! The draws whose vertices glfit never sees: immediate mode, display lists, transform feedback's and vendors' own.
//!
//! They can't be split or repeated. So they go ahead only if all that they need is uniforms, and are refused if they
//! need any other polyfill.

use super::{Forward, blend, draws, multiview};
use crate::intercept::context::Context;
use crate::intercept::context::records::OpenList;
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::DRAWS;
use crate::intercept::program::in_use;
use crate::plan::Step;
use crate::runtime::draw::job::Job;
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

    [glBegin] (mode,), DRAWS => if is_begun(cx) || mode > glow::PATCHES {
        forward()
    } else if let Some(held) = prepare(cx, false) {
        forward();
        cx.begun.set(Some(held));
    };
    [glEnd] (), DRAWS => { forward(); end(cx) };
}

const LIST_MODE: u32 = 0x0B30;
const COMPILE: u32 = 0x1300;

pub(super) fn end(cx: &Context) {
    cx.may_have_ended.set(false);
    blend::restore(cx, cx.begun.take().flatten());
}

/// Whether `glBegin` is open, at a call that would be an error if it were.
pub(super) fn is_begun(cx: &Context) -> bool {
    if cx.may_have_ended.get() {
        end(cx);
    }
    cx.begun.get().is_some()
}

pub(super) fn refuse(cx: &Context) {
    cx.refuse("immediate mode, display lists and `glDrawTransformFeedback` can't take the polyfill that this call needs");
}

/// Gives the helper uniforms the values of a plain draw, and returns whether the programs need no more.
pub(super) fn set_uniforms(cx: &Context) -> bool {
    let (in_use, nothing) = (in_use::in_use(cx), Draw::arrays(glow::POINTS, 0..0));
    let prepare = |job: Job| cx.shim.workspace.borrow_mut().prepare_opaque(job, &cx.shim.targets);
    !in_use.is_polyfilled() || draws::with_job(cx, &in_use, &nothing, prepare) == Ok(true)
}

/// Readies the context for a draw, and gives the blend factors to put back after it; or else refuses it.
pub(super) fn prepare(cx: &Context, may_enable_blending: bool) -> Option<Option<BlendFactors>> {
    cx.note_in_list(OpenList::draw);
    let in_use = in_use::in_use(cx);
    let needs_blending =
        || if may_enable_blending { blend::held(cx).is_some() } else { blend::is_polyfilled(cx) };
    let (held, is_ready) = match cx.is_listing() {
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
    if is_begun(cx) {
        forward();
    } else if let Some(held) = prepare(cx, false) {
        forward();
        blend::restore(cx, held);
    }
}
