//! `OVR_multiview`'s framebuffers, and the calls that they have in common with [layered](layers) ones.
//!
//! Where the driver lacks them, the app's framebuffer gets the layers of view 0, so that the driver checks the
//! arguments and answers the queries. When a polyfill next draws to it, the runtime makes a target around it. It does
//! so for the driver's own too, since other polyfills must then read each view.

use super::framebuffers::{self, bound_to, points_of};
use super::{Forward, layers, opaque};
use crate::caps::Limit;
use crate::intercept::context::records::OpenList;
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::arguments::answer;
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::{DRAWS, STATE};
use crate::runtime::store::Change;
use crate::runtime::store::key::{DRAW_FRAMEBUFFER, DirtyGroup};
use crate::{DrawError, Feature, ViewAttachment};
use std::num::NonZeroU32;

handlers! {
    (cx, next, forward)

    supplied [glFramebufferTextureMultiviewOVR] (target, point, texture, level, first, count),
        true => attach(cx, target, Views { point, texture, level, first, count }, forward);
    supplied [glNamedFramebufferTextureMultiviewOVR] (framebuffer, point, texture, level, first, count), true => {
        let views = Views { point, texture, level, first, count };
        on_framebuffer(cx, framebuffer, || attach(cx, glow::DRAW_FRAMEBUFFER, views, forward))
    };
    [glCheckFramebufferStatus] (target,), DRAWS => status(cx, || bound_to(cx, target), forward());
    [glCheckNamedFramebufferStatus glCheckNamedFramebufferStatusEXT] (framebuffer, _), DRAWS => status(cx, || Some(framebuffer), forward());
    [glGetFramebufferAttachmentParameteriv] (target, point, name, value),
        is_of_views(name) => answer(value, view_parameter(cx, target, point, name), forward);
    [glGetNamedFramebufferAttachmentParameteriv] (framebuffer, point, name, value), is_of_views(name) => {
        answer(value, on_framebuffer(cx, framebuffer, || view_parameter(cx, glow::DRAW_FRAMEBUFFER, point, name)), forward)
    };

    [glClear glClearBufferfv glClearBufferiv glClearBufferuiv glClearBufferfi] _, DRAWS => clear(cx, forward);
    [glClearNamedFramebufferfv glClearNamedFramebufferiv glClearNamedFramebufferuiv] (framebuffer, buffer, index, value),
        DRAWS => clear_named(cx, framebuffer, &|framebuffer| next((framebuffer, buffer, index, value)));
    [glClearNamedFramebufferfi] (framebuffer, buffer, index, depth, stencil),
        DRAWS => clear_named(cx, framebuffer, &|framebuffer| next((framebuffer, buffer, index, depth, stencil)));
}

const NUM_VIEWS_OVR: u32 = 0x9630;
const BASE_VIEW_INDEX_OVR: u32 = 0x9632;
const INCOMPLETE_VIEW_TARGETS_OVR: u32 = 0x9633;

/// The arguments of `glFramebufferTextureMultiviewOVR` after its framebuffer.
#[derive(Clone, Copy)]
struct Views {
    point: u32,
    texture: u32,
    level: i32,
    first: i32,
    count: i32,
}

fn is_of_views(name: u32) -> bool {
    matches!(name, NUM_VIEWS_OVR | BASE_VIEW_INDEX_OVR | glow::FRAMEBUFFER_ATTACHMENT_LAYERED)
}

pub(super) fn parameter(target: u32, point: u32, name: u32) -> u32 {
    raw::value(|value| raw::glGetFramebufferAttachmentParameteriv(target, point, name, value)) as u32
}

/// Whether the framebuffer on `target` has `attachment`'s first layer.
fn holds(target: u32, attachment: &ViewAttachment) -> bool {
    let expected = [
        (glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, glow::TEXTURE),
        (glow::FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, attachment.texture.0.get()),
        (glow::FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL, attachment.level),
        (glow::FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER, attachment.base_layer),
    ];
    expected.into_iter().all(|(name, value)| parameter(target, attachment.point, name) == value)
}

