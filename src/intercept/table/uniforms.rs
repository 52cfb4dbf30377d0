//! The calls that take a uniform's location, for the programs whose `layout(location)` the driver lacks, and
//! those whose samplers' units are followed.

entries! {
    (cx, next, forward)

    [glUniform1f] (at: i32, x: f32),
        MOVING_UNIFORMS.is_up() => next(cx.driver_location(None, at), x);
    [glUniform2f] (at: i32, x: f32, y: f32),
        MOVING_UNIFORMS.is_up() => next(cx.driver_location(None, at), x, y);
    [glUniform3f] (at: i32, x: f32, y: f32, z: f32),
        MOVING_UNIFORMS.is_up() => next(cx.driver_location(None, at), x, y, z);
    [glUniform4f] (at: i32, x: f32, y: f32, z: f32, w: f32),
        MOVING_UNIFORMS.is_up() => next(cx.driver_location(None, at), x, y, z, w);
    [glUniform1d] (at: i32, x: f64),
        MOVING_UNIFORMS.is_up() => next(cx.driver_location(None, at), x);
    [glUniform2d] (at: i32, x: f64, y: f64),
        MOVING_UNIFORMS.is_up() => next(cx.driver_location(None, at), x, y);
    [glUniform3d] (at: i32, x: f64, y: f64, z: f64),
        MOVING_UNIFORMS.is_up() => next(cx.driver_location(None, at), x, y, z);
    [glUniform4d] (at: i32, x: f64, y: f64, z: f64, w: f64),
        MOVING_UNIFORMS.is_up() => next(cx.driver_location(None, at), x, y, z, w);
    [glUniform1i glUniform1iARB] (at: i32, x: i32), follows_integers() => cx.set_integers(None, at, &[x], |at| next(at, x));
    [glUniform1iv glUniform1ivARB] (at: i32, count: i32, values: *const i32),
        follows_integers() => cx.set_integers(None, at, slice(values, count), |at| next(at, count, values));
    [glUniform1ui] (at: i32, x: i32),
        MOVING_UNIFORMS.is_up() => next(cx.driver_location(None, at), x);
    [glUniform2i glUniform2ui] (at: i32, x: i32, y: i32),
        MOVING_UNIFORMS.is_up() => next(cx.driver_location(None, at), x, y);
    [glUniform3i glUniform3ui] (at: i32, x: i32, y: i32, z: i32),
        MOVING_UNIFORMS.is_up() => next(cx.driver_location(None, at), x, y, z);
    [glUniform4i glUniform4ui] (at: i32, x: i32, y: i32, z: i32, w: i32),
        MOVING_UNIFORMS.is_up() => next(cx.driver_location(None, at), x, y, z, w);
    [
        glUniform1fv glUniform2fv glUniform3fv glUniform4fv glUniform1dv glUniform2dv glUniform3dv
        glUniform4dv glUniform2iv glUniform3iv glUniform4iv glUniform1uiv glUniform2uiv
        glUniform3uiv glUniform4uiv
    ] (at: i32, count: i32, values: *const c_void),
        MOVING_UNIFORMS.is_up() => next(cx.driver_location(None, at), count, values);
    [
        glUniformMatrix2fv glUniformMatrix3fv glUniformMatrix4fv glUniformMatrix2x3fv glUniformMatrix2x4fv
        glUniformMatrix3x2fv glUniformMatrix3x4fv glUniformMatrix4x2fv glUniformMatrix4x3fv glUniformMatrix2dv
        glUniformMatrix3dv glUniformMatrix4dv glUniformMatrix2x3dv glUniformMatrix2x4dv glUniformMatrix3x2dv
        glUniformMatrix3x4dv glUniformMatrix4x2dv glUniformMatrix4x3dv
    ] (at: i32, count: i32, transpose: u8, values: *const c_void),
        MOVING_UNIFORMS.is_up() => next(cx.driver_location(None, at), count, transpose, values);

    [glProgramUniform1f] (program: u32, at: i32, x: f32),
        MOVING_UNIFORMS.is_up() => next(program, cx.driver_location(Some(program), at), x);
    [glProgramUniform2f] (program: u32, at: i32, x: f32, y: f32),
        MOVING_UNIFORMS.is_up() => next(program, cx.driver_location(Some(program), at), x, y);
    [glProgramUniform3f] (program: u32, at: i32, x: f32, y: f32, z: f32),
        MOVING_UNIFORMS.is_up() => next(program, cx.driver_location(Some(program), at), x, y, z);
    [glProgramUniform4f] (program: u32, at: i32, x: f32, y: f32, z: f32, w: f32),
        MOVING_UNIFORMS.is_up() => next(program, cx.driver_location(Some(program), at), x, y, z, w);
    [glProgramUniform1d] (program: u32, at: i32, x: f64),
        MOVING_UNIFORMS.is_up() => next(program, cx.driver_location(Some(program), at), x);
    [glProgramUniform2d] (program: u32, at: i32, x: f64, y: f64),
        MOVING_UNIFORMS.is_up() => next(program, cx.driver_location(Some(program), at), x, y);
    [glProgramUniform3d] (program: u32, at: i32, x: f64, y: f64, z: f64),
        MOVING_UNIFORMS.is_up() => next(program, cx.driver_location(Some(program), at), x, y, z);
    [glProgramUniform4d] (program: u32, at: i32, x: f64, y: f64, z: f64, w: f64),
        MOVING_UNIFORMS.is_up() => next(program, cx.driver_location(Some(program), at), x, y, z, w);
    [glProgramUniform1i glProgramUniform1iEXT] (program: u32, at: i32, x: i32),
        follows_integers() => cx.set_integers(Some(program), at, &[x], |at| next(program, at, x));
    [glProgramUniform1iv glProgramUniform1ivEXT] (program: u32, at: i32, count: i32, values: *const i32),
        follows_integers()
        => cx.set_integers(Some(program), at, slice(values, count), |at| next(program, at, count, values));
    [glProgramUniform1ui] (program: u32, at: i32, x: i32),
        MOVING_UNIFORMS.is_up() => next(program, cx.driver_location(Some(program), at), x);
    [glProgramUniform2i glProgramUniform2ui] (program: u32, at: i32, x: i32, y: i32),
        MOVING_UNIFORMS.is_up() => next(program, cx.driver_location(Some(program), at), x, y);
    [glProgramUniform3i glProgramUniform3ui] (program: u32, at: i32, x: i32, y: i32, z: i32),
        MOVING_UNIFORMS.is_up() => next(program, cx.driver_location(Some(program), at), x, y, z);
    [glProgramUniform4i glProgramUniform4ui] (program: u32, at: i32, x: i32, y: i32, z: i32, w: i32),
        MOVING_UNIFORMS.is_up() => next(program, cx.driver_location(Some(program), at), x, y, z, w);
    [
        glProgramUniform1fv glProgramUniform2fv glProgramUniform3fv glProgramUniform4fv glProgramUniform1dv
        glProgramUniform2dv glProgramUniform3dv glProgramUniform4dv glProgramUniform2iv
        glProgramUniform3iv glProgramUniform4iv glProgramUniform1uiv glProgramUniform2uiv glProgramUniform3uiv
        glProgramUniform4uiv
    ] (program: u32, at: i32, count: i32, values: *const c_void),
        MOVING_UNIFORMS.is_up() => next(program, cx.driver_location(Some(program), at), count, values);
    [
        glProgramUniformMatrix2fv glProgramUniformMatrix3fv glProgramUniformMatrix4fv
        glProgramUniformMatrix2x3fv glProgramUniformMatrix2x4fv glProgramUniformMatrix3x2fv
        glProgramUniformMatrix3x4fv glProgramUniformMatrix4x2fv glProgramUniformMatrix4x3fv
        glProgramUniformMatrix2dv glProgramUniformMatrix3dv glProgramUniformMatrix4dv
        glProgramUniformMatrix2x3dv glProgramUniformMatrix2x4dv glProgramUniformMatrix3x2dv
        glProgramUniformMatrix3x4dv glProgramUniformMatrix4x2dv glProgramUniformMatrix4x3dv
    ] (program: u32, at: i32, count: i32, transpose: u8, values: *const c_void),
        MOVING_UNIFORMS.is_up() => next(program, cx.driver_location(Some(program), at), count, transpose, values);

    [glGetUniformfv glGetUniformdv glGetUniformiv glGetUniformuiv] (program: u32, at: i32, values: *mut c_void),
        MOVING_UNIFORMS.is_up() => next(program, cx.driver_location(Some(program), at), values);
    [glGetnUniformfv glGetnUniformdv glGetnUniformiv glGetnUniformuiv] (program: u32, at: i32, room: i32, values: *mut c_void),
        MOVING_UNIFORMS.is_up() => next(program, cx.driver_location(Some(program), at), room, values);
}
