//! Files as people keep them: in UTF-16, and behind links.

use crate::Folder;

const SHADER: &str =
    "#version 330\n#include \"k.glsl\"\nout vec4 c;\nvoid main() { c = vec4(K); } // \u{e9}\n";
const TEST: &str = "[vertex shader passthrough]\n[fragment shader file]\ns.fs\n\
                    [test]\ndraw rect -1 -1 2 2\nprobe all rgba 0.5 0.5 0.5 0.5\n";
const FILES: [(&str, &str); 3] =
    [("b/s.fs", SHADER), ("b/k.glsl", "const float K = 0.5;\n"), ("b/t.shader_test", TEST)];

#[test]
fn every_kind_of_text_file_may_be_utf_16() {
    let clean = Folder::with(&FILES);
    clean.write("glfit.toml", "contexts = ['device.json']");
    clean.write("device.json", clean.run("probe --json --context gles3.0").success());
    clean.write("m.wgsl", "@fragment fn f() -> @location(0) vec4f { return vec4f(1); }");
    let mut lines = vec!["translate b/s.fs --target device.json", "check b --target gl3.3", "test b"];
    lines.extend(cfg!(feature = "wgsl").then_some("translate m.wgsl --target gl3.3"));
    let results = |folder: &Folder| Vec::from_iter(lines.iter().map(|line| folder.run(line).success()));

    let expected = results(&clean);
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let folder = Folder::with(&[]);
        for name in FILES.map(|file| file.0).into_iter().chain(["glfit.toml", "device.json", "m.wgsl"]) {
            let text = format!("\u{feff}{}", clean.read(name).replace('\n', "\r\n"));
            folder.write(name, Vec::from_iter(text.encode_utf16().flat_map(order)));
        }
        assert_eq!(results(&folder), expected);
    }
}

#[test]
#[cfg(unix)]
fn a_link_that_is_met_first_does_not_stand_for_the_file() {
    let folder = Folder::with(&FILES);
    std::fs::create_dir(folder.path("a")).unwrap();
    for (link, target) in [("a/l.fs", "../b/s.fs"), ("a/t.shader_test", "../b/t.shader_test")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    let table = folder.run("check . --target gl3.3").success();
    assert!(table.contains("b/s.fs") && table.contains("1 native"), "{table}");
    assert!(folder.run("translate a/l.fs --target gl3.3").success().contains("0.5"));
    assert!(folder.run("test .").success().contains("b/t.shader_test"));
}

#[test]
fn a_shadertoy_or_libretro_file_needs_no_stage_in_its_name() {
    let stages = "#pragma stage vertex\nvoid main() { gl_Position = vec4(0); }\n\
                  #pragma stage fragment\nout vec4 c; void main() { c = vec4(1); }\n";
    let folder = Folder::with(&[
        ("toy.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime); }"),
        ("crt.slang", "#version 450\n#include \"crt.inc\"\n"),
        ("crt.inc", stages),
        ("other.slang", "[shader(\"compute\")] void main() {}"),
    ]);
    let table = folder.run("check . --target gles3.0").success();
    assert!(table.contains("2 programs") && table.contains("2 native"), "{table}");
    for name in ["toy.glsl", "crt.slang"] {
        folder.run(&format!("translate {name} --target gl3.3 -o out")).success();
    }
    assert_eq!(folder.list("out"), ["crt.frag", "crt.vert", "toy.frag"]);
    assert!(folder.run("translate crt.slang --stage vert --target gl3.3").success().contains("gl_Position"));
}
