//! Stands in for a base vertex or a first instance by moving the attribute pointers.

use super::job::Job;
use crate::Feature;
use crate::plan::Step;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::{AppState, DrawError, Queried, StreamSource, VertexStream};
use glow::HasContext;

/// How far to move the arrays, in elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shift {
    /// For the arrays with an element for each vertex.
    pub vertices: i32,
    /// For the instanced arrays, whatever their divisor.
    pub first_instance: u32,
    /// The instances that have been drawn already, which count by each array's divisor.
    pub instances_done: u32,
}

/// An array as the app set it, and the offset that the driver has for it now.
pub(crate) struct Moved {
    stream: VertexStream,
    offset: usize,
}

/// The arrays that a draw's program reads. They are read when first needed, and put back on drop.
pub(crate) struct Streams<'a> {
    job: Job<'a>,
    arrays: &'a mut Vec<Moved>,
    is_read: bool,
    shift: Shift,
    /// What the divisors are multiplied by.
    views: u32,
    /// The app's `GL_ARRAY_BUFFER`, once that has been changed.
    array_buffer: Option<Option<glow::Buffer>>,
}

impl<'a> Streams<'a> {
    pub fn new(job: Job<'a>, arrays: &'a mut Vec<Moved>) -> Self {
        arrays.clear();
        Self { job, arrays, is_read: false, shift: Shift::default(), views: 1, array_buffer: None }
    }

    fn read(&mut self) {
        if std::mem::replace(&mut self.is_read, true) {
            return;
        }
        let (Job { driver, state, .. }, program) = (self.job, self.job.vertex_program());
        // A spare location's array is glfit's own, for the length of this draw.
        let is_spare = |at| {
            program
                .plan()
                .steps
                .iter()
                .any(|it| matches!(it, Step::SplitAttribute { spare, .. } if *spare == at))
        };
        let stream = |at| {
            if is_spare(at) { Queried.vertex_stream(driver, at) } else { state.vertex_stream(driver, at) }
        };
        for stream in program.attribute_locations.iter().copied().filter_map(stream) {
            if self.arrays.iter().all(|known| known.stream.source != stream.source) {
                self.arrays.push(Moved { stream, offset: stream.offset });
            }
        }
    }

    /// The offset of `stream` under `shift`, unless that lies before the start of its buffer.
    fn offset(stream: &VertexStream, shift: Shift) -> Option<usize> {
        let elements = match shift.instances_done.checked_div(stream.divisor) {
            None => i64::from(shift.vertices),
            Some(done) => i64::from(shift.first_instance) + i64::from(done),
        };
        stream.offset.checked_add_signed(elements.checked_mul(stream.stride().into())?.try_into().ok()?)
    }

    /// Whether the arrays can be moved as `base_vertex` asks: none to before its buffer's start, and none whose
    /// buffer can't be named any more.
    pub fn reach(&mut self, base_vertex: i32) -> bool {
        self.read();
        let shift = Shift { vertices: base_vertex, ..Shift::default() };
        self.arrays.iter().all(|Moved { stream, .. }| {
            Self::offset(stream, shift).is_some() && (stream.divisor != 0 || !self.is_deleted(stream))
        })
    }

    fn is_deleted(&self, stream: &VertexStream) -> bool {
        stream.buffer().is_some_and(|buffer| !self.job.state.is_buffer(self.job.driver, buffer))
    }

    /// Whether a run of instances can start anywhere: no element serves for several.
    pub fn have_single_steps(&mut self) -> bool {
        self.read();
        self.arrays.iter().all(|array| array.stream.divisor <= 1)
    }

    /// Moves the arrays to `shift` from where the app set them.
    pub fn shift(&mut self, shift: Shift) -> Result<(), DrawError> {
        if shift == self.shift {
            return Ok(());
        }
        self.read();
        self.shift = shift;
        for index in 0..self.arrays.len() {
            let Moved { stream, offset: current } = self.arrays[index];
            let offset = Self::offset(&stream, shift)
                .ok_or(DrawError::Invalid("the draw starts outside an attribute's buffer"))?;
            if offset == current {
                continue;
            }
            if current == stream.offset && self.is_deleted(&stream) {
                let feature = if stream.divisor == 0 { Feature::BaseVertex } else { Feature::BaseInstance };
                let cause = "an attribute's buffer has been deleted, so its pointer can't be set again";
                return Err(DrawError::Unsupported { feature, cause });
            }
            self.point(index, offset);
        }
        Ok(())
    }

    /// Makes each element of the instanced arrays last for `views` times as many instances.
    pub fn repeat_instances(&mut self, views: u32) {
        if std::mem::replace(&mut self.views, views) == views {
            return;
        }
        self.read();
        for Moved { stream, .. } in self.arrays.iter().filter(|array| array.stream.divisor != 0) {
            // A divisor that saturates is above any number of instances, as the true one would be.
            let (gl, divisor) = (self.job.gl(), stream.divisor.saturating_mul(views));
            // SAFETY: a job's context is current, and it has divisors.
            unsafe {
                match stream.source {
                    StreamSource::Binding { binding, .. } => gl.vertex_binding_divisor(binding, divisor),
                    StreamSource::Pointer { location, .. } => gl.vertex_attrib_divisor(location, divisor),
                }
            }
        }
    }

    fn point(&mut self, index: usize, offset: usize) {
        let (job, array) = (self.job, &mut self.arrays[index]);
        array.offset = offset;
        // SAFETY: a job's context is current. The array is the app's own, and the draw reads from it
        // only what the app's draw would have.
        unsafe {
            match array.stream.source {
                StreamSource::Binding { binding, buffer, stride } => {
                    job.driver.calls.bind_vertex_buffer(binding, buffer, offset, stride);
                }
                StreamSource::Pointer { location, buffer, format } => {
                    self.array_buffer.get_or_insert_with(|| job.buffer(glow::ARRAY_BUFFER_BINDING));
                    job.gl().bind_buffer(glow::ARRAY_BUFFER, buffer);
                    job.driver.calls.attribute_pointer(location, format, offset);
                }
            }
        }
    }
}

impl Drop for Streams<'_> {
    fn drop(&mut self) {
        self.repeat_instances(1);
        for index in 0..self.arrays.len() {
            let Moved { stream, offset } = self.arrays[index];
            if offset != stream.offset {
                self.point(index, stream.offset);
            }
        }
        if let Some(buffer) = self.array_buffer {
            // SAFETY: a job's context is current.
            unsafe { self.job.gl().bind_buffer(glow::ARRAY_BUFFER, buffer) };
        }
    }
}
