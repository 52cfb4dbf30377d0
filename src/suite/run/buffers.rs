//! Uniform, storage and atomic counter buffers.

use super::door::Program;
use super::{Done, Runner, fail, within_size_limit};
use crate::Feature;
use crate::reflection::{BlockKind, Slot};
use crate::suite::files::read_data;
use crate::suite::format::command::{Binding, BufferCommand, BufferKind};
use crate::suite::format::has_extension;
use crate::suite::format::values::{Comparison, Number, Values, is_float, size_of};
use crate::suite::picture;
use glow::HasContext;
use std::collections::BTreeMap;

pub struct Buffer {
    raw: glow::Buffer,
    target: u32,
    len: usize,
    /// The contents of a uniform buffer.
    bytes: Vec<u8>,
}

pub type Buffers = BTreeMap<(BufferKind, Binding), Buffer>;

impl BufferKind {
    fn target(self) -> u32 {
        [
            glow::UNIFORM_BUFFER,
            glow::SHADER_STORAGE_BUFFER,
            glow::ATOMIC_COUNTER_BUFFER,
            glow::TRANSFORM_FEEDBACK_BUFFER,
        ][self as usize]
    }

    /// The binding point that `slot` is for this kind of buffer.
    fn point(self, slot: Slot) -> Option<u32> {
        match (self, slot) {
            (Self::Uniform, Slot::UniformBuffer(point)) | (Self::Storage, Slot::StorageBuffer(point)) => {
                Some(point)
            }
            _ => None,
        }
    }

    fn block(self) -> Option<BlockKind> {
        [BlockKind::Uniform, BlockKind::Storage].get(self as usize).copied()
    }

    fn feature(self) -> Feature {
        [Feature::UniformBlocks, Feature::StorageBuffers, Feature::AtomicCounters, Feature::TransformFeedback]
            [self as usize]
    }
}

