//! The calls on buffers. They keep true what polyfills have read of them; and since OpenGL ES 2.0 can't read a buffer
//! back, there they keep a copy of each element buffer and uniform buffer.

use super::{blocks, names};
use crate::intercept::context::Context;
use crate::intercept::entry::arguments::{answer, slice};
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::STATE;
use crate::runtime::store::key::{BUFFER_TARGETS, DirtyGroup, StateKey, VERTEX_ARRAY};
use crate::runtime::store::names::{Container, Slot};
use crate::runtime::store::{BufferCopy, Change};
use std::ffi::c_void;
use std::num::NonZeroU32;

/// Makes the app's call, whose first argument is a target. The driver may lack that.
macro_rules! on_target {
    ($cx:ident, $next:ident($arguments:ident)) => {
        blocks::on_target($cx, $arguments.0, None, |target| {
            let mut arguments = $arguments;
            arguments.0 = target;
            $next(arguments)
        })
    };
}

handlers! {
    (cx, next, forward)

    [glBindBuffer] (target, buffer), is_followed(target) => {
        names::free(cx, buffer, glow::NativeBuffer);
        match blocks::supplied_kind(cx, target) {
            Some(kind) => blocks::bind_target(cx, kind, buffer),
            None => { forward(); follow_binding(cx, target, buffer) }
        }
    };
    [glBindBufferOffsetEXT] (_, _, buffer, _), STATE => { names::free(cx, buffer, glow::NativeBuffer); forward() };
    [glDeleteBuffers] (count, buffers), true => {
        names::delete(cx, slice(buffers, count), glow::NativeBuffer);
        forward();
        forget(cx, slice(buffers, count))
    };

    [glBufferData] all @ (target, size, data, _), is_followed(target) => {
        on_target!(cx, next(all));
        wrote_to(cx, target);
        keep_copy(cx, target, size, slice(data.cast(), size))
    };
    [glBufferSubData] all @ (target, offset, size, data), is_followed(target) => {
        on_target!(cx, next(all));
        wrote_to(cx, target);
        with_copy(cx, target, |copy| {
            let data = slice(data.cast(), size);
            copy.bytes.get_mut(offset as usize..)?.get_mut(..data.len()).map(|part| part.copy_from_slice(data))
        });
    };
    [glMapBuffer] all @ (target, access), is_followed(target) => map(cx, target, None, access != glow::READ_ONLY, on_target!(cx, next(all)));
    [glMapBufferRange] all @ (target, offset, len, access),
        is_followed(target) => map(cx, target, Some(offset as usize..offset.wrapping_add(len) as usize), access & glow::MAP_WRITE_BIT != 0, on_target!(cx, next(all)));
    [glGetBufferPointerv] all @ (target, name, pointer), blocks::may_supply(target) || STATE.is_up() && name == glow::BUFFER_MAP_POINTER => {
        let own = with_copy(cx, target, |copy| Some(copy.bytes[copy.mapping.clone()?.0].as_mut_ptr().cast()));
        answer(pointer, own.filter(|_| name == glow::BUFFER_MAP_POINTER), || on_target!(cx, next(all)))
    };
    [glFlushMappedBufferRange] all @ (target, ..), is_followed(target) => { with_copy(cx, target, |copy| flush(copy)); on_target!(cx, next(all)) };
    [glUnmapBuffer] all @ (target,), is_followed(target) => {
        wrote_to(cx, target);
        with_copy(cx, target, |copy| flush(copy).and(copy.mapping.take()));
        on_target!(cx, next(all))
    };
    [
        glBufferStorage glBufferStorageExternalEXT glBufferStorageMemEXT glBufferAttachMemoryNV glBufferPageCommitmentARB
        glBufferPageCommitmentMemNV glClearBufferData glClearBufferSubData
    ] all @ (target, ..), is_followed(target) => { on_target!(cx, next(all)); wrote_unseen(cx, target) };
    [glCopyBufferSubData] (source, target, from, to, size), is_followed(source) || is_followed(target) => {
        blocks::on_target(cx, source, Some(target), |source| {
            blocks::on_target(cx, target, Some(source), |target| next((source, target, from, to, size)))
        });
        wrote_unseen(cx, target)
    };
    [glGetBufferParameteriv glGetBufferParameteri64v glGetBufferSubData] all, blocks::may_supply(all.0) => on_target!(cx, next(all));

    [
        glNamedBufferData glNamedBufferStorage glNamedBufferSubData glNamedBufferStorageExternalEXT glNamedBufferStorageMemEXT
        glNamedBufferAttachMemoryNV glNamedBufferPageCommitmentARB glNamedBufferPageCommitmentEXT
        glNamedBufferPageCommitmentMemNV glClearNamedBufferData glClearNamedBufferSubData glUnmapNamedBuffer
        glNamedBufferDataEXT glClearNamedBufferDataEXT glClearNamedBufferSubDataEXT glUnmapNamedBufferEXT
    ] (buffer, ..), STATE => { names::free(cx, buffer, glow::NativeBuffer); wrote(cx, buffer); forward() };
    [
        glCopyNamedBufferSubData glNamedCopyBufferSubDataEXT glGetQueryBufferObjectiv glGetQueryBufferObjectuiv
        glGetQueryBufferObjecti64v glGetQueryBufferObjectui64v glMulticastBufferSubDataNV glLGPUNamedBufferSubDataNVX
    ] (_, buffer, ..), STATE => { forward(); wrote(cx, buffer) };

    [glMulticastCopyBufferSubDataNV glAsyncCopyBufferSubDataNVX] _,
        STATE => { cx.store().group.announce(Change::Contents); forward() };
}

