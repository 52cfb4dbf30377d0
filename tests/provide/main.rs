//! Apps, played on the driver's own core context and then with their version provided on lesser ones. The driver is the judge.

#![cfg(target_os = "linux")]
#![allow(clippy::undocumented_unsafe_blocks, reason = "each block calls EGL, or GL on a current context")]

#[macro_use]
#[path = "../sequences/loader.rs"]
mod loader;

#[allow(dead_code)]
#[path = "../sequences/egl.rs"]
mod egl;
#[allow(dead_code)]
#[path = "../sequences/objects.rs"]
mod objects;
mod rig;
mod scene;

mod buffers;
mod context;
mod framebuffers;
mod gl4;
mod queries;
mod rasteriser;
mod textures;
mod vertices;
