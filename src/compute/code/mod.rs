//! The steps that a kernel is compiled to.
//!
//! Every step works on words. A *varying* register has one for each lane, that is for each invocation of a batch of work
//! groups; a *uniform* one has the same for all, and is computed once. A 64-bit number takes two registers, a narrower one
//! is held as the 32-bit number with its value, and `true` has every bit set.

mod alu;
mod series;
mod wide;

pub use alu::{Alu, Vectorise};
pub use series::to_word;
pub use wide::Wide;

use super::{BufferKind, Shape, SourceLine};
use crate::reflection::Scalar;
use serde::{Deserialize, Serialize};

/// The lanes in a chunk, which is computed as a whole or not at all. It is also the size of a subgroup.
pub const LANES: usize = 32;
/// The most chunks in a batch: a `u64` says which are active.
pub const MOST_CHUNKS: usize = 64;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Code {
    pub steps: Vec<Step>,
    /// The values of the first registers, which never change.
    pub literals: Vec<u32>,
    /// The contents of [`Space::Constant`].
    pub constants: Vec<u32>,
    /// The chunks that all registers take together.
    pub register_chunks: u32,
    /// The sets of lanes that may be parked at once.
    pub slots: u32,
    /// The words of [`Space::Private`] for each lane.
    pub private_words: u32,
    pub groups_per_batch: u32,
    /// Whether a loop may wait for what another invocation writes.
    pub may_wait: bool,
    pub sites: Vec<Site>,
    /// The names of files and variables.
    pub names: Vec<String>,
}

impl Code {
    pub fn line(&self, site: u32) -> SourceLine {
        let site = self.sites[site as usize];
        SourceLine { file: self.names[site.file as usize].clone(), line: site.line }
    }
}

/// A place in the source at which something may go wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Site {
    pub file: u32,
    pub line: u32,
    pub variable: u32,
    pub coherence: Coherence,
}

/// What a variable's declaration promises of accesses by several invocations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Coherence {
    None,
    Coherent,
    /// Its plain loads and stores stand for atomic ones.
    Atomic,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub op: Op,
    /// How many of the registers are results. The operands follow them.
    pub results: u8,
    pub registers: Box<[Register]>,
}

impl Step {
    #[inline(always)]
    pub fn operands(&self) -> &[Register] {
        &self.registers[self.results as usize..]
    }
}

/// The first chunk of a register. The top bit says that it is varying.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Register(u32);

impl Register {
    pub fn new(first_chunk: u32, is_varying: bool) -> Self {
        Self(first_chunk | u32::from(is_varying) << 31)
    }

    #[inline(always)]
    pub fn is_varying(self) -> bool {
        (self.0 as i32) < 0
    }

