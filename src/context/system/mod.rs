//! The system's own way to a context: EGL, WGL or CGL. Each has the same items.
//!
//! - `displays()` gives a `Display` for each device that starts, GPUs first, or why there is none.
//! - `Context::new` makes a context of at least a named version, and makes it current. The driver may
//!   give another than was asked for, so the caller probes it.
//! - `REMEDY` tells a user who has no driver what to do.

#[cfg(not(target_os = "macos"))]
mod attributes;
#[cfg(target_os = "macos")]
mod cgl;
#[cfg(not(any(windows, target_os = "macos")))]
mod egl;
#[cfg(windows)]
mod wgl;

#[cfg(target_os = "macos")]
pub use cgl::*;
#[cfg(not(any(windows, target_os = "macos")))]
pub use egl::*;
#[cfg(windows)]
pub use wgl::*;
