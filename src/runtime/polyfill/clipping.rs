//! Has polyfilled clip distances cut the primitives themselves where the framebuffer is multisampled, since `discard` takes
//! all of a pixel's samples or none. That takes a replay; a draw that can't have one discards.

use super::choose_variants::for_pass;
use super::fixed_function;
use crate::plan::{Clipping, Conventions, Pass};
use crate::runtime::draw::job::Job;
use crate::runtime::gl::restore::Restore;
use crate::runtime::program::variants::Variants;
use crate::{Feature, Polyfill};

fn choose(job: Job) -> Option<Clipping> {
    let (plan, driver) = (job.vertex_program().plan(), job.driver);
    let has_planes = || fixed_function::variant(job).has_clip_planes && !driver.has(Feature::ClipDistance);
    let planes = match plan.conventions {
        _ if !plan.polyfills(Feature::ClipDistance) && !has_planes() => 0,
        Conventions::WebGpu => (1 << plan.clip_distances.min(8)) - 1,
        _ => driver.store.clip_enables.get() & 0xff,
    };
    if planes == 0 || !driver.allowed.contains(Polyfill::CutPrimitives) || !job.is_multisampled() {
        return None;
    }
    let corners = match (plan.replay.as_ref().and_then(|it| it.geometry.as_ref()), job.draw.mode) {
        (Some(geometry), _) => geometry.output_size,
        (_, glow::PATCHES) => plan.tessellation.as_ref()?.layout.output_size(),
        (_, glow::LINES..=glow::LINE_STRIP) => 2,
        (_, glow::TRIANGLES..=glow::TRIANGLE_FAN) => 3,
        _ => return None,
    };
    let queries = [glow::PRIMITIVES_GENERATED, glow::TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN];
    // The driver would cull or outline each piece by itself, or count or capture the pieces.
    let shows_pieces = plan.rung(Feature::CullDistance).is_some_and(|it| it.is_native())
        || job.outlines().is_some()
        || job.polygon_modes().iter().any(|mode| matches!(*mode, glow::LINE | glow::POINT))
        || job.is_feedback_running()
        || queries.into_iter().any(|it| job.counts(it));
    (corners > 1 && !job.makes_primitives() && !shows_pieces).then_some(Clipping { corners, planes })
}

/// Has the draw take that replay, if it should and can, until the result is dropped.
pub(super) fn begin<'a>(job: Job<'a>, variants: &mut Variants) -> Option<Restore<impl FnMut() + use<'a>>> {
    let (cell, before) = (&job.driver.store.supplied, job.driver.store.supplied.get());
    let mut supplied = before;
    supplied.shaders.clipping = Some(choose(job)?);
    cell.set(supplied);
    let restore = Restore(move || cell.set(before));
    let capturing = variants.get_or_link(job.driver, job.vertex_program(), for_pass(job, Pass::Capture(0)));
    capturing.ok()?;
    job.uses(Polyfill::CutPrimitives);
    Some(restore)
}
