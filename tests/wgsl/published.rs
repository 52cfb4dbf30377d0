//! The unmodified WGSL of published crates, which cargo downloads but doesn't build.

use crate::gpu::{Binding, Gpu, Job};
use glfit::{Draw, Options, Source, Stage};
use glow::HasContext;
use std::path::PathBuf;
use std::process::Command;

const CONTEXTS: [&str; 4] = ["gl4.5", "gl3.3-bare", "gles3.2", "gles3.0-bare"];

const EGUI: (&str, &str) = ("egui-wgpu", "0.38.1");
const GLYPHON: (&str, &str) = ("glyphon", "0.12.0");
const PIXELS: (&str, &str) = ("pixels", "0.17.2");
const ICED: (&str, &str) = ("iced_wgpu", "0.14.0");

/// The crate's folder in cargo's cache. `cargo info` unpacks one crate without its dependencies.
fn folder((name, version): (&str, &str)) -> PathBuf {
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
    let registries =
        home.or_else(|| Some(std::env::home_dir()?.join(".cargo"))).unwrap().join("registry/src");
    let find = || {
        let mut folders = std::fs::read_dir(&registries)
            .ok()?
            .flatten()
            .map(|r| r.path().join(format!("{name}-{version}")));
        folders.find(|folder| folder.join(".cargo-ok").exists())
    };
    find().unwrap_or_else(|| {
        let arguments = ["info", "--registry", "crates-io", &format!("{name}@{version}")];
        let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
        find()
            .unwrap_or_else(|| panic!("cargo can't get {name}: {}", String::from_utf8_lossy(&output.stderr)))
    })
}

/// A module, joined from files as the crate joins them.
fn module(package: (&str, &str), under: &str, files: &[&str]) -> Source<'static> {
    let folder = folder(package).join(under);
    let parts: Vec<_> = files
        .iter()
        .map(|file| std::fs::read_to_string(folder.join(format!("{file}.wgsl"))).unwrap())
        .collect();
    Source::wgsl(parts.join("\n")).named(format!("{} {}", package.0, files.join("+")))
}

fn with_fragment(name: &str) -> Options {
    Options::default().with(|it| it.entry_points = vec![(Stage::Fragment, name.to_owned())])
}

#[test]
fn every_pipeline_links() {
    let iced = |files| module(ICED, "src/shader", files);
    let modules = [
        module(EGUI, "src", &["egui"]),
        module(EGUI, "src", &["clear"]),
        module(EGUI, "src", &["texture_copy"]),
        module(GLYPHON, "src", &["shader"]),
        module(PIXELS, "shaders", &["scale"]),
        module(PIXELS, "shaders", &["scale_fill"]),
        iced(&["blit"]),
        iced(&["vertex", "image"]),
        iced(&["color", "quad", "vertex", "quad/solid"]),
        iced(&["quad", "vertex", "quad/gradient", "color", "color/linear_rgb"]),
        iced(&["triangle", "triangle/solid", "color"]),
        iced(&["triangle", "triangle/gradient", "color", "color/linear_rgb"]),
    ];
    for context in CONTEXTS {
        let (gpu, mut linked) = (Gpu::open(context), 0);
        for source in &modules {
            for (_, name) in
                glfit::entry_points(source).unwrap().iter().filter(|(stage, _)| *stage == Stage::Fragment)
            {
                let program = gpu.shim.program_with(std::slice::from_ref(source), &with_fragment(name));
                program.unwrap_or_else(|errors| panic!("{} on {context}:\n{errors}", source.name));
                linked += 1;
            }
        }
        assert_eq!(linked, 13);
    }
}

/// An attribute's location, its number of floats or 0 for a `u32`, and its first word in a vertex.
type Attribute = (u32, i32, i32);

