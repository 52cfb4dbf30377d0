//! The library in a C program that knows nothing of it.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::process::Command;

/// What `app.c` prints on standard output and standard error.
fn run(way: &str, minor: &str, settings: &str) -> [String; 2] {
    let folder = tempfile::tempdir().unwrap();
    let (source, app) = (concat!(env!("CARGO_MANIFEST_DIR"), "/tests/app.c"), folder.path().join("app"));
    let mut build = Command::new("cc");
    build.args([source, "-D", way, "-Wl,--as-needed", "-lEGL", "-lGLESv2", "-ldl", "-o"]).arg(&app);
    assert!(build.status().unwrap().success());
    let library = std::env::current_exe().unwrap().with_file_name("libglfit_preload.so");
    let output = Command::new(app)
        .arg(minor)
        .env("LD_PRELOAD", library)
        .env("GLFIT_SETTINGS", settings)
        .output()
        .unwrap();
    assert!(output.status.success(), "{way}: {output:?}");
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

const LESSER: &str = r#"{"context": "gles3.0-bare"}"#;

#[test]
fn every_way_to_a_function_leads_through_glfit() {
    for way in ["LINKED", "PROC_ADDRESS", "DLSYM", "DLSYM_PROC_ADDRESS"] {
        assert_eq!(run(way, "0", LESSER), ["OpenGL ES 3.0, green 255, error 0\n", ""], "{way}");
    }
}

#[test]
fn a_lesser_device_refuses_a_higher_version() {
    assert_eq!(run("DLSYM", "1", LESSER)[0], "no context\n");
}

#[test]
fn settings_that_make_no_sense_are_named_and_ignored() {
    let [output, errors] = run("LINKED", "1", r#"{"context": "gl9"}"#);
    assert!(output.ends_with("green 255, error 0\n"), "{output}");
    assert!(errors.starts_with("glfit: error: GLFIT_SETTINGS is ignored: `gl9`"), "{errors}");
}
