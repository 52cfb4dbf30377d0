//! How a dispatch is run, and what comes of it.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::Range;
use std::time::Duration;

/// How to run a dispatch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunOptions {
    /// Whether to look for the mistakes of [`FindingKind`]. The dispatch then takes one thread, and far longer.
    pub check: bool,
    /// The most threads, or 0 for one on each processor.
    pub threads: usize,
    /// How long one work group may run before it is taken never to end.
    pub time_limit: Duration,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self { check: false, threads: 0, time_limit: Duration::from_secs(10) }
    }
}

/// What a dispatch did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// For each of [`Resources::memory`](super::Resources::memory), the words from the first that was written to the last.
    /// It is empty if none was.
    pub written: Vec<Range<usize>>,
    /// What the checker found: the first case of each kind at each line.
    pub findings: Vec<Finding>,
}

/// Why a dispatch didn't finish.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// A work group ran past [`RunOptions::time_limit`].
    #[error("{line}: work group {group:?} was stopped in this loop, since it had not ended after {limit:?}")]
    Endless {
        /// The loop.
        line: SourceLine,
        /// `gl_WorkGroupID`
        group: [u32; 3],
        /// The limit.
        limit: Duration,
    },
    /// The resources don't fit together. Nothing has run.
    #[error("{0}")]
    Resources(String),
}

/// A line of the author's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SourceLine {
    /// The source's name.
    pub file: String,
    /// The line, from 1, or 0 if it isn't known.
    pub line: u32,
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// One invocation of a dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Invocation {
    /// `gl_WorkGroupID`
    pub group: [u32; 3],
    /// `gl_LocalInvocationID`
    pub local: [u32; 3],
}

impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "invocation {:?} of work group {:?}", self.local, self.group)
    }
}

/// A mistake whose result differs between drivers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FindingKind {
    /// Two invocations use one place with nothing to order them, and one of them writes.
    Race,
    /// A `shared` variable is read before it is written.
    UnwrittenShared,
    /// An index or a texel's coordinates are out of range.
    OutOfRange,
    /// Only some invocations of a work group reach a `barrier()`.
    DivergentBarrier,
}

/// A mistake that the checker found. `Display` gives it as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// What kind it is.
    pub kind: FindingKind,
    /// Where it showed.
    pub line: SourceLine,
    /// The invocation in which it did.
    pub invocation: Invocation,
    /// The earlier access of a race, or an invocation that missed the barrier.
    pub other: Option<(SourceLine, Invocation)>,
    /// What happened, with the variable and the invocations.
    pub message: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.line, self.message)
    }
}
