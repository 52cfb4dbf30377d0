//! All that the probe knows of a context: the contents of its JSON.

use crate::cli::target;
use anyhow::{Context, Result};
use glfit::caps::Workaround;
use glfit::context::{ContextRequest, Format, Headless, Precision};
use glfit::suite::Finding;
use glfit::{Caps, Feature, Rung};
use include_dir::{Dir, include_dir};
use indicatif::{ProgressBar, ProgressStyle};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

static TESTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/gpu-tests");

pub struct Profile {
    /// With its faults avoided.
    pub caps: Caps,
    pub survey: Survey,
    /// The device's desktop context, where its best is OpenGL ES and `glfit run` would provide a version on that one instead.
    pub desktop: Option<Caps>,
}

/// What translation doesn't need. Named targets and device reports have none of it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Survey {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub precisions: Vec<Precision>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub formats: Vec<Format>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub verified: Vec<Finding>,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    caps: &'a Caps,
    /// For readers who don't have the feature table. Loading ignores them.
    features: BTreeMap<Feature, Option<Rung>>,
    /// Those in force, likewise.
    workarounds: Vec<Workaround>,
    #[serde(flatten)]
    survey: &'a Survey,
}

impl Profile {
    pub fn load(target: &str) -> Result<Self> {
        let (caps, text) = target::load_with_text(target)?;
        let survey = text.map(|text| serde_json::from_str(&text)).transpose();
        let survey = survey.with_context(|| format!("can't load {target}"))?.unwrap_or_default();
        Ok(Self { caps, survey, desktop: None })
    }

    pub fn probe(request: &ContextRequest) -> Result<Self> {
        let context = Headless::open(request)?;
        let survey =
            Survey { precisions: context.precisions()?, formats: context.formats()?, verified: Vec::new() };
        let names =
            ["gl3.2", "gl3.1"].into_iter().filter(|_| request.name.is_none() && context.caps().glsl().es);
        let mut desktops =
            names.filter_map(|name| Headless::open(&ContextRequest::new(name.parse().ok(), Vec::new())).ok());
        let desktop = desktops.next().and_then(|it| it.caps().clone().without(&request.without).ok());
        Ok(Self { caps: context.caps().clone(), survey, desktop })
    }

    /// Runs the embedded tests on the context that was probed with `request`.
    pub fn verify(&mut self, request: &ContextRequest, timeout: Duration) -> Result<()> {
        let folder = tempfile::tempdir().and_then(|folder| TESTS.extract(&folder).map(|()| folder));
        let folder = folder.context("can't unpack the tests into the temporary folder")?;
        // It draws on standard error, and only if that is a terminal.
        let bar = ProgressBar::no_length()
            .with_style(ProgressStyle::with_template("Verifying {wide_bar} {pos}/{len}")?);
        let findings = glfit::suite::verify(folder.path(), request, &self.caps, timeout, |done, all| {
            bar.set_length(all as u64);
            bar.set_position(done as u64);
        });
        bar.finish_and_clear();
        self.survey.verified = findings?;
        self.survey.verified.iter().filter_map(Finding::fault).for_each(|fault| self.caps.avoid(&fault));
        Ok(())
    }

    pub fn to_json(&self) -> Result<String> {
        let Self { caps, survey, .. } = self;
        let features = Feature::ALL.iter().map(|feature| (*feature, caps.rung(*feature))).collect();
        let workarounds = Workaround::ALL.iter().copied().filter(|it| caps.needs(*it)).collect();
        Ok(serde_json::to_string_pretty(&Json { caps, features, workarounds, survey })? + "\n")
    }
}
