//! The texture that stands for a read-only storage buffer: four words to a texel.
//!
//! The app's data stays on the GPU. A buffer texture takes the app's own buffer for its store, and a 2D texture is
//! unpacked from it. Where the range starts or ends in a way that those can't take, it goes through a buffer of glfit's.

use super::source::{Opened, Source, Stamp};
use crate::caps::{Caps, Limit};
use crate::plan::STORAGE_TEXTURE_WIDTH;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::restore::Restore;
use crate::runtime::{DrawError, Program};
use crate::{Feature, Polyfill};
use glow::HasContext;

const TEXEL_BYTES: usize = 16;

/// The most bytes that the texture of `polyfill` can hold.
pub(crate) fn most_bytes(caps: &Caps, polyfill: Polyfill) -> i64 {
    let texels = match polyfill {
        Polyfill::StorageBufferTexture => caps.limit(Limit::MaxTextureBufferSize),
        _ => caps.limit(Limit::MaxTextureSize) * i64::from(STORAGE_TEXTURE_WIDTH),
    };
    texels.min(i64::from(i32::MAX) / TEXEL_BYTES as i64) * TEXEL_BYTES as i64
}

#[derive(Default)]
pub(crate) struct StorageTexture {
    texture: Option<glow::Texture>,
    /// The buffer that bytes, and awkward ranges, go through.
    buffer: Option<glow::Buffer>,
    /// What the texture holds, if that can be told from anything else.
    holds: Option<Stamp>,
    /// The dispatch for which it was last bound.
    snapshot: Option<u64>,
    /// How many bytes it holds.
    pub size: usize,
    /// The width and height of a 2D texture.
    extent: [usize; 2],
}

/// Puts back what a unit held, when dropped.
pub(crate) struct Bound<'a> {
    job: Job<'a>,
    unit: u32,
    active_unit: u32,
    target: u32,
    texture: Option<glow::Texture>,
    sampler: Option<glow::Sampler>,
}

impl Drop for Bound<'_> {
    fn drop(&mut self) {
        let gl = self.job.gl();
        // SAFETY: a job's context is current, and this is the state that it had.
        unsafe {
            gl.active_texture(glow::TEXTURE0 + self.unit);
            gl.bind_texture(self.target, self.texture);
            self.sampler.inspect(|sampler| gl.bind_sampler(self.unit, Some(*sampler)));
            gl.active_texture(self.active_unit);
        }
    }
}

impl StorageTexture {
    pub fn invalidate(&mut self) {
        self.holds = None;
    }

