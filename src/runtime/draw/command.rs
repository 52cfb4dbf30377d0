//! Submits direct commands, with whatever the driver's calls can't say put into attribute pointers,
//! indices and helper uniforms.

use super::flat_lines::{self, FlatLines};
use super::job::Job;
use super::overlap::{Batch, Sorter};
use super::positions::{Positions, Projection};
use super::primitives::{self, Conventions, Provoking, RESTART};
use super::split::{IndexScratch, Restart, Rewriter};
use super::streams::{Moved, Shift, Streams};
use super::submit::Split;
use crate::plan::Helper;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::draw_call::Indices;
use crate::runtime::{DrawCommand, DrawError};
use crate::{Feature, Polyfill, Rung};

/// The arguments of one draw call.
#[derive(Clone, Copy)]
pub(super) struct Call {
    mode: u32,
    indices: Option<Indices>,
    pub command: DrawCommand,
}

impl Call {
    /// The same with only these of its vertices.
    pub fn part(self, start: u32, count: u32) -> Self {
        Self {
            command: DrawCommand { first: self.command.first + start as usize, count, ..self.command },
            ..self
        }
    }

    pub fn make(&self, job: Job) -> Result<(), DrawError> {
        // SAFETY: a job's context is current. The call has only what the driver's calls can say, and reads
        // only vertices that the app's draw does.
        unsafe { job.driver.calls.draw(self.mode, self.indices, &self.command) };
        Ok(())
    }
}

/// What a context keeps for finding out which triangles overlap.
#[derive(Default)]
pub(crate) struct BatchScratch {
    pub positions: Positions,
    sorter: Sorter,
}

/// Submits the commands of one draw. The app's vertex state is put back on drop.
pub(crate) struct Submitter<'a> {
    job: Job<'a>,
    /// Whether primitives must be rotated to provoke from their first vertex.
    rotates: bool,
    views: u32,
    streams: Streams<'a>,
    rewriter: Rewriter<'a>,
    batches: &'a mut BatchScratch,
}

impl<'a> Submitter<'a> {
    pub fn new(
        job: Job<'a>,
        rotates: bool,
        views: u32,
        streams: &'a mut Vec<Moved>,
        indices: &'a mut IndexScratch,
        batches: &'a mut BatchScratch,
    ) -> Self {
        let mut streams = Streams::new(job, streams);
        streams.repeat_instances(views);
        Self { job, rotates, views, streams, rewriter: Rewriter::new(job, indices), batches }
    }

    /// Submits the draw's command `number`: whole, or in pieces.
    pub fn submit(
        &mut self,
        number: i32,
        command: &DrawCommand,
        mut split: Option<&mut Split>,
    ) -> Result<(), DrawError> {
        let (job, driver) = (self.job, self.job.driver);
        let mut call = Call { mode: job.draw.mode, indices: job.draw.indices, command: *command };
        let lacks_instance_id = job.vertex_program().plan().polyfills(Feature::InstanceId);
        let loops = command.instances != 1 && (lacks_instance_id || !driver.has_instanced_draws);
        if loops {
            job.take(Polyfill::InstanceLoop, Feature::Instancing)?;
        }
        let rounds =
            if loops || split.is_some() { std::mem::replace(&mut call.command.instances, 1) } else { 1 };
        call.command.instances *= self.views;

        let mut shift = Shift::default();
        if command.first_instance != 0 && !(driver.has_instanced_draws && driver.has(Feature::BaseInstance)) {
            // Without divisors there is no instanced array to move.
            if driver.has(Feature::Instancing) {
                job.take(Polyfill::BaseInstancePointers, Feature::BaseInstance)?;
            }
            shift.first_instance = std::mem::take(&mut call.command.first_instance);
        }
        self.rewriter.release();
        let stippled = split.take_if(|_| job.has(Helper::ProvokingVertex));
        let projection = split.as_ref().and_then(|split| self.projection(command, split));
        let splits_for = split.as_ref().map(|split| split.feature);
        shift.vertices = self.arrange_vertices(&mut call, splits_for, projection)?;

        job.set(Helper::DrawId, number);
        job.set(Helper::BaseVertex, job.base_vertex(command));
        job.set(Helper::BaseInstance, command.first_instance as i32);
        job.set(Helper::VertexIdOffset, shift.vertices);
        job.set(Helper::PrimitiveIdOffset, 0);
        if job.has(Helper::OverridesFlat) {
            let instances = rounds * call.command.instances;
            self.start_at(0, shift)?;
            let Self { streams, rewriter, batches, .. } = self;
            let lines = FlatLines { job, call, instances, list: rewriter.list() };
            return lines.draw(&mut batches.positions, split, |instances_done| {
                job.set(Helper::InstanceIdOffset, instances_done as i32);
                streams.shift(Shift { instances_done, ..shift })
            });
        }
        if let Some(split) = stippled {
            return self.draw_stippled(call, rounds, shift, split);
        }
        let Some(split) = split else {
            return (0..rounds).try_for_each(|done| self.start_at(done, shift).and_then(|()| call.make(job)));
        };
        let size = primitives::list_of(call.mode).map_or(1, |(_, size)| size);
        let primitives = call.command.count / size;
        let is_large = u64::from(primitives) >= split.batches_from;
        if let Some(projection) = projection.filter(|_| !is_large && rounds > 1 && !loops)
            && self.draw_instance_batches(call, rounds, shift, projection, split)?
        {
            return Ok(());
        }
        for instances_done in 0..rounds {
            self.start_at(instances_done, shift)?;
            if let Some(projection) = projection.filter(|_| is_large)
                && self.draw_triangle_batches(call, projection, split)?
            {
                continue;
            }
            for primitive in 0..primitives {
                job.set(Helper::PrimitiveIdOffset, primitive as i32);
                (split.piece)(None, &mut || call.part(primitive * size, size).make(job))?;
            }
        }
        Ok(())
    }

