//! The system's own functions.
//!
//! Only libraries that the program has loaded are looked at, and each then stays loaded. A GL that a
//! program brings along, as browsers do with ANGLE, has other names and isn't wrapped; the system's,
//! beneath it, is.

use crate::linker::{self, symbol};
use crate::objects;
use std::ffi::{CStr, c_char, c_void};
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::Relaxed};

const LIBRARIES: [&CStr; 6] = [
    c"libGL.so.1",
    c"libOpenGL.so.0",
    c"libGLESv2.so.2",
    c"libGLESv1_CM.so.1",
    c"libGLX.so.0",
    c"libEGL.so.1",
];

static HANDLES: [AtomicPtr<c_void>; 6] = [const { AtomicPtr::new(ptr::null_mut()) }; 6];
static HAS_NEWS: AtomicBool = AtomicBool::new(false);

fn handles() -> impl Iterator<Item = *mut c_void> {
    HANDLES.iter().map(|handle| handle.load(Relaxed)).filter(|handle| !handle.is_null())
}

/// Looks for libraries that have been loaded since it last did.
fn refresh() {
    for (name, handle) in LIBRARIES.iter().zip(&HANDLES).filter(|(_, handle)| handle.load(Relaxed).is_null())
    {
        let opened = linker::open_loaded(name);
        if !opened.is_null() {
            handle.store(opened, Relaxed);
            HAS_NEWS.store(true, Relaxed);
        }
    }
}

/// Whether the program has loaded any of the libraries.
pub fn has_gl() -> bool {
    handles().next().is_some() || {
        refresh();
        handles().next().is_some()
    }
}

/// Whether a library has been found since the last call.
pub fn take_news() -> bool {
    HAS_NEWS.swap(false, Relaxed)
}

fn exports(name: &CStr) -> impl Iterator<Item = *mut c_void> {
    // SAFETY: no handle is ever closed.
    handles().map(|handle| unsafe { symbol(handle, name) }).filter(|address| !address.is_null())
}

/// A function that one of the libraries exports, or null.
pub fn exported(name: &CStr) -> *mut c_void {
    let find = || exports(name).next();
    find().or_else(|| (refresh(), find()).1).unwrap_or_default()
}

/// Whether `address` is in a driver beneath GLVND. Those export GL's functions too, and Mesa makes its own global, so a
/// look-up finds them first where the program has opened `libGL.so.1` locally.
fn is_in_vendor_library(address: *mut c_void) -> bool {
    objects::path_of(address).is_some_and(|path| {
        let file = path.to_bytes().rsplit(|it| *it == b'/').next().unwrap_or_default();
        file.starts_with(b"libGLX_") || file.starts_with(b"libEGL_")
    })
}

/// Whether `address` is what one of the libraries or a driver exports as `name`, or is the C library's `dlsym`.
pub fn is_exported(name: &CStr, address: *mut c_void) -> bool {
    if name == c"dlsym" {
        return address == linker::dlsym() as *mut c_void;
    }
    let is_found = || exports(name).any(|it| it == address);
    is_found() || (refresh(), is_found() || has_gl() && is_in_vendor_library(address)).1
}

/// Asks the `GetProcAddress` function at `loader`, if there is one.
///
/// # Safety
///
/// `loader` must be null or such a function.
pub unsafe fn ask(loader: *mut c_void, name: &CStr) -> *mut c_void {
    type Loader = unsafe extern "C" fn(*const c_char) -> *mut c_void;
    // SAFETY: each `GetProcAddress` has this type and takes any C string; null is `None`.
    unsafe {
        std::mem::transmute::<*mut c_void, Option<Loader>>(loader)
            .map_or(ptr::null_mut(), |it| it(name.as_ptr()))
    }
}

/// A GL function, or null.
pub fn gl_function(name: &CStr) -> *mut c_void {
    let loaders =
        [c"glXGetProcAddressARB", c"eglGetProcAddress"].into_iter().filter_map(|it| exports(it).next());
    // SAFETY: these are the system's `GetProcAddress` functions.
    let asked = loaders.map(|loader| unsafe { ask(loader, name) });
    exports(name).chain(asked).find(|it| !it.is_null()).unwrap_or_default()
}
