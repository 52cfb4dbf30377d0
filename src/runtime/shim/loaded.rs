//! Makes a shim from a native loader.

use crate::Caps;
use crate::caps::{Function, ProbeError, Profile};
use crate::runtime::gl::native::NativeCalls;
use crate::runtime::{Driver, Shim};
use glow::HasContext;
use std::ffi::{CStr, c_void};
use std::sync::Arc;

impl Shim {
    /// Probes the current context, whose `get_proc_address` is `loader`.
    ///
    /// If a core profile has no vertex array bound, this binds one, so that drawing works as it does
    /// on other contexts. It changes no other state.
    ///
    /// # Safety
    ///
    /// `loader` must give null or the GL function with that name. The context must be current, on the
    /// calling thread, whenever a method of the shim is called or the shim is passed to a function.
    /// Dropping needs no context.
    pub unsafe fn new(mut loader: impl FnMut(&CStr) -> *const c_void) -> Result<Self, ProbeError> {
        // SAFETY: the caller's promise, and the capabilities are the context's own.
        unsafe { Caps::probe(&mut loader).map(|caps| Self::with_caps(loader, caps)) }
    }

    /// As [`Shim::new`], for an app that has a `glow::Context` already. From OpenGL 4.0 and ES 3.2 on, the shim
    /// uses that one, which saves most of its start. Older contexts need functions under other names.
    ///
    /// # Safety
    ///
    /// As [`Shim::new`], and `gl` must have been made from `loader` for this context.
    pub unsafe fn sharing(
        gl: Arc<glow::Context>,
        mut loader: impl FnMut(&CStr) -> *const c_void,
    ) -> Result<Self, ProbeError> {
        // SAFETY: the caller's promise, and the capabilities are the context's own.
        unsafe {
            let caps = Caps::probe(&mut loader)?;
            let gl = caps.glsl().at_least(400, 320).then_some(gl);
            Ok(Self::ready(Driver::load(gl, loader, caps)))
        }
    }

    /// A shim that uses no more of the current context than `caps` has. Hide features in probed
    /// capabilities to force their polyfills.
    ///
    /// # Safety
    ///
    /// As [`Shim::new`], and the context must have all that `caps` has.
    pub unsafe fn with_caps(loader: impl FnMut(&CStr) -> *const c_void, caps: Caps) -> Self {
        // SAFETY: the caller's promise.
        Self::ready(unsafe { Driver::load(None, loader, caps) })
    }

    fn ready(driver: Driver) -> Self {
        // SAFETY: a driver's context is current, and every core profile has vertex arrays.
        unsafe {
            let gl = &driver.gl;
            let mut vertex_array = None;
            if driver.caps.profile() == Profile::Core
                && gl.get_parameter_vertex_array(glow::VERTEX_ARRAY_BINDING).is_none()
            {
                vertex_array = gl.create_vertex_array().ok();
                gl.bind_vertex_array(vertex_array);
            }
            Self::of(driver, vertex_array)
        }
    }

    /// As [`Shim::new`], avoiding what `glfit probe --verify --json` found broken, if that `profile`
    /// is of this driver and release. See [`Caps::avoiding`].
    ///
    /// # Safety
    ///
    /// As [`Shim::new`].
    pub unsafe fn with_profile(
        mut loader: impl FnMut(&CStr) -> *const c_void,
        profile: &Caps,
    ) -> Result<Self, ProbeError> {
        // SAFETY: the caller's promise, and avoiding a fault adds nothing to the context's capabilities.
        unsafe { Caps::probe(&mut loader).map(|caps| Self::with_caps(loader, caps.avoiding(profile))) }
    }

    /// A shim for a caller that makes all the app's calls for it, and keeps `group` for its share group. It binds
    /// nothing.
    ///
    /// # Safety
    ///
    /// As [`Shim::with_caps`].
    #[cfg(feature = "intercept")]
    pub(crate) unsafe fn hosted(
        loader: impl FnMut(&CStr) -> *const c_void,
        caps: Caps,
        group: Arc<crate::runtime::store::ShareGroup>,
    ) -> Self {
        // SAFETY: the caller's promise.
        let mut driver = unsafe { Driver::load(None, loader, caps) };
        driver.store.group = group;
        // The caller records each binding for a feature that is hidden, so the driver needn't be asked.
        for kind in
            crate::runtime::store::BufferKind::ALL.into_iter().filter(|it| !driver.has(it.names().feature))
        {
            _ = driver.store.blocks.driver_points[kind as usize].set(0);
        }
        Self::of(driver, None)
    }
}

impl Driver {
    /// # Safety
    ///
    /// As [`Shim::with_caps`], and as [`Shim::sharing`] if there is a `gl`.
    unsafe fn load(
        gl: Option<Arc<glow::Context>>,
        mut loader: impl FnMut(&CStr) -> *const c_void,
        caps: Caps,
    ) -> Self {
        let spellings = Function::ALL.iter().filter_map(|it| Some((it.core_name(), caps.entry_point(*it)?)));
        let aliases: Vec<_> = spellings.filter(|(core, spelling)| core != spelling).collect();
        let mut loader = |name: &CStr| {
            loader(aliases.iter().find(|(core, _)| *core == name).map_or(name, |(_, spelling)| spelling))
        };
        // SAFETY: the caller's promise. An extension's function has the core one's signature.
        let (gl, calls) = unsafe {
            let gl = gl.unwrap_or_else(|| Arc::new(glow::Context::from_loader_function_cstr(&mut loader)));
            (gl, NativeCalls::load(&caps, &mut loader))
        };
        Self::new(gl, calls, caps)
    }
}
