//! Finds the tests, and pairs each with its contexts.

use super::files::is_linked;
use super::format::has_extension;
use super::project::{NamedContext, Project};
use super::protocol::Setup;
use super::{Suite, SuiteError, read_text};
use crate::Caps;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use walkdir::{DirEntry, WalkDir};

/// The name of the driver's best context.
pub(super) const BEST: &str = "best";

/// A context that tests run on.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Context {
    /// What the user calls it.
    pub name: String,
    pub setup: Setup,
    pub environment: BTreeMap<String, String>,
    /// The driver that it must turn out to have.
    pub driver: Option<String>,
}

/// One test on one context.
#[derive(Clone, Debug)]
pub struct Case {
    pub(super) test: String,
    pub(super) context: Arc<Context>,
    pub(super) project: Arc<Project>,
}

/// The name that filters look at: `PATH@CONTEXT`.
impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.test, self.context.name)
    }
}

/// One of several equal shares of the cases, written `I/N` and counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(i, n)| Some((i.parse().ok()?, n.parse().ok()?)));
        let numbers = numbers.filter(|(index, count)| (1..=*count).contains(index));
        numbers
            .map(|(index, count)| Self { index, count })
            .ok_or("expected I/N with I from 1 to N, such as 2/4")
    }
}

impl Suite {
    /// The cases that the suite selects: context by context, and in order of name within each path.
    #[doc(hidden)]
    pub fn cases(&self) -> Result<Vec<Case>, SuiteError> {
        let mut projects = BTreeMap::new();
        let mut cases = Vec::new();
        for (test, identity) in distinct_tests(&self.paths)? {
            let file = self.project.clone().or_else(|| Project::find(&identity));
            if !projects.contains_key(&file) {
                let project = file.as_deref().map(Project::load).transpose()?.unwrap_or_default();
                let contexts = self.contexts_of(&project)?;
                projects.insert(file.clone(), (Arc::new(project), contexts));
            }
            let (project, contexts) = &projects[&file];
            let case = |context: &Arc<Context>| Case {
                test: test.clone(),
                context: context.clone(),
                project: project.clone(),
            };
            cases.extend(contexts.iter().map(case).enumerate());
        }
        cases.sort_by_key(|(context, _)| *context);
        let mut cases: Vec<Case> = cases.into_iter().map(|(_, case)| case).collect();
        cases.retain(|case| {
            let portable = |text: &str| text.replace(std::path::MAIN_SEPARATOR, "/");
            let name = portable(&case.to_string());
            let holds = |parts: &[String]| parts.iter().any(|part| name.contains(&portable(part)));
            (self.filters.is_empty() || holds(&self.filters)) && !holds(&self.exclusions)
        });
        if cases.is_empty() {
            return Err(SuiteError::NoTests("no test is selected".into()));
        }
        let Shard { index, count } = self.shard.unwrap_or(Shard { index: 1, count: 1 });
        Ok(cases.into_iter().skip(index - 1).step_by(count).collect())
    }

    fn contexts_of(&self, project: &Project) -> Result<Vec<Arc<Context>>, SuiteError> {
        let (names, folder) = match (&self.contexts[..], &project.contexts[..]) {
            ([], []) => (&[BEST.to_owned()][..], Path::new("")),
            ([], names) => (names, project.folder()),
            (names, _) => (names, Path::new("")),
        };
        let mut seen = HashSet::new();
        let distinct = names.iter().filter(|name| seen.insert(*name));
        distinct.map(|name| self.context(name, folder, project).map(Arc::new)).collect()
    }

    fn context(&self, name: &str, folder: &Path, project: &Project) -> Result<Context, SuiteError> {
        let plain = NamedContext { base: Some(name.into()), ..NamedContext::default() };
        let (named, folder) =
            project.named_contexts.get(name).map_or((&plain, folder), |named| (named, project.folder()));
        let mut setup = Setup { wrapped: self.wrapped || named.wrapped, ..Setup::default() };
        setup.request.without = [&named.without[..], &self.without].concat();
        match named.base.as_deref() {
            None | Some(BEST) => {}
            Some(file) if has_extension(file, "json") => {
                let path = folder.join(file);
                let json = read_text(&path)?;
                Caps::from_json(&json)
                    .map_err(|error| SuiteError::Invalid { path, message: error.to_string() })?;
                setup.profile = Some(json);
            }
            Some(base) => {
                let parsed = base.parse::<crate::caps::ContextName>();
                let context = |error: crate::caps::NameError| SuiteError::Context {
                    name: name.into(),
                    message: error.to_string(),
                };
                setup.request.name = Some(parsed.map_err(context)?);
            }
        }
        Ok(Context { name: name.into(), setup, environment: named.env.clone(), driver: named.driver.clone() })
    }
}

/// Each test in `paths` once, with its canonical path.
fn distinct_tests(paths: &[PathBuf]) -> Result<Vec<(String, PathBuf)>, SuiteError> {
    let (mut tests, mut places) = (Vec::<(String, PathBuf)>::new(), HashMap::new());
    for path in paths {
        for test in tests_in(path)? {
            let identity = Path::new(&test).canonicalize().map_err(SuiteError::file(test.as_ref()))?;
            let place = *places.entry(identity.clone()).or_insert(tests.len());
            match tests.get_mut(place) {
                None => tests.push((test, identity)),
                Some((first, _)) if is_linked(first.as_ref()) && !is_linked(test.as_ref()) => *first = test,
                Some(_) => {}
            }
        }
    }
    Ok(tests)
}

/// `path` if it is a file, or else the `.shader_test` files under it.
pub(super) fn tests_in(path: &Path) -> Result<Vec<String>, SuiteError> {
    let mut tests = Vec::new();
    // Editors and archivers leave hidden files and broken links beside a test, with its extension.
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !is_hidden(entry.path());
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
    {
        let entry = match entry {
            Ok(entry) => entry,
            // What lies behind a link back to a folder above is found there.
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) => {
                let path = error.path().unwrap_or(path).to_owned();
                if error.depth() > 0
                    && (is_hidden(&path) || !path.is_dir() && !has_extension(&path, "shader_test"))
                {
                    continue;
                }
                return Err(SuiteError::File { path, error: error.into_io_error().expect("it is no loop") });
            }
        };
        let wanted = entry.depth() == 0 || has_extension(entry.path(), "shader_test");
        if wanted && entry.file_type().is_file() {
            let invalid =
                || SuiteError::Invalid { path: entry.path().into(), message: "the name isn't UTF-8".into() };
            tests.push(entry.path().to_str().ok_or_else(invalid)?.to_owned());
        }
    }
    if tests.is_empty() {
        return Err(SuiteError::NoTests(format!("{} has no .shader_test files", path.display())));
    }
    Ok(tests)
}
