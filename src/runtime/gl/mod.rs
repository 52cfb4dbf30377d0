//! One context's functions, on a native driver or on WebGL.

pub mod calls;
pub mod draw_call;
pub mod driver;
#[cfg(not(webgl))]
pub mod native;
pub mod object;
pub mod uniform;
#[cfg(webgl)]
pub mod webgl;
