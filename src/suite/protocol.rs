//! What a run and its workers say to each other: JSON, one message to a line.

use super::Tolerance;
use super::verify::Trial;
use crate::caps::Driver;
use crate::context::ContextRequest;
use crate::{Plan, Polyfill, TranslatedShader};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Set in a worker's environment.
pub const WORKER_VARIABLE: &str = "GLFIT_WORKER";

/// Starts each of a worker's messages, since drivers print to standard output too.
pub const MARK: &str = "\u{1}glfit:";

/// The first message to a worker: the context that all its tests get.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub request: ContextRequest,
    /// A saved profile, to which the context is held.
    pub profile: Option<String>,
    /// Whether the tests go through the wrapped loader, and not through the shim.
    pub wrapped: bool,
}

/// Every later message to a worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub path: PathBuf,
    /// For comparisons that state none.
    pub tolerance: Tolerance,
    /// Whether programs are held to the limits here, because the driver's own aren't the profile's.
    pub checks_limits: bool,
    /// Whether the processor runs each compute shader, and a mistake that it finds fails the test.
    pub checks_kernels: bool,
    pub trial: Option<Trial>,
}

/// A message from a worker.
#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// The answer to [`Setup`].
    Opened(Result<Device, String>),
    /// Sent before the driver sees a program, so that it is known even if the driver crashes.
    Translated(Box<Program>),
    /// The last answer to a [`Job`].
    Finished(Outcome),
}

/// What a context turned out to be.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Device {
    /// The name of the context.
    pub name: String,
    pub driver: Driver,
    pub extensions: Vec<String>,
    /// The variables that hold the driver itself to the context.
    pub environment: Vec<(String, String)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    pub shaders: Vec<TranslatedShader>,
    pub plan: Plan,
}

/// Why a test ended before its last line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Fail(String),
    /// The context can't run the shaders or a command.
    Skip(String),
    /// The context lacks something that `[require]` names.
    Unmet(String),
}

/// How a test went.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub stop: Option<Stop>,
    /// A test goes on after a comparison that fails, so that one run can write all its references.
    pub comparisons: Vec<Comparison>,
    /// The draw-time polyfills that its draws took.
    pub polyfills: BTreeSet<Polyfill>,
    /// For a trial, the last picture that was compared or else the framebuffer at the end, as a PNG file.
    pub picture: Option<Vec<u8>>,
}

/// One `compare image`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    pub line: u32,
    /// The file that the test names.
    pub shared: PathBuf,
    /// The file that was compared with: that one, or the driver's own.
    pub reference: PathBuf,
    pub failure: Option<Difference>,
}

/// A comparison's failure, with its pictures as PNG files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    pub message: String,
    pub actual: Vec<u8>,
    pub difference: Option<Vec<u8>>,
}

/// The name of a driver in the names of its own references: the renderer's first word that isn't
/// `Mesa`, such as `llvmpipe`, `zink`, `nvidia` or `mali`.
pub fn driver_label(driver: &Driver) -> String {
    let mut words = driver.renderer.split(|c: char| !c.is_ascii_alphanumeric());
    words.find(|word| !matches!(*word, "" | "Mesa" | "DRI")).unwrap_or("unknown").to_lowercase()
}
