use std::process::Command;

/// `gpu-tests` as a whole needs OpenGL 3.3 or ES 3.0, but the dialects' tests go all the way down.
#[test]
fn the_dialect_tests_pass_on_the_oldest_contexts() {
    let arguments =
        ["test", "gpu-tests/dialects", "--validate", "--context", "gl2.1-bare,gl3.0-bare,gles2.0-bare"];
    let output = Command::new(env!("CARGO_BIN_EXE_glfit")).args(arguments).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    // ES 2.0 has one draw buffer to broadcast to and no depth modes, and neither it nor OpenGL 2.1 has true integers
    // or `flat`. OpenGL 3.0's own flat shading can't take a line's first vertex.
    assert!(text.trim_end().ends_with(" passed, 0 failed, 14 skipped"), "{text}");
}

/// It isn't among `gpu-tests`, as Mesa's software drivers get such chains wrong when they are left whole.
#[test]
fn chains_that_are_cut_up_for_browsers_keep_their_results() {
    let arguments =
        ["test", "tests/glsl/long-chains.shader_test", "--validate", "--context", "webgl1,webgl2"];
    let output = Command::new(env!("CARGO_BIN_EXE_glfit")).args(arguments).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.trim_end().ends_with("2 passed, 0 failed, 0 skipped"), "{text}");
}
