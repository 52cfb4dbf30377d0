//! The one way in which polyfills learn the app's state.

use crate::Feature;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::{Attachment, Driver, VertexStream};
use glow::HasContext;

/// The GL state that the app has set.
///
/// Each method asks the driver unless it is overridden, so a caller that knows part of the state
/// describes that part and saves the `glGet*` calls. Polyfills ask only for what the plan needs, and
/// only for names that the context has.
///
/// # Safety
///
/// Each answer must be the driver's own, since polyfills set pointers and read memory by them. The
/// [`Driver`] that a method is lent may be used only to put that same question to [`Queried`].
///
/// ```
/// use glfit::state::{AppState, Driver};
///
/// struct Offscreen(glow::Framebuffer);
///
/// // SAFETY: the app draws to no other framebuffer.
/// unsafe impl AppState for Offscreen {
///     fn draw_framebuffer(&self, _: &Driver) -> Option<glow::Framebuffer> {
///         Some(self.0)
///     }
/// }
/// ```
pub unsafe trait AppState {
    /// As `glGetIntegerv`: a name's first four values, with zeros for those that it doesn't have.
    fn integers(&self, driver: &Driver, name: u32) -> [i32; 4] {
        // SAFETY: a driver's context is current. By the trait's contract the name is one that the
        // runtime asked for, and none of those has more values.
        unsafe { driver.calls.integers(&driver.gl, name) }
    }

    /// As [`integers`](Self::integers), for `glGetFloatv`.
    fn floats(&self, driver: &Driver, name: u32) -> [f32; 4] {
        // SAFETY: as for `integers`.
        unsafe { driver.calls.floats(&driver.gl, name) }
    }

    /// As `glIsEnabled`.
    fn enabled(&self, driver: &Driver, capability: u32) -> bool {
        // SAFETY: a driver's context is current.
        unsafe { driver.gl.is_enabled(capability) }
    }

    /// The buffer that `binding` names, such as `GL_ELEMENT_ARRAY_BUFFER_BINDING`.
    fn buffer(&self, driver: &Driver, binding: u32) -> Option<glow::Buffer> {
        driver.bound(binding)
    }

    /// Whether `buffer`, which a vertex array holds, still has its name.
    fn is_buffer(&self, driver: &Driver, buffer: glow::Buffer) -> bool {
        // SAFETY: a driver's context is current.
        unsafe { driver.gl.is_buffer(buffer) }
    }

    /// The framebuffer object being drawn to.
    fn draw_framebuffer(&self, driver: &Driver) -> Option<glow::Framebuffer> {
        if !driver.has(Feature::FramebufferObjects) {
            return None;
        }
        driver.bound(glow::DRAW_FRAMEBUFFER_BINDING)
    }

    /// The framebuffer object being read from.
    fn read_framebuffer(&self, driver: &Driver) -> Option<glow::Framebuffer> {
        driver.bound(glow::READ_FRAMEBUFFER_BINDING)
    }

    /// The read buffer of `framebuffer`, which is the driver's read framebuffer.
    fn read_buffer(&self, driver: &Driver, framebuffer: Option<glow::Framebuffer>) -> u32 {
        let _ = framebuffer;
        // SAFETY: a driver's context is current.
        unsafe { driver.gl.get_parameter_i32(glow::READ_BUFFER) as u32 }
    }

    /// The bound renderbuffer.
    fn renderbuffer(&self, driver: &Driver) -> Option<glow::Renderbuffer> {
        driver.bound(glow::RENDERBUFFER_BINDING)
    }

    /// What is at `point` of the framebuffer being drawn to.
    fn attachment(&self, driver: &Driver, point: u32) -> Option<Attachment> {
        Attachment::query(driver, point)
    }

    /// The width and height of the framebuffer object being drawn to, unless they can't be known.
    fn framebuffer_size(&self, driver: &Driver) -> Option<[u32; 2]> {
        super::attachment::framebuffer_size(driver, self)
    }

