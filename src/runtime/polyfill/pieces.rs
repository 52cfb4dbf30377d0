//! Makes a draw in as many calls as its polyfills need: views outermost, then primitives, then blending passes.

use super::blend::advanced;
use super::blend::dual_source::Blending;
use super::fetch::copy::Copies;
use super::fetch::destination::{self, FETCHES, Fetching};
use super::missing_output;
use super::multiview::target::Targets;
use super::multiview::views::Views;
use crate::Feature;
use crate::plan::Helper;
use crate::runtime::DrawError;
use crate::runtime::draw::extent::Extent;
use crate::runtime::draw::job::Job;
use crate::runtime::draw::submit::{self, Scratch, Split};

/// More pieces than this earn the advice to promise no overlap.
const MANY_PIECES: u64 = 1000;

/// Finding out which triangles overlap takes one wait for the GPU. That is taken to cost as much as this
/// many pieces do, with a copy for each or without.
const COPIES_WORTH_A_WAIT: u64 = 16;
const CALLS_WORTH_A_WAIT: u64 = 256;

/// What the steps ask of each piece.
#[derive(Clone, Copy, Default)]
pub(crate) struct Demands {
    pub fetches: bool,
    pub forces_depth_test: bool,
    pub turns_colour_off: bool,
    pub separates_commands: bool,
}

/// What taking draws apart keeps from one to the next.
#[derive(Default)]
pub(crate) struct Pieces {
    scratch: Scratch,
    copies: Copies,
    has_advised: bool,
}

impl Pieces {
    /// Submits the draw's vertices, with no care for its fragments.
    pub fn submit_whole(&mut self, job: Job, demands: Demands) -> Result<(), DrawError> {
        submit::submit(job, &mut self.scratch, 1, demands.separates_commands, None)
    }

    pub fn draw(
        &mut self,
        job: Job,
        targets: &Targets,
        demands: Demands,
        blending: Option<Blending>,
    ) -> Result<(), DrawError> {
        let Self { scratch, copies, has_advised } = self;
        let views = Views::plan(job, targets)?;
        let _blend_state = blending.map(|blending| blending.begin(job));
        let blend_reads = blending.is_some_and(|blending| blending.in_shader().reads_destination());
        let mut fetching = if demands.fetches { Fetching::plan(job, blend_reads, copies)? } else { None };

        let has_two_passes = blending.as_ref().is_some_and(Blending::has_two_passes);
        let splits =
            !job.draw.no_overlap && (has_two_passes || fetching.as_ref().is_some_and(Fetching::is_ordered));
        let plan = job.fragment_program().plan();
        let feature = FETCHES.into_iter().find(|it| plan.polyfills(*it)).unwrap_or(Feature::DualSource);
        let needs_one_view =
            splits || job.has(Helper::OverridesFlat) || fetching.as_ref().is_some_and(Fetching::has_textures);
        let copies = fetching.as_ref().is_some_and(Fetching::copies_each_piece);
        let batches_from = if copies { COPIES_WORTH_A_WAIT } else { CALLS_WORTH_A_WAIT };

        views.each(needs_one_view, |framebuffer, views| {
            let mut pieces = 0;
            let mut piece = |area: Option<Extent>, draw: &mut dyn FnMut() -> Result<(), DrawError>| {
                if let Some(fetching) = &mut fetching {
                    fetching.refresh(framebuffer, pieces == 0, area)?;
                }
                pieces += 1;
                // Innermost, where it can't be taken for the app's state.
                let draw = &mut || {
                    let _depth = demands.forces_depth_test.then(|| destination::force_depth_test(job));
                    let _blend = advanced::is_in_shader(job).then(|| job.disable(glow::BLEND));
                    let _colour = demands.turns_colour_off.then(|| missing_output::turn_colour_off(job));
                    draw()
                };
                match &blending {
                    Some(blending) => blending.run(job, draw),
                    None => draw(),
                }
            };
            if !splits {
                return piece(None, &mut || {
                    submit::submit(job, scratch, views, demands.separates_commands, None)
                });
            }
            let split = Split { feature, batches_from, piece: &mut piece };
            submit::submit(job, scratch, views, demands.separates_commands, Some(split))?;
            if pieces > MANY_PIECES && !std::mem::replace(has_advised, true) {
                log::warn!(
                    "a draw was split into {pieces} pieces to polyfill `{feature}`; if its primitives don't \
                     overlap, `Draw::no_overlap` makes it in one"
                );
            }
            Ok(())
        })
    }
}
