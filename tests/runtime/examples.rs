//! The examples' scenes: one reference image serves every rung.

use crate::common::scene::{Frame, Scene};
use crate::rig::{Image, Rig};
use glfit::Polyfill::{self, *};
use glfit::suite::{Tolerance, assert_frame, read_frame};
use glow::HasContext;

#[path = "../../examples/galaxy/scene.rs"]
mod galaxy;
#[path = "../../examples/instancing/scene.rs"]
mod instancing;
#[path = "../../examples/soft_particles/scene.rs"]
mod soft_particles;
#[path = "../../examples/stereo/scene.rs"]
mod stereo;
#[path = "../../examples/subpixel_text/scene.rs"]
mod subpixel_text;

const WIDTH: u32 = 400;
const HEIGHT: u32 = 250;

/// Draws the scene twice on each context, and asserts that its last draw took exactly the polyfills
/// listed. `pixels` are x, y from the top and RGB, worked out from the scene's source.
fn check<S: Scene>(name: &str, pixels: &[(u32, u32, [u8; 3])], contexts: &[(&str, &[Polyfill])]) {
    for (context, polyfills) in contexts {
        let rig = Rig::open(context);
        let (gl, shim) = (rig.gl(), &rig.shim);
        let attach = |point, format| unsafe {
            let image = rig.renderbuffer(format, 0);
            gl.renderbuffer_storage(glow::RENDERBUFFER, format, WIDTH as i32, HEIGHT as i32);
            (point, image)
        };
        let images: [(u32, Image); 2] = [
            attach(glow::COLOR_ATTACHMENT0, glow::RGBA8),
            attach(glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT24),
        ];
        let framebuffer = Some(rig.framebuffer(&images));
        shim.set_window(framebuffer, HEIGHT);
        let mut scene = S::new(shim).unwrap_or_else(|error| panic!("{context}: {error}"));
        for seconds in [1.0, 0.0] {
            unsafe { gl.viewport(0, 0, WIDTH as i32, HEIGHT as i32) };
            scene.draw(shim, &Frame { framebuffer, width: WIDTH, height: HEIGHT, seconds }).unwrap();
        }
        rig.assert_no_error(name);
        assert_eq!(
            shim.polyfills_used(),
            polyfills.iter().copied().collect(),
            "{context}: {:?}",
            S::FEATURES
        );

        let frame = unsafe { read_frame(gl, WIDTH, HEIGHT) };
        for &(x, y, expected) in pixels {
            let got = frame.get_pixel(x, y).0;
            assert!((0..3).all(|c| got[c].abs_diff(expected[c]) <= 2), "{context}: ({x}, {y}) is {got:?}");
        }
        let reference = format!("{}/examples/{name}/reference.png", env!("CARGO_MANIFEST_DIR"));
        assert_frame(&frame, reference, Tolerance::default());
    }
}

#[test]
fn galaxy() {
    let contexts = [
        "gl4.5",
        "gl3.3-bare",
        "gles3.0-bare",
        "gles3.0-bare gather-kernel",
        "gles3.0-bare gather-kernel scatter-kernel",
    ];
    // No star reaches a corner, and those in the core add up to white.
    let pixels = [(2, 2, [10, 10, 20]), (200, 125, [255; 3])];
    check::<galaxy::Galaxy>("galaxy", &pixels, &contexts.map(|context| (context, &[][..])));
}

#[test]
fn instancing() {
    // The top shape of each ring: instances 0, 8 and 24, whose hues are 0°, 60° and 180°.
    let pixels = [(200, 90, [255, 102, 102]), (200, 56, [204, 204, 51]), (200, 22, [51, 204, 204])];
    let contexts: &[(_, &[_])] = &[
        ("gl4.5", &[]),
        ("gl3.3-bare", &[DrawUniforms, DrawLoop, BaseInstancePointers]),
        ("gles3.0-bare", &[DrawUniforms, DrawLoop, BaseInstancePointers, BaseVertexPointers]),
    ];
    check::<instancing::Shapes>("instancing", &pixels, contexts);
}

/// The top of cube 2, which the left eye sees right of its axis and the right eye left of it.
const STEREO_PIXELS: [(u32, u32, [u8; 3]); 2] = [(118, 164, [158, 53, 215]), (282, 164, [158, 53, 215])];

#[test]
fn stereo() {
    let contexts: &[(_, &[_])] = &[("gl4.5 multiview", &[LayerInstancing]), ("gles3.0-bare", &[PassPerView])];
    check::<stereo::Stereo>("stereo", &STEREO_PIXELS, contexts);
}

#[test]
#[ignore = "needs OVR_multiview2: scripts/with-mesa26 cargo test --test runtime -- --ignored"]
fn native_stereo() {
    check::<stereo::Stereo>("stereo", &STEREO_PIXELS, &[("gl4.5", &[])]);
}

#[test]
fn subpixel_text() {
    let contexts: &[(_, &[_])] = &[
        ("gl4.5", &[]),
        ("gles3.2 dual-source", &[ExtFetch]),
        ("gles3.0-bare", &[TwoPass, DisjointBatches]),
        ("gles3.0-bare two-pass", &[DestinationCopy, DisjointBatches]),
    ];
    // The crossbar of the first f covers whole pixels, which take the ink on either paper.
    let ink = [217, 89, 26];
    check::<subpixel_text::Text>(
        "subpixel_text",
        &[(2, 2, [250, 247, 240]), (2, 247, [23, 26, 33]), (118, 18, ink), (118, 143, ink)],
        contexts,
    );
}

#[test]
fn soft_particles() {
    let contexts: &[(_, &[_])] = &[
        ("gles3.2", &[]),
        ("gl4.5 framebuffer-fetch", &[FetchBarrier, DepthStencilCopy]),
        ("gles3.0-bare", &[DestinationCopy, DepthStencilCopy, DisjointBatches]),
    ];
    check::<soft_particles::Particles>(
        "soft_particles",
        &[(2, 2, [92, 122, 163]), (210, 240, [199, 189, 168])],
        contexts,
    );
}
