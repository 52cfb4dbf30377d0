//! The targets of uniform, storage, atomic counter and indirect buffers, where only polyfills use such buffers.
//!
//! The store keeps their bindings. A call on one of these targets is made on another, which has the buffer meanwhile.
//! A driver whose feature is only hidden is told of the bindings too, for any program that glfit can't translate.

use super::names;
use crate::caps::Limit;
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::arguments::slice;
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::{COMPUTE, STATE, STORAGE_BUFFERS, UNIFORM_BUFFERS};
use crate::runtime::polyfill::buffers::points::OFFSET_ALIGNMENT;
use crate::runtime::polyfill::buffers::storage_texture::most_bytes;
use crate::runtime::store::key::{BUFFER_TARGETS, StateKey};
use crate::runtime::store::{BufferCopy, BufferKind, BufferRange, ON_TARGET};
use crate::{Feature, Rung};
use glow::HasContext;
use std::num::NonZeroU32;

handlers! {
    (cx, next, forward)

    supplied [glBindBufferBase] (target, point, buffer), STATE.is_up() || may_supply(target) => {
        names::free(cx, buffer, glow::NativeBuffer);
        indexed_kind(cx, target).map_or_else(forward, |kind| bind_point_and_target(cx, kind, point, buffer, None))
    };
    supplied [glBindBufferRange] (target, point, buffer, offset, size), STATE.is_up() || may_supply(target) => {
        names::free(cx, buffer, glow::NativeBuffer);
        indexed_kind(cx, target).map_or_else(forward, |kind| bind_point_and_target(cx, kind, point, buffer, Some((offset, size))))
    };
    [glBindBuffersBase] (target, first, count, buffers), may_supply(target) => {
        indexed_kind(cx, target).map_or_else(forward, |kind| bind_points(cx, kind, first, count, slice(buffers, count), &|_| None))
    };
    [glBindBuffersRange] (target, first, count, buffers, offsets, sizes), may_supply(target) => {
        let range = |at| slice(offsets, count).get(at).copied().zip(slice(sizes, count).get(at).copied());
        indexed_kind(cx, target).map_or_else(forward, |kind| bind_points(cx, kind, first, count, slice(buffers, count), &range))
    };
}

/// Whether some context has `target` from glfit.
#[inline(always)]
pub(super) fn may_supply(target: u32) -> bool {
    target == glow::UNIFORM_BUFFER && UNIFORM_BUFFERS.is_up()
        || target == glow::SHADER_STORAGE_BUFFER && STORAGE_BUFFERS.is_up()
        || matches!(
            target,
            glow::ATOMIC_COUNTER_BUFFER | glow::DISPATCH_INDIRECT_BUFFER | glow::DRAW_INDIRECT_BUFFER
        ) && COMPUTE.is_up()
}

/// The kind of buffer whose target this is, if the context has it from glfit.
pub(super) fn supplied_kind(cx: &Context, target: u32) -> Option<BufferKind> {
    BufferKind::ALL.into_iter().find(|kind| kind.names().target == target && cx.supplies_buffers(*kind))
}

/// The same, if it has binding points too.
fn indexed_kind(cx: &Context, target: u32) -> Option<BufferKind> {
    supplied_kind(cx, target).filter(|kind| kind.names().indexed.is_some())
}

fn whole(buffer: u32) -> Option<BufferRange> {
    NonZeroU32::new(buffer).map(glow::NativeBuffer).map(BufferRange::whole)
}

fn buffer_of(cx: &Context, kind: BufferKind) -> u32 {
    cx.store().block_buffer(kind, ON_TARGET).map_or(0, |range| range.buffer.0.get())
}

/// The buffer on `target`, if the context has that from glfit.
pub(super) fn buffer_on(cx: &Context, target: u32) -> Option<u32> {
    supplied_kind(cx, target).map(|kind| buffer_of(cx, kind))
}

/// Gives `call` a target of the driver's that has the buffer which the app has on `target`, and that isn't `taken`.
pub(super) fn on_target<R>(cx: &Context, target: u32, taken: Option<u32>, call: impl FnOnce(u32) -> R) -> R {
    match buffer_on(cx, target) {
        Some(buffer) => with_bound(cx, buffer, taken, call),
        None => call(target),
    }
}

fn with_bound<R>(cx: &Context, buffer: u32, taken: Option<u32>, call: impl FnOnce(u32) -> R) -> R {
    // Only a copy takes two targets, and a context with that call has pixel buffers.
    let spare =
        if taken == Some(glow::ARRAY_BUFFER) { glow::PIXEL_UNPACK_BUFFER } else { glow::ARRAY_BUFFER };
    let previous =
        BUFFER_TARGETS.iter().find(|it| it.0 == spare).map_or(0, |it| cx.word(StateKey::Bound(it.1)));
    raw::glBindBuffer(spare, buffer);
    let result = call(spare);
    raw::glBindBuffer(spare, previous);
    result
}

