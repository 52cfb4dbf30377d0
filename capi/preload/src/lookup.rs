//! `dlsym` and `dlvsym`.
//!
//! What they find for `RTLD_NEXT` and `RTLD_DEFAULT` depends on who calls, which they tell by their return
//! address. So a name that isn't glfit's must reach the next one by a jump, not by a call.
//!
//! A preload that has a `dlsym` of its own gets the C library's from `dlvsym`. It is given
//! [`lowest_dlsym`] in its place, so that the GL functions which it passes calls on to are wrapped too.

use crate::{in_place_of, linker, objects, system, window_systems};
use libc::{RTLD_DEFAULT, RTLD_NEXT};
use std::ffi::{CStr, c_char, c_void};
use std::ptr;

/// Where a call goes on, with its first two arguments.
#[repr(C)]
struct Jump {
    to: *const c_void,
    third_argument: *mut c_void,
}

impl Jump {
    fn to(dlsym: linker::Dlsym) -> Self {
        Self { to: dlsym as _, third_argument: ptr::null_mut() }
    }

    /// Ends the call with `address`, or with an error for `dlerror` if that is null.
    fn answer(name: &CStr, address: *mut c_void) -> Self {
        extern "C" fn third(_: *mut c_void, _: *const c_char, address: *mut c_void) -> *mut c_void {
            address
        }
        linker::clear_error();
        if address.is_null() {
            // SAFETY: this handle is always valid.
            unsafe { linker::dlsym()(RTLD_NEXT, name.as_ptr()) };
        }
        Self { to: third as _, third_argument: address }
    }
}

