//! The parts of the API up to OpenGL 4.3 that a lesser context may lack, and what becomes of each when a version that
//! has it is provided. What concerns shaders is in the [feature table](super::Feature).

use super::{Caps, NEVER};
use crate::enum_set::named_rows;

/// What glfit does in the place of a part of the API that the driver lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// It supplies it, in this way and at this cost.
    Emulated(&'static str),
    /// It refuses this use of it.
    Refused(&'static str),
    /// It has nothing, so it provides no version that has this part.
    Needed,
}

struct Row {
    summary: &'static str,
    core: (u16, u16),
    extensions: &'static [&'static str],
    remedy: Remedy,
}

macro_rules! api_features {
    ($($row:ident $name:literal $summary:literal $desktop:expr, $es:expr, [$($extension:ident)*], $remedy:ident $($how:literal)?;)*) => {
        /// A part of the API up to OpenGL 4.3.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum ApiFeature {
            $(#[doc = $summary] $row,)*
        }
        named_rows!(ApiFeature, "API feature": $($row $name)*);

        const ROWS: &[Row] = &[$(Row {
            summary: $summary,
            core: ($desktop, $es),
            extensions: &[$(stringify!($extension)),*],
            remedy: Remedy::$remedy $(($how))?,
        }),*];
    };
}

impl ApiFeature {
    /// What it is, as a phrase that fits in a sentence.
    pub fn summary(self) -> &'static str {
        ROWS[self as usize].summary
    }

    /// What glfit does where the driver lacks it.
    pub fn remedy(self) -> Remedy {
        ROWS[self as usize].remedy
    }

    /// The extension of desktop OpenGL that stands for it, if there is one.
    #[cfg(feature = "intercept")]
    pub(crate) fn extension(self) -> Option<&'static str> {
        ROWS[self as usize].extensions.first().copied()
    }

    /// Whether desktop OpenGL has it only from 4.0 or later.
    #[doc(hidden)]
    pub fn is_of_gl_4(self) -> bool {
        ROWS[self as usize].core.0 >= 400
    }

    /// Whether the driver behind `caps` has it.
    pub fn is_in(self, caps: &Caps) -> bool {
        let Row { core: (desktop, es), extensions, .. } = ROWS[self as usize];
        caps.glsl().at_least(desktop, es) || extensions.iter().any(|it| caps.extension_names().contains(*it))
    }
}

