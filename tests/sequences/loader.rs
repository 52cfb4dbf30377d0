//! Calls GL by name, on the driver or through the wrapped loader.

use glfit::intercept::{Settings, configure, wrap};
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// Makes GL or EGL calls: `gl!(glFinish(); glEnable(BLEND))`, or `gl!(glGetError() -> u32)`.
///
/// The arguments' types make the signature, so a float must be an `f32`, and an offset or a size a `usize`.
macro_rules! gl {
    (@infer $argument:expr) => { _ };
    ([$name:expr]($($argument:expr),*) $(-> $result:ty)?) => {{
        let address = $crate::loader::address($name);
        #[allow(unused_unsafe)]
        unsafe {
            let function: unsafe extern "system" fn($(gl!(@infer $argument)),*) $(-> $result)? =
                std::mem::transmute_copy(&address);
            function($($argument),*)
        }
    }};
    ($name:ident($($argument:expr),*) -> $result:ty) => { gl!([stringify!($name)]($($argument),*) -> $result) };
    ($($name:ident($($argument:expr),*));+ $(;)?) => {{ $(gl!([stringify!($name)]($($argument),*));)+ }};
}

type GetProcAddress = unsafe extern "system" fn(*const c_char) -> *const c_void;
type Loader = Box<dyn FnMut(&CStr) -> *const c_void>;

static IS_WRAPPED: AtomicBool = AtomicBool::new(false);

fn driver(name: &CStr) -> *const c_void {
    static EGL: LazyLock<(GetProcAddress, libloading::Library)> = LazyLock::new(|| unsafe {
        // Mesa 22 gives a deleted object's name out again only if asked to. Every other test waits for its turn.
        std::env::set_var("force_gl_names_reuse", "true");
        // With llvmpipe's own threads, these sequences at times corrupt the heap on a busy machine.
        std::env::set_var("LP_NUM_THREADS", "0");
        let library = libloading::Library::new("libEGL.so.1").unwrap();
        (*library.get(b"eglGetProcAddress").unwrap(), library)
    });
    unsafe { EGL.0(name.as_ptr()) }
}

/// EGL is always the driver's: an app that wraps its loader doesn't tell glfit of contexts and surfaces.
pub fn address(name: &str) -> *const c_void {
    thread_local!(static WRAPPED: RefCell<Loader> = RefCell::new(Box::new(unsafe { wrap(driver) })));
    let c_name = CString::new(name).unwrap();
    let address = match is_wrapped() && name.starts_with("gl") {
        true => WRAPPED.with_borrow_mut(|loader| loader(&c_name)),
        false => driver(&c_name),
    };
    assert!(!address.is_null(), "there is no {name}");
    address
}

pub fn is_wrapped() -> bool {
    IS_WRAPPED.load(Relaxed)
}

/// Settings that hide the words of `without`.
pub fn hiding(without: &str) -> Settings {
    Settings::default()
        .with(|it| it.without = without.split_whitespace().map(|it| it.parse().unwrap()).collect())
}

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        println!("glfit: {}", record.args());
    }

    fn flush(&self) {}
}

/// The settings belong to the process, so the tests take turns.
pub struct Turn(#[expect(dead_code, reason = "it is only held")] MutexGuard<'static, ()>);

impl Turn {
    pub fn take() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = Self(TURN.lock().unwrap_or_else(PoisonError::into_inner));
        _ = log::set_logger(&Logger);
        log::set_max_level(log::LevelFilter::Warn);
        turn
    }

    /// What `app` gives natively, and then through the wrapped loader.
    pub fn both<T>(&self, settings: &Settings, app: impl Fn() -> T) -> [T; 2] {
        configure(settings.clone());
        [false, true].map(|is_wrapped| {
            IS_WRAPPED.store(is_wrapped, Relaxed);
            app()
        })
    }
}
