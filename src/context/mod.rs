//! Headless contexts, on a GPU if there is one.
//!
//! They come from EGL, with no display server; on Windows from WGL, on a hidden window; and on macOS
//! from CGL, which has no OpenGL ES.
//!
//! ```
//! use glfit::context::{ContextRequest, Headless};
//!
//! let headless = Headless::open(&ContextRequest::named("gl3.3-bare")?)?;
//! assert_eq!(headless.caps().glsl().to_string(), "GLSL 3.30");
//! # Ok::<(), glfit::context::ContextError>(())
//! ```

mod formats;
mod mesa;
mod precisions;
mod request;
mod system;

pub use request::ContextRequest;
#[doc(hidden)]
pub use {formats::Format, precisions::Precision};

use crate::caps::{Api, Caps, ContextName, NameError, Version};
use serde::Serialize;
use std::ffi::{CStr, c_void};
use std::path::PathBuf;
use std::rc::Rc;

/// The environment variable that chooses among the [`devices`], by position.
#[doc(hidden)]
pub const DEVICE_VARIABLE: &str = "GLFIT_DEVICE";

/// A device. Only EGL tells several apart.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Device {
    /// Its file, such as `/dev/dri/renderD128`. A software device has none.
    pub node: Option<PathBuf>,
    /// Its best OpenGL context.
    pub desktop: Option<Caps>,
    /// Its best OpenGL ES context.
    pub es: Option<Caps>,
}

/// Every device that starts, GPUs first. Afterwards, no context is current on this thread.
#[doc(hidden)]
pub fn devices() -> Result<Vec<Device>, ContextError> {
    let describe = |display: system::Display| {
        let best = |es| {
            let names = Vec::from_iter(best_first().into_iter().filter(|name| name.glsl().es == es));
            first(std::slice::from_ref(&display), &names).map(|(_, caps)| caps)
        };
        Device { node: display.node(), desktop: best(false), es: best(true) }
    };
    Ok(system::displays().map_err(ContextError::NoDriver)?.into_iter().map(describe).collect())
}

/// The displays that may be used: the one that [`DEVICE_VARIABLE`] chooses, or else all.
fn chosen_displays() -> Result<Vec<system::Display>, ContextError> {
    let displays = system::displays().map_err(ContextError::NoDriver)?;
    let Some(choice) = std::env::var_os(DEVICE_VARIABLE).filter(|choice| !choice.is_empty()) else {
        return Ok(displays);
    };
    let choice = choice.to_string_lossy().into_owned();
    let chosen = choice.parse().ok().and_then(|number: usize| displays.get(number));
    chosen.map(|it| vec![it.clone()]).ok_or(ContextError::NoDevice { choice, count: displays.len() })
}

/// Why there is no context.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ContextError {
    /// There is no driver, or none of its devices starts.
    #[error("no OpenGL driver was found ({0}). {remedy}", remedy = system::REMEDY)]
    NoDriver(String),
    /// `GLFIT_DEVICE` is no device's number.
    #[error("there is no device `{choice}`; the last is {}, as `glfit probe --devices` shows", count - 1)]
    NoDevice {
        /// What was asked for.
        choice: String,
        /// How many there are.
        count: usize,
    },
    /// There is a driver, but it doesn't have the version.
    #[error("no driver here has a {name} context; the best is {best}, on {renderer}")]
    Unavailable {
        /// What was asked for.
        name: ContextName,
        /// The nearest that there is.
        best: Version,
        /// The device that has it.
        renderer: String,
    },
    /// A profile's version is none of those that can be opened.
    #[error("glfit opens no {0} context; the lowest is OpenGL 2.1")]
    Unnamed(Version),
    /// The driver refused to make the context current.
    #[error("the context could not be made current: {0}")]
    NotCurrent(String),
    /// Something to hide has an unknown name.
    #[error(transparent)]
    Name(#[from] NameError),
}

/// A context with no window. Count on no default framebuffer: draw to a framebuffer object.
///
/// It is current on the thread that opened it, until another is opened there.
pub struct Headless {
    gl: Rc<glow::Context>,
    caps: Caps,
    /// The context as the driver gave it.
    probed: Caps,
    context: system::Context,
}

