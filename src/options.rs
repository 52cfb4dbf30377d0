//! What a caller can say about a translation.

use crate::Stage;
use crate::caps::{Caps, Extension, GlslVersion, Workaround};
use crate::plan::Variant;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// A file that an [`IncludeResolver`] found.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Included {
    /// What diagnostics call it. One file must always get one name, for `#pragma once`.
    pub name: String,
    /// Its text.
    pub text: String,
}

/// Finds the files that `#include` names. A closure will do:
///
/// ```
/// use glfit::{Included, Options, Source};
///
/// let resolve = |path: &str, _includer: &str| match path {
///     "grey.glsl" => Ok(Included { name: path.into(), text: "const vec4 GREY = vec4(0.5);".into() }),
///     _ => Err("there is no such file".to_owned()),
/// };
/// let options = Options::default().with(|it| it.includes = Some(std::sync::Arc::new(resolve)));
/// let source = Source::fragment("#include \"grey.glsl\"\nvoid main() { gl_FragColor = GREY; }");
/// assert!(glfit::check(&source, &options).is_ok());
/// ```
pub trait IncludeResolver: Send + Sync {
    /// The file that `path` means when the source called `includer` asks for it, or why there is none.
    fn resolve(&self, path: &str, includer: &str) -> Result<Included, String>;
}

impl<F: Fn(&str, &str) -> Result<Included, String> + Send + Sync> IncludeResolver for F {
    fn resolve(&self, path: &str, includer: &str) -> Result<Included, String> {
        self(path, includer)
    }
}

impl fmt::Debug for dyn IncludeResolver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("IncludeResolver")
    }
}

/// Where a colour output goes, as `glBindFragDataLocationIndexed` says it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct OutputLocation {
    /// The draw buffer.
    pub location: u32,
    /// 1 for the second source of dual-source blending, otherwise 0.
    pub index: u32,
}

/// How `mediump` and `lowp` floats are computed. Rounding them shows a phone's precision bugs on any GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SmallFloats {
    /// As the driver likes, which on a desktop is with 32 bits.
    Native,
    /// Both are rounded to 16-bit floats, as on today's phones.
    Half,
    /// `mediump` is rounded to 16-bit floats, and `lowp` to 256ths from -2 to 2, the least that GLSL ES allows.
    Least,
}

/// A program's part in the pipelines of a target that has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Pairing {
    #[default]
    None,
    /// It is one separable stage.
    Later,
    /// It is two of those. Each keeps its uniforms and blocks to itself, so the fragment shader's get a prefix.
    Paired,
}

impl Pairing {
    pub const FRAGMENT_PREFIX: &str = "glfit_fragment";
}

/// Options for one program. Start from `Default`, and set the fields that matter.
///
/// ```
/// let options = glfit::Options::default().with(|it| it.defines.push(("SHADOWS".into(), "1".into())));
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Options {
    /// Macros defined before the first line of each GLSL source, as name and replacement.
    pub defines: Vec<(String, String)>,
    /// Resolves `#include`. Without one, `#include` is an error.
    #[serde(skip)]
    pub includes: Option<Arc<dyn IncludeResolver>>,
    /// Refuse what the specification refuses, rather than accept it with a warning.
    pub strict: bool,
    /// The dialect of a GLSL source that has no `#version`.
    pub default_version: Option<GlslVersion>,
    /// Attribute locations by name, as `glBindAttribLocation` gives them. The shader's own win.
    pub attribute_locations: BTreeMap<String, u32>,
    /// Colour output locations by name. The shader's own win.
    pub output_locations: BTreeMap<String, OutputLocation>,
    /// The outputs that transform feedback captures, interleaved, by the author's names.
    pub feedback_varyings: Vec<String>,
    /// The program may be combined with others in a pipeline, so its whole interface is kept.
    pub separable: bool,
    /// The entry points to take from WGSL or SPIR-V. When empty, each stage must have at most one.
    pub entry_points: Vec<(Stage, String)>,
    /// Values for WGSL overrides and SPIR-V specialisation constants, by name or numeric ID.
    pub overrides: BTreeMap<String, f64>,
    /// The number of views, for a shader that reads its view index but doesn't declare a count.
    pub views: Option<u32>,
    /// Start locals, globals and outputs at zero, so that they read the same on every driver.
    pub zero_initialise: bool,
    /// Clamp indices that aren't constant to their array's bounds. In GLSL, a store outside an array of
    /// a storage block is dropped instead.
    pub clamp_indices: bool,
    /// Leave the layout of `shared` and `packed` blocks to the driver, so that they match those of programs
    /// that aren't translated. Ask it for their offsets then: the reflection's are those of `std140`.
    pub driver_packing: bool,
    /// Where that is off, lay such storage blocks out as `std430`. Most drivers do, and apps come to rely on it.
    #[doc(hidden)]
    pub tight_storage: bool,
    /// Refuse Vulkan's GLSL, as a driver does.
    #[doc(hidden)]
    pub only_gl: bool,
    /// How the `mediump` and `lowp` floats of a GLSL ES source are computed.
    pub small_floats: SmallFloats,
    /// Workarounds to force on (`true`) or off, whatever the driver.
    pub workarounds: BTreeMap<Workaround, bool>,
    /// The extensions whose macros are left undefined though the target can provide them, as the app isn't told of them.
    pub(crate) unlisted: Vec<Extension>,
    /// Whether 2D textures stand in for the buffer and multisample textures that the target lacks.
    #[serde(default)]
    pub(crate) has_stand_in_textures: bool,
    #[serde(default)]
    pub(crate) pairing: Pairing,
    /// The form of the program that is wanted.
    #[serde(skip)]
    pub(crate) variant: Variant,
}

impl Options {
    /// These options after `change`, for use within an expression.
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// Whether `workaround` is on for `caps`: as forced, or else as its driver needs.
    #[doc(hidden)]
    pub fn enables(&self, workaround: Workaround, caps: &Caps) -> bool {
        self.workarounds.get(&workaround).copied().unwrap_or_else(|| caps.needs(workaround))
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            defines: Vec::new(),
            includes: None,
            strict: false,
            default_version: None,
            attribute_locations: BTreeMap::new(),
            output_locations: BTreeMap::new(),
            feedback_varyings: Vec::new(),
            separable: false,
            entry_points: Vec::new(),
            overrides: BTreeMap::new(),
            views: None,
            zero_initialise: true,
            clamp_indices: true,
            driver_packing: false,
            tight_storage: false,
            only_gl: false,
            small_floats: SmallFloats::Native,
            workarounds: BTreeMap::new(),
            unlisted: Vec::new(),
            has_stand_in_textures: false,
            pairing: Pairing::None,
            variant: Variant::default(),
        }
    }
}
