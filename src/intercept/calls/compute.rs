//! Dispatches, image units and memory barriers.

use super::draws::with_job;
use super::{Forward, layers, names};
use crate::caps::Limit;
use crate::compute::TexelFormat;
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::{COMPUTE, DRAWS, STATE};
use crate::intercept::program::in_use;
use crate::intercept::program::pipelines::{self, Work};
use crate::runtime::draw::job::Job;
use crate::runtime::polyfill::compute::{Groups, are_allowed};
use crate::runtime::state::texture_info::binding_of;
use crate::runtime::store::Change;
use crate::{Draw, Feature, ImageBinding, Stage};
use std::num::NonZeroU32;

handlers! {
    (cx, next, forward)

    supplied [glDispatchCompute] (x, y, z), DRAWS | COMPUTE => match are_allowed(cx.caps(), [x, y, z]) {
        false if cx.runs_kernels() => cx.raise(Invalid::Value),
        _ => dispatch(cx, Some(Groups::Direct([x, y, z])), forward),
    };
    supplied [glDispatchComputeIndirect] (offset,), DRAWS | COMPUTE => match offset {
        _ if cx.runs_kernels() && (offset < 0 || offset % 4 != 0) => cx.raise(Invalid::Value),
        _ => dispatch(cx, Some(Groups::Indirect(offset as usize)), forward),
    };
    [glDispatchComputeGroupSizeARB] _, DRAWS => dispatch(cx, None, forward);
    [glBeginConditionalRender] _, COMPUTE => follow_condition(cx, true, forward);
    [glEndConditionalRender] _, COMPUTE => follow_condition(cx, false, forward);

    supplied [glBindImageTexture] (unit, texture, level, is_layered, layer, access, format), COMPUTE => {
        let image = Image { texture, level, layer: (is_layered == 0).then_some(layer), access, format };
        if layer < 0 && cx.runs_kernels() { cx.raise(Invalid::Value) } else { bind_image(cx, unit, image, forward) }
    };
    [glBindImageTextures] (first, count, _), COMPUTE => bind_images(cx, first, count, forward);

    supplied [glMemoryBarrier] (barriers,), STATE | COMPUTE => barrier(cx, barriers, EVERY_BARRIER, forward);
    supplied [glMemoryBarrierByRegion] (barriers,), STATE | COMPUTE => barrier(cx, barriers, BARRIERS_BY_REGION, forward);
}

/// Any bit is taken, as drivers do.
const EVERY_BARRIER: u32 = u32::MAX;
/// OpenGL ES 3.1, section 7.11.2.
const BARRIERS_BY_REGION: u32 = glow::ATOMIC_COUNTER_BARRIER_BIT
    | glow::FRAMEBUFFER_BARRIER_BIT
    | glow::SHADER_IMAGE_ACCESS_BARRIER_BIT
    | glow::SHADER_STORAGE_BARRIER_BIT
    | glow::TEXTURE_FETCH_BARRIER_BIT
    | glow::UNIFORM_BARRIER_BIT;

/// Without `groups`, the call gives the size of a work group too, which no shader that glfit reads allows.
fn dispatch(cx: &Context, groups: Option<Groups>, forward: Forward) {
    let Ok(_pipeline) = pipelines::enter(cx, Work::Dispatch).inspect_err(|cause| cx.refuse(cause)) else {
        return;
    };
    let in_use = in_use::for_compute(cx);
    let is_kernel = in_use.programs[0].0.translation().is_some_and(|it| it.has_stage(Stage::Compute));
    let has_call = cx.probed.has(Feature::Compute);
    if !in_use.is_polyfilled() && has_call {
        return forward();
    }
    let Some(groups) = groups.filter(|_| is_kernel) else { return cx.raise(Invalid::Operation) };
    let dispatch =
        |job: Job| cx.shim.workspace.borrow_mut().dispatch(job, &cx.shim.targets, groups, &mut || forward());
    cx.report(with_job(cx, &in_use, &Draw::arrays(glow::POINTS, 0..0), dispatch));
    cx.shim
        .take_findings()
        .iter()
        .for_each(|finding| cx.warn_once(format!("{:?} {}", finding.kind, finding.line), finding));
}

fn follow_condition(cx: &Context, is_on: bool, forward: Forward) {
    cx.store().is_conditional.set(Some(is_on));
    forward();
}

fn barrier(cx: &Context, barriers: u32, known: u32, forward: Forward) {
    let can_store = |caps: &crate::Caps| {
        [Feature::Images, Feature::StorageBuffers, Feature::AtomicCounters].iter().any(|it| caps.has(*it))
    };
    // What the driver's shaders store reaches a draw only after a barrier. Drivers forgive one with the wrong bits.
    if can_store(cx.caps()) {
        cx.store().group.announce(Change::Contents);
    }
    if can_store(&cx.probed) || !cx.runs_kernels() {
        forward();
    } else if barriers != glow::ALL_BARRIER_BITS && barriers & !known != 0 {
        cx.raise(Invalid::Value);
    }
}

/// The arguments of `glBindImageTexture`.
struct Image {
    texture: u32,
    level: i32,
    layer: Option<i32>,
    access: u32,
    format: u32,
}

