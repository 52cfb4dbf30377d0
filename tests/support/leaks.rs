//! Checks that repeating some work leaves no GL object and no memory behind.

use crate::allocations::LIVE_BYTES;
use glow::*;
use std::num::NonZeroU32;

/// How many objects of each kind the driver has. It gives out small names, so all those are tried.
fn objects(gl: &Context) -> [usize; 6] {
    let count = |is: &dyn Fn(NonZeroU32) -> bool| {
        (1..200_000).filter_map(NonZeroU32::new).filter(|it| is(*it)).count()
    };
    unsafe {
        [
            count(&|name| gl.is_program(NativeProgram(name))),
            count(&|name| gl.is_shader(NativeShader(name))),
            count(&|name| gl.is_framebuffer(NativeFramebuffer(name))),
            count(&|name| gl.is_renderbuffer(NativeRenderbuffer(name))),
            count(&|name| gl.is_texture(NativeTexture(name))),
            count(&|name| gl.is_buffer(NativeBuffer(name))),
        ]
    }
}

/// Runs `round` so many times, or as often as `GLFIT_LEAK_ROUNDS` says. `gl` must be the driver's own.
#[track_caller]
pub fn assert_no_leak(gl: &Context, rounds: u32, mut round: impl FnMut()) {
    let rounds = std::env::var("GLFIT_LEAK_ROUNDS").map_or(rounds, |count| count.parse().unwrap());
    // Tables and helper objects are made once.
    (0..20).for_each(|_| round());
    let before = (objects(gl), LIVE_BYTES.get());
    (0..rounds).for_each(|_| round());
    let growth = LIVE_BYTES.get() - before.1;
    assert_eq!(objects(gl), before.0);
    assert!(growth < rounds as isize, "{growth} bytes more after {rounds} rounds");
    assert_eq!(unsafe { gl.get_error() }, NO_ERROR);
}
