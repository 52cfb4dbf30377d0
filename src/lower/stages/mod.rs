//! The stages that a target lacks, as vertex shaders.
//!
//! [`records`], [`capture`] and [`stand_in`] serve any stage that follows the vertex shader. [`holder`] serves those that run elsewhere,
//! [`kernel`] draws compute shaders, [`patches`] has the tessellation shaders, and the rest is the geometry shader's.

mod capture;
mod emission;
pub mod emulate_compute;
pub mod emulate_geometry;
pub mod emulate_tessellation;
pub mod hold_separable_stage;
mod holder;
mod kernel;
mod pass_through;
mod patches;
mod records;
mod replay_geometry;
mod stand_in;
