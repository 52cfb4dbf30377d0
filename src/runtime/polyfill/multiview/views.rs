//! The rungs that draw to a multiview target's views: a layered framebuffer with each instance
//! repeated, or each view's framebuffer in turn.

use super::target::{Bound, Targets, bind};
use crate::plan::{Helper, ReplayValue};
use crate::runtime::DrawError;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::draw_call::Commands;
use crate::runtime::gl::restore::Restore;
use crate::{Feature, Polyfill};

const LAYER: Helper = Helper::Replay(ReplayValue::Layer);

/// The views that one draw goes to.
pub(crate) struct Views<'a> {
    job: Job<'a>,
    /// The target, unless the driver sees to its views.
    bound: Option<Bound>,
}

impl<'a> Views<'a> {
    /// Refuses what `OVR_multiview` refuses.
    pub fn plan(job: Job<'a>, targets: &Targets) -> Result<Self, DrawError> {
        const MISMATCH: DrawError = DrawError::Invalid(
            "the program and the framebuffer have different numbers of views; a program has 1 unless \
             `num_views` or `Options::views` says more",
        );
        let plan = job.vertex_program().plan();
        let (views, is_polyfilled) = (plan.views.unwrap_or(1), plan.polyfills(Feature::Multiview));
        let Some(bound) = targets.bound(job.driver, job.state) else {
            // The app may have made a native target itself, which the driver checks.
            let is_foreign = || {
                !is_polyfilled && job.state.draw_framebuffer(job.driver).is_some_and(|_| job.is_multiview())
            };
            return if views == 1 || is_foreign() { Ok(Self { job, bound: None }) } else { Err(MISMATCH) };
        };
        if bound.target.has_layers && views == 1 {
            let cause = "only a geometry shader can choose a layer of this framebuffer";
            return match job.has_rung(Feature::VertexLayer) {
                true => Err(DrawError::Unsupported { feature: Feature::Geometry, cause }),
                false => Ok(Self { job, bound: Some(bound).filter(|_| job.has(LAYER)) }),
            };
        } else if bound.target.has_layers || views as usize != bound.target.views.len() {
            return Err(MISMATCH);
        }
        if job.makes_primitives() {
            return Err(DrawError::Invalid("a multiview target takes no geometry or tessellation shader"));
        }
        if job.captures() {
            return Err(DrawError::Invalid(
                "a multiview target takes no draw while transform feedback is active",
            ));
        }
        Ok(Self { job, bound: Some(bound).filter(|_| is_polyfilled) })
    }

    /// Calls `draw` with each framebuffer that it must draw to, which is bound, and the number of
    /// views that it must draw there as instances. `needs_one_view` rules instancing out.
    pub fn each(
        &self,
        needs_one_view: bool,
        mut draw: impl FnMut(Option<glow::Framebuffer>, u32) -> Result<(), DrawError>,
    ) -> Result<(), DrawError> {
        let job = self.job;
        let Some(Bound { target, framebuffer, views }) = &self.bound else {
            return draw(needs_one_view.then(|| job.state.draw_framebuffer(job.driver)).flatten(), 1);
        };
        let _state = Restore(|| {
            bind(job.driver, *framebuffer);
            [Helper::FirstView, Helper::ExtraViews, Helper::BaseLayer, LAYER]
                .into_iter()
                .for_each(|it| job.set(it, 0));
        });
        let count = target.views.len() as u32;
        if let Some((layered, base_layer)) =
            target.layered.filter(|_| !needs_one_view && can_instance(job, count))
        {
            job.uses(Polyfill::LayerInstancing);
            job.set(Helper::ExtraViews, count as i32 - 1);
            job.set(Helper::BaseLayer, base_layer as i32);
            bind(job.driver, layered);
            return draw(Some(layered), count);
        }
        let (helper, first) = if target.has_layers { (LAYER, 1) } else { (Helper::FirstView, 0) };
        if !target.has_layers && !job.vertex_program().plan().supports(Polyfill::PassPerView) {
            let cause = "the draw needs a pass for each view, and that rung is hidden";
            return Err(DrawError::Unsupported { feature: Feature::Multiview, cause });
        }
        job.uses(if target.has_layers { Polyfill::VertexReplay } else { Polyfill::PassPerView });
        views.clone().try_for_each(|view| {
            job.set(helper.clone(), first + view as i32);
            bind(job.driver, target.views[view]);
            draw(Some(target.views[view]), 1)
        })
    }
}

/// Whether the draw's instances can be multiplied by `views`. An indirect draw's would have to be read back.
fn can_instance(job: Job, views: u32) -> bool {
    let commands = match job.draw.commands {
        Commands::One => std::slice::from_ref(&job.draw.command),
        Commands::Many(commands) => commands,
        Commands::Indirect(_) => return false,
    };
    job.vertex_program().plan().supports(Polyfill::LayerInstancing)
        && commands.iter().all(|command| command.instances <= i32::MAX as u32 / views)
}

impl Job<'_> {
    /// Whether the bound framebuffer object has the driver's own multiview attachments.
    fn is_multiview(&self) -> bool {
        let points = [glow::COLOR_ATTACHMENT0, glow::DEPTH_ATTACHMENT, glow::STENCIL_ATTACHMENT];
        let mut attachments =
            points.into_iter().filter_map(|point| self.state.attachment(self.driver, point));
        // With none of those attached, the driver is left to judge.
        attachments.next().is_none_or(|attachment| attachment.views > 1)
    }
}
