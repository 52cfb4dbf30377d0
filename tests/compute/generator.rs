//! Writes random kernels whose results the specification fixes: no race, nothing undefined, and no rounding.

use crate::device::{Job, random_words};

/// The words that each invocation may write.
const OUTPUTS: u32 = 8;

/// What a kernel may do. Each allows what those before it do.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Reach {
    /// Stores to a fixed run of words for each invocation.
    Gather,
    /// Stores to words that no analysis could tell apart.
    Scatter,
    /// Atomic operations whose results are unused.
    Totals,
    /// Shared memory and barriers.
    WorkGroup,
}

impl Reach {
    pub const ALL: [Self; 4] = [Self::Gather, Self::Scatter, Self::Totals, Self::WorkGroup];
}

/// Where a statement stands.
#[derive(Clone, Copy, Default)]
struct Scope {
    depth: u32,
    /// The counters `k0` and so on of the loops around it.
    loops: u32,
    may_break: bool,
    may_continue: bool,
    /// The statement that returns, if one may.
    exit: Option<&'static str>,
    /// The functions that it may call.
    functions: u32,
    /// The shared array that it may read. It may write its own word of the other.
    tile: Option<u32>,
}

struct Generator {
    random: fastrand::Rng,
    reach: Reach,
    invocations: u32,
}

/// Every function has these. Each `uint` may stay the same in all invocations, so that uniform values are tried too.
const LOCALS: &str = "uint u0 = 1u, u1 = params.x, u2 = seed; int s = int(seed >> 3) - 99; bool b = false;
    uvec4 v = uvec4(seed, 2, params.zw); float f = 3.0; mat2 m = mat2(1, 2, 3, seed & 3u);
    uint a[4] = uint[](seed, 5u, 6u, params.y); Pair p = Pair(7u, uint[](8u, 9u, seed));\n";

