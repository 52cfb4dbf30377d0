//! Modules that are damaged, too large or beyond GL end in a diagnostic that names the cause.

use super::assembly::assemble;
use super::{FRAGMENT, compile, optimise, run};
use crate::allocations::{LIVE_BYTES, PEAK_BYTES};
use crate::{place, refusal, target};
use glfit::{DiagnosticKind, Diagnostics, Options, Source, Translation};

fn translate(bytes: &[u8], name: &str) -> Result<Translation, Diagnostics> {
    glfit::translate(&[Source::spirv(bytes).named("cut.spv")], &target(name), &Options::default())
}

#[test]
fn a_module_that_is_cut_short_is_refused_by_name() {
    let module = compile("frag", FRAGMENT);
    assert_eq!(refusal(translate(b"#version 450", "gl4.5")).kind, DiagnosticKind::Syntax);
    for length in (0..module.len()).step_by(6) {
        let error = refusal(translate(&module[..length], "gl4.5"));
        assert!(
            error.to_string().contains("cut.spv") && error.kind != DiagnosticKind::Internal,
            "{length}: {error}"
        );
    }
}

/// Between them, these have most kinds of instruction and declaration.
const SEEDS: [(&str, &str); 4] = [
    ("frag", FRAGMENT),
    (
        "frag",
        "layout(location = 0) in Block { vec4 v; flat ivec2 i; } block; layout(location = 0, component = 1) out vec2 o;
        layout(binding = 0) uniform texture2DArray t[2]; layout(binding = 1) uniform samplerShadow s;
        layout(input_attachment_index = 1, binding = 2) uniform subpassInput before;
        const vec2 T[2] = vec2[](vec2(1), vec2(2, 3));
        void main() {
            vec4 v = block.v + subpassLoad(before);
            for (int k = 0; k < block.i.x; k++) switch (k % block.i.y) {
                case 0: v.xz = modf(v.wy, v.yx); case 1: v[k] += dFdy(v.x); continue; default: if (v.x < 0.0) discard;
            }
            o = T[block.i.y] * textureGather(sampler2DArrayShadow(t[1], s), v.xyz, interpolateAtCentroid(block.v.x)).xy;
        }",
    ),
    (
        "comp",
        "#extension GL_EXT_scalar_block_layout : require
        layout(local_size_x_id = 0) in; layout(constant_id = 1) const int n = 2; shared uint cells[n + 1];
        struct S { vec3 v; mat2 m; }; layout(scalar, row_major, binding = 0) buffer B { uint count; S items[]; };
        layout(r32ui, binding = 1) uniform uimage2D image;
        void main() {
            cells[gl_LocalInvocationIndex] = atomicAdd(count, items.length());
            barrier();
            items[cells[0]] = items[imageAtomicOr(image, ivec2(gl_WorkGroupID), floatBitsToUint(items[1].m[1].x))];
        }",
    ),
    (
        "tesc",
        "layout(vertices = 2) out; layout(location = 0) in mat2 m[]; layout(location = 0) patch out vec2 p;
        void main() { gl_out[gl_InvocationID].gl_Position = gl_in[1].gl_Position; p = m[0] * m[1][1]; gl_TessLevelOuter[0] = 1.0; }",
    ),
];

