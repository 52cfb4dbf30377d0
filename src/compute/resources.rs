//! The memory and textures that a dispatch works on.

use super::TexelFormat;
use std::ops::Range;

/// What is bound for a dispatch. The lists of bindings follow those of the [`Interface`](super::Interface).
///
/// Where one has `None`, or is too short, loads give zero and stores are dropped. Such a sampler gives (0, 0, 0, 1), as an
/// incomplete texture does.
#[derive(Debug, Default)]
pub struct Resources<'a> {
    /// The values of the uniforms outside blocks, laid out as [`UniformUse`](super::UniformUse) says.
    pub uniforms: &'a [u32],
    /// The contents of each buffer, and of each texture level that is bound as an image. Bindings refer to these by index,
    /// so any number may overlap in one.
    pub memory: Vec<&'a mut [u32]>,
    /// The blocks and atomic counters.
    pub buffers: Vec<Option<BufferBinding>>,
    /// The images.
    pub images: Vec<Option<ImageBinding>>,
    /// The samplers.
    pub samplers: Vec<Option<SamplerBinding<'a>>>,
}

/// A range of a buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BufferBinding {
    /// An index into [`Resources::memory`].
    pub memory: usize,
    /// The words that are bound. Any past the end of the memory are left out.
    pub words: Range<usize>,
}

/// The texels of an image unit: samples, then columns, rows and layers, with no padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageBinding {
    /// An index into [`Resources::memory`].
    pub memory: usize,
    /// The bytes before the first texel, such as those of earlier layers: a multiple of the texel's size, or of 4.
    pub offset: usize,
    /// As [`Level::size`].
    pub size: [u32; 3],
    /// The samples in each texel: 1 unless it is multisampled.
    pub samples: u32,
    /// The format given to `glBindImageTexture`, as which the bytes are read.
    pub format: TexelFormat,
}

/// A texture unit.
#[derive(Clone, Copy, Debug)]
pub struct SamplerBinding<'a> {
    /// Its texture, which is complete.
    pub texture: &'a Texture,
    /// How that is sampled.
    pub state: SamplerState,
}

/// A texture for sampling.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// The format of the words, which needn't be the texture's own: `Rgba32f`, `Rgba32i` or `Rgba32ui` can hold what
    /// `glReadPixels` gives for any. Depth is in red, and sRGB has been decoded.
    pub format: TexelFormat,
    /// Whether it holds fixed-point depth, so that a reference value is clamped to [0, 1] (OpenGL 4.6, section 8.23.1).
    pub is_fixed_point_depth: bool,
    /// The samples in each texel: 1 unless it is multisampled.
    pub samples: u32,
    /// The base level, and each after it up to the greatest that is in effect.
    pub levels: Vec<Level>,
}

impl Texture {
    /// A texture that is not multisampled, and whose texels mean what `format` says.
    pub fn new(format: TexelFormat, levels: Vec<Level>) -> Self {
        Self { format, is_fixed_point_depth: false, samples: 1, levels }
    }
}

/// One level of a texture.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// Width, height and depth, each at least 1. As in GL, a 1D array's layers are its height, and any other array's its
    /// depth. A cube map has six layers for each cube.
    pub size: [u32; 3],
    /// Samples, then columns, rows and layers, with no padding. Texels that are missing read as zero.
    pub words: Vec<u32>,
}

/// The parameters of a texture or a sampler object, with GL's enumerants. The default has GL's initial values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SamplerState {
    /// `GL_TEXTURE_MIN_FILTER`
    pub min_filter: u32,
    /// `GL_TEXTURE_MAG_FILTER`
    pub mag_filter: u32,
    /// `GL_TEXTURE_WRAP_S`, `_T` and `_R`.
    pub wrap: [u32; 3],
    /// `GL_TEXTURE_COMPARE_FUNC`, if the compare mode is on.
    pub compare: Option<u32>,
    /// `GL_TEXTURE_SWIZZLE_RGBA`
    pub swizzle: [u32; 4],
    /// The bits of the border's floats or integers, with 0 or 1 for the components that the texture lacks.
    pub border: [u32; 4],
    /// `GL_TEXTURE_MIN_LOD`
    pub min_lod: f32,
    /// `GL_TEXTURE_MAX_LOD`
    pub max_lod: f32,
    /// `GL_TEXTURE_LOD_BIAS`
    pub lod_bias: f32,
    /// Whether a cube map is filtered across its edges, as it always is in OpenGL ES 3.
    pub is_seamless: bool,
}

impl Default for SamplerState {
    fn default() -> Self {
        Self {
            min_filter: glow::NEAREST_MIPMAP_LINEAR,
            mag_filter: glow::LINEAR,
            wrap: [glow::REPEAT; 3],
            compare: None,
            swizzle: [glow::RED, glow::GREEN, glow::BLUE, glow::ALPHA],
            border: [0; 4],
            min_lod: -1000.0,
            max_lod: 1000.0,
            lod_bias: 0.0,
            is_seamless: false,
        }
    }
}
