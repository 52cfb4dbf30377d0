use crate::*;
use glfit::{DiagnosticKind, Severity, Stage};

#[test]
fn several_errors_come_in_one_run_each_at_its_place() {
    let text = "#version 330\nuniform float u;\nvoid main() {\n  vec3 a = vec2(1.0);\n  u = 2.0;\n  float b = 1.0 +;\n  a.w = missing;\n}";
    let errors = glfit::check(&Source::fragment(text).named("a.frag"), &Options::default()).unwrap_err();
    let places: Vec<_> = errors.errors().map(place).collect();
    assert_eq!(places, [(4, "vec2(1.0)"), (5, "u"), (6, ";"), (7, "a.w"), (7, "missing")]);
    let shown = errors.to_string();
    assert!(shown.contains("a.frag:4:12") && shown.contains("vec3 a = vec2(1.0);"), "{shown}");
}

#[test]
fn one_fault_raises_one_error() {
    let text = "#version 330\nvoid main() { float a = f(nope) * 2.0 + nope.x; vec2 b = vec2(a, nope[1]); }";
    assert_eq!(glfit::check(&Source::fragment(text), &strict()).unwrap_err().errors().count(), 1);
}

#[test]
fn wrong_shaders_are_refused_strict_or_not() {
    for (body, message) in [
        ("const float c = 1.0; c = 2.0;", "`c` is a constant"),
        ("vec2 v; v.xx = vec2(1.0);", "repeats a component"),
        ("float a[2]; a[2] = 1.0;", "2 is outside `float[2]`"),
        ("int n = 2; float a[n];", "must be a constant integer"),
        ("int i = 1.5;", "expected `int`, found `float`"),
        ("mat2x3 m; vec3 v; v = m * v;", "`*` doesn't apply to `mat2x3` and `vec3`"),
        ("vec4 v = vec4(1.0, 2.0);", "takes 4 components, not 2"),
        ("vec2 v = vec2(1.0, 2.0, 3.0);", "too many arguments"),
        ("if (1) {}", "expected `bool`"),
        ("break;", "only in a loop or a switch"),
        ("switch (1) { case 1: case 1: break; }", "already has this label"),
        ("float x; float x;", "already declared"),
        ("sin(true);", "no overload fits `sin(bool)`"),
        ("main();", "recursive"),
        ("gl_Position = vec4(0.0);", "a fragment shader doesn't have `gl_Position`"),
        ("gl_FragColor = vec4(0.0); gl_FragData[0] = vec4(0.0);", "can't write both"),
        ("int big = 4294967296;", "doesn't fit in 32 bits"),
    ] {
        let source = Source::fragment(format!("#version 330\nvoid main() {{ {body} }}"));
        let error = refusal(glfit::check(&source, &Options::default()));
        assert!(error.message.contains(message), "{body}: {error}");
    }
}

#[test]
fn the_table_of_built_ins_knows_versions_stages_and_extensions() {
    let accepts = |stage, header: &str, call: &str| {
        let text = format!(
            "#version {header}\nprecision highp float;\nuniform sampler2D s;\nuniform ivec2 at;\nvoid main() {{ {call}; }}"
        );
        glfit::check(&Source::glsl(stage, text), &strict()).is_ok()
    };
    assert!(!accepts(Stage::Fragment, "100", "dFdx(1.0)"));
    assert!(accepts(Stage::Fragment, "100\n#extension GL_OES_standard_derivatives : enable", "dFdx(1.0)"));
    assert!(accepts(Stage::Fragment, "300 es", "dFdx(1.0)"));
    assert!(!accepts(Stage::Vertex, "300 es", "dFdx(1.0)"));
    assert!(accepts(Stage::Vertex, "100", "texture2DLod(s, vec2(0.0), 0.0)"));
    assert!(!accepts(Stage::Fragment, "100", "texture2DLod(s, vec2(0.0), 0.0)"));
    assert!(!accepts(Stage::Vertex, "330", "texture(s, vec2(0.0), 1.0)"));
    assert!(accepts(Stage::Fragment, "310 es", "textureGatherOffset(s, vec2(0.0), ivec2(1))"));
    assert!(!accepts(Stage::Fragment, "310 es", "textureGatherOffset(s, vec2(0.0), at)"));
    assert!(accepts(Stage::Fragment, "320 es", "textureGatherOffset(s, vec2(0.0), at)"));
}