/// The targets whose bindings aren't cached, each with the name of its binding.
const OTHER_TARGETS: [(u32, u32); 7] = {
    use glow::*;
    [
        (UNIFORM_BUFFER, UNIFORM_BUFFER_BINDING),
        (COPY_READ_BUFFER, COPY_READ_BUFFER_BINDING),
        (COPY_WRITE_BUFFER, COPY_WRITE_BUFFER_BINDING),
        (SHADER_STORAGE_BUFFER, SHADER_STORAGE_BUFFER_BINDING),
        (TRANSFORM_FEEDBACK_BUFFER, TRANSFORM_FEEDBACK_BUFFER_BINDING),
        (PIXEL_PACK_BUFFER, PIXEL_PACK_BUFFER_BINDING),
        (ATOMIC_COUNTER_BUFFER, ATOMIC_COUNTER_BUFFER_BINDING),
    ]
};

#[inline(always)]
fn is_followed(target: u32) -> bool {
    STATE.is_up() || blocks::may_supply(target)
}

fn buffer_on(cx: &Context, target: u32) -> Option<u32> {
    let binding = |targets: &[(u32, u32)]| targets.iter().find(|it| it.0 == target).map(|it| it.1);
    blocks::buffer_on(cx, target)
        .or_else(|| binding(&BUFFER_TARGETS).map(|name| cx.word(StateKey::Bound(name))))
        .or_else(|| binding(&OTHER_TARGETS).map(raw::integer))
}

fn buffer(name: u32) -> Option<glow::Buffer> {
    NonZeroU32::new(name).map(glow::NativeBuffer)
}

fn follow_binding(cx: &Context, target: u32, buffer: u32) {
    if let Some((_, binding)) = BUFFER_TARGETS.iter().find(|it| it.0 == target) {
        cx.cache().bind(StateKey::Bound(*binding), buffer);
    }
    match target {
        glow::ELEMENT_ARRAY_BUFFER if cx.store().group.count(Change::Names) != 0 => {
            cx.cache().forget(DirtyGroup::BufferNames);
            names::attach(cx, || Container::VertexArray(cx.word(VERTEX_ARRAY)), [Slot::ElementBuffer]);
        }
        // Calls that don't name a buffer write to these.
        glow::PIXEL_PACK_BUFFER | glow::QUERY_BUFFER => wrote(cx, buffer),
        _ => {}
    }
}

