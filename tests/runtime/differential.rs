//! Draws the same seeded scenarios natively and on each rung, and compares colour, depth, stencil, the
//! samples counted and the GL state. `GLFIT_SEEDS=5000` tries more of them.

use crate::rig::{Image, Rig};
use crate::scenario::{Scenario, Scope};
use crate::state;
use glfit::caps::PolyfillSet;
use glfit::{Feature, Options, Polyfill, Program, Rung, Source, ViewAttachment};
use glow::*;

/// The layers of a multiview scenario's textures, and the first of its views among them.
const LAYERS: u32 = 5;
const BASE_LAYER: u32 = 1;

/// What the shaders use.
#[derive(Clone, Copy)]
struct Subject {
    version: &'static str,
    defines: &'static [&'static str],
    views: u32,
}

impl Subject {
    fn link(self, rig: &Rig, views: u32) -> Program {
        if self.version == "wgsl" {
            let each_vertex = f64::from(self.defines.contains(&"EACH_VERTEX"));
            let options =
                Options::default().with(|it| it.overrides = [("each_vertex".into(), each_vertex)].into());
            let source = Source::wgsl(include_str!("shaders/differential.wgsl"));
            return rig.shim.program_with(&[source], &options).unwrap();
        }
        let defines: String = self.defines.iter().map(|name| format!("#define {name}\n")).collect();
        let source = |body| format!("#version {}\n#define VIEWS {views}\n{defines}{body}", self.version);
        rig.program(
            &source(include_str!("shaders/differential.vert")),
            &source(include_str!("shaders/differential.frag")),
        )
    }

    fn scenarios(self) -> impl Iterator<Item = Scenario> {
        let seeds = std::env::var("GLFIT_SEEDS").map_or(24, |count| count.parse().unwrap());
        let has = |define| self.defines.contains(&define);
        let scope = Scope { second_source: has("DUAL_SOURCE"), modern: !has("LEGACY") };
        (0..seeds).map(move |seed| Scenario::new(seed, scope))
    }
}

/// What a scenario left in each layer.
#[derive(Default)]
struct Outcome {
    colours: Vec<[f32; 4]>,
    depths_and_stencils: Vec<u32>,
    samples: Option<u32>,
}

