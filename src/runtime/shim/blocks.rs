//! The bytes and bindings of uniform and storage blocks.

use super::Shim;
use crate::caps::Limit;
use crate::reflection::BlockKind;
use crate::runtime::{DrawError, Program};
use glow::HasContext;
use std::sync::atomic::Ordering::Relaxed;

impl Shim {
    /// Gives the blocks at `binding` these bytes, laid out as the shader says, on any rung.
    ///
    /// Where the context has such buffers, this fills one of the shim's own and binds it as
    /// `glBindBufferBase` does. Elsewhere the bytes are kept, and reach a program when it draws.
    pub fn set_block_data(&self, kind: BlockKind, binding: u32, bytes: &[u8]) -> Result<(), DrawError> {
        let (native, polyfilled) = kind.features();
        self.caps().rung(polyfilled).ok_or(DrawError::MissingFeature(native))?;
        if i32::try_from(bytes.len() + 16).is_err() {
            return Err(DrawError::Invalid("a block's data must be smaller than 2 GiB"));
        }
        let points = match kind {
            BlockKind::Uniform => Limit::MaxUniformBufferBindings,
            BlockKind::Storage => Limit::MaxShaderStorageBufferBindings,
        };
        if self.driver.has(native) && i64::from(binding) >= self.caps().limit(points) {
            return Err(DrawError::Invalid("the context has no such binding point"));
        }
        let blocks = &mut self.workspace.borrow_mut().blocks;
        let (gl, data) = (self.gl(), blocks.0.entry((kind, binding)).or_default());
        if self.driver.has(native) {
            // GL rounds a uniform block's size up to whole vectors. A storage buffer's size is its length.
            let (target, size) = match kind {
                BlockKind::Uniform => (glow::UNIFORM_BUFFER, bytes.len().next_multiple_of(16)),
                BlockKind::Storage => (glow::SHADER_STORAGE_BUFFER, bytes.len()),
            };
            // SAFETY: a shim's context is current, and has this kind of buffer.
            unsafe {
                let buffer = self.driver.unless_lost(|| self.driver.get_or_create(&mut data.buffer))?;
                gl.bind_buffer(target, Some(buffer));
                gl.buffer_data_size(target, size as i32, glow::DYNAMIC_DRAW);
                gl.buffer_sub_data_u8_slice(target, 0, bytes);
                gl.bind_buffer_base(target, binding, Some(buffer));
            }
        }
        if !self.driver.has(polyfilled) && data.bytes != bytes {
            bytes.clone_into(&mut data.bytes);
            data.texture.invalidate();
        }
        Ok(())
    }

    /// As `glUniformBlockBinding` on any rung, for the uniform block that the author calls `name`.
    /// Returns whether there is such an active block.
    pub fn set_block_binding(&self, program: &Program, name: &str, binding: u32) -> bool {
        let known_as = [name.into(), program.reflection().driver_name(name)];
        let mut feeds = std::iter::zip(&program.plan().blocks, &program.feeds);
        let feed = feeds.find(|(block, _)| {
            block.kind == BlockKind::Uniform && known_as.iter().any(|it| *it == block.name)
        });
        if let Some((_, feed)) = feed {
            feed.binding.store(binding, Relaxed);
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
