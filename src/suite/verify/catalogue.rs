//! Which tests can show a feature, and how one is moved to another of its rungs.

use crate::caps::{Caps, Hidden, Workaround};
use crate::suite::cases::tests_in;
use crate::suite::format::Script;
use crate::suite::format::command::{Check, Command, ExpectedRung};
use crate::suite::format::require::Need;
use crate::suite::{SuiteError, read_text};
use crate::{Feature, Polyfill, Rung};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A run of a test on one rung of one feature, in place of the rung that the test itself asks for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    pub feature: Feature,
    pub rung: Rung,
    /// Other features to hide.
    pub without: Vec<Feature>,
    pub workarounds: BTreeMap<Workaround, bool>,
}

impl Trial {
    /// Takes out all that `script` says of the feature's rungs, and hides those above the trial's.
    pub fn apply(&self, script: &mut Script, caps: &Caps) {
        let supplies = |polyfill: &Polyfill| polyfill.supplies().contains(&self.feature);
        let requirements = &mut script.requirements;
        requirements.needs.retain(|need| match need {
            Need::Native(feature) => *feature != self.feature,
            Need::Polyfill(polyfill) => !supplies(polyfill),
            _ => true,
        });
        requirements.without.retain(|name| match name.parse() {
            Ok(Hidden::Feature(feature)) => feature != self.feature,
            Ok(Hidden::Polyfill(polyfill)) => !supplies(&polyfill),
            _ => true,
        });
        let above = caps.rungs(self.feature).take_while(|rung| *rung != self.rung).map(|rung| match rung {
            Rung::Polyfill(polyfill) => polyfill.name(),
            _ => self.feature.name(),
        });
        requirements.without.extend(above.chain(self.without.iter().map(|it| it.name())).map(String::from));
        // Rungs depend on each other, so an assertion about any of them may no longer hold.
        script
            .steps
            .retain(|step| !matches!(step.command, Command::Check(Check::Rung(..) | Check::DrawTook(..))));
    }
}

struct Entry {
    path: PathBuf,
    /// The features that the test names, each with the polyfill on which it insists, if any.
    subjects: Vec<(Feature, Option<Polyfill>)>,
    compares_pictures: bool,
    /// How many features it names and hides.
    breadth: usize,
}

impl Entry {
    fn name(&self) -> &str {
        self.path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    fn is_reproducer(&self) -> bool {
        Workaround::from_name(self.name()).is_some()
    }
}

pub struct Catalogue(Vec<Entry>);

impl Catalogue {
    pub fn load(folder: &Path) -> Result<Self, SuiteError> {
        let mut entries = Vec::new();
        for path in tests_in(folder)?.into_iter().map(PathBuf::from) {
            let script = Script::parse(&read_text(&path)?).map_err(|error| SuiteError::Invalid {
                path: path.clone(),
                message: format!("line {}: {}", error.line, error.message),
            })?;
            let subjects = subjects(&script);
            let compares_pictures =
                script.steps.iter().any(|step| matches!(step.command, Command::Check(Check::Image { .. })));
            entries.push(Entry {
                path,
                compares_pictures,
                breadth: subjects.len() + script.requirements.without.len(),
                subjects,
            });
        }
        Ok(Self(entries))
    }

    /// The tests that name `feature`, the best for `rung` first: the one that is called after the
    /// feature, then those that were written for the rung, then those with a picture, then the narrowest.
    pub fn tests_of(&self, feature: Feature, rung: Rung) -> Vec<&Path> {
        let polyfill = if let Rung::Polyfill(polyfill) = rung { Some(polyfill) } else { None };
        let pins = |entry: &Entry| entry.subjects.iter().find_map(|it| it.1.filter(|_| it.0 == feature));
        let names_it = |entry: &&Entry| entry.subjects.iter().any(|subject| subject.0 == feature);
        let mut entries =
            Vec::from_iter(self.0.iter().filter(names_it).filter(|entry| !entry.is_reproducer()));
        entries.sort_by_key(|entry| {
            (entry.name() != feature.name(), pins(entry) != polyfill, !entry.compares_pictures, entry.breadth)
        });
        entries.into_iter().map(|entry| &*entry.path).collect()
    }

    /// The tests that are called after a workaround, and that name `feature` first. Each shows the
    /// fault that its workaround avoids.
    pub fn reproducers_of(&self, feature: Feature) -> impl Iterator<Item = &Path> {
        let entries =
            self.0.iter().filter(move |it| it.subjects.first().is_some_and(|first| first.0 == feature));
        entries.filter(|entry| entry.is_reproducer()).map(|entry| &*entry.path)
    }
}

/// A test of a refusal has none, since it says nothing of the driver and doesn't hold on every rung.
fn subjects(script: &Script) -> Vec<(Feature, Option<Polyfill>)> {
    let mut subjects = Vec::from_iter(script.requirements.needs.iter().filter_map(|need| match need {
        Need::Feature(feature) | Need::Native(feature) => Some((*feature, None)),
        _ => None,
    }));
    for step in &script.steps {
        subjects.push(match &step.command {
            Command::Check(Check::Rung(feature, ExpectedRung::Polyfill(polyfill))) => (*feature, *polyfill),
            Command::Check(Check::Rung(feature, _)) => (*feature, None),
            Command::Check(Check::DrawTook(feature, polyfill)) => (*feature, *polyfill),
            Command::Check(Check::Refused { .. } | Check::RefusedDraw(_)) => return Vec::new(),
            _ => continue,
        });
    }
    subjects
}
