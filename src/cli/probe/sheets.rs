//! A profile as tables of words, which the screen, the page and the comparison all show.

use super::profile::Profile;
use crate::cli::screen::count;
use glfit::caps::{self, Limit, Workaround};
use glfit::suite::{Behaviour, Finding};
use glfit::{Feature, Rung};
use serde::Serialize;

#[derive(Serialize)]
pub struct Sheet {
    pub title: &'static str,
    pub rows: Vec<Row>,
}

#[derive(Clone, Serialize)]
pub struct Row {
    pub name: String,
    pub value: String,
    /// What explains the value. Two profiles are compared without it.
    pub remark: String,
}

pub fn row(name: impl ToString, value: impl ToString, remark: impl ToString) -> Row {
    Row { name: name.to_string(), value: value.to_string(), remark: remark.to_string() }
}

fn sheet(title: &'static str, rows: impl IntoIterator<Item = Row>) -> Sheet {
    Sheet { title, rows: rows.into_iter().collect() }
}

/// The words for a feature's status, from the best down.
pub const STATUSES: [&str; 4] = ["core", "extension", "polyfilled", "unavailable"];

/// The name of a rung without its kind.
pub fn rung_name(rung: Rung) -> &'static str {
    match rung {
        Rung::Polyfill(polyfill) => polyfill.name(),
        _ => "native",
    }
}

impl Profile {
    pub fn device(&self) -> Sheet {
        let caps = &self.caps;
        let mut rows = Vec::new();
        if let Some(driver) = caps.driver() {
            rows.push(row("Device", &driver.renderer, ""));
            rows.push(row("Driver", format!("{}, from {}", driver.version, driver.vendor), ""));
        }
        let profile = match caps.profile() {
            caps::Profile::Core => " core",
            caps::Profile::Compatibility => " compatibility",
            caps::Profile::Es => "",
        };
        let extensions = count(caps.extension_names().len(), "extension");
        let highp = if caps.fragment_highp() { "" } else { ", no highp in fragment shaders" };
        rows.push(row(
            "Context",
            format!("{}{profile}, {}, {extensions}{highp}", caps.version(), caps.glsl()),
            "",
        ));
        sheet("Device", rows)
    }

    pub fn feature(&self, feature: Feature) -> Row {
        let caps = &self.caps;
        let is_broken = || caps.faults().iter().any(|it| it.feature == feature && it.workarounds.is_empty());
        let [core, extension, polyfilled, unavailable] = STATUSES;
        match caps.rung(feature) {
            Some(Rung::Core) => row(feature, core, ""),
            Some(Rung::Extension(name)) => row(feature, extension, name),
            Some(Rung::Polyfill(polyfill)) => {
                row(feature, polyfilled, format!("{polyfill}: {}", polyfill.how()))
            }
            None if is_broken() => row(feature, unavailable, "found broken"),
            None if caps.is_hidden(feature) => row(feature, unavailable, "hidden"),
            None => {
                let ways = feature.availability().for_api_of(caps.glsl());
                row(feature, unavailable, ways.map(|ways| format!("needs {ways}")).unwrap_or_default())
            }
        }
    }

    /// Each feature's rung, by name.
    pub fn rungs(&self) -> Sheet {
        let rung = |feature| self.caps.rung(feature).map_or(STATUSES[3].to_owned(), |rung| rung.to_string());
        sheet("Features", Feature::ALL.iter().map(|feature| row(feature, rung(*feature), "")))
    }

    /// Every workaround, on or off.
    pub fn all_workarounds(&self) -> Sheet {
        let rows = Workaround::ALL.iter().map(|it| {
            row(
                it,
                if self.caps.needs(*it) { "on" } else { "off" },
                format!("{} {}", it.symptom(), it.remedy()),
            )
        });
        sheet("Workarounds", rows)
    }

    /// The workarounds in force.
    pub fn workarounds(&self) -> Sheet {
        let mut sheet = self.all_workarounds();
        sheet.rows.retain(|row| row.value == "on");
        sheet
    }

    pub fn extensions(&self) -> Sheet {
        sheet("Extensions", self.caps.extension_names().iter().map(|name| row(name, "", "")))
    }

    pub fn limits(&self) -> Sheet {
        let limits = Limit::ALL.iter().filter(|limit| limit.applies_to(&self.caps));
        sheet("Limits", limits.map(|limit| row(limit, self.caps.limit(*limit), "")))
    }

    pub fn precisions(&self) -> Sheet {
        let rows = self.survey.precisions.iter().map(|it| {
            let value = match (it.range, it.bits) {
                ([0, 0], 0) => "missing".to_owned(),
                // GL rounds the logarithm down, which takes one off for two's complement.
                ([least, most], 0) if most < least => format!("-2^{least} to 2^{least} - 1"),
                ([least, most], 0) => format!("-2^{least} to 2^{most}"),
                ([least, most], bits) => format!("-2^{least} to 2^{most}, {bits} bits"),
            };
            row(format!("{} {}", it.stage, it.ty), value, "")
        });
        sheet("Precisions", rows)
    }

    pub fn formats(&self) -> Sheet {
        let rows = self.survey.formats.iter().map(|it| {
            let samples = format!("{} samples", it.samples);
            let uses = [
                (it.texture, "texture"),
                (it.filter, "filter"),
                (it.render, "render"),
                (it.samples > 0, &samples),
            ];
            let uses = Vec::from_iter(uses.into_iter().filter_map(|(has, word)| has.then_some(word)));
            row(&it.name, if uses.is_empty() { STATUSES[3].to_owned() } else { uses.join(", ") }, "")
        });
        sheet("Formats", rows)
    }

    pub fn finding(&self, finding: &Finding) -> Row {
        let Finding { feature, rung, result, workarounds, message, .. } = finding;
        let mut remark = message.lines().next().unwrap_or_default().to_owned();
        if result.is_fault() {
            remark = format!("{}. ", remark.trim_end_matches(['.', ':']));
            remark.extend(workarounds.iter().map(|it| format!("{} It works with `{it}`. ", it.symptom())));
            if workarounds.is_empty() {
                remark += &match self.caps.rung(*feature) {
                    Some(other) => format!("With this profile, the feature's rung is {}.", rung_name(other)),
                    None => "With this profile, the feature is refused.".to_owned(),
                };
            }
        }
        row(format!("{feature} ({})", rung_name(*rung)), result, remark.trim_end())
    }

    pub fn findings(&self) -> Sheet {
        sheet("Verification", self.survey.verified.iter().map(|finding| self.finding(finding)))
    }

    /// How many rungs behaved in each way: `172 rungs: 170 work, 1 wrong, …`.
    pub fn tally(&self) -> String {
        let counts = Behaviour::ALL.map(|result| {
            let number = self.survey.verified.iter().filter(|it| it.result == result).count();
            if result == Behaviour::Works { format!("{number} work") } else { format!("{number} {result}") }
        });
        format!("{}: {}", count(self.survey.verified.len(), "rung"), counts.join(", "))
    }
}