    /// Where it has the lanes of `chunk`. A uniform register is one chunk, which stands for all.
    #[inline(always)]
    pub fn at(self, chunk: usize) -> usize {
        (self.0 & (u32::MAX >> 1)) as usize + (chunk & (self.0 as i32 >> 31) as usize)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    /// This and the next may also write the inactive lanes of an active chunk.
    Alu(Alu),
    /// Two results, of two operands of two words each.
    Wide(Wide),
    /// A copy to the active lanes alone.
    Blend,
    Input(Input),

    /// Of a resource and an index.
    Load(Access),
    /// Of a resource, an index and a word.
    Store(Access),
    /// Of a resource, an index, a word and the word to compare with. It has no result where none is used.
    Atomic(Access, Atomic),
    /// Sets words of [`Space::Private`] to zero.
    Clear {
        first: u32,
        count: u32,
    },
    /// The bytes that are bound for a buffer.
    BufferSize,
    /// Of an image, three coordinates and a sample; and then as for a buffer, but with four words in a texel.
    ImageLoad {
        site: u32,
    },
    ImageStore {
        site: u32,
    },
    ImageAtomic {
        site: u32,
        atomic: Atomic,
    },
    /// An image's three sides, and its samples.
    ImageSize,
    /// Of a sampler, three coordinates, a level and a sample.
    Fetch {
        site: u32,
        scalar: Scalar,
    },
    Lookup(Lookup),
    /// Of a sampler: the three sides of its base level, and its levels, or the samples if there are several.
    TextureSize,
    /// A bit for each active lane of the chunk whose operand is true.
    Ballot,
    /// The first operand in the lane of the chunk that the second names, or the third if that lane is inactive.
    Shuffle,
    /// Lanes run in step, so a barrier has nothing to wait for.
    Barrier {
        site: u32,
    },
    /// Does nothing but show the checker an index into registers.
    Index {
        count: u32,
        site: u32,
    },
    /// Orders accesses as other threads see them.
    Fence,

    Jump {
        to: u32,
    },
    /// Jumps if its uniform operand is `when`.
    Branch {
        when: bool,
        to: u32,
    },
    /// Jumps back to the start of a loop.
    Repeat {
        site: u32,
        to: u32,
    },
    /// Adds to `slot` the active lanes whose operand is `when`. This and the next two jump if they leave no lane active.
    Park {
        when: bool,
        slot: u32,
        to: u32,
    },
    /// Exchanges the active lanes with those in `slot`.
    Swap {
        slot: u32,
        to: u32,
    },
    /// Makes the lanes in `slot` active too, and empties it.
    Resume {
        slot: u32,
        to: u32,
    },
}

impl Op {
    /// Whether it must run although nothing uses its results.
    pub fn has_effects(self) -> bool {
        use Op::*;
        matches!(
            self,
            Store(_)
                | Atomic(..)
                | Clear { .. }
                | ImageStore { .. }
                | ImageAtomic { .. }
                | Barrier { .. }
                | Index { .. }
                | Fence
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Input {
    LocalIndex,
    LocalId(u8),
    GroupId(u8),
    GroupCount(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Space {
    /// The constant arrays.
    Constant,
    /// The uniforms outside blocks.
    Uniform,
    /// Each invocation's arrays that are too large for registers, or have indices that aren't constant.
    Private,
    Shared,
    /// The resource is an index into [`Interface::buffers`](super::Interface::buffers).
    Buffer(BufferKind),
}

/// `bytes` bytes at `offset + index * stride`, which are out of range unless the index is less than `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Access {
    pub space: Space,
    pub offset: u32,
    pub stride: u32,
    pub count: u32,
    /// 1, 2 or 4, of which the offset and the stride are multiples.
    pub bytes: u8,
    pub site: u32,
}

impl Access {
    /// The first byte for `index` in a memory of so many words, if it is in range.
    #[inline]
    pub fn locate(&self, index: u32, words: usize) -> Option<usize> {
        let at = u64::from(self.offset) + u64::from(index) * u64::from(self.stride);
        (index < self.count && at / 4 < words as u64).then_some(at as usize)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Atomic {
    Add,
    UMin,
    UMax,
    SMin,
    SMax,
    And,
    Or,
    Xor,
    Exchange,
    CompSwap,
}

impl Atomic {
    /// What takes the place of `old`.
    #[inline(always)]
    pub fn apply(self, old: u32, word: u32, expected: u32) -> u32 {
        match self {
            Self::Add => old.wrapping_add(word),
            Self::UMin => old.min(word),
            Self::UMax => old.max(word),
            Self::SMin => (old as i32).min(word as i32) as u32,
            Self::SMax => (old as i32).max(word as i32) as u32,
            Self::And => old & word,
            Self::Or => old | word,
            Self::Xor => old ^ word,
            Self::CompSwap if old != expected => old,
            Self::Exchange | Self::CompSwap => word,
        }
    }
}

/// A texture lookup with filtering, or a gather. Its operands are at the positions below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Lookup {
    pub shape: Shape,
    pub scalar: Scalar,
    pub is_shadow: bool,
    pub has_gradients: bool,
    /// The component that it gathers.
    pub gather: Option<u8>,
}

impl Lookup {
    pub const SAMPLER: usize = 0;
    pub const COORDINATES: usize = 1;
    pub const LAYER: usize = 4;
    pub const REFERENCE: usize = 5;
    pub const LOD: usize = 6;
    pub const OFFSET: usize = 7;
    /// Three for x, and three for y.
    pub const GRADIENTS: usize = 10;
    pub const OPERANDS: usize = 16;
}
