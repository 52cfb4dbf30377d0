//! The draw splitter: turns a draw that the driver can't take whole into commands that it can.
//!
//! It reads indirect commands back, and rewrites indices into an element buffer of its own: with
//! the base vertex added, and as a list if primitives are to be drawn one by one or to provoke from
//! another vertex. The rewritten indices are the vertices' real numbers, so `gl_VertexID` is kept.

use super::job::Job;
use super::primitives::{self, Conventions, RESTART};
use crate::Feature;
use crate::caps::{Api, NEVER, Profile};
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::draw_call::{Indices, Indirect};
use crate::runtime::{DrawCommand, DrawError, IndexType};
use glow::HasContext;

/// A buffer object that is refilled for each draw that needs it, and only ever grows.
#[derive(Default)]
pub(crate) struct StreamBuffer {
    buffer: Option<glow::Buffer>,
    capacity: usize,
}

impl StreamBuffer {
    /// Binds the buffer to `target`, with room for `len` bytes.
    pub fn reserve(
        &mut self,
        job: Job,
        target: u32,
        len: usize,
        usage: u32,
    ) -> Result<glow::Buffer, DrawError> {
        let gl = job.gl();
        // SAFETY: a job's context is current, and no data is passed.
        unsafe {
            let buffer = job.driver.get_or_create(&mut self.buffer)?;
            gl.bind_buffer(target, self.buffer);
            if len > self.capacity {
                self.capacity = len.next_power_of_two().min(i32::MAX as usize);
                gl.buffer_data_size(target, self.capacity as i32, usage);
            }
            Ok(buffer)
        }
    }

    /// Binds the buffer to `target` and fills it.
    pub fn upload(&mut self, job: Job, target: u32, bytes: &[u8]) -> Result<(), DrawError> {
        self.reserve(job, target, bytes.len(), glow::STREAM_DRAW)?;
        // SAFETY: a job's context is current, and glow passes the slice's own length.
        unsafe { job.gl().buffer_sub_data_u8_slice(target, 0, bytes) };
        Ok(())
    }
}

/// The bytes in an indirect command.
pub(crate) fn command_size(indices: Option<Indices>) -> usize {
    if indices.is_some() { 20 } else { 16 }
}

/// Replaces `commands` with those of an indirect draw. This waits for the GPU to write them.
pub(crate) fn read_commands(
    job: Job,
    indirect: Indirect,
    bytes: &mut Vec<u8>,
    commands: &mut Vec<DrawCommand>,
) -> Result<(), DrawError> {
    commands.clear();
    let has_buffer = job.buffer(glow::DRAW_INDIRECT_BUFFER_BINDING).is_some();
    // A compatibility context takes the offset for an address (its specification's section 10.3.11).
    if !has_buffer && (job.driver.caps.profile() != Profile::Compatibility || indirect.offset == 0) {
        return Err(DrawError::Invalid("an indirect draw needs a buffer bound to GL_DRAW_INDIRECT_BUFFER"));
    }
    check_indirect_indices(job)?;
    let Some((stride, len)) = extent_of_commands(job, indirect) else { return Ok(()) };
    let range = (indirect.offset, len);
    let bytes = if has_buffer {
        job.read_buffer(glow::DRAW_INDIRECT_BUFFER, range, bytes, Feature::DrawParameters)?;
        bytes.as_slice()
    } else {
        // SAFETY: GL too would read these bytes, which the caller of `Shim::draw` promises that it can.
        unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(range.0), range.1) }
    };
    commands.extend(commands_in(job, bytes, stride));
    Ok(())
}

/// The direct draws that stand in for an indirect one would take an index's position for its address.
pub(crate) fn check_indirect_indices(job: Job) -> Result<(), DrawError> {
    if job.draw.indices.is_some() && job.buffer(glow::ELEMENT_ARRAY_BUFFER_BINDING).is_none() {
        return Err(DrawError::Invalid("an indexed indirect draw needs an element buffer"));
    }
    Ok(())
}

/// The stride of an indirect draw's commands, and the bytes that they span, unless there are none.
pub(crate) fn extent_of_commands(job: Job, indirect: Indirect) -> Option<(usize, usize)> {
    let size = command_size(job.draw.indices);
    let stride = if indirect.stride == 0 { size } else { indirect.stride as usize };
    Some((stride, (indirect.count as usize).checked_sub(1)?.saturating_mul(stride).saturating_add(size)))
}

