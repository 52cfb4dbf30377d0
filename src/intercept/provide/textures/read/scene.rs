//! A framebuffer of the layer's own, with the app's state out of the way for as long as it lasts.

use crate::Feature;
use crate::caps::{ApiFeature, Limit};
use crate::intercept::provide::pixels::{Class, Direction, Layout, Limits, Picture};
use crate::intercept::provide::textures::formats::{Format, Kind};
use crate::intercept::provide::textures::images::Place;
use crate::intercept::provide::textures::integer;
use crate::intercept::provide::textures::target::Target;
use crate::intercept::provide::{Failure, Layer, Outcome};
use crate::runtime::gl::restore::Restore;
use glow::{DRAW_FRAMEBUFFER, HasContext, READ_FRAMEBUFFER};

const SHADER: &str = include_str!("../../../../../shaders/read_back.glsl");

/// The left, the bottom, the width and the height.
pub type Area = [i32; 4];

pub struct Scene<'a> {
    cx: &'a Layer<'a>,
    framebuffer: u32,
    /// What puts the app's state back, in reverse.
    undo: Vec<Box<dyn FnOnce() + 'a>>,
}

impl Drop for Scene<'_> {
    fn drop(&mut self) {
        self.undo.drain(..).rev().for_each(|undo| undo());
    }
}

fn set_colour_mask(cx: &Layer, [red, green, blue, alpha]: [u8; 4]) {
    match cx.caps().has(Feature::IndexedBlending) {
        true => gl!(cx, glColorMaski(0, red, green, blue, alpha)),
        false => gl!(cx, glColorMask(red, green, blue, alpha)),
    }
}

/// The layout in which OpenGL ES reads a colour buffer of `format` (OpenGL ES 3.0, section 4.3.2).
pub fn read_layout(format: &Format) -> Layout {
    let (format, ty) = match (format.kind, format.bits()[0]) {
        (Kind::Int, _) => (glow::RGBA_INTEGER, glow::INT),
        (Kind::Uint, _) => (glow::RGBA_INTEGER, glow::UNSIGNED_INT),
        (Kind::Float, _) => (glow::RGBA, glow::FLOAT),
        (_, 8..) => (glow::RGBA, format.layout().ty),
        _ => (glow::RGBA, glow::UNSIGNED_BYTE),
    };
    Layout::of(format, ty)
}

/// Reads the read buffer, which the driver stores as `format`.
pub fn read_colour(cx: &Layer, format: &Format, [x, y, width, height]: Area) -> Picture {
    let (_tight, layout) = (Direction::Pack.tighten(cx, 0), read_layout(format));
    let mut picture = Picture::zeroed(layout, [width as usize, height as usize, 1]);
    gl!(cx, glReadPixels(x, y, width, height, layout.format, layout.ty, picture.bytes.as_mut_ptr().cast()));
    // Bytes are only near the values of fewer bits.
    if format.bits()[0] < 8 { picture.converted(format.layout(), Limits::NONE) } else { picture }
}

fn attachment_and_bits(format: &Format) -> (u32, u32) {
    match format.class() {
        Class::Depth => (glow::DEPTH_ATTACHMENT, glow::DEPTH_BUFFER_BIT),
        Class::Stencil => (glow::STENCIL_ATTACHMENT, glow::STENCIL_BUFFER_BIT),
        Class::DepthStencil => {
            (glow::DEPTH_STENCIL_ATTACHMENT, glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT)
        }
        _ => (glow::COLOR_ATTACHMENT0, glow::COLOR_BUFFER_BIT),
    }
}

