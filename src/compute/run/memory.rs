//! Loads, stores and atomic operations. What is out of range reads as zero, and isn't written.
//!
//! A whole word of one resource, the usual case, goes a chunk at a time, and as one copy where the lanes' words are in a
//! row. Stores take effect in the order of the lanes.

use super::bound::{Bound, Contents, View};
use super::lanes::{Chunk, Lanes, Words, blend, for_lanes, from_lanes, vectorised};
use super::words::{Read, Write};
use super::{Dispatch, cover};
use crate::compute::code::{Access, Atomic, LANES, Space};
use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::AtomicU32;

pub struct Memory<'a> {
    bound: &'a Bound<'a>,
    constants: &'a [u32],
    pub shared: Vec<u32>,
    /// For each word, a chunk for each of the batch's.
    private: Vec<Chunk>,
    chunks: usize,
    /// As [`Outcome::written`](crate::compute::Outcome::written).
    pub written: Vec<Range<usize>>,
}

/// An access to whole words, cut to fit a memory: element `index` is at `first + index * stride`, if `index < count`.
#[derive(Clone, Copy)]
struct Row {
    first: usize,
    stride: u32,
    count: u32,
}

impl Row {
    #[inline(always)]
    fn new(access: Access, words: usize) -> Self {
        let (first, stride) = ((access.offset as usize / 4).min(words), access.stride / 4);
        let room = u32::try_from(words - first).unwrap_or(u32::MAX);
        Self {
            first,
            stride,
            count: access.count.min(if stride == 1 { room } else { room.div_ceil(stride) }),
        }
    }

    /// Whether the lanes' words follow each other, and are all in range.
    #[inline(always)]
    fn is_contiguous(self, indices: &Words) -> bool {
        let mut differences = 0;
        for_lanes(
            #[inline(always)]
            |lane| differences |= indices[lane].wrapping_sub(lane as u32) ^ indices[0],
        );
        differences == 0 && self.stride == 1 && indices[0] < self.count && indices[LANES - 1] < self.count
    }

    /// Each lane's word, counted from `first`. It is past any memory for one that is out of range.
    #[inline(always)]
    fn offsets(self, indices: &Words) -> Words {
        from_lanes(
            #[inline(always)]
            |lane| {
                if indices[lane] < self.count { indices[lane].wrapping_mul(self.stride) } else { u32::MAX }
            },
        )
    }

    /// The words from the least of `offsets` to the greatest that is in range.
    #[inline(always)]
    fn extent(self, offsets: &Words) -> Range<usize> {
        let (mut least, mut end) = (u32::MAX, 0);
        for_lanes(
            #[inline(always)]
            |lane| (least, end) = (least.min(offsets[lane]), end.max(offsets[lane].wrapping_add(1))),
        );
        if end == 0 { 0..0 } else { self.first + least as usize..self.first + end as usize }
    }

    /// The part of `words` that offsets count from.
    #[inline(always)]
    fn cut<W>(self, words: &[W]) -> &[W] {
        let words = &words[self.first..];
        &words[..words.len().min(u32::MAX as usize)]
    }
}

fn load<W: Read>(lanes: Lanes, access: Access, words: &[W]) {
    let (result, index, row) =
        (lanes.step.registers[0], lanes.step.registers[2], Row::new(access, words.len()));
    if !index.is_varying() {
        let word = access.locate(lanes.word(index, 0), words.len()).map_or(0, |at| words[at / 4].read());
        return lanes.fill(|_| [word; LANES]);
    }
    let words = row.cut(words);
    vectorised(
        #[inline(always)]
        move || {
            for chunk in lanes.chunks() {
                let indices = lanes.get(index, chunk);
                if row.is_contiguous(&indices) {
                    let words = &words[indices[0] as usize..][..LANES];
                    lanes.set(
                        result,
                        chunk,
                        from_lanes(
                            #[inline(always)]
                            |lane| words[lane].read(),
                        ),
                    );
                } else {
                    let (offsets, into) = (row.offsets(&indices), &lanes.registers[result.at(chunk)]);
                    for_lanes(
                        #[inline(always)]
                        |lane| {
                            let at = offsets[lane] as usize;
                            into.lane(lane).set(if at < words.len() { words[at].read() } else { 0 });
                        },
                    );
                }
            }
        },
    );
}

