//! What the runner does in place of using a loader, in a browser.

use super::{Done, Runner};
use crate::context::Headless;
use crate::reflection::ValueType;
use crate::{Caps, Shim};
use wasm_bindgen::JsCast;

pub fn shim(context: &Headless, caps: Caps) -> Done<Shim> {
    // The shim enables only what it uses, and a test may use any format. WebGL's own additions stay off.
    let raw: &web_sys::WebGlRenderingContext = context.raw().unchecked_ref();
    let names = caps.extension_names().iter().filter_map(|name| name.strip_prefix("GL_"));
    names.filter(|name| !name.starts_with("WEBGL_")).for_each(|name| drop(raw.get_extension(name)));
    Ok(Shim::for_webgl_with_caps(raw, caps).map_err(|error| error.to_string())?)
}

/// These are called only for features that no WebGL context has.
impl Runner<'_> {
    pub(super) unsafe fn function<F>(&self, name: &str) -> F {
        unreachable!("WebGL has no {name}")
    }

    pub(super) unsafe fn upload_wide(&self, _: &glow::UniformLocation, ty: ValueType, _: &[u64]) {
        unreachable!("WebGL has no {ty:?}")
    }
}
