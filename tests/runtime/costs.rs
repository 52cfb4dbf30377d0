//! What a draw may cost: no query when it is native, and no allocation once it is warm.

use crate::allocations::ALLOCATIONS;
use crate::refusals::{FETCH, TWO_SOURCES, blend, triangle};
use crate::rig::{COVER, Rig};
use crate::scenario::{Scenario, Scope};
use glfit::state::{AppState, Driver, VertexStream};
use glfit::{Draw, DrawCommand, ViewAttachment};
use glow::*;
use std::cell::Cell;

thread_local! {
    static ADVICE: Cell<u32> = const { Cell::new(0) };
}

/// Counts the warnings that each thread logs about overlap.
struct Counter;

impl log::Log for Counter {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        ADVICE.set(ADVICE.get() + u32::from(record.args().to_string().contains("Draw::no_overlap")));
    }

    fn flush(&self) {}
}

struct Unasked;

unsafe impl AppState for Unasked {
    fn integers(&self, _: &Driver, name: u32) -> [i32; 4] {
        panic!("asked for {name:#x}")
    }

    fn enabled(&self, _: &Driver, name: u32) -> bool {
        panic!("asked for {name:#x}")
    }

    fn draw_framebuffer(&self, _: &Driver) -> Option<Framebuffer> {
        panic!("asked for the framebuffer")
    }

    fn vertex_stream(&self, _: &Driver, location: u32) -> Option<VertexStream> {
        panic!("asked for attribute {location}")
    }
}

#[test]
fn a_native_draw_asks_for_no_state() {
    let rig = Rig::with_target("gl4.5", 0);
    let program = blend(&rig, ONE);
    rig.shim.use_program(&program);
    let commands = [DrawCommand::new(0..3)];
    for draw in [triangle().instances(3..4), Draw::multi(TRIANGLES, None, &commands)] {
        unsafe { rig.shim.draw_with(&program, &draw, &Unasked) }.unwrap();
        assert!(rig.shim.polyfills_used().is_empty());
    }
    rig.assert_all([96, 0, 191, 191]);
}

#[test]
fn a_warm_draw_allocates_nothing() {
    let rig = Rig::open("gles3.0-bare");
    let defines =
        ["VIEWS 2", "DUAL_SOURCE", "COLOUR_FETCH", "DEPTH_STENCIL_FETCH"].map(|it| format!("#define {it}\n"));
    let source = |body| format!("#version 300 es\n{}{body}", defines.concat());
    let program = rig.program(
        &source(include_str!("shaders/differential.vert")),
        &source(include_str!("shaders/differential.frag")),
    );
    let attachments = [(COLOR_ATTACHMENT0, RGBA8), (DEPTH_STENCIL_ATTACHMENT, DEPTH24_STENCIL8)]
        .map(|(point, format)| ViewAttachment::new(point, rig.array_texture(format, 2)));
    let (gl, target) = (rig.gl(), rig.shim.multiview_target(2, &attachments).unwrap());
    // A driver gives out names in order, so the next ones show whether objects have been made.
    let next_names = || unsafe {
        let (texture, buffer, framebuffer) =
            (gl.create_texture(), gl.create_buffer(), gl.create_framebuffer());
        [texture.unwrap().0, buffer.unwrap().0, framebuffer.unwrap().0].map(u32::from)
    };
    unsafe { gl.bind_framebuffer(FRAMEBUFFER, Some(target.framebuffer())) };
    for seed in 0..6 {
        let scenario = Scenario::new(seed, Scope { second_source: true, modern: true });
        scenario.set_up(&rig);
        scenario.draw(&rig, &program, &[]).unwrap();
        let before = (next_names().map(|name| name + 1), ALLOCATIONS.get());
        scenario.draw(&rig, &program, &[]).unwrap();
        assert_eq!((next_names(), ALLOCATIONS.get()), before, "{scenario:?}");
    }
}

#[test]
fn a_much_split_draw_is_advised_on_once() {
    log::set_logger(&Counter).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
    let rig = Rig::with_target("gles3.0-bare", 0);
    unsafe { rig.gl().viewport(0, 0, 1, 1) };
    // With blending off, the second source needs no splitting.
    rig.cover(&rig.program(COVER, TWO_SOURCES), 1001).unwrap();
    let program = rig.program(COVER, FETCH);
    unsafe { rig.shim.draw(&program, &Draw::arrays(TRIANGLES, 0..3003).no_overlap()) }.unwrap();
    for (triangles, advice) in [(1000, 0), (1001, 1), (1001, 1)] {
        rig.cover(&program, triangles).unwrap();
        assert_eq!(ADVICE.get(), advice);
    }
}
