//! Writes random well-typed programs whose results are exact on every driver.
//!
//! Every float is a small whole number, and every index is within bounds. An expression has at most
//! one side effect, so no order of evaluation is left to the driver.

use fastrand::Rng;

const PRELUDE: &str = "
struct Pair { float x; vec2 y; };
struct Rack { Pair pairs[2]; mat2x3 m; int n; };
uniform float one = 1.0;
uniform int two = 2;
uniform float table[3] = { 3, 1, 4 };
const vec2 corners[2] = vec2[](vec2(1, 5), vec2(9, 2));
float tally = one;
uniform Pair given[2] = { Pair(4, vec2(0, 9)), Pair(6, vec2(3, 2)) };
const Rack fixed_rack = Rack(Pair[](Pair(1, vec2(7, 2)), Pair(5, vec2(4, 8))), mat2x3(2, 1, 0, 3, 5, 1), 6);
float wrap(float x) { return x - 16.0 * floor(x / 16.0); }
vec2 wrap(vec2 v) { return vec2(wrap(v.x), wrap(v.y)); }
vec3 wrap(vec3 v) { return vec3(wrap(v.xy), wrap(v.z)); }
int wrap(int x) { return int(wrap(float(x))); }
float bump(float by) { tally = wrap(tally * 3 + by); return tally; }
void swap(inout float a, out float b, float c) { b = a; a = wrap(c); }
void fill(out float target[3], float from) { for (int i = 0; i < 3; ++i) target[i] = wrap(from + i); }
float[3] reversed(float from[3]) { return float[](from[2], from[1], from[0]); }
Rack turned(Rack rack) { rack.pairs = Pair[](rack.pairs[1], rack.pairs[0]); return rack; }
float pick(float from[2][3], int row) { from[0][0] += 1; for (int i = 0; ; ++i) if (i == row) return from[i][row]; }
void count(out int whole, inout vec2 pair) { whole = int(pair.x) + 1; pair = pair.yx; if (whole > 4) return; whole += 2; }
";

const LOCALS: &str =
    "float f = 2, g = 7; int i = 1, j = two; bool b = one > 0; vec2 v = { 3, 4 }; vec3 w = vec3(5, 6, 1);
mat2 q = mat2(1, 2, 3, 0); mat2x3 m = mat2x3(1, 0, 2, 3, 1, 1); float a[3] = table, c[3] = float[](2, 7, 1);
float grid[2][3] = { a, c }; Pair p = Pair(f, v); Rack r = Rack(Pair[](p, Pair(8, vec2(1, 6))), m, 3), s = r;
ivec2 n = ivec2(two, 5); bvec2 e = bvec2(true, !b); mat3x2 h[2] = mat3x2[](transpose(m), mat3x2(q));
float list[70]; for (int k = 0; k < 70; k++) list[k] = wrap(k);
";

const RESULT: &str = "bump(n.x + 3 * n.y + 5 * float(e.x) + 7 * float(e.y) + dot(h[0] * vec3(1, 3, 5) + h[1] * vec3(7, 9, 1), vec2(1, 3)));
for (int k = 0; k < 70; k++) bump(list[k]);
return vec4(
    wrap(f + 3 * g + tally + i + 5 * j + float(b)) + 16 * wrap(dot(v, vec2(1, 3)) + dot(w, vec3(1, 3, 5))),
    wrap(dot(q[0] + 3 * q[1], vec2(1, 5)) + dot(m[0] + 3 * m[1], vec3(1, 5, 7))) + 16 * wrap(p.x + 3 * p.y.x + 5 * p.y.y),
    wrap(a[0] + 3 * a[1] + 5 * a[2] + 7 * c[0] + 9 * c[1] + c[2]) + 16 * wrap(grid[0][0] + 3 * grid[1][2] + 5 * grid[0][1]),
    wrap(r.pairs[0].x + 3 * r.pairs[1].y.y + r.m[1].z + r.n) + 16 * wrap(s.pairs[1].x + 3 * s.m[0].y + s.n)) / 255;
";

