//! The driver's functions that the handlers call, by the numbers that the app knows objects by.
//!
//! Handlers run only while a context is current, and call only what that context has. Those functions
//! that take no pointer are then safe, whatever their arguments. The others are private to the wrapped
//! loader, which never passes on a name or a count of the app's to them: a `&mut` is only ever given
//! to a query of one value or a call for one object, and a [`Room`] comes with its own size.
#![allow(non_snake_case)]

use super::function::Slot;
use std::ffi::{CStr, CString, c_char};

macro_rules! raw_functions {
    ($($name:ident($($argument:ident: $ty:ty),*) $(-> $result:ty)?;)*) => {
        mod slots {
            $(#[allow(non_upper_case_globals)]
            pub static $name: super::Slot = super::Slot::new(concat!(stringify!($name), "\0"));)*
        }
        pub static SLOTS: &[&Slot] = &[$(&slots::$name),*];

        $(#[allow(clippy::too_many_arguments, unused_parens)]
        pub fn $name($($argument: $ty),*) $(-> $result)? {
            // SAFETY: the signature is the one in gl.xml, and the module's documentation says the rest.
            unsafe { call_slot!(slots::$name, ($($argument: $ty),*) -> ($($result)?)) }
        })*
    };
}

/// A string that outlives the call that it is passed to.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Text(*const c_char);

/// A buffer of the size that is passed beside it. Only this module makes one.
#[repr(transparent)]
pub struct Room<T>(*mut T);

raw_functions! {
    glActiveTexture(unit: u32);
    glAttachShader(program: u32, shader: u32);
    glBeginQuery(target: u32, query: u32);
    glBindAttribLocation(program: u32, location: u32, name: Text);
    glBindBuffer(target: u32, buffer: u32);
    glBindFragDataLocation(program: u32, location: u32, name: Text);
    glBindFragDataLocationIndexed(program: u32, location: u32, index: u32, name: Text);
    glBindFramebuffer(target: u32, framebuffer: u32);
    glBindTexture(target: u32, texture: u32);
    glBindVertexArray(array: u32);
    glClear(mask: u32);
    glCompileShader(shader: u32);
    glCreateProgram() -> u32;
    glCreateShader(ty: u32) -> u32;
    glDebugMessageInsert(source: u32, ty: u32, id: u32, severity: u32, len: i32, message: Text);
    glDebugMessageInsertKHR(source: u32, ty: u32, id: u32, severity: u32, len: i32, message: Text);
    glDeleteFramebuffers(count: i32, framebuffer: &u32);
    glDeleteProgram(program: u32);
    glDeleteShader(shader: u32);
    glDetachShader(program: u32, shader: u32);
    glDisable(capability: u32);
    glEnable(capability: u32);
    glEndQuery(target: u32);
    glFramebufferTexture1D(target: u32, point: u32, texture_target: u32, texture: u32, level: i32);
    glFramebufferTexture2D(target: u32, point: u32, texture_target: u32, texture: u32, level: i32);
    glFramebufferTextureLayer(target: u32, point: u32, texture: u32, level: i32, layer: i32);
    glGenFramebuffers(count: i32, framebuffer: &mut u32);
    glGenVertexArrays(count: i32, array: &mut u32);
    glGetActiveAttrib(
        program: u32, index: u32, room: i32, len: &mut i32, size: &mut i32, ty: &mut u32, name: Room<u8>
    );
    glGetActiveUniform(
        program: u32, index: u32, room: i32, len: &mut i32, size: &mut i32, ty: &mut u32, name: Room<u8>
    );
    glGetActiveUniformBlockName(program: u32, index: u32, room: i32, len: &mut i32, name: Room<u8>);
    glGetAttachedShaders(program: u32, room: i32, len: &mut i32, shaders: Room<u32>);
    glGetAttribLocation(program: u32, name: Text) -> i32;
    glGetBufferParameteriv(target: u32, name: u32, value: &mut i32);
    glGetBufferSubData(target: u32, offset: isize, size: isize, value: &mut u32);
    glGetError() -> u32;
    glGetFragDataLocation(program: u32, name: Text) -> i32;
    glGetFramebufferAttachmentParameteriv(target: u32, point: u32, name: u32, value: &mut i32);
    glGetIntegeri_v(name: u32, index: u32, value: &mut i32);
    glGetIntegerv(name: u32, value: &mut i32);
    glGetProgramInterfaceiv(program: u32, interface: u32, name: u32, value: &mut i32);
    glGetProgramResourceName(program: u32, interface: u32, index: u32, room: i32, len: &mut i32, name: Room<u8>);
    glGetProgramResourceiv(
        program: u32, interface: u32, index: u32, count: i32, property: &u32, room: i32, len: &mut i32, values: Room<i32>
    );
    glGetProgramiv(program: u32, name: u32, value: &mut i32);
    glGetQueryObjectuiv(query: u32, name: u32, value: &mut u32);
    glGetQueryiv(target: u32, name: u32, value: &mut i32);
    glGetShaderInfoLog(shader: u32, room: i32, len: &mut i32, text: Room<u8>);
    glGetShaderSource(shader: u32, room: i32, len: &mut i32, text: Room<u8>);
    glGetShaderiv(shader: u32, name: u32, value: &mut i32);
    glGetString(name: u32) -> *const c_char;
    glGetTexParameteriv(target: u32, name: u32, value: &mut i32);
    glGetTransformFeedbackVarying(
        program: u32, index: u32, room: i32, len: &mut i32, size: &mut i32, ty: &mut u32, name: Room<u8>
    );
    glGetUniformLocation(program: u32, name: Text) -> i32;
    glGetVertexAttribIuiv(index: u32, name: u32, values: Room<u32>);
    glIsEnabled(capability: u32) -> u8;
    glIsProgram(program: u32) -> u8;
    glIsShader(shader: u32) -> u8;
    glIsTexture(texture: u32) -> u8;
    glIsVertexArray(array: u32) -> u8;
    glLinkProgram(program: u32);
    glProgramParameteri(program: u32, name: u32, value: i32);
    glShaderSource(shader: u32, count: i32, text: &Text, len: Option<&i32>);
    glUseProgram(program: u32);
    glTransformFeedbackVaryings(program: u32, count: i32, names: Room<Text>, mode: u32);
}

