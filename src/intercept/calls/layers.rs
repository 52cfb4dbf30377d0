//! Layered attachments, where the driver has no geometry shaders.
//!
//! The app's framebuffer gets layer 0, so that the driver checks the arguments, answers the queries, and reads and blits
//! as it should. When a clear or a draw next needs the other layers, the runtime makes a target around it.

use super::framebuffers::{self, bound_to, points_of};
use super::multiview::{on_framebuffer, parameter};
use super::{Forward, names};
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::{DRAWS, GEOMETRY, STATE};
use crate::runtime::polyfill::geometry::layers;
use crate::runtime::state::attachment::attachment_points;
use crate::runtime::state::texture_info::binding_of;
use crate::runtime::store::Change;
use crate::runtime::store::key::DRAW_FRAMEBUFFER;
use crate::{DrawError, LayeredAttachment};
use std::num::NonZeroU32;

handlers! {
    (cx, next, forward)

    supplied [glFramebufferTexture] (target, point, texture, level), STATE | GEOMETRY => match cx.supplies_geometry() {
        true => attach(cx, target, point, texture, level),
        false => framebuffers::attach(cx, bound_to(cx, target), point, forward),
    };
    [glNamedFramebufferTexture] (framebuffer, point, texture, level), STATE | GEOMETRY => match cx.supplies_geometry() {
        true => on_framebuffer(cx, framebuffer, || attach(cx, glow::DRAW_FRAMEBUFFER, point, texture, level)),
        false => framebuffers::attach(cx, Some(framebuffer), point, forward),
    };
}

/// The targets of the textures that can be attached, those with layers first.
const TARGETS: [u32; 10] = {
    use glow::*;
    [
        TEXTURE_2D_ARRAY,
        TEXTURE_CUBE_MAP,
        TEXTURE_3D,
        TEXTURE_1D_ARRAY,
        TEXTURE_2D_MULTISAMPLE_ARRAY,
        TEXTURE_CUBE_MAP_ARRAY,
        TEXTURE_2D,
        TEXTURE_2D_MULTISAMPLE,
        TEXTURE_RECTANGLE,
        TEXTURE_1D,
    ]
};
const WITH_LAYERS: usize = 6;

/// Runs `work`, whose errors the app doesn't see.
fn quietly<R>(cx: &Context, work: impl FnOnce() -> R) -> R {
    let (apps, is_reported) = (raw::glGetError(), cx.has_debug_output());
    is_reported.then(|| raw::glDisable(glow::DEBUG_OUTPUT));
    let result = work();
    // A driver may have a flag for each error.
    (0..4).take_while(|_| raw::glGetError() != glow::NO_ERROR).for_each(drop);
    match apps {
        glow::NO_ERROR => {}
        glow::INVALID_ENUM => cx.raise(Invalid::Enum),
        glow::INVALID_VALUE => cx.raise(Invalid::Value),
        glow::INVALID_FRAMEBUFFER_OPERATION => cx.raise(Invalid::FramebufferOperation),
        _ => cx.raise(Invalid::Operation),
    }
    is_reported.then(|| raw::glEnable(glow::DEBUG_OUTPUT));
    result
}

/// The target of `texture`, unless that can't be attached. No query tells it before OpenGL 4.5, but a texture can be
/// bound only to its own.
pub(super) fn target_of(cx: &Context, texture: glow::Texture) -> Option<u32> {
    let known = cx.store().group.objects().texture_targets.get(&texture).copied();
    let takes = |target: &u32| {
        let (binding, name) = (binding_of(*target), texture.0.get());
        let earlier = raw::integer(binding);
        raw::glBindTexture(*target, name);
        let is_bound = raw::integer(binding) == name;
        raw::glBindTexture(*target, earlier);
        is_bound
    };
    known.or_else(|| {
        let target = quietly(cx, || TARGETS.into_iter().find(takes))?;
        cx.store().group.objects().texture_targets.insert(texture, target);
        Some(target)
    })
}

/// Follows the deletion of textures.
pub(super) fn forget_targets(cx: &Context, textures: &[u32]) {
    for texture in textures.iter().filter_map(|name| NonZeroU32::new(*name)).map(glow::NativeTexture) {
        cx.store().group.objects().texture_targets.remove(&texture);
        cx.store().unbind_images(texture);
    }
}

/// Whether the framebuffer on `to` has the first layer of `attachment`.
fn holds(to: u32, attachment: &LayeredAttachment) -> bool {
    let expected = [
        (glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, glow::TEXTURE),
        (glow::FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, attachment.texture.0.get()),
        (glow::FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL, attachment.level),
    ];
    expected.into_iter().all(|(name, value)| parameter(to, attachment.point, name) == value)
}

