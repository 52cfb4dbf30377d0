//! The driver's state, as far as polyfills have asked for it, for a caller that sees all the app's calls.
//!
//! A value is asked for once, and kept until the app makes a call that could change it. The commonest such
//! calls, which bind and enable, give the new value outright. Values are kept for each vertex array and each
//! framebuffer, so that switching between them costs nothing.

use super::key::*;
use crate::plan::TextureFact;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, RefCell};
use std::ops::Range;

/// All that a fact about a texture depends on, but for the objects' own state.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct TextureKey {
    pub fact: TextureFact,
    pub target: u32,
    pub texture: u32,
    pub sampler: u32,
    pub is_seamless: bool,
}

/// What polyfills have read of buffers.
#[derive(Default)]
pub(crate) struct Contents {
    /// The size of each buffer that has been read, unless it isn't cacheable.
    pub sizes: FxHashMap<glow::Buffer, Option<usize>>,
    pub ranges: FxHashMap<(glow::Buffer, Range<usize>), Box<[u8]>>,
    /// The memory that the ranges take.
    pub bytes: usize,
}

#[derive(Default)]
pub(crate) struct StateCache {
    /// By group, then by key and the object that is its scope.
    values: RefCell<[FxHashMap<(StateKey, u32), StateValue>; DirtyGroup::COUNT]>,
    /// The objects that the driver has been seen to bind, by [`StateKey::kind`].
    bindable: RefCell<FxHashSet<(StateKey, u32)>>,
    /// What the draw in progress has asked for in vain.
    pub missed: RefCell<Vec<StateKey>>,
    pub texture_info: RefCell<FxHashMap<TextureKey, [f32; 3]>>,
    pub contents: RefCell<Contents>,
    /// The bindings that the driver itself lacks, and that are therefore 0.
    pub absent: RefCell<Vec<StateKey>>,
    /// Whether the window system's calls are followed too. They change the default framebuffer, and the images
    /// of textures.
    pub follows_surfaces: Cell<bool>,
}

impl StateCache {
    pub fn forget(&self, group: DirtyGroup) {
        let mut values = self.values.borrow_mut();
        values[group as usize].clear();
        if group == DirtyGroup::Vertices {
            values[DirtyGroup::BufferNames as usize].clear();
        }
    }

    pub fn forget_all(&self) {
        self.values.borrow_mut().iter_mut().for_each(FxHashMap::clear);
        self.bindable.borrow_mut().clear();
    }

    /// Follows a change of textures in any context of the group, which may have freed their names.
    pub fn forget_images(&self) {
        self.forget(DirtyGroup::Framebuffer);
        self.bindable.borrow_mut().retain(|(kind, _)| matches!(kind, StateKey::Bound(_)));
    }

    /// Follows a deletion in any context of the group, which may have freed a buffer's name.
    pub fn forget_buffers(&self) {
        self.forget(DirtyGroup::BufferNames);
        self.bindable.borrow_mut().retain(|(kind, _)| *kind != ARRAY_BUFFER);
    }

    /// Where the value belongs, unless it can't be cached or its scope is unknown.
    fn place(&self, key: StateKey) -> Option<(usize, (StateKey, u32))> {
        let group = key.group()?;
        let scope = key.scope().map_or(Some(0), |scope| Some(self.get(scope)?.word()))?;
        let is_of_surface =
            group == DirtyGroup::Framebuffer && scope == 0 || key == StateKey::ReadBuffer(None);
        (self.follows_surfaces.get() || !is_of_surface).then_some((group as usize, (key, scope)))
    }

    pub fn can_keep(&self, key: StateKey) -> bool {
        key.scope().is_some_and(|scope| self.get(scope).is_none()) || self.place(key).is_some()
    }

    pub fn get(&self, key: StateKey) -> Option<StateValue> {
        let (group, key) = self.place(key)?;
        self.values.borrow()[group].get(&key).copied()
    }

    /// Keeps what the driver has said.
    pub fn insert(&self, key: StateKey, value: StateValue) {
        if let Some((group, key)) = self.place(key) {
            self.values.borrow_mut()[group].insert(key, value);
        }
        if let Some(kind) = key.kind() {
            self.bindable.borrow_mut().insert((kind, value.word()));
        }
    }

    /// Follows a call that has set `key` to `words`, or with `None` one that may have failed. A value that
    /// isn't cached stays so, since only the driver can tell that the context has it.
    pub fn update(&self, key: StateKey, words: Option<[u32; 4]>) {
        let Some((group, place)) = self.place(key) else {
            return key.group().into_iter().for_each(|group| self.forget(group));
        };
        let values = &mut self.values.borrow_mut()[group];
        match (values.get_mut(&place), words) {
            (Some(value), Some(words)) => *value = StateValue::Words(words),
            _ => _ = values.remove(&place),
        }
    }

    pub fn update_word(&self, key: StateKey, word: Option<u32>) {
        self.update(key, word.map(|word| [word, 0, 0, 0]));
    }

    pub fn is_bindable(&self, binding: StateKey, name: u32) -> bool {
        binding.kind().is_some_and(|kind| name == 0 || self.bindable.borrow().contains(&(kind, name)))
    }

    /// Follows a call that binds the object `name`.
    pub fn bind(&self, binding: StateKey, name: u32) {
        match self.place(binding).filter(|_| self.is_bindable(binding, name)) {
            Some((group, key)) => {
                _ = self.values.borrow_mut()[group].insert(key, StateValue::from_word(name))
            }
            None => self.update(binding, None),
        }
    }
}
