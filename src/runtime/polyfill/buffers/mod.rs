//! Uniform and storage blocks, and the buffers of indirect commands.

pub mod blocks;
pub mod indirect;
pub mod points;
pub mod source;
pub mod storage_texture;
