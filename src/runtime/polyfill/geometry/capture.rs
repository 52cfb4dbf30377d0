//! Runs the vertex shader over a piece of a draw, as points.

use super::assembly::{Piece, Vertices};
use crate::Feature;
use crate::plan::Helper;
use crate::runtime::draw::job::Job;
use crate::runtime::draw::streams::{Moved, Shift, Streams};
use crate::runtime::draw::submit;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::{DrawCommand, DrawError};
use std::ops::Range;

/// One command of the app's draw.
#[derive(Clone, Copy)]
pub(crate) struct Command<'a> {
    /// Its `gl_DrawID`.
    pub number: i32,
    pub numbers: DrawCommand,
    pub vertices: Vertices<'a>,
}

/// Draws vertices of a command as points, with the job's program. The app's arrays are put back on drop.
pub(crate) struct Points<'a> {
    job: Job<'a>,
    command: Command<'a>,
    streams: Streams<'a>,
    instances: u32,
    has_first_instance: bool,
}

impl<'a> Points<'a> {
    pub fn new(job: Job<'a>, command: Command<'a>, arrays: &'a mut Vec<Moved>) -> Self {
        submit::reset_parameters(job);
        job.set(Helper::DrawId, command.number);
        job.set(Helper::BaseVertex, job.base_vertex(&command.numbers));
        job.set(Helper::BaseInstance, command.numbers.first_instance as i32);
        let has_first_instance = job.driver.has_instanced_draws && job.driver.has(Feature::BaseInstance);
        Self { job, command, streams: Streams::new(job, arrays), instances: 1, has_first_instance }
    }

    /// The instances that a provided version has drawn by calls of their own, unless the program is told of those.
    pub fn untold_instances(&self) -> u32 {
        if self.job.has(Helper::InstancesDone) {
            0
        } else {
            self.job.driver.store.supplied.get().instances_done
        }
    }

    /// Makes each later call draw these instances.
    pub fn select(&mut self, instances: Range<u32>) -> Result<(), DrawError> {
        self.instances = instances.len() as u32;
        self.job.set(Helper::InstanceIdOffset, (self.untold_instances() + instances.start) as i32);
        let first_instance = if self.has_first_instance { 0 } else { self.command.numbers.first_instance };
        self.streams.shift(Shift { vertices: 0, first_instance, instances_done: instances.start })
    }

    /// Draws the vertices with these positions in the command, or with these numbers if they have been read.
    pub fn draw(&self, run: Range<u32>) {
        let Command { numbers, vertices, .. } = self.command;
        let (indices, first, base_vertex) = match vertices {
            Vertices::Counted(_) => (self.job.draw.indices, numbers.first, numbers.base_vertex),
            Vertices::Read(_) => (None, 0, 0),
        };
        let call = DrawCommand {
            first: first + run.start as usize,
            count: run.len() as u32,
            base_vertex,
            first_instance: if self.has_first_instance { numbers.first_instance } else { 0 },
            instances: self.instances,
        };
        // SAFETY: a job's context is current, and has the call. Each vertex lies between two that the app's draw reads.
        unsafe { self.job.driver.calls.draw(glow::POINTS, indices, &call) };
    }

    pub fn draw_piece(&self, piece: &Piece) {
        piece.captured.iter().for_each(|run| self.draw(run.clone()));
    }
}

/// Whether one call can draw several instances, and tell the vertex shader their numbers.
pub(crate) fn has_instances(job: Job) -> bool {
    job.driver.has_instanced_draws && job.driver.has(Feature::InstanceId)
}

/// Draws vertices that have nothing but their numbers, from glfit's own vertex array.
pub(crate) fn draw_arrays(job: Job, mode: u32, count: u32) {
    submit::reset_parameters(job);
    // SAFETY: a job's context is current, and the bound vertex array has no attributes.
    unsafe { job.driver.calls.draw(mode, None, &DrawCommand::new(0..count)) };
}
