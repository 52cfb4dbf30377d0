//! Registers, the set of active lanes, and the loops over them.

use crate::compute::code::{Alu, LANES, MOST_CHUNKS, Register, Step, Vectorise};
use std::cell::Cell;

/// A word for each lane of a chunk.
pub type Words = [u32; LANES];

/// Whole chunks are loaded and stored as values, so a result may share its register with an operand.
#[derive(Clone, Default)]
#[repr(align(64))]
pub struct Chunk(pub Cell<Words>);

impl Chunk {
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> &Cell<u32> {
        let words: &Cell<[u32]> = &self.0;
        &words.as_slice_of_cells()[lane]
    }
}

/// Calls `visit` for each lane of a chunk. Without optimisation, this is several times as fast as an iterator.
#[inline(always)]
pub fn for_lanes(mut visit: impl FnMut(usize)) {
    let mut lane = 0;
    while lane < LANES {
        visit(lane);
        lane += 1;
    }
}

#[inline(always)]
pub fn from_lanes(mut word: impl FnMut(usize) -> u32) -> Words {
    let (mut words, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        words[lane] = word(lane);
        lane += 1;
    }
    words
}

/// A bit for each word that is true.
#[inline(always)]
pub fn to_bits(words: Words) -> u32 {
    let mut bits = 0;
    for_lanes(
        #[inline(always)]
        |lane| bits |= words[lane] & 1 << lane,
    );
    bits
}

/// `new` in the lanes of `mask`, and `old` in the rest.
#[inline(always)]
pub fn blend(mask: u32, new: Words, old: Words) -> Words {
    if mask == u32::MAX {
        new
    } else {
        from_lanes(
            #[inline(always)]
            |lane| if mask & 1 << lane != 0 { new[lane] } else { old[lane] },
        )
    }
}

/// The positions of the bits that are set, in ascending order.
#[derive(Clone, Copy)]
pub struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let at = self.0.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(at as usize)
    }
}

/// Runs `work`, which should be inlined, with the widest vectors that it pays to use.
#[inline(always)]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
    if std::arch::is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: The processor has the one feature that the function needs.
        return unsafe { with_avx2(work) };
    }
    #[inline(never)]
    fn plainly<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    plainly(work)
}

/// A set of lanes.
#[derive(Clone, PartialEq)]
pub struct Mask {
    /// A bit for each chunk that has any.
    pub chunks: u64,
    pub lanes: [u32; MOST_CHUNKS],
}

impl Mask {
    pub fn first(count: usize) -> Self {
        let mut mask = Self { chunks: 0, lanes: [0; MOST_CHUNKS] };
        (0..count.div_ceil(LANES))
            .for_each(|chunk| mask.add(chunk, u32::MAX >> ((chunk + 1) * LANES).saturating_sub(count)));
        mask
    }

    #[inline(always)]
    fn add(&mut self, chunk: usize, lanes: u32) {
        self.lanes[chunk] |= lanes;
        self.chunks |= u64::from(lanes != 0) << chunk;
    }

    /// Moves to `other` the lanes of each chunk that `choose` gives.
    #[inline(always)]
    pub fn give(&mut self, other: &mut Self, choose: impl Fn(usize) -> u32) {
        for chunk in Bits(std::mem::take(&mut self.chunks)) {
            let (lanes, chosen) = (std::mem::take(&mut self.lanes[chunk]), choose(chunk));
            other.add(chunk, lanes & chosen);
            self.add(chunk, lanes & !chosen);
        }
    }

    #[inline(always)]
    pub fn lanes_in(&self, chunk: usize) -> Bits {
        Bits(self.lanes[chunk].into())
    }

    /// Each lane, by its number in the batch.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        Bits(self.chunks).flat_map(|chunk| self.lanes_in(chunk).map(move |lane| chunk * LANES + lane))
    }
}

/// One step, with what it works on.
#[derive(Clone, Copy)]
pub struct Lanes<'a> {
    pub step: &'a Step,
    pub registers: &'a [Chunk],
    pub active: &'a Mask,
}

impl<'a> Lanes<'a> {
    #[inline(always)]
    pub fn chunks(self) -> Bits {
        Bits(self.active.chunks)
    }

    #[inline(always)]
    pub fn get(self, register: Register, chunk: usize) -> Words {
        self.registers[register.at(chunk)].0.get()
    }

    #[inline(always)]
    pub fn set(self, register: Register, chunk: usize, words: Words) {
        self.registers[register.at(chunk)].0.set(words);
    }

    /// The word of a lane of the batch.
    #[inline(always)]
    pub fn word(self, register: Register, lane: usize) -> u32 {
        self.registers[register.at(lane / LANES)].lane(lane % LANES).get()
    }

