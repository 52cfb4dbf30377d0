//! The calls that set the context's own state. Most only tell the cache what to forget.

use super::Forward;
use crate::Feature;
use crate::intercept::context::{Context, Invalid, SURFACE_CHANGES};
use crate::intercept::entry::function::{Function, Handler, Slot};
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::{ES_31, PROGRAMS, STATE};
use crate::intercept::entry::window_system::{eglMakeCurrent, glXMakeContextCurrent, glXMakeCurrent};
use crate::runtime::store::Change;
use crate::runtime::store::key::{DirtyGroup, StateKey};
use std::cell::Cell;
use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::Relaxed;

handlers! {
    (cx, next, forward)

    [glEnable] (capability,), STATE.is_up() || may_hold(capability) => switch(cx, capability, true, forward);
    [glDisable] (capability,), STATE.is_up() || may_hold(capability) => switch(cx, capability, false, forward);
    [glIsEnabled] (capability,), may_hold(capability) => is_enabled(cx, capability).map_or_else(forward, u8::from);
    [glEnablei glDisablei glEnableClientState glDisableClientState] (capability, ..), STATE => {
        forward();
        cx.cache().update(StateKey::Enabled(capability), None);
        // In a compatibility profile, the vertex array is attribute 0.
        cx.cache().forget(DirtyGroup::Vertices);
    };
    [glPopClientAttrib glClientAttribDefaultEXT glPushClientAttribDefaultEXT glCallCommandListNV glDrawCommandsStatesNV
        glDrawCommandsStatesAddressNV] _, STATE => { forward(); cx.forget_state() };

    [glViewport] rectangle, STATE => { forward(); follow_rectangle(cx, glow::VIEWPORT, rectangle.into()) };
    [glScissor] rectangle, STATE => { forward(); follow_rectangle(cx, glow::SCISSOR_BOX, rectangle.into()) };
    [glDepthMask] (mask,),
        STATE => { forward(); cx.cache().update_word(StateKey::Integers(glow::DEPTH_WRITEMASK), Some((mask != 0).into())) };
    [
        glColorMask glColorMaski glDepthFunc glStencilFunc glStencilFuncSeparate glStencilFuncSeparateATI glStencilMask
        glStencilMaskSeparate glStencilOp glStencilOpSeparate glActiveStencilFaceEXT glLineWidth glLineWidthxOES
        glPolygonMode glProvokingVertex glPrimitiveRestartIndex glPrimitiveRestartIndexNV glClipControl glViewportArrayv
        glViewportIndexedf glViewportIndexedfv glScissorArrayv glScissorIndexed glScissorIndexedv glPixelTransferf
        glRenderMode glPixelTransferi glPixelTransferxOES glMulticastViewportArrayvNVX glMulticastScissorArrayvNVX
    ] _, STATE => dirty(cx, DirtyGroup::Raster, forward);

    [
        glBeginQueryEXT glBeginQueryIndexed glEndQueryEXT glEndQueryIndexed glDeleteQueriesEXT glBeginOcclusionQueryNV
        glEndOcclusionQueryNV glDeleteOcclusionQueriesNV glResumeTransformFeedback
    ] _, STATE => dirty(cx, DirtyGroup::Queries, forward);
    [glPauseTransformFeedback] (), STATE => stop_capturing(cx, forward);
    [glBindTransformFeedback glBindTransformFeedbackNV] (_, name), STATE => {
        super::names::free(cx, name, glow::NativeTransformFeedback);
        dirty(cx, DirtyGroup::Queries, forward)
    };
    [glDeleteTransformFeedbacks] (count, names), STATE => {
        super::names::free_all(cx, crate::intercept::entry::arguments::slice(names, count), glow::NativeTransformFeedback);
        dirty(cx, DirtyGroup::Queries, forward)
    };

    supplied [glFramebufferFetchBarrierEXT] (), true => cx.shim.fetch_barrier();
}

