//! How a program gets each feature that it uses, and what that asks of the runtime.

mod helper;
mod kernel;
mod polynomial;
mod replay;
mod sampling;
mod step;
mod tessellation;
mod variant;

pub use helper::{Helper, HelperUniform};
pub use kernel::KernelValue;
pub(crate) use kernel::{
    AxisOrder, KernelImage, KernelPasses, Log, MOST_LOG_PASSES, Records, TEXEL_ENTRY, Target, WORD_ENTRY,
    WORDS_PER_PASS, Way,
};
pub(crate) use polynomial::{AXES, Bound, Polynomial, Symbol};
pub use replay::ReplayValue;
pub(crate) use replay::{Geometry, Pass, Replay, SHEET_WIDTH, TEXELS_PER_PASS, planes};
pub(crate) use sampling::Sampling;
pub use step::Step;
pub(crate) use tessellation::{
    COORDINATE_BITS, ControlPart, Domain, DomainLayout, PATCH_HEADER, Spacing, Tessellation,
};
#[cfg(feature = "intercept")]
pub(crate) use variant::Conversions;
pub(crate) use variant::{
    ADVANCED_EQUATIONS, Blend, Clipping, DepthRate, FixedState, Merge, ShaderBlend, Share, SourceRange,
    SuppliedState, Variant,
};

use crate::caps::{Feature, Polyfill, Rung, Workaround};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// The decisions of one translation. Names in it are those of the translated GLSL.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// The rung chosen for each feature that the shaders use.
    pub rungs: BTreeMap<Feature, Rung>,
    /// The lower rungs that a draw may take if the chosen ones can't get it right.
    pub fallbacks: Vec<Polyfill>,
    /// What keeps a polyfilled compute shader from each rung above its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub obstacles: Vec<Obstacle>,
    /// The driver workarounds that changed the program, or how it is linked.
    pub workarounds: BTreeSet<Workaround>,
    /// The calls that stand in for syntax that the target lacks.
    pub link_steps: Vec<LinkStep>,
    /// What must be done at each draw, in order. With none, a draw is the driver's own.
    pub steps: Vec<Step>,
    /// The uniforms that glfit added, which the runtime keeps current.
    pub helpers: Vec<HelperUniform>,
    /// What the polyfills of texture functions must know of the textures at each draw.
    pub textures: Vec<TextureUse>,
    /// The blocks that the target lacks, which the runtime feeds from their bytes.
    pub blocks: Vec<BlockFeed>,
    /// The images that the target lacks, and that are only read. Each has the `int` that holds its unit, and the type
    /// of its components.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<(String, crate::reflection::Scalar)>,
    /// Whose conventions the program expects of the rasteriser.
    pub conventions: Conventions,
    /// Whether flat varyings must come from each primitive's first vertex, as WGSL's do.
    pub first_vertex_flat: bool,
    /// How many clip distances each draw must enable, as a WGSL shader's always are.
    pub clip_distances: u32,
    /// The number of views, for a multiview program.
    pub views: Option<u32>,
    /// Whether some draws need the sources translated again, as a [`Variant`].
    pub(crate) has_variants: bool,
    /// Whether there are flat outputs that the driver takes from a primitive's last vertex, whatever is asked.
    pub(crate) has_flat_outputs: bool,
    /// Whether the shaders call `shadow2D` or its kin, on a target that has no `GL_DEPTH_TEXTURE_MODE` for them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) spreads_comparisons: bool,
    /// The advanced blend equations that the fragment shader allows, where the driver lacks them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) blend_equations: Vec<u32>,
    /// Whether the outputs that it captures are those of `xfb_` layouts, which override any that the app names.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) captures_by_layout: bool,
    /// Whether the shaders give the same result when a draw is taken apart, as their polyfills may ask.
    pub(crate) splits: bool,
    /// Whether a stage before the rasteriser carries out some of a sampler's state. Only a variant does.
    #[serde(skip)]
    pub(crate) samples_for_vertices: bool,
    /// The author's stage, if the translation is a vertex shader that only holds its uniforms.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) held_stage: Option<crate::Stage>,
    /// How a draw's vertices are captured and replayed, if they must be.
    #[serde(default)]
    pub(crate) replay: Option<Replay>,
    /// How a draw's patches are tessellated, if the target can't do that. Any replay comes after it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tessellation: Option<Box<Tessellation>>,
    /// How a compute shader runs as draws, if it can.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) kernel: Option<Box<KernelPasses>>,
}

