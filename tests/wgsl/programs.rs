//! Entry points, overrides, the interface between stages, and reflection.

use crate::gpu::Job;
use crate::{place, refusal, target, translate};
use glfit::reflection::Slot;
use glfit::{DiagnosticKind, Diagnostics, Options, Source, Stage, Translation};

const SEVERAL: &str = "@vertex fn corner() -> @builtin(position) vec4f { return vec4f(); }
@fragment fn red() -> @location(0) vec4f { return vec4f(0.125); }
@fragment fn blue() -> @location(0) vec4f { return vec4f(0.375); }
@compute @workgroup_size(2) fn work() {}";

fn choose(entry_points: &[(Stage, &str)]) -> Result<Translation, Diagnostics> {
    let entry_points = entry_points.iter().map(|&(stage, name)| (stage, name.to_owned())).collect();
    glfit::translate(
        &[Source::wgsl(SEVERAL)],
        &target("gl4.5"),
        &Options::default().with(|it| it.entry_points = entry_points),
    )
}

#[test]
fn entry_points_are_chosen_by_name() {
    let stages =
        |chosen| choose(chosen).unwrap().shaders.iter().map(|shader| shader.stage).collect::<Vec<_>>();
    assert_eq!(stages(&[(Stage::Fragment, "blue")]), [Stage::Vertex, Stage::Fragment]);
    assert_eq!(stages(&[(Stage::Vertex, "corner")]), [Stage::Vertex]);
    assert_eq!(stages(&[(Stage::Compute, "work")]), [Stage::Compute]);
    assert!(choose(&[(Stage::Fragment, "blue")]).unwrap().shaders[1].text.contains("0.375"));
    assert_eq!(glfit::entry_points(&Source::wgsl(SEVERAL)).unwrap()[2], (Stage::Fragment, "blue".to_owned()));
}

#[test]
fn an_unclear_choice_of_entry_points_is_refused() {
    let several = refusal(choose(&[]));
    assert_eq!((several.kind, place(&several)), (DiagnosticKind::Link, (3, "blue")));
    assert!(refusal(choose(&[(Stage::Vertex, "red")])).message.contains("no vertex entry point `red`"));
    assert!(
        refusal(choose(&[(Stage::Vertex, "corner"), (Stage::Compute, "work")])).message.contains("`work`")
    );
    assert!(refusal(translate("fn idle() {}", "gl4.5")).message.contains("no vertex, fragment or compute"));
    let mixed = [Source::wgsl(SEVERAL), Source::fragment("void main() {}")];
    assert_eq!(
        refusal(glfit::translate(&mixed, &target("gl4.5"), &Options::default())).kind,
        DiagnosticKind::Link
    );
}

const OVERRIDES: &str = "@id(7) override count: u32;
override scale = 2.5;
override on = false;
override twice = count * 2;
override unused: i32;
@fragment fn main() -> @location(0) vec4u { return vec4u(count, u32(scale * 2), u32(on), twice); }";

fn overriding(values: &[(&str, f64)]) -> Options {
    Options::default()
        .with(|it| it.overrides = values.iter().map(|&(key, value)| (key.to_owned(), value)).collect())
}

#[test]
fn overrides_go_by_name_or_id() {
    let job = |values| Job { options: overriding(values), ..Job::new(OVERRIDES) };
    job(&[("7", 3.0)]).draws(&[[3, 5, 0, 6]]);
    job(&[("count", 4.9), ("scale", 8.0), ("on", 1.0), ("twice", 1.0)]).draws(&[[4, 16, 1, 1]]);
}

#[test]
fn a_wrong_override_is_named() {
    let refuse =
        |values| refusal(glfit::translate(&[Source::wgsl(OVERRIDES)], &target("gl4.5"), &overriding(values)));
    for (values, words, line) in [
        (&[][..], "`count` (ID 7) has no default", 1),
        (&[("count", -1.0)], "can't hold the value -1.0", 1),
        (&[("count", 1.0), ("7", 2.0)], "one value by name and another by ID", 1),
        (&[("count", 1.0), ("scale", f64::NAN)], "`scale` can't hold", 2),
    ] {
        let error = refuse(values);
        assert!(error.message.contains(words), "{error}");
        assert_eq!(place(&error).0, line);
    }
    let unknown = refuse(&[("sacle", 1.0)]);
    assert!(unknown.message.contains("`sacle`") && unknown.notes[0].contains("`scale`"), "{unknown}");
}

