//! Types and precisions that the target lacks.

pub mod emulate_precision;
pub mod lower_aggregate_selections;
pub mod lower_array_values;
pub mod lower_arrays_of_arrays;
pub mod lower_non_square_matrices;
pub mod narrow_integers;
pub mod raise_precision;