    /// Draws a stippled strip or loop line by line. The stipple's counter runs on along it (OpenGL 4.6 compatibility
    /// profile, section 14.5.2.2) and can't be set, so each line is drawn as the end of a strip from the very start,
    /// of which the shader discards the rest.
    fn draw_stippled(
        &mut self,
        mut call: Call,
        instances: u32,
        shift: Shift,
        split: &mut Split,
    ) -> Result<(), DrawError> {
        /// The work grows with the square of this.
        const MOST_LINES: usize = 4097;
        let job = self.job;
        if !self.rewriter.is_bound() {
            let (ty, _) = self.rewriter.rewrite(&call.command, 0, None, split.feature)?;
            (call.indices, call.command.first) = (Some(Indices { ty, offset: 0 }), 0);
        }
        let is_first = job.driver.has(Feature::ProvokingVertex)
            && job.integer(glow::PROVOKING_VERTEX) == glow::FIRST_VERTEX_CONVENTION;
        // The vertices that provoke a run's lines, in their order.
        let provoking = |run: &[u32]| {
            let closes = call.mode == glow::LINE_LOOP && run.len() > 1;
            let lines = run.len().saturating_sub(1) + usize::from(closes);
            Vec::from_iter(run.iter().copied().cycle().skip(usize::from(!is_first)).take(lines))
        };
        let runs = Vec::from_iter(
            self.rewriter.vertices().split(|it| *it == RESTART).map(|run| (run.len() as u32, provoking(run))),
        );
        for (_, lines) in &runs {
            let cause = match lines.len() {
                MOST_LINES.. => "a stippled strip of more than 4,096 lines can't be drawn line by line",
                len if len > rustc_hash::FxHashSet::from_iter(lines).len() => {
                    "a stippled strip that repeats an index can't be drawn line by line"
                }
                _ => continue,
            };
            return Err(DrawError::Unsupported { feature: split.feature, cause });
        }
        for instances_done in 0..instances {
            self.start_at(instances_done, shift)?;
            let (mut start, mut lines_done) = (0, 0);
            for (len, lines) in &runs {
                job.set(Helper::PrimitiveIdOffset, lines_done);
                for (count, vertex) in (2..).zip(lines) {
                    let mode = if count > *len { glow::LINE_LOOP } else { glow::LINE_STRIP };
                    job.set(Helper::ProvokingVertex, (*vertex as i32).wrapping_add(call.command.base_vertex));
                    (split.piece)(None, &mut || {
                        Call { mode, ..call }.part(start, count.min(*len)).make(job)
                    })?;
                }
                (start, lines_done) = (start + len + 1, lines_done + lines.len() as i32);
            }
        }
        Ok(())
    }

    /// Makes the next call's first instance the one after `instances_done`.
    fn start_at(&mut self, instances_done: u32, shift: Shift) -> Result<(), DrawError> {
        self.job.set(Helper::InstanceIdOffset, instances_done as i32);
        self.streams.shift(Shift { instances_done, ..shift })
    }

    /// How `command`'s positions become pixels, if it is to be drawn in batches.
    fn projection(&self, command: &DrawCommand, split: &Split) -> Option<Projection> {
        let mode = self.job.draw.mode;
        let triangles = match mode {
            glow::TRIANGLES => command.count / 3,
            glow::TRIANGLE_STRIP | glow::TRIANGLE_FAN => command.count.saturating_sub(2),
            _ => 0,
        };
        let is_worth = u64::from(triangles) * u64::from(command.instances) >= split.batches_from;
        (is_worth && !self.rewriter.has_deleted_buffer())
            .then(|| Projection::of(self.job, command.count.into()))?
    }

    /// Draws one instance of the rewritten list in batches, and returns whether it could.
    fn draw_triangle_batches(
        &mut self,
        call: Call,
        projection: Projection,
        split: &mut Split,
    ) -> Result<bool, DrawError> {
        let (job, BatchScratch { positions, sorter }) = (self.job, &mut *self.batches);
        let Some(areas) = positions.areas(job, projection, &call.command, self.rewriter.list(), 3)? else {
            return Ok(false);
        };
        job.uses(Polyfill::DisjointBatches);
        let (order, batches) = sorter.sort(areas);
        self.rewriter.reorder(order)?;
        for Batch { members, area } in batches {
            (split.piece)(Some(*area), &mut || {
                call.part(3 * members.start, 3 * members.len() as u32).make(job)
            })?;
        }
        Ok(true)
    }