/// Runs `work` with `framebuffer` bound for drawing.
pub(super) fn on_framebuffer<R>(cx: &Context, framebuffer: u32, work: impl FnOnce() -> R) -> R {
    let bound = cx.word(DRAW_FRAMEBUFFER);
    if bound == framebuffer {
        return work();
    }
    let bind = |framebuffer| {
        raw::glBindFramebuffer(glow::DRAW_FRAMEBUFFER, framebuffer);
        cx.cache().forget(DirtyGroup::Bindings);
    };
    bind(framebuffer);
    let result = work();
    bind(bound);
    result
}

/// Forgets the views at one attachment point of `framebuffer`, or at all.
pub(super) fn detach(cx: &Context, framebuffer: u32, point: Option<u32>) {
    layers::detach(cx, framebuffer, point);
    let mut all = cx.view_framebuffers.borrow_mut();
    let (Some(views), Some(name)) = (all.get_mut(&framebuffer), NonZeroU32::new(framebuffer)) else { return };
    views.attachments.retain(|(it, _)| point.is_some_and(|point| !points_of(&point).contains(&it.point)));
    if views.attachments.is_empty() {
        all.remove(&framebuffer);
    }
    cx.shim.targets.delete(cx.driver(), glow::NativeFramebuffer(name));
}

fn attach(cx: &Context, target: u32, views: Views, forward: Forward) {
    let Views { point, texture, level, first, count } = views;
    let (is_polyfilled, limit) = (cx.polyfills(Feature::Multiview), |limit| cx.caps().limit(limit));
    let is_in_range = (1..=limit(Limit::MaxViews)).contains(&count.into())
        && i64::from(first) + i64::from(count) <= limit(Limit::MaxArrayTextureLayers);
    if is_polyfilled && texture != 0 && !is_in_range {
        return cx.raise(Invalid::Value);
    }
    match is_polyfilled {
        true => raw::glFramebufferTextureLayer(
            target,
            point,
            texture,
            level,
            if texture == 0 { 0 } else { first },
        ),
        false => forward(),
    }
    let Some(framebuffer) = bound_to(cx, target).filter(|name| *name != 0) else { return };
    let at = |texture, point: &u32| ViewAttachment {
        point: *point,
        texture: glow::NativeTexture(texture),
        level: level as u32,
        base_layer: first as u32,
    };
    let attachments = Vec::from_iter(
        NonZeroU32::new(texture).iter().flat_map(|it| points_of(&point).iter().map(|point| at(*it, point))),
    );
    if !attachments.iter().all(|attachment| holds(target, attachment)) {
        return cx.cache().forget(DirtyGroup::Framebuffer);
    }
    framebuffers::attach(cx, Some(framebuffer), point, &|| ());
    if !attachments.is_empty() {
        if is_polyfilled {
            cx.hold_state();
            (DRAWS | STATE).raise();
        }
        let mut all = cx.view_framebuffers.borrow_mut();
        all.entry(framebuffer)
            .or_default()
            .attachments
            .extend(attachments.into_iter().map(|it| (it, count as u32)));
    }
}

