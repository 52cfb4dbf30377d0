//! Captures a command's vertices to the sheet, piece by piece, for a stage that follows the vertex shader.

use super::assembly::{Assembly, Piece, Vertices};
use super::capture::{self, Command, Points};
use super::sheet::{self, Sheet, TEXEL_BYTES};
use super::{Outcome, Passes};
use crate::plan::{Helper, Pass, Replay, ReplayValue, SHEET_WIDTH, TEXELS_PER_PASS, planes};
use crate::runtime::DrawError;
use crate::runtime::draw::job::Job;
use crate::runtime::draw::streams::{Moved, Streams};
use std::ops::Range;

#[derive(Clone, Copy)]
pub(super) struct Recorder<'a> {
    pub job: Job<'a>,
    pub replay: &'a Replay,
    pub assembly: Assembly,
    /// The pass that captures each plane.
    pub pass: fn(u32) -> Pass,
    /// The vertices or texels that the later stage makes of a primitive. A piece gives no more than the sheet has texels.
    pub weight: u32,
    /// The words of the sheet that the later stage writes for a primitive.
    pub spare_words: u32,
    /// Whether that stage needs the list of each primitive's records, even where they follow from the stride.
    pub is_listed: bool,
}

/// A piece, for some instances.
pub(super) struct Batch<'a> {
    pub piece: &'a Piece,
    pub instances: u32,
    pub assembly: Assembly,
    /// The words at which the sheet has the piece's list, and that of the vertices for feedback.
    list_start: u32,
    pub feedback_start: u32,
}

impl Batch<'_> {
    pub fn primitives(&self) -> u32 {
        self.piece.primitives.len() as u32 * self.instances
    }

    pub fn tell(&self, job: Job) {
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

impl Recorder<'_> {
    pub fn capacity(self) -> u32 {
        sheet::capacity(self.job.driver, self.replay.has_buffer_texture)
    }

    /// Shows `visit` each piece of `command`, with some of its instances, in the order in which they are drawn.
    pub fn for_each_piece(
        self,
        command: Command,
        mut visit: impl FnMut(&Piece, Range<u32>) -> Outcome,
    ) -> Outcome {
        let (assembly, instances) = (self.assembly, command.numbers.instances);
        let (size, total) = (assembly.size(), command.vertices.count(assembly));
        if total == 0 || instances == 0 {
            return Ok(());
        }
        // The records have half of the sheet, less a row for rounding up, and each of the two lists a quarter.
        let room = (self.capacity() / 2 - SHEET_WIDTH) / self.replay.record_texels.max(1);
        let most = (room / size).min(self.capacity() / self.weight.max(size)).max(1);
        let stride =
            assembly.stride().filter(|_| matches!(command.vertices, Vertices::Counted(_)) && !self.is_listed);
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
                visit(&piece, done..instances.min(done + together))?;
            }
            done += together;
        }
        Ok(())
    }

    /// How many of a command's `instances` go in one call, where there is room for so many.
    fn instances_together(self, room: u32, instances: u32) -> u32 {
        let can_start_anywhere = || Streams::new(self.job, &mut Vec::new()).have_single_steps();
        if capture::has_instances(self.job) && (instances <= room || can_start_anywhere()) { room } else { 1 }
    }

    /// Starts `sheet` afresh with the records of a piece, and its list.
    pub fn record<'p>(
        self,
        passes: &mut Passes,
        sheet: &mut Sheet,
        arrays: &mut Vec<Moved>,
        command: Command,
        piece: &'p Piece,
        instances: Range<u32>,
    ) -> Result<Batch<'p>, DrawError> {
        let job = self.job;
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
        sheet.renew(job, (feedback_start + batch.primitives() * self.spare_words).div_ceil(4))?;
        if !piece.list.is_empty() {
            sheet.buffer.write(job, list_start, &piece.list)?;
        }
        for (plane, width) in (0..).zip(planes(self.replay.record_texels)) {
            let start = plane * TEXELS_PER_PASS * records * TEXEL_BYTES;
            passes.run(job, (self.pass)(plane), &mut |job| {
                let mut points = Points::new(job, command, arrays);
                points.select(instances.clone())?;
                sheet
                    .buffer
                    .capture(job, start..start + width * records * TEXEL_BYTES, || points.draw_piece(piece))
            })?;
        }
        Ok(batch)
    }
}
