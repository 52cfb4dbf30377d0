//! The web example's demos, drawn to a canvas's own framebuffer.

use super::rig::{self, Version};
use glfit::Shim;
use glfit::suite::{Tolerance, assert_frame, read_frame};
use glfit_web_example::Demo;

const SIZE: [u32; 2] = [400, 250];

pub fn each_matches_its_reference(version: Version) {
    let names: &[_] = match version {
        Version::One => &["subpixel_text"],
        Version::Two => &["instancing", "stereo", "subpixel_text", "soft_particles"],
    };
    for name in names {
        for polyfill in [false, true] {
            let context = rig::context(version, SIZE, true);
            let mut demo = Demo::new(name, &context, polyfill).unwrap();
            [1.0, 0.0].into_iter().for_each(|seconds| demo.draw(SIZE[0], SIZE[1], seconds).unwrap());
            assert_eq!(context.get_error(), glow::NO_ERROR, "{name}");
            // SAFETY: WebGL checks every call.
            let frame = unsafe { read_frame(Shim::for_webgl(&context).unwrap().gl(), SIZE[0], SIZE[1]) };
            let reference = format!("{}/../examples/{name}/reference.png", env!("CARGO_MANIFEST_DIR"));
            assert_frame(&frame, reference, Tolerance::default());
        }
    }
}

pub fn depth_fetch_refuses_a_canvas_of_unknown_format(version: Version) {
    let context = rig::context(version, SIZE, false);
    let drawn =
        Demo::new("soft_particles", &context, false).and_then(|mut demo| demo.draw(SIZE[0], SIZE[1], 0.0));
    let message =
        String::from(js_sys::Error::from(wasm_bindgen::JsValue::from(drawn.unwrap_err())).message());
    assert!(message.contains("`depth-stencil-fetch`"), "{message}");
    assert_eq!(message.contains("both `depth` and `stencil`"), version == Version::Two, "{message}");
    assert_eq!(context.get_error(), glow::NO_ERROR);
}
