//! Reading pixels back. OpenGL ES reads only colour buffers, each in one layout; anything else is first drawn into one.

pub mod framebuffer;
pub mod scene;
pub mod texture;
