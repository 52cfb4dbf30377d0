//! One context's functions, capabilities and store.

use super::gl::calls::ExtraCalls;
#[cfg(not(webgl))]
use super::gl::native::NativeCalls as Calls;
use super::gl::object::{AnyObject, Object};
#[cfg(webgl)]
use super::gl::webgl::WebGlCalls as Calls;
use super::store::{Change, Store};
use crate::caps::{Caps, Feature, FeatureSet, Function, Polyfill, PolyfillSet};
use crate::runtime::{DrawCommand, DrawError};
use glow::HasContext;
use std::cell::Cell;
use std::sync::Arc;

/// A context's functions, which [`AppState`](crate::runtime::AppState) queries by default.
///
/// Its context is current whenever it is used: [`Shim::new`](crate::runtime::Shim::new) demands that.
pub struct Driver {
    pub(crate) gl: Arc<glow::Context>,
    pub(crate) calls: Calls,
    pub(crate) caps: Caps,
    /// What `caps` has natively, in a form that costs a draw nothing to ask.
    native: FeatureSet,
    /// Whether one call can draw several instances, which a context without divisors may allow too.
    pub(crate) has_instanced_draws: bool,
    pub(crate) allowed: PolyfillSet,
    /// The polyfills that the latest draw took.
    pub(crate) used: Cell<PolyfillSet>,
    pub(crate) store: Store,
    was_found_lost: Cell<bool>,
}

impl Driver {
    pub(crate) fn new(gl: impl Into<Arc<glow::Context>>, calls: Calls, caps: Caps) -> Self {
        let native = Feature::ALL.iter().copied().filter(|feature| caps.has(*feature)).collect();
        let allowed = Polyfill::ALL.iter().copied().filter(|polyfill| caps.allows(*polyfill)).collect();
        let has_instanced_draws = caps.entry_point(Function::DrawArraysInstanced).is_some();
        Self {
            gl: gl.into(),
            calls,
            caps,
            native,
            has_instanced_draws,
            allowed,
            used: Cell::default(),
            store: Store::new(Arc::default()),
            was_found_lost: Cell::new(false),
        }
    }

    #[inline]
    pub(crate) fn has(&self, feature: Feature) -> bool {
        self.native.contains(feature)
    }

    /// Whether one call can have `command`'s base vertex. OpenGL ES 2.0's extensions leave out the
    /// instanced call.
    #[inline]
    pub(crate) fn takes_base_vertex(&self, command: &DrawCommand) -> bool {
        command.base_vertex == 0
            || self.has(Feature::BaseVertex) && (command.instances == 1 || self.has(Feature::InstanceId))
    }

    /// Whether `mode` has adjacency, which comes with geometry shaders, and the driver lacks that.
    #[inline]
    pub(crate) fn lacks_mode(&self, mode: u32) -> bool {
        (glow::LINES_ADJACENCY..=glow::TRIANGLE_STRIP_ADJACENCY).contains(&mode)
            && !self.has(Feature::Geometry)
    }

    /// Refuses unless the driver has `feature`.
    pub(crate) fn require(&self, feature: Feature) -> Result<(), DrawError> {
        if self.has(feature) { Ok(()) } else { Err(DrawError::MissingFeature(feature)) }
    }

    #[inline]
    pub(crate) fn is_known_lost(&self) -> bool {
        #[cfg(webgl)]
        if self.calls.was_lost() {
            return true;
        }
        self.was_found_lost.get()
    }

    /// The object that the binding `name` holds, such as `GL_ARRAY_BUFFER_BINDING`.
    #[inline]
    pub(crate) fn bound<T: Object>(&self, name: u32) -> Option<T> {
        // SAFETY: a driver's context is current, and a binding has one value.
        unsafe { self.calls.bound(&self.gl, name) }
    }

    /// The target on which the framebuffer being drawn to is bound.
    pub(crate) fn draw_target(&self) -> u32 {
        if self.has(Feature::FramebufferBlit) { glow::DRAW_FRAMEBUFFER } else { glow::FRAMEBUFFER }
    }

