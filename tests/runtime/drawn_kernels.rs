//! Which rung each compute shader takes, what keeps it from a faster one, and that it then gives the driver's own words.

use crate::rig::Rig;
use glfit::Polyfill::{self, *};
use glfit::reflection::BlockKind;
use glfit::{Caps, Feature, Options, Program, Rung, Source, Stage, translate};
use glow::HasContext;

pub const HIDDEN: &str = "compute storage-buffers atomic-counters images";

/// `i` is the global ID along x, `given` has random words, and `n` is 3.
const START: &str = "#version 430
    struct Item { vec3 place; uint count; uint list[3]; bool flag; mat2 turn; };
    layout(std430, binding = 0) buffer Data { uint head; uint few[6]; uint data[]; };
    layout(std430, binding = 1) buffer Items { layout(row_major) Item items[]; };
    layout(std430, binding = 2) readonly buffer Given { uint given[]; };
    uniform int n = 3;
    #define i gl_GlobalInvocationID.x
    #define id gl_GlobalInvocationID
    #line 1
";

pub fn source(size: &str, text: &str) -> Source<'static> {
    let text = if text.contains("main") { text.into() } else { format!("void main() {{ {text} }}") };
    Source::glsl(Stage::Compute, format!("{START}layout({size}) in; {text}"))
}

pub fn buffer(rig: &Rig, words: &[u32]) -> glow::Buffer {
    unsafe {
        let (gl, buffer) = (rig.gl(), rig.gl().create_buffer().unwrap());
        gl.bind_buffer(glow::COPY_WRITE_BUFFER, Some(buffer));
        gl.buffer_data_u8_slice(glow::COPY_WRITE_BUFFER, bytemuck::cast_slice(words), glow::DYNAMIC_COPY);
        buffer
    }
}

pub fn words(rig: &Rig, buffer: glow::Buffer) -> Vec<u32> {
    let (gl, target) = (rig.gl(), glow::COPY_READ_BUFFER);
    rig.shim.memory_barrier(glow::ALL_BARRIER_BITS);
    unsafe {
        gl.bind_buffer(target, Some(buffer));
        let size = gl.get_buffer_parameter_i32(target, glow::BUFFER_SIZE);
        let start = gl.map_buffer_range(target, 0, size, glow::MAP_READ_BIT);
        let words = std::slice::from_raw_parts(start.cast::<u32>(), size as usize / 4).to_vec();
        gl.unmap_buffer(target);
        words
    }
}

/// The rung that the last dispatch took.
pub fn taken(rig: &Rig) -> Option<Polyfill> {
    rig.shim.polyfills_used().iter().find(|it| it.supplies().contains(&Feature::Compute))
}

/// The two buffers that `program` may write. `items` has small floats, with which every operation is exact.
fn run(rig: &Rig, program: &Program, groups: [u32; 3]) -> [Vec<u32>; 2] {
    let mut random = fastrand::Rng::with_seed(7);
    let [data, given] = [7 + 250, 512].map(|count| Vec::from_iter((0..count).map(|_| random.u32(..))));
    let items = Vec::from_iter((0..12 * 20).map(|_| (random.u8(1..) as f32).to_bits()));
    let buffers = [data, items, given].map(|words| buffer(rig, &words));
    for (binding, buffer) in (0..).zip(buffers) {
        rig.shim.bind_block_buffer(BlockKind::Storage, binding, Some(buffer)).unwrap();
    }
    unsafe { rig.shim.dispatch(program, groups) }.unwrap();
    rig.assert_no_error("dispatching");
    [0, 1].map(|at| words(rig, buffers[at]))
}

const LINE: &str = "local_size_x = 8";
const TILE: &str = "local_size_x = 4, local_size_y = 2";
const ONE: &str = "local_size_x = 1";

