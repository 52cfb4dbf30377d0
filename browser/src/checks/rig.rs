//! A context on a canvas, and the plain GL that the checks share.

use glfit::caps::Hidden;
use glfit::{Caps, Program, Shim, Source};
use glow::HasContext;
use wasm_bindgen::prelude::*;
use web_sys::{OffscreenCanvas, WebGlContextAttributes, WebGlRenderingContext};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    One,
    Two,
}

/// Either version's context, by the calls that both have.
pub fn context(version: Version, [width, height]: [u32; 2], stencil: bool) -> WebGlRenderingContext {
    let attributes = WebGlContextAttributes::new();
    attributes.set_antialias(false);
    attributes.set_stencil(stencil);
    let kind = if version == Version::One { "webgl" } else { "webgl2" };
    let canvas = OffscreenCanvas::new(width, height).unwrap();
    canvas.get_context_with_context_options(kind, &attributes).unwrap().unwrap().unchecked_into()
}

/// A context of one pixel.
pub fn small_context(version: Version) -> WebGlRenderingContext {
    context(version, [1, 1], false)
}

pub fn shim(context: &JsValue, without: &[&str]) -> Shim {
    let without = Vec::from_iter(without.iter().map(|name| name.parse::<Hidden>().unwrap()));
    Shim::for_webgl_with_caps(context, Caps::probe_webgl(context).unwrap().without(&without).unwrap())
        .unwrap()
}

/// Draws each point over the one pixel, in the colour at attribute 0.
pub const POINTS: &str = "#version 330
    layout(location = 0) in vec4 given;
    out vec4 ink;
    void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1; ink = given; }";

pub const INK: &str = "#version 330\nin vec4 ink; out vec4 colour; void main() { colour = ink; }";

pub fn program(shim: &Shim, fragment: &str) -> Program {
    shim.program(&[Source::vertex(POINTS), Source::fragment(fragment)]).unwrap_or_else(|it| panic!("{it}"))
}

/// Makes a buffer through the shim, and binds it.
pub fn buffer(shim: &Shim, target: u32, bytes: &[u8]) -> glow::Buffer {
    let gl = shim.gl();
    // SAFETY: WebGL checks every call.
    unsafe {
        let buffer = gl.create_buffer().unwrap();
        gl.bind_buffer(target, Some(buffer));
        gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
        buffer
    }
}

/// Feeds attribute 0 with colours from the bound buffer.
pub fn feed_colours(context: &WebGlRenderingContext) {
    context.vertex_attrib_pointer_with_i32(0, 4, glow::UNSIGNED_BYTE, true, 0, 0);
    context.enable_vertex_attrib_array(0);
}

/// The first pixel, once it is known that no call has failed.
#[track_caller]
pub fn pixel(context: &WebGlRenderingContext) -> [u8; 4] {
    let mut pixel = [0; 4];
    context
        .read_pixels_with_opt_u8_array(0, 0, 1, 1, glow::RGBA, glow::UNSIGNED_BYTE, Some(&mut pixel))
        .unwrap();
    assert_eq!(context.get_error(), glow::NO_ERROR);
    pixel
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &js_sys::Function, milliseconds: u32);
}

/// Lets the browser deliver its events.
pub async fn pause() {
    let timer = js_sys::Promise::new(&mut |resolve, _| set_timeout(&resolve, 10));
    wasm_bindgen_futures::JsFuture::from(timer).await.unwrap();
}
