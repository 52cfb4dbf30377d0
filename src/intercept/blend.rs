//! Blend factors with a second source, on a context that lacks them.

use super::context::{Context, Invalid};
use super::dispatch::{POLYFILLING, SHADOWING};
use super::question::Topic;
use super::raw;
use crate::{BlendFactors, Feature, Program};
use std::cell::{Cell, RefCell};

pub const BLEND_DST: u32 = 0x0BE0;
pub const BLEND_SRC: u32 = 0x0BE1;
const ATTRIB_STACK_DEPTH: u32 = 0x0BB0;

/// The queries of the factors, in the order of `glBlendFuncSeparate`.
pub const FACTOR_NAMES: [u32; 4] =
    [glow::BLEND_SRC_RGB, glow::BLEND_DST_RGB, glow::BLEND_SRC_ALPHA, glow::BLEND_DST_ALPHA];

/// The gate of the calls that set factors.
#[inline]
pub fn concerns(factors: [u32; 4]) -> bool {
    POLYFILLING.is_up() || SHADOWING.is_up() || BlendFactors::from_array(factors).is_extended()
}

#[derive(Default)]
pub struct Blend {
    /// The factors of draw buffer 0, if the shim holds them in the driver's place.
    second_source: Cell<Option<BlendFactors>>,
    /// Whether the factors may have changed behind glfit's back.
    is_in_doubt: Cell<bool>,
    /// Such factors on the attribute stack, each with its depth there.
    pushed: RefCell<Vec<(u32, BlendFactors)>>,
}

impl Blend {
    pub fn forget(&self) {
        self.is_in_doubt.set(true);
    }
}

/// `factors` for a second source of zero. As a factor of alpha, `SRC_ALPHA_SATURATE` is one.
fn without_second_source(factors: BlendFactors) -> BlendFactors {
    let is_saturated = factors.destination_alpha == glow::SRC_ALPHA_SATURATE;
    let factors = BlendFactors {
        destination_alpha: if is_saturated { glow::ONE } else { factors.destination_alpha },
        ..factors
    };
    BlendFactors::from_array(factors.to_array().map(|factor| match factor {
        glow::SRC1_COLOR | glow::SRC1_ALPHA => glow::ZERO,
        glow::ONE_MINUS_SRC1_COLOR | glow::ONE_MINUS_SRC1_ALPHA => glow::ONE,
        other => other,
    }))
}

fn factors_of(buffer: u32) -> [u32; 4] {
    FACTOR_NAMES.map(|name| raw::value(|value| raw::glGetIntegeri_v(name, buffer, value)) as u32)
}

impl Context {
    /// The factors, if they need the polyfill.
    pub fn second_source(&self) -> Option<BlendFactors> {
        let blend = &self.blend;
        if blend.is_in_doubt.take() && blend.second_source.get().is_some() {
            blend
                .second_source
                .set(Some(self.shim.blend_factors()).filter(|it| self.shim.lacks_factors(*it)));
        }
        blend.second_source.get()
    }

    /// `glBlendFunc*`, for one draw buffer or for all. `set` makes that call of the driver.
    pub fn blend_func(&self, buffer: Option<u32>, factors: [u32; 4], set: impl FnOnce([u32; 4])) {
        let factors = BlendFactors::from_array(factors);
        if buffer.is_none() && !self.legacy.is_listing() && self.shim.blend_func(factors).is_ok() {
            return self.set_factors(factors);
        }
        self.shadow.forget(Topic::Blend);
        if !self.shim.lacks_factors(factors) || !self.polyfills(Feature::DualSource) {
            // Only the driver knows whether it took the call, and a display list may have.
            self.blend.forget();
            return set(factors.to_array());
        } else if self.legacy.is_listing() {
            return self.refuse_legacy();
        }
        // No draw may use a second source in any buffer but the first.
        let others = match buffer {
            Some(1..) => return set(without_second_source(factors).to_array()),
            Some(0) => 1..self.caps().limit(crate::caps::Limit::MaxDrawBuffers) as u32,
            None => 0..0,
        };
        let others: Vec<_> = others.map(|buffer| (buffer, factors_of(buffer))).collect();
        if self.shim.blend_func(factors).is_err() {
            return self.raise(Invalid::Enum);
        }
        for (buffer, [a, b, c, d]) in others {
            // SAFETY: the context is current, and the app has just made this call.
            unsafe {
                glow::HasContext::blend_func_separate_draw_buffer(&**self.shim.gl(), buffer, a, b, c, d)
            };
        }
        self.set_factors(factors);
    }

    /// Notes the factors that the shim has been given.
    fn set_factors(&self, factors: BlendFactors) {
        let second_source = self.shim.lacks_factors(factors).then_some(factors);
        second_source.inspect(|_| POLYFILLING.raise());
        self.blend.second_source.set(second_source);
        self.blend.is_in_doubt.set(false);
        self.shadow_factors(factors);
    }

    fn shadow_factors(&self, factors: BlendFactors) {
        for (name, factor) in FACTOR_NAMES.into_iter().zip(self.shim.factors_in_driver(factors).to_array()) {
            self.shadow.set(name, Some([factor, 0, 0, 0]));
        }
    }

    /// `glGet*` of a factor, for one draw buffer or the first, where the driver's answer would be wrong.
    pub fn told_factor(&self, name: u32, buffer: Option<u32>) -> Option<i32> {
        let position = match name {
            BLEND_SRC => 0,
            BLEND_DST => 1,
            _ => FACTOR_NAMES.iter().position(|it| *it == name)?,
        };
        let factors = self.second_source()?;
        let buffers = 0..self.caps().limit(crate::caps::Limit::MaxDrawBuffers) as u32;
        let is_shared = |buffer| {
            self.caps().has(Feature::IndexedBlending)
                && buffers.contains(&buffer)
                && factors_of(buffer) == factors_of(0)
        };
        buffer.is_none_or(is_shared).then_some(factors.to_array()[position] as i32)
    }

    /// Runs `draw`. GL leaves undefined a second source that `program` doesn't write, and here it is zero.
    pub fn with_factors_for<R>(&self, program: &Program, draw: impl FnOnce() -> R) -> R {
        let factors = self.second_source().filter(|_| !program.plan().polyfills(Feature::DualSource));
        let Some(factors) = factors else { return draw() };
        let set = |factors| self.shim.blend_func(factors).map(|()| self.shadow_factors(factors));
        _ = set(without_second_source(factors));
        let result = draw();
        _ = set(factors);
        result
    }

    /// Follows `glPushAttrib`. The driver's stack holds only what stands in for the factors.
    pub fn pushed_attributes(&self, mask: u32) {
        if let Some(factors) = self.second_source().filter(|_| mask & glow::COLOR_BUFFER_BIT != 0) {
            self.blend.pushed.borrow_mut().push((raw::integer(ATTRIB_STACK_DEPTH), factors));
        }
    }

    /// Follows `glPopAttrib`.
    pub fn popped_attributes(&self) {
        self.forget_state();
        let is_popped = |(depth, _): &mut (u32, _)| *depth > raw::integer(ATTRIB_STACK_DEPTH);
        let popped = self.blend.pushed.borrow_mut().pop_if(is_popped);
        if let Some((_, factors)) = popped {
            self.blend_func(None, factors.to_array(), |_| ());
        }
    }
}
