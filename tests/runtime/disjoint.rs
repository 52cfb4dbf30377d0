//! Large draws, whose triangles go in batches that don't overlap, against the native features.

use crate::common::scene::{buffer, vertex_array};
use crate::refusals::assert_refused;
use crate::rig::{Image, Rig, SIZE};
use crate::state;
use glfit::{BlendFactors, Draw, IndexType, Options, Polyfill, Program};
use glow::*;

const VERTEX: &str = "#version 300 es
    layout(location = 0) in vec4 corner;
    layout(location = 1) in vec2 shift;
    flat out int number;
    void main() { gl_Position = corner + vec4(shift * corner.w, 0, 0); number = gl_VertexID + 31 * gl_InstanceID; }";
/// A hash of every triangle that has covered the pixel, in their order.
const HASH: &str = "#version 300 es
    #extension GL_EXT_shader_framebuffer_fetch : require
    precision highp float; precision highp int;
    flat in int number; inout vec4 colour;
    void main() { colour = vec4((ivec4(255.0 * colour + 0.5) * ivec4(3, 5, 7, 9) + number) % 256) / 255.0; }";
const BLEND_SOURCES: &str = "#version 330
    flat in int number;
    layout(location = 0, index = 0) out vec4 ink;
    layout(location = 0, index = 1) out vec4 cover;
    void main() { ink = vec4(number * ivec4(37, 59, 101, 1) % 256) / 255.0; cover = vec4(0.75); }";

const VERTICES: u32 = 900;

/// Feeds the vertex shader with a walk of small steps, in perspective, and now and then behind the eye.
fn feed(rig: &Rig) {
    let mut rng = fastrand::Rng::with_seed(7);
    // Whole sixteenths of a pixel, so that many edges pass through the centres of pixels.
    let mut step = |most: i32| (2 * rng.i32(-most..=most)) as f32 / (16 * SIZE) as f32;
    let mut centre = [0.0; 2];
    let corners = (0..VERTICES + 8).map(|number| {
        if number % 6 == 0 {
            centre = [step(200), step(200)];
        }
        let w = if number % 250 == 249 { -1.0 } else { [1.0, 2.0, 0.5][number as usize % 5 % 3] };
        [(centre[0] + step(32)) * w, (centre[1] + step(32)) * w, 0.0, w]
    });
    let corners = Vec::from_iter(corners);
    let shifts =
        Vec::from_iter((0..200).map(|number| if number == 0 { [0.0; 2] } else { [step(190), step(190)] }));
    let indices = Vec::from_iter((0..VERTICES as u16).map(|number| (number + 300) % VERTICES as u16));
    let gl = rig.gl();
    vertex_array(&rig.shim).unwrap();
    buffer(&rig.shim, ELEMENT_ARRAY_BUFFER, &indices).unwrap();
    for (location, size, data) in [(0, 4, corners.as_flattened()), (1, 2, shifts.as_flattened())] {
        buffer(&rig.shim, ARRAY_BUFFER, data).unwrap();
        unsafe {
            gl.vertex_attrib_pointer_f32(location, size, FLOAT, false, 0, 0);
            gl.vertex_attrib_divisor(location, location);
            gl.enable_vertex_attrib_array(location);
        }
    }
}

fn many() -> Draw<'static> {
    Draw::arrays(TRIANGLES, 0..VERTICES)
}

fn quads() -> Draw<'static> {
    Draw::arrays(TRIANGLE_STRIP, 6..10).instances(3..150)
}

/// A draw, the state for it, and whether it can go in batches.
type Case = (Draw<'static>, fn(&Rig), bool);

fn cases() -> [Case; 8] {
    [
        (many(), |_| (), true),
        (Draw::indexed(TRIANGLES, IndexType::U16, 3..VERTICES).base_vertex(6), |_| (), true),
        (Draw::arrays(TRIANGLE_STRIP, 2..300), |_| (), true),
        (many().instances(1..3), |_| (), true),
        (quads(), |_| (), true),
        (many(), |rig| unsafe { rig.gl().viewport(6, -6, SIZE / 2, 2 * SIZE) }, true),
        (quads(), |rig| unsafe { rig.gl().vertex_attrib_divisor(1, 2) }, false),
        // Points have no size that can be known.
        (Draw::arrays(POINTS, 0..300), |rig| unsafe { rig.gl().viewport(-99, -99, 1, 1) }, false),
    ]
}

/// The picture that `case` makes in a target with so many `samples`.
fn render(rig: &Rig, program: &Program, (draw, prepare, _): &Case, samples: i32) -> Vec<[u8; 4]> {
    let (gl, resolved) =
        (rig.gl(), rig.framebuffer(&[(COLOR_ATTACHMENT0, Image::Texture(rig.texture(RGBA8)))]));
    if samples > 0 {
        rig.framebuffer(&[(COLOR_ATTACHMENT0, rig.renderbuffer(RGBA8, samples))]);
    }
    rig.shim.clear(COLOR_BUFFER_BIT);
    feed(rig);
    prepare(rig);
    rig.shim.use_program(program);
    unsafe {
        state::assert_kept(rig, "drawing", || rig.shim.draw(program, draw)).unwrap();
        if samples > 0 {
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(resolved));
            gl.blit_framebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, COLOR_BUFFER_BIT, NEAREST);
            gl.bind_framebuffer(FRAMEBUFFER, Some(resolved));
        }
    }
    rig.read(RGBA, UNSIGNED_BYTE)
}

