//! The uniforms that glfit adds to a program.

use super::{KernelValue, ReplayValue, Step};
use serde::{Deserialize, Serialize};

/// A uniform that glfit added to a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HelperUniform {
    /// Its name. The driver may find it inactive.
    pub name: String,
    /// What it holds.
    pub holds: Helper,
}

/// What a helper uniform holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Helper {
    /// `int`: the base vertex of an indexed draw, and 0 for any other, as `gl_BaseVertex`. Under
    /// [`Conventions::WebGpu`](super::Conventions::WebGpu), the first vertex of any other, as in Vulkan.
    BaseVertex,
    /// `int`: the draw's first instance.
    BaseInstance,
    /// `int`: the draw's index within a multi-draw.
    DrawId,
    /// `int`: what `gl_VertexID` lacks because the draw reached the driver with other numbers.
    VertexIdOffset,
    /// `int`: what `gl_InstanceID` lacks because the instances are drawn one by one.
    InstanceIdOffset,
    /// `int`: what `gl_PrimitiveID` lacks because the primitives are drawn one by one.
    PrimitiveIdOffset,
    /// `float`: 1 when drawing to a texture, whose first row is the picture's top, so that the
    /// shader turns the picture over and the runtime the front face; 0 for a window.
    FlipY,
    /// `float`: 1 while `glClipControl` has `GL_ZERO_TO_ONE`, so that the shader leaves its depth as it
    /// is; 0 for GL's default. Only a target with clip control has it.
    ZeroToOneDepth,
    /// `vec4`: the polygon offset's factor, units and clamp, and the depth buffer's least step, which is 0 for
    /// floats. Zeros while no offset applies.
    PolygonOffset,
    /// `float`: 1 while the flat outputs are to be those of [`FlatWord`](Self::FlatWord), and otherwise 0.
    OverridesFlat,
    /// `int`: the bits of this component among all the flat outputs.
    FlatWord(u32),
    /// `float`: the size that `glPointSize` has set, where the driver lacks that call.
    PointSize,
    /// `int`: what `gl_InstanceID` lacks because the driver has no divisors.
    InstancesDone,
    /// `vec4`: for triangles that are drawn as lines or points, 1 if front faces are counter-clockwise and otherwise -1;
    /// 1 if front faces are culled; 1 if back faces are; and the vertex that provokes.
    OutlineFaces,
    /// `vec4`: their polygon offset in normalised coordinates: the factors of the slopes along x and y, and the constant.
    OutlineOffset,
    /// `float`: the height in pixels of the window being drawn to.
    TargetHeight,
    /// `vec4`: 1 for each enabled clip distance and 0 for the others, in this group of four.
    ClipEnables(u32),
    /// `vec4`: the user clip plane with this index.
    ClipPlane(u32),
    /// `float`: 1 while back faces take the back colours, and otherwise 0.
    TwoSided,
    /// `usamplerBuffer` or `usampler2D`: the bytes of the block at this position in
    /// [`Plan::blocks`](super::Plan::blocks).
    StorageTexture(u32),
    /// `int`: the number of those bytes.
    StorageSize(u32),
    /// A 2D array sampler: what the image at this position in [`Plan::images`](super::Plan::images) holds.
    ImageCopy(u32),
    /// `int`: the bits of the atomic counter at this offset in the buffer at this binding point.
    Counter {
        /// The binding point.
        binding: u32,
        /// The offset in bytes.
        offset: u32,
    },
    /// `int`: the first view that the call draws.
    FirstView,
    /// `int`: how many more views the call draws, as further instances.
    ExtraViews,
    /// `int`: the layer of view 0.
    BaseLayer,
    /// `int`: `gl_VertexID` of the vertex that provokes the primitive to draw. The others' fragments are discarded.
    ProvokingVertex,
    /// `float`: 1 in the second pass of polyfilled blending, and otherwise 0.
    SecondPass,
    /// `vec4`: the blend colour, clamped to what the target holds.
    BlendConstant,
    /// `vec4`: the size of a texel of the destination textures in `xy`.
    DestinationTexel,
    /// A sampler: what this draw buffer holds.
    DestinationColour(u32),
    /// `sampler2D`: what the depth buffer holds.
    DestinationDepth,
    /// What the stencil buffer holds: a `usampler2D` where the target can sample stencil, and otherwise
    /// a `sampler2D` of 255ths.
    DestinationStencil,
    /// `usamplerBuffer` or `usampler2D`: the captured outputs of the vertex shader, and the lists that go with them.
    Sheet,
    /// `int`: a number that goes with those.
    Replay(ReplayValue),
    /// `int`: a number for a pass of a compute shader.
    Kernel(KernelValue),
    /// A 2D array sampler: what one of a compute shader's images held before the dispatch.
    KernelImage(u32),
}

impl Helper {
    /// The step that keeps it current. Blending and flat lines have none, since the draw and not the program calls for them.
    pub(crate) fn step(&self) -> Option<Step> {
        use Helper::*;
        Some(match self {
            BaseVertex | BaseInstance | DrawId => Step::DrawParameters,
            VertexIdOffset | InstanceIdOffset | PrimitiveIdOffset | ProvokingVertex => Step::DrawParameters,
            FlipY | ZeroToOneDepth => Step::WebGpuConventions,
            PolygonOffset => Step::PolygonOffset,
            PointSize | InstancesDone | OutlineFaces | OutlineOffset => Step::SuppliedState,
            TargetHeight => Step::TargetHeight,
            ClipEnables(group) => Step::ClipEnables(*group),
            ClipPlane(_) | TwoSided => Step::FixedFunction,
            StorageTexture(_) | StorageSize(_) => Step::FeedBlocks,
            ImageCopy(_) => Step::CopyImages,
            Counter { .. } => Step::ReadCounters,
            FirstView | ExtraViews | BaseLayer => Step::Views,
            DestinationTexel | DestinationColour(_) | DestinationDepth | DestinationStencil => Step::Fetch,
            Sheet | Replay(_) => Step::Replay,
            SecondPass | BlendConstant | OverridesFlat | FlatWord(_) | Kernel(_) | KernelImage(_) => {
                return None;
            }
        })
    }

    /// Whether it is a sampler, which the runtime gives one of the highest texture units.
    pub(crate) fn is_sampler(&self) -> bool {
        matches!(
            self,
            Self::StorageTexture(_)
                | Self::ImageCopy(_)
                | Self::Sheet
                | Self::KernelImage(_)
                | Self::DestinationColour(_)
                | Self::DestinationDepth
                | Self::DestinationStencil
        )
    }
}
