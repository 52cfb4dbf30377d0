use crate::*;
use glfit::{DiagnosticKind, Included};
use std::sync::Arc;

#[track_caller]
fn int(definitions: &str, expression: &str) -> f64 {
    value_of_v(&format!("#version 450\n{definitions}\nuniform int v = {expression};"), &strict())[0]
}

#[test]
fn macros_expand_as_in_c() {
    assert_eq!(int("#define ADD(a, b) ((a) + (b))", "ADD(ADD(1, 2), max(3, 4))"), 7.0);
    assert_eq!(int("#define CAT(a, b) a##b\n#define N 2\nconst int xN = 5;", "CAT(x, N) + CAT(1, 0)"), 15.0);
    assert_eq!(int("#define CAT(a, b) a##b\n#define XCAT(a, b) CAT(a, b)\n#define N 2", "XCAT(N, N)"), 22.0);
    assert_eq!(int("#define CAT3(a, b, c) a##b##c", "CAT3(, 4, ) + CAT3(1, , 2) + CAT3(, , 3)"), 19.0);
    assert_eq!(int("const int x = 3;\n#define x (x + 1)", "x"), 4.0);
    assert_eq!(int("const int a = 1, b = 2;\n#define a b\n#define b a", "a * 10 + b"), 12.0);
    assert_eq!(int("#define F(x) x + 1\n#define G F", "G(2)"), 3.0);
    assert_eq!(int("const int F = 9;\n#define F(x) x", "F + F\n(1)"), 10.0);
    assert_eq!(int("#define NONE() 6\n#define OBJECT (1)", "NONE() + OBJECT"), 7.0);
    assert_eq!(int("#define LONG 1 + \\\n 2 /* and\n more */ + 3", "LO\\\r\nNG"), 6.0);
}

#[test]
fn conditions_follow_the_operators_and_skip_what_they_pass_over() {
    let holds = |condition: &str| {
        int(&format!("#define ONE 1\n#if {condition}\n#define R 1\n#else\n#define R 0\n#endif"), "R") == 1.0
    };
    assert!(holds("defined ONE && !defined(TWO) && (ONE << 3) - 2 * 3 == 2"));
    assert!(holds("1 || 1 / 0"));
    assert!(holds("0x10 == 020 && -7 / 2 == -3 && (~0 & 5) == 5"));
    assert!(!holds("UNDEFINED"));
    assert_eq!(
        int(
            "#if 0\n#if nonsense(\n#error no\n#endif\n#bogus '\n#elif 1\n#define R 2\n#elif 1/0\n#endif",
            "R"
        ),
        2.0
    );
}

#[test]
fn predefined_macros_describe_the_source() {
    assert_eq!(int("", "__VERSION__ + GL_core_profile + __LINE__"), 454.0);
    assert_eq!(int("#line 40 7", "__LINE__ * 10 + __FILE__"), 407.0);
    let shader =
        |version: &str| format!("#version {version}\n#ifdef GL_ES\n#error es\n#endif\nvoid main() {{}}");
    fragment(&shader("120"), "gles2.0");
    let error =
        refusal(glfit::translate(&[Source::fragment(shader("100"))], &target("gl3.3"), &Options::default()));
    assert_eq!((error.kind, &*error.message), (DiagnosticKind::Preprocessor, "#error es"));
}

#[test]
fn an_extension_is_defined_where_the_target_has_it_or_a_polyfill_does() {
    let is_defined = |version: &str, extension: &str, caps: &Caps| {
        let text = format!("#version {version}\n#ifdef {extension}\n#error\n#endif\nvoid main() {{}}");
        glfit::translate(&[Source::fragment(text)], caps, &Options::default()).is_err()
    };
    assert!(is_defined("100", "GL_OES_standard_derivatives", &target("gl3.3")));
    assert!(!is_defined("100", "GL_OES_standard_derivatives", &target("gles2.0")));
    assert!(is_defined(
        "100",
        "GL_OES_standard_derivatives",
        &target("gles2.0").with_extension("GL_OES_standard_derivatives")
    ));
    assert!(is_defined("330", "GL_ARB_shader_draw_parameters", &target("gles3.0")));
    assert!(!is_defined("330", "GL_ARB_shader_stencil_export", &target("gl3.3")));
}

