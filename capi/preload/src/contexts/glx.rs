//! GLX's contexts.

use super::attributes::{Attributes, Keys, Wish, pairs};
use super::{Creation, Handle, x_errors};
use crate::system;
use std::ffi::{CStr, c_int, c_void};
use std::ptr;

const KEYS: Keys = Keys {
    end: 0,
    major: 0x2091,
    minor: 0x2092,
    flags: 0x2094,
    profile_mask: 0x9126,
    forward_compatible: None,
    es_mask: Some(4),
    es_robustness: None,
};

mod exported {
    use super::*;

    hooks! {
        fn glXCreateContext(display: Handle, visual: Handle, share: Handle, is_direct: c_int) -> Handle {
            legacy(|| real::glXCreateContext(display, visual, share, is_direct))
        }

        fn glXCreateNewContext(display: Handle, config: Handle, ty: c_int, share: Handle, is_direct: c_int) -> Handle {
            legacy(|| real::glXCreateNewContext(display, config, ty, share, is_direct))
        }

        fn glXDestroyContext(display: Handle, context: Handle) -> () {
            glfit::intercept::forget_context(context);
            real::glXDestroyContext(display, context)
        }
    }

    pub fn destroy(display: Handle, context: Handle) {
        // SAFETY: the display is the program's, and the context was made on it.
        unsafe { real::glXDestroyContext(display, context) }
    }
}

/// The function that this library has in place of the system's `name`.
pub fn hook(name: &CStr) -> Option<*mut c_void> {
    if name == c"glXCreateContextAttribsARB" {
        Some(create_with_attributes as _)
    } else {
        exported::hook(name)
    }
}

/// Makes a context that has fixed function by `create`, unless the device has none.
fn legacy(create: impl FnOnce() -> Handle) -> Handle {
    if super::is_beyond_device(Wish::LEGACY) {
        log::info!("a context with fixed function is refused, as the device has none");
        return ptr::null_mut();
    }
    super::created(create(), Wish::LEGACY)
}

export!(glXCreateContextAttribsARB (display: Handle, config: Handle, share: Handle, is_direct: c_int, list: *const c_int) (Handle));

/// An extension's function, which some libraries export and others give only through `glXGetProcAddress`.
unsafe extern "C" fn create_with_attributes(
    display: Handle,
    config: Handle,
    share: Handle,
    is_direct: c_int,
    list: *const c_int,
) -> Handle {
    // SAFETY: GLX takes such a list.
    let attributes = Attributes { keys: KEYS, pairs: unsafe { pairs(list, KEYS.end) } };
    let wish = attributes.wish(false);
    super::create(&Call { display, config, share, is_direct, list, attributes }, wish)
}

/// The arguments of the program's `glXCreateContextAttribsARB`.
struct Call {
    display: Handle,
    config: Handle,
    share: Handle,
    is_direct: c_int,
    list: *const c_int,
    attributes: Attributes,
}

impl Creation for Call {
    fn create(&self, wish: Option<Wish>) -> Handle {
        let Self { display, config, share, is_direct, .. } = *self;
        let own = wish.map(|wish| self.attributes.list_for(wish));
        let list = own.as_ref().map_or(self.list, Vec::as_ptr);
        // SAFETY: the type is GLX's, and the arguments are the program's or a valid list.
        unsafe {
            let create =
                system::ask(system::exported(c"glXGetProcAddressARB"), c"glXCreateContextAttribsARB");
            call!(create, (display: Handle, config: Handle, share: Handle, is_direct: c_int, list: *const c_int) -> Handle)
        }
    }

    fn attempt(&self, wish: Option<Wish>) -> Option<Handle> {
        // SAFETY: the display is the program's.
        Some(unsafe { x_errors::ignoring(self.display, || self.create(wish)) }).filter(|it| !it.is_null())
    }

    fn destroy(&self, context: Handle) {
        exported::destroy(self.display, context);
    }
}
