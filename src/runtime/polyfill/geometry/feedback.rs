//! The app's transform feedback and its counts of primitives, where the driver can't see to them.
//!
//! OpenGL ES 3.0 captures only from unindexed draws of the very mode that feedback was begun with, and refuses one that
//! would overflow (section 2.15.2). So where glfit sees feedback begin, the driver is told to capture points, and each
//! primitive's vertices are drawn as such, for as long as there is room. That is so on a desktop too, since Mesa
//! keeps one mode for all feedback objects, and glfit's own passes capture points.
//!
//! OpenGL 3.0 can't pause feedback. There it is ended instead, and begun again further on in its buffers.

use super::Outcome;
use super::assembly::{Assembly, Vertices};
use super::capture::{self, Command, Points};
use crate::Feature;
use crate::plan::Helper;
use crate::runtime::draw::job::Job;
use crate::runtime::draw::streams::Moved;
use crate::runtime::gl::restore::Restore;
#[cfg(not(webgl))]
use crate::runtime::gl::value_types;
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

    /// The bytes that `program` writes to each feedback buffer for a vertex.
    #[cfg(not(webgl))]
    pub(crate) fn feedback_strides(&self, program: glow::Program) -> Vec<u64> {
        // SAFETY: a driver's context is current, and has transform feedback.
        let of_program = |name| unsafe { self.gl.get_program_parameter_i32(program, name) } as u32;
        let is_separate = of_program(glow::TRANSFORM_FEEDBACK_BUFFER_MODE) == glow::SEPARATE_ATTRIBS;
        let mut strides = vec![0];
        for index in 0..of_program(glow::TRANSFORM_FEEDBACK_VARYINGS) {
            // SAFETY: as above.
            let Some(it) = (unsafe { self.gl.get_transform_feedback_varying(program, index) }) else {
                continue;
            };
            if it.name == "gl_NextBuffer" || is_separate && index > 0 {
                strides.push(0);
            }
            // Skipped components have no type.
            let bytes = value_types::of(it.tftype)
                .map_or(4, |ty| u32::from(ty.columns * ty.rows) * ty.scalar.bits() / 8);
            *strides.last_mut().expect("there is one from the start") += u64::from(bytes) * it.size as u64;
        }
        strides
    }

    /// Follows the start of feedback, or its end.
    pub(crate) fn note_feedback(&self, begun: Option<Capture>) {
        let (object, mut captures) = (self.feedback_object(), self.store.primitives.captures.borrow_mut());
        match begun {
            Some(capture) => _ = captures.insert(object, capture),
            None => _ = captures.remove(&object),
        }
        self.store.primitives.has_captures.set(captures.values().any(|it| it.is_by_points));
    }
}

/// Transform feedback that is running.
#[derive(Clone, Copy)]
pub(super) struct Feedback<'a> {
    driver: &'a Driver,
    object: Option<glow::TransformFeedback>,
    /// The vertices of a primitive.
    size: u32,
    /// Whether glfit has seen it begin, and has had the driver capture points.
    pub is_by_points: bool,
}

impl<'a> Feedback<'a> {
    /// The feedback that captures the job's primitives, which have `size` vertices.
    pub fn of(job: Job<'a>, size: u32) -> Result<Option<Self>, DrawError> {
        if !job.captures() || !job.is_feedback_running() {
            return Ok(None);
        }
        let (driver, object, mode) = (job.driver, job.driver.feedback_object(), list_mode(size));
        let begun = driver
            .store
            .primitives
            .captures
            .borrow()
            .get(&object)
            .map(|it| (it.mode, it.room, it.is_by_points));
        let refuse = |cause| Err(DrawError::Unsupported { feature: super::lacking(job), cause });
        let has_passes = job.vertex_program().plan().has_passes();
        match begun {
            _ if job.makes_primitives() => {
                return refuse(
                    "the outputs that are captured from the geometry shader must be named when the program is linked",
                );
            }
            Some((begun, ..)) if begun != mode => {
                return Err(DrawError::Invalid(
                    "transform feedback has been begun for another kind of primitive",
                ));
            }
            None if has_passes => {
                return refuse("the program's transform feedback must be begun by `Shim::begin_feedback`");
            }
            // The shim didn't know the program when it began feedback. No other can have captured anything since.
            Some((_, room, false)) if has_passes => {
                // SAFETY: a job's context is current, and feedback is active.
                unsafe {
                    driver.gl.end_transform_feedback();
                    driver.gl.begin_transform_feedback(glow::POINTS);
                }
                driver.note_feedback(Some(Capture::new(mode, room, true)));
            }
            _ => {}
        }
        Ok(Some(Self { driver, object, size, is_by_points: has_passes || begun.is_some_and(|it| it.2) }))
    }

    /// Takes the room for as many of `primitives` as fit, and gives their number.
    pub fn take_room(self, primitives: u64) -> u64 {
        let (state, size) = (&self.driver.store.primitives, u64::from(self.size));
        let written = state.captures.borrow_mut().get_mut(&self.object).map_or(primitives, |capture| {
            let written = primitives.min((capture.room - capture.taken) / size);
            capture.taken += written * size;
            written
        });
        state.count(|counts| counts.written += written);
        written
    }

