//! What a framebuffer must know of an image that is attached to it. There are records only on OpenGL ES.

use super::objects::texture::Image;
use super::objects::{bindings, renderbuffers};
use super::target::Face;
use crate::intercept::provide::Layer;

/// What the driver has for an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    /// The target is a cube map's face, if one was asked for.
    Texture {
        name: u32,
        target: u32,
    },
    Renderbuffer(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Storage {
    /// The app's target, or `GL_RENDERBUFFER`.
    pub target: u32,
    /// A multisample texture's changes whenever it is given an image.
    pub object: Object,
    /// The app's internal format.
    pub format: u32,
    pub drivers_format: u32,
    /// The width, the height, and the depth or the number of layers. A 1D array's height is 1.
    pub size: [usize; 3],
    pub samples: i32,
    pub has_fixed_locations: bool,
    /// Whether the driver's format has an alpha that the app's lacks. It is 1, and must stay so.
    pub has_padded_alpha: bool,
    /// Whether the driver's format has floats for the app's normalised numbers, and so clamps nothing.
    pub is_widened: bool,
    /// Whether the driver can render to its format.
    pub is_renderable: bool,
    /// The sizes of red, green, blue, alpha, depth and stencil that the app is told.
    pub bits: [i32; 6],
    pub component_type: u32,
    pub is_compressed: bool,
}

impl Storage {
    fn new(cx: &Layer, target: u32, object: Object, image: Image) -> Self {
        Self {
            target,
            object,
            format: image.format.name,
            drivers_format: image.stored.name,
            size: image.size,
            samples: image.samples,
            has_fixed_locations: image.has_fixed_locations,
            has_padded_alpha: image.has_padded_alpha(),
            is_widened: image.is_widened(),
            is_renderable: image.stored.is_renderable(cx) && image.format.codec().is_none(),
            bits: image.bits(),
            component_type: image.format.component_type(),
            is_compressed: image.format.codec().is_some(),
        }
    }
}

/// The app's target and the driver's for `texture`, unless there is no such texture.
pub fn target_of(cx: &Layer, texture: u32) -> Option<(u32, u32)> {
    bindings::find(cx, texture).map(|it| (it.target.name(), it.target.for_driver(cx).name()))
}

/// One level of `texture`, if it has that image. A cube map's is of `face_target`, or else of its first face.
pub fn storage(cx: &Layer, texture: u32, level: i32, face_target: Option<u32>) -> Option<Storage> {
    let texture = bindings::find(cx, texture)?;
    let (target, state) = (texture.target, texture.state());
    let face = face_target.and_then(|it| Face::named(it).ok()).filter(|face| face.target == target);
    let image = state.image(face.unwrap_or(Face::of(target, 0)), level)?;
    let object = match state.renderbuffer {
        0 => Object::Texture {
            name: state.object,
            target: face.map_or(target.for_driver(cx).name(), |face| face.for_driver(cx)),
        },
        renderbuffer => Object::Renderbuffer(renderbuffer),
    };
    Some(Storage::new(cx, target.name(), object, Image { size: target.arrange(image.size), ..image }))
}

pub fn renderbuffer_storage(cx: &Layer, name: u32) -> Option<Storage> {
    Some(Storage::new(cx, glow::RENDERBUFFER, Object::Renderbuffer(name), renderbuffers::find(cx, name)?))
}
