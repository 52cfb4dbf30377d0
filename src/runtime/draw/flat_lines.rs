//! Gives lines the flat values of their first vertices, on a context where only the last can provoke.
//!
//! Reversing a line would move the end pixel that it leaves out (OpenGL ES 3.2, section 13.6.1). So the values are
//! captured and read back, which waits for the GPU. If each line has the same at both ends, as it does when they
//! belong to an instance, the draw is made whole. Otherwise each run of lines is told its values in uniforms.

use super::command::Call;
use super::job::Job;
use super::positions::{POSITION_BYTES, Positions};
use super::primitives;
use super::submit::Split;
use crate::Feature;
use crate::plan::Helper;
use crate::runtime::gl::restore::Restore;
use crate::runtime::{DrawCommand, DrawError};

/// The most that is read back for one command.
const MOST_BYTES: u64 = 1 << 28;

pub(super) fn is_line(mode: u32) -> bool {
    primitives::list_of(mode).is_some_and(|(list, _)| list == glow::LINES)
}

/// Whether the draw is of such lines.
pub(crate) fn are_drawn(job: Job) -> bool {
    job.supplies_first_vertex() && job.vertex_program().plan().has_flat_outputs && is_line(job.draw.mode)
}

/// Whether it is, for a variant that has flat outputs where its program has none.
pub(crate) fn would_be_drawn(job: Job) -> bool {
    job.driver.store.supplied.get().provokes_first && job.reshaping().is_none() && is_line(job.draw.mode)
}

/// One command, whose indices have been rewritten as a list.
pub(super) struct FlatLines<'a> {
    pub job: Job<'a>,
    pub call: Call,
    pub instances: u32,
    pub list: &'a [u32],
}

fn refusal(cause: &'static str) -> DrawError {
    DrawError::Unsupported { feature: Feature::ProvokingVertex, cause }
}

impl FlatLines<'_> {
    /// `start_at` makes the next call's first instance the one that it is given.
    pub fn draw(
        self,
        positions: &mut Positions,
        mut split: Option<&mut Split>,
        mut start_at: impl FnMut(u32) -> Result<(), DrawError>,
    ) -> Result<(), DrawError> {
        let Self { job, mut call, instances, list } = self;
        let Some((least, most)) = list.iter().min().zip(list.iter().max()).filter(|_| instances > 0) else {
            return Ok(());
        };
        let helpers = job.vertex_program().plan().helpers.iter();
        let size = 4 * helpers.filter(|helper| matches!(helper.holds, Helper::FlatWord(_))).count();
        let count = (most - least) as usize + 1;
        let first = i64::from(*least) + i64::from(call.command.base_vertex);
        if !job.driver.can_pause_feedback() || !job.driver.has(Feature::InstanceId) {
            return Err(refusal(
                "lines need transform feedback objects, unless they use `@interpolate(flat, either)`",
            ));
        } else if job.counts(glow::PRIMITIVES_GENERATED)
            || job.counts(glow::TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN)
        {
            return Err(refusal(
                "the lines' flat values must be captured, and an active query would count that",
            ));
        } else if (count as u64 * u64::from(instances)).saturating_mul((size + POSITION_BYTES) as u64)
            > MOST_BYTES
            || !(0..=i64::from(i32::MAX) - count as i64).contains(&first)
        {
            return Err(refusal(
                "the lines' flat values take more than 256 MiB; use `@interpolate(flat, either)`",
            ));
        }
        let points = DrawCommand {
            first: first as usize,
            count: count as u32,
            base_vertex: 0,
            instances,
            ..call.command
        };
        let captured = positions.capture(job, &points, size)?;
        let captured = captured.ok_or(refusal("the lines' flat values can't be read back"))?;
        let values = |instance: u32, index: u32| {
            let vertex = instance as usize * count + (index - least) as usize;
            &captured[vertex * (size + POSITION_BYTES)..][..size]
        };
        let lines = list.as_chunks::<2>().0;
        let agree =
            |instance| lines.iter().all(|[from, to]| values(instance, *from) == values(instance, *to));
        if split.is_none() && (0..instances).all(agree) {
            call.command.instances = instances;
            return call.make(job);
        }

        job.set(Helper::OverridesFlat, 1.0);
        let _flag = Restore(|| job.set(Helper::OverridesFlat, 0.0));
        call.command.instances = 1;
        let is_split = split.is_some();
        for instance in 0..instances {
            start_at(instance)?;
            let mut lines_done = 0;
            for run in lines.chunk_by(|a, b| !is_split && values(instance, a[0]) == values(instance, b[0])) {
                for (word, bits) in (0..).zip(values(instance, run[0][0]).as_chunks().0) {
                    job.set(Helper::FlatWord(word), i32::from_ne_bytes(*bits));
                }
                job.set(Helper::PrimitiveIdOffset, lines_done as i32);
                let draw = &mut || call.part(2 * lines_done, 2 * run.len() as u32).make(job);
                match &mut split {
                    Some(split) => (split.piece)(None, draw)?,
                    None => draw()?,
                }
                lines_done += run.len() as u32;
            }
        }
        Ok(())
    }
}
