//! Draws: native ones, and each polyfill against what it stands in for. Both sides must give one picture.

use crate::child;
use crate::measure::{Clock, Goal, alternate, pair, report};
use crate::scene::{Layout, SIZE, Scene, plain_program};
use anyhow::{Context as _, Result, ensure};
use glfit::caps::GpuVendor;
use glfit::state::Queried;
use glfit::{BlendFactors, Draw, DrawCommand, Feature, IndexType, Polyfill, ViewAttachment};
use glow::*;
use std::process::Command;

const VERTEX: &str = "#version 330
    layout(location = 0) in vec4 corner;
    out vec4 tint;
    void main() { gl_Position = corner; tint = vec4(fract(corner.xy * 9.0), 0.5, 0.5); }";
const FRAGMENT: &str = "#version 330
    in vec4 tint;
    out vec4 colour;
    void main() { colour = tint; }";
const TWO_SOURCES: &str = "#version 330
    in vec4 tint;
    layout(location = 0, index = 0) out vec4 ink;
    layout(location = 0, index = 1) out vec4 cover;
    void main() { ink = tint; cover = 0.5 + tint.yxzw * 0.5; }";
const FETCH: &str = "#version 330
    #extension GL_EXT_shader_framebuffer_fetch : require
    in vec4 tint;
    inout vec4 colour;
    void main() { colour = mix(colour.yzxw, tint, 0.5); }";

/// Marks a measure that was made on a software rasteriser, which says little about a GPU.
pub fn marked(scene: &Scene, measure: &str) -> String {
    let is_software = scene.shim.caps().driver().and_then(|driver| driver.gpu()) == Some(GpuVendor::Software);
    format!("{measure}{}", if is_software { " †" } else { "" })
}

/// Blending in two passes rounds twice for each of a pixel's layers.
pub fn compare([ours, theirs]: [Vec<u8>; 2]) -> Result<()> {
    ensure!(theirs.iter().any(|level| *level > 0), "nothing was drawn");
    ensure!(ours.iter().zip(&theirs).all(|(a, b)| a.abs_diff(*b) <= 3), "the two sides' pictures differ");
    Ok(())
}

pub fn native() -> Result<()> {
    const DRAWS: u32 = 2000;
    let scene = Scene::open(&[])?;
    scene.triangles(DRAWS, Layout::Apart);
    let program = scene.program([VERTEX, FRAGMENT])?;
    // SAFETY: the context is current, and this is its loader.
    let wrapped = unsafe {
        Context::from_loader_function_cstr(glfit::intercept::wrap(|name| scene.context.proc_address(name)))
    };
    let as_written = plain_program(&wrapped, [VERTEX, FRAGMENT]);
    let (shim, gl) = (&scene.shim, scene.gl());
    // A draw of no vertices leaves the driver almost nothing to do, and so shows what glfit adds.
    for (what, count, goal) in [("A native draw", 3, Goal::AtMost(1.03)), ("An empty draw", 0, Goal::None)] {
        let line = |door: &str, ours: &dyn Fn(u32), against: &str, theirs: &dyn Fn(u32)| {
            let time = |draw: &dyn Fn(u32)| {
                scene.time(Clock::Thread, || (0..3 * DRAWS).step_by(3).for_each(draw)) / f64::from(DRAWS)
            };
            let rounds = alternate(101, || time(ours), || time(theirs));
            report(&marked(&scene, &format!("{what} by {door}")), against, &rounds, goal);
        };
        let draw = |first| Draw::arrays(TRIANGLES, first..first + count);
        // SAFETY: the context is current, the program is in use, and the array has these vertices.
        unsafe {
            let raw = |first| gl.draw_arrays(TRIANGLES, first as i32, count as i32);
            wrapped.use_program(Some(as_written));
            let by_loader = |first| wrapped.draw_arrays(TRIANGLES, first as i32, count as i32);
            line("wrapped loader", &by_loader, "`glDrawArrays`", &raw);
            shim.use_program(&program);
            let in_use = |first| shim.draw_with(&program, &draw(first), &Queried).unwrap();
            line("`Shim::draw_with`", &in_use, "`glDrawArrays`", &raw);
            let use_and_draw = |first| {
                gl.use_program(Some(program.raw()));
                raw(first);
            };
            let whole = |first| shim.draw(&program, &draw(first)).unwrap();
            line("`Shim::draw`", &whole, "`glUseProgram`, `glDrawArrays`", &use_and_draw);
        }
    }
    Ok(())
}

