//! Contexts on macOS, from CGL itself, which needs no window.
//!
//! glutin's contexts won't do: it makes them current on the main thread, which never answers while it
//! waits for a test's thread, and it always takes the highest profile. macOS has OpenGL 2.1 and a core
//! profile of up to 4.1, with no 3.0 and no OpenGL ES.

use crate::caps::ContextName;
use ::cgl::{
    CGLChoosePixelFormat, CGLContextObj, CGLCreateContext, CGLDestroyContext, CGLDestroyPixelFormat,
    CGLError, CGLErrorString, CGLGetCurrentContext, CGLSetCurrentContext, kCGLNoError,
    kCGLPFAAllowOfflineRenderers, kCGLPFAOpenGLProfile,
};
use libloading::Library;
use std::ffi::{CStr, c_void};
use std::path::PathBuf;
use std::ptr;
use std::sync::OnceLock;

pub const REMEDY: &str = "OpenGL is part of macOS; if this is a remote session, try from the desktop";

const FRAMEWORK: &str = "/System/Library/Frameworks/OpenGL.framework/OpenGL";

// The values of `kCGLPFAOpenGLProfile`.
const LEGACY: i32 = 0x1000;
const CORE_3_2: i32 = 0x3200;
const CORE_4_1: i32 = 0x4100;

/// The framework, which chooses the renderer itself.
#[derive(Clone)]
pub struct Display(&'static Library);

impl Display {
    pub fn node(&self) -> Option<PathBuf> {
        None
    }
}

pub fn displays() -> Result<Vec<Display>, String> {
    static LIBRARY: OnceLock<Result<Library, String>> = OnceLock::new();
    // SAFETY: the program links to the framework, so its initialisers have run already.
    let library =
        LIBRARY.get_or_init(|| unsafe { Library::new(FRAMEWORK) }.map_err(|error| error.to_string()));
    Ok(vec![Display(library.as_ref()?)])
}

fn check(error: CGLError) -> Result<(), String> {
    if error == kCGLNoError {
        return Ok(());
    }
    // SAFETY: CGL has a static string for every code.
    Err(unsafe { CStr::from_ptr(CGLErrorString(error)) }.to_string_lossy().into_owned())
}

/// The raw pointer keeps it on its thread.
pub struct Context {
    raw: CGLContextObj,
    display: Display,
}

impl Context {
    pub fn new(display: &Display, name: ContextName) -> Result<Self, String> {
        let profile = match name.glsl() {
            glsl if glsl.es => return Err("CGL has no OpenGL ES".to_owned()),
            glsl if glsl.number < 140 => LEGACY,
            glsl if glsl.number < 400 => CORE_3_2,
            _ => CORE_4_1,
        };
        let attributes = [kCGLPFAOpenGLProfile, profile, kCGLPFAAllowOfflineRenderers, 0];
        let (mut format, mut screens, mut raw) = (ptr::null_mut(), 0, ptr::null_mut());
        // SAFETY: the list ends with 0, and the results have room.
        check(unsafe { CGLChoosePixelFormat(attributes.as_ptr(), &mut format, &mut screens) })?;
        if format.is_null() {
            return Err("no renderer has the profile".to_owned());
        }
        // SAFETY: the format is live, and a context keeps its own reference to it.
        check(unsafe {
            let error = CGLCreateContext(format, ptr::null_mut(), &mut raw);
            CGLDestroyPixelFormat(format);
            error
        })?;
        let context = Self { raw, display: display.clone() };
        context.make_current()?;
        Ok(context)
    }

    pub fn make_current(&self) -> Result<(), String> {
        // SAFETY: the context is live, and no other thread has it.
        check(unsafe { CGLSetCurrentContext(self.raw) })
    }

    pub fn proc_address(&self, name: &CStr) -> *const c_void {
        // SAFETY: the symbol is taken only as an address, in a library that stays loaded.
        let symbol = unsafe { self.display.0.get::<*const c_void>(name.to_bytes_with_nul()) };
        symbol.map_or(ptr::null(), |symbol| *symbol)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: the context is live until the last call, and isn't current after it.
        unsafe {
            if CGLGetCurrentContext() == self.raw {
                CGLSetCurrentContext(ptr::null_mut());
            }
            CGLDestroyContext(self.raw);
        }
    }
}
