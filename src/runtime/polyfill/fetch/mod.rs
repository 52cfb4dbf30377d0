//! Framebuffer fetch.

pub mod copy;
pub mod destination;
pub mod stencil_planes;
