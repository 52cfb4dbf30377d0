//! The current context as this layer's handlers have it, with the state that the layer holds in the driver's place.

use super::{draws, fences, framebuffers, queries, switches, textures, vertices};
use crate::caps::{ApiFeature, Profile, Remedy};
use crate::intercept::context::current::with_context;
use crate::intercept::context::provision::Provision;
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::function::Handler;
use std::cell::Cell;
use std::ffi::c_void;
use std::ops::Deref;

/// What the layer keeps for one context.
#[derive(Default)]
pub struct Records {
    /// An error of the app's that has been taken from the driver, and that `glGetError` has yet to give.
    pub error: Cell<u32>,
    pub pixels: super::pixels::Records,
    /// The layer's own programs, by the macros of their fragment shaders.
    pub programs: std::cell::RefCell<rustc_hash::FxHashMap<String, glow::Program>>,
    pub blending: super::blending::Records,
    pub draws: draws::Records,
    pub framebuffers: framebuffers::Records,
    pub queries: queries::Records,
    pub switches: Cell<switches::State>,
    pub texture_buffer: super::texture_buffer::Binding,
    pub textures: textures::Records,
    pub vertices: vertices::Records,
}

/// What it keeps for a share group.
#[derive(Default)]
pub struct SharedRecords {
    pub fences: fences::Records,
    pub names: super::names::Records,
    pub textures: textures::SharedRecords,
}

pub struct Layer<'a> {
    context: &'a Context,
    pub provision: &'a Provision,
    pub own: &'a Records,
    pub shared: &'a SharedRecords,
}

impl Deref for Layer<'_> {
    type Target = Context;

    fn deref(&self) -> &Context {
        self.context
    }
}

/// Why a call has no effect.
#[derive(Debug)]
pub enum Failure {
    /// Any driver of the version would raise this error.
    Invalid(Invalid),
    /// It is valid, and this device can't do it. The text says why.
    Refused(String),
}

impl Failure {
    pub const ENUM: Self = Self::Invalid(Invalid::Enum);
    pub const VALUE: Self = Self::Invalid(Invalid::Value);
    pub const OPERATION: Self = Self::Invalid(Invalid::Operation);

    /// The refusal that the table of API features has for `feature`.
    pub fn lacks(feature: ApiFeature) -> Self {
        let rule = match feature.remedy() {
            Remedy::Emulated(rule) | Remedy::Refused(rule) => rule,
            Remedy::Needed => "",
        };
        Self::Refused(format!("this device lacks {}. {rule}", feature.summary()))
    }

    /// Fails with this unless `is_valid`.
    pub fn unless(self, is_valid: bool) -> Outcome {
        if is_valid { Ok(()) } else { Err(self) }
    }
}

pub type Outcome<T = ()> = Result<T, Failure>;

/// What a handler may give for a function whose result is `T`.
pub trait Settle<T> {
    /// The result, with any error raised.
    fn settle(self, cx: &Layer) -> T;
}

impl<T: Default> Settle<T> for Outcome<T> {
    fn settle(self, cx: &Layer) -> T {
        self.unwrap_or_else(|failure| {
            match failure {
                Failure::Invalid(error) => cx.raise(error),
                Failure::Refused(cause) => cx.refuse(cause),
            }
            T::default()
        })
    }
}

macro_rules! settled {
    ($($ty:ty),*) => {
        $(impl Settle<$ty> for $ty {
            fn settle(self, _: &Layer) -> Self {
                self
            }
        })*
    };
}

settled!((), u8, u32, i32, *const u8, *mut c_void);

impl Layer<'_> {
    /// Runs `work` on the current context, if a version is provided on it.
    #[inline(never)]
    pub fn with_current(needs_es: bool, work: &mut dyn FnMut(&Layer)) {
        with_context(&mut |context| {
            let Some(provision) = &context.advertised.provision else { return };
            let is_new = context.provided_records.get().is_none();
            let own = context.provided_records.get_or_init(|| Box::new(Records::default()));
            let shared = context.group.provided_records.get_or_init(|| Box::new(SharedRecords::default()));
            let (own, shared) =
                own.downcast_ref().zip(shared.downcast_ref()).expect("only this layer fills them");
            let layer = Layer { context, provision, own, shared };
            if is_new {
                context.hold_state();
                switches::start(&layer);
                framebuffers::start(&layer);
                vertices::start(&layer);
                textures::start(&layer);
            }
            if !needs_es || layer.is_es() {
                work(&layer);
            }
        });
    }

    /// Makes a call of the layer below, under a name that the driver has.
    ///
    /// # Safety
    ///
    /// The arguments must be as GL requires.
    #[inline]
    pub unsafe fn call<F: Handler>(&self, arguments: F::Arguments) -> F::Output {
        let spelling = F::SPELLINGS.iter().find(|it| it.is_in(&self.probed)).unwrap_or(&F::SPELLINGS[0]);
        // SAFETY: the slot is the function's, the context is current, and the rest is the caller's promise.
        unsafe { F::handle(spelling.slot, arguments) }
    }

    /// Whether the driver is OpenGL ES.
    pub fn is_es(&self) -> bool {
        self.caps().glsl().es
    }

    /// Whether the app is shown a core profile, and the driver has the compatibility profile's rules and defaults.
    pub fn hides_compatibility(&self) -> bool {
        self.provision.profile == Profile::Core && self.probed.profile() == Profile::Compatibility
    }

    pub fn lacks(&self, feature: ApiFeature) -> bool {
        self.provision.lacking.contains(feature)
    }

    /// Makes the app's call if the driver has `feature`, and otherwise gives what `instead` does.
    pub fn unless_lacking(
        &self,
        feature: ApiFeature,
        forward: super::Forward,
        instead: impl FnOnce() -> Outcome,
    ) -> Outcome {
        if self.lacks(feature) {
            return instead();
        }
        forward();
        Ok(())
    }

    /// Runs `work`, and gives the first error that the driver raises meanwhile. The app doesn't see it. A threaded
    /// driver must catch up for this, so it is for the rarer calls.
    pub fn silently(&self, work: impl FnOnce()) -> Result<(), u32> {
        self.keep_error(gl!(self, glGetError()));
        work();
        Some(gl!(self, glGetError())).filter(|error| *error != glow::NO_ERROR).map_or(Ok(()), Err)
    }

    /// Runs `work`, and returns whether the driver raised no error. The app sees any that it did.
    pub fn succeeds(&self, work: impl FnOnce()) -> bool {
        self.silently(work).inspect_err(|error| self.keep_error(*error)).is_ok()
    }

    fn keep_error(&self, error: u32) {
        if self.own.error.get() == glow::NO_ERROR {
            self.own.error.set(error);
        }
    }

    /// `glGetError`. While one error waits, later ones aren't recorded (OpenGL 3.3, section 2.5).
    pub fn take_error(&self) -> u32 {
        self.keep_error(gl!(self, glGetError()));
        self.own.error.take()
    }
}
