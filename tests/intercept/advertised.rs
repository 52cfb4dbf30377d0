//! What a context says of itself.

use crate::rig::*;
use glfit::caps::Fault;
use glfit::intercept::{Provided, Settings};
use glfit::{Feature, Rung};
use glow::HasContext;
use std::collections::BTreeSet;

#[test]
fn a_function_that_needs_no_help_is_the_drivers_own() {
    let rig = Rig::new("gl3.3", "");
    for name in [c"glShaderSource", c"glGetError", c"glClearColor", c"glTexSubImage2D", c"glFinish"] {
        assert_eq!(rig.address(name), rig.headless.proc_address(name), "{name:?}");
    }
    assert_ne!(rig.address(c"glLinkProgram"), rig.headless.proc_address(c"glLinkProgram"));
}

#[test]
fn a_bare_context_lists_the_polyfilled_extensions() {
    let rig = Rig::new("gles3.0-bare", "");
    for extension in [
        "GL_EXT_base_instance",
        "GL_EXT_blend_func_extended",
        "GL_OES_draw_elements_base_vertex",
        "GL_OVR_multiview",
        "GL_OVR_multiview2",
        "GL_EXT_shader_framebuffer_fetch",
        "GL_ARM_shader_framebuffer_fetch_depth_stencil",
        "GL_NV_shader_noperspective_interpolation",
    ] {
        assert!(rig.lists(extension), "{extension}");
    }
    assert!(!rig.lists("GL_ARB_shader_draw_parameters") && !rig.lists("GL_EXT_geometry_shader"));
    unsafe {
        let one_string = rig.get_parameter_string(glow::EXTENSIONS);
        assert_eq!(
            &one_string.split_whitespace().map(String::from).collect::<std::collections::HashSet<_>>(),
            rig.supported_extensions()
        );
        assert!(rig.get_parameter_string(glow::VERSION).starts_with("OpenGL ES 3.0 "));
        assert_eq!(rig.get_parameter_string(glow::SHADING_LANGUAGE_VERSION), "OpenGL ES GLSL ES 3.00");
        assert_eq!(rig.get_parameter_i32(glow::MINOR_VERSION), 0);
        assert_eq!(rig.get_parameter_i32(glow::MAX_DUAL_SOURCE_DRAW_BUFFERS), 1);
        assert_eq!(rig.get_parameter_f32(0x9631), 8.0);
        let units = |gl: &glow::Context| gl.get_parameter_i32(glow::MAX_COMBINED_TEXTURE_IMAGE_UNITS);
        assert!(units(&rig) < units(rig.headless.gl()));
        rig.expect_error(glow::NO_ERROR);
        assert!(call!(rig, glGetStringi(glow::EXTENSIONS => u32, 9999 => u32) -> *const u8).is_null());
        rig.expect_error(glow::INVALID_VALUE);
    }
}

#[test]
fn an_extension_goes_with_its_last_rung() {
    let rig = Rig::new("gl3.3-bare", "pass-per-view draw-uniforms");
    assert!(!rig.lists("GL_OVR_multiview2") && !rig.lists("GL_ARB_shader_draw_parameters"));
    assert!(rig.lists("GL_ARB_base_instance") && rig.lists("GL_ARB_shading_language_packing"));
}

#[test]
fn an_error_that_the_app_has_yet_to_fetch_survives() {
    let rig = Rig::new("gles3.0-bare", "");
    unsafe { rig.line_width(-1.0) };
    rig.program(DRAW_ID[0], DRAW_ID[1]);
    unsafe { rig.draw_arrays(glow::TRIANGLES, 0, 3) };
    rig.expect_error(glow::INVALID_VALUE);
    rig.expect_error(glow::NO_ERROR);
}

#[test]
fn a_feature_that_was_found_broken_is_polyfilled() {
    let mut verified = Rig::new("gl4.5", "").headless.caps().clone();
    verified.avoid(&Fault { feature: Feature::DualSource, rung: Rung::Core, workarounds: Vec::new() });
    let rig = Rig::with("gl4.5", Settings::default().with(|it| it.verified = Some(verified)));
    rig.program(COVER, DUAL);
    assert!(rig.log().contains("dual-source: polyfill"));
}

