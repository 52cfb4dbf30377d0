//! Submits direct commands, with whatever the driver's calls can't say put into attribute pointers,
//! indices and helper uniforms.

use super::calls::ExtraCalls;
use super::draw::Indices;
use super::job::Job;
use super::primitives::{self, Conventions, Provoking};
use super::split::{IndexScratch, Restart, Rewriter};
use super::streams::{Moved, Shift, Streams};
use super::submit::Split;
use super::{DrawCommand, DrawError};
use crate::plan::Helper;
use crate::{Feature, Polyfill, Rung};

/// The arguments of one draw call.
#[derive(Clone, Copy)]
struct Call {
    mode: u32,
    indices: Option<Indices>,
    command: DrawCommand,
}

/// Submits the commands of one draw. The app's vertex state is put back on drop.
pub(super) struct Submitter<'a> {
    job: Job<'a>,
    /// Whether primitives must be rotated to provoke from their first vertex.
    rotates: bool,
    views: u32,
    streams: Streams<'a>,
    rewriter: Rewriter<'a>,
}

impl<'a> Submitter<'a> {
    pub fn new(
        job: Job<'a>,
        rotates: bool,
        views: u32,
        streams: &'a mut Vec<Moved>,
        indices: &'a mut IndexScratch,
    ) -> Self {
        let mut streams = Streams::new(job, streams);
        streams.repeat_instances(views);
        Self { job, rotates, views, streams, rewriter: Rewriter::new(job, indices) }
    }

    /// Submits the draw's command `number`: whole, or each primitive of each instance in turn.
    pub fn submit(
        &mut self,
        number: i32,
        command: &DrawCommand,
        split: Option<&mut Split>,
    ) -> Result<(), DrawError> {
        let (job, driver) = (self.job, self.job.driver);
        let mut call = Call { mode: job.draw.mode, indices: job.draw.indices, command: *command };
        let lacks_instance_id = job.program.plan().polyfills(Feature::InstanceId);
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
        shift.vertices = self.arrange_vertices(&mut call, split.as_ref().map(|split| split.feature))?;

        job.set(Helper::DrawId, number);
        job.set(Helper::BaseVertex, command.base_vertex);
        job.set(Helper::BaseInstance, command.first_instance as i32);
        job.set(Helper::VertexIdOffset, shift.vertices);
        let draw = |command: &DrawCommand| {
            // SAFETY: a job's context is current, and the call has only what the driver's calls can say.
            unsafe { driver.calls.draw(call.mode, call.indices, command) };
            Ok(())
        };
        let size = primitives::list_of(call.mode).map_or(1, |(_, size)| size);
        let mut split = split;
        for instances_done in 0..rounds {
            job.set(Helper::InstanceIdOffset, instances_done as i32);
            self.streams.shift(Shift { instances_done, ..shift })?;
            let Some(split) = &mut split else {
                job.set(Helper::PrimitiveIdOffset, 0);
                draw(&call.command)?;
                continue;
            };
            for primitive in 0..call.command.count / size {
                job.set(Helper::PrimitiveIdOffset, primitive as i32);
                let first = call.command.first + (primitive * size) as usize;
                (split.piece)(&mut || draw(&DrawCommand { first, count: size, ..call.command }))?;
            }
        }
        Ok(())
    }

    /// Takes out of `call` a base vertex that the driver can't, and makes it a list if it is to be
    /// rotated, or split for the sake of `splits_for`. Returns how far to move the per-vertex arrays.
    fn arrange_vertices(&mut self, call: &mut Call, splits_for: Option<Feature>) -> Result<i32, DrawError> {
        let job = self.job;
        self.rewriter.release();
        let (source, mut base_vertex) = (call.command, 0);
        if !job.driver.takes_base_vertex(&call.command) {
            job.take(Polyfill::BaseVertexPointers, Feature::BaseVertex)?;
            base_vertex = std::mem::take(&mut call.command.base_vertex);
        }
        if self.rotates {
            job.take(Polyfill::RotatedIndices, Feature::ProvokingVertex)?;
        }
        let mut needs_list = None;
        if let Some(feature) = splits_for.or(self.rotates.then_some(Feature::ProvokingVertex)) {
            let refuse = |cause| DrawError::Unsupported { feature, cause };
            if job.program.makes_primitives() {
                return Err(refuse(
                    "a geometry or tessellation shader's primitives can't be drawn one by one; \
                    if none overlap, say so with `Draw::no_overlap`",
                ));
            }
            let (list, _) =
                primitives::list_of(call.mode).ok_or(refuse("this primitive mode can't be taken apart"))?;
            let restarts = || call.indices.is_some() && Restart::read(job) != Restart::Off;
            needs_list = (self.rotates || list != call.mode || restarts()).then_some(feature);
            call.mode = list;
        }
        // The fixed-function arrays aren't among the streams.
        let has_fixed_arrays =
            || job.program.plan().rung(Feature::FixedFunction).is_some_and(Rung::is_native);
        let rebases = base_vertex != 0 && (has_fixed_arrays() || !self.streams.reach(base_vertex));
        let Some(feature) = needs_list.or(rebases.then_some(Feature::BaseVertex)) else {
            return Ok(base_vertex);
        };
        let as_list = (splits_for.is_some() || self.rotates).then(|| self.conventions());
        let (ty, count) = self.rewriter.rewrite(&source, base_vertex, as_list, feature)?;
        call.indices = Some(Indices { ty, offset: 0 });
        call.command = DrawCommand { first: 0, count, ..call.command };
        Ok(0)
    }

    fn conventions(&self) -> Conventions {
        let job = self.job;
        let wants_first = job.program.plan().first_vertex_flat;
        let has_first = job.driver.has(Feature::ProvokingVertex)
            && (wants_first || job.integer(glow::PROVOKING_VERTEX) == glow::FIRST_VERTEX_CONVENTION);
        let convention = |is_first| if is_first { Provoking::First } else { Provoking::Last };
        Conventions { wanted: convention(wants_first || has_first), driver: convention(has_first) }
    }
}
