//! Links translations on a live context, and carries out their plans at each draw.
//!
//! A [`Shim`] belongs to one context, and a [`Program`] to a share group. Polyfills learn the app's
//! state through [`AppState`] alone, and make the calls that glow lacks through one trait, so
//! nothing here depends on integer handles, threads, files or a clock.
//!
//! Each module uses only those above it in this list.

mod error;

pub(crate) mod gl;

pub(crate) mod store;

mod driver;

pub(crate) mod state;

pub(crate) mod program;

pub(crate) mod draw;

pub(crate) mod polyfill;

mod shim;

pub use driver::Driver;
pub use error::DrawError;
pub use gl::attachment::{Attachment, AttachmentFormat, ViewAttachment};
pub use gl::blend_factors::BlendFactors;
pub use gl::draw_call::{Draw, DrawCommand, IndexType};
pub use gl::image_binding::ImageBinding;
pub use gl::vertex_stream::{AttributeFormat, AttributeKind, StreamSource, VertexStream};
pub use polyfill::geometry::layers::{LayeredAttachment, LayeredTarget};
pub use polyfill::multiview::target::MultiviewTarget;
pub use program::Program;
pub(crate) use program::pending::Pending;
pub use shim::Shim;
pub use shim::matrices::MatrixUniform;
pub use shim::wide::WideUniform;
pub use state::app_state::{AppState, Queried};
pub use store::PrimitiveCounts;
