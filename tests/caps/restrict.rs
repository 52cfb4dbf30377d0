//! Names, `-bare` and `--without`.

use crate::{named, with_extensions};
use glfit::caps::{ContextName, Function, Hidden, Limit, NameError, Profile};
use glfit::{Caps, Feature, Polyfill, Rung};

fn without(caps: Caps, names: &[&str]) -> Result<Caps, NameError> {
    caps.without(&names.iter().map(|name| name.parse()).collect::<Result<Vec<Hidden>, _>>()?)
}

fn held(caps: &Caps, name: &str) -> Option<Caps> {
    caps.held_to(name.parse().unwrap())
}

#[test]
fn names_read_back() {
    assert_eq!(ContextName::all().count(), 18);
    for name in ContextName::all() {
        assert_eq!(name.to_string().parse(), Ok(name));
        assert!(format!("{name}-bare").parse::<ContextName>().unwrap().is_bare());
        assert_eq!(ContextName::of(&Caps::named(name)), Some(name));
    }
    for wrong in ["", "gl", "gl2.0", "gl3.4", "gles3.3", "webgl3", "gl3.3-bare-bare"] {
        assert!(wrong.parse::<ContextName>().is_err(), "{wrong}");
    }
}

#[test]
fn a_wrong_name_suggests_the_right_one() {
    let nearest = |name| match without(named("gl4.5").with_extension("GL_EXT_vendors_own"), &[name]) {
        Err(NameError::Hidden { nearest, .. }) => nearest,
        other => panic!("{name}: {other:?}"),
    };
    assert_eq!(nearest("draw_parameters").as_deref(), Some("draw-parameters"));
    assert_eq!(nearest("Multiview").as_deref(), Some("multiview"));
    assert_eq!(nearest("GL_OVR_multiveiw2").as_deref(), Some("GL_OVR_multiview2"));
    assert_eq!(nearest("GL_EXT_vendor_own").as_deref(), Some("GL_EXT_vendors_own"));
    assert_eq!(nearest("xyzzy"), None);
}

#[test]
fn hiding_a_feature_forces_its_polyfill() {
    let driver = with_extensions("gl4.6", &["GL_ARB_shader_draw_parameters"]);
    let caps = without(driver, &["draw-parameters", "base-vertex"]).unwrap();
    assert_eq!(caps.rung(Feature::DrawParameters), Some(Rung::Polyfill(Polyfill::DrawUniforms)));
    assert!(caps.extension_names().is_empty());
    assert_eq!(caps.entry_point(Function::DrawElementsBaseVertex), None);
    assert_eq!(without(caps, &["draw-uniforms"]).unwrap().rung(Feature::DrawParameters), None);
}

#[test]
fn hiding_leaves_what_has_another_source() {
    let caps = without(with_extensions("gl3.3", &["GL_ARB_gpu_shader5"]), &["fma"]).unwrap();
    assert!(!caps.has(Feature::Fma) && caps.has(Feature::Frexp));
    let caps = without(named("gl3.3"), &["GL_ARB_blend_func_extended"]).unwrap();
    assert_eq!(caps.rung(Feature::DualSource), Some(Rung::Core));
}

#[test]
fn multiviews_two_extensions_go_together() {
    for name in ["multiview", "GL_OVR_multiview"] {
        let driver = with_extensions("gl4.6", &["GL_OVR_multiview", "GL_OVR_multiview2"]);
        assert!(without(driver, &[name]).unwrap().extension_names().is_empty(), "{name}");
    }
}

#[test]
fn an_extension_may_be_named_twice_or_without_its_prefix() {
    let driver = with_extensions("gles3.0", &["GL_OVR_multiview2", "GL_X_unknown"]);
    let caps = without(driver, &["OVR_multiview2", "GL_X_unknown", "GL_X_unknown"]).unwrap();
    assert_eq!(caps, named("gles3.0"));
}

#[test]
fn a_held_context_keeps_the_extensions_that_its_version_can_use() {
    let driver = with_extensions("gles3.2", &["GL_EXT_geometry_shader", "GL_EXT_base_instance"]);
    let caps = held(&driver, "gles3.0").unwrap();
    assert!(caps.has(Feature::BaseInstance) && !caps.has(Feature::Geometry));
    assert_eq!(held(&driver, "gles3.0-bare"), Some(named("gles3.0")));
    assert_eq!(held(&driver, "webgl2"), Some(named("webgl2")));
    assert_eq!(held(&driver, "gl3.0"), None);
    assert_eq!(held(&named("gles3.0"), "gles3.1"), None);
    assert_eq!(held(&named("gl4.5"), "gl2.1"), None, "a core context has no fixed function");
}

#[test]
fn a_bare_context_stays_usable() {
    let driver = with_extensions("gl3.0", &["GL_ARB_framebuffer_object", "GL_ARB_draw_instanced"]);
    let caps = held(&driver, "gl2.1-bare").unwrap();
    assert!(caps.extension_names().iter().eq(["GL_ARB_framebuffer_object"]));
    assert_eq!(caps.profile(), Profile::Compatibility);
    assert!(held(&driver, "gl3.0-bare").unwrap().extension_names().is_empty());
    assert!(named("gl3.3-bare").has(Feature::DualSource) && named("gl3.3-bare").has(Feature::BaseVertex));
}

#[test]
fn a_context_held_to_a_device_has_what_both_have() {
    let driver = with_extensions("gles3.2", &["EXT_draw_buffers", "EXT_frag_depth", "EXT_instanced_arrays"]);
    let device = with_extensions("webgl1", &["WEBGL_draw_buffers", "OES_standard_derivatives"]);
    let caps = driver.held_to_device(&device).unwrap();
    assert_eq!(caps.version(), device.version());
    assert!(caps.extension_names().iter().eq(["GL_EXT_draw_buffers"]));
    assert_eq!(caps.limit(Limit::MaxVertexAttribs), 8);
    assert_eq!(device.held_to_device(&driver), None);
}
