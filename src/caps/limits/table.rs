//! The limits table.

use super::{Origin, Row};
use crate::caps::{Feature, NEVER};
use crate::enum_set::named_rows;

macro_rules! limits {
    ($(
        $row:ident $name:literal $origin:expr
        $(, since ($desktop:expr, $es:expr))?
        $(, needs [$($need:ident)+])?
        $(, min $([$first:literal $(, $version:literal => $value:literal)*])+)?
        $(, else $otherwise:literal)?;
    )*) => {
        /// A number that a context reports through `glGetIntegerv`, or another spelling of one.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Limit {
            $(#[doc = concat!("`", $name, "`")] $row,)*
        }
        named_rows!(Limit, "limit": $($row $name)*);

        static ROWS: &[Row] = {
            use {Limit::*, Origin::*};
            &[$(Row {
                origin: $origin,
                since: first!($(($desktop, $es),)? (0, 0)),
                needs: &[$($(Feature::$need),+)?],
                minimums: first!($([$(&[(0, $first) $(, ($version, $value))*]),+],)? [&[], &[]]),
                otherwise: first!($($otherwise,)? 0),
            }),*]
        };
    };
}

/// A column's value, or else its default.
macro_rules! first {
    ($first:expr $(, $default:expr)?) => {
        $first
    };
}

impl Limit {
    pub(super) fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }
}

