//! The few lines that every app has, to make objects and ask questions.

use glow::*;
use std::ffi::CString;

pub fn text(text: &str) -> CString {
    CString::new(text).unwrap()
}

/// One name from a `glGen*`.
pub fn generate(function: &str) -> u32 {
    let mut name = 0;
    gl!([function](1, &mut name));
    name
}

pub fn error() -> u32 {
    gl!(glGetError() -> u32)
}

pub fn integers(name: u32) -> [i32; 4] {
    let mut values = [0; 4];
    gl!(glGetIntegerv(name, &mut values));
    values
}

pub fn program_integer(program: u32, name: u32) -> i32 {
    let mut value = -1;
    gl!(glGetProgramiv(program, name, &mut value));
    value
}

pub fn location(program: u32, name: &str) -> i32 {
    gl!(glGetUniformLocation(program, text(name).as_ptr()) -> i32)
}

pub fn compile(ty: u32, source: &str) -> u32 {
    let shader = gl!(glCreateShader(ty) -> u32);
    gl!(glShaderSource(shader, 1, &text(source).as_ptr(), 0usize); glCompileShader(shader));
    shader
}

/// Gives `program` a shader, which goes when it is detached.
pub fn attach(program: u32, ty: u32, source: &str) {
    let shader = compile(ty, source);
    gl!(glAttachShader(program, shader); glDeleteShader(shader));
}

pub fn link(program: u32) -> bool {
    gl!(glLinkProgram(program));
    program_integer(program, LINK_STATUS) == 1
}

/// Links a separable program of one shader.
#[track_caller]
pub fn stage(ty: u32, source: &str) -> u32 {
    linked(gl!(glCreateShaderProgramv(ty, 1, &text(source).as_ptr()) -> u32))
}

#[track_caller]
pub fn linked(program: u32) -> u32 {
    let mut log = [0u8; 4096];
    gl!(glGetProgramInfoLog(program, log.len() as u32, 0usize, &mut log));
    assert_eq!(program_integer(program, LINK_STATUS), 1, "{}", string(&log));
    program
}

/// The text before the first null.
pub fn string(bytes: &[u8]) -> String {
    std::ffi::CStr::from_bytes_until_nul(bytes).unwrap().to_string_lossy().into_owned()
}

/// A new buffer, which is left bound.
pub fn buffer<T>(target: u32, data: &[T]) -> u32 {
    let buffer = generate("glGenBuffers");
    gl!(glBindBuffer(target, buffer); glBufferData(target, size_of_val(data), data.as_ptr(), STATIC_DRAW));
    buffer
}

/// Fills the bound 2D texture with one level, which needs no others.
pub fn image(format: u32, [width, height]: [i32; 2], colour: [u8; 4]) {
    let (texels, layout) =
        (colour.repeat((width * height) as usize), if format == RGB8 { RGB } else { RGBA });
    gl! {
        glTexImage2D(TEXTURE_2D, 0, format, width, height, 0, layout, UNSIGNED_BYTE, texels.as_ptr());
        glTexParameteri(TEXTURE_2D, TEXTURE_MIN_FILTER, NEAREST);
        glTexParameteri(TEXTURE_2D, TEXTURE_MAG_FILTER, NEAREST);
    }
}

pub fn clear([r, g, b, a]: [f32; 4]) {
    gl!(glClearColor(r, g, b, a); glClear(COLOR_BUFFER_BIT | DEPTH_BUFFER_BIT));
}

pub fn pixels([width, height]: [i32; 2]) -> Vec<[u8; 4]> {
    let mut pixels = vec![[0; 4]; (width * height) as usize];
    gl!(glReadPixels(0, 0, width, height, RGBA, UNSIGNED_BYTE, pixels.as_mut_ptr()));
    pixels
}

/// Polyfilled blending rounds each layer on its own, so it may be this many levels from the driver's.
const TOLERANCE: u8 = 4;

pub fn is_near(one: [u8; 4], other: [u8; 4]) -> bool {
    std::iter::zip(one, other).all(|(a, b)| a.abs_diff(b) <= TOLERANCE)
}
