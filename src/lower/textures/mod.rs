//! Sampler types and texture functions.

pub mod emulate_depth_modes;
pub mod emulate_images;
pub mod emulate_lod_queries;
pub mod emulate_sampler_state;
pub mod emulate_sampling;
pub mod emulate_swizzles;
pub mod emulate_texture_queries;
pub mod keep_depth_modes;
pub mod lower_fetched_textures;
pub mod lower_texture_shapes;
pub mod texture_call;
pub mod texture_requirements;
