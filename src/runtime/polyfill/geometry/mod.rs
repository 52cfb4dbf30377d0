//! Draws on a context without geometry shaders: of a program that has one or reads `gl_PrimitiveID`, and of any program
//! while glfit counts primitives or sees to transform feedback.
//!
//! [`assembly`], [`capture`] and [`sheet`] serve any stage that follows the vertex shader.

mod assembly;
mod capture;
mod feedback;
pub mod layers;
mod patterns;
mod replay;
pub(super) mod sheet;

use super::choose_variants::for_pass;
use super::multiview::target::Targets;
use super::steps::{Around, Workspace};
use crate::plan::{Pass, Replay};
use crate::runtime::draw::job::Job;
use crate::runtime::draw::split::{self, IndexScratch, Restart, Rewriter};
use crate::runtime::draw::submit;
use crate::runtime::gl::draw_call::Commands;
use crate::runtime::{DrawCommand, DrawError, Queried};
use crate::{Feature, Polyfill};
use assembly::{Assembly, Vertices};
use capture::Command;
use feedback::Feedback;
use replay::Replayer;

type Outcome = Result<(), DrawError>;

/// What these draws keep in a context.
#[derive(Default)]
pub(crate) struct Scratch {
    replay: replay::Scratch,
    indices: IndexScratch,
}

/// The other polyfills, within which each pass is made.
struct Passes<'a> {
    workspace: &'a mut Workspace,
    targets: &'a Targets,
}

impl Passes<'_> {
    fn run(&mut self, job: Job, pass: Pass, work: &mut dyn FnMut(Job) -> Outcome) -> Outcome {
        self.workspace.run_pass(job, pass, work)
    }

    fn rasterise(&mut self, job: Job, pass: Pass, around: Around) -> Outcome {
        self.workspace.rasterise(job, self.targets, pass, around)
    }
}

/// Whether the job's draw is one for [`draw`].
pub(crate) fn is_needed(job: Job) -> bool {
    job.vertex_program().plan().replay.is_some()
        || job.outlines().is_some()
        || job.driver.store.primitives.is_followed()
}

/// Refuses what GL refuses, and what the passes would get wrong.
fn check(job: Job, replay: Option<&Replay>) -> Result<Assembly, DrawError> {
    let geometry = replay.and_then(|replay| replay.geometry.as_ref());
    let feature =
        if geometry.is_none() && replay.is_some() { Feature::PrimitiveId } else { Feature::Geometry };
    let refuse = |cause| Err(DrawError::Unsupported { feature, cause });
    let size = assembly::shape_of(job.draw.mode).map(|(size, _)| size);
    if geometry.is_some_and(|geometry| Some(geometry.input_size) != size) {
        return Err(DrawError::Invalid("the draw's mode doesn't give the geometry shader's input primitive"));
    } else if size.is_none() || job.makes_primitives() {
        return refuse("quads, polygons and patches can't be counted or numbered");
    }
    Ok(Assembly {
        mode: job.draw.mode,
        has_adjacent: geometry.is_some(),
        first_provokes: job.first_provokes(),
    })
}

/// Shows `visit` each command of the draw. Its indices are read if the driver can't capture from them, or if they
/// may restart a primitive.
fn for_each_command(
    job: Job,
    scratch: &mut IndexScratch,
    captures: bool,
    mut visit: impl FnMut(Command) -> Outcome,
) -> Outcome {
    let mut read = Vec::new();
    let commands: &[DrawCommand] = match job.draw.commands {
        Commands::One => std::slice::from_ref(&job.draw.command),
        Commands::Many(commands) => commands,
        Commands::Indirect(indirect) => {
            split::read_commands(job, indirect, &mut Vec::new(), &mut read)?;
            read.iter().try_for_each(|command| submit::check(job.draw, command))?;
            &read
        }
    };
    let (mut rewriter, restart) = (Rewriter::new(job, scratch), job.draw.indices.map(|_| Restart::read(job)));
    for (numbers, number) in
        commands.iter().copied().zip(0..).filter(|it| it.0.count > 0 && it.0.instances > 0)
    {
        let is_drivers = !captures || job.driver.is_desktop() && job.driver.takes_base_vertex(&numbers);
        let vertices = match restart.filter(|restart| *restart != Restart::Off || !is_drivers) {
            None => Vertices::Counted(numbers.count),
            Some(restart) => {
                let has_buffer = job.buffer(glow::ELEMENT_ARRAY_BUFFER_BINDING).is_some();
                rewriter.read_vertices(
                    &numbers,
                    numbers.base_vertex,
                    has_buffer,
                    restart,
                    Feature::Geometry,
                )?;
                Vertices::Read(rewriter.vertices())
            }
        };
        visit(Command { number, numbers, vertices })?;
    }
    Ok(())
}

