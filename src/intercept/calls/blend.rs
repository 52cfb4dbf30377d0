//! The blend functions, whose second source the driver may lack, and the equations, of which it may lack the advanced ones.

use super::{opaque, state::dirty};
use crate::caps::Limit;
use crate::intercept::context::records::{InUse, OpenList};
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::{DRAWS, PROGRAM_IN_USE, STATE};
use crate::plan::ADVANCED_EQUATIONS;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::polyfill::blend::advanced;
use crate::runtime::polyfill::blend::dual_source::{PLACEHOLDER, lacks_factors, polyfilled_factors};
use crate::runtime::polyfill::blend::passes::{is_basic, is_factor};
use crate::runtime::store::key::{DirtyGroup, StateKey};
use crate::{BlendFactors, Feature};

handlers! {
    (cx, next, forward)

    [glBlendFunc] (a, b), concerns([a, b, a, b]) => set(cx, None, [a, b, a, b], &|[a, b, ..]| next((a, b)));
    [glBlendFuncSeparate] (a, b, c, d), concerns([a, b, c, d]) => set(cx, None, [a, b, c, d], &|it| next(it.into()));
    [glBlendFunci] (buffer, a, b),
        concerns([a, b, a, b]) => set(cx, Some(buffer), [a, b, a, b], &|[a, b, ..]| next((buffer, a, b)));
    [glBlendFuncSeparatei] (buffer, a, b, c, d),
        concerns([a, b, c, d]) => set(cx, Some(buffer), [a, b, c, d], &|[a, b, c, d]| next((buffer, a, b, c, d)));

    [glBlendEquation] (both,), STATE.is_up() || ADVANCED_EQUATIONS.contains(&both) => match is_supplied(cx, both) {
        true => hold_equation(cx, both),
        false => { forward(); follow_equations(cx, [both; 2]) }
    };
    [glBlendEquationSeparate] (rgb, alpha), STATE => { forward(); follow_equations(cx, [rgb, alpha]) };
    [glBlendEquationi] (buffer, both), STATE.is_up() || ADVANCED_EQUATIONS.contains(&both) => match is_supplied(cx, both) {
        true => hold_indexed_equation(cx, buffer, both),
        false => dirty(cx, DirtyGroup::Blend, forward),
    };
    [glBlendEquationSeparatei glBlendColor glBlendColorxOES] _, STATE => dirty(cx, DirtyGroup::Blend, forward);
    supplied [glBlendBarrier] (), true => if !cx.polyfills(Feature::AdvancedBlending) { forward() };

    // The driver's stack holds only what stands in for polyfilled factors.
    [glPushAttrib] (mask,), DRAWS => {
        forward();
        if mask & glow::COLOR_BUFFER_BIT != 0 {
            cx.note_in_list(OpenList::blend);
            cx.pushed_factors.borrow_mut().extend(held(cx).filter(|_| !cx.is_listing()).map(|it| (stack_depth(), it)));
        }
    };
    [glPopAttrib] (), DRAWS | STATE | PROGRAM_IN_USE => {
        forward();
        cx.note_in_list(OpenList::blend);
        cx.forget_state();
        follow_pop(cx)
    };
}

const BLEND_DST: u32 = 0x0BE0;
const BLEND_SRC: u32 = 0x0BE1;
const ATTRIB_STACK_DEPTH: u32 = 0x0BB0;

/// The queries of the factors, in the order of `glBlendFuncSeparate`, and then the older two.
pub(super) const FACTOR_NAMES: [u32; 6] = [
    glow::BLEND_SRC_RGB,
    glow::BLEND_DST_RGB,
    glow::BLEND_SRC_ALPHA,
    glow::BLEND_DST_ALPHA,
    BLEND_SRC,
    BLEND_DST,
];

pub(super) fn stack_depth() -> u32 {
    raw::integer(ATTRIB_STACK_DEPTH)
}

