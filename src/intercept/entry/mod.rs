//! The entry points, on both sides: those that the app is given, and the driver's.
//!
//! `scripts/entry-points` writes [`registry`] from Khronos's `gl.xml`: the signature, the aliases and the
//! availability of each function that a row in [`calls`](super::calls) names. `functions.txt` accounts for the rest.

#[macro_use]
pub mod function;

pub mod addresses;
pub mod arguments;
#[rustfmt::skip]
pub mod promotions;
pub mod raw;
#[rustfmt::skip]
pub mod registry;
pub mod watch;
pub mod window_system;

/// Every function that is wrapped.
pub mod functions {
    pub use super::registry::*;
    pub use super::window_system::{
        eglBindTexImage, eglReleaseTexImage, glXBindTexImageEXT, glXReleaseTexImageEXT,
    };
}

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a table. A panic leaves each of them whole, so a poisoned one is as good as any.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
