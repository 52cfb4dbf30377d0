//! The shim, on live contexts.

#![cfg(feature = "suite")]
#![allow(clippy::undocumented_unsafe_blocks, reason = "each block calls GL, and a rig's context is current")]

#[path = "../../examples/common/scene.rs"]
mod example_scene;

/// The part of the examples' shared code that needs no window.
mod common {
    pub(crate) use crate::example_scene as scene;
}

mod costs;
mod differential;
mod examples;
mod linking;
mod refusals;
mod rig;
mod scenario;
mod snapshots;
mod state;
mod targets;
