//! GL's numbers for GLSL's scalars, vectors and matrices (OpenGL 4.6, table 7.3).

use crate::reflection::{Scalar, ValueType};
use glow::*;

/// For each scalar, its vectors and then its matrices, by columns and then rows.
const TYPES: [(Scalar, &[u32]); 7] = [
    (
        Scalar::F32,
        &[
            FLOAT,
            FLOAT_VEC2,
            FLOAT_VEC3,
            FLOAT_VEC4,
            FLOAT_MAT2,
            FLOAT_MAT2x3,
            FLOAT_MAT2x4,
            FLOAT_MAT3x2,
            FLOAT_MAT3,
            FLOAT_MAT3x4,
            FLOAT_MAT4x2,
            FLOAT_MAT4x3,
            FLOAT_MAT4,
        ],
    ),
    (
        Scalar::F64,
        &[
            DOUBLE,
            DOUBLE_VEC2,
            DOUBLE_VEC3,
            DOUBLE_VEC4,
            DOUBLE_MAT2,
            DOUBLE_MAT2x3,
            DOUBLE_MAT2x4,
            DOUBLE_MAT3x2,
            DOUBLE_MAT3,
            DOUBLE_MAT3x4,
            DOUBLE_MAT4x2,
            DOUBLE_MAT4x3,
            DOUBLE_MAT4,
        ],
    ),
    (Scalar::I32, &[INT, INT_VEC2, INT_VEC3, INT_VEC4]),
    (Scalar::U32, &[UNSIGNED_INT, UNSIGNED_INT_VEC2, UNSIGNED_INT_VEC3, UNSIGNED_INT_VEC4]),
    (Scalar::Bool, &[BOOL, BOOL_VEC2, BOOL_VEC3, BOOL_VEC4]),
    // These are from `ARB_gpu_shader_int64`, which glow leaves out.
    (Scalar::I64, &[0x140E, 0x8FE9, 0x8FEA, 0x8FEB]),
    (Scalar::U64, &[0x140F, 0x8FF5, 0x8FF6, 0x8FF7]),
];

/// Every such type, with its number.
pub(crate) fn all() -> impl Iterator<Item = (ValueType, u32)> {
    TYPES.into_iter().flat_map(|(scalar, numbers)| {
        let matrices = (2..=4).flat_map(|columns| (2..=4).map(move |rows| (columns, rows)));
        let shapes = (1..=4).map(|rows| (1, rows)).chain(matrices);
        shapes
            .zip(numbers)
            .map(move |((columns, rows), number)| (ValueType { scalar, columns, rows }, *number))
    })
}

/// The type with this number, unless it is opaque.
pub(crate) fn of(number: u32) -> Option<ValueType> {
    all().find(|(_, own)| *own == number).map(|(ty, _)| ty)
}