/// Follows a call that may have popped the attribute stack.
pub(super) fn follow_pop(cx: &Context) {
    while let Some((_, factors)) = cx.pushed_factors.borrow_mut().pop_if(|(depth, _)| *depth > stack_depth())
    {
        cx.store().blend_factors.set(Some(factors));
    }
}

#[inline(always)]
fn concerns(factors: [u32; 4]) -> bool {
    (STATE | DRAWS).is_up() || BlendFactors::from_array(factors).is_extended()
}

/// `factors` for a second source of zero. As a factor of alpha, `SRC_ALPHA_SATURATE` is one.
fn without_second_source(mut factors: BlendFactors) -> BlendFactors {
    if factors.destination_alpha == glow::SRC_ALPHA_SATURATE {
        factors.destination_alpha = glow::ONE;
    }
    BlendFactors::from_array(factors.to_array().map(|factor| match factor {
        glow::SRC1_COLOR | glow::SRC1_ALPHA => glow::ZERO,
        glow::ONE_MINUS_SRC1_COLOR | glow::ONE_MINUS_SRC1_ALPHA => glow::ONE,
        other => other,
    }))
}

/// The app's factors, if the store holds them in the driver's place.
pub(super) fn held(cx: &Context) -> Option<BlendFactors> {
    cx.store().blend_factors.get().and_then(|_| cx.with_state(|state| polyfilled_factors(cx.driver(), state)))
}

/// Whether a draw would blend with those.
pub(super) fn is_polyfilled(cx: &Context) -> bool {
    held(cx).is_some() && cx.word(StateKey::Enabled(glow::BLEND)) != 0
}

/// `glBlendFunc*`, for one draw buffer or for all. `call` makes that call of the driver.
fn set(cx: &Context, buffer: Option<u32>, factors: [u32; 4], call: &dyn Fn([u32; 4])) {
    if opaque::is_begun(cx) {
        return call(factors);
    }
    cx.note_in_list(OpenList::blend);
    let factors = BlendFactors::from_array(factors);
    if !lacks_factors(cx.driver(), factors) || !cx.polyfills(Feature::DualSource) {
        call(factors.to_array());
        cx.other_factors
            .borrow_mut()
            .retain(|it, _| cx.is_listing() || buffer.is_some_and(|buffer| buffer != *it));
        let is_sure = buffer.is_none()
            && !cx.is_listing()
            && !factors.is_extended()
            && factors.to_array().into_iter().all(is_factor);
        return if is_sure { follow_factors(cx, factors) } else { cx.cache().forget(DirtyGroup::Blend) };
    }
    if cx.is_listing() {
        return opaque::refuse(cx);
    }
    let given = if buffer.is_some() { without_second_source(factors) } else { PLACEHOLDER };
    let others = (1..cx.caps().limit(Limit::MaxDrawBuffers) as u32)
        .filter(|it| buffer.is_none_or(|buffer| buffer == *it));
    cx.other_factors.borrow_mut().extend(others.map(|buffer| (buffer, [factors, given])));
    (DRAWS | STATE).raise();
    let outcome = match buffer {
        // No draw may use a second source in any buffer but the first.
        Some(1..) => return call(given.to_array()),
        Some(0) => cx.shim.blend_func_indexed(0, factors),
        None => cx.shim.blend_func(factors),
    };
    if outcome.is_err() {
        return cx.raise(Invalid::Enum);
    }
    cx.hold_state();
    follow_factors(cx, factors);
}

fn follow_factors(cx: &Context, factors: BlendFactors) {
    let is_held = lacks_factors(cx.driver(), factors);
    cx.store().blend_factors.set(is_held.then_some(factors));
    for (name, factor) in FACTOR_NAMES.into_iter().zip(if is_held { PLACEHOLDER } else { factors }.to_array())
    {
        cx.cache().update_word(StateKey::Integers(name), Some(factor));
    }
}

/// Whether `equation` is an advanced one that the app is shown, and the driver lacks.
fn is_supplied(cx: &Context, equation: u32) -> bool {
    let feature = Feature::AdvancedBlending;
    ADVANCED_EQUATIONS.contains(&equation) && cx.advertised.caps.has(feature) && cx.polyfills(feature)
}