impl<'a> Scene<'a> {
    /// It is bound for drawing, and has no attachment yet.
    pub fn new(cx: &'a Layer<'a>) -> Self {
        let (mut scene, mut mask) = (Self { cx, framebuffer: 0, undo: Vec::new() }, [0; 4]);
        let [drawn, read] =
            [glow::DRAW_FRAMEBUFFER_BINDING, glow::READ_FRAMEBUFFER_BINDING].map(|it| integer(cx, it) as u32);
        gl!(cx, glGenFramebuffers(1, &mut scene.framebuffer));
        gl!(cx, glBindFramebuffer(DRAW_FRAMEBUFFER, scene.framebuffer));
        gl!(cx, glGetBooleanv(glow::COLOR_WRITEMASK, mask.as_mut_ptr()));
        set_colour_mask(cx, [1; 4]);
        let own = scene.framebuffer;
        scene.later(move || {
            set_colour_mask(cx, mask);
            gl!(cx, glBindFramebuffer(DRAW_FRAMEBUFFER, drawn));
            gl!(cx, glBindFramebuffer(READ_FRAMEBUFFER, read));
            gl!(cx, glDeleteFramebuffers(1, &own));
        });
        [glow::SCISSOR_TEST, glow::RASTERIZER_DISCARD].into_iter().for_each(|it| scene.switch(it, false));
        scene
    }

    pub fn later(&mut self, undo: impl FnOnce() + 'a) {
        self.undo.push(Box::new(undo));
    }

    fn switch(&mut self, capability: u32, is_on: bool) {
        let cx = self.cx;
        let set =
            move |is_on| if is_on { gl!(cx, glEnable(capability)) } else { gl!(cx, glDisable(capability)) };
        if (gl!(cx, glIsEnabled(capability)) != 0) != is_on {
            set(is_on);
            self.later(move || set(!is_on));
        }
    }

    /// Attaches one layer of an image that is stored as `format`.
    pub fn attach(&self, place: &Place, format: &Format, layer: i32) {
        let (cx, point, object) = (self.cx, attachment_and_bits(format).0, place.state.object);
        match place.face.is_layered() {
            true => gl!(cx, glFramebufferTextureLayer(DRAW_FRAMEBUFFER, point, object, place.level, layer)),
            false => gl!(
                cx,
                glFramebufferTexture2D(
                    DRAW_FRAMEBUFFER,
                    point,
                    place.face.for_driver(cx),
                    object,
                    place.level
                )
            ),
        }
    }

    pub fn attach_texture(&self, format: &Format, texture: u32) {
        gl!(
            self.cx,
            glFramebufferTexture2D(
                DRAW_FRAMEBUFFER,
                attachment_and_bits(format).0,
                glow::TEXTURE_2D,
                texture,
                0
            )
        );
    }

    pub fn detach(&self, format: &Format) {
        self.attach_texture(format, 0);
    }

    pub fn attach_new_renderbuffer(&mut self, format: &Format, [width, height]: [i32; 2]) {
        let (cx, mut name, previous) = (self.cx, 0, integer(self.cx, glow::RENDERBUFFER_BINDING));
        gl!(cx, glGenRenderbuffers(1, &mut name));
        gl!(cx, glBindRenderbuffer(glow::RENDERBUFFER, name));
        gl!(cx, glRenderbufferStorage(glow::RENDERBUFFER, format.name, width, height));
        gl!(cx, glBindRenderbuffer(glow::RENDERBUFFER, previous as u32));
        gl!(
            cx,
            glFramebufferRenderbuffer(
                DRAW_FRAMEBUFFER,
                attachment_and_bits(format).0,
                glow::RENDERBUFFER,
                name
            )
        );
        self.later(move || gl!(cx, glDeleteRenderbuffers(1, &name)));
    }

    pub fn is_complete(&self) -> bool {
        gl!(self.cx, glCheckFramebufferStatus(DRAW_FRAMEBUFFER)) == glow::FRAMEBUFFER_COMPLETE
    }

