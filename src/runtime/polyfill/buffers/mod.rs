//! Uniform and storage blocks.

pub mod blocks;
pub mod points;
mod source;
pub mod storage_texture;
