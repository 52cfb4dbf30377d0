//! Every error points into the author's WGSL.

use crate::{place, refusal, target, translate};
use glfit::{DiagnosticKind, Feature, Options, Source};

#[test]
fn nagas_own_errors_keep_their_place() {
    for (wgsl, kind, at) in [
        ("fn f() {\n  let x = 1\n}", DiagnosticKind::Syntax, (3, "}")),
        ("fn f() {\r\n  let x = missing;\r\n}", DiagnosticKind::Semantic, (2, "missing")),
        ("\u{feff}const é = nothing;", DiagnosticKind::Semantic, (1, "nothing")),
        ("\n@vertex fn lost() {}", DiagnosticKind::Semantic, (2, "lost")),
        (
            "@group(0) @binding(0) var<uniform> u: f32;\nfn f() {\n u = 1; }",
            DiagnosticKind::Semantic,
            (3, "u"),
        ),
    ] {
        let error = refusal(translate(wgsl, "gl4.5"));
        assert_eq!((error.kind, place(&error)), (kind, at), "{error}");
    }
}

#[test]
fn a_source_keeps_its_name_and_first_line() {
    let mut source = Source::wgsl("\nconst x = y;").named("sky.wgsl");
    source.first_line = 40;
    let at = refusal(glfit::translate(&[source], &target("gl4.5"), &Options::default())).location.unwrap();
    assert_eq!((&*at.file, at.line, at.column), ("sky.wgsl", 41, 11));
}

#[test]
fn a_missing_feature_points_at_what_needs_it() {
    let fragment = |declarations: &str, parameters: &str, value: &str| {
        format!(
            "{declarations}\n@fragment fn main(\n{parameters}\n) -> @location(0) vec4f {{\nreturn vec4f(1,\n{value},\n1, 1); }}"
        )
    };
    let cubes = "@group(0) @binding(0) var sky: texture_cube_array<f32>;";
    let inputs = "struct In { @location(0) a: f32,\n@builtin(sample_index) which: u32 }";
    for (wgsl, feature, line, text) in [
        (fragment(cubes, "", "f32(textureNumLayers(sky))"), Feature::CubeMapArrays, 1, "sky"),
        (
            fragment("", "@location(0) @interpolate(linear, sample) fine: f32", "fine"),
            Feature::SampleInterpolation,
            3,
            "fine",
        ),
        (fragment(inputs, "i: In", "f32(i.which)"), Feature::SampleVariables, 2, "which"),
        (fragment("", "@location(0) a: f32", "subgroupAdd(a)"), Feature::Subgroups, 6, "subgroupAdd"),
    ] {
        let error = refusal(translate(&wgsl, "gl3.3"));
        assert_eq!((error.kind, place(&error).0), (DiagnosticKind::MissingFeature(feature), line), "{error}");
        assert!(place(&error).1.contains(text), "{error}");
    }
    let wide = fragment("enable wgpu_f64;", "@location(0) a: f32", "f32(f64(a) * 3)");
    let error = refusal(translate(&wide, "gl2.1"));
    assert_eq!(
        (error.kind, place(&error).0),
        (DiagnosticKind::MissingFeature(Feature::Doubles), 6),
        "{error}"
    );
    let error = refusal(translate("\n@compute @workgroup_size(1)\nfn work() {}", "gl2.1"));
    assert_eq!(
        (error.kind, place(&error).0),
        (DiagnosticKind::MissingFeature(Feature::Compute), 3),
        "{error}"
    );
    assert!(place(&error).1.contains("work"), "{error}");
}

#[test]
fn what_glsl_cannot_say_is_refused_at_its_declaration() {
    let wgsl = "enable wgpu_binding_array;\n@group(0) @binding(0) var all: binding_array<texture_2d<f32>>;
        @fragment fn main() -> @location(0) vec4f { return textureLoad(all[1], vec2i(), 0); }";
    let error = refusal(translate(wgsl, "gl4.6"));
    assert_eq!((error.kind, place(&error).0), (DiagnosticKind::Unsupported, 2));
}

#[test]
fn workgroup_memory_is_refused_outside_compute_shaders() {
    let wgsl = "\nvar<workgroup> at: vec4f;\n@vertex fn main() -> @builtin(position) vec4f { return at; }";
    let error = refusal(translate(wgsl, "gl4.6"));
    assert_eq!((error.kind, place(&error).0), (DiagnosticKind::Semantic, 2));
}

#[test]
fn too_many_textures_are_refused_at_the_first_that_does_not_fit() {
    let declarations: String =
        (0..17).map(|i| format!("@group(0) @binding({i}) var t{i}: texture_2d<f32>;\n")).collect();
    let sum: String = (0..17).map(|i| format!(" + textureLoad(t{i}, vec2i(), 0)")).collect();
    let wgsl = format!("{declarations}@fragment fn main() -> @location(0) vec4f {{ return vec4f(){sum}; }}");
    let error = refusal(translate(&wgsl, "gles3.0"));
    assert_eq!((error.kind, place(&error).0), (DiagnosticKind::Limit, 17));
    assert!(error.message.contains("GL_MAX_TEXTURE_IMAGE_UNITS"), "{error}");
}

#[test]
fn lines_of_glsl_know_their_origin() {
    let wgsl = "const GAIN = array(0.125, 3);
fn shade(x: f32) -> f32 {
    var total = 0.0;
    for (var i = 0; i < 2; i++) {
        if x > 0.625 { continue; }
        total += sin(x) * GAIN[i];
    }
    return cos(total);
}
@fragment fn main(@location(0) x: f32) -> @location(0) vec4f {
    return vec4f(shade(x),
        exp(x), 0, 1);
}";
    let shader = translate(wgsl, "gl3.3").unwrap().shaders.remove(0);
    for (text, line) in [("0.625", 5), ("sin(", 6), ("cos(", 8), ("exp(", 11)] {
        let number = shader.text.lines().position(|glsl| glsl.contains(text)).unwrap() as u32 + 1;
        assert_eq!(shader.origin(number), Some(("shader.wgsl", line)), "{text} in\n{}", shader.text);
    }
}
