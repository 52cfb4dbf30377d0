//! Carries out a plan's steps, around whatever makes the draw.

use super::blend::advanced;
use super::blend::dual_source::Blending;
use super::buffers::blocks::{self, BlockData};
use super::buffers::indirect;
use super::choose_variants::{self, Choice};
use super::compute::{self, Groups};
use super::multiview::target::Targets;
use super::pieces::{Demands, Pieces};
use super::{clipping, depth, fixed_function, geometry, rasteriser, textures, webgpu};
use crate::Feature;
use crate::plan::{Pass, Step, Variant};
use crate::runtime::draw::job::Job;
use crate::runtime::gl::draw_call::Commands;
use crate::runtime::program::variants::Variants;
use crate::runtime::{Draw, DrawError, Driver, Program};

/// What the polyfills keep in a context from draw to draw.
#[derive(Default)]
pub(crate) struct Workspace {
    pub variants: Variants,
    pub blocks: BlockData,
    pub(super) kernels: compute::Scratch,
    pieces: Pieces,
    geometry: Option<Box<geometry::Scratch>>,
}

type Outcome = Result<(), DrawError>;

/// Readies a pass for the programs that make it, and then calls the rest of the draw.
pub(super) type Around<'a> = &'a mut dyn FnMut(Job, &mut dyn FnMut() -> Outcome) -> Outcome;

/// Does `step` for `program`, runs the `rest` of the draw, and undoes the step.
fn carry_out(
    step: Step,
    program: &Program,
    job: Job,
    blocks: &mut BlockData,
    demands: Demands,
    rest: impl FnOnce(&mut BlockData, Demands) -> Outcome,
) -> Outcome {
    match step {
        Step::TextureInfo => textures::refresh(job, program).and_then(|()| rest(blocks, demands)),
        Step::ClipEnables(group) => {
            rasteriser::tell_clip_enables(job, group);
            rest(blocks, demands)
        }
        Step::FixedFunction => {
            fixed_function::tell(job);
            rest(blocks, demands)
        }
        Step::CullDistances => rasteriser::check_filled(job).and_then(|()| rest(blocks, demands)),
        Step::TargetHeight => rasteriser::tell_height(job).and_then(|()| rest(blocks, demands)),
        Step::FeedBlocks => {
            let _textures = blocks::feed(job, program, blocks)?;
            rest(blocks, demands)
        }
        Step::CopyImages => {
            let _textures = compute::draws::copy_images(job, program, &mut blocks.images)?;
            rest(blocks, demands)
        }
        Step::SplitAttribute { location, spare, words } => {
            super::split_attribute::feed(job, location, spare, words.into(), || rest(blocks, demands))
        }
        Step::ReadCounters => {
            compute::draws::tell_counters(job, program).and_then(|()| rest(blocks, demands))
        }
        Step::PolygonOffset => {
            depth::tell_polygon_offset(job);
            rest(blocks, demands)
        }
        Step::SuppliedState => {
            rasteriser::tell_supplied_state(job);
            rest(blocks, demands)
        }
        Step::WebGpuConventions => {
            let _state =
                (webgpu::orient(job), webgpu::enable_fixed_state(job), webgpu::control_clipping(job));
            rest(blocks, demands)
        }
        // Each command is told its numbers as it is submitted, and every draw's views are checked.
        Step::DrawParameters | Step::Views => rest(blocks, demands),
        // This is one of its passes.
        Step::Replay => rest(blocks, demands),
        Step::Kernel => Err(DrawError::Invalid("a program with a compute shader can't draw")),
        Step::Fetch => rest(blocks, Demands { fetches: true, ..demands }),
        Step::ForceDepthTest => rest(blocks, Demands { forces_depth_test: true, ..demands }),
        Step::TurnColourOff => rest(blocks, Demands { turns_colour_off: true, ..demands }),
        Step::SeparateCommands => rest(blocks, Demands { separates_commands: true, ..demands }),
    }
}

/// Runs `end` within all the steps of the job's programs.
fn within_steps(job: Job, blocks: &mut BlockData, end: &mut dyn FnMut(Demands) -> Outcome) -> Outcome {
    fn nest(
        steps: &mut dyn Iterator<Item = (Step, &Program)>,
        job: Job,
        blocks: &mut BlockData,
        demands: Demands,
        end: &mut dyn FnMut(Demands) -> Outcome,
    ) -> Outcome {
        let Some((step, program)) = steps.next() else { return end(demands) };
        carry_out(step, program, job, blocks, demands, |blocks, demands| {
            nest(steps, job, blocks, demands, end)
        })
    }
    let mut steps = job.programs.iter().flat_map(|it| it.plan().steps.iter().map(move |step| (*step, *it)));
    nest(&mut steps, job, blocks, Demands::default(), end)
}

impl Workspace {
    /// Starts afresh if the app has taken the name of one of glfit's objects.
    pub fn revalidate_objects(&mut self, driver: &Driver, targets: &Targets) {
        if !driver.revalidate_own_objects() {
            *self = Self::default();
            targets.forget();
        }
    }

