//! Built-in functions and operators that the target lacks or gets wrong.

pub mod emulate_functions;
pub mod lower_legacy_functions;
pub mod lower_votes;
pub mod work_around_drivers;
