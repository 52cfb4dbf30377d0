//! The work that a program needs at each draw.

use serde::{Deserialize, Serialize};

/// One piece of work at each draw. Steps are carried out in the order of this list, and undone in reverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Step {
    /// Finds out what [`Plan::textures`](super::Plan::textures) lists. It comes first, while the texture
    /// units are still the app's.
    TextureInfo,
    /// Copies each of [`Plan::images`](super::Plan::images) to the texture that stands for it. It may draw, so it comes
    /// before the steps that change state.
    CopyImages,
    /// Points a free location at the third and fourth 64-bit components of an attribute.
    SplitAttribute {
        /// The attribute's location, or that of one of its columns.
        location: u32,
        /// The free location.
        spare: u32,
        /// The number of `uint`s that it reads.
        words: u8,
    },
    /// Tells the shaders the values of their atomic counters.
    ReadCounters,
    /// Tells the shaders which of this group of four clip distances are enabled.
    ClipEnables(u32),
    /// Tells the shaders the user clip planes, and whether colours are two-sided.
    FixedFunction,
    /// Refuses polygons that aren't filled, whose edges can't tell whether the whole is culled.
    CullDistances,
    /// Tells the shaders the height of the framebuffer.
    TargetHeight,
    /// Tells the shaders the numbers of each command.
    DrawParameters,
    /// Gives each of [`Plan::blocks`](super::Plan::blocks) its bytes.
    FeedBlocks,
    /// Sets the front face, the clip control, the provoking vertex and the switches as WebGPU has them.
    WebGpuConventions,
    /// Runs a compute shader that the driver can't, on the plan's rung for [`Compute`](crate::Feature::Compute). The
    /// translated shader only holds its uniforms, and never draws.
    Kernel,
    /// Captures the vertex shader's outputs, and draws from them in the place of a stage that the target lacks.
    Replay,
    /// Tells the fragment shader the polygon offset, which it adds to the depth that it works out.
    PolygonOffset,
    /// Tells the shaders the state of a provided version that they carry out, such as the point size.
    SuppliedState,
    /// Checks the framebuffer's views against [`Plan::views`](super::Plan::views), and draws to each.
    Views,
    /// Shows the fragment shader what the framebuffer holds.
    Fetch,
    /// Carries out [`Workaround::DepthFetchTest`](crate::caps::Workaround::DepthFetchTest).
    ForceDepthTest,
    /// Carries out [`Workaround::MissingOutput`](crate::caps::Workaround::MissingOutput).
    TurnColourOff,
    /// Carries out [`Workaround::MultiDrawPrimitiveId`](crate::caps::Workaround::MultiDrawPrimitiveId).
    SeparateCommands,
}

impl Step {
    /// Whether it only avoids a driver's fault. It then asks nothing of the shaders, and a draw that can't
    /// take it goes ahead without it.
    pub(crate) fn is_workaround(self) -> bool {
        matches!(self, Self::ForceDepthTest | Self::TurnColourOff | Self::SeparateCommands)
    }
}