#[test]
fn an_extension_that_glfit_does_not_read_is_defined_where_the_target_lists_it() {
    let listing = |name| target("gl3.3").with_extension(name);
    let fit = |body: &str, caps: &Caps| {
        let text = format!("#version 330\n{body}\nout vec4 o; void main() {{ o = vec4(VALUE); }}");
        glfit::translate(&[Source::fragment(text)], caps, &Options::default())
    };
    let choice = |name: &str, value: &str| {
        format!(
            "#ifdef {name}\n#extension {name} : enable\n#define VALUE {value}\n#else\n#define VALUE 2\n#endif"
        )
    };
    for name in ["GL_ARB_shader_clock", "GL_EXT_gpu_shader4"] {
        let taken = fit(&choice(name, "1"), &listing(name)).unwrap();
        assert!(taken.shaders[0].text.contains("vec4(1)") && taken.warnings.is_empty(), "{name}");
        assert!(fit(&choice(name, "1"), &target("gl3.3")).unwrap().shaders[0].text.contains("vec4(2)"));
    }

    // A branch that glfit can't read gives way to the other, with a warning at the cause.
    let (name, clock) = ("GL_ARB_shader_clock", "clock2x32ARB().x");
    let other = fit(&choice(name, clock), &listing(name)).unwrap();
    assert!(other.shaders[0].text.contains("vec4(2)") && !other.shaders[0].text.contains(name));
    let [warning] = &other.warnings[..] else { panic!("{:?}", other.warnings) };
    assert_eq!((warning.kind, place(warning).0), (DiagnosticKind::Unsupported, 8));

    // With no other branch it is no mistake of the author's, unless the extension isn't enabled.
    let unguarded = format!("#extension {name} : require\n#define VALUE {clock}");
    let error = refusal(fit(&unguarded, &listing(name)));
    assert!(error.kind == DiagnosticKind::Unsupported && error.to_string().contains(name), "{error}");
    assert_eq!(
        refusal(fit(&format!("#define VALUE {clock}"), &listing(name))).kind,
        DiagnosticKind::Semantic
    );

    // The driver may list an extension that has no part in GLSL, which `require` would make an error.
    let name = "GL_ARB_texture_float";
    let text = fit(&choice(name, "1"), &listing(name)).unwrap().shaders.remove(0).text;
    assert!(text.contains("#extension GL_ARB_texture_float : enable"), "{text}");
}

fn with_files(files: &'static [(&str, &str)]) -> Options {
    let resolve = move |path: &str, _: &str| {
        let (name, text) = files.iter().find(|file| file.0 == path).ok_or("no such file")?;
        Ok(Included { name: name.to_string(), text: text.to_string() })
    };
    Options::default().with(|it| it.includes = Some(Arc::new(resolve)))
}

#[test]
fn includes_come_through_the_resolver_and_keep_their_own_lines() {
    let options = with_files(&[
        ("a.h", "#pragma once\n#include <b.h>\nconst int a = b + 1;"),
        ("b.h", "\u{feff}const int b = 4;"),
        ("bad.h", "\n\nint x = y;"),
        ("loop.h", "#include \"loop.h\""),
    ]);
    assert_eq!(
        value_of_v("#version 330\n#include \"a.h\"\n#include \"a.h\"\nuniform int v = a;", &options),
        [5.0]
    );
    let error = |path: &str| {
        refusal(glfit::check(&Source::fragment(format!("#version 330\n#include \"{path}\"")), &options))
    };
    let bad = error("bad.h");
    assert_eq!((&*bad.location.as_ref().unwrap().file, place(&bad)), ("bad.h", (3, "y")));
    assert!(error("none.h").message.contains("`none.h`: no such file"));
    assert_eq!(error("loop.h").notes, ["`loop.h` includes itself"]);
}

