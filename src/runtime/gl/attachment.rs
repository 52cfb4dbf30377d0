//! The images that a framebuffer has.

/// The image at an attachment point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment {
    /// Its format.
    pub format: AttachmentFormat,
    /// The texture and level that it belongs to, if any.
    pub texture: Option<(glow::Texture, u32)>,
    /// Whether all the texture's layers are attached.
    pub is_layered: bool,
    /// Its views, if it was attached by `glFramebufferTextureMultiviewOVR`, and otherwise 0.
    pub views: u32,
}

/// A format, as `glGetFramebufferAttachmentParameteriv` describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttachmentFormat {
    /// `GL_UNSIGNED_NORMALIZED`, `GL_SIGNED_NORMALIZED`, `GL_FLOAT`, `GL_INT` or `GL_UNSIGNED_INT`.
    pub component_type: u32,
    /// The bits of red, green, blue and alpha.
    pub colour_bits: [u8; 4],
    /// The bits of depth.
    pub depth_bits: u8,
    /// The bits of stencil.
    pub stencil_bits: u8,
    /// Whether its colour encoding is sRGB.
    pub is_srgb: bool,
}

impl AttachmentFormat {
    pub(crate) fn is_integer(self) -> bool {
        matches!(self.component_type, glow::INT | glow::UNSIGNED_INT)
    }

    /// The sized colour format with these components, if there is one.
    pub(crate) fn sized_colour(self) -> Option<u32> {
        use glow::*;
        let by_channels = match (self.component_type, self.colour_bits) {
            (_, [8, 8, 8, 0]) if self.is_srgb => return Some(SRGB8),
            (_, [8, 8, 8, 8]) if self.is_srgb => return Some(SRGB8_ALPHA8),
            _ if self.is_srgb => return None,
            (UNSIGNED_NORMALIZED, [5, 6, 5, 0]) => return Some(RGB565),
            (UNSIGNED_NORMALIZED, [4, 4, 4, 4]) => return Some(RGBA4),
            (UNSIGNED_NORMALIZED, [5, 5, 5, 1]) => return Some(RGB5_A1),
            (UNSIGNED_NORMALIZED, [10, 10, 10, 0]) => return Some(RGB10),
            (UNSIGNED_NORMALIZED, [10, 10, 10, 2]) => return Some(RGB10_A2),
            (UNSIGNED_INT, [10, 10, 10, 2]) => return Some(RGB10_A2UI),
            (FLOAT, [11, 11, 10, 0]) => return Some(R11F_G11F_B10F),
            (UNSIGNED_NORMALIZED, [1..=8, ..]) => [R8, RG8, RGB8, RGBA8],
            (UNSIGNED_NORMALIZED, [9..=16, ..]) => [R16, RG16, RGB16, RGBA16],
            (SIGNED_NORMALIZED, [8, ..]) => [R8_SNORM, RG8_SNORM, RGB8_SNORM, RGBA8_SNORM],
            (SIGNED_NORMALIZED, [16, ..]) => [R16_SNORM, RG16_SNORM, RGB16_SNORM, RGBA16_SNORM],
            (FLOAT, [16, ..]) => [R16F, RG16F, RGB16F, RGBA16F],
            (FLOAT, [32, ..]) => [R32F, RG32F, RGB32F, RGBA32F],
            (INT, [8, ..]) => [R8I, RG8I, RGB8I, RGBA8I],
            (INT, [16, ..]) => [R16I, RG16I, RGB16I, RGBA16I],
            (INT, [32, ..]) => [R32I, RG32I, RGB32I, RGBA32I],
            (UNSIGNED_INT, [8, ..]) => [R8UI, RG8UI, RGB8UI, RGBA8UI],
            (UNSIGNED_INT, [16, ..]) => [R16UI, RG16UI, RGB16UI, RGBA16UI],
            (UNSIGNED_INT, [32, ..]) => [R32UI, RG32UI, RGB32UI, RGBA32UI],
            _ => return None,
        };
        Some(by_channels[self.colour_bits.iter().rposition(|bits| *bits != 0)?])
    }

    /// The depth or stencil format with these components, and a format and type that can allocate it.
    pub(crate) fn sized_depth_stencil(self) -> Option<[u32; 3]> {
        use glow::*;
        Some(match (self.depth_bits, self.stencil_bits) {
            (16, 0) => [DEPTH_COMPONENT16, DEPTH_COMPONENT, UNSIGNED_SHORT],
            (24, 0) => [DEPTH_COMPONENT24, DEPTH_COMPONENT, UNSIGNED_INT],
            (32, 0) if self.component_type == FLOAT => [DEPTH_COMPONENT32F, DEPTH_COMPONENT, FLOAT],
            (32, 0) => [DEPTH_COMPONENT32, DEPTH_COMPONENT, UNSIGNED_INT],
            (24, 8) => [DEPTH24_STENCIL8, DEPTH_STENCIL, UNSIGNED_INT_24_8],
            (32, 8) => [DEPTH32F_STENCIL8, DEPTH_STENCIL, FLOAT_32_UNSIGNED_INT_24_8_REV],
            (0, 8) => [STENCIL_INDEX8, STENCIL_INDEX, UNSIGNED_BYTE],
            _ => return None,
        })
    }
}

/// Layers of a 2D array texture, one for each view.
#[derive(Clone, Copy, Debug)]
pub struct ViewAttachment {
    /// `GL_COLOR_ATTACHMENT0`, `GL_DEPTH_STENCIL_ATTACHMENT` and so on.
    pub point: u32,
    /// A `GL_TEXTURE_2D_ARRAY` texture. The polyfills take a multisampled one too.
    pub texture: glow::Texture,
    /// Its mipmap level.
    pub level: u32,
    /// The layer of view 0.
    pub base_layer: u32,
}

impl ViewAttachment {
    /// Level 0 of `texture`, from its first layer.
    pub fn new(point: u32, texture: glow::Texture) -> Self {
        Self { point, texture, level: 0, base_layer: 0 }
    }
}
