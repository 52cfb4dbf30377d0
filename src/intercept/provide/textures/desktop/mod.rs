//! Textures on a desktop driver. That has all the targets and transfers, and nearly always the extensions that became
//! the rest, so the layer keeps only what one lacks.

mod copy;
pub mod draw;
pub mod swizzles;

use super::integer;
use crate::caps::{ApiFeature, Feature};
use crate::intercept::entry::arguments::slice;
use crate::intercept::entry::lock;
use crate::intercept::provide::{Failure, Forward, Layer, Outcome};
use crate::runtime::state::texture_info::binding_of;
use glow::*;
use rustc_hash::FxHashMap;
use std::sync::Mutex;

provided! {
    (cx, next, forward)

    [glCreateTextures] (target, count, names) => {
        forward();
        for name in slice(names, count).iter().filter(|_| has_old_depth_mode(cx, target)) {
            gl!(cx, glTextureParameteri(*name, DEPTH_TEXTURE_MODE, RED as i32));
        }
    };
}

const DEPTH_TEXTURE_MODE: u32 = 0x884B;

const TARGETS: [u32; 7] = [
    TEXTURE_1D,
    TEXTURE_2D,
    TEXTURE_3D,
    TEXTURE_1D_ARRAY,
    TEXTURE_2D_ARRAY,
    TEXTURE_RECTANGLE,
    TEXTURE_CUBE_MAP,
];

#[derive(Default)]
pub struct SharedRecords {
    /// Where the compatibility profile is hidden: each name that has been given out, with whether it has been bound.
    names: Mutex<FxHashMap<u32, bool>>,
    swizzles: swizzles::Swizzles,
}

/// Whether a new texture gives a depth as luminance, where the app expects the core profile's red (OpenGL 3.3, section 3.9.2).
fn has_old_depth_mode(cx: &Layer, target: u32) -> bool {
    cx.hides_compatibility() && TARGETS.contains(&target)
}

fn set_depth_mode(cx: &Layer, target: u32) {
    if has_old_depth_mode(cx, target) {
        gl!(cx, glTexParameteri(target, DEPTH_TEXTURE_MODE, RED as i32));
    }
}

pub fn start(cx: &Layer) {
    TARGETS.into_iter().for_each(|target| set_depth_mode(cx, target));
}

/// The texture on `target` of the active unit.
fn bound(cx: &Layer, target: u32) -> u32 {
    integer(cx, binding_of(target)) as u32
}

/// Follows `glGenTextures`.
pub fn generated(cx: &Layer, names: &[u32]) {
    if cx.hides_compatibility() {
        lock(&cx.shared.textures.desktop.names).extend(names.iter().map(|name| (*name, false)));
    }
}

pub fn bind(cx: &Layer, target: u32, name: u32, forward: Forward) -> Outcome {
    if target == TEXTURE_CUBE_MAP_ARRAY
        && cx.advertised.caps.has(Feature::CubeMapArrays)
        && cx.caps().rung(Feature::CubeMapArrays).is_none()
    {
        return Failure::Refused("this device lacks cube map arrays".into()).unless(name == 0);
    }
    let names = &cx.shared.textures.desktop.names;
    let is_known = name == 0 || !cx.hides_compatibility();
    let was_bound = if is_known { Some(true) } else { lock(names).get(&name).copied() };
    // Other calls than `glGenTextures` make textures too.
    let exists = || gl!(cx, glIsTexture(name)) != 0;
    Failure::OPERATION.unless(was_bound.is_some() || exists())?;
    forward();
    if was_bound != Some(true) && exists() {
        lock(names).insert(name, true);
        if was_bound.is_some() && TARGETS.contains(&target) && bound(cx, target) == name {
            set_depth_mode(cx, target);
        }
    }
    Ok(())
}

pub fn delete(cx: &Layer, names: &[u32], forward: Forward) {
    let records = &cx.shared.textures.desktop;
    for name in names {
        lock(&records.names).remove(name);
        records.swizzles.forget(*name);
    }
    forward();
}

/// Makes a call that gives an image the internal format `format`, if the driver has that.
pub fn specify(cx: &Layer, format: u32, forward: Forward) -> Outcome {
    let needs = match format {
        RGB10_A2UI => Some(ApiFeature::Rgb10A2ui),
        COMPRESSED_RGBA_BPTC_UNORM..=COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT => Some(ApiFeature::Bptc),
        _ => None,
    };
    pass_if(cx, needs, forward)
}

/// Makes a call, unless the driver lacks what it needs.
pub fn pass_if(cx: &Layer, needs: Option<ApiFeature>, forward: Forward) -> Outcome {
    match needs.filter(|feature| cx.lacks(*feature)) {
        Some(feature) => return Err(Failure::lacks(feature)),
        None => forward(),
    }
    Ok(())
}
