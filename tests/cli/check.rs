//! `glfit check`.

use crate::{Folder, Run};
use serde_json::{Value, json};

const VERTEX: &str = "attribute vec4 position;\nvoid main() { gl_Position = position; }\n";
const FRAGMENT: &str = "#version 100\nvoid main() { gl_FragColor = vec4(1.0); }\n";

/// An OpenGL ES 2.0 device with no `highp` in fragment shaders, as a report.
fn old_phone() -> String {
    let strings = json!({ "GL_VERSION": "OpenGL ES 2.0", "GL_RENDERER": "Mali-400 MP" });
    json!({ "strings": strings, "limits": { "GL_MAX_VARYING_VECTORS": 12, "GL_MAX_VERTEX_ATTRIBS": 16 } })
        .to_string()
}

fn results(run: Run) -> Vec<Value> {
    let report: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    report["results"].as_array().unwrap().clone()
}

fn programs(folder: &Folder, arguments: &str) -> Vec<String> {
    let results = results(folder.run(&format!("check {arguments} --target gl4.6 --json")));
    assert!(results.iter().all(|result| result["status"] != "refused"), "{results:#?}");
    results.iter().map(|result| result["program"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_table_says_which_polyfills_and_why_and_where_it_refuses() {
    let high = "#version 100\n\nuniform highp vec4 tint;\nvoid main() { gl_FragColor = tint; }";
    let draws = "#version 460\nvoid main() { gl_Position = vec4(gl_DrawID); }";
    let phone = old_phone();
    let files = [("s/a.vert", VERTEX), ("s/a.frag", high), ("s/b.vert", draws), ("phone.json", &phone)];
    let run = Folder::with(&files).run("check s --target gl4.6 gles3.0 phone.json");
    assert_eq!((run.status, &*run.stderr), (Some(1), ""));
    for lines in [
        "Program          gl4.6   gles3.0     phone\n",
        "s/a.{vert,frag}  native  native      refused\n",
        "s/b.vert         native  polyfilled  polyfilled\n",
        "  refused on phone\n    s/a.frag:3: this target's fragment shaders have no `highp`\n",
        "  polyfilled on gles3.0, phone\n    draw-parameters, by draw-uniforms\n",
        "\n2 programs on 3 targets: 3 native, 2 polyfilled, 1 refused\n",
    ] {
        assert!(run.stdout.contains(lines), "{lines}\n{}", run.stdout);
    }
}

#[test]
fn a_compute_shader_is_listed_with_its_rung() {
    let kernel = "#version 430\nlayout(local_size_x = 2) in; layout(std430, binding = 0) buffer A { uint next, a[]; };\n\
                  void main() { a[atomicAdd(next, 1u)] = 1u; }";
    let report = Folder::with(&[("a.comp", kernel)]).run("check a.comp --target gl4.6 webgl2").success();
    assert!(report.contains("native  polyfilled\n") && report.contains("compute, by cpu-kernel"), "{report}");
}

#[test]
fn stages_are_paired_by_name() {
    let compute = "#version 430\nlayout(local_size_x = 1) in;\nvoid main() {}";
    let folder = Folder::with(&[
        ("s/sky.vert", VERTEX),
        ("s/sky.FRAG", FRAGMENT),
        ("s/sky.comp", compute),
        ("s/sea_vs.glsl", VERTEX),
        ("s/sea_fs.glsl", FRAGMENT),
        ("s/ui/vertex.glsl", VERTEX),
        ("s/ui/fragment.glsl", FRAGMENT),
        ("s/twin.vert", VERTEX),
        ("s/twin.vs", VERTEX),
        ("s/lit.frag", "#include \"part.frag\"\nvoid main() { gl_FragColor = part(); }"),
        ("s/part.frag", "vec4 part() { return vec4(1.0); }"),
        ("s/Program.cs", "class Program { static void Main() {} }"),
        ("s/.cache/junk.frag", "junk"),
        ("s/old/junk.frag", "junk"),
    ]);
    let expected = [
        "s/lit.frag",
        "s/sea{_vs.glsl,_fs.glsl}",
        "s/sky.comp",
        "s/sky.{vert,FRAG}",
        "s/twin.vert",
        "s/twin.vs",
        "s/ui/{vertex.glsl,fragment.glsl}",
    ];
    assert_eq!(programs(&folder, "s s/sky.vert --exclude old/"), expected);
}

#[test]
fn a_file_whose_name_tells_no_stage_is_not_passed_over_in_silence() {
    let folder = Folder::with(&[("s/a.vert", VERTEX), ("s/toy.glsl", FRAGMENT)]);
    assert!(folder.run("check s --target gl3.3").stderr.contains("passed over \"s/toy.glsl\""));
    assert_eq!(programs(&folder, "s --stage frag"), ["s/a.vert", "s/toy.glsl"]);
    folder.run("check s/toy.glsl --target gl3.3").fails(2, "--stage");
}

#[test]
#[cfg(feature = "wgsl")]
fn each_entry_point_of_a_module_is_checked() {
    let vertex = |name| format!("@vertex fn {name}() -> @builtin(position) vec4f {{ return vec4f(); }}\n");
    let fragment = |name| format!("@fragment fn {name}() -> @location(0) vec4f {{ return vec4f(); }}\n");
    let folder = Folder::with(&[
        ("a.wgsl", &(vertex("v") + &fragment("f"))),
        (
            "b.wgsl",
            &(vertex("v") + &fragment("f") + &fragment("g") + "@compute @workgroup_size(1) fn c() {}"),
        ),
        ("c.wgsl", &(vertex("v") + &vertex("w") + &fragment("f"))),
    ]);
    let expected = ["a.wgsl", "b.wgsl:c", "b.wgsl:f", "b.wgsl:g", "c.wgsl:f", "c.wgsl:v", "c.wgsl:w"];
    assert_eq!(programs(&folder, "a.wgsl b.wgsl c.wgsl"), expected);
}

#[test]
fn a_limit_is_the_devices_own() {
    let vertex =
        "varying vec4 small;\nvarying vec4 v[N];\nvoid main() { small = v[0] = gl_Position = vec4(0.0); }";
    let fragment = "#version 100\nprecision mediump float;\nvarying vec4 small;\nvarying vec4 v[N];\n\
                    void main() { gl_FragColor = v[0] + small; }";
    let folder = Folder::with(&[("a.vert", vertex), ("a.frag", fragment), ("phone.json", &old_phone())]);
    let check =
        |length| results(folder.run(&format!("check . --target phone.json,gles2.0 --json -D N={length}")));
    let fitting = check(11);
    assert_eq!((&fitting[0]["status"], &fitting[1]["status"]), (&json!("native"), &json!("refused")));
    assert!(fitting[1]["diagnostics"][0]["notes"][0].as_str().unwrap().contains("a device may have more"));
    let error = &check(12)[0]["diagnostics"][0];
    let message = "the vertex shader needs 13 varying vectors, but the target's GL_MAX_VARYING_VECTORS is 12";
    assert_eq!((&error["message"], &error["notes"]), (&json!(message), &json!([])));
    assert_eq!((&error["location"]["file"], &error["location"]["line"]), (&json!("./a.vert"), &json!(2)));
}

#[test]
fn a_test_that_is_held_to_a_profile_is_held_to_its_limits() {
    let test = "[vertex shader passthrough]\n[fragment shader]\n#version 100\nuniform mediump vec4 u[17];\n\
                void main() { gl_FragColor = u[16]; }\n[test]\nlink success";
    let folder = Folder::with(&[("a.shader_test", test), ("phone.json", &old_phone())]);
    folder.run("test . --context gles2.0").success();
    let held = folder.run("test . --context phone.json");
    assert!(held.status == Some(1) && held.stdout.contains("needs 17 uniform vectors"), "{held:?}");
}

#[test]
fn a_refusal_is_status_1_even_if_nobody_reads_it() {
    let folder = Folder::with(&[("s/a.frag", "not a shader")]);
    let (_, writer) = std::io::pipe().unwrap();
    let run = Run::of(folder.command("check --target gl3.3 s").stdout(writer), "");
    assert_eq!((run.status, &*run.stderr), (Some(1), ""));
    assert!(folder.run("check s --target gl3.3 -v").stderr.contains("not a shader"));
}

#[test]
fn a_wrong_call_is_status_2() {
    let folder = Folder::with(&[("s/a.vert", VERTEX), ("empty/notes.txt", "")]);
    folder.run("check s").fails(2, "--target");
    folder.run("check --target gl3.3").fails(2, "name the shaders");
    folder.run("check s --target gl3.3 gels3.0").fails(2, "did you mean `gles3.0`?");
    folder.run("check gone --target gl3.3").fails(2, "can't read gone");
    folder.run("check empty --target gl3.3").fails(2, "no shaders were found");
}