#[test]
fn overrides_size_a_workgroup_and_its_memory() {
    let wgsl = "override width = 2u;
        var<workgroup> cells: array<u32, width * 2>;
        @group(0) @binding(0) var<storage, read_write> total: atomic<u32>;
        @compute @workgroup_size(width) fn main(@builtin(local_invocation_index) i: u32) {
            cells[i + width] = i; atomicAdd(&total, cells[i + width] + cells[i]);
        }";
    let job = Job { options: overriding(&[("width", 5.0)]), ..Job::new(wgsl) };
    assert_eq!(crate::gpu::Gpu::open("gl4.5").dispatch(&job)[0], 10);
}

fn linked(outputs: &str, inputs: &str, result: &str) -> Result<Translation, Diagnostics> {
    let wgsl = format!(
        "struct Out {{ @builtin(position) at: vec4f, {outputs} }}
        @vertex fn vs() -> Out {{ return Out(); }}
        @fragment fn fs(\n{inputs}) -> @location(0) vec4f {{ return vec4f({result}); }}"
    );
    translate(&wgsl, "gl3.3")
}

#[test]
fn varyings_must_match() {
    for (outputs, words) in [
        ("@location(1) a: f32", "isn't an output of `vs`"),
        ("@location(0) a: vec2f", "is `f32`, but `vs` writes `vec2<f32>`"),
        ("@location(0) @interpolate(linear) a: f32", "another `@interpolate`"),
    ] {
        let error = refusal(linked(outputs, "@location(0) shade: f32", "shade"));
        assert!(error.message.contains(words), "{error}");
        assert_eq!((error.kind, place(&error)), (DiagnosticKind::Link, (4, "shade")));
    }
}

#[test]
fn an_output_that_nothing_reads_needs_nothing_of_the_target() {
    let outputs = "@location(0) a: f32, @location(40) @interpolate(perspective, sample) b: f32";
    assert!(!linked(outputs, "@location(0) a: f32", "a").unwrap().shaders[0].text.contains("sample"));
}

#[test]
fn the_first_vertex_is_asked_for_only_when_it_shows() {
    let asks = |sampling: &str, result| {
        let port = format!("@location(0) @interpolate(flat{sampling}) a: f32");
        linked(&port, &port, result).unwrap().plan.first_vertex_flat
    };
    assert_eq!(
        [asks("", "a"), asks(", first", "a"), asks(", either", "a"), asks("", "1")],
        [true, true, false, false]
    );
}

const INTERFACE: &str = "struct Camera { turn: mat2x2f, zoom: f32 }
struct Push { tint: vec3f, @align(32) gain: f32 }
@group(3) @binding(9) var<uniform> camera: Camera;
@group(0) @binding(4) var<uniform> fog: vec4f;
@group(0) @binding(0) var<uniform> idle: vec4f;
var<immediate> push: Push;
struct Vertex { @location(2) spot: vec2f, @location(0) output: f32 }
struct Targets { @location(1) glow: vec4f }
@vertex fn vs(v: Vertex) -> @builtin(position) vec4f { return vec4f(camera.turn * v.spot, v.output, 1); }
@fragment fn fs() -> Targets { return Targets(fog * camera.zoom + vec4f(push.tint, push.gain)); }";

