//! Sync objects on a driver that has none. Making one waits for the GPU, so each is signalled from the start.

use super::get::{Answer, write};
use super::{Failure, Layer, Outcome};
use crate::caps::ApiFeature;
use crate::intercept::entry::arguments::answer;
use crate::intercept::entry::lock;
use glow::*;
use rustc_hash::FxHashSet;
use std::ffi::c_void;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

provided! {
    (cx, next, forward)

    [glFenceSync] (condition, flags) => if lacks(cx) { create(cx, condition, flags) } else { Ok(forward()) };
    [glIsSync] (fence,) => if lacks(cx) { check(cx, fence).is_ok().into() } else { forward() };
    [glDeleteSync] (fence,) => match lacks(cx) {
        true => Failure::VALUE.unless(fence.is_null() || lock(&cx.shared.fences.0).remove(&fence.addr())),
        false => Ok(forward()),
    };
    [glClientWaitSync] (fence, flags, _) => match lacks(cx) {
        true if check(cx, fence).is_ok() && flags & !SYNC_FLUSH_COMMANDS_BIT == 0 => ALREADY_SIGNALED,
        true => { cx.raise(crate::intercept::context::Invalid::Value); WAIT_FAILED }
        false => forward(),
    };
    [glWaitSync] (fence, flags, timeout) => match lacks(cx) {
        true => check(cx, fence).and(Failure::VALUE.unless(flags == 0 && timeout == TIMEOUT_IGNORED)),
        false => Ok(forward()),
    };
    [glGetSynciv] (fence, name, room, len, to) => match lacks(cx) {
        true => check(cx, fence).and(Failure::VALUE.unless(room >= 0)).and(property(name)).map(|value| {
            write(Answer::of((room > 0).then_some(value)), to, |it| it as i32, forward);
            answer(len, Some(1), || ())
        }),
        false => Ok(forward()),
    };
}

/// A share group's sync objects, by the numbers that stand for their addresses.
#[derive(Default)]
pub struct Records(Mutex<FxHashSet<usize>>);

fn lacks(cx: &Layer) -> bool {
    cx.lacks(ApiFeature::Fences)
}

fn check(cx: &Layer, fence: *mut c_void) -> Outcome {
    Failure::VALUE.unless(lock(&cx.shared.fences.0).contains(&fence.addr()))
}

fn create(cx: &Layer, condition: u32, flags: u32) -> Outcome<*mut c_void> {
    static COUNT: AtomicUsize = AtomicUsize::new(1);
    Failure::ENUM.unless(condition == SYNC_GPU_COMMANDS_COMPLETE)?;
    Failure::VALUE.unless(flags == 0)?;
    gl!(cx, glFinish());
    let number = COUNT.fetch_add(1, Relaxed);
    lock(&cx.shared.fences.0).insert(number);
    Ok(std::ptr::without_provenance_mut(number))
}

fn property(name: u32) -> Outcome<u32> {
    match name {
        OBJECT_TYPE => Ok(SYNC_FENCE),
        SYNC_STATUS => Ok(SIGNALED),
        SYNC_CONDITION => Ok(SYNC_GPU_COMMANDS_COMPLETE),
        SYNC_FLAGS => Ok(0),
        _ => Err(Failure::ENUM),
    }
}
