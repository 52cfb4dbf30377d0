//! Multiview targets.
//!
//! A target has a framebuffer that the app binds, and one for each view. Where the driver lacks
//! multiview, draws go to the others, and the first has only to take GL's own clears: see [`clears`].

use super::clears;
use crate::caps::Limit;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::restore::Restore;
use crate::runtime::{AppState, DrawError, Driver, Queried, ViewAttachment};
use crate::{Feature, Polyfill, Rung};
use glow::HasContext;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::ops::Range;

/// A framebuffer with several views, which belongs to the context that made it.
#[derive(Clone, Debug)]
pub struct MultiviewTarget {
    framebuffer: glow::Framebuffer,
    /// Whether `framebuffer` was made for the target, and is not the app's own.
    owns_framebuffer: bool,
    pub(crate) views: SmallVec<[glow::Framebuffer; 8]>,
    /// The framebuffer with whole textures attached, and the layer of view 0 in all of them.
    pub(crate) layered: Option<(glow::Framebuffer, u32)>,
    /// The texture views that `framebuffer` has attached.
    texture_views: SmallVec<[glow::Texture; 10]>,
    /// The draw buffers that those framebuffers have.
    draw_buffers: SmallVec<[u32; 8]>,
    /// Whether it stands for a layered framebuffer, whose layers are its views.
    pub(crate) has_layers: bool,
}

/// The draw buffers that a target with attachments at `points` starts with.
pub(crate) fn draw_buffers_for(
    driver: &Driver,
    points: impl Iterator<Item = u32> + Clone,
) -> SmallVec<[u32; 8]> {
    let colours = (glow::COLOR_ATTACHMENT0..).take(driver.caps.limit(Limit::MaxDrawBuffers) as usize);
    colours
        .map(|colour| if points.clone().any(|point| point == colour) { colour } else { glow::NONE })
        .collect()
}

impl MultiviewTarget {
    pub(crate) fn of_layers(
        framebuffer: glow::Framebuffer,
        owns_framebuffer: bool,
        views: SmallVec<[glow::Framebuffer; 8]>,
        draw_buffers: SmallVec<[u32; 8]>,
    ) -> Self {
        let (layered, texture_views) = Default::default();
        Self { framebuffer, owns_framebuffer, views, layered, texture_views, draw_buffers, has_layers: true }
    }

    /// Whether the driver knows nothing of its views.
    fn is_polyfilled(&self, driver: &Driver) -> bool {
        self.has_layers || !driver.has(Feature::Multiview)
    }

    /// What to bind for drawing. Clear it through [`Shim::clear`](crate::Shim::clear) or
    /// [`Shim::broadcast`](crate::Shim::broadcast): where GL's own clear couldn't reach every view, GL finds this
    /// framebuffer incomplete.
    pub fn framebuffer(&self) -> glow::Framebuffer {
        self.framebuffer
    }

    /// An ordinary framebuffer for each view, to read or blit from.
    pub fn views(&self) -> &[glow::Framebuffer] {
        &self.views
    }

    fn others(&self) -> impl Iterator<Item = glow::Framebuffer> {
        self.views.iter().copied().chain(self.layered.map(|(framebuffer, _)| framebuffer))
    }

    /// Gives the other framebuffers the draw buffers of the app's, which is bound.
    fn follow_draw_buffers(&mut self, driver: &Driver, state: &dyn AppState) {
        let names = (glow::DRAW_BUFFER0..).take(self.draw_buffers.len());
        let chosen: SmallVec<[u32; 8]> = names.map(|name| state.integers(driver, name)[0] as u32).collect();
        if chosen != self.draw_buffers {
            for framebuffer in self.others() {
                bind(driver, framebuffer);
                // SAFETY: a driver's context is current.
                unsafe { driver.gl.draw_buffers(&chosen) };
            }
            bind(driver, self.framebuffer);
            self.draw_buffers = chosen;
        }
    }
}

pub(crate) fn bind(driver: &Driver, framebuffer: glow::Framebuffer) {
    // SAFETY: a driver's context is current, and any with a multiview rung has this target.
    unsafe { driver.gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(framebuffer)) };
}

/// One context's multiview targets.
#[derive(Default)]
pub(crate) struct Targets {
    all: RefCell<Vec<MultiviewTarget>>,
    /// The target and view that [`Shim::record_pass`](crate::Shim::record_pass) is at.
    recording: Cell<Option<(glow::Framebuffer, usize)>>,
    /// The target that [`Targets::show_view`] has bound a view of.
    shown: Cell<Option<glow::Framebuffer>>,
}