pub(super) fn exists(cx: &Context, name: u32) -> bool {
    // SAFETY: the context is current.
    NonZeroU32::new(name).is_none_or(|name| unsafe { cx.shim.gl().is_buffer(glow::NativeBuffer(name)) })
}

/// Makes the buffer `name` as binding it would. If that is an error, the driver raises it and this returns false.
pub(super) fn make(cx: &Context, name: u32) -> bool {
    cx.hold_state();
    STATE.raise();
    if !exists(cx, name) && !with_bound(cx, name, None, |_| exists(cx, name)) {
        return false;
    }
    // From here on its bytes are kept, whichever target they are given through.
    let size = |target| raw::value(|size| raw::glGetBufferParameteriv(target, glow::BUFFER_SIZE, size));
    if let Some(buffer) = NonZeroU32::new(name).map(glow::NativeBuffer)
        && !cx.caps().glsl().at_least(0, 300)
        && !cx.store().group.objects().buffer_copies.contains_key(&buffer)
        && with_bound(cx, name, None, size) == 0
    {
        cx.store()
            .group
            .objects()
            .buffer_copies
            .insert(buffer, BufferCopy { bytes: Vec::new(), mapping: None });
    }
    true
}

/// `glBindBuffer`.
pub(super) fn bind_target(cx: &Context, kind: BufferKind, buffer: u32) {
    if make(cx, buffer) {
        cx.store().bind_block(kind, ON_TARGET, whole(buffer));
        if cx.probed.has(kind.names().feature) {
            raw::glBindBuffer(kind.names().target, buffer);
        }
    }
}

/// An offset and a size, unless the whole buffer is meant.
type Part = Option<(isize, isize)>;

fn bind_point_and_target(cx: &Context, kind: BufferKind, point: u32, buffer: u32, part: Part) {
    if bind_point(cx, kind, point, buffer, part) {
        cx.store().bind_block(kind, ON_TARGET, whole(buffer));
    }
}

/// Binds one point, or raises the error of OpenGL 4.6, section 6.1.1, and returns false.
fn bind_point(cx: &Context, kind: BufferKind, point: u32, buffer: u32, part: Part) -> bool {
    let is_valid = |(offset, size): (isize, isize)| {
        offset >= 0 && size > 0 && offset % alignment(cx, kind) as isize == 0
    };
    if point >= points(cx, kind) || buffer != 0 && !part.is_none_or(is_valid) {
        cx.raise(Invalid::Value);
        return false;
    } else if !make(cx, buffer) {
        return false;
    }
    let (offset, size) = (part.map_or(0, |it| it.0 as usize), part.map(|it| it.1 as usize));
    let range =
        NonZeroU32::new(buffer).map(|name| BufferRange { buffer: glow::NativeBuffer(name), offset, size });
    cx.store().bind_block(kind, point, range);
    if cx.probed.has(kind.names().feature) {
        // SAFETY: the driver has such buffers.
        unsafe { cx.driver().bind_block(kind, point, range) };
    }
    true
}

/// `glBindBuffersRange`. No `buffers` means none at each point.
fn bind_points(
    cx: &Context,
    kind: BufferKind,
    first: u32,
    count: i32,
    buffers: &[u32],
    part: &dyn Fn(usize) -> Part,
) {
    let Ok(count) = u32::try_from(count) else { return cx.raise(Invalid::Value) };
    if first.saturating_add(count) > points(cx, kind) {
        return cx.raise(Invalid::Operation);
    }
    for (at, point) in (first..first + count).enumerate() {
        match buffers.get(at) {
            Some(buffer) if !exists(cx, *buffer) => cx.raise(Invalid::Operation),
            Some(buffer) => _ = bind_point(cx, kind, point, *buffer, part(at)),
            None => _ = bind_point(cx, kind, point, 0, None),
        }
    }
}

/// The driver's value of a limit on its binding points, or else `own`.
fn limit_or(cx: &Context, kind: BufferKind, limit: Limit, own: u32) -> u32 {
    if cx.probed.has(kind.names().feature) { cx.probed.limit(limit).max(1) as u32 } else { own }
}

/// The number of binding points. Where it is glfit's to choose, it is what OpenGL 3.3 promises of uniform buffers.
pub(super) fn points(cx: &Context, kind: BufferKind) -> u32 {
    let limit = kind.names().indexed.expect("the kind has binding points").points;
    limit_or(cx, kind, limit, if kind == BufferKind::Counter { cx.caps().limit(limit) as u32 } else { 36 })
}

fn alignment(cx: &Context, kind: BufferKind) -> u32 {
    kind.names()
        .indexed
        .and_then(|it| it.alignment)
        .map_or(4, |it| limit_or(cx, kind, it, OFFSET_ALIGNMENT as u32))
}