    /// Clears the colour buffer to black with this alpha.
    pub fn clear(&self, kind: Kind, alpha: u8) {
        let (cx, colour) = (self.cx, [0, 0, 0, alpha]);
        let (words, floats) = (colour.map(u32::from), colour.map(f32::from));
        match kind {
            Kind::Int => gl!(cx, glClearBufferiv(glow::COLOR, 0, words.as_ptr().cast())),
            Kind::Uint => gl!(cx, glClearBufferuiv(glow::COLOR, 0, words.as_ptr())),
            _ => gl!(cx, glClearBufferfv(glow::COLOR, 0, floats.as_ptr())),
        }
    }

    /// Copies from the read framebuffer to the attachment of `format`.
    pub fn blit(&self, format: &Format, [x, y, width, height]: Area, [to_x, to_y]: [i32; 2]) {
        let (bits, [right, top]) =
            (attachment_and_bits(format).1, [x.saturating_add(width), y.saturating_add(height)]);
        gl!(
            self.cx,
            glBlitFramebuffer(x, y, right, top, to_x, to_y, to_x + width, to_y + height, bits, glow::NEAREST)
        );
    }

    /// Reads the colour buffer.
    pub fn read(&self, format: &Format, area: Area) -> Picture {
        gl!(self.cx, glBindFramebuffer(READ_FRAMEBUFFER, self.framebuffer));
        read_colour(self.cx, format, area)
    }

    /// Readies it for draws to a new colour buffer of words. Those are never blended or dithered.
    pub fn prepare_draws(&mut self, size: [i32; 2]) -> Outcome {
        let (cx, mut query, mut viewport, mut array) = (self.cx, 0, [0; 4], 0);
        for target in [glow::ANY_SAMPLES_PASSED, glow::ANY_SAMPLES_PASSED_CONSERVATIVE] {
            gl!(cx, glGetQueryiv(target, glow::CURRENT_QUERY, &mut query));
            if query != 0 {
                return Err(Failure::lacks(ApiFeature::DepthReads));
            }
        }
        self.attach_new_renderbuffer(Format::of(glow::RGBA32UI), size);
        [glow::CULL_FACE, glow::DEPTH_TEST, glow::STENCIL_TEST]
            .into_iter()
            .for_each(|it| self.switch(it, false));
        if cx.caps().has(Feature::ClipDistance) {
            (0..cx.caps().limit(Limit::MaxClipDistances) as u32)
                .for_each(|at| self.switch(glow::CLIP_DISTANCE0 + at, false));
        }
        if integer(cx, glow::TRANSFORM_FEEDBACK_ACTIVE) != 0
            && integer(cx, glow::TRANSFORM_FEEDBACK_PAUSED) == 0
        {
            gl!(cx, glPauseTransformFeedback());
            self.later(move || gl!(cx, glResumeTransformFeedback()));
        }
        let (apps_array, program) =
            (integer(cx, glow::VERTEX_ARRAY_BINDING), cx.driver().bound(glow::CURRENT_PROGRAM));
        gl!(cx, glGetIntegerv(glow::VIEWPORT, viewport.as_mut_ptr()));
        gl!(cx, glViewport(0, 0, size[0], size[1]));
        gl!(cx, glGenVertexArrays(1, &mut array));
        gl!(cx, glBindVertexArray(array));
        self.later(move || {
            // SAFETY: the context is current. The layer below never learns of the program that was in use meanwhile.
            unsafe { cx.shim.gl().use_program(program) };
            gl!(cx, glViewport(viewport[0], viewport[1], viewport[2], viewport[3]));
            gl!(cx, glBindVertexArray(apps_array as u32));
            gl!(cx, glDeleteVertexArrays(1, &array));
        });
        Ok(())
    }

    /// Draws over the whole viewport with `read_back.glsl`.
    fn draw(&self, macros: &str, layer: i32) -> Outcome {
        let (gl, program) = (self.cx.shim.gl(), self.cx.own_program(SHADER, macros)?);
        // SAFETY: the context is current, and the program is linked.
        unsafe {
            gl.use_program(Some(program));
            for (name, value) in [("source", self.cx.own.textures.bindings.active() as i32), ("layer", layer)]
            {
                gl.uniform_1_i32(gl.get_uniform_location(program, name).as_ref(), value);
            }
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
        }
        Ok(())
    }

