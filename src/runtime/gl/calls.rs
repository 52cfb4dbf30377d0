//! The calls that glow lacks.

use super::draw_call::{DrawCommand, Indices, Indirect};
use super::object::Object;
use crate::reflection::ValueType;
use crate::runtime::{AttributeFormat, IndexType, VertexStream, ViewAttachment};

/// An image that is attached to a framebuffer.
pub(crate) enum Image {
    /// With its level.
    Texture(glow::Texture, u32),
    Renderbuffer(glow::Renderbuffer),
    /// One whose object has no name, or none any more.
    Unnamed,
}

/// What the runtime needs beyond [`glow::HasContext`].
///
/// Draws and attribute pointers are all here, because glow's take 32-bit offsets, which can't hold
/// a client array's address, and its base-instance draws panic on WebGL.
///
/// # Safety
///
/// For every method, the context must be current and must have the feature that the call belongs
/// to, and the arguments must be as the GL specification requires.
pub(crate) trait ExtraCalls {
    /// `glGetIntegerv`, for a name with at most four values. On WebGL, glow's panics on fewer, and
    /// gives 0 for true.
    unsafe fn integers(&self, gl: &glow::Context, name: u32) -> [i32; 4];

    /// `glGetFloatv`, likewise.
    unsafe fn floats(&self, gl: &glow::Context, name: u32) -> [f32; 4];

    /// The object that the binding `name` holds.
    unsafe fn bound<T: Object>(&self, gl: &glow::Context, name: u32) -> Option<T>;

    /// The buffer at this binding point of `name`.
    unsafe fn bound_at(&self, gl: &glow::Context, name: u32, point: u32) -> Option<glow::Buffer>;

    /// `glBlendFuncSeparatei`.
    unsafe fn blend_func_indexed(&self, gl: &glow::Context, buffer: u32, factors: [u32; 4]);

    /// `glBlendEquationSeparatei`.
    unsafe fn blend_equation_indexed(&self, gl: &glow::Context, buffer: u32, equations: [u32; 2]);

    /// `glEnablei` or `glDisablei` of blending, and `glColorMaski`, for draw buffer 0.
    unsafe fn set_first_buffer(&self, gl: &glow::Context, blends: bool, mask: [bool; 4]);

    /// The simplest `glDrawArrays*` or `glDrawElements*` that can say `command`.
    unsafe fn draw(&self, mode: u32, indices: Option<Indices>, command: &DrawCommand);

    /// Whether [`Self::multi_draw`] takes base vertices.
    fn has_multi_draw_base_vertex(&self) -> bool;

    /// `glMultiDraw*`, for commands that aren't instanced.
    unsafe fn multi_draw(&self, mode: u32, indices: Option<Indices>, commands: &[DrawCommand]);

    /// `glDraw*Indirect` for one command, and `glMultiDraw*Indirect` for any other number.
    unsafe fn draw_indirect(&self, mode: u32, indices: Option<IndexType>, commands: Indirect);

    /// Where the attribute at `location` comes from, if it is an enabled array.
    unsafe fn vertex_stream(&self, gl: &glow::Context, location: u32) -> Option<VertexStream>;

    /// `glGetVertexAttribiv`, for a name with one value.
    unsafe fn attribute_parameter(&self, location: u32, name: u32) -> u32;

    /// `glVertexAttrib*Pointer`.
    unsafe fn attribute_pointer(&self, location: u32, format: AttributeFormat, offset: usize);

    /// `glBindVertexBuffer`.
    unsafe fn bind_vertex_buffer(&self, binding: u32, buffer: glow::Buffer, offset: usize, stride: u32);

    /// Fills `bytes` from `offset` in the buffer bound to `target`. False if the context can't.
    unsafe fn read_buffer(&self, gl: &glow::Context, target: u32, offset: usize, bytes: &mut [u8]) -> bool;