    /// Readies it for a draw, before which the app may have changed uniforms.
    fn revalidate(&mut self, job: Job, targets: &Targets) {
        self.revalidate_objects(job.driver, targets);
        for program in job.programs.iter().filter(|program| job.state.uniforms_changed(program.raw)) {
            program.known_uniforms().iter_mut().for_each(|uniforms| uniforms.forget());
        }
    }

    /// Makes a draw that needs more than one plain call.
    pub fn draw(&mut self, job: Job, targets: &Targets) -> Outcome {
        if let Commands::Indirect(commands) = job.draw.commands
            && !job.driver.has(Feature::DrawIndirect)
        {
            let commands = indirect::commands(job, commands)?;
            let draw = match commands[..] {
                [command] => Draw { command, commands: Commands::One, ..*job.draw },
                _ => Draw { commands: Commands::Many(&commands), ..*job.draw },
            };
            return self.draw(Job { draw: &draw, ..job }, targets);
        }
        self.revalidate(job, targets);
        textures::check_capture(job, &mut self.variants)?;
        let _view = targets.show_view(job.driver, job.state);
        let _equation = advanced::begin(job)?;
        let _clipping = clipping::begin(job, &mut self.variants);
        if !geometry::is_needed(job) {
            return self.rasterise(job, targets, Pass::Whole, &mut |_, rest| rest());
        }
        let mut scratch = self.geometry.take().unwrap_or_default();
        let outcome = geometry::draw(job, self, targets, &mut scratch);
        self.geometry = Some(scratch);
        outcome
    }

    /// Runs `work` within the steps of a `pass` that reaches no fragment shader.
    pub(super) fn run_pass(&mut self, job: Job, pass: Pass, work: &mut dyn FnMut(Job) -> Outcome) -> Outcome {
        // Only the app's own program can write to its feedback buffers.
        let variant = choose_variants::for_pass(job, pass);
        let choice = Choice::from_elem((pass != Pass::Whole).then_some(variant), job.programs.len());
        choose_variants::with_variants(job, &mut self.variants, &choice, &mut |job| {
            within_steps(job, &mut self.blocks, &mut |_| work(job))
        })
    }

    /// Makes the job's draw, as a `pass` of the app's.
    pub(super) fn rasterise(&mut self, job: Job, targets: &Targets, pass: Pass, around: Around) -> Outcome {
        let Self { variants, blocks, pieces, .. } = self;
        let blending = Blending::choose(job)?;
        let choice = choose_variants::choose(job, blending.as_ref(), pass)?;
        if choice.iter().all(Option::is_none) {
            return within_steps(job, blocks, &mut |demands| pieces.draw(job, targets, demands, None));
        }
        let mut capture = || within_steps(job, blocks, &mut |demands| pieces.submit_whole(job, demands));
        let _paused = job
            .is_feedback_running()
            .then(|| choose_variants::capture_first(job, &mut capture))
            .transpose()?;
        choose_variants::with_variants(job, variants, &choice, &mut |job| {
            within_steps(job, blocks, &mut |demands| {
                around(job, &mut || pieces.draw(job, targets, demands, blending))
            })
        })
    }

    /// Runs the job's compute shader. `dispatch` has the driver do that, where it can.
    pub fn dispatch(
        &mut self,
        job: Job,
        targets: &Targets,
        groups: Groups,
        dispatch: &mut dyn FnMut(),
    ) -> Outcome {
        self.revalidate(job, targets);
        if job.programs[0].plan().steps.contains(&Step::Kernel) {
            return compute::dispatch(job, self, groups);
        }
        let choice =
            Choice::from_elem(choose_variants::substitute(job, job.programs[0], Variant::default()), 1);
        choose_variants::with_variants(job, &mut self.variants, &choice, &mut |job| {
            within_steps(job, &mut self.blocks, &mut |_| {
                dispatch();
                Ok(())
            })
        })
    }

    /// Readies the programs for a draw whose vertices glfit never sees, such as `glBegin`'s. Returns false if a step
    /// would have to last for the length of that draw, or take it apart.
    #[cfg(feature = "intercept")]
    pub fn prepare_opaque(&mut self, job: Job, targets: &Targets) -> Result<bool, DrawError> {
        use Step::*;
        let has_storage = job.programs.iter().any(|it| it.plan().polyfills(Feature::ReadOnlyStorage));
        let only_sets_uniforms = |it: &Step| {
            matches!(
                it,
                TextureInfo | ClipEnables(_) | FixedFunction | CullDistances | TargetHeight | DrawParameters
            ) || *it == FeedBlocks && !has_storage
        };
        let mut steps = job.programs.iter().flat_map(|program| &program.plan().steps);
        if !steps.all(|step| only_sets_uniforms(step) || step.is_workaround()) {
            return Ok(false);
        }
        self.revalidate(job, targets);
        crate::runtime::draw::submit::reset_parameters(job);
        within_steps(job, &mut self.blocks, &mut |_| Ok(())).map(|()| true)
    }
}
