//! A geometry shader that makes a quad of each point: polyfilled, against the driver's own stage.

use super::draw::{compare, marked};
use crate::measure::{Clock, Goal, Unit, alternate, peak_rise, report, report_in};
use crate::scene::{Layout, Scene};
use anyhow::{Result, ensure};
use glfit::{Draw, Feature, Program, Source, Stage};
use glow::HasContext;

const VERTEX: &str = "#version 330
    layout(location = 0) in vec4 centre;
    out vec4 given;
    void main() { gl_Position = centre; given = vec4(fract(centre.xy * 9.0), 0.5, 0.5); }";
const GEOMETRY: &str = "#version 330
    layout(points) in;
    layout(triangle_strip, max_vertices = 4) out;
    in vec4 given[];
    out vec4 tint;
    out vec2 spot;
    void main() {
        for (int i = 0; i < 4; i++) {
            spot = vec2(i & 1, i >> 1);
            gl_Position = gl_in[0].gl_Position + vec4(spot / 32.0, 0, 0);
            tint = given[0];
            EmitVertex();
        }
        EndPrimitive();
    }";
const FRAGMENT: &str = "#version 330
    in vec4 tint;
    in vec2 spot;
    out vec4 colour;
    void main() { colour = tint * (1.0 - 0.5 * spot.x * spot.y); }";

const POINTS: u32 = 10_000;
const MOST_BYTES: f64 = (24 << 20) as f64;

struct Side {
    scene: Scene,
    program: Program,
}

impl Side {
    fn open(without: &[&str]) -> Result<Self> {
        let scene = Scene::open(without)?;
        scene.triangles(100 * POINTS / 3 + 1, Layout::Scattered);
        let sources =
            [Source::vertex(VERTEX), Source::glsl(Stage::Geometry, GEOMETRY), Source::fragment(FRAGMENT)];
        let program = scene.shim.program(&sources)?;
        ensure!(
            program.plan().polyfills(Feature::Geometry) != without.is_empty(),
            "the wrong rung was taken"
        );
        Ok(Self { scene, program })
    }

    fn time(&self, points: u32) -> f64 {
        let draw = Draw::arrays(glow::POINTS, 0..points);
        // SAFETY: the array has these vertices.
        self.scene.time(Clock::Process, || unsafe { self.scene.shim.draw(&self.program, &draw) }.unwrap())
    }

    /// How far the process's resident memory rises during a draw. Every triangle is culled, since a software rasteriser
    /// would keep them.
    fn memory(self, points: u32) -> Result<f64> {
        // SAFETY: the context is current.
        unsafe {
            self.scene.gl().enable(glow::CULL_FACE);
            self.scene.gl().cull_face(glow::FRONT_AND_BACK);
        }
        self.time(1);
        peak_rise(|| self.time(points))
    }
}

pub fn points_to_quads() -> Result<()> {
    let native = Side::open(&[])?;
    for (how, without) in
        [("", &["geometry"][..]), (", no buffer textures", &["geometry", "texture-buffers"])]
    {
        let ours = Side::open(without)?;
        compare([&ours, &native].map(|side| (side.time(POINTS), side.scene.picture()).1))?;
        let measure = marked(&ours.scene, &format!("Geometry shader, 10,000 points to quads{how}"));
        report(
            &measure,
            "native",
            &alternate(51, || ours.time(POINTS), || native.time(POINTS)),
            Goal::AtMost(3.0),
        );
        let memory = [Side::open(without)?.memory(100 * POINTS)?, MOST_BYTES];
        let measure = marked(&ours.scene, "… its memory for 1,000,000 points");
        report_in(Unit::Bytes, &measure, "the documented bound", &[memory], Goal::AtMost(1.0));
    }
    Ok(())
}
