//! The report as JUnit XML and as a web page.

use super::{Report, Status, TestResult, write_report};
use crate::suite::SuiteError;
use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::{Environment, context};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::Path;

impl Report {
    /// Writes the report as JUnit XML, with one suite for each context.
    pub fn write_junit(&self, file: &Path) -> Result<(), SuiteError> {
        let suites = self.contexts().into_iter().map(|name| {
            let results = Vec::from_iter(self.results.iter().filter(|result| result.context == name));
            let count = |statuses: &[Status]| {
                results.iter().filter(|result| statuses.contains(&result.status)).count()
            };
            context! {
                name,
                failures => count(&[Status::Fail]),
                errors => count(&[Status::Crash, Status::Timeout]),
                skipped => count(&[Status::Skip]),
                seconds => results.iter().map(|result| result.seconds).sum::<f64>(),
                cases => Vec::from_iter(results.iter().map(|result| {
                    context! { result, headline => result.headline(), details => result.details() }
                })),
            }
        });
        write_report(
            file,
            &render("junit.xml", include_str!("junit.xml"), context! { suites => Vec::from_iter(suites) }),
        )
    }

    /// Writes `index.html` in `folder`: one page that holds its pictures.
    pub fn write_html(&self, folder: &Path) -> Result<(), SuiteError> {
        let contexts = self.contexts();
        let mut rows: BTreeMap<&str, Vec<Option<usize>>> = BTreeMap::new();
        for (index, result) in self.results.iter().enumerate() {
            let column =
                contexts.iter().position(|name| *name == result.context).expect("each context is listed");
            rows.entry(&result.test).or_insert_with(|| vec![None; contexts.len()])[column] = Some(index);
        }
        let is_notable = |result: &TestResult| result.status.is_failure() || result.flaky;
        let mut rows = Vec::from_iter(rows.into_iter().map(|(test, cells)| {
            (cells.iter().flatten().any(|index| is_notable(&self.results[*index])), test, cells)
        }));
        rows.sort_by_key(|(notable, ..)| !notable);

        let columns = contexts.iter().map(|name| {
            let results = Vec::from_iter(self.results.iter().filter(|result| result.context == *name));
            let passed = results.iter().filter(|result| result.status == Status::Pass).count();
            context! { name, driver => results[0].driver, passed, total => results.len() }
        });
        let failures = self.results.iter().enumerate().filter(|(_, result)| is_notable(result));
        let failures = failures.map(|(index, result)| {
            let images = result.images.iter().map(|image| {
                context! {
                    name => image.reference.to_string_lossy(),
                    reference => data_url(&image.reference),
                    actual => data_url(&image.actual),
                    difference => image.difference.as_deref().and_then(data_url),
                }
            });
            context! { index, result, plan => result.plan.as_ref().map(ToString::to_string), images => Vec::from_iter(images) }
        });
        let page = context! {
            summary => self.to_string(),
            success => self.is_success(),
            columns => Vec::from_iter(columns),
            rows,
            cells => Vec::from_iter(self.results.iter().map(|result| {
                let label = if result.flaky { "flaky".into() } else { result.status.to_string() };
                context! { label, notable => is_notable(result), headline => result.headline() }
            })),
            failures => Vec::from_iter(failures),
        };
        write_report(&folder.join("index.html"), &render("report.html", include_str!("report.html"), page))
    }

    /// The contexts, in the order in which they ran.
    fn contexts(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for result in &self.results {
            if !names.contains(&result.context.as_str()) {
                names.push(&result.context);
            }
        }
        names
    }
}

fn data_url(png: &Path) -> Option<String> {
    std::fs::read(png).ok().map(|bytes| format!("data:image/png;base64,{}", BASE64_STANDARD.encode(bytes)))
}

/// The template's name turns escaping on. Control characters go too, since XML has no way to hold them.
fn render(name: &str, template: &str, values: impl Serialize) -> String {
    let mut environment = Environment::new();
    environment.set_trim_blocks(true);
    environment.set_lstrip_blocks(true);
    let text = environment.render_named_str(name, template, values).expect("the template fits its values");
    let is_forbidden = |c: char| {
        (c.is_control() && !matches!(c, '\t' | '\n' | '\r')) || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    text.replace(is_forbidden, "\u{fffd}") + "\n"
}
