//! The driver's functions that the runtime loads.
//!
//! The app's loader may borrow, or be tied to a thread, so it can't be kept. All that the runtime could
//! ask of it for any context is therefore fetched when it is wrapped.

use super::lock;
use crate::caps::{Function, GlslVersion};
use crate::{Caps, Shim};
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::Mutex;

/// The address of each function that the runtime may load, or 0.
static DRIVER: Mutex<BTreeMap<CString, usize>> = Mutex::new(BTreeMap::new());

/// Asks `load` for those that no loader has given yet.
pub fn fetch(mut load: impl FnMut(&CStr) -> *const c_void) {
    let missing: Vec<CString> = {
        let mut driver = lock(&DRIVER);
        if driver.is_empty() {
            driver.extend(runtime_names().into_iter().map(|name| (name, 0)));
        }
        driver.iter().filter(|(_, address)| **address == 0).map(|(name, _)| name.clone()).collect()
    };
    let found: Vec<_> = missing.into_iter().map(|name| (load(&name) as usize, name)).collect();
    lock(&DRIVER).extend(found.into_iter().filter(|it| it.0 != 0).map(|(address, name)| (name, address)));
}

/// The driver's function, for a name that the runtime loads.
pub fn driver_function(name: &CStr) -> *const c_void {
    lock(&DRIVER).get(name).map_or(0, |address| *address) as *const c_void
}

/// The names that a shim loads, learnt by making one for a driver that has nothing.
fn runtime_names() -> Vec<CString> {
    extern "system" fn get_string(name: u32) -> *const c_char {
        if name == glow::VERSION { c"OpenGL ES 2.0" } else { c"" }.as_ptr()
    }
    let mut names: Vec<CString> =
        Function::ALL.iter().flat_map(|it| it.spellings()).map(Into::into).collect();
    let mut record = |name: &CStr| {
        names.push(name.into());
        if name == c"glGetString" { get_string as *const c_void } else { std::ptr::null() }
    };
    // SAFETY: making a shim for OpenGL 2.0 calls nothing but `glGetString`, and it is never used.
    drop(unsafe { Shim::with_caps(&mut record, Caps::minimum(GlslVersion::desktop(110))) });
    names
}
