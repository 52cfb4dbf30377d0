//! The uniforms that glfit added to a program.

use crate::plan::{Helper, HelperUniform};
use glow::HasContext;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A value of the type that its [`Helper`] documents.
#[derive(Clone, Copy)]
pub(crate) enum HelperValue {
    Int(i32),
    Float(f32),
    Vec4([f32; 4]),
}

impl From<i32> for HelperValue {
    fn from(value: i32) -> Self {
        Self::Int(value)
    }
}

impl From<f32> for HelperValue {
    fn from(value: f32) -> Self {
        Self::Float(value)
    }
}

impl From<[f32; 4]> for HelperValue {
    fn from(value: [f32; 4]) -> Self {
        Self::Vec4(value)
    }
}

#[derive(Debug)]
struct Slot {
    holds: Helper,
    location: glow::UniformLocation,
    /// A sampler's texture unit.
    unit: u32,
    /// The bits that the uniform has now. Atomic only so that a share group's threads can share a program.
    bits: [AtomicU32; 4],
}

/// A program's active helper uniforms.
#[derive(Debug, Default)]
pub(crate) struct Helpers(Vec<Slot>);

impl Helpers {
    /// Finds the helpers of a program that has just been linked, whose uniforms are therefore zero. The samplers
    /// get the highest of the context's `units`.
    ///
    /// # Safety
    ///
    /// The context must be current.
    pub unsafe fn find(
        gl: &glow::Context,
        program: glow::Program,
        helpers: &[HelperUniform],
        mut units: u32,
    ) -> Self {
        let slots = helpers.iter().filter_map(|helper| {
            // SAFETY: the caller's promise.
            let location = unsafe { gl.get_uniform_location(program, &helper.name) }?;
            units = units.saturating_sub(helper.holds.is_sampler().into());
            Some(Slot { holds: helper.holds.clone(), location, unit: units, bits: Default::default() })
        });
        Self(slots.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, helper: &Helper) -> bool {
        self.0.iter().any(|slot| slot.holds == *helper)
    }

    /// Sets the uniforms that hold `helper`, unless they have the value already.
    ///
    /// # Safety
    ///
    /// The context must be current, and `glUniform*` must reach the program once `select` has run.
    #[inline(always)]
    pub unsafe fn set(&self, gl: &glow::Context, helper: &Helper, value: HelperValue, select: impl Fn()) {
        for slot in self.0.iter().filter(|slot| slot.holds == *helper) {
            let bits = match value {
                HelperValue::Int(value) => [value as u32, 0, 0, 0],
                HelperValue::Float(value) => [value.to_bits(), 0, 0, 0],
                HelperValue::Vec4(value) => value.map(f32::to_bits),
            };
            if slot.bits.iter().zip(bits).all(|(held, bits)| held.load(Relaxed) == bits) {
                continue;
            }
            slot.bits.iter().zip(bits).for_each(|(held, bits)| held.store(bits, Relaxed));
            select();
            let at = Some(&slot.location);
            // SAFETY: the caller's promise.
            unsafe {
                match value {
                    HelperValue::Int(value) => gl.uniform_1_i32(at, value),
                    HelperValue::Float(value) => gl.uniform_1_f32(at, value),
                    HelperValue::Vec4([x, y, z, w]) => gl.uniform_4_f32(at, x, y, z, w),
                }
            }
        }
    }

    /// The samplers, each with its texture unit.
    pub fn samplers(&self) -> impl Iterator<Item = (&Helper, u32)> {
        self.0.iter().filter(|slot| slot.holds.is_sampler()).map(|slot| (&slot.holds, slot.unit))
    }

    /// Where each sampler is, with its texture unit.
    pub fn sampler_locations(&self) -> impl Iterator<Item = (&glow::UniformLocation, u32)> {
        self.0.iter().filter(|slot| slot.holds.is_sampler()).map(|slot| (&slot.location, slot.unit))
    }
}
