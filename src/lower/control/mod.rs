//! Control flow, indexing and the order of evaluation.

pub mod bound_loops;
pub mod branch_on_indices;
pub mod clamp_indices;
pub mod drop_stray_stores;
pub mod lower_sequences;
pub mod lower_switch;
pub mod search_long_arrays;
pub mod split_long_chains;
pub mod zero_initialise;
