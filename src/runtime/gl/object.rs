//! The kinds of GL object that polyfills make, and whose bindings they put back.

use glow::HasContext;

// glow's aliases are associated types, which the compiler can't tell apart in an `impl`.
#[cfg(not(webgl))]
use {
    Copy as Handle,
    glow::{
        NativeBuffer as Buffer, NativeFramebuffer as Framebuffer, NativeProgram as Program,
        NativeRenderbuffer as Renderbuffer, NativeSampler as Sampler, NativeTexture as Texture,
        NativeTransformFeedback as TransformFeedback, NativeVertexArray as VertexArray,
    },
};
#[cfg(webgl)]
use {
    glow::{
        WebBufferKey as Buffer, WebFramebufferKey as Framebuffer, WebProgramKey as Program,
        WebRenderbufferKey as Renderbuffer, WebSamplerKey as Sampler, WebTextureKey as Texture,
        WebTransformFeedbackKey as TransformFeedback, WebVertexArrayKey as VertexArray,
    },
    slotmap::Key as Handle,
};

/// One of glow's handles. Ask for a binding with [`Driver::bound`](crate::runtime::Driver::bound).
///
/// # Safety
///
/// For every method, the context must be current and must have objects of this kind.
pub(crate) trait Object: Handle + Into<AnyObject> {
    /// glow's query for the binding `name`.
    unsafe fn bound(gl: &glow::Context, name: u32) -> Option<Self>;

    unsafe fn create(gl: &glow::Context) -> Result<Self, String>;

    /// Whether the object still exists. If not, glow forgets it.
    #[cfg(webgl)]
    unsafe fn keep_unless_deleted(self, gl: &glow::Context) -> bool;
}

macro_rules! objects {
    ($($ty:ident $bound:ident $create:ident $exists:expr, $delete:ident;)*) => {
        /// An object of any of those kinds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum AnyObject {
            $($ty($ty),)*
        }

        impl AnyObject {
            /// # Safety
            ///
            /// The context must be current, and have objects of this kind.
            pub unsafe fn delete(self, gl: &glow::Context) {
                match self {
                    // SAFETY: the caller's promise.
                    $(Self::$ty(object) => unsafe { gl.$delete(object) },)*
                }
            }

            /// Whether the whole share group has it. Objects that hold others belong to one context
            /// (OpenGL 4.6, chapter 5).
            pub fn is_shared(self) -> bool {
                !matches!(self, Self::Framebuffer(_) | Self::TransformFeedback(_) | Self::VertexArray(_))
            }
        }

        $(impl From<$ty> for AnyObject {
            fn from(object: $ty) -> Self {
                Self::$ty(object)
            }
        }

        impl Object for $ty {
            #[inline]
            #[allow(clippy::disallowed_methods)]
            unsafe fn bound(gl: &glow::Context, name: u32) -> Option<Self> {
                // SAFETY: the trait's contract.
                unsafe { gl.$bound(name) }
            }

            unsafe fn create(gl: &glow::Context) -> Result<Self, String> {
                // SAFETY: the trait's contract.
                unsafe { gl.$create() }
            }

            #[cfg(webgl)]
            unsafe fn keep_unless_deleted(self, gl: &glow::Context) -> bool {
                let exists: unsafe fn(&glow::Context, Self) -> bool = $exists;
                // SAFETY: the trait's contract. WebGL ignores a second deletion.
                unsafe {
                    exists(gl, self) || {
                        gl.$delete(self);
                        false
                    }
                }
            }
        })*
    };
}

objects! {
    Buffer get_parameter_buffer create_buffer HasContext::is_buffer, delete_buffer;
    Framebuffer get_parameter_framebuffer create_framebuffer HasContext::is_framebuffer, delete_framebuffer;
    Program get_parameter_program create_program HasContext::is_program, delete_program;
    Renderbuffer get_parameter_renderbuffer create_renderbuffer HasContext::is_renderbuffer, delete_renderbuffer;
    // glow has no `glIsSampler`.
    Sampler get_parameter_sampler create_sampler |_, _| true, delete_sampler;
    Texture get_parameter_texture create_texture HasContext::is_texture, delete_texture;
    TransformFeedback get_parameter_transform_feedback create_transform_feedback
        HasContext::is_transform_feedback, delete_transform_feedback;
    VertexArray get_parameter_vertex_array create_vertex_array |_, _| true, delete_vertex_array;
}
