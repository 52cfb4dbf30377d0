//! The checker, which watches each step before it runs.
//!
//! Each place that may be written remembers its last writer and two of its readers. Two accesses by different invocations
//! race if one writes, unless both are atomic or something orders them. That doesn't depend on the order in which they
//! happen to run here, so a race is found although running in step hides its effect.
//!
//! A barrier orders a work group's accesses. Atomic operations can order any, in ways that this doesn't follow: it only
//! takes `coherent` memory to be ordered for an invocation that has used the result of one. So it may miss a race there,
//! but doesn't object to a lock or a look-back scan.

use super::bound::Contents;
use super::lanes::{Lanes, Mask};
use super::memory::Memory;
use super::{Dispatch, images, position};
use crate::compute::code::{Access, Atomic, Coherence, Op, Space};
use crate::compute::{Finding, FindingKind, Invocation, SourceLine};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

const MOST_FINDINGS: usize = 100;
/// The places whose history is allocated together.
const PAGE: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Read,
    Write,
    /// An atomic operation.
    Update,
    /// Of a value in registers.
    Index,
}

#[derive(Clone, Copy)]
struct Visit {
    group: u64,
    local: u16,
    /// The barriers that its work group had passed.
    epoch: u32,
    site: u32,
    action: Action,
    is_atomic: bool,
}

#[derive(Clone, Copy, Default)]
struct History {
    writer: Option<Visit>,
    /// The word that it stored, if that is all that it did.
    stored: Option<u32>,
    /// Of different invocations, so that any writer is another than one of them.
    readers: [Option<Visit>; 2],
}

/// A word, or something smaller by its first byte, of shared memory or of one of the dispatch's.
#[derive(Clone, Copy)]
struct Place {
    memory: Option<usize>,
    byte: usize,
    is_word: bool,
}

pub struct Checker<'a> {
    dispatch: &'a Dispatch<'a>,
    invocations: usize,
    first_group: u64,
    all: Mask,
    epoch: u32,
    /// For each lane, whether it may have learnt through an atomic operation what another invocation has done.
    has_acquired: Vec<bool>,
    histories: FxHashMap<(Option<usize>, bool, usize), Box<[History; PAGE]>>,
    reported: FxHashSet<(FindingKind, u32)>,
    pub findings: Vec<Finding>,
}

impl<'a> Checker<'a> {
    pub(super) fn new(dispatch: &'a Dispatch<'a>) -> Self {
        Self {
            dispatch,
            invocations: dispatch.kernel.interface.work_group_size.iter().product::<u32>() as usize,
            first_group: 0,
            all: Mask::first(0),
            epoch: 0,
            has_acquired: Vec::new(),
            histories: FxHashMap::default(),
            reported: FxHashSet::default(),
            findings: Vec::new(),
        }
    }

    pub fn start(&mut self, first_group: u64, all: &Mask) {
        (self.first_group, self.all, self.epoch) = (first_group, all.clone(), 0);
        self.has_acquired = vec![false; all.iter().count()];
    }

    fn visit(&self, lane: usize, site: u32, action: Action) -> Visit {
        let coherence = self.dispatch.kernel.code.sites[site as usize].coherence;
        Visit {
            group: self.first_group + (lane / self.invocations) as u64,
            local: (lane % self.invocations) as u16,
            epoch: self.epoch,
            site,
            action,
            is_atomic: action == Action::Update || coherence == Coherence::Atomic,
        }
    }

    fn describe(&self, visit: Visit) -> (SourceLine, Invocation) {
        let kernel = self.dispatch.kernel;
        let local = position(visit.local.into(), kernel.interface.work_group_size);
        (kernel.code.line(visit.site), Invocation { group: self.dispatch.group_id(visit.group), local })
    }

    /// Adds a finding, whose message is made from the variable's name, unless the site has one of this kind.
    fn report(
        &mut self,
        kind: FindingKind,
        visit: Visit,
        other: Option<Visit>,
        what: impl FnOnce(&Self, &str) -> String,
    ) {
        if self.findings.len() < MOST_FINDINGS && self.reported.insert((kind, visit.site)) {
            let ((line, invocation), code) = (self.describe(visit), &self.dispatch.kernel.code);
            let name = &code.names[code.sites[visit.site as usize].variable as usize];
            let message = format!("{invocation} {}", what(self, name));
            self.findings.push(Finding {
                kind,
                line,
                invocation,
                other: other.map(|it| self.describe(it)),
                message,
            });
        }
    }

    fn out_of_range(&mut self, visit: Visit) {
        self.report(FindingKind::OutOfRange, visit, None, |_, name| {
            format!("{} `{name}` out of range", verb(visit))
        });
    }