fn forget(cx: &Context, names: &[u32]) {
    [DirtyGroup::Bindings, DirtyGroup::Vertices].into_iter().for_each(|group| cx.cache().forget(group));
    cx.cache().forget_buffers();
    cx.store().unbind_blocks(names);
    super::es31::vertex_bindings::forget_buffers(cx, names);
    let mut objects = cx.store().group.objects();
    for buffer in names.iter().copied().filter_map(buffer) {
        objects.buffer_copies.remove(&buffer);
        objects.writes.remove(&buffer);
        objects.cacheable.remove(&buffer).inspect(|_| cx.store().group.announce(Change::Contents));
    }
}

/// Follows a call that writes to a buffer, or lets later calls do so.
fn wrote(cx: &Context, name: u32) {
    buffer(name).inspect(|buffer| cx.store().group.note_write(*buffer));
}

fn wrote_to(cx: &Context, target: u32) {
    let has_cached_any = {
        let objects = cx.store().group.objects();
        !objects.cacheable.is_empty() || !objects.writes.is_empty()
    };
    if has_cached_any {
        buffer_on(cx, target)
            .map_or_else(|| cx.store().group.announce(Change::Contents), |buffer| wrote(cx, buffer));
    }
}

/// Follows a write of bytes that glfit can't copy.
fn wrote_unseen(cx: &Context, target: u32) {
    wrote_to(cx, target);
    copied_buffer(cx, target).inspect(|buffer| _ = cx.store().group.objects().buffer_copies.remove(buffer));
}

/// The buffer on `target`, if this context keeps copies.
fn copied_buffer(cx: &Context, target: u32) -> Option<glow::Buffer> {
    buffer((!cx.caps().glsl().at_least(0, 300)).then(|| buffer_on(cx, target))??)
}

fn with_copy<R>(cx: &Context, target: u32, work: impl FnOnce(&mut BufferCopy) -> Option<R>) -> Option<R> {
    let buffer = copied_buffer(cx, target)?;
    work(cx.store().group.objects().buffer_copies.get_mut(&buffer)?)
}

fn keep_copy(cx: &Context, target: u32, size: isize, data: &[u8]) {
    let (Some(buffer), Ok(size)) = (copied_buffer(cx, target), usize::try_from(size)) else { return };
    let (copies, mut bytes) = (&mut cx.store().group.objects().buffer_copies, Vec::new());
    if (copies.remove(&buffer).is_some()
        || matches!(target, glow::ELEMENT_ARRAY_BUFFER | glow::UNIFORM_BUFFER))
        && bytes.try_reserve_exact(size).is_ok()
    {
        bytes.extend_from_slice(data);
        bytes.resize(size, 0);
        copies.insert(buffer, BufferCopy { bytes, mapping: None });
    }
}

/// What to give the app for the driver's mapping at `address`. That can't be read, so the app writes to the copy.
fn map(
    cx: &Context,
    target: u32,
    range: Option<std::ops::Range<usize>>,
    writes: bool,
    address: *mut c_void,
) -> *mut c_void {
    wrote_to(cx, target);
    let map = |copy: &mut BufferCopy| {
        let range = range.unwrap_or(0..copy.bytes.len());
        let own = copy.bytes.get_mut(range.clone())?.as_mut_ptr().cast();
        copy.mapping = Some((range, address as usize));
        Some(own)
    };
    (writes && !address.is_null()).then(|| with_copy(cx, target, map)).flatten().unwrap_or(address)
}

/// Gives the driver what the app has written to a mapped copy.
fn flush(copy: &BufferCopy) -> Option<()> {
    let (range, address) = copy.mapping.clone()?;
    // SAFETY: the driver has mapped this many bytes at that address for writing, and has yet to unmap them.
    unsafe { (address as *mut u8).copy_from_nonoverlapping(copy.bytes[range.clone()].as_ptr(), range.len()) };
    Some(())
}
