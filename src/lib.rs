//! Fits an OpenGL program's shaders to the driver that it meets.
//!
//! [`Caps`] says what a context can do. [`translate`] turns [`Source`]s into GLSL for those
//! capabilities, without calling GL.

pub mod caps;
#[cfg(feature = "context")]
pub mod context;
mod diagnostic;
mod enum_set;
mod options;
pub mod plan;
pub mod reflection;
mod source;
mod translate;
#[cfg(feature = "wgsl")]
mod wgsl;

pub use caps::{Caps, Feature, Polyfill, Rung};
pub use diagnostic::{Diagnostic, DiagnosticKind, Diagnostics, Location, Severity};
pub use options::{IncludeResolver, Included, Options, OutputLocation};
pub use plan::Plan;
pub use reflection::Reflection;
pub use source::{Code, Source, Stage};
pub use translate::{TranslatedShader, Translation, translate};