#[test]
fn resources_are_numbered_densely_in_order() {
    let reflection = translate(INTERFACE, "gles3.0").unwrap().reflection;
    let resources: Vec<_> =
        reflection.resources.iter().map(|r| (&*r.name, r.group, r.binding, &r.slots[..])).collect();
    assert_eq!(
        resources,
        [("fog", 0, 4, &[Slot::UniformBuffer(0)][..]), ("camera", 3, 9, &[Slot::UniformBuffer(1)])]
    );
    let immediates: Vec<_> = reflection.immediates.iter().map(|it| (it.offset, it.ty.rows)).collect();
    assert_eq!(immediates, [(0, 3), (32, 1)]);
}

#[test]
fn reflection_and_lookups_take_the_authors_names() {
    let gpu = crate::gpu::Gpu::open("gles3.0-bare");
    let program = gpu.shim.program(&[Source::wgsl(INTERFACE)]).unwrap();
    let reflection = program.reflection();
    let attributes: Vec<_> = reflection.attributes.iter().map(|a| (&*a.name, a.location)).collect();
    assert_eq!(attributes, [("spot", Some(2)), ("output", Some(0))]);
    assert_eq!(gpu.shim.attribute_location(&program, "spot"), Some(2));
    assert_eq!((&*reflection.outputs[0].name, reflection.outputs[0].location), ("glow", 1));
    let blocks: Vec<_> =
        reflection.blocks.iter().map(|block| (&*block.name, block.binding, block.size)).collect();
    assert_eq!(blocks, [("fog", Some(0), 16), ("camera", Some(1), 32)]);
    let members: Vec<_> =
        reflection.blocks[1].members.iter().map(|m| (&*m.name, m.offset, m.matrix_stride)).collect();
    assert_eq!(members, [("camera.turn", 0, 8), ("camera.zoom", 16, 0)]);
}

#[test]
fn a_byte_order_mark_and_other_line_ends_change_nothing() {
    // The rest of a translation is a copy of its source, for the variants.
    let result = |text: &str| {
        let glfit::Translation { shaders, reflection, plan, warnings, .. } =
            translate(text, "gl3.3").unwrap();
        (shaders, reflection, plan, warnings)
    };
    let clean = result(INTERFACE);
    for line_end in ["\r\n", "\r", " \t\n", " // caf\u{fffd}\n"] {
        let saved = format!("\u{feff}{}", INTERFACE.replace('\n', line_end));
        assert_eq!(result(&saved), clean, "with {line_end:?}");
    }
}

#[test]
fn what_an_entry_point_does_not_reach_costs_nothing() {
    let wgsl = "enable wgpu_f64;
        struct Wide { x: f64, grid: array<array<u32, 2>, 2> }
        const BIG = 5li;
        @group(0) @binding(0) var video: texture_external;
        @group(0) @binding(1) var<storage, read_write> sink: Wide;
        fn idle(x: u32) -> u32 { sink.x = 1; return countOneBits(x) + textureDimensions(video).x + u32(BIG + i64(x)); }
        @fragment fn main() -> @location(0) vec4f { return vec4f(1); }";
    assert_eq!(translate(wgsl, "gles2.0").unwrap().reflection.resources, []);
}

#[test]
fn points_have_a_size_on_es() {
    let writes_size = |name| translate(INTERFACE, name).unwrap().shaders[0].text.contains("gl_PointSize");
    assert_eq!([writes_size("gles3.0"), writes_size("gl3.3")], [true, false]);
}

#[test]
fn a_texture_barrier_makes_writable_images_coherent() {
    let module = |barrier: &str| {
        let text = format!(
            "@group(0) @binding(0) var image: texture_storage_2d<r32float, read_write>;
            @compute @workgroup_size(2) fn main(@builtin(local_invocation_id) id: vec3u) {{
                textureStore(image, id.xy, vec4f(1)); {barrier}
                textureStore(image, id.yx, textureLoad(image, vec2(0, 0)));
            }}"
        );
        let caps = glfit::Caps::named("gles3.1".parse().unwrap());
        glfit::translate(&[glfit::Source::wgsl(text)], &caps, &Default::default())
            .unwrap()
            .shaders
            .remove(0)
            .text
    };
    assert_eq!(["textureBarrier();", ""].map(|it| module(it).contains("coherent")), [true, false]);
}
