//! The sheet: a buffer that transform feedback fills, and the texture through which a shader reads it back.
//!
//! Nothing in it passes through the CPU. Where there are no buffer textures, the GPU copies the buffer to a 2D texture.

use crate::Feature;
use crate::caps::Limit;
use crate::plan::{Helper, SHEET_WIDTH};
use crate::runtime::draw::job::Job;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::restore::Restore;
use crate::runtime::{DrawError, Driver};
use glow::HasContext;
use std::ops::Range;

pub(crate) const TEXEL_BYTES: u32 = 16;
/// It takes 4 MiB at most, however large the draw.
const MOST_TEXELS: u32 = 1 << 18;

const CAPTURE: u32 = glow::TRANSFORM_FEEDBACK_BUFFER;
const UNPACK_FLIP_Y_WEBGL: u32 = 0x9240;
const UNPACK_PREMULTIPLY_ALPHA_WEBGL: u32 = 0x9241;

/// The most texels that a sheet can have.
pub(crate) fn capacity(driver: &Driver, is_buffer_texture: bool) -> u32 {
    let most = if is_buffer_texture { driver.caps.limit(Limit::MaxTextureBufferSize) } else { i64::MAX };
    most.min(MOST_TEXELS.into()) as u32
}

pub(crate) fn as_bytes(words: &[u32]) -> &[u8] {
    // SAFETY: any words are bytes too.
    unsafe { std::slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)) }
}

/// A buffer that glfit's own passes capture to.
#[derive(Default)]
pub(crate) struct CaptureBuffer {
    buffer: Option<glow::Buffer>,
    feedback: Option<glow::TransformFeedback>,
    /// The bytes that [`Self::reserve`] has given it.
    room: u32,
}

impl CaptureBuffer {
    /// Runs `work` with the buffer bound to `GL_ARRAY_BUFFER`.
    fn edit<R>(&mut self, job: Job, work: impl FnOnce(&glow::Context) -> R) -> Result<R, DrawError> {
        let (gl, own) = (job.gl(), job.driver.get_or_create(&mut self.buffer)?);
        let apps = job.buffer(glow::ARRAY_BUFFER_BINDING);
        // SAFETY: a job's context is current.
        let bind = |buffer| unsafe { gl.bind_buffer(glow::ARRAY_BUFFER, buffer) };
        bind(Some(own));
        let _apps = Restore(|| bind(apps));
        Ok(work(gl))
    }

    /// Gives it a new store, so that the GPU needn't have finished with the last.
    pub fn renew(&mut self, job: Job, bytes: u32, usage: u32) -> Result<(), DrawError> {
        // SAFETY: a job's context is current, and no data is passed.
        self.edit(job, |gl| unsafe { gl.buffer_data_size(glow::ARRAY_BUFFER, bytes as i32, usage) })
    }

    pub fn raw(&self) -> Option<glow::Buffer> {
        self.buffer
    }

    /// Gives it a new store unless it has room for so many bytes.
    pub fn reserve(&mut self, job: Job, bytes: u32) -> Result<(), DrawError> {
        if bytes > self.room {
            self.renew(job, bytes, glow::DYNAMIC_COPY)?;
            self.room = bytes;
        }
        Ok(())
    }

    pub fn write(&mut self, job: Job, first_word: u32, words: &[u32]) -> Result<(), DrawError> {
        // SAFETY: a job's context is current, and glow passes the slice's own length.
        self.edit(job, |gl| unsafe {
            gl.buffer_sub_data_u8_slice(glow::ARRAY_BUFFER, 4 * first_word as i32, as_bytes(words))
        })
    }

    /// Fills `bytes` from the buffer's start. This waits for the GPU.
    pub fn read(&mut self, job: Job, bytes: &mut [u8]) -> Result<(), DrawError> {
        // SAFETY: a job's context is current, and GL checks the range against the buffer.
        let is_read =
            self.edit(job, |gl| unsafe { job.driver.calls.read_buffer(gl, glow::ARRAY_BUFFER, 0, bytes) })?;
        let cause = "a pass's results are needed, and a buffer can't be read back";
        is_read.then_some(()).ok_or(DrawError::Unsupported { feature: Feature::Geometry, cause })
    }