/// These may leave no context current, and so don't look for one.
macro_rules! make_current {
    ($($function:ident)*) => {
        $(impl Handler for $function {
            unsafe fn handle(slot: &Slot, arguments: Self::Arguments) -> Self::Output {
                SURFACE_CHANGES.fetch_add(1, Relaxed);
                // SAFETY: the caller's promise.
                let result = unsafe { Self::call(slot, arguments) };
                crate::intercept::context::current::note_switch();
                result
            }
        })*
    };
}

make_current!(eglMakeCurrent glXMakeCurrent glXMakeContextCurrent);

const FETCH_PER_SAMPLE_ARM: u32 = 0x8F65;
const CLIP_DISTANCES: RangeInclusive<u32> = glow::CLIP_DISTANCE0..=glow::CLIP_DISTANCE7;

/// Makes a call that changes the values of `group`.
pub(super) fn dirty<R>(cx: &Context, group: DirtyGroup, forward: Forward<R>) -> R {
    cx.cache().forget(group);
    forward()
}

pub(super) fn stop_capturing(cx: &Context, forward: Forward) {
    dirty(cx, DirtyGroup::Queries, forward);
    cx.store().group.announce(Change::Contents);
}

pub(super) fn follow_feedback(cx: &Context, is_active: bool) {
    let mut capturing = cx.capturing.borrow_mut();
    if PROGRAMS.is_up() && cx.driver().can_pause_feedback() {
        let object = raw::integer(glow::TRANSFORM_FEEDBACK_BINDING);
        match is_active && raw::integer(glow::TRANSFORM_FEEDBACK_ACTIVE) != 0 {
            true => _ = capturing.entry(object).or_insert_with(|| raw::integer(glow::CURRENT_PROGRAM)),
            false => _ = capturing.remove(&object),
        }
    }
    cx.store().has_begun_feedback.set(is_active || !capturing.is_empty());
}

fn follow_rectangle(cx: &Context, name: u32, rectangle @ [.., width, height]: [i32; 4]) {
    cx.cache()
        .update(StateKey::Integers(name), (width >= 0 && height >= 0).then(|| rectangle.map(|it| it as u32)));
}

/// Whether a polyfill may hold the switch `capability` in the driver's place.
#[inline(always)]
pub(super) fn may_hold(capability: u32) -> bool {
    capability == glow::SAMPLE_MASK && ES_31.is_up()
        || capability == FETCH_PER_SAMPLE_ARM
        || CLIP_DISTANCES.contains(&capability)
}

fn polyfilled_clip_distance(cx: &Context, capability: u32) -> Option<u32> {
    (CLIP_DISTANCES.contains(&capability) && cx.polyfills(Feature::ClipDistance))
        .then(|| capability - glow::CLIP_DISTANCE0)
}

/// A switch that the driver lacks, and that changes nothing.
fn own_switch(cx: &Context, capability: u32) -> Option<&Cell<bool>> {
    if capability == glow::SAMPLE_MASK && cx.advertised.is_es_31 {
        return Some(&cx.masks_samples);
    }
    let is_polyfilled = || {
        let is_listed = |feature| cx.advertised.caps.has(feature) && cx.polyfills(feature);
        !cx.caps().has(Feature::FramebufferFetchArm)
            && [Feature::FramebufferFetchArm, Feature::DepthStencilFetch].into_iter().any(is_listed)
    };
    (capability == FETCH_PER_SAMPLE_ARM && is_polyfilled()).then_some(&cx.fetches_per_sample)
}

/// `glIsEnabled`, where the driver's answer would be wrong.
pub(super) fn is_enabled(cx: &Context, capability: u32) -> Option<bool> {
    let clips =
        polyfilled_clip_distance(cx, capability).map(|index| cx.store().clip_enables.get() >> index & 1 != 0);
    clips.or_else(|| own_switch(cx, capability).map(Cell::get))
}

fn switch(cx: &Context, capability: u32, is_on: bool, forward: Forward) {
    if let Some(index) = polyfilled_clip_distance(cx, capability) {
        cx.shim.set_clip_distance(index, is_on).unwrap_or_else(|_| cx.raise(Invalid::Enum));
    } else if let Some(switch) = own_switch(cx, capability) {
        switch.set(is_on);
    } else {
        forward();
    }
    cx.cache().update_word(StateKey::Enabled(capability), Some(is_on.into()));
}
