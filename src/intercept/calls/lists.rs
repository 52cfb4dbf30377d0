//! Display lists. What one does is [opaque](super::opaque) when it is called, so the little that polyfills must know is
//! noted while it is compiled.

use super::{Forward, blend, opaque};
use crate::Feature;
use crate::intercept::context::Context;
use crate::intercept::context::records::{ListEffects, OpenList};
use crate::intercept::entry::watch::{DRAWS, PROGRAM_IN_USE, STATE};
use crate::intercept::entry::{lock, raw};
use crate::intercept::program::in_use;
use crate::runtime::store::Change;

handlers! {
    (cx, next, forward)

    [glNewList] _, true => begin(cx, forward);
    [glEndList] (), true => { forward(); end(cx) };
    [glDeleteLists] (first, count), DRAWS => {
        forward();
        let (lists, names) = (&mut *lock(&cx.group.lists), first..first.saturating_add(count.max(0) as u32));
        Vec::from_iter(lists.range(names).map(|it| *it.0)).iter().for_each(|name| _ = lists.remove(name));
    };
    [glCallList] (list,), DRAWS | STATE | PROGRAM_IN_USE => {
        let effects = lock(&cx.group.lists).get(&list).copied();
        call(cx, effects.unwrap_or(ListEffects::UNKNOWN), forward)
    };
    [glCallLists] _, DRAWS | STATE | PROGRAM_IN_USE => {
        let blends = blend::held(cx).is_some() && lock(&cx.group.lists).values().any(|effects| effects.blends);
        call(cx, ListEffects { draws: true, blends }, forward)
    };
}

const LIST_INDEX: u32 = 0x0B33;

fn begin(cx: &Context, forward: Forward) {
    if cx.is_listing() || !cx.probed.has(Feature::FixedFunction) {
        return forward();
    }
    if cx.advertised.caps.has(Feature::DualSource) && cx.polyfills(Feature::DualSource) {
        DRAWS.raise();
    }
    // The list is to hold no call of glfit's, so the helper uniforms are set beforehand.
    let effects = DRAWS.is_up().then(ListEffects::default).inspect(|_| _ = opaque::set_uniforms(cx));
    forward();
    let name = raw::integer(LIST_INDEX);
    cx.store().is_listing.set(name != 0);
    cx.list.set((name != 0).then_some(OpenList { name, effects, program: None }));
}

fn end(cx: &Context) {
    let Some(OpenList { name, effects, .. }) = cx.list.take() else { return };
    cx.store().is_listing.set(false);
    effects.inspect(|effects| _ = lock(&cx.group.lists).insert(name, *effects));
    // What was set while the list was compiled may not have been carried out.
    cx.begun.take();
    cx.forget_state();
    if PROGRAM_IN_USE.is_up() {
        // A program that was linked meanwhile is set up when it is next found in use.
        cx.in_use.known.borrow_mut().clear();
        in_use::in_use(cx);
    }
}

fn call(cx: &Context, effects: ListEffects, forward: Forward) {
    cx.note_in_list(|list| list.effects = list.effects.and(Some(ListEffects::UNKNOWN)));
    let is_begun = cx.begun.get().is_some();
    let apps = (!is_begun && !cx.is_listing()).then(|| blend::held(cx)).flatten();
    let held = match () {
        _ if is_begun || !effects.draws || !DRAWS.is_up() => None,
        // Which of its draws would have the app's factors can't be told.
        _ if apps.is_some() && effects.blends => return opaque::refuse(cx),
        _ => match opaque::prepare(cx, true) {
            Some(held) => held,
            None => return,
        },
    };
    let depth = apps.map(|_| blend::stack_depth());
    forward();
    cx.store().group.announce(Change::Lists);
    cx.forget_state();
    cx.may_have_ended.set(is_begun);
    blend::restore(cx, held);
    if let Some((factors, depth)) = apps.zip(depth) {
        cx.pushed_factors
            .borrow_mut()
            .extend((depth + 1..=blend::stack_depth()).map(|depth| (depth, factors)));
    }
    if !is_begun {
        blend::follow_pop(cx);
    }
}
