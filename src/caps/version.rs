//! Versions of the GL APIs and of the shading language.

use serde::{Deserialize, Serialize};
use std::fmt;

/// A family of GL APIs. Version numbers compare only within one family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    /// Desktop OpenGL.
    Gl,
    /// OpenGL ES.
    Gles,
    /// WebGL, with its own version numbers.
    WebGl,
}

/// The version of a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Version {
    /// The API that the numbers belong to.
    pub api: Api,
    /// The number before the point.
    pub major: u8,
    /// The number after the point.
    pub minor: u8,
}

/// The numbers of a version such as `22.3.6-devel` at the start of `text`.
pub(super) fn leading_numbers(text: &str) -> Vec<u32> {
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    text[..end].split('.').map_while(|number| number.parse().ok()).collect()
}

/// `text` from its first digit on.
fn from_first_digit(text: &str) -> &str {
    text.trim_start_matches(|c: char| !c.is_ascii_digit())
}

impl Version {
    /// Reads `GL_VERSION`.
    ///
    /// The first number counts, not a host's in brackets after it, except that WebGL's own version
    /// wins over that of a wrapper such as Emscripten's.
    #[doc(hidden)]
    pub fn from_gl_string(text: &str) -> Option<Self> {
        let webgl = text.split_once("WebGL ").filter(|(_, rest)| !leading_numbers(rest).is_empty());
        let (api, rest) = match webgl {
            Some((_, rest)) => (Api::WebGl, rest),
            None if text.trim_start().starts_with("OpenGL ES") => (Api::Gles, from_first_digit(text)),
            None => (Api::Gl, text.trim_start().trim_start_matches("OpenGL ")),
        };
        let [major, minor, ..] = leading_numbers(rest)[..] else { return None };
        Some(Self { api, major: major.try_into().ok()?, minor: minor.try_into().ok()? })
    }

    /// The shading language that this version must support, if it has shaders at all.
    pub fn glsl(self) -> Option<GlslVersion> {
        let number = u16::from(self.major) * 100 + u16::from(self.minor.min(9)) * 10;
        Some(match (self.api, number) {
            (Api::Gl | Api::Gles, ..200) | (Api::WebGl, ..100) => return None,
            (Api::Gl, 200) => GlslVersion::desktop(110),
            (Api::Gl, ..300) => GlslVersion::desktop(120),
            (Api::Gl, ..330) => GlslVersion::desktop(number - 170),
            (Api::Gl, ..400) => GlslVersion::desktop(330),
            (Api::Gl, _) => GlslVersion::desktop(number.min(460)),
            (Api::Gles, ..300) | (Api::WebGl, ..200) => GlslVersion::es(100),
            (Api::Gles, _) => GlslVersion::es(number.min(320)),
            (Api::WebGl, _) => GlslVersion::es(300),
        })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let api = match self.api {
            Api::Gl => "OpenGL",
            Api::Gles => "OpenGL ES",
            Api::WebGl => "WebGL",
        };
        write!(f, "{api} {}.{}", self.major, self.minor)
    }
}

/// Whether a context or a shader has the fixed-function pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    /// Desktop, without it.
    Core,
    /// Desktop, with it. Every version up to OpenGL 3.0 counts as this.
    Compatibility,
    /// OpenGL ES and WebGL.
    Es,
}

/// A version of the shading language, as a `#version` line gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GlslVersion {
    /// 330 for 3.30.
    pub number: u16,
    /// Whether it is GLSL ES.
    pub es: bool,
}

impl GlslVersion {
    /// Desktop GLSL.
    pub const fn desktop(number: u16) -> Self {
        Self { number, es: false }
    }

    /// GLSL ES.
    pub const fn es(number: u16) -> Self {
        Self { number, es: true }
    }

    /// Reads `GL_SHADING_LANGUAGE_VERSION`, where 1.0, 1.00 and 1.0.17 are all the same version.
    pub(super) fn from_gl_string(text: &str, es: bool) -> Option<Self> {
        let text = text.split_once("WebGL GLSL").map_or(text, |(_, own)| own);
        let [major @ 0..100, minor @ 0..100, ..] = leading_numbers(from_first_digit(text))[..] else {
            return None;
        };
        let hundredths = if minor < 10 { minor * 10 } else { minor };
        Some(Self { number: (major * 100 + hundredths) as u16, es })
    }

    /// Whether a specification with this version exists.
    #[doc(hidden)]
    pub fn exists(self) -> bool {
        if self.es {
            matches!(self.number, 100 | 300 | 310 | 320)
        } else {
            self.number.is_multiple_of(10) && matches!(self.number, 110..=150 | 330 | 400..=460)
        }
    }

    /// Whether this is at least `desktop` or, for GLSL ES, at least `es`.
    #[doc(hidden)]
    pub fn at_least(self, desktop: u16, es: u16) -> bool {
        self.number >= if self.es { es } else { desktop }
    }

    /// The first context version with this language.
    pub fn context(self) -> Version {
        let number = match (self.es, self.number) {
            (true, 100) | (false, 110) => 200,
            (false, 120) => 210,
            (false, 130..=150) => self.number + 170,
            _ => self.number,
        };
        Version {
            api: if self.es { Api::Gles } else { Api::Gl },
            major: (number / 100) as u8,
            minor: (number / 10 % 10) as u8,
        }
    }
}

impl fmt::Display for GlslVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let es = if self.es { " ES" } else { "" };
        write!(f, "GLSL{es} {}.{:02}", self.number / 100, self.number % 100)
    }
}
