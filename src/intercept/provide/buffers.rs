//! The calls on buffers that OpenGL ES has only the ranged forms of.

use super::get::{Answer, write};
use super::texture_buffer::with_target;
use super::{Failure, Layer, Outcome};
use glow::*;
use std::ffi::c_void;

provided! {
    (cx, next, forward)

    es [glMapBuffer] (target, access) => with_target(cx, target, |target| map(cx, target, access));
    es [glGetBufferSubData] (target, offset, len, to) => with_target(cx, target, |target| read(cx, target, offset, len, to.cast()));
    es [glGetBufferParameteriv] (target, name, to), name == BUFFER_ACCESS || target == TEXTURE_BUFFER => with_target(cx, target, |target| {
        write((name == BUFFER_ACCESS).then(|| access(cx, target)), to, |it| it as i32, &|| next((target, name, to)))
    });
    [glGetBufferParameteri64v] (target, name, to) => with_target(cx, target, |target| {
        let own = match name {
            BUFFER_ACCESS if cx.is_es() => Some(access(cx, target)),
            _ if cx.caps().glsl().at_least(150, 300) => None,
            _ => Some(Answer(parameter(cx, target, name).map(f64::from).into_iter().collect())),
        };
        write(own, to, |it| it as i64, &|| next((target, name, to)))
    });
}

const ACCESSES: [(u32, u32); 3] =
    [(READ_ONLY, MAP_READ_BIT), (WRITE_ONLY, MAP_WRITE_BIT), (READ_WRITE, MAP_READ_BIT | MAP_WRITE_BIT)];

/// A parameter of the buffer on `target`, unless asking is an error.
fn parameter(cx: &Layer, target: u32, name: u32) -> Option<u32> {
    // No parameter is negative, so this tells an error without the wait that `glGetError` may be.
    let mut value = -1;
    gl!(cx, glGetBufferParameteriv(target, name, &mut value));
    value.try_into().ok()
}

fn access(cx: &Layer, target: u32) -> Answer {
    let of =
        |flags: u32| ACCESSES.iter().find(|it| it.1 == flags & ACCESSES[2].1).map_or(READ_WRITE, |it| it.0);
    Answer(parameter(cx, target, BUFFER_ACCESS_FLAGS).map(of).map(f64::from).into_iter().collect())
}

fn map(cx: &Layer, target: u32, access: u32) -> Outcome<*mut c_void> {
    let (_, flags) = ACCESSES.into_iter().find(|it| it.0 == access).ok_or(Failure::ENUM)?;
    let size = parameter(cx, target, BUFFER_SIZE);
    Ok(size.map_or(std::ptr::null_mut(), |size| gl!(cx, glMapBufferRange(target, 0, size as isize, flags))))
}

/// `glGetBufferSubData`.
///
/// # Safety
///
/// `to` must have room for `len` bytes.
unsafe fn read(cx: &Layer, target: u32, offset: isize, len: isize, to: *mut u8) -> Outcome {
    let Some(size) = parameter(cx, target, BUFFER_SIZE) else { return Ok(()) };
    Failure::VALUE.unless(offset >= 0 && len >= 0 && offset.saturating_add(len) <= size as isize)?;
    if len == 0 {
        return Failure::OPERATION.unless(parameter(cx, target, BUFFER_MAPPED) == Some(0));
    }
    let from = gl!(cx, glMapBufferRange(target, offset, len, MAP_READ_BIT));
    if !from.is_null() {
        // SAFETY: the driver has mapped that many bytes, and the rest is the caller's promise.
        unsafe { to.copy_from_nonoverlapping(from.cast(), len as usize) };
        gl!(cx, glUnmapBuffer(target));
    }
    Ok(())
}

/// `len` bytes from `offset` in the buffer on `target`, or as many as it has. Those of a static buffer are read from the
/// driver only once.
pub fn bytes(cx: &Layer, target: u32, offset: usize, len: usize) -> Outcome<Vec<u8>> {
    cx.with_state(|state| {
        let mut bytes = vec![0; len.min(state.buffer_size(cx.driver(), target).saturating_sub(offset))];
        Failure::OPERATION
            .unless(bytes.is_empty() || state.buffer_bytes(cx.driver(), target, offset, &mut bytes))?;
        Ok(bytes)
    })
}
