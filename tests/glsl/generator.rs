//! Writes random well-typed fragment shaders whose results are exact on every driver.
//!
//! Every number is a small whole one, and every index is within bounds. An expression has at most
//! one side effect, so no order of evaluation is left to the driver.

use fastrand::Rng;

const PRELUDE: &str = "#version 450
struct Pair { float x; vec2 y; };
struct Rack { Pair pairs[2]; mat2x3 m; int n; };
uniform float one = 1.0;
uniform int two = 2;
uniform float table[3] = { 3, 1, 4 };
const vec2 corners[2] = vec2[](vec2(1, 5), vec2(9, 2));
float tally = one;
out vec4 colour;
float wrap(float x) { return x - 16.0 * floor(x / 16.0); }
vec2 wrap(vec2 v) { return vec2(wrap(v.x), wrap(v.y)); }
vec3 wrap(vec3 v) { return vec3(wrap(v.xy), wrap(v.z)); }
int wrap(int x) { return int(wrap(float(x))); }
float bump(float by) { tally = wrap(tally * 3 + by); return tally; }
void swap(inout float a, out float b, float c) { b = a; a = wrap(c); }
void fill(out float target[3], float from) { for (int i = 0; i < 3; ++i) target[i] = wrap(from + i); }
float[3] reversed(float from[3]) { return float[](from[2], from[1], from[0]); }
Rack turned(Rack rack) { rack.pairs = Pair[](rack.pairs[1], rack.pairs[0]); return rack; }
";

const LOCALS: &str =
    "float f = 2, g = 7; int i = 1, j = two; bool b = one > 0; vec2 v = { 3, 4 }; vec3 w = vec3(5, 6, 1);
mat2 q = mat2(1, 2, 3, 0); mat2x3 m = mat2x3(1, 0, 2, 3, 1, 1); float a[3] = table, c[3] = float[](2, 7, 1);
float grid[2][3] = { a, c }; Pair p = Pair(f, v); Rack r = Rack(Pair[](p, Pair(8, vec2(1, 6))), m, 3), s = r;
";

const RESULT: &str = "colour = vec4(
    wrap(f + 3 * g + tally + i + 5 * j + float(b)) + 16 * wrap(dot(v, vec2(1, 3)) + dot(w, vec3(1, 3, 5))),
    wrap(dot(q[0] + 3 * q[1], vec2(1, 5)) + dot(m[0] + 3 * m[1], vec3(1, 5, 7))) + 16 * wrap(p.x + 3 * p.y.x + 5 * p.y.y),
    wrap(a[0] + 3 * a[1] + 5 * a[2] + 7 * c[0] + 9 * c[1] + c[2]) + 16 * wrap(grid[0][0] + 3 * grid[1][2] + 5 * grid[0][1]),
    wrap(r.pairs[0].x + 3 * r.pairs[1].y.y + r.m[1].z + r.n) + 16 * wrap(s.pairs[1].x + 3 * s.m[0].y + s.n)) / 255;
";

