//! The old built-in functions that are more than a spelling of a new one.
//!
//! `shadow2D` and its kin give the comparison in a `vec4`, arranged by the texture's depth mode,
//! where `texture` gives a `float`. Targets without depth modes get the default one, luminance, unless a
//! variant [carries out the others](crate::lower::textures::emulate_depth_modes).
//! `noise1` to `noise4` are 0 since GLSL 4.40, as they always were on most drivers.

use crate::Feature;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};

/// Makes the old functions new ones.
pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    use Builtin::*;
    let is_old = |builtin: Builtin| {
        builtin.meaning() != builtin || matches!(builtin, Ftransform | Noise1 | Noise2 | Noise3 | Noise4)
    };
    for id in b.find(|e| matches!(e.kind, ExprKind::Builtin(builtin, _) if is_old(builtin))) {
        let Expr { kind: ExprKind::Builtin(builtin, args), ty, .. } = b[id] else { continue };
        let operands = b[args].to_vec();
        b.rewrite(id, |b, old| match builtin {
            Ftransform if cx.caps.has(Feature::FixedFunction) => old,
            Ftransform => {
                let [matrix, vertex] = ["gl_ModelViewProjectionMatrix", "gl_Vertex"].map(|name| {
                    let variable = b.builtin_variable(name, cx.caps);
                    b.var(variable)
                });
                b.binary(matrix, BinaryOp::Multiply, vertex)
            }
            Noise1 | Noise2 | Noise3 | Noise4 if cx.caps.glsl().es => {
                let zero = b.zero(ty);
                b.after(operands, zero)
            }
            Noise1 | Noise2 | Noise3 | Noise4 => old,
            _ if builtin.gates().any(|gate| gate.rung(cx.caps).is_some()) => old,
            _ if cx.options.variant.fixed.has_depth_modes => old,
            _ => {
                (cx.plan.spreads_comparisons, cx.plan.has_variants) = (true, true);
                let result = b.builtin(builtin.meaning(), &operands);
                let (grey, one) = (b.convert(result, Type::vec(3)), b.float(1.0));
                b.construct(Type::VEC4, &[grey, one])
            }
        });
    }
    Ok(())
}
