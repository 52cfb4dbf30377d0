//! Each test runs on a thread with the 2 MB stack that Rust gives by default.

use crate::*;
use glfit::DiagnosticKind;

fn in_main(globals: &str, body: &str) -> Source<'static> {
    Source::fragment(format!(
        "#version 450\nuniform float u;\nuniform int n;\nout vec4 o;\n{globals}\nvoid main() {{ {body} }}"
    ))
}

fn nested(open: &str, core: &str, close: &str, depth: usize) -> String {
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

fn nestings(depth: usize) -> [Source<'static>; 9] {
    let value = |open, close| {
        in_main(
            "#define M(x) x\nfloat f(float x) { return x; }",
            &format!("o.x = {};", nested(open, "u", close, depth)),
        )
    };
    [
        value("(", ")"),
        value("f(", ")"),
        value("vec2(", ").x"),
        value("- ", ""),
        value("u > 0.0 ? ", " : u"),
        value("M(", ")"),
        in_main("", &nested("{ ", "o.x = u;", " }", depth)),
        in_main("", &nested("for (;u > 0.0;) ", "o.x = u;", "", depth)),
        in_main(&nested("#if 1\n", "", "#endif\n", depth), ""),
    ]
}

#[test]
fn nesting_within_the_limit_translates() {
    for source in nestings(190) {
        for name in ["gl4.5", "gles2.0"] {
            assert_eq!(translate(std::slice::from_ref(&source), name).shaders.len(), 1);
        }
    }
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let doubling: String = (1..40).map(|level| format!("#define A{level} A{0} A{0}\n", level - 1)).collect();
    let structs: String =
        (1..40).map(|level| format!("struct S{level} {{ S{} a, b; }};\n", level - 1)).collect();
    let large = [
        in_main(&format!("#define A0 ;\n{doubling}"), "A39"),
        in_main(&format!("struct S0 {{ float a; }};\n{structs}"), ""),
        in_main("float a[2000000];", ""),
        in_main("float a[1000][1000][1000];", ""),
        in_main(&" ".repeat(9 << 20), ""),
    ];
    for source in nestings(20_000).into_iter().chain(large) {
        let error = refusal(glfit::translate(&[source], &target("gl4.5"), &Options::default()));
        assert_eq!(error.kind, DiagnosticKind::Limit, "{}", error.message);
    }
}

#[test]
fn long_generated_code_translates() {
    let sum = vec!["u * 2"; 10_000].join(" + ");
    let table: Vec<_> = (0..100_000).map(|value| format!("{value}.5")).collect();
    let chain: String = (0..5_000).map(|value| format!("if (n == {value}) o.y = {value}; else ")).collect();
    let source = in_main(
        &format!("const float table[] = float[]({});", table.join(", ")),
        &format!("o.x = {sum} + table[n]; {chain} {{}}"),
    );
    let text = translate(&[source], "gles3.0").shaders.remove(0).text;
    assert_eq!((text.matches("u * 2.0").count(), text.matches("else if").count()), (10_000, 4_999));
    assert!(text.contains("99999.5)"));
}
