//! The calls that take a uniform's location. [`uniforms`] finds the driver's, and follows the values.

use crate::intercept::entry::function::Function;
use crate::intercept::entry::watch::{PROGRAMS, UNIFORMS};
use crate::intercept::program::uniforms::{self, Values, set, type_set_by};
use crate::intercept::program::wide;

handlers! {
    (cx, next, forward)

    [
        glUniform1f glUniform1d glUniform1i glUniform1ui glUniform1i64ARB glUniform1ui64ARB glUniform1i64NV
        glUniform1ui64NV
    ] (at, x),
        UNIFORMS => set(cx, None, at, values::<This, _>(1, 0, [x].as_ptr()), &|_, at| next((at, x)));
    [
        glUniform2f glUniform2d glUniform2i glUniform2ui glUniform2i64ARB glUniform2ui64ARB glUniform2i64NV
        glUniform2ui64NV
    ] (at, x, y),
        UNIFORMS => set(cx, None, at, values::<This, _>(1, 0, [x, y].as_ptr()), &|_, at| next((at, x, y)));
    [
        glUniform3f glUniform3d glUniform3i glUniform3ui glUniform3i64ARB glUniform3ui64ARB glUniform3i64NV
        glUniform3ui64NV
    ] (at, x, y, z),
        UNIFORMS => set(cx, None, at, values::<This, _>(1, 0, [x, y, z].as_ptr()), &|_, at| next((at, x, y, z)));
    [
        glUniform4f glUniform4d glUniform4i glUniform4ui glUniform4i64ARB glUniform4ui64ARB glUniform4i64NV
        glUniform4ui64NV
    ] (at, x, y, z, w),
        UNIFORMS => set(cx, None, at, values::<This, _>(1, 0, [x, y, z, w].as_ptr()), &|_, at| next((at, x, y, z, w)));
    [
        glUniform1fv glUniform2fv glUniform3fv glUniform4fv glUniform1dv glUniform2dv glUniform3dv glUniform4dv
        glUniform1iv glUniform2iv glUniform3iv glUniform4iv glUniform1uiv glUniform2uiv glUniform3uiv glUniform4uiv
        glUniform1i64vARB glUniform2i64vARB glUniform3i64vARB glUniform4i64vARB glUniform1ui64vARB
        glUniform2ui64vARB glUniform3ui64vARB glUniform4ui64vARB glUniform1i64vNV glUniform2i64vNV glUniform3i64vNV
        glUniform4i64vNV glUniform1ui64vNV glUniform2ui64vNV glUniform3ui64vNV glUniform4ui64vNV
        glUniformHandleui64vARB glUniformHandleui64vNV glUniformui64vNV
    ] (at, count, data),
        UNIFORMS => set(cx, None, at, values::<This, _>(count, 0, data), &|_, at| next((at, count, data)));
    [
        glUniformMatrix2fv glUniformMatrix3fv glUniformMatrix4fv glUniformMatrix2x3fv glUniformMatrix2x4fv
        glUniformMatrix3x2fv glUniformMatrix3x4fv glUniformMatrix4x2fv glUniformMatrix4x3fv glUniformMatrix2dv
        glUniformMatrix3dv glUniformMatrix4dv glUniformMatrix2x3dv glUniformMatrix2x4dv glUniformMatrix3x2dv
        glUniformMatrix3x4dv glUniformMatrix4x2dv glUniformMatrix4x3dv
    ] (at, count, transpose, data),
        UNIFORMS => set(cx, None, at, values::<This, _>(count, transpose, data), &|_, at| next((at, count, transpose, data)));
    [glUniformHandleui64ARB glUniformHandleui64NV glUniformui64NV] (at, x),
        UNIFORMS => set(cx, None, at, values::<This, _>(1, 0, &x), &|_, at| next((at, x)));

    [
        glProgramUniform1f glProgramUniform1d glProgramUniform1i glProgramUniform1ui glProgramUniform1i64ARB
        glProgramUniform1ui64ARB glProgramUniform1i64NV glProgramUniform1ui64NV glProgramUniform1dEXT
    ] (program, at, x),
        UNIFORMS | PROGRAMS => set(cx, Some(program), at, values::<This, _>(1, 0, [x].as_ptr()), &|program, at| next((program, at, x)));
    [
        glProgramUniform2f glProgramUniform2d glProgramUniform2i glProgramUniform2ui glProgramUniform2i64ARB
        glProgramUniform2ui64ARB glProgramUniform2i64NV glProgramUniform2ui64NV glProgramUniform2dEXT
    ] (program, at, x, y),
        UNIFORMS | PROGRAMS => set(cx, Some(program), at, values::<This, _>(1, 0, [x, y].as_ptr()), &|program, at| next((program, at, x, y)));
    [
        glProgramUniform3f glProgramUniform3d glProgramUniform3i glProgramUniform3ui glProgramUniform3i64ARB
        glProgramUniform3ui64ARB glProgramUniform3i64NV glProgramUniform3ui64NV glProgramUniform3dEXT
    ] (program, at, x, y, z),
        UNIFORMS | PROGRAMS => set(cx, Some(program), at, values::<This, _>(1, 0, [x, y, z].as_ptr()), &|program, at| next((program, at, x, y, z)));
    [
        glProgramUniform4f glProgramUniform4d glProgramUniform4i glProgramUniform4ui glProgramUniform4i64ARB
        glProgramUniform4ui64ARB glProgramUniform4i64NV glProgramUniform4ui64NV glProgramUniform4dEXT
    ] (program, at, x, y, z, w),
        UNIFORMS | PROGRAMS => set(cx, Some(program), at, values::<This, _>(1, 0, [x, y, z, w].as_ptr()), &|program, at| next((program, at, x, y, z, w)));
    [
        glProgramUniform1fv glProgramUniform2fv glProgramUniform3fv glProgramUniform4fv glProgramUniform1dv
        glProgramUniform2dv glProgramUniform3dv glProgramUniform4dv glProgramUniform1iv glProgramUniform2iv
        glProgramUniform3iv glProgramUniform4iv glProgramUniform1uiv glProgramUniform2uiv glProgramUniform3uiv
        glProgramUniform4uiv glProgramUniform1i64vARB glProgramUniform2i64vARB glProgramUniform3i64vARB
        glProgramUniform4i64vARB glProgramUniform1ui64vARB glProgramUniform2ui64vARB glProgramUniform3ui64vARB
        glProgramUniform4ui64vARB glProgramUniform1i64vNV glProgramUniform2i64vNV glProgramUniform3i64vNV
        glProgramUniform4i64vNV glProgramUniform1ui64vNV glProgramUniform2ui64vNV glProgramUniform3ui64vNV
        glProgramUniform4ui64vNV glProgramUniform1dvEXT glProgramUniform2dvEXT glProgramUniform3dvEXT
        glProgramUniform4dvEXT glProgramUniformHandleui64vARB glProgramUniformHandleui64vNV glProgramUniformui64vNV
    ] (program, at, count, data),
        UNIFORMS | PROGRAMS => set(cx, Some(program), at, values::<This, _>(count, 0, data), &|program, at| next((program, at, count, data)));
    [
        glProgramUniformMatrix2fv glProgramUniformMatrix3fv glProgramUniformMatrix4fv glProgramUniformMatrix2x3fv
        glProgramUniformMatrix2x4fv glProgramUniformMatrix3x2fv glProgramUniformMatrix3x4fv
        glProgramUniformMatrix4x2fv glProgramUniformMatrix4x3fv glProgramUniformMatrix2dv glProgramUniformMatrix3dv
        glProgramUniformMatrix4dv glProgramUniformMatrix2x3dv glProgramUniformMatrix2x4dv
        glProgramUniformMatrix3x2dv glProgramUniformMatrix3x4dv glProgramUniformMatrix4x2dv
        glProgramUniformMatrix4x3dv glProgramUniformMatrix2dvEXT glProgramUniformMatrix3dvEXT
        glProgramUniformMatrix4dvEXT glProgramUniformMatrix2x3dvEXT glProgramUniformMatrix2x4dvEXT
        glProgramUniformMatrix3x2dvEXT glProgramUniformMatrix3x4dvEXT glProgramUniformMatrix4x2dvEXT
        glProgramUniformMatrix4x3dvEXT
    ] (program, at, count, transpose, data),
        UNIFORMS | PROGRAMS => set(cx, Some(program), at, values::<This, _>(count, transpose, data), &|program, at| next((program, at, count, transpose, data)));
    [glProgramUniformHandleui64ARB glProgramUniformHandleui64NV glProgramUniformui64NV] (program, at, x),
        UNIFORMS | PROGRAMS => set(cx, Some(program), at, values::<This, _>(1, 0, &x), &|program, at| next((program, at, x)));

    [glGetUniformfv glGetUniformiv glGetUniformuiv] (program, at, to),
        UNIFORMS | PROGRAMS => wide::get(cx, program, at, (to, i32::MAX), &|program, at| next((program, at, to)));
    [glGetUniformdv glGetUniformi64vARB glGetUniformui64vARB] (program, at, to),
        true => wide::get(cx, program, at, (to, i32::MAX), &|program, at| next((program, at, to)));
    [
        glGetnUniformfv glGetnUniformiv glGetnUniformuiv glGetnUniformfvARB glGetnUniformivARB glGetnUniformuivARB
    ] (program, at, room, to),
        UNIFORMS | PROGRAMS => wide::get(cx, program, at, (to, room), &|program, at| next((program, at, room, to)));
    [glGetnUniformdv glGetnUniformdvARB glGetnUniformi64vARB glGetnUniformui64vARB] (program, at, room, to),
        true => wide::get(cx, program, at, (to, room), &|program, at| next((program, at, room, to)));
    [
        glGetUniformi64vNV glGetUniformui64vNV glGetUniformBufferSizeEXT glGetUniformOffsetEXT glUniformBufferEXT
    ] mut arguments, UNIFORMS | PROGRAMS => {
        (arguments.0, arguments.1) = uniforms::for_driver(cx, arguments.0, arguments.1);
        next(arguments)
    };
}

/// What the function `F` sets.
///
/// # Safety
///
/// As [`Values::new`].
unsafe fn values<'a, F: Function, T>(count: i32, transpose: u8, data: *const T) -> Values<'a> {
    // SAFETY: the caller's promise.
    unsafe { Values::new(const { type_set_by(F::NAME) }, count, transpose != 0, data) }
}
