//! Writes references.
//!
//! Workers only compare. The run decides afterwards, so that a reference which several tests or
//! contexts share is written once, from the first of them, and the others are then held to it.

use super::files::{identity, read_text, write_file};
use super::format::{Script, has_extension};
use super::project::Project;
use super::protocol::{Outcome, Stop, driver_label};
use super::{Bless, SuiteError, picture};
use crate::caps::Driver;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The references that a run has settled.
#[derive(Default)]
pub struct Blessings<'a> {
    /// The tests and folders that the run was given.
    given: &'a [PathBuf],
    /// The files that the tests in a folder load, or that one test does.
    sources: HashMap<PathBuf, HashSet<PathBuf>>,
    settled: HashSet<PathBuf>,
    changed: HashSet<PathBuf>,
    /// Those that it wrote.
    pub written: Vec<PathBuf>,
}

impl<'a> Blessings<'a> {
    pub fn new(given: &'a [PathBuf]) -> Self {
        Self { given, ..Self::default() }
    }

    /// Writes each reference that this test is the first to compare with, if it is missing or differs.
    /// A picture whose test fails in another way is not to be trusted, and isn't written.
    pub fn consider(
        &mut self,
        bless: Bless,
        outcome: &mut Outcome,
        driver: &Driver,
    ) -> Result<(), SuiteError> {
        for comparison in &mut outcome.comparisons {
            let path = match bless {
                Bless::PerDriver if comparison.shared.exists() => {
                    picture::variant(&comparison.shared, &driver_label(driver))
                }
                _ => comparison.reference.clone(),
            };
            let file = identity(&path);
            if self.settled.contains(&file) || matches!(outcome.stop, Some(Stop::Fail(_))) {
                continue;
            }
            if let Some(failure) = &mut comparison.failure {
                if let Some(reason) = self.objection(&file) {
                    failure.message += &format!("\n{} was not written: {reason}", file.display());
                    continue;
                }
                write_file(&file, &failure.actual)?;
                self.changed.insert(file.clone());
                self.written.push(path);
            }
            self.settled.insert(file);
        }
        Ok(())
    }

    /// Why a test, which may be somebody else's, can't have `file` written.
    fn objection(&mut self, file: &Path) -> Option<&'static str> {
        let folder = |path: &PathBuf| identity(path.parent().filter(|_| path.is_file()).unwrap_or(path));
        let folders = Vec::from_iter(self.given.iter().map(folder));
        if !folders.iter().any(|folder| file.starts_with(folder)) {
            return Some("it is outside the folders that were given; give one that holds it too");
        }
        if !has_extension(file, "png") {
            return Some("it isn't a .png file");
        }
        // A test that isn't part of this run may load it too.
        let projects = folders.iter().filter_map(|it| Project::find(it)?.parent().map(Path::to_owned));
        let mut searched = self.given.iter().cloned().chain(folders.iter().cloned()).chain(projects);
        let mut loads = |root| self.sources.entry(root).or_insert_with_key(|it| sources(it)).contains(file);
        if file.exists() && searched.any(&mut loads) {
            return Some("a test loads it");
        }
        (!picture::is_replaceable(file)).then_some(picture::NOT_OURS)
    }

    /// Whether the test must run again, because one of its references has been written.
    pub fn affect(&self, outcome: &Outcome, driver: &Driver) -> bool {
        let written = |path: &Path| self.changed.contains(&identity(path));
        outcome.comparisons.iter().any(|comparison| {
            written(&comparison.reference)
                || written(&picture::variant(&comparison.shared, &driver_label(driver)))
        })
    }
}

/// The files that the tests at or under `root` load. A test that can't be read loads none.
fn sources(root: &Path) -> HashSet<PathBuf> {
    let mut sources = HashSet::new();
    for entry in WalkDir::new(root).follow_links(true).into_iter().flatten() {
        let test = entry.path();
        if entry.file_type().is_file()
            && (entry.depth() == 0 || has_extension(test, "shader_test"))
            && let Ok(Ok(script)) = read_text(test).map(|text| Script::parse(&text))
        {
            sources.extend(script.loaded_files().map(|name| identity(&test.with_file_name(name))));
        }
    }
    sources
}