/// Each kind of thing, with its forms. `<kind>` in a form is filled in; the first form ends the recursion.
/// A form that starts with `#` needs 32-bit integers.
const GRAMMAR: &[(&str, &[&str])] = &[
    ("digit", &["0", "1", "2", "3", "5"]),
    ("i2", &["1", "0", "(two - 1)", "(wrap(<int>) / 8)", "int(<bool>)", "(wrap(<int>) % 2)"]),
    ("i70", &["69", "(wrap(<int>) * 4 + <i3>)"]),
    (
        "fixed",
        &[
            "<digit>",
            "(<fixed> + <fixed>)",
            "(<fixed> - <fixed>)",
            "-(<fixed>)",
            "(abs(<fixed>) % 3)",
            "(abs(<fixed>) / 2)",
            "(<fixed> < <fixed> ? <fixed> : <digit>)",
            "int(corners[1].y)",
            "fixed_rack.n",
            "int(fixed_rack.pairs[1].y[0])",
            "int((fixed_rack.m * vec2(<fixed>, 1)).y)",
            "int[](<fixed>, <fixed>)[1]",
            "clamp(<fixed>, -2, 4)",
            "int(roundEven(<fixed> * 0.5))",
            "int(determinant(mat2(<fixed>, 1, 2, 3)))",
            "(<fixed> & 5 | 8 >> 2)",
            "findMSB(<fixed>)",
            "bitCount(<fixed>)",
            "int(mod(<fixed>, 4.0))",
            "int(transpose(fixed_rack.m)[2].y)",
        ],
    ),
    (
        "uint",
        &[
            "u",
            "t",
            "0x80000001u",
            "uint(<int>)",
            "(<uint> + <uint>)",
            "(<uint> - <uint>)",
            "(<uint> * <uint>)",
            "(<uint> / (<uint> | 1u))",
            "(<uint> % (<uint> | 1u))",
            "(<uint> ^ <uint>)",
            "(<uint> & <uint>)",
            "~<uint>",
            "(<uint> << wrap(<int>))",
            "(<uint> >> (<uint> & 31u))",
            "uint(int(<uint>) >> wrap(<int>))",
            "(<bool> ? <uint> : <int>)",
            "min(<uint>, <uint>)",
            "bitfieldReverse(<uint>)",
            "bitfieldExtract(<uint>, wrap(<int>), wrap(<int>))",
            "uint(bitfieldExtract(int(<uint>), wrap(<int>), wrap(<int>)))",
            "bitfieldInsert(uvec2(<uint>, t), uvec2(<uint>), wrap(<int>), wrap(<int>)).x",
            "floatBitsToUint(wrap(<float>) + 1)",
            "packHalf2x16(wrap(<vec2>) + 1)",
            "packUnorm4x8(vec4(wrap(<vec3>), 1) / 15)",
            "mix(<uint>, <uint>, <bool>)",
        ],
    ),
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
            "list[<i70>]",
            "h[<i2>][<i3>][<i2>]",
            "w.zyx[<i3>]",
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
            "roundEven(<float> / 2)",
            "given[<i2>].y[<i2>]",
            "fixed_rack.pairs[<i2>].x",
            "fixed_rack.m[<i2>][<i3>]",
            "pick(float[][](<array>, <array>), <i2>)",
            "wrap(determinant(<mat2>))",
            "(<float>, <float>)",
            "(<bool> ? <float> : <bool> ? <float> : <float>)",
            "mix(<float>, <float>, <bool>)",
            "wrap(fma(<float>, <digit>.0, <float>))",
            "(<float>).xx.y",
            "#ldexp(<float>, <i3>)",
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
            "<fixed>",
            "n[<i2>]",
            "sign(<int>)",
            "clamp(ivec2(<vec2>), -3, 9).y",
            "(wrap(<int>) / (wrap(<int>) + 1))",
            "(wrap(<int>) % (wrap(<int>) + 1))",
            "(<array>).length()",
            "#bitCount(<uint>)",
            "#findMSB(<uint>)",
            "#findMSB(int(<uint>))",
            "#findLSB(<uint>)",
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
            "(<bool> || <bool>)",
            "(<bool> == <bool>)",
            "e[<i2>]",
            "(<pair> == <pair>)",
            "(grid == float[][](<array>, c))",
            "#(<uint> < <uint>)",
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
            "mix(<vec2>, <vec2>, e)",
            "wrap(h[<i2>] * <vec3>)",
            "vec2(<mat2x3>)",
            "(<vec2> - n)",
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
            "outerProduct(wrap(<vec3>), v)",
            "matrixCompMult(m, <mat2x3>)",
            "transpose(h[<i2>])",
            "(<digit> - <mat2x3>)",
            "(r.m * q)",
            "mat2x3(<vec2>, <vec3>, <int>)",
        ],
    ),
    ("mat2", &["q", "mat2(<mat2x3>)", "transpose(<mat2>)", "(h[<i2>] * r.m)", "mat2(<vec2>, <vec2>)"]),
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
            "{ vec2 own = wrap(<vec2>); count(<place>, own.yx); bump(own.x); }",
            "n = ivec2(wrap(<vec2>)); n[<i2>] %= 5;",
            "e[<i2>] = <bool>;",
            "m *= q; m = mat2x3(wrap(m[0]), wrap(m[1]));",
            "v *= <mat2>; v = wrap(v);",
            "w.zx = wrap(<vec2>), w.yz += 1;",
            "bump((h[<i2>]++)[<i3>].y);",
            "h[<i2>] = transpose(m);",
            "bump((a = <array>)[<i3>]);",
            "bump(list[<i70>]++);",
            "bump(turned(s = r).pairs[<i2>].x);",
            "<bool> ? fill(a, <float>) : fill(c, <float>);",
            "if (<bool> || (c = reversed(c)) == a) { <do> }",
            "{ const int k = <fixed>; float part[k - k + 2]; part[1] = k; bump(part[1]); }",
            "{ float whole; bump(2 * modf(wrap(<float>) / 2, whole)); bump(whole); }",
            "{ struct Pair { int sample_; float min[2]; } own = Pair(<digit>, float[](f, g)); bump(own.min[<digit> % 2]); }",
            "for (float k = 0; k < 2; k += 1) { a[int(k)] = wrap(<float>); <jump> }",
            "for (int k = 0; a != c && k < 2; a = reversed(a), k++) { <jump> <do> }",
            "{ int k = 0; while (bool more = k < two) { k += int(more); <jump> <do> } }",
            "switch (<i3>) { case 1: float late = 3; bump(late); default: late = 5; bump(late); }",
            "if (<bool> && tally == 3) return vec4(wrap(<vec3>), tally) / 255;",
            "#u = <uint>;",
            "#t ^= <uint>;",
            "#u = uaddCarry(<uint>, <uint>, t);",
            "#u = usubBorrow(<uint>, <uint>, t);",
            "#umulExtended(u + uint(two), t ^ uint(two), u, t);",
            "#bump(16 * frexp(wrap(<float>), j));",
            "{ float f = wrap(g + <digit>), tally = f; g = tally; <do> }",
            "if (<bool>) { <do> } else if (<bool>) { <do> } else { <do> <do> }",
            "for (int k = 0; k < 3; k++) { c[k] = wrap(c[k] + k); <jump> <do> }",
            "for (int k = two, end = -1; k > end; k--) { <jump> <do> }",
            "{ int k = 0; while (k++ < two) { <do> <jump> <do> } }",
            "{ int k = 0; do { <jump> <do> } while (++k < two); }",
            "switch (<int>) { case 0: <do> case 1: case 5: <do> break; default: <do> case 2: if (<bool>) break; <do> }",
            "for (int k = 0; k < 3; k++) { switch (k) { case 1: <jump> <do> break; case 0: <do> continue; } <do> }",
        ],
    ),
];