    #[inline(never)]
    pub fn observe(&mut self, lanes: Lanes, memory: &Memory) {
        let (op, bound) = (lanes.step.op, &self.dispatch.bound);
        let (site, action) = match op {
            Op::Barrier { site } => return self.barrier(site, lanes.active),
            Op::Index { count, site } => {
                let stray =
                    lanes.active.iter().find(|lane| lanes.word(lanes.step.registers[0], *lane) >= count);
                return stray.map_or((), |lane| self.out_of_range(self.visit(lane, site, Action::Index)));
            }
            Op::Load(Access { site, .. }) | Op::ImageLoad { site } | Op::Fetch { site, .. } => {
                (site, Action::Read)
            }
            Op::Store(Access { site, .. }) | Op::ImageStore { site } => (site, Action::Write),
            Op::Atomic(Access { site, .. }, _) | Op::ImageAtomic { site, .. } => (site, Action::Update),
            _ => return,
        };
        for lane in lanes.active.iter() {
            let operands =
                SmallVec::<[u32; 9]>::from_iter(lanes.step.operands().iter().map(|it| lanes.word(*it, lane)));
            let visit = self.visit(lane, site, action);
            match op {
                Op::Load(access) | Op::Store(access) | Op::Atomic(access, _) => {
                    let Some(byte) = access.locate(operands[1], memory.size(access.space, operands[0]))
                    else {
                        self.out_of_range(visit);
                        continue;
                    };
                    let (memory, first) = match (access.space, bound.buffer(operands[0])) {
                        (Space::Shared, _) => (None, 0),
                        (Space::Buffer(_), Some(view)) => (Some(view.memory), 4 * view.first),
                        _ => continue,
                    };
                    let needs_value = !matches!(op, Op::Store(_) | Op::Atomic(_, Atomic::Exchange));
                    let stored = (action == Action::Write).then(|| operands[2]);
                    self.touch(
                        Place { memory, byte: first + byte, is_word: access.bytes == 4 },
                        lane,
                        visit,
                        stored,
                        needs_value,
                    );
                }
                Op::Fetch { .. } => {
                    let Some(texture) = bound.sampler(operands[0]).map(|it| it.texture) else { continue };
                    let (place, level) =
                        ([1, 2, 3, 5].map(|at| operands[at]), texture.levels.get(operands[4] as usize));
                    if level
                        .and_then(|level| images::sample_number(level.size, texture.samples, place))
                        .is_none()
                    {
                        self.out_of_range(visit);
                    }
                }
                _ => match images::locate(bound, &operands) {
                    Some((image, byte)) => {
                        let texel =
                            operands[5..].first_chunk().map(|rgba| image.format.encode(rgba.map(|it| [it])));
                        for at in 0..image.format.bytes().div_ceil(4) {
                            let place = Place {
                                memory: Some(image.memory),
                                byte: byte + 4 * at,
                                is_word: image.format.bytes() >= 4,
                            };
                            self.touch(place, lane, visit, texel.map(|words| words[at][0]), false);
                        }
                    }
                    None => self.out_of_range(visit),
                },
            }
            self.has_acquired[lane] |= visit.is_atomic && lanes.step.results > 0;
        }
    }

    fn barrier(&mut self, site: u32, active: &Mask) {
        if *active != self.all {
            let mut absent = self.all.clone();
            absent.give(&mut Mask::first(0), |chunk| active.lanes[chunk]);
            let [visit, other] =
                [active, &absent].map(|it| self.visit(it.iter().next().unwrap_or(0), site, Action::Read));
            self.report(FindingKind::DivergentBarrier, visit, Some(other), |this, _| {
                format!("reaches this barrier, and {} doesn't", this.describe(other).1)
            });
        }
        self.epoch = self.epoch.wrapping_add(1);
        if self.has_acquired.contains(&true) {
            self.has_acquired.fill(true);
        }
    }

    /// Records an access that is in range. `needs_value` says that the place should have been written.
    fn touch(&mut self, place: Place, lane: usize, visit: Visit, stored: Option<u32>, needs_value: bool) {
        if place.memory.is_some_and(|memory| matches!(self.dispatch.bound.memory[memory], Contents::Fixed(_)))
        {
            return;
        }
        let (code, at) =
            (&self.dispatch.kernel.code, if place.is_word { place.byte / 4 } else { place.byte });
        let page = self.histories.entry((place.memory, place.is_word, at / PAGE));
        let history = &mut page.or_insert_with(|| Box::new([History::default(); PAGE]))[at % PAGE];
        let is_shared = place.memory.is_none();
        if is_shared && history.writer.or(history.readers[0]).is_some_and(|it| it.group != visit.group) {
            *history = History::default();
        }
        let is_coherent =
            |visit: Visit| !is_shared && code.sites[visit.site as usize].coherence != Coherence::None;
        let may_be_ordered = self.has_acquired[lane] && (is_coherent(visit) || (is_shared && code.may_wait));
        let is_apart = |other: &Visit| {
            other.group != visit.group || (other.epoch == visit.epoch && other.local != visit.local)
        };
        // GLSL has no atomic load, so a load of `coherent` memory stands for one.
        let is_atomic = |it: Visit| it.is_atomic || (it.action == Action::Read && is_coherent(it));
        // Whichever of two equal stores comes last, the result is the same.
        let writer = history.writer.filter(|_| stored.is_none() || stored != history.stored);
        let readers = history.readers.into_iter().flatten().filter(|_| visit.action != Action::Read);
        let rival = writer
            .into_iter()
            .chain(readers)
            .find(|other| is_apart(other) && !(is_atomic(*other) && is_atomic(visit)));
        let is_unwritten = is_shared && needs_value && history.writer.is_none();

        if visit.action != Action::Read {
            (history.writer, history.stored) = (Some(visit), stored);
        } else {
            self.has_acquired[lane] |= is_atomic(visit) && history.writer.is_some_and(|it| it.is_atomic);
            history.readers[usize::from(history.readers[0].is_some_and(|it| is_apart(&it)))] = Some(visit);
        }
        if let Some(rival) = rival.filter(|_| !may_be_ordered) {
            self.report(FindingKind::Race, visit, Some(rival), |this, name| {
                let (line, other) = this.describe(rival);
                format!(
                    "{} `{name}` where {other} {} it, at {line}, with nothing to order them",
                    verb(visit),
                    verb(rival)
                )
            });
        } else if is_unwritten {
            self.report(FindingKind::UnwrittenShared, visit, None, |_, name| {
                format!("reads `{name}` where nothing has written it")
            });
        }
    }
}

fn verb(visit: Visit) -> &'static str {
    ["reads", "writes", "updates", "indexes"][visit.action as usize]
}