/// `glFramebufferTexture`.
fn attach(cx: &Context, to: u32, point: u32, name: u32, level: i32) {
    let framebuffer = bound_to(cx, to);
    let plainly = |call: Forward| framebuffers::attach(cx, framebuffer, point, call);
    let Some(texture) = NonZeroU32::new(name).map(glow::NativeTexture) else {
        return plainly(&|| raw::glFramebufferTexture2D(to, point, glow::TEXTURE_2D, 0, 0));
    };
    if cx.is_apps(Some(texture.into()), raw::glIsTexture(name)) == 0 {
        return cx.raise(Invalid::Value);
    }
    names::free(cx, name, glow::NativeTexture);
    let target = match target_of(cx, texture) {
        None => return cx.raise(Invalid::Operation),
        Some(target) if TARGETS[..WITH_LAYERS].contains(&target) => target,
        Some(target @ glow::TEXTURE_1D) => {
            return plainly(&|| raw::glFramebufferTexture1D(to, point, target, name, level));
        }
        Some(target) => return plainly(&|| raw::glFramebufferTexture2D(to, point, target, name, level)),
    };
    let at = |point: &u32| LayeredAttachment { point: *point, texture, target, level: level as u32 };
    cx.hold_state();
    (DRAWS | STATE).raise();
    plainly(&|| at(&point).attach(cx.driver(), to, 0));
    let each = Vec::from_iter(points_of(&point).iter().map(at));
    if let Some(framebuffer) = framebuffer.filter(|it| *it != 0 && each.iter().all(|it| holds(to, it))) {
        cx.layered_framebuffers.borrow_mut().entry(framebuffer).or_default().attachments.extend(each);
    }
}

/// Forgets the layers at one attachment point of `framebuffer`, or at all.
pub(super) fn detach(cx: &Context, framebuffer: u32, point: Option<u32>) {
    let mut all = cx.layered_framebuffers.borrow_mut();
    let (Some(record), Some(name)) = (all.get_mut(&framebuffer), NonZeroU32::new(framebuffer)) else {
        return;
    };
    record.attachments.retain(|it| point.is_some_and(|point| !points_of(&point).contains(&it.point)));
    if record.attachments.is_empty() {
        all.remove(&framebuffer);
    }
    cx.shim.targets.delete(cx.driver(), glow::NativeFramebuffer(name));
}

/// `GL_FRAMEBUFFER_ATTACHMENT_LAYERED`, where the driver can't tell it; `None` for the error of a query about no texture.
pub(super) fn is_layered(cx: &Context, to: u32, point: u32) -> Option<i32> {
    let framebuffer = cx.supplies_geometry().then(|| bound_to(cx, to))??;
    let all = cx.layered_framebuffers.borrow();
    let mut attachments = all.get(&framebuffer).into_iter().flat_map(|it| &it.attachments);
    (parameter(to, point, glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == glow::TEXTURE)
        .then(|| attachments.any(|it| it.point == points_of(&point)[0] && holds(to, it)).into())
}

/// Whether `framebuffer` may have layers that the driver doesn't know of.
pub(super) fn has_layers(cx: &Context, framebuffer: u32) -> bool {
    cx.layered_framebuffers.borrow().contains_key(&framebuffer)
}

/// The framebuffer being drawn to, if it may have such layers.
pub(super) fn drawn_to(cx: &Context) -> Option<NonZeroU32> {
    let has_any = !cx.layered_framebuffers.borrow().is_empty();
    NonZeroU32::new(has_any.then(|| cx.word(DRAW_FRAMEBUFFER)).filter(|name| has_layers(cx, *name))?)
}

/// Gives the framebuffer being drawn to a target that matches its attachments, if it has layers.
pub(super) fn prepare(cx: &Context) -> Result<(), DrawError> {
    const TO: u32 = glow::DRAW_FRAMEBUFFER;
    let Some(name) = drawn_to(cx) else { return Ok(()) };
    let (driver, framebuffer, targets) = (cx.driver(), glow::NativeFramebuffer(name), &cx.shim.targets);
    cx.shim.workspace.borrow_mut().revalidate_objects(driver, targets);
    let (group, mut all) = (&cx.store().group, cx.layered_framebuffers.borrow_mut());
    let (now, record) = (group.count(Change::Images), all.entry(name.get()).or_default());
    if record.checked.as_ref().is_some_and(|it| it.0 == now) && targets.has(framebuffer) {
        return Ok(());
    }
    // The deletion of a texture shows here, and a new size may bring another number of layers.
    record.attachments.retain(|it| holds(TO, it));
    let sizes = Vec::from_iter(record.attachments.iter().map(|it| group.texture_size(it.texture, it.level)));
    if record.checked.take().is_none_or(|(_, earlier)| earlier != sizes || sizes.contains(&None)) {
        targets.delete(driver, framebuffer);
    }
    if record.attachments.is_empty() {
        all.remove(&name.get());
        return Ok(());
    }
    // OpenGL 3.3, section 4.4.4.
    let is_colour =
        |it: &&LayeredAttachment| ![glow::DEPTH_ATTACHMENT, glow::STENCIL_ATTACHMENT].contains(&it.point);
    let colours = Vec::from_iter(record.attachments.iter().filter(is_colour).map(|it| it.target));
    let has_plain_image = |point: u32| {
        record.attachments.iter().all(|it| it.point != point)
            && parameter(TO, point, glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != glow::NONE
    };
    if colours.iter().any(|it| *it != colours[0]) || attachment_points(driver).any(has_plain_image) {
        return Err(DrawError::IncompleteFramebuffer(glow::FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS));
    }
    if !targets.has(framebuffer) {
        if record.attachments.iter().any(|it| raw::glIsTexture(it.texture.0.get()) == 0) {
            let cause = "a layered attachment's texture has been deleted, so its layers can't be attached";
            return Err(DrawError::Unsupported { feature: crate::Feature::Geometry, cause });
        }
        layers::make(driver, targets, Some(framebuffer), &record.attachments)?;
    }
    record.checked = Some((now, sizes));
    Ok(())
}
