//! Turns the rows of the [table](super::table) into entry points.
//!
//! Finding the current context costs more than many a GL call. So each row has a gate, mostly a
//! [`Flag`] that stays down until some context needs the row, and behind a closed gate the entry point
//! is a test and a jump to the driver.

use super::context::Context;
use std::ffi::{CStr, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::Relaxed};

/// Something that has been true of some context in this process. It is never lowered, so whatever
/// isn't tracked while it is down has only to start out unknown.
pub struct Flag(AtomicBool);

impl Flag {
    const fn new() -> Self {
        Self(AtomicBool::new(false))
    }

    /// Relaxed order is enough: GL makes the app synchronise whatever passes between threads.
    #[inline(always)]
    pub fn is_up(&self) -> bool {
        self.0.load(Relaxed)
    }

    pub fn raise(&self) {
        if !self.is_up() {
            self.0.store(true, Relaxed);
        }
    }
}

/// A program, a blend function or a framebuffer needs a polyfill at each draw.
pub static POLYFILLING: Flag = Flag::new();
/// A context lacks one of the draw calls.
pub static SUPPLYING_DRAWS: Flag = Flag::new();
/// A polyfill has read the app's state, so its changes must be followed.
pub static SHADOWING: Flag = Flag::new();
/// A context has been asked which program is in use, so its changes must be followed.
pub static FOLLOWING_PROGRAMS: Flag = Flag::new();
/// A program has been translated.
pub static TRANSLATING: Flag = Flag::new();
/// A program's uniforms aren't at the locations that its author gave them.
pub static MOVING_UNIFORMS: Flag = Flag::new();
/// A context can't read its element buffers back, or tell a texture's size.
pub static COPYING: Flag = Flag::new();
/// A polyfill has read a buffer, so writes to buffers must be followed.
pub static KEEPING_CONTENTS: Flag = Flag::new();
/// A program needs facts about textures, so their changes must be followed.
pub static KEEPING_TEXTURES: Flag = Flag::new();
/// A context may come to need such facts, so it matters which textures get their images from GL.
pub static SEEING_IMAGES: Flag = Flag::new();
/// A framebuffer has views that the driver knows nothing of.
pub static HAS_VIEWS: Flag = Flag::new();
/// The runtime has made an object of its own.
pub static HAS_HELPERS: Flag = Flag::new();
/// A program pipeline has been made.
pub static HAS_PIPELINES: Flag = Flag::new();

/// The gate of the draw calls that a context may lack.
#[inline(always)]
pub fn may_divert() -> bool {
    POLYFILLING.is_up() || SUPPLYING_DRAWS.is_up()
}

/// The gate of the calls that may change which program is in use.
#[inline(always)]
pub fn is_following() -> bool {
    POLYFILLING.is_up() || FOLLOWING_PROGRAMS.is_up()
}

#[inline(always)]
pub fn is_shadowing_or_copying() -> bool {
    SHADOWING.is_up() || COPYING.is_up()
}

/// The gate of the calls that give a 2D texture or a cube map an image, or delete it.
#[inline(always)]
pub fn sees_images() -> bool {
    is_shadowing_or_copying() || SEEING_IMAGES.is_up() || KEEPING_TEXTURES.is_up()
}

#[inline(always)]
pub fn is_keeping_or_copying() -> bool {
    KEEPING_CONTENTS.is_up() || COPYING.is_up()
}

/// The gate of the calls that may set a sampler uniform.
#[inline(always)]
pub fn follows_integers() -> bool {
    MOVING_UNIFORMS.is_up() || KEEPING_TEXTURES.is_up()
}

/// The driver's function of one name.
pub struct Slot {
    /// With its null.
    name: &'static str,
    address: AtomicPtr<c_void>,
}

impl Slot {
    pub const fn new(name: &'static str) -> Self {
        Self { name, address: AtomicPtr::new(ptr::null_mut()) }
    }

    pub fn name(&self) -> &'static CStr {
        CStr::from_bytes_with_nul(self.name.as_bytes()).expect("the macros add one null")
    }

    #[inline(always)]
    pub fn get(&self) -> Option<NonNull<c_void>> {
        NonNull::new(self.address.load(Relaxed))
    }

    /// Keeps the first function that any loader has given.
    pub fn fill(&self, address: *const c_void) {
        _ = self.address.compare_exchange(ptr::null_mut(), address.cast_mut(), Relaxed, Relaxed);
    }
}

