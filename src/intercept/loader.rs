//! Hands out entry points, and keeps the driver's.
//!
//! The app's loader may borrow, or be tied to a thread, so it can't be kept. All that the runtime could
//! ask of it for any context is therefore fetched when it is wrapped.

use super::dispatch::{Entry, Row};
use super::{context::lock, raw, table};
use crate::caps::{Function, GlslVersion};
use crate::{Caps, Shim};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::{LazyLock, Mutex};

static ENTRIES: LazyLock<FxHashMap<&CStr, (&Row, &Entry)>> = LazyLock::new(|| {
    let rows = table::ALL.iter().copied().flatten();
    rows.flat_map(|row| row.entries.iter().map(move |entry| (entry.slot.name(), (row, entry)))).collect()
});

/// The address of each function that the runtime may load, or 0.
static DRIVER: Mutex<BTreeMap<CString, usize>> = Mutex::new(BTreeMap::new());

/// Wraps a `get_proc_address`, for glow, glad or any other binding. No context need be current, unless
/// `loader` itself needs one.
///
/// # Safety
///
/// `loader` must give null, or the GL function with that name. The functions must stay loaded, and work
/// for every context that the process uses through wrapped loaders: they must all come from one GL library.
pub unsafe fn wrap(mut loader: impl FnMut(&CStr) -> *const c_void) -> impl FnMut(&CStr) -> *const c_void {
    // Some `wglGetProcAddress`es say "none" with 1, 2, 3 or -1.
    let mut load = move |name: &CStr| {
        Some(loader(name)).filter(|address| !matches!(*address as isize, -1..=3)).unwrap_or_default()
    };
    for slot in raw::SLOTS.iter().filter(|slot| slot.get().is_none()) {
        slot.fill(load(slot.name()));
    }
    let missing: Vec<CString> = {
        let mut driver = lock(&DRIVER);
        if driver.is_empty() {
            driver.extend(runtime_names().into_iter().map(|name| (name, 0)));
        }
        driver.iter().filter(|(_, address)| **address == 0).map(|(name, _)| name.clone()).collect()
    };
    let found: Vec<_> = missing.into_iter().map(|name| (load(&name) as usize, name)).collect();
    lock(&DRIVER).extend(found.into_iter().filter(|it| it.0 != 0).map(|(address, name)| (name, address)));

    move |name: &CStr| {
        let address = load(name);
        match ENTRIES.get(name) {
            Some((row, entry)) if row.is_supplied || !address.is_null() => {
                entry.slot.fill(address);
                (entry.wrapper)()
            }
            _ => address,
        }
    }
}

/// As [`wrap`], for a loader that takes `&str`, as the `gl` crate's does.
///
/// # Safety
///
/// As [`wrap`].
pub unsafe fn wrap_str(mut loader: impl FnMut(&str) -> *const c_void) -> impl FnMut(&str) -> *const c_void {
    // SAFETY: the caller's promise.
    let mut wrapped = unsafe { wrap(move |name| loader(&name.to_string_lossy())) };
    move |name: &str| CString::new(name).map(|name| wrapped(&name)).unwrap_or_default()
}

/// Whether a wrapped loader has a function of its own for `name`.
#[doc(hidden)]
pub fn wraps(name: &CStr) -> bool {
    ENTRIES.contains_key(name)
}

/// The driver's function, for a name that the runtime loads.
pub(super) fn driver_function(name: &CStr) -> *const c_void {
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
    // SAFETY: making a shim for OpenGL ES 2.0 calls nothing but `glGetString`, and it is never used.
    drop(unsafe { Shim::with_caps(&mut record, Caps::minimum(GlslVersion::desktop(110))) });
    names
}
