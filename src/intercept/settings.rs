//! What an app, or whoever runs it, can choose.

use crate::caps::{Caps, ContextName, Hidden};
use serde::{Deserialize, Serialize};
use std::ffi::c_void;
use std::path::PathBuf;
use std::sync::{PoisonError, RwLock};

/// A function that tells the current context.
#[derive(Clone, Copy, Debug)]
pub struct CurrentContext(pub(super) Ask);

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

/// How the wrapped loader treats contexts. Start from `Default`, and set the fields that matter.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// The version to hold contexts to. Each keeps its profile.
    pub context: Option<ContextName>,
    /// What to hide. The polyfills fill in for it, unless they are hidden too.
    pub without: Vec<Hidden>,
    /// A profile from `glfit probe --verify --json`, whose faults are [avoided](Caps::avoiding).
    pub verified: Option<Caps>,
    /// Promises of every draw what [`Draw::no_overlap`](crate::Draw::no_overlap) promises of one.
    pub no_overlap: bool,
    /// Translates the programs that the driver would take as written, too.
    pub translate_all: bool,
    /// A folder for each program's shaders, as written and as translated.
    pub dump: Option<PathBuf>,
    /// A folder for a [program cache](crate::Cache).
    pub cache: Option<PathBuf>,
    /// Tells the current context, where that isn't one of EGL, GLX, WGL or CGL.
    #[serde(skip)]
    pub current_context: Option<CurrentContext>,
}

impl Settings {
    /// These settings after `change`, for use within an expression.
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// The environment variable in which `glfit run` gives the preload library its settings, as JSON.
    #[doc(hidden)]
    pub const VARIABLE: &str = "GLFIT_SETTINGS";
}

static SETTINGS: RwLock<Option<Settings>> = RwLock::new(None);

/// Sets how contexts are treated. Those that have already been used through the wrapped loader keep
/// their settings.
pub fn configure(settings: Settings) {
    super::current::ask_with(settings.current_context);
    *SETTINGS.write().unwrap_or_else(PoisonError::into_inner) = Some(settings);
}

pub(super) fn current() -> Settings {
    SETTINGS.read().unwrap_or_else(PoisonError::into_inner).clone().unwrap_or_default()
}
