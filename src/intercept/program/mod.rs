//! The app's shaders and programs: how each reaches the driver, and what the app is told of it.

mod attempt;
pub mod binary;
pub mod bindings;
pub mod blocks;
mod described;
mod dump;
pub mod in_use;
pub mod interface;
pub mod lifetime;
pub mod link;
mod linked;
pub mod parameters;
pub mod pipelines;
pub mod resources;
pub mod shader;
pub mod stand_ins;
pub mod subroutines;
pub mod uniforms;
pub mod wide;