impl Generator {
    fn pick<'t>(&mut self, choices: &[&'t str]) -> &'t str {
        choices[self.random.usize(..choices.len())]
    }

    /// Replaces each `$u`, `$i`, `$f`, `$b` and `$v` with a `uint`, an `int`, a `float`, a `bool` or a `uvec4`.
    fn fill(&mut self, pattern: &str, scope: Scope, depth: u32) -> String {
        let mut parts = pattern.split('$');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            text += &self.expression(part.as_bytes()[0], scope, depth);
            text += &part[1..];
        }
        text
    }

    fn leaf(&mut self, ty: u8, scope: Scope) -> String {
        match (ty, self.random.u32(..8)) {
            (b'u', 0) => format!("{}u", self.random.u32(..) >> self.random.u32(..32)),
            (b'u', 1 | 2) if scope.loops > 0 => format!("k{}", self.random.u32(..scope.loops)),
            (b'u', _) => self
                .pick(&[
                    "u0",
                    "u1",
                    "u2",
                    "u0",
                    "u1",
                    "id",
                    "v.y",
                    "a[1]",
                    "p.first",
                    "params.z",
                    "trace",
                    "gl_LocalInvocationIndex",
                    "gl_WorkGroupID.x",
                    "gl_GlobalInvocationID.y",
                    "gl_NumWorkGroups.x",
                ])
                .into(),
            (b'i', _) => self.pick(&["s", "s", "int(u1)", "(-7)"]).into(),
            (b'f', _) => self.pick(&["f", "m[1].x", "2.0", "(-5.0)"]).into(),
            (b'v', _) => self.pick(&["v", "v.wzxy", "params"]).into(),
            _ => self
                .pick(&["b", "(u1 < u0)", "((id & 1u) == 0u)", "(id % 5u < 3u)", "(params.x > params.y)"])
                .into(),
        }
    }

    fn expression(&mut self, ty: u8, scope: Scope, depth: u32) -> String {
        if depth == 0 || self.random.u32(..5) == 0 {
            return self.leaf(ty, scope);
        }
        let tile = scope.tile.map(|tile| format!("tiles[{tile}][$u % {}u]", self.invocations));
        // Floats are small whole numbers, so that every operation on them is exact.
        let pattern = match ty {
            b'u' if tile.is_some() && self.random.u32(..4) == 0 => tile.as_deref().unwrap(),
            b'u' => self.pick(&[
                "($u + $u)",
                "($u - $u)",
                "($u * $u)",
                "($u ^ $u)",
                "($u & $u)",
                "($u | $u)",
                "(~$u)",
                "($u / (($u & 15u) + 1u))",
                "($u % 7u)",
                "($u << ($u & 31u))",
                "($u >> ($u & 31u))",
                "min($u, $u)",
                "max($u, $u)",
                "($b ? $u : $u)",
                "($b ? $u : $b ? $u : $u)",
                "uint($i)",
                "uint($b)",
                "uint(int($f))",
                "$v.z",
                "v[$u & 3u]",
                "a[$u & 3u]",
                "p.rest[$u % 3u]",
                "TABLE[$u % 5u]",
                "given[$u & 255u]",
                "given[id & 255u]",
                "uint(bitCount($u))",
                "uint(findMSB($u))",
            ]),
            b'i' => self.pick(&[
                "($i + $i)",
                "($i * $i)",
                "(-$i)",
                "($i >> ($u & 31u))",
                "(($i >> 1) / 3)",
                "min($i, $i)",
                "abs($i >> 1)",
                "clamp($i, -50, 900)",
                "int($u)",
                "sign($i)",
            ]),
            b'f' => self.pick(&[
                "float($u & 15u)",
                "($f + $f)",
                "($f - $f)",
                "(float($u & 3u) * $f)",
                "min($f, $f)",
                "floor($f * 0.25)",
                "abs($f)",
                "(m * vec2($u & 1u, 1))[$u & 1u]",
                "m[$u & 1u][$u & 1u]",
            ]),
            b'v' => self.pick(&[
                "uvec4($u, $u, $v.xw)",
                "($v + $v)",
                "($v * $u)",
                "max($v, $u)",
                "($b ? $v : $v)",
            ]),
            _ => self.pick(&[
                "($u < $u)",
                "($i >= $i)",
                "($f <= $f)",
                "(($u & 3u) == 1u)",
                "($b && $b)",
                "($b || $b)",
                "($b != $b)",
                "(!$b)",
                "any(lessThan($v, $v))",
                "($v.xy == $v.yx)",
            ]),
        };
        self.fill(pattern, scope, depth - 1)
    }

    fn block(&mut self, scope: Scope) -> String {
        let inner = Scope { depth: scope.depth + 1, ..scope };
        format!("{{\n{}}}", String::from_iter((0..self.random.u32(1..4)).map(|_| self.statement(inner))))
    }

    fn repeat(&mut self, scope: Scope) -> String {
        let (k, most) =
            (format!("k{}", scope.loops), self.pick(&["3u", "($u & 3u)", "(id & 3u)", "(params.x & 3u)"]));
        let most = self.fill(most, scope, 1);
        let body = self.block(Scope { loops: scope.loops + 1, may_break: true, may_continue: true, ..scope });
        match self.random.u32(..4) {
            0 => format!("{{ uint {k} = 0u; do {body} while (++{k} < {most}); u2 += {k}; }}"),
            1 => format!(
                "{{ uint {k} = 0u; while (true) {{ if ({k}++ >= {most}) break; {body} }} u0 ^= {k}; }}"
            ),
            _ => format!("for (uint {k} = 0u; {k} < {most}; {k}++) {body}"),
        }
    }

    fn switch(&mut self, scope: Scope) -> String {
        let mut labels = ["case 0u:", "case 1u:", "case 2u: case 4u:", "default:"];
        self.random.shuffle(&mut labels);
        let cases = String::from_iter(labels[self.random.usize(..2)..].iter().map(|label| {
            let body = self.block(Scope { may_break: true, depth: scope.depth + 1, ..scope });
            format!("{label} {body} {}\n", self.pick(&["break;", "break;", ""]))
        }));
        format!("switch ($u % 6u) {{\n{cases}}}")
    }

    fn store(&mut self, scope: Scope) -> String {
        let slot = self.random.u32(..OUTPUTS / 2);
        match self.random.u32(..4) {
            0 | 1 if scope.tile.is_some() => {
                format!("tiles[{}][gl_LocalInvocationIndex] = $u;", 1 - scope.tile.unwrap())
            }
            // A word has only one kind of operation, so their order doesn't matter.
            0 | 1 if self.reach == Reach::Totals => {
                format!("atomicAdd(totals[$u & {}u], $u);", self.pick(&["0", "15"]))
            }
            2 if self.reach == Reach::WorkGroup => {
                let name = ["Add", "Min", "Max", "Xor"][slot as usize];
                format!("atomic{name}(totals[{}u + ($u & 3u)], $u);", 4 * slot)
            }
            _ if self.reach == Reach::Gather => format!("results[id * {OUTPUTS}u + {slot}u] = $u;"),
            _ => format!("results[place * {OUTPUTS}u + ($u & 3u)] {} $u;", self.pick(&["=", "+="])),
        }
    }

    fn statement(&mut self, scope: Scope) -> String {
        let pattern = match self.random.u32(if scope.depth < 3 { 0 } else { 6 }..20) {
            0 => format!("if ($b) {}", self.block(scope)),
            1 => format!("if ($b) {} else {}", self.block(scope), self.block(scope)),
            2 => format!(
                "if ($b) {} else if ($b) {} else {}",
                self.block(scope),
                self.block(scope),
                self.block(scope)
            ),
            3 | 4 => self.repeat(scope),
            5 => self.switch(scope),
            6 if scope.may_break => self.pick(&["if ($b) break;", "if ($b) { u1 += $u; break; }"]).into(),
            7 if scope.may_continue => {
                self.pick(&["if ($b) continue;", "if ($b) { u0 = $u; continue; }"]).into()
            }
            8 if scope.exit.is_some() => format!("if ($b && $b) {}", scope.exit.unwrap()),
            9 if scope.functions > 0 => {
                let call = format!("function{}(u1, $u)", self.random.u32(..scope.functions));
                self.pick(&["u0 = @;", "b = b && @ > 9u;", "u2 = b ? @ : 4u;"]).replace('@', &call)
            }
            10 | 11 => self.store(scope),
            _ => self
                .pick(&[
                    "u0 = $u;",
                    "u1 += $u;",
                    "u2 ^= $u;",
                    "u0++;",
                    "u1 = u0;",
                    "{ uint t = u0; u0 = u1; u1 = t; }",
                    "s = $i;",
                    "b = $b;",
                    "v = $v;",
                    "v.zx = v.xz + $u;",
                    "v[$u & 3u] = $u;",
                    "f = clamp($f, -99.0, 99.0);",
                    "m[$u & 1u] = vec2($u & 7u, 1);",
                    "a[$u & 3u] += $u;",
                    "a[2] = $u;",
                    "p.rest[$u % 3u] = $u;",
                    "p = Pair($u, p.rest);",
                    "trace = trace * 31u + $u;",
                ])
                .into(),
        };
        self.fill(&pattern, scope, 2) + "\n"
    }

    fn statements(&mut self, scope: Scope, most: u32) -> String {
        String::from_iter((0..self.random.u32(2..=most)).map(|_| self.statement(scope)))
    }

    fn main(&mut self, functions: u32) -> String {
        let scope = Scope { functions, ..Scope::default() };
        if self.reach < Reach::WorkGroup {
            return self.statements(Scope { exit: Some("return;"), ..scope }, 8);
        }
        let barrier = "memoryBarrierShared(); barrier();\n";
        let [first, second] = [0, 1].map(|tile| self.statements(Scope { tile: Some(tile), ..scope }, 4));
        format!(
            "tiles[0][gl_LocalInvocationIndex] = id; tiles[1][gl_LocalInvocationIndex] = seed;\n{barrier}\
            for (uint turn = 0u; turn <= (params.y & 1u); turn++) {{\n{first}{barrier}{second}{barrier}}}\n"
        )
    }
}

