//! `glfit translate` on WGSL.

use crate::Folder;

const MODULE: &str = "
override level: f32 = 0.25;
@vertex fn place(@location(0) corner: vec4f) -> @builtin(position) vec4f { return corner; }
@fragment fn grey() -> @location(0) vec4f { return vec4f(level); }
";

#[test]
fn a_module_gives_each_of_its_stages() {
    let folder = Folder::with(&[("m.WGSL", MODULE)]);
    let json = folder.run("translate m.WGSL --target gles3.0 --json -o out --override level=0.75").json();
    assert_eq!(folder.list("out"), ["m.frag", "m.vert"]);
    let written = folder.read("out/m.frag");
    let (text, _) = written.split_once("// Written by glfit").unwrap();
    assert_eq!(json["shaders"][1]["text"], text);
    assert!(json["plan"].is_object() && json["reflection"].is_object());
    let fragment =
        folder.run("translate m.WGSL --target gles3.0 --stage frag --override level=0.75").success();
    assert_eq!(fragment, text);
    assert!(fragment.starts_with("#version 300 es") && fragment.contains("0.75"), "{fragment}");
    folder.run("translate m.WGSL --target gles3.0 --stage comp").fails(2, "m.WGSL has no compute shader");
}

#[test]
fn an_entry_point_is_chosen_by_name() {
    let module = format!("{MODULE}@fragment fn bright() -> @location(0) vec4f {{ return vec4f(0.875); }}");
    let folder = Folder::with(&[("m.wgsl", &module)]);
    folder.run("translate m.wgsl --target gl3.3").fails(1, "bright");
    for entry in ["frag=bright", "bright", "place,bright"] {
        assert!(
            folder
                .run(&format!("translate m.wgsl --target gl3.3 --entry {entry}"))
                .success()
                .contains("0.875")
        );
    }
    folder
        .run("translate m.wgsl --target gl3.3 --entry dim")
        .fails(2, "`place` (vertex), `grey` (fragment), `bright`");
}

#[test]
fn a_refused_shader_is_status_1_and_writes_nothing() {
    let folder = Folder::with(&[("m.wgsl", "\n@fragment fn f() -> @location(0) vec4f { return missing; }")]);
    folder.run("translate m.wgsl --target gl3.3 -o out").fails(1, "m.wgsl:2:");
    assert_eq!(folder.list("."), ["m.wgsl"]);
    let run = folder.run("translate m.wgsl --target gl3.3 --json");
    let json: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((run.status, &json["diagnostics"][0]["location"]["line"]), (Some(1), &2.into()));
}