    /// Draws `instances` of the rewritten list, each triangle for a whole batch of them at once, and returns
    /// whether it could.
    fn draw_instance_batches(
        &mut self,
        mut call: Call,
        instances: u32,
        shift: Shift,
        projection: Projection,
        split: &mut Split,
    ) -> Result<bool, DrawError> {
        if !self.streams.have_single_steps() {
            return Ok(false);
        }
        self.start_at(0, shift)?;
        let (job, list, all) = (self.job, self.rewriter.list(), DrawCommand { instances, ..call.command });
        let Some(areas) = self.batches.positions.areas(job, projection, &all, list, list.len())? else {
            return Ok(false);
        };
        job.uses(Polyfill::DisjointBatches);
        for number in 0..self.batches.sorter.divide(areas).len() {
            let Batch { members, area } = self.batches.sorter.batch(number);
            self.start_at(members.start, shift)?;
            call.command.instances = members.len() as u32;
            for start in (0..call.command.count).step_by(3) {
                (split.piece)(Some(area), &mut || call.part(start, 3).make(job))?;
            }
        }
        Ok(true)
    }

    /// Takes out of `call` a base vertex that the driver can't, and makes it a list if it is to be
    /// rotated, rid of its adjacent vertices, or split for the sake of `splits_for`. With a `projection`, that list is always the
    /// rewriter's. Returns how far to move the per-vertex arrays.
    fn arrange_vertices(
        &mut self,
        call: &mut Call,
        splits_for: Option<Feature>,
        projection: Option<Projection>,
    ) -> Result<i32, DrawError> {
        let job = self.job;
        let (source, mut base_vertex) = (call.command, 0);
        if !job.driver.takes_base_vertex(&call.command) {
            job.take(Polyfill::BaseVertexPointers, Feature::BaseVertex)?;
            base_vertex = std::mem::take(&mut call.command.base_vertex);
        }
        if self.rotates {
            job.take(Polyfill::RotatedIndices, Feature::ProvokingVertex)?;
        }
        let mut needs_list = None;
        let lacks_mode = job.driver.lacks_mode(call.mode).then_some(Feature::Geometry);
        let listed_for = splits_for.or(self.rotates.then_some(Feature::ProvokingVertex)).or(lacks_mode);
        if let Some(feature) = listed_for {
            let refuse = |cause| DrawError::Unsupported { feature, cause };
            if job.makes_primitives() {
                return Err(refuse(
                    "a geometry or tessellation shader's primitives can't be drawn one by one; \
                    if none overlap, say so with `Draw::no_overlap`",
                ));
            }
            let (list, size) =
                primitives::list_of(call.mode).ok_or(refuse("this primitive mode can't be taken apart"))?;
            let is_outlined = || job.polygon_modes().iter().any(|it| [glow::POINT, glow::LINE].contains(it));
            if splits_for.is_some() && size > 2 && is_outlined() {
                return Err(refuse(
                    "a polygon that is drawn as points or lines may overlap itself; \
                    if nothing overlaps, say so with `Draw::no_overlap`",
                ));
            }
            let restarts = || call.indices.is_some() && Restart::read(job) != Restart::Off;
            needs_list =
                (self.rotates || projection.is_some() || list != call.mode || restarts()).then_some(feature);
            call.mode = list;
        }
        // The fixed-function arrays aren't among the streams.
        let has_fixed_arrays =
            || job.vertex_program().plan().rung(Feature::FixedFunction).is_some_and(Rung::is_native);
        let rebases = base_vertex != 0 && (has_fixed_arrays() || !self.streams.reach(base_vertex));
        let Some(feature) = needs_list.or(rebases.then_some(Feature::BaseVertex)) else {
            return Ok(base_vertex);
        };
        let as_list = listed_for.map(|_| self.conventions());
        let (ty, count) = self.rewriter.rewrite(&source, base_vertex, as_list, feature)?;
        call.indices = Some(Indices { ty, offset: 0 });
        call.command = DrawCommand { first: 0, count, ..call.command };
        Ok(0)
    }

    fn conventions(&self) -> Conventions {
        let job = self.job;
        let wants_first = job.supplies_first_vertex();
        let has_first = job.driver.has(Feature::ProvokingVertex)
            && (wants_first || job.integer(glow::PROVOKING_VERTEX) == glow::FIRST_VERTEX_CONVENTION);
        let convention = |is_first| if is_first { Provoking::First } else { Provoking::Last };
        // A line must keep its direction.
        let wants_first = wants_first && !flat_lines::is_line(job.draw.mode);
        Conventions { wanted: convention(wants_first || has_first), driver: convention(has_first) }
    }
}
