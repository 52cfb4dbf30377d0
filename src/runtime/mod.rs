//! Links translations on a live context, and carries out their plans at each draw.
//!
//! A [`Shim`] belongs to one context, and a [`Program`] to a share group. Polyfills learn the app's
//! state through [`AppState`] alone, and make the calls that glow lacks through one trait, so
//! nothing here depends on integer handles, threads, files or a clock.

mod attachment;
#[cfg(feature = "cache")]
mod binary;
mod blend;
mod blend_code;
mod blocks;
mod calls;
mod command;
mod copy;
mod draw;
mod driver;
mod driver_log;
mod dual_source;
mod error;
mod extent;
mod fetch;
mod helpers;
#[cfg(feature = "intercept")]
mod hosted;
mod indexed_blend;
mod job;
mod link;
#[cfg(not(webgl))]
mod loaded;
mod matrices;
mod missing_output;
mod multiview;
#[cfg(not(webgl))]
mod native;
mod object;
mod overlap;
mod passes;
mod pending;
mod positions;
mod primitives;
mod program;
mod rasteriser;
mod shim;
mod split;
mod state;
mod stencil_planes;
mod storage_texture;
mod streams;
mod submit;
mod target;
mod texture_facts;
pub(crate) mod uniform;
#[cfg(feature = "suite")]
mod unwrapped;
#[cfg(webgl)]
mod webgl;
mod webgpu;

pub use attachment::{Attachment, AttachmentFormat};
pub use blend::BlendFactors;
pub use draw::{Draw, DrawCommand, IndexType};
pub use driver::Driver;
pub use error::DrawError;
pub use matrices::MatrixUniform;
pub(crate) use pending::Pending;
pub use program::Program;
pub use shim::Shim;
pub use state::{AppState, AttributeFormat, AttributeKind, Queried, StreamSource, VertexStream};
pub use target::{MultiviewTarget, ViewAttachment};
