//! The core profile binds only names that it has given out (OpenGL 3.3, appendix E.2.2), where OpenGL ES takes any.

use super::{Failure, Layer, Outcome, texture_buffer};
use crate::intercept::entry::arguments::slice;
use crate::intercept::entry::lock;
use rustc_hash::FxHashSet;
use std::sync::Mutex;

provided! {
    (cx, next, forward)

    es [glGenBuffers] (count, names) => { forward(); note(cx, Kind::Buffer, slice(names, count)) };
    es [glGenFramebuffers] (count, names) => { forward(); note(cx, Kind::Framebuffer, slice(names, count)) };
    es [glGenRenderbuffers] (count, names) => { forward(); note(cx, Kind::Renderbuffer, slice(names, count)) };
    es [glBindBuffer] (target, name) => check(cx, Kind::Buffer, name).map(|()| texture_buffer::bind(cx, target, name));
    es [glBindBufferBase glBindBufferRange] (_, _, name, ..) => check(cx, Kind::Buffer, name).map(|()| forward());
    es [glBindRenderbuffer] (_, name) => check(cx, Kind::Renderbuffer, name).map(|()| forward());
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Buffer,
    Framebuffer,
    Renderbuffer,
}

/// The names that a share group has given out.
#[derive(Default)]
pub struct Records(Mutex<FxHashSet<(Kind, u32)>>);

fn note(cx: &Layer, kind: Kind, names: &[u32]) {
    lock(&cx.shared.names.0).extend(names.iter().map(|name| (kind, *name)));
}

pub fn forget(cx: &Layer, kind: Kind, names: &[u32]) {
    names.iter().for_each(|name| _ = lock(&cx.shared.names.0).remove(&(kind, *name)));
}

pub fn check(cx: &Layer, kind: Kind, name: u32) -> Outcome {
    // An object may have been made behind the layer's back, or by another context that numbers framebuffers its own way.
    let exists = || match kind {
        Kind::Buffer => gl!(cx, glIsBuffer(name)),
        Kind::Framebuffer => gl!(cx, glIsFramebuffer(name)),
        Kind::Renderbuffer => gl!(cx, glIsRenderbuffer(name)),
    };
    Failure::OPERATION.unless(name == 0 || lock(&cx.shared.names.0).contains(&(kind, name)) || exists() != 0)
}
