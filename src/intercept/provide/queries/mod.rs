//! Query objects of the targets that the driver lacks, and conditional rendering.

pub mod counts;

use super::get::{Answer, write};
use super::{Failure, Forward, Layer, Outcome};
use crate::caps::{ApiFeature, Profile};
use crate::intercept::entry::arguments::{answer, slice};
use glow::*;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::sync::LazyLock;
use std::time::Instant;

provided! {
    (cx, next, forward)

    [glGenQueries] (count, names) => {
        forward();
        cx.own.queries.all.borrow_mut().extend(slice(names, count).iter().map(|name| (*name, Query::default())))
    };
    [glDeleteQueries] (count, names) => { slice(names, count).iter().for_each(|name| forget(cx, *name)); forward() };
    [glIsQuery] (name,) => if find(cx, name).is_some_and(|it| it.target != NONE) { 1 } else { forward() };
    [glBeginQuery] (target, name) => begin(cx, target, name, forward);
    [glEndQuery] (target,) => end(cx, target, forward);
    [glBeginQueryIndexed] (target, stream, name)
        => of_stream(cx, stream, forward, || begin(cx, target, name, &|| gl!(cx, glBeginQuery(target, name))));
    [glEndQueryIndexed] (target, stream) => of_stream(cx, stream, forward, || end(cx, target, &|| gl!(cx, glEndQuery(target))));
    [glGetQueryIndexediv] (target, stream, name, to) => of_stream(cx, stream, forward, || {
        of_target(cx, target, name).map(|own| write(own, to, |it| it as i32, &|| gl!(cx, glGetQueryiv(target, name, to))))
    });
    [glQueryCounter] (name, target) => stamp(cx, name, target, forward);
    [glGetQueryiv] (target, name, to) => of_target(cx, target, name).map(|own| write(own, to, |it| it as i32, forward));
    [glGetQueryObjectiv] (query, name, to) => of_query(cx, query, name).map(|own| give(own, to, i32::MAX, forward));
    [glGetQueryObjectuiv] (query, name, to) => of_query(cx, query, name).map(|own| give(own, to, u32::MAX, forward));
    [glGetQueryObjecti64v] (query, name, to) => of_query(cx, query, name).map(|own| give(own, to, i64::MAX, forward));
    [glGetQueryObjectui64v] (query, name, to) => of_query(cx, query, name).map(|own| give(own, to, u64::MAX, forward));

    es [glBeginConditionalRender] (query, mode) => begin_condition(cx, query, mode);
    es [glEndConditionalRender] () => Failure::OPERATION.unless(cx.own.queries.condition.take().is_some());
}

#[derive(Clone, Copy, Default)]
struct Query {
    /// The target that it was first used with, or `GL_NONE`.
    target: u32,
    is_active: bool,
    /// Its result, where the driver hasn't that. While a timer is active, when it began.
    value: Option<u64>,
}

#[derive(Default)]
pub struct Records {
    all: RefCell<FxHashMap<u32, Query>>,
    /// The name and the target of each that is active.
    active: RefCell<Vec<(u32, u32)>>,
    /// Under conditional rendering, whether to draw.
    condition: Cell<Option<bool>>,
    pub counts: counts::Records,
}

const OCCLUSION: [u32; 2] = [SAMPLES_PASSED, ANY_SAMPLES_PASSED];
const TARGETS: [u32; 5] = [
    SAMPLES_PASSED,
    ANY_SAMPLES_PASSED,
    TIME_ELAPSED,
    PRIMITIVES_GENERATED,
    TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN,
];

/// Whether conditional rendering discards draws, clears and blits.
pub fn discards(cx: &Layer) -> bool {
    cx.own.queries.condition.get() == Some(false)
}

/// Whether a query is counting samples or primitives.
pub fn is_counting(cx: &Layer) -> bool {
    let is_conservative = || {
        let mut name = 0;
        _ = cx.silently(|| gl!(cx, glGetQueryiv(ANY_SAMPLES_PASSED_CONSERVATIVE, CURRENT_QUERY, &mut name)));
        name != 0
    };
    cx.own.queries.active.borrow().iter().any(|it| it.1 != TIME_ELAPSED) || is_conservative()
}

/// Makes a call for one vertex stream. That for the first is the same as the `plain` one (OpenGL 4.6, section 4.2.2).
fn of_stream(cx: &Layer, stream: u32, forward: Forward, plain: impl FnOnce() -> Outcome) -> Outcome {
    match stream {
        0 if cx.provision.version.glsl().number >= 400 => plain(),
        _ => cx.unless_lacking(ApiFeature::FeedbackStreams, forward, || Err(Failure::VALUE)),
    }
}

