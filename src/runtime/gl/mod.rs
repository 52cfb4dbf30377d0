//! One context's functions, on a native driver or on WebGL, and the values that they take and give.

pub mod attachment;
pub mod blend_factors;
pub mod calls;
pub mod draw_call;
pub mod image_binding;
#[cfg(not(webgl))]
pub mod native;
pub mod object;
pub mod restore;
pub mod uniform;
pub mod value_types;
pub mod vertex_stream;
#[cfg(webgl)]
pub mod webgl;
#[cfg(not(webgl))]
mod wide_uniforms;
