//! Keeps the X errors of glfit's own attempts from the program, whose handler may end it.

use super::Handle;
use crate::linker;
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// The program's handler. Xlib has one for the process, so other threads' errors are passed on to it.
static HANDLER: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());

thread_local! {
    static IGNORES: Cell<bool> = const { Cell::new(false) };
}

unsafe extern "C" fn handle(display: Handle, event: Handle) -> c_int {
    if IGNORES.get() {
        0
    } else {
        // SAFETY: the handler is null or Xlib's earlier one, and the arguments are Xlib's.
        unsafe { call!(HANDLER.load(Relaxed), (display: Handle, event: Handle) -> c_int) }
    }
}

/// Runs `work`, and drops the errors that it causes.
///
/// # Safety
///
/// `display` must be an open Xlib display.
pub unsafe fn ignoring<R>(display: Handle, work: impl FnOnce() -> R) -> R {
    static TURN: Mutex<()> = Mutex::new(());
    let (_turn, xlib) =
        (TURN.lock().unwrap_or_else(PoisonError::into_inner), linker::open_loaded(c"libX11.so.6"));
    if xlib.is_null() {
        return work();
    }
    // SAFETY: the library is open, the types are Xlib's, and the rest is the caller's promise.
    unsafe {
        let sync =
            |discards| call!(linker::symbol(xlib, c"XSync"), (display: Handle, discards: c_int) -> c_int);
        let set = |handler| call!(linker::symbol(xlib, c"XSetErrorHandler"), (handler: Handle) -> Handle);
        sync(0);
        HANDLER.store(set(handle as _), Relaxed);
        IGNORES.set(true);
        let result = work();
        sync(0);
        IGNORES.set(false);
        set(HANDLER.load(Relaxed));
        result
    }
}