// Columns, as `Row` describes them. `min [a, 130 => b] [c]` is `a` on the desktop, `b` from GLSL 1.30
// on, and `c` in ES. For the two alignments it is the largest that is allowed.
limits! {
    // Vertices and varyings.
    MaxVertexAttribs "GL_MAX_VERTEX_ATTRIBS" Get(0x8869), min [16] [8, 300 => 16];
    MaxVertexUniformComponents "GL_MAX_VERTEX_UNIFORM_COMPONENTS" Get(0x8B4A),
        since (0, 300), min [512, 130 => 1024] [512, 300 => 1024];
    MaxVertexUniformVectors "GL_MAX_VERTEX_UNIFORM_VECTORS"
        Vectors(MaxVertexUniformComponents, Some(0x8DFB)), since (NEVER, 0);
    MaxFragmentUniformComponents "GL_MAX_FRAGMENT_UNIFORM_COMPONENTS" Get(0x8B49),
        since (0, 300), min [64, 130 => 1024] [64, 300 => 896, 320 => 1024];
    MaxFragmentUniformVectors "GL_MAX_FRAGMENT_UNIFORM_VECTORS"
        Vectors(MaxFragmentUniformComponents, Some(0x8DFD)), since (NEVER, 0);
    MaxVaryingComponents "GL_MAX_VARYING_COMPONENTS" Get(0x8B4B),
        since (0, 300), min [32, 130 => 64, 150 => 60] [32, 300 => 60];
    MaxVaryingVectors "GL_MAX_VARYING_VECTORS" Vectors(MaxVaryingComponents, Some(0x8DFC)), since (NEVER, 0);
    MaxVaryingFloats "GL_MAX_VARYING_FLOATS" Same(MaxVaryingComponents);
    MaxVertexOutputComponents "GL_MAX_VERTEX_OUTPUT_COMPONENTS" Get(0x9122),
        since (150, 300), min [32, 130 => 64] [32, 300 => 64];
    MaxVertexOutputVectors "GL_MAX_VERTEX_OUTPUT_VECTORS" Vectors(MaxVertexOutputComponents, None);
    MaxFragmentInputComponents "GL_MAX_FRAGMENT_INPUT_COMPONENTS" Get(0x9125),
        since (150, 300), min [32, 130 => 64, 150 => 128] [32, 300 => 60];
    MaxFragmentInputVectors "GL_MAX_FRAGMENT_INPUT_VECTORS" Vectors(MaxFragmentInputComponents, None);
    MaxUniformLocations "GL_MAX_UNIFORM_LOCATIONS" Get(0x826E), needs [UniformLocations], min [1024] [1024];
    MaxClipDistances "GL_MAX_CLIP_DISTANCES" Get(0x0D32), needs [ClipDistance], min [8] [8], else 8;
    MaxCullDistances "GL_MAX_CULL_DISTANCES" Get(0x82F9), needs [CullDistance], min [8] [8], else 8;
    MaxCombinedClipAndCullDistances "GL_MAX_COMBINED_CLIP_AND_CULL_DISTANCES" Get(0x82FA),
        needs [CullDistance], min [8] [8], else 8;
    MaxTransformFeedbackInterleavedComponents "GL_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS" Get(0x8C8A),
        needs [TransformFeedback], min [64] [64];
    MaxTransformFeedbackSeparateAttribs "GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS" Get(0x8C8B),
        needs [TransformFeedback], min [4] [4];
    MaxTransformFeedbackSeparateComponents "GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS" Get(0x8C80),
        needs [TransformFeedback], min [4] [4];
    MaxTransformFeedbackBuffers "GL_MAX_TRANSFORM_FEEDBACK_BUFFERS" Get(0x8E70),
        since (400, NEVER), needs [TransformFeedback], min [4] [4];

    // The fixed-function pipeline.
    MaxLights "GL_MAX_LIGHTS" Get(0x0D31), needs [FixedFunction], min [8] [8], else 8;
    MaxClipPlanes "GL_MAX_CLIP_PLANES" Get(0x0D32), needs [FixedFunction], min [6, 130 => 8] [8], else 8;
    MaxTextureUnits "GL_MAX_TEXTURE_UNITS" Get(0x84E2), needs [FixedFunction], min [2] [2], else 2;
    MaxTextureCoords "GL_MAX_TEXTURE_COORDS" Get(0x8871),
        needs [FixedFunction], min [2, 130 => 8] [8], else 8;

    // Framebuffers.
    MaxDrawBuffers "GL_MAX_DRAW_BUFFERS" Get(0x8824),
        needs [DrawBuffers], min [1, 130 => 8] [1, 300 => 4], else 1;
    MaxColorAttachments "GL_MAX_COLOR_ATTACHMENTS" Get(0x8CDF),
        needs [DrawBuffers FramebufferObjects], min [1, 130 => 8] [1, 300 => 4], else 1;
    MaxDualSourceDrawBuffers "GL_MAX_DUAL_SOURCE_DRAW_BUFFERS" Get(0x88FC), needs [DualSource], min [1] [1], else 1;
    MaxRenderbufferSize "GL_MAX_RENDERBUFFER_SIZE" Get(0x84E8),
        needs [FramebufferObjects], min [64, 130 => 1024, 410 => 16384] [1, 300 => 2048];
    MaxSamples "GL_MAX_SAMPLES" Get(0x8D57), since (130, 300), min [0, 130 => 4] [0, 300 => 4];
    MaxViews "GL_MAX_VIEWS_OVR" Get(0x9631), needs [Multiview], min [2] [2], else 8;
    MaxViewports "GL_MAX_VIEWPORTS" Get(0x825B), needs [ViewportArray], min [16] [16], else 1;

    // Textures.
    MaxTextureSize "GL_MAX_TEXTURE_SIZE" Get(0x0D33), min [64, 130 => 1024, 410 => 16384] [64, 300 => 2048];
    MaxCubeMapTextureSize "GL_MAX_CUBE_MAP_TEXTURE_SIZE" Get(0x851C),
        min [16, 130 => 1024, 410 => 16384] [16, 300 => 2048];
    Max3dTextureSize "GL_MAX_3D_TEXTURE_SIZE" Get(0x8073),
        needs [Texture3d], min [16, 130 => 256, 410 => 2048] [16, 300 => 256];
    MaxRectangleTextureSize "GL_MAX_RECTANGLE_TEXTURE_SIZE" Get(0x84F8),
        needs [TextureRectangle], min [64, 140 => 1024, 410 => 16384] [0];
    MaxArrayTextureLayers "GL_MAX_ARRAY_TEXTURE_LAYERS" Get(0x88FF),
        needs [TextureArrays], min [64, 130 => 256, 410 => 2048] [256];
    MaxTextureBufferSize "GL_MAX_TEXTURE_BUFFER_SIZE" Get(0x8C2B),
        needs [TextureBuffers], min [65536] [65536];
    MaxTextureImageUnits "GL_MAX_TEXTURE_IMAGE_UNITS" Get(0x8872), min [2, 130 => 16] [8, 300 => 16];
    MaxVertexTextureImageUnits "GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS" Get(0x8B4C),
        min [0, 130 => 16] [0, 300 => 16];
    MaxCombinedTextureImageUnits "GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS" Get(0x8B4D),
        min [2, 130 => 16, 140 => 32, 150 => 48, 400 => 80, 430 => 96] [8, 300 => 32, 310 => 48, 320 => 96];
    MinProgramTexelOffset "GL_MIN_PROGRAM_TEXEL_OFFSET" Get(0x8904), since (130, 300), min [-8] [-8];
    MaxProgramTexelOffset "GL_MAX_PROGRAM_TEXEL_OFFSET" Get(0x8905), since (130, 300), min [7] [7];
    MinProgramTextureGatherOffset "GL_MIN_PROGRAM_TEXTURE_GATHER_OFFSET" Get(0x8E5E),
        needs [TextureGather], min [-8] [-8];
    MaxProgramTextureGatherOffset "GL_MAX_PROGRAM_TEXTURE_GATHER_OFFSET" Get(0x8E5F),
        needs [TextureGather], min [7] [7];

    // Uniform blocks.
    MaxUniformBufferBindings "GL_MAX_UNIFORM_BUFFER_BINDINGS" Get(0x8A2F),
        needs [UniformBlocks], min [24, 150 => 36, 400 => 60, 430 => 72, 440 => 84] [24, 310 => 36, 320 => 72];
    MaxUniformBlockSize "GL_MAX_UNIFORM_BLOCK_SIZE" Get(0x8A30), needs [UniformBlocks], min [16384] [16384];
    UniformBufferOffsetAlignment "GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT" Get(0x8A34),
        needs [UniformBlocks], min [256] [256];
    MaxVertexUniformBlocks "GL_MAX_VERTEX_UNIFORM_BLOCKS" Get(0x8A2B),
        needs [UniformBlocks], min [12, 430 => 14] [12];
    MaxFragmentUniformBlocks "GL_MAX_FRAGMENT_UNIFORM_BLOCKS" Get(0x8A2D),
        needs [UniformBlocks], min [12, 430 => 14] [12];
    MaxCombinedUniformBlocks "GL_MAX_COMBINED_UNIFORM_BLOCKS" Get(0x8A2E),
        needs [UniformBlocks], min [24, 150 => 36, 400 => 60, 430 => 70] [24, 320 => 60];

    // Storage buffers.
    MaxShaderStorageBufferBindings "GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS" Get(0x90DD),
        needs [StorageBuffers], min [8] [4];
    MaxShaderStorageBlockSize "GL_MAX_SHADER_STORAGE_BLOCK_SIZE" Get(0x90DE),
        needs [StorageBuffers], min [16777216, 450 => 134217728] [134217728];
    ShaderStorageBufferOffsetAlignment "GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT" Get(0x90DF),
        needs [StorageBuffers], min [256] [256];
    MaxVertexShaderStorageBlocks "GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS" Get(0x90D6),
        needs [StorageBuffers], min [0] [0];
    MaxFragmentShaderStorageBlocks "GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS" Get(0x90DA),
        needs [StorageBuffers], min [8] [0, 320 => 4];
    MaxCombinedShaderStorageBlocks "GL_MAX_COMBINED_SHADER_STORAGE_BLOCKS" Get(0x90DC),
        needs [StorageBuffers], min [8] [4];

    // Images.
    MaxImageUnits "GL_MAX_IMAGE_UNITS" Get(0x8F38), needs [Images], min [8] [4];
    MaxImageSamples "GL_MAX_IMAGE_SAMPLES" Get(0x906D), since (0, NEVER), needs [Images], min [0] [0];
    MaxVertexImageUniforms "GL_MAX_VERTEX_IMAGE_UNIFORMS" Get(0x90CA), needs [Images], min [0] [0];
    MaxFragmentImageUniforms "GL_MAX_FRAGMENT_IMAGE_UNIFORMS" Get(0x90CE),
        needs [Images], min [8] [0, 320 => 4];
    MaxCombinedImageUniforms "GL_MAX_COMBINED_IMAGE_UNIFORMS" Get(0x90CF), needs [Images], min [8] [4];
    MaxCombinedShaderOutputResources "GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES" Get(0x8F39),
        needs [Images], min [8] [4];
    MaxCombinedImageUnitsAndFragmentOutputs "GL_MAX_COMBINED_IMAGE_UNITS_AND_FRAGMENT_OUTPUTS"
        Same(MaxCombinedShaderOutputResources);

    // Atomic counters.
    MaxAtomicCounterBufferBindings "GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS" Get(0x92DC),
        needs [AtomicCounters], min [1] [1];
    MaxAtomicCounterBufferSize "GL_MAX_ATOMIC_COUNTER_BUFFER_SIZE" Get(0x92D8),
        needs [AtomicCounters], min [32] [32];
    MaxVertexAtomicCounters "GL_MAX_VERTEX_ATOMIC_COUNTERS" Get(0x92D2), needs [AtomicCounters], min [0] [0];
    MaxVertexAtomicCounterBuffers "GL_MAX_VERTEX_ATOMIC_COUNTER_BUFFERS" Get(0x92CC),
        needs [AtomicCounters], min [0] [0];
    MaxFragmentAtomicCounters "GL_MAX_FRAGMENT_ATOMIC_COUNTERS" Get(0x92D6),
        needs [AtomicCounters], min [8] [0, 320 => 8];
    MaxFragmentAtomicCounterBuffers "GL_MAX_FRAGMENT_ATOMIC_COUNTER_BUFFERS" Get(0x92D0),
        needs [AtomicCounters], min [1] [0, 320 => 1];
    MaxCombinedAtomicCounters "GL_MAX_COMBINED_ATOMIC_COUNTERS" Get(0x92D7),
        needs [AtomicCounters], min [8] [8];
    MaxCombinedAtomicCounterBuffers "GL_MAX_COMBINED_ATOMIC_COUNTER_BUFFERS" Get(0x92D1),
        needs [AtomicCounters], min [1] [1];

    // Geometry shaders.
    MaxGeometryInputComponents "GL_MAX_GEOMETRY_INPUT_COMPONENTS" Get(0x9123),
        needs [Geometry], min [64] [64];
    MaxGeometryOutputComponents "GL_MAX_GEOMETRY_OUTPUT_COMPONENTS" Get(0x9124),
        needs [Geometry], min [128] [64];
    MaxGeometryVaryingComponents "GL_MAX_GEOMETRY_VARYING_COMPONENTS" Same(MaxGeometryOutputComponents);
    MaxGeometryOutputVertices "GL_MAX_GEOMETRY_OUTPUT_VERTICES" Get(0x8DE0),
        needs [Geometry], min [256] [256];
    MaxGeometryTotalOutputComponents "GL_MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS" Get(0x8DE1),
        needs [Geometry], min [1024] [1024];
    MaxGeometryUniformComponents "GL_MAX_GEOMETRY_UNIFORM_COMPONENTS" Get(0x8DDF),
        needs [Geometry], min [1024] [1024];
    MaxGeometryShaderInvocations "GL_MAX_GEOMETRY_SHADER_INVOCATIONS" Get(0x8E5A),
        needs [GeometryInvocations], min [32] [32];
    MaxVertexStreams "GL_MAX_VERTEX_STREAMS" Get(0x8E71), needs [GeometryStreams], min [4] [0];
    MaxGeometryTextureImageUnits "GL_MAX_GEOMETRY_TEXTURE_IMAGE_UNITS" Get(0x8C29),
        needs [Geometry], min [16] [16];
    MaxGeometryUniformBlocks "GL_MAX_GEOMETRY_UNIFORM_BLOCKS" Get(0x8A2C),
        needs [Geometry], min [12, 430 => 14] [12];
    MaxGeometryShaderStorageBlocks "GL_MAX_GEOMETRY_SHADER_STORAGE_BLOCKS" Get(0x90D7),
        needs [Geometry StorageBuffers], min [0] [0];
    MaxGeometryImageUniforms "GL_MAX_GEOMETRY_IMAGE_UNIFORMS" Get(0x90CD),
        needs [Geometry Images], min [0] [0];
    MaxGeometryAtomicCounters "GL_MAX_GEOMETRY_ATOMIC_COUNTERS" Get(0x92D5),
        needs [Geometry AtomicCounters], min [0] [0];
    MaxGeometryAtomicCounterBuffers "GL_MAX_GEOMETRY_ATOMIC_COUNTER_BUFFERS" Get(0x92CF),
        needs [Geometry AtomicCounters], min [0] [0];

    // Tessellation shaders.
    MaxPatchVertices "GL_MAX_PATCH_VERTICES" Get(0x8E7D), needs [Tessellation], min [32] [32];
    MaxTessGenLevel "GL_MAX_TESS_GEN_LEVEL" Get(0x8E7E), needs [Tessellation], min [64] [64];
    MaxTessPatchComponents "GL_MAX_TESS_PATCH_COMPONENTS" Get(0x8E84), needs [Tessellation], min [120] [120];
    MaxTessControlInputComponents "GL_MAX_TESS_CONTROL_INPUT_COMPONENTS" Get(0x886C),
        needs [Tessellation], min [128] [64];
    MaxTessControlOutputComponents "GL_MAX_TESS_CONTROL_OUTPUT_COMPONENTS" Get(0x8E83),
        needs [Tessellation], min [128] [64];
    MaxTessControlTotalOutputComponents "GL_MAX_TESS_CONTROL_TOTAL_OUTPUT_COMPONENTS" Get(0x8E85),
        needs [Tessellation], min [4096] [2048];
    MaxTessControlUniformComponents "GL_MAX_TESS_CONTROL_UNIFORM_COMPONENTS" Get(0x8E7F),
        needs [Tessellation], min [1024] [1024];
    MaxTessControlTextureImageUnits "GL_MAX_TESS_CONTROL_TEXTURE_IMAGE_UNITS" Get(0x8E81),
        needs [Tessellation], min [16] [16];
    MaxTessControlUniformBlocks "GL_MAX_TESS_CONTROL_UNIFORM_BLOCKS" Get(0x8E89),
        needs [Tessellation], min [12, 430 => 14] [12];
    MaxTessControlShaderStorageBlocks "GL_MAX_TESS_CONTROL_SHADER_STORAGE_BLOCKS" Get(0x90D8),
        needs [Tessellation StorageBuffers], min [0] [0];
    MaxTessControlImageUniforms "GL_MAX_TESS_CONTROL_IMAGE_UNIFORMS" Get(0x90CB),
        needs [Tessellation Images], min [0] [0];
    MaxTessControlAtomicCounters "GL_MAX_TESS_CONTROL_ATOMIC_COUNTERS" Get(0x92D3),
        needs [Tessellation AtomicCounters], min [0] [0];
    MaxTessControlAtomicCounterBuffers "GL_MAX_TESS_CONTROL_ATOMIC_COUNTER_BUFFERS" Get(0x92CD),
        needs [Tessellation AtomicCounters], min [0] [0];
    MaxTessEvaluationInputComponents "GL_MAX_TESS_EVALUATION_INPUT_COMPONENTS" Get(0x886D),
        needs [Tessellation], min [128] [64];
    MaxTessEvaluationOutputComponents "GL_MAX_TESS_EVALUATION_OUTPUT_COMPONENTS" Get(0x8E86),
        needs [Tessellation], min [128] [64];
    MaxTessEvaluationUniformComponents "GL_MAX_TESS_EVALUATION_UNIFORM_COMPONENTS" Get(0x8E80),
        needs [Tessellation], min [1024] [1024];
    MaxTessEvaluationTextureImageUnits "GL_MAX_TESS_EVALUATION_TEXTURE_IMAGE_UNITS" Get(0x8E82),
        needs [Tessellation], min [16] [16];
    MaxTessEvaluationUniformBlocks "GL_MAX_TESS_EVALUATION_UNIFORM_BLOCKS" Get(0x8E8A),
        needs [Tessellation], min [12, 430 => 14] [12];
    MaxTessEvaluationShaderStorageBlocks "GL_MAX_TESS_EVALUATION_SHADER_STORAGE_BLOCKS" Get(0x90D9),
        needs [Tessellation StorageBuffers], min [0] [0];
    MaxTessEvaluationImageUniforms "GL_MAX_TESS_EVALUATION_IMAGE_UNIFORMS" Get(0x90CC),
        needs [Tessellation Images], min [0] [0];
    MaxTessEvaluationAtomicCounters "GL_MAX_TESS_EVALUATION_ATOMIC_COUNTERS" Get(0x92D4),
        needs [Tessellation AtomicCounters], min [0] [0];
    MaxTessEvaluationAtomicCounterBuffers "GL_MAX_TESS_EVALUATION_ATOMIC_COUNTER_BUFFERS" Get(0x92CE),
        needs [Tessellation AtomicCounters], min [0] [0];

    // Compute shaders.
    MaxComputeWorkGroupCountX "GL_MAX_COMPUTE_WORK_GROUP_COUNT[0]"
        At(0x91BE, 0), needs [Compute], min [65535] [65535];
    MaxComputeWorkGroupCountY "GL_MAX_COMPUTE_WORK_GROUP_COUNT[1]"
        At(0x91BE, 1), needs [Compute], min [65535] [65535];
    MaxComputeWorkGroupCountZ "GL_MAX_COMPUTE_WORK_GROUP_COUNT[2]"
        At(0x91BE, 2), needs [Compute], min [65535] [65535];
    MaxComputeWorkGroupSizeX "GL_MAX_COMPUTE_WORK_GROUP_SIZE[0]"
        At(0x91BF, 0), needs [Compute], min [1024] [128];
    MaxComputeWorkGroupSizeY "GL_MAX_COMPUTE_WORK_GROUP_SIZE[1]"
        At(0x91BF, 1), needs [Compute], min [1024] [128];
    MaxComputeWorkGroupSizeZ "GL_MAX_COMPUTE_WORK_GROUP_SIZE[2]"
        At(0x91BF, 2), needs [Compute], min [64] [64];
    MaxComputeWorkGroupInvocations "GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS" Get(0x90EB),
        needs [Compute], min [1024] [128];
    MaxComputeSharedMemorySize "GL_MAX_COMPUTE_SHARED_MEMORY_SIZE" Get(0x8262),
        needs [Compute], min [32768] [16384];
    MaxComputeUniformComponents "GL_MAX_COMPUTE_UNIFORM_COMPONENTS" Get(0x8263),
        needs [Compute], min [512, 450 => 1024] [512, 320 => 1024];
    MaxComputeTextureImageUnits "GL_MAX_COMPUTE_TEXTURE_IMAGE_UNITS" Get(0x91BC),
        needs [Compute], min [16] [16];
    MaxComputeUniformBlocks "GL_MAX_COMPUTE_UNIFORM_BLOCKS" Get(0x91BB),
        needs [Compute], min [12, 430 => 14] [12];
    MaxComputeShaderStorageBlocks "GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS" Get(0x90DB),
        needs [Compute StorageBuffers], min [8] [4];
    MaxComputeImageUniforms "GL_MAX_COMPUTE_IMAGE_UNIFORMS" Get(0x91BD), needs [Compute], min [8] [4];
    MaxComputeAtomicCounters "GL_MAX_COMPUTE_ATOMIC_COUNTERS" Get(0x8265), needs [Compute], min [8] [8];
    MaxComputeAtomicCounterBuffers "GL_MAX_COMPUTE_ATOMIC_COUNTER_BUFFERS" Get(0x8264),
        needs [Compute], min [8] [1];

    // Programs.
    NumProgramBinaryFormats "GL_NUM_PROGRAM_BINARY_FORMATS" Get(0x87FE), needs [ProgramBinaries], min [0] [0];
}