impl Plan {
    /// The rung chosen for `feature`, if the shaders use it.
    pub fn rung(&self, feature: Feature) -> Option<Rung> {
        self.rungs.get(&feature).copied()
    }

    pub(crate) fn add_step(&mut self, step: Step) {
        if let Err(place) = self.steps.binary_search(&step) {
            self.steps.insert(place, step);
        }
    }

    /// Whether a draw's vertices go through passes of glfit's on their way to the rasteriser.
    pub(crate) fn has_passes(&self) -> bool {
        self.replay.is_some() || self.tessellation.is_some()
    }

    /// Whether those passes read their records from a buffer texture.
    pub(crate) fn has_buffer_sheet(&self) -> bool {
        self.replay
            .as_ref()
            .or(self.tessellation.as_ref().map(|it| &it.records))
            .is_some_and(|it| it.has_buffer_texture)
    }

    /// Whether `polyfill` is a chosen rung or a fallback.
    pub(crate) fn supports(&self, polyfill: Polyfill) -> bool {
        self.fallbacks.contains(&polyfill)
            || self.rungs.values().any(|rung| *rung == Rung::Polyfill(polyfill))
    }

    /// Whether uniforms of `scalar` are pairs of words.
    pub(crate) fn splits_numbers(&self, scalar: crate::reflection::Scalar) -> bool {
        scalar.bits() == 64
            && self.polyfills(if scalar.is_float() { Feature::Doubles } else { Feature::Int64 })
    }

    /// Whether the shaders use `feature` and the driver lacks it.
    pub fn polyfills(&self, feature: Feature) -> bool {
        self.rung(feature).is_some_and(|rung| !rung.is_native())
    }
}

/// One line for each feature, each obstacle and each workaround.
impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rungs.iter().try_for_each(|(feature, rung)| writeln!(f, "{feature}: {rung}"))?;
        self.obstacles.iter().try_for_each(|obstacle| writeln!(f, "{}: {obstacle}", Feature::Compute))?;
        self.workarounds.iter().try_for_each(|workaround| writeln!(f, "{workaround}: workaround"))
    }
}

/// Why a shader can't take a rung that the target has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Obstacle {
    /// The rung.
    pub polyfill: Polyfill,
    /// What the shader does that the rung can't.
    pub cause: String,
    /// The author's file and line, if one is to blame.
    pub origin: Option<(String, u32)>,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "not by {}: ", self.polyfill)?;
        self.origin.iter().try_for_each(|(file, line)| write!(f, "{file}:{line}: "))?;
        f.write_str(&self.cause)
    }
}

/// Whose conventions a program expects of the rasteriser.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Conventions {
    /// OpenGL's: nothing to adapt.
    #[default]
    Gl,
    /// WebGPU's: clip depth from 0 to 1, and framebuffer rows counted from the top. The shaders
    /// adapt through [`Helper::FlipY`], [`Helper::TargetHeight`] and [`Helper::ZeroToOneDepth`].
    WebGpu,
}

/// A GL call that belongs to linking.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", tag = "call")]
#[non_exhaustive]
pub enum LinkStep {
    /// `glBindAttribLocation`, before linking.
    BindAttribute {
        /// The attribute.
        name: String,
        /// Its location.
        location: u32,
    },
    /// `glBindFragDataLocation`, or its indexed form when `index` is 1, before linking.
    BindOutput {
        /// The colour output.
        name: String,
        /// Its draw buffer.
        location: u32,
        /// Its blend source.
        index: u32,
    },
    /// `glTransformFeedbackVaryings`, interleaved, before linking.
    CaptureVaryings {
        /// The outputs, in order.
        names: Vec<String>,
    },
    /// `glUniformBlockBinding`, after linking, unless the block is inactive.
    BindUniformBlock {
        /// The block, with its index if it is an element of an array.
        name: String,
        /// Its binding point.
        binding: u32,
    },
    /// `glUniform*v`, after linking, unless the uniform is inactive: an initialiser, or a
    /// sampler's unit.
    SetUniform {
        /// A uniform of a basic type, or an array of them without an index.
        name: String,
        /// The type of one element. Samplers are `int`.
        ty: crate::reflection::ValueType,
        /// Every component of every element; matrices by columns.
        values: Vec<f64>,
    },
}