pub fn parameters() -> Result<()> {
    const DRAWS: u32 = 1000;
    let vertex = |head: &str, values: &str| {
        let main =
            format!("void main() {{ gl_Position = corner; tint = vec4(ivec2({values}) % 7, 1, 1) / 7.0; }}");
        format!("#version 450\n{head}\nlayout(location = 0) in vec4 corner; out vec4 tint;\n{main}")
    };
    let scene = Scene::open(&["draw-parameters"])?;
    let (gl, extension) = (scene.gl(), "#extension GL_ARB_shader_draw_parameters : require");
    scene.triangles(DRAWS, Layout::Apart);
    let program = scene.program([&vertex(extension, "gl_DrawIDARB, gl_BaseVertexARB"), FRAGMENT])?;
    let by_hand = plain_program(gl, [&vertex("uniform int draw, base;", "draw, base"), FRAGMENT]);
    let commands: Vec<_> =
        (0..DRAWS as i32).map(|number| DrawCommand::new(0..3).base_vertex(3 * number)).collect();
    // SAFETY: the context is current.
    let [draw, base] = unsafe {
        gl.bind_buffer(ELEMENT_ARRAY_BUFFER, gl.create_buffer().ok());
        gl.buffer_data_u8_slice(ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&[0_u16, 1, 2]), STATIC_DRAW);
        ["draw", "base"].map(|name| gl.get_uniform_location(by_hand, name))
    };
    let multi = Draw::multi(TRIANGLES, Some(IndexType::U16), &commands);
    // SAFETY: the buffers have these indices and vertices.
    let ours = || scene.time(Clock::Thread, || unsafe { scene.shim.draw(&program, &multi) }.unwrap());
    // SAFETY: the context is current, and the array has these vertices.
    let uniform_loop = || unsafe {
        gl.use_program(Some(by_hand));
        for (command, number) in commands.iter().zip(0..) {
            gl.uniform_1_i32(draw.as_ref(), number);
            gl.uniform_1_i32(base.as_ref(), command.base_vertex);
            gl.draw_elements_base_vertex(TRIANGLES, 3, UNSIGNED_SHORT, 0, command.base_vertex);
        }
    };
    let theirs = || scene.time(Clock::Thread, uniform_loop);
    compare([(ours(), scene.picture()).1, (theirs(), scene.picture()).1])?;
    let measure = marked(&scene, "Polyfilled draw parameters, 1,000 draws");
    report(&measure, "a hand-written uniform loop", &alternate(101, ours, theirs), Goal::AtMost(1.1));
    Ok(())
}

/// One draw on a polyfill, and the same on the native feature.
struct Duel<'a> {
    measure: String,
    polyfill: Polyfill,
    /// What to hide so that the polyfill is taken.
    without: &'a [&'a str],
    shaders: [&'a str; 2],
    triangles: u32,
    layout: Layout,
    rounds: usize,
    goal: Goal,
}

