//! The wrapped loader, as an app uses it.

#![allow(clippy::undocumented_unsafe_blocks, reason = "each block calls GL, and a rig's context is current")]

mod advertised;
#[path = "../support/allocations.rs"]
mod allocations;
mod compute;
mod contexts;
mod costs;
mod draws;
mod geometry;
mod kept;
#[path = "../support/leaks.rs"]
mod leaks;
mod legacy;
mod lifetimes;
mod multiview;
mod programs;
mod rig;
mod subroutines;
mod tessellation;
mod wide;
