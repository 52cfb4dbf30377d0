//! The parameters of patches, where the driver has no tessellation shaders.

use super::opaque;
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::arguments::{slice, slice_mut};
use crate::intercept::entry::watch::{GEOMETRY, PROVIDED};

handlers! {
    (cx, next, forward)

    supplied [glPatchParameteri] (name, vertices), GEOMETRY => match name {
        _ if !cx.supplies_tessellation() => forward(),
        _ if cx.is_listing() => opaque::refuse(cx),
        glow::PATCH_VERTICES => cx.shim.set_patch_vertices(vertices as u32).unwrap_or_else(|_| cx.raise(Invalid::Value)),
        _ => cx.raise(Invalid::Enum),
    };
    supplied [glPatchParameterfv] (name, values), GEOMETRY | PROVIDED => {
        let mut parameters = cx.store().primitives.patches.get();
        match parameters.levels(name) {
            _ if !cx.supplies_default_levels() => forward(),
            _ if cx.is_listing() => opaque::refuse(cx),
            Some(levels) => std::iter::zip(slice(values, levels.len()), levels).for_each(|(value, level)| *level = *value),
            None => cx.raise(Invalid::Enum),
        }
        cx.store().primitives.patches.set(parameters)
    };
}

/// Answers `glGet*` if `name` is such a parameter, and returns whether it was.
///
/// # Safety
///
/// `to` must be null, or have room for the parameter's values.
pub(super) unsafe fn get<T>(cx: &Context, name: u32, to: *mut T, convert: fn(f32) -> T) -> bool {
    let mut parameters = cx.store().primitives.patches.get();
    let mut vertices = [parameters.vertices as f32];
    let values = match name {
        glow::PATCH_VERTICES => cx.supplies_tessellation().then_some(&mut vertices[..]),
        _ => parameters.levels(name).filter(|_| cx.supplies_default_levels()),
    };
    let Some(values) = values else { return false };
    // SAFETY: the caller's promise.
    unsafe { slice_mut(to, values.len()) }
        .iter_mut()
        .zip(values)
        .for_each(|(to, value)| *to = convert(*value));
    true
}
