//! The state of the compatibility profile that the shim holds, and that shaders carry out.

use crate::Feature;
use crate::plan::{Conventions, FixedState, Helper};
use crate::runtime::DrawError;
use crate::runtime::draw::job::Job;
use crate::runtime::store::fixed_function::FLAT;

const SHADE_MODEL: u32 = 0x0B54;

/// As much of that state as makes a difference to the job's program.
pub(super) fn variant(job: Job) -> FixedState {
    let (store, plan) = (&job.driver.store, job.vertex_program().plan());
    if !store.fixed.is_set.get() || plan.conventions != Conventions::Gl {
        return FixedState::default();
    }
    let (state, has_variables) = (store.fixed.state.get(), plan.polyfills(Feature::FixedFunction));
    FixedState {
        is_flat: state.is_flat && has_variables,
        has_clip_planes: state.has_clip_planes
            && store.clip_enables.get() != 0
            && (has_variables || plan.rung(Feature::ClipDistance).is_none()),
        has_depth_modes: state.has_depth_modes && plan.spreads_comparisons,
    }
}

/// Refuses a draw whose `state` no variant can carry out.
pub(super) fn check(job: Job, state: FixedState) -> Result<(), DrawError> {
    let plan = job.vertex_program().plan();
    if job.driver.store.supplied.get().provokes_first
        && plan.rung(Feature::FixedFunction).is_some_and(|it| it.is_native())
        && job.integer(SHADE_MODEL) == FLAT
    {
        let cause = "the driver's own flat shading takes each primitive's last vertex";
        return Err(DrawError::Unsupported { feature: Feature::ProvokingVertex, cause });
    }
    let passes_outputs_on = plan.replay.as_ref().is_some_and(|it| it.geometry.is_none());
    let cause = if state.has_clip_planes && !plan.polyfills(Feature::FixedFunction) {
        "a user clip plane is enabled, and the program has neither clip distances nor fixed-function variables"
    } else if state.has_clip_planes && passes_outputs_on {
        "user clip planes can't go with a polyfilled `gl_PrimitiveID`"
    } else if state.has_depth_modes && job.is_feedback_running() {
        "transform feedback is active, and would capture what the default depth texture mode gives"
    } else {
        return Ok(());
    };
    Err(DrawError::Unsupported { feature: Feature::FixedFunction, cause })
}

pub(super) fn tell(job: Job) {
    job.set(Helper::TwoSided, f32::from(job.driver.store.fixed.is_two_sided.get()));
    for (index, plane) in (0..).zip(job.driver.store.fixed.clip_planes.get()) {
        // zink clips by every distance that is written, so one that is off must be zero.
        let is_on = job.driver.store.clip_enables.get() >> index & 1 != 0;
        job.set(Helper::ClipPlane(index), if is_on { plane } else { [0.0; 4] });
    }
}
