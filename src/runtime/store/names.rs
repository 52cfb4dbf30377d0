//! Tells an object from a later one that has its name.
//!
//! Deleting a buffer or a texture frees its name at once, but the object lives on in any vertex array or
//! framebuffer that isn't bound (OpenGL 4.6, section 5.1.3), and the driver goes on reporting it under that name.
//! So the times at which objects are made and attached are recorded. A name stands for what is attached only if its
//! present object is the older. Time is the number of deletions so far, since only one of those can free a name.

use crate::runtime::gl::object::AnyObject;
use rustc_hash::FxHashMap;

/// A place in one of a context's own objects that holds a shared one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Slot {
    ElementBuffer,
    /// A vertex buffer binding point, which `glVertexAttribPointer` numbers like its attribute.
    VertexBuffer(u32),
    /// An attachment point.
    Image(u32),
}

/// A vertex array or a framebuffer, by its name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Container {
    VertexArray(u32),
    Framebuffer(u32),
}

/// For each of a context's containers, when each slot was last filled. One that is missing was filled before
/// any deletion, or unseen.
pub(crate) type Attachments = FxHashMap<Container, FxHashMap<Slot, u64>>;

/// When each of a share group's live objects was made. One that is missing was made before any deletion.
pub(crate) type Creations = FxHashMap<AnyObject, u64>;
