//! Supplies `textureQueryLod`, from the derivatives of the coordinates and what the runtime knows of the sampler.
//!
//! The scale factor is the ideal one of OpenGL 4.6, equation 8.7. A driver's own lookups may approximate that.

use super::texture_call::{TextureCall, texture_routines};
use super::texture_requirements::Flow;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::TextureFact;

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let calls = TextureCall::find(b, cx.caps, &[Builtin::TextureQueryLod]);
    if calls.is_empty() {
        return Ok(());
    }
    let all = Vec::from_iter(&calls);
    let bounds = Flow::new(b)?.read(b, cx, TextureFact::LodBounds, &all)?;
    let nearest = Flow::new(b)?.read(b, cx, TextureFact::NearestLevel, &all)?;
    for ((call, bounds), nearest) in calls.iter().zip(bounds).zip(nearest) {
        let operands = [&call.operands[..], &[bounds, nearest]].concat();
        call.replace(b, cx, (texture_routines!("query_lod.glsl"), "glfit_query_lod"), None, &operands)?;
    }
    Ok(())
}
