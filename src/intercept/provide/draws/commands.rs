//! The numbers of a draw whose indices must be read: to restart at another index than the driver's, or to learn which
//! vertices it uses.

use crate::caps::ApiFeature;
use crate::intercept::provide::switches::State;
use crate::intercept::provide::{Failure, Forward, Layer, Outcome, buffers};
use crate::runtime::gl::restore::Restore;
use glow::*;
use std::ffi::c_void;
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Command {
    /// The first vertex or, for an indexed draw, the offset or the address of the indices.
    pub start: isize,
    pub count: i32,
    pub instances: i32,
    pub base_vertex: i32,
    pub first_instance: u32,
}

impl Command {
    pub fn new(first: i32, count: i32) -> Self {
        Self { start: first as isize, count, instances: 1, base_vertex: 0, first_instance: 0 }
    }

    pub fn at(indices: *const c_void, count: i32) -> Self {
        Self { start: indices.expose_provenance() as isize, ..Self::new(0, count) }
    }

    fn indices(&self) -> *const c_void {
        std::ptr::with_exposed_provenance(self.start as usize)
    }
}

/// The bytes in an index of type `ty`.
fn size_of_index(ty: u32) -> Option<usize> {
    [UNSIGNED_BYTE, UNSIGNED_SHORT, UNSIGNED_INT].iter().position(|it| *it == ty).map(|place| 1 << place)
}

fn largest(size: usize) -> u32 {
    u32::MAX >> (32 - 8 * size)
}

/// Sets the driver's restart for a draw whose indices have the type `ty`. Gives the app's restart index if the driver's is
/// another, so that the indices must be rewritten.
pub fn set_restart(cx: &Layer, state: &State, ty: Option<u32>) -> Option<u32> {
    let largest = largest(size_of_index(ty?).filter(|_| cx.lacks(ApiFeature::RestartIndex))?);
    let restarts = state.is_on(PRIMITIVE_RESTART) && state.restart_index <= largest;
    if cx.own.draws.restarts.replace(restarts) != restarts {
        cx.set_enabled(PRIMITIVE_RESTART_FIXED_INDEX, restarts);
    }
    (restarts && state.restart_index != largest).then_some(state.restart_index)
}

/// Makes a call that has no commands to rewrite. It is an error, or draws nothing, unless they are in a buffer.
pub fn leave_to_driver(cx: &Layer, forward: Forward) -> Outcome {
    let is_indirect =
        cx.caps().has(crate::Feature::DrawIndirect) && cx.integer(DRAW_INDIRECT_BUFFER_BINDING) != 0;
    Failure::Refused("an indirect draw can't have its indices or its arrays converted".into())
        .unless(!is_indirect)?;
    forward();
    Ok(())
}

pub struct Commands {
    mode: u32,
    ty: Option<u32>,
    all: Vec<Command>,
}

impl Commands {
    /// `None` unless there are some, and GL would take them.
    pub fn new(mode: u32, ty: Option<u32>, all: Vec<Command>) -> Option<Self> {
        let is_valid = |it: &Command| it.count >= 0 && it.instances >= 0 && (ty.is_some() || it.start >= 0);
        let has_type = ty.is_none_or(|ty| size_of_index(ty).is_some());
        (has_type && !all.is_empty() && all.iter().all(is_valid)).then_some(Self { mode, ty, all })
    }

    /// The indices of `command`, as far as the element buffer has them.
    fn read(&self, cx: &Layer, command: &Command) -> Outcome<Vec<u32>> {
        let size = self.ty.and_then(size_of_index).unwrap_or(1);
        let len = command.count as usize * size;
        let bytes = match cx.integer(ELEMENT_ARRAY_BUFFER_BINDING) {
            0 if command.start == 0 => return Err(Failure::OPERATION),
            // SAFETY: without an element buffer, GL too would read these bytes.
            0 => unsafe { std::slice::from_raw_parts(command.indices().cast::<u8>(), len) }.to_vec(),
            _ => buffers::bytes(cx, ELEMENT_ARRAY_BUFFER, command.start as usize, len)?,
        };
        let index = |bytes: &[u8]| match *bytes {
            [a, b, c, d] => u32::from_ne_bytes([a, b, c, d]),
            [a, b] => u16::from_ne_bytes([a, b]).into(),
            _ => bytes[0].into(),
        };
        Ok(bytes.chunks_exact(size).map(index).collect())
    }

