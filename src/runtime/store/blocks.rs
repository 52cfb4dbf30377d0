//! The binding points of uniform and storage buffers, where the driver has none.

use super::{Change, Store};
use crate::reflection::BlockKind;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

/// What `glBindBufferBase` or `glBindBufferRange` binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BufferRange {
    pub buffer: glow::Buffer,
    pub offset: usize,
    /// Without one, the range is the whole buffer, whatever size that has at the draw.
    pub size: Option<usize>,
}

#[derive(Default)]
pub(crate) struct BlockBindings {
    /// Each with the time at which it was bound, as [`Change::Names`] counts it.
    points: RefCell<BTreeMap<(BlockKind, u32), (BufferRange, u64)>>,
    /// For each kind, how many binding points the driver keeps. Those have no record here.
    pub driver_points: [OnceCell<u32>; 2],
    /// For each kind, the buffer on its target, which no shader reads.
    #[cfg(feature = "intercept")]
    pub on_target: [std::cell::Cell<u32>; 2],
}

impl Store {
    pub fn bind_block(&self, kind: BlockKind, point: u32, range: Option<BufferRange>) {
        let mut points = self.blocks.points.borrow_mut();
        match range {
            Some(range) => points.insert((kind, point), (range, self.group.count(Change::Names))),
            None => points.remove(&(kind, point)),
        };
    }

    /// What is bound at `point`, unless another context has deleted it and its name is now a later buffer's.
    pub fn block_buffer(&self, kind: BlockKind, point: u32) -> Option<BufferRange> {
        let (range, _bound_at) = *self.blocks.points.borrow().get(&(kind, point))?;
        #[cfg(feature = "intercept")]
        if self.group.count(Change::Names) != _bound_at
            && self
                .group
                .objects()
                .creations
                .get(&range.buffer.into())
                .is_some_and(|made_at| *made_at > _bound_at)
        {
            return None;
        }
        Some(range)
    }

    /// Deleting a buffer unbinds it from the current context (OpenGL 4.6, section 5.1.2).
    #[cfg(feature = "intercept")]
    pub fn unbind_blocks(&self, deleted: &[u32]) {
        self.blocks.points.borrow_mut().retain(|_, (range, _)| !deleted.contains(&range.buffer.0.get()));
        self.blocks.on_target.iter().filter(|it| deleted.contains(&it.get())).for_each(|it| it.set(0));
    }
}