/// Draws `scenario`. A program for one view draws a multiview subject's views in turn, with no help.
fn render(rig: &Rig, program: &Program, subject: Subject, scenario: &Scenario) -> Outcome {
    let gl = rig.gl();
    let attach =
        |colour, depth| rig.framebuffer(&[(COLOR_ATTACHMENT0, colour), (DEPTH_STENCIL_ATTACHMENT, depth)]);
    let mut target = None;
    let layers: Vec<Framebuffer> = if subject.views > 1 {
        let [colour, depth] =
            [scenario.format, DEPTH24_STENCIL8].map(|format| rig.array_texture(format, LAYERS));
        let attachments = [(COLOR_ATTACHMENT0, colour), (DEPTH_STENCIL_ATTACHMENT, depth)]
            .map(|(point, texture)| ViewAttachment { point, texture, level: 0, base_layer: BASE_LAYER });
        target = program.plan().views.map(|views| rig.shim.multiview_target(views, &attachments).unwrap());
        (0..LAYERS).map(|layer| attach(Image::Layer(colour, layer), Image::Layer(depth, layer))).collect()
    } else if scenario.is_texture {
        vec![attach(
            Image::Texture(rig.texture(scenario.format)),
            Image::Texture(rig.texture(DEPTH24_STENCIL8)),
        )]
    } else {
        vec![attach(rig.renderbuffer(scenario.format, 0), rig.renderbuffer(DEPTH24_STENCIL8, 0))]
    };
    let drawn = match &target {
        Some(target) => &[target.framebuffer()],
        None if subject.views > 1 => &layers[BASE_LAYER as usize..][..subject.views as usize],
        None => &layers[..],
    };

    let mut outcome = Outcome::default();
    unsafe {
        scenario.set_up(rig);
        Scenario::unmask(rig);
        for (framebuffers, shade) in [(&layers[..], 0.75), (drawn, 0.375)] {
            gl.clear_color(shade, 0.5, 0.25, 0.625);
            gl.clear_depth(f64::from(shade));
            gl.clear_stencil((8.0 * shade) as i32);
            for framebuffer in framebuffers {
                gl.bind_framebuffer(FRAMEBUFFER, Some(*framebuffer));
                rig.shim.clear(COLOR_BUFFER_BIT | DEPTH_BUFFER_BIT | STENCIL_BUFFER_BIT);
            }
        }
        let index_bytes = scenario.set_up(rig);
        let query = (scenario.is_counted && !rig.shim.caps().glsl().es).then(|| gl.create_query().unwrap());
        query.inspect(|query| gl.begin_query(SAMPLES_PASSED, *query));
        rig.shim.use_program(program);
        for (view, framebuffer) in drawn.iter().enumerate() {
            gl.uniform_1_i32(rig.shim.uniform_location(program, "view").as_ref(), view as i32);
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(*framebuffer));
            if rig.shim.caps().has(Feature::FramebufferBlit) {
                gl.bind_framebuffer(READ_FRAMEBUFFER, None);
            }
            let drawn = state::assert_kept(rig, "drawing", || scenario.draw(rig, program, &index_bytes));
            drawn.unwrap_or_else(|error| panic!("{}: {error}\n{scenario:?}", rig.name));
        }
        outcome.samples = query.map(|query| {
            gl.end_query(SAMPLES_PASSED);
            gl.get_query_parameter_u32(query, QUERY_RESULT)
        });

        for framebuffer in layers {
            gl.bind_framebuffer(READ_FRAMEBUFFER, Some(framebuffer));
            outcome.depths_and_stencils.extend(rig.read::<u32>(DEPTH_STENCIL, UNSIGNED_INT_24_8));
            outcome.colours.extend(match scenario.format {
                RGBA32F | RGBA16F => rig.read(RGBA, FLOAT),
                _ => rig
                    .read::<[u8; 4]>(RGBA, UNSIGNED_BYTE)
                    .into_iter()
                    .map(|it| it.map(|c| f32::from(c) / 255.0))
                    .collect(),
            });
        }
    }
    target.into_iter().for_each(|target| rig.shim.delete_multiview_target(target));
    outcome
}

/// How far a colour may be from the native one, relative to it where it is above 1. Each layer of
/// overlap rounds once more or once less than the native blender does, and there may be a dozen.
fn tolerance(format: u32) -> f32 {
    match format {
        RGBA32F => 1e-4,
        RGBA16F => 4e-3,
        _ => 4.5 / 255.0,
    }
}

fn assert_same(rig: &Rig, scenario: &Scenario, native: &Outcome, outcome: &Outcome) {
    let fail =
        |what: String| panic!("{}: {what}, by {:?}\n{scenario:x?}", rig.name, rig.shim.polyfills_used());
    for (pixel, (native, got)) in native.colours.iter().zip(&outcome.colours).enumerate() {
        let scale = native.iter().fold(1.0, |most, channel| channel.abs().max(most));
        if !native.iter().zip(got).all(|(a, b)| (a - b).abs() <= tolerance(scenario.format) * scale) {
            fail(format!("pixel {pixel} is {got:?}, not {native:?}"));
        }
    }
    for (pixel, (native, got)) in
        native.depths_and_stencils.iter().zip(&outcome.depths_and_stencils).enumerate()
    {
        if native & 0xff != got & 0xff || (native >> 8).abs_diff(got >> 8) > 16 {
            fail(format!("depth and stencil {pixel} are {got:#x}, not {native:#x}"));
        }
    }
    if let Some((native, got)) = native.samples.zip(outcome.samples).filter(|(native, got)| native != got) {
        fail(format!("{got} samples passed, not {native}"));
    }
}

