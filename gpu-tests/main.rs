//! Runs every `.shader_test` file in this folder on each context, as one named test.

use glfit::suite::Suite;
use std::process::ExitCode;

fn main() -> ExitCode {
    let through_shim = ["gl4.5", "gl3.3-bare", "gles3.2", "gles3.0-bare", "softpipe"];
    let wrapped = ["wrapped-gl4-5", "wrapped-gl3-3", "wrapped-gles3-0"];
    let mut suite = Suite::new(["gpu-tests"]).contexts(through_shim.into_iter().chain(wrapped));
    suite.validate = true;
    suite.deny_skips = true;
    suite.harness()
}
