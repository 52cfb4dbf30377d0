//! Moves words between the app's buffers and glfit's buffers and textures, on the GPU.

use super::resources::Block;
use crate::Feature;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::restore::Restore;
use crate::runtime::polyfill::compute::pixels::{self, Direction};
use crate::runtime::polyfill::geometry::sheet::CaptureBuffer;
use crate::runtime::state::texture_info::binding_of;
use glow::{COPY_READ_BUFFER, COPY_WRITE_BUFFER, HasContext, PixelUnpackData, TEXTURE_2D};
use std::ops::Range;

/// Puts `texture` on `unit`, with no sampler object, until the result is dropped.
pub(super) fn bind_unit(job: Job, unit: u32, target: u32, texture: Option<glow::Texture>) -> impl Sized {
    let (gl, driver, active) = (job.gl(), job.driver, job.integer(glow::ACTIVE_TEXTURE));
    // SAFETY: a job's context is current, and has this unit, and sampler objects if one is bound.
    unsafe {
        gl.active_texture(glow::TEXTURE0 + unit);
        let apps = driver.bound(binding_of(target));
        let sampler =
            driver.has(Feature::SamplerObjects).then(|| driver.bound(glow::SAMPLER_BINDING)).flatten();
        sampler.inspect(|_| gl.bind_sampler(unit, None));
        gl.bind_texture(target, texture);
        gl.active_texture(active);
        Restore(move || {
            gl.active_texture(glow::TEXTURE0 + unit);
            gl.bind_texture(target, apps);
            sampler.inspect(|sampler| gl.bind_sampler(unit, Some(*sampler)));
            gl.active_texture(active);
        })
    }
}

/// Copies so many words, from and to a buffer and a byte in it.
fn copy(job: Job, from: (Option<glow::Buffer>, usize), to: (Option<glow::Buffer>, usize), words: usize) {
    let (gl, apps) = (
        job.gl(),
        [glow::COPY_READ_BUFFER_BINDING, glow::COPY_WRITE_BUFFER_BINDING].map(|it| job.driver.bound(it)),
    );
    // SAFETY: a job's context is current, and has these targets as the processor's rung needs them. GL checks the ranges.
    unsafe {
        let bind = |[read, write]: [_; 2]| {
            gl.bind_buffer(COPY_READ_BUFFER, read);
            gl.bind_buffer(COPY_WRITE_BUFFER, write);
        };
        bind([from.0, to.0]);
        gl.copy_buffer_sub_data(
            COPY_READ_BUFFER,
            COPY_WRITE_BUFFER,
            from.1 as i32,
            to.1 as i32,
            4 * words as i32,
        );
        bind(apps);
    }
}

impl Block {
    fn at(self, word: u32) -> (Option<glow::Buffer>, usize) {
        (Some(self.range.buffer), self.range.offset + 4 * word as usize)
    }
}

/// Gives these `words` of `block` those of `captured` from `start` on.
pub(super) fn write(job: Job, block: Block, words: Range<u32>, captured: &CaptureBuffer, start: u32) {
    copy(job, (captured.raw(), 4 * start as usize), block.at(words.start), words.len());
    #[cfg(feature = "intercept")]
    job.driver.store.group.note_write(block.range.buffer);
}

/// Readies `captured` so that [`write`] changes nothing if conditional rendering discards the draw between, as it would
/// the dispatch (OpenGL 4.6, section 10.9). No query tells whether it will. WebGL may also refuse the draw, for a
/// texture that doesn't suit its sampler.
pub(super) fn keep_if_discarded(
    job: Job,
    block: Block,
    words: Range<u32>,
    captured: &CaptureBuffer,
    start: u32,
) {
    let has_conditions = job.driver.is_desktop() || job.driver.lists("GL_NV_conditional_render");
    if cfg!(webgl) || has_conditions && job.driver.store.is_conditional.get() != Some(false) {
        copy(job, block.at(words.start), (captured.raw(), 4 * start as usize), words.len());
    }
}

/// Gives `texture` a new store of one of the formats that hold words.
pub(super) fn allocate(
    job: Job,
    texture: glow::Texture,
    format: crate::compute::TexelFormat,
    sides: [u32; 2],
) {
    let (gl, [width, height], [pixel_format, ty]) =
        (job.gl(), sides.map(|it| it as i32), pixels::layout(format));
    let _state = (super::images::bind(job, TEXTURE_2D, texture), pixels::tighten(job, Direction::Unpack));
    // SAFETY: a job's context is current, and no data is passed.
    unsafe {
        gl.tex_image_2d(
            TEXTURE_2D,
            0,
            format.gl() as i32,
            width,
            height,
            0,
            pixel_format,
            ty,
            PixelUnpackData::Slice(None),
        );
        for filter in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
            gl.tex_parameter_i32(TEXTURE_2D, filter, glow::NEAREST as i32);
        }
    }
}

/// Fills `texture`, which has a word in each texel and rows of this `width`, with these `words` of `block`.
pub(super) fn unpack(job: Job, block: Block, words: Range<u32>, texture: glow::Texture, width: u32) {
    let (gl, count) = (job.gl(), words.len() as u32);
    let _state = (super::images::bind(job, TEXTURE_2D, texture), pixels::tighten(job, Direction::Unpack));
    // SAFETY: a job's context is current, and GL checks each range against the buffer.
    unsafe {
        gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, Some(block.range.buffer));
        // The whole rows, and then the rest.
        for part in [[0, width, count / width], [count / width, count % width, 1]] {
            let from = PixelUnpackData::BufferOffset(block.at(words.start + part[0] * width).1 as u32);
            let [y, width, height] = part.map(|it| it as i32);
            if width * height > 0 {
                gl.tex_sub_image_2d(
                    TEXTURE_2D,
                    0,
                    0,
                    y,
                    width,
                    height,
                    glow::RED_INTEGER,
                    glow::UNSIGNED_INT,
                    from,
                );
            }
        }
        gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
    }
}