    /// Makes an object of glfit's own.
    pub(crate) fn create<T: Object>(&self) -> Result<T, DrawError> {
        // SAFETY: a driver's context is current, and each polyfill needs the kinds that it makes.
        let object = unsafe { T::create(&self.gl) }.map_err(DrawError::Driver)?;
        self.keep(object);
        Ok(object)
    }

    /// The object in `slot`, which is made if there is none.
    pub(crate) fn get_or_create<T: Object>(&self, slot: &mut Option<T>) -> Result<T, DrawError> {
        slot.map_or_else(|| self.create().map(|object| *slot.insert(object)), Ok)
    }

    /// Counts `object` among glfit's own.
    pub(crate) fn keep(&self, object: impl Into<AnyObject>) {
        self.store.group.objects().own.entry(self.store.id).or_default().insert(object.into());
    }

    /// Deletes an object of glfit's own, unless its name has since gone to the app.
    pub(crate) fn delete(&self, object: impl Into<AnyObject>) {
        let object = object.into();
        let was_own =
            self.store.group.objects().own.get_mut(&self.store.id).is_some_and(|own| own.remove(&object));
        self.delete_all(was_own.then_some(object));
    }

    pub(crate) fn delete_own_objects(&self) {
        let own = self.store.group.objects().own.remove(&self.store.id);
        self.delete_all(own.into_iter().flatten());
    }

    /// Deletes what other contexts have left behind. If one of this context's own objects has lost its name, it
    /// deletes the rest too, and returns false.
    pub(crate) fn revalidate_own_objects(&self) -> bool {
        if !self.store.has_seen_change(Change::OwnObjects) {
            return true;
        }
        let mut objects = self.store.group.objects();
        let (orphans, are_whole) =
            (std::mem::take(&mut objects.orphans), !objects.dispossessed.remove(&self.store.id));
        drop(objects);
        self.delete_all(orphans);
        if !are_whole {
            self.delete_own_objects();
        }
        are_whole
    }

    fn delete_all(&self, objects: impl IntoIterator<Item = AnyObject>) {
        // SAFETY: a driver's context is current, and a context of its group made each object.
        objects.into_iter().for_each(|object| unsafe { object.delete(&self.gl) });
    }

    /// Asks whether the context is lost. Such a context answers no query, and none has 0 attributes.
    pub(crate) fn is_lost(&self) -> bool {
        // SAFETY: a driver's context is current, and the name has one value.
        let is_silent = || unsafe { self.gl.get_parameter_i32(glow::MAX_VERTEX_ATTRIBS) } == 0;
        self.was_found_lost.set(self.is_known_lost() || is_silent());
        self.is_known_lost()
    }

    /// Runs `work` unless the context is known to be lost, and blames a failure on the loss if there is one.
    pub(crate) fn unless_lost<T>(&self, work: impl FnOnce() -> Result<T, DrawError>) -> Result<T, DrawError> {
        if self.is_known_lost() {
            return Err(DrawError::ContextLost);
        }
        work().map_err(|error| if self.is_lost() { DrawError::ContextLost } else { error })
    }

    /// Makes what shaders have stored visible to a polyfill's own kind of read. The app's barrier
    /// covers only the kind that the native draw makes.
    pub(crate) fn see_shader_writes(&self, barrier: u32) {
        if self.has(Feature::Images) {
            // SAFETY: a driver's context is current, and it has the call.
            unsafe { self.gl.memory_barrier(barrier) };
        }
    }

    /// Whether the driver lists an extension that no row of the feature table has.
    pub(crate) fn lists(&self, extension: &str) -> bool {
        self.caps.extension_names().contains(extension)
    }

    /// Whether it has transform feedback objects, which can be paused and asked about.
    pub(crate) fn can_pause_feedback(&self) -> bool {
        self.at_least(400, 300) || self.lists("GL_ARB_transform_feedback2")
    }

    pub(crate) fn is_desktop(&self) -> bool {
        !self.caps.glsl().es
    }

    /// Whether the context is at least the one with GLSL `desktop`, or with GLSL ES `es`.
    pub(crate) fn at_least(&self, desktop: u16, es: u16) -> bool {
        self.caps.glsl().at_least(desktop, es)
    }
}
