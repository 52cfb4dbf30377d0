//! Reads a context into a [`Caps`].
//!
//! Only queries that the context's version and extensions allow are made, so the probe raises no
//! GL error, and an error that the app has yet to fetch is still there afterwards.

use super::{Api, Caps, Driver, Limits, Profile, Version};

/// Why a context has no [`Caps`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProbeError {
    /// The loader has no such function, though every version of GL does.
    #[error("the GL loader has no `{0}`, so there is no context to probe")]
    MissingFunction(&'static str),
    /// `GL_VERSION` is null.
    #[error("no OpenGL context is current on this thread")]
    NoContext,
    /// The context was lost, as after a reset of the GPU.
    #[error("the OpenGL context is lost; make a new one")]
    ContextLost,
    /// `GL_VERSION` holds no version.
    #[error("the driver's GL_VERSION, {0:?}, holds no version number")]
    UnreadableVersion(String),
    /// The context has the fixed-function pipeline alone.
    #[error("{0} has no shader support; glfit needs OpenGL 2.0, OpenGL ES 2.0 or WebGL")]
    NoShaders(Version),
    /// What was given for a WebGL context is something else.
    #[cfg(webgl)]
    #[error("that is no WebGL context; `getContext` gives null where the browser has none of that version")]
    NotWebGl,
    /// The capabilities that were given have a version or an extension that the WebGL context lacks.
    #[cfg(webgl)]
    #[error("the capabilities have {0}, which this WebGL context lacks")]
    Lacks(String),
}

/// The questions that the probe asks, of a live context or of a report about one.
pub(super) trait Queries {
    /// `glGetString`.
    fn string(&self, name: u32) -> Option<String>;
    /// `glGetIntegerv`, or `glGetIntegeri_v` with an index.
    fn integer(&self, name: u32, index: Option<u32>) -> Option<i64>;
    /// The extensions of a context with this version.
    fn extensions(&self, version: Version) -> Vec<String>;
    /// Whether an OpenGL ES 2.0 context has `highp` in fragment shaders.
    fn fragment_highp(&self) -> bool;
    /// Whether the context is lost. Asked only when it has failed to answer.
    fn is_lost(&self) -> bool;
}

impl Caps {
    pub(super) fn from_queries(gl: &impl Queries) -> Result<Self, ProbeError> {
        let Some(version_string) = gl.string(glow::VERSION) else {
            return Err(if gl.is_lost() { ProbeError::ContextLost } else { ProbeError::NoContext });
        };
        let text = |name| gl.string(name).unwrap_or_default();
        let version = Version::from_gl_string(&version_string)
            .ok_or_else(|| ProbeError::UnreadableVersion(version_string.clone()))?;
        let promised = version.glsl().ok_or(ProbeError::NoShaders(version))?;
        // Some drivers keep their strings when the context is lost.
        if gl.integer(glow::MAX_VERTEX_ATTRIBS, None).is_none_or(|n| n == 0) && gl.is_lost() {
            return Err(ProbeError::ContextLost);
        }
        let driver = Driver {
            vendor: text(glow::VENDOR),
            renderer: text(glow::RENDERER),
            version: version_string,
            glsl_version: text(glow::SHADING_LANGUAGE_VERSION),
        };

        // A compiler that is ahead of its context is no use, as the API must match the language.
        let stated = driver.glsl().filter(|stated| stated.exists() && stated.number < promised.number);
        let mut caps = Self { version, driver: Some(driver), ..Self::minimum(stated.unwrap_or(promised)) };
        for name in gl.extensions(version) {
            caps = caps.with_extension(&name);
        }
        caps.profile = profile(gl, &caps);
        caps.fragment_highp = !caps.glsl.es || caps.glsl.number >= 300 || gl.fragment_highp();
        caps.limits = Limits::query(gl, &caps);
        Ok(caps)
    }
}

fn profile(gl: &impl Queries, caps: &Caps) -> Profile {
    if caps.version.api != Api::Gl {
        return Profile::Es;
    }
    let has_bit = |name, bit: u32| gl.integer(name, None).is_some_and(|bits| bits & i64::from(bit) != 0);
    let forward_compatible = || has_bit(glow::CONTEXT_FLAGS, glow::CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT);
    let fixed_function = match (caps.version.major, caps.version.minor) {
        (..3, _) => true,
        (3, 0) => !forward_compatible(),
        (3, 1) => caps.extension_names.contains("GL_ARB_compatibility") && !forward_compatible(),
        // Some drivers set neither bit on a context that was made with no version, which has everything.
        _ => !has_bit(glow::CONTEXT_PROFILE_MASK, glow::CONTEXT_CORE_PROFILE_BIT) && !forward_compatible(),
    };
    if fixed_function { Profile::Compatibility } else { Profile::Core }
}
