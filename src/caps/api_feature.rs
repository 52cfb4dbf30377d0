//! The parts of OpenGL 3.3's API that a lesser context may lack, and what becomes of each when that version is
//! provided. What concerns shaders is in the [feature table](super::Feature).

use super::{Caps, NEVER};
use crate::enum_set::named_rows;

/// What glfit does in the place of a part of the API that the driver lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// It supplies it, in this way and at this cost.
    Emulated(&'static str),
    /// It refuses this use of it.
    Refused(&'static str),
}

struct Row {
    summary: &'static str,
    core: (u16, u16),
    extensions: &'static [&'static str],
    remedy: Remedy,
}

macro_rules! api_features {
    ($($row:ident $name:literal $summary:literal $desktop:expr, $es:expr, [$($extension:ident)*], $remedy:ident $how:literal;)*) => {
        /// A part of OpenGL 3.3's API.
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
            remedy: Remedy::$remedy($how),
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

    // Queries.
    TimerQueries "timer-queries" "timer queries" 330, NEVER, [GL_ARB_timer_query GL_EXT_disjoint_timer_query],
        Emulated "Each waits for the GPU, and reads the processor's clock.";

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
        Emulated "The limit is one sample. A 2D texture of more can be drawn to and blitted, but not sampled.";
    TextureTargets "texture-targets" "1D and rectangle textures" 140, NEVER, [],
        Emulated "They are 2D textures, bound for the length of each draw that samples them.";
    BufferTextures "buffer-textures" "buffer textures" 140, 320, [GL_EXT_texture_buffer GL_OES_texture_buffer],
        Emulated "The GPU copies the buffer to a 2D texture at the first draw after each write.";
    LodBias "lod-bias" "`GL_TEXTURE_LOD_BIAS`" 110, NEVER, [], Emulated "A variant of the program adds it.";
    CubeSeams "cube-seams" "cube maps that aren't seamless" 110, NEVER, [],
        Emulated "A variant of the program clamps to the edges of the face, with a sample for each level.";
    DepthFiltering "depth-filtering" "filtering of depths without a comparison" 110, NEVER, [],
        Emulated "A variant of the program filters, with a sample for each texel.";
    FloatFiltering "float-filtering" "filtering of 32-bit floats" 130, NEVER, [GL_OES_texture_float_linear],
        Emulated "A variant of the program filters, with a sample for each texel.";
    BorderClamp "border-clamp" "`GL_CLAMP_TO_BORDER`" 110, 320, [GL_EXT_texture_border_clamp GL_OES_texture_border_clamp],
        Emulated "A variant of the program mixes the border in, with a sample for each level.";
}
