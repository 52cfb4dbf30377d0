//! From structured instructions to steps over registers.
//!
//! Where the lanes of a batch disagree on a condition, some are *parked* until the end of its construct while the others go
//! on. Most of the work here is to find where that can't happen, or doesn't matter: there a value is uniform, a condition
//! is a plain jump, and an assignment needs no mask.

mod divergence;
mod liveness;
mod registers;
mod steps;

use super::code::{Code, LANES, Op, Space};
use smallvec::SmallVec;

/// A word: a constant, a temporary or a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u32);

impl Id {
    pub const ZERO: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Constant(u32),
    /// The result of one instruction, for use in the rest of the same arm, block or loop.
    Temporary,
    /// Only [`Kind::Get`] and [`Kind::Set`] name it.
    Variable,
}

/// A construct. They are numbered in the order in which they open, so of two that are open the inner is the greater.
pub type Label = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Op(Op),
    Get,
    Set {
        is_masked: bool,
    },
    If(Label),
    Else(Label),
    /// What [`Kind::Exit`] can leave.
    Block(Label),
    /// Repeats until every lane has left a block around it.
    Loop(Label),
    /// Of an `if` or a block.
    End(Label),
    EndLoop {
        label: Label,
        site: u32,
    },
    /// Goes to the end of the block if its operand is true.
    Exit(Label),
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub kind: Kind,
    pub results: SmallVec<[Id; 4]>,
    pub operands: SmallVec<[Id; 4]>,
}

/// A kernel with every call inlined.
pub struct Body {
    pub instructions: Vec<Instruction>,
    /// By [`Id`].
    pub roles: Vec<Role>,
    pub labels: usize,
}

/// A place at which parked lanes go on.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Point {
    /// The `else` of an `if`, or its end if it has none.
    Else(Label),
    End(Label),
}

impl Point {
    fn label(self) -> Label {
        let (Self::Else(label) | Self::End(label)) = self;
        label
    }

    fn index(self) -> usize {
        2 * self.label() + usize::from(matches!(self, Self::End(_)))
    }
}

/// The lanes to which small work groups are batched. More would share out each step's fixed cost further, but the
/// registers would outgrow the processor's nearest cache.
const BATCH_LANES: u32 = 256;

impl Body {
    /// Removes the instructions whose results nothing needs.
    pub fn sweep(&mut self) {
        let mut writers = vec![SmallVec::<[u32; 4]>::new(); self.roles.len()];
        let mut pending = Vec::new();
        for (at, instruction) in (0..).zip(&self.instructions) {
            instruction.results.iter().for_each(|id| writers[id.index()].push(at));
            match instruction.kind {
                Kind::Op(op) if !op.has_effects() => {}
                Kind::Get | Kind::Set { .. } => {}
                _ => pending.push(at),
            }
        }
        let (mut is_kept, mut is_used) =
            (vec![false; self.instructions.len()], vec![false; self.roles.len()]);
        while let Some(at) = pending.pop() {
            is_kept[at as usize] = true;
            for operand in &self.instructions[at as usize].operands {
                is_used[operand.index()] = true;
                pending.extend(writers[operand.index()].drain(..));
            }
        }
        let mut is_kept = is_kept.into_iter();
        self.instructions.retain_mut(|instruction| {
            if !instruction.results.iter().any(|id| is_used[id.index()]) {
                instruction.results.clear();
            }
            is_kept.next() == Some(true)
        });
    }

    /// Fills in the steps of `code`, for work groups of so many `invocations`.
    pub fn schedule(mut self, invocations: u32, code: &mut Code) {
        let liveness = liveness::remove_dead_assignments(&mut self);
        self.sweep();
        let is_alone = code.may_wait || self.instructions.iter().any(|it| needs_own_batch(it.kind));
        code.groups_per_batch = if is_alone { 1 } else { (BATCH_LANES / invocations).max(1) };
        let divergence = divergence::analyse(&mut self, &liveness, code.groups_per_batch > 1);
        let chunks = (invocations * code.groups_per_batch).div_ceil(LANES as u32);
        let registers = registers::allocate(&self, &divergence.is_varying, chunks, code);
        steps::write(&self, &divergence, &registers, code);
    }

    /// Whether control depends on what an instruction in a loop gets, of those for which `may_change` holds.
    pub fn may_wait(&self, may_change: impl Fn(&Instruction) -> bool) -> bool {
        let mut users = vec![SmallVec::<[u32; 4]>::new(); self.roles.len()];
        let (mut pending, mut loops) = (Vec::new(), 0);
        for (at, instruction) in (0..).zip(&self.instructions) {
            match instruction.kind {
                Kind::Loop(_) => loops += 1,
                Kind::EndLoop { .. } => loops -= 1,
                _ if loops > 0 && may_change(instruction) => pending.push(at),
                _ => {}
            }
            if loops > 0 {
                instruction.operands.iter().for_each(|id| users[id.index()].push(at));
            }
        }
        while let Some(at) = pending.pop() {
            let instruction = &self.instructions[at as usize];
            if matches!(instruction.kind, Kind::If(_) | Kind::Exit(_)) {
                return true;
            }
            instruction.results.iter().for_each(|id| pending.extend(users[id.index()].drain(..)));
        }
        false
    }
}

/// Whether an instruction takes the batch for one work group.
fn needs_own_batch(kind: Kind) -> bool {
    match kind {
        Kind::Op(Op::Load(access) | Op::Store(access) | Op::Atomic(access, _)) => {
            access.space == Space::Shared
        }
        Kind::Op(Op::Barrier { .. } | Op::Ballot | Op::Shuffle) => true,
        _ => false,
    }
}