fn hold_equation(cx: &Context, equation: u32) {
    (DRAWS | STATE).raise();
    cx.hold_state();
    cx.cache().forget(DirtyGroup::Blend);
    cx.report(cx.shim.blend_equation(equation));
}

fn hold_indexed_equation(cx: &Context, buffer: u32, equation: u32) {
    if buffer != 0 || !cx.caps().has(Feature::IndexedBlending) {
        return cx.refuse("a polyfilled blend equation can't be set for this draw buffer alone");
    }
    (DRAWS | STATE).raise();
    cx.hold_state();
    cx.cache().forget(DirtyGroup::Blend);
    cx.store().advanced_equation.set(Some(equation));
    // SAFETY: the context is current, and has the call.
    unsafe { cx.driver().calls.blend_equation_indexed(cx.shim.gl(), 0, advanced::PLACEHOLDER) };
}

/// The app's equation, if the store holds it in the driver's place.
pub(super) fn held_equation(cx: &Context) -> Option<u32> {
    cx.store().advanced_equation.get().and_then(|_| cx.with_state(|state| advanced::held(cx.driver(), state)))
}

fn follow_equations(cx: &Context, equations: [u32; 2]) {
    if equations.into_iter().all(is_basic) {
        cx.store().advanced_equation.take();
    }
    let basic = [glow::FUNC_ADD, glow::FUNC_SUBTRACT, glow::FUNC_REVERSE_SUBTRACT];
    let is_sure = equations.iter().all(|equation| basic.contains(equation));
    for (name, equation) in [glow::BLEND_EQUATION_RGB, glow::BLEND_EQUATION_ALPHA].into_iter().zip(equations)
    {
        cx.cache().update_word(StateKey::Integers(name), is_sure.then_some(equation));
    }
}

/// Gives draw buffer 0 these factors, and leaves the others'.
fn replace(cx: &Context, factors: BlendFactors) {
    if cx.shim.blend_func_indexed(0, factors).or_else(|_| cx.shim.blend_func(factors)).is_ok() {
        follow_factors(cx, factors);
    }
}

/// GL leaves undefined a second source that the program doesn't write, and here it is zero. This sets the factors that
/// have that effect, and gives the app's, for [`restore`].
pub(super) fn zero_held_source(cx: &Context, in_use: &InUse) -> Option<BlendFactors> {
    let writes_it = || in_use.programs.iter().any(|(linked, _)| linked.may_have_second_source(cx));
    let factors = held(cx).filter(|factors| *factors != without_second_source(*factors) && !writes_it())?;
    replace(cx, without_second_source(factors));
    Some(factors)
}

/// As [`zero_held_source`], unless blending is off.
pub(super) fn zero_unwritten_source(cx: &Context, in_use: &InUse) -> Option<BlendFactors> {
    is_polyfilled(cx).then(|| zero_held_source(cx, in_use))?
}

pub(super) fn restore(cx: &Context, held: Option<BlendFactors>) {
    held.into_iter().for_each(|factors| replace(cx, factors));
}

/// `glGet*` of a factor, for one draw buffer or the first, where the driver's answer would be wrong.
pub(super) fn factor(cx: &Context, name: u32, buffer: Option<u32>) -> Option<i64> {
    let position = FACTOR_NAMES.iter().position(|it| *it == name)? % 4;
    let factors = match buffer.filter(|_| cx.caps().has(Feature::IndexedBlending)) {
        None if buffer.is_some() => return None,
        None | Some(0) => held(cx)?,
        Some(buffer) => {
            let [apps, given] = *cx.other_factors.borrow().get(&buffer)?;
            let own = |name: &u32| raw::value(|value| raw::glGetIntegeri_v(*name, buffer, value)) as u32;
            FACTOR_NAMES[..4].iter().map(own).eq(given.to_array()).then_some(apps)?
        }
    };
    Some(factors.to_array()[position].into())
}