/// Something that a polyfill must know of the texture behind one sampler or image.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TextureUse {
    /// The sampler or the image, such as `lights[1].map`.
    pub sampler: String,
    /// The kind of unit that its value names.
    pub kind: UnitKind,
    /// The texture's target, such as `GL_TEXTURE_2D`.
    pub target: u32,
    /// What must be known.
    pub fact: TextureFact,
    /// The feature whose polyfill asks.
    pub feature: Feature,
    /// The `vec4` that takes a value, with 0 in `w` unless the fact has four. A condition has none.
    pub uniform: Option<String>,
}

/// A kind of unit to which a texture is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum UnitKind {
    Texture,
    Image,
}

/// A value that a shader is told, or a condition without which a draw is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TextureFact {
    /// The width, height and depth of the base level, or of an image's level. Layers count as a side.
    Size,
    /// The number of levels, or any greater number if the chain is whole.
    Levels,
    /// The number of samples.
    Samples,
    /// 1 in `x` and `y` where a cube map repeats along s and t, or in `z` if it is seamless.
    CubeEdges,
    /// In `x`, a bit for each component of a texel that `GL_DEPTH_TEXTURE_MODE`'s `GL_ALPHA` makes 0.
    EmptyComponents,
    /// How `GL_DEPTH_TEXTURE_MODE` spreads a comparison: 1 if red has it, if green and blue do, and if alpha does.
    DepthMode,
    /// The bias of the level of detail, and the least and the greatest level that may be sampled, from the base level.
    LodBounds,
    /// 1 in `x` if only the nearest level is sampled.
    NearestLevel,
    /// The condition that a low enough LOD samples the base level.
    ReachesBaseLevel,
    /// The condition that a whole LOD samples that very level.
    ReachesEveryLevel,
    /// The condition that only the base level is ever sampled.
    OneLevel,
    /// As `OneLevel`, and the minification filter is the magnification filter.
    OneFilter,
    /// Of a sampler whose state the shader carries out: whether magnification and minification are linear, how many
    /// levels are read, and whether the shader filters.
    Filters,
    /// Of such a sampler: the bias, the least and the greatest level of detail, and the last level.
    Lods,
    /// Of such a sampler: how each axis wraps, and the comparison.
    Wraps,
    /// Of such a sampler: the border colour, or the low halves of its integers.
    Border,
    /// The high halves of those.
    BorderHigh,
    /// Of the 2D texture that stands for a buffer texture: the texels that its last row lacks, and whether it has any.
    BufferSize,
    /// How far each component's source is from it, among red, green, blue, alpha, 0 and 1.
    Swizzle,
}

/// The most texels in a row of the 2D texture that stands for a storage buffer. Each has four words.
pub const STORAGE_TEXTURE_WIDTH: u32 = 1024;

/// The most texels in a row of the 2D texture that stands for a buffer texture.
pub(crate) const BUFFER_TEXTURE_WIDTH: u32 = 2048;

/// A block, or one element of an array of blocks, that has become something else.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BlockFeed {
    /// What its buffer would be bound as.
    pub kind: crate::reflection::BlockKind,
    /// The block's name, with any index.
    pub name: String,
    /// Its binding point, until the app gives it another.
    pub binding: u32,
    /// The plain uniforms that a uniform block has become, each with its place in the bytes. A storage
    /// block has a [`Helper::StorageTexture`] instead.
    pub uniforms: Vec<crate::reflection::BlockMember>,
}
