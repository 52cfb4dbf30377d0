//! The feature table: each feature once, with the versions and extensions that give it.

use super::{Availability, Extension, NEVER};
use crate::enum_set::{EnumSet, named_rows};

/// A set of features.
pub type FeatureSet = EnumSet<Feature>;

/// The heading under which a feature is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FeatureGroup {
    /// Draw calls and their parameters.
    Drawing,
    /// Blending, and reading or layering the framebuffer.
    Framebuffer,
    /// Shader stages and what passes between them.
    Stages,
    /// Types, statements and qualifiers.
    Language,
    /// Buffers, textures and images.
    Resources,
    /// Built-in functions.
    Functions,
    /// Program objects.
    Programs,
}

macro_rules! features {
    ($($group:ident {
        $($row:ident $name:literal $summary:literal $desktop:expr, $es:expr, [$($extension:ident)*];)*
    })*) => {
        /// Something that a context may have, lack, or get through a polyfill.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Feature {
            $($(#[doc = $summary] $row,)*)*
        }
        named_rows!(Feature, "feature": $($($row $name)*)*);

        const ROWS: &[(FeatureGroup, &str, Availability)] = &[$($((
            FeatureGroup::$group,
            $summary,
            Availability::new($desktop, $es, &[$(Extension::$extension),*]),
        ),)*)*];
    };
}

impl Feature {
    /// The heading under which the feature is shown.
    #[doc(hidden)]
    pub const fn group(self) -> FeatureGroup {
        ROWS[self as usize].0
    }

    /// What the feature is, as a phrase that fits in a sentence.
    pub const fn summary(self) -> &'static str {
        ROWS[self as usize].1
    }

    /// The versions and extensions that have it natively.
    #[doc(hidden)]
    pub const fn availability(self) -> &'static Availability {
        &ROWS[self as usize].2
    }
}

