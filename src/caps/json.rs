//! Loads a [`Caps`] from a saved profile, or from a device report of opengles.gpuinfo.org.

use super::probe::Queries;
use super::{Caps, Limit, ProbeError, Version};
use serde_json::{Map, Value};

/// Why a file gives no [`Caps`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// It isn't JSON, or it is a profile with a wrong field.
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    /// It is JSON of some other kind.
    #[error("it is neither a profile from `glfit probe --json` nor a device report")]
    UnknownKind,
    /// It reports a device that glfit can't use.
    #[error(transparent)]
    Device(#[from] ProbeError),
}

impl Caps {
    /// Reads what `glfit probe --json` prints, or a device report of opengles.gpuinfo.org.
    pub fn from_json(text: &str) -> Result<Self, LoadError> {
        let text = text.trim_start_matches('\u{feff}');
        let Value::Object(fields) = serde_json::from_str(text)? else { return Err(LoadError::UnknownKind) };
        let report = Report(&fields);
        if fields.contains_key("glfit_profile") {
            Ok(serde_json::from_str(text)?)
        } else if report.string(glow::VERSION).is_some() {
            Ok(Self::from_queries(&report)?)
        } else {
            Err(LoadError::UnknownKind)
        }
    }
}

/// A list of extensions, beside sections that map GL's names to what the device answered.
struct Report<'a>(&'a Map<String, Value>);

impl Report<'_> {
    fn get(&self, name: &str) -> Option<&Value> {
        self.0.values().find_map(|section| section.get(name))
    }
}

impl Queries for Report<'_> {
    fn string(&self, name: u32) -> Option<String> {
        let name = match name {
            glow::VENDOR => "GL_VENDOR",
            glow::RENDERER => "GL_RENDERER",
            glow::VERSION => "GL_VERSION",
            glow::SHADING_LANGUAGE_VERSION => "GL_SHADING_LANGUAGE_VERSION",
            _ => return None,
        };
        self.get(name)?.as_str().map(str::to_owned)
    }

    fn integer(&self, name: u32, index: Option<u32>) -> Option<i64> {
        let mut limits = Limit::ALL.iter().filter(|limit| limit.query() == Some((name, index)));
        let value = limits.find_map(|limit| self.get(limit.name()))?;
        // Reports write negative numbers as strings.
        value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).map(|number| number as i64)
    }

    fn extensions(&self, _: Version) -> Vec<String> {
        let names = self.0.get("extensions").and_then(Value::as_array).into_iter().flatten();
        names.filter_map(Value::as_str).map(str::to_owned).collect()
    }

    /// Reports hold no precisions. The extension promises `highp`, though many GPUs have it without
    /// saying so; Arm's Utgard and NVIDIA's Tegra 2 to 4 are those that lack it.
    fn fragment_highp(&self) -> bool {
        let renderer = self.string(glow::RENDERER).unwrap_or_default();
        let lacks = ["Mali-2", "Mali-3", "Mali-4", "NVIDIA Tegra", "NVIDIA AP"];
        let names = self.0.get("extensions").and_then(Value::as_array);
        names.is_some_and(|names| names.iter().any(|name| name == "GL_OES_fragment_precision_high"))
            || !lacks.iter().any(|gpu| renderer.starts_with(gpu))
    }

    fn is_lost(&self) -> bool {
        false
    }
}
