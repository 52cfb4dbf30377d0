//! The app's textures, samplers and renderbuffers, and their bindings.

pub mod bindings;
pub mod parameters;
pub mod renderbuffers;
pub mod samplers;
pub mod sampling;
pub mod texture;
