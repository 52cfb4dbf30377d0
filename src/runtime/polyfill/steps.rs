//! Composes the draw-time polyfills: views outermost, then primitives, then blending passes.

use super::missing_output;
use super::rasteriser;
use super::webgpu;
use crate::Feature;
use crate::runtime::draw::extent::Extent;
use crate::runtime::draw::job::Job;
use crate::runtime::draw::submit::{self, Scratch, Split};
use crate::runtime::polyfill::blend::dual_source::Blending;
use crate::runtime::polyfill::buffers::blocks;
use crate::runtime::polyfill::fetch::copy::Copies;
use crate::runtime::polyfill::fetch::destination::{self, FETCHES, Fetching};
use crate::runtime::polyfill::multiview::views::Views;
use crate::runtime::{DrawError, Shim};

/// More pieces than this earn the advice to promise no overlap.
const MANY_PIECES: u64 = 1000;

/// Finding out which triangles overlap takes one wait for the GPU. That is taken to cost as much as this
/// many pieces do, with a copy for each or without.
const COPIES_WORTH_A_WAIT: u64 = 16;
const CALLS_WORTH_A_WAIT: u64 = 256;

/// What the polyfills keep in a context from draw to draw.
#[derive(Default)]
pub(crate) struct Workspace {
    pub scratch: Scratch,
    pub copies: Copies,
    has_advised: bool,
}

/// Makes a draw that needs more than one plain call.
pub(crate) fn draw(shim: &Shim, job: Job) -> Result<(), DrawError> {
    job.driver.unless_lost(|| compose(shim, job))
}

fn compose(shim: &Shim, job: Job) -> Result<(), DrawError> {
    let Workspace { scratch, copies, has_advised } = &mut *shim.workspace.borrow_mut();
    super::textures::refresh(job.driver, job.state, job.program)?;
    rasteriser::describe(shim, job)?;
    let _blocks = blocks::feed(job, &mut shim.blocks.borrow_mut())?;
    let views = Views::plan(job, &shim.targets)?;
    let _conventions = (webgpu::orient(job, shim.window.get())?, webgpu::enable_fixed_state(job));
    let _clipping = webgpu::control_clipping(job);
    let factors = shim.polyfilled_factors(job.state);
    let blending = factors.map(|factors| Blending::plan(job, factors)).transpose()?.flatten();
    let mut fetching = Fetching::plan(job, blending.as_ref().is_some_and(Blending::is_in_shader), copies)?;

    let has_two_passes = blending.as_ref().is_some_and(Blending::has_two_passes);
    let splits =
        !job.draw.no_overlap && (has_two_passes || fetching.as_ref().is_some_and(Fetching::is_ordered));
    let feature =
        FETCHES.into_iter().find(|it| job.program.plan().polyfills(*it)).unwrap_or(Feature::DualSource);
    let needs_one_view = splits || fetching.as_ref().is_some_and(Fetching::has_textures);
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
                let _state = (destination::force_depth_test(job), missing_output::turn_colour_off(job));
                draw()
            };
            match &blending {
                Some(blending) => blending.run(draw),
                None => draw(),
            }
        };
        if !splits {
            return piece(None, &mut || submit::submit(job, scratch, views, None));
        }
        submit::submit(job, scratch, views, Some(Split { feature, batches_from, piece: &mut piece }))?;
        if pieces > MANY_PIECES && !std::mem::replace(has_advised, true) {
            log::warn!(
                "a draw was split into {pieces} pieces to polyfill `{feature}`; if its primitives don't \
                 overlap, `Draw::no_overlap` makes it in one"
            );
        }
        Ok(())
    })
}
