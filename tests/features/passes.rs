//! Which shaders the passes change, which they leave alone, and which they refuse.

use crate::{target, translate};
use glfit::{DiagnosticKind, Feature, Options, Source, Translation};

fn fragment(text: &str, name: &str) -> Result<Translation, DiagnosticKind> {
    let text = format!("#version 450\n#extension GL_AMD_gpu_shader_half_float : enable\nout vec4 o;\n{text}");
    translate(&[Source::fragment(text)], &target(name))
        .map_err(|refusal| refusal.errors().next().unwrap().kind)
}

#[test]
fn a_target_that_has_the_feature_gets_it_as_written() {
    for (name, declaration, value) in [
        ("gl2.1", "uniform mat2x4 m;", "m * vec2(1.0)"),
        ("gl4.3", "uniform vec4 a[2][3];", "a[1][2]"),
        ("gl3.0", "noperspective in vec4 v;", "v"),
        ("gl3.1", "uniform sampler2DRect s;", "texture(s, vec2(1.0))"),
        ("gl3.0", "uniform sampler1D s;", "texture(s, 1.0)"),
        ("gles3.0", "uniform ivec4 n;", "vec4(n % 3)"),
        ("gl3.1", "layout(std140) uniform B {\n    vec4 v;\n};", "v"),
        ("gl4.3", "layout(std430) buffer B {\n    vec4 v;\n};", "v"),
        ("gl4.4", "layout(std140) uniform B {\n    layout(offset = 32) vec4 v;\n};", "v"),
        ("gl3.2", "layout(origin_upper_left) in vec4 gl_FragCoord;", "gl_FragCoord"),
    ] {
        let translation = fragment(&format!("{declaration} void main() {{ o = {value}; }}"), name).unwrap();
        let text = &translation.shaders[0].text;
        assert!(text.contains(declaration) && text.contains(value) && !text.contains("glfit_"), "{text}");
        assert!(translation.plan.blocks.is_empty() && translation.plan.helpers.is_empty());
    }
}

#[test]
fn a_shader_that_needs_no_polyfill_gets_none() {
    let text = "#version 100\nprecision highp float; uniform mat2 m; uniform vec2 a[2];
        vec2 first(vec2 pair[2]) { return pair[0]; } void main() { gl_FragColor = vec4(m * first(a), 0.0, 1.0); }";
    let translation = translate(&[Source::fragment(text)], &target("gles2.0")).unwrap();
    assert!(translation.plan.rungs.values().all(|rung| rung.is_native()), "{}", translation.plan);
    assert!(!translation.shaders[0].text.contains("glfit_"));
}

#[test]
fn a_uint_is_taken_only_where_it_provably_fits() {
    let outcome = |body: &str| {
        fragment(&format!("uniform int n; uniform float f; void main() {{ {body} o = vec4(u); }}"), "gles2.0")
            .map(drop)
    };
    for body in [
        "uint u = uint(clamp(n, 0, 255)) * 256u + 255u;",
        "uint u = uint(clamp(f, 0.0, 9.0));",
        "uint u = 0u; for (uint i = 9u; i > 0u; i--) o += float(i - 1u); ",
        "uint u = 3u; if (n > 0 && n < 100) u = uint(n) - 1u;",
    ] {
        assert_eq!(outcome(body), Ok(()), "{body}");
    }
    for body in [
        "uint u = uint(n);",
        "uint u = uint(f);",
        "uint u = uint(clamp(n, 0, 256)) * 256u;",
        "uint u = uint(clamp(n, 0, 9)) - 1u;",
        "uint u = 1u; for (int i = 0; i < n; i++) u *= 2u;",
        "uint u = 0u; for (uint i = 9u; i >= 0u; i--) o += float(i);",
        "uint u = 0u; for (uint i = 0u; i < 4u; i++) { if (f > 0.0) { i -= 2u; continue; } }",
        "uint u = 0u; int m = n; int k = m; m = -1; if (k >= 0 && k < 9) u = uint(m);",
        "uint u = 0u; o.x = float(u--);",
        "uint u = 1u; switch (n) { case 0: u = 0u; default: o.x = float(u - 1u); }",
    ] {
        assert_eq!(outcome(body), Err(DiagnosticKind::MissingFeature(Feature::Integers)), "{body}");
    }
}

#[test]
fn what_no_polyfill_gets_right_is_refused() {
    use Feature::*;
    for (feature, name, text) in [
        (Precise, "gl3.3", "in float a; void main() { precise float x = a * a + a; o = vec4(x); }"),
        (FlatInterpolation, "gles2.0", "flat in vec4 v; void main() { o = v; }"),
        (ReadOnlyStorage, "gles2.0", "buffer B { vec4 v; }; void main() { o = v; }"),
        (StorageBuffers, "gl3.3", "buffer A { vec4 v; }; buffer B { vec4 w; }; void main() { w = o = v; }"),
        (Doubles, "gles2.0", "uniform double d; void main() { o = vec4(d); }"),
        (
            EnhancedLayouts,
            "gl4.1",
            "layout(location = 0, component = 1) in float v; void main() { o = vec4(v); }",
        ),
    ] {
        assert_eq!(fragment(text, name).map(drop), Err(DiagnosticKind::MissingFeature(feature)), "{text}");
    }
}