/// The kind of buffer that `name` may be a query about, if some context has that from glfit.
#[inline(always)]
fn subject(name: u32) -> Option<BufferKind> {
    use glow::*;
    let (kind, watch) = match name {
        UNIFORM_BUFFER_BINDING..=UNIFORM_BUFFER_OFFSET_ALIGNMENT => (BufferKind::Uniform, UNIFORM_BUFFERS),
        SHADER_STORAGE_BUFFER_BINDING..=SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT => {
            (BufferKind::Storage, STORAGE_BUFFERS)
        }
        ATOMIC_COUNTER_BUFFER_BINDING..=ATOMIC_COUNTER_BUFFER_SIZE | MAX_ATOMIC_COUNTER_BUFFER_BINDINGS => {
            (BufferKind::Counter, COMPUTE)
        }
        DISPATCH_INDIRECT_BUFFER_BINDING => (BufferKind::DispatchIndirect, COMPUTE),
        DRAW_INDIRECT_BUFFER_BINDING => (BufferKind::DrawIndirect, COMPUTE),
        _ => return None,
    };
    watch.is_up().then_some(kind)
}

/// Whether [`integer`] may have an answer for `name`.
#[inline(always)]
pub(super) fn may_hold(name: u32) -> bool {
    subject(name).is_some()
}

/// `glGet*` of a binding or a limit that is glfit's. Without a value, an error has been raised.
pub(super) fn integer(cx: &Context, name: u32, index: Option<u32>) -> Option<Option<i64>> {
    let kind = subject(name).filter(|kind| cx.supplies_buffers(*kind))?;
    let Some(point) = index else { return unindexed(cx, kind, name).map(Some) };
    let (binding, indexed) = (kind.names().binding, kind.names().indexed?);
    let place = [binding, indexed.start, indexed.size].iter().position(|it| *it == name)?;
    if point >= points(cx, kind) {
        cx.raise(Invalid::Value);
        return Some(None);
    }
    let values = |it: BufferRange| [it.buffer.0.get() as usize, it.offset, it.size.unwrap_or(0)];
    Some(Some(cx.store().block_buffer(kind, point).map_or(0, |range| values(range)[place] as i64)))
}

fn unindexed(cx: &Context, kind: BufferKind, name: u32) -> Option<i64> {
    use glow::*;
    let limit = |limit| cx.caps().limit(limit);
    let vectors = [Limit::MaxVertexUniformVectors, Limit::MaxFragmentUniformVectors].map(limit);
    let [has_geometry, has_compute] =
        [Feature::Geometry, Feature::Compute].map(|it| cx.advertised.caps.has(it));
    Some(match name {
        _ if name == kind.names().binding => buffer_of(cx, kind).into(),
        MAX_UNIFORM_BUFFER_BINDINGS
        | MAX_SHADER_STORAGE_BUFFER_BINDINGS
        | MAX_ATOMIC_COUNTER_BUFFER_BINDINGS => points(cx, kind).into(),
        UNIFORM_BUFFER_OFFSET_ALIGNMENT | SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT => {
            alignment(cx, kind).into()
        }
        // Uniform blocks share the room of a stage's plain uniforms.
        MAX_UNIFORM_BLOCK_SIZE => 16 * vectors[0].min(vectors[1]).min(1024),
        MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS => 4 * vectors[0],
        MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS => 4 * vectors[1],
        MAX_VERTEX_UNIFORM_BLOCKS | MAX_FRAGMENT_UNIFORM_BLOCKS => 12,
        MAX_GEOMETRY_UNIFORM_BLOCKS if has_geometry => 12,
        MAX_COMBINED_UNIFORM_BLOCKS => 36,
        MAX_COMPUTE_SHADER_STORAGE_BLOCKS | MAX_COMBINED_SHADER_STORAGE_BLOCKS if has_compute => {
            limit(Limit::MaxComputeShaderStorageBlocks).max(8)
        }
        // A compute shader's blocks need no texture, and OpenGL ES 3.1 promises this much.
        MAX_SHADER_STORAGE_BLOCK_SIZE if has_compute => 1 << 27,
        // Each storage block takes a texture unit.
        MAX_VERTEX_SHADER_STORAGE_BLOCKS
        | MAX_FRAGMENT_SHADER_STORAGE_BLOCKS
        | MAX_COMBINED_SHADER_STORAGE_BLOCKS => 8,
        MAX_GEOMETRY_SHADER_STORAGE_BLOCKS if has_geometry => 8,
        MAX_SHADER_STORAGE_BLOCK_SIZE => match cx.caps().rung(Feature::ReadOnlyStorage)? {
            Rung::Polyfill(polyfill) => most_bytes(cx.caps(), polyfill),
            _ => return None,
        },
        _ => return None,
    })
}
