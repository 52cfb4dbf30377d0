//! The making and deleting of shaders and programs.

use crate::Feature;
use crate::intercept::context::records::{Attempt, Linked};
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::PROGRAM_IN_USE;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// Deletes the variants of a link that has been replaced, or whose program has gone.
pub fn drop_variants(cx: &Context, linked: Option<Arc<Linked>>) {
    if let Some(program) = linked.as_ref().and_then(|linked| linked.known_program()) {
        cx.shim.workspace.borrow_mut().variants.forget(cx.driver(), program);
    }
}

/// Drops the records of a shader or a program, whose name is free or has just been given out again.
pub fn forget(cx: &Context, name: u32) -> u32 {
    let mut records = cx.group.programs.records();
    records.shaders.remove(&name);
    records.stand_ins.remove(&name);
    let record = records.programs.remove(&name);
    drop(records);
    if let Some(record) = record {
        cx.group.programs.announce_change();
        record.held_shaders.into_iter().for_each(|(_, holder)| raw::glDeleteProgram(holder));
        record.failure.and_then(|failure| failure.stand_in).into_iter().for_each(raw::glDeleteProgram);
        if let Some((_, Attempt::Translated(linking))) = record.pending.map(|it| *it) {
            // SAFETY: the context is current.
            unsafe { linking.delete_shaders(cx.shim.gl()) };
        }
        drop_variants(cx, record.linked);
    }
    name
}

/// Follows `glDeleteShader` or `glDeleteProgram`. An object lasts while it is attached or in use.
fn deleted(cx: &Context, name: u32) {
    let is_gone = |name: &u32| raw::glIsShader(*name) == 0 && raw::glIsProgram(*name) == 0;
    // Many apps delete every shader right after linking, so the list is swept only as it doubles.
    let mut due = vec![name];
    let mut records = cx.group.programs.records();
    if records.lingering.len() == records.lingering.capacity() {
        due.extend(std::mem::take(&mut records.lingering));
    }
    drop(records);
    let (gone, lasting): (Vec<_>, Vec<_>) = due.into_iter().partition(is_gone);
    gone.into_iter().for_each(|name| _ = forget(cx, name));
    let lingering = &mut cx.group.programs.records().lingering;
    lingering.reserve(if lingering.is_empty() { 2 * lasting.len() } else { 0 });
    lingering.extend(lasting);
}

/// `glDeleteShader`, `glDeleteProgram` and `glDeleteObjectARB`.
pub fn delete(cx: &Context, name: u32, forward: impl FnOnce()) {
    let is_own = name == cx.group.sentinel
        || cx.is_apps(std::num::NonZeroU32::new(name).map(|it| glow::NativeProgram(it).into()), 1) == 0;
    if is_own {
        return cx.raise(Invalid::Value);
    } else if name != 0 && raw::glIsProgram(name) != 0 {
        let is_in_use = name == raw::integer(glow::CURRENT_PROGRAM);
        let mut records = cx.group.programs.records();
        let is_translated =
            records.programs.get(&name).and_then(|it| it.linked.as_ref()?.translation()).is_some();
        if (is_translated || !cx.caps().has(Feature::DualSource))
            && (is_in_use
                || records.in_use.iter().any(|it| it.upgrade().is_some_and(|it| it.load(Relaxed) == name)))
        {
            if is_in_use {
                cx.in_use.published.store(name, Relaxed);
            }
            if !records.pending_delete.contains(&name) {
                records.pending_delete.push(name);
            }
            drop(records);
            cx.group.programs.has_pending_deletes.store(true, Relaxed);
            cx.hold_state();
            return PROGRAM_IN_USE.raise();
        }
    }
    forward();
    deleted(cx, name);
}

/// Whether the app has deleted `program`, and the driver has yet to be told.
pub fn is_pending_delete(cx: &Context, program: u32) -> bool {
    cx.group.programs.has_pending_deletes.load(Relaxed)
        && cx.group.programs.records().pending_delete.contains(&program)
}

/// Deletes the programs that were waiting for it, and that no context has in use any more.
pub fn finish_deletes(cx: &Context) {
    if !cx.group.programs.has_pending_deletes.load(Relaxed) {
        return;
    }
    let mut records = cx.group.programs.records();
    let used = Vec::from_iter(records.in_use.iter().filter_map(|it| Some(it.upgrade()?.load(Relaxed))));
    let due = Vec::from_iter(records.pending_delete.extract_if(.., |program| !used.contains(program)));
    cx.group.programs.has_pending_deletes.store(!records.pending_delete.is_empty(), Relaxed);
    drop(records);
    for program in due {
        raw::glDeleteProgram(program);
        deleted(cx, program);
    }
}
