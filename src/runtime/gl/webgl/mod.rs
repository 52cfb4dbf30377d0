//! The runtime in a browser.
//!
//! glow hides its WebGL context, reaches few of its extensions, and can't say what is bound unless
//! it made the object. So it is given a stand-in for the context, which the runtime shares with it.

mod calls;
mod objects;
pub mod stand_in;

pub(crate) use calls::WebGlCalls;
