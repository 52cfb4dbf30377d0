//! The web example's demos, drawn to a canvas's own framebuffer.

use super::rig::{self, Version};
use glfit::Shim;
use glfit::suite::{RgbaImage, read_frame};
use glfit_web_example::Demo;
use std::path::Path;

const SIZE: [u32; 2] = [400, 250];

/// Each scene, and how many of its 100,000 pixels may differ from the reference. SwiftShader rounds vertices
/// to 1/16 of a pixel and the references' driver to 1/256, which moves a few pixels on the edges of shapes, and
/// the whole row at a horizon, and shades many of a small star's pixels differently. Text lies on whole pixels.
const SCENES: [(&str, usize); 5] =
    [("subpixel_text", 0), ("instancing", 100), ("stereo", 300), ("soft_particles", 500), ("galaxy", 3000)];

fn differing(one: &RgbaImage, other: &RgbaImage) -> usize {
    assert_eq!(one.dimensions(), other.dimensions());
    let pairs = std::iter::zip(one.pixels(), other.pixels());
    pairs.filter(|(a, b)| std::iter::zip(a.0, b.0).any(|(a, b)| a.abs_diff(b) > 2)).count()
}

pub fn each_matches_its_reference(version: Version) {
    for (name, allowed) in &SCENES[..if version == Version::One { 1 } else { SCENES.len() }] {
        let [best, polyfilled] = [false, true].map(|polyfill| {
            let context = rig::context(version, SIZE, true);
            let mut demo = Demo::new(name, &context, polyfill).unwrap();
            [1.0, 0.0].into_iter().for_each(|seconds| demo.draw(SIZE[0], SIZE[1], seconds).unwrap());
            assert_eq!(context.get_error(), glow::NO_ERROR, "{name}");
            // SAFETY: WebGL checks every call.
            unsafe { read_frame(Shim::for_webgl(&context).unwrap().gl(), SIZE[0], SIZE[1]) }
        });
        assert_eq!(differing(&best, &polyfilled), 0, "{name}");
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../examples/{name}/reference.png"));
        let reference = image::load_from_memory(&crate::read_file(&path, 1 << 20).unwrap()).unwrap();
        let count = differing(&best, &reference.into_rgba8());
        assert!(count <= *allowed, "{name}: {count} pixels differ");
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
