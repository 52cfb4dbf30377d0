//! Seeded random types in buffers and immediates, against WGSL's layout rules worked out here.

use crate::gpu::{COMPUTE_CONTEXTS, CONTEXTS, Gpu, Job};
use fastrand::Rng;
use std::fmt::Write;

/// A scalar in a type: how to reach it from a value, its type, and its first byte.
#[derive(Clone)]
struct Leaf {
    path: String,
    scalar: &'static str,
    offset: u32,
}

struct Shape {
    name: String,
    alignment: u32,
    size: u32,
    leaves: Vec<Leaf>,
}

struct Generator {
    rng: Rng,
    scalars: &'static [&'static str],
    declarations: String,
    structures: u32,
}

impl Generator {
    fn structure(&mut self, depth: u32) -> Shape {
        let (mut members, mut leaves, mut end, mut widest) = (String::new(), Vec::new(), 0u32, 1);
        for index in 0..self.rng.u32(2..5) {
            let member = self.shape(depth);
            let alignment = member.alignment << self.rng.choice([0, 0, 0, 0, 1, 2]).unwrap();
            let size = member.size + self.rng.choice([0, 0, 0, 0, 4, 12]).unwrap();
            let offset = end.next_multiple_of(alignment);
            write!(members, "@align({alignment}) @size({size}) m{index}: {}, ", member.name).unwrap();
            leaves.extend(member.leaves.iter().map(|leaf| leaf.under(&format!(".m{index}"), offset)));
            (end, widest) = (offset + size, widest.max(alignment));
        }
        self.structures += 1;
        let name = format!("S{}", self.structures);
        writeln!(self.declarations, "struct {name} {{ {members}}}").unwrap();
        Shape { name, alignment: widest, size: end.next_multiple_of(widest), leaves }
    }

    /// Half of the indices are constant, and the others add `zero`, which isn't.
    fn repeat(&mut self, element: &Shape, count: u32, name: String) -> Shape {
        let stride = element.size.next_multiple_of(element.alignment);
        let dynamic = if self.rng.bool() { " + zero" } else { "" };
        let at =
            |i| element.leaves.iter().map(move |leaf| leaf.under(&format!("[{i}{dynamic}]"), i * stride));
        Shape {
            name,
            alignment: element.alignment,
            size: count * stride,
            leaves: (0..count).flat_map(at).collect(),
        }
    }

    fn vector(&mut self, scalar: &'static str, count: u32) -> Shape {
        let width = if scalar == "f16" { 2 } else { 4 };
        let leaves = vec![Leaf { path: String::new(), scalar, offset: 0 }];
        let one = Shape { name: scalar.to_owned(), alignment: width, size: width, leaves };
        match count {
            1 => one,
            _ => Shape {
                alignment: width * count.next_power_of_two(),
                ..self.repeat(&one, count, format!("vec{count}<{scalar}>"))
            },
        }
    }

    fn shape(&mut self, depth: u32) -> Shape {
        let scalar = *self.rng.choice(self.scalars).unwrap();
        let (count, rows) = (self.rng.u32(1..5), self.rng.u32(2..5));
        match self.rng.u32(..if depth == 0 { 3 } else { 5 }) {
            2 if scalar.starts_with('f') => {
                let (column, columns) = (self.vector(scalar, rows), count.max(2));
                self.repeat(&column, columns, format!("mat{columns}x{rows}<{scalar}>"))
            }
            3 => self.structure(depth - 1),
            4 => {
                let element = self.shape(depth - 1);
                self.repeat(&element, count.min(3), format!("array<{}, {}>", element.name, count.min(3)))
            }
            _ => self.vector(scalar, count),
        }
    }
}

impl Leaf {
    fn under(&self, step: &str, offset: u32) -> Self {
        Self { path: format!("{step}{}", self.path), offset: offset + self.offset, ..*self }
    }

