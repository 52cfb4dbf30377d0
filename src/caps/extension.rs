//! The extensions that glfit knows by name.

use super::{Feature, GlslVersion, NEVER};
use crate::enum_set::{EnumSet, named_rows};

/// A set of known extensions.
pub type ExtensionSet = EnumSet<Extension>;

/// What a shader writes in its `#extension` line.
#[derive(Clone, Copy)]
enum Directive {
    /// The extension's own name.
    Own,
    /// Nothing: the extension changes the API alone.
    Api,
    /// Another extension's name, as some WebGL extensions ask.
    As(Extension),
}

macro_rules! extensions {
    ($($row:ident $name:literal $desktop:expr, $es:expr, $directive:expr;)*) => {
        /// An extension that glfit knows. WebGL's names get the usual `GL_` prefix.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Extension {
            $(#[doc = concat!("`", $name, "`")] $row,)*
        }
        named_rows!(Extension, "extension": $($row $name)*);

        const ROWS: &[(u16, u16, Directive)] = {
            use Directive::*;
            &[$(($desktop, $es, $directive)),*]
        };
    };
}

/// An extension's full name. WebGL leaves `GL_` out.
pub(super) fn with_prefix(name: &str) -> String {
    let prefixed = ["GL_", "WGL_", "GLX_", "EGL_"].iter().any(|prefix| name.starts_with(prefix));
    if prefixed { name.to_owned() } else { format!("GL_{name}") }
}

impl Extension {
    /// The features that it gives.
    pub fn features(self) -> impl Iterator<Item = Feature> {
        Feature::ALL.iter().copied().filter(move |feature| feature.availability().extensions.contains(&self))
    }

    /// Whether the extension is defined for this version. A driver may list one that isn't, when
    /// its context is held to a lower version than it has.
    #[doc(hidden)]
    pub fn applies_to(self, version: GlslVersion) -> bool {
        let (desktop, es, _) = ROWS[self as usize];
        version.at_least(desktop, es)
    }

    /// Whether a driver that lists the extension must take it in shaders of this version.
    pub(super) fn is_usable_in(self, version: GlslVersion) -> bool {
        // GLSL ES 3.00 has an extension of its own for external textures, which some drivers lack.
        self.applies_to(version) && (self != Self::OesEglImageExternal || version.number == 100)
    }

    /// The name for a shader's `#extension` line, unless the extension has none.
    #[doc(hidden)]
    pub fn directive(self) -> Option<Extension> {
        match ROWS[self as usize].2 {
            Directive::Own => Some(self),
            Directive::Api => None,
            Directive::As(other) => Some(other),
        }
    }
}

