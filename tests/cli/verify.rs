//! `glfit probe --verify`, and the profiles that it writes.

use crate::Folder;
use glfit::caps::{Fault, Workaround};
use glfit::context::{ContextRequest, Headless};
use glfit::{Caps, Feature, Options, Polyfill, Rung, Shim, Source};
use serde_json::{Value, json};

fn verify(folder: &Folder, driver: &str, arguments: &str) -> Value {
    let mut command = folder.command(&format!("probe --verify --json {arguments}"));
    crate::Run::of(command.env("GALLIUM_DRIVER", driver), "").json()
}

fn finding<'a>(profile: &'a Value, feature: &str) -> &'a Value {
    profile["verified"].as_array().unwrap().iter().find(|finding| finding["feature"] == feature).unwrap()
}

/// `gpu-tests/coverage.rs` says which features may have no test at all.
#[test]
fn every_rung_is_drawn_and_only_the_drivers_known_faults_are_found() {
    for context in ["gl4.5", "gles3.2"] {
        let folder = Folder::with(&[]);
        let profile = verify(&folder, "llvmpipe", &format!("--context {context} --html report/page.html"));
        let caps = Caps::from_json(&profile.to_string()).unwrap();
        let findings = profile["verified"].as_array().unwrap();
        let is_known = |it: &Value| it["workarounds"].is_array() && it["rung"].get("polyfill").is_none();
        let others =
            findings.iter().filter(|it| it["result"] != "works" && it["test"].is_string() && !is_known(it));
        let others =
            Vec::from_iter(others.map(|it| format!("{} {}: {}", it["feature"], it["rung"], it["message"])));
        assert!(others.is_empty(), "{context}: {others:#?}");
        assert_eq!(findings.len(), Feature::ALL.iter().flat_map(|feature| caps.rungs(*feature)).count());

        let page = folder.read("report/page.html");
        assert!(page.contains("base64,iVBOR") && !page.contains("<script"));
        if caps.driver().unwrap().release().starts_with(&[22, 3]) {
            let crash = finding(&profile, "integer-functions");
            assert_eq!(
                (&crash["result"], &crash["workarounds"]),
                (&json!("crashed"), &json!(["extended-multiply"]))
            );
            assert!(page.contains("umulExtended("));
            assert!(!profile["verified"].to_string().contains("vertex-id-base"), "{context}");
        }
    }
}

#[test]
fn a_feature_that_draws_wrongly_is_refused_with_the_profile() {
    let folder =
        Folder::with(&[("a.frag", "#version 150\nout vec4 c;\nvoid main() { c = vec4(gl_PrimitiveID); }")]);
    let profile = verify(&folder, "softpipe", "--context gl3.2-bare");
    assert_eq!(finding(&profile, "primitive-id")["result"], "wrong");
    assert_eq!(finding(&profile, "geometry")["result"], "works");
    folder.write("soft.json", profile.to_string());
    folder.run("translate a.frag --target soft.json").fails(1, "found it broken on this driver");
    assert_eq!(folder.run("probe --target soft.json --json").json(), profile);
}

#[test]
fn a_shim_avoids_the_faults_of_its_own_driver_and_release_alone() {
    let context = Headless::open(&ContextRequest::default()).unwrap();
    let mut profile = context.caps().clone();
    for (feature, rung, workarounds) in [
        (Feature::Inverse, Rung::Core, vec![]),
        (Feature::Fma, Rung::Polyfill(Polyfill::FloatRoutines), vec![]),
        (Feature::CommonFunctions, Rung::Core, vec![Workaround::IsNan]),
    ] {
        profile.avoid(&Fault { feature, rung, workarounds });
    }
    let saved = serde_json::to_value(&profile).unwrap();
    let shim_with = |saved: &Value| {
        let profile = Caps::from_json(&saved.to_string()).unwrap();
        // SAFETY: the context is current, and this is its loader.
        unsafe { Shim::with_profile(|name| context.proc_address(name), &profile) }.unwrap()
    };
    let text = "#version 330\nin mat2 m;\nvoid main() { gl_Position = vec4(inverse(m)[0], isnan(m[1])); }";
    let plan =
        |shim: &Shim| shim.program_with(&[Source::vertex(text)], &Options::default()).unwrap().plan().clone();

    let shim = shim_with(&saved);
    assert_eq!(plan(&shim).rung(Feature::Inverse), Some(Rung::Polyfill(Polyfill::FloatRoutines)));
    assert!(plan(&shim).workarounds.contains(&Workaround::IsNan));
    assert!(shim.caps().rungs(Feature::Fma).all(Rung::is_native));

    for (field, value) in [("renderer", "another GPU"), ("version", "4.6 (Core Profile) Mesa 99.0.0")] {
        let mut other = saved.clone();
        other["driver"][field] = value.into();
        let plan = plan(&shim_with(&other));
        assert_eq!((plan.rung(Feature::Inverse), plan.workarounds.len()), (Some(Rung::Core), 0));
    }
}