    /// Puts the whole number `value`, from 1 to 2047, at its place in `words`.
    fn put(&self, value: u32, words: &mut [u32]) {
        let word = &mut words[self.offset as usize / 4];
        let float = (value as f32).to_bits();
        *word = match self.scalar {
            "f32" => float,
            "f16" => {
                let shift = self.offset % 4 * 8;
                *word & !(0xffff << shift) | ((float >> 13) - (112 << 10)) << shift
            }
            _ => value,
        };
    }
}

/// A type for `seed`, its declarations, and a buffer in which leaf `i` holds `i + 1`.
fn generate(seed: u64) -> (Shape, String, Vec<u32>) {
    let scalars: [&[&str]; 4] = [&["f32"], &["f32", "i32", "u32"], &["f32", "u32", "f16"], &["i32", "u32"]];
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        scalars: scalars[seed as usize % 4],
        declarations: String::new(),
        structures: 0,
    };
    let shape = generator.structure(2);
    let mut words = vec![0x5555_5555; shape.size.next_multiple_of(16) as usize / 4];
    shape.leaves.iter().zip(1..).for_each(|(leaf, value)| leaf.put(value, &mut words));
    (shape, format!("enable f16;\n{}", generator.declarations), words)
}

/// Reads each leaf directly and from a copy of the whole value, and counts those that are wrong.
fn reads_right(contexts: &[&str], variable: &str, seeds: std::ops::Range<u64>) {
    for context in contexts {
        let gpu = Gpu::open(context);
        for seed in seeds.clone() {
            let (shape, mut wgsl, words) = generate(seed);
            writeln!(wgsl, "{variable} data: {};", shape.name).unwrap();
            wgsl += "@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4u {
                let zero = i32(at.x); let whole = data; var wrong = vec2u();\n";
            for (Leaf { path, .. }, value) in shape.leaves.iter().zip(1..) {
                writeln!(wgsl, "wrong += vec2u(vec2(data{path}, whole{path}) != vec2({value}));").unwrap();
            }
            wgsl += "return vec4u(wrong, 0, 0); }";
            let outcome = gpu.draw(&Job::new(&wgsl).data(words)).unwrap_or_else(|e| panic!("{e}\n{wgsl}"));
            assert_eq!(outcome.pixels, [[0; 4]], "seed {seed} on {context}:\n{wgsl}");
        }
    }
}

#[test]
fn uniform_buffers() {
    reads_right(&CONTEXTS, "@group(0) @binding(0) var<uniform>", 0..12);
}

#[test]
fn storage_buffers() {
    reads_right(&CONTEXTS, "@group(0) @binding(0) var<storage>", 12..24);
}

#[test]
fn immediates() {
    let (mut tried, gpu) = (0, Gpu::open("gles3.0-bare"));
    // naga allows no array in immediate data.
    for (shape, mut wgsl, words) in
        (24..200).map(generate).filter(|(_, wgsl, _)| !wgsl.contains("array")).take(12)
    {
        let terms = shape
            .leaves
            .iter()
            .zip(1..)
            .map(|(leaf, value)| format!("wrong += u32(data{} != {value});\n", leaf.path));
        write!(
            wgsl,
            "var<immediate> data: {};
            @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4u {{
                let zero = i32(at.x); var wrong = 0u; {} return vec4u(wrong); }}",
            shape.name,
            terms.collect::<String>()
        )
        .unwrap();
        assert_eq!(gpu.draw(&Job::new(&wgsl).data(words)).unwrap().pixels, [[0; 4]], "{wgsl}");
        tried += 1;
    }
    assert_eq!(tried, 12);
}

