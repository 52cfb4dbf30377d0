//! From WebGL's objects to glow's keys.
//!
//! glow's own queries panic when nothing is bound, or when what is bound was made elsewhere: by
//! JavaScript, by `web-sys` or by another `glow::Context`. A polyfill must put any of those back, so
//! glow is made to adopt such an object when it is first met.

use super::stand_in::StandIn;
use crate::runtime::gl::object::Object;
use slotmap::KeyData;
use std::cell::{Cell, RefCell};
use wasm_bindgen::JsValue;

/// An adopted object's key, and the function that drops it if the app has deleted the object.
type Adopted = (KeyData, unsafe fn(&glow::Context, KeyData) -> bool);

#[derive(Default)]
pub struct Objects {
    adopted: RefCell<Vec<Adopted>>,
    /// How many were left after the last look for deleted ones.
    kept: Cell<usize>,
}

impl Objects {
    /// The key of `object`, which is a `T` of the stand-in's context, or null.
    pub fn key<T: Object>(&self, gl: &glow::Context, stand_in: &StandIn, object: &JsValue) -> Option<T> {
        if !object.is_object() {
            return None;
        }
        let key = match stand_in.key_of(object) {
            Some(0) => {
                stand_in.lend(object);
                // SAFETY: no WebGL call is made, and glow holds the object.
                unsafe { T::bound(gl, glow::NONE) }?
            }
            Some(key) => return Some(KeyData::from_ffi(key).into()),
            None => self.adopt(gl, stand_in, object)?,
        };
        stand_in.set_key(object, key.data().as_ffi());
        Some(key)
    }

    fn adopt<T: Object>(&self, gl: &glow::Context, stand_in: &StandIn, object: &JsValue) -> Option<T> {
        let mut adopted = self.adopted.borrow_mut();
        if adopted.len() >= 2 * self.kept.get() + 64 {
            // SAFETY: WebGL checks every call.
            adopted.retain(|(key, keep)| unsafe { keep(gl, *key) });
            self.kept.set(adopted.len());
        }
        stand_in.lend(object);
        // SAFETY: no WebGL call is made.
        let key = unsafe { T::create(gl) }.ok()?;
        // SAFETY: WebGL checks every call.
        adopted.push((key.data(), |gl, key| unsafe { T::from(key).keep_unless_deleted(gl) }));
        Some(key)
    }
}
