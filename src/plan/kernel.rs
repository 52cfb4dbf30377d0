//! A compute shader as draws: what it writes, and how each of those things gets its values.

use super::polynomial::{AXES, Bound, Polynomial};
use crate::caps::Polyfill;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The most words that a vertex of a pass puts out.
pub(crate) const WORDS_PER_PASS: u32 = 4 * super::TEXELS_PER_PASS;

/// The most times that the shader runs to fill one log.
pub(crate) const MOST_LOG_PASSES: u32 = 8;

/// The words in a log's entry for a buffer, and for an image. The first is an address, or all ones.
pub(crate) const WORD_ENTRY: u32 = 2;
pub(crate) const TEXEL_ENTRY: u32 = 5;

/// What the runtime must know to run a compute shader on the GPU.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct KernelPasses {
    /// The name and the component of each [`Symbol::Uniform`](super::Symbol::Uniform).
    pub uniforms: Vec<(String, u8)>,
    pub images: Vec<KernelImage>,
    /// The rounds that an invocation's loops make, as far as that is known.
    pub rounds: Bound,
    /// The fastest first. A dispatch takes the first that is right for it.
    pub ways: Vec<Way>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct KernelImage {
    pub name: String,
    pub is_loaded: bool,
    /// Whether the passes must be told its size.
    pub is_measured: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Way {
    pub rung: Polyfill,
    /// The shader runs once for each.
    pub targets: Vec<Target>,
}

/// Something that the shader writes. A block is a position in [`Plan::blocks`](super::Plan::blocks), and an image one
/// in [`KernelPasses::images`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Target {
    Records(Records),
    /// Each invocation stores only to the texel at its global ID.
    Texels {
        image: u32,
    },
    /// Stores to these words of a block are logged.
    Words {
        block: u32,
        ranges: Vec<Range<u32>>,
        log: Log,
    },
    /// Atomic additions to these words of a block are logged.
    Sums {
        block: u32,
        ranges: Vec<Range<u32>>,
        log: Log,
    },
    /// Stores to an image are logged.
    Points {
        image: u32,
        log: Log,
    },
}

/// An array in a block, of which each invocation stores only to a few consecutive elements: its record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Records {
    pub block: u32,
    /// The array's words. One of run-time length ends at `u32::MAX`.
    pub words: Range<u32>,
    pub element_words: u32,
    /// The elements in a record.
    pub elements: u32,
    /// The first of those. No term has more than one digit of the ID.
    pub index: Polynomial,
    /// The invocations that one vertex runs.
    pub batch: u32,
}

impl Records {
    pub fn record_words(&self) -> u32 {
        self.elements * self.element_words
    }
}

/// The stores of one invocation, in order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Log {
    /// The most that there can be.
    pub bound: Bound,
    /// The entries that one pass captures.
    pub slots: u32,
}

/// The axes along which a dispatch has more than one invocation, in the order in which a pass counts through them.
pub(crate) type AxisOrder = [Option<u8>; AXES];

/// A number that tells a pass of a compute shader about the piece of the dispatch in hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum KernelValue {
    /// The number of the first invocation, or the layer of an image.
    First,
    /// A component of `gl_NumWorkGroups`.
    Groups(u8),
    /// The entries of the log that earlier passes have captured.
    Skipped,
    /// The size of an image along an axis.
    ImageSize(u32, u8),
    /// The greatest value that this component of an integer image holds.
    Greatest(u8),
}