impl Duel<'_> {
    fn run(self, prepare: impl Fn(&Scene) -> Result<()>) -> Result<()> {
        let side = |without| -> Result<_> {
            let scene = Scene::open(without)?;
            scene.triangles(self.triangles, self.layout);
            prepare(&scene)?;
            Ok((scene.program(self.shaders)?, scene))
        };
        let (ours, theirs) = (side(self.without)?, side(&[])?);
        let draw = Draw::arrays(TRIANGLES, 0..3 * self.triangles);
        let draw = if matches!(self.layout, Layout::Apart) { draw.no_overlap() } else { draw };
        let time = |(program, scene): &(_, Scene)| {
            // SAFETY: the array has these vertices.
            scene.time(Clock::Process, || unsafe { scene.shim.draw(program, &draw) }.unwrap())
        };
        compare([&ours, &theirs].map(|side| (time(side), side.1.picture()).1))?;
        let used = [&ours, &theirs].map(|(_, scene)| scene.shim.polyfills_used());
        ensure!(used[0].contains(self.polyfill) && used[1].is_empty(), "the two sides took {used:?}");
        let rounds = alternate(self.rounds, || time(&ours), || time(&theirs));
        report(&marked(&ours.1, &self.measure), "native", &rounds, self.goal);
        Ok(())
    }
}

/// Measures on Mesa 26 if this driver has no multiview.
pub fn multiview() -> Result<()> {
    if Scene::open(&[])?.shim.caps().has(Feature::Multiview) {
        return multiview_here();
    }
    on_mesa_26("multiview")
}

fn on_mesa_26(row: &str) -> Result<()> {
    let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/with-mesa26"));
    let line = child::output(command.arg(child::this_program()).args(["child", row]))?;
    print!("{}", line.replace("| native |", "| native, both on Mesa 26 |"));
    Ok(())
}

pub fn multiview_here() -> Result<()> {
    let vertex = VERTEX
        .replace("330", "330\n#extension GL_OVR_multiview2 : require\nlayout(num_views = 2) in;")
        .replace("= corner;", "= corner + vec4(float(gl_ViewID_OVR) / 16.0, 0, 0, 0);");
    let duel = Duel {
        measure: "Multiview by instancing, 10,000 triangles".into(),
        polyfill: Polyfill::LayerInstancing,
        without: &["multiview"],
        shaders: [&vertex, FRAGMENT],
        triangles: 10_000,
        layout: Layout::Scattered,
        rounds: 41,
        goal: Goal::AtMost(1.15),
    };
    // SAFETY: the context is current.
    duel.run(|scene| unsafe {
        let gl = scene.gl();
        let texture = gl.create_texture().map_err(anyhow::Error::msg)?;
        gl.bind_texture(TEXTURE_2D_ARRAY, Some(texture));
        gl.tex_storage_3d(TEXTURE_2D_ARRAY, 1, RGBA8, SIZE, SIZE, 2);
        let target = scene.shim.multiview_target(2, &[ViewAttachment::new(COLOR_ATTACHMENT0, texture)])?;
        gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(target.framebuffer()));
        gl.bind_framebuffer(READ_FRAMEBUFFER, Some(target.views()[1]));
        Ok(())
    })
}

const NO_SECOND_SOURCE: &[&str] = &["dual-source", "framebuffer-fetch"];

fn blend(scene: &Scene) -> Result<()> {
    // SAFETY: the context is current.
    unsafe { scene.gl().enable(BLEND) };
    Ok(scene.shim.blend_func(BlendFactors::new(SRC1_COLOR, ONE_MINUS_SRC1_COLOR))?)
}

pub fn dual_source() -> Result<()> {
    dual_source_here()?;
    on_mesa_26("dual-source")
}

pub fn dual_source_here() -> Result<()> {
    let duel = Duel {
        measure: "Dual-source by `two-pass` with no overlap, 1,000 triangles".into(),
        polyfill: Polyfill::TwoPass,
        without: NO_SECOND_SOURCE,
        shaders: [VERTEX, TWO_SOURCES],
        triangles: 1000,
        layout: Layout::Apart,
        rounds: 101,
        goal: Goal::AtMost(2.2),
    };
    duel.run(blend)
}

pub fn dual_source_link() -> Result<()> {
    print!("{}", child::output(child::command("dual-source-link").envs(super::link::NO_DRIVER_CACHE))?);
    Ok(())
}

