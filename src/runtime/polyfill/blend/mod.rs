//! Dual-source blending.

pub mod dual_source;
pub mod passes;
