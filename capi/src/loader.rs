use crate::{Result, attempt, c_string, caps::hidden_items, text};
use glfit::intercept::{self, Settings};
use log::{LevelFilter, Log, Metadata, Record};
use std::ffi::{CStr, c_char, c_void};
use std::sync::{Mutex, PoisonError, RwLock};

/// Any function, to be cast to its own type.
pub type glfit_function = Option<unsafe extern "C" fn()>;

/// A `GetProcAddress`: it gives the GL function with a name, or NULL.
pub type glfit_loader = Option<unsafe extern "C" fn(name: *const c_char) -> glfit_function>;

/// How much a line of the log matters.
#[repr(C)]
pub enum glfit_log_level {
    /// A fault in glfit.
    GLFIT_LOG_ERROR = 1,
    /// A refusal, with its cause.
    GLFIT_LOG_WARNING,
    /// What was translated or polyfilled, and why.
    GLFIT_LOG_INFO,
}

/// Takes a line of the log, on the thread of the GL call. It must make no GL call itself.
pub type glfit_log =
    Option<unsafe extern "C" fn(level: glfit_log_level, line: *const c_char, user: *mut c_void)>;

/// How the wrapped loader treats contexts. Fields that are left zero have their defaults.
#[repr(C)]
pub struct glfit_settings {
    /// The version to hold contexts to, such as "gles3.0-bare", or the text of a device's profile.
    pub context: *const c_char,
    /// Features, polyfills or extensions to hide, with commas between them.
    pub without: *const c_char,
    /// The text of a profile from `glfit probe --verify --json`, whose driver faults are avoided.
    pub verified: *const c_char,
    /// A folder for each program's shaders, as written and as translated.
    pub dump: *const c_char,
    /// A folder in which to keep linked programs, so that the next run loads them.
    pub cache: *const c_char,
    /// Promises that no draw's primitives overlap, which makes polyfilled blending and fetch much faster.
    pub no_overlap: bool,
    /// Translates the programs that the driver would take as written, too.
    pub translate_all: bool,
    /// Tells the current context, where that isn't one of EGL, GLX, WGL or CGL.
    /// It is called on any thread, and must never give one address for contexts on two threads.
    pub current_context: Option<unsafe extern "C" fn() -> *const c_void>,
    pub log: glfit_log,
    /// What `log` is given.
    pub log_user: *mut c_void,
}

/// The app's log function, and the address that it is given.
struct Logger(RwLock<(glfit_log, usize)>);

static LOGGER: Logger = Logger(RwLock::new((None, 0)));

impl Log for Logger {
    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn log(&self, record: &Record) {
        let (Some(log), user) = *self.0.read().unwrap_or_else(PoisonError::into_inner) else { return };
        let level = match record.level() {
            log::Level::Error => glfit_log_level::GLFIT_LOG_ERROR,
            log::Level::Warn => glfit_log_level::GLFIT_LOG_WARNING,
            _ => glfit_log_level::GLFIT_LOG_INFO,
        };
        // SAFETY: the app gave this function and this address for it.
        unsafe { log(level, c_string(&record.args().to_string()).as_ptr(), user as *mut c_void) }
    }

    fn flush(&self) {}
}

type Loader = Box<dyn FnMut(&CStr) -> *const c_void + Send>;

static WRAPPED: Mutex<Option<Loader>> = Mutex::new(None);

/// # Safety
///
/// `loader` must be null, or take any C string for as long as the result is used.
pub(crate) unsafe fn adapt(loader: glfit_loader) -> Result<impl FnMut(&CStr) -> *const c_void> {
    let loader = loader.ok_or("the loader is NULL")?;
    // SAFETY: the caller's promise.
    Ok(move |name: &CStr| unsafe { loader(name.as_ptr()) }.map_or(std::ptr::null(), |it| it as *const c_void))
}

unsafe extern "C" fn load_wrapped(name: *const c_char) -> glfit_function {
    attempt(|| {
        let mut loader = WRAPPED.lock().unwrap_or_else(PoisonError::into_inner);
        let loader = loader.as_mut().filter(|_| !name.is_null()).ok_or("the name is NULL")?;
        // SAFETY: the caller gives a C string, and a loader gives null or a function.
        Ok(unsafe { std::mem::transmute::<*const c_void, glfit_function>(loader(CStr::from_ptr(name))) })
    })
}

