//! Each workaround is on for its drivers, rewrites what it should, and keeps the result.

use crate::gpu::*;
use glfit::caps::Workaround::{self, *};
use glfit::{Caps, Options, Source, translate};

fn forcing(workaround: Workaround, is_on: bool) -> Options {
    Options::default().with(|it| it.workarounds = [(workaround, is_on)].into())
}

#[test]
fn rewrites_fire_and_keep_the_result() {
    // A workaround, a statement, and a part of that which the rewrite takes away.
    let cases = [
        (IntegerAbs, "o = vec4(abs(ivec4(a * 100.0)))", "(abs("),
        (VertexIdBase, "o = vec4(gl_VertexID)", "(gl_VertexID)"),
        (IsNan, "o = vec4(isnan(sqrt(a)))", "(isnan("),
        (FloatNegation, "o = -a * (-mat2(b))[1].x", "-a"),
        (Atan2, "o = atan(a, b + vec4(equal(a, vec4(0))) * vec4(equal(b, vec4(0))))", " atan(a"),
        (ShortCircuit, "o = vec4(a.x > 0.0 && ++b.x > 1.0, a.y > 0.0 || ++b.y > 1.0, b.xy)", "&&"),
        (TexelFetchOffset, "o = texelFetchOffset(s, ivec2(abs(a)), 0, ivec2(2, 1))", "Offset"),
        (
            ExtendedMultiply,
            "ivec4 h, l; imulExtended(ivec4(a * 1e8), ivec4(b * 1e8), h, l); o = vec4(h ^ l)",
            " imulExtended(",
        ),
    ];
    let edges = [0.0, 1.0, -1.0, 1e-20, -7.0].map(f32::to_bits);
    let inputs = inputs(&edges, |random| (random.f32() * 8.0 - 4.0).to_bits());
    let gpu = Gpu::open("gl4.5", &[]);
    gpu.noise(0, Shape::flat(BYTES, 16, 16));
    for (workaround, body, taken) in cases {
        let [off, on] = [false, true].map(|is_on| {
            let (program, results) = gpu.map(FLOATS, body, &inputs, &forcing(workaround, is_on));
            assert_eq!(program.plan().workarounds.contains(&workaround), is_on);
            let text = &program.translation().shaders[0].text;
            assert_eq!(text.contains(taken), !is_on, "{text}");
            results.concat().into_iter().map(f32::from_bits)
        });
        // GLSL ES lets `atan` be off by 4096 units in the last place.
        let tolerance = if workaround == Atan2 { 2e-5 } else { 0.0 };
        off.zip(on).for_each(|(off, on)| assert!((off - on).abs() <= tolerance, "{workaround}: {off}, {on}"));
    }
}

/// Without the workaround, llvmpipe 22.3.6 crashes on this.
#[test]
fn extended_products_with_all_ones_work_by_default() {
    let source = "uniform int x; out uvec4 o;
        void main() {
            int high, low;
            umulExtended(uint(x), 0xffffffffu, o.x, o.y);
            imulExtended(x, -1, high, low);
            o.zw = uvec2(high, low);
        }";
    for context in ["gl4.5", "gles3.2"] {
        let gpu = Gpu::open(context, &[]);
        let program = gpu.link(source, &Options::default());
        gpu.set(&program, "x", -6);
        let expected = [0xffff_fff9, 6, 0, 6];
        assert_eq!(gpu.draw(&program, WORDS, [1, 1]).unwrap(), [expected]);
    }
}

#[test]
fn the_vertex_id_gets_the_base_vertex_from_a_uniform() {
    let sources = [Source::vertex("#version 330\nvoid main() { gl_Position = vec4(gl_VertexID); }")];
    let caps = Caps::named("gl4.1".parse().unwrap());
    let translation = translate(&sources, &caps, &forcing(VertexIdBase, true)).unwrap();
    let [helper] = &translation.plan.helpers[..] else { panic!("{:?}", translation.plan) };
    assert_eq!(helper.holds, glfit::plan::Helper::BaseVertex);
    assert!(translation.shaders[0].text.contains(&format!("gl_VertexID + {}", helper.name)));
    assert!(translate(&sources, &caps, &Options::default()).unwrap().plan.helpers.is_empty());
}

#[test]
fn only_workarounds_with_work_to_do_are_in_the_plan() {
    let sources =
        [Source::vertex("#version 330\nconst float k = -1.0; void main() { gl_Position = vec4(-k); }")];
    let options =
        Options::default().with(|it| it.workarounds = Workaround::ALL.iter().map(|it| (*it, true)).collect());
    let plan = translate(&sources, &Caps::named("gl3.3".parse().unwrap()), &options).unwrap().plan;
    assert_eq!(plan.workarounds, [NoProgramBinaries].into());
}

#[test]
fn drivers_get_their_own() {
    let drivers: [(&str, &str, &[Workaround]); 10] = [
        (
            "llvmpipe (LLVM 15.0.6, 256 bits)",
            "4.5 (Core Profile) Mesa 22.3.6",
            &[ExtendedMultiply, DepthFetchTest, MultiDrawPrimitiveId],
        ),
        (
            "llvmpipe (LLVM 21.1.0, 256 bits)",
            "4.6 (Core Profile) Mesa 26.0.1",
            &[DepthFetchTest, MultiDrawPrimitiveId],
        ),
        ("Mesa Intel(R) UHD Graphics 620", "4.6 (Core Profile) Mesa 22.3.6", &[]),
        ("Intel Iris OpenGL Engine", "4.1 INTEL-14.7.8", &[IntegerAbs, TexelFetchOffset, ShortCircuit]),
        ("AMD Radeon Pro 560 OpenGL Engine", "4.1 ATI-4.8.101", &[ShortCircuit, VertexIdBase]),
        ("Apple M1", "4.1 Metal - 83.1", &[ShortCircuit]),
        ("NVIDIA GeForce RTX 3060/PCIe/SSE2", "4.6.0 NVIDIA 535.54.03", &[Atan2]),
        ("PowerVR Rogue GE8320", "OpenGL ES 3.2 build 1.13@5776728", &[NoProgramBinaries]),
        ("ANGLE (Apple, Apple M1)", "WebGL 2.0 (OpenGL ES 3.0 Chromium)", &[MissingOutput]),
        ("Adreno (TM) 640", "OpenGL ES 3.2 V@0502.0", &[]),
    ];
    for (renderer, version, expected) in drivers {
        let mut profile = serde_json::to_value(Caps::named("gl4.1".parse().unwrap())).unwrap();
        profile["driver"] =
            serde_json::json!({ "vendor": "", "renderer": renderer, "version": version, "glsl_version": "" });
        let caps: Caps = serde_json::from_value(profile).unwrap();
        let needed: Vec<_> = Workaround::ALL.iter().copied().filter(|it| caps.needs(*it)).collect();
        assert_eq!(needed, expected, "{renderer}");
        assert!(expected.iter().all(|it| !forcing(*it, false).enables(*it, &caps)));
    }
}
