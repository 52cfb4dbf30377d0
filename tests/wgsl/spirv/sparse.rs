//! Lookups that tell their texels' residency, or have a least level of detail.

use super::{compile, covered, run};
use crate::gpu::{Binding, Job};
use crate::{refusal, target};
use glfit::{Caps, DiagnosticKind, Feature, Options, Source};

const HEAD: &str = "#extension GL_ARB_sparse_texture2 : require
    #extension GL_ARB_sparse_texture_clamp : require
    layout(location = 0) out uvec4 result;
    layout(binding = 0) uniform sampler2D flat2;
    layout(binding = 1) uniform samplerCubeArrayShadow cubes;
    layout(binding = 2) uniform sampler2DShadow shadow;
    layout(binding = 3) uniform sampler2DMS many;
    layout(binding = 4, rgba8) readonly uniform image2D image;
    void main() { vec4 at = gl_FragCoord, texel = vec4(0); float depth = 0; int code = 0;";

fn with(extensions: &[&str]) -> Caps {
    extensions.iter().fold(target("gl4.5"), |caps, name| caps.with_extension(name))
}

fn shader(call: &str) -> String {
    format!(
        "{HEAD} {call}; result = uvec4(round(255 * texel.r), depth, sparseTexelsResidentARB(code), 0); }}"
    )
}

#[test]
fn every_texel_is_resident_where_no_texture_can_be_sparse() {
    for call in [
        "code = sparseTextureARB(flat2, vec2(0.75), texel)",
        "code = sparseTextureLodOffsetARB(flat2, vec2(0.25), 0, ivec2(1, 0), texel)",
        "code = sparseTexelFetchARB(flat2, ivec2(1, 0), 0, texel)",
    ] {
        let picture = Binding::Colour(glow::TEXTURE_2D, [2, 1], vec![vec![3, 0, 0, 0, 40, 0, 0, 0]]);
        let job = covered(Job::of(vec![Source::spirv(compile("frag", &shader(call)))]));
        job.bind("flat2", picture).draws(&[[40, 0, 1, 0]]);
    }
}

/// No software driver has these. So the operands must keep their order, and glslang must take the output.
#[test]
fn the_extensions_functions_are_called_where_the_target_has_them() {
    let caps = with(&["GL_ARB_sparse_texture", "GL_ARB_sparse_texture2", "GL_ARB_sparse_texture_clamp"]);
    let translate =
        |source| glfit::translate(&[source], &caps, &Options::default()).unwrap().shaders.remove(0).text;
    for call in [
        "code = sparseTextureARB(flat2, vec2(0.5), texel, 1.5)",
        "code = sparseTextureARB(cubes, vec4(0.5), 0.25, depth)",
        "code = sparseTextureLodOffsetARB(shadow, vec3(0.5), 2.5, ivec2(1, 2), depth)",
        "code = sparseTextureGradARB(flat2, vec2(0.5), vec2(1.5), vec2(2.5), texel)",
        "code = sparseTexelFetchARB(many, ivec2(1, 2), 3, texel)",
        "code = sparseTextureGatherARB(flat2, vec2(0.5), texel, 2)",
        "code = sparseTextureGatherOffsetARB(shadow, vec2(0.5), 0.25, ivec2(1, 2), texel)",
        "code = sparseImageLoadARB(image, ivec2(1, 2), texel)",
        "code = sparseTextureOffsetClampARB(flat2, vec2(0.5), ivec2(1, 2), 2.5, texel, 1.5)",
        "texel = textureClampARB(flat2, vec2(0.5), 2.5, 1.5)",
        "depth = textureGradOffsetClampARB(shadow, vec3(0.5), vec2(1.5), vec2(3.5), ivec2(1, 2), 2.5)",
    ] {
        let (name, operands) = call.split_once(" = ").unwrap().1.split_once('(').unwrap();
        // Variables are named anew, and constants may be written out.
        let numbers = |operands: &str| {
            let words = operands.split(['(', ')', ',', ' ']).filter(|word| word.parse::<f32>().is_ok());
            let mut numbers = Vec::from_iter(words.map(str::to_owned));
            numbers.dedup();
            numbers
        };
        let glsl = shader(call);
        for source in
            [Source::spirv(compile("frag", &glsl)), Source::fragment(format!("#version 450\n{glsl}"))]
        {
            let text = translate(source);
            let own = text.split_once(&format!("{name}(")).unwrap_or_else(|| panic!("{text}")).1;
            assert_eq!(numbers(own.split_once(';').unwrap().0), numbers(operands), "{text}");
            run("glslangValidator", &["-G", "--auto-map-locations"], "frag", text.as_bytes());
        }
    }
}

#[test]
fn a_target_that_cannot_tell_is_refused() {
    for (call, extensions, feature) in [
        (
            "code = sparseTextureARB(flat2, at.xy, texel)",
            &["GL_ARB_sparse_texture"][..],
            Feature::SparseResidency,
        ),
        ("texel = textureClampARB(flat2, at.xy, 1.0)", &[], Feature::LodClamp),
    ] {
        let module = Source::spirv(compile("frag", &shader(call)));
        let error = refusal(glfit::translate(&[module], &with(extensions), &Options::default()));
        assert_eq!(error.kind, DiagnosticKind::MissingFeature(feature), "{error}");
    }
}
