//! Dual-source blending.

pub mod advanced;
pub mod dual_source;
pub mod passes;
