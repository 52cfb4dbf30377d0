//! Says in the plan whether the runtime may find out which of a split draw's triangles overlap.
//!
//! It does so by running the vertex shader once more, to capture `gl_Position`, and then draws the triangles
//! in another order. So the shaders must not show either, and the capture must be free for glfit's use.

use super::choose_fetch_rungs::writes_memory;
use crate::caps::Workaround;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::{Helper, Pass};
use crate::{Feature, Polyfill, Stage};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let plan = &cx.plan;
    if b.stage != Stage::Vertex || !plan.splits {
        return Ok(());
    }
    // `xfb_offset` is among the enhanced layouts.
    let is_free = cx.options.feedback_varyings.is_empty()
        && plan.rung(Feature::EnhancedLayouts).is_none()
        && plan.views.is_none()
        && !cx.options.variant.overrides_flat
        && matches!(cx.options.variant.pass, Pass::Rasterise { .. }) == plan.has_passes()
        && !cx.options.separable;
    let decides_pixels = cx.stages.len() == 2
        && plan.rung(Feature::ViewportArray).is_none()
        && !plan.workarounds.contains(&Workaround::VertexIdBase)
        && b.find_builtin(BuiltinVar::Position).is_some_and(|id| b.usage().is_written(id));
    let would_show = writes_memory(b) || plan.helpers.iter().any(|it| it.holds == Helper::PrimitiveIdOffset);
    if cx.caps.allows(Polyfill::DisjointBatches) && is_free && decides_pixels && !would_show {
        cx.plan.fallbacks.push(Polyfill::DisjointBatches);
    }
    Ok(())
}