pub(crate) fn commands_in(job: Job, bytes: &[u8], stride: usize) -> impl Iterator<Item = DrawCommand> {
    let (size, is_indexed) = (command_size(job.draw.indices), job.draw.indices.is_some());
    bytes.windows(size).step_by(stride).map(move |command| {
        let word = |at: usize| u32::from_ne_bytes(command.as_chunks().0[at]);
        DrawCommand {
            count: word(0),
            instances: word(1),
            first: word(2) as usize,
            base_vertex: if is_indexed { word(3) as i32 } else { 0 },
            first_instance: word(size / 4 - 1),
        }
    })
}

/// Replaces `bytes` with `commands`, laid out for an indirect draw.
pub(crate) fn write_commands(indices: Option<Indices>, commands: &[DrawCommand], bytes: &mut Vec<u8>) {
    bytes.clear();
    for command in commands {
        let first = indices.map_or(command.first, |indices| indices.at(command.first) / indices.ty.size());
        let start = [command.count, command.instances, first as u32];
        let base_vertex = indices.map(|_| command.base_vertex as u32);
        let words = start.into_iter().chain(base_vertex).chain([command.first_instance]);
        bytes.extend(words.flat_map(u32::to_ne_bytes));
    }
}

/// How the app has set primitive restart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Restart {
    Off,
    /// At the largest index of the type.
    Fixed,
    At(u32),
}

impl Restart {
    pub fn read(job: Job) -> Self {
        let caps = &job.driver.caps;
        let has_fixed = job.driver.at_least(430, 300) || job.driver.lists("GL_ARB_ES3_compatibility");
        if has_fixed && (caps.version().api == Api::WebGl || job.enabled(glow::PRIMITIVE_RESTART_FIXED_INDEX))
        {
            Self::Fixed
        } else if job.driver.at_least(140, NEVER) && job.enabled(glow::PRIMITIVE_RESTART) {
            Self::At(job.integer(glow::PRIMITIVE_RESTART_INDEX))
        } else {
            Self::Off
        }
    }
}

/// The memory that rewriting keeps from draw to draw.
#[derive(Default)]
pub(crate) struct IndexScratch {
    bytes: Vec<u8>,
    vertices: Vec<u32>,
    list: Vec<u32>,
    buffer: StreamBuffer,
}

/// Rewrites the indices of a draw's commands. The app's element buffer and restart index are put
/// back by [`Self::release`], and on drop.
pub(crate) struct Rewriter<'a> {
    job: Job<'a>,
    scratch: &'a mut IndexScratch,
    /// The app's element buffer and restart state, while ours are in their place.
    saved: Option<(Option<glow::Buffer>, Restart)>,
}

impl<'a> Rewriter<'a> {
    pub fn new(job: Job<'a>, scratch: &'a mut IndexScratch) -> Self {
        Self { job, scratch, saved: None }
    }

    /// Whether the app's element buffer lives on only in its vertex array.
    pub fn has_deleted_buffer(&self) -> bool {
        let Job { driver, state, .. } = self.job;
        self.job.buffer(glow::ELEMENT_ARRAY_BUFFER_BINDING).is_some_and(|it| !state.is_buffer(driver, it))
    }

    /// Whether rewritten indices are in the place of the app's.
    pub fn is_bound(&self) -> bool {
        self.saved.is_some()
    }

    /// The list that [`Self::rewrite`] made last.
    pub fn list(&self) -> &[u32] {
        &self.scratch.list
    }

    /// The vertices that [`Self::rewrite`] read last, with a [`RESTART`] after each run.
    pub fn vertices(&self) -> &[u32] {
        &self.scratch.vertices
    }

    /// Refills the element buffer with these triangles of that list, as 32-bit indices.
    pub fn reorder(&mut self, order: &[u32]) -> Result<(), DrawError> {
        let IndexScratch { bytes, list, buffer, .. } = &mut *self.scratch;
        let triangles = list.as_chunks::<3>().0;
        bytes.clear();
        for triangle in order {
            bytes.extend_from_slice(triangles[*triangle as usize].map(u32::to_ne_bytes).as_flattened());
        }
        buffer.upload(self.job, glow::ELEMENT_ARRAY_BUFFER, bytes)
    }

