//! The uniforms that glfit added to a program.

use crate::plan::{Helper, HelperUniform};
use glow::HasContext;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A value of the type that its [`Helper`] documents.
#[derive(Clone, Copy)]
pub(super) enum HelperValue {
    Int(i32),
    Float(f32),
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

#[derive(Debug)]
struct Slot {
    holds: Helper,
    location: glow::UniformLocation,
    /// The bits that the uniform has now. Atomic only so that a share group's threads can share a program.
    bits: AtomicU32,
}

/// A program's active helper uniforms.
#[derive(Debug)]
pub(super) struct Helpers(Vec<Slot>);

impl Helpers {
    /// Finds the helpers of a program that has just been linked, whose uniforms are therefore zero.
    ///
    /// # Safety
    ///
    /// The context must be current.
    pub unsafe fn find(gl: &glow::Context, program: glow::Program, helpers: &[HelperUniform]) -> Self {
        let slots = helpers.iter().filter_map(|helper| {
            // SAFETY: the caller's promise.
            let location = unsafe { gl.get_uniform_location(program, &helper.name) }?;
            Some(Slot { holds: helper.holds.clone(), location, bits: AtomicU32::new(0) })
        });
        Self(slots.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, helper: Helper) -> bool {
        self.0.iter().any(|slot| slot.holds == helper)
    }

    /// Sets the uniforms that hold `helper`, unless they have the value already.
    ///
    /// # Safety
    ///
    /// The context must be current, with the program in use.
    pub unsafe fn set(&self, gl: &glow::Context, helper: &Helper, value: HelperValue) {
        let bits = match value {
            HelperValue::Int(value) => value as u32,
            HelperValue::Float(value) => value.to_bits(),
        };
        for slot in self.0.iter().filter(|slot| slot.holds == *helper && slot.bits.load(Relaxed) != bits) {
            slot.bits.store(bits, Relaxed);
            // SAFETY: the caller's promise.
            unsafe {
                match value {
                    HelperValue::Int(value) => gl.uniform_1_i32(Some(&slot.location), value),
                    HelperValue::Float(value) => gl.uniform_1_f32(Some(&slot.location), value),
                }
            }
        }
    }
}
