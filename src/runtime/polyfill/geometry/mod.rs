//! Draws that take passes of glfit's: of a program that has a geometry or tessellation shader which the driver lacks, or
//! reads `gl_PrimitiveID`, and of any program while glfit counts primitives or sees to transform feedback.
//!
//! [`assembly`], [`capture`], [`recorder`] and [`sheet`] serve any stage that follows the vertex shader. [`tessellation`] turns
//! patches into draws of points, lines or triangles, which then go the way of any other.

mod assembly;
mod capture;
mod feedback;
pub mod layers;
mod patterns;
pub mod queries;
mod recorder;
mod replay;
pub(super) mod sheet;
mod tessellation;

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
use feedback::{Feedback, list_mode};
use replay::Replayer;
use tessellation::Patches;

type Outcome = Result<(), DrawError>;

/// What these draws keep in a context.
#[derive(Default)]
pub(crate) struct Scratch {
    replay: replay::Scratch,
    indices: IndexScratch,
    tessellation: tessellation::Scratch,
}

/// The other polyfills, within which each pass is made.
struct Passes<'a> {
    workspace: &'a mut Workspace,
    targets: &'a Targets,
    /// What the vertex shader reads, if it stands in for an evaluation shader.
    patches: Option<Patches<'a>>,
}

impl Passes<'_> {
    fn run(&mut self, job: Job, pass: Pass, work: &mut dyn FnMut(Job) -> Outcome) -> Outcome {
        self.workspace.run_pass(job, pass, &mut |job| {
            let _patches = self.patches.as_mut().map(|patches| patches.bind(job)).transpose()?;
            work(job)
        })
    }

    fn rasterise(&mut self, job: Job, pass: Pass, around: Around) -> Outcome {
        self.workspace.rasterise(job, self.targets, pass, &mut |job, rest| {
            let _patches = self.patches.as_mut().map(|patches| patches.bind(job)).transpose()?;
            around(job, rest)
        })
    }
}

/// Whether the job's draw is one for [`draw`]. A driver with geometry shaders counts and captures any other program's.
pub(crate) fn is_needed(job: Job) -> bool {
    job.vertex_program().plan().has_passes()
        || job.reshaping().is_some()
        || job.driver.store.primitives.is_followed() && !job.driver.has(Feature::Geometry)
}

/// Refuses what GL refuses, and what the passes would get wrong. Gives the primitives that follow any tessellation.
fn check(job: Job, replay: Option<&Replay>) -> Result<Assembly, DrawError> {
    let geometry = replay.and_then(|replay| replay.geometry.as_ref());
    let feature =
        if geometry.is_none() && replay.is_some() { Feature::PrimitiveId } else { Feature::Geometry };
    let refuse = |cause| Err(DrawError::Unsupported { feature, cause });
    let tessellation = job.vertex_program().plan().tessellation.as_ref();
    let mode = tessellation.map_or(job.draw.mode, |it| list_mode(it.layout.output_size()));
    let size = assembly::shape_of(mode).map(|(size, _)| size);
    if tessellation.is_some() && job.draw.mode != glow::PATCHES {
        return Err(DrawError::Invalid("a program with tessellation shaders draws only `GL_PATCHES`"));
    } else if geometry.is_some_and(|geometry| Some(geometry.input_size) != size) {
        return Err(DrawError::Invalid(match tessellation {
            Some(_) => "the evaluation shader doesn't give the geometry shader's input primitive",
            None => "the draw's mode doesn't give the geometry shader's input primitive",
        }));
    } else if size.is_none() || job.makes_primitives() && tessellation.is_none() {
        return refuse("quads, polygons and patches can't be counted or numbered");
    }
    Ok(Assembly {
        mode,
        has_adjacent: geometry.is_some(),
        first_provokes: job.first_provokes(),
        patch_vertices: 0,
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
    (replay, indices): (&mut replay::Scratch, &mut IndexScratch),
) -> Outcome {
    let paused = feedback.filter(|it| it.is_by_points);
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
    let _uncounted = queries::interrupt(job.driver);
    let (program, mut outlined) = (job.vertex_program(), None);
    if job.reshaping().is_some() && program.plan().replay.is_none() {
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
    let is_fed_apart = feedback.is_some_and(|feedback| feedback.is_by_points);
    let has_passes = replay.is_some() || program.plan().has_passes();
    if (has_passes || is_fed_apart) && queries::TARGETS.into_iter().any(|it| job.counts(it)) {
        let cause = "the driver's query would count glfit's own passes; use `Shim::count_primitives`";
        return Err(DrawError::Unsupported { feature: lacking(job), cause });
    }
    let _paused = feedback.filter(|_| is_fed_apart).map(Feedback::pause);
    // What the state has cached of feedback is the app's.
    let job = if is_fed_apart { Job { state: &Queried, ..job } } else { job };
    let Scratch { replay: own, indices, tessellation: scratch } = scratch;
    let mut rest = |job: Job, passes: &mut Passes| {
        draw_primitives(job, replay, assembly, feedback, passes, (own, indices))
    };
    let passes = &mut Passes { workspace, targets, patches: None };
    match &program.plan().tessellation {
        // Without a geometry shader, the app's feedback takes the vertices as they come.
        Some(plan) => tessellation::draw(
            job,
            plan,
            feedback.is_some() && geometry.is_none(),
            passes,
            scratch,
            &mut rest,
        ),
        None => rest(job, passes),
    }
}

/// The feature whose polyfill a draw's refusal is blamed on.
fn lacking(job: Job) -> Feature {
    if job.vertex_program().plan().tessellation.is_some() { Feature::Tessellation } else { Feature::Geometry }
}

/// Takes points, lines or triangles through all that follows the vertex shader. Any feedback by points is paused.
fn draw_primitives(
    job: Job,
    replay: Option<&Replay>,
    assembly: Assembly,
    feedback: Option<Feedback>,
    passes: &mut Passes,
    (scratch, indices): (&mut replay::Scratch, &mut IndexScratch),
) -> Outcome {
    let (geometry, state) =
        (replay.and_then(|replay| replay.geometry.as_ref()), &job.driver.store.primitives);
    let pass = if passes.patches.is_some() { Pass::Rasterise { is_listed: false } } else { Pass::Whole };
    if job.makes_primitives() {
        return queries::by_driver(job.driver, || passes.rasterise(job, pass, &mut |_, rest| rest()));
    } else if geometry.is_none() && state.is_followed() {
        count_and_feed_back(job, assembly, feedback, passes, (scratch, indices))?;
    }
    let rasterises = !job.enabled(glow::RASTERIZER_DISCARD);
    let Some(replay) = replay else {
        let is_done = feedback.is_some_and(|feedback| feedback.is_by_points) && !rasterises;
        return if is_done { Ok(()) } else { passes.rasterise(job, pass, &mut |_, rest| rest()) };
    };
    job.uses(Polyfill::VertexReplay);
    let counts = geometry.is_some() && state.counts.get().is_some();
    let feedback = feedback.filter(|_| geometry.is_some());
    if !(rasterises || counts || feedback.is_some()) || geometry.is_some_and(|geometry| geometry.slots() == 0)
    {
        return Ok(());
    }
    let mut replayer = Replayer { job, replay, assembly, feedback, counts, rasterises, passes, scratch };
    for_each_command(job, indices, true, |command| replayer.draw(command))
}
