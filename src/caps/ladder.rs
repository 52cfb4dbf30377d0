//! The polyfills, as rungs below each feature's native forms.

use super::{Extension, Feature};
use crate::enum_set::{EnumSet, named_rows};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A set of polyfills.
pub type PolyfillSet = EnumSet<Polyfill>;

/// The way in which a context provides a feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rung {
    /// The context's version has it.
    Core,
    /// The driver has it through this extension.
    Extension(Extension),
    /// glfit supplies it.
    Polyfill(Polyfill),
}

impl Rung {
    /// Whether the driver does the work.
    pub fn is_native(self) -> bool {
        !matches!(self, Self::Polyfill(_))
    }
}

impl fmt::Display for Rung {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Core => f.write_str("core"),
            Self::Extension(extension) => write!(f, "extension {extension}"),
            Self::Polyfill(polyfill) => write!(f, "polyfill {polyfill}"),
        }
    }
}

macro_rules! polyfills {
    ($($row:ident $name:literal for [$($feature:ident)*] needs [$($need:ident)*] $how:literal;)*) => {
        /// A way to supply features that a context lacks.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Polyfill {
            $(#[doc = $how] $row,)*
        }
        named_rows!(Polyfill, "polyfill": $($row $name)*);

        const ROWS: &[(&[Feature], &[Feature], &str)] =
            &[$((&[$(Feature::$feature),*], &[$(Feature::$need),*], $how)),*];
    };
}

impl Polyfill {
    /// The features that it supplies. One that only speeds up other polyfills has none.
    pub const fn supplies(self) -> &'static [Feature] {
        ROWS[self as usize].0
    }

    /// The features that the context must have natively for it to work.
    #[doc(hidden)]
    pub const fn needs(self) -> &'static [Feature] {
        ROWS[self as usize].1
    }

    /// Whether it runs compute shaders as draws.
    pub(crate) fn draws_kernels(self) -> bool {
        matches!(self, Self::GatherKernel | Self::ScatterKernel | Self::BlendedAtomics)
    }

    /// How it works, and what it costs.
    pub const fn how(self) -> &'static str {
        ROWS[self as usize].2
    }
}

