//! Gets a draw's commands to the driver: in one call where it has that call, otherwise one by one.

use super::command::{BatchScratch, Submitter};
use super::extent::Extent;
use super::flat_lines;
use super::job::Job;
use super::split::{self, IndexScratch, StreamBuffer};
use super::streams::Moved;
use crate::plan::Helper;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::draw_call::{Commands, Indirect};
use crate::runtime::gl::restore::Restore;
use crate::runtime::{Draw, DrawCommand, DrawError, Driver};
use crate::{Feature, Polyfill, Rung};
use glow::HasContext;

/// The memory and buffers that a context keeps from draw to draw.
#[derive(Default)]
pub(crate) struct Scratch {
    bytes: Vec<u8>,
    commands: Vec<DrawCommand>,
    command_buffer: StreamBuffer,
    indices: IndexScratch,
    streams: Vec<Moved>,
    batches: BatchScratch,
}

/// Refuses the numbers that GL's signed arguments can't hold.
#[inline]
pub(crate) fn check(draw: &Draw, command: &DrawCommand) -> Result<(), DrawError> {
    let first = if draw.indices.is_some() { 0 } else { command.first };
    if (first | command.count as usize | command.instances as usize) > i32::MAX as usize {
        return Err(DrawError::Invalid("a draw's first vertex and counts must be below 2^31"));
    }
    if draw.indices.is_none() && command.base_vertex != 0 {
        return Err(DrawError::Invalid("only an indexed draw can have a base vertex"));
    }
    Ok(())
}

/// Refuses what would be wrong on any context.
#[inline(always)]
pub(crate) fn validate(driver: &Driver, draw: &Draw) -> Result<(), DrawError> {
    match draw.commands {
        Commands::One => check(draw, &draw.command),
        _ if draw.command != DrawCommand::new(0..0) => {
            Err(DrawError::Invalid("each command of a multi-draw has its own instances and base vertex"))
        }
        Commands::Many(commands) => commands.iter().try_for_each(|command| check(draw, command)),
        Commands::Indirect(_) if draw.indices.is_some_and(|indices| indices.offset != 0) => {
            Err(DrawError::Invalid("an indirect draw can't have an index offset"))
        }
        Commands::Indirect(Indirect { offset, stride, .. })
            if !(offset | stride as usize).is_multiple_of(4) =>
        {
            Err(DrawError::Invalid("an indirect draw's offset and stride must be multiples of 4"))
        }
        Commands::Indirect(_) if driver.allowed.contains(Polyfill::CommandReadback) => Ok(()),
        Commands::Indirect(_) => driver.require(Feature::DrawIndirect),
    }
}

/// Whether the driver has a call that can say all of `command`.
#[inline]
fn has_call(driver: &Driver, command: &DrawCommand) -> bool {
    driver.takes_base_vertex(command)
        && (command.first_instance == 0 || driver.has(Feature::BaseInstance))
        && (!command.is_instanced() || driver.has_instanced_draws)
}

/// Makes the draw with one call, and returns true, if the driver has such a call.
///
/// Inlined into the app, where the kind of draw is mostly a constant, little of this is left.
#[inline(always)]
pub(crate) fn whole(driver: &Driver, draw: &Draw) -> bool {
    if driver.lacks_mode(draw.mode) {
        return false;
    }
    let fits_multi_draw = |command: &DrawCommand| {
        has_call(driver, command)
            && !command.is_instanced()
            && (command.base_vertex == 0 || driver.calls.has_multi_draw_base_vertex())
    };
    // Mesa draws nothing at all when the first command of a direct multi-draw is empty.
    let has_multi_draw = |commands: &[DrawCommand]| {
        driver.has(Feature::MultiDraw)
            && commands.first().is_none_or(|first| first.count != 0)
            && commands.iter().all(fits_multi_draw)
    };
    // SAFETY: a driver's context is current and has the call, and the caller of `Shim::draw` promises the rest.
    unsafe {
        match draw.commands {
            Commands::One if has_call(driver, &draw.command) => {
                driver.calls.draw(draw.mode, draw.indices, &draw.command)
            }
            Commands::Many(commands) if has_multi_draw(commands) => {
                driver.calls.multi_draw(draw.mode, draw.indices, commands);
            }
            Commands::Indirect(commands)
                if (commands.count == 1 || driver.has(Feature::MultiDrawIndirect))
                    && takes_indirect(driver, draw) =>
            {
                driver.calls.draw_indirect(draw.mode, draw.indices.map(|it| it.ty), commands);
            }
            _ => return false,
        }
    }
    true
}

