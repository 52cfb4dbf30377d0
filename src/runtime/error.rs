//! Why a draw was refused.

use crate::Feature;

/// Why a call on a [`Shim`](super::Shim) was refused. GL's state is as it was before the call.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DrawError {
    /// The call needs a feature that has no rung on this context.
    #[error("this context lacks {} (`{}`), which comes with {}", .0.summary(), .0, .0.availability())]
    MissingFeature(Feature),
    /// The call is wrong on any context.
    #[error("{0}")]
    Invalid(&'static str),
    /// The call is valid, but no rung of the linked program gives the native result for it.
    #[error("{} (`{feature}`) can't be polyfilled here: {cause}", feature.summary())]
    Unsupported {
        /// The feature being polyfilled.
        feature: Feature,
        /// What stands in the way, and any remedy.
        cause: &'static str,
    },
    /// A WGSL shader reads its fragment's position in a window of unknown height.
    #[error("the shader counts rows from the window's top: give the window's height to `Shim::set_window`")]
    UnknownWindowHeight,
    /// A multiview target's attachments don't make a framebuffer; this is the driver's status.
    #[error(
        "the attachments must be renderable 2D array textures with a layer for each view (status {0:#x})"
    )]
    IncompleteFramebuffer(u32),
    /// The draw needs a variant of the program, and that couldn't be translated or linked.
    #[error("the draw needs another form of its program, which can't be made:\n{0}")]
    Variant(String),
    /// A compute shader that the processor ran didn't finish. Its buffers and images are as they were.
    #[error("the compute shader didn't finish: {0}")]
    Kernel(String),
    /// The context is lost, as after a reset of the GPU, and its objects with it.
    #[error("the OpenGL context is lost; make a new one, with a new shim and new programs")]
    ContextLost,
    /// The driver couldn't create an object.
    #[error("the driver failed: {0}")]
    Driver(String),
}
