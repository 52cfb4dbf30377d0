//! `dlsym`.
//!
//! What it finds for `RTLD_NEXT` and `RTLD_DEFAULT` depends on who calls it, which it tells by its return
//! address. So any name that isn't glfit's must reach the real one by a jump, not by a call.

use crate::{system, window_systems, wrapped};
use std::ffi::{CStr, c_char, c_void};

/// The function that is to answer a call of `dlsym`.
unsafe extern "C" fn choose(handle: *mut c_void, name: *const c_char) -> system::Dlsym {
    // SAFETY: `dlsym` takes a C string.
    let name = if name.is_null() { c"" } else { unsafe { CStr::from_ptr(name) } };
    let is_ours = [b"gl".as_slice(), b"egl"].iter().any(|start| name.to_bytes().starts_with(start))
        && (window_systems::hook(name).is_some() || glfit::intercept::wraps(name));
    // Another preloaded library gets what comes after it, which may well be this one.
    if is_ours && handle != libc::RTLD_NEXT { look_up } else { system::dlsym() }
}

/// `dlsym`, for a name that this library has a function for.
unsafe extern "C" fn look_up(handle: *mut c_void, name: *const c_char) -> *mut c_void {
    // SAFETY: `choose` has seen that it is a C string.
    let text = unsafe { CStr::from_ptr(name) };
    // SAFETY: these are the program's own arguments, or a handle that is always valid.
    let find = |handle| unsafe { system::dlsym()(handle, name) };
    // A program that probes for GL must not find it just because this library is there.
    let is_here = find(handle) == find(libc::RTLD_DEFAULT) && is_in_this_library(find(handle));
    let handle = if is_here { libc::RTLD_NEXT } else { handle };
    let address = find(handle);
    if address.is_null() || !system::is_exported(text, address) {
        // This sets the error for `dlerror` again.
        return find(handle);
    }
    window_systems::hook(text).unwrap_or_else(|| wrapped(text))
}

fn is_in_this_library(address: *mut c_void) -> bool {
    let library = |address| {
        // SAFETY: `dladdr` takes any address, and its result is plain pointers, for which zeros are valid.
        unsafe {
            let mut info: libc::Dl_info = std::mem::zeroed();
            libc::dladdr(address, &mut info);
            info.dli_fbase
        }
    };
    library(address) == library(is_in_this_library as *mut c_void)
}

// SAFETY: each body keeps the two arguments and the stack's alignment around a call of `choose`, and
// jumps to a function of the same type.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void {
    #[cfg(target_arch = "x86_64")]
    std::arch::naked_asm!(
        "push rdi", "push rsi", "push rax", "call {}", "pop rsi", "pop rsi", "pop rdi", "jmp rax",
        sym choose,
    );
    #[cfg(target_arch = "aarch64")]
    std::arch::naked_asm!(
        "stp x29, x30, [sp, #-32]!", "stp x0, x1, [sp, #16]", "bl {}", "mov x16, x0",
        "ldp x0, x1, [sp, #16]", "ldp x29, x30, [sp], #32", "br x16",
        sym choose,
    );
}

/// Elsewhere it is left to the optimiser to make the last call a jump.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
#[unsafe(no_mangle)]
unsafe extern "C" fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void {
    // SAFETY: these are the program's own arguments.
    unsafe { choose(handle, name)(handle, name) }
}
