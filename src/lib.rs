//! Fits an OpenGL program's shaders to the driver that it meets.
//!
//! [`Caps`] says what a context can do. [`translate`] turns [`Source`]s into GLSL for those
//! capabilities, without calling GL:
//!
//! ```
//! use glfit::{Caps, Feature, Options, Source, translate};
//!
//! let source = Source::vertex("#version 460\nvoid main() { gl_Position = vec4(gl_DrawID); }");
//! let translation = translate(&[source], &Caps::named("webgl2".parse()?), &Options::default())?;
//! assert!(translation.shaders[0].text.starts_with("#version 300 es"));
//! assert!(translation.plan.polyfills(Feature::DrawParameters));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Shim`] does both for a live context, links the result, and draws with it:
//!
//! ```no_run
//! use glfit::{Draw, Shim, Source, glow};
//!
//! # fn demo(loader: fn(&std::ffi::CStr) -> *const std::ffi::c_void, wgsl: &str)
//! #     -> Result<(), Box<dyn std::error::Error>> {
//! let shim = unsafe { Shim::new(loader) }?;
//! let program = shim.program(&[Source::wgsl(wgsl)])?;
//! unsafe { shim.draw(&program, &Draw::arrays(glow::TRIANGLES, 0..3)) }?;
//! # Ok(()) }
//! ```
//!
//! # Cargo features
//!
//! All are on by default, for the command's sake. An app should set `default-features = false`, which
//! leaves GLSL, the probe and the shim, and name what else it needs.
//!
//! | Feature | Adds |
//! |---|---|
//! | `wgsl`, `spirv` | Those languages; `spirv` brings `wgsl` |
//! | `json` | `Caps::from_json`, for profiles and device reports |
//! | `cache` | `Cache`, a folder of translations and driver binaries |
//! | `context` | `context`: headless contexts |
//! | `intercept` | `intercept`: the wrapped loader, for an app that keeps its own GL calls |
//! | `suite` | `suite`: the test runner, and image comparison |
//! | `cli` | The `glfit` command |

mod batch;
#[cfg(feature = "cache")]
mod cache;
pub mod caps;
#[doc(hidden)]
pub mod compute;
#[cfg(feature = "context")]
#[cfg_attr(webgl, path = "context/webgl.rs")]
pub mod context;
mod diagnostic;
mod enum_set;
mod glsl;
#[cfg(feature = "intercept")]
pub mod intercept;
mod lower;
mod options;
pub mod plan;
pub mod reflection;
mod runtime;
mod source;
#[cfg(feature = "spirv")]
mod spirv;
#[cfg(feature = "suite")]
pub mod suite;
mod translate;
mod vulkan;
#[cfg(feature = "wgsl")]
mod wgsl;

pub use batch::{Batch, Loading, Progress};
#[cfg(feature = "cache")]
pub use cache::{Cache, CacheCounts};
pub use caps::{Caps, Feature, Polyfill, Rung};
pub use diagnostic::{Diagnostic, DiagnosticKind, Diagnostics, Location, Severity};
/// The GL bindings whose handles and constants this API takes.
pub use glow;
pub use options::{IncludeResolver, Included, Options, OutputLocation, SmallFloats};
pub use plan::Plan;
pub use reflection::Reflection;
pub use runtime::{
    BlendFactors, Draw, DrawCommand, DrawError, ImageBinding, IndexType, LayeredAttachment, LayeredTarget,
    MatrixUniform, MultiviewTarget, PrimitiveCounts, Program, Shim, ViewAttachment, WideUniform,
};
pub use source::{Code, Source, Stage};
pub use translate::{TranslatedShader, Translation, check, entry_points, translate};

/// How the processor runs the compute shaders that the driver can't, and what its checker finds.
pub mod kernel {
    pub use crate::compute::{Finding, FindingKind, Invocation, RunOptions, SourceLine};
}

/// For a caller that tracks its GL state, and tells [`Shim::draw_with`] so that polyfills needn't ask the driver.
pub mod state {
    pub use crate::runtime::{
        AppState, Attachment, AttachmentFormat, AttributeFormat, AttributeKind, Driver, Queried,
        StreamSource, VertexStream,
    };
}
