//! The plainest `glDraw*` that can say what a test's draw does.

use super::{App, call, needs_shim};
use crate::caps::Function;
use crate::suite::format::command::Submission;
use crate::suite::run::Done;
use crate::suite::run::door::{Door, DrawCall};
use crate::{DrawCommand, DrawError, IndexType};
use glow::HasContext;

/// GL's name for the type of a draw's indices, and their size.
type Indices = Option<(u32, usize)>;

impl App {
    /// # Safety
    ///
    /// The draw must stay within its buffers.
    pub(super) unsafe fn draw(&self, call: &DrawCall) -> Done {
        let DrawCall { mode, commands, .. } = *call;
        let indices = call.indices.map(|(ty, _)| match ty {
            IndexType::U8 => (glow::UNSIGNED_BYTE, 1),
            IndexType::U16 => (glow::UNSIGNED_SHORT, 2),
            IndexType::U32 => (glow::UNSIGNED_INT, 4),
        });
        let is_instanced = commands.iter().any(|it| (it.first_instance, it.instances) != (0, 1));
        // SAFETY: the caller's promise.
        unsafe {
            match call.submission {
                Submission::Single | Submission::Captured => self.draw_one(mode, indices, commands[0]),
                Submission::Multi if !is_instanced => self.draw_several(mode, indices, commands),
                Submission::Multi if !self.has(Function::MultiDrawArraysIndirect) => {
                    needs_shim("a multi-draw of instances on a context without indirect draws")
                }
                Submission::Multi => {
                    self.set_commands(&call.records())?;
                    self.draw_indirect(mode, indices, commands.len() as u32)
                }
                Submission::Indirect => self.draw_indirect(mode, indices, commands.len() as u32),
            }
        }
    }

    /// GL's error after a draw, which is all that an app learns of a refusal.
    pub(super) fn refusal(&self) -> Result<(), DrawError> {
        // SAFETY: the context is current.
        match unsafe { self.gl.get_error() } {
            glow::NO_ERROR => Ok(()),
            glow::INVALID_OPERATION => Err(DrawError::Invalid("the draw raises GL_INVALID_OPERATION")),
            _ => Err(DrawError::Invalid("the draw raises an error other than GL_INVALID_OPERATION")),
        }
    }

    unsafe fn draw_one(&self, mode: u32, indices: Indices, command: DrawCommand) -> Done {
        let DrawCommand { first, count, base_vertex, first_instance, instances, .. } = command;
        let Some((ty, size)) = indices else {
            let first = first as u32;
            // SAFETY: the caller's promise.
            unsafe {
                match (first_instance, instances) {
                    (0, 1) => self.gl.draw_arrays(mode, first as i32, count as i32),
                    (0, _) => {
                        call!(self, DrawArraysInstanced(mode => u32, first => u32, count => u32, instances => u32))
                    }
                    _ => call!(self, DrawArraysInstancedBaseInstance(
                        mode => u32, first => u32, count => u32, instances => u32, first_instance => u32
                    )),
                }
            }
            return Ok(());
        };
        let at = first * size;
        // SAFETY: the caller's promise.
        unsafe {
            match (base_vertex, first_instance, instances) {
                (0, 0, 1) => self.gl.draw_elements(mode, count as i32, ty, at as i32),
                (0, 0, _) => call!(self, DrawElementsInstanced(
                    mode => u32, count => u32, ty => u32, at => usize, instances => u32
                )),
                (0, ..) => call!(self, DrawElementsInstancedBaseInstance(
                    mode => u32, count => u32, ty => u32, at => usize, instances => u32, first_instance => u32
                )),
                (_, 0, 1) => call!(self, DrawElementsBaseVertex(
                    mode => u32, count => u32, ty => u32, at => usize, base_vertex => i32
                )),
                (_, 0, _) => call!(self, DrawElementsInstancedBaseVertex(
                    mode => u32, count => u32, ty => u32, at => usize, instances => u32, base_vertex => i32
                )),
                _ => call!(self, DrawElementsInstancedBaseVertexBaseInstance(
                    mode => u32, count => u32, ty => u32, at => usize, instances => u32, base_vertex => i32,
                    first_instance => u32
                )),
            }
        }
        Ok(())
    }

    unsafe fn draw_several(&self, mode: u32, indices: Indices, commands: &[DrawCommand]) -> Done {
        let firsts = Vec::from_iter(commands.iter().map(|it| it.first as u32));
        let offsets =
            Vec::from_iter(commands.iter().map(|it| it.first * indices.map_or(0, |(_, size)| size)));
        let counts = Vec::from_iter(commands.iter().map(|it| it.count));
        let bases = Vec::from_iter(commands.iter().map(|it| it.base_vertex));
        let (counts, len) = (counts.as_ptr(), commands.len() as u32);
        // SAFETY: the caller's promise, and each array has `len` elements.
        unsafe {
            match indices {
                None => call!(self, MultiDrawArrays(
                    mode => u32, firsts.as_ptr() => *const u32, counts => *const u32, len => u32
                )),
                Some((ty, _)) if bases.iter().all(|base| *base == 0) => call!(self, MultiDrawElements(
                    mode => u32, counts => *const u32, ty => u32, offsets.as_ptr() => *const usize, len => u32
                )),
                Some((ty, _)) => call!(self, MultiDrawElementsBaseVertex(
                    mode => u32, counts => *const u32, ty => u32, offsets.as_ptr() => *const usize, len => u32,
                    bases.as_ptr() => *const i32
                )),
            }
        }
        Ok(())
    }

    unsafe fn draw_indirect(&self, mode: u32, indices: Indices, len: u32) -> Done {
        // SAFETY: the caller's promise.
        unsafe {
            match (indices, len) {
                (None, 1) => call!(self, DrawArraysIndirect(mode => u32, 0 => usize)),
                (None, _) => {
                    call!(self, MultiDrawArraysIndirect(mode => u32, 0 => usize, len => u32, 0 => u32))
                }
                (Some((ty, _)), 1) => call!(self, DrawElementsIndirect(mode => u32, ty => u32, 0 => usize)),
                (Some((ty, _)), _) => {
                    call!(self, MultiDrawElementsIndirect(mode => u32, ty => u32, 0 => usize, len => u32, 0 => u32))
                }
            }
        }
        Ok(())
    }
}
