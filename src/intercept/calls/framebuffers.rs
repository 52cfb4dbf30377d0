//! The calls on framebuffers.

use super::state::dirty;
use super::{Forward, multiview, names};
use crate::intercept::context::Context;
use crate::intercept::entry::arguments::slice;
use crate::intercept::entry::watch::STATE;
use crate::runtime::store::key::{DRAW_FRAMEBUFFER, DirtyGroup, StateKey};
use crate::runtime::store::names::{Container, Slot};

handlers! {
    (cx, next, forward)

    [glBindFramebuffer glBindFramebufferEXT] (target, framebuffer), STATE => {
        names::free(cx, framebuffer, glow::NativeFramebuffer);
        forward();
        bindings_of(target).iter().for_each(|binding| cx.cache().bind(*binding, framebuffer))
    };
    [glDeleteFramebuffers] (count, framebuffers), STATE => {
        names::free_all(cx, slice(framebuffers, count), glow::NativeFramebuffer);
        forward();
        cx.cache().forget_all();
        for framebuffer in slice(framebuffers, count) {
            cx.store().attachments.borrow_mut().remove(&Container::Framebuffer(*framebuffer));
            multiview::detach(cx, *framebuffer, None);
        }
    };

    [glReadBuffer glReadBufferNV glReadBufferIndexedEXT glNamedFramebufferReadBuffer glFramebufferReadBufferEXT] _,
        STATE => dirty(cx, DirtyGroup::ReadBuffers, forward);
    [
        glDrawBuffer glDrawBuffers glDrawBuffersNV glDrawBuffersIndexedEXT glNamedFramebufferDrawBuffer
        glNamedFramebufferDrawBuffers glFramebufferDrawBufferEXT glFramebufferDrawBuffersEXT
        glFramebufferParameteriMESA glNamedFramebufferParameteri glNamedFramebufferParameteriEXT
    ] _, STATE => dirty(cx, DirtyGroup::Framebuffer, forward);
    [glFramebufferParameteri] (_, name, value),
        STATE => super::es31::set_framebuffer_parameter(cx, name, value, &|| dirty(cx, DirtyGroup::Framebuffer, forward));

    [
        glFramebufferRenderbuffer glFramebufferTexture1D glFramebufferTexture2D glFramebufferTexture3D
        glFramebufferTexture3DOES glFramebufferTextureLayer glFramebufferTextureFaceARB glFramebufferTexture2DMultisampleEXT
        glFramebufferTexture2DMultisampleIMG glFramebufferTexture2DDownsampleIMG glFramebufferTextureLayerDownsampleIMG
        glFramebufferTextureMultisampleMultiviewOVR
    ] (target, point, ..), STATE => attach(cx, bound_to(cx, target), point, forward);
    [glNamedFramebufferRenderbuffer glNamedFramebufferTextureLayer] (framebuffer, point, ..),
        STATE => attach(cx, Some(framebuffer), point, forward);
    [
        glNamedFramebufferRenderbufferEXT glNamedFramebufferTextureEXT glNamedFramebufferTexture1DEXT
        glNamedFramebufferTexture2DEXT glNamedFramebufferTexture3DEXT glNamedFramebufferTextureLayerEXT
        glNamedFramebufferTextureFaceEXT
    ] (framebuffer, point, ..), STATE => {
        names::free(cx, framebuffer, glow::NativeFramebuffer);
        attach(cx, Some(framebuffer), point, forward)
    };
}

fn bindings_of(target: u32) -> &'static [StateKey] {
    const BOTH: [StateKey; 2] = [DRAW_FRAMEBUFFER, StateKey::Bound(glow::READ_FRAMEBUFFER_BINDING)];
    match target {
        glow::FRAMEBUFFER => &BOTH,
        glow::DRAW_FRAMEBUFFER => &BOTH[..1],
        glow::READ_FRAMEBUFFER => &BOTH[1..],
        _ => &[],
    }
}

/// The framebuffer that a call with `target` is about.
pub(super) fn bound_to(cx: &Context, target: u32) -> Option<u32> {
    bindings_of(target).first().map(|binding| cx.word(*binding))
}

/// The attachment points that `point` stands for.
pub(super) fn points_of(point: &u32) -> &[u32] {
    match *point {
        glow::DEPTH_STENCIL_ATTACHMENT => &[glow::DEPTH_ATTACHMENT, glow::STENCIL_ATTACHMENT],
        _ => std::slice::from_ref(point),
    }
}

/// Makes a call that attaches an image, or detaches one.
pub(super) fn attach(cx: &Context, framebuffer: Option<u32>, point: u32, forward: Forward) {
    dirty(cx, DirtyGroup::Framebuffer, forward);
    if let Some(framebuffer) = framebuffer {
        names::attach(
            cx,
            || Container::Framebuffer(framebuffer),
            points_of(&point).iter().copied().map(Slot::Image),
        );
        multiview::detach(cx, framebuffer, Some(point));
    }
}
