//! Matrix uniforms of any shape. OpenGL ES 2.0 has no call for the non-square ones, which its
//! shaders hold as arrays of columns.

use crate::reflection::{Scalar, UniformType, ValueType};
use crate::runtime::gl::uniform;
use crate::runtime::{DrawError, Program, Shim};

/// Where a `float` matrix, or an array of them, is in one program.
#[derive(Clone, Debug)]
pub struct MatrixUniform {
    ty: ValueType,
    /// One for each element where the matrices are arrays of columns, and otherwise the first alone.
    locations: Vec<Option<glow::UniformLocation>>,
    stored: ValueType,
}

impl Shim {
    /// Finds the matrix uniform that the author calls `name`, or an array of them from the element
    /// named on. Gives `None` for what is absent, inactive or of another type.
    pub fn matrix_uniform(&self, program: &Program, name: &str) -> Option<MatrixUniform> {
        let (uniform, first) = program.reflection().uniform(name)?;
        let UniformType::Value(ty @ ValueType { scalar: Scalar::F32, columns: 2.., .. }) = uniform.ty else {
            return None;
        };
        let stored = program.stored_type(ty);
        let locations: Vec<_> = match uniform.array_len.filter(|_| stored != ty) {
            Some(len) => (first..len)
                .map(|at| self.uniform_location(program, &format!("{}[{at}]", uniform.name)))
                .collect(),
            None => vec![self.uniform_location(program, name)],
        };
        locations.iter().any(Option::is_some).then_some(MatrixUniform { ty, locations, stored })
    }

    /// As `glUniformMatrix*fv` without transposition, for the program in use.
    pub fn set_matrices(&self, uniform: &MatrixUniform, values: &[f32]) -> Result<(), DrawError> {
        let size = usize::from(uniform.ty.columns * uniform.ty.rows);
        if !values.len().is_multiple_of(size) {
            return Err(DrawError::Invalid("the values must make whole matrices"));
        }
        let (ty, size) = (uniform.stored, if uniform.stored == uniform.ty { usize::MAX } else { size });
        for (location, values) in uniform.locations.iter().zip(values.chunks(size)) {
            let Some(location) = location else { continue };
            // SAFETY: a shim's context is current; GL checks the location against the program in use.
            unsafe { uniform::set(self.gl(), location, ty, values.iter().map(|value| value.to_bits())) };
        }
        Ok(())
    }
}
