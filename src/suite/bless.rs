//! Writes references.
//!
//! Workers only compare. The run decides afterwards, so that a reference which several tests or
//! contexts share is written once, from the first of them, and the others are then held to it.

use super::protocol::{Outcome, Stop, driver_label};
use super::{Bless, SuiteError, picture};
use crate::caps::Driver;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The references that a run has settled.
#[derive(Default)]
pub struct Blessings {
    settled: HashSet<PathBuf>,
    changed: HashSet<PathBuf>,
    /// Those that it wrote.
    pub written: Vec<PathBuf>,
}

impl Blessings {
    /// Writes each reference that this test is the first to compare with, if it is missing or differs.
    /// A picture whose test fails in another way is not to be trusted, and isn't written.
    pub fn consider(&mut self, bless: Bless, outcome: &Outcome, driver: &Driver) -> Result<(), SuiteError> {
        for comparison in &outcome.comparisons {
            let path = match bless {
                Bless::PerDriver if comparison.shared.exists() => {
                    picture::variant(&comparison.shared, &driver_label(driver))
                }
                _ => comparison.reference.clone(),
            };
            if self.settled.contains(&identity(&path)) || matches!(outcome.stop, Some(Stop::Fail(_))) {
                continue;
            }
            if let Some(failure) = &comparison.failure {
                picture::save_reference(&path, &failure.actual)?;
                self.changed.insert(identity(&path));
                self.written.push(path.clone());
            }
            self.settled.insert(identity(&path));
        }
        Ok(())
    }

    /// Whether the test must run again, because one of its references may have been written.
    pub fn affect(&self, outcome: &Outcome) -> bool {
        let written = |path: &Path| self.changed.contains(&identity(path));
        outcome
            .comparisons
            .iter()
            .any(|comparison| comparison.failure.is_some() || written(&comparison.reference))
    }
}

/// One name for a file, however tests spell its path.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
