//! Makes a shim from a WebGL context.

use super::Shim;
use crate::Caps;
use crate::caps::{ProbeError, webgl};
use crate::runtime::Driver;
use crate::runtime::gl::webgl::{WebGlCalls, stand_in};
use wasm_bindgen::{JsCast, JsValue};

/// WebGL.
impl Shim {
    /// Probes `context`, a `WebGL2RenderingContext` or a `WebGLRenderingContext`, and enables the
    /// extensions that glfit and glow know. It changes no other state.
    ///
    /// After the context is lost and restored, make a new shim from it.
    pub fn for_webgl(context: &JsValue) -> Result<Self, ProbeError> {
        Self::for_webgl_with_caps(context, Caps::probe_webgl(context)?)
    }

    /// A shim that uses no more of `context` than `caps` has. Hide features in probed capabilities to
    /// force their polyfills. What `caps` has and the context lacks is an error.
    pub fn for_webgl_with_caps(context: &JsValue, caps: Caps) -> Result<Self, ProbeError> {
        let (version, offered) = webgl::offered(context, &caps)?;
        let stand_in = stand_in::stand_in(context, offered.clone());
        offered.iter().filter(|name| webgl::is_known(name)).for_each(|name| stand_in.enable_extension(name));
        let gl = match version.major {
            1 => glow::Context::from_webgl1_context(stand_in.clone().unchecked_into()),
            _ => glow::Context::from_webgl2_context(stand_in.clone().unchecked_into()),
        };
        Ok(Self::of(Driver::new(gl, WebGlCalls::new(stand_in, &caps), caps), None))
    }
}
