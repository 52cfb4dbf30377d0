//! Sets uniforms whose type is known only at run time.

use crate::reflection::{Scalar, ValueType};
use glow::HasContext;
use smallvec::SmallVec;

/// Sets a uniform, or an array of them, from the bits of its 32-bit components; matrices by columns.
///
/// # Safety
///
/// The context must be current, with the program of `location` in use.
pub(crate) unsafe fn set(
    gl: &glow::Context,
    location: &glow::UniformLocation,
    ty: ValueType,
    bits: impl Iterator<Item = u32>,
) {
    let at = Some(location);
    // SAFETY: the caller's promise; glow takes the number of elements from the slice's length.
    unsafe {
        match ty.scalar {
            Scalar::F16 | Scalar::F32 | Scalar::F64 => {
                let values: SmallVec<[f32; 16]> = bits.map(f32::from_bits).collect();
                match (ty.columns, ty.rows) {
                    (1, 1) => gl.uniform_1_f32_slice(at, &values),
                    (1, 2) => gl.uniform_2_f32_slice(at, &values),
                    (1, 3) => gl.uniform_3_f32_slice(at, &values),
                    (1, _) => gl.uniform_4_f32_slice(at, &values),
                    (2, 2) => gl.uniform_matrix_2_f32_slice(at, false, &values),
                    (2, 3) => gl.uniform_matrix_2x3_f32_slice(at, false, &values),
                    (2, _) => gl.uniform_matrix_2x4_f32_slice(at, false, &values),
                    (3, 2) => gl.uniform_matrix_3x2_f32_slice(at, false, &values),
                    (3, 3) => gl.uniform_matrix_3_f32_slice(at, false, &values),
                    (3, _) => gl.uniform_matrix_3x4_f32_slice(at, false, &values),
                    (_, 2) => gl.uniform_matrix_4x2_f32_slice(at, false, &values),
                    (_, 3) => gl.uniform_matrix_4x3_f32_slice(at, false, &values),
                    _ => gl.uniform_matrix_4_f32_slice(at, false, &values),
                }
            }
            Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64 => {
                let values: SmallVec<[u32; 16]> = bits.collect();
                match ty.rows {
                    1 => gl.uniform_1_u32_slice(at, &values),
                    2 => gl.uniform_2_u32_slice(at, &values),
                    3 => gl.uniform_3_u32_slice(at, &values),
                    _ => gl.uniform_4_u32_slice(at, &values),
                }
            }
            Scalar::Bool | Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => {
                let values: SmallVec<[i32; 16]> = bits.map(|bits| bits as i32).collect();
                match ty.rows {
                    1 => gl.uniform_1_i32_slice(at, &values),
                    2 => gl.uniform_2_i32_slice(at, &values),
                    3 => gl.uniform_3_i32_slice(at, &values),
                    _ => gl.uniform_4_i32_slice(at, &values),
                }
            }
        }
    }
}

/// The bits that [`set`] takes for a component of type `scalar` with this value.
pub(crate) fn bits_of(scalar: Scalar, value: f64) -> u32 {
    match scalar {
        Scalar::F16 | Scalar::F32 | Scalar::F64 => (value as f32).to_bits(),
        _ => value as i64 as u32,
    }
}