/// Compares each of `contexts` with `reference`, which must need no polyfill, and asserts that each
/// took the polyfills listed for it.
fn compare(subject: Subject, reference: &str, contexts: &[(&str, &[Polyfill])]) {
    let rig = Rig::open(reference);
    let program = subject.link(&rig, 1);
    let natives: Vec<Outcome> = subject.scenarios().map(|it| render(&rig, &program, subject, &it)).collect();
    let mut features =
        [Feature::DrawParameters, Feature::DualSource, Feature::FramebufferFetch, Feature::DepthStencilFetch]
            .into_iter();
    assert!(
        features.all(|it| !program.plan().polyfills(it)),
        "this test needs llvmpipe's features on {reference}"
    );
    let drew = |it: &&Outcome| it.colours.iter().filter(|pixel| !it.colours[..1].contains(pixel)).count() > 0;
    assert!(natives.iter().filter(drew).count() > natives.len() / 2, "most scenarios should draw something");

    for (name, expected) in contexts {
        let rig = Rig::open(name);
        let program = subject.link(&rig, subject.views);
        let mut used = PolyfillSet::default();
        for (scenario, native) in subject.scenarios().zip(&natives) {
            assert_same(&rig, &scenario, native, &render(&rig, &program, subject, &scenario));
            used.extend(rig.shim.polyfills_used().iter());
        }
        assert!(expected.iter().all(|it| used.contains(*it)), "{name} took {used:?}, not {expected:?}");
    }
}

use Polyfill::*;

#[test]
fn draw_parameters() {
    let pointers = &[DrawUniforms, DrawLoop, BaseVertexPointers, BaseInstancePointers];
    compare(
        Subject { version: "460 core", defines: &["DRAW_PARAMETERS"], views: 1 },
        "gl4.5",
        &[
            ("gl4.5 draw-parameters", &[DrawUniforms, DrawLoop]),
            ("gl4.5 base-vertex base-instance", pointers),
            ("gl4.5 multi-draw-indirect", &[DrawUniforms]),
            ("gl3.3-bare", &[DrawUniforms, DrawLoop, BaseInstancePointers]),
            ("gles3.2", &[DrawUniforms]),
            ("gles3.1-bare", pointers),
            ("gles3.0-bare", pointers),
        ],
    );
}

#[test]
fn dual_source() {
    compare(
        Subject { version: "330 core", defines: &["DUAL_SOURCE"], views: 1 },
        "gl4.5",
        &[
            ("gl4.5 dual-source", &[ExtFetch]),
            ("gl4.5 dual-source ext-fetch", &[TwoPass, FetchBarrier]),
            ("gl4.5 dual-source ext-fetch two-pass fetch-barrier", &[SampledTarget, DestinationCopy]),
            ("gl3.3-bare dual-source", &[TwoPass, DestinationCopy]),
            ("gles3.0-bare", &[TwoPass, DestinationCopy]),
            ("gles3.0-bare two-pass", &[DestinationCopy]),
        ],
    );
}

#[test]
fn colour_fetch() {
    compare(
        Subject { version: "300 es", defines: &["COLOUR_FETCH"], views: 1 },
        "gl4.5",
        &[
            ("gles3.2 framebuffer-fetch", &[FetchBarrier]),
            ("gl4.5 framebuffer-fetch fetch-barrier", &[SampledTarget, DestinationCopy]),
            ("gl3.3-bare", &[DestinationCopy]),
            ("gles3.0-bare", &[DestinationCopy]),
        ],
    );
}

#[test]
fn the_arm_extension_as_a_mock() {
    let (fetch, blend): (&[_], &[_]) = (&[ArmFetch, DestinationCopy], &[ArmFetch, TwoPass]);
    let subject = Subject { version: "300 es", defines: &["COLOUR_FETCH"], views: 1 };
    compare(subject, "gl4.5", &[("gles3.0-bare mock-arm", fetch)]);
    compare(Subject { views: 2, ..subject }, "gl4.5", &[("gles3.0-bare mock-arm", &[ArmFetch, PassPerView])]);
    compare(Subject { defines: &["DUAL_SOURCE"], ..subject }, "gl4.5", &[("gles3.0-bare mock-arm", blend)]);
    for defines in [&["LEGACY", "COLOUR_FETCH"], &["LEGACY", "DUAL_SOURCE"]] {
        compare(Subject { defines, ..subject }, "gl4.5", &[("gles2.0-bare mock-arm", &[ArmFetch])]);
    }
}

#[test]
fn flat_values_come_from_the_first_vertex() {
    let rotated: &[_] = &[RotatedIndices];
    for defines in [&["EACH_VERTEX"][..], &[]] {
        let subject = Subject { version: "wgsl", defines, views: 1 };
        compare(subject, "gl4.5", &[("gl4.5 provoking-vertex", rotated), ("gles3.0-bare", rotated)]);
    }
}

