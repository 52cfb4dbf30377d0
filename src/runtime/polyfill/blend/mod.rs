//! Dual-source blending.

pub mod codes;
pub mod dual_source;
pub mod passes;
