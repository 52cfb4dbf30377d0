//! Shadertoy's and libretro's shaders.

use crate::*;
use glfit::{Included, Stage};
use std::sync::Arc;

fn uniforms(sources: &[Source]) -> Vec<String> {
    let translation = glfit::translate(sources, &target("gl3.3"), &strict()).unwrap();
    assert_eq!(translation.warnings, []);
    let mut names = Vec::from_iter(translation.reflection.uniforms.into_iter().map(|it| it.name));
    names.sort();
    names
}

#[test]
fn a_shadertoy_shader_gets_the_uniforms_that_it_does_not_declare() {
    let toy = "uniform samplerCube iChannel1; const float a = 1.0, iDate = 2.0;
        float wave(float iTime) { return sin(iTime); }
        void mainImage(out vec4 c, vec2 p) {
            c = texture(iChannel0, p) + texture(iChannel1, iResolution) * wave(iTime) * iDate;
        }";
    assert_eq!(uniforms(&[Source::fragment(toy)]), ["iChannel0", "iChannel1", "iResolution", "iTime"]);
}

#[test]
fn the_common_tab_shares_its_macros() {
    let common = "#if HW_PERFORMANCE == 1 && __VERSION__ == 300\n#define K iMouse\n#endif";
    let image = "void mainImage(out vec4 c, in vec2 p) { c = K; }";
    assert_eq!(uniforms(&[common, image].map(Source::fragment)), ["iMouse"]);
}

#[test]
fn a_shader_with_its_own_main_is_no_shadertoy_shader() {
    let image = "#version 330\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(iTime); }";
    let sources = [image, "#version 330\nvoid main() {}"].map(Source::fragment);
    let error = refusal(glfit::translate(&sources, &target("gl3.3"), &Options::default()));
    assert_eq!(place(&error), (2, "iTime"));
}

#[test]
fn a_fault_in_a_shadertoy_shader_is_at_the_authors_line() {
    for (text, at) in [
        ("\nvoid mainImage(out vec4 c, vec2 p) {\n c = vec4(iTime, typo); }", (3, "typo")),
        ("\nvoid mainImage(out vec4 c) {}", (2, "mainImage")),
    ] {
        let errors = glfit::translate(&[Source::fragment(text)], &target("gl3.3"), &Options::default());
        assert_eq!(place(&refusal(errors)), at);
    }
}

#[test]
fn a_file_with_stage_pragmas_is_a_program() {
    let file = "#version 450\n#pragma name Pass\n#pragma alias A\n#pragma parameter A \"It's /* 1\" 0.0\n\
        #pragma include_optional \"absent\"\n#pragma include_optional \"common\"\n\
        #pragma stage vertex\n#define K 0.25\nout float v; void main() { v = K * COMMON; gl_Position = vec4(0); }\n\
        #include \"fragment\"";
    let resolver = |path: &str, _: &str| {
        let text = match path {
            "common" => "#define COMMON u\nuniform float u;",
            "fragment" => {
                "#pragma stage fragment\n#define K 0.75\nin float v; out vec4 c; void main() { c = vec4(v, K, u, 1); }"
            }
            _ => return Err("there is none".to_owned()),
        };
        Ok(Included { name: path.into(), text: text.into() })
    };
    let options = strict().with(|it| it.includes = Some(Arc::new(resolver)));
    let stages = |sources: &[Source], options: &Options| {
        let translation = glfit::translate(sources, &target("gles3.0"), options).unwrap();
        assert_eq!(translation.warnings, []);
        Vec::from_iter(translation.shaders.iter().map(|it| (it.stage, it.text.contains("0.25"))))
    };
    let whole = [(Stage::Vertex, true), (Stage::Fragment, false)];
    let both = [Source::vertex(file), Source::fragment(file)];
    for sources in [&both[..], &both[..1], &both[1..]] {
        assert_eq!(stages(sources, &options), whole);
    }
    assert_eq!(stages(&both[1..], &options.with(|it| it.separable = true)), whole[1..]);
}
