//! Finds the [`Context`] that is current on the calling thread.
//!
//! The window system tells contexts apart by address. It doesn't tell when one is destroyed, and the
//! next may get the same address; so the calls with which an app begins on a context, such as
//! `glGetString` and `glCreateShader`, check that it is still the one that it knows: see [`revalidate_context`].

use super::Context;
use super::provision::Request;
use crate::intercept::entry::{lock, raw};
use crate::intercept::settings;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::mem::transmute;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once};

/// Each window system's libraries, and the function that tells its current context.
#[cfg(not(any(windows, target_vendor = "apple")))]
const SYSTEMS: [(&[&str], &str); 2] = [
    (&["libGLX.so.0", "libGL.so.1"], "glXGetCurrentContext"),
    (&["libEGL.so.1", "libEGL.so"], "eglGetCurrentContext"),
];
#[cfg(windows)]
const SYSTEMS: [(&[&str], &str); 2] =
    [(&["libEGL.dll"], "eglGetCurrentContext"), (&["opengl32.dll"], "wglGetCurrentContext")];
#[cfg(target_vendor = "apple")]
const SYSTEMS: [(&[&str], &str); 2] = [
    (&["libEGL.dylib"], "eglGetCurrentContext"),
    (&["/System/Library/Frameworks/OpenGL.framework/OpenGL"], "CGLGetCurrentContext"),
];

/// The functions of [`SYSTEMS`], once their libraries are in the process.
static FOUND: [AtomicPtr<c_void>; 2] = [const { AtomicPtr::new(ptr::null_mut()) }; 2];

static CONTEXTS: Mutex<BTreeMap<usize, Arc<Context>>> = Mutex::new(BTreeMap::new());

/// What the app asked for when it made each context, where that is known.
static REQUESTS: Mutex<BTreeMap<usize, Request>> = Mutex::new(BTreeMap::new());

thread_local! {
    /// The context that this thread used last, and its address.
    static LAST: RefCell<Option<(usize, Arc<Context>)>> = const { RefCell::new(None) };
    /// While a handler runs, its context's address. No handler changes the context, and GLVND makes a system call each time
    /// that it is asked which is current.
    static ENTERED: Cell<Option<usize>> = const { Cell::new(None) };
    /// GLX's current context, while the settings promise that each call which changes that is seen. EGL's isn't kept, since
    /// `eglReleaseThread` changes it too.
    static OF_GLX: Cell<Option<usize>> = const { Cell::new(None) };
}

