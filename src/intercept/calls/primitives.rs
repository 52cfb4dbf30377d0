//! Transform feedback and the queries of primitives, where the driver lacks geometry or tessellation shaders.
//!
//! OpenGL ES 3.0 has no `GL_PRIMITIVES_GENERATED`, and is told to capture points whatever the app's primitives are. So
//! there the driver knows of neither query, and the runtime counts every draw. A desktop driver keeps its queries, which
//! are ended for the length of a draw that has passes of glfit's, and begun again.

use super::Forward;
use super::state::{dirty, follow_feedback, stop_capturing};
use crate::PrimitiveCounts;
use crate::intercept::context::records::InUse;
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::arguments::{answer, slice};
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::{DRAWS, STATE};
use crate::intercept::program::in_use;
use crate::runtime::gl::restore::Restore;
use crate::runtime::polyfill::geometry::queries::TARGETS;
use crate::runtime::store::Capture;
use crate::runtime::store::key::{DirtyGroup, StateKey};
use std::num::NonZeroU32;

handlers! {
    (cx, next, forward)

    [glBeginQuery] (target, query), STATE.is_up() || TARGETS.contains(&target) => begin_query(cx, target, query, forward);
    [glEndQuery] (target,), STATE.is_up() || TARGETS.contains(&target) => match own_slot(cx, target) {
        Some(slot) if std::mem::take(&mut cx.primitive_queries.borrow_mut().active[slot]) != 0 => {}
        Some(_) => cx.raise(Invalid::Operation),
        None => dirty(cx, DirtyGroup::Queries, forward),
    };
    [glDeleteQueries] (count, queries), STATE | DRAWS => {
        let (mut own, queries) = (cx.primitive_queries.borrow_mut(), slice(queries, count));
        own.active = own.active.map(|query| if queries.contains(&query) { 0 } else { query });
        queries.iter().for_each(|query| _ = own.counted.remove(query));
        dirty(cx, DirtyGroup::Queries, forward)
    };
    [glIsQuery] (query,), DRAWS => if cx.primitive_queries.borrow().counted.contains_key(&query) { 1 } else { forward() };
    [glGetQueryiv] (target, name, value), TARGETS.contains(&target) => answer(value, own_slot(cx, target).and_then(|slot| match name {
        glow::CURRENT_QUERY => Some(cx.primitive_queries.borrow().active[slot] as i32),
        _ => (name == glow::QUERY_COUNTER_BITS).then_some(64),
    }), forward);
    [glGetQueryObjectuiv glGetQueryObjectiv glGetQueryObjecti64v glGetQueryObjectui64v] (query, name, value), DRAWS => {
        match result(cx, query, name) {
            Some(result) => answer(value, result.map(narrowed), || ()),
            None => forward(),
        }
    };

    [glBeginTransformFeedback] (mode,), true => { begin_feedback(cx, mode, &|mode| next((mode,))); follow_feedback(cx, true) };
    [glEndTransformFeedback] (), true => {
        stop_capturing(cx, forward);
        cx.store().group.announce(crate::runtime::store::Change::BoundBuffers);
        follow_feedback(cx, false);
        if cx.store().primitives.has_captures.get() {
            cx.driver().note_feedback(None);
        }
    };
}

/// Whether the app is shown more of feedback and its queries than the driver has.
fn lacks_rules(cx: &Context) -> bool {
    !cx.driver().is_desktop() && cx.supplies_geometry()
}

/// The place of `target` in [`TARGETS`], if the driver isn't told of its queries.
fn own_slot(cx: &Context, target: u32) -> Option<usize> {
    TARGETS.iter().position(|it| *it == target).filter(|_| lacks_rules(cx))
}

fn begin_query(cx: &Context, target: u32, query: u32, forward: Forward) {
    let mut own = cx.primitive_queries.borrow_mut();
    match own_slot(cx, target) {
        Some(slot) if query == 0 || own.active[slot] != 0 || own.active.contains(&query) => {
            cx.raise(Invalid::Operation)
        }
        Some(slot) => {
            cx.hold_state();
            DRAWS.raise();
            own.active[slot] = query;
            own.counted.insert(query, 0);
        }
        None => {
            own.counted.remove(&query);
            dirty(cx, DirtyGroup::Queries, forward)
        }
    }
}

/// A count that is too large for the query's type becomes one that every type holds.
fn narrowed<T: TryFrom<u64> + Default>(count: u64) -> T {
    T::try_from(count).or_else(|_| T::try_from(i32::MAX as u64)).unwrap_or_default()
}

fn drivers_result(query: u32) -> u64 {
    raw::value(|count| raw::glGetQueryObjectuiv(query, glow::QUERY_RESULT, count)).into()
}

fn drivers_query(target: u32) -> u32 {
    raw::value(|query| raw::glGetQueryiv(target, glow::CURRENT_QUERY, query)) as u32
}

/// `glGetQueryObject*`, where the driver's answer would be wrong. Without a value, an error has been raised.
fn result(cx: &Context, query: u32, name: u32) -> Option<Option<u64>> {
    let own = cx.primitive_queries.borrow();
    let (counted, is_result) =
        (*own.counted.get(&query)?, matches!(name, glow::QUERY_RESULT | glow::QUERY_RESULT_NO_WAIT));
    if !lacks_rules(cx) {
        let is_ended = || TARGETS.into_iter().all(|target| drivers_query(target) != query);
        return (is_result && is_ended()).then(|| Some(counted + drivers_result(query)));
    }
    match name {
        _ if own.active.contains(&query) => cx.raise(Invalid::Operation),
        _ if is_result => return Some(Some(counted)),
        glow::QUERY_RESULT_AVAILABLE => return Some(Some(1)),
        _ => cx.raise(Invalid::Enum),
    }
    Some(None)
}

