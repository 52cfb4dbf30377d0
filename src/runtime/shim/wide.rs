//! Uniforms and attributes of doubles and 64-bit integers. Where those are polyfilled, the driver has no calls for them.

use crate::Feature;
use crate::reflection::{Scalar, UniformType, ValueType};
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::uniform;
use crate::runtime::{AttributeFormat, AttributeKind, DrawError, Program, Shim};

/// Where a uniform of 64-bit numbers, or an array of them, is in one program.
#[derive(Clone, Debug)]
pub struct WideUniform {
    ty: ValueType,
    /// Whether the driver holds it as words, which one call sets from the first location on.
    is_split: bool,
    locations: Vec<Option<glow::UniformLocation>>,
}

impl Shim {
    /// Finds the uniform of doubles or 64-bit integers that the author calls `name`, or an array of them from the
    /// element named on. Gives `None` for what is absent, inactive or of another type.
    pub fn wide_uniform(&self, program: &Program, name: &str) -> Option<WideUniform> {
        let (uniform, first) = program.reflection().uniform(name)?;
        let UniformType::Value(ty) = uniform.ty else { return None };
        let is_split = program.plan().splits_numbers(ty.scalar);
        let locations = match uniform.array_len.filter(|_| !is_split) {
            Some(len) => (first..len)
                .map(|at| self.uniform_location(program, &format!("{}[{at}]", uniform.name)))
                .collect(),
            None => vec![self.uniform_location(program, name)],
        };
        (ty.scalar.bits() == 64 && locations.iter().any(Option::is_some)).then_some(WideUniform {
            ty,
            is_split,
            locations,
        })
    }

    /// As `glUniform*dv`, or `glUniformMatrix*dv` without transposition, for the program in use.
    pub fn set_doubles(&self, uniform: &WideUniform, values: &[f64]) -> Result<(), DrawError> {
        self.set_wide(uniform, Scalar::F64, values.iter().map(|value| value.to_bits()))
    }

    /// As `glUniform*i64vARB`, for the program in use.
    pub fn set_int64s(&self, uniform: &WideUniform, values: &[i64]) -> Result<(), DrawError> {
        self.set_wide(uniform, Scalar::I64, values.iter().map(|value| *value as u64))
    }

    /// As `glUniform*ui64vARB`, for the program in use.
    pub fn set_uint64s(&self, uniform: &WideUniform, values: &[u64]) -> Result<(), DrawError> {
        self.set_wide(uniform, Scalar::U64, values.iter().copied())
    }

    pub(crate) fn set_wide(
        &self,
        uniform: &WideUniform,
        scalar: Scalar,
        values: impl Iterator<Item = u64>,
    ) -> Result<(), DrawError> {
        let (ty, words) =
            (uniform.ty, Vec::from_iter(values.flat_map(|bits| [bits as u32, (bits >> 32) as u32])));
        let size = 2 * usize::from(ty.columns * ty.rows);
        if scalar != ty.scalar {
            return Err(DrawError::Invalid("the uniform's components have another type"));
        } else if !words.len().is_multiple_of(size) {
            return Err(DrawError::Invalid("the values must make whole vectors or matrices"));
        }
        for (location, words) in
            uniform.locations.iter().zip(words.chunks(if uniform.is_split { usize::MAX } else { size }))
        {
            let Some(location) = location else { continue };
            // SAFETY: a shim's context is current; GL checks the location against the program in use.
            unsafe {
                match uniform.is_split {
                    true => uniform::set_in(self.gl(), None, location, ty.as_words().0, words),
                    false => self.driver.calls.set_wide_uniform(location, ty, words),
                }
            }
        }
        Ok(())
    }

    /// As `glVertexAttribLPointer`, for `size` doubles or 64-bit integers.
    ///
    /// # Safety
    ///
    /// As that call: where no buffer is bound, `offset` is an address that must stay valid.
    pub unsafe fn wide_attribute_pointer(
        &self,
        location: u32,
        size: u32,
        stride: u32,
        offset: usize,
    ) -> Result<(), DrawError> {
        let rung = self
            .caps()
            .rung(Feature::DoubleAttributes)
            .ok_or(DrawError::MissingFeature(Feature::DoubleAttributes))?;
        if !(1..=4).contains(&size) {
            return Err(DrawError::Invalid("an attribute has from one to four components"));
        }
        let format = AttributeFormat { size, ty: glow::DOUBLE, kind: AttributeKind::Double, stride };
        // SAFETY: a shim's context is current, and has the call for either format. The rest is the caller's promise.
        unsafe {
            self.driver.calls.attribute_pointer(
                location,
                if rung.is_native() { format } else { format.as_words() },
                offset,
            );
        }
        Ok(())
    }
}
