//! The three kinds of memory: read-only, a thread's own, and shared between threads.
//!
//! The last is atomic even for plain loads and stores, which cost the same, so that a kernel with races is only wrong.

use crate::compute::code::Atomic;
use std::cell::Cell;
use std::sync::atomic::{AtomicU32, Ordering};

pub trait Read {
    fn read(&self) -> u32;
}

pub trait Write: Read {
    fn write(&self, word: u32);

    /// Replaces the word, as one step, and returns the old one. `change` may be called more than once.
    fn change(&self, change: impl FnMut(u32) -> u32) -> u32;

    #[inline(always)]
    fn apply(&self, atomic: Atomic, word: u32, expected: u32) -> u32 {
        self.change(|old| atomic.apply(old, word, expected))
    }

    /// Writes the low `bytes` of `value` at the byte `at`, and leaves the rest of the word to its owners.
    #[inline(always)]
    fn write_part(&self, at: usize, bytes: usize, value: u32) {
        if bytes >= 4 {
            return self.write(value);
        }
        let (shift, mask) = (at % 4 * 8, (1 << (bytes * 8)) - 1);
        self.change(|old| old & !(mask << shift) | (value & mask) << shift);
    }
}

impl Read for u32 {
    #[inline(always)]
    fn read(&self) -> u32 {
        *self
    }
}

impl Read for Cell<u32> {
    #[inline(always)]
    fn read(&self) -> u32 {
        self.get()
    }
}

impl Write for Cell<u32> {
    #[inline(always)]
    fn write(&self, word: u32) {
        self.set(word);
    }

    #[inline(always)]
    fn change(&self, mut change: impl FnMut(u32) -> u32) -> u32 {
        self.replace(change(self.get()))
    }
}

impl Read for AtomicU32 {
    #[inline(always)]
    fn read(&self) -> u32 {
        self.load(Ordering::Relaxed)
    }
}

impl Write for AtomicU32 {
    #[inline(always)]
    fn write(&self, word: u32) {
        self.store(word, Ordering::Relaxed);
    }

    #[inline(always)]
    fn change(&self, mut change: impl FnMut(u32) -> u32) -> u32 {
        let (Ok(old) | Err(old)) =
            self.fetch_update(Ordering::AcqRel, Ordering::Acquire, |old| Some(change(old)));
        old
    }

    #[inline(always)]
    fn apply(&self, atomic: Atomic, word: u32, expected: u32) -> u32 {
        match atomic {
            Atomic::Add => self.fetch_add(word, Ordering::AcqRel),
            _ => self.change(|old| atomic.apply(old, word, expected)),
        }
    }
}

pub fn as_atomic(words: &mut [u32]) -> &[AtomicU32] {
    const { assert!(align_of::<AtomicU32>() == align_of::<u32>()) };
    // SAFETY: `AtomicU32` has the size and the valid values of `u32`, and the same alignment, as asserted. The borrow is
    // exclusive, so nothing else uses the words for as long as the result lives.
    unsafe { std::slice::from_raw_parts(words.as_mut_ptr().cast(), words.len()) }
}
