//! What a framebuffer draws to, as far as draws, clears and blits must know.

use super::{COLOURS, DRAW, bound, with_record};
use crate::caps::ApiFeature;
use crate::intercept::context::{SURFACE_CHANGES, surface};
use crate::intercept::provide::switches::State;
use crate::intercept::provide::{Failure, Layer, Outcome, textures};
use crate::plan::Conversions;
use crate::runtime::AttachmentFormat;
use glow::*;
use std::sync::atomic::Ordering::Relaxed;

/// The driver's formats. Each `u8` has a bit for each draw buffer.
#[derive(Clone, Copy, Default)]
pub struct Targets {
    pub colours: [Option<AttachmentFormat>; COLOURS],
    pub depth_stencil: Option<AttachmentFormat>,
    pub samples: u32,
    /// Those that the driver knows to be sRGB.
    pub srgb: u8,
    /// The window's, if a desktop driver would let the app have it encoded, and this one doesn't.
    encodable: u8,
    /// Those that have an alpha which the app's format lacks. It stays at 1.
    pub padded: u8,
    /// Those that hold floats for the app's fractions, and that the driver therefore doesn't clamp.
    widened: u8,
}

impl Targets {
    /// The draw buffers that have an image.
    pub fn written(&self) -> impl Iterator<Item = usize> + Clone {
        (0..COLOURS).filter(|index| self.colours[*index].is_some())
    }

    /// The colour mask that the driver must have for a draw buffer.
    pub fn mask(&self, state: &State, index: usize) -> u8 {
        state.masks[index] & !((self.padded >> index & 1) << 3)
    }

    /// What glfit must do to colours on their way to the draw buffers.
    pub fn conversions(&self, cx: &Layer) -> Conversions {
        let encodes = cx.own.switches.get().is_on(FRAMEBUFFER_SRGB);
        Conversions {
            encoded: if encodes { self.encodable } else { 0 },
            raw: if !encodes && cx.lacks(ApiFeature::SrgbSwitch) { self.srgb } else { 0 },
            clamped: self.widened,
        }
    }
}

/// The driver's format at its `point` of the framebuffer on `target`.
pub fn format_at(cx: &Layer, target: u32, point: u32) -> Option<AttachmentFormat> {
    let get = |name| {
        let mut value = 0;
        gl!(cx, glGetFramebufferAttachmentParameteriv(target, point, name, &mut value));
        value as u32
    };
    let bits = |component: u32| get(FRAMEBUFFER_ATTACHMENT_RED_SIZE + component) as u8;
    (point != NONE && get(FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != NONE).then(|| AttachmentFormat {
        component_type: get(FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE),
        colour_bits: [0, 1, 2, 3].map(bits),
        depth_bits: bits(4),
        stencil_bits: bits(5),
        is_srgb: get(FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == SRGB,
    })
}

/// The one format that has both the depth and the stencil buffer of the framebuffer on `target`.
pub fn depth_stencil_at(cx: &Layer, target: u32, is_window: bool) -> Option<AttachmentFormat> {
    let points = if is_window { [DEPTH, STENCIL] } else { [DEPTH_ATTACHMENT, STENCIL_ATTACHMENT] };
    let [depth, stencil] = points.map(|point| format_at(cx, target, point));
    let stencil_bits = depth.iter().chain(&stencil).map(|it| it.stencil_bits).max()?;
    depth.or(stencil).map(|format| AttachmentFormat { stencil_bits, ..format })
}

/// Desktop drivers make any window of 8-bit colours one that `GL_FRAMEBUFFER_SRGB` applies to.
pub fn is_encodable(format: AttachmentFormat) -> bool {
    !format.is_srgb && format.colour_bits[..3] == [8; 3]
}

pub fn is_window_encodable(cx: &Layer, target: u32) -> bool {
    format_at(cx, target, BACK).is_some_and(is_encodable)
}

/// Those of the framebuffer being drawn to.
pub fn targets(cx: &Layer) -> Targets {
    let name = bound(cx, DRAW);
    let stamp = if name == 0 { SURFACE_CHANGES.load(Relaxed) } else { textures::generation(cx) };
    if let Some((targets, _)) = with_record(cx, name, |it| it.targets).filter(|it| it.1 == stamp) {
        return targets;
    }
    let (record, mut targets) = (with_record(cx, name, |it| it.clone()), Targets::default());
    // A context with no surface may refuse these questions.
    _ = cx.silently(|| {
        for (index, buffer) in record.draw_buffers.into_iter().enumerate().filter(|it| it.1 != NONE) {
            let format =
                format_at(cx, DRAW_FRAMEBUFFER, if name == 0 { BACK } else { record.place_of(buffer) });
            let image = record.images.get(buffer.wrapping_sub(COLOR_ATTACHMENT0) as usize).copied().flatten();
            let storage = format.and(image).and_then(|it| it.storage(cx));
            targets.colours[index] = format;
            targets.srgb |= u8::from(format.is_some_and(|it| it.is_srgb)) << index;
            targets.encodable |= u8::from(name == 0 && format.is_some_and(is_encodable)) << index;
            targets.padded |= u8::from(storage.is_some_and(|it| it.has_padded_alpha)) << index;
            targets.widened |=
                u8::from(storage.is_some_and(|it| it.is_widened && it.component_type == UNSIGNED_NORMALIZED))
                    << index;
        }
        (targets.depth_stencil, targets.samples) =
            (depth_stencil_at(cx, DRAW_FRAMEBUFFER, name == 0), cx.integer(SAMPLES));
    });
    with_record(cx, name, |it| it.targets = Some((targets, stamp)));
    targets
}

/// The size of the framebuffer on `side`, which is the least of its images' (OpenGL 3.3, section 4.4.4).
pub fn size_on(cx: &Layer, side: usize) -> Outcome<[u32; 2]> {
    let (name, least) = (bound(cx, side), |[a, b]: [u32; 2], [c, d]: [u32; 2]| [a.min(c), b.min(d)]);
    let sizes =
        with_record(cx, name, |it| it.images).into_iter().filter_map(|image| Some(image?.storage(cx)?.size));
    let sizes = sizes.map(|[width, height, _]| [width as u32, height as u32]);
    let size = if name == 0 { surface::size() } else { sizes.reduce(least) };
    size.ok_or_else(|| {
        Failure::Refused("this call needs a copy of the framebuffer, whose size isn't known".into())
    })
}

/// That of the one being drawn to.
pub fn size(cx: &Layer) -> Outcome<[u32; 2]> {
    size_on(cx, DRAW)
}
