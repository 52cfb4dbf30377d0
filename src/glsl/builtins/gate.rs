//! Where a built-in exists.

use crate::caps::{Availability, Extension, Feature, NEVER, Profile, Rung};
use crate::glsl::Dialect;
use crate::{Caps, Stage};

/// Whether later versions took a built-in away again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Era {
    Current,
    /// Gone from GLSL ES 3.00 and, but for the compatibility profile, from GLSL 4.20.
    Legacy,
    /// Only with the fixed-function pipeline.
    FixedFunction,
}

/// A set of stages, with one bit for each.
pub type Stages = u8;
pub const VERT: Stages = 1 << Stage::Vertex as u8;
pub const TESC: Stages = 1 << Stage::TessControl as u8;
pub const TESE: Stages = 1 << Stage::TessEvaluation as u8;
pub const GEOM: Stages = 1 << Stage::Geometry as u8;
pub const FRAG: Stages = 1 << Stage::Fragment as u8;
pub const COMP: Stages = 1 << Stage::Compute as u8;
pub const ANY: Stages = VERT | TESC | TESE | GEOM | FRAG | COMP;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gate {
    /// The versions and extensions that have the built-in under this spelling.
    pub since: Availability,
    /// The feature that it is part of, which a target may have hidden or polyfilled.
    pub feature: Option<Feature>,
    pub era: Era,
    stages: Stages,
}

pub const ALWAYS: Gate = since(0, 0, &[]);
pub const LEGACY: Gate = ALWAYS.legacy();
pub const FIXED: Gate = Gate { feature: Some(Feature::FixedFunction), era: Era::FixedFunction, ..ALWAYS };

pub const fn since(desktop: u16, es: u16, extensions: &'static [Extension]) -> Gate {
    Gate { since: Availability::new(desktop, es, extensions), feature: None, era: Era::Current, stages: ANY }
}

/// Wherever `feature` is.
pub const fn with(feature: Feature) -> Gate {
    Gate { since: *feature.availability(), ..ALWAYS }.part_of(feature)
}

/// A spelling that only these extensions give to a part of `feature`.
pub const fn through(extensions: &'static [Extension], feature: Feature) -> Gate {
    since(NEVER, NEVER, extensions).part_of(feature)
}

impl Gate {
    pub const fn part_of(self, feature: Feature) -> Self {
        Self { feature: Some(feature), ..self }
    }

    pub const fn only(self, stages: Stages) -> Self {
        Self { stages, ..self }
    }

    pub const fn legacy(self) -> Self {
        Self { era: Era::Legacy, ..self }
    }

    pub fn includes(&self, stage: Stage) -> bool {
        self.stages & (1 << stage as u8) != 0
    }

    /// Whether every source and every target has it.
    pub const fn is_universal(&self) -> bool {
        self.since.desktop == 0
            && self.since.es == 0
            && self.feature.is_none()
            && matches!(self.era, Era::Current)
    }

    /// Whether a source in `dialect` may use it.
    pub fn admits(&self, dialect: &Dialect) -> bool {
        dialect.has(&self.since)
            && match self.era {
                Era::Current => true,
                Era::Legacy => dialect.profile == Profile::Compatibility || !dialect.at_least(420, 300),
                Era::FixedFunction => dialect.profile == Profile::Compatibility,
            }
    }

    /// How the driver of `caps` has it under this spelling, if it does. Legacy spellings are
    /// written only for the versions that have no other, or that keep the fixed-function pipeline.
    pub fn rung(&self, caps: &Caps) -> Option<Rung> {
        if self.era == Era::Legacy && caps.glsl().at_least(130, 300) && !caps.has(Feature::FixedFunction) {
            return None;
        }
        match self.feature {
            // It would have to be enabled for the whole shader, and glfit reads only part of it.
            None if self.since.extensions == [Extension::ExtGpuShader4] => None,
            Some(feature) if !caps.has(feature) => None,
            // Drivers list the subgroup extensions as one, which shaders enable in parts.
            Some(Feature::Subgroups) => self.since.extensions.first().copied().map(Rung::Extension),
            _ => self.since.rung(caps.glsl(), caps.extensions()),
        }
    }
}