/// One spelling of a wrapped function.
pub struct Entry {
    pub slot: &'static Slot,
    pub wrapper: fn() -> *const c_void,
}

/// The spellings of one row.
pub struct Row {
    pub entries: &'static [Entry],
    /// Whether it works though the driver has no such function.
    pub is_supplied: bool,
}

/// Runs `work`, unless it panics: a panic must not reach the app.
pub fn guarded<R>(work: impl FnOnce() -> R) -> Option<R> {
    let result = catch_unwind(AssertUnwindSafe(work));
    result.inspect_err(|_| log::error!("glfit has a fault, and left a call to the driver")).ok()
}

/// Runs `work` on the current context, if there is one that glfit can use.
#[inline(never)]
pub fn with_context<R>(work: impl FnOnce(&Context) -> R) -> Option<R> {
    guarded(|| super::current::context().map(|context| work(&context))).flatten()
}

/// Calls the function in a [`Slot`]. Where the driver has none, it does nothing and gives zero.
macro_rules! call_slot {
    ($slot:expr, ($($argument:ident: $ty:ty),*) -> $result:ty) => {
        match $slot.get() {
            Some(address) => std::mem::transmute::<
                std::ptr::NonNull<std::ffi::c_void>,
                unsafe extern "system" fn($($ty),*) -> $result,
            >(address)($($argument),*),
            None => <$result>::default(),
        }
    };
}

/// Defines `ROWS`. A row is `[spellings] (parameters) -> result, gate => handler;`, after `supplied`
/// if it needs no function of the driver's. The three names before the rows are what handlers call the
/// context, the driver's function, and the call of that function with the app's own arguments.
macro_rules! entries {
    (
        $names:tt
        $($($supplied:ident)? [$($name:ident)+] $parameters:tt $(-> $result:ty)?, $gate:expr => $handler:expr;)*
    ) => {
        #[allow(unused_imports)]
        use {
            crate::intercept::{arguments::*, current::meet, dispatch::*, draw::*, question::Topic, *},
            crate::{Feature::*, OutputLocation},
            std::{ffi::*, iter::zip},
        };

        pub static ROWS: &[Row] = &[$(Row {
            entries: row!($names [$($name)+] $parameters ($($result)?) $gate, $handler),
            is_supplied: !stringify!($($supplied)?).is_empty(),
        }),*];
    };
}

macro_rules! row {
    ($names:tt [$($name:ident)+] $parameters:tt $result:tt $gate:expr, $handler:expr) => {{
        row!(@handler $names $parameters $result $gate, $handler);
        &[$(row!(@spelling $name $parameters $result)),+]
    }};
    (
        @handler ($context:ident, $next:ident, $forward:ident) ($($argument:ident: $ty:ty),*) $result:tt
        $gate:expr, $handler:expr
    ) => {
        #[allow(clippy::too_many_arguments, clippy::unused_unit, unused_parens, unused_variables)]
        #[inline]
        unsafe fn handle(slot: &Slot, $($argument: $ty),*) -> $result {
            // SAFETY: the signature is the one in gl.xml. The app's pointers are as GL requires of this
            // call, and a handler reads and writes only what the driver would.
            unsafe {
                let $next = move |$($argument: $ty),*| call_slot!(slot, ($($argument: $ty),*) -> $result);
                let $forward = move || $next($($argument),*);
                if !$gate {
                    return $forward();
                }
                with_context(move |$context| $handler).unwrap_or_else($forward)
            }
        }
    };
    (@spelling $name:ident ($($argument:ident: $ty:ty),*) $result:tt) => {{
        static SLOT: Slot = Slot::new(concat!(stringify!($name), "\0"));
        #[allow(clippy::unused_unit, unused_parens)]
        unsafe extern "system" fn wrapper($($argument: $ty),*) -> $result {
            // SAFETY: the app calls this as the GL function that it stands for.
            unsafe { handle(&SLOT, $($argument),*) }
        }
        Entry { slot: &SLOT, wrapper: || wrapper as *const c_void }
    }};
}
