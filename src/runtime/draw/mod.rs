//! Gets a draw's vertices to the driver: whole, or taken apart.

pub mod colour_buffers;
pub mod command;
pub mod extent;
pub mod flat_lines;
pub mod job;
pub mod overlap;
pub mod positions;
pub mod primitives;
pub mod split;
pub mod streams;
pub mod submit;