#[test]
fn every_function_of_the_registry_is_handled_or_marked_harmless() {
    let output =
        std::process::Command::new("python3").args(["scripts/entry-points", "--check"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn providing(provide: &[&str], unlist: &[&str]) -> Settings {
    Settings::default().with(|it| {
        it.provide = provide.iter().map(|name| name.parse().unwrap()).collect();
        it.unlist = unlist.iter().map(|name| name.to_string()).collect();
    })
}

#[test]
fn only_what_is_asked_for_is_provided() {
    let listed = |settings| Rig::with("gles3.0-bare", settings).supported_extensions().clone();
    let own = listed(providing(&[], &[]));
    assert!(!own.contains("GL_OVR_multiview") && !own.contains("GL_EXT_base_instance"));
    let added = |settings| BTreeSet::from_iter(listed(settings).difference(&own).cloned());
    assert_eq!(
        Vec::from_iter(added(providing(&["ovr_multiview2"], &[]))),
        ["GL_OVR_multiview", "GL_OVR_multiview2"]
    );
    let most = added(providing(&["extensions"], &["OVR_multiview"]));
    assert!(most.contains("GL_EXT_base_instance") && !most.iter().any(|name| name.contains("multiview")));
    assert!("GL_ARB_bindless_texture".parse::<Provided>().unwrap_err().contains("GL_OVR_multiview2"));
}

#[test]
fn any_extension_can_be_unlisted_and_loses_its_macro() {
    let rig = Rig::with("gl4.5", providing(&[], &["GL_MESA_pack_invert", "GL_ARB_shader_draw_parameters"]));
    assert!(
        !rig.lists("GL_MESA_pack_invert")
            && rig.headless.gl().supported_extensions().contains("GL_MESA_pack_invert")
    );
    let colour = "#ifdef GL_ARB_shader_draw_parameters\nvec4(1, 0, 0, 1)\n#else\nvec4(0, 1, 0, 1)\n#endif\n";
    rig.program(COVER, &format!("#version 450\nout vec4 o; void main() {{ o =\n{colour}; }}"));
    assert_eq!(rig.cover(), GREEN);
}

#[test]
fn a_feature_that_is_not_listed_is_still_polyfilled() {
    let rig = Rig::with("gl3.3-bare", providing(&[], &[]));
    assert!(!rig.lists("GL_ARB_shader_draw_parameters"));
    rig.program(DRAW_ID[0], DRAW_ID[1]);
    assert_eq!(rig.cover_twice(), GREEN);
}

#[test]
fn a_version_is_rehearsed_with_its_extensions_and_limits() {
    let rig = Rig::with("gl3.3", providing(&[], &[]));
    for later in ["GL_ARB_compute_shader", "GL_ARB_direct_state_access", "GL_ARB_buffer_storage"] {
        assert!(!rig.lists(later), "{later}");
    }
    assert!(rig.lists("GL_ARB_sampler_objects"));
    assert_eq!(unsafe { rig.get_parameter_i32(glow::MAX_TEXTURE_SIZE) }, 1024);
}

#[test]
fn a_saved_profile_is_rehearsed() {
    let device =
        glfit::Caps::named("gles3.0-bare".parse().unwrap()).with_extension("GL_EXT_color_buffer_float");
    let rig = Rig::with("gles3.2", providing(&[], &[]).with(|it| it.device = Some(device)));
    assert!(rig.lists("GL_EXT_color_buffer_float") && !rig.lists("GL_EXT_geometry_shader"));
    assert!(unsafe { rig.get_parameter_string(glow::VERSION) }.starts_with("OpenGL ES 3.0 "));
    assert_eq!(unsafe { rig.get_parameter_i32(glow::MAX_DRAW_BUFFERS) }, 4);
}
