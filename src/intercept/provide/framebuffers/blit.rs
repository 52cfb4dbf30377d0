//! Blits that OpenGL ES refuses, or would convert in another way.
//!
//! It resolves only in place and to the same format, and never copies within an image. Those go through a scratch
//! framebuffer. It never blits to several samples, and converts sRGB by its own rule. Those are [drawn](super::drawn_blit).

use super::attachments::Image;
use super::clear::with_mask;
use super::drawn_blit::{self, Conversion};
use super::scratch::Scratch;
use super::selection::drivers_read_buffer;
use super::targets::{depth_stencil_at, format_at, is_encodable, size_on};
use super::{COLOURS, DRAW, READ, Targets, bound, targets, with_record};
use crate::caps::ApiFeature;
use crate::intercept::provide::{Failure, Forward, Layer, Outcome, queries};
use crate::runtime::AttachmentFormat;
use glow::*;

provided! {
    (cx, next, forward)

    es [glBlitFramebuffer] (a, b, c, d, e, f, g, h, buffers, filter)
        => Blit { from: [a, b, c, d], to: [e, f, g, h], buffers, filter }.make(cx, forward);
}

#[derive(Default)]
pub struct Records {
    stage: Scratch,
}

#[derive(Clone, Copy)]
pub struct Blit {
    /// Two corners.
    pub from: [i32; 4],
    pub to: [i32; 4],
    pub buffers: u32,
    pub filter: u32,
}

const DEPTH_AND_STENCIL: u32 = DEPTH_BUFFER_BIT | STENCIL_BUFFER_BIT;

/// What the read framebuffer has.
struct Source {
    colour: Option<AttachmentFormat>,
    depth_stencil: Option<AttachmentFormat>,
    samples: u32,
    is_window: bool,
}

impl Source {
    fn of(cx: &Layer) -> Self {
        let name = bound(cx, READ);
        let stored = with_record(cx, name, |it| it.images).into_iter().find_map(|image| image?.storage(cx));
        let samples =
            stored.filter(|it| it.target == RENDERBUFFER && it.samples != 1).map(|it| it.samples as u32);
        Self {
            colour: format_at(cx, READ_FRAMEBUFFER, drivers_read_buffer(cx)),
            depth_stencil: depth_stencil_at(cx, READ_FRAMEBUFFER, name == 0),
            samples: samples.unwrap_or_else(|| {
                let _bindings = cx.keeping_framebuffers();
                gl!(cx, glBindFramebuffer(DRAW_FRAMEBUFFER, name));
                cx.integer(SAMPLES)
            }),
            is_window: name == 0,
        }
    }
}

fn sides([left, bottom, right, top]: [i32; 4]) -> [u32; 2] {
    [left.abs_diff(right), bottom.abs_diff(top)]
}

impl Blit {
    pub fn call(self, cx: &Layer) {
        let Self { from: [a, b, c, d], to: [e, f, g, h], buffers, filter } = self;
        gl!(cx, glBlitFramebuffer(a, b, c, d, e, f, g, h, buffers, filter));
    }