/// Wraps a loader. Through the result, shaders may be in any GLSL dialect, and each context lists the
/// extensions that glfit polyfills for it. With glad: `gladLoadGL(glfit_wrap(glfwGetProcAddress))`.
///
/// All the process's contexts must come from one GL library.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glfit_wrap(loader: glfit_loader) -> glfit_loader {
    attempt(|| {
        // Wrapping the wrapped loader would make it ask itself.
        if loader.is_none_or(|loader| loader as *const () != load_wrapped as *const ()) {
            // SAFETY: the caller gives a GL loader.
            let wrapped = Box::new(unsafe { intercept::wrap(adapt(loader)?) });
            *WRAPPED.lock().unwrap_or_else(PoisonError::into_inner) = Some(wrapped);
        }
        Ok(Some(load_wrapped as _))
    })
}

/// Sets how contexts are treated. Those that have already been used through the wrapped loader keep
/// their settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glfit_configure(settings: Option<&glfit_settings>) -> bool {
    attempt(|| {
        let given = settings.ok_or("`settings` is NULL")?;
        // SAFETY: the caller gives C strings.
        let [context, without, verified, dump, cache] =
            [given.context, given.without, given.verified, given.dump, given.cache]
                .map(|it| unsafe { text(it) });
        let mut settings = Settings::default();
        match context {
            Some(json) if json.contains('{') => settings.device = Some(glfit::Caps::from_json(&json)?),
            name => settings.context = name.map(|name| name.parse()).transpose()?,
        }
        settings.without = hidden_items(&without.unwrap_or_default())?;
        settings.dump = dump.map(|folder| folder.into_owned().into());
        settings.cache = cache.map(|folder| folder.into_owned().into());
        settings.verified = verified.map(|json| glfit::Caps::from_json(&json)).transpose()?;
        settings.no_overlap = given.no_overlap;
        settings.translate_all = given.translate_all;
        // SAFETY: the header asks as much of the function.
        settings.current_context =
            given.current_context.map(|it| unsafe { intercept::CurrentContext::new(it) });
        change_settings(|old| {
            *old = Settings::with(settings, |new| {
                (new.provide, new.unlist) = (old.provide.clone(), old.unlist.clone())
            })
        });
        *LOGGER.0.write().unwrap_or_else(PoisonError::into_inner) = (given.log, given.log_user as usize);
        _ = log::set_logger(&LOGGER);
        log::set_max_level(if given.log.is_some() { LevelFilter::Info } else { LevelFilter::Off });
        Ok(true)
    })
}

/// Chooses the version and the extensions that contexts list. Both lists have commas between their items.
///
/// `provide` has those to list where only polyfills supply them: "extensions" for all, which is the default and what
/// NULL means, or their names, or "" for none. It may also name a version, such as "gl3.3", which lesser contexts are then
/// shown as; that must be set before any function is loaded. `unlist` has those that are never listed, and may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glfit_provide(provide: *const c_char, unlist: *const c_char) -> bool {
    attempt(|| {
        // SAFETY: the caller gives C strings.
        let [provide, unlist] = [provide, unlist].map(|it| unsafe { text(it) });
        let items = |list: &str| {
            Vec::from_iter(list.split(',').map(str::trim).filter(|it| !it.is_empty()).map(String::from))
        };
        let provide = items(provide.as_deref().unwrap_or("extensions"))
            .iter()
            .map(|it| it.parse())
            .collect::<std::result::Result<_, _>>()?;
        change_settings(|settings| {
            (settings.provide, settings.unlist) = (provide, items(&unlist.unwrap_or_default()))
        });
        Ok(true)
    })
}

fn change_settings(change: impl FnOnce(&mut Settings)) {
    static SETTINGS: Mutex<Option<Settings>> = Mutex::new(None);
    let mut settings = SETTINGS.lock().unwrap_or_else(PoisonError::into_inner);
    change(settings.get_or_insert_default());
    intercept::configure(settings.clone().unwrap_or_default());
}

/// Frees what glfit keeps for a context that has been destroyed: an EGLContext, a GLXContext and so on.
/// Otherwise that stays until another context gets its address.
#[unsafe(no_mangle)]
pub extern "C" fn glfit_forget_context(context: *const c_void) {
    intercept::forget_context(context);
}
