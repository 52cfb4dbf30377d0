//! Hands out entry points, and keeps the driver's.

use super::entry::function::{Entry, Function, Spelling};
use super::entry::watch::{ES_31, PROVIDED};
use super::entry::{addresses, raw, registry, window_system};
use rustc_hash::FxHashMap;
use std::ffi::{CStr, CString, c_void};
use std::sync::LazyLock;

/// Each name of the registry.
static ENTRIES: LazyLock<FxHashMap<&CStr, (&Spelling, &Entry)>> = LazyLock::new(|| {
    let functions = registry::ALL.iter().chain(window_system::ALL);
    functions.flat_map(|entry| entry.spellings.iter().map(move |it| (it.slot.name(), (it, entry)))).collect()
});

/// The functions that glfit calls under whichever name the context has.
const CALLED: [&[Spelling]; 5] = [
    registry::glActiveShaderProgram::SPELLINGS,
    registry::glDeleteProgramPipelines::SPELLINGS,
    registry::glGenProgramPipelines::SPELLINGS,
    registry::glGetProgramPipelineiv::SPELLINGS,
    registry::glUseProgramStages::SPELLINGS,
];

/// The extensions whose calls share their rows with those for other types, and work though the driver lacks them.
const WIDE_NUMBERS: [&str; 2] = ["GL_ARB_gpu_shader_fp64", "GL_ARB_gpu_shader_int64"];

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

    let mut has_fetched_all = false;
    move |name: &CStr| {
        let provides = PROVIDED.is_up();
        // A provided version's calls become any others, under the names that the context has.
        if (provides || ES_31.is_up()) && !std::mem::replace(&mut has_fetched_all, true) {
            let slots = registry::ALL.iter().flat_map(|entry| entry.spellings).map(|spelling| spelling.slot);
            slots.filter(|slot| slot.get().is_none()).for_each(|slot| slot.fill(load(slot.name())));
        }
        let address = load(name);
        match ENTRIES.get(name) {
            Some((spelling, entry))
                if entry.is_supplied
                    || entry.is_handled && spelling.extensions.iter().any(|it| WIDE_NUMBERS.contains(it))
                    || entry.is_handled
                        && (!address.is_null() || ES_31.is_up() && spelling.core.1 == 310)
                    || entry.is_provided && provides =>
            {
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

/// Whether a wrapped loader may have a function of its own for `name`.
#[doc(hidden)]
pub fn wraps(name: &CStr) -> bool {
    ENTRIES.contains_key(name)
}
