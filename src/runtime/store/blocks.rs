//! The targets and binding points of buffers, and the image units, where the driver has none.

use super::{Change, Store};
use crate::reflection::BlockKind;
use crate::runtime::ImageBinding;
use crate::runtime::gl::object::AnyObject;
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

/// What a buffer is bound as, of the kinds whose target a driver may lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BufferKind {
    Uniform,
    Storage,
    Counter,
    DispatchIndirect,
    DrawIndirect,
}

impl BufferKind {
    pub const ALL: [Self; 5] =
        [Self::Uniform, Self::Storage, Self::Counter, Self::DispatchIndirect, Self::DrawIndirect];
}

impl From<BlockKind> for BufferKind {
    fn from(kind: BlockKind) -> Self {
        match kind {
            BlockKind::Uniform => Self::Uniform,
            BlockKind::Storage => Self::Storage,
        }
    }
}

/// Stands for a target itself, among the numbers of its binding points.
pub(crate) const ON_TARGET: u32 = u32::MAX;

impl BufferRange {
    pub fn whole(buffer: glow::Buffer) -> Self {
        Self { buffer, offset: 0, size: None }
    }
}

#[derive(Default)]
pub(crate) struct BlockBindings {
    /// Each with the time at which it was bound, as [`Change::Names`] counts it.
    points: RefCell<BTreeMap<(BufferKind, u32), (BufferRange, u64)>>,
    /// The image units, likewise.
    images: RefCell<BTreeMap<u32, (ImageBinding, u64)>>,
    /// For each kind, how many binding points the driver keeps. Those have no record here.
    pub driver_points: [OnceCell<u32>; BufferKind::ALL.len()],
}

impl Store {
    pub fn bind_block(&self, kind: impl Into<BufferKind>, point: u32, range: Option<BufferRange>) {
        let (mut points, key) = (self.blocks.points.borrow_mut(), (kind.into(), point));
        match range {
            Some(range) => points.insert(key, (range, self.group.count(Change::Names))),
            None => points.remove(&key),
        };
    }

    /// What is bound at `point`, unless another context has deleted it and its name is now a later buffer's.
    pub fn block_buffer(&self, kind: impl Into<BufferKind>, point: u32) -> Option<BufferRange> {
        let (range, bound_at) = *self.blocks.points.borrow().get(&(kind.into(), point))?;
        self.is_no_later(range.buffer.into(), bound_at).then_some(range)
    }

    pub fn bind_image(&self, unit: u32, image: Option<ImageBinding>) {
        let mut images = self.blocks.images.borrow_mut();
        match image {
            Some(image) => images.insert(unit, (image, self.group.count(Change::Names))),
            None => images.remove(&unit),
        };
    }

    /// What is on the image `unit`, in the same way.
    pub fn image(&self, unit: u32) -> Option<ImageBinding> {
        let (image, bound_at) = *self.blocks.images.borrow().get(&unit)?;
        self.is_no_later(image.texture.into(), bound_at).then_some(image)
    }

    /// Whether another context has deleted the texture on the image `unit`. GL keeps such an object while it is bound
    /// (OpenGL 4.6, section 5.1.3), but it has no name to reach it by.
    pub fn has_lost_image(&self, unit: u32, exists: impl FnOnce(glow::Texture) -> bool) -> bool {
        let record = self.blocks.images.borrow().get(&unit).copied();
        record.is_some_and(|(image, bound_at)| {
            self.group.count(Change::Names) != bound_at
                && (self.image(unit).is_none() || !exists(image.texture))
        })
    }

    /// Whether that has happened to the buffer at `point`, and its name is now a later buffer's.
    pub fn has_lost_buffer(&self, kind: BufferKind, point: u32) -> bool {
        self.blocks.points.borrow().contains_key(&(kind, point)) && self.block_buffer(kind, point).is_none()
    }

    /// Whether the object that now has the name of `object` had it at `time`.
    #[cfg_attr(not(feature = "intercept"), expect(unused_variables))]
    fn is_no_later(&self, object: AnyObject, time: u64) -> bool {
        #[cfg(feature = "intercept")]
        if self.group.count(Change::Names) != time {
            return self.group.objects().creations.get(&object).is_none_or(|made_at| *made_at <= time);
        }
        true
    }

    /// Deleting a buffer unbinds it from the current context (OpenGL 4.6, section 5.1.2).
    #[cfg(feature = "intercept")]
    pub fn unbind_blocks(&self, deleted: &[u32]) {
        self.blocks.points.borrow_mut().retain(|_, (range, _)| !deleted.contains(&range.buffer.0.get()));
    }

    /// The same, of a texture and the image units.
    pub fn unbind_images(&self, deleted: glow::Texture) {
        self.blocks.images.borrow_mut().retain(|_, (image, _)| image.texture != deleted);
    }
}
