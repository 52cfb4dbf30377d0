//! `glfit translate`.

use crate::{Folder, Run};
use glfit::Stage;
use std::path::Path;

const VERTEX: &str = "#version 330 core\nin vec4 corner;\nvoid main() { gl_Position = corner; }\n";
const FRAGMENT: &str = "#version 330 core\nout vec4 colour;\nvoid main() { colour = vec4(0.25); }\n";
const MODULE: &str = "
override level: f32 = 0.25;
@vertex fn place(@location(0) corner: vec4f) -> @builtin(position) vec4f { return corner; }
@fragment fn grey() -> @location(0) vec4f { return vec4f(level); }
";

#[test]
fn the_usual_names_tell_the_stage() {
    let stage = |name| Stage::from_path(Path::new(name));
    for name in ["a.vert", "A.VS", "a.vsh", "a.b.vert.glsl", "a_vs.glsl", "vertex.glsl", "a.frag/b.Vert"] {
        assert_eq!(stage(name), Some(Stage::Vertex), "{name}");
    }
    assert_eq!(stage("vertex.FSH"), Some(Stage::Fragment));
    for name in ["a.glsl", "convert.glsl", "vert", "a.vert.txt", "a.vert/b"] {
        assert_eq!(stage(name), None, "{name}");
    }
}

#[test]
fn one_shader_is_printed_and_nothing_else() {
    let folder = Folder::with(&[("a.frag", FRAGMENT), ("a.txt", FRAGMENT), ("wrong.vert", FRAGMENT)]);
    let printed = folder.run("translate a.frag --target gl3.3").success();
    assert!(printed.starts_with("#version 330") && printed.contains("0.25"), "{printed}");
    assert_eq!(folder.run("translate a.txt --stage fragment --target gl3.3").success(), printed);
    assert_eq!(folder.run("translate wrong.vert --stage frag --target gl3.3").success(), printed);
    assert_eq!(folder.run("translate a.frag --context gl3.3-bare").success(), printed);
    let piped = Run::of(&mut folder.command("translate - --stage frag --target gl3.3"), FRAGMENT);
    assert_eq!(piped.success(), printed);
    folder.run("translate a.txt --target gl3.3").fails(2, "--stage");
}

#[test]
fn several_shaders_are_printed_under_their_names() {
    let folder = Folder::with(&[("a.vs.glsl", VERTEX), ("b.glsl", FRAGMENT)]);
    let printed = folder.run("translate a.vs.glsl b.glsl --stage frag").success();
    let names: Vec<&str> = printed.lines().filter(|line| line.starts_with("// ==>")).collect();
    assert_eq!(names, ["// ==> a.vert <==", "// ==> b.frag <=="]);
}

#[test]
fn output_files_are_named_after_their_sources() {
    let folder = Folder::with(&[("in/sky.v2.VSH", VERTEX), ("in/glow.frag.glsl", FRAGMENT), ("a/b/glow.frag", "old")]);
    assert_eq!(folder.run("translate in/sky.v2.VSH in/glow.frag.glsl --target gl3.3 -o a/b").success(), "");
    assert_eq!(folder.list("a/b"), ["glow.frag", "sky.v2.vert"]);
    assert!(folder.read("a/b/glow.frag").contains("0.25"));
    let permissions = |name| std::fs::metadata(folder.path(name)).unwrap().permissions();
    assert_eq!(permissions("a/b/glow.frag"), permissions("in/glow.frag.glsl"));
}

#[test]
fn a_source_is_never_overwritten() {
    let folder = Folder::with(&[("in/a.vs", VERTEX), ("in/a.frag", FRAGMENT)]);
    for output in ["in", "in/new/..", "./in/"] {
        folder.run(&format!("translate in/a.vs in/a.frag --target gl3.3 -o {output}")).fails(2, "is a source");
        assert_eq!(folder.read("in/a.frag"), FRAGMENT);
        assert!(folder.list("in").iter().all(|name| ["a.vs", "a.frag", "new"].contains(&&**name)));
    }
}

#[test]
#[cfg(unix)]
fn a_link_in_the_output_folder_is_replaced_and_not_followed() {
    let folder = Folder::with(&[("a.frag", FRAGMENT), ("notes", "mine"), ("out/keep", "")]);
    std::os::unix::fs::symlink("../notes", folder.path("out/a.frag")).unwrap();
    folder.run("translate a.frag --target gl3.3 -o out").success();
    assert_eq!(folder.read("notes"), "mine");
    assert!(folder.read("out/a.frag").contains("0.25"));
}

#[test]
fn unreadable_input_and_wrong_values_are_status_2() {
    let folder = Folder::with(&[("in/a.frag", FRAGMENT)]);
    folder.run("translate gone.frag").fails(2, "can't read gone.frag");
    folder.run("translate in").fails(2, "in is a folder");
    folder.run("translate in/a.frag --stage pixel").fails(2, "the stages are");
    folder.run("translate in/a.frag -D 1X=2").fails(2, "a macro's name");
    folder.run("translate in/a.frag --override x=nan").fails(2, "a number, true or false");
    folder.run("translate in/a.frag --target gl3.3 -o in/a.frag").fails(2, "can't make the folder");
}

#[test]
#[cfg(feature = "wgsl")]
fn a_module_gives_each_of_its_stages() {
    let folder = Folder::with(&[("m.WGSL", MODULE)]);
    let json = folder.run("translate m.WGSL --target gles3.0 --json -o out --override level=0.75").json();
    assert_eq!(folder.list("out"), ["m.frag", "m.vert"]);
    assert_eq!(json["shaders"][1]["text"], folder.read("out/m.frag"));
    assert!(json["plan"].is_object() && json["reflection"].is_object());
    let fragment = folder.run("translate m.WGSL --target gles3.0 --stage frag --override level=0.75").success();
    assert_eq!(fragment, folder.read("out/m.frag"));
    assert!(fragment.starts_with("#version 300 es") && fragment.contains("0.75"), "{fragment}");
    folder.run("translate m.WGSL --target gles3.0 --stage comp").fails(2, "m.WGSL has no compute shader");
}

#[test]
#[cfg(feature = "wgsl")]
fn an_entry_point_is_chosen_by_name() {
    let module = format!("{MODULE}@fragment fn bright() -> @location(0) vec4f {{ return vec4f(0.875); }}");
    let folder = Folder::with(&[("m.wgsl", &module)]);
    folder.run("translate m.wgsl --target gl3.3").fails(1, "bright");
    for entry in ["frag=bright", "bright", "place,bright"] {
        assert!(folder.run(&format!("translate m.wgsl --target gl3.3 --entry {entry}")).success().contains("0.875"));
    }
    folder.run("translate m.wgsl --target gl3.3 --entry dim").fails(2, "`place`, `grey`, `bright`");
}

#[test]
#[cfg(feature = "wgsl")]
fn a_refused_shader_is_status_1_and_writes_nothing() {
    let folder = Folder::with(&[("m.wgsl", "\n@fragment fn f() -> @location(0) vec4f { return missing; }")]);
    folder.run("translate m.wgsl --target gl3.3 -o out").fails(1, "m.wgsl:2:");
    assert_eq!(folder.list("."), ["m.wgsl"]);
    let run = folder.run("translate m.wgsl --target gl3.3 --json");
    let json: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((run.status, &json["diagnostics"][0]["location"]["line"]), (Some(1), &2.into()));
}
