//! The app's transform feedback and its counts of primitives, on a context without geometry shaders.
//!
//! OpenGL ES 3.0 captures only from unindexed draws of the very mode that feedback was begun with, and refuses one that
//! would overflow (section 2.15.2). So where glfit sees feedback begin, the driver is told to capture points, and each
//! primitive's vertices are drawn as such, for as long as there is room.

use super::Outcome;
use super::assembly::{Assembly, Vertices};
use super::capture::{self, Command, Points};
use crate::Feature;
use crate::plan::Helper;
use crate::runtime::draw::job::Job;
use crate::runtime::draw::streams::Moved;
use crate::runtime::gl::restore::Restore;
use crate::runtime::store::Capture;
use crate::runtime::{DrawError, Driver};
use glow::HasContext;
use std::ops::Range;

/// The list of primitives with so many vertices.
pub(crate) fn list_mode(size: u32) -> u32 {
    [glow::POINTS, glow::LINES, glow::TRIANGLES][size as usize - 1]
}

impl Driver {
    fn feedback_object(&self) -> Option<glow::TransformFeedback> {
        self.can_pause_feedback().then(|| self.bound(glow::TRANSFORM_FEEDBACK_BINDING))?
    }

    /// The mode that the driver is to be given for the app's.
    pub(crate) fn feedback_mode(&self, mode: u32) -> u32 {
        if self.is_desktop() { mode } else { glow::POINTS }
    }

    /// Follows the start of feedback, of primitives of `mode` to buffers with `room` for so many vertices; or its end.
    pub(crate) fn note_feedback(&self, begun: Option<(u32, u64)>) {
        let (object, mut captures) = (self.feedback_object(), self.store.primitives.captures.borrow_mut());
        match begun {
            Some((mode, room)) => _ = captures.insert(object, Capture { mode, room }),
            None => _ = captures.remove(&object),
        }
        self.store.primitives.has_captures.set(!captures.is_empty());
    }
}

/// Transform feedback that is running.
#[derive(Clone, Copy)]
pub(super) struct Feedback<'a> {
    driver: &'a Driver,
    object: Option<glow::TransformFeedback>,
    /// The vertices of a primitive.
    size: u32,
    /// The mode in which the driver captures.
    pub mode: u32,
    /// Whether that is points for glfit's sake.
    pub is_by_points: bool,
}

impl<'a> Feedback<'a> {
    /// The feedback that captures the job's primitives, which have `size` vertices.
    pub fn of(job: Job<'a>, size: u32) -> Result<Option<Self>, DrawError> {
        if !job.captures() {
            return Ok(None);
        }
        let (driver, object, mode) = (job.driver, job.driver.feedback_object(), list_mode(size));
        let begun = driver.store.primitives.captures.borrow().get(&object).map(|capture| capture.mode);
        if begun.is_some_and(|begun| begun != mode) {
            return Err(DrawError::Invalid(
                "transform feedback has been begun for another kind of primitive",
            ));
        }
        let is_by_points = begun.is_some() && !driver.is_desktop();
        Ok(Some(Self {
            driver,
            object,
            size,
            mode: if is_by_points { glow::POINTS } else { mode },
            is_by_points,
        }))
    }

    /// Takes the room for as many of `primitives` as fit, and gives their number.
    pub fn take_room(self, primitives: u64) -> u64 {
        let (state, size) = (&self.driver.store.primitives, u64::from(self.size));
        let written = state.captures.borrow_mut().get_mut(&self.object).map_or(primitives, |capture| {
            let written = primitives.min(capture.room / size);
            capture.room -= written * size;
            written
        });
        state.count(|counts| counts.written += written);
        written
    }

    /// Pauses it until the result is dropped. The app's program must then be in use again.
    pub fn pause(self) -> Result<impl Sized + use<'a>, DrawError> {
        if !self.driver.can_pause_feedback() {
            let cause = "the program has outputs for transform feedback, and this context can't pause that";
            return Err(DrawError::Unsupported { feature: Feature::Geometry, cause });
        }
        let gl = &*self.driver.gl;
        // SAFETY: a driver's context is current, and it has the calls.
        unsafe {
            gl.pause_transform_feedback();
            Ok(Restore(move || gl.resume_transform_feedback()))
        }
    }

    /// Runs `draw` with the paused feedback running and the rasteriser off.
    pub fn resumed(self, job: Job, draw: impl FnOnce()) {
        let _discard = job.enable(glow::RASTERIZER_DISCARD);
        // SAFETY: a job's context is current, and feedback has been paused.
        unsafe {
            job.gl().resume_transform_feedback();
            draw();
            job.gl().pause_transform_feedback();
        }
    }
}

/// Draws as points, with the app's own program, the vertices of the first `written` primitives of `command`.
pub(super) fn draw_points(
    job: Job,
    command: Command,
    assembly: Assembly,
    written: u64,
    arrays: &mut Vec<Moved>,
) -> Outcome {
    let (size, each) = (assembly.size(), command.vertices.count(assembly));
    let (mut points, mut done) = (Points::new(job, command, arrays), 0);
    let is_one_run = matches!(command.vertices, Vertices::Counted(_)) && assembly.stride() == Some(size);
    if is_one_run && written >= u64::from(each) && capture::has_instances(job) {
        done = written.checked_div(each.into()).unwrap_or(0) as u32;
        points.select(0..done)?;
        points.draw(0..each * size);
    }
    let mut left = (written - u64::from(done) * u64::from(each)) * u64::from(size);
    while left > 0 {
        if done > 0
            && job.has_rung(Feature::InstanceId)
            && !job.vertex_program().plan().has_helper(&Helper::InstanceIdOffset)
        {
            let cause =
                "the instances must be captured one by one, and the shader would read 0 as `gl_InstanceID`";
            return Err(DrawError::Unsupported { feature: Feature::TransformFeedback, cause });
        }
        points.select(done..done + 1)?;
        let mut run = Range::default();
        for vertex in command.vertices.assembled(assembly).take(left.try_into().unwrap_or(usize::MAX)) {
            if vertex != run.end {
                Some(std::mem::replace(&mut run, vertex..vertex))
                    .filter(|run| !run.is_empty())
                    .inspect(|run| points.draw(run.clone()));
            }
            (run.end, left) = (run.end + 1, left - 1);
        }
        points.draw(run);
        done += 1;
    }
    Ok(())
}
