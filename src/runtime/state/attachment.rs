//! What is attached to the framebuffer being drawn to.

use crate::Feature;
use crate::caps::Limit;
use crate::runtime::gl::calls::{ExtraCalls, Image};
use crate::runtime::{AppState, Attachment, AttachmentFormat, Driver};
use glow::HasContext;

const NUM_VIEWS_OVR: u32 = 0x9630;

impl Attachment {
    /// Asks the driver about `point` of the draw framebuffer.
    pub(crate) fn query(driver: &Driver, point: u32) -> Option<Self> {
        let gl = &driver.gl;
        if !driver.has(Feature::FramebufferBlit) {
            // Before OpenGL 3.0 and ES 3.0, only the framebuffer as a whole tells its bits.
            let names = [glow::RED_BITS, glow::GREEN_BITS, glow::BLUE_BITS, glow::ALPHA_BITS];
            // SAFETY: a driver's context is current.
            let colour_bits = names.map(|name| unsafe { gl.get_parameter_i32(name) } as u8);
            let component_type = if colour_bits[0] < 16 { glow::UNSIGNED_NORMALIZED } else { glow::FLOAT };
            // SAFETY: as above. The extension has the query for any image in a framebuffer object.
            let is_srgb = driver.lists("GL_EXT_sRGB")
                && colour_bits != [0; 4]
                && driver.bound::<glow::Framebuffer>(glow::FRAMEBUFFER_BINDING).is_some()
                && unsafe {
                    let get = |name| {
                        gl.get_framebuffer_attachment_parameter_i32(glow::FRAMEBUFFER, point, name) as u32
                    };
                    get(glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != glow::NONE
                        && get(glow::FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == glow::SRGB
                };
            let format =
                AttachmentFormat { component_type, colour_bits, depth_bits: 0, stencil_bits: 0, is_srgb };
            return (colour_bits != [0; 4]).then_some(Self {
                format,
                texture: None,
                is_layered: false,
                views: 0,
            });
        }
        // SAFETY: a driver's context is current, and each name is asked only of the objects that have it.
        let get = |name| unsafe {
            gl.get_framebuffer_attachment_parameter_i32(glow::DRAW_FRAMEBUFFER, point, name)
        } as u32;
        let object = Some(get(glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)).filter(|ty| *ty != glow::NONE)?;
        let colours = [
            glow::FRAMEBUFFER_ATTACHMENT_RED_SIZE,
            glow::FRAMEBUFFER_ATTACHMENT_GREEN_SIZE,
            glow::FRAMEBUFFER_ATTACHMENT_BLUE_SIZE,
            glow::FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE,
        ];
        let format = AttachmentFormat {
            component_type: get(glow::FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE),
            colour_bits: colours.map(|name| get(name) as u8),
            depth_bits: get(glow::FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE) as u8,
            stencil_bits: get(glow::FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) as u8,
            is_srgb: get(glow::FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == glow::SRGB,
        };
        if object != glow::TEXTURE {
            return Some(Self { format, texture: None, is_layered: false, views: 0 });
        }
        // SAFETY: a driver's context is current, and a texture is attached.
        let image = unsafe { driver.calls.attached_image(gl, glow::DRAW_FRAMEBUFFER, point) };
        Some(Self {
            format,
            texture: if let Some(Image::Texture(texture, level)) = image {
                Some((texture, level))
            } else {
                None
            },
            is_layered: driver.has(Feature::Geometry) && get(glow::FRAMEBUFFER_ATTACHMENT_LAYERED) != 0,
            views: if driver.has(Feature::Multiview) { get(NUM_VIEWS_OVR) } else { 0 },
        })
    }
}

/// The points at which a framebuffer object can have an image.
pub(crate) fn attachment_points(driver: &Driver) -> impl Iterator<Item = u32> {
    // SAFETY: a driver's context is current, and has the name if it has draw buffers and framebuffer objects.
    let most = || unsafe { driver.gl.get_parameter_i32(glow::MAX_COLOR_ATTACHMENTS) } as usize;
    let colours = if driver.caps.limit(Limit::MaxDrawBuffers) > 1 { most() } else { 1 };
    (glow::COLOR_ATTACHMENT0..).take(colours).chain([glow::DEPTH_ATTACHMENT, glow::STENCIL_ATTACHMENT])
}

/// The size of the framebuffer object being drawn to, which is the least of its images' sizes (OpenGL 4.6,
/// section 9.2), unless one of those is unknown.
pub(super) fn framebuffer_size(driver: &Driver, state: &(impl AppState + ?Sized)) -> Option<[u32; 2]> {
    state.draw_framebuffer(driver)?;
    let mut least: Option<[u32; 2]> = None;
    for point in attachment_points(driver) {
        // SAFETY: a driver's context is current, and a framebuffer object is bound.
        let size = match unsafe { driver.calls.attached_image(&driver.gl, driver.draw_target(), point) } {
            None => continue,
            Some(Image::Texture(texture, level)) => level_size(driver, texture, level)?,
            Some(Image::Renderbuffer(renderbuffer)) => renderbuffer_size(driver, renderbuffer),
            Some(Image::Unnamed) => return None,
        };
        least = Some(least.map_or(size, |least| [0, 1].map(|axis| least[axis].min(size[axis]))));
    }
    least
}

fn level_size(driver: &Driver, texture: glow::Texture, level: u32) -> Option<[u32; 2]> {
    if !driver.has(Feature::DirectStateAccess) {
        return driver.store.group.texture_size(texture, level).map(|[width, height, _]| [width, height]);
    }
    // SAFETY: a driver's context is current, and has the call.
    let side = |name| unsafe { driver.calls.texture_level_parameter(texture, level, name) } as u32;
    Some([glow::TEXTURE_WIDTH, glow::TEXTURE_HEIGHT].map(side)).filter(|size| !size.contains(&0))
}

fn renderbuffer_size(driver: &Driver, renderbuffer: glow::Renderbuffer) -> [u32; 2] {
    let (gl, bound) = (&driver.gl, driver.bound(glow::RENDERBUFFER_BINDING));
    // SAFETY: a driver's context is current, and each name has one value.
    unsafe {
        gl.bind_renderbuffer(glow::RENDERBUFFER, Some(renderbuffer));
        let sides = [glow::RENDERBUFFER_WIDTH, glow::RENDERBUFFER_HEIGHT];
        let size = sides.map(|name| gl.get_renderbuffer_parameter_i32(glow::RENDERBUFFER, name) as u32);
        gl.bind_renderbuffer(glow::RENDERBUFFER, bound);
        size
    }
}
