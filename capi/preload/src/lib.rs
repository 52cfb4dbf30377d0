//! Puts the wrapped loader between a program and the system's GL libraries.
//!
//! A program finds a GL function in one of three ways, and each is met here:
//!
//! - It links to it. [`table`] exports every wrapped function, and a preloaded library comes first.
//! - It asks `eglGetProcAddress` or `glXGetProcAddress`, which [`window_systems`] exports.
//! - It asks `dlsym`, which [`lookup`] exports, for the function or for one of those two.
//!
//! One rule keeps look-up as it was: everyone gets what they would have got without this library, unless
//! that is the system's own function, which glfit's replaces. A tracer or an overlay therefore stays above
//! glfit wherever it is in `LD_PRELOAD`, and sees the program's own calls. A GL library that the program
//! brings along answers for itself. And since glfit calls only the system's functions, no call comes round again.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

/// Exports each name in the wrapped loader's tables.
macro_rules! functions {
    ($($function:ident $parameters:tt -> $result:ty { $($name:ident $core:tt $extensions:tt)+ })*) => {
        $(export!([$($name)+] $parameters ($result));)*
    };
}

macro_rules! without_rows {
    ($($words:tt)*) => {};
}

macro_rules! export {
    ([$($name:ident)+] $parameters:tt $result:tt) => {
        $(export!($name $parameters $result);)+
    };
    ($name:ident ($($argument:ident: $ty:ty),*) $result:tt) => {
        const _: () = {
            #[allow(unused_imports)]
            use std::ffi::{c_char, c_void};

            #[allow(clippy::unused_unit, unused_parens)]
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name($($argument: $ty),*) -> $result {
                static TARGET: $crate::Target = $crate::Target::new(concat!(stringify!($name), "\0"));
                type Function = unsafe extern "C" fn($($ty),*) -> $result;
                // SAFETY: the wrapped loader's function of this name is made from the same row.
                TARGET.get().map_or_else(Default::default, |address| unsafe {
                    std::mem::transmute::<std::ptr::NonNull<c_void>, Function>(address)($($argument),*)
                })
            }
        };
    };
}

mod contexts;
mod linker;
mod lookup;
mod objects;
mod start;
mod system;
mod table;
mod target;
mod window_systems;

use std::ffi::{CStr, c_void};
use std::ptr;
use std::sync::{Mutex, OnceLock, PoisonError};
use target::Target;

/// Whether this library has a function for the GL, EGL or GLX function `name`.
fn has_stand_in(name: &CStr) -> bool {
    window_systems::hook(name).is_some() || glfit::intercept::wraps(name)
}

/// The function that this library has in place of the system's `name`, or null.
fn stand_in(name: &CStr) -> *mut c_void {
    if name == c"dlsym" {
        return lookup::lowest_dlsym as _;
    }
    window_systems::hook(name).unwrap_or_else(|| wrapped(name))
}

/// What to hand out for `name`, where a look-up without this library gives `address`.
fn in_place_of(name: &CStr, address: *mut c_void) -> *mut c_void {
    if system::is_exported(name, address) { stand_in(name) } else { address }
}

/// The wrapped loader's function called `name`, or null.
fn wrapped(name: &CStr) -> *mut c_void {
    type Loader = Box<dyn FnMut(&CStr) -> *const c_void + Send>;
    static LOADER: OnceLock<Mutex<Loader>> = OnceLock::new();
    if !system::has_gl() {
        return ptr::null_mut();
    }
    // SAFETY: the system's GL libraries dispatch to whichever context is current, and stay loaded.
    let wrap = || unsafe { glfit::intercept::wrap(|name: &CStr| system::gl_function(name).cast_const()) };
    let loader = LOADER.get_or_init(|| {
        start::settings();
        Mutex::new(Box::new(wrap()))
    });
    let mut loader = loader.lock().unwrap_or_else(PoisonError::into_inner);
    // A library that has been loaded since may have functions that the first lacked.
    if system::take_news() {
        *loader = Box::new(wrap());
    }
    loader(name).cast_mut()
}
