//! The names of objects: glfit's own stay out of the app's way, and a name that is used again is told from its
//! earlier use, as [`names`](crate::runtime::store::names) describes.

use crate::Feature;
use crate::intercept::context::Context;
use crate::intercept::context::current::revalidate_context;
use crate::intercept::entry::arguments::slice;
use crate::intercept::entry::watch::{PROGRAM_IN_USE, STATE};
use crate::intercept::program::lifetime;
use crate::runtime::gl::object::AnyObject;
use crate::runtime::store::Change;
use crate::runtime::store::names::{Container, Slot};
use glow::HasContext;
use std::num::NonZeroU32;

handlers! {
    (cx, next, forward)

    [glIsBuffer] (name,), STATE => cx.is_apps(object(name, glow::NativeBuffer), forward());
    [glIsFramebuffer] (name,), STATE => cx.is_apps(object(name, glow::NativeFramebuffer), forward());
    [glIsProgram] (name,), STATE | PROGRAM_IN_USE => {
        lifetime::finish_deletes(cx);
        cx.is_apps(object(name, glow::NativeProgram), forward())
    };
    [glIsRenderbuffer] (name,), STATE => cx.is_apps(object(name, glow::NativeRenderbuffer), forward());
    [glIsSampler] (name,), STATE => cx.is_apps(object(name, glow::NativeSampler), forward());
    [glIsTexture glIsTextureEXT] (name,), STATE => cx.is_apps(object(name, glow::NativeTexture), forward());
    [glIsTransformFeedback] (name,), STATE => cx.is_apps(object(name, glow::NativeTransformFeedback), forward());
    [glIsShader] (name,), true => if name == cx.group.sentinel { 0 } else { forward() };
    [glIsVertexArray] (name,), true => if cx.is_sentinel_array(name) { 0 } else { forward() };

    [glCreateBuffers] (count, names), STATE => { forward(); created(cx, slice(names, count), glow::NativeBuffer) };
    [glCreateTextures] (_, count, names), STATE => { forward(); created(cx, slice(names, count), glow::NativeTexture) };
    [glCreateRenderbuffers] (count, names), STATE => { forward(); created(cx, slice(names, count), glow::NativeRenderbuffer) };

    // Meeting the context opens the gates through which it must see these objects being filled.
    [glGenBuffers glGenTextures] _, true => forward();
    [glGenVertexArrays glCreateVertexArrays] _, revalidate_context() => forward();
}

fn object<T: Into<AnyObject>>(name: u32, kind: impl Fn(NonZeroU32) -> T) -> Option<AnyObject> {
    NonZeroU32::new(name).map(|name| kind(name).into())
}

/// Precedes a call that makes the object `name` if there is none.
pub(super) fn free<T: Into<AnyObject>>(cx: &Context, name: u32, kind: impl Fn(NonZeroU32) -> T) {
    object(name, kind).into_iter().for_each(|object| {
        cx.free_name(object);
        let (group, gl) = (&cx.store().group, cx.shim.gl());
        if group.count(Change::Names) != 0 && !group.objects().creations.contains_key(&object) {
            // SAFETY: the context is current, and the app is making a call with an object of this kind.
            let exists = unsafe {
                match object {
                    AnyObject::Buffer(buffer) => gl.is_buffer(buffer),
                    AnyObject::Texture(texture) => gl.is_texture(texture),
                    AnyObject::Renderbuffer(renderbuffer) => gl.is_renderbuffer(renderbuffer),
                    _ => return,
                }
            };
            group.objects().creations.insert(object, if exists { 0 } else { group.count(Change::Names) });
        }
    });
}

fn created<T: Into<AnyObject>>(cx: &Context, names: &[u32], kind: impl Fn(NonZeroU32) -> T) {
    let (group, objects) = (&cx.store().group, names.iter().filter_map(|name| object(*name, &kind)));
    group.objects().creations.extend(objects.map(|object| (object, group.count(Change::Names))));
}

/// Precedes a call that deletes objects.
pub(super) fn free_all<T: Into<AnyObject>>(cx: &Context, names: &[u32], kind: impl Fn(NonZeroU32) -> T) {
    names.iter().filter_map(|name| object(*name, &kind)).for_each(|object| cx.free_name(object));
}

/// Precedes the deletion of objects that a vertex array or a framebuffer may go on holding.
pub(super) fn delete<T: Into<AnyObject>>(cx: &Context, names: &[u32], kind: impl Fn(NonZeroU32) -> T) {
    use Feature::*;
    // The polyfills of these bind by name what they find attached. Other contexts needn't pay for the records.
    let features = [
        BaseVertex,
        BaseInstance,
        DualSource,
        FramebufferFetch,
        FramebufferFetchArm,
        FramebufferFetchNonCoherent,
    ];
    let is_needed = |feature| cx.advertised.caps.has(feature) && !cx.caps().has(feature);
    let has_fetch = cx.caps().has(FramebufferFetch) || cx.caps().has(FramebufferFetchNonCoherent);
    if !STATE.is_up()
        && !features[..if has_fetch { 2 } else { features.len() }].iter().copied().any(is_needed)
    {
        return;
    }
    STATE.raise();
    free_all(cx, names, &kind);
    let group = &cx.store().group;
    group.announce(Change::Names);
    names
        .iter()
        .filter_map(|name| object(*name, &kind))
        .for_each(|object| _ = group.objects().creations.remove(&object));
}

/// Follows a call that fills `slots` of a container.
pub(super) fn attach(
    cx: &Context,
    container: impl FnOnce() -> Container,
    slots: impl IntoIterator<Item = Slot>,
) {
    let now = cx.store().group.count(Change::Names);
    if now != 0 {
        let container = container();
        cx.store()
            .attachments
            .borrow_mut()
            .entry(container)
            .or_default()
            .extend(slots.into_iter().map(|slot| (slot, now)));
    }
}