/// Whether the driver honours every field of the draw's indirect commands. Without base-instance
/// draws, their last field is reserved.
fn takes_indirect(driver: &Driver, draw: &Draw) -> bool {
    driver.has(Feature::DrawIndirect) && (draw.no_first_instance || driver.has(Feature::BaseInstance))
}

/// Gives the helper uniforms the values of a plain draw.
pub(crate) fn reset_parameters(job: Job) {
    use Helper::*;
    for helper in [BaseVertex, BaseInstance, DrawId, VertexIdOffset, InstanceIdOffset, PrimitiveIdOffset] {
        job.set(helper, 0);
    }
}

/// Makes one piece of a draw, by calling what it is given once for each pass. It is told which pixels
/// the piece can cover, where that is known.
pub(crate) type Piece<'a> =
    dyn FnMut(Option<Extent>, &mut dyn FnMut() -> Result<(), DrawError>) -> Result<(), DrawError> + 'a;

/// The demand that a draw be made in pieces, within which no primitives overlap.
pub(crate) struct Split<'a> {
    /// The feature whose polyfill demands it.
    pub feature: Feature,
    /// The fewest triangles for which it pays to find out which overlap. Fewer are a piece each.
    pub batches_from: u64,
    pub piece: &'a mut Piece<'a>,
}

/// Makes any draw, with each instance repeated for `views` views. If it `separates_commands`, it avoids a direct
/// multi-draw where it can.
pub(crate) fn submit(
    job: Job,
    scratch: &mut Scratch,
    views: u32,
    separates_commands: bool,
    mut split: Option<Split>,
) -> Result<(), DrawError> {
    let (Job { driver, draw, .. }, program) = (job, job.vertex_program());
    let wants_first = job.supplies_first_vertex() && draw.mode != glow::POINTS;
    let is_native = driver.has(Feature::ProvokingVertex);
    let rotates =
        wants_first && !is_native && (!flat_lines::is_line(draw.mode) || job.has(Helper::OverridesFlat));
    let _provoking = (wants_first && is_native).then(|| {
        let convention = job.integer(glow::PROVOKING_VERTEX);
        // SAFETY: a job's context is current, and it has the call.
        let set = move |convention| unsafe { driver.calls.provoking_vertex(convention) };
        set(glow::FIRST_VERTEX_CONVENTION);
        Restore(move || set(convention))
    });

    if program.plan().polyfills(Feature::DrawParameters) {
        job.uses(Polyfill::DrawUniforms);
    }
    let has = |helper| job.has(helper);
    let loops = program.plan().polyfills(Feature::InstanceId);
    let reshapes = loops || rotates || split.is_some() || views != 1 || driver.lacks_mode(draw.mode);
    let reads_commands = reshapes || has(Helper::BaseVertex) || has(Helper::BaseInstance);
    let has_draw_id = program.plan().rung(Feature::DrawParameters).is_some_and(Rung::is_native);
    let can_separate =
        || if has_draw_id { suits_indirect_buffer(job) } else { driver.allowed.contains(Polyfill::DrawLoop) };
    let avoids_multi_draw =
        separates_commands && matches!(draw.commands, Commands::Many(_)) && can_separate();
    if !reads_commands && !has(Helper::DrawId) && !avoids_multi_draw {
        reset_parameters(job);
        if whole(driver, draw) {
            return Ok(());
        }
    }

    let Scratch { bytes, commands, command_buffer, indices, streams, batches } = scratch;
    let commands = match draw.commands {
        Commands::One => std::slice::from_ref(&draw.command),
        Commands::Many(commands) => commands,
        Commands::Indirect(indirect) if !reads_commands && takes_indirect(driver, draw) => {
            return indirect_loop(job, indirect);
        }
        Commands::Indirect(indirect) => {
            split::read_commands(job, indirect, bytes, commands)?;
            commands.iter().try_for_each(|command| check(draw, command))?;
            commands
        }
    };
    if commands.len() > 1 {
        if has_draw_id {
            return through_indirect_buffer(job, commands, bytes, command_buffer);
        }
        job.take(Polyfill::DrawLoop, Feature::MultiDraw)?;
    }
    if !reshapes && commands.iter().all(|command| has_call(driver, command)) {
        uniform_loop(job, commands);
        return Ok(());
    }
    let mut submitter = Submitter::new(job, rotates, views, streams, indices, batches);
    let mut commands = commands.iter().zip(0..);
    commands.try_for_each(|(command, number)| submitter.submit(number, command, split.as_mut()))
}

