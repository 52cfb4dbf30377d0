//! Saved profiles and device reports.

use crate::with_extensions;
use glfit::caps::{GpuVendor, Limit, LoadError, ProbeError};
use glfit::{Caps, Feature, Polyfill};
use serde_json::{Value, json};

fn report(version: &str, renderer: &str) -> Value {
    json!({
        "Device": { "Device": "Example", "CPU cores": 4 },
        "OpenGL ES renderer": { "GL_VENDOR": "ARM", "GL_RENDERER": renderer, "GL_VERSION": version },
        "OpenGL ES 2.0 capabilities": { "GL_MAX_VARYING_VECTORS": 12.0, "GL_MAX_TEXTURE_SIZE": 4096 },
        "OpenGL ES 3.0 capabilities": { "GL_MIN_PROGRAM_TEXEL_OFFSET": "-16", "GL_MAX_UNIFORM_BLOCK_SIZE": "-1" },
        "OpenGL ES 3.1 capabilities": { "GL_MAX_COMPUTE_WORK_GROUP_SIZE[2]": 512 },
        "OpenGL ES 3.2 capabilities": { "not supported": "" },
        "extensions": ["GL_ARM_shader_framebuffer_fetch"],
    })
}

fn load(value: &Value) -> Result<Caps, LoadError> {
    Caps::from_json(&value.to_string())
}

#[test]
fn a_device_report_loads() {
    let caps = load(&report("OpenGL ES 3.1 v1.r7p0", "Mali-T760")).unwrap();
    assert_eq!(caps.driver().unwrap().gpu(), Some(GpuVendor::Arm));
    assert!(caps.has(Feature::FramebufferFetchArm) && caps.fragment_highp());
    assert_eq!(caps.limit(Limit::MaxVaryingComponents), 48);
    assert_eq!(caps.limit(Limit::MinProgramTexelOffset), -16);
    assert_eq!(caps.limit(Limit::MaxComputeWorkGroupSizeZ), 512);
    assert_eq!(caps.limit(Limit::MaxUniformBlockSize), 16384, "an overflowed answer gives the minimum");
}

#[test]
fn a_report_of_an_old_device_has_its_gaps() {
    assert!(!load(&report("OpenGL ES 2.0", "Mali-400 MP")).unwrap().fragment_highp());
    let error = load(&report("OpenGL ES-CM 1.1", "Mali-55")).unwrap_err();
    assert!(matches!(error, LoadError::Device(ProbeError::NoShaders(_))));
}

#[test]
fn a_profile_loads_back_as_it_was() {
    let mut caps = load(&report("OpenGL ES 3.1", "Mali-T760")).unwrap();
    caps.hide_feature(Feature::Compute);
    caps.hide_polyfill(Polyfill::DrawLoop);
    let saved = serde_json::to_string_pretty(&caps).unwrap();
    assert_eq!(Caps::from_json(&saved).unwrap(), caps);
    assert_eq!(Caps::from_json(&format!("\u{feff}{}", saved.replace('\n', "\r\n"))).unwrap(), caps);
}

#[test]
fn a_wrong_profile_is_refused_with_the_cause() {
    let refusal = |field: &str, value: Value| {
        let mut profile = serde_json::to_value(with_extensions("gl3.3", &[])).unwrap();
        profile[field] = value;
        load(&profile).unwrap_err().to_string()
    };
    assert!(refusal("glfit_profile", json!(2)).contains("format 2"));
    assert!(refusal("glsl", json!({ "number": 460, "es": false })).contains("OpenGL 3.3 has no GLSL 4.60"));
    assert!(refusal("profile", json!("es")).contains("no Es profile"));
    assert!(
        refusal("limits", json!({ "GL_MAX_DRAW_BUFFERS": -4 })).contains("GL_MAX_DRAW_BUFFERS can't be -4")
    );
    assert!(matches!(load(&json!({ "name": "x" })), Err(LoadError::UnknownKind)));
    assert!(matches!(Caps::from_json("{"), Err(LoadError::Json(_))));
}