    fn set_running(self, is_running: bool) {
        let driver = self.driver;
        // SAFETY: a driver's context is current, and it has the calls as checked.
        unsafe {
            match (driver.can_pause_feedback(), is_running) {
                (true, true) => return driver.gl.resume_transform_feedback(),
                (true, false) => return driver.gl.pause_transform_feedback(),
                (false, true) => driver.gl.begin_transform_feedback(glow::POINTS),
                (false, false) => driver.gl.end_transform_feedback(),
            }
        }
        driver.store.has_begun_feedback.set(is_running);
    }

    /// Pauses it until the result is dropped. The app's program must then be in use again.
    pub fn pause(self) -> impl Sized + use<'a> {
        self.set_running(false);
        Restore(move || self.set_running(true))
    }

    /// Runs `draw` with the paused feedback running and the rasteriser off. It fills the room that has been taken.
    pub fn resumed(self, job: Job, draw: impl FnOnce() -> Outcome) -> Outcome {
        #[cfg(not(webgl))]
        let mut _bindings = Vec::new();
        #[cfg(not(webgl))]
        if !self.driver.can_pause_feedback() {
            let mut captures = self.driver.store.primitives.captures.borrow_mut();
            let Some(capture) = captures.get_mut(&None).filter(|it| it.filled < it.taken) else {
                return Ok(());
            };
            let vertices = std::mem::replace(&mut capture.filled, capture.taken)..capture.taken;
            for (index, stride) in (0..).zip(self.driver.feedback_strides(job.vertex_program().raw)) {
                let apps = Binding::keep(self.driver, index);
                apps.narrow(vertices.start * stride..vertices.end * stride);
                _bindings.push(apps);
            }
            // Each puts back the generic binding that it found.
            _bindings.reverse();
        }
        let _discard = job.enable(glow::RASTERIZER_DISCARD);
        self.set_running(true);
        let _paused = Restore(|| self.set_running(false));
        draw()
    }
}

/// One of the app's feedback buffers, which is bound again on drop. It serves where there are no feedback objects.
#[cfg(not(webgl))]
pub(super) struct Binding<'a> {
    gl: &'a glow::Context,
    index: u32,
    buffer: Option<glow::Buffer>,
    generic: Option<glow::Buffer>,
    start: i32,
    size: i32,
}

#[cfg(not(webgl))]
impl<'a> Binding<'a> {
    pub fn keep(driver: &'a Driver, index: u32) -> Self {
        use glow::{TRANSFORM_FEEDBACK_BUFFER_BINDING as NAME, TRANSFORM_FEEDBACK_BUFFER_SIZE as SIZE};
        // SAFETY: a driver's context is current, and has transform feedback.
        let [name, start, size] = [NAME, glow::TRANSFORM_FEEDBACK_BUFFER_START, SIZE]
            .map(|name| unsafe { driver.gl.get_parameter_indexed_i32(name, index) });
        let buffer = std::num::NonZeroU32::new(name as u32).map(glow::NativeBuffer);
        Self { gl: &driver.gl, index, buffer, generic: driver.bound(NAME), start, size }
    }

    /// Binds only these `bytes` of the app's range.
    fn narrow(&self, bytes: Range<u64>) {
        let (start, size) = (self.start + bytes.start as i32, (bytes.end - bytes.start) as i32);
        // SAFETY: the context is current, and GL checks the range.
        unsafe {
            self.gl.bind_buffer_range(glow::TRANSFORM_FEEDBACK_BUFFER, self.index, self.buffer, start, size)
        }
    }
}

#[cfg(not(webgl))]
impl Drop for Binding<'_> {
    fn drop(&mut self) {
        // SAFETY: the context is current, and feedback isn't active.
        unsafe {
            match self.size {
                0 => self.gl.bind_buffer_base(glow::TRANSFORM_FEEDBACK_BUFFER, self.index, self.buffer),
                size => self.narrow(0..size as u64),
            }
            self.gl.bind_buffer(glow::TRANSFORM_FEEDBACK_BUFFER, self.generic);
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
    let refuse = |cause| Err(DrawError::Unsupported { feature: Feature::TransformFeedback, cause });
    if job.driver.store.supplied.get().shaders.bgra_attributes != 0 {
        return refuse("an array has blue first, and the program that captures would read it as it is");
    }
    let (untold, has_offset) = (points.untold_instances(), job.has(Helper::InstanceIdOffset));
    let check_instance = |first| match untold + first > 0 && job.has_rung(Feature::InstanceId) && !has_offset
    {
        true => refuse(
            "the instances must be captured one by one, and the shader would read 0 as `gl_InstanceID`",
        ),
        false => Ok(()),
    };
    check_instance(0)?;
    let is_one_run = matches!(command.vertices, Vertices::Counted(_)) && assembly.stride() == Some(size);
    if is_one_run && written >= u64::from(each) && capture::has_instances(job) {
        done = written.checked_div(each.into()).unwrap_or(0) as u32;
        points.select(0..done)?;
        points.draw(0..each * size);
    }
    let mut left = (written - u64::from(done) * u64::from(each)) * u64::from(size);
    while left > 0 {
        check_instance(done)?;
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
