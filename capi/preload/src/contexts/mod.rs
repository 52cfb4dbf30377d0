//! Makes the contexts that a program asks for: as it asks, or as the settings' device and provided version have it.

/// Calls a function that may be null.
macro_rules! call {
    ($address:expr, ($($argument:ident: $ty:ty),*) -> $result:ty) => {
        std::mem::transmute::<*mut std::ffi::c_void, Option<unsafe extern "C" fn($($ty),*) -> $result>>($address)
            .map(|it| it($($argument),*))
            .unwrap_or_default()
    };
}

/// Defines functions that take the place of the system's, and `hook` to find them by name. Each is exported, and leads
/// here only where it would have led to the system. `real` has the system's own.
macro_rules! hooks {
    ($(fn $name:ident($($argument:ident: $ty:ty),*) -> $result:ty $body:block)*) => {
        #[allow(non_snake_case, clippy::unused_unit)]
        mod real {
            use super::*;

            $(pub unsafe fn $name($($argument: $ty),*) -> $result {
                let name = std::ffi::CStr::from_bytes_with_nul(concat!(stringify!($name), "\0").as_bytes());
                // SAFETY: the type is the window system's, and the rest is the caller's promise.
                unsafe { call!(crate::system::exported(name.unwrap_or_default()), ($($argument: $ty),*) -> $result) }
            })*
        }

        $(export!($name ($($argument: $ty),*) ($result));)*

        #[allow(non_snake_case, clippy::unused_unit)]
        pub fn hook(name: &std::ffi::CStr) -> Option<*mut std::ffi::c_void> {
            $(unsafe extern "C" fn $name($($argument: $ty),*) -> $result {
                // SAFETY: the arguments are the program's own, and each body passes on those or valid copies.
                unsafe { $body }
            }
            if name.to_bytes() == stringify!($name).as_bytes() {
                return Some($name as _);
            })*
            None
        }
    };
}

mod attributes;
mod egl;
mod glx;
mod x_errors;

use crate::start;
use attributes::Wish;
use glfit::caps::{Api, Caps, ContextName, Profile, Version};
use glfit::intercept::{Request, context_was_created};
use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

type Handle = *mut c_void;

/// The function that this library has in place of the system's `name`.
pub fn hook(name: &CStr) -> Option<*mut c_void> {
    egl::hook(name).or_else(|| glx::hook(name))
}

/// One call of a window system's that makes a context.
trait Creation {
    /// Makes the call for `wish` in place of the program's, or with `None` as the program made it.
    fn create(&self, wish: Option<Wish>) -> Handle;

    /// The same, where the program isn't to hear of a failure.
    fn attempt(&self, wish: Option<Wish>) -> Option<Handle> {
        Some(self.create(wish)).filter(|context| !context.is_null())
    }

    fn destroy(&self, context: Handle);
}

/// The version that `--context` holds the driver to.
fn device() -> Option<Version> {
    let settings = start::settings();
    settings.device.as_ref().map(Caps::version).or(settings.context.map(ContextName::version))
}

/// Whether desktop contexts are made of OpenGL ES ones, whatever the driver has.
fn is_held_to_es() -> bool {
    start::settings().provided_version().is_some() && device().is_some_and(|it| it.api == Api::Gles)
}

/// Whether the device that is being rehearsed would refuse `wish`.
fn is_beyond_device(wish: Wish) -> bool {
    let is_later = |device: Version| wish.version > (device.major.into(), device.minor.into());
    device().is_some_and(|device| {
        if wish.api() == device.api { is_later(device) } else { wish.api() == Api::Gl && is_held_to_es() }
    })
}

/// The driver's best context on which a later version can be provided for `wish`.
fn lesser_context(creation: &dyn Creation, wish: Wish) -> Option<Handle> {
    let attempt = |wish| (!is_beyond_device(wish)).then(|| creation.attempt(Some(wish)))?;
    let of = |profile, version| Wish { profile, version, ..wish };
    // Some drivers take a request for 3.1 as one for the core profile. A request for 3.0 gets the highest version that has
    // fixed function.
    let with_fixed_function = || {
        creation.destroy(attempt(of(Profile::Compatibility, (3, 1)))?);
        attempt(of(Profile::Compatibility, (3, 0)))
    };
    let core = [of(Profile::Core, (3, 2)), of(Profile::Core, (3, 1)), of(Profile::Es, (3, 0))];
    let without = || core.into_iter().find_map(attempt);
    match wish.profile {
        Profile::Compatibility | Profile::Core if wish.version >= (4, 0) => attempt(of(wish.profile, (3, 3))),
        Profile::Compatibility => with_fixed_function().or_else(|| wish.accepts_core.then(without)?),
        Profile::Es => attempt(of(Profile::Es, (3, 0))),
        _ => without(),
    }
}

/// Whether providing `version` is a way to serve `wish`.
fn serves(version: ContextName, wish: Wish) -> bool {
    let Version { api, major, minor } = version.version();
    wish.api() == api && wish.is_valid && wish.version <= (major.into(), minor.into())
}

/// Tells the user, once, of the option that would have served a request which has failed.
fn advise(creation: &dyn Creation, wish: Wish, version: ContextName) {
    static HAS_ADVISED: AtomicBool = AtomicBool::new(false);
    if let Some(context) = (!HAS_ADVISED.load(Relaxed)).then(|| lesser_context(creation, wish)).flatten() {
        creation.destroy(context);
        HAS_ADVISED.store(true, Relaxed);
        let ((major, minor), es) = (wish.version, if wish.profile == Profile::Es { " ES" } else { "" });
        log::warn!(
            "the driver has no OpenGL{es} {major}.{minor} context; `glfit run --provide {version}` would supply one"
        );
    }
}

/// Serves the program's request for a context.
fn create(creation: &dyn Creation, wish: Wish) -> Handle {
    let is_beyond = is_beyond_device(wish);
    let provided = start::settings().provided_version_of(wish.api());
    // OpenGL 3.3 costs little more than 3.2, which few programs stop at.
    let is_advisable = |it: &ContextName| it.can_be_provided() && (it.glsl().es || it.glsl().number >= 330);
    let advisable = ContextName::all().filter(is_advisable).find(|it| serves(*it, wish));
    // Only a request that might be rescued is tried quietly first.
    let rescued = advisable
        .filter(|_| {
            provided.is_some() || wish.version >= if wish.profile == Profile::Es { (3, 1) } else { (3, 2) }
        })
        .and_then(|advisable| {
            let own = (!is_beyond).then(|| creation.attempt(None)).flatten();
            own.or_else(|| match provided.filter(|version| serves(*version, wish)) {
                Some(_) => lesser_context(creation, wish),
                None => {
                    advise(creation, wish, advisable);
                    None
                }
            })
        });
    let context = rescued.unwrap_or_else(|| {
        if is_beyond {
            log::info!(
                "a context of version {}.{} is refused, as the device lacks it",
                wish.version.0,
                wish.version.1
            );
        }
        // A version that doesn't exist makes the driver refuse in its own way.
        creation.create(is_beyond.then_some(Wish { version: (9, wish.version.1), ..wish }))
    });
    created(context, wish)
}

fn created(context: Handle, Wish { profile, version, is_forward_compatible, .. }: Wish) -> Handle {
    // A request for 3.1 leaves `GL_ARB_compatibility` to the driver, and an app may rely on what it is given today.
    let may_be_either = profile == Profile::Core && version == (3, 1) && !is_forward_compatible;
    let profile = if may_be_either { Profile::Compatibility } else { profile };
    context_was_created(context, Request { profile, is_forward_compatible });
    context
}
