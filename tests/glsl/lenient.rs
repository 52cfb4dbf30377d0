//! What lenient drivers accept. `gpu-tests/dialects` shows that it draws the right picture.

use crate::*;

/// A version, what stands before `main`, and what stands in it.
type Case = (&'static str, &'static str, &'static str);

fn shader((version, globals, body): Case) -> [Source<'static>; 1] {
    let head = if version == "100" || version.ends_with("es") { "precision highp float;" } else { "" };
    [Source::fragment(format!("#version {version}\n{head}\n{globals}\nvoid main() {{ {body} }}"))]
}

#[test]
fn each_leniency_is_a_warning_or_when_strict_an_error() {
    for case in [
        ("120", "#define HAZE 0.35\n#if HAZE > 0\n#endif", ""),
        ("120", "#if 1 ? 2 : 3\n#endif", ""),
        ("120", "#if 1 ^^ 0\n#endif", ""),
        ("120", "#define A 1;\n#if A == 1\n#endif", ""),
        ("120", "#if (1))\n#endif", ""),
        ("120", "#if (1\n#endif", ""),
        ("120", "#warning slow", ""),
        ("120", "#define defined 1", ""),
        ("300 es", "#define K (1 + 2)\n#define K (1+2)", ""),
        ("120", "flat varying int k;", "gl_FragColor = vec4(k % 2 << 1);"),
        ("120", "in vec2 uv; out vec4 c; uniform sampler2D s;", "c = texture(s, uv);"),
        ("120", "varying out vec4 c; uniform unsigned int u;", "c = vec4(~u);"),
        ("120", "uniform uvec2 u;", "uint k = 1; gl_FragColor = vec4(u.x + k + 2u);"),
        ("120", "uniform int i;", "switch (i) { case -1: discard; default: break; }"),
        ("120", "uniform int i;", "int k = clamp(i, 0, 3); gl_FragColor = vec4(k);"),
        ("120", "layout(std140) uniform B { mat3 m; };", "gl_FragColor = vec4(inverse(m)[0], 1);"),
        ("110", "uniform mat2x3 m;", "float a[2] = float[](m[0].x, 1.0); gl_FragColor = vec4(a.length());"),
        ("100", "varying vec2 v; uniform sampler2D s;", "gl_FragColor = texture2DLod(s, dFdx(v), 0.0);"),
        ("100", "", "gl_FragDepth = 0.5;"),
        ("330", "out vec4 c; uniform uint u;", "c = unpackUnorm4x8(u) + fma(1, 2, 3);"),
        ("330", "out vec4 c; uniform float a[2][2];", "c = vec4(a[1][1]);"),
        ("400", "out vec4 c;", "vec4 a, sample = vec4(1), patch = sample; c = patch.x * sample;"),
        ("330", "out vec4 c; float smooth(float flat) { return flat; }", "c = vec4(smooth(1.0));"),
        (
            "430",
            "out vec4 c; struct S { vec4 buffer; }; layout(shared) uniform B { S shared; };",
            "c = shared.buffer;",
        ),
        ("430", "out vec4 c; layout(std430) buffer; uniform vec4 image2D;", "c = image2D;"),
        (
            "330",
            "out vec4 c; vec4 gl_shade(vec2 gl_where) { return gl_where.xyxy; }",
            "c = gl_shade(vec2(1));",
        ),
        (
            "120",
            "uniform float gl_Time; varying vec4 gl_TexCoord0;",
            "gl_FragColor = gl_Time * gl_TexCoord0;",
        ),
        ("330", "out vec4 c; uniform B { vec4 gl_tint; };", "c = gl_tint;"),
    ] {
        for name in ["gl3.3", "gles3.0"] {
            let translation = glfit::translate(&shader(case), &target(name), &Options::default());
            let translation = translation.unwrap_or_else(|errors| panic!("{case:?}\n{errors}"));
            assert!(!translation.warnings.is_empty(), "{case:?}");
            let output = Source::fragment(&*translation.shaders[0].text);
            assert_eq!(glfit::check(&output, &strict()), Ok(Vec::new()), "{output:?}");
        }
        assert!(glfit::check(&shader(case)[0], &strict()).is_err(), "{case:?}");
    }
}

#[test]
fn a_real_error_is_still_one_and_is_all_that_is_reported() {
    for (case, message) in [
        (("120", "flat varying int k;", "int j = k % typo;"), "`typo` is not declared"),
        (("120", "", "round(true);"), "no overload fits `round(bool)`"),
        (("330", "", "float uniform;"), "expected a name"),
        (("330", "", "float vec4;"), "expected a name"),
        (("330", "", "float x = 1.0 % 2.0;"), "`%` doesn't apply"),
        (("330", "out int gl_ViewportMask;", ""), "reserved"),
        (("300 es", "", "vec4 c = gl_Color;"), "doesn't have `gl_Color`"),
        (("120", "#if 1.5 & 1\n#endif", ""), "not allowed"),
        (("120", "#define A\n#if A\n#endif", ""), "expected one"),
        (("120", "#line 1.5", ""), "a line number"),
    ] {
        let errors = glfit::check(&shader(case)[0], &Options::default()).unwrap_err();
        assert!(errors.errors().all(|error| error.message.contains(message)), "{case:?}\n{errors}");
    }
}

#[test]
fn what_is_valid_keeps_its_meaning_beside_what_is_borrowed() {
    let half = "uniform float v = max(1, 1) / 2;";
    assert_eq!(value_of_v(&format!("#version 120\n{half}"), &Options::default()), [0.5]);
    let names = "float flat, uint; float round(float x) { return x; } const int k = 5 % 3;";
    assert_eq!(value_of_v(&format!("#version 120\n{names}\n{half}"), &Options::default()), [0.5]);
}

#[test]
fn directives_compute_with_floats_as_the_code_does() {
    for (condition, holds) in [
        ("0.35 > 0", true),
        ("0.35", true),
        ("!0.35", false),
        ("1 / 2 == 0 && 1.0 / 2 == .5f", true),
        ("-0.5 * 2 >= -0.9", false),
        ("0 ? 1 / 0 : 1 ? 0 : 1", false),
    ] {
        let text =
            format!("#version 330\n#if {condition}\nuniform int v = 1;\n#else\nuniform int v = 2;\n#endif");
        assert_eq!(value_of_v(&text, &Options::default()), [if holds { 1.0 } else { 2.0 }], "{condition}");
    }
}

#[test]
fn corners_of_the_specification_need_no_leniency() {
    for (version, globals, body) in [
        (300, "#define defined 1\n#if defined(defined)\nconst int k = defined;\n#endif", "int a[k];"),
        (300, "#define K (1 + 2)\n#define K   (1  +/**/2)", ""),
        (300, &format!("uniform {} {{ int k; }} b; out int o;", "B".repeat(1024)), "o = b.k;"),
        (310, "#extension GL_ANDROID_extension_pack_es31a : require\nuniform highp samplerBuffer t;", ""),
    ] {
        let text = format!("#version {version} es\n{globals}\nvoid main() {{ {body} }}");
        glfit::translate(&[Source::fragment(text)], &target("gles3.2"), &strict()).unwrap();
    }
    let lines =
        "#version 330\n#define L __LINE__\n#define F(a) ivec2(__LINE__, L)\nuniform ivec2 v = F(\n0\n);";
    assert_eq!(value_of_v(lines, &strict()), [6.0, 6.0]);
}

#[test]
fn a_block_has_one_packing_in_all_stages() {
    let stage = |packing, main| format!("#version 330\n{packing} uniform B {{ vec4 k; }};\n{main}");
    let sources = [
        Source::vertex(stage("layout(std140)", "void main() { gl_Position = k; }")),
        Source::fragment(stage("", "out vec4 c; void main() { c = k; }")),
    ];
    assert_eq!(translate(&sources, "gl3.3").warnings.len(), 1);
    let error = refusal(glfit::translate(&sources, &target("gl3.3"), &strict()));
    assert_eq!(error.message, "`B` is `std140` in the vertex shader");
}

#[test]
fn blocks_that_are_translated_apart_meet_by_location() {
    let vertex = "#version 450\nlayout(location = 1) out A { mat2 m; vec4 k; } a;\n\
                  void main() { a.m = mat2(1); a.k = gl_Position = vec4(1); }";
    let fragment = "#version 450\nin B { layout(location = 3) vec4 q; }; out vec4 c; void main() { c = q; }";
    for name in ["gl3.3", "gles3.0"] {
        let text = |source| translate(&[source], name).shaders.remove(0).text;
        assert!(text(Source::vertex(vertex)).contains("out vec4 glfit_frag_location3;"));
        assert!(text(Source::fragment(fragment)).contains("in vec4 glfit_frag_location3;"));
    }
}
