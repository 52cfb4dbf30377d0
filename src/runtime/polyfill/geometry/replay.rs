//! Takes one command through its passes, piece by piece: capturing, counting, the app's feedback, and rasterising.

use super::assembly::{Assembly, Piece};
use super::capture::{Command, draw_arrays};
use super::feedback::{Feedback, list_mode};
use super::patterns::{Pattern, Patterns};
use super::recorder::{Batch, Recorder};
use super::sheet::{CaptureBuffer, Sheet};
use super::{Outcome, Passes};
use crate::plan::{Geometry, Pass, Replay};
use crate::runtime::draw::job::Job;
use crate::runtime::draw::split::Restart;
use crate::runtime::draw::streams::Moved;
use crate::runtime::{Draw, DrawError, IndexType, Queried};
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

impl<'a> Replayer<'a, '_> {
    fn recorder(&self) -> Recorder<'a> {
        let Self { job, replay, assembly, .. } = *self;
        let geometry = replay.geometry.as_ref();
        let corners = |it: &Geometry| it.slots() * it.output_size;
        Recorder {
            job,
            replay,
            assembly,
            pass: Pass::Capture,
            weight: geometry.map_or(assembly.size(), |it| it.invocations * corners(it).max(it.most_emitted)),
            spare_words: geometry
                .filter(|_| self.feedback.is_some())
                .map_or(0, |it| it.invocations * corners(it)),
            is_listed: self.counts || self.feedback.is_some(),
        }
    }

    pub fn draw(&mut self, command: Command) -> Outcome {
        self.recorder().for_each_piece(command, |piece, instances| self.draw_piece(command, piece, instances))
    }

    fn draw_piece(&mut self, command: Command, piece: &Piece, instances: Range<u32>) -> Outcome {
        let (job, recorder, Scratch { sheet, arrays, .. }) = (self.job, self.recorder(), &mut *self.scratch);
        let batch = recorder.record(self.passes, sheet, arrays, command, piece, instances)?;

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
        #[cfg(webgl)]
        let _integers = self.scratch.patterns.feed_integers(job)?;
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
        let mut draw = match (&self.replay.geometry, job.reshaping()) {
            (geometry, Some([size, each])) => {
                let triangles = primitives * geometry.as_ref().map_or(1, |it| it.invocations * it.slots());
                Draw::arrays(list_mode(size), 0..triangles * each)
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
                    let most = self.recorder().capacity() / pattern.numbers.len() as u32;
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
