use crate::*;
use glfit::{DiagnosticKind, OutputLocation, Stage};

fn pair(vertex: &str, fragment: &str) -> [Source<'static>; 2] {
    [
        Source::vertex(format!("#version 450\n{vertex}")),
        Source::fragment(format!("#version 450\nout vec4 o;\n{fragment}")),
    ]
}

#[test]
fn stages_that_disagree_are_refused() {
    for (vertex, fragment, message) in [
        ("void main() {}", "in vec4 v; void main() { o = v; }", "no output for `v`"),
        (
            "out vec3 v; void main() {}",
            "in vec4 v; void main() { o = v; }",
            "a `vec4` here, but a `vec3` in the vertex",
        ),
        ("out B { vec4 a; }; void main() {}", "in B { vec4 b; }; void main() { o = b; }", "other members"),
        ("uniform int u; void main() {}", "uniform float u; void main() {}", "a `float` here, but a `int`"),
        ("uniform int u = 1; void main() {}", "uniform int u = 2; void main() {}", "another initialiser"),
        (
            "layout(binding = 1) uniform B { int a; }; void main() {}",
            "layout(binding = 2) uniform B { int a; }; void main() {}",
            "another layout",
        ),
        (
            "struct A { int x; }; uniform A u; void main() {}",
            "struct B { int x; }; uniform B u; void main() {}",
            "a `B` here",
        ),
        (
            "layout(binding = 0) uniform atomic_uint n; void main() {}",
            "layout(binding = 0, offset = 4) uniform atomic_uint n; void main() {}",
            "another layout",
        ),
        ("void f(); void main() { f(); }", "void main() {}", "never defined"),
        ("", "void main() {}", "has no `main`"),
    ] {
        let error = refusal(glfit::translate(&pair(vertex, fragment), &target("gl4.5"), &Options::default()));
        assert!(error.kind == DiagnosticKind::Link && error.message.contains(message), "{error}");
    }
}

#[test]
fn a_varying_that_nothing_reads_takes_no_room_unless_it_is_captured() {
    let sources = pair(
        "out vec4 spare; void main() { spare = vec4(1.0); }",
        "in vec4 spare; in vec4 absent; void main() {}",
    );
    let shaders = translate(&sources, "gl3.3").shaders;
    assert!(!shaders[0].text.contains("out vec4") && !shaders[1].text.contains("in vec4"), "{shaders:?}");
    let options = Options::default().with(|it| it.feedback_varyings = vec!["spare".into()]);
    assert!(
        glfit::translate(&sources, &target("gl3.3"), &options).unwrap().shaders[0]
            .text
            .contains("out vec4 spare;")
    );
}

#[test]
fn the_reading_stage_decides_the_interpolation() {
    let sources =
        pair("out float v; void main() { v = 1.0; }", "flat in float v; void main() { o = vec4(v); }");
    assert!(translate(&sources, "gles3.0").shaders[0].text.contains("flat out float v;"));
}

#[test]
fn stages_translated_apart_still_match_by_location() {
    let [vertex, fragment] = pair(
        "layout(location = 2) out vec4 sent; void main() { sent = vec4(1.0); }",
        "layout(location = 2) in vec4 got; void main() { o = got; }",
    );
    let declared = |source: Source, keyword: &str| {
        let text = translate(&[source], "gles3.0").shaders.remove(0).text;
        text.lines().find_map(|line| line.strip_prefix(keyword)).unwrap().to_owned()
    };
    assert_eq!(declared(vertex, "out vec4 "), declared(fragment, "in vec4 "));
}

#[test]
fn locations_come_from_the_shader_then_the_options_then_the_order() {
    let sources = pair(
        "layout(location = 4) in vec4 a; in vec4 b; in vec4 c; void main() { gl_Position = a + b + c; }",
        "out vec4 asked; layout(location = 0) out vec4 own; void main() {}",
    );
    let options = Options::default().with(|it| {
        it.attribute_locations = [("a".into(), 1), ("b".into(), 2)].into();
        it.output_locations = [("asked".into(), OutputLocation { location: 1, index: 0 })].into();
    });
    let reflection = glfit::translate(&sources, &target("gl3.3"), &options).unwrap().reflection;
    assert_eq!(
        reflection.attributes.iter().map(|a| a.location).collect::<Vec<_>>(),
        [Some(4), Some(2), None]
    );
    assert_eq!(
        reflection.outputs.iter().map(|o| (&*o.name, o.location)).collect::<Vec<_>>(),
        [("o", 2), ("asked", 1), ("own", 0)]
    );
}

