//! EGL's contexts. While a version is provided, an EGL that has only OpenGL ES is made to show desktop OpenGL too.

use super::attributes::{Attributes, Keys, Robustness, Wish, pairs};
use super::{Creation, Handle};
use crate::{start, system};
use glfit::caps::Profile;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::ffi::{CStr, CString, c_char, c_int};
use std::sync::{Mutex, PoisonError};

const NONE: c_int = 0x3038;
const OPENGL_ES_API: u32 = 0x30A0;
const OPENGL_API: u32 = 0x30A2;
const CLIENT_APIS: c_int = 0x308D;
const CONTEXT_CLIENT_TYPE: c_int = 0x3097;
/// `EGL_RENDERABLE_TYPE` and `EGL_CONFORMANT`.
const API_MASKS: [c_int; 2] = [0x3040, 0x3042];
const OPENGL_BIT: c_int = 0x08;
const OPENGL_ES3_BIT: c_int = 0x40;

const KEYS: Keys = Keys {
    end: NONE,
    major: 0x3098,
    minor: 0x30FB,
    flags: 0x30FC,
    profile_mask: 0x30FD,
    forward_compatible: Some(0x31B1),
    es_mask: None,
    es_robustness: Some(Robustness { access: 0x30BF, desktop_strategy: 0x31BD, strategy: 0x3138 }),
};

thread_local! {
    /// Whether the program has bound desktop OpenGL, and OpenGL ES is bound in its place.
    static PRETENDS: Cell<bool> = const { Cell::new(false) };
}

hooks! {
    fn eglBindAPI(api: u32) -> u32 {
        let is_bound = real::eglBindAPI(api);
        let pretends = is_bound == 0 && api == OPENGL_API && provides() && real::eglBindAPI(OPENGL_ES_API) != 0;
        if is_bound != 0 || pretends {
            PRETENDS.set(pretends);
        }
        is_bound | u32::from(pretends)
    }

    fn eglQueryAPI() -> u32 {
        if PRETENDS.get() { OPENGL_API } else { real::eglQueryAPI() }
    }

    fn eglQueryString(display: Handle, name: c_int) -> *const c_char {
        let own = real::eglQueryString(display, name);
        match name == CLIENT_APIS && provides() && !own.is_null() && !has_desktop(display) {
            true => lasting(&[b"OpenGL ", CStr::from_ptr(own).to_bytes()].concat()),
            false => own,
        }
    }

    fn eglChooseConfig(display: Handle, list: *const c_int, configs: *mut Handle, room: c_int, len: *mut c_int) -> u32 {
        let is_chosen = real::eglChooseConfig(display, list, configs, room, len);
        if is_chosen == 0 || *len > 0 || !provides() {
            return is_chosen;
        }
        let mut pairs = pairs(list, NONE);
        // A negative value is `EGL_DONT_CARE`.
        for [_, mask] in pairs.iter_mut().filter(|[key, mask]| API_MASKS.contains(key) && mask & OPENGL_BIT != 0 && *mask > 0) {
            *mask = *mask & !OPENGL_BIT | OPENGL_ES3_BIT;
        }
        real::eglChooseConfig(display, [pairs.as_flattened(), &[NONE]].concat().as_ptr(), configs, room, len)
    }

    fn eglGetConfigAttrib(display: Handle, config: Handle, name: c_int, value: *mut c_int) -> u32 {
        let is_known = real::eglGetConfigAttrib(display, config, name, value);
        if is_known != 0 && API_MASKS.contains(&name) && *value & OPENGL_ES3_BIT != 0 && provides() {
            *value |= OPENGL_BIT;
        }
        is_known
    }

    fn eglCreateContext(display: Handle, config: Handle, share: Handle, list: *const c_int) -> Handle {
        let attributes = Attributes { keys: KEYS, pairs: pairs(list, NONE) };
        let wish = attributes.wish(!PRETENDS.get() && real::eglQueryAPI() != OPENGL_API);
        super::create(&Call { display, config, share, list, attributes }, wish)
    }

    fn eglQueryContext(display: Handle, context: Handle, name: c_int, value: *mut c_int) -> u32 {
        let is_known = real::eglQueryContext(display, context, name, value);
        let is_desktop = || glfit::intercept::request_for(context).is_some_and(|it| it.profile != Profile::Es);
        if is_known != 0 && name == CONTEXT_CLIENT_TYPE && is_desktop() {
            *value = OPENGL_API as c_int;
        }
        is_known
    }

    fn eglDestroyContext(display: Handle, context: Handle) -> u32 {
        glfit::intercept::forget_context(context);
        real::eglDestroyContext(display, context)
    }
}

fn provides() -> bool {
    start::settings().provided_version().is_some()
}

fn has_desktop(display: Handle) -> bool {
    // SAFETY: EGL checks its handles, and gives null or a C string.
    let apis = unsafe { real::eglQueryString(display, CLIENT_APIS).as_ref().map(|it| CStr::from_ptr(it)) };
    apis.is_some_and(|apis| apis.to_bytes().split(|it| *it == b' ').any(|api| api == b"OpenGL"))
}

/// A string that the program may keep for good. Equal ones are stored once.
fn lasting(text: &[u8]) -> *const c_char {
    static STRINGS: Mutex<BTreeSet<CString>> = Mutex::new(BTreeSet::new());
    let (text, mut strings) =
        (CString::new(text).unwrap_or_default(), STRINGS.lock().unwrap_or_else(PoisonError::into_inner));
    strings.insert(text.clone());
    strings.get(&text).map_or(std::ptr::null(), |it| it.as_ptr())
}

/// The arguments of the program's `eglCreateContext`.
struct Call {
    display: Handle,
    config: Handle,
    share: Handle,
    list: *const c_int,
    attributes: Attributes,
}

impl Creation for Call {
    fn create(&self, wish: Option<Wish>) -> Handle {
        let Self { display, config, share, .. } = *self;
        // SAFETY: the arguments are the program's, or a valid list.
        unsafe {
            let bound = real::eglQueryAPI();
            let wish = match wish {
                // The driver has no desktop context, and refuses a version of OpenGL ES that doesn't exist just as well.
                _ if PRETENDS.get() && wish.is_none_or(|it| it.profile != Profile::Es) => {
                    Wish { profile: Profile::Es, version: (9, 0), ..Wish::LEGACY }
                }
                None => return real::eglCreateContext(display, config, share, self.list),
                Some(wish) => wish,
            };
            let switches = wish.profile == Profile::Es && bound != OPENGL_ES_API;
            if switches {
                real::eglBindAPI(OPENGL_ES_API);
            }
            let context =
                real::eglCreateContext(display, config, share, self.attributes.list_for(wish).as_ptr());
            if switches {
                real::eglBindAPI(bound);
            }
            context
        }
    }

    fn attempt(&self, wish: Option<Wish>) -> Option<Handle> {
        let context = self.create(wish);
        if context.is_null() {
            // SAFETY: the type is EGL's.
            unsafe { call!(system::exported(c"eglGetError"), () -> c_int) };
        }
        (!context.is_null()).then_some(context)
    }

    fn destroy(&self, context: Handle) {
        // SAFETY: EGL checks its handles.
        unsafe { real::eglDestroyContext(self.display, context) };
    }
}
