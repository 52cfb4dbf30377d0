//! Makes entry points of the registry's rows.

use crate::Caps;
use std::ffi::{CStr, c_void};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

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

/// One name of a function.
pub struct Spelling {
    pub slot: &'static Slot,
    pub wrapper: fn() -> *const c_void,
    /// The GLSL versions of the first desktop and ES contexts that have it.
    pub core: (u16, u16),
    pub extensions: &'static [&'static str],
}

impl Spelling {
    /// A loader's answer proves nothing, since EGL has an address for any name.
    pub fn is_in(&self, caps: &Caps) -> bool {
        caps.glsl().at_least(self.core.0, self.core.1)
            || self.extensions.iter().any(|it| caps.extension_names().contains(*it))
    }
}

/// A function of the registry, under all its names.
pub trait Function {
    type Arguments: Copy;
    type Output: Default;
    const NAME: &'static str;
    const SPELLINGS: &'static [Spelling];

    /// Calls the function in `slot`. Where the driver has none, it does nothing and gives zero.
    ///
    /// # Safety
    ///
    /// The slot must be one of this function's, and the arguments as GL requires.
    unsafe fn call(slot: &Slot, arguments: Self::Arguments) -> Self::Output;

    /// Calls it under a name that the context with `caps` has. The loader must have fetched all its names.
    ///
    /// # Safety
    ///
    /// That context must be current, and the arguments as GL requires.
    unsafe fn call_in(caps: &Caps, arguments: Self::Arguments) -> Self::Output {
        let spelling = Self::SPELLINGS.iter().find(|spelling| spelling.is_in(caps));
        // SAFETY: the caller's promise.
        spelling.map_or_else(Default::default, |spelling| unsafe { Self::call(spelling.slot, arguments) })
    }
}

/// What the wrapped loader does when the app calls a function. Each function of the registry must have this.
pub trait Handler: Function {
    /// Whether it has a row in [`calls`](crate::intercept::calls). Without one, it is the driver's own.
    const HAS_ROW: bool = true;
    /// Whether it works though the driver has no such function.
    const IS_SUPPLIED: bool = false;

    /// # Safety
    ///
    /// As [`Function::call`].
    #[inline(always)]
    unsafe fn handle(slot: &Slot, arguments: Self::Arguments) -> Self::Output {
        // SAFETY: the caller's promise.
        unsafe { Self::call(slot, arguments) }
    }
}

/// What comes before the [`Handler`], while a version is provided. Each function of the registry must have this too.
pub trait Provider: Handler {
    /// Whether it has a row in [`provide`](crate::intercept::provide).
    const HAS_ROW: bool = true;

    /// # Safety
    ///
    /// As [`Function::call`].
    #[inline(always)]
    unsafe fn provide(slot: &Slot, arguments: Self::Arguments) -> Self::Output {
        // SAFETY: the caller's promise.
        unsafe { Self::handle(slot, arguments) }
    }
}

/// What the loader must know of a function.
pub struct Entry {
    pub spellings: &'static [Spelling],
    pub is_handled: bool,
    pub is_supplied: bool,
    pub is_provided: bool,
}

/// Implements [`Handler`] or [`Provider`] for the functions that have no row for it.
macro_rules! without_rows {
    ($layer:ident: $($function:ident)*) => {
        $(impl crate::intercept::entry::function::$layer for $function {
            const HAS_ROW: bool = false;
        })*
    };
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

/// Defines a [`Function`] for each row, and `ALL` with the [`Entry`] of each.
///
/// The preload library exports the same rows, by compiling the same files with a macro of its own. So those hold
/// nothing but rows.
macro_rules! functions {
    ($($function:ident $parameters:tt -> $result:ty { $($name:ident $core:tt $extensions:tt)+ })*) => {
        #[allow(unused_imports)]
        use {crate::caps::NEVER, crate::intercept::entry::function::*, std::ffi::{c_char, c_void}};

        pub static ALL: &[Entry] = &[$(Entry {
            spellings: $function::SPELLINGS,
            is_handled: <$function as Handler>::HAS_ROW,
            is_supplied: $function::IS_SUPPLIED,
            is_provided: <$function as Provider>::HAS_ROW,
        }),*];

        $(#[allow(non_camel_case_types)]
        pub struct $function;

        impl Function for $function {
            functions!(@signature $parameters -> $result);
            const NAME: &'static str = stringify!($function);
            const SPELLINGS: &'static [Spelling] = &[$(functions!(@spelling $function $name $parameters -> $result, $core $extensions)),+];
        })*
    };
    (@signature ($($argument:ident: $ty:ty),*) -> $result:ty) => {
        type Arguments = ($($ty,)*);
        type Output = $result;

        #[inline(always)]
        unsafe fn call(slot: &Slot, ($($argument,)*): Self::Arguments) -> Self::Output {
            // SAFETY: the signature is the registry's, and the rest is the caller's promise.
            unsafe { call_slot!(slot, ($($argument: $ty),*) -> $result) }
        }
    };
    (@spelling $function:ident $name:ident ($($argument:ident: $ty:ty),*) -> $result:ty, $core:tt $extensions:tt) => {{
        static SLOT: Slot = Slot::new(concat!(stringify!($name), "\0"));
        unsafe extern "system" fn wrapper($($argument: $ty),*) -> $result {
            // SAFETY: the app calls this as the function that it stands for.
            unsafe { $function::provide(&SLOT, ($($argument,)*)) }
        }
        Spelling { slot: &SLOT, wrapper: || wrapper as *const c_void, core: $core, extensions: &$extensions }
    }};
}
