//! Buffer textures. Where the driver lacks them, each is a 2D texture into which the driver copies the buffer, as a pixel
//! buffer, before a draw that samples it.

use super::{Place, Region};
use crate::caps::{ApiFeature, Limit};
use crate::intercept::entry::arguments::slice;
use crate::intercept::provide::pixels::Layout;
use crate::intercept::provide::pixels::{Direction, Picture};
use crate::intercept::provide::textures::formats::{Format, Kind};
use crate::intercept::provide::textures::objects::bindings::bound;
use crate::intercept::provide::textures::objects::texture::{Image, State};
use crate::intercept::provide::textures::target::{Face, Target};
use crate::intercept::provide::{Failure, Forward, Layer, Outcome};
use crate::plan::BUFFER_TEXTURE_WIDTH;
use std::ptr::without_provenance;

provided! {
    (cx, next, forward)

    es [glTexBuffer] (target, format, buffer) => attach(cx, target, format, buffer, forward);
}

const WIDTH: usize = BUFFER_TEXTURE_WIDTH as usize;

#[derive(Clone, Copy)]
pub struct BufferSource {
    buffer: u32,
    format: &'static Format,
}

impl BufferSource {
    fn layout(&self) -> Layout {
        self.format.layout()
    }

    /// The number of texels, given that the buffer is bound for unpacking.
    fn len(&self, cx: &Layer) -> usize {
        let mut size = 0;
        if self.buffer != 0 {
            gl!(cx, glGetBufferParameteri64v(glow::PIXEL_UNPACK_BUFFER, glow::BUFFER_SIZE, &mut size));
        }
        size as usize / self.layout().size()
    }

    /// The buffer, unless the app has deleted it.
    fn living(self, cx: &Layer) -> Option<Self> {
        (self.buffer == 0 || gl!(cx, glIsBuffer(self.buffer)) != 0).then_some(self)
    }
}

pub fn most_texels(cx: &Layer) -> usize {
    WIDTH * cx.advertised.caps.limit(Limit::MaxTextureSize) as usize
}

/// The bound buffer texture's texels as an image, and its buffer.
pub fn describe(cx: &Layer) -> (Option<Image>, u32) {
    let Some(source) = bound(cx, Target::Buffer).state().buffer else { return (None, 0) };
    let len = source.living(cx).map_or(0, |source| {
        let _bound = Direction::Unpack.tighten(cx, source.buffer);
        source.len(cx)
    });
    (Some(Image::new(cx, source.format, [len, 1, 1])), source.buffer)
}

/// Whether it is in table 3.15 of OpenGL 3.3.
fn is_for_buffers(format: &Format) -> bool {
    let bits = format.bits();
    format.is_colour()
        && format.codec().is_none()
        && format.channels() != 3
        && !matches!(format.kind, Kind::Srgb | Kind::Snorm)
        && matches!(bits[0], 8 | 16 | 32)
}

fn attach(cx: &Layer, target: u32, format: u32, buffer: u32, forward: Forward) -> Outcome {
    Failure::ENUM.unless(target == glow::TEXTURE_BUFFER)?;
    let format = Format::find(cx, format).filter(|it| is_for_buffers(it)).ok_or(Failure::ENUM)?;
    let source = BufferSource { buffer, format }.living(cx).ok_or(Failure::OPERATION)?;
    if Target::Buffer.is_native(cx) {
        if format.stored(cx) != format {
            return Err(Failure::lacks(ApiFeature::Norm16));
        }
        forward();
    }
    bound(cx, Target::Buffer).state().buffer = Some(source);
    Ok(())
}

/// Copies the buffer into its 2D texture, which the driver has bound, and returns the number of texels.
pub fn refresh(cx: &Layer, state: &mut State) -> Outcome<usize> {
    let Some(source) = state.buffer else { return Ok(0) };
    let mut place = Place { cx, state, face: Face::of(Target::Buffer, 0), level: 0 };
    let Some(source) = source.living(cx) else { return Ok(0) };
    let (len, is_mapped) = {
        let (_bound, mut is_mapped) = (Direction::Unpack.tighten(cx, source.buffer), 0);
        if source.buffer != 0 {
            gl!(cx, glGetBufferParameteriv(glow::PIXEL_UNPACK_BUFFER, glow::BUFFER_MAPPED, &mut is_mapped));
        }
        (source.len(cx).min(most_texels(cx)), is_mapped != 0)
    };
    Failure::OPERATION.unless(!is_mapped)?;
    let (image, layout) =
        (Image::new(cx, source.format, [len.min(WIDTH), len.div_ceil(WIDTH), 1]), source.layout());
    if !place.image().is_ok_and(|old| (old.format, old.size) == (image.format, image.size)) {
        place.allocate(image, None);
    }
    let rows = len / WIDTH;
    let parts = [Region::whole([WIDTH, rows, 1]), Region { offset: [0, rows, 0], size: [len % WIDTH, 1, 1] }];
    for part in parts.into_iter().filter(|part| !part.is_empty()) {
        let (bound, start) =
            (Direction::Unpack.tighten(cx, source.buffer), part.offset[1] * WIDTH * layout.size());
        if image.takes(layout) {
            place.update(image.stored, part, layout, without_provenance(start));
            continue;
        }
        let mut picture = Picture::zeroed(layout, part.size);
        let (target, len) = (glow::PIXEL_UNPACK_BUFFER, picture.bytes.len());
        let mapped = gl!(cx, glMapBufferRange(target, start as isize, len as isize, glow::MAP_READ_BIT));
        // SAFETY: it is null, or a mapping of that length.
        picture
            .bytes
            .iter_mut()
            .zip(unsafe { slice(mapped.cast::<u8>(), len) })
            .for_each(|(to, from)| *to = *from);
        gl!(cx, glUnmapBuffer(target));
        drop(bound);
        let converted = picture.converted(image.stored.layout(), image.format.limits());
        let _tight = Direction::Unpack.tighten(cx, 0);
        place.update(image.stored, part, converted.layout, converted.bytes.as_ptr().cast());
    }
    Ok(len)
}