fn expand(template: &str, depth: u32, integers: Integers, rng: &mut Rng) -> String {
    let mut text = String::new();
    let mut rest = template.trim_start_matches('#');
    while let Some(open) = rest.find('<') {
        text += &rest[..open];
        rest = &rest[open + 1..];
        match GRAMMAR
            .iter()
            .find(|(kind, _)| rest.strip_prefix(kind).is_some_and(|after| after.starts_with('>')))
        {
            None => text.push('<'),
            Some((kind, forms)) => {
                let forms = Vec::from_iter(
                    forms.iter().filter(|it| integers == Integers::Full || !it.starts_with('#')),
                );
                let form = if depth == 0 { forms[0] } else { forms[rng.usize(..forms.len())] };
                text += &expand(form, depth.saturating_sub(rng.u32(1..3)), integers, rng);
                rest = &rest[kind.len() + 1..];
            }
        }
    }
    text + rest
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Integers {
    /// What GLSL ES 1.00 can do.
    Small,
    Full,
}

/// `GLFIT_SEEDS=1000` or `GLFIT_SEEDS=500..600` tries others than the usual few.
pub fn seeds() -> std::ops::Range<u64> {
    let chosen = std::env::var("GLFIT_SEEDS").unwrap_or("12".into());
    let (start, end) = chosen.split_once("..").unwrap_or(("0", &chosen));
    start.parse().unwrap()..end.parse().unwrap()
}

/// Whether the seed's program needs GLSL 1.30 or ES 3.00.
pub fn needs_integers(seed: u64) -> bool {
    seed % 3 == 2
}

/// A vertex and a fragment shader that give the triangle at attribute 0 one colour. Either may do the work.
pub fn program(seed: u64) -> [String; 2] {
    let (integers, start, end) = match needs_integers(seed) {
        true => (
            Integers::Full,
            "uint u = 0x9e3779b9u * uint(two), t = ~u / 7u;",
            "bump(u % 13u); bump(t % 13u);",
        ),
        false => (Integers::Small, "", ""),
    };
    let body = expand(&"<do>\n".repeat(10), 5, integers, &mut Rng::with_seed(seed));
    let work = format!("{PRELUDE}vec4 work() {{\n{LOCALS}{start}\n{body}{end}\n{RESULT}}}");
    let passed = "struct Half { vec2 of[1]; }; DIRECTION Passed { Half low; vec2 high[2]; }";
    let [vertex, fragment] = match seed.is_multiple_of(2) {
        true => [["", ""], [&work, "colour = work();"]].map(|parts| parts.map(str::to_owned)),
        false => [
            [
                format!("{work}\n{};", passed.replace("DIRECTION", "out")),
                "vec4 all = work(); low.of[0] = all.xy; high = vec2[](all.zw, all.xy);".to_owned(),
            ],
            [
                format!("{} got;", passed.replace("DIRECTION", "in")),
                "colour = vec4(got.low.of[0], got.high[0]);".to_owned(),
            ],
        ],
    };
    let shader = |own: &str, [globals, main]: [String; 2], last: &str| {
        format!("#version 450\n{own}\n{globals}\nvoid main() {{ {main} {last} }}\n")
    };
    [
        shader("layout(location = 0) in vec2 corner;", vertex, "gl_Position = vec4(corner, 0, 1);"),
        shader("out vec4 colour;", fragment, ""),
    ]
}