/// A draw links a variant for its blend function, so the time until the first is shown as well.
pub fn dual_source_link_here() -> Result<()> {
    // Mesa is slower to start on a later version, whose built-ins are more.
    for (polyfill, without, version) in [
        (Polyfill::TwoPass, NO_SECOND_SOURCE, "450"),
        (Polyfill::TwoPass, NO_SECOND_SOURCE, "330"),
        (Polyfill::ExtFetch, &NO_SECOND_SOURCE[..1], "330"),
    ] {
        let native = Scene::open(&[])?;
        native.triangles(1, Layout::Apart);
        blend(&native)?;
        let lesser = Scene::open(without)?;
        lesser.triangles(1, Layout::Apart);
        blend(&lesser)?;
        let (mut links, mut draws) = (Vec::new(), Vec::new());
        for round in 0..41 {
            // The driver also keeps shaders in memory, and must have seen neither before.
            let unique = format!("{round:02}{}{}", without.len(), &version[..1]);
            let (vertex, fragment) = (
                VERTEX.replace("9.0", &format!("9.{unique}")),
                TWO_SOURCES.replace("= 0.5", &format!("= 0.5{unique}")),
            );
            let [vertex, fragment] = [vertex, fragment].map(|text| text.replacen("330", version, 1));
            let (mut ours, mut theirs) = (None, None);
            let link = pair(
                round,
                || lesser.time(Clock::Process, || ours = lesser.program([&vertex, &fragment]).ok()),
                || {
                    native.time(Clock::Process, || {
                        theirs = Some(plain_program(native.gl(), [&vertex, &fragment]))
                    })
                },
            );
            let ours = ours.context("the program is refused")?;
            // SAFETY: each scene's context is current while it is timed, and has three vertices.
            let draw = unsafe {
                pair(
                    round,
                    || {
                        lesser.time(Clock::Process, || {
                            lesser.shim.draw(&ours, &Draw::arrays(TRIANGLES, 0..3)).unwrap()
                        })
                    },
                    || {
                        native.time(Clock::Process, || {
                            native.gl().use_program(theirs);
                            native.gl().draw_arrays(TRIANGLES, 0, 3);
                        })
                    },
                )
            };
            ensure!(lesser.shim.polyfills_used().contains(polyfill), "the draw didn't take `{polyfill}`");
            links.push(link);
            draws.push([link[0] + draw[0], link[1] + draw[1]]);
        }
        report(
            &format!("Cold link of a dual-source program in `#version {version}`, for `{polyfill}`"),
            "native, its cache off",
            &links,
            Goal::AtMost(1.5),
        );
        report("… until its first blended draw is done", "native, its cache off", &draws, Goal::None);
    }
    Ok(())
}

pub fn exact() -> Result<()> {
    let rungs: [(_, _, &[&str]); 3] = [
        (TWO_SOURCES, Polyfill::TwoPass, NO_SECOND_SOURCE),
        (FETCH, Polyfill::SampledTarget, &["framebuffer-fetch", "fetch-barrier"]),
        (FETCH, Polyfill::DestinationCopy, &["framebuffer-fetch", "fetch-barrier", "sampled-target"]),
    ];
    for (fragment, polyfill, without) in rungs {
        let blends = polyfill == Polyfill::TwoPass;
        for (triangles, count, rounds) in [(10, "10", 41), (1000, "1,000", 41), (10_000, "10,000", 21)] {
            let measure = format!(
                "{} by `{polyfill}`, exact, {count} triangles",
                if blends { "Dual-source" } else { "Fetch" }
            );
            let (shaders, layout) = ([VERTEX, fragment], Layout::Scattered);
            let duel =
                Duel { measure, polyfill, without, shaders, triangles, layout, rounds, goal: Goal::None };
            duel.run(|scene| if blends { blend(scene) } else { Ok(()) })?;
        }
    }
    Ok(())
}
