use crate::{Result, attempt, c_string, free, glfit_loader, text};
use glfit::caps::Hidden;
use glfit::{Caps, Feature, Rung};
use std::ffi::{CString, c_char};
use std::sync::OnceLock;

/// What a context can do.
pub struct glfit_caps {
    pub(crate) caps: Caps,
    json: OnceLock<CString>,
}

/// How a context has a feature.
#[repr(C)]
#[derive(Default)]
pub enum glfit_support {
    /// Not at all, or there is no such feature.
    #[default]
    GLFIT_SUPPORT_NONE,
    /// Through a polyfill.
    GLFIT_SUPPORT_POLYFILL,
    /// Through the driver.
    GLFIT_SUPPORT_NATIVE,
}

fn boxed(caps: Caps) -> *mut glfit_caps {
    Box::into_raw(Box::new(glfit_caps { caps, json: OnceLock::new() }))
}

/// The items of a list such as `multiview,GL_ARB_base_instance`.
pub(crate) fn hidden_items(list: &str) -> Result<Vec<Hidden>> {
    Ok(list
        .split(',')
        .filter(|item| !item.trim().is_empty())
        .map(str::parse)
        .collect::<std::result::Result<_, _>>()?)
}

/// Reads the context that is current on this thread, through the driver's own loader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glfit_probe(loader: glfit_loader) -> *mut glfit_caps {
    attempt(|| {
        // SAFETY: the caller gives a GL loader.
        Ok(boxed(unsafe { Caps::probe(crate::loader::adapt(loader)?) }?))
    })
}

/// A target that needs no context: a name such as "gl3.3", "gles3.0" or "webgl2".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glfit_caps_named(name: *const c_char) -> *mut glfit_caps {
    // SAFETY: the caller gives a C string.
    attempt(|| Ok(boxed(Caps::named(unsafe { text(name) }.ok_or("the name is NULL")?.parse()?))))
}

/// A saved profile: the text that glfit_caps_json() or `glfit probe --json` gave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glfit_caps_from_json(json: *const c_char) -> *mut glfit_caps {
    // SAFETY: the caller gives a C string.
    attempt(|| Ok(boxed(Caps::from_json(&unsafe { text(json) }.ok_or("the text is NULL")?)?)))
}

/// A copy of `caps` without some features, polyfills or extensions, listed with commas between them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glfit_caps_without(
    caps: Option<&glfit_caps>,
    list: *const c_char,
) -> *mut glfit_caps {
    attempt(|| {
        // SAFETY: the caller gives a C string.
        let hidden = hidden_items(&unsafe { text(list) }.unwrap_or_default())?;
        Ok(boxed(caps.ok_or("`caps` is NULL")?.caps.clone().without(&hidden)?))
    })
}

/// How `caps` has a feature, named as `glfit probe` names it: "multiview", "dual-source" and so on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glfit_caps_support(
    caps: Option<&glfit_caps>,
    feature: *const c_char,
) -> glfit_support {
    attempt(|| {
        // SAFETY: the caller gives a C string.
        let name = unsafe { text(feature) }.unwrap_or_default();
        let feature = Feature::from_name(&name).ok_or_else(|| format!("`{name}` is not a feature"))?;
        Ok(match caps.ok_or("`caps` is NULL")?.caps.rung(feature) {
            None => glfit_support::GLFIT_SUPPORT_NONE,
            Some(Rung::Polyfill(_)) => glfit_support::GLFIT_SUPPORT_POLYFILL,
            Some(_) => glfit_support::GLFIT_SUPPORT_NATIVE,
        })
    })
}

/// The version, extensions, limits and driver, as a profile in JSON.
#[unsafe(no_mangle)]
pub extern "C" fn glfit_caps_json(caps: Option<&glfit_caps>) -> *const c_char {
    attempt(|| {
        let glfit_caps { caps, json } = caps.ok_or("`caps` is NULL")?;
        let text = serde_json::to_string(caps)?;
        Ok(json.get_or_init(|| c_string(&text)).as_ptr())
    })
}

/// Frees `caps`, which may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glfit_caps_free(caps: *mut glfit_caps) {
    // SAFETY: the caller gives up what one of the functions above made.
    unsafe { free(caps) }
}
