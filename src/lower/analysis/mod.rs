//! What passes find out about a shader. Nothing here changes one.

pub mod count_vectors;
pub mod counted_loops;
pub mod value_ranges;
