//! What glfit keeps for one of the app's contexts.

use super::blend::Blend;
use super::contents::Contents;
use super::dispatch::{COPYING, SEEING_IMAGES, SUPPLYING_DRAWS};
use super::group::Group;
use super::in_use::Programs;
use super::legacy::Legacy;
use super::multiview::Framebuffers;
use super::shadow::Shadow;
use super::story::Story;
use super::textures::{self, Facts};
use super::{Settings, draw, helpers, loader, raw, settings};
use crate::cache::Shelf;
use crate::caps::{GlslVersion, Hidden};
use crate::{Cache, Caps, DrawCommand, DrawError, Shim};
use std::cell::{Cell, RefCell};
use std::ffi::CString;
use std::fmt::Display;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Locks a table. A panic leaves each of them whole, so a poisoned one is as good as any.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An error for `glGetError`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invalid {
    Enum,
    Value,
    Operation,
    FramebufferOperation,
}

static COUNT: AtomicU64 = AtomicU64::new(0);

pub struct Context {
    /// No other context has this number.
    pub number: u64,
    pub shim: Shim,
    /// The context as the driver gave it, with nothing hidden.
    pub probed: Caps,
    pub settings: Settings,
    pub cache: Option<Shelf>,
    pub group: Arc<Group>,
    pub story: Story,
    pub shadow: Shadow,
    pub contents: Contents,
    pub facts: Facts,
    pub programs: Programs,
    pub blend: Blend,
    pub framebuffers: Framebuffers,
    pub legacy: Legacy,
    /// Room for a multi-draw's commands.
    pub commands: RefCell<Vec<DrawCommand>>,
    /// The group's changes of texture sizes that the shim knows of.
    pub sizes_epoch: Cell<u64>,
    /// The refusals that have been logged.
    refusals: RefCell<Vec<String>>,
    version: CString,
    /// A vertex array that the app never sees. No other context has it, not even in the share group.
    pub mark: Option<u32>,
    is_retired: AtomicBool,
}

// SAFETY: a context is current on one thread at a time, only that thread uses the cells, and the window
// system's locks order a move to another. Other threads touch only `is_retired`, or drop the whole.
unsafe impl Send for Context {}
// SAFETY: as for `Send`.
unsafe impl Sync for Context {}

impl Context {
    /// Meets the current context.
    pub fn new() -> Option<Self> {
        // SAFETY: the promise to `wrap`.
        let probed = unsafe { Caps::probe(loader::driver_function) };
        let probed = probed.inspect_err(|error| log::debug!("{error}")).ok()?;
        let settings = settings::current();
        let caps = restricted(&probed, &settings);
        if !draw::CALLS.iter().all(|feature| caps.has(*feature)) {
            SUPPLYING_DRAWS.raise();
        }
        if !textures::FEATURES.iter().all(|feature| caps.has(*feature)) {
            SEEING_IMAGES.raise();
        }
        if caps.glsl() == GlslVersion::es(100) {
            COPYING.raise();
        }
        let story = Story::new(&probed, &caps);
        let bound = probed.glsl().at_least(130, 300).then(|| raw::integer(glow::VERTEX_ARRAY_BINDING));
        // SAFETY: the promise to `wrap`; and only handlers, on this context, use the shim.
        let shim = unsafe { Shim::with_caps(helpers::load, caps) };
        Some(Self {
            number: COUNT.fetch_add(1, Relaxed),
            version: raw::version()?,
            group: Group::of_current_context(),
            mark: bound.map(new_mark),
            cache: settings.cache.as_ref().map(|folder| Cache::new(folder).shelf(&shim)),
            shim,
            probed,
            settings,
            story,
            shadow: Shadow::default(),
            contents: Contents::default(),
            facts: Facts::default(),
            programs: Programs::default(),
            blend: Blend::default(),
            framebuffers: Framebuffers::default(),
            legacy: Legacy::default(),
            commands: RefCell::default(),
            sizes_epoch: Cell::default(),
            refusals: RefCell::default(),
            is_retired: AtomicBool::new(false),
        })
    }