// Columns: the lowest desktop and ES versions that it is defined for, and its directive.
extensions! {
    AmdConservativeDepth "GL_AMD_conservative_depth" 130, NEVER, Own;
    AmdGpuShaderHalfFloat "GL_AMD_gpu_shader_half_float" 400, NEVER, Own;
    AmdGpuShaderInt16 "GL_AMD_gpu_shader_int16" 400, NEVER, Own;
    AmdShaderTrinaryMinmax "GL_AMD_shader_trinary_minmax" 110, NEVER, Own;
    AmdVertexShaderLayer "GL_AMD_vertex_shader_layer" 130, NEVER, Own;
    AmdVertexShaderViewportIndex "GL_AMD_vertex_shader_viewport_index" 130, NEVER, Own;
    AndroidExtensionPackEs31a "GL_ANDROID_extension_pack_es31a" NEVER, 310, Own;
    AngleBaseVertexBaseInstance "GL_ANGLE_base_vertex_base_instance" NEVER, 100, Api;
    AngleBaseVertexBaseInstanceShaderBuiltin "GL_ANGLE_base_vertex_base_instance_shader_builtin" NEVER, 300, Own;
    AngleClipCullDistance "GL_ANGLE_clip_cull_distance" NEVER, 300, Own;
    AngleInstancedArrays "GL_ANGLE_instanced_arrays" NEVER, 100, Api;
    AngleMultiDraw "GL_ANGLE_multi_draw" NEVER, 100, Own;
    AngleProvokingVertex "GL_ANGLE_provoking_vertex" NEVER, 100, Api;
    AppleVertexArrayObject "GL_APPLE_vertex_array_object" 110, NEVER, Api;
    ArbEs2Compatibility "GL_ARB_ES2_compatibility" 110, NEVER, Api;
    ArbEs31Compatibility "GL_ARB_ES3_1_compatibility" 440, NEVER, Own;
    ArbArraysOfArrays "GL_ARB_arrays_of_arrays" 120, NEVER, Own;
    ArbBaseInstance "GL_ARB_base_instance" 110, NEVER, Api;
    ArbBlendFuncExtended "GL_ARB_blend_func_extended" 130, NEVER, Api;
    ArbClipControl "GL_ARB_clip_control" 110, NEVER, Api;
    ArbCompatibility "GL_ARB_compatibility" 140, NEVER, Own;
    ArbComputeShader "GL_ARB_compute_shader" 140, NEVER, Own;
    ArbConservativeDepth "GL_ARB_conservative_depth" 130, NEVER, Own;
    ArbCullDistance "GL_ARB_cull_distance" 130, NEVER, Own;
    ArbDerivativeControl "GL_ARB_derivative_control" 150, NEVER, Own;
    ArbDirectStateAccess "GL_ARB_direct_state_access" 110, NEVER, Api;
    ArbDrawBuffers "GL_ARB_draw_buffers" 110, NEVER, Own;
    ArbDrawBuffersBlend "GL_ARB_draw_buffers_blend" 130, NEVER, Api;
    ArbDrawElementsBaseVertex "GL_ARB_draw_elements_base_vertex" 110, NEVER, Api;
    ArbDrawIndirect "GL_ARB_draw_indirect" 140, NEVER, Api;
    ArbDrawInstanced "GL_ARB_draw_instanced" 110, NEVER, Own;
    ArbEnhancedLayouts "GL_ARB_enhanced_layouts" 140, NEVER, Own;
    ArbExplicitAttribLocation "GL_ARB_explicit_attrib_location" 110, NEVER, Own;
    ArbExplicitUniformLocation "GL_ARB_explicit_uniform_location" 130, NEVER, Own;
    ArbFragmentCoordConventions "GL_ARB_fragment_coord_conventions" 110, NEVER, Own;
    ArbFragmentLayerViewport "GL_ARB_fragment_layer_viewport" 150, NEVER, Own;
    ArbFramebufferObject "GL_ARB_framebuffer_object" 110, NEVER, Api;
    ArbGetProgramBinary "GL_ARB_get_program_binary" 110, NEVER, Api;
    ArbGpuShader5 "GL_ARB_gpu_shader5" 150, NEVER, Own;
    ArbGpuShaderFp64 "GL_ARB_gpu_shader_fp64" 150, NEVER, Own;
    ArbGpuShaderInt64 "GL_ARB_gpu_shader_int64" 400, NEVER, Own;
    ArbInstancedArrays "GL_ARB_instanced_arrays" 110, NEVER, Api;
    ArbMapBufferRange "GL_ARB_map_buffer_range" 110, NEVER, Api;
    ArbMultiDrawIndirect "GL_ARB_multi_draw_indirect" 140, NEVER, Api;
    ArbParallelShaderCompile "GL_ARB_parallel_shader_compile" 110, NEVER, Api;
    ArbProvokingVertex "GL_ARB_provoking_vertex" 110, NEVER, Api;
    ArbSampleShading "GL_ARB_sample_shading" 130, NEVER, Own;
    ArbSamplerObjects "GL_ARB_sampler_objects" 110, NEVER, Api;
    ArbSeparateShaderObjects "GL_ARB_separate_shader_objects" 110, NEVER, Own;
    ArbShaderAtomicCounterOps "GL_ARB_shader_atomic_counter_ops" 140, NEVER, Own;
    ArbShaderAtomicCounters "GL_ARB_shader_atomic_counters" 130, NEVER, Own;
    ArbShaderBitEncoding "GL_ARB_shader_bit_encoding" 130, NEVER, Own;
    ArbShaderDrawParameters "GL_ARB_shader_draw_parameters" 140, NEVER, Own;
    ArbShaderGroupVote "GL_ARB_shader_group_vote" 130, NEVER, Own;
    ArbShaderImageLoadStore "GL_ARB_shader_image_load_store" 130, NEVER, Own;
    ArbShaderImageSize "GL_ARB_shader_image_size" 130, NEVER, Own;
    // It adds nothing to the language, and asks no more of `highp` than GLSL ES 3.00 does (section 4.5.1).
    ArbShaderPrecision "GL_ARB_shader_precision" 400, NEVER, Own;
    ArbShaderStencilExport "GL_ARB_shader_stencil_export" 110, NEVER, Own;
    ArbShaderStorageBufferObject "GL_ARB_shader_storage_buffer_object" 140, NEVER, Own;
    ArbShaderSubroutine "GL_ARB_shader_subroutine" 150, NEVER, Own;
    ArbShaderTextureImageSamples "GL_ARB_shader_texture_image_samples" 150, NEVER, Own;
    ArbShaderTextureLod "GL_ARB_shader_texture_lod" 110, NEVER, Own;
    ArbShaderViewportLayerArray "GL_ARB_shader_viewport_layer_array" 150, NEVER, Own;
    ArbShadingLanguage420pack "GL_ARB_shading_language_420pack" 130, NEVER, Own;
    ArbShadingLanguagePacking "GL_ARB_shading_language_packing" 130, NEVER, Own;
    ArbSparseTexture2 "GL_ARB_sparse_texture2" 450, NEVER, Own;
    ArbSparseTextureClamp "GL_ARB_sparse_texture_clamp" 450, NEVER, Own;
    ArbStencilTexturing "GL_ARB_stencil_texturing" 130, NEVER, Api;
    ArbTessellationShader "GL_ARB_tessellation_shader" 150, NEVER, Own;
    ArbTextureBarrier "GL_ARB_texture_barrier" 110, NEVER, Api;
    ArbTextureCubeMapArray "GL_ARB_texture_cube_map_array" 130, NEVER, Own;
    ArbTextureGather "GL_ARB_texture_gather" 130, NEVER, Own;
    ArbTextureMultisample "GL_ARB_texture_multisample" 130, NEVER, Own;
    ArbTextureQueryLevels "GL_ARB_texture_query_levels" 130, NEVER, Own;
    ArbTextureQueryLod "GL_ARB_texture_query_lod" 130, NEVER, Own;
    ArbTextureRectangle "GL_ARB_texture_rectangle" 110, NEVER, Own;
    ArbUniformBufferObject "GL_ARB_uniform_buffer_object" 110, NEVER, Own;
    ArbVertexArrayObject "GL_ARB_vertex_array_object" 110, NEVER, Api;
    ArbVertexAttrib64bit "GL_ARB_vertex_attrib_64bit" 150, NEVER, Own;
    ArbViewportArray "GL_ARB_viewport_array" 150, NEVER, Own;
    ArmShaderFramebufferFetch "GL_ARM_shader_framebuffer_fetch" NEVER, 100, Own;
    ArmShaderFramebufferFetchDepthStencil "GL_ARM_shader_framebuffer_fetch_depth_stencil" NEVER, 100, Own;
    ExtBaseInstance "GL_EXT_base_instance" NEVER, 300, Api;
    ExtBlendFuncExtended "GL_EXT_blend_func_extended" NEVER, 100, Own;
    ExtClipControl "GL_EXT_clip_control" NEVER, 100, Api;
    ExtClipCullDistance "GL_EXT_clip_cull_distance" NEVER, 300, Own;
    ExtConservativeDepth "GL_EXT_conservative_depth" NEVER, 300, Own;
    ExtDrawBuffers "GL_EXT_draw_buffers" NEVER, 100, Own;
    ExtDrawBuffersIndexed "GL_EXT_draw_buffers_indexed" NEVER, 300, Api;
    ExtDrawElementsBaseVertex "GL_EXT_draw_elements_base_vertex" NEVER, 100, Api;
    ExtDrawInstanced "GL_EXT_draw_instanced" 110, 100, Api;
    ExtFragDepth "GL_EXT_frag_depth" NEVER, 100, Own;
    ExtFragmentShaderBarycentric "GL_EXT_fragment_shader_barycentric" 450, 320, Own;
    ExtFramebufferObject "GL_EXT_framebuffer_object" 110, NEVER, Api;
    ExtGeometryPointSize "GL_EXT_geometry_point_size" NEVER, 310, Own;
    ExtGeometryShader "GL_EXT_geometry_shader" NEVER, 310, Own;
    ExtGpuShader4 "GL_EXT_gpu_shader4" 110, NEVER, Own;
    ExtGpuShader5 "GL_EXT_gpu_shader5" NEVER, 310, Own;
    ExtInstancedArrays "GL_EXT_instanced_arrays" NEVER, 100, Api;
    ExtMapBufferRange "GL_EXT_map_buffer_range" NEVER, 100, Api;
    ExtMultiDrawArrays "GL_EXT_multi_draw_arrays" 110, 100, Api;
    ExtMultiDrawIndirect "GL_EXT_multi_draw_indirect" NEVER, 310, Api;
    ExtMultiview "GL_EXT_multiview" 140, 310, Own;
    ExtProvokingVertex "GL_EXT_provoking_vertex" 110, NEVER, Api;
    ExtSeparateShaderObjects "GL_EXT_separate_shader_objects" NEVER, 100, Own;
    ExtShaderExplicitArithmeticTypes "GL_EXT_shader_explicit_arithmetic_types" 450, 310, Own;
    ExtShaderExplicitArithmeticTypesFloat16 "GL_EXT_shader_explicit_arithmetic_types_float16" 450, 310, Own;
    ExtShaderExplicitArithmeticTypesInt16 "GL_EXT_shader_explicit_arithmetic_types_int16" 450, 310, Own;
    ExtShaderExplicitArithmeticTypesInt64 "GL_EXT_shader_explicit_arithmetic_types_int64" 450, 310, Own;
    ExtShaderExplicitArithmeticTypesInt8 "GL_EXT_shader_explicit_arithmetic_types_int8" 450, 310, Own;
    ExtShaderFramebufferFetch "GL_EXT_shader_framebuffer_fetch" 110, 100, Own;
    ExtShaderFramebufferFetchNonCoherent "GL_EXT_shader_framebuffer_fetch_non_coherent" 110, 100, Own;
    ExtShaderImplicitConversions "GL_EXT_shader_implicit_conversions" NEVER, 310, Own;
    ExtShaderIntegerMix "GL_EXT_shader_integer_mix" 130, 300, Own;
    ExtShaderIoBlocks "GL_EXT_shader_io_blocks" NEVER, 310, Own;
    ExtShaderNonConstantGlobalInitializers "GL_EXT_shader_non_constant_global_initializers" NEVER, 100, Own;
    ExtShaderTextureLod "GL_EXT_shader_texture_lod" NEVER, 100, Own;
    ExtShadowSamplers "GL_EXT_shadow_samplers" NEVER, 100, Own;
    ExtTessellationPointSize "GL_EXT_tessellation_point_size" NEVER, 310, Own;
    ExtTessellationShader "GL_EXT_tessellation_shader" NEVER, 310, Own;
    ExtTextureArray "GL_EXT_texture_array" 110, NEVER, Own;
    ExtTextureBuffer "GL_EXT_texture_buffer" NEVER, 310, Own;
    ExtTextureCubeMapArray "GL_EXT_texture_cube_map_array" NEVER, 310, Own;
    ExtTextureQueryLod "GL_EXT_texture_query_lod" NEVER, 300, Own;
    ExtTextureShadowLod "GL_EXT_texture_shadow_lod" 130, 300, Own;
    GoogleCppStyleLineDirective "GL_GOOGLE_cpp_style_line_directive" 110, 100, Own;
    GoogleIncludeDirective "GL_GOOGLE_include_directive" 110, 100, Own;
    KhrBlendEquationAdvanced "GL_KHR_blend_equation_advanced" 150, 300, Own;
    KhrParallelShaderCompile "GL_KHR_parallel_shader_compile" 110, 100, Api;
    KhrShaderSubgroup "GL_KHR_shader_subgroup" 140, 310, Api;
    KhrShaderSubgroupArithmetic "GL_KHR_shader_subgroup_arithmetic" 140, 310, Own;
    KhrShaderSubgroupBallot "GL_KHR_shader_subgroup_ballot" 140, 310, Own;
    KhrShaderSubgroupBasic "GL_KHR_shader_subgroup_basic" 140, 310, Own;
    KhrShaderSubgroupQuad "GL_KHR_shader_subgroup_quad" 140, 310, Own;
    KhrShaderSubgroupShuffle "GL_KHR_shader_subgroup_shuffle" 140, 310, Own;
    KhrShaderSubgroupShuffleRelative "GL_KHR_shader_subgroup_shuffle_relative" 140, 310, Own;
    KhrShaderSubgroupVote "GL_KHR_shader_subgroup_vote" 140, 310, Own;
    MesaShaderIntegerFunctions "GL_MESA_shader_integer_functions" 130, 300, Own;
    NvDrawBuffers "GL_NV_draw_buffers" NEVER, 100, Own;
    NvDrawInstanced "GL_NV_draw_instanced" NEVER, 100, Own;
    NvGpuShader5 "GL_NV_gpu_shader5" 150, 310, Own;
    NvImageFormats "GL_NV_image_formats" NEVER, 310, Own;
    NvInstancedArrays "GL_NV_instanced_arrays" NEVER, 100, Api;
    NvShaderFramebufferFetch "GL_NV_shader_framebuffer_fetch" NEVER, 100, Own;
    NvShaderNoperspectiveInterpolation "GL_NV_shader_noperspective_interpolation" NEVER, 300, Own;
    NvTextureBarrier "GL_NV_texture_barrier" 110, 100, Api;
    NvViewportArray2 "GL_NV_viewport_array2" 410, 310, Own;
    OesEglImageExternal "GL_OES_EGL_image_external" NEVER, 100, Own;
    OesEglImageExternalEssl3 "GL_OES_EGL_image_external_essl3" NEVER, 300, Own;
    OesDrawBuffersIndexed "GL_OES_draw_buffers_indexed" NEVER, 300, Api;
    OesDrawElementsBaseVertex "GL_OES_draw_elements_base_vertex" NEVER, 100, Api;
    OesGeometryPointSize "GL_OES_geometry_point_size" NEVER, 310, Own;
    OesGeometryShader "GL_OES_geometry_shader" NEVER, 310, Own;
    OesGetProgramBinary "GL_OES_get_program_binary" NEVER, 100, Api;
    OesGpuShader5 "GL_OES_gpu_shader5" NEVER, 310, Own;
    OesSampleShading "GL_OES_sample_shading" NEVER, 300, Api;
    OesSampleVariables "GL_OES_sample_variables" NEVER, 300, Own;
    OesShaderImageAtomic "GL_OES_shader_image_atomic" NEVER, 310, Own;
    OesShaderIoBlocks "GL_OES_shader_io_blocks" NEVER, 310, Own;
    OesShaderMultisampleInterpolation "GL_OES_shader_multisample_interpolation" NEVER, 300, Own;
    OesStandardDerivatives "GL_OES_standard_derivatives" NEVER, 100, Own;
    OesTessellationPointSize "GL_OES_tessellation_point_size" NEVER, 310, Own;
    OesTessellationShader "GL_OES_tessellation_shader" NEVER, 310, Own;
    OesTexture3d "GL_OES_texture_3D" NEVER, 100, Own;
    OesTextureBuffer "GL_OES_texture_buffer" NEVER, 310, Own;
    OesTextureCubeMapArray "GL_OES_texture_cube_map_array" NEVER, 310, Own;
    OesTextureStorageMultisample2dArray "GL_OES_texture_storage_multisample_2d_array" NEVER, 310, Own;
    OesVertexArrayObject "GL_OES_vertex_array_object" NEVER, 100, Api;
    OesViewportArray "GL_OES_viewport_array" NEVER, 310, Own;
    OvrMultiview "GL_OVR_multiview" 130, 300, Own;
    OvrMultiview2 "GL_OVR_multiview2" 130, 300, Own;
    WebglBlendFuncExtended "GL_WEBGL_blend_func_extended" NEVER, 100, As(Extension::ExtBlendFuncExtended);
    WebglClipCullDistance "GL_WEBGL_clip_cull_distance" NEVER, 300, As(Extension::AngleClipCullDistance);
    WebglDrawBuffers "GL_WEBGL_draw_buffers" NEVER, 100, As(Extension::ExtDrawBuffers);
    WebglDrawInstancedBaseVertexBaseInstance "GL_WEBGL_draw_instanced_base_vertex_base_instance" NEVER, 300, Api;
    WebglMultiDraw "GL_WEBGL_multi_draw" NEVER, 100, As(Extension::AngleMultiDraw);
    WebglProvokingVertex "GL_WEBGL_provoking_vertex" NEVER, 300, Api;
}
