//! `glfit translate`.

use crate::{Folder, Run};
use glfit::Stage;
use std::path::Path;

const VERTEX: &str = "#version 330 core\nin vec4 corner;\nvoid main() { gl_Position = corner; }\n";
const FRAGMENT: &str = "#version 330 core\nout vec4 colour;\nvoid main() { colour = vec4(0.25); }\n";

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
    let folder =
        Folder::with(&[("in/sky.v2.VSH", VERTEX), ("in/glow.frag.glsl", FRAGMENT), ("a/b/glow.frag", "")]);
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
        folder
            .run(&format!("translate in/a.vs in/a.frag --target gl3.3 -o {output}"))
            .fails(2, "is a source");
        assert_eq!(folder.read("in/a.frag"), FRAGMENT);
        assert!(folder.list("in").iter().all(|name| ["a.vs", "a.frag", "new"].contains(&&**name)));
    }
}

#[test]
#[cfg(unix)]
fn a_link_in_the_output_folder_is_neither_replaced_nor_followed() {
    let folder = Folder::with(&[("a.frag", FRAGMENT), ("notes", "mine"), ("out/keep", "")]);
    std::os::unix::fs::symlink("../notes", folder.path("out/a.frag")).unwrap();
    folder.run("translate a.frag --target gl3.3 -o out").fails(2, "would be overwritten");
    assert_eq!(["notes", "out/a.frag"].map(|name| folder.read(name)), ["mine"; 2]);
}

#[test]
fn only_the_commands_own_output_is_replaced() {
    let folder = Folder::with(&[("a.vs", VERTEX), ("a.fs", FRAGMENT)]);
    let translate = |target| folder.run(&format!("translate a.vs a.fs --target {target} -o ."));
    let print = |target| folder.run(&format!("translate a.fs --target {target}")).success();
    translate("gl3.3").success();
    let written = folder.read("a.frag");
    assert!(written.starts_with(&print("gl3.3")));

    let unsigned = "#version 330 core\nuniform int glfit_BaseVertex;\n";
    for own in [&written, &written.replace('\n', "\r\n"), &print("gles3.0"), unsigned] {
        folder.write("a.frag", own);
        translate("gles3.0").success();
        assert!(folder.read("a.frag").starts_with("#version 300 es"));
    }
    for users in [FRAGMENT, &written.replace("0.25", "0.5"), &format!("{written}// more\n"), "// glfit_"] {
        folder.write("a.frag", users);
        translate("gl3.3").fails(2, "a.frag isn't as glfit wrote it");
        assert_eq!(folder.read("a.frag"), users);
        assert!(folder.read("a.vert").starts_with("#version 300 es"));
    }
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
fn the_output_is_in_the_targets_language() {
    let folder = Folder::with(&[("a.frag", FRAGMENT)]);
    folder.write("device.json", folder.run("probe --json --context gles3.0").success());
    for (target, version) in
        [("gl2.1", "120"), ("webgl1", "100"), ("gles3.2", "320 es"), ("device.json", "300 es")]
    {
        let printed = folder.run(&format!("translate a.frag --target {target}")).success();
        assert_eq!(printed.lines().next(), Some(&*format!("#version {version}")));
    }
}

#[test]
fn macros_and_includes_reach_the_shader() {
    let main = "#version 330\n#include \"lib/a.glsl\"\n#include \"b.glsl\"\nout vec4 colour;\n\
                #if ON\nvoid main() { colour = vec4(near(), far(), LEVEL, 1.0); }\n#endif\n";
    let folder = Folder::with(&[
        ("in/main.frag", main),
        ("in/lib/a.glsl", "#include \"../../far/b.glsl\"\nfloat near() { return 0.125; }\n"),
        ("far/lib/a.glsl", "#error the includer's own folder comes first\n"),
        ("far/b.glsl", "#pragma once\nfloat far() { return 0.375; }\n"),
    ]);
    let line = "translate in/main.frag --target gles3.0 -DON -D LEVEL=0.625";
    let printed = folder.run(&format!("{line} -I far")).success();
    assert!(["0.125", "0.375", "0.625"].iter().all(|value| printed.contains(value)), "{printed}");
    folder.run(line).fails(1, "add its folder with -I");
}

#[test]
fn an_included_file_is_never_overwritten() {
    let folder = Folder::with(&[
        ("a.frag", "#version 330\n#include \"out/a.frag\"\n"),
        ("out/a.frag", "void main() {}\n"),
    ]);
    folder.run("translate a.frag --target gl3.3 -o out").fails(2, "is a source");
    assert_eq!(folder.read("out/a.frag"), "void main() {}\n");
}

#[test]
fn strict_turns_a_warning_into_a_refusal() {
    let shader =
        "#version 100\nprecision mediump float;\nvoid main() { float x = 1; gl_FragColor = vec4(x); }\n";
    let folder = Folder::with(&[("a.frag", shader)]);
    let run = folder.run("translate a.frag --target gles2.0");
    assert!(run.stderr.starts_with("warning") && run.stderr.contains("a.frag:3:"), "{}", run.stderr);
    assert!(run.success().starts_with("#version 100"));
    folder.run("translate a.frag --target gles2.0 --strict").fails(1, "a.frag:3:");
}

#[test]
fn a_refusal_says_what_would_provide_the_feature() {
    let folder = Folder::with(&[("a.comp", "#version 430\nlayout(local_size_x = 1) in;\nvoid main() {}\n")]);
    folder.run("translate a.comp --target gles3.0").fails(1, "OpenGL ES 3.1");
    let polyfilled = folder.run("translate a.comp --target gles3.0 --json").json();
    assert!(polyfilled["plan"]["rungs"]["compute"]["polyfill"].is_string());
}

#[test]
fn a_file_as_people_save_it_gives_the_same_result() {
    let folder = Folder::with(&[("clean.frag", FRAGMENT)]);
    let text = FRAGMENT.replace('\n', " \r\n");
    folder.write("d\u{e9}j\u{e0}.FRAG", [b"\xef\xbb\xbf", text.as_bytes(), b"// caf\xe9"].concat());
    let translate = |name| folder.run(&format!("translate {name} --target gles3.0")).success();
    assert_eq!(translate("d\u{e9}j\u{e0}.FRAG"), translate("clean.frag"));
}

#[test]
#[cfg(target_os = "linux")]
fn an_include_is_found_in_a_folder_with_a_latin_1_name() {
    let folder = Folder::with(&[("x/a.frag", "#version 120\n#include \"b.h\""), ("x/b.h", "void main() {}")]);
    let name = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"caf\xe9");
    std::fs::rename(folder.path("x"), folder.path("").join(name)).unwrap();
    assert!(folder.run("check . --target gl3.3").success().contains("1 native"));
}
