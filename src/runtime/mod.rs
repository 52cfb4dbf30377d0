//! Links translations on a live context, and carries out their plans at each draw.
//!
//! A [`Shim`] belongs to one context, and a [`Program`] to a share group. Polyfills learn the app's
//! state through [`AppState`] alone, and make the calls that glow lacks through one trait, so
//! nothing here depends on integer handles, threads, files or a clock.

mod draw;
mod error;
mod gl;
mod polyfill;
mod program;
mod shim;
mod state;

pub use error::DrawError;
pub use gl::draw_call::{Draw, DrawCommand, IndexType};
pub use gl::driver::Driver;
pub(crate) use gl::uniform;
pub use polyfill::blend::passes::BlendFactors;
pub use polyfill::multiview::target::{MultiviewTarget, ViewAttachment};
pub use program::Program;
pub(crate) use program::pending::Pending;
pub use shim::Shim;
pub use shim::matrices::MatrixUniform;
pub use state::app_state::{AppState, AttributeFormat, AttributeKind, Queried, StreamSource, VertexStream};
pub use state::attachment::{Attachment, AttachmentFormat};
