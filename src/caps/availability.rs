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

    /// What would provide it to a context of the same API as `version`, such as "OpenGL ES 3.2 or
    /// GL_EXT_geometry_shader", if anything would.
    pub fn for_api_of(&self, version: GlslVersion) -> Option<String> {
        let es = version.es;
        let core = GlslVersion { number: if es { self.es.max(100) } else { self.desktop.max(110) }, es };
        let latest = GlslVersion { number: NEVER - 1, es };
        let extensions = self.extensions.iter().filter(|extension| extension.applies_to(latest));
        let core = (core.number != NEVER).then(|| core.context().to_string());
        one_of(core.into_iter().chain(extensions.take(1).map(Extension::to_string)).collect())
    }
}

/// "a, b or c".
fn one_of(ways: Vec<String>) -> Option<String> {
    let (last, rest) = ways.split_last()?;
    Some(if rest.is_empty() { last.clone() } else { format!("{} or {last}", rest.join(", ")) })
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
        f.write_str(one_of(ways).as_deref().unwrap_or("no version or extension"))
    }
}