/// Draws on 8×8 pixels of transparent black, and checks each against `expected(x, y)` from the top
/// left. The target is a texture, and then a window, whose rows GL keeps from the bottom up.
fn draws(
    job: &Job,
    vertices: &[u32],
    stride: i32,
    attributes: &[Attribute],
    expected: impl Fn(usize, usize) -> [u8; 4],
) {
    for (context, is_window) in CONTEXTS.into_iter().flat_map(|context| [(context, false), (context, true)]) {
        let gpu = Gpu::open(context);
        let (gl, program) = (gpu.shim.gl(), gpu.shim.program_with(&job.sources, &job.options).unwrap());
        let mut picture = [0; 8 * 8 * 4];
        gpu.target(glow::RGBA8, [8, 8]);
        gpu.bind(&program, job);
        gpu.buffer(glow::ARRAY_BUFFER, vertices);
        // SAFETY: the context is current, the attributes lie in the buffer, and `picture` holds the target.
        unsafe {
            gpu.shim
                .set_window(gl.get_parameter_framebuffer(glow::FRAMEBUFFER_BINDING).filter(|_| is_window), 8);
            for &(location, floats, word) in attributes {
                gl.enable_vertex_attrib_array(location);
                match floats {
                    0 => gl.vertex_attrib_pointer_i32(location, 1, glow::UNSIGNED_INT, stride * 4, word * 4),
                    _ => gl.vertex_attrib_pointer_f32(
                        location,
                        floats,
                        glow::FLOAT,
                        false,
                        stride * 4,
                        word * 4,
                    ),
                }
            }
            gl.clear(glow::COLOR_BUFFER_BIT);
            gpu.shim.draw(&program, &job.draw).unwrap();
            gl.read_pixels(
                0,
                0,
                8,
                8,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                glow::PixelPackData::Slice(Some(&mut picture)),
            );
        }
        for (index, pixel) in picture.as_chunks::<4>().0.iter().enumerate() {
            let (x, y) = (index % 8, if is_window { 7 - index / 8 } else { index / 8 });
            assert_eq!(*pixel, expected(x, y), "at ({x}, {y}) on {context}; window: {is_window}");
        }
    }
}

/// The rows of a 2×2 picture.
const TEXELS: [[[u8; 4]; 2]; 2] =
    [[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 255, 255], [255, 255, 255, 255]]];

fn with_picture(job: Job<'_>) -> Job<'_> {
    let texture = Binding::Colour(glow::TEXTURE_2D, [2, 2], vec![TEXELS.concat().concat()]);
    job.bind("r_tex_color", texture)
        .bind("r_tex_sampler", Binding::Sampler(glow::NEAREST, glow::CLAMP_TO_EDGE, 0))
}

#[test]
fn egui_draws_a_tinted_image_where_it_is_told() {
    // A quad from (1, 0) to (7, 4) in points, tinted by 1, 0.6, 0.2 and 0.8.
    let tint = [255, 153, 51, 204];
    let corner = |[u, v]: [f32; 2]| {
        [1.0 + 6.0 * u, 4.0 * v, u, v].map(f32::to_bits).into_iter().chain([u32::from_le_bytes(tint)])
    };
    let vertices: Vec<_> =
        [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].into_iter().flat_map(corner).collect();
    let job = Job {
        options: with_fragment("fs_main_gamma_framebuffer"),
        draw: Draw::arrays(glow::TRIANGLE_STRIP, 0..4),
        ..Job::of(vec![module(EGUI, "src", &["egui"])]).data([8f32.to_bits(), 8f32.to_bits(), 0, 0])
    };
    draws(&with_picture(job), &vertices, 5, &[(0, 2, 0), (1, 2, 2), (2, 0, 4)], |x, y| match (x, y) {
        (1..7, 0..4) => std::array::from_fn(|channel| TEXELS[y / 2][(x - 1) / 3][channel] & tint[channel]),
        _ => [0; 4],
    });
}

#[test]
fn pixels_scales_its_buffer_upright() {
    let identity = (0..20).map(|i| f32::from(i % 5 == 0).to_bits());
    let job = Job::of(vec![module(PIXELS, "shaders", &["scale"])]).data(identity);
    let vertices = [-1f32, -1.0, 3.0, -1.0, -1.0, 3.0].map(f32::to_bits);
    draws(&with_picture(job), &vertices, 2, &[(0, 2, 0)], |x, y| TEXELS[y / 4][x / 4]);
}
