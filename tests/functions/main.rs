//! The polyfills of built-in functions, the driver workarounds and the emulation of small floats.

mod floats;
mod gpu;
mod integers;
mod precision;
mod queries;
mod sampling;
mod wide;
mod workarounds;