#[test]
fn what_the_version_lacks_comes_with_its_remedy() {
    for (body, named) in [("uint u;", "`uint`"), ("int i = 5 % 2;", "`%`"), ("round(1.0);", "`round(float)`")]
    {
        let error = refusal(glfit::check(
            &Source::fragment(format!("#version 120\nvoid main() {{ {body} }}")),
            &strict(),
        ));
        assert_eq!(error.kind, DiagnosticKind::Dialect);
        assert!(error.message.contains(named) && error.notes[0].contains("GLSL 1.30"), "{error}");
    }
}

#[test]
fn sloppy_sources_get_a_warning_or_when_strict_an_error() {
    const ES: &str = "#version 100\nprecision mediump float;\n";
    for text in [
        "\u{feff}#version 330\nvoid main() {}".to_owned(),
        "#define A\n#version 330\nvoid main() {}".into(),
        "\n#version 300 es\nvoid main() {}".into(),
        "#version 300\nvoid main() {}".into(),
        "#version 330\nint a;\n#extension GL_ARB_gpu_shader5 : enable\nvoid main() {}".into(),
        "#version 330 core\nuniform sampler2D s;\nvoid main() { texture2D(s, vec2(0.0)); }".into(),
        "#version 300 es\nvoid main() { gl_FragColor = vec4(1.0); }".into(),
        "#version 330\nvoid main() {};".into(),
        "#version 330\n#define A 1\n#define A 2\nvoid main() {}".into(),
        "#version 330\nvoid main() { float input; }".into(),
        "#version 120\nprecision highp float;\nvoid main() {}".into(),
        "#version 100\nvoid main() { float x; }".into(),
        format!("{ES}void main() {{ float x = 1; }}"),
        format!("{ES}void main() {{ float x = pow(2.0, 2); }}"),
        format!("{ES}void main() {{ float x = 1.0f; }}"),
        format!("{ES}uniform float u;\nfloat g = u;\nvoid main() {{}}"),
    ] {
        let sources = [Source::fragment(&*text)];
        let warnings = translate(&sources, "gles3.0").warnings;
        assert_eq!(
            warnings.iter().map(|warning| warning.severity).collect::<Vec<_>>(),
            [Severity::Warning],
            "{text}"
        );
        assert_eq!(place(&refusal(glfit::check(&sources[0], &strict()))), place(&warnings[0]), "{text}");
    }
}

#[test]
fn a_source_with_no_version_is_read_in_the_dialect_that_fits_it() {
    for (text, version) in [
        ("varying float v; void main() { float sample = v; gl_FragColor = vec4(sample); }", "1.10"),
        ("in vec2 uv; uniform sampler2D s; out vec4 o; void main() { o = texture(s, uv); }", "3.30"),
        ("out vec4 o; void main() { o = vec4(fma(1.0, 2.0, 3.0)); }", "4.60"),
    ] {
        let warnings = translate(&[Source::fragment(text)], "gl4.6").warnings;
        assert!(warnings[0].message.ends_with(version), "{}", warnings[0]);
    }
    let error = refusal(glfit::check(
        &Source::fragment("in vec2 uv; out vec4 o; void main() { o = typo; }"),
        &Options::default(),
    ));
    assert_eq!(place(&error), (1, "typo"));
}

#[test]
fn overloads_are_ranked_as_the_specification_says() {
    let chosen = |call: &str| {
        let functions = "float f(float x) { return 1.0; } float f(double x) { return 2.0; }
            float g(uint a, float b) { return 3.0; } float g(float a, float b) { return 4.0; }";
        fragment(&format!("#version 400\n{functions}\nout float o;\nvoid main() {{ o = {call}; }}"), "gl4.0")
    };
    assert!(chosen("f(1)").contains("return 1.0"));
    assert!(chosen("f(1.0LF)").contains("return 2.0"));
    assert!(chosen("g(1u, 1)").contains("return 3.0"));
    let ambiguous =
        "#version 400\nvoid h(int a, float b) {} void h(float a, int b) {} void main() { h(1, 1); }";
    assert!(refusal(glfit::check(&Source::fragment(ambiguous), &strict())).message.contains("none best"));
}
