//! The shading language's `gl_Max*` and `gl_Min*` constants.

use super::Limit;
use crate::caps::Extension::*;
use crate::caps::{Availability, Feature, NEVER};

/// A shading-language constant such as `gl_MaxDrawBuffers`.
#[derive(Clone, Copy, Debug)]
pub struct LimitConstant {
    /// Its value: one limit for an `int`, three for an `ivec3`.
    pub limits: &'static [Limit],
    /// The sources that may use it. Constants that later versions dropped are still given to them.
    pub availability: Availability,
}

macro_rules! constants {
    ($($availability:expr => { $($name:literal $($limit:ident)+;)* })*) => {
        impl LimitConstant {
            /// The constant that a shader calls `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($($name => Some(Self { limits: &[$(Limit::$limit),+], availability: $availability }),)*)*
                    _ => None,
                }
            }
        }
    };
}

constants! {
    Availability::ALWAYS => {
        "gl_MaxVertexAttribs" MaxVertexAttribs;
        "gl_MaxVertexTextureImageUnits" MaxVertexTextureImageUnits;
        "gl_MaxCombinedTextureImageUnits" MaxCombinedTextureImageUnits;
        "gl_MaxTextureImageUnits" MaxTextureImageUnits;
        "gl_MaxDrawBuffers" MaxDrawBuffers;
    }
    Availability::new(110, NEVER, &[]) => {
        "gl_MaxVertexUniformComponents" MaxVertexUniformComponents;
        "gl_MaxFragmentUniformComponents" MaxFragmentUniformComponents;
        "gl_MaxVaryingFloats" MaxVaryingFloats;
        "gl_MaxLights" MaxLights;
        "gl_MaxClipPlanes" MaxClipPlanes;
        "gl_MaxTextureUnits" MaxTextureUnits;
        "gl_MaxTextureCoords" MaxTextureCoords;
    }
    Availability::new(410, 100, &[ArbEs2Compatibility]) => {
        "gl_MaxVertexUniformVectors" MaxVertexUniformVectors;
        "gl_MaxFragmentUniformVectors" MaxFragmentUniformVectors;
        "gl_MaxVaryingVectors" MaxVaryingVectors;
    }
    Availability::new(NEVER, 300, &[]) => {
        "gl_MaxVertexOutputVectors" MaxVertexOutputVectors;
        "gl_MaxFragmentInputVectors" MaxFragmentInputVectors;
    }
    Availability::new(130, NEVER, &[]) => {
        "gl_MaxVaryingComponents" MaxVaryingComponents;
    }
    Availability::new(130, 300, &[]) => {
        "gl_MinProgramTexelOffset" MinProgramTexelOffset;
        "gl_MaxProgramTexelOffset" MaxProgramTexelOffset;
    }
    Availability::new(150, NEVER, &[]) => {
        "gl_MaxVertexOutputComponents" MaxVertexOutputComponents;
        "gl_MaxFragmentInputComponents" MaxFragmentInputComponents;
        "gl_MaxGeometryVaryingComponents" MaxGeometryVaryingComponents;
    }
    *Feature::ClipDistance.availability() => {
        "gl_MaxClipDistances" MaxClipDistances;
    }
    *Feature::CullDistance.availability() => {
        "gl_MaxCullDistances" MaxCullDistances;
        "gl_MaxCombinedClipAndCullDistances" MaxCombinedClipAndCullDistances;
    }
    Availability::new(NEVER, NEVER, &[ExtBlendFuncExtended]) => {
        "gl_MaxDualSourceDrawBuffersEXT" MaxDualSourceDrawBuffers;
    }
    *Feature::ViewportArray.availability() => {
        "gl_MaxViewports" MaxViewports;
    }
    Availability::new(450, 320, &[OesSampleVariables, ArbEs31Compatibility]) => {
        "gl_MaxSamples" MaxSamples;
    }
    Availability::new(440, NEVER, &[ArbEnhancedLayouts]) => {
        "gl_MaxTransformFeedbackBuffers" MaxTransformFeedbackBuffers;
        "gl_MaxTransformFeedbackInterleavedComponents" MaxTransformFeedbackInterleavedComponents;
    }
    *Feature::Images.availability() => {
        "gl_MaxImageUnits" MaxImageUnits;
        "gl_MaxVertexImageUniforms" MaxVertexImageUniforms;
        "gl_MaxFragmentImageUniforms" MaxFragmentImageUniforms;
        "gl_MaxCombinedImageUniforms" MaxCombinedImageUniforms;
    }
    Availability::new(420, NEVER, &[ArbShaderImageLoadStore]) => {
        "gl_MaxImageSamples" MaxImageSamples;
        "gl_MaxCombinedImageUnitsAndFragmentOutputs" MaxCombinedImageUnitsAndFragmentOutputs;
    }
    Availability::new(430, 310, &[ArbEs31Compatibility]) => {
        "gl_MaxCombinedShaderOutputResources" MaxCombinedShaderOutputResources;
    }
    *Feature::AtomicCounters.availability() => {
        "gl_MaxAtomicCounterBindings" MaxAtomicCounterBufferBindings;
        "gl_MaxAtomicCounterBufferSize" MaxAtomicCounterBufferSize;
        "gl_MaxVertexAtomicCounters" MaxVertexAtomicCounters;
        "gl_MaxVertexAtomicCounterBuffers" MaxVertexAtomicCounterBuffers;
        "gl_MaxFragmentAtomicCounters" MaxFragmentAtomicCounters;
        "gl_MaxFragmentAtomicCounterBuffers" MaxFragmentAtomicCounterBuffers;
        "gl_MaxCombinedAtomicCounters" MaxCombinedAtomicCounters;
        "gl_MaxCombinedAtomicCounterBuffers" MaxCombinedAtomicCounterBuffers;
    }
    *Feature::Geometry.availability() => {
        "gl_MaxGeometryInputComponents" MaxGeometryInputComponents;
        "gl_MaxGeometryOutputComponents" MaxGeometryOutputComponents;
        "gl_MaxGeometryOutputVertices" MaxGeometryOutputVertices;
        "gl_MaxGeometryTotalOutputComponents" MaxGeometryTotalOutputComponents;
        "gl_MaxGeometryUniformComponents" MaxGeometryUniformComponents;
        "gl_MaxGeometryTextureImageUnits" MaxGeometryTextureImageUnits;
    }
    Availability::new(420, 320, &[ArbShaderImageLoadStore, ExtGeometryShader, OesGeometryShader]) => {
        "gl_MaxGeometryImageUniforms" MaxGeometryImageUniforms;
    }
    Availability::new(420, 320, &[ArbShaderAtomicCounters, ExtGeometryShader, OesGeometryShader]) => {
        "gl_MaxGeometryAtomicCounters" MaxGeometryAtomicCounters;
        "gl_MaxGeometryAtomicCounterBuffers" MaxGeometryAtomicCounterBuffers;
    }
    *Feature::Tessellation.availability() => {
        "gl_MaxPatchVertices" MaxPatchVertices;
        "gl_MaxTessGenLevel" MaxTessGenLevel;
        "gl_MaxTessPatchComponents" MaxTessPatchComponents;
        "gl_MaxTessControlInputComponents" MaxTessControlInputComponents;
        "gl_MaxTessControlOutputComponents" MaxTessControlOutputComponents;
        "gl_MaxTessControlTotalOutputComponents" MaxTessControlTotalOutputComponents;
        "gl_MaxTessControlUniformComponents" MaxTessControlUniformComponents;
        "gl_MaxTessControlTextureImageUnits" MaxTessControlTextureImageUnits;
        "gl_MaxTessEvaluationInputComponents" MaxTessEvaluationInputComponents;
        "gl_MaxTessEvaluationOutputComponents" MaxTessEvaluationOutputComponents;
        "gl_MaxTessEvaluationUniformComponents" MaxTessEvaluationUniformComponents;
        "gl_MaxTessEvaluationTextureImageUnits" MaxTessEvaluationTextureImageUnits;
    }
    Availability::new(420, 320, &[ArbShaderImageLoadStore, ExtTessellationShader, OesTessellationShader]) => {
        "gl_MaxTessControlImageUniforms" MaxTessControlImageUniforms;
        "gl_MaxTessEvaluationImageUniforms" MaxTessEvaluationImageUniforms;
    }
    Availability::new(420, 320, &[ArbShaderAtomicCounters, ExtTessellationShader, OesTessellationShader]) => {
        "gl_MaxTessControlAtomicCounters" MaxTessControlAtomicCounters;
        "gl_MaxTessControlAtomicCounterBuffers" MaxTessControlAtomicCounterBuffers;
        "gl_MaxTessEvaluationAtomicCounters" MaxTessEvaluationAtomicCounters;
        "gl_MaxTessEvaluationAtomicCounterBuffers" MaxTessEvaluationAtomicCounterBuffers;
    }
    *Feature::Compute.availability() => {
        "gl_MaxComputeWorkGroupCount"
            MaxComputeWorkGroupCountX MaxComputeWorkGroupCountY MaxComputeWorkGroupCountZ;
        "gl_MaxComputeWorkGroupSize"
            MaxComputeWorkGroupSizeX MaxComputeWorkGroupSizeY MaxComputeWorkGroupSizeZ;
        "gl_MaxComputeUniformComponents" MaxComputeUniformComponents;
        "gl_MaxComputeTextureImageUnits" MaxComputeTextureImageUnits;
        "gl_MaxComputeImageUniforms" MaxComputeImageUniforms;
        "gl_MaxComputeAtomicCounters" MaxComputeAtomicCounters;
        "gl_MaxComputeAtomicCounterBuffers" MaxComputeAtomicCounterBuffers;
    }
}