/// Compares each of `contexts` with the native pictures. Blending in two passes rounds twice.
fn compare(fragment: &str, contexts: &[&str], cases: &[Case], samples: i32) {
    let pictures = |name: &str| {
        let rig = Rig::open(name);
        if fragment == BLEND_SOURCES {
            rig.shim.blend_func(BlendFactors::new(SRC1_COLOR, ONE_MINUS_SRC1_COLOR)).unwrap();
            unsafe { rig.gl().enable(BLEND) };
        }
        let program = rig.program(VERTEX, fragment);
        let is_batched = || rig.shim.polyfills_used().contains(Polyfill::DisjointBatches);
        Vec::from_iter(cases.iter().map(|case| (render(&rig, &program, case, samples), is_batched())))
    };
    let (natives, tolerance) = (pictures("gl4.5"), if fragment == HASH { 0 } else { 2 });
    assert!(natives[0].0.iter().filter(|pixel| **pixel != [0; 4]).count() > 300);
    for name in contexts {
        for (number, (picture, is_batched)) in pictures(name).into_iter().enumerate() {
            assert_eq!(is_batched, cases[number].2, "{name}, case {number}");
            let levels = std::iter::zip(picture.as_flattened(), natives[number].0.as_flattened());
            let wrong = levels.filter(|(got, native)| got.abs_diff(**native) > tolerance).count();
            assert_eq!(wrong, 0, "{name}, case {number}");
        }
    }
}

const NO_FETCH: [&str; 3] = [
    "gl4.5 framebuffer-fetch",
    "gl4.5 framebuffer-fetch fetch-barrier",
    "gl4.5 framebuffer-fetch fetch-barrier sampled-target",
];

#[test]
fn fetch_sees_every_earlier_triangle() {
    compare(HASH, &[NO_FETCH[0], NO_FETCH[1], NO_FETCH[2], "gles3.0-bare"], &cases(), 0);
}

#[test]
fn two_passes_blend_in_order() {
    compare(BLEND_SOURCES, &["gles3.0-bare"], &cases(), 0);
    compare(BLEND_SOURCES, &["gl4.5 dual-source ext-fetch"], &cases()[..1], 4);
}

#[test]
fn a_copy_follows_the_clip_origin() {
    let flip: fn(&Rig) = |rig| unsafe {
        let set: unsafe extern "system" fn(u32, u32) = std::mem::transmute(rig.loader()(c"glClipControl"));
        set(UPPER_LEFT, ZERO_TO_ONE);
    };
    let few = Draw::arrays(TRIANGLES, 0..60);
    compare(HASH, &NO_FETCH[2..], &[(many(), flip, true), (few, flip, true)], 0);
}

#[test]
fn a_triangle_that_may_overlap_itself_is_refused() {
    let rig = Rig::with_target(NO_FETCH[0], 0);
    let program = rig.program(VERTEX, HASH);
    feed(&rig);
    unsafe { rig.gl().polygon_mode(FRONT_AND_BACK, LINE) };
    assert_refused(&rig, &program, many(), "may overlap itself");
    unsafe { rig.shim.draw(&program, &many().no_overlap()) }.unwrap();
}

#[test]
fn nothing_that_would_show_the_capture_is_batched() {
    let rig = Rig::with_target("gl4.5 framebuffer-fetch fetch-barrier", 0);
    let is_allowed = |vertex: &str, fragment: &str, options: &Options| {
        rig.program_with(vertex, fragment, options).plan().fallbacks.contains(&Polyfill::DisjointBatches)
    };
    let (vertex, plain) = (VERTEX.replace("300 es", "450"), Options::default());
    let hash = HASH.replace("300 es", "450");
    assert!(is_allowed(&vertex, &hash, &plain));
    assert!(!is_allowed(&vertex, &hash.replace("+ number", "+ gl_PrimitiveID"), &plain));
    assert!(!is_allowed(
        &vertex,
        &hash,
        &plain.clone().with(|it| it.feedback_varyings = vec!["number".into()])
    ));
    assert!(!is_allowed(&vertex.replace("flat out", "layout(xfb_offset = 0) flat out"), &hash, &plain));
    let counting =
        vertex.replace("void main() {", "buffer Count { int count; }; void main() { atomicAdd(count, 1);");
    assert!(!is_allowed(&counting, &hash, &plain));

    let (gl, program) = (rig.gl(), rig.program(VERTEX, HASH));
    feed(&rig);
    for (target, expected) in [(PRIMITIVES_GENERATED, 20), (TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, 0)] {
        unsafe {
            let query = gl.create_query().unwrap();
            gl.begin_query(target, query);
            rig.shim.draw(&program, &Draw::arrays(TRIANGLES, 0..60)).unwrap();
            gl.end_query(target);
            assert_eq!(gl.get_query_parameter_u32(query, QUERY_RESULT), expected);
        }
    }
}