#[test]
fn stores_reach_their_bytes_and_no_others() {
    for context in COMPUTE_CONTEXTS {
        let gpu = Gpu::open(context);
        for seed in 24..36 {
            let (shape, mut wgsl, expected) = generate(seed);
            // Odd seeds build a value and store it whole.
            let target = if seed % 2 == 0 { "data" } else { "value" };
            writeln!(wgsl, "@group(0) @binding(0) var<storage, read_write> data: {0};
                @compute @workgroup_size(1) fn main(@builtin(local_invocation_index) zero: u32) {{ var value: {0};", shape.name).unwrap();
            shape
                .leaves
                .iter()
                .zip(1..)
                .for_each(|(leaf, value)| writeln!(wgsl, "{target}{} = {value};", leaf.path).unwrap());
            wgsl += if seed % 2 == 0 { "}" } else { "data = value; }" };
            let job = Job::new(&wgsl).data(vec![0x5555_5555; expected.len()]);
            assert_eq!(gpu.dispatch(&job), expected, "seed {seed} on {context}:\n{wgsl}");
        }
    }
}

#[test]
fn a_long_array_is_copied_whole() {
    let wgsl = "struct Padded { @size(8) x: u32 }
        @group(0) @binding(0) var<storage, read_write> halves: array<array<Padded, 40>, 2>;
        @compute @workgroup_size(1) fn main() { halves[1] = halves[0]; }";
    let expected: Vec<u32> = (0..160).map(|i| if i >= 80 && i % 2 == 0 { i - 80 } else { i }).collect();
    assert_eq!(Gpu::open("gl4.5").dispatch(&Job::new(wgsl).data(0..160)), expected);
}

#[test]
fn a_padded_run_time_array_knows_its_length_and_its_bounds() {
    let wgsl = "struct Item { @size(12) value: u32 }
        struct Items { far: u32, @align(16) items: array<Item> }
        @group(0) @binding(0) var<storage> list: Items;
        @fragment fn main() -> @location(0) vec4u {
            return vec4u(arrayLength(&list.items), list.items[1].value, list.items[list.far].value, list.items[99].value);
        }";
    let job = Job::new(wgsl).data([1000].into_iter().chain(1..20));
    job.draws(&[[5, 7, 16, 16]]);
}

#[test]
fn an_index_stays_inside_its_own_member() {
    let wgsl = "struct Data { far: vec2i, m: mat2x2f, secret: vec2f }
        @group(0) @binding(0) var<uniform> data: Data;
        @fragment fn main() -> @location(0) vec4u { return vec4u(vec4f(data.m[data.far.x], data.m[data.far.y])); }";
    let floats = [1f32, 2.0, 3.0, 4.0, 99.0, 99.0].map(f32::to_bits);
    Job::new(wgsl).data([2, -1i32 as u32].into_iter().chain(floats)).draws(&[[3, 4, 1, 2]]);
}

#[test]
fn atomics_and_neighbouring_halves_survive_contention() {
    let wgsl = "enable f16;
        struct Data { @size(8) least: atomic<i32>, most: atomic<i32>, sum: atomic<u32>, won: atomic<i32>, halves: array<f16, 8> }
        @group(0) @binding(0) var<storage, read_write> data: Data;
        @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) {
            atomicMin(&data.least, i32(i) - 5);
            atomicMax(&data.most, i32(i) - 5);
            atomicAdd(&data.sum, i + u32(atomicCompareExchangeWeak(&data.won, 0, -9).exchanged) * 100);
            data.halves[i] = f16(1 + i % 2);
        }";
    for context in COMPUTE_CONTEXTS {
        let pair = 0x4000_3c00;
        let expected = [-5i32 as u32, 0, 2, 128, -9i32 as u32, pair, pair, pair, pair];
        assert_eq!(Gpu::open(context).dispatch(&Job::new(wgsl).data([0; 9])), expected, "on {context}");
    }
}

#[test]
fn a_layout_that_gl_shares_keeps_its_members() {
    let wgsl = "struct Scene { turn: mat3x3f, eye: vec3f, time: f32 }
        @group(0) @binding(0) var<uniform> scene: Scene;
        @fragment fn main() -> @location(0) vec4f { return vec4f(scene.turn * scene.eye, scene.time); }";
    assert!(crate::translate(wgsl, "gl3.3").unwrap().shaders[0].text.contains("vec3 eye;"));
}