fn view_parameter(cx: &Context, target: u32, point: u32, name: u32) -> Option<i32> {
    if name == glow::FRAMEBUFFER_ATTACHMENT_LAYERED {
        return layers::is_layered(cx, target, point);
    }
    let framebuffer = cx.polyfills(Feature::Multiview).then(|| bound_to(cx, target))??;
    if parameter(target, point, glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != glow::TEXTURE {
        return None;
    }
    let all = cx.view_framebuffers.borrow();
    let mut attachments = all.get(&framebuffer).into_iter().flat_map(|it| &it.attachments);
    let found = attachments.find(|(it, _)| it.point == points_of(&point)[0] && holds(target, it));
    Some(found.map_or(0, |(it, count)| if name == NUM_VIEWS_OVR { *count } else { it.base_layer }) as i32)
}

/// The framebuffer being drawn to, if it may have views.
fn drawn_to(cx: &Context) -> Option<NonZeroU32> {
    let all = cx.view_framebuffers.borrow();
    NonZeroU32::new(
        (!all.is_empty()).then(|| cx.word(DRAW_FRAMEBUFFER)).filter(|name| all.contains_key(name))?,
    )
}

fn has_polyfilled_views(cx: &Context, framebuffer: u32) -> bool {
    !cx.driver().has(Feature::Multiview) && cx.view_framebuffers.borrow().contains_key(&framebuffer)
        || layers::has_layers(cx, framebuffer)
}

/// Whether the framebuffer being drawn to may have views or layers that the driver doesn't know of.
pub(super) fn is_polyfilled(cx: &Context) -> bool {
    !cx.driver().has(Feature::Multiview) && drawn_to(cx).is_some() || layers::drawn_to(cx).is_some()
}

/// Gives the framebuffer being drawn to a target that matches its attachments, if it has views or layers.
pub(super) fn prepare(cx: &Context) -> Result<(), DrawError> {
    let Some(name) = drawn_to(cx) else { return layers::prepare(cx) };
    STATE.raise();
    let (framebuffer, targets) = (glow::NativeFramebuffer(name), &cx.shim.targets);
    cx.shim.workspace.borrow_mut().revalidate_objects(cx.driver(), targets);
    let (now, mut all) = (cx.store().group.count(Change::Images), cx.view_framebuffers.borrow_mut());
    let views = all.entry(name.get()).or_default();
    if views.checked_at == now && targets.has(framebuffer) {
        return Ok(());
    }
    // The deletion of a texture shows here. So does whatever was attached before the calls were followed.
    let is_native = cx.driver().has(Feature::Multiview);
    let before = views.attachments.len();
    views.attachments.retain(|(it, count)| {
        holds(glow::DRAW_FRAMEBUFFER, it)
            && (!is_native || parameter(glow::DRAW_FRAMEBUFFER, it.point, NUM_VIEWS_OVR) == *count)
    });
    if views.attachments.len() != before {
        targets.delete(cx.driver(), framebuffer);
    }
    let Some(&(_, count)) = views.attachments.first() else {
        all.remove(&name.get());
        return Ok(());
    };
    let colours = (glow::COLOR_ATTACHMENT0..).take(raw::integer(glow::MAX_COLOR_ATTACHMENTS) as usize);
    let matches = |point: u32| match views.attachments.iter().find(|(it, _)| it.point == point) {
        Some((_, own)) => *own == count,
        None => {
            parameter(glow::DRAW_FRAMEBUFFER, point, glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == glow::NONE
        }
    };
    if !colours.chain([glow::DEPTH_ATTACHMENT, glow::STENCIL_ATTACHMENT]).all(matches) {
        return Err(DrawError::IncompleteFramebuffer(INCOMPLETE_VIEW_TARGETS_OVR));
    }
    if !targets.has(framebuffer) {
        targets.make(
            cx.driver(),
            Some(framebuffer),
            count,
            &Vec::from_iter(views.attachments.iter().map(|it| it.0)),
        )?;
    }
    views.checked_at = now;
    Ok(())
}

/// The status of a framebuffer, given the driver's for its view 0.
fn status(cx: &Context, framebuffer: impl FnOnce() -> Option<u32>, status: u32) -> u32 {
    let framebuffer = (status == glow::FRAMEBUFFER_COMPLETE).then(framebuffer).flatten();
    match framebuffer
        .filter(|it| has_polyfilled_views(cx, *it))
        .map(|it| on_framebuffer(cx, it, || prepare(cx)))
    {
        None | Some(Ok(())) => status,
        Some(Err(DrawError::IncompleteFramebuffer(status))) => status,
        Some(Err(_)) => glow::FRAMEBUFFER_UNSUPPORTED,
    }
}

fn clear(cx: &Context, forward: Forward) {
    cx.note_in_list(OpenList::draw);
    if opaque::is_begun(cx) || !is_polyfilled(cx) {
        forward()
    } else if cx.is_listing() {
        opaque::refuse(cx)
    } else {
        cx.report(
            prepare(cx)
                .map(|()| cx.with_state(|state| cx.shim.targets.broadcast(cx.driver(), state, forward))),
        )
    }
}

/// `glClearNamedFramebuffer*`. `call` clears the framebuffer that it is given.
fn clear_named(cx: &Context, framebuffer: u32, call: &dyn Fn(u32)) {
    if !has_polyfilled_views(cx, framebuffer) {
        return call(framebuffer);
    }
    on_framebuffer(cx, framebuffer, || clear(cx, &|| call(raw::integer(glow::DRAW_FRAMEBUFFER_BINDING))));
}
