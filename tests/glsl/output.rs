use crate::*;
use glfit::{DiagnosticKind, Feature, Polyfill, Rung};

#[test]
fn a_shader_that_needs_nothing_comes_out_as_it_went_in() {
    let text = "#version 330 core
uniform sampler2D picture;
uniform float weights[4];
in vec2 uv;
layout(location = 0) out vec4 colour;

float sum(float scale) {
    float total = 0.0;
    for (int i = 0; i < 4; i++) {
        total += weights[i] * (scale - (1.0 - -uv.x));
    }
    return total;
}

void main() {
    colour = uv.x > 0.5 ? texture(picture, uv.yx) : vec4(sum(-(-uv.y)));
}
";
    let translation = translate(&[Source::fragment(text)], "gl3.3");
    assert_eq!(translation.shaders[0].text, text);
    assert!(translation.plan.rungs.values().all(|rung| *rung == Rung::Core), "{}", translation.plan);
    assert!(translation.plan.link_steps.is_empty() && translation.reflection.renames.is_empty());
}

fn extension_lines(text: &str, caps: &Caps) -> Vec<String> {
    let output = glfit::translate(&[Source::fragment(text)], caps, &Options::default())
        .unwrap()
        .shaders
        .remove(0)
        .text;
    output
        .lines()
        .filter_map(|line| Some(line.strip_prefix("#extension ")?.strip_suffix(" : require")?.to_owned()))
        .collect()
}

#[test]
fn the_output_has_exactly_the_extension_lines_that_it_needs() {
    let modern = "#version 300 es\nprecision highp float;\nuniform sampler2D s;\nout vec4 o;\nvoid main() { o = textureLod(s, vec2(dFdx(1.0)), 0.0); gl_FragDepth = 0.5; }";
    let names = ["GL_EXT_frag_depth", "GL_EXT_shader_texture_lod", "GL_OES_standard_derivatives"];
    let es2 = names
        .iter()
        .chain(&["GL_OES_texture_3D"])
        .fold(target("gles2.0"), |caps, name| caps.with_extension(name));
    assert_eq!(extension_lines(modern, &es2), names);
    let old = glfit::translate(&[Source::fragment(modern)], &es2, &Options::default())
        .unwrap()
        .shaders
        .remove(0)
        .text;
    assert!(old.contains("texture2DLodEXT(") && old.contains("gl_FragDepthEXT"), "{old}");
    assert_eq!(extension_lines(&old, &target("gl3.3")), [""; 0]);

    let external = "#version 100\n#extension GL_OES_EGL_image_external : require\nuniform samplerExternalOES s;\nvoid main() { gl_FragColor = texture2D(s, vec2(0.0)); }";
    let es3 = target("gles3.0").with_extension("GL_OES_EGL_image_external");
    assert_eq!(
        extension_lines(external, &es3.clone().with_extension("GL_OES_EGL_image_external_essl3")),
        ["GL_OES_EGL_image_external_essl3"]
    );
    assert_eq!(
        refusal(glfit::translate(&[Source::fragment(external)], &es3, &Options::default())).kind,
        DiagnosticKind::MissingFeature(Feature::ExternalTextures)
    );
}

#[test]
fn precision_is_kept_for_es_and_highest_for_desktop() {
    let es = fragment(
        "#version 100\nprecision mediump float;\nuniform lowp vec4 a; uniform vec4 b; uniform highp vec4 c; uniform int n;\nvoid main() { gl_FragColor = a + b + c + vec4(n); }",
        "gles3.0",
    );
    for declaration in [
        "precision highp float;",
        "uniform lowp vec4 a;",
        "uniform mediump vec4 b;",
        "uniform vec4 c;",
        "uniform mediump int n;",
    ] {
        assert!(es.contains(declaration), "{es}");
    }
    let desktop =
        fragment("#version 330\nuniform lowp vec4 a;\nout vec4 o;\nvoid main() { o = a; }", "gles3.0");
    assert!(desktop.contains("precision highp float;") && !desktop.contains("lowp"), "{desktop}");
}

#[test]
fn only_what_the_target_forbids_is_renamed() {
    let text = "#version 110\nuniform float patch, step, texture;\nuniform sampler2D s;\nvoid main() { gl_FragColor = texture2D(s, vec2(patch, step)) * texture; }";
    let renamed = |name: &str| {
        translate(&[Source::fragment(text)], name).reflection.renames.into_keys().collect::<Vec<_>>()
    };
    assert_eq!(renamed("gl2.1"), [""; 0]);
    assert_eq!(renamed("gl3.3"), ["texture"]);
    assert_eq!(renamed("gles3.0"), ["patch", "step", "texture"]);
}

#[test]
fn fixed_function_names_are_listed_where_they_become_ordinary() {
    let sources = [Source::vertex(
        "#version 110\nvoid main() { gl_Position = ftransform() + gl_LightSource[1].position; }",
    )];
    let core = translate(&sources, "gl3.3");
    assert_eq!(
        core.plan.rung(Feature::FixedFunction),
        Some(Rung::Polyfill(Polyfill::FixedFunctionVariables))
    );
    assert_eq!(core.reflection.attributes[0].name, "gl_Vertex");
    for name in ["gl_ModelViewProjectionMatrix", "gl_LightSource[1].position"] {
        assert!(core.reflection.uniforms.iter().any(|uniform| uniform.name == name), "{name}");
        assert!(core.shaders[0].text.contains(&*core.reflection.driver_name(name)), "{name}");
    }
    assert!(
        translate(&sources, "gl2.1").shaders[0].text.contains("ftransform() + gl_LightSource[1].position")
    );
}

