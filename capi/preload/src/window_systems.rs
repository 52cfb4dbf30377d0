//! The functions of EGL and GLX that hand out GL functions.

use crate::{contexts, objects, system, wrapped};
use std::ffi::{CStr, c_char, c_void};
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

const LOADERS: [&CStr; 3] = [c"eglGetProcAddress", c"glXGetProcAddress", c"glXGetProcAddressARB"];

// Like the GL functions, these lead to a hook only where they would have led to the system.
export!([eglGetProcAddress glXGetProcAddress glXGetProcAddressARB] (name: *const c_char) (*mut c_void));

/// The function that this library has in place of the system's `name`.
pub fn hook(name: &CStr) -> Option<*mut c_void> {
    match name.to_bytes() {
        b"eglGetProcAddress" => Some(egl_proc_address as _),
        b"glXGetProcAddress" | b"glXGetProcAddressARB" => Some(glx_proc_address as _),
        _ => contexts::hook(name),
    }
}

/// # Safety
///
/// `loader` must name a `GetProcAddress` function, and `name` must be null or a C string.
unsafe fn proc_address(loader: &CStr, name: *const c_char) -> *mut c_void {
    if name.is_null() {
        return ptr::null_mut();
    }
    // SAFETY: the caller's promise.
    let name = unsafe { CStr::from_ptr(name) };
    // SAFETY: the caller's promise.
    let own = unsafe { system::ask(system::exported(loader), name) };
    let ours = match hook(name) {
        Some(hook) => (!own.is_null()).then_some(hook),
        None => glfit::intercept::wraps(name).then(|| wrapped(name)),
    };
    ours.unwrap_or(own)
}

unsafe extern "C" fn egl_proc_address(name: *const c_char) -> *mut c_void {
    // SAFETY: EGL takes a C string.
    unsafe { proc_address(c"eglGetProcAddress", name) }
}

unsafe extern "C" fn glx_proc_address(name: *const c_char) -> *mut c_void {
    // SAFETY: GLX takes a C string.
    unsafe { proc_address(c"glXGetProcAddressARB", name) }
}

/// The `GetProcAddress` functions of other libraries that [`relay`] asks.
static RELAYED: [AtomicPtr<c_void>; 4] = [const { AtomicPtr::new(ptr::null_mut()) }; 4];

/// What to hand out for another library's function `name`. Its `GetProcAddress` may have found the system's
/// without this library's help, so its answers are looked over.
pub fn relayed(name: &CStr, address: *mut c_void) -> *mut c_void {
    let relays = [relay::<0>, relay::<1>, relay::<2>, relay::<3>];
    if !LOADERS.contains(&name) || objects::is_ours(address) {
        return address;
    }
    let free = RELAYED.iter().position(|slot| {
        slot.compare_exchange(ptr::null_mut(), address, Relaxed, Relaxed).err().is_none_or(|it| it == address)
    });
    free.map_or(address, |slot| relays[slot] as _)
}

unsafe extern "C" fn relay<const SLOT: usize>(name: *const c_char) -> *mut c_void {
    if name.is_null() {
        return ptr::null_mut();
    }
    // SAFETY: each of these is a `GetProcAddress` function, which takes a C string.
    unsafe {
        let name = CStr::from_ptr(name);
        let address = system::ask(RELAYED[SLOT].load(Relaxed), name);
        let is_systems = |loader: &&CStr| system::ask(system::exported(loader), name) == address;
        if address.is_null() || !crate::has_stand_in(name) {
            address
        } else if LOADERS.iter().any(is_systems) {
            crate::stand_in(name)
        } else {
            crate::in_place_of(name, address)
        }
    }
}
