//! The buffers, bytes and bindings of uniform and storage blocks.

use super::Shim;
use crate::Feature;
use crate::reflection::BlockKind;
use crate::runtime::polyfill::buffers::points::OFFSET_ALIGNMENT;
use crate::runtime::store::BufferRange;
use crate::runtime::{DrawError, Program};
use glow::HasContext;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

impl Shim {
    /// As `glBindBufferBase` on any rung: the blocks at `binding` read what `buffer` holds at each draw.
    ///
    /// It is an ordinary buffer, which may be filled through any target, such as `GL_ARRAY_BUFFER`. Bind `None`, or
    /// another, before deleting it. OpenGL ES 2.0 and WebGL 1 can't read a buffer, so there this is refused; use
    /// [`Shim::set_block_data`].
    pub fn bind_block_buffer(
        &self,
        kind: BlockKind,
        binding: u32,
        buffer: Option<glow::Buffer>,
    ) -> Result<(), DrawError> {
        self.bind_block(kind, binding, buffer.map(BufferRange::whole))
    }

    /// As [`Shim::bind_block_buffer`], for `glBindBufferRange`. The `bytes` must start at a multiple of
    /// [`Shim::block_offset_alignment`].
    pub fn bind_block_range(
        &self,
        kind: BlockKind,
        binding: u32,
        buffer: glow::Buffer,
        bytes: Range<usize>,
    ) -> Result<(), DrawError> {
        if bytes.is_empty() || i32::try_from(bytes.end).is_err() {
            return Err(DrawError::Invalid("a block's range must have some bytes, and end below 2 GiB"));
        } else if !bytes.start.is_multiple_of(self.block_offset_alignment(kind)) {
            return Err(DrawError::Invalid(
                "a block's range must start at a multiple of the offset alignment",
            ));
        }
        self.bind_block(
            kind,
            binding,
            Some(BufferRange { buffer, offset: bytes.start, size: Some(bytes.len()) }),
        )
    }

    /// `GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT`, or the like for storage buffers, on any rung.
    pub fn block_offset_alignment(&self, kind: BlockKind) -> usize {
        let limit = kind.names().indexed.and_then(|it| it.alignment);
        limit
            .and_then(|it| self.driver.block_limit(kind.into(), it))
            .map_or(OFFSET_ALIGNMENT, |it| it.max(1) as usize)
    }

    /// Whether the driver keeps the binding point, or an error if nobody does.
    fn is_drivers_point(&self, kind: BlockKind, binding: u32) -> Result<bool, DrawError> {
        let ((native, polyfilled), is_drivers) = (kind.features(), binding < self.driver.block_points(kind));
        match self.driver.has(native) {
            true if !is_drivers => Err(DrawError::Invalid("the context has no such binding point")),
            false if self.caps().rung(polyfilled).or(self.caps().rung(Feature::Compute)).is_none() => {
                Err(DrawError::MissingFeature(native))
            }
            _ => Ok(is_drivers),
        }
    }

    fn bind_block(&self, kind: BlockKind, binding: u32, range: Option<BufferRange>) -> Result<(), DrawError> {
        let is_drivers = self.is_drivers_point(kind, binding)?;
        if range.is_some() && !self.driver.at_least(0, 300) {
            let cause = "this context can't read a buffer back; give the bytes to `Shim::set_block_data`";
            return Err(DrawError::Unsupported { feature: kind.features().1, cause });
        }
        match is_drivers {
            // SAFETY: the driver has this binding point.
            true => unsafe { self.driver.bind_block(kind.into(), binding, range) },
            false => self.driver.store.bind_block(kind, binding, range),
        }
        if let Some(data) = self.workspace.borrow_mut().blocks.points.get_mut(&(kind, binding)) {
            data.bytes = None;
        }
        Ok(())
    }

    /// Gives the blocks at `binding` these bytes, laid out as the shader says, on any rung. They take the place of any
    /// buffer that is bound there, until one is bound again.
    ///
    /// Where the context has such buffers, this fills one of the shim's own and binds it as
    /// `glBindBufferBase` does. Elsewhere the bytes are kept, and reach a program when it draws.
    pub fn set_block_data(&self, kind: BlockKind, binding: u32, bytes: &[u8]) -> Result<(), DrawError> {
        let is_drivers = self.is_drivers_point(kind, binding)?;
        if i32::try_from(bytes.len() + 16).is_err() {
            return Err(DrawError::Invalid("a block's data must be smaller than 2 GiB"));
        }
        let blocks = &mut self.workspace.borrow_mut().blocks;
        let (gl, data) = (self.gl(), blocks.points.entry((kind, binding)).or_default());
        if is_drivers {
            // GL rounds a uniform block's size up to whole vectors. A storage buffer's size is its length.
            let size =
                if kind == BlockKind::Uniform { bytes.len().next_multiple_of(16) } else { bytes.len() };
            let target = kind.names().target;
            // SAFETY: a shim's context is current, and has this kind of buffer.
            unsafe {
                let buffer = self.driver.unless_lost(|| self.driver.get_or_create(&mut data.buffer))?;
                gl.bind_buffer(target, Some(buffer));
                gl.buffer_data_size(target, size as i32, glow::DYNAMIC_DRAW);
                gl.buffer_sub_data_u8_slice(target, 0, bytes);
                gl.bind_buffer_base(target, binding, Some(buffer));
            }
        }
        self.driver.store.bind_block(kind, binding, None);
        if !self.driver.has(kind.features().1) && data.bytes.as_deref() != Some(bytes) {
            bytes.clone_into(data.bytes.get_or_insert_default());
            data.texture.invalidate();
        }
        Ok(())
    }

    /// As `glUniformBlockBinding` on any rung, for the uniform block that the author calls `name`.
    /// Returns whether there is such an active block.
    pub fn set_block_binding(&self, program: &Program, name: &str, binding: u32) -> bool {
        if let Some(feed) = program.feed_of(BlockKind::Uniform, name) {
            program.feeds[feed].binding.store(binding, Relaxed);
            return true;
        }
        program.known_uniforms().iter_mut().for_each(|uniforms| uniforms.forget());
        let index = self.block_index(program, BlockKind::Uniform, name);
        // SAFETY: a shim's context is current, and has uniform blocks since the program does.
        index
            .inspect(|index| unsafe { self.gl().uniform_block_binding(program.raw, *index, binding) })
            .is_some()
    }
}
