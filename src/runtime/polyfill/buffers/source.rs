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

/// A range whose buffer is on `GL_ARRAY_BUFFER`, which every context has, until this is dropped.
pub(super) struct Opened<'a> {
    job: Job<'a>,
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
        unsafe { self.job.gl().bind_buffer(glow::ARRAY_BUFFER, self.previous) };
    }
}

impl<'a> Opened<'a> {
    pub fn new(job: Job<'a>, range: BufferRange, feature: Feature) -> Result<Self, DrawError> {
        let (gl, driver, previous) = (job.gl(), job.driver, job.buffer(glow::ARRAY_BUFFER_BINDING));
        // SAFETY: a job's context is current.
        if !unsafe { gl.is_buffer(range.buffer) } {
            return Err(DrawError::Unsupported {
                feature,
                cause: "a block's buffer has been deleted, or has no data",
            });
        }
        // SAFETY: as above.
        unsafe { gl.bind_buffer(glow::ARRAY_BUFFER, Some(range.buffer)) };
        let mut opened = Self { job, feature, previous, range, room: 0, is_immutable: false };
        // SAFETY: as above, and each name has one value.
        let parameter = |name| unsafe { gl.get_buffer_parameter_i32(glow::ARRAY_BUFFER, name) };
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
        let (driver, BufferRange { offset, .. }) = (self.job.driver, self.range);
        bytes.resize(self.len().min(most), 0);
        #[cfg(feature = "intercept")]
        if let Some(copy) = driver.store.group.objects().buffer_copies.get(&self.range.buffer)
            && let Some(part) = copy.bytes.get(offset..offset + bytes.len())
        {
            bytes.copy_from_slice(part);
            return Ok(());
        }
        if bytes.is_empty() || Queried.buffer_bytes(driver, glow::ARRAY_BUFFER, offset, bytes) {
            return Ok(());
        }
        let cause =
            "a block's buffer can't be read back; bind it to `GL_UNIFORM_BUFFER` before giving it data";
        Err(DrawError::Unsupported { feature: self.feature, cause })
    }
}