/// Each kernel's work group, groups and text, and the rung that the dispatch takes.
#[rustfmt::skip]
const KERNELS: &[(&str, [u32; 3], &str, Polyfill)] = &[
    // The last work groups reach past the array.
    (LINE, [33, 1, 1], "data[i] = given[i] + uint(data.length());", GatherKernel),
    (LINE, [3, 1, 1], "if (i % 3u == 1u) return; data[i]++; data[i] *= data[i]--  > 7u ? 3u : 5u;", GatherKernel),
    (LINE, [3, 1, 1], "if (i > 4u) data[int(i) - 5] ^= head;", GatherKernel),
    (LINE, [3, 1, 1], "data[(i << 2) + uint(n)] = 1u; data[4u * i + 2u + uint(n)] += 2u;", GatherKernel),
    (LINE, [3, 1, 1], "for (uint k = 3u * i; k < 3u * i + 3u; k++) data[k] += data[3u * i] + k;", GatherKernel),
    (LINE, [3, 1, 1], "for (int k = 4; k >= 0; k -= 2) data[5u * i + uint(k)] = data[5u * i + given[i] % 5u] + 1u;", GatherKernel),
    (LINE, [3, 1, 1], "few[i] = data[i]; data[i] = few[min(i, 5u)] * uint(i < 6u) + 1u;", GatherKernel),
    (LINE, [2, 1, 1], "data[i] = 7u; data[i] += data[i + 16u] + data[(i * 3u) / 3u];", GatherKernel),
    (LINE, [3, 1, 1], "items[i].list[given[i] % 3u] = 5u; items[i].count = items[i].list[1]; items[i].flag = i < 9u;", GatherKernel),
    (LINE, [2, 1, 1], "items[i].place.zx += vec2(1, i); items[i].turn[1] = items[i].place.xz; items[i].turn *= mat2(0, 1, 2, 0);", GatherKernel),
    (LINE, [2, 1, 1], "Item own = items[i]; own.count = i; own.flag = false; items[i] = own; data[i] = items[i].count;", GatherKernel),
    (LINE, [3, 1, 1], "uint seed = 5u; uint twice(uint x) { return 2u * x; } void put(uint at) { data[at] = seed += at; }
        void main() { put(twice(i)); put(twice(i) + 1u); }", GatherKernel),
    (LINE, [3, 1, 1], "uint sum = i, k = 0u; do { data[i] = sum * 3u; sum += given[i]; } while (++k < i % 4u);", GatherKernel),
    (LINE, [3, 1, 1], "for (uint sum = i, k = 0u; ; ) { data[i] = sum * 3u; sum += given[i]; if (++k > i % 4u) return; }", GatherKernel),
    (TILE, [3, 2, 1], "data[id.y * gl_NumWorkGroups.x * gl_WorkGroupSize.x + i] = id.y * 100u + i;", GatherKernel),
    (TILE, [3, 2, 1], "data[i * 4u + id.y] = gl_LocalInvocationIndex + 10u * gl_WorkGroupID.y;", GatherKernel),
    (TILE, [3, 2, 2], "uvec3 g = gl_WorkGroupID; data[((g.z * 2u + g.y) * uint(n) + g.x) * 8u + gl_LocalInvocationIndex] = id.z + id.y * 3u + i * 50u;", GatherKernel),
    // Only the dispatch shows that these records leave gaps, are shared, or come in two orders.
    (TILE, [3, 2, 1], "data[id.y * 20u + i] = id.y * 100u + i;", ScatterKernel),
    (LINE, [2, 3, 1], "if (id.y == i % 3u) data[i] += id.y + 1u;", ScatterKernel),
    (TILE, [1, 2, 1], "data[id.y * 4u + i] += 1u; items[i * 4u + id.y].count = data[id.y * 4u + i];", ScatterKernel),
    // An index that changes isn't what it started as.
    (LINE, [2, 1, 1], "uint at = i; if (given[i] % 2u == 0u) at += 16u; data[at] = i;", ScatterKernel),
    (LINE, [2, 1, 1], "uint at = i; for (int k = 0; k < 3; k++) { data[at] = i; at += 16u; }", ScatterKernel),
    (LINE, [2, 1, 1], "uint at; uint move() { at += 16u; return 1u; } void main() { at = i; uint one = move(); data[at] = one; }", ScatterKernel),
    (LINE, [2, 1, 1], "void move(inout uint x) { x = 15u - x; } void main() { uint at = i; move(at); data[at] = i; }", ScatterKernel),
    (LINE, [2, 1, 1], "uint at = i; switch (i % 2u) { case 0u: at += 16u; default: data[at] = i; }", ScatterKernel),
    (LINE, [2, 1, 1], "uvec2 at = uvec2(i); at.x = 15u - i; data[at.x] = at.y;", ScatterKernel),
    (LINE, [2, 1, 1], "for (uint k = 0u; k < 2u; k++) { k += 16u * (i & 1u); data[2u * i + 2u * k] = k; break; }", CpuKernel),
    (LINE, [2, 1, 1], "uint at = i * 7u % 16u; data[at] = 1u; data[at + 16u] = data[at] + 1u; data[at] += data[at + 16u];", ScatterKernel),
    (LINE, [2, 1, 1], "uint at = i * 7u % 16u; for (int k = 0; k < 70; k++) data[at + 16u * uint(k % 15)] = uint(k);", ScatterKernel),
    (LINE, [2, 1, 1], "for (int k = 0; k < 11 * n; k++) data[i * 7u % 16u + 16u * uint(k % 9)] = uint(k);", ScatterKernel),
    (LINE, [2, 1, 1], "if (i == 3u) { head = 9u; data[200] = head; } few[i] = i;", ScatterKernel),
    (ONE, [1, 1, 1], "items[2] = items[5]; items[2].turn[0][1]--; items[3].place.yz = items[2].turn[0]; few = uint[](1u, 2u, 3u, 4u, 5u, 6u);", ScatterKernel),
    (LINE, [40, 1, 1], "atomicAdd(data[given[i] % 5u], given[i]); atomicAdd(head, 1u); few[i] = i;", BlendedAtomics),
    // llvmpipe, which is the judge, has a limit on rounds too; so these don't all run.
    (ONE, [1, 1, 1], "for (int k = 0; k < 30000 * n; k++) { if (k > 9) break; data[i] += 1u; }", CpuKernel),
];

#[test]
fn each_kernel_gives_the_native_words_on_the_rung_that_it_should_take() {
    let results = |name: &str| {
        let rig = Rig::open(name);
        Vec::from_iter(KERNELS.iter().map(|&(size, groups, text, _)| {
            let program = rig.shim.program(&[source(size, text)]).unwrap_or_else(|it| panic!("{text}: {it}"));
            (run(&rig, &program, groups), taken(&rig))
        }))
    };
    let (native, mut faults) = (results("gl4.5"), Vec::new());
    for (name, lowest) in [
        ("gl3.3-bare", GatherKernel),
        ("gles3.0-bare", GatherKernel),
        ("gl3.3-bare gather-kernel", ScatterKernel),
    ] {
        for (((words, rung), native), (.., text, best)) in results(name).into_iter().zip(&native).zip(KERNELS)
        {
            let is_unbounded = lowest == ScatterKernel && text.contains("++k");
            let expected = if is_unbounded || name.starts_with("gles") && *best == BlendedAtomics {
                CpuKernel
            } else {
                lowest.max(*best)
            };
            if words != native.0 || rung != Some(expected) {
                faults.push(format!(
                    "{name}, by {rung:?}, {}: {text}",
                    if words == native.0 { "right" } else { "wrong" }
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_plan_says_at_which_line_a_kernel_is_kept_from_a_faster_rung() {
    let caps = Caps::named("gl3.3".parse().unwrap());
    for (text, rung, cause) in [
        ("\ndata[given[i]] = 1u;", ScatterKernel, "index isn't made of IDs"),
        ("\ndata[100u - i] = 1u;", ScatterKernel, "doesn't rise with the invocation's ID"),
        ("\ndata[gl_WorkGroupID.x] = 1u;", ScatterKernel, "doesn't rise with the invocation's ID"),
        ("data[i] = 1u;\ndata[2u * i] = 1u;", ScatterKernel, "isn't a constant away"),
        ("\ndata[61u * i] = 1u;", ScatterKernel, "more than 60 words"),
        ("\natomicAdd(head, 1u);", BlendedAtomics, "`atomicAdd` involves other invocations"),
        ("\ndata[i] = atomicAdd(head, 1u);", CpuKernel, "the result of `atomicAdd` is used"),
        ("atomicAdd(head, 1u);\ndata[i] = head;", CpuKernel, "what `atomicAdd` also changes"),
        ("\natomicOr(head, 1u);", CpuKernel, "`atomicOr` involves other invocations"),
        ("data[i] = 1u;\nbarrier();", CpuKernel, "`barrier` involves other invocations"),
        ("shared uint own; void main() {\nown = 1u; }", CpuKernel, "`own` is shared memory"),
        ("if (i == 0u) head = 1u;\nwhile (head == 0u) {}", CpuKernel, "may wait for another invocation"),
        (
            "for (uint k = 0u; k < given[0]; k++)\ndata[given[k]] = k;",
            CpuKernel,
            "no constant or plain uniform bounds",
        ),
        ("for (uint k = 0u; k < 241u; k++)\ndata[given[k]] = k;", CpuKernel, "more than 240 values"),
        ("for (int k = 0; k < n; k++)\ndata[given[k]]++;", CpuKernel, "may load what this loop stores"),
        ("\ndata[i] = uint(double(given[i]) / 3.0);", CpuKernel, "double"),
    ] {
        let caps = caps.clone().without(&["word-pairs".parse().unwrap()]).unwrap();
        let plan = translate(&[source(LINE, text)], &caps, &Options::default()).unwrap().plan;
        let last = plan.obstacles.last().unwrap_or_else(|| panic!("{text}"));
        assert_eq!(plan.rung(Feature::Compute), Some(Rung::Polyfill(rung)), "{text}");
        assert!(last.cause.contains(cause) && last.origin.as_ref().unwrap().1 == 2, "{text}: {last}");
    }
    let wgsl = "@group(0) @binding(0) var<storage, read_write> data: array<u32>;
        @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
            data[id.x % 3] = 1;
        }";
    let plan = translate(&[Source::wgsl(wgsl)], &caps, &Options::default()).unwrap().plan;
    assert_eq!(plan.obstacles[0].origin.as_ref().unwrap().1, 3);
}