/// Returns the words that it wrote.
fn store<W: Write>(lanes: Lanes, access: Access, words: &[W]) -> Range<usize> {
    let (index, value, row) =
        (lanes.step.registers[1], lanes.step.registers[2], Row::new(access, words.len()));
    let words = row.cut(words);
    vectorised(
        #[inline(always)]
        move || {
            let mut written = 0..0;
            for chunk in lanes.chunks() {
                let (indices, values, mask) =
                    (lanes.get(index, chunk), lanes.get(value, chunk), lanes.active.lanes[chunk]);
                if mask == u32::MAX && row.is_contiguous(&indices) {
                    let (words, first) =
                        (&words[indices[0] as usize..][..LANES], row.first + indices[0] as usize);
                    for_lanes(
                        #[inline(always)]
                        |lane| words[lane].write(values[lane]),
                    );
                    cover(&mut written, first..first + LANES);
                    continue;
                }
                let offsets = blend(mask, row.offsets(&indices), [u32::MAX; LANES]);
                for lane in lanes.active.lanes_in(chunk) {
                    if let Some(word) = words.get(offsets[lane % LANES] as usize) {
                        word.write(values[lane % LANES]);
                    }
                }
                cover(&mut written, row.extent(&offsets));
            }
            written
        },
    )
}

/// Returns the words that it wrote.
fn atomic<W: Write>(lanes: Lanes, access: Access, atomic: Atomic, words: &[W]) -> Range<usize> {
    let (&[_, index, value, expected], row) = (lanes.step.operands(), Row::new(access, words.len())) else {
        return 0..0;
    };
    let words = row.cut(words);
    vectorised(
        #[inline(always)]
        move || {
            let mut written = 0..0;
            for chunk in lanes.chunks() {
                let (values, expected, active) =
                    (lanes.get(value, chunk), lanes.get(expected, chunk), lanes.active.lanes_in(chunk));
                let offsets = blend(
                    lanes.active.lanes[chunk],
                    row.offsets(&lanes.get(index, chunk)),
                    [u32::MAX; LANES],
                );
                let mut before = [0; LANES];
                if index.is_varying() {
                    for lane in active.map(|lane| lane % LANES) {
                        let Some(word) = words.get(offsets[lane] as usize) else { continue };
                        before[lane] = match atomic {
                            Atomic::Add => word.apply(Atomic::Add, values[lane], 0),
                            _ => word.apply(atomic, values[lane], expected[lane]),
                        };
                    }
                } else if let Some(word) = active.take(1).find_map(|lane| words.get(offsets[lane] as usize)) {
                    // The lanes' operations on one word are made as one, so that threads contend for it less.
                    word.change(|old| {
                        active.fold(old, |old, lane| {
                            before[lane] = old;
                            atomic.apply(old, values[lane], expected[lane])
                        })
                    });
                }
                if lanes.step.results > 0 {
                    lanes.set(lanes.step.registers[0], chunk, before);
                }
                cover(&mut written, row.extent(&offsets));
            }
            written
        },
    )
}

impl<'a> Memory<'a> {
    pub(super) fn new(dispatch: &'a Dispatch<'a>, chunks: usize) -> Self {
        let Dispatch { kernel, bound, .. } = dispatch;
        Self {
            bound,
            constants: &kernel.code.constants,
            shared: vec![0; kernel.interface.shared_size as usize / 4],
            private: vec![Chunk::default(); kernel.code.private_words as usize * chunks],
            chunks,
            written: vec![0..0; bound.memory.len()],
        }
    }

    /// The words that a lane has in `space`.
    pub fn size(&self, space: Space, resource: u32) -> usize {
        match space {
            Space::Constant => self.constants.len(),
            Space::Uniform => self.bound.uniforms.len(),
            Space::Private => self.private.len() / self.chunks,
            Space::Shared => self.shared.len(),
            Space::Buffer(_) => self.bound.buffer(resource).map_or(0, |view| view.words.len()),
        }
    }

    fn shared(&mut self) -> &[Cell<u32>] {
        Cell::from_mut(&mut self.shared[..]).as_slice_of_cells()
    }

