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

#[test]
fn a_short_source_cannot_ask_for_endless_work() {
    let numbered = |count, line: fn(usize) -> String| String::from_iter((0..count).map(line));
    let table = "const mat4 m[] = { mat4(1), mat4(2), mat4(3), mat4(4) };
        const mat4 a[][] = { m, m, m, m, m, m, m, m }, b[][][] = { a, a, a, a, a, a, a, a };";
    let long = "a".repeat(1000);
    let doubling =
        |count, line: fn(usize, usize) -> String| String::from_iter((0..count).map(|at| line(at + 1, at)));
    let structs = doubling(14, |own, inner| format!("struct S{own} {{ S{inner} a, b; }};"));
    let macros = doubling(18, |own, inner| format!("#define A{own} A{inner}, A{inner}\n"));
    let cases = [
        (in_main(&format!("struct S0 {{ float a; }}; {structs}"), ""), "counting theirs"),
        (
            in_main(&format!("uniform float {0};\n#define A0 {0}\n{macros}", &long[..256]), "o.x = (A18);"),
            "translated fragment",
        ),
        (in_main(table, &"b == b;".repeat(2000)), "constant expressions"),
        (in_main(&format!("float {long}{long};"), ""), "length of this name"),
        (
            in_main(
                &format!(
                    "struct S {{ float {long}; }}; struct T {{ S {long}; }}; struct U {{ T {long}; }}; uniform U {long};"
                ),
                "",
            ),
            "full name",
        ),
        (in_main("uniform B { float a; } b[100000];", ""), "number of blocks"),
        (in_main("uniform B { float a[300000]; };", "o.x = a[1];"), "plain uniforms"),
        (in_main("layout(binding = 0) uniform sampler2D s[1000000];", ""), "total size"),
        (in_main(&numbered(5000, |at| format!("in float v{at};")), ""), "number of inputs"),
        (in_main(&"invariant o;".repeat(2000), ""), "redeclarations"),
        (in_main("", &format!("o{};", ".xy[0].xx".repeat(1000))), "nesting"),
        (
            in_main("uniform sampler2D s[2000]; void f(sampler2D a, sampler2D b) {}", "f(s[n], s[n]);"),
            "this index",
        ),
    ];
    for (source, cause) in cases {
        let error = refusal(glfit::translate(&[source], &target("gles2.0"), &Options::default()));
        assert!(error.kind == DiagnosticKind::Limit && error.message.contains(cause), "{}", error.message);
    }
}

#[test]
fn a_storage_block_may_be_far_larger_than_a_value() {
    let source = in_main(
        "struct P { vec4 at, speed; }; buffer B { P all[4000000]; float last; };",
        "o = all[n].speed + last;",
    );
    let block = translate(&[source], "gl4.5").reflection.blocks.remove(0);
    assert_eq!(block.members.last().unwrap().offset, 128_000_000);
}
