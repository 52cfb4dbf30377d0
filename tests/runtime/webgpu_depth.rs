//! WebGPU's depth in a float buffer, with clip control and without.

use crate::refusals::{assert_refused, resolve, triangle};
use crate::rig::Rig;
use crate::state;
use glfit::{Draw, Polyfill, Program, Source};
use glow::*;

/// A tilted plane, far away under a reversed projection. Each instance is a thousandth nearer than the one before.
const VERTEX: &str = "
    struct Vertex { @builtin(position) @invariant position: vec4f, @location(0) shade: f32 }
    @vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Vertex {
        let corner = vec2f(select(-1., 3., index == 1), select(-1., 3., index == 2));
        let w = (30000 + 5000 * corner.x) * (1 - f32(instance) / 1000);
        return Vertex(vec4f(corner * w, 0.1, w), f32(instance) / 5);
    }";
const SHADE: &str = "@fragment fn fragment(in: Vertex) -> @location(0) vec4f { return vec4f(in.shade); }";
const POLYFILLED: [&str; 3] = ["gl4.5 clip-control", "gl3.3-bare", "gles3.0-bare"];

fn open(context: &str, colour: u32, depth: u32, samples: i32) -> Rig {
    let rig = Rig::open(context);
    rig.framebuffer(
        &[(COLOR_ATTACHMENT0, colour), (DEPTH_ATTACHMENT, depth)]
            .map(|it| (it.0, rig.renderbuffer(it.1, samples))),
    );
    unsafe {
        rig.gl().clear_depth(0.0);
        rig.gl().enable(DEPTH_TEST);
        rig.gl().depth_func(GREATER);
    }
    rig.shim.clear(COLOR_BUFFER_BIT | DEPTH_BUFFER_BIT);
    rig
}

fn link(rig: &Rig, fragment: &str) -> Program {
    rig.shim.program(&[Source::wgsl(format!("{VERTEX}{fragment}"))]).unwrap()
}

fn draw(rig: &Rig, program: &Program, instances: std::ops::Range<u32>) {
    rig.shim.use_program(program);
    let draw = Draw::arrays(TRIANGLES, 0..3).instances(instances);
    state::assert_kept(rig, "drawing", || unsafe { rig.shim.draw(program, &draw) }).unwrap();
}

#[track_caller]
fn assert_near(rig: &Rig, got: &[f32], native: &[f32]) {
    for (got, native) in got.iter().zip(native) {
        assert!(*native > 0.0 && (got / native - 1.0).abs() < 1e-4, "{}: {got:e}, not {native:e}", rig.name);
    }
}

#[test]
fn the_depths_are_those_of_clip_control() {
    let states: [fn(&Context); 4] = [
        |_| {},
        |gl| unsafe { gl.depth_range(0.0, 0.25) },
        |gl| unsafe { gl.depth_range(0.75, 0.25) },
        |gl| unsafe {
            gl.enable(POLYGON_OFFSET_FILL);
            gl.polygon_offset(2.0, 4.0);
        },
    ];
    for set in states {
        let depths = |context| {
            let rig = open(context, RGBA8, DEPTH_COMPONENT32F, 0);
            set(rig.gl());
            draw(&rig, &link(&rig, SHADE), 0..2);
            (rig.read::<f32>(DEPTH_COMPONENT, FLOAT), rig)
        };
        let native = depths("gl4.5").0;
        for context in POLYFILLED {
            let (got, rig) = depths(context);
            assert!(rig.shim.polyfills_used().contains(Polyfill::ShaderDepth));
            assert_near(&rig, &got, &native);
        }
    }
}

#[test]
fn a_pass_with_no_fragment_shader_leaves_the_same_depths() {
    for context in POLYFILLED {
        let rig = open(context, RGBA8, DEPTH_COMPONENT32F, 0);
        draw(&rig, &link(&rig, ""), 0..3);
        unsafe { rig.gl().depth_func(EQUAL) };
        draw(&rig, &link(&rig, SHADE), 0..5);
        rig.assert_all([102; 4]);
    }
}

#[test]
fn a_shader_reads_the_precise_depth_whatever_the_buffer() {
    let reader = "fn depth(at: vec4f) -> f32 { return at.z; }
        @fragment fn fragment(in: Vertex) -> @location(0) vec4f { return vec4f(depth(in.position)); }";
    let read = |context| {
        let rig = open(context, RGBA32F, DEPTH_COMPONENT24, 0);
        draw(&rig, &link(&rig, reader), 0..1);
        let has_varying =
            |fragment: &str| link(&rig, fragment).translation().shaders[0].text.contains("glfit_clip_depth");
        assert_eq!(
            [has_varying(reader), has_varying(&reader.replace("at.z", "at.x"))],
            [context != "gl4.5", false]
        );
        (rig.read::<[f32; 4]>(RGBA, FLOAT).concat(), rig)
    };
    let native = read("gl4.5").0;
    for context in POLYFILLED {
        let (got, rig) = read(context);
        assert_near(&rig, &got, &native);
    }
}

#[test]
fn each_sample_has_its_own_depth_or_the_draw_is_refused() {
    for context in ["gl4.5", "gl4.5 clip-control", "gles3.2-bare"] {
        let rig = open(context, RGBA8, DEPTH_COMPONENT32F, 4);
        draw(&rig, &link(&rig, SHADE), 0..3);
        resolve(&rig);
        rig.assert_all([102; 4]);
    }
    let rig = open("gles3.0-bare", RGBA8, DEPTH_COMPONENT32F, 4);
    assert_refused(&rig, &link(&rig, SHADE), triangle(), "needs clip control or sample shading");
    let rig = open("gles3.0-bare shader-depth", RGBA8, DEPTH_COMPONENT32F, 4);
    draw(&rig, &link(&rig, SHADE), 0..1);
    assert!(!rig.shim.polyfills_used().contains(Polyfill::ShaderDepth));
}
