use super::command::*;
use super::require::Need;
use super::values::{Comparison, Number};
use super::vertex_data::Reading;
use super::*;
use crate::caps::GlslVersion;
use crate::suite::Edges;
use proptest::prelude::*;

const TEST: &str = "\
Prose, [with brackets].
[require]
GLSL ES >= 3.00
/* Prose again,
   GLSL >= nonsense */
GL_ARB_gpu_shader5
GL_MAX_VARYING_COMPONENTS >= 12
SIZE 8 4

[vertex shader passthrough]
[fragment shader]
float a
[2];
[test]
draw rect -1 -1 2 2  # a comment
";

fn command(line: &str) -> Parsed<Command> {
    parse::command(&mut Words::new(line))
}

fn error(text: &str) -> (u32, String) {
    let SyntaxError { line, message } = Script::parse(text).unwrap_err();
    (line, message)
}

#[test]
fn sections_are_told_from_code_and_prose() {
    let script = Script::parse(TEST).unwrap();
    assert_eq!(script.requirements.dialect, Some(GlslVersion::es(300)));
    assert_eq!(script.requirements.size, [8, 4]);
    let limit = Need::Limit("GL_MAX_VARYING_COMPONENTS".into(), Comparison::GreaterOrEqual, 12);
    assert_eq!(script.requirements.needs, [limit]);
    let body = Body::Inline { text: "float a\n[2];\n".into(), first_line: 12 };
    assert_eq!(script.shaders[1], (Language::Glsl(Stage::Fragment), body));
    assert_eq!(Vec::from_iter(script.steps.iter().map(|step| step.line)), [15]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = Script::parse(TEST).unwrap();
    let spaced = TEST.replace("[test]", "  [test] \t").replace("rect -1 ", "rect\t-1\u{a0} ");
    for text in [TEST.replace('\n', "\r\n"), TEST.replace('\n', "\r"), format!("\u{feff}{TEST}"), spaced] {
        assert_eq!(Script::parse(&text).unwrap(), clean, "{text:?}");
    }
}

#[test]
fn what_is_not_understood_is_an_error_at_its_line() {
    assert_eq!(error(&format!("{TEST}draw teapot")), (16, "unknown command, starting with `draw`".into()));
    assert_eq!(error(&format!("{TEST}[tests]")), (16, "unknown section [tests]".into()));
    assert_eq!(error("[fragment shader]\n[Test]\nclear"), (2, "unknown section [Test]".into()));
    assert_eq!(error("[wgsl]\n[test]\n/* open\nclear"), (3, "the comment is never closed".into()));
    assert_eq!(error("[wgsl]\n[vertex data]\na/float/2\n1 2\n3").0, 5);
    assert_eq!(error("[wgsl]\n[index data ubyte]\n255 256").0, 3);
    assert_eq!(error("[require]\nGLSL >= 1.25").0, 2);
    assert!(error("").1.starts_with("the test has no shader"));
    for line in ["clear 1", "probe all rgba 0 1 0", "draw rect 0 0 1 x", "uniform int i 1.5", "enable GL_FOG"]
    {
        assert!(command(line).unwrap_err().starts_with("expected "), "{line}");
    }
}

#[test]
fn numbers_are_read_as_piglit_reads_them() {
    let numbers = |line: &str| match command(line).unwrap() {
        Command::Uniform { values, .. } => Vec::from_iter(values.numbers.iter().map(|n| n.to_f64())),
        other => panic!("{other:?}"),
    };
    assert_eq!(numbers("uniform vec4 v 0x3fc00000 -inf 1e2;"), [1.5, f64::NEG_INFINITY, 100.0, 0.0]);
    assert_eq!(numbers("uniform ivec3 v 0x80000000 -0x10 4294967295"), [-2147483648.0, -16.0, -1.0]);
    assert_eq!(numbers("uniform uvec2 v 4294967295u -2"), [4294967295.0, 4294967294.0]);
    assert_eq!(Number::parse("18446744073709551615", Scalar::U64), Some(Number::Int(u64::MAX.into())));
}

#[test]
fn a_tolerance_is_a_fraction_or_whole_levels() {
    let image =
        |tolerance, edges| Ok(Command::Check(Check::Image { path: "a b.png".into(), tolerance, edges }));
    assert_eq!(command(r#"compare image "a b.png""#), image(None, None));
    assert_eq!(command(r#"compare image "a b.png" 0.02"#), image(Some([5; 4]), None));
    let each = command(r#"compare image "a b.png" tolerance 1 2 3 0 edges 9"#);
    assert_eq!(each, image(Some([1, 2, 3, 0]), Some(Edges::AtMost(9))));
    assert!(command("compare image a.png 1.0").is_err());
}

#[test]
fn vertex_data_is_interleaved_and_aligned() {
    let script =
        Script::parse("[wgsl]\n[instance data 2]\nc/unorm8/3 m[1]/short/mat3x2/2\n1 2 3 -1 256").unwrap();
    let [data] = &script.vertex_data[..] else { panic!() };
    assert_eq!((data.divisor, data.rows, &data.bytes[..]), (2, 1, &[1, 2, 3, 0, 255, 255, 0, 1][..]));
    let columns = data.columns.iter().map(|column| (column.reading, column.location_offset, column.offset));
    assert_eq!(Vec::from_iter(columns), [(Reading::Normalised, 0, 0), (Reading::Float, 5, 4)]);
}

proptest! {
    #[test]
    fn no_line_panics(
        start in "\\[[a-z ]*\\]?|uniform (vec3|mat4x2|int) a|draw (rect|elements GL_POINTS)|probe (all|ssbo int)|\
            texture (storage 0 Cube RGBA8|checkerboard|data)|atomic counter|fb tex|compare image a.png|\"",
        words in "( (0|1|-1|2147483647|4294967295|0x|1e99|nan|instances|first instance|rgba|==|0:1|é|\"|#))*",
    ) {
        for section in ["test", "require", "vertex data", "index data"] {
            let _ = Script::parse(&format!("[wgsl]\n[{section}]\n{start}{words}"));
        }
    }
}
