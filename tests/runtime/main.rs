//! The shim, on live contexts.

#![cfg(feature = "suite")]
#![allow(clippy::undocumented_unsafe_blocks, reason = "each block calls GL, and a rig's context is current")]

#[path = "../../examples/common/scene.rs"]
mod example_scene;

/// The part of the examples' shared code that needs no window.
mod common {
    pub(crate) use crate::example_scene as scene;
}

#[path = "../support/allocations.rs"]
mod allocations;
mod batch;
#[cfg(feature = "cache")]
mod cache;
#[cfg(all(feature = "cache", target_os = "linux"))]
mod cache_folder;
#[cfg(all(feature = "intercept", target_os = "linux"))]
mod cache_wrapped;
mod compute;
mod costs;
mod differential;
mod disjoint;
mod drawn_dispatches;
mod drawn_kernels;
mod examples;
mod geometry;
#[path = "../support/leaks.rs"]
mod leaks;
mod lifetimes;
mod linking;
mod mock_arm;
mod refusals;
mod rig;
mod scenario;
mod snapshots;
mod spy;
mod state;
mod targets;
mod tessellation;
mod webgpu_depth;
