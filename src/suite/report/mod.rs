//! The results of a run, and the files that show them.

mod destination;
mod pages;
mod verdict;

pub use destination::{check_report_path, write_report};
pub(super) use verdict::{file_name, observed, verdict};

use super::SuiteError;
use crate::{Plan, TranslatedShader};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::{Path, PathBuf};

/// How a test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Everything that it checks held.
    Pass,
    /// Something didn't.
    Fail,
    /// The context can't run it, or it failed as the project file expects.
    Skip,
    /// The worker died.
    Crash,
    /// It took too long.
    Timeout,
}

impl Status {
    /// Whether it makes the run fail.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Pass | Self::Skip)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["pass", "fail", "skip", "crash", "timeout"][*self as usize])
    }
}

/// The pictures of a comparison that failed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ImageFailure {
    /// The reference, which may be missing.
    pub reference: PathBuf,
    /// Where the picture that was drawn is saved.
    pub actual: PathBuf,
    /// Where the picture of the difference is saved, if the two could be compared.
    pub difference: Option<PathBuf>,
}

/// One test on one context.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TestResult {
    /// The test's path.
    pub test: String,
    /// The context's name.
    pub context: String,
    /// How it ended.
    pub status: Status,
    /// Why it failed or was skipped; for a flaky test, why it failed at first.
    pub message: String,
    /// Whether it passed only when it was tried again.
    pub flaky: bool,
    /// The status that the project file expects, if that isn't a pass.
    pub expected: Option<Status>,
    /// How long it took.
    pub seconds: f64,
    /// The driver's renderer and version.
    pub driver: String,
    /// The command that runs it again.
    pub command: String,
    /// The plan of its last program, if that was translated.
    pub plan: Option<Plan>,
    /// That program's translated shaders, kept only for a failure.
    pub shaders: Vec<TranslatedShader>,
    /// What the driver wrote to standard error.
    pub log: String,
    /// The comparisons that failed.
    pub images: Vec<ImageFailure>,
}

impl TestResult {
    /// The message's first line.
    pub fn headline(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    /// The message, where the pictures are, the driver's log and the command that repeats the test.
    pub fn details(&self) -> String {
        let mut lines = vec![self.message.clone()];
        for image in &self.images {
            lines.push(format!("result:     {}", image.actual.display()));
            lines.extend(image.difference.iter().map(|path| format!("difference: {}", path.display())));
        }
        lines.extend(self.log.lines().map(|line| format!("log: {line}")));
        lines.push(format!("repeat: {}", self.command));
        lines.join("\n")
    }
}

/// A whole run. Its `write_` methods replace no file but an empty one or an earlier report.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// One for each case, in their order.
    pub results: Vec<TestResult>,
    /// The references that were written.
    pub blessed: Vec<PathBuf>,
}

impl Report {
    /// Whether no test failed, crashed or hung.
    pub fn is_success(&self) -> bool {
        self.count(Status::is_failure) == 0
    }

    fn count(&self, counted: impl Fn(Status) -> bool) -> usize {
        self.results.iter().filter(|result| counted(result.status)).count()
    }

    /// Writes the report as JSON.
    pub fn write_json(&self, file: &Path) -> Result<(), SuiteError> {
        let json =
            serde_json::to_string_pretty(self).map_err(|error| SuiteError::file(file)(error.into()))?;
        write_report(file, &(json + "\n"))
    }
}

/// `N passed, N failed, N skipped`.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [passed, skipped] =
            [Status::Pass, Status::Skip].map(|wanted| self.count(|status| status == wanted));
        write!(f, "{passed} passed, {} failed, {skipped} skipped", self.count(Status::is_failure))
    }
}
