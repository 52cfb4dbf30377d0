//! Keeps the meaning that `GL_DEPTH_TEXTURE_MODE` has for a shader from before GLSL 1.30.
//!
//! `GL_ALPHA` makes a depth, or a comparison, (0, 0, 0, d). The shadow functions of GLSL 1.30 take the
//! first component whatever the mode, so Mesa gives every program from that version on (d, d, d, d).
//! An old program that may sample depth therefore stays in GLSL 1.20 there.

use crate::caps::{DriverFamily, GlslVersion, Profile};
use crate::glsl::*;
use crate::{Caps, Plan, Polyfill, Rung};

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