/// Whether the runtime must see every draw, to count or capture its primitives.
pub(super) fn is_followed(cx: &Context) -> bool {
    cx.store().primitives.is_followed() || cx.primitive_queries.borrow().active != [0; 2]
}

fn has_passes(in_use: &InUse) -> bool {
    in_use.programs[0].0.plan().has_passes()
}

/// Runs `draw`, which the runtime makes, so that the active queries count the app's primitives and no others.
pub(super) fn counting<R>(cx: &Context, in_use: &InUse, draw: impl FnOnce() -> R) -> R {
    let is_drivers = |target| {
        let exists = cx.driver().is_desktop()
            || cx.driver().has(crate::Feature::Geometry)
            || target != glow::PRIMITIVES_GENERATED;
        has_passes(in_use) && exists && cx.word(StateKey::Querying(target)) != 0
    };
    let drivers = TARGETS.map(|target| if is_drivers(target) { drivers_query(target) } else { 0 });
    let own = cx.primitive_queries.borrow().active;
    if drivers == [0; 2] && own == [0; 2] {
        return draw();
    }
    let interrupted = || TARGETS.into_iter().zip(drivers).filter(|(_, query)| *query != 0);
    let add = |query, count| *cx.primitive_queries.borrow_mut().counted.entry(query).or_default() += count;
    for (target, query) in interrupted() {
        dirty(cx, DirtyGroup::Queries, &|| raw::glEndQuery(target));
        add(query, drivers_result(query));
    }
    let counts = &cx.store().primitives.counts;
    counts.set(Some(PrimitiveCounts::default()));
    let result = draw();
    let PrimitiveCounts { generated, written } = counts.take().unwrap_or_default();
    let active = own.into_iter().zip(drivers).map(|(own, drivers)| own.max(drivers));
    active.zip([generated, written]).filter(|it| it.0 != 0).for_each(|(query, count)| add(query, count));
    interrupted()
        .for_each(|(target, query)| dirty(cx, DirtyGroup::Queries, &|| raw::glBeginQuery(target, query)));
    result
}

/// Keeps the primitives of OpenGL ES's draws from being counted as generated, until the result is dropped.
pub(in crate::intercept) fn uncounted(cx: &Context) -> Restore<impl FnMut()> {
    const TARGET: u32 = glow::PRIMITIVES_GENERATED;
    let own = std::mem::take(&mut cx.primitive_queries.borrow_mut().active);
    let drivers = if cx.caps().has(crate::Feature::Geometry) { drivers_query(TARGET) } else { 0 };
    if drivers != 0 {
        DRAWS.raise();
        dirty(cx, DirtyGroup::Queries, &|| raw::glEndQuery(TARGET));
        *cx.primitive_queries.borrow_mut().counted.entry(drivers).or_default() += drivers_result(drivers);
    }
    Restore(move || {
        cx.primitive_queries.borrow_mut().active = own;
        if drivers != 0 {
            dirty(cx, DirtyGroup::Queries, &|| raw::glBeginQuery(TARGET, drivers));
        }
    })
}

/// `glBeginTransformFeedback`. `begin` makes that call of the driver.
fn begin_feedback(cx: &Context, mode: u32, begin: &dyn Fn(u32)) {
    cx.cache().forget(DirtyGroup::Queries);
    // A driver that can't pause feedback can't be asked about it.
    let is_active = |otherwise| match cx.driver().can_pause_feedback() {
        true => raw::integer(glow::TRANSFORM_FEEDBACK_ACTIVE) != 0,
        false => otherwise,
    };
    let is_own = matches!(mode, glow::POINTS | glow::LINES | glow::TRIANGLES)
        && (lacks_rules(cx) || has_passes(&in_use::in_use(cx)))
        && !is_active(cx.store().has_begun_feedback.get());
    if !is_own {
        return begin(mode);
    }
    begin(glow::POINTS);
    if is_active(true) {
        cx.hold_state();
        DRAWS.raise();
        let program = NonZeroU32::new(in_use::in_use(cx).programs[0].0.name).map(glow::NativeProgram);
        let strides = program.map(|it| cx.driver().feedback_strides(it)).unwrap_or_default();
        cx.driver().note_feedback(Some(Capture::new(mode, room(strides), true)));
    }
}

/// The vertices that the bound feedback buffers have room for, of so many bytes in each.
fn room(strides: Vec<u64>) -> u64 {
    const TARGET: u32 = glow::TRANSFORM_FEEDBACK_BUFFER;
    let generic = raw::integer(glow::TRANSFORM_FEEDBACK_BUFFER_BINDING);
    let vertices = |(index, stride): (u32, u64)| {
        let get = |name| u64::from(raw::value(|value| raw::glGetIntegeri_v(name, index, value)) as u32);
        raw::glBindBuffer(TARGET, get(glow::TRANSFORM_FEEDBACK_BUFFER_BINDING) as u32);
        let whole =
            u64::from(raw::value(|size| raw::glGetBufferParameteriv(TARGET, glow::BUFFER_SIZE, size)) as u32);
        let (rest, range) = (
            whole.saturating_sub(get(glow::TRANSFORM_FEEDBACK_BUFFER_START)),
            get(glow::TRANSFORM_FEEDBACK_BUFFER_SIZE),
        );
        (if range == 0 { rest } else { rest.min(range) }) / stride
    };
    let room = (0..).zip(strides).filter(|(_, stride)| *stride > 0).map(vertices).min();
    raw::glBindBuffer(TARGET, generic);
    room.unwrap_or(u64::MAX)
}