#[test]
fn what_the_target_lacks_is_refused_at_its_line_unless_it_is_unused() {
    let shader = |call: &str| {
        format!(
            "#version 400\nout vec4 o;\nfloat wide() {{\n  return float(1.0LF / 3.0LF);\n}}\nvoid main() {{ o = vec4({call}); }}"
        )
    };
    let error = refusal(glfit::translate(
        &[Source::fragment(shader("wide()"))],
        &target("gl2.1"),
        &Options::default(),
    ));
    assert_eq!((error.kind, place(&error).0), (DiagnosticKind::MissingFeature(Feature::Doubles), 4));
    assert!(
        error.notes[0].contains("GLSL 4.00") && error.notes[0].contains("GL_ARB_gpu_shader_fp64"),
        "{error}"
    );
    assert!(!fragment(&shader("1.0"), "gl2.1").contains("wide"));
}

#[test]
fn zeros_and_clamps_can_be_turned_off() {
    let sources =
        [Source::fragment("#version 330\nuniform int i;\nout vec4 o;\nvoid main() { vec4 v; o.x = v[i]; }")];
    let plain = Options::default().with(|it| {
        it.zero_initialise = false;
        it.clamp_indices = false;
    });
    assert!(
        glfit::translate(&sources, &target("gl3.3"), &plain).unwrap().shaders[0]
            .text
            .ends_with("{\n    vec4 v;\n    o.x = v[i];\n}\n")
    );
    assert!(
        translate(&sources, "gl3.3").shaders[0]
            .text
            .ends_with("{\n    o = vec4(0.0);\n    vec4 v = vec4(0.0);\n    o.x = v[clamp(i, 0, 3)];\n}\n")
    );
}

#[test]
fn a_member_keeps_the_name_of_a_function() {
    let text = "#version 330\nstruct L { float length; };\nuniform L l;\nout float o;\nvoid main() { o = length(l.length); }";
    assert!(fragment(text, "gles3.0").contains("length(l.length)"));
}

#[test]
fn webgl_gets_no_comma_on_void_or_arrays() {
    let text = "#version 330\nuniform int k;\nout float o;\nvoid f() { o = 1.0; }
        void main() { float a[2], b[2]; float c[2] = k > 0 ? a : b; f(), o += c[0]; }";
    let output = fragment(text, "webgl2");
    assert!(output.contains("bool f()") && output.contains("float c[2] = glfit_sequence"), "{output}");
    assert!(fragment(text, "gles3.0").contains("void f()"));
}

#[test]
fn a_variable_index_reaches_only_the_draw_buffers_that_there_are() {
    let text = "#version 100\nvoid main() { for (int i = 0; i < gl_MaxDrawBuffers; i++) gl_FragData[i] = vec4(1.0); }";
    assert!(fragment(text, "gles2.0").contains("gl_FragData[0] = "));
    assert!(fragment(text, "gles3.0").contains("out vec4 glfit_FragData[4];"));
}

#[test]
fn a_low_precision_index_is_clamped_at_high_precision() {
    let text = "#version 100\nuniform lowp int i;\nuniform vec4 u[20];\nvoid main() { gl_Position = u[i]; }";
    let output = translate(&[Source::vertex(text)], "gles2.0").shaders.remove(0).text;
    assert!(
        output.contains("const int glfit_constant = 0;") && output.contains("float(i + glfit_constant)"),
        "{output}"
    );
}

#[test]
fn a_separable_stage_redeclares_its_vertex_block_where_an_extension_separates() {
    let caps = target("gl3.3").with_extension("GL_ARB_separate_shader_objects");
    let source = Source::vertex("#version 400\nvoid main() { gl_Position = vec4(1); }");
    let options = Options::default().with(|it| it.separable = true);
    let text = glfit::translate(&[source], &caps, &options).unwrap().shaders.remove(0).text;
    assert!(text.contains("out gl_PerVertex") && text.contains("GL_ARB_separate_shader_objects"), "{text}");
}

#[test]
fn a_redeclared_vertex_block_enables_its_extension() {
    let caps = target("gles3.1").with_extension("GL_EXT_shader_io_blocks");
    let source = Source::vertex(
        "#version 450\nout gl_PerVertex { vec4 gl_Position; }; void main() { gl_Position = vec4(1); }",
    );
    let text = glfit::translate(&[source], &caps, &Options::default().with(|it| it.separable = true))
        .unwrap()
        .shaders
        .remove(0)
        .text;
    glfit::check(&Source::vertex(text), &strict()).unwrap();
}

#[test]
fn a_function_avoids_the_names_that_glslang_declares_for_es() {
    let text = "#version 330\nout vec4 c; float average(vec2 v) { return v.x + v.y; } void main() { c = vec4(average(gl_FragCoord.xy)); }";
    assert!(crate::fragment(text, "gl3.3").contains("float average("));
    assert!(crate::fragment(text, "gles3.0").contains("float glfit_average("));
}