#[test]
fn storage_is_a_texture_only_in_programs_whose_vertex_stage_has_no_room_for_it() {
    let mut profile = serde_json::to_value(target("gles3.1")).unwrap();
    profile["limits"]["GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS"] = 0.into();
    let caps = serde_json::from_value(profile).unwrap();
    let is_polyfilled =
        |source| translate(&[source], &caps).unwrap().plan.polyfills(Feature::ReadOnlyStorage);
    assert!(is_polyfilled(Source::vertex(
        "#version 430\nbuffer B { vec4 v; }; void main() { gl_Position = v; }"
    )));
    assert!(!is_polyfilled(Source::fragment(
        "#version 430\nbuffer B { vec4 v; }; out vec4 o; void main() { o = v; }"
    )));
}

#[test]
fn es_gets_no_selection_between_structs() {
    let text = "struct S { vec4 v; }; uniform S a, b; uniform bool c; void main() { o = (c ? a : b).v; }";
    let has_selection = |name| fragment(text, name).unwrap().shaders[0].text.contains("c ? a : b");
    assert_eq!(["gl3.3", "gles3.0", "gles2.0"].map(has_selection), [true, false, false]);
}

#[test]
fn an_output_that_a_polyfill_would_change_is_not_captured() {
    let sources = [
        Source::vertex(
            "#version 330\nnoperspective out float v; void main() { gl_ClipDistance[0] = v = 1.0; }",
        ),
        Source::fragment("#version 330\nnoperspective in float v; out float o; void main() { o = v; }"),
    ];
    let capturing = |names: &[&str]| {
        let options = Options::default()
            .with(|it| it.feedback_varyings = names.iter().map(|name| name.to_string()).collect());
        glfit::translate(&sources, &target("gles3.0"), &options).is_ok()
    };
    assert_eq!([capturing(&[]), capturing(&["v"]), capturing(&["gl_ClipDistance"])], [true, false, true]);
}

#[test]
fn long_chains_of_array_operations_take_no_stack_and_grow_evenly() {
    let size = |terms: usize| {
        let text =
            format!("uniform mat2x3 m; void main() {{ o = vec4((m{})[0], 1.0); }}", " + m".repeat(terms));
        fragment(&text, "gles2.0").unwrap().shaders[0].text.len()
    };
    assert!(size(4000) < 5 * size(1000));
}

#[test]
fn a_misused_subroutine_is_refused_with_the_reason() {
    let head =
        "subroutine float T(float x); subroutine uniform T u; subroutine(T) float f(float x) { return x; }";
    for (text, cause) in [
        ("void main() { o = vec4(u); }", "can only be called"),
        ("void main() { o = vec4(u(o)); }", "no overload fits"),
        ("subroutine(T) int g(float x) { return 1; } void main() {}", "another result"),
        ("subroutine(T) float g(float x); void main() {}", "definition"),
        ("subroutine(T) float g(float x) { return u(x); } void main() {}", "recursive"),
        ("float f(int x) { return 1.0; } void main() {}", "overloaded"),
        ("subroutine void U(); subroutine uniform U v; void main() {}", "no subroutine has the type"),
        ("layout(location = 1023) subroutine uniform T v[2]; void main() {}", "isn't below 1024"),
        ("struct S { subroutine float x; }; void main() {}", "doesn't apply"),
    ] {
        let source = Source::fragment(format!("#version 430\nout vec4 o; {head} {text}"));
        let errors = translate(&[source], &target("gles3.0")).unwrap_err().to_string();
        assert!(errors.contains(cause), "{text}: {errors}");
    }
}

#[test]
fn feedback_layouts_with_gaps_need_the_names_for_those() {
    let captured = |layout: &str, name| {
        let text = format!("#version 440\nlayout({layout}) out vec2 v; void main() {{ v = vec2(1); }}");
        let steps = translate(&[Source::vertex(text)], &target(name)).ok()?.plan.link_steps;
        steps.into_iter().find_map(|step| match step {
            glfit::plan::LinkStep::CaptureVaryings { names } => Some(names.join(" ")),
            _ => None,
        })
    };
    assert_eq!(captured("xfb_offset = 0", "gl3.3").unwrap(), "v");
    assert_eq!(captured("xfb_offset = 4", "gl3.3"), None);
    assert_eq!(captured("xfb_offset = 4, xfb_stride = 8", "gl4.1"), None);
    let names = captured("xfb_buffer = 1, xfb_offset = 20", "gl4.1").unwrap();
    assert_eq!(names, "gl_NextBuffer gl_SkipComponents4 gl_SkipComponents1 v");
}
