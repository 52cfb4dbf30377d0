//! Asks the driver for the value of a key.

use crate::Feature;
use crate::caps::Limit;
use crate::runtime::gl::calls::{ExtraCalls, Image};
use crate::runtime::gl::object::AnyObject;
use crate::runtime::state::attachment::attachment_points;
use crate::runtime::state::texture_info::binding_of;
use crate::runtime::store::key::{DRAW_FRAMEBUFFER, StateKey, StateValue, VERTEX_ARRAY};
use crate::runtime::store::names::{Container, Slot};
use crate::runtime::{AppState, Attachment, Driver, Queried, StreamSource};
use glow::HasContext;

pub(super) fn value_of(driver: &Driver, key: StateKey) -> StateValue {
    let word = StateValue::from_word;
    match key {
        StateKey::Integers(name) => StateValue::Words(Queried.integers(driver, name).map(|it| it as u32)),
        StateKey::Floats(name) => StateValue::Words(Queried.floats(driver, name).map(f32::to_bits)),
        StateKey::Enabled(capability) => word(Queried.enabled(driver, capability).into()),
        StateKey::Bound(_) if driver.store.cache.absent.borrow().contains(&key) => word(0),
        StateKey::Bound(name) => word(integer(driver, name)),
        StateKey::IsBuffer(buffer) => {
            word((Queried.is_buffer(driver, buffer) && !holds_namesake(driver, buffer)).into())
        }
        StateKey::Attachment(point) => StateValue::Attachment(Queried.attachment(driver, point).map(|it| {
            Attachment {
                texture: it
                    .texture
                    .filter(|(texture, _)| !is_namesake(driver, (*texture).into(), Slot::Image(point))),
                ..it
            }
        })),
        StateKey::FramebufferSize => {
            let size = Queried.framebuffer_size(driver).filter(|_| !has_namesake_image(driver));
            StateValue::Words(size.map_or([0; 4], |[width, height]| [width, height, 0, 0]))
        }
        StateKey::ReadBuffer(framebuffer) => word(Queried.read_buffer(driver, framebuffer)),
        StateKey::TextureUnit(unit) => {
            let (texture, sampler) = Queried.texture_unit(driver, unit);
            StateValue::Words([texture.map_or(0, |it| it.0.get()), sampler.map_or(0, |it| it.0.get()), 0, 0])
        }
        StateKey::Texture(unit, target) => word(on_unit(driver, unit, binding_of(target))),
        StateKey::Sampler(_) if !driver.has(Feature::SamplerObjects) => word(0),
        StateKey::Sampler(unit) => word(on_unit(driver, unit, glow::SAMPLER_BINDING)),
        StateKey::TextureParameter(texture, name) => {
            word(Queried.texture_parameter(driver, texture, name) as u32)
        }
        StateKey::Querying(target) => word(Queried.is_querying(driver, target).into()),
        StateKey::Stream(location) => StateValue::Stream(Queried.vertex_stream(driver, location)),
    }
}

fn integer(driver: &Driver, name: u32) -> u32 {
    Queried.integers(driver, name)[0] as u32
}

/// The binding `name` of a texture unit.
fn on_unit(driver: &Driver, unit: u32, name: u32) -> u32 {
    let active = integer(driver, glow::ACTIVE_TEXTURE);
    // SAFETY: a driver's context is current.
    let select = |unit| unsafe { driver.gl.active_texture(unit) };
    select(glow::TEXTURE0 + unit);
    let object = integer(driver, name);
    select(active);
    object
}

/// The app never attaches one of glfit's own objects, which therefore count as the newest.
fn creation_time(driver: &Driver, object: AnyObject) -> u64 {
    let group = &driver.store.group;
    let recorded = group.objects().creations.get(&object).copied().unwrap_or_default();
    if group.is_own(driver.store.id, object) { u64::MAX } else { recorded }
}

/// Whether what the bound container has in `slot` is an earlier object with the name of `object`.
fn is_namesake(driver: &Driver, object: AnyObject, slot: Slot) -> bool {
    let made_at = creation_time(driver, object);
    let container = || match slot {
        Slot::Image(_) => Container::Framebuffer(value_of(driver, DRAW_FRAMEBUFFER).word()),
        _ => Container::VertexArray(value_of(driver, VERTEX_ARRAY).word()),
    };
    let attached_at = || driver.store.attachments.borrow().get(&container())?.get(&slot).copied();
    made_at != 0 && attached_at().is_none_or(|time| time < made_at)
}

/// Whether the bound vertex array has an earlier buffer with the name of `buffer`.
fn holds_namesake(driver: &Driver, buffer: glow::Buffer) -> bool {
    if creation_time(driver, buffer.into()) == 0 {
        return false;
    }
    let streams = (0..driver.caps.limit(Limit::MaxVertexAttribs) as u32)
        .filter_map(|at| Queried.vertex_stream(driver, at));
    let slots = streams.filter(|stream| stream.buffer() == Some(buffer)).map(|stream| match stream.source {
        StreamSource::Pointer { location: index, .. } | StreamSource::Binding { binding: index, .. } => {
            Slot::VertexBuffer(index)
        }
    });
    let elements =
        (driver.bound(glow::ELEMENT_ARRAY_BUFFER_BINDING) == Some(buffer)).then_some(Slot::ElementBuffer);
    slots.chain(elements).any(|slot| is_namesake(driver, buffer.into(), slot))
}

fn has_namesake_image(driver: &Driver) -> bool {
    attachment_points(driver).any(|point| {
        // SAFETY: a driver's context is current, and a framebuffer object is bound.
        let object = match unsafe { driver.calls.attached_image(&driver.gl, driver.draw_target(), point) } {
            Some(Image::Texture(texture, _)) => texture.into(),
            Some(Image::Renderbuffer(renderbuffer)) => renderbuffer.into(),
            Some(Image::Unnamed) | None => return false,
        };
        is_namesake(driver, object, Slot::Image(point))
    })
}
