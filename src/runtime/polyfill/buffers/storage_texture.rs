//! The texture that stands for a read-only storage buffer: four words to a texel.

use crate::caps::Limit;
use crate::plan::STORAGE_TEXTURE_WIDTH;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::restore::Restore;
use crate::runtime::{DrawError, Program};
use crate::{Feature, Polyfill};
use glow::HasContext;

const TEXEL_BYTES: usize = 16;

#[derive(Default)]
pub(crate) struct StorageTexture {
    texture: Option<glow::Texture>,
    /// The store of a buffer texture.
    buffer: Option<glow::Buffer>,
    is_current: bool,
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
        self.is_current = false;
    }

    /// Binds the texture to `unit`, first filling it with `bytes` if it is out of date.
    pub fn bind<'a>(
        &mut self,
        job: Job<'a>,
        program: &Program,
        unit: u32,
        bytes: &[u8],
    ) -> Result<Bound<'a>, DrawError> {
        let (gl, caps) = (job.gl(), &job.driver.caps);
        let is_buffer = program.plan().supports(Polyfill::StorageBufferTexture);
        let (polyfill, target, most_texels) = match is_buffer {
            true => (
                Polyfill::StorageBufferTexture,
                glow::TEXTURE_BUFFER,
                caps.limit(Limit::MaxTextureBufferSize),
            ),
            false => {
                let most = caps.limit(Limit::MaxTextureSize) * i64::from(STORAGE_TEXTURE_WIDTH);
                (Polyfill::StorageTexture2d, glow::TEXTURE_2D, most)
            }
        };
        if bytes.len().div_ceil(TEXEL_BYTES) as i64 > most_texels {
            let cause = "the data is larger than a texture can be";
            return Err(DrawError::Unsupported { feature: Feature::ReadOnlyStorage, cause });
        }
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
            if !self.is_current {
                if is_buffer {
                    self.fill_buffer(job, bytes)?
                } else {
                    fill_rows(job, bytes)
                }
                self.is_current = true;
            }
            gl.active_texture(active_unit);
            Ok(bound)
        }
    }

    /// Fills the bound buffer texture.
    fn fill_buffer(&mut self, job: Job, bytes: &[u8]) -> Result<(), DrawError> {
        let (gl, size) = (job.gl(), bytes.len().max(1).next_multiple_of(TEXEL_BYTES));
        let previous = job.buffer(glow::ARRAY_BUFFER_BINDING);
        // SAFETY: a job's context is current, and has buffer textures.
        unsafe {
            let buffer = job.driver.get_or_create(&mut self.buffer)?;
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            gl.buffer_data_size(glow::ARRAY_BUFFER, size as i32, glow::DYNAMIC_DRAW);
            gl.buffer_sub_data_u8_slice(glow::ARRAY_BUFFER, 0, bytes);
            gl.bind_buffer(glow::ARRAY_BUFFER, previous);
            gl.tex_buffer(glow::TEXTURE_BUFFER, glow::RGBA32UI, Some(buffer));
        }
        Ok(())
    }
}

/// Fills the bound 2D texture.
fn fill_rows(job: Job, bytes: &[u8]) {
    let (gl, texels) = (job.gl(), bytes.len().div_ceil(TEXEL_BYTES).max(1));
    let width = texels.min(STORAGE_TEXTURE_WIDTH as usize);
    let height = texels.div_ceil(width);
    let mut padded = bytes.to_vec();
    padded.resize(width * height * TEXEL_BYTES, 0);
    let swap = job.driver.is_desktop().then_some(glow::UNPACK_SWAP_BYTES);
    let names =
        [glow::UNPACK_ROW_LENGTH, glow::UNPACK_SKIP_ROWS, glow::UNPACK_SKIP_PIXELS].into_iter().chain(swap);
    let changed: Vec<_> = names.map(|name| (name, job.integer(name) as i32)).filter(|it| it.1 != 0).collect();
    let source = job.buffer(glow::PIXEL_UNPACK_BUFFER_BINDING);
    // SAFETY: a job's context is current, and has this state since it has integer textures. With the
    // state cleared, the driver reads exactly `padded`.
    unsafe {
        let _restore = Restore(|| {
            changed.iter().for_each(|(name, value)| gl.pixel_store_i32(*name, *value));
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, source);
        });
        changed.iter().for_each(|(name, _)| gl.pixel_store_i32(*name, 0));
        gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
        let (format, data) = (glow::RGBA32UI as i32, glow::PixelUnpackData::Slice(Some(&padded)));
        gl.tex_image_2d(
            glow::TEXTURE_2D,
            0,
            format,
            width as i32,
            height as i32,
            0,
            glow::RGBA_INTEGER,
            glow::UNSIGNED_INT,
            data,
        );
        for filter in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
            gl.tex_parameter_i32(glow::TEXTURE_2D, filter, glow::NEAREST as i32);
        }
    }
}
