//! Hands out entry points, and keeps the driver's.

use super::entry::function::{Function, Spelling};
use super::entry::{addresses, raw, registry, window_system};
use rustc_hash::FxHashMap;
use std::ffi::{CStr, CString, c_void};
use std::sync::LazyLock;

/// Each wrapped name, with whether it works though the driver has no such function.
static ENTRIES: LazyLock<FxHashMap<&CStr, (&Spelling, bool)>> = LazyLock::new(|| {
    let functions = registry::ALL.iter().chain(window_system::ALL);
    functions
        .flat_map(|(spellings, is_supplied)| spellings.iter().map(|it| (it.slot.name(), (it, *is_supplied))))
        .collect()
});

/// The functions that glfit calls under whichever name the context has.
const CALLED: [&[Spelling]; 5] = [
    registry::glActiveShaderProgram::SPELLINGS,
    registry::glDeleteProgramPipelines::SPELLINGS,
    registry::glGenProgramPipelines::SPELLINGS,
    registry::glGetProgramPipelineiv::SPELLINGS,
    registry::glUseProgramStages::SPELLINGS,
];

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
    let called = CALLED.into_iter().flatten().map(|spelling| spelling.slot);
    for slot in raw::SLOTS.iter().copied().chain(called).filter(|slot| slot.get().is_none()) {
        slot.fill(load(slot.name()));
    }
    addresses::fetch(&mut load);

    move |name: &CStr| {
        let address = load(name);
        match ENTRIES.get(name) {
            Some((spelling, is_supplied)) if *is_supplied || !address.is_null() => {
                spelling.slot.fill(address);
                (spelling.wrapper)()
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
