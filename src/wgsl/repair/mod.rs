//! What naga's GLSL writer gets wrong, or can't write, one subject to a file.
//!
//! Each repair is part of the [copy](super::copy): it is handed a construct of the original, and
//! adds what means the same in GLSL. A module that doesn't use the construct pays nothing.

mod arithmetic;
pub(super) mod buffers;
pub(super) mod continuing;
pub(super) mod discard;
mod functions;
pub(super) mod half;
pub(super) mod stages;
mod textures;
mod words;
mod workgroup;
