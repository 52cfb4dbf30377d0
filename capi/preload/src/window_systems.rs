//! The functions of EGL and GLX that hand out GL functions, and that make and destroy contexts.

use crate::{objects, start, system, wrapped};
use glfit::caps::{Api, Caps, ContextName};
use glfit::intercept::Settings;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

type Handle = *mut c_void;

const LOADERS: [&CStr; 3] = [c"eglGetProcAddress", c"glXGetProcAddress", c"glXGetProcAddressARB"];

// Like the GL functions, these lead to a hook only where they would have led to the system.
export!([eglGetProcAddress glXGetProcAddress glXGetProcAddressARB] (name: *const c_char) (Handle));
export!(eglCreateContext (display: Handle, config: Handle, share: Handle, list: *const c_int) (Handle));
export!(eglDestroyContext (display: Handle, context: Handle) (u32));
export!(glXDestroyContext (display: Handle, context: Handle) ());

/// The function that this library has in place of the system's `name`.
pub fn hook(name: &CStr) -> Option<*mut c_void> {
    Some(match name.to_bytes() {
        b"eglGetProcAddress" => egl_proc_address as _,
        b"glXGetProcAddress" | b"glXGetProcAddressARB" => glx_proc_address as _,
        b"eglCreateContext" => egl_create_context as _,
        b"glXCreateContextAttribsARB" => glx_create_context as _,
        b"eglDestroyContext" => egl_destroy_context as _,
        b"glXDestroyContext" => glx_destroy_context as _,
        _ => return None,
    })
}

/// Calls a function that may be null.
macro_rules! call {
    ($address:expr, ($($argument:expr),*) as $ty:ty) => {
        std::mem::transmute::<*mut c_void, Option<$ty>>($address).map(|it| it($($argument),*)).unwrap_or_default()
    };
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

/// How a window system's attribute lists ask for a version.
struct Keys {
    end: c_int,
    major: c_int,
    minor: c_int,
}

/// If `attributes` ask for more than `--context` allows, a copy that asks for a version which doesn't
/// exist, so that the driver refuses it in its own way.
///
/// # Safety
///
/// `attributes` must be null, or pairs up to the key that ends them.
unsafe fn beyond_reach(
    attributes: *const c_int,
    keys: Keys,
    api: impl Fn(&[[c_int; 2]]) -> Api,
) -> Option<Vec<c_int>> {
    let most = {
        let Settings { device, context, .. } = start::settings();
        device
            .as_ref()
            .map(Caps::version)
            .or(context.map(ContextName::version))
            .filter(|_| !attributes.is_null())?
    };
    // SAFETY: the caller's promise.
    let mut pairs: Vec<[c_int; 2]> = unsafe {
        let keys_at = (0..).map(|pair| attributes.add(2 * pair)).take_while(|key| **key != keys.end);
        keys_at.map(|key| [*key, *key.add(1)]).collect()
    };
    let value = |key| pairs.iter().rfind(|pair| pair[0] == key).map_or(0, |pair| pair[1]);
    let (major, minor) = (value(keys.major), value(keys.minor));
    if api(&pairs) != most.api || (major, minor) <= (most.major.into(), most.minor.into()) {
        return None;
    }
    log::info!("a context of version {major}.{minor} is refused, as the device has {most}");
    pairs.iter_mut().filter(|pair| pair[0] == keys.major).for_each(|pair| pair[1] = 9);
    Some([pairs.as_flattened(), &[keys.end]].concat())
}

fn created(context: Handle) -> Handle {
    glfit::intercept::context_was_created(context);
    context
}

unsafe extern "C" fn egl_create_context(
    display: Handle,
    config: Handle,
    share: Handle,
    list: *const c_int,
) -> Handle {
    const OPENGL_API: u32 = 0x30A2;
    type Create = unsafe extern "C" fn(Handle, Handle, Handle, *const c_int) -> Handle;
    // SAFETY: the types are EGL's, and the arguments are the program's or a valid copy.
    unsafe {
        let is_desktop =
            || call!(system::exported(c"eglQueryAPI"), () as unsafe extern "C" fn() -> u32) == OPENGL_API;
        let keys = Keys { end: 0x3038, major: 0x3098, minor: 0x30FB };
        let refused = beyond_reach(list, keys, |_| if is_desktop() { Api::Gl } else { Api::Gles });
        let list = refused.as_ref().map_or(list, Vec::as_ptr);
        created(call!(system::exported(c"eglCreateContext"), (display, config, share, list) as Create))
    }
}

/// An extension's function, which programs get from `glXGetProcAddress`.
unsafe extern "C" fn glx_create_context(
    display: Handle,
    config: Handle,
    share: Handle,
    is_direct: c_int,
    list: *const c_int,
) -> Handle {
    const ES_PROFILE: [c_int; 2] = [0x9126, 4];
    type Create = unsafe extern "C" fn(Handle, Handle, Handle, c_int, *const c_int) -> Handle;
    // SAFETY: the types are GLX's, and the arguments are the program's or a valid copy.
    unsafe {
        let keys = Keys { end: 0, major: 0x2091, minor: 0x2092 };
        let refused =
            beyond_reach(list, keys, |pairs| if pairs.contains(&ES_PROFILE) { Api::Gles } else { Api::Gl });
        let list = refused.as_ref().map_or(list, Vec::as_ptr);
        let create = system::ask(system::exported(c"glXGetProcAddressARB"), c"glXCreateContextAttribsARB");
        created(call!(create, (display, config, share, is_direct, list) as Create))
    }
}

unsafe extern "C" fn egl_destroy_context(display: Handle, context: Handle) -> u32 {
    glfit::intercept::forget_context(context);
    // SAFETY: the type is EGL's, and the arguments are the program's.
    unsafe {
        call!(
            system::exported(c"eglDestroyContext"),
            (display, context) as unsafe extern "C" fn(Handle, Handle) -> u32
        )
    }
}

unsafe extern "C" fn glx_destroy_context(display: Handle, context: Handle) {
    glfit::intercept::forget_context(context);
    // SAFETY: the type is GLX's, and the arguments are the program's.
    unsafe {
        call!(
            system::exported(c"glXDestroyContext"),
            (display, context) as unsafe extern "C" fn(Handle, Handle)
        )
    }
}