    /// One layer or face of the base level of the texture that the driver has on `target`.
    pub fn sample(&self, target: Target, kind: Kind, layer: i32, area: Area) -> Outcome<Picture> {
        let shape = match target {
            Target::D2Array => "2DArray",
            Target::D3 => "3D",
            Target::Cube => "Cube",
            _ => "2D",
        };
        let (prefix, to_bits, format, ty) = match kind {
            Kind::Int => ("i", "uvec4", glow::RGBA_INTEGER, glow::INT),
            Kind::Uint => ("u", "uvec4", glow::RGBA_INTEGER, glow::UNSIGNED_INT),
            _ => ("", "floatBitsToUint", glow::RGBA, glow::FLOAT),
        };
        let macros =
            format!("#define SAMPLER {prefix}sampler{shape}\n#define TO_BITS {to_bits}\n#define IS_{shape}");
        let (cx, unit, mut sampler) = (self.cx, self.cx.own.textures.bindings.active(), 0);
        let apps = integer(cx, glow::SAMPLER_BINDING) as u32;
        gl!(cx, glGenSamplers(1, &mut sampler));
        gl!(cx, glSamplerParameteri(sampler, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32));
        gl!(cx, glSamplerParameteri(sampler, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32));
        gl!(cx, glBindSampler(unit, sampler));
        let _sampler = Restore(|| {
            gl!(cx, glBindSampler(unit, apps));
            gl!(cx, glDeleteSamplers(1, &sampler));
        });
        self.draw(&macros, layer)?;
        let bits = self.read(Format::of(glow::RGBA32UI), area);
        Ok(Picture { layout: Layout::of(format, ty), ..bits })
    }

    /// The values of the stencil attachment. Each draw marks the pixels that have one bit, in a channel of its own.
    pub fn stencil(&mut self, area: Area) -> Outcome<Vec<u8>> {
        use glow::*;
        let (cx, mut values) = (self.cx, vec![0; area[2] as usize * area[3] as usize]);
        for (face, names) in [
            (FRONT, [STENCIL_FUNC, STENCIL_REF, STENCIL_VALUE_MASK, STENCIL_WRITEMASK]),
            (BACK, [STENCIL_BACK_FUNC, STENCIL_BACK_REF, STENCIL_BACK_VALUE_MASK, STENCIL_BACK_WRITEMASK]),
        ] {
            let [function, reference, mask, write_mask] = names.map(|name| integer(cx, name));
            self.later(move || {
                gl!(cx, glStencilFuncSeparate(face, function as u32, reference, mask as u32));
                gl!(cx, glStencilMaskSeparate(face, write_mask as u32));
            });
        }
        gl!(cx, glEnable(STENCIL_TEST));
        let _test = Restore(|| {
            gl!(cx, glDisable(STENCIL_TEST));
            set_colour_mask(cx, [1; 4]);
        });
        gl!(cx, glStencilMask(0));
        for first in [0, 4] {
            set_colour_mask(cx, [1; 4]);
            self.clear(Kind::Uint, 0);
            for channel in 0..4 {
                set_colour_mask(cx, std::array::from_fn(|at| (at == channel).into()));
                gl!(cx, glStencilFunc(EQUAL, 255, 1 << (first + channel)));
                self.draw("", 0)?;
            }
            let marks = self.read(Format::of(RGBA32UI), area);
            for (value, marks) in values.iter_mut().zip(marks.bytes.as_chunks::<16>().0) {
                let channels = marks.as_chunks::<4>().0.iter().zip(first..);
                *value |= channels.map(|(mark, bit)| u8::from(*mark != [0; 4]) << bit).sum::<u8>();
            }
        }
        Ok(values)
    }
}
