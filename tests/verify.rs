//! Verification with tests other than the command's own. Its workers are this program, so it has its own `main`.

use glfit::context::{ContextRequest, Headless};
use glfit::suite::{self, Behaviour};
use glfit::{Feature, Rung};
use libtest_mimic::{Arguments, Trial};
use std::time::Duration;

fn test_of(feature: Feature, statement: &str) -> String {
    format!(
        "[require]\nGLSL >= 1.30\nSIZE 1 1\nFEATURE {feature}\n[vertex shader passthrough]\n[fragment shader]\n\
         uniform float zero;\nvoid main() {{ gl_FragColor = vec4(0, 1, 0, 1); {statement} }}\n\
         [test]\ndraw rect -1 -1 2 2\nprobe all rgba 0 1 0 1\n"
    )
}

fn a_rung_that_hangs_is_given_up_and_the_others_are_still_tried() {
    let folder = tempfile::tempdir().unwrap();
    let endless = "for (float x = 0.0; x < 1.0; x += zero) gl_FragDepth = x;";
    for (feature, statement) in [(Feature::Instancing, endless), (Feature::Integers, "")] {
        std::fs::write(folder.path().join(format!("{feature}.shader_test")), test_of(feature, statement))
            .unwrap();
    }
    let request = ContextRequest::named("gl3.3-bare").unwrap();
    let mut caps = Headless::open(&request).unwrap().caps().clone();
    let findings = suite::verify(folder.path(), &request, &caps, Duration::from_secs(3), |_, _| ()).unwrap();

    let tried = Vec::from_iter(findings.iter().filter(|finding| finding.result != Behaviour::Untested));
    assert_eq!(
        Vec::from_iter(tried.iter().map(|finding| (finding.feature, finding.rung, finding.result))),
        [
            (Feature::Instancing, Rung::Core, Behaviour::Hung),
            (Feature::Integers, Rung::Core, Behaviour::Works)
        ]
    );
    assert!(tried[0].shaders[1].contains("gl_FragDepth"), "{:?}", tried[0]);
    caps.avoid(&tried[0].fault().unwrap());
    assert_eq!(caps.rung(Feature::Instancing), None);
}

fn main() {
    suite::serve_if_worker();
    // llvmpipe gives up on a long loop, and softpipe doesn't.
    // SAFETY: there is no other thread yet.
    unsafe { std::env::set_var("GALLIUM_DRIVER", "softpipe") };
    let test = Trial::test("a_rung_that_hangs_is_given_up_and_the_others_are_still_tried", || {
        a_rung_that_hangs_is_given_up_and_the_others_are_still_tried();
        Ok(())
    });
    libtest_mimic::run(&Arguments::from_args(), vec![test]).exit();
}
