//! WebGPU's depth on a context without clip control, where the fragment shader works it out.

use crate::caps::NEVER;
use crate::plan::{DepthRate, Helper};
use crate::runtime::draw::job::Job;
use crate::runtime::draw::primitives;
use crate::runtime::{AttachmentFormat, DrawError};
use crate::{Feature, Polyfill};

pub(super) fn depth_format(job: Job) -> Option<AttachmentFormat> {
    let is_window = job.state.draw_framebuffer(job.driver).is_none();
    let point = if is_window { glow::DEPTH } else { glow::DEPTH_ATTACHMENT };
    job.state.attachment(job.driver, point).map(|attachment| attachment.format)
}

/// How the draw's fragment shader must write its depth, if it must.
///
/// That follows from the buffer alone, so that a pass which tests for equality meets the depths of the pass before.
pub(crate) fn rate(job: Job) -> Result<Option<DepthRate>, DrawError> {
    if !job.fragment_program().plan().fallbacks.contains(&Polyfill::ShaderDepth)
        || !job.enabled(glow::DEPTH_TEST)
        || depth_format(job).is_none_or(|format| format.component_type != glow::FLOAT)
    {
        return Ok(None);
    }
    let rate = if job.is_multisampled() { DepthRate::Sample } else { DepthRate::Pixel };
    if rate == DepthRate::Pixel || job.driver.has(Feature::SampleInterpolation) {
        job.uses(Polyfill::ShaderDepth);
        return Ok(Some(rate));
    }
    // One depth for a whole pixel would be further off than the rasteriser's. Its rounding is harmless where far
    // depths are near 1, since floats are no finer there.
    if matches!(job.integer(glow::DEPTH_FUNC), glow::GREATER | glow::GEQUAL) {
        let cause = "reversed depth in a multisampled float buffer needs clip control or sample shading; \
                     hide `shader-depth` to accept the precision of a 24-bit buffer";
        return Err(DrawError::Unsupported { feature: Feature::ClipControl, cause });
    }
    Ok(None)
}

/// Tells the shader the offset that the rasteriser adds to its own depth.
pub(crate) fn tell_polygon_offset(job: Job) {
    if !job.has(Helper::PolygonOffset) {
        return;
    }
    let switch = || match job.polygon_modes()[0] {
        glow::POINT => glow::POLYGON_OFFSET_POINT,
        glow::LINE => glow::POLYGON_OFFSET_LINE,
        _ => glow::POLYGON_OFFSET_FILL,
    };
    if primitives::list_of(job.draw.mode).is_some_and(|(_, size)| size < 3) || !job.enabled(switch()) {
        return job.set(Helper::PolygonOffset, [0.0; 4]);
    }
    let float = |name| job.state.floats(job.driver, name)[0];
    let has_clamp = job.driver.at_least(460, NEVER)
        || ["GL_ARB_polygon_offset_clamp", "GL_EXT_polygon_offset_clamp"]
            .iter()
            .any(|it| job.driver.lists(it));
    let clamp = if has_clamp { float(glow::POLYGON_OFFSET_CLAMP) } else { 0.0 };
    let fixed = depth_format(job).filter(|format| format.component_type != glow::FLOAT);
    let step = fixed.map_or(0.0, |format| (-f32::from(format.depth_bits)).exp2());
    job.set(
        Helper::PolygonOffset,
        [float(glow::POLYGON_OFFSET_FACTOR), float(glow::POLYGON_OFFSET_UNITS), clamp, step],
    );
}
