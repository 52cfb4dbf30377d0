//! Puts the wrapped loader between a program and the system's GL libraries.
//!
//! A program finds a GL function in one of three ways, and each is met here:
//!
//! - It links to it. [`table`] exports every wrapped function, and a preloaded library comes first.
//! - It asks `eglGetProcAddress` or `glXGetProcAddress`, which [`window_systems`] exports.
//! - It asks `dlsym`, which [`lookup`] exports, for the function or for one of those two.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

/// Exports each row of the wrapped loader's table.
macro_rules! entries {
    (
        $names:tt
        $($($supplied:ident)? [$($name:ident)+] $parameters:tt $(-> $result:ty)?, $gate:expr => $handler:expr;)*
    ) => {
        $(export!([$($name)+] $parameters ($($result)?));)*
    };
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

mod lookup;
mod start;
mod system;
mod table;
mod window_systems;

use std::ffi::{CStr, c_void};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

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

/// Where an exported function leads, which is found at its first call.
struct Target {
    /// With its null.
    name: &'static str,
    address: AtomicPtr<c_void>,
}

impl Target {
    const fn new(name: &'static str) -> Self {
        Self { name, address: AtomicPtr::new(ptr::null_mut()) }
    }

    #[inline(always)]
    fn get(&self) -> Option<NonNull<c_void>> {
        NonNull::new(self.address.load(Ordering::Acquire)).or_else(|| self.find())
    }

    #[cold]
    fn find(&self) -> Option<NonNull<c_void>> {
        let name = CStr::from_bytes_with_nul(self.name.as_bytes()).ok()?;
        // A program may have a GL library of its own, which glfit then leaves alone.
        let address = NonNull::new(wrapped(name)).or_else(|| NonNull::new(system::next(name)))?;
        self.address.store(address.as_ptr(), Ordering::Release);
        Some(address)
    }
}
