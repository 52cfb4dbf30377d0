//! The two ways in which a test reaches glfit: through the [`Shim`](crate::Shim), or as an app does that
//! makes plain GL calls through the wrapped loader. Only the calls that differ between them are here.

#[cfg(all(feature = "intercept", not(webgl)))]
pub mod app;
mod shim;

use super::Done;
use crate::reflection::{BlockKind, Reflection};
use crate::suite::format::command::Submission;
use crate::{
    BlendFactors, Diagnostics, DrawCommand, DrawError, ImageBinding, IndexType, Options, Plan, Polyfill,
};
use crate::{LayeredAttachment, Source, Translation, ViewAttachment};
use glow::HasContext;
use std::rc::Rc;

/// One draw command of a test.
pub struct DrawCall<'a> {
    pub mode: u32,
    /// The type and the bytes of the indices in the bound buffer.
    pub indices: Option<(IndexType, &'a [u8])>,
    pub submission: Submission,
    /// At least one. An indirect draw has them in the bound buffer too.
    pub commands: &'a [DrawCommand],
    pub no_overlap: bool,
}

impl DrawCall<'_> {
    /// The commands as an indirect draw reads them.
    pub fn records(&self) -> Vec<u8> {
        let words = self.commands.iter().flat_map(|command| {
            let start = [command.count, command.instances, command.first as u32];
            start
                .into_iter()
                .chain(self.indices.map(|_| command.base_vertex as u32))
                .chain([command.first_instance])
        });
        words.flat_map(u32::to_ne_bytes).collect()
    }
}

/// A context's side of a door. Like the runner, it exists only while its context is current.
pub trait Door {
    fn gl(&self) -> &glow::Context;

    /// Whether it is the wrapped loader.
    fn wraps(&self) -> bool {
        false
    }

    /// The address of a function, where it isn't the driver's own.
    #[cfg(not(webgl))]
    fn wrapper(&self, _name: &std::ffi::CStr) -> Option<*const std::ffi::c_void> {
        None
    }

    /// Links the program that gave `translation`, and puts it in use.
    fn link(
        self: Rc<Self>,
        translation: Translation,
        sources: &[Source],
        options: &Options,
    ) -> Done<Result<Rc<Program>, Diagnostics>>;

    /// Fails if this door takes a program that translation has refused.
    fn confirm_refusal(&self, sources: &[Source], options: &Options) -> Done;

    /// The polyfills that the last draw took, if this door tells.
    fn polyfills_used(&self) -> Option<Vec<Polyfill>>;

    /// Turns the checker of compute shaders on, if this door can tell what it finds.
    fn check_kernels(&self) {}
    /// What it has found since this was last called.
    fn findings(&self) -> Vec<String> {
        Vec::new()
    }

    fn set_clip_distance(&self, index: u32, is_enabled: bool) -> Done;

    /// For one draw buffer, or for all.
    fn blend_func(&self, buffer: Option<u32>, factors: BlendFactors) -> Done;

    /// The context must have the feature.
    unsafe fn clip_control(&self, origin: u32, depth: u32) -> Done;

    fn provoking_vertex(&self, convention: u32) -> Done;

    fn set_two_sided(&self, is_two_sided: bool) -> Done;
    fn set_flat_shading(&self, is_flat: bool) -> Done;
    fn set_clip_plane(&self, index: u32, plane: [f32; 4]) -> Done;
    /// For the texture that is bound to `target`, which compares.
    fn set_depth_texture_mode(&self, target: u32, mode: u32) -> Done;

    /// A buffer must be bound.
    unsafe fn wide_attribute_pointer(&self, location: u32, size: u32, stride: u32, offset: usize) -> Done;

    fn patch_vertices(&self, count: i32) -> Done;

    /// `levels` are as many as the parameter `name` has.
    fn default_levels(&self, name: u32, levels: &[f32]) -> Done;

    fn advanced_equation(&self, equation: u32) -> Done;
    fn blend_barrier(&self) -> Done;

    fn fetch_barrier(&self);

    /// The range must be inside the buffer that is bound to `target`.
    unsafe fn read_buffer(&self, target: u32, offset: usize, bytes: &mut [u8]) -> bool;

    /// The target through which to fill a block's buffer.
    fn block_target(&self, kind: BlockKind) -> u32;

    /// `bytes` are those of a uniform buffer, for a door that can't read them from it.
    fn bind_block(&self, kind: BlockKind, point: u32, buffer: glow::Buffer, bytes: &[u8]) -> Done;

    fn bind_counters(&self, point: u32, buffer: glow::Buffer) -> Done;
    fn bind_image(&self, unit: u32, image: ImageBinding) -> Done;
    /// Gives an indirect draw these commands.
    fn set_commands(&self, records: &[u8]) -> Done;
    /// Makes what shaders have written visible to everything, where they can write at all.
    fn memory_barrier(&self);
    fn set_texture_size(&self, texture: glow::Texture, size: [u32; 3]);

    fn set_window(&self, framebuffer: glow::Framebuffer, height: u32);

    /// A framebuffer for all the views, and one for the first alone.
    fn multiview_target(&self, views: u32, attachments: &[ViewAttachment]) -> Done<[glow::Framebuffer; 2]>;

    /// A framebuffer for all the layers, and one for the first alone.
    fn layered_target(&self, attachment: LayeredAttachment) -> Done<[glow::Framebuffer; 2]>;

    /// Begins transform feedback for the program in use, or ends it. The context must have the feature.
    unsafe fn switch_feedback(&self, mode: Option<u32>, _plan: &Plan) -> Done {
        // SAFETY: the caller's promise.
        unsafe { switch_feedback(self.gl(), mode) }
    }

    /// Has clears reach every view, or every layer.
    fn broadcast(&self, clears: &dyn Fn());

    fn clear(&self, mask: u32);
}

/// GL's own calls for [`Door::switch_feedback`].
unsafe fn switch_feedback(gl: &glow::Context, mode: Option<u32>) -> Done {
    // SAFETY: the caller's promise.
    unsafe { mode.map_or_else(|| gl.end_transform_feedback(), |mode| gl.begin_transform_feedback(mode)) };
    Ok(())
}

pub type Program = dyn Linked;

/// A program's side of a door. Names are the author's.
pub trait Linked {
    fn reflection(&self) -> &Reflection;

    fn plan(&self) -> &Plan;

    fn attribute_location(&self, name: &str) -> Option<u32>;

    fn uniform_location(&self, name: &str) -> Option<glow::UniformLocation>;

    /// The uniform that the author gave this location.
    fn uniform_at(&self, location: u32) -> Option<glow::UniformLocation>;

    /// Sets matrices that aren't square, unless GL's own call is the way to do that.
    fn set_matrices(&self, name: &str, values: &[f32]) -> Option<Done>;

    /// Sets 64-bit numbers from their bits, unless GL's own call is the way to do that.
    fn set_wide(&self, _name: &str, _scalar: crate::reflection::Scalar, _bits: &[u64]) -> Option<Done> {
        None
    }

    fn set_block_binding(&self, name: &str, binding: u32);

    fn set_subroutine(&self, stage: crate::Stage, uniform: &str, function: &str) -> Done;

    fn set_immediates(&self, bytes: &[u8]) -> Done;

    /// The draw must stay within its buffers. The inner error is its refusal.
    unsafe fn draw(&self, call: &DrawCall) -> Done<Result<(), DrawError>>;

    /// The shader must stay within its buffers.
    unsafe fn dispatch(&self, groups: [u32; 3]) -> Result<(), DrawError>;
}