#[test]
fn a_stage_states_its_layout() {
    let error = |stage, text: &str| {
        refusal(glfit::translate(
            &[Source::glsl(stage, format!("#version 450\n{text}"))],
            &target("gl4.5"),
            &strict(),
        ))
    };
    assert!(error(Stage::Compute, "void main() {}").message.contains("work-group size"));
    assert!(error(Stage::Geometry, "layout(points) in; void main() {}").message.contains("output primitive"));
    assert!(error(Stage::Geometry, "layout(lines) in; in vec4 v[3];").message.contains("2 vertices, not 3"));
    let compute = Source::glsl(
        Stage::Compute,
        "#version 430\nlayout(local_size_x = 8, local_size_y = 4) in;\nshared float s[gl_WorkGroupSize.y];\nvoid main() { s[3] = 1.0; }",
    );
    let translation = translate(&[compute], "gles3.1");
    assert_eq!(translation.reflection.work_group_size, Some([8, 4, 1]));
    assert!(translation.shaders[0].text.contains("shared float s[4];"));
}

#[test]
fn stages_translated_apart_agree_on_names_and_sizes() {
    let varyings = |source: Source, keyword: &str| {
        let text = translate(&[source], "gl3.3").shaders.remove(0).text;
        text.lines().filter_map(|line| Some(line.strip_prefix(keyword)?.to_owned())).collect::<Vec<_>>()
    };
    let vertex =
        "#version 110\nvarying float distance;\nvoid main() { distance = 1.0; gl_TexCoord[1] = vec4(1.0); }";
    let fragment = "#version 110\nvarying float distance;
        void main() { gl_FragColor = gl_TexCoord[0] * distance(distance, 1.0); }";
    let (outputs, inputs) =
        (varyings(Source::vertex(vertex), "out "), varyings(Source::fragment(fragment), "in "));
    assert!(
        inputs.len() == 2 && inputs.iter().all(|input| outputs.contains(input)),
        "{outputs:?} {inputs:?}"
    );
}

#[test]
fn a_polyfill_that_needs_both_stages_is_refused_for_one() {
    let vertex = Source::vertex("#version 330\nvoid main() { gl_ClipDistance[0] = -1.0; }");
    assert_eq!(place(&refusal(glfit::translate(&[vertex], &target("gles3.0"), &Options::default()))).0, 2);
}

#[test]
fn built_ins_must_be_redeclared_alike() {
    let shader = |stage, text: &str| Source::glsl(stage, format!("#version 450\n{text}"));
    let link = |sources: &[Source], options| glfit::translate(sources, &target("gl4.5"), &options);
    let vertex = |block| shader(Stage::Vertex, &format!("{block} void main() {{ gl_Position = vec4(1); }}"));
    let geometry = shader(
        Stage::Geometry,
        "layout(points) in; layout(points, max_vertices = 1) out; in gl_PerVertex { vec4 gl_Position; } gl_in[];
         void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }",
    );
    link(&[vertex("out gl_PerVertex { vec4 gl_Position; };"), geometry.clone()], strict()).unwrap();
    for block in ["", "out gl_PerVertex { vec4 gl_Position; float gl_PointSize; };"] {
        let sources = [vertex(block), geometry.clone()];
        assert_eq!(refusal(link(&sources, strict())).kind, DiagnosticKind::Link);
        assert_eq!(link(&sources, Options::default()).unwrap().warnings.len(), 1);
    }

    let centred = "layout(pixel_center_integer) in vec4 gl_FragCoord;";
    let main = shader(Stage::Fragment, &format!("{centred} out vec4 o; void main() {{ o = gl_FragCoord; }}"));
    let with = |other| {
        [main.clone(), shader(Stage::Fragment, &format!("{other} vec4 f() {{ return gl_FragCoord; }}"))]
    };
    link(&with(centred), strict()).unwrap();
    assert_eq!(refusal(link(&with(""), strict())).kind, DiagnosticKind::Link);
    assert_eq!(refusal(link(&with("in vec4 gl_FragCoord;"), Options::default())).kind, DiagnosticKind::Link);
}

#[test]
fn work_group_sizes_must_agree() {
    let link = |other: &str| {
        let text = format!("#version 450\nlayout(local_size_x = 2) in; layout({other}) in; void main() {{}}");
        glfit::translate(&[Source::glsl(Stage::Compute, text)], &target("gl4.5"), &strict())
    };
    assert_eq!(
        link("local_size_x = 2, local_size_y = 1").unwrap().reflection.work_group_size,
        Some([2, 1, 1])
    );
    assert!(refusal(link("local_size_y = 2")).message.contains("differs"));
}

#[test]
fn an_array_that_is_taken_apart_is_captured_whole() {
    let sources = pair(
        "out B { float a[2]; } b; void main() { b.a = float[](1.0, 2.0); }",
        "in B { float a[2]; } b; void main() { o = vec4(b.a[1]); }",
    );
    let options = Options::default().with(|it| it.feedback_varyings = vec!["B.a".into()]);
    let steps = glfit::translate(&sources, &target("gles3.0"), &options).unwrap().plan.link_steps;
    assert_eq!(
        steps,
        [LinkStep::CaptureVaryings { names: vec!["glfit_B_a_0".into(), "glfit_B_a_1".into()] }]
    );
}
