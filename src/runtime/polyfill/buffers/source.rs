//! The app's buffer behind a polyfilled block.

use crate::Feature;
use crate::caps::NEVER;
use crate::runtime::draw::job::Job;
use crate::runtime::state::is_bound_for_results;
use crate::runtime::store::BufferRange;
use crate::runtime::{AppState, DrawError, Queried};
use glow::HasContext;

/// Where a block's bytes are.
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Bytes(&'a [u8]),
    Buffer(BufferRange),
}

/// Stands for the contents of a source. While it is the same, so are they.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stamp {
    /// Whoever changes the bytes drops this.
    Bytes,
    Buffer(BufferRange, [u64; 4]),
}

impl Source<'_> {
    /// Its stamp, if the app's writes are seen.
    pub fn stamp(self, job: Job) -> Option<Stamp> {
        match self {
            Self::Bytes(_) => Some(Stamp::Bytes),
            Self::Buffer(range) => Some(Stamp::Buffer(range, job.state.buffer_writes(range.buffer)?)),
        }
    }
}

/// A range whose buffer is on a target, until this is dropped.
pub(crate) struct Opened<'a> {
    job: Job<'a>,
    pub target: u32,
    feature: Feature,
    previous: Option<glow::Buffer>,
    pub range: BufferRange,
    /// The bytes that the buffer has from the start of the range.
    pub room: usize,
    is_immutable: bool,
}

impl Drop for Opened<'_> {
    fn drop(&mut self) {
        // SAFETY: a job's context is current.
        unsafe { self.job.gl().bind_buffer(self.target, self.previous) };
    }
}

impl<'a> Opened<'a> {
    pub fn new(job: Job<'a>, range: BufferRange, feature: Feature) -> Result<Self, DrawError> {
        let (gl, driver) = (job.gl(), job.driver);
        // WebGL lets a buffer of indices be on no other target but those for copying. Older contexts lack those.
        let (target, previous) = match cfg!(webgl) && driver.at_least(0, 300) {
            true => (glow::COPY_READ_BUFFER, driver.bound(glow::COPY_READ_BUFFER_BINDING)),
            false => (glow::ARRAY_BUFFER, job.buffer(glow::ARRAY_BUFFER_BINDING)),
        };
        // SAFETY: a job's context is current.
        if !unsafe { gl.is_buffer(range.buffer) } {
            return Err(DrawError::Unsupported {
                feature,
                cause: "a block's buffer has been deleted, or has no data",
            });
        }
        // SAFETY: as above.
        unsafe { gl.bind_buffer(target, Some(range.buffer)) };
        let mut opened = Self { job, target, feature, previous, range, room: 0, is_immutable: false };
        // SAFETY: as above, and each name has one value.
        let parameter = |name| unsafe { gl.get_buffer_parameter_i32(target, name) };
        opened.room = (parameter(glow::BUFFER_SIZE).max(0) as usize).saturating_sub(range.offset);
        let has_storage = driver.at_least(440, NEVER)
            || ["GL_ARB_buffer_storage", "GL_EXT_buffer_storage"].iter().any(|name| driver.lists(name));
        opened.is_immutable = has_storage && parameter(glow::BUFFER_IMMUTABLE_STORAGE) != 0;
        let is_persistent = || {
            opened.is_immutable && parameter(glow::BUFFER_ACCESS_FLAGS) as u32 & glow::MAP_PERSISTENT_BIT != 0
        };
        if cfg!(not(webgl))
            && driver.at_least(0, 300)
            && parameter(glow::BUFFER_MAPPED) != 0
            && !is_persistent()
        {
            return Err(DrawError::Invalid("a block's buffer is mapped"));
        }
        Ok(opened)
    }

    /// The bytes in the range. It ends with its buffer (OpenGL 4.6, section 6.1.1).
    pub fn len(&self) -> usize {
        self.range.size.map_or(self.room, |size| size.min(self.room))
    }

    /// Whether each write is a call that names the buffer. An immutable store may be mapped for good, or another API's.
    pub fn shows_writes(&self) -> bool {
        !self.is_immutable && !is_bound_for_results(self.job.driver, self.range.buffer)
    }

    /// Replaces `bytes` with the start of the range, up to `most` bytes of it.
    pub fn read(&self, most: usize, bytes: &mut Vec<u8>) -> Result<(), DrawError> {
        bytes.resize(self.len().min(most), 0);
        self.read_at(0, bytes)
    }

    /// Writes `bytes` at `offset` in the range. The context must be able to copy between buffers.
    pub fn write_at(&self, offset: usize, bytes: &[u8]) -> Result<(), DrawError> {
        let (gl, driver, at) = (self.job.gl(), self.job.driver, (self.range.offset + offset) as i32);
        // SAFETY: a job's context is current, and GL checks each range.
        unsafe {
            if self.is_immutable {
                // Such a store may take no data from the app, but takes any from another buffer.
                let (own, apps) = (driver.create()?, driver.bound(glow::COPY_READ_BUFFER_BINDING));
                gl.bind_buffer(glow::COPY_READ_BUFFER, Some(own));
                gl.buffer_data_u8_slice(glow::COPY_READ_BUFFER, bytes, glow::STREAM_DRAW);
                gl.copy_buffer_sub_data(glow::COPY_READ_BUFFER, self.target, 0, at, bytes.len() as i32);
                gl.bind_buffer(glow::COPY_READ_BUFFER, apps);
                driver.delete(own);
            } else {
                gl.buffer_sub_data_u8_slice(self.target, at, bytes);
            }
        }
        #[cfg(feature = "intercept")]
        driver.store.group.note_write(self.range.buffer);
        Ok(())
    }

    /// Fills `bytes` from `offset` in the range.
    pub fn read_at(&self, offset: usize, bytes: &mut [u8]) -> Result<(), DrawError> {
        let (driver, offset) = (self.job.driver, self.range.offset + offset);
        #[cfg(feature = "intercept")]
        if let Some(copy) = driver.store.group.objects().buffer_copies.get(&self.range.buffer)
            && let Some(part) = copy.bytes.get(offset..offset + bytes.len())
        {
            bytes.copy_from_slice(part);
            return Ok(());
        }
        if bytes.is_empty() || Queried.buffer_bytes(driver, self.target, offset, bytes) {
            return Ok(());
        }
        let cause =
            "a block's buffer can't be read back; bind it to `GL_UNIFORM_BUFFER` before giving it data";
        Err(DrawError::Unsupported { feature: self.feature, cause })
    }
}
