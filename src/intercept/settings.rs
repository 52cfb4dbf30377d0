//! What an app, or whoever runs it, can choose.

use crate::caps::{Api, Caps, ContextName, Extension, Hidden};
use serde::{Deserialize, Serialize};
use std::ffi::c_void;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock};

/// A function that tells the current context.
#[derive(Clone, Copy, Debug)]
pub struct CurrentContext(Ask);

pub(super) type Ask = unsafe extern "C" fn() -> *const c_void;

impl CurrentContext {
    /// `function` gives the address that stands for the calling thread's current context, or null.
    ///
    /// # Safety
    ///
    /// It must be safe to call on any thread at any time, and must never give one address for contexts
    /// that are current on two threads.
    pub unsafe fn new(function: unsafe extern "C" fn() -> *const c_void) -> Self {
        Self(function)
    }
}

/// The extensions that polyfills can supply: those whose whole API is wrapped, or that have none.
pub(super) const SUPPLIED: &[Extension] = {
    use Extension::*;
    &[
        AmdConservativeDepth,
        AmdShaderTrinaryMinmax,
        ArbArraysOfArrays,
        ArbBaseInstance,
        ArbBlendFuncExtended,
        ArbConservativeDepth,
        ArbCullDistance,
        ArbDerivativeControl,
        ArbDrawElementsBaseVertex,
        ArbExplicitAttribLocation,
        ArbExplicitUniformLocation,
        ArbGpuShaderFp64,
        ArbGpuShaderInt64,
        ArbMultiDrawIndirect,
        ArbShaderBitEncoding,
        ArbShaderDrawParameters,
        ArbShaderGroupVote,
        ArbShaderSubroutine,
        ArbShaderTextureLod,
        ArbShadingLanguage420pack,
        ArbShadingLanguagePacking,
        ArbTextureQueryLevels,
        ArbTextureQueryLod,
        ArbUniformBufferObject,
        ArbVertexAttrib64bit,
        ArmShaderFramebufferFetch,
        ArmShaderFramebufferFetchDepthStencil,
        ExtBaseInstance,
        ExtBlendFuncExtended,
        ExtConservativeDepth,
        ExtDrawElementsBaseVertex,
        ExtGeometryPointSize,
        ExtGeometryShader,
        ExtMultiDrawArrays,
        ExtMultiDrawIndirect,
        ExtShaderFramebufferFetch,
        ExtShaderFramebufferFetchNonCoherent,
        ExtShaderIntegerMix,
        ExtShaderIoBlocks,
        ExtTextureShadowLod,
        MesaShaderIntegerFunctions,
        NvShaderNoperspectiveInterpolation,
        OesDrawElementsBaseVertex,
        OesGeometryPointSize,
        OesGeometryShader,
        OesShaderIoBlocks,
        OvrMultiview,
        OvrMultiview2,
    ]
};

/// Those that are supplied only if they are named, or the context's version has them anyway. Their polyfills may wait for
/// the GPU, so an app's own fallback is likely to be faster.
pub(super) const SUPPLIED_BY_NAME: &[Extension] = {
    use Extension::*;
    &[
        ArbComputeShader,
        ArbDrawIndirect,
        ArbTessellationShader,
        ExtTessellationPointSize,
        ExtTessellationShader,
        KhrBlendEquationAdvanced,
        OesTessellationPointSize,
        OesTessellationShader,
    ]
};

/// One item of `--provide`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Provided {
    /// Every extension that polyfills can supply on the context.
    Extensions,
    /// This one, if they can.
    Extension(Extension),
    /// This version of OpenGL or OpenGL ES, on contexts that fall short of it.
    Version(ContextName),
}

impl FromStr for Provided {
    type Err = String;

    /// Reads a version such as `gl3.3`, `extensions`, or an extension's name with or without its `GL_`.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let has_name =
            |it: &&Extension| [it.name(), &it.name()[3..]].iter().any(|name| name.eq_ignore_ascii_case(text));
        let versions = Vec::from_iter(ContextName::all().filter(|it| it.can_be_provided()).map(String::from));
        let versions = versions.join(", ");
        let all = || SUPPLIED.iter().chain(SUPPLIED_BY_NAME);
        match (all().find(has_name), text.parse::<ContextName>()) {
            (Some(extension), _) => Ok(Self::Extension(*extension)),
            (_, Ok(version)) if version.can_be_provided() => Ok(Self::Version(version)),
            (_, Ok(version)) => Err(format!("glfit can't provide {version}; name one of {versions}")),
            _ if text.eq_ignore_ascii_case("extensions") => Ok(Self::Extensions),
            _ => {
                let names = Vec::from_iter(all().map(|extension| extension.name())).join(", ");
                Err(format!(
                    "glfit can't provide `{text}`; name {versions}, `extensions` for all that it can, or any of {names}"
                ))
            }
        }
    }
}

