//! JUnit XML and the web page.

use super::{Folder, drawing, needing_multiview, passing};

#[test]
fn reports_hold_every_result_and_keep_text_as_text() {
    let folder = Folder::with(&[
        ("t/a.shader_test", &passing()),
        ("t/b.shader_test", &needing_multiview()),
        ("t/<b>\"&.shader_test", &drawing("1", "<script>\u{1}]]>")),
        ("t/c.shader_test", &drawing("1", "compare image c.png")),
    ]);
    image::RgbaImage::new(8, 8).save(folder.path("t/c.png")).unwrap();
    folder
        .run("test t --context gl3.3 --junit out/junit.xml --html out")
        .ends(1, "1 passed, 2 failed, 1 skipped");

    let xml = folder.read("out/junit.xml");
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let named = |name| xml.descendants().filter(move |node| node.has_tag_name(name));
    let suite = named("testsuite").next().unwrap();
    let counts = ["name", "tests", "failures", "errors", "skipped"].map(|key| suite.attribute(key).unwrap());
    assert_eq!(counts, ["gl3.3", "4", "2", "0", "1"]);
    assert_eq!(named("testcase").next().unwrap().attribute("name"), Some("t/<b>\"&.shader_test"));
    assert!(named("failure").next().unwrap().text().unwrap().contains("<script>\u{fffd}]]>"));

    let page = folder.read("out/index.html");
    assert_eq!((page.matches("<script>").count(), page.matches("<b>").count()), (1, 0));
    assert_eq!(page.matches("<section").count(), 2);
    assert_eq!(page.matches("<img src=\"data:image").count(), 5);
    assert!(page.contains("Translated fragment shader") && page.contains("--context gl3.3"));
}

#[test]
fn a_closed_pipe_changes_neither_the_status_nor_the_reports() {
    let folder = Folder::with(&[("a.shader_test", &super::failing())]);
    let (_, writer) = std::io::pipe().unwrap();
    let run = super::Run::of(folder.command("test . --json results.json").stdout(writer), "");
    assert_eq!((run.status, &*run.stderr, folder.results().len()), (Some(1), "", 1));
}

#[test]
fn a_report_replaces_only_an_earlier_report() {
    let folder = Folder::with(&[
        ("a.shader_test", &passing()),
        ("b.shader_test", &passing()),
        ("common.inc", "float x;"),
        ("glfit.toml", "retries = 0"),
        ("logo.svg", "<svg/>"),
        ("junit.xml", "<?xml version=\"1.0\"?>\n<testsuites name=\"other\"/>"),
        ("scores.json", "{\"results\": []}"),
        ("site/index.html", "<!doctype html>"),
    ]);
    folder.write("phone.json", folder.run("probe --target gles3.0 --json").success());
    let inputs = ["a.shader_test", "common.inc", "new/../common.inc", "glfit.toml", "phone.json"];
    for input in inputs.into_iter().chain(["logo.svg", "junit.xml", "scores.json", "site/index.html"]) {
        let name = input.trim_start_matches("new/../");
        let before = folder.read(name);
        for command in
            ["test b.shader_test --json", "test b.shader_test --junit", "probe --target gl3.3 --html"]
        {
            folder.run(&format!("{command} {input}")).fails(2, "would overwrite");
        }
        assert_eq!(folder.read(name), before);
    }
    folder.run("test b.shader_test --json -").fails(2, "standard output");
    folder.run("test b.shader_test --html site").fails(2, "would overwrite");
    for test in ["a.shader_test", "b.shader_test"] {
        folder.run(&format!("test {test} --json one --junit two --html three")).success();
        assert!(["one", "two", "three/index.html"].iter().all(|name| folder.read(name).contains(test)));
        folder.run("probe --target gl3.3 --html four").success();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_link_to_a_users_page_is_kept_and_a_named_pipe_is_written_to() {
    let folder = Folder::with(&[("a.shader_test", &passing()), ("home.html", "<kept>"), ("out/x", "")]);
    std::os::unix::fs::symlink("../home.html", folder.path("out/index.html")).unwrap();
    folder.run("test . --html out").fails(2, "would overwrite");
    assert!(folder.run("test . --junit /proc/self/fd/1").success().contains("<testsuite"));
    assert_eq!(folder.read("home.html"), "<kept>");
    assert_eq!(folder.list("out"), ["index.html", "x"]);
}

#[test]
fn a_report_reaches_an_empty_file_that_the_caller_holds_open() {
    let folder = Folder::with(&[("a.shader_test", &passing()), ("r.json", "")]);
    let held = std::fs::File::open(folder.path("r.json")).unwrap();
    folder.run("test . --json r.json").success();
    assert!(std::io::read_to_string(held).unwrap().contains("a.shader_test"));
}

#[test]
fn the_repeat_command_takes_no_name_for_an_option() {
    let folder = Folder::with(&[("-a.shader_test", &super::failing()), ("-p.toml", "retries = 0")]);
    let first = folder.run("test --project=-p.toml -- -a.shader_test").stdout;
    let command = first.lines().find_map(|line| line.trim().strip_prefix("repeat: glfit ")).unwrap();
    folder.run(&command.replace('\'', "")).ends(1, "0 passed, 1 failed, 0 skipped");
}
