//! Reads and sets uniforms whose type is known only at run time.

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
    // SAFETY: the caller's promise.
    unsafe { set_in(gl, None, location, ty, &bits.collect::<SmallVec<[u32; 16]>>()) }
}

/// As [`set`], and by `glProgramUniform*` if a `program` is given.
///
/// # Safety
///
/// As [`set`], or the context must have those calls.
pub(crate) unsafe fn set_in(
    gl: &glow::Context,
    program: Option<glow::Program>,
    location: &glow::UniformLocation,
    ty: ValueType,
    bits: &[u32],
) {
    macro_rules! call {
        ($in_use:ident, $named:ident, $($values:expr),*) => {
            // SAFETY: the caller's promise; glow takes the number of elements from the slice's length.
            unsafe {
                match program {
                    None => gl.$in_use(Some(location), $($values),*),
                    Some(program) => gl.$named(program, Some(location), $($values),*),
                }
            }
        };
    }
    match ty.scalar {
        Scalar::F16 | Scalar::F32 | Scalar::F64 => {
            let it: SmallVec<[f32; 16]> = bits.iter().copied().map(f32::from_bits).collect();
            match (ty.columns, ty.rows) {
                (1, 1) => call!(uniform_1_f32_slice, program_uniform_1_f32_slice, &it),
                (1, 2) => call!(uniform_2_f32_slice, program_uniform_2_f32_slice, &it),
                (1, 3) => call!(uniform_3_f32_slice, program_uniform_3_f32_slice, &it),
                (1, _) => call!(uniform_4_f32_slice, program_uniform_4_f32_slice, &it),
                (2, 2) => call!(uniform_matrix_2_f32_slice, program_uniform_matrix_2_f32_slice, false, &it),
                (2, 3) => {
                    call!(uniform_matrix_2x3_f32_slice, program_uniform_matrix_2x3_f32_slice, false, &it)
                }
                (2, _) => {
                    call!(uniform_matrix_2x4_f32_slice, program_uniform_matrix_2x4_f32_slice, false, &it)
                }
                (3, 2) => {
                    call!(uniform_matrix_3x2_f32_slice, program_uniform_matrix_3x2_f32_slice, false, &it)
                }
                (3, 3) => call!(uniform_matrix_3_f32_slice, program_uniform_matrix_3_f32_slice, false, &it),
                (3, _) => {
                    call!(uniform_matrix_3x4_f32_slice, program_uniform_matrix_3x4_f32_slice, false, &it)
                }
                (_, 2) => {
                    call!(uniform_matrix_4x2_f32_slice, program_uniform_matrix_4x2_f32_slice, false, &it)
                }
                (_, 3) => {
                    call!(uniform_matrix_4x3_f32_slice, program_uniform_matrix_4x3_f32_slice, false, &it)
                }
                _ => call!(uniform_matrix_4_f32_slice, program_uniform_matrix_4_f32_slice, false, &it),
            }
        }
        Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64 => match ty.rows {
            1 => call!(uniform_1_u32_slice, program_uniform_1_u32_slice, bits),
            2 => call!(uniform_2_u32_slice, program_uniform_2_u32_slice, bits),
            3 => call!(uniform_3_u32_slice, program_uniform_3_u32_slice, bits),
            _ => call!(uniform_4_u32_slice, program_uniform_4_u32_slice, bits),
        },
        Scalar::Bool | Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => {
            let it: SmallVec<[i32; 16]> = bits.iter().map(|bits| *bits as i32).collect();
            match ty.rows {
                1 => call!(uniform_1_i32_slice, program_uniform_1_i32_slice, &it),
                2 => call!(uniform_2_i32_slice, program_uniform_2_i32_slice, &it),
                3 => call!(uniform_3_i32_slice, program_uniform_3_i32_slice, &it),
                _ => call!(uniform_4_i32_slice, program_uniform_4_i32_slice, &it),
            }
        }
    }
}

/// The bits of one element of a uniform with 32-bit components.
///
/// # Safety
///
/// The context must be current, and the uniform must have the type `ty`.
pub(crate) unsafe fn get(
    gl: &glow::Context,
    program: glow::Program,
    location: &glow::UniformLocation,
    ty: ValueType,
) -> [u32; 16] {
    let (mut floats, mut signed, mut bits) = ([0.0; 16], [0; 16], [0; 16]);
    let len = usize::from(ty.columns * ty.rows);
    // SAFETY: the caller's promise.
    unsafe {
        match ty.scalar {
            Scalar::F32 => {
                gl.get_uniform_f32(program, location, &mut floats[..len]);
                bits = floats.map(f32::to_bits);
            }
            Scalar::U32 => gl.get_uniform_u32(program, location, &mut bits[..len]),
            _ => {
                gl.get_uniform_i32(program, location, &mut signed[..len]);
                bits = signed.map(|value| value as u32);
            }
        }
    }
    bits
}

/// The bits that [`set`] takes for a component of type `scalar` with this value.
pub(crate) fn bits_of(scalar: Scalar, value: f64) -> u32 {
    match scalar {
        Scalar::F16 | Scalar::F32 | Scalar::F64 => (value as f32).to_bits(),
        _ => value as i64 as u32,
    }
}