#[test]
fn depth_and_stencil_fetch() {
    let subject = Subject { version: "300 es", defines: &["DEPTH_STENCIL_FETCH"], views: 1 };
    let copy: &[_] = &[DepthStencilCopy];
    compare(
        subject,
        "gles3.2",
        &[("gles3.2 depth-stencil-fetch", copy), ("gl4.5", copy), ("gles3.0-bare", copy)],
    );
}

#[test]
fn the_oldest_contexts() {
    let (blend, fetch): (&[_], &[_]) = (&[TwoPass, DestinationCopy], &[DestinationCopy]);
    let subject = Subject { version: "300 es", defines: &["LEGACY", "DUAL_SOURCE"], views: 1 };
    compare(subject, "gl4.5", &[("gles2.0-bare", blend), ("gl2.1-bare", blend)]);
    let subject = Subject { defines: &["LEGACY", "COLOUR_FETCH"], ..subject };
    compare(subject, "gl4.5", &[("gles2.0-bare", fetch), ("gl2.1-bare", fetch)]);
}

#[test]
fn splitting_keeps_every_built_in_number() {
    compare(
        Subject {
            version: "460 core",
            defines: &["COLOUR_FETCH", "DRAW_PARAMETERS", "PRIMITIVE_ID"],
            views: 1,
        },
        "gl4.5",
        &[("gl4.5 framebuffer-fetch", &[FetchBarrier, DrawUniforms]), ("gles3.2-bare", &[DestinationCopy])],
    );
}

const MULTIVIEW: Subject = Subject { version: "460 core", defines: &["DRAW_PARAMETERS"], views: 3 };

#[test]
fn multiview() {
    compare(
        MULTIVIEW,
        "gl4.5",
        &[
            ("gl4.5 multiview", &[LayerInstancing]),
            ("gl3.3 multiview base-instance", &[LayerInstancing, BaseInstancePointers]),
            ("gl4.5 multiview layer-instancing", &[PassPerView]),
            ("gles3.0-bare", &[PassPerView]),
        ],
    );
}

/// llvmpipe doesn't list `NV_viewport_array2`, but has the part of it that the rung needs. Mesa reads the variable
/// that makes it list more only once, so the test runs again in a process of its own.
#[test]
fn layer_instancing_on_es() {
    const OVERRIDE: (&str, &str) = ("MESA_EXTENSION_OVERRIDE", "+GL_NV_viewport_array2");
    if std::env::var(OVERRIDE.0).is_ok_and(|it| it == OVERRIDE.1) {
        let rung: &[_] = &[LayerInstancing];
        return compare(
            MULTIVIEW,
            "gl4.5",
            &[("gles3.2 multiview", rung), ("gles3.1 multiview base-instance", rung)],
        );
    }
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    let output =
        again.args(["--exact", "differential::layer_instancing_on_es"]).envs([OVERRIDE]).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && text.contains("1 passed"), "{text}");
}

#[test]
#[ignore = "needs OVR_multiview2: scripts/with-mesa26 cargo test --test runtime -- --ignored"]
fn native_multiview() {
    let rung = Rig::open("gl4.5").shim.caps().rung(Feature::Multiview);
    assert!(rung.is_some_and(Rung::is_native), "{rung:?}");
    compare(MULTIVIEW, "gl4.5", &[("gl4.5", &[]), ("gl4.5 draw-parameters", &[DrawUniforms])]);
    compare(
        Subject { version: "330 core", defines: &["DUAL_SOURCE"], views: 2 },
        "gl4.5",
        &[("gl4.5", &[]), ("gl4.5 dual-source ext-fetch fetch-barrier", &[PassPerView, TwoPass])],
    );
}

#[test]
fn the_polyfills_compose() {
    compare(
        Subject {
            version: "300 es",
            defines: &["DUAL_SOURCE", "COLOUR_FETCH", "DEPTH_STENCIL_FETCH"],
            views: 2,
        },
        "gles3.2",
        &[
            ("gl4.5 multiview dual-source", &[ExtFetch, DepthStencilCopy, PassPerView]),
            ("gles3.0-bare", &[DestinationCopy, DepthStencilCopy, PassPerView]),
        ],
    );
}
