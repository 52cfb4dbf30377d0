//! The layouts of `gl_FragDepth` and `gl_FragCoord`, on targets that can't redeclare them.
//!
//! A conservative depth is a promise that only makes a shader faster, so it is dropped. The other
//! conventions are arithmetic on `gl_FragCoord`; counting from the top needs the window's height.

use crate::Feature;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::Helper;

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if let Some(depth) = to_lower(b, cx, BuiltinVar::FragDepth, Feature::ConservativeDepth)? {
        b[depth].qualifiers.layout = Layout::default();
    }
    let Some(coord) = to_lower(b, cx, BuiltinVar::FragCoord, Feature::FragCoordConventions)? else {
        return Ok(());
    };
    let layout = std::mem::take(&mut b[coord].qualifiers.layout);
    b.redirect(coord, |b, mut coord| {
        let vector = |b: &mut Builder, values: [f64; 4]| b.constant(Type::VEC4, &values.map(Value::Float));
        if layout.has(Key::OriginUpperLeft) {
            let height = cx.helper(b, Helper::TargetHeight, "glfit_target_height", Type::FLOAT);
            let (mirror, shift) =
                (vector(b, [1.0, -1.0, 1.0, 1.0]), [b.float(0.0), b.var(height), b.zero(Type::vec(2))]);
            let (mirrored, shift) =
                (b.binary(coord, BinaryOp::Multiply, mirror), b.construct(Type::VEC4, &shift));
            coord = b.binary(mirrored, BinaryOp::Add, shift);
        }
        if layout.has(Key::PixelCenterInteger) {
            let centre = vector(b, [0.5, 0.5, 0.0, 0.0]);
            coord = b.binary(coord, BinaryOp::Subtract, centre);
        }
        coord
    });
    Ok(())
}

/// The variable for `builtin`, if it has a layout and the target lacks `feature`.
fn to_lower(
    b: &Builder,
    cx: &mut Lowering,
    builtin: BuiltinVar,
    feature: Feature,
) -> Result<Option<VarId>, Problem> {
    match b.find_builtin(builtin).filter(|id| !b[*id].qualifiers.layout.is_empty() && !cx.caps.has(feature)) {
        Some(id) => cx.choose(feature, b[id].span).map(|_| Some(id)),
        None => Ok(None),
    }
}
