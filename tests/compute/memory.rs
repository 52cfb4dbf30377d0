//! Layouts, indices and atomic operations.

use crate::device::{Device, Job, agree, random_words};
use glfit::reflection::BlockKind;
use glow::HasContext;

#[test]
fn every_part_of_a_block_is_where_the_driver_has_it() {
    let members = "bool flag; vec3 v; layout(row_major) mat3x2 rows[2]; mat2x3 columns; Inner inner[2];
        layout(row_major) Inner turned; layout(align = 64) uint grid[2][3]; dvec3 wide;";
    for (from, into) in [("std140", "std430"), ("std430", "std140")] {
        let source = format!(
            "layout(local_size_x = 6) in;
            struct Inner {{ float f; mat2 m; ivec2 list[3]; }};
            layout({from}, binding = 0) buffer A {{ {members} Inner rest[]; }} a;
            layout({into}, binding = 1) buffer B {{ {members} Inner rest[]; }} b;
            layout(std140, binding = 0) uniform C {{ {members} }} c;
            void main() {{
                uint id = gl_LocalInvocationIndex, i = id % 2u, j = id / 2u;
                b.rows[i][j] = a.rows[1u - i][j].yx;
                b.columns[i][j] = a.rows[i][2u - j][i];
                b.inner[i].list[j] = c.inner[i].list[2u - j] + a.rest[j].list[i];
                b.grid[i][j] = a.grid[1u - i][j] + c.grid[i][j] + uint(a.rest.length() + 100 * b.rest.length());
                b.rest[id] = id == 0u ? c.turned : a.inner[i];
                if (i == 0u) b.v[j] = c.v[2u - j];
                if (id == 5u) {{ b.flag = a.flag; b.wide.zx = a.wide.yz; b.turned = a.rest[1]; }}
            }}"
        );
        // No word is a NaN, whose bits a driver may change.
        let words =
            |seed| Vec::from_iter(random_words(seed, 400).into_iter().map(|word| word >> 3 | 1 << 29));
        agree(&Job { uniform: vec![words(3)], ..Job::new(source, 1, [words(1), words(2)]) });
    }
}

#[test]
fn what_is_out_of_range_reads_as_zero_and_is_not_written() {
    let source = "layout(local_size_x = 8) in;
        layout(std430, binding = 0) buffer Indices { uint indices[]; };
        layout(std430, binding = 1) buffer Data { uint fixed_size[2][2]; uvec2 rest[]; };
        layout(std430, binding = 2) buffer Seen { uint seen[]; };
        layout(std430, binding = 3) buffer Unbound { uint unbound[]; };
        layout(binding = 0) uniform atomic_uint counters[2];
        shared uint tile[2], after;
        void main() {
            uint id = gl_LocalInvocationIndex, at = indices[id], own[2] = uint[](1u, 1u), next = 1u;
            tile[id & 1u] = 1u; after = 1u;
            barrier();
            uvec2 pair = uvec2(1);
            seen[id] = fixed_size[0][at] + fixed_size[at][id & 1u] + rest[at].y + tile[at] + own[at] + pair[at] + unbound[id];
            fixed_size[0][at] = fixed_size[at][id & 1u] = rest[at].x = tile[at] = own[at] = pair[at] = unbound[id] = 9u;
            seen[id] += atomicAdd(rest[at].x, 1u) + atomicAdd(tile[at], 1u) + uint(unbound.length());
            seen[id] += atomicCounter(counters[at]);
            barrier();
            seen[id] += 10u * (after + next + own[0] + own[1] + pair.x + pair.y);
        }";
    let indices = vec![2, 3, 1 << 28, 1 << 29, 1 << 30, 1 << 31, u32::MAX - 1, u32::MAX];
    let results = Device::cpu().run(&Job::new(source, 1, [indices, vec![1; 8], vec![7; 8]]));
    assert_eq!(results[1..], [vec![1; 8], vec![60; 8]]);
}

