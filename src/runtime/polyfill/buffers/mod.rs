//! Uniform and storage blocks.

pub mod blocks;
pub mod storage_texture;
