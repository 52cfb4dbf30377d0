//! Sequences of GL calls, played on the driver itself and then through the wrapped loader. The driver is the judge.

#![cfg(target_os = "linux")]
#![allow(clippy::undocumented_unsafe_blocks, reason = "each block calls EGL, or GL on a current context")]

#[macro_use]
mod loader;

mod egl;
mod objects;
mod random;
mod written;