/// The processor's time in nanoseconds.
fn now() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64 + 1
}

fn finished_at(cx: &Layer) -> u64 {
    gl!(cx, glFinish());
    now()
}

/// The target that the driver is given in the place of `target`, if any.
fn drivers_target(cx: &Layer, target: u32) -> Option<u32> {
    match target {
        SAMPLES_PASSED if cx.lacks(ApiFeature::SampleCounts) => None,
        ANY_SAMPLES_PASSED if cx.lacks(ApiFeature::AnySamples) => Some(SAMPLES_PASSED),
        TIME_ELAPSED | TIMESTAMP if cx.lacks(ApiFeature::TimerQueries) => None,
        _ => Some(target),
    }
}

fn find(cx: &Layer, name: u32) -> Option<Query> {
    cx.own.queries.all.borrow().get(&name).copied()
}

fn active_on(cx: &Layer, targets: &[u32]) -> Option<u32> {
    cx.own.queries.active.borrow().iter().find(|it| targets.contains(&it.1)).map(|it| it.0)
}

/// Deleting an active query ends it.
fn forget(cx: &Layer, name: u32) {
    if let Some(query) = cx.own.queries.all.borrow_mut().remove(&name).filter(|it| it.is_active) {
        cx.own.queries.active.borrow_mut().retain(|it| it.0 != name);
        if query.target == SAMPLES_PASSED {
            counts::abandon(cx);
        }
        drivers_target(cx, query.target).into_iter().for_each(|target| gl!(cx, glEndQuery(target)));
    }
}

/// Fails unless the query `name` may now be used with `target` (OpenGL 3.3, section 2.15).
fn check_free(cx: &Layer, name: u32, target: u32) -> Outcome {
    Failure::OPERATION.unless(match find(cx, name) {
        Some(query) => !query.is_active && [NONE, target].contains(&query.target),
        None => {
            name != 0 && (cx.provision.profile == Profile::Compatibility || gl!(cx, glIsQuery(name)) != 0)
        }
    })
}

fn begin(cx: &Layer, target: u32, name: u32, forward: Forward) -> Outcome {
    if !TARGETS.contains(&target) || cx.is_listing() {
        forward();
        return Ok(());
    }
    check_free(cx, name, target)?;
    let rivals = if OCCLUSION.contains(&target) { &OCCLUSION } else { std::slice::from_ref(&target) };
    Failure::OPERATION.unless(active_on(cx, rivals).is_none())?;
    let value = match drivers_target(cx, target) {
        Some(target) => {
            gl!(cx, glBeginQuery(target, name));
            None
        }
        None if target == SAMPLES_PASSED => {
            counts::begin(cx);
            None
        }
        None => Some(finished_at(cx)),
    };
    cx.own.queries.all.borrow_mut().insert(name, Query { target, is_active: true, value });
    cx.own.queries.active.borrow_mut().push((name, target));
    Ok(())
}

fn end(cx: &Layer, target: u32, forward: Forward) -> Outcome {
    let (own, name) = (drivers_target(cx, target), active_on(cx, &[target]));
    let Some(name) = name else {
        // The driver may have a query of another call's, or of a display list's.
        let is_drivers =
            own == Some(target) && !(OCCLUSION.contains(&target) && active_on(cx, &OCCLUSION).is_some());
        return Failure::OPERATION.unless(is_drivers).map(|()| forward());
    };
    cx.own.queries.active.borrow_mut().retain(|it| it.0 != name);
    own.into_iter().for_each(|target| gl!(cx, glEndQuery(target)));
    let value = match own {
        None if target == SAMPLES_PASSED => Some(counts::end(cx)),
        None => find(cx, name).and_then(|it| it.value).map(|start| finished_at(cx) - start),
        _ => None,
    };
    cx.own.queries.all.borrow_mut().insert(name, Query { target, is_active: false, value });
    Ok(())
}

fn stamp(cx: &Layer, name: u32, target: u32, forward: Forward) -> Outcome {
    Failure::ENUM.unless(target == TIMESTAMP)?;
    check_free(cx, name, target)?;
    let value = cx.lacks(ApiFeature::TimerQueries).then(|| finished_at(cx));
    if value.is_none() {
        forward();
    }
    cx.own.queries.all.borrow_mut().insert(name, Query { target, is_active: false, value });
    Ok(())
}

