//! What the polyfills' tests expect is what the driver's own features draw.

use std::path::Path;
use std::process::Command;

#[test]
fn named_blocks_and_arrays_of_them_draw_where_blocks_have_no_instance_names() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_glfit"));
    command.args([
        "test",
        "gpu-tests/language-polyfills/arrays-of-arrays.shader_test",
        "--validate",
        "--deny-skips",
    ]);
    let output = command.args(["--context", "gl3.1-bare", "--context", "gl2.1"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
fn the_same_tests_pass_natively() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("gpu-tests/language-polyfills");
    let folder = tempfile::tempdir().unwrap();
    for entry in std::fs::read_dir(tests).unwrap().map(Result::unwrap) {
        let text = std::fs::read_to_string(entry.path()).unwrap();
        let is_forcing = |line: &&str| {
            ["WITHOUT ", "POLYFILL ", "verify rung ", "verify last draw "]
                .iter()
                .any(|it| line.starts_with(it))
        };
        let lines = Vec::from_iter(text.lines().filter(|line| !is_forcing(line)));
        std::fs::write(folder.path().join(entry.file_name()), lines.join("\n")).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_glfit"));
    let output = command
        .args(["test", ".", "--context", "gl4.5", "--deny-skips"])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}
