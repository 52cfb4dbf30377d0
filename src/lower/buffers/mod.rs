//! Uniform and storage blocks, and atomic counters.

pub mod block_words;
pub mod buffer_places;
pub mod emulate_counters;
pub mod emulate_storage_buffers;
pub mod emulate_uniform_blocks;
pub mod pad_blocks;
pub mod widen_halves;