/// The value that a query writes, or 0.
pub fn value<T: Default>(query: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    query(&mut value);
    value
}

pub fn integer(name: u32) -> u32 {
    value(|value| glGetIntegerv(name, value)) as u32
}

pub fn shader_parameter(shader: u32, name: u32) -> u32 {
    value(|value| glGetShaderiv(shader, name, value)) as u32
}

pub fn program_parameter(program: u32, name: u32) -> u32 {
    value(|value| glGetProgramiv(program, name, value)) as u32
}

/// What a query writes to a buffer with room for `room` elements.
pub fn list<T: Clone + Default>(room: u32, query: impl FnOnce(i32, &mut i32, Room<T>)) -> Vec<T> {
    let (mut list, mut len) = (vec![T::default(); room as usize], 0);
    query(room as i32, &mut len, Room(list.as_mut_ptr()));
    list.truncate(len as usize);
    list
}

pub fn string(room: u32, query: impl FnOnce(i32, &mut i32, Room<u8>)) -> String {
    String::from_utf8_lossy(&list(room, query)).into_owned()
}

pub fn shader_source(shader: u32) -> String {
    let room = shader_parameter(shader, glow::SHADER_SOURCE_LENGTH);
    string(room, |room, len, text| glGetShaderSource(shader, room, len, text))
}

pub fn shader_log(shader: u32) -> String {
    let room = shader_parameter(shader, glow::INFO_LOG_LENGTH);
    string(room, |room, len, text| glGetShaderInfoLog(shader, room, len, text))
}

pub fn version() -> Option<CString> {
    let text = glGetString(glow::VERSION);
    // SAFETY: `glGetString` gives null or a C string.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.into())
}

/// Lends `text`, which came from a C string or from GLSL and so has no null, to a call.
pub fn with_text<R>(text: &str, call: impl FnOnce(Text) -> R) -> R {
    let text = CString::new(text).unwrap_or_default();
    call(Text(text.as_ptr()))
}

impl Text {
    pub fn as_ptr(self) -> *const c_char {
        self.0
    }
}

pub fn capture_varyings(program: u32, names: impl Iterator<Item = String>, mode: u32) {
    let names: Vec<CString> = names.map(|name| CString::new(name).unwrap_or_default()).collect();
    let mut texts: Vec<Text> = names.iter().map(|name| Text(name.as_ptr())).collect();
    glTransformFeedbackVaryings(program, texts.len() as i32, Room(texts.as_mut_ptr()), mode);
}

/// A shader with this source, not yet compiled.
pub fn shader_with(ty: u32, source: &str) -> u32 {
    let shader = glCreateShader(ty);
    if shader != 0 {
        with_text(source, |text| glShaderSource(shader, 1, &text, None));
    }
    shader
}