pub fn job(seed: u64, reach: Reach) -> Job {
    let mut random = fastrand::Rng::with_seed(seed);
    let sizes = [[1, 1, 1], [5, 1, 1], [32, 1, 1], [8, 8, 1], [3, 5, 3], [100, 1, 1], [16, 9, 1]];
    let ([x, y, z], groups) = (sizes[random.usize(..sizes.len())], [random.u32(1..4), random.u32(1..3), 1]);
    let (invocations, functions) = (x * y * z, random.u32(..3));
    let total = invocations * groups[0] * groups[1];
    let mut generator = Generator { random, reach, invocations };
    let shared = if reach == Reach::WorkGroup {
        format!("shared uint tiles[2][{invocations}];")
    } else {
        String::new()
    };
    let mut source = format!(
        "#version 430
        layout(local_size_x = {x}, local_size_y = {y}, local_size_z = {z}) in;
        layout(std430, binding = 0) readonly buffer Given {{ uint given[]; }};
        layout(std430, binding = 1) buffer Results {{ uint results[]; }};
        layout(std430, binding = 2) buffer Totals {{ uint totals[16]; }};
        layout(std140, binding = 0) uniform Params {{ uvec4 params; }};
        struct Pair {{ uint first; uint rest[3]; }};
        const uint TABLE[5] = uint[](3u, 1u, 4u, 15u, 92u);
        {shared}
        uint id, place, trace = 0u;\n"
    );
    for at in 0..functions {
        let body = generator
            .statements(Scope { functions: at, exit: Some("return $u;"), depth: 1, ..Scope::default() }, 4);
        source +=
            &format!("uint function{at}(inout uint carried, uint seed) {{\n{LOCALS}carried += 3u;\n{body}");
        source += "carried ^= u1; return u0 + u2 + v.x + a[0]; }\n";
    }
    let (body, own) = (generator.main(functions), if reach == Reach::Gather { "id" } else { "place" });
    source += &format!(
        "void main() {{
        id = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * {invocations}u + gl_LocalInvocationIndex;
        place = (id * 1009u + params.w % 1000u) % {total}u;
        uint seed = given[id & 255u];
        {LOCALS}{body}
        results[{own} * {OUTPUTS}u + 4u] = u0 ^ trace;
        results[{own} * {OUTPUTS}u + 5u] = u1 + 3u * u2 + uint(s) + uint(b);
        results[{own} * {OUTPUTS}u + 6u] = v.x + 3u * v.y + 5u * v.z + 7u * v.w + uint(int(f + m[0].x + 9.0 * m[1].x));
        results[{own} * {OUTPUTS}u + 7u] = a[0] + 3u * a[1] + 5u * a[2] + 7u * a[3] + p.first + p.rest[0] + 3u * p.rest[2];
        }}\n"
    );
    let storage =
        [256, total * OUTPUTS, 16].map(|words| random_words(seed + u64::from(words), words as usize));
    Job { source, groups, storage: storage.into(), uniform: vec![random_words(!seed, 4)] }
}
