//! The project file, `glfit.toml`: contexts, tolerances and expected failures.

use super::{Edges, Status, SuiteError, Tolerance, read_text};
use crate::caps::{Driver, Hidden};
use glob::{MatchOptions, Pattern};
use serde::{Deserialize, Deserializer, de};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "glfit.toml";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Project {
    /// Where it was read from, unless there is no file.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    /// The contexts of a run that names none.
    pub contexts: Vec<String>,
    /// In seconds.
    pub timeout: Option<std::num::NonZero<u64>>,
    pub retries: Option<u32>,
    tolerance: Option<Channels>,
    edges: Option<u32>,
    #[serde(rename = "context")]
    pub named_contexts: BTreeMap<String, NamedContext>,
    #[serde(rename = "rule")]
    rules: Vec<Rule>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NamedContext {
    /// A context's name or a profile's path; the driver's best context if there is none.
    pub base: Option<String>,
    pub without: Vec<Hidden>,
    pub env: BTreeMap<String, String>,
    /// Whether its tests go through the wrapped loader.
    pub wrapped: bool,
    /// The driver that the context must turn out to have.
    pub driver: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a number of levels from 0 to 255, or four of them")]
enum Channels {
    All(u8),
    Each([u8; 4]),
}

/// What holds for some tests on some drivers.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    #[serde(deserialize_with = "patterns")]
    tests: Vec<Pattern>,
    driver: Option<String>,
    contexts: Option<Vec<String>>,
    expect: Option<Status>,
    tolerance: Option<Channels>,
    edges: Option<u32>,
    reason: String,
}

fn patterns<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Pattern>, D::Error> {
    let pattern =
        |text: &String| Pattern::new(text).map_err(|error| de::Error::custom(format!("`{text}`: {error}")));
    Vec::deserialize(from)?.iter().map(pattern).collect()
}

/// What the project says of one test on one context.
#[derive(Clone, Debug)]
pub struct Terms {
    pub tolerance: Tolerance,
    /// A status other than a pass, and the reason for it.
    pub expected: Option<(Status, String)>,
}

/// Whether any of a driver's strings holds `text`, whatever its case.
pub fn is_driver(driver: &Driver, text: &str) -> bool {
    let text = text.to_lowercase();
    [&driver.vendor, &driver.renderer, &driver.version].iter().any(|own| own.to_lowercase().contains(&text))
}

impl Project {
    /// The nearest project file at or above `path`.
    pub fn find(path: &Path) -> Option<PathBuf> {
        let path = path.canonicalize().ok()?;
        path.ancestors().map(|folder| folder.join(FILE_NAME)).find(|file| file.is_file())
    }

    pub fn load(path: &Path) -> Result<Self, SuiteError> {
        let invalid = |message: String| SuiteError::Invalid { path: path.into(), message };
        let project: Self = toml::from_str(&read_text(path)?).map_err(|error| invalid(error.to_string()))?;
        if project.rules.iter().any(|rule| rule.reason.trim().is_empty()) {
            return Err(invalid("a rule has an empty reason".into()));
        }
        Ok(Self { path: Some(path.canonicalize().map_err(SuiteError::file(path))?), ..project })
    }

    /// The folder that the project's paths start from.
    pub fn folder(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Applies the rules in order, so that a later one wins.
    pub fn terms(&self, test: &Path, context: &str, driver: &Driver) -> Terms {
        let mut terms = Terms { tolerance: Tolerance::default(), expected: None };
        adjust(&mut terms.tolerance, self.tolerance, self.edges);
        let test = test.canonicalize().unwrap_or_else(|_| test.into());
        let test = test.strip_prefix(self.folder()).unwrap_or(&test);
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        for rule in &self.rules {
            if rule.tests.iter().any(|pattern| pattern.matches_path_with(test, options))
                && rule.driver.as_ref().is_none_or(|text| is_driver(driver, text))
                && rule.contexts.as_ref().is_none_or(|names| names.iter().any(|name| name == context))
            {
                adjust(&mut terms.tolerance, rule.tolerance, rule.edges);
                if let Some(status) = rule.expect {
                    terms.expected = (status != Status::Pass).then(|| (status, rule.reason.clone()));
                }
            }
        }
        terms
    }
}

fn adjust(tolerance: &mut Tolerance, channels: Option<Channels>, edges: Option<u32>) {
    match channels {
        Some(Channels::All(levels)) => tolerance.channels = [levels; 4],
        Some(Channels::Each(levels)) => tolerance.channels = levels,
        None => {}
    }
    tolerance.edges = edges.map_or(tolerance.edges, Edges::AtMost);
}