/// `GLFIT_MUTANTS` sets the number for each module.
#[test]
fn a_mutated_module_is_translated_or_refused() {
    let count = std::env::var("GLFIT_MUTANTS").map_or(250, |count| count.parse().unwrap());
    let modules = SEEDS.map(|(stage, glsl)| compile(stage, glsl));
    for (number, module) in modules.iter().cloned().chain(modules.iter().map(|it| optimise(it))).enumerate() {
        translate(&module, "gl4.5").unwrap();
        let words = Vec::from_iter(module.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        for seed in 0..count {
            let (mut rng, mut mutant) = (fastrand::Rng::with_seed(seed), words.clone());
            for _ in 0..rng.u32(1..3) {
                let at = rng.usize(5..words.len());
                mutant[at] = match rng.u32(..8) {
                    // A word with a length in it stays an instruction of that length.
                    ..6 if words[at] > 0xffff => words[at] & !0xffff | rng.u32(..260),
                    ..4 => rng.u32(..words[3]),
                    4 => words[at] ^ 1 << rng.u32(..32),
                    5 => [0, 1, u32::MAX, i32::MAX as u32][rng.usize(..4)],
                    _ => words[at].wrapping_add_signed(rng.i32(-2..3)),
                };
            }
            let (bytes, name) = (crate::gpu::bytes(&mutant), ["gl4.5", "gles3.0", "gl2.1"][rng.usize(..3)]);
            let result = std::panic::catch_unwind(|| translate(&bytes, name));
            if let Err(errors) = result.unwrap_or_else(|_| panic!("module {number}, seed {seed}")) {
                assert!(
                    errors.errors().all(|it| it.kind != DiagnosticKind::Internal),
                    "module {number}, seed {seed}: {errors}"
                );
            }
        }
    }
}

#[test]
fn what_gl_lacks_is_refused_by_name() {
    let cases = [
        ("comp", "#extension GL_EXT_buffer_reference : require
            layout(buffer_reference) buffer R { uint n; }; layout(push_constant) uniform P { R r; }; void main() { r.n = 1; }", "physical pointer"),
        ("comp", "#extension GL_EXT_nonuniform_qualifier : require
            layout(binding = 0) buffer B { uint n; } b[]; void main() { b[gl_WorkGroupID.x].n = 1; }", "run-time length"),
        ("frag", "layout(input_attachment_index = 0, binding = 0) uniform subpassInputMS s;
            void main() { gl_FragDepth = subpassLoad(s, 1).x; }", "multisampled subpass"),
    ];
    let rays = run(
        "glslangValidator",
        &["-V", "--target-env", "vulkan1.2"],
        "rgen",
        b"#version 460\n#extension GL_EXT_ray_tracing : require\nvoid main() {}",
    );
    for (module, cause) in cases
        .map(|(stage, glsl, cause)| (compile(stage, glsl), cause))
        .into_iter()
        .chain([(rays, "RayGeneration")])
    {
        let error = refusal(translate(&module, "gl4.5"));
        assert!(error.kind == DiagnosticKind::Unsupported && error.message.contains(cause), "{error}");
    }
}

#[test]
fn errors_and_output_point_at_the_authors_lines() {
    let glsl = "#version 450\nlayout(location = 0) out vec4 o;\nlayout(binding = 0) uniform sampler2D t;\n\
        void main() {\n  o = vec4(0.125);\n  o.xy = dFdxFine(texture(t, gl_FragCoord.xy).xy);\n}";
    for options in [&["-V", "-g"][..], &["-V", "-g", "--target-env", "vulkan1.3"], &["-V", "-gVS"]] {
        let module = run("glslangValidator", options, "frag", glsl.as_bytes());
        let error = refusal(translate(&module, "gles3.0"));
        assert_eq!(place(&error), (6, "o.xy = dFdxFine(texture(t, gl_FragCoord.xy).xy);"), "{options:?}");
        let shader = &translate(&module, "gl4.5").unwrap().shaders[0];
        let line = shader.text.lines().position(|line| line.contains("0.125")).unwrap();
        assert_eq!(shader.origin(line as u32 + 1), Some(("shader.frag", 5)), "{options:?}");
    }
}

#[test]
fn size_and_nesting_have_limits() {
    let huge =
        compile("comp", "layout(binding = 0) buffer B { vec4 v[200000000]; }; void main() { v[1].x = 1; }");
    assert_eq!(refusal(translate(&huge, "gl4.5")).kind, DiagnosticKind::Limit);

    let nested = |depth: usize| {
        let open = (0..depth).map(|n| format!("OpSelectionMerge %m{n} None OpBranchConditional %t %i{n} %m{n} %i{n} = OpLabel OpStore %out %result\n"));
        let close = (0..depth).rev().map(|n| format!("OpBranch %m{n} %m{n} = OpLabel\n"));
        let code = String::from_iter(open.chain(close));
        translate(
            &assemble("%result = OpConstantNull %uvec4", &format!("%t = OpIEqual %bool %a %b\n{code}"), ""),
            "gl4.5",
        )
    };
    assert!(nested(150).is_ok());
    assert_eq!(refusal(nested(20_000)).kind, DiagnosticKind::Limit);
}

#[test]
fn a_long_table_and_a_long_chain_cost_their_length() {
    let cost = |count: usize| {
        let numbers = String::from_iter((0..count).map(|n| format!("%k{n} = OpConstant %uint {n}\n")));
        let parts = String::from_iter((0..count).map(|n| format!(" %k{n}")));
        let constants = format!(
            "{numbers} %n = OpConstant %uint {count} %T = OpTypeArray %uint %n %table = OpConstantComposite %T{parts}"
        );
        let step = |n: usize| {
            format!("%e{n} = OpCompositeExtract %uint %table {n} %s{} = OpIMul %uint %s{n} %e{n}\n", n + 1)
        };
        let code = format!(
            "%s0 = OpCopyObject %uint %a {} %result = OpCompositeConstruct %uvec4 %s{count} %a %a %a",
            String::from_iter((0..count).map(step))
        );
        let module = assemble(&constants, &code, "");
        let (start, before) = (thread_seconds(), LIVE_BYTES.get());
        PEAK_BYTES.set(before);
        let length = translate(&module, "gl4.5").unwrap().shaders[0].text.len();
        [thread_seconds() - start, (PEAK_BYTES.get() - before) as f64, length as f64]
    };
    // Ten times the length would cost a hundred times as much if anything grew with its square.
    let (small, large) = (cost(3_000), cost(30_000));
    for (at, (what, most)) in [("time", 30.0), ("memory", 20.0), ("text", 15.0)].into_iter().enumerate() {
        assert!(large[at] < most * small[at], "the {what} grows from {} to {}", small[at], large[at]);
    }
}

fn thread_seconds() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call writes one `timespec`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}
