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
fn the_table_gives_every_features_status_on_one_screen() {
    for line in ["probe", "probe --context gles3.0-bare", "probe --context gles2.0-bare"] {
        let table = run(line).success();
        assert!(table.starts_with("Device "), "{table}");
        assert!(
            table.lines().count() <= 40 && table.lines().all(|line| line.chars().count() <= 100),
            "{table}"
        );
        let words: Vec<&str> = table.split([' ', ',', '\n']).collect();
        let unnamed = Vec::from_iter(Feature::ALL.iter().filter(|feature| !words.contains(&feature.name())));
        let last = Vec::from_iter(table.lines().last().unwrap().split_whitespace());
        let all = Folder::with(&[]).run(&format!("{line} --all")).success();
        assert_eq!(last[1..3], ["the", "other"]);
        assert!(unnamed.iter().all(|feature| row(&all, feature.name()).starts_with(last[0])), "{table}");
    }
}

#[test]
fn it_says_which_versions_can_be_provided_and_at_what_cost() {
    let table = run("probe --target gles3.0 --versions").success();
    assert!(table.lines().any(|line| line.starts_with("Can provide") && line.contains("gl3.3")), "{table}");
    assert!(row(&table, "gl3.3").starts_with("provided `glfit run --provide gl3.3`"), "{table}");
    let status = |name| table.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next());
    let statuses = ["  geometry ", "  polygon-mode ", "  smoothing "].map(status);
    assert_eq!(statuses, ["polyfilled", "emulated", "refused"].map(Some), "{table}");
    assert!(!run("probe --target gl4.5").success().contains("Can provide"));
}

#[test]
fn each_row_says_how() {
    let table = run("probe --context gles3.0-bare --all --limits").success();
    assert_eq!(row(&table, "Context"), "OpenGL ES 3.0, GLSL ES 3.00, 0 extensions");
    assert_eq!(row(&table, "instancing"), "core");
    assert!(row(&table, "draw-parameters").starts_with("polyfilled draw-uniforms: "));
    assert!(row(&table, "compute").starts_with("polyfilled gather-kernel: "));
    assert_eq!(row(&table, "stencil-texturing"), "unavailable needs OpenGL ES 3.1");
    assert!(row(&table, "GL_MAX_VERTEX_ATTRIBS").parse::<u32>().unwrap() >= 16);
    assert_eq!(
        row(&run("probe --target gl4.6 --all --without doubles,word-pairs").success(), "doubles"),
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

#[test]
fn flags_add_precisions_formats_and_workarounds() {
    let table = run("probe --context gles3.0 --precisions --formats").success();
    assert!(table.contains("fragment highp float    -2^127 to 2^127, 23 bits"), "{table}");
    assert!(table.contains("vertex highp int        -2^31 to 2^31 - 1"), "{table}");
    assert!(row(&table, "RGBA8").starts_with("texture, filter, render"));
    assert!(row(&table, "R32UI").starts_with("texture, render"));
    assert_eq!(row(&table, "RGB9_E5"), "texture, filter");
    assert_eq!(row(&table, "RGB8_ETC2"), "texture, filter");

    let report = json!({ "strings": { "GL_VERSION": "OpenGL ES 3.2 build 1.1", "GL_RENDERER": "PowerVR Rogue GE8320" } });
    let folder = Folder::with(&[("phone.json", &report.to_string())]);
    let table = folder.run("probe --target phone.json --workarounds --formats").success();
    assert!(row(&table, "no-program-binaries").starts_with("on A program"));
    assert!(table.contains("Formats\nNot known") && !table.contains("extended-multiply"), "{table}");
}

#[test]
fn each_listed_device_can_be_probed() {
    let devices = run("probe --devices --json").json();
    let devices = devices.as_array().unwrap();
    for (number, device) in devices.iter().enumerate() {
        let probed =
            Folder::with(&[]).run(&format!("probe --json --device {number} --context gles2.0")).json();
        let renderer = probed["driver"]["renderer"].as_str().unwrap();
        assert_eq!(device["es"]["driver"]["renderer"], renderer);
        assert!(row(&run("probe --devices").success(), &number.to_string()).starts_with(renderer));
    }
    Folder::with(&[]).run(&format!("probe --device {}", devices.len())).fails(2, "there is no device");
}

#[test]
fn two_profiles_are_compared() {
    let folder = Folder::with(&[]);
    folder.write("all.json", folder.run("probe --json --context gl3.3").success());
    assert_eq!(folder.run("probe --diff all.json --context gl3.3").success(), "0 differences\n");
    let table = folder.run("probe --diff all.json --context gl3.3 --without draw-parameters").success();
    assert_eq!(row(&table, "GL_ARB_shader_draw_parameters"), "yes -");
    assert_eq!(
        row(&table, "draw-parameters"),
        "extension GL_ARB_shader_draw_parameters polyfill draw-uniforms"
    );

    let json = folder.run("probe --diff gles2.0 gles3.0 --json").json();
    let attributes = json!({ "section": "Limits", "name": "GL_MAX_VERTEX_ATTRIBS", "values": ["8", "16"] });
    assert!(json["differences"].as_array().unwrap().contains(&attributes), "{json:#}");
}

#[test]
fn a_profiles_text_stays_text_on_the_page() {
    let strings = json!({ "GL_VERSION": "OpenGL ES 3.0", "GL_RENDERER": "</title><b>`<b>`" });
    let report = json!({ "strings": strings, "extensions": ["<b>"] });
    let folder = Folder::with(&[("device.json", &report.to_string())]);
    folder.run("probe --target device.json --html page.html").success();
    let page = folder.read("page.html");
    assert!(page.contains("&lt;b&gt;") && !page.contains("<b>"));
    folder.run("probe --target device.json --html ./device.json").fails(2, "would overwrite");
}
