//! From a context to a triangle in five lines.

mod common;

use common::{Frame, Result, window};
use glfit::{Draw, Shim, Source};

fn main() -> Result {
    window::run("Triangle", None, |loader| {
        // SAFETY: the window's context is current for as long as the window draws.
        let shim = unsafe { Shim::new(loader) }?;
        let program = shim.program(&[Source::wgsl(include_str!("../shaders/examples/triangle.wgsl"))])?;
        Ok(move |frame: &Frame| {
            shim.set_window(None, frame.height);
            shim.clear(glow::COLOR_BUFFER_BIT);
            // SAFETY: the shader reads no array.
            Ok(unsafe { shim.draw(&program, &Draw::arrays(glow::TRIANGLES, 0..3)) }?)
        })
    })
}
