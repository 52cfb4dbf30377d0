//! The rasteriser's work, done in the shaders.

pub mod emulate_clip_distances;
pub mod emulate_noperspective;
pub mod lower_fragment_layouts;
pub mod lower_precise;
mod pass_distances_on;
