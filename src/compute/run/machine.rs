//! One thread's interpreter, which runs a batch of work groups at a time.

use super::check::Checker;
use super::clock::Watchdog;
use super::lanes::{Chunk, Lanes, Mask, Words, blend, from_lanes, to_bits, vectorised};
use super::memory::Memory;
use super::{Dispatch, images, position, sample, textures};
use crate::compute::code::{Input, LANES, Op, Register};
use crate::compute::{Fault, Outcome};
use std::sync::atomic::{Ordering, fence};

pub struct Machine<'a> {
    dispatch: &'a Dispatch<'a>,
    /// The invocations in a work group.
    invocations: usize,
    registers: Vec<Chunk>,
    memory: Memory<'a>,
    active: Mask,
    parked: Vec<Mask>,
    /// `gl_LocalInvocationID` and then `gl_LocalInvocationIndex`, for each chunk.
    local_ids: [Vec<Words>; 4],
    /// `gl_WorkGroupID` of each work group of the batch.
    group_ids: Vec<[u32; 3]>,
    checker: Option<Box<Checker<'a>>>,
}

impl<'a> Machine<'a> {
    pub(super) fn new(dispatch: &'a Dispatch<'a>) -> Self {
        let (code, size) = (&dispatch.kernel.code, dispatch.kernel.interface.work_group_size);
        let invocations = size.iter().product::<u32>() as usize;
        let chunks = (invocations * code.groups_per_batch as usize).div_ceil(LANES);
        let registers = vec![Chunk::default(); code.register_chunks as usize];
        registers.iter().zip(&code.literals).for_each(|(chunk, word)| chunk.0.set([*word; LANES]));
        let ids = Vec::from_iter((0..invocations as u32).map(|index| {
            let [x, y, z] = position(index.into(), size);
            [x, y, z, index]
        }));
        let of_chunk =
            |axis: usize, chunk: usize| from_lanes(|lane| ids[(chunk * LANES + lane) % invocations][axis]);
        Self {
            dispatch,
            invocations,
            registers,
            memory: Memory::new(dispatch, chunks),
            active: Mask::first(0),
            parked: vec![Mask::first(0); code.slots as usize],
            local_ids: std::array::from_fn(|axis| (0..chunks).map(|chunk| of_chunk(axis, chunk)).collect()),
            group_ids: Vec::new(),
            checker: dispatch.options.check.then(|| Checker::new(dispatch).into()),
        }
    }

    pub fn finish(self) -> Outcome {
        Outcome { written: self.memory.written, findings: self.checker.map_or(Vec::new(), |it| it.findings) }
    }

    fn start(&mut self, first: u64, count: usize) {
        let (mut id, sides) = (self.dispatch.group_id(first), self.dispatch.groups);
        self.group_ids.clear();
        for _ in 0..count {
            self.group_ids.push(id);
            for (coordinate, side) in id.iter_mut().zip(sides) {
                *coordinate += 1;
                if *coordinate < side {
                    break;
                }
                *coordinate = 0;
            }
        }
        self.active = Mask::first(count * self.invocations);
        self.memory.shared.fill(0);
        if let Some(checker) = &mut self.checker {
            checker.start(first, &self.active);
        }
    }

