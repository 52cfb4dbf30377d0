//! Keeps the runtime's own textures, buffers and framebuffers from `glIsTexture` and the like, by
//! noting the names that it is given.

use super::arguments::slice;
use super::context::Context;
use super::dispatch::{HAS_HELPERS, Slot, with_context};
use super::loader::driver_function;
use std::ffi::{CStr, c_void};

/// A space of names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Buffer,
    Framebuffer,
    Renderbuffer,
    Sampler,
    Texture,
}

/// The loader for the runtime.
pub fn load(name: &CStr) -> *const c_void {
    let address = driver_function(name);
    macro_rules! noted {
        ($($function:ident: $kind:ident $is_made:literal,)*) => {$(
            if name.to_bytes() == stringify!($function).as_bytes() && !address.is_null() {
                static SLOT: Slot = Slot::new(concat!(stringify!($function), "\0"));
                unsafe extern "system" fn noted(count: i32, names: *mut u32) {
                    // SAFETY: the signature is the one in gl.xml, and the runtime passes that many names.
                    let names = unsafe {
                        call_slot!(SLOT, (count: i32, names: *mut u32) -> ());
                        slice(names, count)
                    };
                    with_context(|context| context.note_helpers(Kind::$kind, names, $is_made));
                }
                SLOT.fill(address);
                return noted as *const c_void;
            }
        )*};
    }
    noted! {
        glGenBuffers: Buffer true,
        glDeleteBuffers: Buffer false,
        glGenFramebuffers: Framebuffer true,
        glDeleteFramebuffers: Framebuffer false,
        glGenRenderbuffers: Renderbuffer true,
        glDeleteRenderbuffers: Renderbuffer false,
        glGenSamplers: Sampler true,
        glDeleteSamplers: Sampler false,
        glGenTextures: Texture true,
        glDeleteTextures: Texture false,
    }
    address
}

impl Context {
    /// An object's key in the group's set. Only framebuffers belong to one context.
    fn helper_key(&self, kind: Kind, name: u32) -> (Kind, u32, u64) {
        (kind, name, if kind == Kind::Framebuffer { self.number } else { 0 })
    }

    fn note_helpers(&self, kind: Kind, names: &[u32], are_made: bool) {
        HAS_HELPERS.raise();
        let helpers = &mut self.group.objects().helpers;
        for key in names.iter().map(|name| self.helper_key(kind, *name)) {
            _ = if are_made { helpers.insert(key) } else { helpers.remove(&key) };
        }
    }

    /// `glIsTexture` and the like, given the driver's answer.
    pub fn is_apps(&self, kind: Kind, name: u32, exists: u8) -> u8 {
        if self.group.objects().helpers.contains(&self.helper_key(kind, name)) { 0 } else { exists }
    }
}
