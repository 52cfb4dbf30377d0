//! A shim that knows what is broken on its driver.

use super::Shim;
use crate::Caps;
use crate::caps::ProbeError;
use std::ffi::{CStr, c_void};

impl Shim {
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
