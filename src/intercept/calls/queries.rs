//! `glGet*`: the version, the extensions and the limits that the app is shown, and the state that polyfills hold.

use super::{blend, blocks, compute, es31, patches, state};
use crate::Feature;
use crate::caps::Limit;
use crate::glsl::limits;
use crate::intercept::context::advertised::lasting;
use crate::intercept::context::current::revalidate_context;
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::arguments::{answer, text};
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::{DRAWS, LIMITS};

handlers! {
    (cx, next, forward)

    [glGetString] (name,), revalidate_context() => {
        let own = forward();
        (!own.is_null()).then(|| string(cx, name, &text(own.cast()))).flatten().map_or(own, |it| lasting(&it).as_ptr().cast())
    };
    [glGetStringi] (name, index), name == glow::EXTENSIONS => match cx.advertised.extensions.as_ref().map(|all| all.get(index as usize)) {
        None => forward(),
        Some(Some(extension)) => extension.as_ptr().cast(),
        Some(None) => { cx.raise(Invalid::Value); std::ptr::null() }
    };
    [glGetIntegerv] (name, value), may_differ(name) && (name != glow::NUM_EXTENSIONS || revalidate_context())
        => if !patches::get(cx, name, value, |it| it.round() as i32) {
        answer(value, integer(cx, name, None).map(saturate), forward)
    };
    [glGetInteger64v] (name, value), may_differ(name) => if !patches::get(cx, name, value, |it| it.round() as i64) {
        answer(value, integer(cx, name, None), forward)
    };
    [glGetFloatv] (name, value), may_differ(name) => if !patches::get(cx, name, value, |it| it) {
        answer(value, integer(cx, name, None).map(|it| it as f32), forward)
    };
    [glGetDoublev] (name, value), may_differ(name) => if !patches::get(cx, name, value, f64::from) {
        answer(value, integer(cx, name, None).map(|it| it as f64), forward)
    };
    [glGetBooleanv] (name, value), may_differ(name) => if !patches::get(cx, name, value, |it| (it != 0.0).into()) {
        answer(value, integer(cx, name, None).map(|it| (it != 0).into()), forward)
    };
    [glGetBooleani_v] (name, index, value), LIMITS => {
        let own = blocks::integer(cx, name, Some(index)).or_else(|| compute::integer(cx, name, index));
        match own.or_else(|| integer(cx, name, Some(index)).map(Some)) {
            Some(own) => answer(value, own.map(|it| (it != 0).into()), || ()),
            None if cx.advertised.is_es_31 => answer(value, Some((raw::value(|it| raw::glGetIntegeri_v(name, index, it)) != 0).into()), || ()),
            None => forward(),
        }
    };
    supplied [glGetIntegeri_v glGetInteger64i_v] (name, index, value), (DRAWS | LIMITS).is_up() || blocks::may_hold(name) || compute::may_hold(name) => {
        let narrow = |it: i64| if This::NAME == "glGetIntegeri_v" { saturate(it) as _ } else { it as _ };
        match blocks::integer(cx, name, Some(index)).or_else(|| compute::integer(cx, name, index)) {
            Some(own) => answer(value, own.map(narrow), || ()),
            None => answer(value, integer(cx, name, Some(index)).map(narrow), forward),
        }
    };
}

const MAX_VIEWS_OVR: u32 = 0x9631;
const FRAGMENT_SHADER_FRAMEBUFFER_FETCH_MRT_ARM: u32 = 0x8F66;
const FRAGMENT_SHADER_DISCARDS_SAMPLES_EXT: u32 = 0x8A52;

