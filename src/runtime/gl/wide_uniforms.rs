//! The calls for uniforms of doubles and of 64-bit integers, which glow lacks.

use crate::Caps;
use crate::reflection::{Scalar, ValueType};
use std::ffi::{CStr, c_void};
use std::mem::transmute;
use std::ptr::NonNull;

/// For each scalar, its query, and its calls for vectors and then matrices, by columns and then rows.
const NAMES: [(Scalar, &CStr, &[&CStr]); 3] = [
    (
        Scalar::F64,
        c"glGetUniformdv",
        &[
            c"glUniform1dv",
            c"glUniform2dv",
            c"glUniform3dv",
            c"glUniform4dv",
            c"glUniformMatrix2dv",
            c"glUniformMatrix2x3dv",
            c"glUniformMatrix2x4dv",
            c"glUniformMatrix3x2dv",
            c"glUniformMatrix3dv",
            c"glUniformMatrix3x4dv",
            c"glUniformMatrix4x2dv",
            c"glUniformMatrix4x3dv",
            c"glUniformMatrix4dv",
        ],
    ),
    (
        Scalar::I64,
        c"glGetUniformi64vARB",
        &[c"glUniform1i64vARB", c"glUniform2i64vARB", c"glUniform3i64vARB", c"glUniform4i64vARB"],
    ),
    (
        Scalar::U64,
        c"glGetUniformui64vARB",
        &[c"glUniform1ui64vARB", c"glUniform2ui64vARB", c"glUniform3ui64vARB", c"glUniform4ui64vARB"],
    ),
];

/// The addresses of the functions of [`NAMES`], each scalar's query first.
#[derive(Default)]
pub(super) struct WideUniforms([Vec<usize>; 3]);

impl WideUniforms {
    /// # Safety
    ///
    /// `load` must give null, or the GL function with that name.
    pub unsafe fn load(caps: &Caps, mut load: impl FnMut(&CStr) -> *const c_void) -> Self {
        if caps.glsl().es {
            return Self::default();
        }
        Self(NAMES.map(|(_, get, set)| [get].iter().chain(set).map(|name| load(name) as usize).collect()))
    }

    fn function(&self, scalar: Scalar, position: u8) -> Option<NonNull<c_void>> {
        let functions = &self.0[NAMES.iter().position(|row| row.0 == scalar)?];
        NonNull::new(*functions.get(usize::from(position))? as *mut c_void)
    }

    /// # Safety
    ///
    /// The context must be current, and the uniform must have the type `ty`.
    pub unsafe fn get(&self, program: glow::Program, at: &glow::UniformLocation, ty: ValueType) -> [u32; 32] {
        type Get = unsafe extern "system" fn(u32, i32, *mut u64);
        let mut values = [0_u64; 16];
        // SAFETY: the caller's promise. The signature is the one in gl.xml, and no type has more components.
        unsafe {
            if let Some(get) = self.function(ty.scalar, 0) {
                transmute::<NonNull<c_void>, Get>(get)(program.0.get(), at.0 as i32, values.as_mut_ptr());
            }
            transmute(values)
        }
    }

    /// # Safety
    ///
    /// The context must be current, with the uniform's program in use.
    pub unsafe fn set(&self, at: &glow::UniformLocation, ty: ValueType, words: &[u32]) {
        type Vector = unsafe extern "system" fn(i32, i32, *const u64);
        type Matrix = unsafe extern "system" fn(i32, i32, u8, *const u64);
        let mut aligned = [0; 32];
        aligned[..words.len()].copy_from_slice(words);
        // SAFETY: the caller's promise. The signatures are those in gl.xml, and one element is read.
        unsafe {
            let values: [u64; 16] = transmute(aligned);
            if ty.columns == 1 {
                let Some(set) = self.function(ty.scalar, ty.rows) else { return };
                transmute::<NonNull<c_void>, Vector>(set)(at.0 as i32, 1, values.as_ptr());
            } else if let Some(set) = self.function(ty.scalar, 3 * (ty.columns - 1) + ty.rows) {
                transmute::<NonNull<c_void>, Matrix>(set)(at.0 as i32, 1, 0, values.as_ptr());
            }
        }
    }
}
