//! The last passes, which add no code.

pub mod measure_demands;
pub mod remove_unused;
pub mod rename;
pub mod require_features;