fn saturate(value: i64) -> i32 {
    value.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

/// Whether [`integer`] may have an answer for `name`.
#[inline(always)]
fn may_differ(name: u32) -> bool {
    use glow::*;
    LIMITS.is_up()
        || DRAWS.is_up()
            && (blend::FACTOR_NAMES.contains(&name)
                || matches!(name, BLEND_EQUATION_RGB | BLEND_EQUATION_ALPHA))
        || state::may_hold(name)
        || blocks::may_hold(name)
        || matches!(name, MAX_SUBROUTINES | MAX_SUBROUTINE_UNIFORM_LOCATIONS)
        || matches!(name, MAX_CULL_DISTANCES | MAX_COMBINED_CLIP_AND_CULL_DISTANCES)
        || matches!(
            name,
            NUM_EXTENSIONS
                | MAX_DUAL_SOURCE_DRAW_BUFFERS
                | MAX_UNIFORM_LOCATIONS
                | MAX_COMBINED_TEXTURE_IMAGE_UNITS
        )
        || matches!(
            name,
            MAX_VIEWS_OVR | FRAGMENT_SHADER_FRAMEBUFFER_FETCH_MRT_ARM | FRAGMENT_SHADER_DISCARDS_SAMPLES_EXT
        )
}

/// The capabilities whose version this layer reports.
fn reported(cx: &Context) -> &crate::Caps {
    if cx.advertised.is_es_31 { &cx.advertised.caps } else { cx.caps() }
}

/// `glGetString`, where the driver's answer `own` would be wrong.
fn string(cx: &Context, name: u32, own: &str) -> Option<String> {
    let (glsl, is_held) = (reported(cx).glsl(), reported(cx).version() != cx.probed.version());
    match name {
        // Old programs copy the start of the list to a fixed buffer, so its order matters.
        glow::EXTENSIONS if cx.advertised.extensions.is_some() => {
            let (shown, drivers) = (cx.advertised.caps.extension_names(), cx.probed.extension_names());
            let kept = own.split_whitespace().filter(|name| shown.contains(*name));
            Some(
                kept.chain(shown.difference(drivers).map(String::as_str))
                    .flat_map(|name| [name, " "])
                    .collect(),
            )
        }
        glow::VERSION if is_held => {
            let [real, held] =
                [cx.probed.version(), glsl.context()].map(|it| format!("{}.{}", it.major, it.minor));
            Some(own.replacen(&real, &held, 1))
        }
        glow::SHADING_LANGUAGE_VERSION if is_held => Some(format!(
            "{}{}.{:02}",
            if glsl.es { "OpenGL ES GLSL ES " } else { "" },
            glsl.number / 100,
            glsl.number % 100
        )),
        _ => None,
    }
}

/// A query of one value, where the driver's answer would be wrong.
fn integer(cx: &Context, name: u32, index: Option<u32>) -> Option<i64> {
    let (caps, shown) = (cx.caps(), &cx.advertised);
    let supplied = |feature, value| (shown.caps.has(feature) && cx.polyfills(feature)).then_some(value);
    let has_numbers = cx.probed.version().major >= 3;
    let held =
        (has_numbers && reported(cx).version() != cx.probed.version()).then(|| reported(cx).glsl().context());
    let own = match name {
        _ if blend::FACTOR_NAMES.contains(&name) => blend::factor(cx, name, index),
        glow::BLEND_EQUATION_RGB | glow::BLEND_EQUATION_ALPHA if index.is_none_or(|it| it == 0) => {
            blend::held_equation(cx).map(i64::from)
        }
        _ if index.is_some() => None,
        _ if blocks::may_hold(name) => blocks::integer(cx, name, None).flatten(),
        glow::NUM_EXTENSIONS => shown.extensions.as_ref().filter(|_| has_numbers).map(|all| all.len() as i64),
        glow::MAX_SUBROUTINES => supplied(Feature::Subroutines, limits::SUBROUTINES as i64),
        glow::MAX_SUBROUTINE_UNIFORM_LOCATIONS => {
            supplied(Feature::Subroutines, limits::SUBROUTINE_LOCATIONS as i64)
        }
        glow::MAX_CULL_DISTANCES => supplied(Feature::CullDistance, caps.limit(Limit::MaxCullDistances)),
        glow::MAX_COMBINED_CLIP_AND_CULL_DISTANCES => {
            supplied(Feature::CullDistance, caps.limit(Limit::MaxCombinedClipAndCullDistances))
        }
        glow::MAJOR_VERSION => held.map(|version| version.major.into()),
        glow::MINOR_VERSION => held.map(|version| version.minor.into()),
        glow::MAX_DUAL_SOURCE_DRAW_BUFFERS => {
            supplied(Feature::DualSource, caps.limit(Limit::MaxDualSourceDrawBuffers))
        }
        MAX_VIEWS_OVR => supplied(Feature::Multiview, caps.limit(Limit::MaxViews)),
        glow::MAX_UNIFORM_LOCATIONS => supplied(Feature::UniformLocations, 1024),
        glow::MAX_COMBINED_TEXTURE_IMAGE_UNITS => shown.texture_units(caps),
        FRAGMENT_SHADER_FRAMEBUFFER_FETCH_MRT_ARM => supplied(Feature::FramebufferFetchArm, 1),
        FRAGMENT_SHADER_DISCARDS_SAMPLES_EXT if !caps.has(Feature::FramebufferFetchNonCoherent) => {
            supplied(Feature::FramebufferFetch, 0)
        }
        _ => state::is_enabled(cx, name).map(i64::from),
    };
    own.or_else(|| es31::integer(cx, name, index)).or_else(|| shown.limits.get(&(name, index)).copied())
}
