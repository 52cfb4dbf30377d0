//! The wrapped loader: everything that a [`Shim`](crate::Shim) does, through the GL API itself.
//!
//! ```no_run
//! # fn demo(get_proc_address: fn(&std::ffi::CStr) -> *const std::ffi::c_void) {
//! let gl = unsafe { glow::Context::from_loader_function_cstr(glfit::intercept::wrap(get_proc_address)) };
//! # }
//! ```
//!
//! Shaders may then be in any GLSL dialect, and each context lists the extensions that glfit
//! polyfills for it. A function that needs no help is the driver's own. The others find the current
//! context when they are called, and hand the work to that context's shim.
//!
//! Decisions and refusals go to the [`log`] crate, at the levels `info` and `warn`.

// Each module uses only those above it in this list.
#[macro_use]
mod entry;

mod settings;

mod context;

mod program;

mod calls;

mod provide;

mod loader;

pub use context::current::{context_was_created, forget_context, request_for};
#[doc(hidden)]
pub use context::provision::Request;
pub use loader::{wrap, wrap_str, wraps};
pub use settings::{CurrentContext, Provided, Settings, configure};
