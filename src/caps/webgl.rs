//! Asks a WebGL context.

use super::probe::Queries;
use super::{Api, Caps, Extension, ProbeError, Version, extension};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::WebGlRenderingContext;

const UNMASKED_VENDOR_WEBGL: u32 = 0x9245;
const UNMASKED_RENDERER_WEBGL: u32 = 0x9246;

impl Caps {
    /// Reads `context`, a `WebGL2RenderingContext` or a `WebGLRenderingContext`. It enables the extensions
    /// that glfit knows, since their limits are hidden until then. It changes no other state, and leaves
    /// no GL error.
    pub fn probe_webgl(context: &JsValue) -> Result<Self, ProbeError> {
        Self::from_queries(&Browser::new(context)?)
    }
}

/// Whether glfit knows the extension that WebGL calls `name`.
pub(crate) fn is_known(name: &str) -> bool {
    Extension::from_name(&extension::with_prefix(name)).is_some()
}

/// The version of `context`, and the extensions of `caps` by WebGL's names, if it has all that `caps` has.
pub(crate) fn offered(context: &JsValue, caps: &Caps) -> Result<(Version, Vec<String>), ProbeError> {
    let browser = Browser::new(context)?;
    let text = browser.string(glow::VERSION).ok_or(ProbeError::ContextLost)?;
    let version = Version::from_gl_string(&text).ok_or(ProbeError::UnreadableVersion(text))?;
    if caps.version.api != Api::WebGl || caps.version.major > version.major {
        return Err(ProbeError::Lacks(caps.version.to_string()));
    }
    let supported = browser.supported();
    let name_of = |full: &String| {
        let found = supported.iter().find(|name| extension::with_prefix(name) == *full);
        found.cloned().ok_or_else(|| ProbeError::Lacks(full.clone()))
    };
    Ok((version, caps.extension_names.iter().map(name_of).collect::<Result<_, _>>()?))
}

/// Either version of WebGL: the second has all the first's queries.
struct Browser<'a>(&'a WebGlRenderingContext);

impl<'a> Browser<'a> {
    fn new(context: &'a JsValue) -> Result<Self, ProbeError> {
        // `instanceof` would refuse a context from another frame.
        let is_context = js_sys::Reflect::has(context, &"getSupportedExtensions".into()).unwrap_or(false);
        is_context.then(|| Self(context.unchecked_ref())).ok_or(ProbeError::NotWebGl)
    }

    fn supported(&self) -> Vec<String> {
        self.0
            .get_supported_extensions()
            .iter()
            .flat_map(|all| all.iter())
            .filter_map(|it| it.as_string())
            .collect()
    }

    fn enable(&self, name: &str) -> bool {
        matches!(self.0.get_extension(name), Ok(Some(_)))
    }
}

impl Queries for Browser<'_> {
    fn string(&self, name: u32) -> Option<String> {
        let get = |name| self.0.get_parameter(name).ok()?.as_string();
        let unmasked = match name {
            glow::VENDOR => UNMASKED_VENDOR_WEBGL,
            glow::RENDERER => UNMASKED_RENDERER_WEBGL,
            _ => return get(name),
        };
        self.enable("WEBGL_debug_renderer_info").then(|| get(unmasked)).flatten().or_else(|| get(name))
    }

    fn integer(&self, name: u32, index: Option<u32>) -> Option<i64> {
        // WebGL has no indexed limit, and no program binaries to count.
        if index.is_some() || name == glow::NUM_PROGRAM_BINARY_FORMATS {
            return None;
        }
        let value = self.0.get_parameter(name).ok()?.as_f64();
        if value.is_none() && !self.is_lost() {
            // The browser refused a query that it should know, so the error is ours to clear.
            self.0.get_error();
        }
        value.map(|value| value as i64)
    }

    fn extensions(&self, _: Version) -> Vec<String> {
        self.supported().into_iter().filter(|name| !is_known(name) || self.enable(name)).collect()
    }

    fn fragment_highp(&self) -> bool {
        let format = self.0.get_shader_precision_format(glow::FRAGMENT_SHADER, glow::HIGH_FLOAT);
        format.is_some_and(|format| format.precision() != 0)
    }

    fn is_lost(&self) -> bool {
        self.0.is_context_lost()
    }
}
