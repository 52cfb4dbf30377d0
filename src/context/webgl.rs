//! Headless contexts in a browser: WebGL on a canvas that no page shows.

mod request;

pub use request::ContextRequest;

use crate::caps::{Api, Caps, ContextName, NameError, ProbeError};
use std::cell::OnceCell;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{OffscreenCanvas, WebGlRenderingContext, WebglLoseContext};

/// Why there is no context.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ContextError {
    /// The browser doesn't have the version.
    #[error("this browser gives no {0} context")]
    Unavailable(String),
    /// The context can't be read.
    #[error(transparent)]
    Probe(#[from] ProbeError),
    /// Something to hide has an unknown name.
    #[error(transparent)]
    Name(#[from] NameError),
}

/// A context on a canvas of one pixel: draw to a framebuffer object. No extension is enabled yet.
pub struct Headless {
    canvas: Canvas,
    caps: Caps,
}

impl Headless {
    /// Opens a `webgl1` or a `webgl2` context; by default, the second.
    pub fn open(request: &ContextRequest) -> Result<Self, ContextError> {
        thread_local! {
            /// Probing enables extensions, so each version's is done on a context of its own.
            static PROBED: [OnceCell<Caps>; 2] = Default::default();
        }
        let name = request.name.map_or_else(|| "webgl2".parse(), Ok)?;
        let probed = PROBED.with(|probed| {
            let known = &probed[usize::from(name.version().major == 2)];
            if known.get().is_none() {
                known.set(Caps::probe_webgl(&Canvas::new(name)?.0)?).ok();
            }
            Ok::<_, ContextError>(known.get().and_then(|caps| caps.held_to(name)))
        })?;
        let caps = probed.ok_or(ContextError::Unavailable(name.to_string()))?.without(&request.without)?;
        Ok(Self { canvas: Canvas::new(name)?, caps })
    }

    /// Opens a context of `device`'s version, held to what both have.
    pub fn open_as(device: &Caps) -> Result<Self, ContextError> {
        let unavailable = || ContextError::Unavailable(device.version().to_string());
        let name = ContextName::of(device).ok_or_else(unavailable)?;
        let Self { canvas, caps } = Self::open(&ContextRequest { name: Some(name), without: Vec::new() })?;
        Ok(Self { canvas, caps: caps.held_to_device(device).ok_or_else(unavailable)? })
    }

    /// The `WebGL2RenderingContext` or `WebGLRenderingContext`.
    pub fn raw(&self) -> &JsValue {
        &self.canvas.0
    }

    /// What the context can do, without what was hidden.
    pub fn caps(&self) -> &Caps {
        &self.caps
    }

    /// Always empty: no variable holds a browser to a version.
    pub fn environment(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }
}

/// A canvas's context, of either version.
struct Canvas(WebGlRenderingContext);

impl Canvas {
    fn new(name: ContextName) -> Result<Self, ContextError> {
        let kind = if name.version().major == 1 { "webgl" } else { "webgl2" };
        let canvas = OffscreenCanvas::new(1, 1).ok().filter(|_| name.version().api == Api::WebGl);
        let context = canvas.and_then(|canvas| canvas.get_context(kind).ok()?);
        context.map(|it| Self(it.unchecked_into())).ok_or(ContextError::Unavailable(name.to_string()))
    }
}

impl Drop for Canvas {
    /// A browser allows few contexts, and doesn't wait for the garbage collector to count them.
    fn drop(&mut self) {
        if let Ok(Some(extension)) = self.0.get_extension("WEBGL_lose_context") {
            extension.unchecked_into::<WebglLoseContext>().lose_context();
        }
    }
}
