//! The draw-time half of each polyfill.

pub mod blend;
pub mod buffers;
mod choose_variants;
mod clipping;
pub mod compute;
pub mod depth;
pub mod fetch;
mod fixed_function;
pub mod geometry;
pub mod missing_output;
pub mod multiview;
mod pieces;
pub mod rasteriser;
mod split_attribute;
pub mod steps;
pub mod textures;
pub mod webgpu;
