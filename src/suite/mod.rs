//! Runs `.shader_test` files on real contexts, and compares pictures with references.
//!
//! To run a folder of tests from `cargo test`, give a test target `harness = false` and this `main`:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     glfit::suite::Suite::new(["gpu-tests"]).contexts(["gl3.3", "gles3.0-bare"]).harness()
//! }
//! ```
//!
//! To check a frame that your own code drew, call [`assert_frame`].
//!
//! Tests run in worker processes, so that a driver's crash or hang costs one test. A worker is the
//! running executable, started again, so a `main` that calls [`Suite::run`] must begin with
//! [`serve_if_worker`].

mod bless;
#[cfg(webgl)]
mod browser;
mod cases;
mod compare;
mod files;
mod format;
mod frame;
mod harness;
mod picture;
mod pool;
mod project;
mod protocol;
mod report;
mod run;
mod schedule;
mod validate;
mod verify;
mod worker;

#[cfg(webgl)]
#[doc(hidden)]
pub use browser::BrowserWorker;
pub use cases::Shard;
pub use compare::{Edges, Tolerance};
pub use frame::{assert_frame, read_frame};
pub use image::RgbaImage;
pub use report::{ImageFailure, Report, Status, TestResult};
pub use worker::serve_if_worker;

#[doc(hidden)]
pub use {
    cases::Case,
    files::{decode_text, is_linked},
    report::{check_report_path, write_report},
    verify::{Behaviour, Finding, verify},
};

use crate::caps::Hidden;
use compare::compare_images;
use files::{read_text, write_file};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The environment variable that names a program which runs the tests of `webgl1` and `webgl2` in a
/// browser. Without it, an OpenGL ES context stands in for WebGL.
const WEBGL_WORKER_VARIABLE: &str = "GLFIT_WEBGL_WORKER";

/// Which tests to run, and how. What is `None` or empty comes from the tests' `glfit.toml`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Suite {
    /// Test files, and folders to search for `.shader_test` files.
    pub paths: Vec<PathBuf>,
    /// The project file, in place of the nearest `glfit.toml` above each path.
    pub project: Option<PathBuf>,
    /// Contexts by name, by their name in the project file, or as the path of a saved profile.
    pub contexts: Vec<String>,
    /// What to hide on every context.
    pub without: Vec<Hidden>,
    /// Runs the tests as an app would, with plain GL calls through the wrapped loader. It needs the cargo
    /// feature `intercept`.
    pub wrapped: bool,
    /// Keeps the cases whose name holds one of these.
    pub filters: Vec<String>,
    /// Leaves out the cases whose name holds one of these.
    pub exclusions: Vec<String>,
    /// Keeps one share of the cases.
    pub shard: Option<Shard>,
    /// Which references to write, where they are missing or differ.
    pub bless: Option<Bless>,
    /// The number of tests that run at once.
    pub jobs: NonZero<usize>,
    /// How long one test may take.
    pub timeout: Option<Duration>,
    /// How often a failed test is tried again.
    pub retries: Option<u32>,
    /// Has `glslangValidator` judge every translated shader.
    pub validate: bool,
    /// Has the processor run each compute shader, and fails a test for any [mistake](crate::kernel::FindingKind) in it.
    pub check_kernels: bool,
    /// Fails a skipped test, unless its `[require]` section or the project file foresees the skip.
    pub deny_skips: bool,
    /// The folder for the pictures of failed comparisons.
    pub output: PathBuf,
}

/// Which references a run writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bless {
    /// The ones that the tests compare with, each from the first context that draws it.
    Shared,
    /// Ones for each driver alone, as `NAME.DRIVER.png`, where it differs from the shared one.
    PerDriver,
}

impl Suite {
    /// The tests in `paths`, with the default for everything else.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            paths: paths.into_iter().map(Into::into).collect(),
            project: None,
            contexts: Vec::new(),
            without: Vec::new(),
            wrapped: false,
            filters: Vec::new(),
            exclusions: Vec::new(),
            shard: None,
            bless: None,
            jobs: std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN),
            timeout: None,
            retries: None,
            validate: false,
            check_kernels: false,
            deny_skips: false,
            output: default_output(),
        }
    }

    /// Sets the contexts.
    pub fn contexts(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { contexts: names.into_iter().map(Into::into).collect(), ..self }
    }
}

/// `glfit-failures`, inside cargo's `target` folder if the current folder has one.
fn default_output() -> PathBuf {
    let target = Path::new("target");
    if target.is_dir() { target.join("glfit-failures") } else { "glfit-failures".into() }
}

/// Why tests couldn't be run at all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SuiteError {
    /// A file or a folder can't be read or written.
    #[error("{}: {error}", path.display())]
    File {
        /// Which.
        path: PathBuf,
        /// Why.
        error: std::io::Error,
    },
    /// A project file or a profile is wrong.
    #[error("{}: {message}", path.display())]
    Invalid {
        /// Which.
        path: PathBuf,
        /// What is wrong in it.
        message: String,
    },
    /// The paths or the filters select nothing.
    #[error("{0}")]
    NoTests(String),
    /// A context can't be had.
    #[error("context {name}: {message}")]
    Context {
        /// Which.
        name: String,
        /// Why.
        message: String,
    },
    /// `glslangValidator` can't be run.
    #[error(
        "glslangValidator can't be run ({0}). On Debian or Ubuntu, install it with:\n    \
         sudo apt-get install glslang-tools"
    )]
    Validator(std::io::Error),
}

impl SuiteError {
    fn file(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |error| Self::File { path: path.into(), error }
    }
}