    /// Binds an element buffer that holds `command`'s vertices, as a list if `as_list` says how they
    /// provoke, and returns the type and number of its indices. `base_vertex` is added to them.
    /// Errors name `feature`.
    pub fn rewrite(
        &mut self,
        command: &DrawCommand,
        base_vertex: i32,
        as_list: Option<Conventions>,
        feature: Feature,
    ) -> Result<(IndexType, u32), DrawError> {
        self.release();
        let job = self.job;
        let refuse = |cause| Err(DrawError::Unsupported { feature, cause });
        if as_list.is_some() && job.captures() {
            return refuse("the draw must be taken apart while transform feedback is active");
        }
        let (buffer, restart) = (job.buffer(glow::ELEMENT_ARRAY_BUFFER_BINDING), Restart::read(job));
        if self.has_deleted_buffer() {
            return refuse("the element buffer has been deleted, so it can't be bound again");
        }
        self.read_vertices(command, base_vertex, buffer.is_some(), restart, feature)?;

        let IndexScratch { bytes, vertices, list, buffer: ours } = &mut *self.scratch;
        let indices = match as_list {
            None => vertices,
            Some(conventions) => {
                list.clear();
                primitives::assemble(job.draw.mode, vertices, conventions, list);
                list
            }
        };
        bytes.clear();
        let has_u32 = job.driver.at_least(0, 300) || job.driver.lists("GL_OES_element_index_uint");
        let ty = if has_u32 {
            bytes.extend(indices.iter().flat_map(|index| index.to_ne_bytes()));
            IndexType::U32
        } else if indices.iter().all(|index| *index <= IndexType::U16.max()) {
            bytes.extend(indices.iter().flat_map(|index| (*index as u16).to_ne_bytes()));
            IndexType::U16
        } else {
            return refuse("the draw has vertices past 65,535, and the context has no 32-bit indices");
        };
        self.saved = Some((buffer, restart));
        if let Restart::At(_) = restart {
            // SAFETY: a job's context is current, and it has a restart index.
            unsafe { job.driver.calls.primitive_restart_index(RESTART) };
        }
        ours.upload(job, glow::ELEMENT_ARRAY_BUFFER, bytes)?;
        Ok((ty, indices.len() as u32))
    }

    /// Fills `scratch.vertices` with the numbers of `command`'s vertices, and [`RESTART`]s.
    pub fn read_vertices(
        &mut self,
        command: &DrawCommand,
        base_vertex: i32,
        has_buffer: bool,
        restart: Restart,
        feature: Feature,
    ) -> Result<(), DrawError> {
        /// Rewriting takes up to 28 bytes for each vertex, and GL's sizes are 31 bits.
        const MOST_VERTICES: u32 = 1 << 26;
        if command.count > MOST_VERTICES {
            let cause = "the draw's indices must be rewritten, and it has more than 67,108,864 vertices";
            return Err(DrawError::Unsupported { feature, cause });
        }
        let IndexScratch { bytes, vertices, .. } = &mut *self.scratch;
        vertices.clear();
        let Some(indices) = self.job.draw.indices else {
            vertices.extend((0..command.count).map(|i| command.first as u32 + i));
            return Ok(());
        };
        let (start, len) = (indices.at(command.first), command.count as usize * indices.ty.size());
        let bytes = if has_buffer {
            self.job.read_buffer(glow::ELEMENT_ARRAY_BUFFER, (start, len), bytes, feature)?;
            bytes.as_slice()
        } else if indices.offset != 0 && self.job.driver.caps.version().api != Api::WebGl {
            // SAFETY: with no element buffer, GL too would read these bytes, which the caller of
            // `Shim::draw` promises that it can.
            unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(start), len) }
        } else {
            return Err(DrawError::Invalid("an indexed draw needs an element buffer"));
        };
        let restart = match restart {
            Restart::Off => None,
            Restart::Fixed => Some(indices.ty.max()),
            Restart::At(index) => Some(index),
        };
        vertices.extend(bytes.chunks_exact(indices.ty.size()).map(|bytes| {
            let index = match *bytes {
                [a, b, c, d] => u32::from_ne_bytes([a, b, c, d]),
                [a, b] => u16::from_ne_bytes([a, b]).into(),
                _ => bytes[0].into(),
            };
            // GL leaves a vertex before the first undefined.
            if Some(index) == restart { RESTART } else { index.saturating_add_signed(base_vertex) }
        }));
        Ok(())
    }

    /// Puts the app's element buffer back.
    pub fn release(&mut self) {
        let Some((buffer, restart)) = self.saved.take() else { return };
        // SAFETY: a job's context is current, and this is the state that it had.
        unsafe {
            self.job.gl().bind_buffer(glow::ELEMENT_ARRAY_BUFFER, buffer);
            if let Restart::At(index) = restart {
                self.job.driver.calls.primitive_restart_index(index);
            }
        }
    }
}

impl Drop for Rewriter<'_> {
    fn drop(&mut self) {
        self.release();
    }
}