    /// `glBindFragDataLocation`, or its indexed form for the second source.
    unsafe fn bind_output(&self, program: glow::Program, location: u32, index: u32, name: &str);

    /// Sets `GL_PROGRAM_SEPARABLE`.
    unsafe fn make_separable(&self, program: glow::Program);

    /// `glGetProgramBinary`, giving the length and the format. glow's form takes the app's pending error.
    #[cfg(feature = "cache")]
    unsafe fn program_binary(&self, program: glow::Program, buffer: &mut [u8]) -> (usize, u32);

    /// What is at `point` of the framebuffer on `target`.
    unsafe fn attached_image(&self, gl: &glow::Context, target: u32, point: u32) -> Option<Image>;

    /// The texture on an image unit.
    unsafe fn image_texture(&self, gl: &glow::Context, unit: u32) -> Option<glow::Texture>;

    /// `glClampColor`, for reading.
    unsafe fn clamp_read_colour(&self, clamps: bool);

    /// `glFramebufferTexture1D`, for the first colour attachment of the read framebuffer.
    unsafe fn attach_1d(&self, texture: glow::Texture, level: u32);

    /// `glTexSubImage1D`, of a whole level of `width` texels, with their format and type.
    unsafe fn write_1d(&self, level: u32, width: u32, layout: [u32; 2], bytes: &[u8]);

    /// `glFramebufferTextureMultiviewOVR`, on the draw framebuffer.
    unsafe fn attach_views(&self, gl: &glow::Context, attachment: &ViewAttachment, views: u32);

    /// `glTextureView`, of the attachment's level and of its layers for so many views.
    unsafe fn view_layers(&self, view: glow::Texture, attachment: &ViewAttachment, views: u32);

    /// `glGetTextureParameteriv`, for a name with one value.
    unsafe fn texture_parameter(&self, texture: glow::Texture, name: u32) -> i32;

    /// `glGetTextureLevelParameteriv`.
    unsafe fn texture_level_parameter(&self, texture: glow::Texture, level: u32, name: u32) -> i32;

    /// The names of a program's active storage blocks.
    unsafe fn storage_block_names(&self, program: glow::Program) -> Vec<String>;

    /// The binding point of one of them.
    unsafe fn storage_block_binding(&self, program: glow::Program, index: u32) -> u32;

    /// `glGetUniform*v`, for a type of 64-bit components, each as two words.
    unsafe fn wide_uniform(
        &self,
        program: glow::Program,
        at: &glow::UniformLocation,
        ty: ValueType,
    ) -> [u32; 32];

    /// `glUniform*v`, likewise.
    unsafe fn set_wide_uniform(&self, at: &glow::UniformLocation, ty: ValueType, words: &[u32]);

    /// Whether a query is active on `target`.
    unsafe fn has_current_query(&self, target: u32) -> bool;

    /// `glTextureBarrier`.
    unsafe fn texture_barrier(&self);

    /// `glFramebufferFetchBarrierEXT`.
    unsafe fn fetch_barrier(&self);

    /// `glClipControl`.
    unsafe fn clip_control(&self, origin: u32, depth: u32);

    /// `glBlendBarrier`.
    unsafe fn blend_barrier(&self);

    /// `glShadeModel`.
    unsafe fn shade_model(&self, model: u32);

    /// `glClipPlane`.
    unsafe fn clip_plane(&self, plane: u32, equation: [f64; 4]);

    /// `glProvokingVertex`.
    unsafe fn provoking_vertex(&self, convention: u32);

    /// `glPatchParameteri`.
    #[cfg(not(webgl))]
    unsafe fn patch_vertices(&self, vertices: u32);

    /// `glPatchParameterfv`, for both its parameters.
    #[cfg(not(webgl))]
    unsafe fn default_levels(&self, outer: [f32; 4], inner: [f32; 2]);

    /// `glPrimitiveRestartIndex`.
    unsafe fn primitive_restart_index(&self, index: u32);
}
