//! Takes one command through its passes, piece by piece: capturing, counting, the app's feedback, and rasterising.

use super::assembly::{Assembly, Piece, Vertices};
use super::capture::{self, Command, Points};
use super::feedback::{Feedback, list_mode};
use super::patterns::{Pattern, Patterns};
use super::sheet::{self, CaptureBuffer, Sheet, TEXEL_BYTES};
use super::{Outcome, Passes};
use crate::plan::{Geometry, Helper, Pass, Replay, ReplayValue, TEXELS_PER_PASS};
use crate::runtime::draw::job::Job;
use crate::runtime::draw::split::Restart;
use crate::runtime::draw::streams::{Moved, Streams};
use crate::runtime::draw::submit;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::{Draw, DrawCommand, DrawError, IndexType, Queried};
use std::ops::Range;

/// The objects and memory that replaying keeps from draw to draw.
#[derive(Default)]
pub(super) struct Scratch {
    sheet: Sheet,
    counts: CaptureBuffer,
    patterns: Patterns,
    pub arrays: Vec<Moved>,
}

/// One draw's replay.
pub(super) struct Replayer<'a, 'w> {
    pub job: Job<'a>,
    pub replay: &'a Replay,
    pub assembly: Assembly,
    /// It is paused.
    pub feedback: Option<Feedback<'a>>,
    /// Whether the geometry shader's primitives must be counted.
    pub counts: bool,
    pub rasterises: bool,
    pub passes: &'a mut Passes<'w>,
    pub scratch: &'a mut Scratch,
}

/// A piece, for some instances.
struct Batch<'a> {
    piece: &'a Piece,
    instances: u32,
    assembly: Assembly,
    /// The words at which the sheet has the piece's list, and that of the vertices for feedback.
    list_start: u32,
    feedback_start: u32,
}

impl Batch<'_> {
    fn primitives(&self) -> u32 {
        self.piece.primitives.len() as u32 * self.instances
    }

    fn tell(&self, job: Job) {
        let Self { piece, assembly, .. } = *self;
        let values = [
            (ReplayValue::Records, piece.records() * self.instances),
            (ReplayValue::InstanceRecords, piece.records()),
            (ReplayValue::InstancePrimitives, piece.primitives.len() as u32),
            (ReplayValue::FirstPrimitive, piece.primitives.start),
            (ReplayValue::Stride, assembly.stride().unwrap_or(0)),
            (ReplayValue::ListStart, self.list_start),
            (ReplayValue::FeedbackStart, self.feedback_start),
            (ReplayValue::Corners, assembly.size()),
            (ReplayValue::FirstProvokes, assembly.first_provokes.into()),
        ];
        values.into_iter().for_each(|(name, value)| job.set(Helper::Replay(name), value as i32));
    }
}

impl Replayer<'_, '_> {
    /// The most vertices that are drawn for an input primitive.
    fn vertices_each(&self) -> u32 {
        let of = |it: &Geometry| it.invocations * (it.slots() * it.output_size).max(it.most_emitted);
        self.replay.geometry.as_ref().map_or(self.assembly.size(), of).max(1)
    }

    fn capacity(&self) -> u32 {
        sheet::capacity(self.job.driver, self.replay.has_buffer_texture)
    }

    pub fn draw(&mut self, command: Command) -> Outcome {
        let (assembly, instances) = (self.assembly, command.numbers.instances);
        let (size, total) = (assembly.size(), command.vertices.count(assembly));
        if total == 0 || instances == 0 {
            return Ok(());
        }
        // The records have half of the sheet, less a row for rounding up, and each of the two lists a quarter.
        let room = (self.capacity() / 2 - crate::plan::SHEET_WIDTH) / self.replay.record_texels.max(1);
        let most = (room / size).min(self.capacity() / self.vertices_each().max(size)).max(1);
        let has_lists = self.counts || self.feedback.is_some();
        let stride =
            assembly.stride().filter(|_| matches!(command.vertices, Vertices::Counted(_)) && !has_lists);
        let (mut piece, mut done) = (Piece::default(), 0);
        while done < instances {
            let (mut vertices, mut together) = (command.vertices.assembled(assembly), 1);
            for first in (0..total).step_by(most as usize) {
                let primitives = first..total.min(first + most);
                let count = primitives.len() * size as usize;
                match stride {
                    _ if done > 0 && total <= most => {}
                    Some(stride) => piece.stride_over(primitives, size, stride),
                    None => piece.gather(primitives, vertices.by_ref().take(count), room),
                }
                if total <= most && instances > 1 && piece.captured.len() == 1 {
                    together = self.instances_together((most / total).min(room / piece.records()), instances);
                }
                self.draw_piece(command, &piece, done..instances.min(done + together))?;
            }
            done += together;
        }
        Ok(())
    }

    /// How many of a command's `instances` go in one call, where there is room for so many.
    fn instances_together(&mut self, room: u32, instances: u32) -> u32 {
        let mut can_start_anywhere = || Streams::new(self.job, &mut self.scratch.arrays).have_single_steps();
        if capture::has_instances(self.job) && (instances <= room || can_start_anywhere()) { room } else { 1 }
    }

