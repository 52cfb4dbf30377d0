//! The emulation of `mediump` and `lowp`.

use crate::gpu::*;
use glfit::{Options, SmallFloats};
use half::f16;

fn rounding(small_floats: SmallFloats) -> Options {
    Options::default().with(|it| it.small_floats = small_floats)
}

#[test]
fn mediump_is_a_half() {
    let edges =
        [0.0, 1.0, 2049.0, 2051.0, 65519.0, -65520.0, 6.1e-5, 2f32.powi(-25), 0.99999994, f32::INFINITY];
    let inputs =
        inputs(&edges.map(f32::to_bits), |random| random.u32(..) & 0x807f_ffff | random.u32(100..145) << 23);
    let source = "#version 300 es
        uniform highp sampler2D inputs; out highp vec4 o;
        void main() { mediump vec4 x = texelFetch(inputs, ivec2(gl_FragCoord.xy), 0); o = x; }";
    let (gpu, size) = (Gpu::open("gl3.3-bare", &[]), [4, inputs.len() as i32]);
    gpu.texture(0, Shape::flat(FLOATS, size[0], size[1]), |_| bytemuck::cast_slice(&inputs).to_vec());
    let results = gpu.draw(&gpu.link(source, &rounding(SmallFloats::Half)), FLOATS, size).unwrap();
    for (input, result) in inputs.concat().concat().into_iter().zip(results.concat()) {
        let input = f32::from_bits(input);
        assert_eq!(f32::from_bits(result), f16::from_f32(input).to_f32(), "{input:e}");
    }
}

#[test]
fn operations_have_the_precision_of_their_operands() {
    // Statements, and `o.x` after them: natively, with halves, and with the least precision.
    let cases: [(&str, [f32; 3]); 9] = [
        ("o.x = big + 1.0", [2049.0, 2048.0, 2048.0]),
        ("o.x = big + one", [2049.0; 3]),
        ("o.x = big * 32.0 * 2.0", [131072.0, f32::INFINITY, f32::INFINITY]),
        (
            "float x[2]; int i = 0; x[0] = big; x[i++] += one; o.x = x[0] + one * float(i)",
            [2050.0, 2049.0, 2049.0],
        ),
        ("float x = big; highp float before = x++; ++x; o.x = x + before", [4098.0, 4096.0, 4096.0]),
        ("mat2 m = mat2(big); m += 1.0; o.x = m[1].y", [2049.0, 2048.0, 2048.0]),
        ("Pair p = Pair(big + one, 2049.0); o.x = p.small + p.large", [4098.0, 4097.0, 4097.0]),
        ("lowp float x = one * 3.0; o.x = x", [3.0, 3.0, 2.0]),
        ("lowp float x = one / 1024.0; o.x = x", [1.0 / 1024.0, 1.0 / 1024.0, 0.0]),
    ];
    for context in ["gl3.3-bare", "gl2.1-bare"] {
        let gpu = Gpu::open(context, &[]);
        for (body, expected) in cases {
            let source = format!(
                "#version 300 es
                precision mediump float; struct Pair {{ float small; highp float large; }}; out highp vec4 o;
                void main() {{ highp float one = gl_FragCoord.w; float big = 2048.0 * one; {body}; }}"
            );
            let modes = [SmallFloats::Native, SmallFloats::Half, SmallFloats::Least];
            let actual = modes.map(|mode| gpu.pixel(&gpu.link(&source, &rounding(mode))).unwrap()[0]);
            assert_eq!(actual, expected, "`{body}` on {context}");
        }
    }
}