// A feature's ladder is the rows that supply it, from the top down.
polyfills! {
    // Carried out at each draw.
    DrawUniforms "draw-uniforms" for [DrawParameters] needs []
        "Uniforms, set when a draw changes them.";
    BaseVertexPointers "base-vertex-pointers" for [BaseVertex] needs []
        "The per-vertex attribute pointers are offset around the draw.";
    BaseInstancePointers "base-instance-pointers" for [BaseInstance] needs [Instancing]
        "The per-instance attribute pointers are offset around the draw.";
    DrawLoop "draw-loop" for [MultiDraw] needs []
        "One call for each draw.";
    CommandReadback "command-readback" for [DrawIndirect] needs [Instancing InstanceId Integers]
        "The commands are read back, which waits for the GPU, and drawn directly.";
    InstanceLoop "instance-loop" for [InstanceId] needs []
        "One call for each instance, whose number is in a uniform.";
    RotatedIndices "rotated-indices" for [ProvokingVertex] needs []
        "The indices are rewritten as a list, with each primitive's first vertex last. Lines, which can't turn, \
        have their flat values read back.";
    ShaderDepth "shader-depth" for [ClipControl] needs [FragDepth Derivatives CommonFunctions]
        "For WGSL and SPIR-V only: the depth is a varying, which the fragment shader writes to a float buffer.";
    LayerInstancing "layer-instancing" for [Multiview] needs [VertexLayer Instancing InstanceId Geometry]
        "Each instance is drawn once for each view, and the vertex shader chooses the layer.";
    PassPerView "pass-per-view" for [Multiview] needs [FramebufferBlit TextureArrays Integers]
        "The draw is repeated for each view.";
    VertexReplay "vertex-replay" for [Geometry GeometryInvocations GeometryPointSize PrimitiveId FragmentLayer]
        needs [TransformFeedback VertexId VertexArrays Integers TexelAccess FlatInterpolation FramebufferBlit]
        "The vertex shader's outputs are captured, and the geometry shader runs in a vertex shader for each vertex \
        that it may emit. `gl_Layer` takes a pass for each layer.";
    PatchReplay "patch-replay" for [Tessellation TessellationPointSize]
        needs [TransformFeedback VertexId VertexArrays Integers TexelAccess FlatInterpolation FramebufferBlit]
        "The control shader's outputs are captured and read back, which waits for the GPU. The processor divides each \
        patch, and the evaluation shader runs as a vertex shader.";
    GatherKernel "gather-kernel" for [Compute] needs []
        "Each invocation stores only to its own elements or texel, so a draw works out each of those.";
    ScatterKernel "scatter-kernel" for [Compute] needs []
        "A draw logs each invocation's stores, and another draws a point for each.";
    BlendedAtomics "blended-atomics" for [Compute] needs []
        "Atomic additions whose results aren't used are logged, and blended into floats a byte at a time.";
    CpuKernel "cpu-kernel" for [Compute]
        needs [TransformFeedback VertexId VertexArrays Integers TexelAccess FlatInterpolation FramebufferBlit]
        "The processor runs the shader, with its storage buffers, atomic counters and images. What it uses is read \
         back, and what it changes is written to GL.";
    ExtFetch "ext-fetch" for [DualSource FramebufferFetchNonCoherent FramebufferFetchArm]
        needs [FramebufferFetch]
        "The shader reads the destination through `EXT_shader_framebuffer_fetch`.";
    ArmFetch "arm-fetch" for [DualSource FramebufferFetch FramebufferFetchNonCoherent]
        needs [FramebufferFetchArm]
        "The shader reads the destination through `gl_LastFragColorARM`.";
    TwoPass "two-pass" for [DualSource] needs []
        "One pass scales the destination and another adds the source, primitive by primitive.";
    FetchBarrier "fetch-barrier" for [DualSource FramebufferFetch FramebufferFetchArm]
        needs [FramebufferFetchNonCoherent]
        "The shader reads the destination without coherence, after a barrier for each primitive.";
    SampledTarget "sampled-target"
        for [DualSource FramebufferFetch FramebufferFetchNonCoherent FramebufferFetchArm]
        needs [TextureBarrier DirectStateAccess SamplerObjects TexelAccess]
        "The shader samples the texture that it draws to, after a barrier for each primitive.";
    DestinationCopy "destination-copy"
        for [DualSource FramebufferFetch FramebufferFetchNonCoherent FramebufferFetchArm] needs []
        "The shader samples a copy of the destination, made again for each primitive.";
    FetchedBlending "fetched-blending" for [AdvancedBlending] needs []
        "A variant of the program reads the destination, by a rung of `framebuffer-fetch`, and blends.";
    DepthStencilCopy "depth-stencil-copy" for [DepthStencilFetch] needs [FramebufferBlit]
        "The shader samples a copy of the attachment, made again for each primitive that may write it.";
    DisjointBatches "disjoint-batches" for [] needs [TransformFeedback]
        "Where a rung goes primitive by primitive, a large draw's positions are read back, and triangles that \
        don't overlap go together.";
    PlainUniforms "plain-uniforms" for [UniformBlocks] needs []
        "Plain uniforms, set from the bound buffer's bytes when those change.";
    StorageBufferTexture "storage-buffer-texture" for [ReadOnlyStorage] needs [TextureBuffers Integers TexelAccess]
        "A buffer texture over the bound buffer: one fetch for each vector.";
    StorageTexture2d "storage-texture-2d" for [ReadOnlyStorage] needs [Integers TexelAccess]
        "A 2D texture that the bound buffer is unpacked into: one fetch for each vector.";
    CounterUniforms "counter-uniforms" for [ReadOnlyCounters] needs [Integers]
        "Uniforms, set at each draw from the bound buffer, which waits for the GPU.";
    ImageCopies "image-copies" for [ReadOnlyImages]
        needs [TransformFeedback VertexId VertexArrays Integers TexelAccess FlatInterpolation FramebufferBlit TextureArrays]
        "The shader fetches from a copy, made at each draw: by the GPU, unless the format can't be rendered to or is \
         seen as another.";
    ClipDiscard "clip-discard" for [ClipDistance] needs []
        "Varyings and `discard`, switched by `Shim::set_clip_distance`.";
    CutPrimitives "cut-primitives" for []
        needs [TransformFeedback VertexId VertexArrays Integers TexelAccess FlatInterpolation FramebufferBlit]
        "Where `clip-discard` would leave a multisampled edge jagged, the draw is replayed, and the vertex shader clips.";
    CullDiscard "cull-discard" for [CullDistance] needs [Derivatives]
        "A varying says which vertices are inside, and a primitive with none has its fragments discarded.";
    FragCoordArithmetic "frag-coord-arithmetic" for [FragCoordConventions] needs []
        "Arithmetic on `gl_FragCoord`. Counting from the top takes the height from `Shim::set_window`.";

    TextureUniforms "texture-uniforms" for [TexelAccess ImageSize TextureSamples] needs []
        "Sizes and sample counts are uniforms, set at each draw. A fetch is a sample at the texel's centre.";
    LevelUniforms "level-uniforms" for [TextureLevels] needs [TexelAccess]
        "The number of levels is a uniform, set at each draw.";
    LodDerivatives "lod-derivatives" for [TextureQueryLod] needs [TexelAccess Derivatives]
        "The level is worked out from derivatives, with the sampler's state in uniforms, set at each draw.";
    FourSamples "four-samples" for [TextureGather GatherComponents GatherOffsets] needs []
        "Four samples at the centres of texels.";
    ShadowGradients "shadow-gradients" for [ShadowLod] needs [TexelAccess TextureLod]
        "The level or the bias becomes gradients.";

    // Carried out once, when the program is linked.
    LinkTimeCalls "link-time-calls"
        for [AttributeLocations UniformLocations Bindings UniformInitialisers] needs []
        "Set through the API when the program is linked; free afterwards.";

    // Rewrites of the shader alone.
    FixedFunctionVariables "fixed-function-variables" for [FixedFunction] needs []
        "Ordinary attributes, varyings and uniforms, which the app feeds.";
    FloatRoutines "float-routines"
        for [CommonFunctions IntegerMix MatrixFunctions Inverse Determinant Frexp Fma TrinaryMinMax] needs []
        "GLSL routines that need no true integers.";
    IntegerRoutines "integer-routines"
        for [BitCasts IntegerFunctions PackUnorm2x16 Pack2x16 Pack4x8] needs [Integers]
        "GLSL routines of shifts and masks.";
    PlainDerivatives "plain-derivatives" for [CoarseDerivatives] needs [Derivatives]
        "`dFdx`, `dFdy` and `fwidth`, which are at least as fine.";
    LoneInvocation "lone-invocation" for [GroupVote] needs []
        "Each invocation votes alone, which is a size of group that GLSL allows.";
    SelectorUniforms "selector-uniforms" for [Subroutines] needs []
        "A subroutine uniform is an `int`, and a call tests it. `Shim::set_subroutine` sets it.";
    PlainLayouts "plain-layouts" for [EnhancedLayouts] needs []
        "What shares a location becomes one vector, and the `xfb_` layouts a list of captured outputs.";
    SeparateVaryings "separate-varyings" for [IoBlocks] needs []
        "One varying for each member.";
    ColumnArrays "column-arrays" for [NonSquareMatrices] needs []
        "An array of columns. `Shim::set_matrices` sets a uniform on any rung.";
    ElementCopies "element-copies" for [ArrayValues] needs []
        "Arrays are filled, copied and compared element by element.";
    ArrayStructs "array-structs" for [ArraysOfArrays] needs []
        "An array of structs, each of which holds an inner array.";
    SignedArithmetic "signed-arithmetic" for [SmallIntegers] needs []
        "`%` by division, and `int` for a `uint` that provably stays below 2^16.";
    MultiplyByW "multiply-by-w" for [NoPerspective] needs []
        "The varying is multiplied by w before the rasteriser, and divided after it.";
    Texture2d "texture-2d" for [Texture1d TextureRectangle] needs []
        "The app binds a 2D texture: of height 1 for a 1D one, and of one level for a rectangle.";
    DroppedHint "dropped-hint" for [ConservativeDepth] needs []
        "The hint is dropped, and with it any early depth test.";
    InvariantOutputs "invariant-outputs" for [Precise] needs []
        "`invariant`, on the outputs of vertex and geometry shaders only.";
    WideFloats "wide-floats" for [Float16] needs []
        "Computed as `float`. Buffers keep their 16-bit layout.";
    WordPairs "word-pairs" for [Doubles DoubleAttributes Int64] needs [Integers]
        "Each number is two `uint`s, with IEEE 754's results. An operation on doubles is a few hundred instructions.";
    Padding "padding" for [BlockOffsets] needs []
        "Unused members fill the gaps.";
    IfChain "if-chain" for [Switch] needs []
        "A test for each label.";
    EndlessFor "endless-for" for [GeneralLoops] needs []
        "A `for` loop whose counter stands still, left by `break`.";
    IndexBranches "index-branches" for [GeneralIndexing DynamicResourceIndexing] needs []
        "A branch for each value of the index.";
}