    fn draw_piece(&mut self, command: Command, piece: &Piece, instances: Range<u32>) -> Outcome {
        let (job, Scratch { sheet, arrays, .. }) = (self.job, &mut *self.scratch);
        let records = piece.records() * instances.len() as u32;
        let list_start = 4 * records * self.replay.record_texels;
        let feedback_start = list_start + piece.list.len() as u32;
        let batch = Batch {
            piece,
            instances: instances.len() as u32,
            assembly: self.assembly,
            list_start,
            feedback_start,
        };
        let each = self.replay.geometry.as_ref().map_or(0, |it| it.invocations * it.slots() * it.output_size);
        let fed_back = if self.feedback.is_some() { batch.primitives() * each } else { 0 };
        sheet.renew(job, (feedback_start + fed_back).div_ceil(4))?;
        if !piece.list.is_empty() {
            sheet.buffer.write(job, list_start, &piece.list)?;
        }
        for (plane, width) in (0..).zip(self.replay.planes()) {
            let start = plane * TEXELS_PER_PASS * records * TEXEL_BYTES;
            self.passes.run(job, Pass::Capture(plane), &mut |job| {
                let mut points = Points::new(job, command, arrays);
                points.select(instances.clone())?;
                sheet
                    .buffer
                    .capture(job, start..start + width * records * TEXEL_BYTES, || points.draw_piece(piece))
            })?;
        }

        // From here on the vertex array isn't the app's, so the driver is asked about the state.
        let _array = self.scratch.patterns.bind_array(job.driver)?;
        let job = Job { state: &Queried, ..job };
        if let Some(geometry) =
            self.replay.geometry.as_ref().filter(|_| self.counts || self.feedback.is_some())
        {
            self.count_and_feed_back(job, geometry, &batch)?;
        }
        if self.rasterises { self.rasterise(job, &batch) } else { Ok(()) }
    }

    /// The corners of the batch's slots that have primitives. Unless the shader's strips are known, this waits for the GPU.
    fn emitted(&mut self, job: Job, geometry: &Geometry, batch: &Batch) -> Result<Vec<u32>, DrawError> {
        let (invocations, size) = (batch.primitives() * geometry.invocations, geometry.output_size);
        if let Some(pattern) = Pattern::of_slots(geometry) {
            return Ok(pattern.repeated(invocations).collect());
        }
        let (slots, Scratch { sheet, counts, .. }) = (invocations * geometry.slots(), &mut *self.scratch);
        // Under conditional rendering the pass may be dropped, as the app's draw would be.
        counts.renew(job, 4 * slots, glow::STREAM_READ)?;
        counts.write(job, 0, &vec![0; slots as usize])?;
        self.passes.run(job, Pass::Count, &mut |job| {
            let _sheet = sheet.bind(job)?;
            batch.tell(job);
            counts.capture(job, 0..4 * slots, || draw_arrays(job, glow::POINTS, slots))
        })?;
        let mut bytes = vec![0; 4 * slots as usize];
        counts.read(job, &mut bytes)?;
        let filled = (0..).zip(bytes.as_chunks::<4>().0).filter(|(_, word)| **word != [0; 4]);
        Ok(filled.flat_map(|(slot, _)| slot * size..(slot + 1) * size).collect())
    }

    fn count_and_feed_back(&mut self, job: Job, geometry: &Geometry, batch: &Batch) -> Outcome {
        let (mut corners, size) = (self.emitted(job, geometry, batch)?, geometry.output_size as usize);
        let generated = (corners.len() / size) as u64;
        job.driver.store.primitives.count(|counts| counts.generated += generated);
        let Some(feedback) = self.feedback else { return Ok(()) };
        corners.truncate(feedback.take_room(generated) as usize * size);
        if corners.is_empty() {
            return Ok(());
        }
        let sheet = &mut self.scratch.sheet;
        sheet.buffer.write(job, batch.feedback_start, &corners)?;
        sheet.is_current = false;
        self.passes.run(job, Pass::Whole, &mut |job| {
            let _sheet = sheet.bind(job)?;
            batch.tell(job);
            feedback.resumed(job, || {
                draw_arrays(job, glow::POINTS, corners.len() as u32);
                Ok(())
            })
        })
    }

    fn rasterise(&mut self, job: Job, batch: &Batch) -> Outcome {
        let (primitives, mut _restart) = (batch.primitives(), None);
        let mut draw = match (&self.replay.geometry, job.outlines()) {
            (geometry, Some(each)) => {
                let triangles = primitives * geometry.as_ref().map_or(1, |it| it.invocations * it.slots());
                Draw::arrays(list_mode(each / 3), 0..triangles * each)
            }
            (None, _) => {
                Draw::arrays(list_mode(batch.assembly.size()), 0..primitives * batch.assembly.size())
            }
            (Some(geometry), _) => {
                let pattern = Pattern::rasterised(geometry, batch.assembly.first_provokes);
                let (mode, invocations) =
                    (list_mode(geometry.output_size), primitives * geometry.invocations);
                let vertices = 0..invocations * pattern.numbers.len() as u32;
                if vertices.is_empty() {
                    return Ok(());
                } else if pattern.is_consecutive() {
                    Draw::arrays(mode, vertices)
                } else {
                    let most = self.capacity() / pattern.numbers.len() as u32;
                    self.scratch.patterns.bind_indices(job, &pattern, invocations, most)?;
                    _restart = matches!(Restart::read(job), Restart::At(_))
                        .then(|| job.disable(glow::PRIMITIVE_RESTART));
                    Draw::indexed(mode, IndexType::U32, vertices)
                }
            }
        };
        draw.no_overlap = job.draw.no_overlap;
        let (sheet, pass) =
            (&mut self.scratch.sheet, Pass::Rasterise { is_listed: !batch.piece.list.is_empty() });
        self.passes.rasterise(Job { draw: &draw, ..job }, pass, &mut |job, rest| {
            let _sheet = sheet.bind(job)?;
            batch.tell(job);
            rest()
        })
    }
}

fn draw_arrays(job: Job, mode: u32, count: u32) {
    submit::reset_parameters(job);
    // SAFETY: a job's context is current, and the bound vertex array has no attributes.
    unsafe { job.driver.calls.draw(mode, None, &DrawCommand::new(0..count)) };
}