/// Counts the primitives of a program without a geometry shader, and has the app's own program capture them where the
/// rasterising draw can't.
fn count_and_feed_back(
    job: Job,
    assembly: Assembly,
    feedback: Option<Feedback>,
    passes: &mut Passes,
    scratch: &mut Scratch,
) -> Outcome {
    let (Scratch { replay, indices }, paused) = (scratch, feedback.filter(|it| it.is_by_points));
    for_each_command(job, indices, paused.is_some(), |command| {
        let generated = u64::from(command.vertices.count(assembly)) * u64::from(command.numbers.instances);
        job.driver.store.primitives.count(|counts| counts.generated += generated);
        let written = feedback.map_or(0, |feedback| feedback.take_room(generated));
        let Some(paused) = paused.filter(|_| written > 0) else { return Ok(()) };
        passes.run(job, Pass::Whole, &mut |job| {
            paused.resumed(job, || feedback::draw_points(job, command, assembly, written, &mut replay.arrays))
        })
    })
}

pub(crate) fn draw(job: Job, workspace: &mut Workspace, targets: &Targets, scratch: &mut Scratch) -> Outcome {
    let (program, mut outlined) = (job.vertex_program(), None);
    if job.outlines().is_some() && program.plan().replay.is_none() {
        if job.is_feedback_running() && !job.driver.store.primitives.is_followed() {
            let cause =
                "triangles can't be drawn as lines or points while the driver's transform feedback is active";
            return Err(DrawError::Unsupported { feature: Feature::TransformFeedback, cause });
        }
        let capturing =
            workspace.variants.get_or_link(job.driver, program, for_pass(job, Pass::Capture(0)))?;
        outlined.clone_from(&capturing.program.plan().replay);
    }
    let replay = program.plan().replay.as_ref().or(outlined.as_ref());
    let (geometry, assembly) = (replay.and_then(|replay| replay.geometry.as_ref()), check(job, replay)?);
    let feedback = Feedback::of(job, geometry.map_or(assembly.size(), |geometry| geometry.output_size))?;
    let (passes, rasterises) = (&mut Passes { workspace, targets }, !job.enabled(glow::RASTERIZER_DISCARD));
    let is_fed_apart = feedback.is_some_and(|feedback| feedback.is_by_points);
    let queries = [glow::PRIMITIVES_GENERATED, glow::TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN];
    if (replay.is_some() || is_fed_apart) && queries.into_iter().any(|it| job.counts(it)) {
        let cause = "the driver's query would count glfit's own passes; use `Shim::count_primitives`";
        return Err(DrawError::Unsupported { feature: Feature::Geometry, cause });
    }
    let _paused = feedback.filter(|_| is_fed_apart).map(Feedback::pause);
    // What the state has cached of feedback is the app's.
    let job = if is_fed_apart { Job { state: &Queried, ..job } } else { job };
    if geometry.is_none() && job.driver.store.primitives.is_followed() {
        count_and_feed_back(job, assembly, feedback, passes, scratch)?;
    }
    let Some(replay) = replay else {
        let is_done = is_fed_apart && !rasterises;
        return if is_done { Ok(()) } else { passes.rasterise(job, Pass::Whole, &mut |_, rest| rest()) };
    };
    job.uses(Polyfill::VertexReplay);
    let counts = geometry.is_some() && job.driver.store.primitives.counts.get().is_some();
    let feedback = feedback.filter(|_| geometry.is_some());
    if !(rasterises || counts || feedback.is_some()) || geometry.is_some_and(|geometry| geometry.slots() == 0)
    {
        return Ok(());
    }
    let Scratch { replay: scratch, indices } = scratch;
    let mut replayer = Replayer { job, replay, assembly, feedback, counts, rasterises, passes, scratch };
    for_each_command(job, indices, true, |command| replayer.draw(command))
}