/// Defines a function that asks `$choose` where to go, giving it its three arguments and its return address.
macro_rules! jumping {
    ($(#[$($attribute:tt)*])* fn $name:ident by $choose:ident) => {
        // SAFETY: each body keeps two arguments and the stack's alignment around the call. A `Jump` comes
        // back in two registers, and leads to a function of at most these three arguments.
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        $(#[$($attribute)*])*
        #[unsafe(naked)]
        pub unsafe extern "C" fn $name(_: *mut c_void, _: *const c_char, _: *mut c_void) -> *mut c_void {
            #[cfg(target_arch = "x86_64")]
            std::arch::naked_asm!(
                "mov rcx, [rsp]", "push rdi", "push rsi", "push rax", "call {}",
                "pop rsi", "pop rsi", "pop rdi", "jmp rax",
                sym $choose,
            );
            #[cfg(target_arch = "aarch64")]
            std::arch::naked_asm!(
                "stp x29, x30, [sp, #-32]!", "stp x0, x1, [sp, #16]", "mov x3, x30", "bl {}",
                "mov x16, x0", "mov x2, x1", "ldp x0, x1, [sp, #16]", "ldp x29, x30, [sp], #32", "br x16",
                sym $choose,
            );
        }

        /// Elsewhere the caller isn't known, and it is left to the optimiser to make the last call a jump.
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        $(#[$($attribute)*])*
        pub unsafe extern "C" fn $name(handle: *mut c_void, name: *const c_char, third: *mut c_void) -> *mut c_void {
            // SAFETY: these are the program's own arguments, and the function takes at most these three.
            unsafe {
                let jump = $choose(handle, name, third, ptr::null());
                let to = std::mem::transmute::<*const c_void, linker::Dlvsym>(jump.to);
                to(handle, name, jump.third_argument.cast())
            }
        }
    };
}

jumping!(#[unsafe(no_mangle)] fn dlsym by choose_for_program);
jumping!(#[unsafe(no_mangle)] fn dlvsym by choose_for_version);
jumping!(fn lowest_dlsym by choose_lowest);

/// The name, if this library has a function for it.
///
/// # Safety
///
/// `name` must be null, or a C string that outlives the result.
unsafe fn our_name<'a>(name: *const c_char) -> Option<&'a CStr> {
    // SAFETY: the caller's promise.
    let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) })?;
    let is_gl = [b"gl".as_slice(), b"egl"].iter().any(|start| name.to_bytes().starts_with(start));
    (name == c"dlsym" || is_gl && crate::has_stand_in(name)).then_some(name)
}

unsafe extern "C" fn choose_for_program(
    handle: *mut c_void,
    name: *const c_char,
    third: *mut c_void,
    caller: *const c_void,
) -> Jump {
    let next = linker::next_dlsym();
    // SAFETY: these are the program's own arguments.
    unsafe {
        if ptr::fn_addr_eq(next, linker::dlsym()) {
            return choose_lowest(handle, name, third, caller);
        }
        let Some(name) = our_name(name).filter(|_| handle != RTLD_NEXT) else {
            return Jump::to(next);
        };
        // Another preload answers. Some read the C library's `dlsym` from its symbol table, and so pass
        // on the system's own functions.
        let unhooked = linker::symbol(handle, name);
        match next(handle, name.as_ptr()) {
            address if address.is_null() => Jump::to(next),
            address if address == unhooked => choose_lowest(handle, name.as_ptr(), third, caller),
            address => Jump::answer(name, window_systems::relayed(name, in_place_of(name, address))),
        }
    }
}

unsafe extern "C" fn choose_for_version(
    handle: *mut c_void,
    name: *const c_char,
    version: *mut c_void,
    _: *const c_void,
) -> Jump {
    // SAFETY: these are the program's own arguments.
    unsafe {
        if !name.is_null()
            && CStr::from_ptr(name) == c"dlsym"
            && linker::dlvsym()(handle, name, version.cast()) == linker::dlsym() as *mut c_void
        {
            return Jump::answer(c"dlsym", lowest_dlsym as _);
        }
    }
    Jump { to: linker::next_dlvsym() as _, third_argument: version }
}

unsafe extern "C" fn choose_lowest(
    handle: *mut c_void,
    name: *const c_char,
    _: *mut c_void,
    caller: *const c_void,
) -> Jump {
    // SAFETY: `dlsym` takes a C string.
    let Some(name) = (unsafe { our_name(name) }) else { return Jump::to(linker::dlsym()) };
    let found = if handle == RTLD_NEXT {
        after(caller, name)
    } else {
        // SAFETY: this is the program's own handle.
        unsafe { linker::symbol(handle, name) }
    };
    let address = if objects::is_ours(found) {
        // A program that probes for GL must not find it just because this library is there.
        match linker::next(name) {
            next if next.is_null() && handle == RTLD_DEFAULT => in_group_of(caller, name),
            next => next,
        }
    } else if system::is_exported(name, found) {
        found
    } else {
        return Jump::to(linker::dlsym());
    };
    Jump::answer(name, in_place_of(name, address))
}

/// What the object with `caller` finds once the global objects have failed it: dlsym(3) goes on to those
/// that were loaded with it, even by `RTLD_LOCAL`.
pub fn in_group_of(caller: *const c_void, name: &CStr) -> *mut c_void {
    let root = objects::root_of(caller).filter(|path| !path.is_empty());
    let address = root.map(|path| linker::symbol_below(&path, name));
    address.filter(|address| !objects::is_ours(*address)).unwrap_or_default()
}

/// What `RTLD_NEXT` gives `caller`, as far as that is this library's function or the system's.
///
/// Nothing tells whether an object was opened `RTLD_GLOBAL`, so a preload may find a GL library that was
/// opened `RTLD_LOCAL`. The opposite mistake would let its calls go round glfit.
fn after(caller: *const c_void, name: &CStr) -> *mut c_void {
    let is_in_reach = |function: &*mut c_void| objects::is_ours(*function) || !linker::next(name).is_null();
    let first = objects::functions_after(caller, name).first().copied();
    first.filter(is_in_reach).unwrap_or_else(|| in_group_of(caller, name))
}
