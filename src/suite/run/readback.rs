//! Reads pixels back.

use super::texels::{gl_type, unpack};
use super::{Done, Runner, fail};
use crate::caps::{NEVER, Profile};
use crate::reflection::Scalar;
use crate::suite::format::command::Channels;
use crate::suite::format::names::{Class, PixelFormat};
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

/// Of the compatibility profile, which glow leaves out.
const CLAMP_FRAGMENT_COLOR: u32 = 0x891B;

impl Runner<'_> {
    fn can_unclamp(&self) -> bool {
        !self.caps.glsl().es && self.has(130, NEVER, &["GL_ARB_color_buffer_float"])
    }

    /// Lets a signed normalised target take and give negative values. It changes nothing for other targets.
    pub(super) fn unclamp_colours(&self) {
        if !self.can_unclamp() {
            return;
        }
        let name = if self.has(130, NEVER, &[]) { "glClampColor" } else { "glClampColorARB" };
        // SAFETY: the context is current, and has the call as checked.
        unsafe {
            let clamp: unsafe extern "system" fn(u32, u32) = self.function(name);
            clamp(glow::CLAMP_READ_COLOR, 0);
            if self.caps.profile() == Profile::Compatibility {
                clamp(CLAMP_FRAGMENT_COLOR, 0);
            }
        }
    }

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
        // Drivers clamp the negative values of a signed normalised target as they read it. The desktop can
        // turn that off; OpenGL ES can read a copy in floats.
        let is_signed = scalar == Scalar::I8;
        let unclamps = is_signed && !self.caps.glsl().es;
        if unclamps && !self.can_unclamp() {
            return self.lacks("a way to read negative colours back");
        }
        let copies = is_signed && self.caps.glsl().es && self.has(NEVER, 320, &["GL_EXT_color_buffer_float"]);
        let (ty, stride) = match colour {
            _ if unclamps || copies => (glow::FLOAT, 16),
            Some(colour) if scalar == Scalar::U16 && colour.is_packed() => (colour.transfer().1, 4),
            _ => (gl_type(scalar), pixels.stride()),
        };
        let mut bytes = vec![0; stride * rect[2] as usize * rect[3] as usize];

        let resolved = match colour {
            Some(colour) if source.samples > 0 => Some(self.new_window(*colour, source.size, 0)?),
            _ => None,
        };
        let copy =
            copies.then(|| self.new_window(PixelFormat::of(glow::RGBA32F), source.size, 0)).transpose()?;
        let [x, y, width, height] = rect.map(|n| n as i32);
        // SAFETY: the context is current, and `bytes` has room for the rectangle with its rows packed.
        unsafe {
            let all = glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT;
            let mut source = source;
            for (target, mask) in [(&resolved, all), (&copy, glow::COLOR_BUFFER_BIT)] {
                let Some(target) = target else { continue };
                let scissor = self.gl.is_enabled(glow::SCISSOR_TEST);
                self.gl.disable(glow::SCISSOR_TEST);
                self.blit(source, target, mask, glow::NEAREST)?;
                if scissor {
                    self.gl.enable(glow::SCISSOR_TEST);
                }
                source = target;
            }
            self.use_framebuffer(source);
            self.gl.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            self.gl.read_pixels(
                x,
                y,
                width,
                height,
                format,
                ty,
                glow::PixelPackData::Slice(Some(&mut bytes)),
            );
        }
        let words = bytes.chunks_exact(4).map(|b| u32::from_ne_bytes([b[0], b[1], b[2], b[3]]));
        pixels.bytes = match ty {
            glow::FLOAT if is_signed => {
                words.map(|word| (f32::from_bits(word) * 127.0).round() as i8 as u8).collect()
            }
            glow::UNSIGNED_INT_2_10_10_10_REV => words.flat_map(unpack).collect(),
            _ => bytes,
        };
        self.use_framebuffer(self.framebuffers.draw());
        if components == 1 && self.caps.glsl().es && self.error().is_some() {
            return self.lacks("a way to read depth and stencil back");
        }
        self.check_error().map(|()| pixels)
    }
}
