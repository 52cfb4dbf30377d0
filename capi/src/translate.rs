use crate::{Result, attempt, c_string, free, glfit_caps, slice, text};
use glfit::{Diagnostics, Options, Source, Stage, translate};
use std::ffi::{CString, c_char, c_void};
use std::ptr;

/// A source's language.
#[repr(C)]
pub enum glfit_language {
    GLFIT_LANGUAGE_GLSL,
    GLFIT_LANGUAGE_WGSL,
    GLFIT_LANGUAGE_SPIRV,
}

/// A programmable stage.
#[repr(C)]
pub enum glfit_stage {
    GLFIT_STAGE_VERTEX,
    GLFIT_STAGE_TESS_CONTROL,
    GLFIT_STAGE_TESS_EVALUATION,
    GLFIT_STAGE_GEOMETRY,
    GLFIT_STAGE_FRAGMENT,
    GLFIT_STAGE_COMPUTE,
}

/// One shader or module of a program. Fields that are left zero have their defaults.
#[repr(C)]
pub struct glfit_source {
    /// A glfit_language.
    pub language: u32,
    /// A glfit_stage, for GLSL.
    pub stage: u32,
    /// The text, or the bytes of a SPIR-V module.
    pub code: *const c_void,
    /// The bytes in `code`, or 0 for text that ends with a NUL.
    pub size: usize,
    /// What diagnostics call it, or NULL.
    pub name: *const c_char,
}

/// Options for one program. Fields that are left zero have their defaults.
#[repr(C)]
pub struct glfit_options {
    /// Macros for each GLSL source, as "NAME" or "NAME=VALUE".
    pub defines: *const *const c_char,
    pub define_count: usize,
    /// The number of views, for a shader that reads its view index but declares no count.
    pub views: u32,
    /// Refuse what the specification refuses, rather than accept it with a warning.
    pub strict: bool,
    /// Keep the whole interface, for a program that may be combined with others in a pipeline.
    pub separable: bool,
}

/// A program, fitted to a target.
pub struct glfit_translation {
    shaders: Vec<(Stage, CString)>,
    warnings: CString,
    json: CString,
}

impl glfit_source {
    /// # Safety
    ///
    /// The pointers must be as the fields' documentation says.
    unsafe fn read(&self) -> Result<Source<'_>> {
        use glfit_language::*;
        if self.code.is_null() {
            return Err("a source's `code` is NULL".into());
        }
        // SAFETY: the caller's promise.
        let (bytes, name) = unsafe { (slice(self.code.cast::<u8>(), self.size), text(self.name)) };
        // SAFETY: the caller's promise.
        let whole = || unsafe { text(self.code.cast()) }.unwrap_or_default();
        let text = || if bytes.is_empty() { whole() } else { encoding_rs::UTF_8.decode(bytes).0 };
        let source = match self.language {
            it if it == GLFIT_LANGUAGE_GLSL as u32 => {
                let stage =
                    Stage::ALL.get(self.stage as usize).ok_or("a source's `stage` is no glfit_stage")?;
                Source::glsl(*stage, text())
            }
            it if it == GLFIT_LANGUAGE_WGSL as u32 => Source::wgsl(text()),
            it if it == GLFIT_LANGUAGE_SPIRV as u32 => Source::spirv(bytes),
            _ => return Err("a source's `language` is no glfit_language".into()),
        };
        Ok(name.into_iter().fold(source, Source::named))
    }
}

impl glfit_options {
    /// # Safety
    ///
    /// The pointers must be as the fields' documentation says.
    unsafe fn read(&self) -> Options {
        let define = |define: &*const c_char| {
            // SAFETY: the caller's promise.
            let define = unsafe { text(*define) }?;
            let (name, value) = define.split_once('=').unwrap_or((&define, "1"));
            Some((name.to_owned(), value.to_owned()))
        };
        let mut options = Options::default();
        // SAFETY: the caller's promise.
        options.defines.extend(unsafe { slice(self.defines, self.define_count) }.iter().filter_map(define));
        options.views = Some(self.views).filter(|views| *views != 0);
        options.strict = self.strict;
        options.separable = self.separable;
        options
    }
}

/// Translates the `count` sources of one program for `caps`. It makes no GL call, so any thread may call
/// it. `options` may be NULL. If the program is refused, glfit_error() has the diagnostics.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glfit_translate(
    caps: Option<&glfit_caps>,
    sources: *const glfit_source,
    count: usize,
    options: Option<&glfit_options>,
) -> *mut glfit_translation {
    attempt(|| {
        // SAFETY: the caller gives valid structures.
        let (sources, options) = unsafe {
            let sources: Result<Vec<_>> = slice(sources, count).iter().map(|source| source.read()).collect();
            (sources?, options.map(|options| options.read()).unwrap_or_default())
        };
        let translation = translate(&sources, &caps.ok_or("`caps` is NULL")?.caps, &options)?;
        Ok(Box::into_raw(Box::new(glfit_translation {
            shaders: translation
                .shaders
                .iter()
                .map(|shader| (shader.stage, c_string(&shader.text)))
                .collect(),
            json: c_string(&serde_json::to_string(&translation)?),
            warnings: c_string(&Diagnostics(translation.warnings).to_string()),
        })))
    })
}

/// The GLSL for a glfit_stage, or NULL if the program has no such stage.
#[unsafe(no_mangle)]
pub extern "C" fn glfit_translation_shader(
    translation: Option<&glfit_translation>,
    stage: u32,
) -> *const c_char {
    let mut shaders = translation.iter().flat_map(|translation| &translation.shaders);
    shaders.find(|(own, _)| *own as u32 == stage).map_or(ptr::null(), |(_, text)| text.as_ptr())
}

/// What was accepted although the specification refuses it. The text is empty if nothing was.
#[unsafe(no_mangle)]
pub extern "C" fn glfit_translation_warnings(translation: Option<&glfit_translation>) -> *const c_char {
    translation.map_or(ptr::null(), |translation| translation.warnings.as_ptr())
}

/// The shaders, the reflection and the plan, in JSON. The plan says what must be done at link time and at
/// each draw; the wrapped loader does all that for its own programs.
#[unsafe(no_mangle)]
pub extern "C" fn glfit_translation_json(translation: Option<&glfit_translation>) -> *const c_char {
    translation.map_or(ptr::null(), |translation| translation.json.as_ptr())
}

/// Frees `translation`, which may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glfit_translation_free(translation: *mut glfit_translation) {
    // SAFETY: the caller gives up what `glfit_translate` made.
    unsafe { free(translation) }
}
