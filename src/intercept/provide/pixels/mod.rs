//! Pixels in the app's memory: their formats and types, the storage modes, and compressed blocks. OpenGL ES takes only one
//! or two layouts for each internal format, so the others are converted here.

pub mod blocks;
mod layout;
mod memory;
mod modes;
mod picture;
mod small_floats;
pub mod srgb;

pub use layout::{Class, Layout, Texel};
pub use memory::{Memory, Pointer};
pub use modes::{Direction, Modes, Records, get};
pub use picture::{Limits, Picture, Transfer};
