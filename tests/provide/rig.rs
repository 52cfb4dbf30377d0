//! Runs an app on each context, and compares what it gives.

use crate::egl::{Context, Profile, Surface};
use crate::loader::{Turn, hiding, is_wrapped};
use crate::objects::*;
use glow::*;
use std::fmt::Debug;

/// The window's size.
pub const SIZE: [i32; 2] = [32; 2];

/// The lesser contexts. The second is OpenGL ES 3.0 with nothing else.
pub const DEVICES: [&str; 3] = ["gles3.0", "gles3.0-bare", "gl3.1"];

/// What `app` gives natively, and with OpenGL 3.3 provided on `device`. It starts with a vertex array bound.
pub fn on<T>(device: &str, app: impl Fn() -> T) -> [T; 2] {
    let settings = hiding("").with(|it| {
        (it.context, it.provide) = (Some(device.parse().unwrap()), vec!["gl3.3".parse().unwrap()]);
    });
    with(&settings, device, app)
}

/// The same, with any settings.
pub fn with<T>(settings: &glfit::intercept::Settings, device: &str, app: impl Fn() -> T) -> [T; 2] {
    Turn::take().both(settings, || {
        let profile = if is_wrapped() && device.starts_with("gles") { Profile::Es } else { Profile::Core };
        let (context, surface) = (Context::new(profile, None), Surface::new(8, 8, SIZE));
        context.enter(Some(&surface));
        // A new window holds whatever its memory did.
        gl!(glClear(COLOR_BUFFER_BIT | DEPTH_BUFFER_BIT | STENCIL_BUFFER_BIT));
        gl!(glBindVertexArray(generate("glGenVertexArrays")));
        let result = app();
        assert_eq!(error(), NO_ERROR, "on {}", if is_wrapped() { device } else { "the driver" });
        glfit::intercept::forget_context(context.raw as _);
        result
    })
}

/// Checks that `app` gives on each device what it does natively, and returns that.
#[track_caller]
pub fn agrees<T: PartialEq + Debug>(app: impl Fn() -> T) -> T {
    let each = DEVICES.map(|device| (device, on(device, &app)));
    each.iter().for_each(|(device, [native, provided])| assert_eq!(provided, native, "on {device}"));
    let [(_, [native, _]), ..] = each;
    native
}

/// Links shaders of GLSL 3.30, and puts the program in use.
#[track_caller]
pub fn program(shaders: &[(u32, &str)]) -> u32 {
    let program = gl!(glCreateProgram() -> u32);
    shaders.iter().for_each(|(ty, text)| attach(program, *ty, &format!("#version 330\n{text}")));
    link(program);
    gl!(glUseProgram(linked(program)));
    program
}