    /// The buffer of an access to whole words, if all lanes have the same.
    fn view(&self, lanes: Lanes, access: Access) -> Option<View<'a>> {
        let resource = lanes.step.operands()[0];
        (access.bytes == 4 && !resource.is_varying()).then(|| self.bound.buffer(lanes.word(resource, 0)))?
    }

    /// The chunk that has the word of private memory at `index`. The code keeps its arrays within the whole.
    #[inline(always)]
    fn private(&self, access: Access, index: u32, chunk: usize) -> Option<&Chunk> {
        self.private.get(access.locate(index, usize::MAX)? / 4 * self.chunks + chunk)
    }

    pub fn load(&self, lanes: Lanes, access: Access) {
        match access.space {
            Space::Constant => load(lanes, access, self.constants),
            Space::Uniform => load(lanes, access, self.bound.uniforms),
            Space::Shared => load(lanes, access, &self.shared),
            Space::Private => lanes.fill(|chunk| {
                let index = lanes.step.registers[2];
                if !index.is_varying() {
                    return self
                        .private(access, lanes.word(index, 0), chunk)
                        .map_or([0; LANES], |it| it.0.get());
                }
                let indices = lanes.get(index, chunk);
                from_lanes(|lane| {
                    self.private(access, indices[lane], chunk).map_or(0, |it| it.lane(lane).get())
                })
            }),
            Space::Buffer(_) => match self.view(lanes, access).map(|view| view.words) {
                Some(Contents::Fixed(words)) => load(lanes, access, words),
                Some(Contents::Changing(words)) => load(lanes, access, words),
                None => lanes.each(|[resource, index]| {
                    let read = |view: View| {
                        access
                            .locate(index, view.words.len())
                            .map(|at| view.words.read(at / 4) >> (at % 4 * 8))
                    };
                    [self.bound.buffer(resource).and_then(read).unwrap_or(0)]
                }),
            },
        }
    }

    /// Counts as written the `words` of `view`.
    fn note(&mut self, view: View, words: Range<usize>) {
        cover(&mut self.written[view.memory], view.first + words.start..view.first + words.end);
    }

    /// The word that one lane writes, and its byte.
    fn target(&mut self, access: Access, resource: u32, index: u32) -> Option<(&'a AtomicU32, usize)> {
        let view = self.bound.buffer(resource)?;
        let (Contents::Changing(words), at) = (view.words, access.locate(index, view.words.len())?) else {
            return None;
        };
        self.note(view, at / 4..at / 4 + 1);
        Some((&words[at / 4], at))
    }

    pub fn store(&mut self, lanes: Lanes, access: Access) {
        match access.space {
            Space::Constant | Space::Uniform => {}
            Space::Shared => drop(store(lanes, access, self.shared())),
            Space::Private => self.store_private(lanes, access),
            Space::Buffer(_) => match self.view(lanes, access) {
                Some(view @ View { words: Contents::Changing(words), .. }) => {
                    self.note(view, store(lanes, access, words))
                }
                _ => lanes.each(|[resource, index, value]| {
                    if let Some((word, at)) = self.target(access, resource, index) {
                        word.write_part(at, access.bytes.into(), value);
                    }
                    []
                }),
            },
        }
    }

    fn store_private(&self, lanes: Lanes, access: Access) {
        let (index, value) = (lanes.step.registers[1], lanes.step.registers[2]);
        for chunk in lanes.chunks() {
            let (indices, values) = (lanes.get(index, chunk), lanes.get(value, chunk));
            if index.is_varying() {
                for lane in lanes.active.lanes_in(chunk) {
                    self.private(access, indices[lane], chunk).inspect(|it| it.lane(lane).set(values[lane]));
                }
            } else if let Some(Chunk(words)) = self.private(access, indices[0], chunk) {
                words.set(blend(lanes.active.lanes[chunk], values, words.get()));
            }
        }
    }

    pub fn clear(&self, lanes: Lanes, first: u32, count: u32) {
        for word in self.private.chunks(self.chunks).skip(first as usize).take(count as usize) {
            for chunk in lanes.chunks() {
                word[chunk].0.set(blend(lanes.active.lanes[chunk], [0; LANES], word[chunk].0.get()));
            }
        }
    }

    pub fn atomic(&mut self, lanes: Lanes, access: Access, op: Atomic) {
        match (access.space, self.view(lanes, access)) {
            (Space::Shared, _) => drop(atomic(lanes, access, op, self.shared())),
            (_, Some(view @ View { words: Contents::Changing(words), .. })) => {
                self.note(view, atomic(lanes, access, op, words))
            }
            _ => lanes.each(|[resource, index, value, expected]| {
                [self.target(access, resource, index).map_or(0, |(word, _)| word.apply(op, value, expected))]
            }),
        }
    }
}
