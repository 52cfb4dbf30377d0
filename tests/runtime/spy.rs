//! A shim whose calls about linking and buffers are noted, on a driver that can be made to misbehave.

use crate::rig::Rig;
use glfit::Shim;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{CStr, CString, c_char, c_void};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    Compile,
    Link,
    AskCompletion,
    AskLinkStatus,
    /// One that waits for the GPU.
    Wait,
}

#[derive(Default)]
pub struct Spy {
    real: HashMap<CString, *const c_void>,
    pub calls: Vec<Call>,
    /// What stands for the driver's `GL_VERSION`.
    pub version: Option<&'static CStr>,
    pub refuses_binaries: bool,
    pub largest_buffer: isize,
    /// The programs for which `GL_COMPLETION_STATUS_KHR` is false.
    pub is_busy_with: Option<fn(u32) -> bool>,
}

thread_local! {
    static SPY: RefCell<Spy> = RefCell::default();
}

pub fn with<R>(action: impl FnOnce(&mut Spy) -> R) -> R {
    SPY.with_borrow_mut(action)
}

pub fn take_calls() -> Vec<Call> {
    with(|spy| std::mem::take(&mut spy.calls))
}

/// Notes `call`, and gives the driver's function `name`, whose type is `F`.
fn real<F>(name: &CStr, call: Option<Call>) -> F {
    with(|spy| {
        spy.calls.extend(call);
        unsafe { std::mem::transmute_copy(&spy.real[name]) }
    })
}

extern "system" fn compile(shader: u32) {
    real::<extern "system" fn(u32)>(c"glCompileShader", Some(Call::Compile))(shader)
}

extern "system" fn link(program: u32) {
    real::<extern "system" fn(u32)>(c"glLinkProgram", Some(Call::Link))(program)
}

extern "system" fn get_program(program: u32, name: u32, value: &mut i32) {
    let call = match name {
        glow::COMPLETION_STATUS => Some(Call::AskCompletion),
        glow::LINK_STATUS => Some(Call::AskLinkStatus),
        _ => None,
    };
    real::<extern "system" fn(u32, u32, &mut i32)>(c"glGetProgramiv", call)(program, name, value);
    if name == glow::COMPLETION_STATUS && with(|spy| spy.is_busy_with).is_some_and(|busy| busy(program)) {
        *value = 0;
    }
}

extern "system" fn get_string(name: u32) -> *const c_char {
    match with(|spy| spy.version) {
        Some(version) if name == glow::VERSION => version.as_ptr(),
        _ => real::<extern "system" fn(u32) -> *const c_char>(c"glGetString", None)(name),
    }
}

extern "system" fn load_binary(program: u32, format: u32, bytes: *const u8, len: i32) {
    let len = if with(|spy| spy.refuses_binaries) { 1 } else { len };
    real::<extern "system" fn(u32, u32, *const u8, i32)>(c"glProgramBinary", None)(
        program, format, bytes, len,
    )
}

extern "system" fn buffer_data(target: u32, size: isize, bytes: *const u8, usage: u32) {
    with(|spy| spy.largest_buffer = spy.largest_buffer.max(size));
    real::<extern "system" fn(u32, isize, *const u8, u32)>(c"glBufferData", None)(target, size, bytes, usage)
}

extern "system" fn map_buffer(target: u32, start: isize, len: isize, access: u32) -> *mut u8 {
    real::<extern "system" fn(u32, isize, isize, u32) -> *mut u8>(c"glMapBufferRange", Some(Call::Wait))(
        target, start, len, access,
    )
}

extern "system" fn read_buffer(target: u32, start: isize, len: isize, bytes: *mut u8) {
    real::<extern "system" fn(u32, isize, isize, *mut u8)>(c"glGetBufferSubData", Some(Call::Wait))(
        target, start, len, bytes,
    )
}

extern "system" fn read_query(query: u32, name: u32, value: *mut u32) {
    real::<extern "system" fn(u32, u32, *mut u32)>(c"glGetQueryObjectuiv", Some(Call::Wait))(
        query, name, value,
    )
}

extern "system" fn read_pixels(
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    format: u32,
    ty: u32,
    bytes: *mut u8,
) {
    real::<extern "system" fn(i32, i32, i32, i32, u32, u32, *mut u8)>(c"glReadPixels", Some(Call::Wait))(
        x, y, width, height, format, ty, bytes,
    )
}

pub fn loader(rig: &Rig) -> impl Fn(&CStr) -> *const c_void {
    |name: &CStr| {
        let address = rig.loader()(name);
        with(|spy| spy.real.insert(name.into(), address));
        match name.to_bytes() {
            b"glCompileShader" => compile as *const c_void,
            b"glLinkProgram" => link as *const c_void,
            b"glGetProgramiv" => get_program as *const c_void,
            b"glGetString" => get_string as *const c_void,
            b"glProgramBinary" => load_binary as *const c_void,
            b"glBufferData" => buffer_data as *const c_void,
            b"glMapBufferRange" => map_buffer as *const c_void,
            b"glGetBufferSubData" => read_buffer as *const c_void,
            b"glGetQueryObjectuiv" => read_query as *const c_void,
            b"glReadPixels" => read_pixels as *const c_void,
            _ => address,
        }
    }
}

/// A second shim for the rig's context, with the same capabilities.
pub fn shim(rig: &Rig) -> Shim {
    unsafe { Shim::with_caps(loader(rig), rig.shim.caps().clone()) }
}
