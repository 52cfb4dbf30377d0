//! Saved profiles: the serialised form of a [`Caps`].

use super::{Api, Caps, Driver, Fault, Feature, GlslVersion, Limit, Limits, Polyfill, Profile, Version};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The version of the format. Fields may be added without changing it.
pub(super) const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    glfit_profile: u32,
    version: Version,
    profile: Profile,
    glsl: GlslVersion,
    driver: Option<Driver>,
    fragment_highp: bool,
    extensions: BTreeSet<String>,
    /// By name, so that a limit that a later glfit adds doesn't stop this one from reading the rest.
    limits: BTreeMap<String, i64>,
    #[serde(default)]
    hidden_features: Vec<Feature>,
    #[serde(default)]
    hidden_polyfills: Vec<Polyfill>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    faults: Vec<Fault>,
}

impl From<Caps> for Saved {
    fn from(caps: Caps) -> Self {
        Self {
            glfit_profile: FORMAT,
            version: caps.version,
            profile: caps.profile,
            glsl: caps.glsl,
            fragment_highp: caps.fragment_highp,
            limits: caps.limits.iter().map(|(limit, value)| (limit.name().to_owned(), value)).collect(),
            hidden_features: caps.hidden_features.iter().collect(),
            hidden_polyfills: caps.hidden_polyfills.iter().collect(),
            faults: caps.faults,
            driver: caps.driver,
            extensions: caps.extension_names,
        }
    }
}

impl TryFrom<Saved> for Caps {
    type Error = String;

    fn try_from(saved: Saved) -> Result<Self, String> {
        let Saved { version, profile, glsl, .. } = saved;
        if saved.glfit_profile != FORMAT {
            return Err(format!(
                "the profile has format {}, and this glfit reads {FORMAT}",
                saved.glfit_profile
            ));
        }
        if !glsl.exists() || version.glsl().is_none_or(|own| own.es != glsl.es || own.number < glsl.number) {
            return Err(format!("{version} has no {glsl}"));
        }
        if (profile == Profile::Es) == (version.api == Api::Gl) {
            return Err(format!("{version} has no {profile:?} profile"));
        }
        let known = saved.limits.iter().filter_map(|(name, value)| Some((Limit::from_name(name)?, *value)));
        let caps = Self {
            version,
            profile,
            limits: Limits::checked(known)?,
            driver: saved.driver,
            fragment_highp: saved.fragment_highp,
            hidden_features: saved.hidden_features.into_iter().collect(),
            hidden_polyfills: saved.hidden_polyfills.into_iter().collect(),
            ..Self::minimum(glsl)
        };
        let mut caps = saved.extensions.iter().fold(caps, |caps, name| caps.with_extension(name));
        saved.faults.iter().for_each(|fault| caps.avoid(fault));
        Ok(caps)
    }
}
