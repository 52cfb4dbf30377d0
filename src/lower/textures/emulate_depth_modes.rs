//! Spreads the result of `shadow2D` and its kin as each texture's `GL_DEPTH_TEXTURE_MODE` says, in the variant for draws
//! where some texture has another mode than the default.

use super::texture_call::TextureCall;
use super::texture_requirements::Flow;
use crate::Feature;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::TextureFact;

const ROUTINES: &str = include_str!("../../../shaders/textures/spread.glsl");

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if !cx.options.variant.fixed.has_depth_modes {
        return Ok(());
    }
    let as_call = |id: ExprId| {
        let ExprKind::Builtin(builtin, args) = b[id].kind else { return None };
        let Type::Sampler(texture) = b[*b[args].first()?].ty else { return None };
        let (operands, feature) = (b[args].to_vec(), Feature::ShadowSamplers);
        (builtin.meaning() != builtin).then_some(TextureCall { id, builtin, operands, texture, feature })
    };
    let calls = Vec::from_iter(b.find(|it| it.ty == Type::VEC4).into_iter().filter_map(as_call));
    let modes = Flow::new(b)?.read(b, cx, TextureFact::DepthMode, &Vec::from_iter(&calls))?;
    for (call, mode) in calls.iter().zip(modes) {
        b.rewrite(call.id, |b, _| {
            let comparison = b.builtin(call.builtin.meaning(), &call.operands);
            cx.call_routine(b, ROUTINES, "glfit_spread", &[], &[comparison, mode])
        });
    }
    Ok(())
}
