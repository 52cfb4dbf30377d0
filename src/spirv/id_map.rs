//! A table by ID, at the cost of an array index.

use super::Id;

/// Only the slots grow with the module's bound, and those that are never written take no memory.
pub struct IdMap<T> {
    /// For each ID, 0 or else 1 more than its position in `entries`.
    slots: Vec<u32>,
    entries: Vec<(Id, T)>,
}

impl<T> Default for IdMap<T> {
    fn default() -> Self {
        Self::new(0, 0)
    }
}

impl<T> IdMap<T> {
    /// For the IDs below `bound`. A valid module has no others, and the table holds none.
    pub fn new(bound: u32, capacity: usize) -> Self {
        Self { slots: vec![0; bound as usize], entries: Vec::with_capacity(capacity) }
    }

    #[inline]
    fn position(&self, id: Id) -> usize {
        (self.slots.get(id as usize).copied().unwrap_or(0) as usize).wrapping_sub(1)
    }

    #[inline]
    pub fn get(&self, id: &Id) -> Option<&T> {
        self.entries.get(self.position(*id)).map(|entry| &entry.1)
    }

    pub fn contains_key(&self, id: &Id) -> bool {
        self.get(id).is_some()
    }

    /// Returns the value that `id` had.
    #[inline]
    pub fn insert(&mut self, id: Id, value: T) -> Option<T> {
        let slot = self.slots.get_mut(id as usize)?;
        if let Some(position) = slot.checked_sub(1) {
            return Some(std::mem::replace(&mut self.entries[position as usize].1, value));
        }
        self.entries.push((id, value));
        *slot = self.entries.len() as u32;
        None
    }

    pub fn remove(&mut self, id: &Id) {
        self.slots.get_mut(*id as usize).into_iter().for_each(|slot| *slot = 0);
    }

    pub fn clear(&mut self) {
        self.entries.drain(..).for_each(|(id, _)| self.slots[id as usize] = 0);
    }
}
