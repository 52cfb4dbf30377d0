//! Buffer textures. Where the driver lacks them, each is a 2D texture into which the driver copies the buffer, as a pixel
//! buffer, before the first draw that samples it after each write.

use super::{Place, Region};
use crate::caps::{ApiFeature, Limit};
use crate::intercept::entry::arguments::slice;
use crate::intercept::entry::lock;
use crate::intercept::provide::names;
use crate::intercept::provide::pixels::{Direction, Picture};
use crate::intercept::provide::textures::formats::{Format, Kind};
use crate::intercept::provide::textures::objects::bindings::bound;
use crate::intercept::provide::textures::objects::texture::{Image, State};
use crate::intercept::provide::textures::target::{Face, Target};
use crate::intercept::provide::{Failure, Forward, Layer, Outcome, texture_buffer};
use crate::plan::BUFFER_TEXTURE_WIDTH;
use crate::runtime::store::Change;
use std::num::NonZeroU32;
use std::ptr::without_provenance;
use std::sync::{Arc, Weak};

provided! {
    (cx, next, forward)

    es [glTexBuffer] (target, format, buffer) => attach(cx, target, format, buffer, forward);
    es [glDeleteBuffers] (count, names) => {
        slice(names, count).iter().for_each(|name| orphan(cx, *name));
        names::forget(cx, names::Kind::Buffer, slice(names, count));
        texture_buffer::unbind(cx, slice(names, count));
        forward()
    };
}

const WIDTH: usize = BUFFER_TEXTURE_WIDTH as usize;

#[derive(Clone, Copy)]
pub struct BufferSource {
    buffer: u32,
    format: &'static Format,
    /// The number of texels when they were last copied.
    len: usize,
    /// The counts of the writes that the copy has.
    copied_at: Option<[u64; 2]>,
    /// Whether the app has deleted the buffer, which then lives on unchanged.
    is_orphan: bool,
}

impl BufferSource {
    /// The number of texels in the buffer, and whether it is mapped.
    fn measure(&self, cx: &Layer) -> (usize, bool) {
        if self.buffer == 0 || self.is_orphan {
            return (self.len, false);
        }
        let (_bound, mut size, mut is_mapped) = (Direction::Unpack.tighten(cx, self.buffer), 0, 0);
        gl!(cx, glGetBufferParameteri64v(glow::PIXEL_UNPACK_BUFFER, glow::BUFFER_SIZE, &mut size));
        gl!(cx, glGetBufferParameteriv(glow::PIXEL_UNPACK_BUFFER, glow::BUFFER_MAPPED, &mut is_mapped));
        (size as usize / self.format.layout().size(), is_mapped != 0)
    }

    fn writes(&self, cx: &Layer) -> [u64; 2] {
        let (group, buffer) = (&cx.store().group, NonZeroU32::new(self.buffer).map(glow::NativeBuffer));
        [
            buffer.map_or(0, |it| *group.objects().writes.entry(it).or_default()),
            group.count(Change::BoundBuffers),
        ]
    }
}

pub fn most_texels(cx: &Layer) -> usize {
    WIDTH * cx.advertised.caps.limit(Limit::MaxTextureSize) as usize
}

/// The bound buffer texture's texels as an image, and its buffer.
pub fn describe(cx: &Layer) -> (Option<Image>, u32) {
    let Some(source) = bound(cx, Target::Buffer).state().buffer else { return (None, 0) };
    (Some(Image::new(cx, source.format, [source.measure(cx).0, 1, 1])), source.buffer)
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
    Failure::OPERATION.unless(buffer == 0 || gl!(cx, glIsBuffer(buffer)) != 0)?;
    if Target::Buffer.is_native(cx) {
        if format.stored(cx) != format {
            return Err(Failure::lacks(ApiFeature::Norm16));
        }
        forward();
    } else {
        // The layer below follows writes from here on.
        cx.with_state(|_| ());
    }
    let (texture, mut all) = (bound(cx, Target::Buffer), lock(&cx.shared.textures.buffer_textures));
    let new = BufferSource { buffer, format, len: 0, copied_at: None, is_orphan: false };
    let is_same = |old: &BufferSource| (old.buffer, old.format, old.is_orphan) == (buffer, format, false);
    let source = &mut texture.state().buffer;
    if !source.as_ref().is_some_and(is_same) {
        if let Some(others) = source.replace(new).and_then(|old| all.get_mut(&old.buffer)) {
            others.retain(|it| it.as_ptr() != Arc::as_ptr(&texture));
        }
        all.entry(buffer).or_default().push(Arc::downgrade(&texture));
    }
    Ok(())
}

/// Precedes the deletion of a buffer, which its textures go on holding (OpenGL 3.3, appendix D.1.2).
fn orphan(cx: &Layer, buffer: u32) {
    let textures = lock(&cx.shared.textures.buffer_textures).remove(&buffer).unwrap_or_default();
    for texture in textures.iter().filter_map(Weak::upgrade) {
        let state = &mut *texture.state();
        if !Target::Buffer.is_native(cx) {
            let _bound = texture.bind(cx, state);
            // A buffer that is still mapped has no defined contents to keep.
            _ = refresh(cx, state);
        }
        state.buffer = state.buffer.map(|it| BufferSource { len: it.measure(cx).0, is_orphan: true, ..it });
    }
}

/// Brings up to date the 2D texture of a buffer texture, which the driver has bound, and returns what a shader is told of its size.
pub fn refresh(cx: &Layer, state: &mut State) -> Outcome<[f32; 4]> {
    let Some(mut source) = state.buffer else { return Ok([0.0; 4]) };
    if !source.is_orphan && source.copied_at != Some(source.writes(cx)) {
        let (len, is_mapped) = source.measure(cx);
        Failure::OPERATION.unless(!is_mapped)?;
        source.len = len.min(most_texels(cx));
        copy(&mut Place { cx, state, face: Face::of(Target::Buffer, 0), level: 0 }, source);
        source.copied_at = Some(source.writes(cx));
        state.buffer = Some(source);
    }
    let lacking = if source.len > WIDTH { source.len.next_multiple_of(WIDTH) - source.len } else { 0 };
    Ok([lacking as f32, (source.len > 0).into(), 0.0, 0.0])
}

fn copy(place: &mut Place, source: BufferSource) {
    let (cx, len) = (place.cx, source.len);
    let (image, layout) =
        (Image::new(cx, source.format, [len.min(WIDTH), len.div_ceil(WIDTH), 1]), source.format.layout());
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
}