/// Each kind of thing, with its forms. `<kind>` in a form is filled in; the first form ends the recursion.
const GRAMMAR: &[(&str, &[&str])] = &[
    ("digit", &["0", "1", "2", "3", "5"]),
    ("i2", &["1", "0", "(two - 1)", "(wrap(<int>) / 8)", "int(<bool>)", "(wrap(<int>) % 2)"]),
    ("i3", &["2", "two", "<i2>", "(wrap(<int>) % 3)"]),
    (
        "place",
        &[
            "f",
            "g",
            "v.y",
            "w[<i3>]",
            "a[<i3>]",
            "c[<i3>]",
            "p.x",
            "p.y[<i2>]",
            "q[<i2>][<i2>]",
            "m[<i2>].z",
            "m[<i2>][<i3>]",
            "grid[<i2>][<i3>]",
            "r.pairs[<i2>].x",
            "s.pairs[<i2>].y.y",
            "r.m[<i2>][<i3>]",
        ],
    ),
    (
        "float",
        &[
            "<place>",
            "one",
            "<digit>.0",
            "table[<i3>]",
            "corners[<i2>].y",
            "wrap(<float> + <int>)",
            "wrap(<float> * <float>)",
            "(<float> - <float>)",
            "-(<float>)",
            "(<bool> ? <float> : <int>)",
            "min(<float>, <digit>)",
            "wrap(dot(<vec2>, <vec2>))",
            "(<vec3>)[<i3>]",
            "(<array>)[<i3>]",
            "(<rack>).pairs[<i2>].x",
            "(<pair>).y.x",
            "trunc(<float> / 2)",
        ],
    ),
    (
        "int",
        &[
            "i",
            "j",
            "two",
            "<digit>",
            "r.n",
            "a.length()",
            "int(<float>)",
            "(<int> - <int>)",
            "wrap(<int> * <int>)",
            "abs(<int>)",
            "max(<int>, 1)",
        ],
    ),
    (
        "bool",
        &[
            "b",
            "(<float> < <float>)",
            "(<int> == <int>)",
            "!<bool>",
            "(<bool> && <bool>)",
            "(<bool> ^^ <bool>)",
            "(<array> == <array>)",
            "(<rack> != <rack>)",
            "(<mat2x3> == m)",
            "any(lessThan(<vec2>, <vec2>))",
        ],
    ),
    (
        "vec2",
        &[
            "v",
            "p.y",
            "q[<i2>]",
            "<vec3>.zx",
            "vec2(<float>, <int>)",
            "wrap(q * <vec2>)",
            "wrap(<vec3> * <mat2x3>)",
            "(<vec2> + <int>)",
        ],
    ),
    (
        "vec3",
        &[
            "w",
            "(<mat2x3>)[<i2>]",
            "vec3(<vec2>, <float>)",
            "wrap(<mat2x3> * <vec2>)",
            "wrap(<vec2> * transpose(<mat2x3>))",
        ],
    ),
    (
        "mat2x3",
        &[
            "m",
            "r.m",
            "mat2x3(<vec3>, <vec3>)",
            "mat2x3(q)",
            "mat2x3(<float>)",
            "(<bool> ? m : s.m)",
            "-(m - s.m)",
        ],
    ),
    (
        "array",
        &[
            "a",
            "c",
            "table",
            "grid[<i2>]",
            "reversed(<array>)",
            "float[3](<float>, <int>, 1)",
            "(<bool> ? <array> : <array>)",
        ],
    ),
    ("pair", &["p", "r.pairs[<i2>]", "Pair(<float>, <vec2>)", "(<bool> ? p : s.pairs[<i2>])"]),
    ("rack", &["r", "s", "turned(<rack>)", "Rack(Pair[2](<pair>, p), <mat2x3>, <int>)", "(<bool> ? r : s)"]),
    ("jump", &["", "if (<bool>) break;", "if (<bool>) continue;"]),
    (
        "do",
        &[
            "bump(<float>);",
            "<place> = wrap(<float>);",
            "<place> += 1;",
            "<place>--;",
            "i = wrap(<int>);",
            "j = wrap(<int>);",
            "b = <bool>;",
            "v.yx = wrap(<vec2>);",
            "w = wrap(<vec3>);",
            "q[<i2>] = wrap(<vec2>);",
            "m = mat2x3(wrap(<vec3>), m[0]);",
            "a = <array>;",
            "grid[<i2>] = c = reversed(a);",
            "r.pairs[<i2>] = p;",
            "s = turned(r);",
            "r = <bool> ? s : turned(r);",
            "p = s.pairs[<i2>];",
            "a[int(bump(1)) % 3] += 2;",
            "b = <bool> && bump(2) > 7;",
            "g = <bool> ? bump(1) : f++;",
            "swap(a[<i3>], p.y[<i2>], <float>);",
            "fill(grid[<i2>], <float>);",
            "{ float f = wrap(g + <digit>), tally = f; g = tally; <do> }",
            "if (<bool>) { <do> } else if (<bool>) <do> else { <do> <do> }",
            "for (int k = 0; k < 3; k++) { c[k] = wrap(c[k] + k); <jump> <do> }",
            "for (int k = two, end = -1; k > end; k--) { <jump> <do> }",
            "{ int k = 0; while (k++ < two) { <do> <jump> <do> } }",
            "{ int k = 0; do { <jump> <do> } while (++k < two); }",
            "switch (<int>) { case 0: <do> case 1: case 5: <do> break; default: <do> case 2: if (<bool>) break; <do> }",
            "for (int k = 0; k < 3; k++) { switch (k) { case 1: <jump> <do> break; case 0: <do> continue; } <do> }",
        ],
    ),
];

fn expand(template: &str, depth: u32, rng: &mut Rng) -> String {
    let mut text = String::new();
    let mut rest = template;
    while let Some(open) = rest.find('<') {
        text += &rest[..open];
        rest = &rest[open + 1..];
        match GRAMMAR
            .iter()
            .find(|(kind, _)| rest.strip_prefix(kind).is_some_and(|after| after.starts_with('>')))
        {
            None => text.push('<'),
            Some((kind, forms)) => {
                let form = if depth == 0 { forms[0] } else { forms[rng.usize(..forms.len())] };
                text += &expand(form, depth.saturating_sub(rng.u32(1..3)), rng);
                rest = &rest[kind.len() + 1..];
            }
        }
    }
    text + rest
}

pub fn shader(seed: u64) -> String {
    let body = expand(&"<do>\n".repeat(8), 5, &mut Rng::with_seed(seed));
    format!("{PRELUDE}void main() {{\n{LOCALS}{body}{RESULT}}}\n")
}
