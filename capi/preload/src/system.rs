//! The system's own functions.
//!
//! Only libraries that the program has loaded are looked at, and each then stays loaded. A GL that a
//! program brings along, as browsers do with ANGLE, has other names and isn't wrapped; the system's,
//! beneath it, is.

use libc::{RTLD_LAZY, RTLD_NEXT, RTLD_NOLOAD};
use std::ffi::{CStr, c_char, c_void};
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::Relaxed};

pub type Dlsym = unsafe extern "C" fn(*mut c_void, *const c_char) -> *mut c_void;

const LIBRARIES: [&CStr; 5] =
    [c"libGL.so.1", c"libOpenGL.so.0", c"libGLESv2.so.2", c"libGLX.so.0", c"libEGL.so.1"];

static HANDLES: [AtomicPtr<c_void>; 5] = [const { AtomicPtr::new(ptr::null_mut()) }; 5];
static HAS_NEWS: AtomicBool = AtomicBool::new(false);

/// The C library's `dlsym`. It takes no lock of its own, since the standard library calls `dlsym` too.
pub fn dlsym() -> Dlsym {
    static ADDRESS: AtomicPtr<c_void> = AtomicPtr::new(ptr::null_mut());
    // The version since it moved to libc, then the first of x86-64, AArch64, 32-bit Arm and x86.
    for version in [c"GLIBC_2.34", c"GLIBC_2.2.5", c"GLIBC_2.17", c"GLIBC_2.4", c"GLIBC_2.0"] {
        if ADDRESS.load(Relaxed).is_null() {
            // SAFETY: both are C strings.
            ADDRESS.store(unsafe { libc::dlvsym(RTLD_NEXT, c"dlsym".as_ptr(), version.as_ptr()) }, Relaxed);
        }
    }
    // SAFETY: this is the type of `dlsym`, and null is `None`.
    unsafe { std::mem::transmute::<*mut c_void, Option<Dlsym>>(ADDRESS.load(Relaxed)) }
        .expect("glibc has dlsym")
}

/// Looks for a symbol, and leaves no error for the program's `dlerror`.
///
/// # Safety
///
/// `handle` must be open, or be `RTLD_NEXT`.
unsafe fn symbol(handle: *mut c_void, name: &CStr) -> *mut c_void {
    // SAFETY: the caller's promise, and the name is a C string.
    unsafe {
        let address = dlsym()(handle, name.as_ptr());
        libc::dlerror();
        address
    }
}

/// What the program would have been linked to without this library.
pub fn next(name: &CStr) -> *mut c_void {
    // SAFETY: this handle is always valid.
    unsafe { symbol(RTLD_NEXT, name) }
}

fn handles() -> impl Iterator<Item = *mut c_void> {
    HANDLES.iter().map(|handle| handle.load(Relaxed)).filter(|handle| !handle.is_null())
}

/// Looks for libraries that have been loaded since it last did.
fn refresh() {
    for (name, handle) in LIBRARIES.iter().zip(&HANDLES).filter(|(_, handle)| handle.load(Relaxed).is_null())
    {
        // SAFETY: nothing is loaded, so no initialiser runs.
        let opened = unsafe { libc::dlopen(name.as_ptr(), RTLD_LAZY | RTLD_NOLOAD) };
        if !opened.is_null() {
            handle.store(opened, Relaxed);
            HAS_NEWS.store(true, Relaxed);
        }
    }
    // SAFETY: it has no precondition.
    unsafe { libc::dlerror() };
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

/// Whether `address` is what one of the libraries exports as `name`.
pub fn is_exported(name: &CStr, address: *mut c_void) -> bool {
    let is_found = || exports(name).any(|it| it == address);
    is_found() || (refresh(), is_found()).1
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