    /// The 2D texture and the sampler on `unit`, which is the driver's active unit.
    fn texture_unit(&self, driver: &Driver, unit: u32) -> (Option<glow::Texture>, Option<glow::Sampler>) {
        let _ = unit;
        let sampler = driver.has(Feature::SamplerObjects).then(|| driver.bound(glow::SAMPLER_BINDING));
        (driver.bound(glow::TEXTURE_BINDING_2D), sampler.flatten())
    }

    /// The buffer texture on `unit`, which is the driver's active unit.
    fn buffer_texture(&self, driver: &Driver, unit: u32) -> Option<glow::Texture> {
        let _ = unit;
        driver.bound(glow::TEXTURE_BINDING_BUFFER)
    }

    /// As `glGetTextureParameteriv`, for a name with one value.
    fn texture_parameter(&self, driver: &Driver, texture: glow::Texture, name: u32) -> i32 {
        // SAFETY: a driver's context is current.
        unsafe { driver.calls.texture_parameter(texture, name) }
    }

    /// Whether the app may have changed a uniform or a block's binding in `program` since its last draw. If so,
    /// a draw that takes a variant of the program reads them all again.
    fn uniforms_changed(&self, program: glow::Program) -> bool {
        let _ = program;
        true
    }

    /// The value of the sampler or image uniform at `location` in `program`.
    fn sampler_unit(&self, driver: &Driver, program: glow::Program, location: &glow::UniformLocation) -> u32 {
        // A plan is plain data, so its "sampler" may be anything.
        let mut unit = [0; 16];
        // SAFETY: a driver's context is current, and no uniform has more than 16 components.
        unsafe { driver.gl.get_uniform_i32(program, location, &mut unit) };
        unit[0] as u32
    }

    /// The value of the fact in `used` for the texture on `unit`; or, for a condition, an error unless it holds.
    fn texture_fact(
        &self,
        driver: &Driver,
        unit: u32,
        used: &crate::plan::TextureUse,
    ) -> Result<[f32; 3], crate::runtime::DrawError> {
        super::texture_info::query(driver, unit, used)
    }

    /// Whether a query is active on `target`.
    fn is_querying(&self, driver: &Driver, target: u32) -> bool {
        // SAFETY: a driver's context is current.
        unsafe { driver.calls.has_current_query(target) }
    }

    /// Where the attribute at `location` comes from, if it is an enabled array.
    fn vertex_stream(&self, driver: &Driver, location: u32) -> Option<VertexStream> {
        // SAFETY: a driver's context is current.
        unsafe { driver.calls.vertex_stream(&driver.gl, location) }
    }

    /// The size of the buffer that is bound to `target`.
    fn buffer_size(&self, driver: &Driver, target: u32) -> usize {
        // SAFETY: a driver's context is current, and the name has one value.
        unsafe { driver.gl.get_buffer_parameter_i32(target, glow::BUFFER_SIZE) as u32 as usize }
    }

    /// Numbers that change whenever a GL call may have written to `buffer`, if all those calls are seen.
    #[doc(hidden)]
    fn buffer_writes(&self, buffer: glow::Buffer) -> Option<[u64; 4]> {
        let _ = buffer;
        None
    }

    /// Fills `bytes` from `offset` in that buffer, and returns whether it could. Asking the driver waits for
    /// the GPU.
    fn buffer_bytes(&self, driver: &Driver, target: u32, offset: usize, bytes: &mut [u8]) -> bool {
        driver.see_shader_writes(glow::BUFFER_UPDATE_BARRIER_BIT);
        // SAFETY: a driver's context is current, and GL checks the range against the buffer.
        unsafe { driver.calls.read_buffer(&driver.gl, target, offset, bytes) }
    }
}

/// The [`AppState`] that asks the driver for everything.
#[derive(Clone, Copy, Debug)]
pub struct Queried;

// SAFETY: every answer is the driver's.
unsafe impl AppState for Queried {}
