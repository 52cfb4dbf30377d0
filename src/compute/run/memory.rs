//! Loads, stores and atomic operations. What is out of range reads as zero, and isn't written.
//!
//! A whole word of one resource, the usual case, goes a chunk at a time, and as one copy where the lanes' words are in a
//! row. Stores take effect in the order of the lanes.

use super::bound::{Bound, Contents, View};
use super::lanes::{Chunk, Lanes, blend, for_lanes, from_lanes, vectorised};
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

/// The words that an access to whole words can reach. An index is in range if it gives one of them.
struct Row<'w, W> {
    words: &'w [W],
    /// Where they start.
    first: usize,
    stride: u32,
}

impl<'w, W> Row<'w, W> {
    #[inline(always)]
    fn new(access: Access, words: &'w [W]) -> Self {
        let (first, stride) = ((access.offset as usize / 4).min(words.len()), access.stride / 4);
        let length = (u64::from(access.count) * u64::from(stride)).min((words.len() - first) as u64);
        Self { words: &words[first..][..length as usize], first, stride }
    }

    /// An element's word, with its position among the row's.
    #[inline(always)]
    fn get(&self, index: u32) -> Option<(usize, &'w W)> {
        let at = usize::try_from(u64::from(index) * u64::from(self.stride)).ok()?;
        if at < self.words.len() { Some((at, &self.words[at])) } else { None }
    }

    /// The lanes' words, if they follow each other and are all in range.
    #[inline(always)]
    fn run(&self, indices: &Chunk) -> Option<&'w [W; LANES]> {
        let first = indices.lane(0).get();
        if self.stride != 1 || indices.lane(LANES - 1).get() != first.wrapping_add(LANES as u32 - 1) {
            return None;
        }
        // Told that two lanes are known to match, the compiler splits the loop into odd pieces.
        let (indices, mut differences) = (std::hint::black_box(indices).0.get(), 0);
        for_lanes(
            #[inline(always)]
            |lane| differences |= indices[lane].wrapping_sub(lane as u32) ^ first,
        );
        self.words.get(first as usize..)?.first_chunk().filter(|_| differences == 0)
    }

    /// The words from the `least` position to the one before the `end`.
    fn extent(&self, least: usize, end: usize) -> Range<usize> {
        if end == 0 { 0..0 } else { self.first + least..self.first + end }
    }
}

fn load<W: Read>(lanes: Lanes, access: Access, words: &[W]) {
    let (result, index, row) = (lanes.step.registers[0], lanes.step.registers[2], Row::new(access, words));
    if !index.is_varying() {
        let word = row.get(lanes.word(index, 0)).map_or(0, |(_, word)| word.read());
        return lanes.fill(|_| [word; LANES]);
    }
    vectorised(
        #[inline(always)]
        move || {
            for chunk in lanes.chunks() {
                let (indices, into) = (&lanes.registers[index.at(chunk)], &lanes.registers[result.at(chunk)]);
                match row.run(indices) {
                    Some(words) => into.0.set(from_lanes(
                        #[inline(always)]
                        |lane| words[lane].read(),
                    )),
                    None => for_lanes(
                        #[inline(always)]
                        |lane| {
                            into.lane(lane).set(if let Some((_, word)) = row.get(indices.lane(lane).get()) {
                                word.read()
                            } else {
                                0
                            });
                        },
                    ),
                }
            }
        },
    );
}

/// Returns the words that it wrote.
fn store<W: Write>(lanes: Lanes, access: Access, words: &[W]) -> Range<usize> {
    let row = Row::new(access, words);
    vectorised(
        #[inline(always)]
        move || {
            let (mut least, mut end) = (usize::MAX, 0);
            for chunk in lanes.chunks() {
                let (indices, values) = (lanes.operand(1, chunk), lanes.operand(2, chunk));
                if let Some(words) = row.run(indices).filter(|_| lanes.active.lanes[chunk] == u32::MAX) {
                    let (values, first) = (values.0.get(), indices.lane(0).get() as usize);
                    for_lanes(
                        #[inline(always)]
                        |lane| words[lane].write(values[lane]),
                    );
                    (least, end) = (least.min(first), end.max(first + LANES));
                    continue;
                }
                for lane in lanes.active.lanes_in(chunk) {
                    if let Some((at, word)) = row.get(indices.lane(lane).get()) {
                        word.write(values.lane(lane).get());
                        (least, end) = (least.min(at), end.max(at + 1));
                    }
                }
            }
            row.extent(least, end)
        },
    )
}

/// Returns the words that it wrote.
fn atomic<W: Write>(lanes: Lanes, access: Access, atomic: Atomic, words: &[W]) -> Range<usize> {
    let (row, mut least, mut end) = (Row::new(access, words), usize::MAX, 0);
    for chunk in lanes.chunks() {
        let (indices, values, expected) =
            (lanes.operand(1, chunk), lanes.operand(2, chunk), lanes.operand(3, chunk));
        let (active, mut before) = (lanes.active.lanes_in(chunk), [0; LANES]);
        if lanes.step.operands()[1].is_varying() {
            for lane in active {
                let Some((at, word)) = row.get(indices.lane(lane).get()) else { continue };
                before[lane] = match atomic {
                    Atomic::Add => word.apply(Atomic::Add, values.lane(lane).get(), 0),
                    _ => word.apply(atomic, values.lane(lane).get(), expected.lane(lane).get()),
                };
                (least, end) = (least.min(at), end.max(at + 1));
            }
        } else if let Some((at, word)) = row.get(indices.lane(0).get()) {
            // The lanes' operations on one word are made as one, so that threads contend for it less.
            word.change(|old| {
                active.fold(old, |old, lane| {
                    before[lane] = old;
                    atomic.apply(old, values.lane(lane).get(), expected.lane(lane).get())
                })
            });
            (least, end) = (at, at + 1);
        }
        if lanes.step.results > 0 {
            lanes.set(lanes.step.registers[0], chunk, before);
        }
    }
    row.extent(least, end)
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
