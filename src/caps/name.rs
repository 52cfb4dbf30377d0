//! The names that users give to contexts, and to what they want hidden.

use super::{Api, Caps, Extension, Feature, GlslVersion, Polyfill, Version};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// A name that means nothing to glfit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NameError {
    /// Not the name of a context.
    #[error(
        "`{name}` is not a context name{}; the names are gl2.1, gl3.0 to gl3.3, gl4.0 to gl4.6, gles2.0, \
         gles3.0 to gles3.2, webgl1 and webgl2, each also with -bare",
        hint(nearest)
    )]
    Context {
        /// What was written.
        name: String,
        /// What may have been meant.
        nearest: Option<String>,
    },
    /// Not a feature, a polyfill, or an extension that glfit or the driver knows.
    #[error(
        "`{name}` is not a feature, a polyfill or an extension{}; `glfit probe --all --extensions` lists them",
        hint(nearest)
    )]
    Hidden {
        /// What was written.
        name: String,
        /// What may have been meant.
        nearest: Option<String>,
    },
}

fn hint(nearest: &Option<String>) -> String {
    nearest.as_ref().map(|name| format!(" (did you mean `{name}`?)")).unwrap_or_default()
}

/// The candidate most like `name`, if any is much like it.
fn nearest<S: AsRef<str>>(name: &str, candidates: impl Iterator<Item = S>) -> Option<String> {
    let name: String = name.chars().take(100).collect::<String>().to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let part = name.len() >= 4 && candidate.contains(&name);
        strsim::normalized_damerau_levenshtein(&name, &candidate) + if part { 0.3 } else { 0.0 }
    };
    let scored = candidates.map(|candidate| (likeness(candidate.as_ref()), candidate));
    let (score, best) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score >= 0.55).then(|| best.as_ref().to_owned())
}

impl NameError {
    pub(super) fn hidden<'a>(name: &str, listed: impl Iterator<Item = &'a str>) -> Self {
        let known = Feature::ALL.iter().map(|feature| feature.name());
        let known = known.chain(Polyfill::ALL.iter().map(|polyfill| polyfill.name()));
        let known = known.chain(Extension::ALL.iter().map(|extension| extension.name()));
        Self::Hidden {
            name: name.to_owned(),
            nearest: nearest(name, listed.chain(known.map(|name| name as &str))),
        }
    }
}

/// The name of a context or a target: `gl3.3`, `gles3.0-bare`, `webgl2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ContextName {
    version: Version,
    bare: bool,
}

impl ContextName {
    /// Every name without `-bare`, from the lowest version of each API up.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        const VERSIONS: &[(Api, &[u8])] = &[
            (Api::WebGl, &[10, 20]),
            (Api::Gles, &[20, 30, 31, 32]),
            (Api::Gl, &[21, 30, 31, 32, 33, 40, 41, 42, 43, 44, 45, 46]),
        ];
        VERSIONS.iter().flat_map(|&(api, numbers)| {
            let name = move |n| Self { version: Version { api, major: n / 10, minor: n % 10 }, bare: false };
            numbers.iter().copied().map(name)
        })
    }

    /// The name of the version whose language `caps` has. OpenGL 2.0 has none.
    #[doc(hidden)]
    pub fn of(caps: &Caps) -> Option<Self> {
        Self::all().find(|name| name.version.api == caps.version().api && name.glsl() == caps.glsl())
    }

    /// The version that it names.
    pub fn version(self) -> Version {
        self.version
    }

    /// That version's shading language.
    pub fn glsl(self) -> GlslVersion {
        self.version.glsl().expect("every named version has shaders")
    }

    /// Whether glfit can provide this version on a lesser context.
    pub fn can_be_provided(self) -> bool {
        !self.bare
            && matches!(
                self.version,
                Version { api: Api::Gl, major: 3, minor: 2 | 3 }
                    | Version { api: Api::Gl, major: 4, minor: 0..=3 }
                    | Version { api: Api::Gles, major: 3, minor: 1 }
            )
    }

    /// Whether optional extensions are hidden.
    pub fn is_bare(self) -> bool {
        self.bare
    }
}

impl fmt::Display for ContextName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Version { api, major, minor } = self.version;
        let bare = if self.bare { "-bare" } else { "" };
        f.pad(&match api {
            Api::Gl => format!("gl{major}.{minor}{bare}"),
            Api::Gles => format!("gles{major}.{minor}{bare}"),
            Api::WebGl => format!("webgl{major}{bare}"),
        })
    }
}

impl FromStr for ContextName {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let mut names = Self::all().flat_map(|name| [name, Self { bare: true, ..name }]);
        let candidates = names.clone().map(String::from);
        names
            .find(|name| name.to_string().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| NameError::Context { name: text.to_owned(), nearest: nearest(text, candidates) })
    }
}

/// One item of `--without`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub enum Hidden {
    /// The driver's own form of a feature.
    Feature(Feature),
    /// One rung of a ladder.
    Polyfill(Polyfill),
    /// An extension, with its `GL_` prefix. glfit need not know it, if the driver lists it.
    Extension(String),
}

impl fmt::Display for Hidden {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Feature(feature) => feature.name(),
            Self::Polyfill(polyfill) => polyfill.name(),
            Self::Extension(name) => name,
        })
    }
}

impl FromStr for Hidden {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let text = text.trim();
        let is_extension = text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
            && text.split_once('_').is_some_and(|(author, _)| author.bytes().all(|b| b.is_ascii_uppercase()));
        Feature::from_name(text)
            .map(Self::Feature)
            .or_else(|| Polyfill::from_name(text).map(Self::Polyfill))
            .or_else(|| is_extension.then(|| Self::Extension(super::extension::with_prefix(text))))
            .ok_or_else(|| NameError::hidden(text, std::iter::empty()))
    }
}

macro_rules! serde_as_text {
    ($($name:ty),*) => {$(
        impl From<$name> for String {
            fn from(name: $name) -> Self {
                name.to_string()
            }
        }

        impl TryFrom<String> for $name {
            type Error = NameError;

            fn try_from(text: String) -> Result<Self, NameError> {
                text.parse()
            }
        }
    )*};
}
serde_as_text!(ContextName, Hidden);
