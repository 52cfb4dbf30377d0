//! `glfit run`, as far as it needs no GL. The preload library has tests of its own.
#![cfg(target_os = "linux")]

use super::{Folder, Run};
use std::process::Command;

const LIBRARY: &str = "libglfit_preload.so";

/// Runs an installed copy of the command. Its library, if any, is an empty one.
fn run(prefix: &str, library: Option<&str>, arguments: &[&str]) -> (Run, Folder) {
    let folder = Folder::with(&[("empty.c", "")]);
    let binary = folder.path(prefix).join("bin/glfit");
    let install = r#"mkdir -p "$0/bin" "$0/lib" && cp "$1" "$0/bin" && { [ -z "$2" ] || cc -shared empty.c -o "$0/$2"; }"#;
    let library = library.map_or(String::new(), |place| format!("{place}/{LIBRARY}"));
    let mut command = Command::new("sh");
    command.args(["-c", install, prefix, env!("CARGO_BIN_EXE_glfit"), &library]).current_dir(folder.path(""));
    assert!(command.status().unwrap().success());

    let output =
        Command::new(binary).arg("run").args(arguments).current_dir(folder.path("")).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (Run { status: output.status.code(), stdout, stderr }, folder)
}

#[test]
fn the_status_and_the_signals_are_the_apps() {
    assert_eq!(run("a", Some("bin"), &["--", "sh", "-c", "exit 7"]).0.status, Some(7));
    // An ignored SIGPIPE, which is Rust's default, would let the shell go on.
    assert_eq!(run("a", Some("bin"), &["sh", "-c", "kill -PIPE $$"]).0.status, None);
}

#[test]
fn the_app_gets_the_library_and_the_settings() {
    let script = "echo $GLFIT_SETTINGS $GLFIT_LOG; cat /proc/self/maps";
    let options = ["--log", "--without", "multiview", "--dump", "out/shaders", "--", "sh", "-c", script];
    let (run, folder) = run("with space", Some("lib"), &options);
    for part in [
        r#"["multiview"]"#,
        r#""provide":[]"#,
        "/out/shaders\"",
        "} info",
        "with space/lib/libglfit_preload.so",
    ] {
        assert!(run.stdout.contains(part), "no {part} in {run:?}");
    }
    assert!(folder.path("out/shaders").is_dir());
}

#[test]
fn what_stops_the_app_from_starting_is_named() {
    for (library, arguments, cause) in [
        (None, &["true"][..], "scripts/install"),
        (Some("lib"), &["./absent"], "can't run ./absent"),
        (Some("lib"), &["--provide", "GL_ARB_bindless_texture", "true"], "can't provide"),
        (Some("lib"), &["--context", "absent.json", "true"], "can't read absent.json"),
        (Some("lib"), &["--context", "webgl2", "true"], "no native app"),
    ] {
        let (run, _) = run("a", library, arguments);
        assert!(run.status == Some(2) && run.stderr.contains(cause), "{run:?}");
    }
}