    fn make(self, cx: &Layer, forward: Forward) -> Outcome {
        let is_complete = |target| gl!(cx, glCheckFramebufferStatus(target)) == FRAMEBUFFER_COMPLETE;
        let is_valid = self.buffers & !(COLOR_BUFFER_BIT | DEPTH_AND_STENCIL) == 0
            && (self.filter == NEAREST || self.filter == LINEAR && self.buffers & DEPTH_AND_STENCIL == 0);
        if !is_valid || !is_complete(READ_FRAMEBUFFER) || !is_complete(DRAW_FRAMEBUFFER) {
            forward();
            return Ok(());
        } else if queries::discards(cx) {
            return Ok(());
        }
        let (source, targets) = (Source::of(cx), targets(cx));
        // OpenGL 3.3, section 4.3.2.
        Failure::OPERATION
            .unless(source.samples + targets.samples == 0 || sides(self.from) == sides(self.to))?;
        Failure::OPERATION
            .unless(source.samples == 0 || targets.samples == 0 || source.samples == targets.samples)?;
        let has = |bits: fn(&AttachmentFormat) -> u8| {
            [source.depth_stencil, targets.depth_stencil].iter().all(|it| it.is_some_and(|it| bits(&it) > 0))
        };
        let present = [
            (COLOR_BUFFER_BIT, source.colour.is_some() && targets.written().next().is_some()),
            (DEPTH_BUFFER_BIT, has(|it| it.depth_bits)),
            (STENCIL_BUFFER_BIT, has(|it| it.stencil_bits)),
        ];
        let buffers = present.iter().filter(|it| it.1).fold(0, |bits, it| bits | it.0) & self.buffers;
        // A window's colours can only be seen resolved, so there the samples may be resolved on the way.
        let may_resolve = buffers == COLOR_BUFFER_BIT && bound(cx, DRAW) == 0;
        let can_draw = (source.samples == 0 || may_resolve) && buffers & STENCIL_BUFFER_BIT == 0;
        Failure::lacks(ApiFeature::MultisampleBlits)
            .unless(targets.samples == 0 || can_draw || buffers == 0)?;

        if let Some(format) = source.depth_stencil.filter(|_| buffers & DEPTH_AND_STENCIL != 0) {
            Self { buffers: buffers & DEPTH_AND_STENCIL, ..self }
                .depth_and_stencil(cx, format, &source, &targets)?;
        }
        if let Some(format) = source.colour.filter(|_| buffers & COLOR_BUFFER_BIT != 0) {
            Self { buffers: COLOR_BUFFER_BIT, ..self }.colour(cx, format, &source, &targets)?;
        }
        Ok(())
    }

    fn depth_and_stencil(
        self,
        cx: &Layer,
        format: AttachmentFormat,
        source: &Source,
        targets: &Targets,
    ) -> Outcome {
        let sized = format.sized_depth_stencil().map(|[sized, ..]| sized);
        let same_depth = |it: AttachmentFormat| {
            (it.depth_bits, it.component_type == FLOAT) == (format.depth_bits, format.component_type == FLOAT)
        };
        Failure::OPERATION
            .unless(self.buffers & DEPTH_BUFFER_BIT == 0 || targets.depth_stencil.is_some_and(same_depth))?;
        // OpenGL ES wants the stencil buffers alike too, though only depth is copied.
        let differs = targets.depth_stencil.is_some_and(|it| it.stencil_bits != format.stencil_bits);
        if targets.samples > 0 || differs {
            drawn_blit::draw(cx, self, format, sized, Conversion::None)
        } else if source.samples > 0 && self.from != self.to
            || shares_image(cx, |it| &it.images[COLOURS..], |it| it.images[COLOURS..].to_vec())
        {
            self.through_stage(cx, None, sized)
        } else {
            self.call(cx);
            Ok(())
        }
    }