/// One call for each command, where only the helper uniforms change between them.
fn uniform_loop(job: Job, commands: &[DrawCommand]) {
    reset_parameters(job);
    for (command, number) in commands.iter().zip(0..) {
        job.set(Helper::DrawId, number);
        job.set(Helper::BaseVertex, job.base_vertex(command));
        job.set(Helper::BaseInstance, command.first_instance as i32);
        // SAFETY: a job's context is current, and it has the call.
        unsafe { job.driver.calls.draw(job.draw.mode, job.draw.indices, command) };
    }
}

/// One indirect call for each command, none of which is read back.
fn indirect_loop(job: Job, indirect: Indirect) -> Result<(), DrawError> {
    let draw = job.draw;
    let stride =
        if indirect.stride == 0 { split::command_size(draw.indices) } else { indirect.stride as usize };
    if indirect.count > 1 {
        job.take(Polyfill::DrawLoop, Feature::MultiDraw)?;
    }
    reset_parameters(job);
    for number in 0..indirect.count {
        job.set(Helper::DrawId, number as i32);
        let one = Indirect { offset: indirect.offset + number as usize * stride, count: 1, stride: 0 };
        // SAFETY: a job's context is current, and `validate` saw that it has indirect draws.
        unsafe { job.driver.calls.draw_indirect(draw.mode, draw.indices.map(|it| it.ty), one) };
    }
    Ok(())
}

/// Whether an indirect command can name the draw's indices.
fn suits_indirect_buffer(job: Job) -> bool {
    job.draw.indices.is_none_or(|indices| {
        indices.offset.is_multiple_of(indices.ty.size())
            && job.buffer(glow::ELEMENT_ARRAY_BUFFER_BINDING).is_some()
    })
}

/// A loop would leave the driver's own `gl_DrawID` at 0, and the only multi-draw that takes
/// instances is the indirect one. `Caps` has native draw parameters only together with it.
fn through_indirect_buffer(
    job: Job,
    commands: &[DrawCommand],
    bytes: &mut Vec<u8>,
    buffer: &mut StreamBuffer,
) -> Result<(), DrawError> {
    let draw = job.draw;
    if !suits_indirect_buffer(job) {
        return Err(DrawError::Invalid("an instanced multi-draw needs aligned indices in an element buffer"));
    }
    let bound = job.buffer(glow::DRAW_INDIRECT_BUFFER_BINDING);
    split::write_commands(draw.indices, commands, bytes);
    buffer.upload(job, glow::DRAW_INDIRECT_BUFFER, bytes)?;
    let indirect = Indirect { offset: 0, count: commands.len() as u32, stride: 0 };
    // SAFETY: a job's context is current, and the buffer holds that many commands.
    unsafe {
        job.driver.calls.draw_indirect(draw.mode, draw.indices.map(|it| it.ty), indirect);
        job.gl().bind_buffer(glow::DRAW_INDIRECT_BUFFER, bound);
    }
    Ok(())
}
