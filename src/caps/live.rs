//! Asks the current context, through the app's loader.
//!
//! glow is no help here: it panics on a missing context and on version strings that it can't read.

use super::probe::Queries;
use super::{Api, Caps, ProbeError, Version};
use std::cell::Cell;
use std::ffi::{CStr, c_char, c_void};

impl Caps {
    /// Reads the context that is current on this thread. It changes no GL state and leaves no GL error.
    ///
    /// # Safety
    ///
    /// `loader` must return null, or the GL function with the given name.
    pub unsafe fn probe(mut loader: impl FnMut(&CStr) -> *const c_void) -> Result<Self, ProbeError> {
        let loader = &mut loader;
        // SAFETY: each field's type is the prototype of the function that it is loaded with.
        let live = unsafe {
            Live {
                get_string: load(loader, c"glGetString").ok_or(ProbeError::MissingFunction("glGetString"))?,
                get_integer: load(loader, c"glGetIntegerv")
                    .ok_or(ProbeError::MissingFunction("glGetIntegerv"))?,
                get_error: load(loader, c"glGetError").ok_or(ProbeError::MissingFunction("glGetError"))?,
                get_string_at: load(loader, c"glGetStringi"),
                get_integer_at: load(loader, c"glGetIntegeri_v"),
                get_precision: load(loader, c"glGetShaderPrecisionFormat"),
                lost: Cell::new(false),
            }
        };
        let caps = Self::from_queries(&live)?;
        if live.lost.get() { Err(ProbeError::ContextLost) } else { Ok(caps) }
    }
}

/// # Safety
///
/// `F` must be the type of the function that `loader` returns for `name`.
unsafe fn load<F: Copy>(loader: &mut impl FnMut(&CStr) -> *const c_void, name: &CStr) -> Option<F> {
    const { assert!(size_of::<F>() == size_of::<*const c_void>()) };
    let address = loader(name);
    // Some `wglGetProcAddress`es say "none" with 1, 2, 3 or -1.
    let found = !matches!(address as isize, -1..=3);
    // SAFETY: the address is that of a function of type `F`, as the caller promises.
    found.then(|| unsafe { std::mem::transmute_copy(&address) })
}

struct Live {
    get_string: unsafe extern "system" fn(u32) -> *const c_char,
    get_integer: unsafe extern "system" fn(u32, *mut i32),
    get_error: unsafe extern "system" fn() -> u32,
    get_string_at: Option<unsafe extern "system" fn(u32, u32) -> *const c_char>,
    get_integer_at: Option<unsafe extern "system" fn(u32, u32, *mut i32)>,
    get_precision: Option<unsafe extern "system" fn(u32, u32, *mut i32, *mut i32)>,
    lost: Cell<bool>,
}

/// No query answers this, so it shows that the driver wrote nothing.
const UNWRITTEN: i32 = i32::MIN;
/// What a WebGL context returns from `getError` when it is lost.
const CONTEXT_LOST_WEBGL: u32 = 0x9242;
/// Far more than have ever been registered; it bounds the loop when a driver answers nonsense.
const MAX_EXTENSIONS: i64 = 1 << 14;

/// # Safety
///
/// `string` must be null or end in a NUL.
unsafe fn text(string: *const c_char) -> Option<String> {
    // SAFETY: as the caller promises.
    (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) }.to_string_lossy().into_owned())
}

impl Live {
    /// Clears the error of a query that failed, and notes whether a lost context was the cause.
    fn take_error(&self) {
        // SAFETY: `glGetError` has no preconditions.
        if matches!(unsafe { (self.get_error)() }, glow::CONTEXT_LOST | CONTEXT_LOST_WEBGL) {
            self.lost.set(true);
        }
    }

    fn indexed_extensions(&self) -> Option<Vec<String>> {
        let get = self.get_string_at?;
        let count = self.integer(glow::NUM_EXTENSIONS, None)?.clamp(0, MAX_EXTENSIONS) as u32;
        // SAFETY: `glGetStringi` returns null or a C string.
        Some((0..count).filter_map(|index| unsafe { text(get(glow::EXTENSIONS, index)) }).collect())
    }

    fn listed_extensions(&self) -> Vec<String> {
        let Some(list) = self.string(glow::EXTENSIONS) else {
            self.take_error();
            return Vec::new();
        };
        list.split_whitespace().map(str::to_owned).collect()
    }
}

impl Queries for Live {
    fn string(&self, name: u32) -> Option<String> {
        // SAFETY: `glGetString` returns null or a C string.
        unsafe { text((self.get_string)(name)) }
    }

    fn integer(&self, name: u32, index: Option<u32>) -> Option<i64> {
        let mut value = UNWRITTEN;
        // SAFETY: the probe asks only for names that have one value.
        unsafe {
            match index {
                None => (self.get_integer)(name, &mut value),
                Some(index) => self.get_integer_at?(name, index, &mut value),
            }
        }
        if value == UNWRITTEN {
            // The driver refused a query that it should know, so the error is ours to clear.
            self.take_error();
            return None;
        }
        Some(value.into())
    }

    fn extensions(&self, version: Version) -> Vec<String> {
        let indexed = version.major >= if version.api == Api::WebGl { 2 } else { 3 };
        indexed.then(|| self.indexed_extensions()).flatten().unwrap_or_else(|| self.listed_extensions())
    }

    fn fragment_highp(&self) -> bool {
        let Some(get) = self.get_precision else { return false };
        let (mut range, mut precision) = ([0; 2], 0);
        // SAFETY: the call writes two numbers for the range and one for the precision.
        unsafe { get(glow::FRAGMENT_SHADER, glow::HIGH_FLOAT, range.as_mut_ptr(), &mut precision) };
        precision != 0
    }

    fn is_lost(&self) -> bool {
        self.take_error();
        self.lost.get()
    }
}
