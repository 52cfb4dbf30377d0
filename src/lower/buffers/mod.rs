//! Uniform and storage blocks.

pub mod buffer_places;
pub mod emulate_storage_buffers;
pub mod emulate_uniform_blocks;
pub mod pad_blocks;
pub mod widen_halves;
