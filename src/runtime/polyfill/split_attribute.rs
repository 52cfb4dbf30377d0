//! Feeds the third and fourth components of a polyfilled attribute of 64-bit numbers, through a spare location.
//!
//! The app may have set that location up for other programs, so all its state is put back. The driver is asked for
//! everything, since the answers don't last beyond the draw.

use crate::Feature;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::{AttributeFormat, AttributeKind, DrawError, StreamSource, VertexStream};
use glow::HasContext;

/// The bytes of the first two components.
const FIRST_HALF: u32 = 16;

type Outcome = Result<(), DrawError>;

/// Runs `draw` while `spare` reads `words` of the attribute at `location`.
pub(super) fn feed(
    job: Job,
    location: u32,
    spare: u32,
    words: u32,
    draw: impl FnOnce() -> Outcome,
) -> Outcome {
    let (gl, calls) = (job.gl(), &job.driver.calls);
    // SAFETY: a job's context is current. The spare location reads only what the native draw would have of the array.
    unsafe {
        let was_enabled = calls.attribute_parameter(spare, glow::VERTEX_ATTRIB_ARRAY_ENABLED) != 0;
        let stream = calls.vertex_stream(gl, location);
        let switch = |is_on| {
            if is_on { gl.enable_vertex_attrib_array(spare) } else { gl.disable_vertex_attrib_array(spare) }
        };
        switch(stream.is_some());
        let outcome = match stream {
            None => with_value(job, location, spare, draw),
            Some(VertexStream { source: StreamSource::Binding { binding, .. }, .. }) => {
                with_binding(job, location, spare, words, binding, draw)
            }
            Some(stream) => with_pointer(job, stream, spare, words, draw),
        };
        switch(was_enabled);
        outcome
    }
}

/// # Safety
///
/// As in [`feed`].
unsafe fn with_value(job: Job, location: u32, spare: u32, draw: impl FnOnce() -> Outcome) -> Outcome {
    let (gl, mut apps) = (job.gl(), [0.0; 4]);
    let [x, y, z, w] = job.driver.store.attribute_halves.borrow().get(&location).copied().unwrap_or_default();
    // SAFETY: the caller's promise.
    unsafe {
        gl.get_vertex_attrib_parameter_f32_slice(spare, glow::CURRENT_VERTEX_ATTRIB, &mut apps);
        gl.vertex_attrib_4_u32(spare, x, y, z, w);
        let outcome = draw();
        gl.vertex_attrib_4_f32_slice(spare, &apps);
        outcome
    }
}

/// # Safety
///
/// As in [`feed`], on a context with vertex buffer bindings.
unsafe fn with_binding(
    job: Job,
    location: u32,
    spare: u32,
    words: u32,
    binding: u32,
    draw: impl FnOnce() -> Outcome,
) -> Outcome {
    use glow::{VERTEX_ATTRIB_BINDING as BINDING, VERTEX_ATTRIB_RELATIVE_OFFSET as OFFSET};
    // SAFETY: the caller's promise.
    unsafe {
        let (gl, get) = (job.gl(), |location, name| job.driver.calls.attribute_parameter(location, name));
        let AttributeFormat { size, ty, kind, .. } =
            AttributeFormat::query(job.driver.caps.glsl(), |name| get(spare, name));
        let (size, offset, apps) = (size as i32, get(spare, OFFSET), get(spare, BINDING));
        gl.vertex_attrib_format_i32(
            spare,
            words as i32,
            glow::UNSIGNED_INT,
            get(location, OFFSET) + FIRST_HALF,
        );
        gl.vertex_attrib_binding(spare, binding);
        let outcome = draw();
        gl.vertex_attrib_binding(spare, apps);
        match kind {
            AttributeKind::Integer | AttributeKind::Double => {
                gl.vertex_attrib_format_i32(spare, size, ty, offset)
            }
            _ => gl.vertex_attrib_format_f32(spare, size, ty, kind == AttributeKind::Normalized, offset),
        }
        outcome
    }
}

/// # Safety
///
/// As in [`feed`], with the array of `spare` enabled.
unsafe fn with_pointer(
    job: Job,
    stream: VertexStream,
    spare: u32,
    words: u32,
    draw: impl FnOnce() -> Outcome,
) -> Outcome {
    let (gl, driver) = (job.gl(), job.driver);
    // SAFETY: the caller's promise.
    unsafe {
        let Some(apps) = driver.calls.vertex_stream(gl, spare) else { return Err(DrawError::ContextLost) };
        if [stream, apps].iter().filter_map(VertexStream::buffer).any(|it| !job.state.is_buffer(driver, it)) {
            let cause = "an attribute's buffer has been deleted, so its pointer can't be set again";
            return Err(DrawError::Unsupported { feature: Feature::DoubleAttributes, cause });
        }
        let point = |stream: VertexStream, format, offset| {
            let bound = driver.bound(glow::ARRAY_BUFFER_BINDING);
            gl.bind_buffer(glow::ARRAY_BUFFER, stream.buffer());
            driver.calls.attribute_pointer(spare, format, offset);
            gl.bind_buffer(glow::ARRAY_BUFFER, bound);
            if driver.has(Feature::Instancing) {
                gl.vertex_attrib_divisor(spare, stream.divisor);
            }
        };
        let format =
            AttributeFormat::query(driver.caps.glsl(), |name| driver.calls.attribute_parameter(spare, name));
        let own = AttributeFormat {
            size: words,
            ty: glow::UNSIGNED_INT,
            kind: AttributeKind::Integer,
            stride: stream.stride(),
        };
        point(stream, own, stream.offset + FIRST_HALF as usize);
        let outcome = draw();
        point(apps, format, apps.offset);
        outcome
    }
}
