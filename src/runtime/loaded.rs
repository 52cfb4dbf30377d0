//! Makes a shim from a native loader.

use super::native::NativeCalls;
use super::{Driver, Shim};
use crate::Caps;
use crate::caps::{Function, ProbeError, Profile};
use glow::HasContext;
use std::ffi::{CStr, c_void};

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

    /// A shim that uses no more of the current context than `caps` has. Hide features in probed
    /// capabilities to force their polyfills.
    ///
    /// # Safety
    ///
    /// As [`Shim::new`], and the context must have all that `caps` has.
    pub unsafe fn with_caps(loader: impl FnMut(&CStr) -> *const c_void, caps: Caps) -> Self {
        // SAFETY: the caller's promise. Every core profile has vertex arrays.
        unsafe {
            let driver = Driver::load(loader, caps);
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
}

impl Driver {
    /// # Safety
    ///
    /// As [`Shim::with_caps`].
    unsafe fn load(mut loader: impl FnMut(&CStr) -> *const c_void, caps: Caps) -> Self {
        let spellings = Function::ALL.iter().filter_map(|it| Some((it.core_name(), caps.entry_point(*it)?)));
        let aliases: Vec<_> = spellings.filter(|(core, spelling)| core != spelling).collect();
        let mut loader = |name: &CStr| {
            loader(aliases.iter().find(|(core, _)| *core == name).map_or(name, |(_, spelling)| spelling))
        };
        // SAFETY: the caller's promise. An extension's function has the core one's signature.
        let (gl, calls) = unsafe {
            (glow::Context::from_loader_function_cstr(&mut loader), NativeCalls::load(&caps, &mut loader))
        };
        Self::new(gl, calls, caps)
    }
}