    /// Captures to these `bytes` the points that `draw` draws with the program in use. None is rasterised.
    pub fn capture(&mut self, job: Job, bytes: Range<u32>, draw: impl FnOnce()) -> Result<(), DrawError> {
        let (gl, driver) = (job.gl(), job.driver);
        let generic = driver.bound(glow::TRANSFORM_FEEDBACK_BUFFER_BINDING);
        // SAFETY: a job's context is current, and has transform feedback, with objects as checked. The app's is
        // paused, or isn't active.
        unsafe {
            let _generic = Restore(|| gl.bind_buffer(CAPTURE, generic));
            let object = driver.can_pause_feedback().then(|| driver.bound(glow::TRANSFORM_FEEDBACK_BINDING));
            if object.is_some() {
                gl.bind_transform_feedback(
                    glow::TRANSFORM_FEEDBACK,
                    Some(driver.get_or_create(&mut self.feedback)?),
                );
            }
            let _object = object.map(|apps| {
                Restore(move || {
                    // WebGL lets a buffer serve no other end while it is bound for capturing.
                    gl.bind_buffer_base(CAPTURE, 0, None);
                    gl.bind_transform_feedback(glow::TRANSFORM_FEEDBACK, apps);
                })
            });
            #[cfg(not(webgl))]
            let _binding = object.is_none().then(|| super::feedback::Binding::keep(driver, 0));
            gl.bind_buffer_range(CAPTURE, 0, self.buffer, bytes.start as i32, bytes.len() as i32);
            let _discard = job.enable(glow::RASTERIZER_DISCARD);
            gl.begin_transform_feedback(glow::POINTS);
            draw();
            gl.end_transform_feedback();
        }
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct Sheet {
    pub buffer: CaptureBuffer,
    /// The 2D texture, and the buffer texture.
    textures: [Option<glow::Texture>; 2],
    /// The width and height that hold the buffer's store.
    size: [u32; 2],
    /// Whether the texture shows what the buffer has now.
    pub is_current: bool,
}

impl Sheet {
    /// Starts afresh, with room for so many texels.
    pub fn renew(&mut self, job: Job, texels: u32) -> Result<(), DrawError> {
        let width = texels.clamp(1, SHEET_WIDTH);
        (self.size, self.is_current) = ([width, texels.div_ceil(width).max(1)], false);
        self.buffer.renew(job, self.size[0] * self.size[1] * TEXEL_BYTES, glow::STREAM_COPY)
    }

    /// Binds the texture for the job's program, until the result is dropped.
    pub fn bind<'a>(&mut self, job: Job<'a>) -> Result<Option<impl Sized + use<'a>>, DrawError> {
        let (gl, program) = (job.gl(), job.vertex_program());
        let Some((_, unit)) = program.helpers.samplers().find(|it| *it.0 == Helper::Sheet) else {
            return Ok(None);
        };
        let is_buffer = program.plan().has_buffer_sheet();
        let target = if is_buffer { glow::TEXTURE_BUFFER } else { glow::TEXTURE_2D };
        let slot = &mut self.textures[usize::from(is_buffer)];
        let (is_new, own) = (slot.is_none(), job.driver.get_or_create(slot)?);
        let active = job.integer(glow::ACTIVE_TEXTURE);
        // SAFETY: a job's context is current, and has this unit and this kind of texture.
        unsafe {
            gl.active_texture(glow::TEXTURE0 + unit);
            let (apps, sampler) = match is_buffer {
                true => (job.state.buffer_texture(job.driver, unit), None),
                false => job.state.texture_unit(job.driver, unit),
            };
            // The app's filters would make an integer texture incomplete.
            sampler.inspect(|_| gl.bind_sampler(unit, None));
            gl.bind_texture(target, Some(own));
            if is_new && !is_buffer {
                for filter in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
                    gl.tex_parameter_i32(target, filter, glow::NEAREST as i32);
                }
            }
            match std::mem::replace(&mut self.is_current, true) {
                true => {}
                false if is_buffer => gl.tex_buffer(target, glow::RGBA32UI, self.buffer.buffer),
                false => self.copy(job),
            }
            gl.active_texture(active);
            Ok(Some(Restore(move || {
                gl.active_texture(glow::TEXTURE0 + unit);
                gl.bind_texture(target, apps);
                sampler.inspect(|sampler| gl.bind_sampler(unit, Some(*sampler)));
                gl.active_texture(active);
            })))
        }
    }

    /// Makes the bound 2D texture a copy of the buffer.
    fn copy(&self, job: Job) {
        let gl = job.gl();
        let others: &[u32] = match job.driver.is_desktop() {
            true => &[glow::UNPACK_SWAP_BYTES],
            false if cfg!(webgl) => &[UNPACK_FLIP_Y_WEBGL, UNPACK_PREMULTIPLY_ALPHA_WEBGL],
            false => &[],
        };
        let names =
            [glow::UNPACK_ROW_LENGTH, glow::UNPACK_SKIP_ROWS, glow::UNPACK_SKIP_PIXELS].iter().chain(others);
        let changed =
            Vec::from_iter(names.map(|name| (*name, job.integer(*name) as i32)).filter(|it| it.1 != 0));
        let (apps, [width, height]) =
            (job.buffer(glow::PIXEL_UNPACK_BUFFER_BINDING), self.size.map(|it| it as i32));
        let (internal, format, ty) = (glow::RGBA32UI as i32, glow::RGBA_INTEGER, glow::UNSIGNED_INT);
        // SAFETY: a job's context is current, and has this state since it has integer textures. With that cleared, the
        // driver reads exactly the buffer.
        unsafe {
            changed.iter().for_each(|(name, _)| gl.pixel_store_i32(*name, 0));
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, self.buffer.buffer);
            let start = glow::PixelUnpackData::BufferOffset(0);
            gl.tex_image_2d(glow::TEXTURE_2D, 0, internal, width, height, 0, format, ty, start);
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, apps);
            changed.iter().for_each(|(name, value)| gl.pixel_store_i32(*name, *value));
        }
    }
}
