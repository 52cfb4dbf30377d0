//! What one test can and can't do to the others.

use super::{Folder, Run, column, drawing, passing};
use std::fs::File;
use std::io::Write;
use std::process::{Child, Command};

const GREEN: &str = "#version 120\nvoid main() { gl_FragColor = vec4(0, 1, 0, 1); }";

/// Starts three tests, and returns when the second is waiting to read its shader from the pipe.
fn start_with_a_pipe(folder: &Folder) -> (Child, File) {
    let waiting = "[require]\nGLSL >= 1.20\n[vertex shader passthrough]\n[fragment shader file]\npipe.frag\n\
        [test]\ndraw rect -1 -1 2 2\nprobe all rgba 0 1 0 1";
    for (name, text) in [("a", &*passing()), ("b", waiting), ("c", &passing())] {
        folder.write(&format!("{name}.shader_test"), text);
    }
    assert!(Command::new("mkfifo").arg(folder.path("pipe.frag")).status().unwrap().success());
    let run = folder.command("test . --jobs 1 --json results.json").spawn().unwrap();
    (run, File::create(folder.path("pipe.frag")).unwrap())
}

/// The process ID of a run's one worker.
#[cfg(target_os = "linux")]
fn worker_of(run: &Child) -> String {
    let is_child =
        |stat: &String| stat.rsplit(") ").next().unwrap().split(' ').nth(1) == Some(&run.id().to_string());
    let processes = std::fs::read_dir("/proc").unwrap().flatten();
    let stats = processes.filter_map(|process| std::fs::read_to_string(process.path().join("stat")).ok());
    let [stat] = &Vec::from_iter(stats.filter(is_child))[..] else { panic!("expected one worker") };
    stat.split(' ').next().unwrap().to_owned()
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_worker_costs_one_test() {
    let folder = Folder::with(&[]);
    let (run, _pipe) = start_with_a_pipe(&folder);
    assert!(Command::new("sh").args(["-c", "kill -9 $0", &worker_of(&run)]).status().unwrap().success());
    assert_eq!(run.wait_with_output().unwrap().status.code(), Some(1));
    let results = folder.results();
    assert_eq!(column(&results, "status"), ["pass", "crash", "pass"]);
    assert!(column(&results, "message")[1].contains("SIGKILL"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_stuck_worker_ends_with_its_run() {
    let folder = Folder::with(&[]);
    let (mut run, _pipe) = start_with_a_pipe(&folder);
    let command_line = format!("/proc/{}/cmdline", worker_of(&run));
    run.kill().unwrap();
    run.wait().unwrap();
    let has_ended = (0..500).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        std::fs::read(&command_line).unwrap_or_default().is_empty()
    });
    assert!(has_ended);
}

#[test]
fn a_test_that_passes_when_tried_again_is_flaky() {
    let folder = Folder::with(&[("green.frag", GREEN)]);
    let (run, mut pipe) = start_with_a_pipe(&folder);
    std::fs::rename(folder.path("green.frag"), folder.path("pipe.frag")).unwrap();
    pipe.write_all(GREEN.replace("0, 1, 0", "1, 0, 0").as_bytes()).unwrap();
    drop(pipe);
    let output = run.wait_with_output().unwrap();
    assert!(
        output.status.success()
            && String::from_utf8_lossy(&output.stdout).contains("flaky   ./b.shader_test")
    );
    assert_eq!(
        Vec::from_iter(folder.results().iter().map(|result| result["flaky"] == true)),
        [false, true, false]
    );
}

#[test]
fn an_endless_shader_costs_one_test() {
    let endless = passing().replace(
        "void main() {",
        "uniform float step;\nvoid main() { for (float x = 0.0; x < 1.0; x += step) gl_FragDepth = x;",
    );
    let folder = Folder::with(&[("a.shader_test", &endless), ("b.shader_test", &passing())]);
    // llvmpipe gives up on a long loop, and softpipe doesn't.
    let mut command = folder.command("test . --jobs 1 --timeout 3 --json results.json");
    Run::of(command.env("GALLIUM_DRIVER", "softpipe"), "").ends(1, "1 passed, 1 failed, 0 skipped");
    let results = folder.results();
    assert_eq!(column(&results, "status"), ["timeout", "pass"]);
    assert_eq!(results[0]["shaders"].as_array().unwrap().len(), 2);
}

#[test]
fn a_context_that_is_used_again_is_as_new() {
    let test = |inputs: &str, value: &str, rest: &str| {
        format!(
            "[require]\nSIZE 8 8\nGLSL >= 1.20\n[vertex shader]\n{inputs} varying vec4 v;\n\
             void main() {{ gl_Position = gl_Vertex; v = {value}; }}\n\
             [fragment shader]\nvarying vec4 v; void main() {{ gl_FragColor = v; }}\n{rest}\n"
        )
    };
    let clears = "clear color 1 1 1 1\nclear depth 0.5\nclear stencil 7\nclear\ndraw rect -1 -1 2 2";
    let table = "[vertex data]\ngl_Vertex/float/2 a/float/1\n0 0 1\n1 0 1\n0 1 1\n0 0 1";
    let unfed = "[test]\nprobe all rgba 0 0 0 0\nclear\nprobe all rgba 0 0 0 0\ndraw rect -1 -1 2 2\nprobe all rgba 0 0 0 1";
    let unfed = test("attribute vec4 a;", "a", unfed);
    let folder = Folder::with(&[
        ("a.shader_test", &test("", "gl_Color", &format!("[test]\n{clears}"))),
        ("b.shader_test", &unfed),
        (
            "c.shader_test",
            &test("attribute vec4 a;", "a", &format!("{table}\n[test]\ndraw arrays GL_TRIANGLES 0 3")),
        ),
        ("d.shader_test", &unfed),
        ("e.shader_test", &test("", "vec4(1)", "[test]\northo\ncolor 0.5 0.5 0.5 0.5")),
        (
            "f.shader_test",
            &test(
                "",
                "gl_ProjectionMatrix * gl_Color",
                "[test]\ndraw rect -1 -1 2 2\nprobe all rgba 1 1 1 1",
            ),
        ),
    ]);
    let (run, results) =
        folder.test(". --jobs 1 --retries 0 --context gl3.3 --context gl2.1 --context gles2.0-bare");
    assert_eq!(column(&results, "status"), ["pass"; 18], "{run:?}");
}

#[test]
fn no_state_reaches_the_next_test() {
    let messy = "color mask 0 0 0 0\nenable GL_CULL_FACE\ncull face GL_FRONT_AND_BACK\ntolerance 1\ntexture rgbw 0 (2, 2)";
    let folder = Folder::with(&[
        ("a.shader_test", &drawing("1", messy)),
        ("b.shader_test", &passing()),
        ("c.shader_test", &super::failing()),
        ("d.shader_test", &drawing("1", "fb tex 2d 0")),
    ]);
    assert_eq!(column(&folder.test(". --jobs 1 --retries 0").1, "status"), ["pass", "pass", "fail", "fail"]);
}
