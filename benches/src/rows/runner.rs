//! `glfit test` against piglit's own runner, given all the tests in one call.

use super::link::NO_DRIVER_CACHE;
use crate::measure::{Clock, Goal, Pair, report};
use crate::{child, corpus};
use anyhow::{Result, ensure};
use std::path::PathBuf;
use std::process::Command;

const TESTS: usize = 80;

fn sample() -> Result<Vec<PathBuf>> {
    let all = corpus::paths(
        "piglit/usr/lib/*/piglit/generated_tests/spec/glsl-1.30/execution/built-in-functions/[fv]s-*",
    )?;
    Ok(all.iter().step_by((all.len() / TESTS).max(1)).take(TESTS).cloned().collect())
}

/// The time that `command` takes. `has_passed` judges what it printed.
fn time(command: &mut Command, has_passed: impl Fn(&str) -> bool) -> Result<f64> {
    let mut output = Ok(String::new());
    let seconds = Clock::Wall.time(|| output = child::output(command.envs(NO_DRIVER_CACHE)));
    let output = output?;
    ensure!(has_passed(&output), "not every test passed:\n{output}");
    Ok(seconds)
}

pub fn piglit() -> Result<()> {
    let (tests, piglit) = (sample()?, corpus::paths("piglit-runner/usr/lib/*/piglit")?.remove(0));
    let ours = |jobs: usize| {
        let mut command = Command::new(child::this_program().with_file_name("glfit"));
        command.args(["test", "--quiet", "--context", "gl4.5", "--jobs", &jobs.to_string()]).args(&tests);
        time(&mut command, |output| output.contains(&format!("{TESTS} passed, 0 failed")))
    };
    let theirs = || {
        let mut command = Command::new(piglit.join("bin/shader_runner"));
        command.args(&tests).args(["-auto", "-fbo", "-report-subtests"]);
        command.env("PIGLIT_PLATFORM", "surfaceless_egl").env("LD_LIBRARY_PATH", piglit.join("lib"));
        time(&mut command, |output| {
            output.lines().filter(|it| it.contains("subtest") && it.contains("\"pass\"")).count() == TESTS
        })
    };
    let cores = std::thread::available_parallelism()?.get();
    let (mut alone, mut together): (Vec<Pair>, Vec<Pair>) = Default::default();
    for _ in 0..3 {
        let (theirs, one, all) = (theirs()?, ours(1)?, ours(cores)?);
        alone.push([one, theirs]);
        together.push([all, one]);
    }
    let measure = format!("`glfit test --jobs 1`, {TESTS} piglit tests");
    report(&measure, "piglit's batched `shader_runner`", &alone, Goal::AtMost(1.05));
    // Near-linear is taken to mean four fifths of linear.
    let goal = Goal::Faster((8 * cores) as f64 / 10.0);
    report(&format!("… with `--jobs {cores}`"), "`--jobs 1`", &together, goal);
    Ok(())
}
