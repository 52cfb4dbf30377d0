//! The version, extensions and limits that the app is told of.

use super::provision::{Provision, Request};
use crate::caps::{Api, ContextName, Extension, GlslVersion, Hidden, Limit, Profile};
use crate::intercept::entry::{lock, promotions::PROMOTIONS};
use crate::intercept::settings::{Provided, SUPPLIED, SUPPLIED_BY_NAME, Settings};
use crate::{Caps, Feature, Polyfill};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::ffi::{CStr, CString};
use std::sync::Mutex;

/// A string for `glGetString`, which an app may keep for good. Equal ones are stored once.
pub fn lasting(text: &str) -> &'static CStr {
    static STRINGS: Mutex<BTreeSet<&CStr>> = Mutex::new(BTreeSet::new());
    let (text, mut strings) = (CString::new(text).unwrap_or_default(), lock(&STRINGS));
    let lasting = strings.get(&*text).copied().unwrap_or_else(|| Box::leak(text.into()));
    strings.insert(lasting);
    lasting
}

pub struct Advertised {
    /// What the app takes the context to have.
    pub caps: Caps,
    /// The version that it takes it for, if that is later than the driver's.
    pub provision: Option<Provision>,
    /// Whether it takes OpenGL ES 3.0 for 3.1. That needs no layer of its own, only the rows of `calls/es31`.
    pub is_es_31: bool,
    /// All that are listed, for `glGetStringi`. It is `None` while they are exactly the driver's.
    pub extensions: Option<Vec<&'static CStr>>,
    /// The known extensions of this API whose macros a shader must not see.
    pub unlisted: Vec<Extension>,
    /// The limits of the device that is being rehearsed, by their names and any index.
    pub limits: FxHashMap<(u32, Option<u32>), i64>,
    /// Whether the app may put a first instance in an indirect draw's commands.
    pub has_base_instance: bool,
}

impl Advertised {
    /// What glfit is to take the driver to have, and what the app is.
    pub fn with_driver_caps(probed: &Caps, settings: &Settings, request: Option<Request>) -> (Caps, Self) {
        let (mut held, device) = held_to_device(probed, settings);
        let names = settings.unlist.iter().map(|name| name.trim());
        let unlist =
            Vec::from_iter(names.map(|name| format!("GL_{}", name.strip_prefix("GL_").unwrap_or(name))));
        let unlisted = unlist.iter().cloned().map(Hidden::Extension);
        for hidden in settings
            .without
            .iter()
            .cloned()
            .chain(unlisted)
            .chain(settings.check_kernels.then_some(Hidden::Feature(Feature::Compute)))
        {
            if let (Hidden::Extension(_), Err(error)) = (&hidden, probed.check(&hidden)) {
                log::warn!("{error}");
            }
            held.hide_unchecked(&hidden);
        }
        let caps = settings.verified.iter().fold(held.clone(), Caps::avoiding);

        let provision = settings.provided_version().and_then(|it| Provision::new(it, &caps, request));
        let es_31 =
            settings.provided_version_of(Api::Gles).filter(|it| provision.is_none() && can_show(&caps, *it));
        let version =
            provision.as_ref().map(|it| (it.version, it.profile)).or(es_31.map(|it| (it, Profile::Es)));
        let glsl = version.map_or(caps.glsl(), |it| it.0.glsl());
        let is_unlisted = |name: &str| unlist.iter().any(|it| it == name || is_below(name, it));
        let own = match &provision {
            Some(provision) => {
                provision.extensions(&caps).into_iter().filter(|it| !is_unlisted(it)).collect()
            }
            None => caps.extension_names().clone(),
        };

        // An extension that was found broken stays listed if a polyfill takes over.
        let can_supply = |it: &Extension| can_supply(&caps, glsl, *it);
        let mended = held.extension_names().difference(caps.extension_names());
        let mended = mended.filter_map(|name| Extension::from_name(name)).filter(can_supply);
        let is_asked_for = |it: &Extension| settings.provide.iter().any(|item| provides(*item, *it));
        let wanted = SUPPLIED.iter().copied().filter(|it| is_asked_for(it) && can_supply(it));
        let is_expected = |it: &Extension| {
            let is_hidden = settings.without.contains(&Hidden::Extension(it.name().into()));
            let is_core = || it.features().all(|feature| caps.listing([]).has(feature));
            settings.provide.contains(&Provided::Extension(*it))
                || probed.extension_names().contains(it.name()) && !is_hidden && is_core()
        };
        let wanted =
            wanted.chain(SUPPLIED_BY_NAME.iter().copied().filter(|it| is_expected(it) && can_supply(it)));
        let added = BTreeSet::from_iter(mended.chain(wanted).map(Extension::name));
        let added = Vec::from_iter(added.into_iter().filter(|it| !own.contains(*it) && !is_unlisted(it)));
        let names = own.iter().map(String::as_str).chain(added.iter().copied());
        let rehearsed = device.as_ref().filter(|_| settings.device.is_none());
        let provided = version.map(|(version, profile)| caps.provided_as(version, profile, rehearsed));
        let mut shown = provided.as_ref().unwrap_or(&caps).listing(names.clone());
        for item in &settings.provide {
            if let Provided::Extension(it) = item
                && it.applies_to(glsl)
                && !shown.extension_names().contains(it.name())
            {
                log::warn!("{it} can't be provided on this {} context", caps.version());
            }
        }
        let renderer = probed.driver().map_or("", |driver| &driver.renderer);
        let added = if added.is_empty() { "no extension".into() } else { added.join(" ") };
        log::info!("{} on {renderer}; polyfills add: {added}", caps.version());

        let mut limits = FxHashMap::default();
        if let Some((version, _)) = version {
            log::info!("the context is shown as {}", version.version());
            limits.extend(shown.limit_queries(&shown));
        } else if let Some(device) = &device {
            shown = shown.with_limits_of(device);
            limits.extend(shown.limit_queries(device));
        }
        if shown.has(Feature::Geometry) && !caps.has(Feature::Geometry) {
            limits.extend(geometry_limits(&caps).map(|(name, value)| ((name, None), value)));
        }
        if shown.has(Feature::Tessellation) && !caps.has(Feature::Tessellation) {
            limits.extend(tessellation_limits(&caps).map(|(name, value)| ((name, None), value)));
        }
        if super::runs_kernels(&caps, &shown) {
            limits.extend(kernel_limits(&caps));
        }
        let lists_all = settings.provide.contains(&Provided::Extensions);
        let is_hidden = |it: &Extension| match lists_all {
            true => is_unlisted(it.name()),
            false => it.applies_to(glsl) && !shown.extension_names().contains(it.name()),
        };
        let advertised = Self {
            extensions: (provision.is_some() || shown.extension_names() != probed.extension_names())
                .then(|| names.map(lasting).collect()),
            unlisted: Extension::ALL.iter().copied().filter(is_hidden).collect(),
            has_base_instance: shown.has(Feature::BaseInstance) && caps.rung(Feature::BaseInstance).is_some(),
            caps: shown,
            provision,
            is_es_31: es_31.is_some(),
            limits,
        };
        (caps, advertised)
    }

