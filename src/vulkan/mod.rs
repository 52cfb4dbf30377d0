//! Vulkan's model of a pipeline, which SPIR-V, Vulkan's GLSL and WGSL have in common, in GL's terms.
//!
//! A front end builds a stage's tree with textures apart from their samplers and with varyings known by
//! location, and says in [`Declarations`] what the tree has no words for. [`Pipeline`] makes plain GLSL
//! of that, and puts the author's names and layouts back into the reflection.

pub mod bits;
mod buffers;
#[cfg(feature = "wgsl")]
pub mod code;
#[cfg(feature = "wgsl")]
pub mod entry;
pub mod from_glsl;
mod interface;
mod pipeline;
pub mod slots;
mod textures;
mod work_group;

#[cfg(feature = "wgsl")]
pub use buffers::Field;
pub use buffers::Placement;
pub use pipeline::Pipeline;

use crate::DiagnosticKind;
use crate::glsl::*;
use rustc_hash::{FxHashMap, FxHashSet};
use slots::Descriptor;

/// What a stage declares besides its tree.
#[derive(Default)]
pub struct Declarations {
    /// The buffers, textures, samplers and images.
    pub descriptors: FxHashMap<VarId, Descriptor>,
    /// The layout of each block, or of each element of an array of blocks. A block without a descriptor
    /// holds the push constants.
    pub layouts: Vec<(VarId, Placement)>,
    /// The globals that stand for subpass inputs, each with its attachment. An array has the next ones too.
    pub subpass_inputs: Vec<(VarId, u32)>,
    /// The work-group memory that must start at zero.
    pub zeroed: Vec<VarId>,
    /// The author's names for inputs and outputs, which needn't be identifiers.
    pub names: FxHashMap<VarId, String>,
    /// The bytes in each block that ends in padding.
    pub sizes: FxHashMap<VarId, u32>,
    /// The flat varyings that needn't come from the first vertex.
    pub any_vertex: FxHashSet<VarId>,
    /// Whether clip space is WebGPU's rather than Vulkan's.
    pub y_points_up: bool,
}

/// The refusal of something valid that no target can do.
pub fn unsupported(span: Span, what: &str) -> Problem {
    Problem::error(DiagnosticKind::Unsupported, span, format!("{what} can't be translated to GLSL"))
}

/// Refuses a type that passes one of the tree's limits.
#[cfg(feature = "wgsl")]
pub fn check_type(b: &Builder, ty: Type) -> Result<(), Problem> {
    let contents = b.types.contents(ty);
    if contents.depth > limits::TYPE_NESTING {
        Err(Problem::limit(b.span, "the nesting of this type", limits::TYPE_NESTING))
    } else if contents.members > limits::MEMBERS {
        Err(Problem::limit(b.span, "the number of members in this type", limits::MEMBERS))
    } else if contents.components > u64::from(limits::IN_BUFFER) {
        Err(Problem::limit(b.span, "the number of scalars in this type", limits::IN_BUFFER))
    } else {
        Ok(())
    }
}
