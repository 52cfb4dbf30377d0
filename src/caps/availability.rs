//! The one way to say "core since this version, or through these extensions".

use super::{Extension, ExtensionSet, GlslVersion, Rung};
use std::fmt;

/// Stands for a version in which something never became core.
pub const NEVER: u16 = u16::MAX;

/// Where something is available.
///
/// Versions are shading-language numbers, for API features too: each context version has exactly
/// one (OpenGL 3.2 is 150, OpenGL ES 2.0 and WebGL 1 are ES 100).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Availability {
    /// Core since this desktop version, or [`NEVER`].
    pub desktop: u16,
    /// Core since this ES version, or [`NEVER`].
    pub es: u16,
    /// Each of these gives it, the preferred one first.
    pub extensions: &'static [Extension],
}

impl Availability {
    /// Available in every version.
    pub const ALWAYS: Self = Self::new(0, 0, &[]);

    /// Core since `desktop` and `es`, or through one of `extensions`.
    pub const fn new(desktop: u16, es: u16, extensions: &'static [Extension]) -> Self {
        Self { desktop, es, extensions }
    }

    /// How `version` with `extensions` has it, if it does. Never a polyfill.
    pub fn rung(&self, version: GlslVersion, extensions: &ExtensionSet) -> Option<Rung> {
        if version.at_least(self.desktop, self.es) {
            return Some(Rung::Core);
        }
        let found = self.extensions.iter().find(|e| extensions.contains(**e));
        found.copied().map(Rung::Extension)
    }
}

/// Lists what would provide it: "GLSL 4.00 (OpenGL 4.0), … or GL_ARB_gpu_shader5".
impl fmt::Display for Availability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let versions = [GlslVersion::desktop(self.desktop.max(110)), GlslVersion::es(self.es.max(100))];
        let mut ways: Vec<String> = versions
            .iter()
            .filter(|version| version.number != NEVER)
            .map(|version| format!("{version} ({})", version.context()))
            .collect();
        ways.extend(self.extensions.iter().map(|e| e.name().to_owned()));
        match ways.split_last() {
            None => f.write_str("no version or extension"),
            Some((last, [])) => f.write_str(last),
            Some((last, rest)) => write!(f, "{} or {last}", rest.join(", ")),
        }
    }
}
