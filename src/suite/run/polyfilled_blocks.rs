//! Uniform and storage buffers whose blocks the shim polyfills. The runner keeps their bytes.

use super::buffers::slots;
use super::door::Program;
use super::{Done, Runner, fail};
use crate::Feature;
use crate::reflection::{BlockKind, Slot};
use crate::suite::format::command::{Binding, BufferKind};
use std::collections::BTreeMap;

pub type BlockBytes = BTreeMap<(BufferKind, Binding), Vec<u8>>;

impl Runner<'_> {
    /// Whether buffers of this kind reach shaders through a polyfill.
    pub(super) fn polyfills_blocks(&self, kind: BufferKind) -> bool {
        let feature = match kind {
            BufferKind::Uniform => Feature::UniformBlocks,
            BufferKind::Storage => Feature::ReadOnlyStorage,
            _ => return false,
        };
        self.caps.rung(feature).is_some_and(|rung| !rung.is_native())
    }

    pub(super) fn write_block_bytes(
        &mut self,
        kind: BufferKind,
        binding: Binding,
        offset: u32,
        bytes: &[u8],
    ) -> Done {
        let buffer = self.block_bytes.get_mut(&(kind, binding));
        match buffer.and_then(|buffer| buffer.get_mut(offset as usize..offset as usize + bytes.len())) {
            Some(place) => place.copy_from_slice(bytes),
            None => {
                return fail(format!("no buffer at {binding} has {} bytes at offset {offset}", bytes.len()));
            }
        }
        Ok(())
    }

    /// Gives the shim the bytes for each binding point of `program`.
    pub(super) fn feed_blocks(&self, program: &Program) -> Done {
        for (&(kind, binding), bytes) in &self.block_bytes {
            let block = if kind == BufferKind::Uniform { BlockKind::Uniform } else { BlockKind::Storage };
            for point in slots(program, binding, |slot: Slot| kind.point(slot)) {
                self.door.set_block_data(block, point, bytes)?;
            }
        }
        Ok(())
    }
}
