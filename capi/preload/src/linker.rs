//! The C library's own `dlopen`, `dlsym` and `dlvsym`, beneath this library's and any other preload's.
//!
//! Nothing here takes a lock or allocates, since allocators and the standard library call `dlsym` too.

use crate::objects;
use libc::{RTLD_LAZY, RTLD_NEXT, RTLD_NOLOAD};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::transmute;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

pub type Dlsym = unsafe extern "C" fn(*mut c_void, *const c_char) -> *mut c_void;
pub type Dlvsym = unsafe extern "C" fn(*mut c_void, *const c_char, *const c_char) -> *mut c_void;
type Dlopen = unsafe extern "C" fn(*const c_char, c_int) -> *mut c_void;

/// Defines a function that finds another at its first call.
macro_rules! found_once {
    ($(#[$attribute:meta])* $visibility:vis $name:ident: $ty:ty = $find:expr) => {
        $(#[$attribute])*
        $visibility fn $name() -> $ty {
            static ADDRESS: AtomicPtr<c_void> = AtomicPtr::new(ptr::null_mut());
            if ADDRESS.load(Relaxed).is_null() {
                ADDRESS.store($find, Relaxed);
            }
            // SAFETY: this is the function's type, and null is `None`.
            unsafe { transmute::<*mut c_void, Option<$ty>>(ADDRESS.load(Relaxed)) }.expect("glibc has it")
        }
    };
}

found_once!(pub dlvsym: Dlvsym = beside_dlinfo(c"dlvsym"));
found_once!(pub dlsym: Dlsym = versioned(c"dlsym"));
found_once!(dlopen: Dlopen = versioned(c"dlopen"));
found_once!(
    /// The `dlsym` that the program would call without this library, which may be another preload's.
    pub next_dlsym: Dlsym = next(c"dlsym")
);
found_once!(pub next_dlvsym: Dlvsym = next(c"dlvsym"));

/// A function of libc, or of libdl before glibc 2.34.
fn beside_dlinfo(name: &CStr) -> *mut c_void {
    let mut function = None;
    objects::for_each(|object| {
        if object.contains(libc::dlinfo as *const c_void) {
            function = object.function(name);
        }
    });
    function.unwrap_or_default()
}

/// Only the C library gives its functions these versions: the one since they moved to libc, then the first
/// of x86-64, AArch64, 32-bit Arm and x86.
fn versioned(name: &CStr) -> *mut c_void {
    [c"GLIBC_2.34", c"GLIBC_2.2.5", c"GLIBC_2.17", c"GLIBC_2.4", c"GLIBC_2.1", c"GLIBC_2.0"]
        .into_iter()
        // SAFETY: both are C strings.
        .map(|version| unsafe { dlvsym()(RTLD_NEXT, name.as_ptr(), version.as_ptr()) })
        .find(|address| !address.is_null())
        .unwrap_or_default()
}

/// Leaves no error for the program's `dlerror`.
pub fn clear_error() {
    // SAFETY: it has no precondition.
    unsafe { libc::dlerror() };
}

/// Looks for a symbol, and leaves no error.
///
/// # Safety
///
/// `handle` must be open, or be `RTLD_DEFAULT` or `RTLD_NEXT`.
pub unsafe fn symbol(handle: *mut c_void, name: &CStr) -> *mut c_void {
    // SAFETY: the caller's promise, and the name is a C string.
    let address = unsafe { dlsym()(handle, name.as_ptr()) };
    clear_error();
    address
}

/// What the program would have been linked to without this library.
pub fn next(name: &CStr) -> *mut c_void {
    // SAFETY: this handle is always valid.
    unsafe { symbol(RTLD_NEXT, name) }
}

/// A handle to an object if it is loaded already, or null. The object stays until the handle is closed.
pub fn open_loaded(path: &CStr) -> *mut c_void {
    // SAFETY: nothing is loaded, so no initialiser runs.
    let handle = unsafe { dlopen()(path.as_ptr(), RTLD_LAZY | RTLD_NOLOAD) };
    clear_error();
    handle
}

/// What a loaded object or one of its dependencies has as `name`, or null.
pub fn symbol_below(path: &CStr, name: &CStr) -> *mut c_void {
    let handle = open_loaded(path);
    if handle.is_null() {
        return ptr::null_mut();
    }
    // SAFETY: the handle is open, and is this function's own.
    unsafe {
        let address = symbol(handle, name);
        libc::dlclose(handle);
        address
    }
}
