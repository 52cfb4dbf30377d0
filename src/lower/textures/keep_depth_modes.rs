//! Keeps the meaning that `GL_DEPTH_TEXTURE_MODE` has for a shader from before GLSL 1.30.
//!
//! `GL_ALPHA` makes a depth, or a comparison, (0, 0, 0, d). The shadow functions of GLSL 1.30 take the
//! first component whatever the mode, so Mesa gives every program from that version on (d, d, d, d).
//! An old program that may sample depth therefore stays in GLSL 1.20 there. One that needs a later
//! version is told at each draw which components of each texture must be 0, and clears them.

use super::texture_call::TextureCall;
use super::texture_requirements::Flow;
use crate::caps::{DriverFamily, GlslVersion, Profile};
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::TextureFact;
use crate::{Caps, Feature, Plan, Polyfill, Rung};

const ROUTINE: &str = include_str!("../../../shaders/textures/depth_mode.glsl");

/// Whether the version that `program` is translated to would change what a depth texture gives it.
fn is_affected(program: &Program, caps: &Caps) -> bool {
    let samples =
        |shader: &Shader| shader.globals.iter().any(|id| program.types.holds(shader[*id].ty, &may_be_depth));
    caps.profile() == Profile::Compatibility
        && caps.glsl().at_least(130, 300)
        && program.shaders.iter().all(|shader| !shader.dialect.at_least(130, 300))
        && program.shaders.iter().any(samples)
        && caps.driver().is_some_and(|driver| driver.family() == DriverFamily::Mesa)
}

fn may_be_depth(ty: Type) -> bool {
    matches!(
        ty,
        Type::Sampler(Texture { scalar: Scalar::F32, dim: Dim::D1 | Dim::D2 | Dim::Rect | Dim::Cube, .. })
    )
}

/// The target to try first for `program`, if that isn't `caps`.
pub fn older_target(program: &Program, caps: &Caps) -> Option<Caps> {
    is_affected(program, caps).then(|| caps.with_glsl(GlslVersion::desktop(120)))
}

/// Whether a translation for the [`older_target`] gives up nothing that the driver has.
pub fn costs_nothing(plan: &Plan) -> bool {
    plan.helpers.is_empty()
        && plan
            .rungs
            .values()
            .all(|rung| rung.is_native() || *rung == Rung::Polyfill(Polyfill::LinkTimeCalls))
}

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    if !is_affected(program, cx.caps) {
        return Ok(());
    }
    for shader in 0..program.shaders.len() {
        let b = &mut program.builder(shader);
        let as_call = |id: ExprId| {
            let ExprKind::Builtin(builtin, args) = b[id].kind else { return None };
            let ty @ Type::Sampler(texture) = b[*b[args].first()?].ty else { return None };
            let (operands, feature) = (b[args].to_vec(), Feature::FixedFunction);
            may_be_depth(ty).then_some(TextureCall { id, builtin, operands, texture, feature })
        };
        let calls: Vec<_> = b.find(|e| e.ty == Type::VEC4).into_iter().filter_map(as_call).collect();
        let facts = Flow::new(b)?.read(b, cx, TextureFact::EmptyComponents, &Vec::from_iter(&calls))?;
        for (call, fact) in calls.iter().zip(facts) {
            b.rewrite(call.id, |b, texel| {
                cx.call_routine(b, ROUTINE, "glfit_depth_mode", &[], &[texel, fact])
            });
        }
    }
    Ok(())
}