/// The multiview target that is being drawn to.
pub(crate) struct Bound {
    pub target: MultiviewTarget,
    /// The framebuffer that is bound, which during a recording may be a view's.
    pub framebuffer: glow::Framebuffer,
    /// The views that a command reaches.
    pub views: Range<usize>,
}

impl Targets {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.borrow().is_empty()
    }

    pub fn bound(&self, driver: &Driver, state: &dyn AppState) -> Option<Bound> {
        let mut all = self.all.borrow_mut();
        let framebuffer = all.first().and_then(|_| state.draw_framebuffer(driver))?;
        all.iter_mut().find_map(|target| {
            let recording = self.recording.get().filter(|(of, _)| *of == target.framebuffer);
            if self.shown.get() == Some(target.framebuffer) {
                // Its draw buffers have just been followed.
            } else if framebuffer == target.framebuffer {
                target.follow_draw_buffers(driver, state);
            } else if recording.is_none_or(|(_, view)| target.views[view] != framebuffer) {
                return None;
            }
            let views = recording.map_or(0..target.views.len(), |(_, view)| view..view + 1);
            Some(Bound { target: target.clone(), framebuffer, views })
        })
    }

    /// Binds a view in the place of a polyfilled target's own framebuffer, until the result is dropped. Polyfills
    /// ask what is attached, and that framebuffer may have nothing.
    pub fn show_view<'a>(&'a self, driver: &'a Driver, state: &dyn AppState) -> Option<impl Sized + use<'a>> {
        let Bound { target, framebuffer, views } =
            self.bound(driver, state).filter(|it| it.target.is_polyfilled(driver))?;
        (target.owns_framebuffer && framebuffer == target.framebuffer).then(|| {
            bind(driver, target.views[views.start]);
            self.shown.set(Some(framebuffer));
            Restore(move || {
                self.shown.set(None);
                bind(driver, framebuffer);
            })
        })
    }

    /// As [`Shim::multiview_target`](crate::Shim::multiview_target). If the app has a `framebuffer` of its own with these attachments,
    /// that one names the target, and is neither changed nor deleted.
    pub fn make(
        &self,
        driver: &Driver,
        framebuffer: Option<glow::Framebuffer>,
        views: u32,
        attachments: &[ViewAttachment],
    ) -> Result<MultiviewTarget, DrawError> {
        let gl = &driver.gl;
        let rung =
            driver.caps.rung(Feature::Multiview).ok_or(DrawError::MissingFeature(Feature::Multiview))?;
        if !(1..=driver.caps.limit(Limit::MaxViews)).contains(&i64::from(views)) {
            return Err(DrawError::Invalid("the number of views must be from 1 to GL_MAX_VIEWS_OVR"));
        }
        let layers = driver.caps.limit(Limit::MaxArrayTextureLayers);
        if attachments.iter().any(|it| i64::from(it.base_layer) + i64::from(views) > layers) {
            return Err(DrawError::Invalid("the views reach past GL_MAX_ARRAY_TEXTURE_LAYERS"));
        }
        let draw_buffers = draw_buffers_for(driver, attachments.iter().map(|it| it.point));

        let read_buffer =
            draw_buffers.iter().copied().find(|point| *point != glow::NONE).unwrap_or(glow::NONE);

        let bound = [Queried.draw_framebuffer(driver), Queried.read_framebuffer(driver)];
        let (mut made, mut texture_views) = (Vec::new(), SmallVec::new());
        // SAFETY: a driver's context is current, and each rung needs the calls that it makes.
        let mut make = |attach: &dyn Fn(&ViewAttachment)| unsafe {
            let framebuffer = driver.create()?;
            made.push(framebuffer);
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
            attachments.iter().for_each(attach);
            gl.read_buffer(read_buffer);
            gl.draw_buffers(&draw_buffers);
            match gl.check_framebuffer_status(glow::DRAW_FRAMEBUFFER) {
                glow::FRAMEBUFFER_COMPLETE => Ok(framebuffer),
                status => Err(DrawError::IncompleteFramebuffer(status)),
            }
        };
        // SAFETY: as for `make`.
        let layer = |it: &ViewAttachment, view: u32| unsafe {
            let (level, layer) = (it.level as i32, (it.base_layer + view) as i32);
            gl.framebuffer_texture_layer(glow::DRAW_FRAMEBUFFER, it.point, Some(it.texture), level, layer);
        };
        // SAFETY: as for `make`.
        let whole = |it: &ViewAttachment| unsafe {
            gl.framebuffer_texture(glow::DRAW_FRAMEBUFFER, it.point, Some(it.texture), it.level as i32);
        };
        let first = |it: &ViewAttachment| match rung {
            Rung::Polyfill(_) => layer(it, 0),
            // SAFETY: as for `make`.
            _ => unsafe { driver.calls.attach_views(gl, it, views) },
        };
        let count = views;
        let base_layer = attachments.first().map_or(0, |it| it.base_layer);
        let is_layered = rung == Rung::Polyfill(Polyfill::LayerInstancing)
            && attachments.iter().all(|it| it.base_layer == base_layer);
        let target =
            (0..views).map(|view| make(&|it| layer(it, view))).collect::<Result<_, _>>().and_then(|views| {
                let layered =
                    is_layered.then(|| make(&whole)).transpose()?.map(|layered| (layered, base_layer));
                let own = framebuffer.map_or_else(|| make(&first), Ok)?;
                if framebuffer.is_none() && !rung.is_native() && count > 1 {
                    clears::reach_every_view(driver, attachments, count, &mut texture_views)?;
                }
                Ok(MultiviewTarget {
                    framebuffer: own,
                    owns_framebuffer: framebuffer.is_none(),
                    views,
                    layered,
                    texture_views: std::mem::take(&mut texture_views),
                    draw_buffers: draw_buffers.clone(),
                    has_layers: false,
                })
            });
        // SAFETY: a driver's context is current.
        unsafe {
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, bound[0]);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, bound[1]);
            match &target {
                Ok(target) => self.add(target.clone()),
                Err(_) => made.into_iter().for_each(|framebuffer| driver.delete(framebuffer)),
            }
        }
        texture_views.into_iter().for_each(|texture| driver.delete(texture));
        target
    }

    pub fn add(&self, target: MultiviewTarget) {
        self.all.borrow_mut().push(target);
    }

    /// Deletes the target that `framebuffer` names, if there is one.
    pub fn delete(&self, driver: &Driver, framebuffer: glow::Framebuffer) {
        for target in self.all.borrow_mut().extract_if(.., |target| target.framebuffer == framebuffer) {
            target
                .others()
                .chain(target.owns_framebuffer.then_some(framebuffer))
                .for_each(|it| driver.delete(it));
            target.texture_views.iter().for_each(|texture| driver.delete(*texture));
        }
    }

    #[cfg(feature = "intercept")]
    pub fn has(&self, framebuffer: glow::Framebuffer) -> bool {
        self.all.borrow().iter().any(|target| target.framebuffer == framebuffer)
    }

    /// Forgets every target, whose framebuffers have been deleted.
    pub fn forget(&self) {
        self.all.take();
    }

    /// Repeats `commands` for each view of the bound framebuffer, where the driver doesn't know of them.
    pub fn broadcast(&self, driver: &Driver, state: &dyn AppState, mut commands: impl FnMut()) {
        match self.bound(driver, state).filter(|it| it.target.is_polyfilled(driver)) {
            None => commands(),
            Some(Bound { target, framebuffer, views }) => {
                for view in &target.views[views] {
                    bind(driver, *view);
                    commands();
                }
                bind(driver, framebuffer);
            }
        }
    }

    /// As [`Shim::record_pass`](crate::Shim::record_pass).
    pub fn record<E>(&self, driver: &Driver, mut pass: impl FnMut() -> Result<(), E>) -> Result<(), E> {
        let is_per_view = driver.caps.rung(Feature::Multiview) == Some(Rung::Polyfill(Polyfill::PassPerView));
        let Some(Bound { target, framebuffer, mut views }) =
            self.bound(driver, &Queried).filter(|it| is_per_view && !it.target.has_layers)
        else {
            return pass();
        };
        let outer = self.recording.get();
        let _recording = Restore(|| {
            self.recording.set(outer);
            bind(driver, framebuffer);
        });
        views.try_for_each(|view| {
            self.recording.set(Some((target.framebuffer, view)));
            bind(driver, target.views[view]);
            pass()
        })
    }
}
