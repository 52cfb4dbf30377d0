//! `GL_TEXTURE_BUFFER` as a target of buffers, where the driver has no buffer textures. The layer holds the binding, and
//! lends the buffer one of the targets for copying for the length of each call.

use super::Layer;
use super::get::Answer;
use crate::caps::ApiFeature;
use crate::runtime::gl::restore::Restore;
use glow::*;
use std::cell::Cell;

provided! {
    (cx, next, forward)

    es [
        glBufferData glBufferSubData glMapBufferRange glFlushMappedBufferRange glUnmapBuffer glGetBufferPointerv
    ] mut arguments, arguments.0 == TEXTURE_BUFFER => with_target(cx, TEXTURE_BUFFER, |target| {
        arguments.0 = target;
        next(arguments)
    });
    es [glCopyBufferSubData] (from, to, from_offset, to_offset, len), from == TEXTURE_BUFFER || to == TEXTURE_BUFFER => {
        let spare = if from == COPY_WRITE_BUFFER || to == COPY_WRITE_BUFFER { COPY_READ_BUFFER } else { COPY_WRITE_BUFFER };
        with_spare(cx, TEXTURE_BUFFER, spare, |own| {
            let [from, to] = [from, to].map(|it| if it == TEXTURE_BUFFER { own } else { it });
            next((from, to, from_offset, to_offset, len))
        })
    };
}

#[derive(Default)]
pub struct Binding(Cell<u32>);

fn is_held(cx: &Layer, target: u32) -> bool {
    target == TEXTURE_BUFFER && cx.lacks(ApiFeature::BufferTextures)
}

/// Runs `work` with the driver's target for the buffer that the app has on `target`.
pub fn with_target<R>(cx: &Layer, target: u32, work: impl FnOnce(u32) -> R) -> R {
    with_spare(cx, target, COPY_WRITE_BUFFER, work)
}

fn with_spare<R>(cx: &Layer, target: u32, spare: u32, work: impl FnOnce(u32) -> R) -> R {
    if !is_held(cx, target) {
        return work(target);
    }
    // Each of these targets is also the name of its binding.
    let apps = cx.integer(spare);
    gl!(cx, glBindBuffer(spare, cx.own.texture_buffer.0.get()));
    let _apps = Restore(|| gl!(cx, glBindBuffer(spare, apps)));
    work(spare)
}

/// `glBindBuffer`.
pub fn bind(cx: &Layer, target: u32, name: u32) {
    if is_held(cx, target) {
        cx.own.texture_buffer.0.set(name);
        // The first binding of a name makes its buffer.
        with_target(cx, target, drop);
    } else {
        gl!(cx, glBindBuffer(target, name));
    }
}

/// Follows `glDeleteBuffers`.
pub fn unbind(cx: &Layer, names: &[u32]) {
    if names.contains(&cx.own.texture_buffer.0.get()) {
        cx.own.texture_buffer.0.set(0);
    }
}

pub fn get(cx: &Layer, name: u32) -> Option<Answer> {
    is_held(cx, name).then(|| cx.own.texture_buffer.0.get()).and_then(Answer::one)
}
