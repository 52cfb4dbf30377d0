//! What the contexts of a share group have in common.

use super::ContextId;
use crate::runtime::gl::object::AnyObject;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A kind of change that one context makes and the others must notice.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "intercept"), expect(dead_code))]
pub(crate) enum Change {
    /// A texture or a renderbuffer has new storage, or has gone.
    Images,
    /// That, or a texture is sampled in another way.
    Sampling,
    /// A buffer whose contents were cached has been written.
    Contents,
    /// Transform feedback or a read of pixels has written to whichever buffers were bound for it.
    BoundBuffers,
    /// A buffer or a texture has been deleted. The count serves as the time for telling objects apart.
    Names,
    /// A display list has been called, which may have set any program's uniforms.
    Lists,
    /// Some of glfit's own objects have lost their context, or their name.
    OwnObjects,
}

impl Change {
    pub const COUNT: usize = Self::OwnObjects as usize + 1;
}

#[derive(Default)]
pub(crate) struct ShareGroup {
    objects: Mutex<Objects>,
    /// Relaxed order is enough: GL makes the app synchronise whatever passes between threads.
    changes: [AtomicU64; Change::COUNT],
}

/// The records. No GL call is made while they are locked.
#[derive(Default)]
pub(crate) struct Objects {
    /// The size of each level, where the driver can't be asked. Zeros stand for one that is unknown.
    pub texture_sizes: FxHashMap<glow::Texture, SmallVec<[[u32; 3]; 1]>>,
    /// The target of each texture that has had to be found out.
    #[cfg(feature = "intercept")]
    pub texture_targets: FxHashMap<glow::Texture, u32>,
    /// The objects that glfit has made for itself in each context.
    pub own: FxHashMap<ContextId, FxHashSet<AnyObject>>,
    /// The contexts that have had to give the name of one of those to the app.
    pub dispossessed: FxHashSet<ContextId>,
    /// Those whose context has gone. They would last as long as the group, so any other deletes them.
    pub orphans: Vec<AnyObject>,
    #[cfg(feature = "intercept")]
    pub creations: super::names::Creations,
    /// The buffers that polyfills have read, each with whether contexts may cache what they read.
    #[cfg(feature = "intercept")]
    pub cacheable: FxHashMap<glow::Buffer, bool>,
    /// The buffers of which textures or uniforms hold copies, each with a count of the calls that have written to it.
    #[cfg(feature = "intercept")]
    pub writes: FxHashMap<glow::Buffer, u64>,
    /// The contents of element and uniform buffers, where those can't be read back.
    #[cfg(feature = "intercept")]
    pub buffer_copies: FxHashMap<glow::Buffer, BufferCopy>,
}

#[cfg(feature = "intercept")]
pub(crate) struct BufferCopy {
    pub bytes: Vec<u8>,
    /// While the app has these bytes mapped in the place of the driver's: which, and the address of the driver's.
    pub mapping: Option<(std::ops::Range<usize>, usize)>,
}

impl ShareGroup {
    /// A panic leaves each record whole, so a poisoned lock is as good as any.
    pub fn objects(&self) -> MutexGuard<'_, Objects> {
        self.objects.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn count(&self, change: Change) -> u64 {
        self.changes[change as usize].load(Relaxed)
    }

    pub fn announce(&self, change: Change) {
        self.changes[change as usize].fetch_add(1, Relaxed);
    }

    /// Follows a call that writes to `buffer`, or lets later calls do so.
    #[cfg(feature = "intercept")]
    pub fn note_write(&self, buffer: glow::Buffer) {
        let mut objects = self.objects();
        objects.writes.entry(buffer).and_modify(|count| *count += 1);
        if objects.cacheable.get_mut(&buffer).is_some_and(std::mem::take) {
            self.announce(Change::Contents);
        }
    }

    /// The size of a level, as it was given or as a mipmap of the nearest one that was.
    pub fn texture_size(&self, texture: glow::Texture, level: u32) -> Option<[u32; 3]> {
        let objects = self.objects();
        let known =
            (0..=level).zip(objects.texture_sizes.get(&texture)?).filter(|(_, size)| **size != [0; 3]);
        known.last().map(|(base, size)| size.map(|side| side.unbounded_shr(level - base).max(1)))
    }

    /// The same, of a texture of `target`, whose layers are as many at each level.
    pub fn level_size(&self, texture: glow::Texture, target: u32, level: u32) -> Option<[u32; 3]> {
        let [width, height, depth] = self.texture_size(texture, level)?;
        let layers = || {
            self.objects()
                .texture_sizes
                .get(&texture)?
                .iter()
                .take(level as usize + 1)
                .rfind(|it| it[2] != 0)
                .map(|it| it[2])
        };
        Some([width, height, if target == glow::TEXTURE_3D { depth } else { layers()? }])
    }

    /// Whether `object`, as `context` names it, is one of glfit's own.
    #[cfg(feature = "intercept")]
    pub fn is_own(&self, context: ContextId, object: AnyObject) -> bool {
        let objects = self.objects();
        let mut owners = objects.own.iter().filter(|(owner, _)| object.is_shared() || **owner == context);
        owners.any(|(_, own)| own.contains(&object)) || objects.orphans.contains(&object)
    }

    /// Takes `object` from glfit, and returns whether it had it. Its owner makes all its objects anew.
    #[cfg(feature = "intercept")]
    pub fn surrender(&self, context: ContextId, object: AnyObject) -> bool {
        let Objects { own, dispossessed, orphans, .. } = &mut *self.objects();
        let mut owners = own.iter_mut().filter(|(owner, _)| object.is_shared() || **owner == context);
        let Some(owner) = owners.find_map(|(owner, own)| own.remove(&object).then_some(*owner)) else {
            return orphans.extract_if(.., |orphan| *orphan == object).count() > 0;
        };
        dispossessed.insert(owner);
        self.announce(Change::OwnObjects);
        true
    }

    pub(super) fn abandon(&self, context: ContextId) {
        let mut objects = self.objects();
        let own = objects.own.remove(&context).unwrap_or_default();
        objects.orphans.extend(own.into_iter().filter(|object| object.is_shared()));
        objects.dispossessed.remove(&context);
        self.announce(Change::OwnObjects);
    }
}