impl Headless {
    /// Opens a context on the first device that has the version, GPUs before software; or on the one
    /// whose number in `glfit probe --devices` is in the environment variable `GLFIT_DEVICE`.
    pub fn open(request: &ContextRequest) -> Result<Self, ContextError> {
        let displays = chosen_displays()?;
        let names = request.name.map_or_else(best_first, |name| vec![name]);
        let (context, probed) = first(&displays, &names).ok_or_else(|| unmet(&displays, request.name))?;
        let listed = mesa::with_overridden_extensions(&probed);
        let mut caps = request.name.and_then(|name| probed.held_to(name)).unwrap_or_else(|| probed.clone());
        for hidden in &request.without {
            listed.check(hidden)?;
            caps.hide_unchecked(hidden);
        }
        // SAFETY: the context is current, and the probe has read its version.
        let gl = unsafe { glow::Context::from_loader_function_cstr(|name| context.proc_address(name)) };
        Ok(Self { gl: Rc::new(gl), caps, probed, context })
    }

    /// Opens a context of `device`'s version, held to what both have.
    pub fn open_as(device: &Caps) -> Result<Self, ContextError> {
        let name = ContextName::of(device).ok_or(ContextError::Unnamed(device.version()))?;
        let mut headless = Self::open(&ContextRequest { name: Some(name), without: Vec::new() })?;
        headless.caps = headless.probed.held_to_device(device).expect("it was opened with that version");
        Ok(headless)
    }

    /// glow's functions, which may be called while this context is current.
    pub fn gl(&self) -> &Rc<glow::Context> {
        &self.gl
    }

    /// The loader, for use while this context is current. EGL has an address for any name at all, so ask
    /// [`Self::caps`] what may be called.
    pub fn proc_address(&self, name: &CStr) -> *const c_void {
        self.context.proc_address(name)
    }

    /// What the context can do, held to the version asked for and without what was hidden.
    pub fn caps(&self) -> &Caps {
        &self.caps
    }

    /// Makes this the thread's current context again.
    pub fn make_current(&self) -> Result<(), ContextError> {
        self.context.make_current().map_err(|error| ContextError::NotCurrent(error.to_string()))
    }

    /// The environment variables with which a new process finds the driver itself held to
    /// [`Self::caps`], as far as it can be, so that nothing can lean on what was hidden.
    ///
    /// Only Mesa has such switches, and it reads them once per process. Elsewhere this is empty.
    #[doc(hidden)]
    pub fn environment(&self) -> Vec<(&'static str, String)> {
        mesa::environment(&self.probed, &self.caps)
    }

    /// Whether the driver itself has at least one of these GLSL versions, or else `extension`.
    fn offers(&self, desktop: u16, es: u16, extension: &str) -> bool {
        self.probed.glsl().at_least(desktop, es) || self.probed.extension_names().contains(extension)
    }
}

/// The versions to try when none is asked for. A board whose desktop GL stops short of 3.3 can do
/// more through OpenGL ES 3.
fn best_first() -> Vec<ContextName> {
    let mut names: Vec<_> =
        ContextName::all().rev().filter(|name| name.version().api != Api::WebGl).collect();
    names.sort_by_key(|name| !name.glsl().at_least(330, 300));
    names
}

/// The first of `names` on the first display that has any of them.
fn first(displays: &[system::Display], names: &[ContextName]) -> Option<(system::Context, Caps)> {
    let open = |display, name| {
        let context = system::Context::new(display, name).ok()?;
        // SAFETY: this is the loader of the context's own display.
        let caps = unsafe { Caps::probe(|function| context.proc_address(function)) }.ok()?;
        caps.reaches(name).then_some((context, caps))
    };
    displays.iter().find_map(|display| names.iter().find_map(|name| open(display, *name)))
}

/// The error for a request that no display meets, with the nearest that there is.
fn unmet(displays: &[system::Display], name: Option<ContextName>) -> ContextError {
    let nearest = name.and_then(|name| {
        let mut others = best_first();
        others.sort_by_key(|other| other.glsl().es != name.glsl().es);
        let (_, best) = first(displays, &others)?;
        Some(ContextError::Unavailable {
            name,
            best: best.version(),
            renderer: best.driver()?.renderer.clone(),
        })
    });
    nearest.unwrap_or_else(|| ContextError::NoDriver("no device gives a context with shaders".to_owned()))
}
