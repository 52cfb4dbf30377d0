//! The texture and render formats of a context, found by trying each.

use super::{ContextError, Headless};
use glow::HasContext;
use serde::{Deserialize, Serialize};

/// What a context can do with one format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Format {
    /// Its name in GL, without `GL_` or `GL_COMPRESSED_`.
    pub name: String,
    /// Whether a 2D texture can have it.
    pub texture: bool,
    /// Whether such a texture can be sampled with `GL_LINEAR`.
    pub filter: bool,
    /// Whether a framebuffer with such a texture is complete.
    pub render: bool,
    /// The most samples that a renderbuffer can have, or 0 if it has none or the context doesn't say.
    pub samples: u32,
}

/// A sized format, with a layout and a type in which pixels can be given for it.
struct Plain(&'static str, u32, u32, u32);

macro_rules! plain {
    ($($ty:ident: $($name:ident $layout:ident),*;)*) => {
        &[$($(Plain(stringify!($name), glow::$name, glow::$layout, glow::$ty),)*)*]
    };
}

const PLAIN: &[Plain] = plain! {
    UNSIGNED_BYTE: R8 RED, RG8 RG, RGB8 RGB, RGBA8 RGBA, SRGB8 RGB, SRGB8_ALPHA8 RGBA;
    BYTE: R8_SNORM RED, RG8_SNORM RG, RGBA8_SNORM RGBA;
    UNSIGNED_SHORT: R16 RED, RG16 RG, RGBA16 RGBA;
    SHORT: R16_SNORM RED, RG16_SNORM RG, RGBA16_SNORM RGBA;
    UNSIGNED_SHORT_5_6_5: RGB565 RGB;
    UNSIGNED_SHORT_4_4_4_4: RGBA4 RGBA;
    UNSIGNED_SHORT_5_5_5_1: RGB5_A1 RGBA;
    UNSIGNED_INT_2_10_10_10_REV: RGB10_A2 RGBA, RGB10_A2UI RGBA_INTEGER;
    UNSIGNED_INT_10F_11F_11F_REV: R11F_G11F_B10F RGB;
    UNSIGNED_INT_5_9_9_9_REV: RGB9_E5 RGB;
    HALF_FLOAT: R16F RED, RG16F RG, RGB16F RGB, RGBA16F RGBA;
    FLOAT: R32F RED, RG32F RG, RGB32F RGB, RGBA32F RGBA;
    UNSIGNED_BYTE: R8UI RED_INTEGER, RG8UI RG_INTEGER, RGBA8UI RGBA_INTEGER;
    BYTE: R8I RED_INTEGER, RG8I RG_INTEGER, RGBA8I RGBA_INTEGER;
    UNSIGNED_SHORT: R16UI RED_INTEGER, RG16UI RG_INTEGER, RGBA16UI RGBA_INTEGER;
    SHORT: R16I RED_INTEGER, RG16I RG_INTEGER, RGBA16I RGBA_INTEGER;
    UNSIGNED_INT: R32UI RED_INTEGER, RG32UI RG_INTEGER, RGBA32UI RGBA_INTEGER;
    INT: R32I RED_INTEGER, RG32I RG_INTEGER, RGBA32I RGBA_INTEGER;
    UNSIGNED_SHORT: DEPTH_COMPONENT16 DEPTH_COMPONENT;
    UNSIGNED_INT: DEPTH_COMPONENT24 DEPTH_COMPONENT;
    FLOAT: DEPTH_COMPONENT32F DEPTH_COMPONENT;
    UNSIGNED_INT_24_8: DEPTH24_STENCIL8 DEPTH_STENCIL;
    FLOAT_32_UNSIGNED_INT_24_8_REV: DEPTH32F_STENCIL8 DEPTH_STENCIL;
    UNSIGNED_BYTE: STENCIL_INDEX8 STENCIL_INDEX;
};

/// The side of the textures that are tried.
const SIDE: i32 = 8;

/// One format of each family, with the bytes of a texture whose sides are [`SIDE`].
const COMPRESSED: &[(&str, u32, usize)] = &[
    ("RGB_S3TC_DXT1", 0x83F0, 32),
    ("RGBA_S3TC_DXT5", 0x83F3, 64),
    ("RED_RGTC1", 0x8DBB, 32),
    ("RG_RGTC2", 0x8DBD, 64),
    ("RGBA_BPTC_UNORM", 0x8E8C, 64),
    ("RGB_BPTC_UNSIGNED_FLOAT", 0x8E8F, 64),
    ("ETC1_RGB8", 0x8D64, 32),
    ("RGB8_ETC2", 0x9274, 32),
    ("RGBA8_ETC2_EAC", 0x9278, 64),
    ("RGBA_ASTC_4x4", 0x93B0, 64),
    ("RGBA_PVRTC_4BPPV1", 0x8C02, 32),
];

// OpenGL ES 2.0's extensions have numbers of their own.
const HALF_FLOAT_OES: u32 = 0x8D61;
const SRGB_ALPHA_EXT: u32 = 0x8C42;

impl Headless {
    /// Tries the common formats on the driver itself, whatever is hidden. It makes this context
    /// current, and leaves no texture or framebuffer bound.
    #[doc(hidden)]
    pub fn formats(&self) -> Result<Vec<Format>, ContextError> {
        self.make_current()?;
        let plain = PLAIN.iter().map(|format| self.try_plain(format));
        Ok(plain.chain(COMPRESSED.iter().map(|format| self.try_compressed(*format))).collect())
    }

    /// Whether `calls` raise no error.
    fn accepts(&self, calls: impl FnOnce()) -> bool {
        // SAFETY: `formats` has made the context current.
        let is_clean = || unsafe { self.gl.get_error() } == glow::NO_ERROR;
        is_clean();
        calls();
        is_clean()
    }

    fn with_texture<T>(&self, trial: impl FnOnce(Option<glow::Texture>) -> T) -> T {
        // SAFETY: `formats` has made the context current.
        unsafe {
            let texture = self.gl.create_texture().ok();
            self.gl.bind_texture(glow::TEXTURE_2D, texture);
            self.gl.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
            self.gl.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
            let result = trial(texture);
            texture.inspect(|texture| self.gl.delete_texture(*texture));
            result
        }
    }

    fn try_compressed(&self, (name, internal, size): (&str, u32, usize)) -> Format {
        // SAFETY: the context is current, and the call is given all the bytes that it is told of.
        let upload = || unsafe {
            let (target, bytes) = (glow::TEXTURE_2D, vec![0; size]);
            self.gl.compressed_tex_image_2d(target, 0, internal as i32, SIDE, SIDE, 0, size as i32, &bytes);
        };
        let texture = self.with_texture(|_| self.accepts(upload));
        Format { name: name.to_owned(), texture, filter: texture, ..Format::default() }
    }

    fn try_plain(&self, &Plain(name, sized, layout, ty): &Plain) -> Format {
        let (internal, layout, given) = match (sized, ty) {
            _ if self.probed.glsl().at_least(0, 300) => (sized, layout, ty),
            (glow::SRGB8, _) => (glow::SRGB, glow::SRGB, ty),
            (glow::SRGB8_ALPHA8, _) => (SRGB_ALPHA_EXT, SRGB_ALPHA_EXT, ty),
            (_, glow::HALF_FLOAT) => (layout, layout, HALF_FLOAT_OES),
            _ => (layout, layout, ty),
        };
        // SAFETY: the context is current, and the call reads no pixels.
        let allocate = || unsafe {
            let none = glow::PixelUnpackData::Slice(None);
            self.gl.tex_image_2d(glow::TEXTURE_2D, 0, internal as i32, SIDE, SIDE, 0, layout, given, none);
        };
        let mut format = Format { name: name.to_owned(), ..Format::default() };
        self.with_texture(|texture| {
            format.texture = self.accepts(allocate);
            format.render = format.texture && self.is_complete_with(texture, layout);
        });
        format.filter = format.texture && self.filters(layout, ty);
        if format.render && self.offers(420, 300, "GL_ARB_internalformat_query") {
            let mut most = [0];
            // SAFETY: the context is current and has the query, which lists the greatest count first.
            self.accepts(|| unsafe {
                self.gl.get_internal_format_i32_slice(glow::RENDERBUFFER, sized, glow::SAMPLES, &mut most)
            });
            format.samples = if most[0] > 1 { most[0] as u32 } else { 0 };
        }
        format
    }

    fn is_complete_with(&self, texture: Option<glow::Texture>, layout: u32) -> bool {
        let points: &[u32] = match layout {
            glow::DEPTH_COMPONENT => &[glow::DEPTH_ATTACHMENT],
            glow::STENCIL_INDEX => &[glow::STENCIL_ATTACHMENT],
            glow::DEPTH_STENCIL => &[glow::DEPTH_ATTACHMENT, glow::STENCIL_ATTACHMENT],
            _ => &[glow::COLOR_ATTACHMENT0],
        };
        if !self.offers(130, 100, "GL_ARB_framebuffer_object") {
            return false;
        }
        // SAFETY: the context is current, and has framebuffer objects.
        unsafe {
            let Ok(framebuffer) = self.gl.create_framebuffer() else { return false };
            self.gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
            for point in points {
                self.gl.framebuffer_texture_2d(glow::FRAMEBUFFER, *point, glow::TEXTURE_2D, texture, 0);
            }
            // Before OpenGL 4.1, a buffer that is drawn or read must be there.
            if !self.probed.glsl().es && points != [glow::COLOR_ATTACHMENT0] {
                self.gl.draw_buffer(glow::NONE);
                self.gl.read_buffer(glow::NONE);
            }
            let status = self.gl.check_framebuffer_status(glow::FRAMEBUFFER);
            self.gl.delete_framebuffer(framebuffer);
            status == glow::FRAMEBUFFER_COMPLETE
        }
    }

    /// Few contexts have a query for this, so it is by the specifications' rules.
    fn filters(&self, layout: u32, ty: u32) -> bool {
        match (layout, ty) {
            (glow::RED_INTEGER | glow::RG_INTEGER | glow::RGBA_INTEGER | glow::STENCIL_INDEX, _) => false,
            (glow::DEPTH_COMPONENT | glow::DEPTH_STENCIL, _) => !self.probed.glsl().es,
            (_, glow::FLOAT) => self.offers(0, crate::caps::NEVER, "GL_OES_texture_float_linear"),
            (_, glow::HALF_FLOAT) => self.offers(0, 300, "GL_OES_texture_half_float_linear"),
            _ => true,
        }
    }
}
