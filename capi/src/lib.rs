//! glfit's C API. The header is generated from these files, and their comments are its manual.
#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod caps;
mod loader;
mod translate;

pub use caps::*;
pub use loader::*;
pub use translate::*;

use std::borrow::Cow;
use std::cell::RefCell;
use std::error::Error;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

thread_local! {
    static ERROR: RefCell<CString> = RefCell::default();
}

/// Why this thread's latest call that failed did so. The text lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn glfit_error() -> *const c_char {
    ERROR.try_with(|error| error.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn glfit_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Runs the body of a function. An error or a panic gives null or false, and is kept for `glfit_error`.
fn attempt<T: Default>(work: impl FnOnce() -> Result<T>) -> T {
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("glfit has a fault".into()));
    result.unwrap_or_else(|error| {
        _ = ERROR.try_with(|kept| kept.replace(c_string(&error.to_string())));
        T::default()
    })
}

/// `text` for C. A diagnostic may quote a source that has a null in it.
fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).expect("its nulls have been replaced")
}

/// # Safety
///
/// `pointer` must be null or a C string that outlives the result.
unsafe fn text<'a>(pointer: *const c_char) -> Option<Cow<'a, str>> {
    // SAFETY: the caller's promise.
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_string_lossy())
}

/// # Safety
///
/// `pointer` must be null or have `len` elements that outlive the result.
unsafe fn slice<'a, T>(pointer: *const T, len: usize) -> &'a [T] {
    // SAFETY: the caller's promise.
    if pointer.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(pointer, len) } }
}

/// # Safety
///
/// `pointer` must be null, or a box that nothing uses any more.
unsafe fn free<T>(pointer: *mut T) {
    if !pointer.is_null() {
        // SAFETY: the caller's promise.
        drop(unsafe { Box::from_raw(pointer) });
    }
}
