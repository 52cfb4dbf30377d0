//! `glfit test`: verdicts, selection, and the project file.

mod images;
mod reports;
mod workers;

use super::{Folder, Run};
use serde_json::Value;

/// A test that draws `colour` in an 8x8 window, and then runs `commands`, which start on line 9.
fn drawing(colour: &str, commands: &str) -> String {
    format!(
        "[require]\nSIZE 8 8\n[vertex shader passthrough]\n[fragment shader]\n#version 120\n\
         void main() {{ gl_FragColor = vec4({colour}); }}\n[test]\ndraw rect -1 -1 2 2\n{commands}\n"
    )
}

fn passing() -> String {
    drawing("0, 1, 0, 1", "probe all rgba 0 1 0 1")
}

fn failing() -> String {
    drawing("1, 0, 0, 1", "probe all rgba 0 1 0 1")
}

fn needing_multiview() -> String {
    passing().replace("SIZE", "WITHOUT multiview\nNATIVE multiview\nSIZE")
}

impl Folder {
    /// Runs `glfit test` with `arguments`, and gives the results of its JSON report too.
    fn test(&self, arguments: &str) -> (Run, Vec<Value>) {
        let run = self.run(&format!("test {arguments} --json results.json"));
        assert!(matches!(run.status, Some(0 | 1)), "{run:?}");
        (run, self.results())
    }

    fn results(&self) -> Vec<Value> {
        let report: Value = serde_json::from_str(&self.read("results.json")).unwrap();
        report["results"].as_array().unwrap().clone()
    }
}

impl Run {
    #[track_caller]
    fn ends(&self, status: i32, summary: &str) {
        assert_eq!(
            (self.status, self.stdout.lines().last()),
            (Some(status), Some(summary)),
            "{}",
            self.stdout
        );
    }
}

fn column<'a>(results: &'a [Value], key: &str) -> Vec<&'a str> {
    results.iter().map(|result| result[key].as_str().unwrap()).collect()
}

#[test]
fn each_test_gets_a_verdict_on_each_context() {
    let folder = Folder::with(&[
        ("t/a.shader_test", &passing()),
        ("t/b.shader_test", &failing()),
        ("t/deep/c.shader_test", &needing_multiview()),
        ("t/notes.txt", "not a test"),
    ]);
    let (run, results) = folder.test("t t/a.shader_test --context gl3.3-bare --context gl2.1");
    run.ends(1, "2 passed, 2 failed, 2 skipped");
    assert_eq!(column(&results, "status"), ["pass", "fail", "skip"].repeat(2));
    assert_eq!(column(&results, "context"), [["gl3.3-bare"; 3], ["gl2.1"; 3]].concat());
    assert_eq!(results[1]["command"], "glfit test t/b.shader_test --context gl3.3-bare");
    assert!(
        run.stdout.contains("t/b.shader_test:9: at (0, 0), expected 0.0 1.0 0.0 1.0, found 1.0 0.0 0.0 1.0")
    );
    assert!(run.stdout.contains("c.shader_test@gl2.1: the test needs the driver's own `multiview`"));
    folder.run("test t --exclude b.shader_test").ends(0, "1 passed, 0 failed, 1 skipped");
}

#[test]
fn a_mistake_in_a_test_fails_it_with_the_cause() {
    let mistakes = [
        ("paint it black", ":9: unknown command"),
        ("probe rgba 8 0 0 1 0 1", "outside the 8x8 framebuffer"),
        ("probe rect rgba (0, 0, 0, 8) (1, 1, 1, 1)", "the probe is empty"),
        ("probe all rgba 0 1 0 0.98", "found 0.0 1.0 0.0 1.0"),
        ("tolerance 3\nprobe all rgba 1 0 0 1", "accepts every colour; write 0.012"),
        ("tolerance 3\ncompare image absent.png", "accepts every colour"),
        ("tolerance 3 0 3 3\nprobe all rgba 0 0 0 1", "found 0.0 1.0 0.0 1.0"),
        ("probe all rgba nan 1 0 1", "expected NaN"),
        ("probe all rgba uint 0 1 0 1", "doesn't hold integers"),
        (
            "draw rect ortho 5 6 1 1\ncolor mask 1 0 0 0\nclear color 1 1 1 1\nenable SCISSOR_TEST\nscissor 5 6 1 1\nclear\nprobe all rgb 0 1 0",
            "at (5, 6)",
        ),
        ("uniform float absent 1", "no uniform `absent`"),
        ("draw elements GL_POINTS 0 1", "no [index data]"),
        ("draw arrays GL_POINTS 1 1\n[vertex data]\npiglit_vertex/float/2\n0 0", "reads vertex 1"),
        ("fb tex 2d 3", "no texture has been made at 3"),
        ("texture rgbw 0 (100000, 100000)", "more than the limit"),
        ("texture file 0 absent.png", "absent.png can't be read"),
        ("viewport 0 0 -1 1", "GL_INVALID_VALUE"),
        ("link error", "should have been refused"),
        ("verify next draw refused\ndraw rect 0 0 1 1", "should have been refused"),
        ("verify rung base-vertex polyfill", "took another rung: core"),
        ("verify last draw base-vertex base-vertex-pointers", "took no polyfill"),
        ("[fragment shader file]\nabsent.frag", "absent.frag"),
        ("[require]\nWITHOUT nonsense", "nonsense"),
    ];
    let folder = Folder::with(&[]);
    for (index, (commands, _)) in mistakes.iter().enumerate() {
        folder.write(&format!("{index:02}.shader_test"), drawing("0, 1, 0, 1", commands));
    }
    let (_, results) = folder.test(". --context gl3.3 --retries 0");
    assert_eq!(column(&results, "status"), ["fail"].repeat(mistakes.len()));
    for (message, (_, cause)) in column(&results, "message").iter().zip(mistakes) {
        assert!(message.contains(cause), "{cause}: {message}");
    }
}

