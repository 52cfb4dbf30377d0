//! Damaged, deep and explosive modules end in a translation or a diagnostic, and soon.

use crate::{refusal, translate};
use glfit::DiagnosticKind;

fn fragment(declarations: &str, body: &str) -> String {
    format!("{declarations}\n@fragment fn main(@location(0) x: f32) -> @location(0) vec4f {{ {body} }}")
}

fn returning(value: &str) -> String {
    fragment("", &format!("return vec4f({value});"))
}

/// Declarations that each use the next, the last of them being `end`.
fn chain(count: usize, link: impl Fn(usize, usize) -> String, end: &str) -> String {
    (0..count).map(|i| link(i, i + 1)).collect::<String>() + &end.replace('N', &count.to_string())
}

#[test]
fn long_chains_translate() {
    let constants = chain(2000, |i, next| format!("const c{i} = c{next} + 1;"), "const cN = 0.0;");
    let calls = chain(
        100,
        |i, next| format!("fn g{i}() -> f32 {{ return g{next}(); }}"),
        "fn gN() -> f32 { return 1; }",
    );
    for wgsl in [
        returning(&format!("x{}", " + x".repeat(10_000))),
        returning(&format!("{}x", "- ".repeat(4000))),
        returning(&format!("x{}", " % x".repeat(100))),
        returning(&format!("vec4(x){}.x", ".wzyx".repeat(1000))),
        returning(&format!("{}x{}", "sin(".repeat(90), ")".repeat(90))),
        fragment("", &format!("let b = vec4(x) > vec4(0); return vec4f(b{});", " & b".repeat(100))),
        fragment(
            "",
            &format!("{}return vec4f(1);{}return vec4f();", "if x > 0 {".repeat(60), "}".repeat(60)),
        ),
        fragment("", &format!("{}{{ discard; }} return vec4f();", "if x > 0 {} else ".repeat(60))),
        fragment(&constants, "return vec4f(c0);"),
        fragment(&calls, "return vec4f(g0());"),
    ] {
        let text = translate(&wgsl, "gl3.3").unwrap().shaders.remove(0).text;
        assert!(text.len() < 40 * wgsl.len(), "{} bytes from {}", text.len(), &wgsl[..200]);
    }
}

#[test]
fn what_passes_a_limit_is_refused() {
    let structures = chain(1000, |i, next| format!("struct S{i} {{ m: S{next} }}"), "struct SN { m: f32 }");
    let calls = chain(1000, |i, next| format!("fn g{i}() {{ g{next}(); }}"), "fn gN() {}");
    for wgsl in [
        returning(&format!("x{}", "+x".repeat(100_000))),
        returning(&format!("x{}", "[0]".repeat(100_000))),
        returning(&format!("array({})[0]", "x, ".repeat(2048))),
        returning(&"(".repeat(100_000)),
        returning(&format!("{}x{}", "(".repeat(1000), ")".repeat(1000))),
        returning(&format!("{}x", "- ".repeat(100_000))),
        fragment("", &"{".repeat(1000)),
        fragment("", &format!("{}{{}} return vec4f();", "if x > 0 {} else ".repeat(100_000))),
        fragment("", &format!("{}{{}} return vec4f();", "if x > 0 {} else ".repeat(1000))),
        fragment(&format!("alias A = {}f32{};", "array<".repeat(1000), ", 1>".repeat(1000)), ""),
        fragment(
            &chain(28, |i, next| format!("struct S{i} {{ a: S{next}, b: S{next} }}"), "struct SN { m: f32 }"),
            "",
        ),
        fragment(&structures, "var s: S0; return vec4f();"),
        fragment(&calls, "g0(); return vec4f();"),
        fragment("", &"_ = -x;".repeat(140_000)),
        fragment("", "var all: array<f32, 400000000>; return vec4f(all[1]);"),
        fragment(&chain(8200, |i, _| format!("var<private> v{i}: f32; fn g{i}() {{}}"), ""), ""),
        fragment(&"const_assert true;".repeat(70_000), ""),
    ] {
        let error = translate(&wgsl, "gl4.5").map(|_| &wgsl[..200]).unwrap_err().0.remove(0);
        assert_eq!(error.kind, DiagnosticKind::Limit, "{error}");
    }
}

#[test]
fn constants_that_multiply_are_refused() {
    let doubling = |pair: &str| {
        let link = |i, next| format!("const a{i} = {};", pair.replace('#', &format!("a{next}")));
        chain(26, link, "const aN = 1.0;")
    };
    let element = format!("return vec4f(a0{});", "[0]".repeat(26));
    let shadows = format!("const a = 1.0; {} {}", "{ const a = array(a, a);".repeat(26), "}".repeat(26));
    let table = format!("const t = array({});", "1.5,".repeat(2047));
    let uses = |count| format!("var s = 0f; {} return vec4f(s);", "s += t[1];".repeat(count));
    for wgsl in [
        fragment(&doubling("array(#, #)"), &element),
        fragment(&doubling("array(array(#, #))[0]"), &element),
        fragment("", &shadows),
        fragment(&table, &uses(5000)),
    ] {
        let error = refusal(translate(&wgsl, "gl4.5"));
        assert!(error.kind == DiagnosticKind::Limit && error.message.contains("constant arrays"), "{error}");
    }
    translate(&fragment(&table, &uses(5)), "gl4.5").unwrap();
    translate(&fragment(&(doubling("# + #") + &table), "return vec4f(a0, t[i32(x)], 0, 1);"), "gl4.5")
        .unwrap();
}

#[test]
fn a_comment_hides_nothing_from_the_limits() {
    let sum = "+x".repeat(100_000);
    for comment in ["/* /* */ // */", "// \r", "// \u{2028}", "// \x0b", "+ f(\"//\")"] {
        assert_eq!(
            refusal(translate(&returning(&format!("x {comment} {sum}")), "gl4.5")).kind,
            DiagnosticKind::Limit
        );
    }
    translate(&returning(&format!("x /* /* */ {sum} */")), "gl4.5").unwrap();
}

#[test]
fn a_damaged_module_never_finds_a_fault_in_glfit() {
    let wgsl = "enable f16; override k = 2; struct S { m: mat2x2h, @align(32) a: array<vec3u, 2> }
        @group(0) @binding(0) var<uniform> u: S; @group(0) @binding(1) var t: texture_depth_2d;
        fn f(p: ptr<function, i32>) -> f32 { loop { let v = *p; if v > k { break; } continuing { *p = v + 1; } } return 1; }
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
            var i = i32(at.x) % k; if f(&i) < 0 { discard; }
            return vec4f(textureLoad(t, u.a[i].xy, i), dpdx(at.y), vec2f(u.m[i])); }";
    translate(wgsl, "gl4.5").unwrap();
    let words: Vec<_> = wgsl.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for at in 0..words.len() {
        let mut changed = words.clone();
        changed[at] = rng.choice(&words).unwrap();
        for damaged in [words[..at].concat(), changed.concat()] {
            if let Err(errors) = translate(&damaged, "gl4.5") {
                assert!(
                    errors.0.iter().all(|error| error.kind != DiagnosticKind::Internal),
                    "{errors}\n{damaged}"
                );
            }
        }
    }
}