    /// Binds the texture to `unit`, first filling it from `source` if it may be out of date.
    pub(super) fn bind<'a>(
        &mut self,
        job: Job<'a>,
        program: &Program,
        unit: u32,
        (source, snapshot): (Source, Option<u64>),
    ) -> Result<Bound<'a>, DrawError> {
        let (gl, is_buffer) = (job.gl(), program.plan().supports(Polyfill::StorageBufferTexture));
        let (polyfill, target) = match is_buffer {
            true => (Polyfill::StorageBufferTexture, glow::TEXTURE_BUFFER),
            false => (Polyfill::StorageTexture2d, glow::TEXTURE_2D),
        };
        job.uses(polyfill);
        let active_unit = job.integer(glow::ACTIVE_TEXTURE);
        // SAFETY: a job's context is current, has what the plan's rung needs, and has this unit.
        unsafe {
            let own = job.driver.get_or_create(&mut self.texture)?;
            gl.active_texture(glow::TEXTURE0 + unit);
            let (texture, sampler) = match is_buffer {
                true => (job.state.buffer_texture(job.driver, unit), None),
                false => job.state.texture_unit(job.driver, unit),
            };
            let bound = Bound { job, unit, active_unit, target, texture, sampler };
            // The app's filters would make an integer texture incomplete.
            sampler.inspect(|_| gl.bind_sampler(unit, None));
            gl.bind_texture(target, Some(own));
            let stamp = source.stamp(job);
            let is_kept = std::mem::replace(&mut self.snapshot, snapshot) == snapshot && snapshot.is_some();
            if !is_kept && (stamp.is_none() || stamp != self.holds) {
                self.fill(job, polyfill, source, stamp)?;
            }
            gl.active_texture(active_unit);
            Ok(bound)
        }
    }

    /// Fills the bound texture.
    fn fill(
        &mut self,
        job: Job,
        polyfill: Polyfill,
        source: Source,
        stamp: Option<Stamp>,
    ) -> Result<(), DrawError> {
        use glow::PIXEL_UNPACK_BUFFER;
        let (gl, feature, is_buffer) =
            (job.gl(), Feature::ReadOnlyStorage, polyfill == Polyfill::StorageBufferTexture);
        self.holds = None;
        let (opened, bytes) = match source {
            Source::Bytes(bytes) => (None, bytes),
            Source::Buffer(range) => (Some(Opened::new(job, range, feature)?), &[][..]),
        };
        self.size = opened.as_ref().map_or(bytes.len(), Opened::len);
        let padded = self.size.max(1).next_multiple_of(TEXEL_BYTES);
        if padded as i64 > most_bytes(&job.driver.caps, polyfill) {
            return Err(DrawError::Unsupported {
                feature,
                cause: "the data is larger than a texture can be",
            });
        }
        // The app's barrier is for reads of a storage block.
        let reads = glow::TEXTURE_FETCH_BARRIER_BIT
            | glow::PIXEL_BUFFER_BARRIER_BIT
            | glow::BUFFER_UPDATE_BARRIER_BIT;
        opened.iter().for_each(|_| job.driver.see_shader_writes(reads));
        let can_start_at = |offset: usize| if is_buffer { offset == 0 } else { offset.is_multiple_of(4) };
        let direct = opened.as_ref().filter(|it| padded <= it.room && can_start_at(it.range.offset));
        let previous = job.buffer(glow::PIXEL_UNPACK_BUFFER_BINDING);
        // SAFETY: a job's context is current, and has pixel buffers since it has integer textures. GL checks each range.
        unsafe {
            let (buffer, offset) = match direct {
                Some(direct) => (direct.range.buffer, direct.range.offset),
                None => (job.driver.get_or_create(&mut self.buffer)?, 0),
            };
            let _restore = Restore(|| gl.bind_buffer(PIXEL_UNPACK_BUFFER, previous));
            gl.bind_buffer(PIXEL_UNPACK_BUFFER, Some(buffer));
            if direct.is_none() {
                gl.buffer_data_size(PIXEL_UNPACK_BUFFER, padded as i32, glow::DYNAMIC_DRAW);
                match &opened {
                    _ if self.size == 0 => {}
                    None => gl.buffer_sub_data_u8_slice(PIXEL_UNPACK_BUFFER, 0, bytes),
                    Some(it) if job.driver.at_least(140, 300) || job.driver.lists("GL_ARB_copy_buffer") => {
                        let (start, size) = (it.range.offset as i32, self.size as i32);
                        gl.copy_buffer_sub_data(it.target, PIXEL_UNPACK_BUFFER, start, 0, size)
                    }
                    Some(opened) => {
                        let mut bytes = Vec::new();
                        opened.read(self.size, &mut bytes)?;
                        gl.buffer_sub_data_u8_slice(PIXEL_UNPACK_BUFFER, 0, &bytes);
                    }
                }
            }
            match is_buffer {
                true => gl.tex_buffer(glow::TEXTURE_BUFFER, glow::RGBA32UI, Some(buffer)),
                false => self.unpack(job, buffer, offset, padded / TEXEL_BYTES),
            }
        }
        self.holds = stamp.filter(|_| opened.as_ref().is_none_or(Opened::shows_writes));
        Ok(())
    }

    /// Fills the bound 2D texture with `texels` from `offset` in `buffer`, which is the bound unpack buffer.
    fn unpack(&mut self, job: Job, buffer: glow::Buffer, offset: usize, texels: usize) {
        use glow::{PixelUnpackData, RGBA_INTEGER, TEXTURE_2D, UNSIGNED_INT};
        const UNPACK_FLIP_Y_WEBGL: u32 = 0x9240;
        const UNPACK_PREMULTIPLY_ALPHA_WEBGL: u32 = 0x9241;
        let (gl, width) = (job.gl(), texels.min(STORAGE_TEXTURE_WIDTH as usize));
        let others: &[u32] = match job.driver.is_desktop() {
            true => &[glow::UNPACK_SWAP_BYTES],
            false if cfg!(webgl) => &[UNPACK_FLIP_Y_WEBGL, UNPACK_PREMULTIPLY_ALPHA_WEBGL],
            false => &[],
        };
        let names =
            [glow::UNPACK_ROW_LENGTH, glow::UNPACK_SKIP_ROWS, glow::UNPACK_SKIP_PIXELS].iter().chain(others);
        let changed =
            Vec::from_iter(names.map(|name| (*name, job.integer(*name) as i32)).filter(|it| it.1 != 0));
        // SAFETY: a job's context is current, and has this state since it has integer textures. GL checks each range.
        unsafe {
            let _restore =
                Restore(|| changed.iter().for_each(|(name, value)| gl.pixel_store_i32(*name, *value)));
            changed.iter().for_each(|(name, _)| gl.pixel_store_i32(*name, 0));
            let extent = [width, texels.div_ceil(width)];
            if std::mem::replace(&mut self.extent, extent) != extent {
                let ([width, height], format) = (extent.map(|it| it as i32), glow::RGBA32UI as i32);
                let nothing = PixelUnpackData::Slice(None);
                gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
                gl.tex_image_2d(TEXTURE_2D, 0, format, width, height, 0, RGBA_INTEGER, UNSIGNED_INT, nothing);
                gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, Some(buffer));
                for filter in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
                    gl.tex_parameter_i32(TEXTURE_2D, filter, glow::NEAREST as i32);
                }
            }
            // The whole rows, and then the rest.
            let parts = [[0, width, texels / width], [texels / width, texels % width, 1]];
            for part in parts.into_iter().filter(|part| part[1] > 0) {
                let from = PixelUnpackData::BufferOffset((offset + part[0] * width * TEXEL_BYTES) as u32);
                let [y, width, height] = part.map(|it| it as i32);
                gl.tex_sub_image_2d(TEXTURE_2D, 0, 0, y, width, height, RGBA_INTEGER, UNSIGNED_INT, from);
            }
        }
    }
}
