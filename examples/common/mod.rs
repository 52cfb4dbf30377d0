//! What the examples share: a window, its command line, and a little plain GL.

#![allow(dead_code, reason = "each example uses a part of this")]

mod caption;
pub mod demo;
pub mod scene;
pub mod window;

pub use scene::{Frame, Result};