    /// Runs `count` work groups, from the one numbered `first`.
    pub fn run(&mut self, first: u64, count: usize) -> Result<(), Fault> {
        self.start(first, count);
        let (steps, bound) = (&self.dispatch.kernel.code.steps[..], &self.dispatch.bound);
        let (mut next, mut watchdog) = (0, Watchdog::default());
        while let Some(step) = steps.get(next) {
            next += 1;
            let lanes = Lanes { step, registers: &self.registers, active: &self.active };
            if let Some(checker) = &mut self.checker {
                checker.observe(lanes, &self.memory);
            }
            let named = &*step.registers;
            match step.op {
                Op::Alu(alu) => lanes.compute(alu),
                Op::Wide(wide) => lanes.each(|operands| wide.evaluate(operands)),
                Op::Blend => vectorised(
                    #[inline(always)]
                    || {
                        for chunk in lanes.chunks() {
                            let (new, old) = (lanes.get(named[1], chunk), lanes.get(named[0], chunk));
                            lanes.set(named[0], chunk, blend(lanes.active.lanes[chunk], new, old));
                        }
                    },
                ),
                Op::Input(input) => self.input(lanes, input),
                Op::Load(access) => self.memory.load(lanes, access),
                Op::Store(access) => self.memory.store(lanes, access),
                Op::Atomic(access, atomic) => self.memory.atomic(lanes, access, atomic),
                Op::Clear { first, count } => self.memory.clear(lanes, first, count),
                Op::BufferSize => {
                    let bytes = |words: usize| u32::try_from(words).unwrap_or(u32::MAX).saturating_mul(4);
                    lanes.each(|[buffer]| [bound.buffer(buffer).map_or(0, |view| bytes(view.words.len()))]);
                }
                Op::ImageLoad { .. } => images::load(lanes, bound),
                Op::ImageStore { .. } => images::store(lanes, bound, &mut self.memory.written),
                Op::ImageAtomic { atomic, .. } => {
                    images::atomic(lanes, atomic, bound, &mut self.memory.written)
                }
                Op::ImageSize => lanes.each(|[image]| images::size(bound.image(image))),
                Op::Fetch { scalar, .. } => textures::fetch(lanes, bound, scalar),
                Op::Lookup(lookup) => textures::look_up(lanes, bound, lookup),
                Op::TextureSize => lanes.each(|[sampler]| sample::size(bound.sampler(sampler))),
                Op::Ballot => lanes
                    .fill(|chunk| [to_bits(lanes.get(named[1], chunk)) & lanes.active.lanes[chunk]; LANES]),
                Op::Shuffle => lanes.fill(|chunk| {
                    let [words, from, otherwise] = [1, 2, 3].map(|at| lanes.get(named[at], chunk));
                    let is_active = |lane: u32| {
                        lanes.active.lanes[chunk].checked_shr(lane).is_some_and(|bits| bits & 1 != 0)
                    };
                    from_lanes(|lane| {
                        if is_active(from[lane]) { words[from[lane] as usize] } else { otherwise[lane] }
                    })
                }),
                Op::Barrier { .. } => fence(Ordering::AcqRel),
                Op::Index { .. } => {}
                Op::Fence => fence(Ordering::SeqCst),

                Op::Jump { to } => next = to as usize,
                Op::Branch { when, to } => {
                    if (lanes.word(named[0], 0) != 0) == when {
                        next = to as usize;
                    }
                }
                Op::Repeat { site, to } => {
                    if watchdog.turn(next, site) {
                        self.look(&mut watchdog)?;
                    }
                    next = to as usize;
                }
                Op::Park { to, .. } | Op::Swap { to, .. } | Op::Resume { to, .. } => {
                    self.change_lanes(step.op, named);
                    if self.active.chunks == 0 {
                        next = to as usize;
                    }
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn change_lanes(&mut self, op: Op, named: &[Register]) {
        let Self { active, parked, registers, .. } = self;
        match op {
            Op::Park { when, slot, .. } => vectorised(
                #[inline(always)]
                || {
                    let (condition, flip) = (named[0], if when { 0 } else { u32::MAX });
                    active.give(
                        &mut parked[slot as usize],
                        #[inline(always)]
                        |chunk| to_bits(registers[condition.at(chunk)].0.get()) ^ flip,
                    );
                },
            ),
            Op::Swap { slot, .. } => std::mem::swap(active, &mut parked[slot as usize]),
            Op::Resume { slot, .. } => parked[slot as usize].give(active, |_| u32::MAX),
            _ => {}
        }
    }

    fn input(&self, lanes: Lanes, input: Input) {
        match input {
            Input::LocalId(axis) => lanes.fill(|chunk| self.local_ids[usize::from(axis)][chunk]),
            Input::LocalIndex => lanes.fill(|chunk| self.local_ids[3][chunk]),
            Input::GroupCount(axis) => lanes.fill(|_| [self.dispatch.groups[usize::from(axis)]; LANES]),
            Input::GroupId(axis) => {
                let id = |group: usize| self.group_ids.get(group).map_or(0, |id| id[usize::from(axis)]);
                lanes.fill(|chunk| {
                    let (mut group, indices) = (chunk * LANES / self.invocations, &self.local_ids[3][chunk]);
                    if self.group_ids.len() == 1 || indices[0] as usize + LANES <= self.invocations {
                        return [id(group); LANES];
                    }
                    from_lanes(|lane| {
                        group += usize::from(lane > 0 && indices[lane] == 0);
                        id(group)
                    })
                });
            }
        }
    }

    /// Ends the batch if it has run for too long, or another has.
    #[cold]
    fn look(&self, watchdog: &mut Watchdog) -> Result<(), Fault> {
        let Dispatch { kernel, options, fault, .. } = self.dispatch;
        if let Some(fault) = fault.get() {
            return Err(fault.clone());
        }
        if kernel.code.may_wait {
            // The work group that it waits for may need this processor.
            std::thread::yield_now();
        }
        watchdog.look(options.time_limit).map_or(Ok(()), |site| {
            let group = self.group_ids[self.active.iter().next().unwrap_or(0) / self.invocations];
            Err(Fault::Endless { line: kernel.code.line(site), group, limit: options.time_limit })
        })
    }
}
