//! What is attached to the framebuffer being drawn to.

use crate::Feature;
use crate::caps::{Limit, NEVER};
use crate::runtime::Driver;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::calls::ExtraCalls;
use glow::HasContext;

const NUM_VIEWS_OVR: u32 = 0x9630;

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

impl Attachment {
    /// Asks the driver about `point` of the draw framebuffer.
    pub(crate) fn query(driver: &Driver, point: u32) -> Option<Self> {
        let gl = &driver.gl;
        if !driver.has(Feature::FramebufferBlit) {
            // Before OpenGL 3.0 and ES 3.0, only the framebuffer as a whole tells its bits.
            let names = [glow::RED_BITS, glow::GREEN_BITS, glow::BLUE_BITS, glow::ALPHA_BITS];
            // SAFETY: a driver's context is current.
            let colour_bits = names.map(|name| unsafe { gl.get_parameter_i32(name) } as u8);
            let component_type = if colour_bits[0] < 16 { glow::UNSIGNED_NORMALIZED } else { glow::FLOAT };
            // SAFETY: as above. The extension has the query for any image in a framebuffer object.
            let is_srgb = driver.lists("GL_EXT_sRGB")
                && colour_bits != [0; 4]
                && driver.bound::<glow::Framebuffer>(glow::FRAMEBUFFER_BINDING).is_some()
                && unsafe {
                    let get = |name| {
                        gl.get_framebuffer_attachment_parameter_i32(glow::FRAMEBUFFER, point, name) as u32
                    };
                    get(glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != glow::NONE
                        && get(glow::FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == glow::SRGB
                };
            let format =
                AttachmentFormat { component_type, colour_bits, depth_bits: 0, stencil_bits: 0, is_srgb };
            return (colour_bits != [0; 4]).then_some(Self {
                format,
                texture: None,
                is_layered: false,
                views: 0,
            });
        }
        // SAFETY: a driver's context is current, and each name is asked only of the objects that have it.
        let get = |name| unsafe {
            gl.get_framebuffer_attachment_parameter_i32(glow::DRAW_FRAMEBUFFER, point, name)
        } as u32;
        let object = Some(get(glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)).filter(|ty| *ty != glow::NONE)?;
        let colours = [
            glow::FRAMEBUFFER_ATTACHMENT_RED_SIZE,
            glow::FRAMEBUFFER_ATTACHMENT_GREEN_SIZE,
            glow::FRAMEBUFFER_ATTACHMENT_BLUE_SIZE,
            glow::FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE,
        ];
        let format = AttachmentFormat {
            component_type: get(glow::FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE),
            colour_bits: colours.map(|name| get(name) as u8),
            depth_bits: get(glow::FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE) as u8,
            stencil_bits: get(glow::FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) as u8,
            is_srgb: get(glow::FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == glow::SRGB,
        };
        if object != glow::TEXTURE {
            return Some(Self { format, texture: None, is_layered: false, views: 0 });
        }
        // SAFETY: a driver's context is current, and a texture is attached.
        let texture = unsafe { driver.calls.attached_texture(gl, point) };
        Some(Self {
            format,
            texture: texture.map(|texture| (texture, get(glow::FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL))),
            is_layered: driver.has(Feature::Geometry) && get(glow::FRAMEBUFFER_ATTACHMENT_LAYERED) != 0,
            views: if driver.has(Feature::Multiview) { get(NUM_VIEWS_OVR) } else { 0 },
        })
    }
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

/// A colour buffer that the draw writes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ColourBuffer {
    /// What `glReadBuffer` calls it.
    pub name: u32,
    pub attachment: Attachment,
}

impl Job<'_> {
    /// Where draw buffer `index` goes, if anywhere.
    pub fn colour_buffer(&self, index: u32) -> Option<ColourBuffer> {
        let name = match index {
            _ if self.driver.has(Feature::DrawBuffers) => self.integer(glow::DRAW_BUFFER0 + index),
            0 => glow::COLOR_ATTACHMENT0,
            _ => glow::NONE,
        };
        let name = match name {
            glow::NONE => return None,
            glow::BACK if !self.driver.caps.glsl().es => glow::BACK_LEFT,
            glow::FRONT | glow::LEFT | glow::FRONT_AND_BACK => glow::FRONT_LEFT,
            glow::RIGHT => glow::FRONT_RIGHT,
            name => name,
        };
        Some(ColourBuffer { name, attachment: self.state.attachment(self.driver, name)? })
    }

    /// Whether the draw writes any colour buffer but the first.
    pub fn has_several_colour_buffers(&self) -> bool {
        (1..self.driver.caps.limit(Limit::MaxDrawBuffers) as u32)
            .any(|index| self.colour_buffer(index).is_some())
    }

    pub fn is_multisampled(&self) -> bool {
        self.integer(glow::SAMPLE_BUFFERS) != 0
    }

    /// Whether the app can turn sRGB encoding off.
    pub fn has_srgb_switch(&self) -> bool {
        self.driver.at_least(130, NEVER) || self.driver.lists("GL_EXT_sRGB_write_control")
    }

    /// Whether blending would decode `format` from sRGB.
    pub fn decodes(&self, format: AttachmentFormat) -> bool {
        format.is_srgb && (!self.has_srgb_switch() || self.enabled(glow::FRAMEBUFFER_SRGB))
    }
}
