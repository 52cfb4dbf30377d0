//! Applies the textures' swizzles to each texel that a shader reads, in a variant for the draws that have any, where the
//! driver lacks them.

use super::texture_call::TextureCall;
use super::texture_requirements::Flow;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::TextureFact;
use crate::{Feature, Stage};

const ROUTINE: &str = include_str!("../../../shaders/textures/swizzle.glsl");

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if !cx.options.variant.sampling.swizzles {
        return Ok(());
    }
    let as_call = |id: ExprId| {
        let ExprKind::Builtin(builtin, args) = b[id].kind else { return None };
        let sampler = *b[args].first()?;
        let Type::Sampler(texture) = b[sampler].ty else { return None };
        let is_authors = b.root(sampler).is_none_or(|root| b[root].origin != Origin::Helper);
        let is_texel = b[id].ty == Type::vector(texture.scalar, 4) && !builtin.name().contains("Gather");
        let (operands, feature) = (b[args].to_vec(), Feature::TexelAccess);
        (is_authors && is_texel).then_some(TextureCall { id, builtin, operands, texture, feature })
    };
    let calls =
        Vec::from_iter(b.find(|e| matches!(e.kind, ExprKind::Builtin(..))).into_iter().filter_map(as_call));
    cx.plan.samples_for_vertices |= b.stage != Stage::Fragment && !calls.is_empty();
    let facts = Flow::new(b)?.read(b, cx, TextureFact::Swizzle, &Vec::from_iter(&calls))?;
    for (call, moves) in calls.iter().zip(facts) {
        let [scalar, texel] = [1, 4].map(|len| Type::vector(call.texture.scalar, len).keyword());
        b.rewrite(call.id, |b, read| {
            cx.call_routine(
                b,
                ROUTINE,
                "glfit_swizzle",
                &[("SCALAR", &scalar), ("TEXEL", &texel)],
                &[read, moves],
            )
        });
    }
    Ok(())
}