/// A function of a library that the process has already loaded, which then stays loaded.
fn find_function(library: &str, name: &str) -> Option<*mut c_void> {
    // SAFETY: the library is loaded already, so no initialiser runs.
    #[cfg(unix)]
    let library =
        unsafe { libloading::os::unix::Library::open(Some(library), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
    #[cfg(windows)]
    let library = libloading::os::windows::Library::open_already_loaded(library);
    let library = std::mem::ManuallyDrop::new(library.ok()?);
    // SAFETY: the symbol is taken only as an address.
    unsafe { library.get::<*mut c_void>(name.as_bytes()) }.ok().map(|symbol| *symbol)
}

/// A function of EGL or GLX, if the process has loaded that.
pub(super) fn window_system_function(name: &str) -> Option<usize> {
    SYSTEMS.iter().flat_map(|it| it.0).find_map(|library| find_function(library, name)).map(|it| it as usize)
}

fn address_by_known_functions() -> Option<usize> {
    if let Some(given) = settings::current_context() {
        // SAFETY: `CurrentContext::new` vouches for it.
        let address = unsafe { given() };
        return (!address.is_null()).then_some(address as usize);
    }
    OF_GLX.set(None);
    let functions = FOUND.iter().map(|function| function.load(Relaxed)).zip(SYSTEMS);
    functions.filter(|it| !it.0.is_null()).find_map(|(function, (_, name))| {
        type Function = unsafe extern "system" fn() -> usize;
        // SAFETY: each function of `SYSTEMS` has this type, and no precondition.
        let address = Some(unsafe { transmute::<*mut c_void, Function>(function)() }).filter(|it| *it != 0);
        OF_GLX.set(address.filter(|_| name.starts_with("glX") && settings::wraps_window_system()));
        address
    })
}

/// Follows a call that makes another context current on this thread, or none.
pub fn note_switch() {
    OF_GLX.set(None);
}

/// The current context's address.
fn address() -> Option<usize> {
    address_by_known_functions().or_else(|| {
        for (found, (libraries, name)) in FOUND.iter().zip(SYSTEMS).filter(|it| it.0.load(Relaxed).is_null())
        {
            if let Some(function) = libraries.iter().find_map(|library| find_function(library, name)) {
                found.store(function, Relaxed);
            }
        }
        address_by_known_functions()
    })
}

/// The current context, unless there is none or it has no shaders. The caller must put [`ENTERED`] back.
fn enter() -> Option<Arc<Context>> {
    let address = ENTERED.get().or(OF_GLX.get()).or_else(address)?;
    ENTERED.set(Some(address));
    // An app may call GL while its thread's variables are being destroyed.
    let last = LAST.try_with(|last| last.borrow().clone()).ok().flatten();
    if let Some((_, context)) = last.filter(|(known, context)| *known == address && !context.is_retired()) {
        return Some(context);
    }
    let mut contexts = lock(&CONTEXTS);
    let context = match contexts.get(&address) {
        Some(context) => context.clone(),
        None => {
            let request = request_for(address as *const c_void);
            crate::translate::with_stack(|| Context::new(request).map(Arc::new))?
        }
    };
    contexts.insert(address, context.clone());
    _ = LAST.try_with(|last| last.replace(Some((address, context.clone()))));
    Some(context)
}

/// Runs `work`, unless it panics: a panic must not reach the app.
pub fn guarded<R>(work: impl FnOnce() -> R) -> Option<R> {
    let result = catch_unwind(AssertUnwindSafe(work));
    result.inspect_err(|_| log::error!("glfit has a fault, and left a call to the driver")).ok()
}

/// Runs `work` on the current context, if there is one that glfit can use.
#[inline(never)]
pub fn with_context(work: &mut dyn FnMut(&Context)) {
    let outer = ENTERED.get();
    guarded(|| enter().map(|context| work(&context)));
    ENTERED.set(outer);
}

/// The gate of the calls with which an app begins on a context. It is always open, and first forgets
/// any earlier context that had the current one's address.
pub fn revalidate_context() -> bool {
    static WARNING: Once = Once::new();
    guarded(|| match address() {
        Some(address) => {
            let known = lock(&CONTEXTS).get(&address).cloned();
            if known.is_some_and(|context| !context.is_the_current_one()) {
                retire(address);
            }
        }
        None if raw::version().is_some() => WARNING.call_once(|| {
            log::warn!("the context isn't one of EGL, GLX, WGL or CGL, so glfit leaves it alone")
        }),
        None => {}
    });
    true
}

fn retire(address: usize) {
    if let Some(context) = lock(&CONTEXTS).remove(&address) {
        context.retire();
    }
}

/// Frees what glfit keeps for a context that has been destroyed: an `EGLContext`, a `GLXContext` and
/// so on. Otherwise that stays until another context gets its address.
pub fn forget_context(context: *const c_void) {
    let last = LAST.try_with(|last| {
        last.borrow().as_ref().is_some_and(|it| it.0 == context as usize && !it.1.is_retired())
    });
    let holders = lock(&CONTEXTS).get(&(context as usize)).map_or(0, Arc::strong_count);
    // A context lives on for as long as it is current, which it may be on any thread that has used it last.
    if address() != Some(context as usize) && holders <= 1 + usize::from(last.unwrap_or_default()) {
        retire(context as usize);
    }
}

/// Notes that the window system has just made `context`, so that any earlier one at its address has gone.
#[doc(hidden)]
pub fn context_was_created(context: *const c_void, request: Request) {
    retire(context as usize);
    lock(&REQUESTS).insert(context as usize, request);
}

/// What [`context_was_created`] was told.
#[doc(hidden)]
pub fn request_for(context: *const c_void) -> Option<Request> {
    lock(&REQUESTS).get(&(context as usize)).copied()
}
