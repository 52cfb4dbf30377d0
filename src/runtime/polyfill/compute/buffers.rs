//! Copies of the app's buffers for the processor.
//!
//! Where every call that writes to a buffer is seen, its copy is kept for as long as it is the newest. A chain of
//! dispatches then reads each buffer back once.

use super::{as_bytes, as_bytes_mut, zeros};
use crate::Feature;
use crate::runtime::DrawError;
use crate::runtime::draw::job::Job;
use crate::runtime::polyfill::buffers::source::Opened;
use crate::runtime::store::{BufferRange, Change};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The most words that a context keeps between dispatches. Past that it starts again.
const MOST_KEPT: usize = 64 << 20;

/// Some consecutive words of a buffer.
pub(super) struct BufferCopy {
    buffer: glow::Buffer,
    /// The buffer's word at which they start.
    first: usize,
    pub words: Vec<u32>,
    /// What [`AppState::buffer_writes`](crate::runtime::AppState::buffer_writes) gave when the buffer had them.
    stamp: Option<[u64; 4]>,
}

#[derive(Default)]
pub(super) struct Copies {
    kept: FxHashMap<glow::Buffer, BufferCopy>,
    words: usize,
    /// The count of deletions when those were made. After another, none has a true stamp.
    deletions: u64,
}

/// The words of its buffer that `range` has, if that is long enough.
pub(super) fn words_of(range: BufferRange) -> Range<usize> {
    range.offset / 4..range.size.map_or(usize::MAX, |size| range.offset.saturating_add(size)) / 4
}

fn open(job: Job, buffer: glow::Buffer) -> Result<Opened, DrawError> {
    Opened::new(job, BufferRange::whole(buffer), Feature::Compute)
}

impl Copies {
    /// A copy of as many of the `wanted` words as `buffer` has, or of more.
    pub fn take(
        &mut self,
        job: Job,
        buffer: glow::Buffer,
        wanted: Range<usize>,
    ) -> Result<BufferCopy, DrawError> {
        let opened = open(job, buffer)?;
        let end = wanted.end.min(opened.len() / 4);
        let (first, stamp) =
            (wanted.start.min(end), job.state.buffer_writes(buffer).filter(|_| opened.shows_writes()));
        let kept = self.kept.remove(&buffer).inspect(|it| self.words -= it.words.len());
        let suits =
            |it: &BufferCopy| it.stamp == stamp && it.first <= first && it.first + it.words.len() >= end;
        kept.filter(suits).map(Ok).unwrap_or_else(|| {
            let mut words = zeros(end - first)?;
            opened.read_at(4 * first, as_bytes_mut(&mut words))?;
            Ok(BufferCopy { buffer, first, words, stamp })
        })
    }

    /// Gives the buffer the words of `copy` that have been `written`, and keeps that if it can.
    pub fn put_back(
        &mut self,
        job: Job,
        mut copy: BufferCopy,
        written: Range<usize>,
    ) -> Result<(), DrawError> {
        if !written.is_empty() {
            open(job, copy.buffer)?
                .write_at(4 * (copy.first + written.start), as_bytes(&copy.words[written]))?;
            copy.stamp = copy.stamp.and_then(|_| job.state.buffer_writes(copy.buffer));
        }
        let deletions = job.driver.store.group.count(Change::Names);
        if self.deletions != deletions || self.words + copy.words.len() > MOST_KEPT {
            *self = Self { deletions, ..Self::default() };
        }
        if copy.stamp.is_some() && copy.words.len() <= MOST_KEPT {
            self.words += copy.words.len();
            self.kept.insert(copy.buffer, copy);
        }
        Ok(())
    }
}

impl BufferCopy {
    /// Where the buffer's `words` are in the copy, as far as it has them.
    pub fn place_of(&self, words: Range<usize>) -> Range<usize> {
        let [start, end] =
            [words.start, words.end].map(|at| at.saturating_sub(self.first).min(self.words.len()));
        start..end
    }
}