    /// Binds an element buffer in which the largest 32-bit index stands for `restart`, until the result is dropped.
    pub fn rewrite<'a>(
        &mut self,
        cx: &'a Layer<'a>,
        restart: u32,
    ) -> Outcome<Restore<impl FnMut() + use<'a>>> {
        let apps = cx.integer(ELEMENT_ARRAY_BUFFER_BINDING);
        let cause = "the draw's indices must be rewritten, and their buffer has been deleted";
        Failure::Refused(cause.into()).unless(apps == 0 || gl!(cx, glIsBuffer(apps)) != 0)?;
        let (mut indices, mut all) = (Vec::new(), self.all.clone());
        for command in &mut all {
            let own = self.read(cx, command)?;
            (command.start, command.count) = (size_of_val(&indices[..]) as isize, own.len() as i32);
            indices.extend(own.into_iter().map(|index| if index == restart { u32::MAX } else { index }));
        }
        (self.ty, self.all) = (Some(UNSIGNED_INT), all);
        gl!(
            cx,
            glBindBuffer(
                ELEMENT_ARRAY_BUFFER,
                cx.own.draws.indices.get_or(|it| gl!(cx, glGenBuffers(1, it)))
            )
        );
        gl!(
            cx,
            glBufferData(
                ELEMENT_ARRAY_BUFFER,
                size_of_val(&indices[..]) as isize,
                indices.as_ptr().cast(),
                STREAM_DRAW
            )
        );
        Ok(Restore(move || gl!(cx, glBindBuffer(ELEMENT_ARRAY_BUFFER, apps))))
    }

    /// The vertices and the instances that they use.
    pub fn reach(&self, cx: &Layer) -> Outcome<(Range<u64>, Range<u64>)> {
        let restart = match self.ty.and_then(size_of_index) {
            Some(size) if cx.is_es() => cx.own.draws.restarts.get().then(|| largest(size)),
            _ => {
                (!cx.is_es() && cx.is_enabled(PRIMITIVE_RESTART)).then(|| cx.integer(PRIMITIVE_RESTART_INDEX))
            }
        };
        let mut ends = Vec::new();
        for command in self.all.iter().filter(|it| it.count > 0) {
            if self.ty.is_none() {
                ends.extend([command.start as i64, command.start as i64 + i64::from(command.count) - 1]);
                continue;
            }
            let indices = self.read(cx, command)?;
            let vertices = indices
                .iter()
                .filter(|it| Some(**it) != restart)
                .map(|it| i64::from(*it) + i64::from(command.base_vertex));
            ends.extend(vertices.clone().min().into_iter().chain(vertices.max()));
        }
        let [first, last] =
            [ends.iter().min(), ends.iter().max()].map(|end| end.map(|it| it.max(&0).unsigned_abs()));
        let Command { first_instance, instances, .. } = self.all[0];
        let first_instance = u64::from(first_instance);
        Ok((
            first.unwrap_or(0)..last.map_or(0, |last| last + 1),
            first_instance..first_instance + instances as u64,
        ))
    }

    /// Makes the draw, or with `Some` one instance of it.
    pub fn submit(&self, cx: &Layer, instance: Option<u32>) {
        let (mode, all) = (self.mode, &self.all);
        let each = |value: fn(&Command) -> i32| Vec::from_iter(all.iter().map(value));
        let (command @ Command { start, count, base_vertex, first_instance, .. }, len) =
            (all[0], all.len() as i32);
        let (instances, at) = (instance.map_or(command.instances, |_| 1), command.indices());
        match self.ty {
            None if len > 1 => gl!(
                cx,
                glMultiDrawArrays(
                    mode,
                    each(|it| it.start as i32).as_ptr(),
                    each(|it| it.count).as_ptr(),
                    len
                )
            ),
            None if first_instance == 0 => {
                gl!(cx, glDrawArraysInstanced(mode, start as i32, count, instances))
            }
            None => gl!(
                cx,
                glDrawArraysInstancedBaseInstance(mode, start as i32, count, instances, first_instance)
            ),
            Some(ty) if len > 1 => {
                let (counts, bases) = (each(|it| it.count), each(|it| it.base_vertex));
                let indices = Vec::from_iter(all.iter().map(Command::indices));
                gl!(
                    cx,
                    glMultiDrawElementsBaseVertex(
                        mode,
                        counts.as_ptr(),
                        ty,
                        indices.as_ptr(),
                        len,
                        bases.as_ptr()
                    )
                )
            }
            Some(ty) if first_instance == 0 => {
                gl!(cx, glDrawElementsInstancedBaseVertex(mode, count, ty, at, instances, base_vertex))
            }
            Some(ty) => {
                gl!(
                    cx,
                    glDrawElementsInstancedBaseVertexBaseInstance(
                        mode,
                        count,
                        ty,
                        at,
                        instances,
                        base_vertex,
                        first_instance
                    )
                )
            }
        }
    }
}