// Columns: name, summary, core since (desktop, ES), the extensions that give it, and the remedy.
api_features! {
    // The rasteriser.
    DepthClamp "depth-clamp" "depth clamping" 150, NEVER, [GL_ARB_depth_clamp GL_NV_depth_clamp GL_EXT_depth_clamp],
        Emulated "The fragment shader writes the depth, so there is no early depth test.";

    PolygonMode "polygon-mode" "polygons drawn as lines or points" 110, NEVER, [],
        Emulated "The vertices are captured, and drawn again. Edges that clipping adds to a triangle aren't drawn.";
    PointState "point-state" "`glPointSize` and the origin of point sprites" 110, NEVER, [],
        Emulated "Points are drawn by a variant of the program.";
    Smoothing "smoothing" "smooth lines and polygons" 110, NEVER, [],
        Refused "`GL_LINE_SMOOTH` and `GL_POLYGON_SMOOTH` can't be enabled.";
    MultisampleSwitches "multisample-switches" "the switches of multisampling" 110, NEVER, [GL_EXT_multisample_compatibility],
        Refused "With a multisampled framebuffer, `GL_MULTISAMPLE` must stay on and `GL_SAMPLE_ALPHA_TO_ONE` off.";
    SampleMasks "sample-masks" "the sample mask, and the positions of samples" 150, 310, [GL_ARB_texture_multisample],
        Refused "A draw can't mask samples out, and their positions can't be asked for.";

    // Vertices.
    RestartIndex "restart-index" "any restart index" 140, NEVER, [],
        Emulated "The largest index of the type is free. With another, each draw's indices are rewritten.";
    BgraArrays "bgra-arrays" "vertex arrays in BGRA order" 150, NEVER, [GL_ARB_vertex_array_bgra GL_EXT_vertex_array_bgra],
        Emulated "A variant of the program swaps the components.";
    DoubleArrays "double-arrays" "vertex arrays of doubles" 110, NEVER, [],
        Emulated "Each draw reads its vertices back and converts them.";
    PackedAttributes "packed-attributes" "attributes of 10, 10, 10 and 2 bits" 330, 300, [GL_ARB_vertex_type_2_10_10_10_rev],
        Emulated "Each draw reads its vertices back and converts them.";
    Divisors "divisors" "attribute divisors" 330, 300, [GL_ARB_instanced_arrays],
        Emulated "Each instance is a draw of its own, and its attributes are read back.";

    // Framebuffers.
    IndexedMasks "indexed-masks" "a colour mask and a blend switch for each draw buffer" 130, 320,
        [GL_OES_draw_buffers_indexed GL_EXT_draw_buffers_indexed],
        Emulated "A pass for each group of buffers that agree, with a copy of the depth buffer if the draw writes that.";
    SrgbSwitch "srgb-switch" "`GL_FRAMEBUFFER_SRGB`" 130, NEVER, [GL_EXT_sRGB_write_control],
        Emulated "The fragment shader undoes the encoding. To blend, it reads the destination.";
    LogicOp "logic-op" "logical operations" 110, NEVER, [],
        Emulated "The fragment shader reads the destination.";
    FrontBuffer "front-buffer" "the front buffer of a double-buffered window" 110, NEVER, [],
        Refused "It can't be drawn to or read.";
    MultisampleBlits "multisample-blits" "blits to multisampled framebuffers" 130, NEVER, [],
        Refused "The source must have one sample, unless its colours go to the window. Stencil can't be copied.";

    // Queries.
    SampleCounts "sample-counts" "occlusion queries that count" 110, NEVER, [],
        Emulated "Each draw waits for the GPU, and is made again to a counting target, which is read back when the query ends.";
    AnySamples "any-samples" "`GL_ANY_SAMPLES_PASSED`" 330, 300, [GL_ARB_occlusion_query2],
        Emulated "A count is taken; it costs nothing.";
    ConditionalRendering "conditional-rendering" "conditional rendering" 130, NEVER, [],
        Emulated "The processor reads the query's result, and waits for it if the mode says to.";
    TimerQueries "timer-queries" "timer queries" 330, NEVER, [GL_ARB_timer_query GL_EXT_disjoint_timer_query],
        Emulated "Each waits for the GPU, and reads the processor's clock.";
    Fences "fences" "sync objects" 150, 300, [GL_ARB_sync],
        Emulated "Making one waits for the GPU.";

    // Textures.
    PixelFormats "pixel-formats" "pixels of every format and type, and `glGetTexImage`" 110, NEVER, [],
        Emulated "A transfer that the driver doesn't take is converted on the processor, which waits for a pixel buffer.";
    DepthReads "depth-reads" "reading depth, stencil and formats that can't be rendered to" 110, NEVER, [],
        Emulated "They are drawn to a colour buffer first, which is refused while an occlusion query is active.";
    Norm16 "norm16" "16-bit normalised formats" 110, NEVER, [GL_EXT_texture_norm16],
        Emulated "They are stored as 32-bit floats, which the driver's own buffer textures can't do.";
    FloatTargets "float-targets" "rendering to floats" 130, 320, [GL_EXT_color_buffer_float],
        Refused "Such a renderbuffer is refused, and a framebuffer with such a texture is unsupported.";
    HalfFloatTargets "half-float-targets" "rendering to 16-bit floats" 130, 320,
        [GL_EXT_color_buffer_float GL_EXT_color_buffer_half_float],
        Refused "Such a renderbuffer is refused, and a framebuffer with such a texture is unsupported.";
    SignedTargets "signed-targets" "rendering to signed normalised formats" 140, NEVER, [GL_EXT_render_snorm],
        Refused "Such a renderbuffer is refused, and a framebuffer with such a texture is unsupported, as OpenGL allows.";
    Rgtc "rgtc" "RGTC compression" 130, NEVER, [GL_EXT_texture_compression_rgtc],
        Emulated "Blocks are decoded as they are given, and take three times the memory.";
    CompressedReads "compressed-reads" "`glGetCompressedTexImage`" 110, NEVER, [],
        Emulated "RGTC's blocks are kept in memory for it. S3TC's are refused.";
    MultisampleTextures "multisample-textures" "multisample textures" 150, 320,
        [GL_ARB_texture_multisample GL_OES_texture_storage_multisample_2d_array],
        Emulated "OpenGL ES then has one sample, or more in a 2D texture that no shader reads. OpenGL 3.1 has none.";
    TextureTargets "texture-targets" "1D and rectangle textures" 140, NEVER, [],
        Emulated "They are 2D textures, bound for the length of each draw that samples them.";
    BufferTextures "buffer-textures" "buffer textures" 140, 320, [GL_EXT_texture_buffer GL_OES_texture_buffer],
        Emulated "The GPU copies the buffer to a 2D texture at the first draw after each write.";
    LodBias "lod-bias" "`GL_TEXTURE_LOD_BIAS`" 110, NEVER, [], Emulated "A variant of the program adds it.";
    CubeSeams "cube-seams" "cube maps that aren't seamless" 110, NEVER, [],
        Emulated "A variant of the program clamps to the edges of the face, with a sample for each level.";
    DepthFiltering "depth-filtering" "filtering of depths without a comparison" 110, NEVER, [],
        Emulated "A variant of the program filters, with a sample for each texel.";
    SamplerObjects "sampler-objects" "sampler objects" 330, 300, [GL_ARB_sampler_objects],
        Emulated "Each draw lends their state to the textures, and is refused if one texture would need two states.";
    Swizzles "swizzles" "texture swizzles" 330, 300, [GL_ARB_texture_swizzle GL_EXT_texture_swizzle],
        Emulated "A variant of the program applies them.";
    SeamlessCubes "seamless-cubes" "seamless cube maps" 150, 300, [GL_ARB_seamless_cube_map],
        Refused "`GL_TEXTURE_CUBE_MAP_SEAMLESS` can't be enabled.";
    Rgb10A2ui "rgb10-a2ui" "`GL_RGB10_A2UI`" 330, 300, [GL_ARB_texture_rgb10_a2ui], Refused "No image can have that format.";
    FloatFiltering "float-filtering" "filtering of 32-bit floats" 130, NEVER, [GL_OES_texture_float_linear],
        Emulated "A variant of the program filters, with a sample for each texel.";
    BorderClamp "border-clamp" "`GL_CLAMP_TO_BORDER`" 110, 320, [GL_EXT_texture_border_clamp GL_OES_texture_border_clamp],
        Emulated "A variant of the program mixes the border in, with a sample for each level.";

    // OpenGL 4.0 to 4.3, which are provided on desktop drivers of 3.3 or later.
    IndexedBlending "blend-functions" "a blend function for each draw buffer" 400, 320, [GL_ARB_draw_buffers_blend],
        Emulated "A pass for each function. Several are refused in a draw that writes depth or stencil, or that a query counts.";
    SampleShading "sample-shading" "shading of each sample" 400, 320, [GL_ARB_sample_shading],
        Refused "`GL_SAMPLE_SHADING` can't ask for several samples of a multisampled framebuffer.";
    FeedbackStreams "feedback-streams" "several vertex streams" 400, NEVER, [GL_ARB_transform_feedback3],
        Refused "`GL_MAX_VERTEX_STREAMS` is 1, and `gl_NextBuffer` and `gl_SkipComponents` don't link.";
    Viewports "viewports" "several viewports" 410, NEVER, [GL_ARB_viewport_array], Refused "`GL_MAX_VIEWPORTS` is 1.";
    InstancedFeedbackDraws "instanced-feedback-draws" "instanced draws of a capture" 420, NEVER,
        [GL_ARB_transform_feedback_instanced], Refused "Such a draw can have only one instance.";
    Bptc "bptc" "BPTC compression" 420, NEVER, [GL_ARB_texture_compression_bptc], Refused "No image can have such a format.";
    CopyImage "copy-image" "`glCopyImageSubData`" 430, 320, [GL_ARB_copy_image],
        Emulated "A blit; or where that may change bits, a wait for the GPU. Renderbuffers and multisample textures can't change format.";
    BufferTextureRanges "buffer-texture-ranges" "buffer textures of part of a buffer" 430, 320, [GL_ARB_texture_buffer_range],
        Refused "The range must be the whole buffer.";
    TextureViews "texture-views" "texture views" 430, NEVER, [GL_ARB_texture_view], Refused "None can be made.";
    StencilTexturing "stencil-textures" "sampling of stencil values" 430, 310, [GL_ARB_stencil_texturing],
        Refused "A texture with depth and stencil is sampled for its depth.";
    EmptyFramebuffers "empty-framebuffers" "framebuffers without attachments" 430, 310, [GL_ARB_framebuffer_no_attachments],
        Refused "A framebuffer needs an attachment.";
    FeedbackObjects "feedback-objects" "transform feedback objects" 400, NEVER, [GL_ARB_transform_feedback2], Needed;
    RgbBufferTextures "rgb-buffer-textures" "buffer textures of three words" 400, NEVER, [GL_ARB_texture_buffer_object_rgb32], Needed;
    Es2Calls "es2-calls" "the calls of OpenGL ES 2.0" 410, NEVER, [GL_ARB_ES2_compatibility], Needed;
    ProgramBinaries "program-binaries" "program binaries" 410, NEVER, [GL_ARB_get_program_binary], Needed;
    Pipelines "pipelines" "program pipelines" 410, NEVER, [GL_ARB_separate_shader_objects], Needed;
    BlockPixelStorage "block-pixel-storage" "storage modes for compressed images" 420, NEVER,
        [GL_ARB_compressed_texture_pixel_storage], Needed;
    AlignedMappings "aligned-mappings" "aligned mappings" 420, NEVER, [GL_ARB_map_buffer_alignment], Needed;
    SampleCountQueries "sample-count-queries" "queries of a format's samples" 420, NEVER, [GL_ARB_internalformat_query], Needed;
    TextureStorage "texture-storage" "immutable textures" 420, NEVER, [GL_ARB_texture_storage], Needed;
    BufferClears "buffer-clears" "`glClearBufferData`" 430, NEVER, [GL_ARB_clear_buffer_object], Needed;
    DebugOutput "debug-output" "debug output" 430, NEVER, [GL_KHR_debug], Needed;
    Es3Calls "es3-calls" "the calls and formats of OpenGL ES 3.0" 430, NEVER, [GL_ARB_ES3_compatibility], Needed;
    FormatQueries "format-queries" "all queries of a format" 430, NEVER, [GL_ARB_internalformat_query2], Needed;
    InterfaceQueries "interface-queries" "program interface queries" 430, NEVER, [GL_ARB_program_interface_query], Needed;
    Invalidation "invalidation" "`glInvalidate*`" 430, NEVER, [GL_ARB_invalidate_subdata], Needed;
    MultisampleStorage "multisample-storage" "immutable multisample textures" 430, NEVER, [GL_ARB_texture_storage_multisample], Needed;
    VertexBindings "vertex-bindings" "vertex attribute bindings" 430, NEVER, [GL_ARB_vertex_attrib_binding], Needed;
}