#[test]
fn a_wrong_call_or_a_missing_context_is_status_2() {
    let project = "[context.other]\ndriver = 'no such driver'\n[context.none]\nenv = { __EGL_VENDOR_LIBRARY_FILENAMES = '' }";
    let folder =
        Folder::with(&[("t/a.shader_test", &passing()), ("t/glfit.toml", project), ("empty/a.txt", "")]);
    folder.run("test absent").fails(2, "absent");
    folder.run("test empty").fails(2, "empty has no .shader_test files");
    folder.run("test t --filter zebra").fails(2, "no test is selected");
    folder.run("test t --context gl9.9").fails(2, "gl9.9");
    folder.run("test t --without GL_nonsense").fails(2, "GL_nonsense");
    folder.run("test t --shard 3/2").fails(2, "I from 1 to N");
    folder.run("test t --context other").fails(2, "apt-get install");
    folder.run("test t --context none").fails(2, "apt-get install");
    folder.write("t/glfit.toml", "[[rule]]\ntests = ['*']\nexpect = 'fail'");
    folder.run("test t").fails(2, "missing field `reason`");
}

#[test]
fn shards_share_the_listed_cases_out() {
    let folder = Folder::with(&[
        ("a.shader_test", ""),
        ("b.shader_test", ""),
        ("glfit.toml", "contexts = ['gl3.3', 'gles3.0']"),
    ]);
    let list = |more: &str| {
        Vec::from_iter(folder.run(&format!("test . --list {more}")).success().lines().map(String::from))
    };
    let all = [
        "./a.shader_test@gl3.3",
        "./b.shader_test@gl3.3",
        "./a.shader_test@gles3.0",
        "./b.shader_test@gles3.0",
    ];
    assert_eq!(list(""), all);
    assert_eq!(
        [list("--shard 1/3"), list("--shard 2/3"), list("--shard 3/3")].concat(),
        [0, 3, 1, 2].map(|i| all[i])
    );
    assert_eq!(list("--filter @gles --exclude /a."), [all[3]]);
}

#[test]
fn an_expected_failure_must_fail_and_only_on_its_driver() {
    let rule = |test, driver| {
        format!("[[rule]]\ntests = ['**/{test}.*']\ndriver = '{driver}'\nexpect = 'fail'\nreason = 'bug 7'\n")
    };
    let folder = Folder::with(&[
        ("t/glfit.toml", &[rule("a", ""), rule("b", ""), rule("c", "another driver")].concat()),
        ("t/a.shader_test", &failing()),
        ("t/b.shader_test", &passing()),
        ("t/c.shader_test", &failing()),
    ]);
    let (run, results) = folder.test("t");
    run.ends(1, "0 passed, 2 failed, 1 skipped");
    assert!(column(&results, "message")[0].starts_with("expected to fail: bug 7"));
    assert_eq!(results[1]["message"], "it passed, but the project file expects it to fail: bug 7");
}