/// How the wrapped loader treats contexts. Start from `Default`, and set the fields that matter.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// The version to hold contexts to. The app sees that version's limits, and none of the extensions of later
    /// ones. Each context keeps its profile.
    pub context: Option<ContextName>,
    /// A saved profile to hold contexts to, in the same way. The app sees what both it and the driver have.
    pub device: Option<Caps>,
    /// The extensions to list where only polyfills supply them, which by default is all of them; and a version to show
    /// on lesser contexts. A version must be set before any function is loaded.
    pub provide: Vec<Provided>,
    /// The extensions that are never listed, whether the driver has them or polyfills do.
    pub unlist: Vec<String>,
    /// What to hide. The polyfills fill in for it, unless they are hidden too.
    pub without: Vec<Hidden>,
    /// A profile from `glfit probe --verify --json`, whose faults are [avoided](Caps::avoiding).
    pub verified: Option<Caps>,
    /// Promises of every draw what [`Draw::no_overlap`](crate::Draw::no_overlap) promises of one.
    pub no_overlap: bool,
    /// Translates the programs that the driver would take as written, too.
    pub translate_all: bool,
    /// Hides the driver's compute shaders, so that the processor runs them all; and logs the data races and other
    /// [mistakes](crate::kernel::FindingKind) that it finds, at the level `warn`.
    pub check_kernels: bool,
    /// A folder for each program's shaders, as written and as translated.
    pub dump: Option<PathBuf>,
    /// A folder for a [program cache](crate::Cache).
    pub cache: Option<PathBuf>,
    /// Promises that the app gets `eglMakeCurrent`, `eglBindTexImage` and `eglReleaseTexImage`, or GLX's like, from
    /// the wrapped loader too. Polyfills then needn't ask about the window and 2D textures at each draw, nor for
    /// GLX's current context at each call.
    pub wraps_window_system: bool,
    /// Tells the current context, where that isn't one of EGL, GLX, WGL or CGL.
    #[serde(skip)]
    pub current_context: Option<CurrentContext>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            context: None,
            device: None,
            provide: vec![Provided::Extensions],
            unlist: Vec::new(),
            without: Vec::new(),
            verified: None,
            no_overlap: false,
            translate_all: false,
            check_kernels: false,
            dump: None,
            cache: None,
            wraps_window_system: false,
            current_context: None,
        }
    }
}

impl Settings {
    /// These settings after `change`, for use within an expression.
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// The highest version of desktop OpenGL in [`provide`](Self::provide).
    pub fn provided_version(&self) -> Option<ContextName> {
        self.provided_version_of(Api::Gl)
    }

    /// The same, of `api`.
    pub fn provided_version_of(&self, api: Api) -> Option<ContextName> {
        let versions = self.provide.iter().filter_map(|item| match item {
            Provided::Version(version) if version.version().api == api => Some(*version),
            _ => None,
        });
        versions.max_by_key(|version| version.glsl().number)
    }

    /// The environment variable in which `glfit run` gives the preload library its settings, as JSON.
    #[doc(hidden)]
    pub const VARIABLE: &str = "GLFIT_SETTINGS";
}

static SETTINGS: RwLock<Option<Settings>> = RwLock::new(None);

/// Their [`CurrentContext`], which is needed too often to take a lock for.
static CURRENT_CONTEXT: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());

/// Their `wraps_window_system`, likewise.
static WRAPS_WINDOW_SYSTEM: AtomicBool = AtomicBool::new(false);

/// Sets how contexts are treated. Those that have already been used through the wrapped loader keep
/// their settings.
pub fn configure(settings: Settings) {
    if settings.context.is_some() || settings.device.is_some() {
        super::entry::watch::LIMITS.raise();
    }
    if settings.provided_version().is_some() {
        super::entry::watch::PROVIDED.raise();
    }
    if settings.provided_version_of(Api::Gles).is_some() {
        super::entry::watch::ES_31.raise();
    }
    CURRENT_CONTEXT
        .store(settings.current_context.map_or(std::ptr::null_mut(), |it| it.0 as *mut c_void), Relaxed);
    WRAPS_WINDOW_SYSTEM.store(settings.wraps_window_system, Relaxed);
    *SETTINGS.write().unwrap_or_else(PoisonError::into_inner) = Some(settings);
}

pub(super) fn current() -> Settings {
    SETTINGS.read().unwrap_or_else(PoisonError::into_inner).clone().unwrap_or_default()
}

pub(super) fn wraps_window_system() -> bool {
    WRAPS_WINDOW_SYSTEM.load(Relaxed)
}

pub(super) fn current_context() -> Option<Ask> {
    // SAFETY: `configure` stored null, which is `None`, or a function of this type.
    unsafe { std::mem::transmute::<*mut c_void, Option<Ask>>(CURRENT_CONTEXT.load(Relaxed)) }
}
