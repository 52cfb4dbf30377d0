//! Kernels that never end, and very large ones.

use crate::device::{Device, Job};
use glfit::kernel::RunOptions;
use glfit::{Caps, DiagnosticKind, Options, translate};
use std::time::Duration;

const START: &str = "layout(local_size_x = 4) in; layout(std430, binding = 0) buffer Data { uint data[]; };";

#[test]
fn a_kernel_that_never_ends_is_stopped_at_its_loop() {
    let device = Device::cpu();
    device
        .shim
        .set_kernel_options(RunOptions { time_limit: Duration::from_millis(50), ..RunOptions::default() });
    for body in [
        "for (uint i = 0u; i < 3u; i++) {}\nwhile (data[0] == 0u)\nfor (uint i = 0u; i < 9u; i++) data[1]++;",
        // It waits for an invocation that can't go on until it has.
        "\nif (gl_LocalInvocationIndex > 0u) while (atomicOr(data[0], 0u) == 0u) {}\natomicAdd(data[0], 1u);",
    ] {
        let job = Job::new(format!("{START} void main() {{ {body} }}"), 1000, [vec![0; 2]]);
        let error = device.dispatch(&device.link(&job), &job).unwrap_err().to_string();
        assert!(error.contains("kernel:2: work group [0, 0, 0] was stopped in this loop"), "{error}");
    }
}

#[test]
fn long_chains_and_the_deepest_nesting_run() {
    let chain = |link: &dyn Fn(u32) -> String| String::from_iter((0..2000).map(link));
    for (body, expected) in [
        (format!("data[id] = {} 0u;", chain(&|_| "id + ".into())), [0, 2000, 4000, 6000]),
        (
            format!("data[id] = {} 0u;", chain(&|at| format!("id * 600u == {at}u ? data[id] + {at}u : "))),
            [0, 600, 1200, 1800],
        ),
        (
            format!("{} {{}}", chain(&|at| format!("if (id * 600u == {at}u) data[id] = {at}u; else "))),
            [0, 600, 1200, 1800],
        ),
        (format!("{} data[id] = 1u;", "for (uint i = 0u; i < min(id, 1u); i++) ".repeat(90)), [0, 1, 1, 1]),
    ] {
        let source = format!("{START} void main() {{ uint id = gl_LocalInvocationIndex; {body} }}");
        assert_eq!(Device::cpu().run(&Job::new(source, 1, [vec![0; 4]])), [expected]);
    }
}

#[test]
fn a_kernel_past_a_limit_is_refused() {
    let calls = |count: u32, body: &str| {
        let function = |at| format!("void f{}() {{ {} }}\n", at + 1, body.replace('@', &format!("f{at}()")));
        format!(
            "void f0() {{ data[0]++; }} {} void main() {{ f{count}(); }}",
            String::from_iter((0..count).map(function))
        )
    };
    let large = String::from_iter(
        (0..3).map(|at| format!("uint a{at}[1 << 20]; a{at}[data[0]] = 1u; data[1] += a{at}[data[1]];")),
    );
    for (text, cause) in [
        (calls(40, "@; @;"), "the number of operations"),
        (calls(2000, "@;"), "the nesting of calls"),
        (calls(2000, "for (;;) if (data[0] > 0u) @;"), "the nesting of calls"),
        (format!("void main() {{ {large} }}"), "a work group's own variables"),
    ] {
        let job = Job::new(format!("{START} {text}"), 1, []);
        let refusal =
            translate(&[job.source()], &Caps::named("gles3.0".parse().unwrap()), &Options::default())
                .unwrap_err();
        let error = refusal.errors().next().unwrap();
        assert!(error.kind == DiagnosticKind::Limit && error.message.contains(cause), "{error}");
    }
}
