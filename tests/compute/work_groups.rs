//! How invocations and work groups get on with each other.

use crate::device::{Device, Job, agree, random_words};
use glfit::kernel::RunOptions;

#[test]
fn each_invocation_knows_its_place() {
    for [x, y, z] in [[1, 1, 1], [3, 2, 2], [7, 5, 1], [32, 2, 1], [8, 8, 16]] {
        let source = format!(
            "layout(local_size_x = {x}, local_size_y = {y}, local_size_z = {z}) in;
            layout(std430, binding = 0) buffer Results {{ uvec4 results[]; }};
            uint join(uvec3 id) {{ return id.x | id.y << 10 | id.z << 20; }}
            void main() {{
                uvec3 id = gl_GlobalInvocationID, size = gl_NumWorkGroups * gl_WorkGroupSize;
                results[(id.z * size.y + id.y) * size.x + id.x] =
                    uvec4(join(gl_WorkGroupID), join(gl_LocalInvocationID), gl_LocalInvocationIndex, join(size));
            }}"
        );
        agree(&Job { groups: [5, 3, 2], ..Job::new(source, 0, [vec![0; 4 * 30 * x * y * z]]) });
    }
}

#[test]
fn an_invocation_that_has_returned_counts_as_arrived() {
    let source = "layout(local_size_x = 70) in;
        layout(std430, binding = 0) buffer Results { uint results[]; };
        shared uint tile[70];
        void main() {
            uint id = gl_LocalInvocationIndex;
            tile[id] = id;
            if (id >= 40u) return;
            barrier();
            results[id] = tile[69u - id];
        }";
    assert_eq!(Device::cpu().run(&Job::new(source, 1, [vec![0; 40]])), [Vec::from_iter((30..70).rev())]);
}

/// Each work group waits for the one before it, with and without shared memory, so with and without a batch of its own.
#[test]
fn a_look_back_scan_finishes_on_any_number_of_threads() {
    let chained = "layout(local_size_x = 1) in;
        layout(std430, binding = 0) coherent buffer Words { uint words[]; };
        layout(std430, binding = 1) volatile buffer Flags { uint flags[]; };
        void main() {
            uint id = gl_WorkGroupID.x;
            if (id > 0u) { while (flags[id - 1u] == 0u) {} memoryBarrierBuffer(); words[id] += words[id - 1u]; }
            memoryBarrierBuffer();
            flags[id] = 1u;
        }";
    let tiled = "@group(0) @binding(0) var<storage, read_write> words: array<u32>;
        @group(0) @binding(1) var<storage, read_write> flags: array<atomic<u32>>;
        var<workgroup> tile: array<u32, 8>;
        var<workgroup> before: u32;
        @compute @workgroup_size(8)
        fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) own: u32) {
            var sum = words[group.x * 8 + own];
            for (var step = 1u; step < 8; step *= 2) {
                tile[own] = sum;
                workgroupBarrier();
                if own >= step { sum += tile[own - step]; }
                workgroupBarrier();
            }
            if own == 7 {
                var seen = u32(group.x == 0);
                while seen == 0 { seen = atomicLoad(&flags[group.x - 1]); }
                before = seen - 1;
                atomicStore(&flags[group.x], seen + sum);
            }
            words[group.x * 8 + own] = workgroupUniformLoad(&before) + sum;
        }";
    let words = Vec::from_iter(random_words(1, 4000).into_iter().map(|word| word >> 20));
    let sums = Vec::from_iter(words.iter().scan(0, |sum, word| {
        *sum += word;
        Some(*sum)
    }));
    let device = Device::cpu();
    for (source, groups) in [(chained, 4000), (tiled, 500)] {
        for (threads, check) in [(1, false), (4, false), (1, true)] {
            device.shim.set_kernel_options(RunOptions { threads, check, ..RunOptions::default() });
            assert_eq!(device.run(&Job::new(source, groups, [words.clone(), vec![0; 4000]]))[0], sums);
            assert_eq!(device.shim.take_findings(), []);
        }
    }
}

#[test]
fn a_lock_is_taken_by_one_invocation_at_a_time() {
    let source = "layout(local_size_x = 16) in;
        layout(std430, binding = 0) coherent buffer Guarded { uint lock, total; };
        void main() {
            for (bool is_done = false; !is_done;) {
                if (atomicCompSwap(lock, 0u, 1u) == 0u) {
                    total += gl_GlobalInvocationID.x;
                    memoryBarrierBuffer();
                    atomicExchange(lock, 0u);
                    is_done = true;
                }
            }
        }";
    let device = Device::cpu();
    for check in [false, true] {
        device.shim.set_kernel_options(RunOptions { threads: 3, check, ..RunOptions::default() });
        assert_eq!(device.run(&Job::new(source, 100, [vec![0, 0]])), [[0, (0..1600).sum()]]);
        assert_eq!(device.shim.take_findings(), []);
    }
}

#[test]
fn subgroup_operations_see_the_active_invocations() {
    let source = "#version 450
        #extension GL_KHR_shader_subgroup_arithmetic : require
        #extension GL_KHR_shader_subgroup_ballot : require
        #extension GL_KHR_shader_subgroup_shuffle : require
        #extension GL_KHR_shader_subgroup_vote : require
        layout(local_size_x = 40) in;
        layout(std430, binding = 0) buffer Results { uint results[][8]; };
        void main() {
            uint id = gl_LocalInvocationIndex;
            if (id % 4u < 2u) return;
            results[id] = uint[](
                subgroupAdd(id), subgroupExclusiveAdd(id), uint(subgroupInclusiveMin(-int(id))), subgroupBroadcastFirst(id),
                subgroupShuffleXor(id, 1u), subgroupBallot(id > 5u).x & gl_SubgroupLtMask.x,
                uint(subgroupElect()) + 2u * uint(subgroupAny(id == 3u)) + 4u * uint(subgroupAllEqual(id / 16u)),
                gl_SubgroupSize + 100u * gl_SubgroupID + 1000u * gl_NumSubgroups);
        }";
    let expected = (0..40_u32).flat_map(|id| {
        let peers = || (0..40).filter(move |other| other % 4 >= 2 && other / 32 == id / 32);
        let (first, earlier) = (id / 32 * 32 + 2, || peers().filter(|other| *other < id));
        let ballot = earlier().filter(|other| *other > 5).map(|other| 1 << (other % 32)).sum();
        let votes = u32::from(id == first) + if id < 32 { 2 } else { 4 };
        let row = [
            peers().sum(),
            earlier().sum(),
            id.wrapping_neg(),
            first,
            id ^ 1,
            ballot,
            votes,
            2032 + id / 32 * 100,
        ];
        if id % 4 < 2 { [0; 8] } else { row }
    });
    assert_eq!(Device::cpu().run(&Job::new(source, 1, [vec![0; 320]])), [Vec::from_iter(expected)]);
}
