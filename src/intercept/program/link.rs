//! `glLinkProgram`, and the record of what became of it. [`attempt`](super::attempt) decides what the driver is given.

use super::attempt::{Outcome, attached_shaders, is_linked};
use super::shader::{self, is_accepted_by_driver};
use super::{lifetime, stand_ins};
use crate::intercept::context::Context;
use crate::intercept::context::records::{Failure, Link, ProgramRecord};
use crate::intercept::entry::watch::{PROGRAM_IN_USE, PROGRAMS};
use crate::intercept::entry::{lock, raw};
use crate::{Feature, Program};
use std::sync::Arc;

/// `glLinkProgram`.
pub fn link(cx: &Context, program: u32) {
    // The driver refuses both of these with an error, and changes nothing.
    let is_capturing = || {
        cx.store().has_begun_feedback.get()
            && raw::integer(glow::CURRENT_PROGRAM) == program
            && (!cx.driver().can_pause_feedback() || raw::integer(glow::TRANSFORM_FEEDBACK_ACTIVE) != 0)
    };
    if raw::glIsProgram(program) == 0
        || is_capturing()
        || cx.capturing.borrow().values().any(|it| *it == program)
    {
        return raw::glLinkProgram(program);
    }
    settle(cx, program);
    let (shaders, held) = (attached_shaders(program), stand_ins::held(cx, program));
    let records = cx.group.programs.records();
    let compiled: Option<Vec<_>> =
        shaders.iter().chain(&held).map(|it| records.shaders.get(it).cloned()).collect();
    let record = records.programs.get(&program);
    let (bindings, earlier) = record.map(|it| (it.bindings.clone(), it.linked.clone())).unwrap_or_default();
    drop(records);
    if compiled.is_none() && !held.is_empty() {
        return record_outcome(cx, program, Err(Some("error: a shader hasn't been compiled\n".into())));
    }
    let link = Link::new(cx, program, compiled.unwrap_or_default(), bindings);

    if let Some(earlier) = &earlier {
        // A failed link leaves the earlier one in use (OpenGL 4.6, section 7.3), but the driver then tells nothing of it
        // and sets none of its uniforms. So what the runtime may need is asked for now; and a translation, which may need
        // more at any draw, is replaced only once the new link has been seen to succeed.
        if is_linked(program) {
            earlier.program(cx);
        }
        if earlier.translation().is_some() || earlier.known_program().is_some_and(Program::has_uniforms) {
            let trial = raw::glCreateProgram();
            shaders.iter().for_each(|shader| raw::glAttachShader(trial, *shader));
            link.bindings.apply(trial, cx.caps());
            if link.options.separable && !cx.advertised.is_es_31 {
                raw::glProgramParameteri(trial, glow::PROGRAM_SEPARABLE, 1);
            }
            let outcome = link.conclude(cx, trial, link.begin(cx, trial));
            shaders.iter().for_each(|shader| raw::glDetachShader(trial, *shader));
            lifetime::forget(cx, trial);
            if let Err(log) = outcome {
                return record_failure(cx, program, Failure { log, stand_in: Some(trial) });
            }
            raw::glDeleteProgram(trial);
        }
    }

    let attempt = link.begin(cx, program);
    if earlier.is_some() || cx.program_cache.is_some() || !cx.probed.has(Feature::ParallelCompile) {
        record_outcome(cx, program, link.conclude(cx, program, attempt));
    } else if link.is_drivers_alone(cx) {
        // Whatever the driver says will stand, so nothing waits for it. If it fails, it can't be put in use.
        log::info!("program {program} goes to the driver as written");
        record_outcome(cx, program, Ok(link.as_written(cx, program)));
    } else {
        (PROGRAMS | PROGRAM_IN_USE).raise();
        change_record(cx, program, |record| {
            (record.pending, record.is_unsettled) = (Some(Box::new((link, attempt))), true)
        });
    }
}

/// Waits for the link of `program`, if that has been left to go on in the background.
pub fn settle(cx: &Context, program: u32) {
    if !cx.group.programs.records().programs.get(&program).is_some_and(|record| record.is_unsettled) {
        return;
    }
    let _turn = lock(&cx.group.programs.settling);
    let pending = cx.group.programs.records().programs.get_mut(&program).and_then(|it| it.pending.take());
    if let Some((link, attempt)) = pending.map(|it| *it) {
        record_outcome(cx, program, link.conclude(cx, program, attempt));
    }
}

pub fn record_outcome(cx: &Context, program: u32, outcome: Outcome) {
    match outcome {
        Ok(linked) => {
            let earlier = change_record(cx, program, |record| record.linked.replace(Arc::new(linked)));
            lifetime::drop_variants(cx, earlier);
        }
        // Where glfit has failed a link that the driver wasn't given, the driver would go on calling it linked.
        Err(log) => record_failure(
            cx,
            program,
            Failure { log, stand_in: is_linked(program).then(raw::glCreateProgram) },
        ),
    }
}

/// What was linked before stays in use.
pub fn record_failure(cx: &Context, program: u32, failure: Failure) {
    if failure.stand_in.is_some() {
        (PROGRAMS | PROGRAM_IN_USE).raise();
    }
    change_record(cx, program, |record| record.failure = Some(failure));
}

/// Notes a new link of `program`, which ends any earlier failure.
fn change_record<R>(cx: &Context, program: u32, change: impl FnOnce(&mut ProgramRecord) -> R) -> R {
    let mut records = cx.group.programs.records();
    let record = records.programs.entry(program).or_default();
    record.is_unsettled = false;
    let (failure, result) = (record.failure.take(), change(record));
    drop(records);
    cx.group.programs.announce_change();
    failure.and_then(|failure| failure.stand_in).into_iter().for_each(raw::glDeleteProgram);
    result
}

/// `glCreateShaderProgramv`, as the specification spells it out.
pub fn create_shader_program(cx: &Context, ty: u32, source: &str, forward: impl FnOnce() -> u32) -> u32 {
    if shader::stage_of(ty).is_none() && !cx.advertised.is_es_31 {
        return forward();
    }
    let shader = stand_ins::create(cx, ty, |ty| raw::shader_with(ty, source));
    if shader == 0 {
        return 0;
    }
    shader::compile(cx, shader, || raw::glCompileShader(shader));
    let is_glfits = cx.advertised.is_es_31 || stand_ins::stage_of(cx, shader).is_some();
    let is_valid =
        shader::parameter(cx, shader, glow::COMPILE_STATUS) == Some(1) || is_accepted_by_driver(shader);
    let program =
        lifetime::forget(cx, if is_valid || is_glfits { raw::glCreateProgram() } else { forward() });
    if is_valid {
        (!cx.advertised.is_es_31).then(|| raw::glProgramParameteri(program, glow::PROGRAM_SEPARABLE, 1));
        super::bindings::set_parameter(cx, program, glow::PROGRAM_SEPARABLE, 1);
        stand_ins::attach(cx, program, shader, || raw::glAttachShader(program, shader));
        link(cx, program);
        stand_ins::detach(cx, program, shader, || raw::glDetachShader(program, shader));
    } else {
        let drivers = || is_glfits.then(|| raw::shader_log(shader));
        record_outcome(cx, program, Err(shader::log(cx, shader).or_else(drivers)));
    }
    raw::glDeleteShader(shader);
    lifetime::forget(cx, shader);
    program
}
