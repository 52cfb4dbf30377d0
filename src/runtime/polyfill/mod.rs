//! The draw-time half of each polyfill.

pub mod blend;
pub mod buffers;
pub mod fetch;
pub mod missing_output;
pub mod multiview;
pub mod rasteriser;
pub mod steps;
pub mod textures;
pub mod webgpu;