    /// What the app is to find in the driver.
    pub fn caps(&self) -> &Caps {
        self.shim.caps()
    }

    /// Whether the table has every call that can change a texture or a buffer by its name. It leaves out
    /// the dozens of an old extension.
    pub fn follows_named_calls(&self) -> bool {
        !self.caps().extension_names().contains("GL_EXT_direct_state_access")
    }

    /// Whether the current context is this one, and not a later one at its address. Each test makes
    /// sure that the next can be made without an error.
    pub fn is_the_current_one(&self) -> bool {
        raw::version().is_some_and(|version| version == self.version)
            && self.group.has_current_context()
            && self.mark.is_none_or(|array| raw::glIsVertexArray(array) != 0)
    }

    pub fn retire(&self) {
        self.is_retired.store(true, Relaxed);
    }

    pub fn is_retired(&self) -> bool {
        self.is_retired.load(Relaxed)
    }

    /// Makes the driver itself raise `error`, by a call that has no other effect. So `glGetError` needs
    /// no wrapper, and errors keep their order.
    pub fn raise(&self, error: Invalid) {
        let shader = self.group.mark();
        match error {
            Invalid::Enum => _ = raw::shader_parameter(shader, 0),
            Invalid::Value => _ = raw::shader_parameter(0, glow::SHADER_TYPE),
            Invalid::Operation => _ = raw::program_parameter(shader, glow::LINK_STATUS),
            Invalid::FramebufferOperation => {
                let (bound, empty) =
                    (self.draw_framebuffer(), raw::value(|it| raw::glGenFramebuffers(1, it)));
                raw::glBindFramebuffer(glow::DRAW_FRAMEBUFFER, empty);
                raw::glClear(glow::COLOR_BUFFER_BIT);
                raw::glBindFramebuffer(glow::DRAW_FRAMEBUFFER, bound);
                raw::glDeleteFramebuffers(1, &empty);
            }
        }
    }

    /// Raises `GL_INVALID_OPERATION`, and logs `cause` the first time.
    pub fn refuse(&self, cause: impl Display) {
        let (cause, mut logged) = (cause.to_string(), self.refusals.borrow_mut());
        if !logged.contains(&cause) {
            log::warn!("a call was refused with GL_INVALID_OPERATION: {cause}");
            logged.push(cause);
        }
        self.raise(Invalid::Operation);
    }

    /// Turns the runtime's refusal into a GL error.
    pub fn report(&self, result: Result<(), DrawError>) {
        match result {
            Ok(()) => {}
            Err(DrawError::IncompleteFramebuffer(_)) => self.raise(Invalid::FramebufferOperation),
            Err(error) => self.refuse(error),
        }
    }
}

/// `probed`, less what the settings hide or know to be broken.
fn restricted(probed: &Caps, settings: &Settings) -> Caps {
    let held = settings.context.and_then(|name| {
        let held = probed.held_in_profile(name);
        if held.is_none() {
            log::warn!(
                "the app's {} context can't be held to {name}, and keeps its version",
                probed.version()
            );
        }
        held
    });
    let mut caps = held.unwrap_or_else(|| probed.clone());
    for hidden in &settings.without {
        if let (Hidden::Extension(_), Err(error)) = (hidden, probed.check(hidden)) {
            log::warn!("{error}");
        }
        caps.hide_unchecked(hidden);
    }
    settings.verified.iter().fold(caps, Caps::avoiding)
}

/// Takes the vertex array that the shim has bound in a core profile, or makes one; and binds the app's again.
fn new_mark(bound: u32) -> u32 {
    let shims = Some(raw::integer(glow::VERTEX_ARRAY_BINDING)).filter(|array| *array != bound);
    let mark = shims.unwrap_or_else(|| raw::value(|name| raw::glGenVertexArrays(1, name)));
    raw::glBindVertexArray(mark);
    raw::glBindVertexArray(bound);
    mark
}