    fn colour(self, cx: &Layer, format: AttachmentFormat, source: &Source, targets: &Targets) -> Outcome {
        let formats = || targets.colours.iter().flatten();
        let kind = |it: &AttachmentFormat| it.is_integer().then_some(it.component_type);
        Failure::OPERATION.unless(
            formats().all(|it| kind(it) == kind(&format)) && (self.filter == NEAREST || !format.is_integer()),
        )?;

        // The powers of the sRGB encoding that the app's blit would apply beyond the driver's, to the source and the targets.
        let (encodes, conversions) = (cx.own.switches.get().is_on(FRAMEBUFFER_SRGB), targets.conversions(cx));
        let of_source = match encodes {
            true => -i32::from(source.is_window && is_encodable(format)),
            false => i32::from(
                format.is_srgb
                    && (cx.lacks(ApiFeature::SrgbSwitch) || targets.samples > 0 || conversions.clamped != 0),
            ),
        };
        let mut powers = targets.written().map(|at| {
            of_source + i32::from(conversions.encoded >> at & 1) - i32::from(conversions.raw >> at & 1)
        });
        let power = powers.next().unwrap_or(0);
        let cause =
            "this device can't blit to sRGB and linear buffers at once while `GL_FRAMEBUFFER_SRGB` is off";
        Failure::Refused(cause.into()).unless(powers.all(|it| it == power))?;
        let conversion = match power {
            0 if conversions.clamped != 0 && format.component_type == FLOAT => Conversion::Clamp,
            0 => Conversion::None,
            1.. => Conversion::Encode,
            _ => Conversion::Decode,
        };

        let is_misplaced = self.from != self.to || formats().any(|it| *it != format);
        let is_within = || {
            let at = |buffer: u32| buffer.wrapping_sub(COLOR_ATTACHMENT0) as usize;
            shares_image(
                cx,
                |it| it.images.get(at(it.read_buffer)..).map_or(&[], |rest| &rest[..1]),
                |it| {
                    it.draw_buffers.iter().filter_map(|buffer| it.images.get(at(*buffer)).copied()).collect()
                },
            )
        };
        if targets.samples > 0 || conversion != Conversion::None {
            drawn_blit::draw(cx, self, format, format.sized_colour(), conversion)?;
        } else if source.samples > 0 && is_misplaced || is_within() {
            self.through_stage(cx, format.sized_colour(), None)?;
        } else {
            self.call(cx);
        }
        for index in targets.written().filter(|index| targets.padded >> index & 1 != 0) {
            with_mask(cx, index, 0b1000, || match format.is_integer() {
                true if format.component_type == INT => {
                    gl!(cx, glClearBufferiv(COLOR, index as i32, [1; 4].as_ptr()))
                }
                true => gl!(cx, glClearBufferuiv(COLOR, index as i32, [1; 4].as_ptr())),
                false => gl!(cx, glClearBufferfv(COLOR, index as i32, [1.0; 4].as_ptr())),
            });
        }
        Ok(())
    }

    /// Copies what it reads to the same place in the draw framebuffer, and a pixel more for the filter.
    pub fn copy_source(self, cx: &Layer, size: [u32; 2]) {
        let [a, b, c, d] = self.from;
        let [low, high] = [
            [a.min(c), b.min(d)].map(|it| it.saturating_sub(1)),
            [a.max(c), b.max(d)].map(|it| it.saturating_add(1)),
        ];
        let area = [low[0].max(0), low[1].max(0), high[0].min(size[0] as i32), high[1].min(size[1] as i32)];
        let _scissor = cx.switched(SCISSOR_TEST, false);
        Self { from: area, to: area, filter: NEAREST, ..self }.call(cx);
    }

    fn through_stage(self, cx: &Layer, colour: Option<u32>, depth_stencil: Option<u32>) -> Outcome {
        let (stage, size, _bindings) =
            (&cx.own.framebuffers.blits.stage, size_on(cx, READ)?, cx.keeping_framebuffers());
        stage.bind(cx, size, colour, depth_stencil)?;
        self.copy_source(cx, size);
        gl!(cx, glBindFramebuffer(READ_FRAMEBUFFER, stage.name()));
        gl!(cx, glBindFramebuffer(DRAW_FRAMEBUFFER, bound(cx, DRAW)));
        self.call(cx);
        Ok(())
    }
}

/// Whether an image that is `read` is also `drawn` to.
fn shares_image(
    cx: &Layer,
    read: impl Fn(&super::Framebuffer) -> &[Option<Image>],
    drawn: impl Fn(&super::Framebuffer) -> Vec<Option<Image>>,
) -> bool {
    let [from, to] = [READ, DRAW].map(|side| bound(cx, side));
    let drawn = with_record(cx, to, |it| drawn(it));
    (from, to) == (0, 0)
        || with_record(cx, from, |it| read(it).iter().any(|image| image.is_some() && drawn.contains(image)))
}