// Columns: name, summary, core since (desktop, ES), and the extensions that give it.
features! {
    Drawing {
        DrawParameters "draw-parameters" "`gl_BaseVertex`, `gl_BaseInstance` and `gl_DrawID`"
            460, NEVER, [ArbShaderDrawParameters];
        BaseVertex "base-vertex" "indexed draws with a base vertex"
            150, 320, [ArbDrawElementsBaseVertex OesDrawElementsBaseVertex ExtDrawElementsBaseVertex
                WebglDrawInstancedBaseVertexBaseInstance];
        BaseInstance "base-instance" "draws with a first instance"
            420, NEVER, [ArbBaseInstance ExtBaseInstance WebglDrawInstancedBaseVertexBaseInstance];
        MultiDraw "multi-draw" "several draws in one call"
            110, NEVER, [ExtMultiDrawArrays AngleMultiDraw WebglMultiDraw];
        DrawIndirect "draw-indirect" "draws whose parameters are in a buffer"
            400, 310, [ArbDrawIndirect];
        MultiDrawIndirect "multi-draw-indirect" "several indirect draws in one call"
            430, NEVER, [ArbMultiDrawIndirect ExtMultiDrawIndirect];
        Instancing "instancing" "instanced draws and attribute divisors"
            330, 300, [ArbInstancedArrays ExtInstancedArrays AngleInstancedArrays];
        InstanceId "instance-id" "`gl_InstanceID`" 140, 300, [ArbDrawInstanced];
        VertexId "vertex-id" "`gl_VertexID`" 130, 300, [];
        VertexArrays "vertex-arrays" "vertex array objects"
            130, 300, [ArbVertexArrayObject OesVertexArrayObject];
        TransformFeedback "transform-feedback" "transform feedback" 130, 300, [];
        ProvokingVertex "provoking-vertex" "flat shading from the first vertex"
            150, NEVER, [ArbProvokingVertex ExtProvokingVertex AngleProvokingVertex WebglProvokingVertex];
        ClipControl "clip-control" "a choice of clip-space origin and depth range"
            450, NEVER, [ArbClipControl ExtClipControl];
    }
    Framebuffer {
        FramebufferObjects "framebuffer-objects" "framebuffer objects"
            130, 100, [ArbFramebufferObject ExtFramebufferObject];
        FramebufferBlit "framebuffer-blit" "blits, and separate framebuffers for reading and drawing"
            130, 300, [ArbFramebufferObject];
        IndexedBlending "indexed-blending" "blend functions for each draw buffer"
            400, 320, [ArbDrawBuffersBlend OesDrawBuffersIndexed ExtDrawBuffersIndexed];
        DrawBuffers "draw-buffers" "several colour outputs"
            110, 300, [ExtDrawBuffers NvDrawBuffers WebglDrawBuffers];
        Multiview "multiview" "drawing to several views at once" NEVER, NEVER, [OvrMultiview2];
        DualSource "dual-source" "dual-source blending"
            330, NEVER, [ArbBlendFuncExtended ExtBlendFuncExtended WebglBlendFuncExtended];
        FramebufferFetch "framebuffer-fetch" "reading the destination colour"
            NEVER, NEVER, [ExtShaderFramebufferFetch];
        FramebufferFetchNonCoherent "framebuffer-fetch-non-coherent"
            "reading the destination colour after a barrier"
            NEVER, NEVER, [ExtShaderFramebufferFetchNonCoherent];
        FramebufferFetchArm "framebuffer-fetch-arm" "`gl_LastFragColorARM`"
            NEVER, NEVER, [ArmShaderFramebufferFetch];
        DepthStencilFetch "depth-stencil-fetch" "reading the destination depth and stencil"
            NEVER, NEVER, [ArmShaderFramebufferFetchDepthStencil];
        TextureBarrier "texture-barrier" "sampling a render target after a barrier"
            450, NEVER, [ArbTextureBarrier NvTextureBarrier];
        FragDepth "frag-depth" "writing a fragment's depth" 110, 300, [ExtFragDepth];
        ConservativeDepth "conservative-depth" "conservative depth hints"
            420, NEVER, [ArbConservativeDepth AmdConservativeDepth ExtConservativeDepth];
        StencilExport "stencil-export" "writing a fragment's stencil reference"
            NEVER, NEVER, [ArbShaderStencilExport];
        AdvancedBlending "advanced-blending" "advanced blend equations"
            NEVER, 320, [KhrBlendEquationAdvanced];
        FragCoordConventions "frag-coord-conventions" "a choice of origin for `gl_FragCoord`"
            150, NEVER, [ArbFragmentCoordConventions];
    }
    Stages {
        Geometry "geometry" "geometry shaders" 150, 320, [ExtGeometryShader OesGeometryShader];
        GeometryInvocations "geometry-invocations" "instanced geometry shaders"
            400, 320, [ArbGpuShader5 ExtGeometryShader OesGeometryShader];
        GeometryStreams "geometry-streams" "several vertex streams" 400, NEVER, [ArbGpuShader5];
        GeometryPointSize "geometry-point-size" "`gl_PointSize` in geometry shaders"
            150, NEVER, [ExtGeometryPointSize OesGeometryPointSize];
        Tessellation "tessellation" "tessellation shaders"
            400, 320, [ArbTessellationShader ExtTessellationShader OesTessellationShader];
        TessellationPointSize "tessellation-point-size" "`gl_PointSize` in tessellation shaders"
            150, NEVER, [ExtTessellationPointSize OesTessellationPointSize];
        Compute "compute" "compute shaders" 430, 310, [ArbComputeShader];
        FixedFunction "fixed-function" "the fixed-function attributes, varyings and uniforms"
            NEVER, NEVER, [];
        IoBlocks "io-blocks" "interface blocks between stages"
            150, 320, [ExtShaderIoBlocks OesShaderIoBlocks];
        FlatInterpolation "flat" "`flat` interpolation" 130, 300, [];
        Centroid "centroid" "`centroid` interpolation" 120, 300, [];
        NoPerspective "noperspective" "`noperspective` interpolation"
            130, NEVER, [NvShaderNoperspectiveInterpolation];
        SampleInterpolation "sample-interpolation" "`sample` and `interpolateAt*`"
            400, 320, [ArbGpuShader5 OesShaderMultisampleInterpolation];
        SampleVariables "sample-variables" "`gl_SampleID`, `gl_SamplePosition` and `gl_SampleMask`"
            400, 320, [ArbSampleShading OesSampleVariables];
        SampleMaskIn "sample-mask-in" "`gl_SampleMaskIn`" 400, 320, [ArbGpuShader5 OesSampleVariables];
        ClipDistance "clip-distance" "clip distances"
            130, NEVER, [ExtClipCullDistance AngleClipCullDistance WebglClipCullDistance];
        CullDistance "cull-distance" "cull distances"
            450, NEVER, [ArbCullDistance ExtClipCullDistance AngleClipCullDistance WebglClipCullDistance];
        PrimitiveId "primitive-id" "`gl_PrimitiveID`" 150, 320, [ExtGeometryShader OesGeometryShader];
        VertexLayer "vertex-layer" "`gl_Layer` written by the vertex shader"
            NEVER, NEVER, [ArbShaderViewportLayerArray AmdVertexShaderLayer NvViewportArray2];
        FragmentLayer "fragment-layer" "`gl_Layer` read by the fragment shader"
            430, 320, [ArbFragmentLayerViewport ExtGeometryShader OesGeometryShader];
        ViewportArray "viewport-array" "`gl_ViewportIndex`" 410, NEVER, [ArbViewportArray OesViewportArray];
        HelperInvocation "helper-invocation" "`gl_HelperInvocation`" 450, 310, [ArbEs31Compatibility];
        Barycentrics "barycentrics" "barycentric coordinates" NEVER, NEVER, [ExtFragmentShaderBarycentric];
        Subgroups "subgroups" "subgroup operations" NEVER, NEVER, [KhrShaderSubgroup];
    }
    Language {
        Integers "integers" "32-bit integers: `uint`, `%`, shifts and bit operators" 130, 300, [];
        SmallIntegers "small-integers" "`%`, and `uint` counters and indices" 130, 300, [];
        Doubles "doubles" "double-precision floats" 400, NEVER, [ArbGpuShaderFp64];
        DoubleAttributes "double-attributes" "double-precision attributes" 410, NEVER, [ArbVertexAttrib64bit];
        Int64 "int64" "64-bit integers" NEVER, NEVER, [ArbGpuShaderInt64];
        Float16 "float16" "16-bit floats" NEVER, NEVER, [AmdGpuShaderHalfFloat];
        Int16 "int16" "16-bit integers" NEVER, NEVER, [AmdGpuShaderInt16];
        Int8 "int8" "8-bit integers" NEVER, NEVER, [ExtShaderExplicitArithmeticTypesInt8];
        NonSquareMatrices "non-square-matrices" "non-square matrices" 120, 300, [];
        ArrayValues "array-values" "array constructors, and arrays assigned, compared or returned"
            120, 300, [];
        ArraysOfArrays "arrays-of-arrays" "arrays of arrays" 430, 310, [ArbArraysOfArrays];
        Switch "switch" "`switch`" 130, 300, [];
        Subroutines "subroutines" "subroutines" 400, NEVER, [ArbShaderSubroutine];
        GeneralLoops "general-loops" "loops other than a counter between constants" 110, 300, [];
        GeneralIndexing "general-indexing" "indices other than constants and loop counters" 110, 300, [];
        Precise "precise" "`precise`" 400, 320, [ArbGpuShader5 ExtGpuShader5 OesGpuShader5];
        UniformInitialisers "uniform-initialisers" "uniform initialisers" 120, NEVER, [];
        AttributeLocations "attribute-locations" "`layout(location)` on attributes and colour outputs"
            330, 300, [ArbExplicitAttribLocation];
        VaryingLocations "varying-locations" "`layout(location)` on varyings"
            410, 310, [ArbSeparateShaderObjects ExtSeparateShaderObjects];
        UniformLocations "uniform-locations" "`layout(location)` on uniforms"
            430, 310, [ArbExplicitUniformLocation];
        Bindings "bindings" "`layout(binding)`" 420, 310, [ArbShadingLanguage420pack];
        BlockOffsets "block-offsets" "`offset` and `align` on a block's members"
            440, NEVER, [ArbEnhancedLayouts];
        EnhancedLayouts "enhanced-layouts" "`component` and the `xfb_` layouts"
            440, NEVER, [ArbEnhancedLayouts];
    }
    Resources {
        UniformBlocks "uniform-blocks" "uniform blocks" 140, 300, [ArbUniformBufferObject];
        BufferMapping "buffer-mapping" "mapping a range of a buffer"
            130, 300, [ArbMapBufferRange ExtMapBufferRange];
        StorageBuffers "storage-buffers" "storage buffers, with run-time lengths"
            430, 310, [ArbShaderStorageBufferObject];
        ReadOnlyStorage "read-only-storage" "storage buffers that are only read"
            430, 310, [ArbShaderStorageBufferObject];
        AtomicCounters "atomic-counters" "atomic counters" 420, 310, [ArbShaderAtomicCounters];
        ReadOnlyCounters "read-only-counters" "atomic counters that are only read" 420, 310, [ArbShaderAtomicCounters];
        DynamicResourceIndexing "dynamic-resource-indexing"
            "arrays of samplers or blocks indexed at run time"
            400, 320, [ArbGpuShader5 ExtGpuShader5 OesGpuShader5];
        SamplerObjects "sampler-objects" "sampler objects" 330, 300, [ArbSamplerObjects];
        DirectStateAccess "direct-state-access" "access to objects without binding them"
            450, NEVER, [ArbDirectStateAccess];
        StencilTexturing "stencil-texturing" "sampling a texture's stencil values"
            430, 310, [ArbStencilTexturing];
        Texture1d "texture-1d" "1D textures" 110, NEVER, [];
        Texture3d "texture-3d" "3D textures" 110, 300, [OesTexture3d];
        TextureRectangle "texture-rectangle" "rectangle textures" 140, NEVER, [ArbTextureRectangle];
        TextureArrays "texture-arrays" "array textures" 130, 300, [ExtTextureArray];
        CubeMapArrays "cube-map-arrays" "cube-map array textures"
            400, 320, [ArbTextureCubeMapArray ExtTextureCubeMapArray OesTextureCubeMapArray];
        TextureBuffers "texture-buffers" "buffer textures" 140, 320, [ExtTextureBuffer OesTextureBuffer];
        MultisampleTextures "multisample-textures" "multisample textures" 150, 310, [ArbTextureMultisample];
        MultisampleTextureArrays "multisample-texture-arrays" "multisample array textures"
            150, 320, [ArbTextureMultisample OesTextureStorageMultisample2dArray];
        ExternalTextures "external-textures" "`samplerExternalOES`"
            NEVER, NEVER, [OesEglImageExternalEssl3 OesEglImageExternal];
        ShadowSamplers "shadow-samplers" "shadow samplers" 110, 300, [ExtShadowSamplers];
        Images "images" "image load and store, and early fragment tests" 420, 310, [ArbShaderImageLoadStore];
        ReadOnlyImages "read-only-images" "images that are only read" 420, 310, [ArbShaderImageLoadStore];
        MultisampleImages "multisample-images" "multisample images" 420, NEVER, [ArbShaderImageLoadStore];
        ImageFormats "image-formats" "the full set of image formats"
            420, NEVER, [ArbShaderImageLoadStore NvImageFormats];
        ImageAtomics "image-atomics" "atomic operations on images"
            420, 320, [ArbShaderImageLoadStore OesShaderImageAtomic];
    }
    Functions {
        Derivatives "derivatives" "`dFdx`, `dFdy` and `fwidth`" 110, 300, [OesStandardDerivatives];
        DerivativeControl "derivative-control" "fine derivatives" 450, NEVER, [ArbDerivativeControl];
        CoarseDerivatives "coarse-derivatives" "coarse derivatives" 450, NEVER, [ArbDerivativeControl];
        TextureLod "texture-lod" "explicit LOD in fragment shaders, and gradients"
            130, 300, [ArbShaderTextureLod ExtShaderTextureLod];
        TexelAccess "texel-access" "`textureSize`, `texelFetch` and texel offsets" 130, 300, [];
        ShadowLod "shadow-lod" "explicit LOD and bias on array and cube shadow samplers"
            NEVER, NEVER, [ExtTextureShadowLod];
        TextureGather "texture-gather" "`textureGather`" 400, 310, [ArbGpuShader5 ArbTextureGather];
        GatherComponents "gather-components" "gathers of a chosen component, and shadow gathers"
            400, 310, [ArbGpuShader5];
        GatherOffsets "gather-offsets" "gathers with a variable offset or four offsets"
            400, 320, [ArbGpuShader5 ExtGpuShader5 OesGpuShader5];
        TextureLevels "texture-levels" "`textureQueryLevels`" 430, NEVER, [ArbTextureQueryLevels];
        TextureQueryLod "texture-query-lod" "`textureQueryLod`" 400, NEVER, [ArbTextureQueryLod ExtTextureQueryLod];
        SparseResidency "sparse-residency" "lookups that tell whether texels are resident" NEVER, NEVER, [ArbSparseTexture2];
        LodClamp "lod-clamp" "lookups with a least level of detail" NEVER, NEVER, [ArbSparseTextureClamp];
        TextureSamples "texture-samples" "`textureSamples` and `imageSamples`"
            450, NEVER, [ArbShaderTextureImageSamples];
        ImageSize "image-size" "`imageSize`" 430, 310, [ArbShaderImageSize];
        MatrixFunctions "matrix-functions" "`transpose` and `outerProduct`" 120, 300, [];
        Inverse "inverse" "`inverse`" 140, 300, [];
        Determinant "determinant" "`determinant`" 150, 300, [];
        CommonFunctions "common-functions"
            "rounding, `modf`, `isnan`, `isinf`, the hyperbolics, and integer `abs`, `min` and `clamp`"
            130, 300, [];
        IntegerMix "integer-mix" "`mix` of integers and booleans" 450, 310, [ExtShaderIntegerMix ArbEs31Compatibility];
        BitCasts "bit-casts" "float bit casts" 330, 300, [ArbShaderBitEncoding ArbGpuShader5];
        IntegerFunctions "integer-functions" "bit-field, carry and extended-multiply functions"
            400, 310, [ArbGpuShader5 MesaShaderIntegerFunctions];
        Frexp "frexp" "`frexp` and `ldexp`" 400, 310, [ArbGpuShader5 MesaShaderIntegerFunctions];
        Fma "fma" "`fma`" 400, 320, [ArbGpuShader5 ExtGpuShader5 OesGpuShader5];
        PackUnorm2x16 "pack-unorm-2x16" "`packUnorm2x16` and its inverse"
            400, 300, [ArbShadingLanguagePacking ArbGpuShader5];
        Pack2x16 "pack-2x16" "`packSnorm2x16`, `packHalf2x16` and their inverses"
            420, 300, [ArbShadingLanguagePacking];
        Pack4x8 "pack-4x8" "`packUnorm4x8`, `packSnorm4x8` and their inverses"
            400, 310, [ArbShadingLanguagePacking ArbGpuShader5];
        GroupVote "group-vote" "`anyInvocation` and `allInvocations`" 460, NEVER, [ArbShaderGroupVote];
        TrinaryMinMax "trinary-minmax" "`min3`, `max3` and `mid3`" NEVER, NEVER, [AmdShaderTrinaryMinmax];
    }
    Programs {
        ProgramBinaries "program-binaries" "program binaries" 410, 300, [ArbGetProgramBinary OesGetProgramBinary];
        ParallelCompile "parallel-compile" "compiling in the background"
            NEVER, NEVER, [KhrParallelShaderCompile ArbParallelShaderCompile];
    }
}
