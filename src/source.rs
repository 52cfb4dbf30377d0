//! Shaders as their author wrote them.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt;
use std::path::Path;

/// A programmable stage, in pipeline order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// The vertex shader.
    Vertex,
    /// The tessellation control shader.
    TessControl,
    /// The tessellation evaluation shader.
    TessEvaluation,
    /// The geometry shader.
    Geometry,
    /// The fragment shader.
    Fragment,
    /// The compute shader.
    Compute,
}

impl Stage {
    /// Every stage, in pipeline order.
    pub const ALL: [Self; 6] = [
        Self::Vertex,
        Self::TessControl,
        Self::TessEvaluation,
        Self::Geometry,
        Self::Fragment,
        Self::Compute,
    ];

    /// The feature that the stage is, for those that not every context has.
    pub(crate) fn feature(self) -> Option<crate::Feature> {
        match self {
            Self::Vertex | Self::Fragment => None,
            Self::TessControl | Self::TessEvaluation => Some(crate::Feature::Tessellation),
            Self::Geometry => Some(crate::Feature::Geometry),
            Self::Compute => Some(crate::Feature::Compute),
        }
    }

    /// The usual file extension, without its dot.
    pub fn extension(self) -> &'static str {
        ["vert", "tesc", "tese", "geom", "frag", "comp"][self as usize]
    }

    /// The stage with this name or file extension, in any letter case: `fragment`, `frag`, `fs`, `FSH`.
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().as_str() {
            "vertex" | "vert" | "vs" | "vsh" | "vshader" | "vp" | "glslv" => Self::Vertex,
            "tess-control" | "tesc" | "tcs" => Self::TessControl,
            "tess-evaluation" | "tese" | "tes" => Self::TessEvaluation,
            "geometry" | "geom" | "gs" | "gsh" | "gshader" | "glslg" => Self::Geometry,
            "fragment" | "frag" | "fs" | "fsh" | "fshader" | "fp" | "glslf" => Self::Fragment,
            "compute" | "comp" | "cs" | "csh" => Self::Compute,
            _ => return None,
        })
    }

    /// The stage that a file's name tells: by its extension or, before one that names only the
    /// language, by its last word, as in `sky.vert.glsl`, `sky_vs.glsl` and `vertex.glsl`.
    pub fn from_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        let (stem, extension) = name.rsplit_once('.')?;
        match extension {
            "glsl" | "essl" | "wgsl" | "spv" | "spirv" => {
                Self::from_name(stem.rsplit(['.', '_', '-']).next()?)
            }
            _ => Self::from_name(extension),
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Vertex => "vertex",
            Self::TessControl => "tessellation control",
            Self::TessEvaluation => "tessellation evaluation",
            Self::Geometry => "geometry",
            Self::Fragment => "fragment",
            Self::Compute => "compute",
        })
    }
}

/// The contents of a [`Source`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Code<'a> {
    /// One GLSL shader, in any dialect. A stage may have several.
    Glsl(Stage, Cow<'a, str>),
    /// A WGSL module.
    Wgsl(Cow<'a, str>),
    /// A SPIR-V module, as the bytes of its file.
    SpirV(Cow<'a, [u8]>),
}

/// One shader or module of a program.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Source<'a> {
    /// What diagnostics call it; usually its path.
    pub name: Cow<'a, str>,
    /// The number that diagnostics give its first line, for a shader that is part of a larger file.
    pub first_line: u32,
    /// The shader itself.
    pub code: Code<'a>,
}

impl<'a> Source<'a> {
    fn new(name: impl Into<Cow<'a, str>>, code: Code<'a>) -> Self {
        Self { name: name.into(), first_line: 1, code }
    }

    /// A GLSL shader for `stage`.
    pub fn glsl(stage: Stage, text: impl Into<Cow<'a, str>>) -> Self {
        Self::new(format!("shader.{}", stage.extension()), Code::Glsl(stage, text.into()))
    }

    /// A GLSL vertex shader.
    pub fn vertex(text: impl Into<Cow<'a, str>>) -> Self {
        Self::glsl(Stage::Vertex, text)
    }

    /// A GLSL fragment shader.
    pub fn fragment(text: impl Into<Cow<'a, str>>) -> Self {
        Self::glsl(Stage::Fragment, text)
    }

    /// A WGSL module.
    pub fn wgsl(text: impl Into<Cow<'a, str>>) -> Self {
        Self::new("shader.wgsl", Code::Wgsl(text.into()))
    }

    /// A SPIR-V module.
    pub fn spirv(bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self::new("shader.spv", Code::SpirV(bytes.into()))
    }

    pub(crate) fn to_static(&self) -> Source<'static> {
        let code = match &self.code {
            Code::Glsl(stage, text) => Code::Glsl(*stage, text.to_string().into()),
            Code::Wgsl(text) => Code::Wgsl(text.to_string().into()),
            Code::SpirV(bytes) => Code::SpirV(bytes.to_vec().into()),
        };
        Source { name: self.name.to_string().into(), first_line: self.first_line, code }
    }

    /// Sets the name that diagnostics use, and that `#include` starts from.
    pub fn named(self, name: impl Into<Cow<'a, str>>) -> Self {
        Self { name: name.into(), ..self }
    }
}