#[test]
fn defines_from_the_options_come_first() {
    let options =
        strict().with(|it| it.defines = vec![("N".into(), "3".into()), ("TWICE(x)".into(), "2 * x".into())]);
    assert_eq!(value_of_v("#version 330\nuniform int v = TWICE(N);", &options), [6.0]);
}

#[test]
fn line_directives_move_diagnostics_and_the_driver_log() {
    let error = refusal(glfit::check(
        &Source::fragment("#version 330\n#line 100 \"lib.glsl\"\n\nint x = y;"),
        &strict(),
    ));
    assert_eq!((&*error.location.as_ref().unwrap().file, place(&error)), ("lib.glsl", (101, "y")));

    let source =
        Source::fragment("#version 330\nout vec4 o;\nvoid main() {\n\n  o = vec4(0.5);\n}").named("a.frag");
    let shader = translate(&[source], "gles3.0").shaders.remove(0);
    let line = shader.text.lines().position(|line| line.contains("0.5")).unwrap();
    assert_eq!(shader.origin(line as u32 + 1), Some(("a.frag", 5)));
    assert_eq!([0, 1, 999].map(|line| shader.origin(line)), [None; 3]);
}

#[test]
fn a_file_as_people_save_it_gives_the_same_output() {
    let clean = "#version 330\n#define A 1 + \\\n  2\n// caf\nout vec4 o;\nvoid main() {\n  o = vec4(A); /**/ /***/\n}\n";
    for saved in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \t\n"),
        clean.replace("caf", "caf\u{fffd}\u{e9}\0\u{1}"),
        format!("\u{feff}{}", clean.trim_end()),
        format!("{clean}\0"),
    ] {
        assert_eq!(fragment(&saved, "gles3.0"), fragment(clean, "gles3.0"), "{saved:?}");
    }
}

#[test]
fn a_backslash_extends_a_comment_only_where_the_version_says_so() {
    let declarations = |version: u32| format!("#version {version}\nuniform int v = 1 // C:\\\n+ 1\n;");
    assert_eq!(value_of_v(&declarations(330), &strict()), [2.0]);
    assert_eq!(value_of_v(&declarations(420), &strict()), [1.0]);
}

#[test]
fn wrong_directives_are_named() {
    for (text, message) in [
        ("#if 1", "no `#endif`"),
        ("#else", "has no `#if`"),
        ("#if 1\n#else\n#elif 1\n#endif", "follows `#else`"),
        ("#if 1 / 0\n#endif", "division by zero"),
        ("#define F(a, a) a", "distinct parameter names"),
        ("#define F(a) a\nF(1, 2)", "takes 1 arguments, not 2"),
        ("#define F(a) a\nF(1", "no closing `)`"),
        ("#define P(a, b) a##b\nP(+, /)", "not one token"),
        ("#version 123", "there is no GLSL 1.23"),
        ("#version 330\n#extension GL_ACME_magic : require", "doesn't know GL_ACME_magic"),
        ("#frobnicate", "not a directive"),
        ("/* open", "never ends"),
    ] {
        let error = refusal(glfit::check(&Source::fragment(text), &Options::default()));
        assert!(error.message.contains(message), "{text}: {error}");
    }
}

#[test]
fn skipped_text_still_has_comments_and_line_ends() {
    for skipped in ["a /* \n#else\n */ b", "a / b // /*", "a \\\n#else", "a /= b; # else", "/* */ a */ é"] {
        for line_end in ["\n", "\r\n", "\r"] {
            let lines = format!("#if 0\n{skipped}\n#else\n#define R 2\n#endif");
            assert_eq!(int(&lines.replace('\n', line_end), "R"), 2.0, "{skipped}");
        }
    }
}

#[test]
fn names_that_share_their_ends_stay_apart() {
    let names =
        ["a", "aa", "aaa", "aaaa", "aaaaa", "aba", "abca", "abcabc", "abcaabca", "abcaxabca", "abcayabca"];
    let declarations: String =
        names.iter().zip(0..).map(|(name, bit)| format!("const int {name} = 1 << {bit};")).collect();
    assert_eq!(int(&declarations, &names.join("+")), 2047.0);
}