/// `glGetQueryiv`, where the driver's answer would be wrong.
fn of_target(cx: &Layer, target: u32, name: u32) -> Outcome<Option<Answer>> {
    let is_timer = matches!(target, TIME_ELAPSED | TIMESTAMP);
    let is_known = TARGETS.contains(&target) || is_timer;
    let is_drivers = drivers_target(cx, target) == Some(target) && (is_timer || !cx.is_es());
    Ok(match name {
        CURRENT_QUERY if is_known => Answer::one(active_on(cx, &[target]).unwrap_or(0)),
        _ if !is_known || is_drivers => None,
        QUERY_COUNTER_BITS if is_timer => Answer::one(64),
        QUERY_COUNTER_BITS => Answer::one(if target == ANY_SAMPLES_PASSED { 1 } else { 32 }),
        _ => return Err(Failure::ENUM),
    })
}

/// What the driver says of a query, unless asking is an error.
fn drivers_value(cx: &Layer, query: u32, name: u32) -> Option<u64> {
    // The two tell a value that was written from one that wasn't.
    [u32::MAX, 0].into_iter().find_map(|unwritten| {
        let mut value = unwritten;
        gl!(cx, glGetQueryObjectuiv(query, name, &mut value));
        (value != unwritten).then_some(value.into())
    })
}

/// `glGetQueryObject*`, where the driver's answer would be wrong, or it has only the unsigned call.
fn of_query(cx: &Layer, name: u32, property: u32) -> Outcome<Option<u64>> {
    let Some(query) = find(cx, name) else { return Failure::OPERATION.unless(!cx.is_es()).map(|()| None) };
    let is_timer = matches!(query.target, TIME_ELAPSED | TIMESTAMP);
    let has_all_calls = !cx.lacks(ApiFeature::TimerQueries) && (is_timer || !cx.is_es());
    if query.value.is_none() && has_all_calls && drivers_target(cx, query.target) == Some(query.target) {
        return Ok(None);
    }
    Failure::OPERATION.unless(query.target != NONE && !query.is_active)?;
    let value = match (property, query.value) {
        (QUERY_RESULT, Some(value)) => value,
        (QUERY_RESULT_AVAILABLE, Some(_)) => 1,
        (QUERY_RESULT | QUERY_RESULT_AVAILABLE, None) => drivers_value(cx, name, property).unwrap_or(0),
        _ => return Err(Failure::ENUM),
    };
    Ok(Some(if query.target == ANY_SAMPLES_PASSED { value.min(1) } else { value }))
}

/// Stores a result, which saturates.
///
/// # Safety
///
/// `to` must be null or valid for a write.
unsafe fn give<T: TryFrom<u64>>(own: Option<u64>, to: *mut T, most: T, forward: Forward) {
    // SAFETY: the caller's promise.
    unsafe { answer(to, own.map(|it| it.try_into().unwrap_or(most)), forward) }
}

/// OpenGL 3.3, section 2.16.
fn begin_condition(cx: &Layer, name: u32, mode: u32) -> Outcome {
    Failure::OPERATION.unless(cx.own.queries.condition.get().is_none())?;
    let query = find(cx, name).filter(|it| it.target != NONE).ok_or(Failure::VALUE)?;
    Failure::ENUM.unless(matches!(
        mode,
        QUERY_WAIT | QUERY_NO_WAIT | QUERY_BY_REGION_WAIT | QUERY_BY_REGION_NO_WAIT
    ))?;
    Failure::OPERATION.unless(OCCLUSION.contains(&query.target) && !query.is_active)?;
    let is_unknown = matches!(mode, QUERY_NO_WAIT | QUERY_BY_REGION_NO_WAIT)
        && of_query(cx, name, QUERY_RESULT_AVAILABLE)? == Some(0);
    cx.own.queries.condition.set(Some(is_unknown || of_query(cx, name, QUERY_RESULT)? != Some(0)));
    Ok(())
}

/// `glGet*`, where the driver's answer would be wrong.
pub fn get(cx: &Layer, name: u32) -> Option<Answer> {
    match name {
        TIMESTAMP if cx.lacks(ApiFeature::TimerQueries) => Answer::one(now() as f64),
        MAX_SERVER_WAIT_TIMEOUT if cx.lacks(ApiFeature::Fences) => Answer::one(0),
        _ => None,
    }
}
