//! `OVR_multiview`'s framebuffers, on a context that lacks them.
//!
//! The app's framebuffer gets the layers of view 0, so that the driver checks the arguments and
//! answers the queries. When it is next used, the runtime makes a target around it.

use super::context::{Context, Invalid};
use super::dispatch::{HAS_VIEWS, POLYFILLING, SHADOWING};
use super::question::Topic;
use super::raw;
use crate::caps::Limit;
use crate::{DrawError, Feature, MultiviewTarget, ViewAttachment};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::num::NonZeroU32;

pub const NUM_VIEWS_OVR: u32 = 0x9630;
pub const BASE_VIEW_INDEX_OVR: u32 = 0x9632;
const INCOMPLETE_VIEW_TARGETS_OVR: u32 = 0x9633;

#[derive(Default)]
struct Framebuffer {
    /// Each with its number of views. A depth and stencil attachment counts as two.
    attachments: Vec<(ViewAttachment, u32)>,
    target: Option<MultiviewTarget>,
    /// The changes of attachments and of images that had been made when the target was last checked.
    checked: Option<(u64, u64)>,
}

#[derive(Default)]
pub struct Framebuffers {
    all: RefCell<FxHashMap<u32, Framebuffer>>,
    changes: Cell<u64>,
}

/// The arguments of `glFramebufferTextureMultiviewOVR` after its framebuffer.
#[derive(Clone, Copy)]
pub struct Views {
    pub point: u32,
    pub texture: u32,
    pub level: i32,
    pub first: i32,
    pub count: i32,
}

fn points_of(point: &u32) -> &[u32] {
    match *point {
        glow::DEPTH_STENCIL_ATTACHMENT => &[glow::DEPTH_ATTACHMENT, glow::STENCIL_ATTACHMENT],
        _ => std::slice::from_ref(point),
    }
}

