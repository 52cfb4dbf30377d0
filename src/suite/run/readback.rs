//! Reads pixels back.

use super::{Done, Runner, fail};
use crate::reflection::Scalar;
use crate::suite::format::command::Channels;
use crate::suite::format::names::Class;
use crate::suite::format::values::{Number, size_of};
use glow::HasContext;

/// A rectangle of pixels, bottom row first.
pub struct Pixels {
    pub bytes: Vec<u8>,
    pub scalar: Scalar,
    pub components: usize,
    /// The stored value that stands for 1.0, where values are normalised.
    pub one: Option<f64>,
}

impl Pixels {
    /// The bytes of one pixel.
    pub fn stride(&self) -> usize {
        self.components * size_of(self.scalar)
    }

    pub fn components_of<'a>(&'a self, pixel: &'a [u8]) -> impl Iterator<Item = Number> + 'a {
        pixel.chunks(size_of(self.scalar)).map(|bytes| {
            let number = Number::read(self.scalar, bytes);
            self.one.map_or(number, |one| Number::Float(number.to_f64() / one))
        })
    }
}

impl Runner<'_> {
    /// Reads `[x, y, width, height]`, which must be inside the framebuffer bound for reading.
    pub(super) fn read_pixels(&self, channels: Channels, rect: [u32; 4]) -> Done<Pixels> {
        let source = self.framebuffers.read();
        let colour = source.formats.first();
        let (format, scalar, components, one) =
            match (channels, colour.map(|format| (format.class, format.scalar))) {
                (Channels::Depth, _) => (glow::DEPTH_COMPONENT, Scalar::U32, 1, Some(u32::MAX.into())),
                (Channels::Stencil, _) => (glow::STENCIL_INDEX, Scalar::U8, 1, None),
                (_, None) => return fail("the framebuffer has no colour attachment"),
                (Channels::Colour(Scalar::I32), Some((Class::Int, _))) => {
                    (glow::RGBA_INTEGER, Scalar::I32, 4, None)
                }
                (Channels::Colour(Scalar::U32), Some((Class::Uint, _))) => {
                    (glow::RGBA_INTEGER, Scalar::U32, 4, None)
                }
                (_, Some((Class::Int, _))) => {
                    return fail("the framebuffer holds signed integers: probe it with `rgba int`");
                }
                (_, Some((Class::Uint, _))) => {
                    return fail("the framebuffer holds unsigned integers: probe it with `rgba uint`");
                }
                (Channels::Colour(Scalar::I32 | Scalar::U32), _) => {
                    return fail("the framebuffer doesn't hold integers");
                }
                (_, Some((_, Scalar::U8))) => (glow::RGBA, Scalar::U8, 4, Some(255.0)),
                (_, Some((_, Scalar::U16))) => (glow::RGBA, Scalar::U16, 4, Some(65535.0)),
                (_, Some((_, Scalar::I8))) => (glow::RGBA, Scalar::I8, 4, Some(127.0)),
                _ => (glow::RGBA, Scalar::F32, 4, None),
            };
        let mut pixels = Pixels { bytes: Vec::new(), scalar, components, one };
        pixels.bytes = vec![0; pixels.stride() * rect[2] as usize * rect[3] as usize];

        let resolved = match colour {
            Some(colour) if source.samples > 0 => Some(self.new_window(*colour, source.size, 0)?),
            _ => None,
        };
        let [x, y, width, height] = rect.map(|n| n as i32);
        // SAFETY: the context is current, and `bytes` has room for the rectangle with its rows packed.
        unsafe {
            if let Some(resolved) = &resolved {
                let scissor = self.gl.is_enabled(glow::SCISSOR_TEST);
                self.gl.disable(glow::SCISSOR_TEST);
                let all = glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT;
                self.blit(source, resolved, all, glow::NEAREST)?;
                if scissor {
                    self.gl.enable(glow::SCISSOR_TEST);
                }
            }
            self.use_framebuffer(resolved.as_ref().unwrap_or(source));
            self.gl.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            let into = glow::PixelPackData::Slice(Some(&mut pixels.bytes));
            self.gl.read_pixels(x, y, width, height, format, super::texels::gl_type(scalar), into);
        }
        self.use_framebuffer(self.framebuffers.draw());
        if components == 1 && self.caps.glsl().es && self.error().is_some() {
            return self.lacks("a way to read depth and stencil back");
        }
        self.check_error().map(|()| pixels)
    }
}
