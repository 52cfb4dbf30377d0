//! `glfit probe`.

use crate::{Folder, Run};
use glfit::Feature;
use serde_json::json;

fn run(line: &str) -> Run {
    Folder::with(&[]).run(line)
}

/// The words of the line that starts with `name`.
fn row(table: &str, name: &str) -> String {
    let line = table.lines().find(|line| line.split(' ').next() == Some(name)).unwrap();
    line.split_whitespace().skip(1).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_table_has_every_feature_on_one_screen() {
    for line in ["probe", "probe --context gles2.0-bare"] {
        let table = run(line).success();
        assert!(table.starts_with("Device "), "{table}");
        assert!(
            table.lines().count() <= 55 && table.lines().all(|line| line.chars().count() <= 100),
            "{table}"
        );
        let words: Vec<&str> = table.split([' ', ',', '\n']).collect();
        assert!(Feature::ALL.iter().all(|feature| words.contains(&feature.name())), "{table}");
    }
}

#[test]
fn each_row_says_how() {
    let table = run("probe --context gles3.0-bare --all --limits").success();
    assert_eq!(row(&table, "Context"), "OpenGL ES 3.0, GLSL ES 3.00, 0 extensions");
    assert_eq!(row(&table, "instancing"), "core");
    assert!(row(&table, "draw-parameters").starts_with("polyfilled draw-uniforms: "));
    assert_eq!(row(&table, "compute"), "unavailable needs OpenGL ES 3.1");
    assert!(row(&table, "GL_MAX_VERTEX_ATTRIBS").parse::<u32>().unwrap() >= 16);
    assert_eq!(
        row(&run("probe --target gl4.6 --all --without compute").success(), "compute"),
        "unavailable hidden"
    );
}

#[test]
fn without_forces_the_polyfill() {
    let rung = |line| run(line).json()["features"]["draw-parameters"].clone();
    assert_eq!(rung("probe --json --target gl4.6"), json!("core"));
    let forced = rung("probe --json --without multiview,draw-parameters --without GL_ARB_clip_control");
    assert_eq!(forced, json!({ "polyfill": "draw-uniforms" }));
    assert_eq!(rung("probe --json --without draw-parameters,draw-uniforms"), json!(null));
}

#[test]
fn a_profile_loads_back_as_a_target() {
    let folder = Folder::with(&[]);
    let saved = folder.run("probe --json --context gles3.0 --without base-instance").success();
    folder.write("device.JSON", &saved);
    assert_eq!(folder.run("probe --json --target device.JSON").success(), saved);
}

#[test]
fn a_profiles_text_cannot_steer_the_terminal() {
    let report =
        json!({ "strings": { "GL_VERSION": "OpenGL ES 3.0", "GL_RENDERER": "a\u{1b}]0;b\u{7}\nc" } });
    let folder = Folder::with(&[("device.json", &report.to_string())]);
    let table =
        Run::of(folder.command("probe --target device.json").env("CLICOLOR_FORCE", "1"), "").success();
    assert!(table.lines().next().unwrap().ends_with("a ]0;b c"), "{table}");
}

#[test]
fn wrong_names_and_files_are_status_2() {
    run("probe --context gl3.4").fails(2, "`gl3.4` is not a context name");
    run("probe --target gels3.0").fails(2, "did you mean `gles3.0`?");
    run("probe --without dualsource").fails(2, "did you mean `dual-source`?");
    run("probe --target gone.json").fails(2, "can't read gone.json");
    Folder::with(&[("a.json", "[]")]).run("probe --target a.json").fails(2, "neither a profile");
}

#[test]
fn a_version_that_the_driver_lacks_is_status_2() {
    let folder = Folder::with(&[]);
    let run = Run::of(folder.command("probe --context gl4.6").env("GALLIUM_DRIVER", "softpipe"), "");
    run.fails(2, "no driver here has a gl4.6 context; the best is OpenGL 3.3, on softpipe");
}

#[test]
#[cfg(target_os = "linux")]
fn a_missing_driver_names_the_command_that_installs_one() {
    let folder = Folder::with(&[]);
    let without_driver =
        |line| Run::of(folder.command(line).env("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json"), "");
    without_driver("probe").fails(2, "apt-get install libegl1");
    assert!(without_driver("probe --target webgl2").success().contains("WebGL 2.0"));
}