#[test]
fn only_foreseen_skips_survive_deny_skips() {
    let folder = Folder::with(&[
        ("a.shader_test", &needing_multiview()),
        ("b.shader_test", &drawing("1", "clip control GL_LOWER_LEFT GL_ZERO_TO_ONE")),
        ("c.shader_test", &drawing("1", "clip control GL_LOWER_LEFT GL_ZERO_TO_ONE")),
        (
            "glfit.toml",
            "[[rule]]\ntests = ['c.*']\ncontexts = ['gl3.3-bare']\nexpect = 'skip'\nreason = 'too old'",
        ),
    ]);
    let (_, results) = folder.test(". --context gl3.3-bare --deny-skips");
    assert_eq!(column(&results, "status"), ["skip", "fail", "skip"]);
}

#[test]
fn a_profile_holds_the_local_driver_to_its_device() {
    let folder = Folder::with(&[("a.shader_test", &passing().replace("SIZE", "NATIVE base-instance\nSIZE"))]);
    folder.write("old.json", folder.run("probe --target gl3.3 --json").success());
    let (_, results) = folder.test(". --context gl4.2 --context old.json");
    assert_eq!(column(&results, "status"), ["pass", "skip"]);
}

#[test]
fn shaders_come_from_files_beside_the_test() {
    let from_files = "[require]\nGLSL >= 1.30\n[vertex shader passthrough]\n[fragment shader file]\n../my shaders/a.frag\n\
        [test]\ndefine RED 0.2\ndraw rect -1 -1 2 2\nprobe all rgb 0.2 0.6 0";
    let folder = Folder::with(&[
        ("t/a.shader_test", from_files),
        (
            "my shaders/a.frag",
            "#include \"green.glsl\"\nvoid main() { gl_FragColor = vec4(RED, green, 0, 1); }",
        ),
        ("my shaders/green.glsl", "const float green = 0.6;"),
    ]);
    folder.run("test t").ends(0, "1 passed, 0 failed, 0 skipped");
}

#[test]
fn a_wrong_shader_is_shown_at_its_line_of_the_test() {
    let folder = Folder::with(&[("a.shader_test", &drawing("nonsense", ""))]);
    let run = folder.run("test a.shader_test");
    run.ends(1, "0 passed, 1 failed, 0 skipped");
    assert!(run.stdout.contains("--> a.shader_test:6:35"), "{}", run.stdout);
    folder
        .write("a.shader_test", drawing("nonsense", "verify refused semantic nonsense").replace("draw", "#"));
    folder.run("test .").ends(0, "1 passed, 0 failed, 0 skipped");
    folder.write("a.shader_test", drawing("nonsense", "verify refused syntax").replace("draw", "#"));
    assert!(folder.run("test .").stdout.contains("refused for another reason"));
}

#[test]
#[cfg(feature = "spirv")]
fn a_spirv_module_comes_from_a_file() {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let wgsl = "@vertex fn v(@location(0) p: vec4f) -> @builtin(position) vec4f { return p; }
        @group(1) @binding(2) var<uniform> tint: vec4f;
        @fragment fn f() -> @location(0) vec4f { return tint; }";
    let module = naga::front::wgsl::parse_str(wgsl).unwrap();
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    let words = naga::back::spv::write_vec(&module, &info, &Default::default(), None).unwrap();
    let test = "[spirv file]\na.spv\n[test]\nubo 1:2 data float 0.2 0.4 0.6 0.8\ndraw rect -1 -1 2 2\nprobe all rgba 0.2 0.4 0.6 0.8";
    let folder = Folder::with(&[("a.shader_test", test), ("b.shader_test", &test.replace("1:2", "0:2"))]);
    folder.write("a.spv", Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())));
    let (_, results) = folder.test(".");
    assert_eq!(column(&results, "status"), ["pass", "fail"]);
    assert!(column(&results, "message")[1].contains("needs a `ubo` command for 1:2"));
}

#[test]
fn a_race_fails_a_test_whose_kernels_are_checked() {
    let test = |place| {
        format!(
            "[compute shader]\n#version 430\nlayout(local_size_x = 2) in; layout(std430, binding = 0) buffer A {{ uint a[]; }};\n\
             void main() {{ a[{place}] = gl_LocalInvocationIndex; }}\n[test]\nssbo 0 8\ncompute 1 1 1\n"
        )
    };
    let folder =
        Folder::with(&[("a.shader_test", &test("gl_LocalInvocationIndex")), ("b.shader_test", &test("0"))]);
    folder.run("test . --context gl4.5").ends(0, "2 passed, 0 failed, 0 skipped");
    let (run, results) = folder.test(". --context gl4.5 --check-kernels");
    assert_eq!(column(&results, "status"), ["pass", "fail"]);
    assert!(run.stdout.contains("b.shader_test:4: "), "{}", run.stdout);
}
