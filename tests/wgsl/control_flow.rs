//! Loops, `discard` and the start of a workgroup.

use crate::gpu::{CLEAR, COMPUTE_CONTEXTS, Gpu, Job};

#[test]
fn continuing_sees_the_values_of_the_body() {
    // With and without a `continue`.
    for skip in ["", "if before == 1 { continue; }"] {
        let wgsl = format!(
            "fn twice(x: u32) -> u32 {{ return 2 * x; }}
            @fragment fn main() -> @location(0) vec4u {{
                var i = 0u; var sums: vec2u; var marks: array<u32, 4>;
                loop {{
                    let before = i;
                    let doubled = twice(i);
                    let mark = &marks[i];
                    i += 1;
                    {skip}
                    continuing {{
                        sums += vec2u(before, doubled);
                        *mark = 10 + before;
                        break if before == 3;
                    }}
                }}
                return vec4u(sums, marks[0], marks[3]);
            }}"
        );
        Job::new(&wgsl).draws(&[[6, 12, 10, 13]]);
    }
}

#[test]
fn a_variable_in_a_loop_starts_at_zero_on_each_turn() {
    let wgsl = "@fragment fn main() -> @location(0) vec4u {
        var total = vec4u();
        for (var i = 0; i < 4; i++) {
            var fresh: u32;
            fresh += 1;
            switch i { case 1: { continue; } case 2, 3: { total.y += 1; } default: {} }
            switch i { default: { if i == 2 { continue; } total.z += 1; } }
            total.x += fresh;
        }
        return total;
    }";
    Job::new(wgsl).draws(&[[2, 2, 2, 0]]);
}

#[test]
fn code_after_a_return_is_harmless() {
    let wgsl = "struct Out { @location(0) colour: vec4u }
        @fragment fn main(@builtin(position) at: vec4f) -> Out { { return Out(vec4u(u32(at.x) + 1)); } return Out(vec4u(u32(at.y))); }";
    Job::new(wgsl).draws(&[[1; 4]]);
}

#[test]
fn a_discarded_neighbour_still_gives_derivatives() {
    let wgsl = "fn cut(x: f32) -> f32 { if x < 1 { discard; } return 10 * x; }
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4u { return vec4u(u32(dpdx(cut(at.x)))); }";
    Job::new(wgsl).size(2, 1).draws(&[CLEAR, [10; 4]]);
}

#[test]
fn a_discarded_fragment_writes_nothing_and_ends() {
    let wgsl = "struct Tally { seen: array<u32, 2>, count: atomic<u32> }
        @group(0) @binding(0) var<storage, read_write> tally: Tally;
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4u {
            loop { if at.x > 1 { break; } discard; }
            tally.seen[i32(at.x)] = 7;
            return vec4u(atomicAdd(&tally.count, 1), u32(fwidth(1.0)), 0, 0);
        }";
    let outcome = Gpu::open("gl4.5").draw(&Job::new(wgsl).data([0, 0, 40, 0]).size(2, 1)).unwrap();
    assert_eq!((outcome.pixels, outcome.storage), (vec![CLEAR, [40, 0, 0, 0]], vec![0, 7, 41, 0]));
}

#[test]
fn discard_stays_plain_when_no_derivative_follows() {
    let wgsl = "@fragment fn main(@location(0) x: f32) -> @location(0) vec4f {
        let slope = dpdx(x); if x < 0 { discard; } return vec4f(slope); }";
    assert!(!crate::translate(wgsl, "gl3.3").unwrap().shaders[0].text.contains("discarded"));
}

#[test]
fn workgroup_memory_starts_at_zero() {
    let module = |work: &str| {
        format!(
            "struct Scratch {{ count: atomic<u32>, rows: array<array<u32, 3>, 1000>, last: u32 }}
            var<workgroup> scratch: Scratch;
            @group(0) @binding(0) var<storage, read_write> total: atomic<u32>;
            @compute @workgroup_size(4, 2) fn main(@builtin(local_invocation_index) me: u32) {{
                for (var i = me; i < 3000; i += 8) {{ let cell = &scratch.rows[i / 3][i % 3]; {work} }}
                workgroupBarrier();
                atomicAdd(&total, atomicLoad(&scratch.count) + scratch.last + scratch.rows[me][0] + 1);
            }}"
        )
    };
    let dirty = module("*cell = 5; atomicStore(&scratch.count, 5); scratch.last = 5;");
    let clean = module("atomicAdd(&total, *cell);");
    for context in COMPUTE_CONTEXTS {
        let gpu = Gpu::open(context);
        assert_eq!(gpu.dispatch(&Job::new(&dirty))[0], 8 * 16);
        assert_eq!(gpu.dispatch(&Job::new(&clean))[0], 8);
    }
}

#[test]
fn a_storage_barrier_makes_writable_buffers_coherent() {
    let coherent_buffers = |barrier: &str| {
        let wgsl = format!(
            "@group(0) @binding(0) var<storage> given: u32;
            @group(0) @binding(1) var<storage, read_write> cells: array<u32, 2>;
            @compute @workgroup_size(2) fn main() {{ cells[0] = given; {barrier}(); cells[1] = cells[0]; }}"
        );
        crate::translate(&wgsl, "gl4.5").unwrap().shaders[0].text.matches("coherent").count()
    };
    assert_eq!([coherent_buffers("storageBarrier"), coherent_buffers("workgroupBarrier")], [1, 0]);
}

#[test]
fn a_value_is_that_of_the_moment_when_it_was_read() {
    let declarations = "var<private> count: u32; struct Pair { a: u32, b: u32 }
        fn next() -> u32 { count += 1; return count; }
        fn bump(p: ptr<function, u32>) -> u32 { *p += 10; return *p; }
        fn first(x: u32, p: ptr<function, u32>) -> u32 { *p = 99; return x; }";
    for (body, expected) in [
        ("return vec4u(count, next(), count, count + next() + count);", [0, 1, 1, 5]),
        ("var x = 1u; return vec4u(x * 2, bump(&x), x, first(x, &x));", [2, 11, 11, 11]),
        (
            "var p = Pair(1, 2); p = Pair(p.b, p.a); let old = p; p.a = 7; return vec4u(old.a, old.b, p.a, p.b);",
            [2, 1, 7, 1],
        ),
        ("var a = array(1u, 2u); a = array(a[1], a[0]); return vec4u(a[0], a[1], 0, 0);", [2, 1, 0, 0]),
        (
            "var v: vec4u; var a: array<u32, 3>; var i = 0; let p = &a[i]; i = 2; *p = 5; return vec4u(a[0], a[1], a[2], v.x);",
            [5, 0, 0, 0],
        ),
        (
            "var a: array<u32, 3>; a[count] = next() + 3; a[count] += next(); return vec4u(a[0], a[1], a[2], count);",
            [4, 2, 0, 2],
        ),
        (
            "var x = 3u; var sum = 0u; let twice = x + x; for (; x > 0; x--) { sum += twice; } return vec4u(sum, x, 0, 0);",
            [18, 0, 0, 0],
        ),
        ("var x = 1u; return vec4u(x, u32(x == 1 && bump(&x) == 11), x, 0);", [1, 1, 11, 0]),
    ] {
        Job::new(&format!("{declarations} @fragment fn main() -> @location(0) vec4u {{ {body} }}"))
            .draws(&[expected]);
    }
}