impl Runner<'_> {
    pub(super) fn buffer_command(
        &mut self,
        kind: BufferKind,
        binding: Binding,
        command: &BufferCommand,
    ) -> Done {
        let bytes = match command {
            BufferCommand::Write { offset, bytes } => {
                return self.write_buffer(kind, binding, *offset, bytes);
            }
            BufferCommand::Probe { offset, comparison, expected } => {
                self.need_for_kernels(kind.feature())?;
                return self.probe_buffer(self.buffer(kind, binding)?, *offset, *comparison, expected);
            }
            BufferCommand::Zeros(len) => within_size_limit((*len).into()).map(|()| vec![0; *len as usize])?,
            BufferCommand::Data(bytes) => bytes.clone(),
            BufferCommand::File(name) => {
                let path = self.resolve(name);
                let bytes = if has_extension(name, "png") {
                    picture::load(&path).map(|picture| picture.into_raw()).map_err(|error| error.to_string())
                } else {
                    read_data(&path).map_err(|error| error.to_string())
                };
                bytes.map_err(|error| format!("{} can't be read: {error}", path.display()))?
            }
        };
        self.put_buffer(kind, binding, bytes)
    }

    pub(super) fn put_buffer(&mut self, kind: BufferKind, binding: Binding, mut bytes: Vec<u8>) -> Done {
        // GL rounds a block's size up to whole vectors, which a test's author shouldn't need to know.
        if kind == BufferKind::Uniform {
            bytes.resize(bytes.len().next_multiple_of(16), 0);
        }
        if kind.block().is_none_or(|block| self.caps.rung(block.features().1).is_none()) {
            self.need_for_kernels(kind.feature())?;
        }
        let own = if self.caps.has(kind.feature()) { kind.target() } else { glow::ARRAY_BUFFER };
        let target = kind.block().map_or(own, |block| self.door.block_target(block));
        let (raw, len) = (self.new_buffer(target, &bytes)?, bytes.len());
        let bytes = if kind == BufferKind::Uniform { bytes } else { Vec::new() };
        self.buffers.insert((kind, binding), Buffer { raw, target, len, bytes });
        Ok(())
    }

    pub(super) fn ensure_uniform_buffer(&mut self, binding: u32, len: u32) -> Done {
        let (kind, binding) = (BufferKind::Uniform, Binding::Unit(binding));
        match self.buffer_len(kind, binding) {
            Some(present) if present >= len as usize => Ok(()),
            _ => self.put_buffer(kind, binding, vec![0; len as usize]),
        }
    }

    pub(super) fn buffer_len(&self, kind: BufferKind, binding: Binding) -> Option<usize> {
        self.buffers.get(&(kind, binding)).map(|buffer| buffer.len)
    }

    /// A buffer with `bytes`, which is left bound to `target`.
    pub(super) fn new_buffer(&self, target: u32, bytes: &[u8]) -> Done<glow::Buffer> {
        // SAFETY: the context is current.
        unsafe {
            let buffer = self.gl.create_buffer()?;
            self.gl.bind_buffer(target, Some(buffer));
            self.gl.buffer_data_u8_slice(target, bytes, glow::DYNAMIC_DRAW);
            Ok(buffer)
        }
    }

    fn buffer(&self, kind: BufferKind, binding: Binding) -> Done<&Buffer> {
        match self.buffers.get(&(kind, binding)) {
            Some(buffer) => Ok(buffer),
            None => fail(format!("no buffer has been made at {binding}")),
        }
    }

    /// Binds `buffer` and returns its target, once it is known to have `len` bytes at `offset`.
    fn bind_range(&self, buffer: &Buffer, offset: u32, len: usize) -> Done<u32> {
        if offset as usize + len > buffer.len {
            return fail(format!("{len} bytes at offset {offset} don't fit in the buffer's {}", buffer.len));
        }
        // SAFETY: the context is current.
        unsafe { self.gl.bind_buffer(buffer.target, Some(buffer.raw)) };
        Ok(buffer.target)
    }

    pub(super) fn write_buffer(
        &mut self,
        kind: BufferKind,
        binding: Binding,
        offset: u32,
        bytes: &[u8],
    ) -> Done {
        let target = self.bind_range(self.buffer(kind, binding)?, offset, bytes.len())?;
        // SAFETY: the context is current.
        unsafe { self.gl.buffer_sub_data_u8_slice(target, offset as i32, bytes) };
        if let Some(buffer) = self.buffers.get_mut(&(kind, binding)).filter(|_| kind == BufferKind::Uniform) {
            buffer.bytes[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        }
        Ok(())
    }

    fn probe_buffer(&self, buffer: &Buffer, offset: u32, comparison: Comparison, expected: &Values) -> Done {
        let size = size_of(expected.scalar);
        let len = size * expected.numbers.len();
        let target = self.bind_range(buffer, offset, len)?;
        self.door.memory_barrier();
        let mut bytes = vec![0; len];
        // SAFETY: the context is current, and the range is inside the buffer.
        if !unsafe { self.door.read_buffer(target, offset as usize, &mut bytes) } {
            return fail("the buffer can't be read");
        }
        for (index, (bytes, wanted)) in bytes.chunks(size).zip(&expected.numbers).enumerate() {
            let found = Number::read(expected.scalar, bytes);
            let tolerance =
                self.tolerance.filter(|_| comparison == Comparison::Equal && is_float(expected.scalar));
            let is_near = tolerance.is_some_and(|t| (found.to_f64() - wanted.to_f64()).abs() <= t[0].into());
            if !is_near && !comparison.holds(found, *wanted) {
                let at = offset as usize + index * size;
                return fail(format!("at offset {at}, expected {comparison} {wanted}, found {found}"));
            }
        }
        Ok(())
    }

    /// Binds each buffer where `program` looks for it.
    pub(super) fn bind_buffers(&self, program: &Program) -> Done {
        for (&(kind, binding), buffer) in &self.buffers {
            for point in slots(program, binding, |slot| kind.point(slot)) {
                match kind.block() {
                    Some(block) => self.door.bind_block(block, point, buffer.raw, &buffer.bytes)?,
                    None if kind == BufferKind::AtomicCounter => {
                        self.door.bind_counters(point, buffer.raw)?
                    }
                    // SAFETY: the context is current, and has this kind of buffer since one was made.
                    None => unsafe { self.gl.bind_buffer_base(kind.target(), point, Some(buffer.raw)) },
                }
            }
        }
        for resource in &program.reflection().resources {
            let binding = Binding::from(resource);
            let (is_bound, command) = match resource.slots.first() {
                Some(Slot::UniformBuffer(_)) => {
                    (self.buffer_len(BufferKind::Uniform, binding).is_some(), "ubo")
                }
                Some(Slot::StorageBuffer(_)) => {
                    (self.buffer_len(BufferKind::Storage, binding).is_some(), "ssbo")
                }
                Some(Slot::Texture(_) | Slot::Image(_)) => (self.texture(binding).is_ok(), "texture"),
                _ => continue,
            };
            if !is_bound {
                return fail(format!("`{}` needs a `{command}` command for {binding}", resource.name));
            }
        }
        Ok(())
    }
}

/// The GL binding points of `binding`: itself, or those of a resource's slots that `pick` takes.
pub fn slots(program: &Program, binding: Binding, pick: impl Fn(Slot) -> Option<u32>) -> Vec<u32> {
    match binding {
        Binding::Unit(unit) => vec![unit],
        Binding::Resource { .. } => {
            let resources = program.reflection().resources.iter().filter(|it| Binding::from(*it) == binding);
            resources.flat_map(|resource| &resource.slots).filter_map(|slot| pick(*slot)).collect()
        }
    }
}