    /// The number of texture units below those that the listed polyfills may take, if they may take any. It is
    /// never less than the specification promises. `caps` is the driver's.
    pub fn texture_units(&self, caps: &Caps) -> Option<i64> {
        let readers =
            [Feature::FramebufferFetch, Feature::FramebufferFetchArm, Feature::FramebufferFetchNonCoherent];
        let is_supplied = |feature: &Feature| self.caps.has(*feature) && !caps.has(*feature);
        let has_fetch = caps.has(Feature::FramebufferFetch) || caps.has(Feature::FramebufferFetchNonCoherent);
        let colours = match has_fetch {
            true => 0,
            false if readers.iter().any(is_supplied) => caps.limit(Limit::MaxDrawBuffers).max(1),
            false => [Feature::DualSource, Feature::AdvancedBlending].iter().any(is_supplied).into(),
        };
        let taken = colours
            + 2 * i64::from(is_supplied(&Feature::DepthStencilFetch))
            + i64::from([Feature::Geometry, Feature::Tessellation].iter().any(is_supplied));
        let limit = |caps: &Caps| caps.limit(Limit::MaxCombinedTextureImageUnits);
        let least = ContextName::of(caps).map_or(0, |name| limit(&Caps::named(name)));
        let least = least.max(self.caps.limit(Limit::MaxTextureImageUnits));
        (taken > 0).then(|| (limit(caps) - taken).max(least).min(limit(&self.caps)))
    }
}

/// Whether `version` of OpenGL ES is to be shown on a context with `caps`.
fn can_show(caps: &Caps, version: ContextName) -> bool {
    let has_all = caps.can_provide(version) && caps.rung(Feature::DrawIndirect).is_some();
    if !has_all && caps.glsl().es && !caps.is_at_least(version) {
        log::warn!(
            "{version} can't be provided on {}; it takes OpenGL ES 3.0, with no polyfill hidden that it needs",
            caps.version()
        );
    }
    has_all
}

/// The answers to the queries that come with geometry shaders, where `caps` has a polyfill for those.
fn geometry_limits(caps: &Caps) -> impl Iterator<Item = (u32, i64)> {
    let of = |limit| caps.limit(limit);
    let in_blocks = of(Limit::MaxGeometryUniformBlocks) * of(Limit::MaxUniformBlockSize) / 4;
    let others = [
        (glow::MAX_COMBINED_GEOMETRY_UNIFORM_COMPONENTS, in_blocks + of(Limit::MaxGeometryUniformComponents)),
        (
            glow::LAYER_PROVOKING_VERTEX,
            if caps.glsl().es { glow::LAST_VERTEX_CONVENTION } else { glow::PROVOKING_VERTEX }.into(),
        ),
    ];
    let limits = Limit::ALL.iter().filter(|limit| limit.name().starts_with("GL_MAX_GEOMETRY_"));
    limits.filter_map(move |limit| Some((limit.query()?.0, of(*limit)))).chain(others)
}