#[test]
fn atomic_operations_give_each_invocation_a_value_of_its_own() {
    let source = "layout(local_size_x = 50) in;
        layout(std430, binding = 0) buffer Totals { uint next; int least, most; uint low, high, all, any, odd, once, last; };
        layout(std430, binding = 1) buffer Seen { uint seen[]; };
        void main() {
            uint id = gl_GlobalInvocationID.x, word = id * 2654435761u;
            seen[atomicAdd(next, 1u)] = 1u;
            atomicMin(least, int(word)); atomicMax(most, int(word)); atomicMin(low, word | 8u); atomicMax(high, word);
            atomicAnd(all, word | 0xf0u); atomicOr(any, word & 0xff00u); atomicXor(odd, word);
            if (atomicCompSwap(once, 5u, 6u) == 5u) atomicExchange(last, 77u);
        }";
    let totals = vec![0, 0, 0, u32::MAX, 0, u32::MAX, 0, 0, 5, 0];
    assert_eq!(agree(&Job::new(source, 400, [totals, vec![0; 20_000]]))[1], [1; 20_000]);
}

#[test]
fn an_array_of_blocks_takes_an_index() {
    let source = "layout(local_size_x = 4) in;
        layout(std430, binding = 0) buffer Part { uint words[]; } parts[3];
        void main() {
            uint id = gl_LocalInvocationIndex;
            parts[gl_WorkGroupID.x].words[id] = parts[2].words[id] + uint(parts[1u - gl_WorkGroupID.x].words.length());
        }";
    agree(&Job::new(source, 2, [vec![0; 4], vec![0; 5], random_words(1, 4)]));
}

#[test]
fn bindings_that_overlap_share_their_words() {
    let source = "layout(local_size_x = 1) in;
        layout(std430, binding = 0) coherent buffer Whole { uint whole[]; };
        layout(std430, binding = 1) coherent readonly buffer Tail { uint tail[]; };
        layout(binding = 0, offset = 4) uniform atomic_uint counters[2];
        void main() { whole[64] = 5u; whole[0] = tail[0] + atomicCounterDecrement(counters[whole[3]]); }";
    let (device, job) = (Device::cpu(), Job::new(source, 1, []));
    let (program, buffer) = (device.link(&job), device.buffer(&[&[0, 10, 20, 1][..], &[0; 61]].concat()));
    device.shim.bind_block_buffer(BlockKind::Storage, 0, Some(buffer)).unwrap();
    device.shim.bind_block_range(BlockKind::Storage, 1, buffer, 256..260).unwrap();
    device.shim.bind_counter_buffer(0, Some(buffer)).unwrap();
    device.dispatch(&program, &job).unwrap();
    assert_eq!(device.read(buffer, 4), [24, 10, 19, 1]);
}

#[test]
fn uniforms_start_at_their_initialisers() {
    let source = "layout(local_size_x = 2) in;
        struct Light { bool on; mat2 turn; double far[2]; };
        uniform Light lights[2] = Light[](Light(true, mat2(1, 2, 3, 4), double[](5, 6)), Light(false, mat2(7), double[](8, 9)));
        uniform ivec3 steps[2];
        layout(std430, binding = 0) buffer Results { vec4 results[]; };
        void main() {
            uint id = gl_LocalInvocationIndex;
            results[id] = vec4(lights[id].on, lights[id].turn[1][id], lights[1u - id].far[id], steps[id].y);
        }";
    let (device, job) = (Device::cpu(), Job::new(source, 1, [vec![0; 8]]));
    let (program, gl) = (device.link(&job), device.enter());
    device.shim.use_program(&program);
    // SAFETY: the context is current, and the program is in use.
    unsafe { gl.uniform_3_i32(gl.get_uniform_location(program.raw(), "steps[1]").as_ref(), 1, -2, 3) };
    let expected = [1.0, 3.0, 8.0, 0.0, 0.0, 7.0, 6.0, -2.0].map(f32::to_bits);
    assert_eq!(device.dispatch(&program, &job).unwrap(), [expected]);
}

/// Mesa 22.3 ignores this swizzle, so it is no judge.
#[test]
fn an_index_goes_through_a_swizzle() {
    let source = "layout(local_size_x = 3) in;
        layout(std140, binding = 0) buffer Data { dvec3 from, into; };
        void main() { into[gl_LocalInvocationIndex] = from.zxy[gl_LocalInvocationIndex]; }";
    let job = Job::new(source, 1, [Vec::from_iter(0..16)]);
    assert_eq!(Device::cpu().run(&job)[0][8..], [4, 5, 0, 1, 2, 3, 14, 15]);
}
