//! The rungs that run only on a mock of their extensions, as the shaders that they make.

use crate::refusals::{FETCH, TWO_SOURCES};
use crate::rig::COVER;
use glfit::{Caps, Feature, Options, Polyfill, Rung, Source, translate};

/// The plan and the shaders for `target` with `extensions`, which must take `polyfill` for `feature`.
fn shaders(
    target: &str,
    extensions: &[&str],
    sources: &[Source],
    (feature, polyfill): (Feature, Polyfill),
) -> String {
    let caps =
        extensions.iter().fold(Caps::named(target.parse().unwrap()), |caps, name| caps.with_extension(name));
    let translation = translate(sources, &caps, &Options::default()).unwrap();
    assert_eq!(translation.plan.rung(feature), Some(Rung::Polyfill(polyfill)));
    let texts: String = translation.shaders.iter().map(|shader| format!("\n{}", shader.text)).collect();
    format!("fallbacks: {:?}\n{texts}", translation.plan.fallbacks)
}

const ARM: &[&str] = &["GL_ARM_shader_framebuffer_fetch"];

#[test]
fn colour_fetch_by_arm() {
    let rung = (Feature::FramebufferFetch, Polyfill::ArmFetch);
    insta::assert_snapshot!(shaders("gles3.0", ARM, &[Source::fragment(FETCH)], rung));
}

#[test]
fn dual_source_by_arm() {
    let rung = (Feature::DualSource, Polyfill::ArmFetch);
    insta::assert_snapshot!(shaders("gles2.0", ARM, &[Source::fragment(TWO_SOURCES)], rung));
}

#[test]
fn arm_fetch_serves_only_a_first_output_of_floats() {
    let rung = (Feature::FramebufferFetch, Polyfill::DestinationCopy);
    let integer = FETCH.replace("vec4", "ivec4").replace("0.2", "1");
    for source in [integer, FETCH.replace("inout", "layout(location = 1) inout")] {
        assert!(!shaders("gles3.0", ARM, &[Source::fragment(source)], rung).contains("ARM"));
    }
}

#[test]
fn layer_instancing_on_es() {
    let vertex =
        COVER.replace("void", "#extension GL_OVR_multiview2 : require\nlayout(num_views = 2) in;\nvoid");
    let sources = [
        Source::vertex(vertex.replace("0, 1)", "gl_InstanceID, 1)")),
        Source::fragment(
            include_str!("../../gpu-tests/multiview/views.frag").replace("in float", "uniform float"),
        ),
    ];
    let rung = (Feature::Multiview, Polyfill::LayerInstancing);
    insta::assert_snapshot!(shaders("gles3.2", &["GL_NV_viewport_array2"], &sources, rung));
}
