//! What the checker reports, and what it leaves alone.

use crate::device::{Device, Job};
use glfit::kernel::FindingKind::{self, *};
use glfit::kernel::{Finding, RunOptions};

/// The findings in two work groups of four, whose `main` starts on line 2.
fn findings(body: &str) -> Vec<Finding> {
    let source = format!(
        "layout(local_size_x = 4) in; layout(std430, binding = 0) buffer Data {{ uint data[]; }}; shared uint tile[4]; \
        void main() {{ uint own = gl_LocalInvocationIndex, id = gl_GlobalInvocationID.x;\n{body} }}"
    );
    findings_in(&source)
}

fn findings_in(source: &str) -> Vec<Finding> {
    let device = Device::cpu();
    device.shim.set_kernel_options(RunOptions { check: true, ..RunOptions::default() });
    device.run(&Job::new(source, 2, [vec![0; 8]]));
    device.shim.take_findings()
}

/// Each finding's kind and line, and the line of the other party.
fn summary(findings: &[Finding]) -> Vec<(FindingKind, u32, Option<u32>)> {
    findings.iter().map(|it| (it.kind, it.line.line, it.other.as_ref().map(|other| other.0.line))).collect()
}

#[test]
fn a_missing_barrier_is_a_race_with_both_lines_and_invocations() {
    let found = findings("tile[own] = id;\ndata[id] = tile[3u - own];");
    assert_eq!(
        Vec::from_iter(found.iter().map(Finding::to_string)),
        [
            "kernel:3: invocation [0, 0, 0] of work group [0, 0, 0] reads `tile` where invocation [3, 0, 0] of work group \
        [0, 0, 0] writes it, at kernel:2, with nothing to order them"
        ]
    );
}

#[test]
fn each_kind_of_mistake_is_found_at_its_line() {
    for (body, expected) in [
        ("tile[own] = 1u; barrier();\ndata[id] = tile[3u - own];\ntile[own] = 2u;", (Race, 4, Some(3))),
        ("data[0] = id;", (Race, 2, Some(2))),
        ("data[id] = 1u; barrier();\nif (id == 4u) data[4] = data[0];", (Race, 3, Some(2))),
        ("tile[own] = 0u; barrier();\natomicAdd(tile[0], 1u);\ndata[id] = tile[0];", (Race, 4, Some(3))),
        ("if (own > 0u) tile[own] = 1u; barrier();\ndata[id] = tile[own];", (UnwrittenShared, 3, None)),
        ("if (id < 4u) tile[own] = 1u; barrier();\natomicAdd(tile[own], 1u);", (UnwrittenShared, 3, None)),
        ("\ndata[id + 1u] = 1u;", (OutOfRange, 3, None)),
        ("tile[id] = 1u;", (OutOfRange, 2, None)),
        ("uint list[3] = uint[](1u, 2u, 3u);\ndata[id] = list[own];", (OutOfRange, 3, None)),
        ("uvec3 three = uvec3(id);\ndata[id] = three[own];", (OutOfRange, 3, None)),
        ("if (own < 3u)\nbarrier();", (DivergentBarrier, 3, Some(3))),
        ("if (own == 1u) return;\nbarrier();", (DivergentBarrier, 3, Some(3))),
    ] {
        assert_eq!(summary(&findings(body)), [expected], "{body}");
    }
}

#[test]
fn sound_kernels_have_no_findings() {
    for body in [
        "tile[own] = id; barrier(); data[id] = tile[3u - own]; barrier(); tile[own] = 0u;",
        "data[id] = 1u; data[id] += data[id];",
        "atomicAdd(data[0], 1u); atomicMax(data[0], id);",
        "data[0] = 1u;",
        "uint list[2] = uint[](1u, 2u); data[id] = own < 2u ? list[own] : 0u;",
        "if (id + 4u < 8u && data[id + 4u] == 0u) data[id] = 1u;",
        "for (uint i = 0u; i < own; i++) if (own < 2u) data[id] += uvec2(1, 2)[own];",
        "if (gl_WorkGroupID.x == 1u) barrier();",
    ] {
        assert_eq!(findings(body), [], "{body}");
    }
}

#[test]
fn wgsl_has_its_own_lines_and_its_shared_memory_starts_written() {
    let source = "@group(0) @binding(0) var<storage, read_write> data: array<u32>;
        var<workgroup> tile: array<u32, 4>;
        @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
            data[id.x] = tile[id.x % 4];
            tile[(id.x + 1) % 4] = id.x;
        }";
    assert_eq!(summary(&findings_in(source)), [(Race, 5, Some(4))]);
}