fn parameter(target: u32, point: u32, name: u32) -> u32 {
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

impl Context {
    fn bound_to(&self, target: u32) -> Option<u32> {
        match target {
            glow::FRAMEBUFFER | glow::DRAW_FRAMEBUFFER => Some(self.draw_framebuffer()),
            glow::READ_FRAMEBUFFER => Some(raw::integer(glow::READ_FRAMEBUFFER_BINDING)),
            _ => None,
        }
    }

    /// Runs `work` with `framebuffer` bound for drawing.
    pub fn on_framebuffer<R>(&self, framebuffer: u32, work: impl FnOnce() -> R) -> R {
        let bound = self.draw_framebuffer();
        let bind = |framebuffer| {
            raw::glBindFramebuffer(glow::DRAW_FRAMEBUFFER, framebuffer);
            self.shadow.forget(Topic::Bindings);
        };
        if bound == framebuffer {
            return work();
        }
        bind(framebuffer);
        let result = work();
        bind(bound);
        result
    }

    /// Follows a change of any framebuffer's attachments or draw buffers.
    pub fn changed_framebuffer(&self) {
        self.shadow.forget(Topic::Framebuffer);
        self.framebuffers.changes.set(self.framebuffers.changes.get() + 1);
    }

    /// Follows an ordinary attachment, which may be of the very layer that was view 0.
    pub fn attached_layer(&self, target: u32, point: u32) {
        self.changed_framebuffer();
        let framebuffer = HAS_VIEWS.is_up().then(|| self.bound_to(target)).flatten();
        if let Some(views) = self.framebuffers.all.borrow_mut().get_mut(&framebuffer.unwrap_or(0)) {
            views.attachments.retain(|(it, _)| !points_of(&point).contains(&it.point));
            views.target.take().into_iter().for_each(|target| self.shim.delete_multiview_target(target));
        }
    }

    /// `glFramebufferTextureMultiviewOVR`.
    pub fn attach_views(&self, target: u32, views: Views, forward: impl FnOnce()) {
        let Views { point, texture, level, first, count } = views;
        if !self.polyfills(Feature::Multiview) {
            self.changed_framebuffer();
            return forward();
        }
        let limit = |limit| self.caps().limit(limit);
        let is_in_range = (1..=limit(Limit::MaxViews)).contains(&count.into())
            && i64::from(first) + i64::from(count) <= limit(Limit::MaxArrayTextureLayers);
        if texture != 0 && !is_in_range {
            return self.raise(Invalid::Value);
        }
        raw::glFramebufferTextureLayer(target, point, texture, level, if texture == 0 { 0 } else { first });
        let Some(framebuffer) = self.bound_to(target).filter(|name| *name != 0) else { return };
        let Some(texture) = NonZeroU32::new(texture).map(glow::NativeTexture) else {
            return self.attached_layer(target, point);
        };
        let at = |point: &u32| ViewAttachment {
            point: *point,
            texture,
            level: level as u32,
            base_layer: first as u32,
        };
        if !points_of(&point).iter().all(|point| holds(target, &at(point))) {
            return;
        }
        [&HAS_VIEWS, &POLYFILLING, &SHADOWING].into_iter().for_each(|flag| flag.raise());
        self.attached_layer(target, point);
        let mut all = self.framebuffers.all.borrow_mut();
        let attachments = points_of(&point).iter().map(|point| (at(point), count as u32));
        all.entry(framebuffer).or_default().attachments.extend(attachments);
    }

    /// `glGetFramebufferAttachmentParameteriv`, for the extension's two names.
    pub fn view_parameter(&self, target: u32, point: u32, name: u32) -> Option<i32> {
        let framebuffer = self.bound_to(target).filter(|_| self.polyfills(Feature::Multiview))?;
        if parameter(target, point, glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != glow::TEXTURE {
            return None;
        }
        let all = self.framebuffers.all.borrow();
        let mut attachments = all.get(&framebuffer).into_iter().flat_map(|it| &it.attachments);
        let found = attachments.find(|(it, _)| it.point == points_of(&point)[0] && holds(target, it));
        Some(found.map_or(0, |(it, count)| if name == NUM_VIEWS_OVR { *count } else { it.base_layer }) as i32)
    }

    /// Follows `glDeleteFramebuffers`.
    pub fn deleted_framebuffers(&self, names: &[u32]) {
        self.shadow.forget_all();
        let mut all = self.framebuffers.all.borrow_mut();
        let targets = names.iter().filter_map(|name| all.remove(name)?.target);
        targets.for_each(|target| self.shim.delete_multiview_target(target));
    }

    /// Whether the framebuffer being drawn to may have views.
    pub fn has_views(&self) -> bool {
        let all = self.framebuffers.all.borrow();
        !all.is_empty() && all.get(&self.draw_framebuffer()).is_some_and(|it| !it.attachments.is_empty())
    }

    /// Gives the framebuffer being drawn to a target that matches its attachments, if it has views.
    pub fn prepare_views(&self) -> Result<(), DrawError> {
        if !self.has_views() {
            return Ok(());
        }
        let (name, mut all) = (self.draw_framebuffer(), self.framebuffers.all.borrow_mut());
        let (Some(views), Some(name)) = (all.get_mut(&name), NonZeroU32::new(name)) else { return Ok(()) };
        let now = (self.framebuffers.changes.get(), self.group.images.now());
        if views.checked == Some(now) {
            return Ok(());
        }
        // Any other call that attaches, and the deletion of a texture, show here.
        let before = views.attachments.len();
        views.attachments.retain(|(attachment, _)| holds(glow::DRAW_FRAMEBUFFER, attachment));
        if let Some(stale) = views.target.take_if(|_| views.attachments.len() != before) {
            self.shim.delete_multiview_target(stale);
        }
        let Some(&(_, count)) = views.attachments.first() else { return Ok(()) };
        let colours = (glow::COLOR_ATTACHMENT0..).take(raw::integer(glow::MAX_COLOR_ATTACHMENTS) as usize);
        let mut points = colours.chain([glow::DEPTH_ATTACHMENT, glow::STENCIL_ATTACHMENT]);
        let matches = |point: u32| match views.attachments.iter().find(|(it, _)| it.point == point) {
            Some((_, own)) => *own == count,
            None => {
                parameter(glow::DRAW_FRAMEBUFFER, point, glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)
                    == glow::NONE
            }
        };
        if !points.all(matches) {
            return Err(DrawError::IncompleteFramebuffer(INCOMPLETE_VIEW_TARGETS_OVR));
        }
        if views.target.is_none() {
            let attachments: Vec<_> = views.attachments.iter().map(|(attachment, _)| *attachment).collect();
            views.target = Some(self.shim.targets.make(
                self.shim.driver(),
                Some(glow::NativeFramebuffer(name)),
                count,
                &attachments,
            )?);
        }
        views.checked = Some(now);
        Ok(())
    }

    /// The status of a framebuffer, given the driver's for its view 0.
    pub fn framebuffer_status(&self, framebuffer: Option<u32>, target: u32, status: u32) -> u32 {
        let framebuffer = framebuffer.or_else(|| self.bound_to(target)).unwrap_or(0);
        if status != glow::FRAMEBUFFER_COMPLETE || !self.framebuffers.all.borrow().contains_key(&framebuffer)
        {
            return status;
        }
        match self.on_framebuffer(framebuffer, || self.prepare_views()) {
            Ok(()) => status,
            Err(DrawError::IncompleteFramebuffer(status)) => status,
            Err(_) => glow::FRAMEBUFFER_UNSUPPORTED,
        }
    }

    /// `glClear` and `glClearBuffer*`.
    pub fn clear(&self, clear: impl FnMut()) {
        if self.has_views() && self.legacy.is_listing() {
            return self.refuse_legacy();
        }
        self.report(self.prepare_views().map(|()| {
            self.with_state(|state| self.shim.targets.broadcast(self.shim.driver(), state, clear))
        }));
    }

    /// `glClearNamedFramebuffer*`. `clear` clears the framebuffer that it is given.
    pub fn clear_named(&self, framebuffer: u32, clear: impl Fn(u32)) {
        if !self.framebuffers.all.borrow().contains_key(&framebuffer) {
            return clear(framebuffer);
        }
        self.on_framebuffer(framebuffer, || {
            self.clear(|| clear(raw::integer(glow::DRAW_FRAMEBUFFER_BINDING)))
        });
    }
}