/// The formats that OpenGL ES has without an extension (OpenGL ES 3.1, table 8.27).
const ES_FORMATS: [u32; 13] = {
    use glow::*;
    [
        RGBA32F,
        RGBA16F,
        R32F,
        RGBA32UI,
        RGBA16UI,
        RGBA8UI,
        R32UI,
        RGBA32I,
        RGBA16I,
        RGBA8I,
        R32I,
        RGBA8,
        RGBA8_SNORM,
    ]
};

/// Records an image for the polyfill, which needs its target even where the driver has the units.
fn bind_image(cx: &Context, unit: u32, image: Image, forward: Forward) {
    if !cx.runs_kernels() {
        return forward();
    }
    match check_image(cx, unit, image) {
        Ok(binding) => {
            cx.hold_state();
            STATE.raise();
            cx.store().bind_image(unit, binding);
            if cx.probed.has(Feature::Images) && i64::from(unit) < cx.probed.limit(Limit::MaxImageUnits) {
                forward();
            }
        }
        Err(error) => cx.raise(error),
    }
}

/// The errors are those of OpenGL ES 3.1, section 8.22.
fn check_image(cx: &Context, unit: u32, image: Image) -> Result<Option<ImageBinding>, Invalid> {
    let (Image { texture, level, layer, access, format }, shown) = (image, &cx.advertised.caps);
    let has_format = ES_FORMATS.contains(&format)
        || shown.has(Feature::ImageFormats) && TexelFormat::from_gl(format).is_some();
    let has_access = matches!(access, glow::READ_ONLY | glow::WRITE_ONLY | glow::READ_WRITE);
    if i64::from(unit) >= cx.caps().limit(Limit::MaxImageUnits) || level < 0 || !has_format || !has_access {
        return Err(Invalid::Value);
    }
    let Some(object) = NonZeroU32::new(texture).map(glow::NativeTexture) else { return Ok(None) };
    if cx.is_apps(Some(object.into()), raw::glIsTexture(texture)) == 0 {
        return Err(Invalid::Value);
    }
    names::free(cx, texture, glow::NativeTexture);
    // Those that can't be attached are buffer textures.
    let target = layers::target_of(cx, object).unwrap_or(glow::TEXTURE_BUFFER);
    let is_mutable = || {
        with_bound(target, texture, || {
            raw::value(|it| raw::glGetTexParameteriv(target, glow::TEXTURE_IMMUTABLE_FORMAT, it))
        }) == 0
    };
    if shown.glsl().es && target != glow::TEXTURE_BUFFER && is_mutable() {
        return Err(Invalid::Operation);
    }
    Ok(Some(ImageBinding {
        texture: object,
        target,
        level: level as u32,
        layer: layer.map(|it| it as u32),
        access,
        format,
    }))
}

fn with_bound<R>(target: u32, texture: u32, work: impl FnOnce() -> R) -> R {
    let apps = raw::integer(binding_of(target));
    raw::glBindTexture(target, texture);
    let result = work();
    raw::glBindTexture(target, apps);
    result
}

/// `glBindImageTextures`, which only a driver that has the units has. The records follow what it made of the call.
fn bind_images(cx: &Context, first: u32, count: i32, forward: Forward) {
    forward();
    let units = (first..cx.probed.limit(Limit::MaxImageUnits) as u32).take(count.max(0) as usize);
    for unit in units.filter(|_| cx.runs_kernels()) {
        let [texture, format] = [glow::IMAGE_BINDING_NAME, glow::IMAGE_BINDING_FORMAT]
            .map(|name| raw::value(|it| raw::glGetIntegeri_v(name, unit, it)) as u32);
        bind_image(
            cx,
            unit,
            Image { texture, level: 0, layer: None, access: glow::READ_WRITE, format },
            &|| (),
        );
    }
}

/// Whether [`integer`] may have an answer for `name`.
#[inline(always)]
pub(super) fn may_hold(name: u32) -> bool {
    matches!(name, glow::IMAGE_BINDING_NAME..=glow::IMAGE_BINDING_ACCESS | glow::IMAGE_BINDING_FORMAT)
        && COMPUTE.is_up()
}

/// `glGet*i_v` of an image unit that is glfit's. Without a value, an error has been raised.
pub(super) fn integer(cx: &Context, name: u32, unit: u32) -> Option<Option<i64>> {
    if !may_hold(name) || !cx.supplies_to_kernels(Feature::Images) {
        return None;
    } else if i64::from(unit) >= cx.caps().limit(Limit::MaxImageUnits) {
        cx.raise(Invalid::Value);
        return Some(None);
    }
    let image = cx.store().image(unit);
    let value = match name {
        glow::IMAGE_BINDING_NAME => image.map_or(0, |it| it.texture.0.get()),
        glow::IMAGE_BINDING_LEVEL => image.map_or(0, |it| it.level),
        glow::IMAGE_BINDING_LAYERED => image.is_some_and(|it| it.layer.is_none()).into(),
        glow::IMAGE_BINDING_LAYER => image.and_then(|it| it.layer).unwrap_or(0),
        glow::IMAGE_BINDING_ACCESS => image.map_or(glow::READ_ONLY, |it| it.access),
        _ => image.map_or(if cx.advertised.caps.glsl().es { glow::R32UI } else { glow::R8 }, |it| it.format),
    };
    Some(Some(value.into()))
}