    /// Sets the one result for each active chunk, or once if it is uniform.
    #[inline(always)]
    pub fn fill(self, mut words: impl FnMut(usize) -> Words) {
        let result = self.step.registers[0];
        for chunk in if result.is_varying() { self.chunks() } else { Bits(1) } {
            self.set(result, chunk, words(chunk));
        }
    }

    /// Gives `function` the operands of each active lane in turn, and then zeros, and sets the results that it returns.
    #[inline(never)]
    pub fn each<const OPERANDS: usize, const RESULTS: usize>(
        self,
        mut function: impl FnMut([u32; OPERANDS]) -> [u32; RESULTS],
    ) {
        let (results, operands) = self.step.registers.split_at(self.step.results.into());
        let is_uniform = results.first().is_some_and(|result| !result.is_varying());
        for chunk in if is_uniform { Bits(1) } else { self.chunks() } {
            for lane in if is_uniform { Bits(1) } else { self.active.lanes_in(chunk) } {
                let mut words = [0; OPERANDS];
                for (word, register) in words.iter_mut().zip(operands) {
                    *word = self.registers[register.at(chunk)].lane(lane).get();
                }
                for (register, word) in results.iter().zip(function(words)) {
                    let into = &self.registers[register.at(chunk)];
                    if is_uniform { into.0.set([word; LANES]) } else { into.lane(lane).set(word) }
                }
            }
        }
    }

    /// For a step whose first operand is a resource: gives `function` each chunk, with a resource and the lanes that have
    /// it, and sets the results that it returns for them. It is inlined, to be [`vectorised`].
    #[inline(always)]
    pub fn by_resource<const RESULTS: usize>(
        self,
        mut function: impl FnMut(usize, u32, u32) -> [Words; RESULTS],
    ) {
        let (results, resource) = (&self.step.registers[..self.step.results.into()], self.step.operands()[0]);
        let is_uniform = results.first().is_some_and(|result| !result.is_varying());
        vectorised(
            #[inline(always)]
            move || {
                for chunk in if is_uniform { Bits(1) } else { self.chunks() } {
                    let (mut left, mut all) = (
                        if is_uniform { u32::MAX } else { self.active.lanes[chunk] },
                        None::<[Words; RESULTS]>,
                    );
                    while left != 0 {
                        let index = self.word(resource, chunk * LANES + left.trailing_zeros() as usize);
                        let others = |words: Words| {
                            to_bits(words.map(|word| if word == index { 0 } else { u32::MAX }))
                        };
                        let mask = if resource.is_varying() {
                            left & !others(self.get(resource, chunk))
                        } else {
                            left
                        };
                        let new = function(chunk, index, mask);
                        all = Some(
                            all.map_or(new, |old| std::array::from_fn(|at| blend(mask, new[at], old[at]))),
                        );
                        left &= !mask;
                    }
                    for (register, words) in results.iter().zip(all.iter().flatten()) {
                        self.set(*register, chunk, *words);
                    }
                }
            },
        );
    }

    /// The operand at this position.
    #[inline(always)]
    pub fn operand(self, position: usize, chunk: usize) -> &'a Chunk {
        &self.registers[self.step.operands()[position].at(chunk)]
    }

    #[inline(always)]
    pub fn compute(self, alu: Alu) {
        let registers = &*self.step.registers;
        if registers[0].is_varying() {
            return alu.vectorise(self);
        }
        let operand = |at: usize| if at < registers.len() { self.word(registers[at], 0) } else { 0 };
        self.set(registers[0], 0, [alu.evaluate([operand(1), operand(2), operand(3)]); LANES]);
    }
}

impl Vectorise for Lanes<'_> {
    #[inline(always)]
    fn apply<const OPERANDS: usize>(self, function: impl Fn(u32, u32, u32) -> u32) {
        vectorised(
            #[inline(always)]
            move || {
                let named = &self.step.registers[..=OPERANDS];
                let [result, a, b, c] = [named[0], named[1], named[OPERANDS.min(2)], named[OPERANDS]];
                for chunk in self.chunks() {
                    let (a, b, c) = (self.get(a, chunk), self.get(b, chunk), self.get(c, chunk));
                    self.set(
                        result,
                        chunk,
                        from_lanes(
                            #[inline(always)]
                            |lane| function(a[lane], b[lane], c[lane]),
                        ),
                    );
                }
            },
        );
    }

    #[inline(never)]
    fn apply_serially(self, alu: Alu) {
        self.each(|operands| [alu.evaluate(operands)]);
    }
}