/// The same, of tessellation shaders. Both have the vertex shader's room for uniforms.
fn tessellation_limits(caps: &Caps) -> impl Iterator<Item = (u32, i64)> {
    let of = |limit| caps.limit(limit);
    let in_blocks = of(Limit::MaxTessControlUniformBlocks) * of(Limit::MaxUniformBlockSize) / 4;
    let combined = in_blocks + of(Limit::MaxTessControlUniformComponents);
    let others = [
        (glow::MAX_COMBINED_TESS_CONTROL_UNIFORM_COMPONENTS, combined),
        (glow::MAX_COMBINED_TESS_EVALUATION_UNIFORM_COMPONENTS, combined),
        (glow::PRIMITIVE_RESTART_FOR_PATCHES_SUPPORTED, 1),
    ];
    let limits = Limit::ALL
        .iter()
        .filter(|it| it.name().starts_with("GL_MAX_TESS_") || **it == Limit::MaxPatchVertices);
    limits.filter_map(move |limit| Some((limit.query()?.0, of(*limit)))).chain(others)
}

/// The answers to the queries of what the driver behind `caps` lacks of compute shaders, and a polyfill has.
fn kernel_limits(caps: &Caps) -> impl Iterator<Item = ((u32, Option<u32>), i64)> {
    let words = ["COMPUTE", "IMAGE_UNIFORMS", "MAX_IMAGE_UNITS", "ATOMIC_COUNTER", "OUTPUT_RESOURCES"];
    let limits = Limit::ALL
        .iter()
        .filter(move |it| !it.applies_to(caps) && words.iter().any(|word| it.name().contains(word)));
    let in_blocks = caps.limit(Limit::MaxComputeUniformBlocks) * caps.limit(Limit::MaxUniformBlockSize) / 4;
    let combined = (
        (glow::MAX_COMBINED_COMPUTE_UNIFORM_COMPONENTS, None),
        in_blocks + caps.limit(Limit::MaxComputeUniformComponents),
    );
    limits
        .filter_map(|limit| Some((limit.query()?, caps.limit(*limit))))
        .chain((!caps.has(Feature::Compute)).then_some(combined))
}

/// Whether the extension `name` only adds to `base`.
fn is_below(name: &str, base: &str) -> bool {
    name == Extension::OvrMultiview2.name() && base == Extension::OvrMultiview.name()
}

fn provides(item: Provided, extension: Extension) -> bool {
    match item {
        Provided::Extensions => true,
        Provided::Extension(named) => named == extension || is_below(named.name(), extension.name()),
        Provided::Version(_) => false,
    }
}

/// Whether polyfills give `caps` all of `extension` for an app that takes its language for `glsl`, and the driver doesn't.
fn can_supply(caps: &Caps, glsl: GlslVersion, extension: Extension) -> bool {
    let extension = if extension == Extension::OvrMultiview { Extension::OvrMultiview2 } else { extension };
    let has_rung = |feature| match feature {
        // The runtime makes a loop of single indirect draws.
        Feature::MultiDrawIndirect => caps.has(Feature::DrawIndirect) && caps.allows(Polyfill::DrawLoop),
        // The attribute stack and display lists would hold only what stands in for an equation.
        Feature::AdvancedBlending if caps.profile() == Profile::Compatibility => caps.has(feature),
        // Blocks become plain uniforms. Those must have room for one of the least size, 16 KiB, and a few more.
        Feature::UniformBlocks if !caps.has(feature) => {
            let stages = [Limit::MaxVertexUniformVectors, Limit::MaxFragmentUniformVectors];
            caps.rung(feature).is_some() && stages.iter().all(|limit| caps.limit(*limit) >= 1024 + 128)
        }
        _ => caps.rung(feature).is_some(),
    };
    extension.applies_to(glsl)
        && extension.features().all(has_rung)
        && (glsl.es != caps.glsl().es || extension.features().any(|it| !caps.has(it)))
}

/// `probed`, held to the device or the version that the settings name; and that device, if it could be.
fn held_to_device(probed: &Caps, settings: &Settings) -> (Caps, Option<Caps>) {
    let es = probed.glsl().es;
    let core_since = |name: &str| {
        let (_, desktop, on_es) = PROMOTIONS[PROMOTIONS.binary_search_by_key(&name, |row| row.0).ok()?];
        Some(GlslVersion { number: if es { on_es } else { desktop }, es })
    };
    let (held, device) = match (&settings.device, settings.context) {
        (Some(device), _) => {
            (probed.held_to_device(device).map(|held| held.in_profile_of(probed)), device.clone())
        }
        (None, Some(name)) => (probed.held_as_device(name, core_since), Caps::named(name)),
        (None, None) => return (probed.clone(), None),
    };
    let Some(held) = held else {
        log::warn!(
            "the app's {} context can't be held to {}, and keeps its version",
            probed.version(),
            device.version()
        );
        return (probed.clone(), None);
    };
    (held, Some(device))
}
