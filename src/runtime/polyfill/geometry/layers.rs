//! Layered framebuffers.
//!
//! Where the driver lacks them, one is like a polyfilled multiview target: it has an ordinary framebuffer for each
//! layer, and draws and clears are repeated for those.

use crate::Feature;
use crate::caps::Limit;
use crate::runtime::gl::restore::Restore;
use crate::runtime::polyfill::multiview::target::{MultiviewTarget, Targets, draw_buffers_for};
use crate::runtime::{AppState, DrawError, Driver, Queried};
use glow::{FRAMEBUFFER, HasContext};
use smallvec::SmallVec;

/// All the layers of one level of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayeredAttachment {
    /// `GL_COLOR_ATTACHMENT0`, `GL_DEPTH_STENCIL_ATTACHMENT` and so on.
    pub point: u32,
    /// An array texture, a 3D texture or a cube map.
    pub texture: glow::Texture,
    /// Its target, such as `GL_TEXTURE_CUBE_MAP`.
    pub target: u32,
    /// Its mipmap level.
    pub level: u32,
}

impl LayeredAttachment {
    /// Level 0 of `texture`.
    pub fn new(point: u32, target: u32, texture: glow::Texture) -> Self {
        Self { point, texture, target, level: 0 }
    }

    /// Attaches one layer to the framebuffer on `to`.
    pub(crate) fn attach(&self, driver: &Driver, to: u32, layer: u32) {
        let (gl, texture, level) = (&driver.gl, Some(self.texture), self.level as i32);
        // SAFETY: a driver's context is current, and any with a rung for geometry shaders has these calls.
        unsafe {
            match self.target {
                glow::TEXTURE_CUBE_MAP => gl.framebuffer_texture_2d(
                    to,
                    self.point,
                    glow::TEXTURE_CUBE_MAP_POSITIVE_X + layer,
                    texture,
                    level,
                ),
                _ => gl.framebuffer_texture_layer(to, self.point, texture, level, layer as i32),
            }
        }
    }

    /// Counts its layers with the bound framebuffer, which has nothing attached. OpenGL ES 3.0 can't be asked for a
    /// texture's depth, but a layer that it lacks makes a framebuffer incomplete (section 4.4.4.1).
    fn count_layers(&self, driver: &Driver) -> Result<u32, DrawError> {
        let most = match self.target {
            glow::TEXTURE_CUBE_MAP => 6,
            glow::TEXTURE_3D => driver.caps.limit(Limit::Max3dTextureSize) as u32,
            _ => driver.caps.limit(Limit::MaxArrayTextureLayers) as u32,
        };
        let check = |layer| {
            self.attach(driver, FRAMEBUFFER, layer);
            check_status(driver)
        };
        // SAFETY: a driver's context is current.
        let _detach = Restore(|| unsafe {
            driver.gl.framebuffer_renderbuffer(FRAMEBUFFER, self.point, glow::RENDERBUFFER, None)
        });
        check(0)?;
        let (mut present, mut absent) = (if self.target == glow::TEXTURE_CUBE_MAP { 5 } else { 0 }, most);
        while absent - present > 1 {
            let middle = present.midpoint(absent);
            *(if check(middle).is_ok() { &mut present } else { &mut absent }) = middle;
        }
        Ok(absent)
    }
}

fn check_status(driver: &Driver) -> Result<(), DrawError> {
    // SAFETY: a driver's context is current.
    match unsafe { driver.gl.check_framebuffer_status(glow::DRAW_FRAMEBUFFER) } {
        glow::FRAMEBUFFER_COMPLETE => Ok(()),
        status => Err(DrawError::IncompleteFramebuffer(status)),
    }
}

/// A framebuffer whose layer a geometry shader chooses, which belongs to the context that made it.
#[derive(Clone, Debug)]
pub struct LayeredTarget {
    pub(crate) framebuffer: glow::Framebuffer,
    pub(crate) layers: SmallVec<[glow::Framebuffer; 8]>,
}

impl LayeredTarget {
    /// What to bind for drawing. Clear it through [`Shim::clear`](crate::Shim::clear) or
    /// [`Shim::broadcast`](crate::Shim::broadcast): where GL's own clear couldn't reach every layer, GL finds this
    /// framebuffer incomplete.
    pub fn framebuffer(&self) -> glow::Framebuffer {
        self.framebuffer
    }

    /// An ordinary framebuffer for each layer, to read or blit from.
    pub fn layers(&self) -> &[glow::Framebuffer] {
        &self.layers
    }
}

/// As [`Shim::layered_target`](crate::Shim::layered_target). If the app has a `framebuffer` of its own with layer 0 of
/// these attachments, that one names the target, and is neither changed nor deleted.
pub(crate) fn make(
    driver: &Driver,
    targets: &Targets,
    framebuffer: Option<glow::Framebuffer>,
    attachments: &[LayeredAttachment],
) -> Result<LayeredTarget, DrawError> {
    let rung = driver.caps.rung(Feature::Geometry).ok_or(DrawError::MissingFeature(Feature::Geometry))?;
    if attachments.is_empty() {
        return Err(DrawError::Invalid("a layered target needs an attachment"));
    }
    let (gl, mut made) = (&driver.gl, Vec::new());
    let bound = [Queried.draw_framebuffer(driver), Queried.read_framebuffer(driver)];
    // SAFETY: a driver's context is current.
    let _bindings = Restore(|| unsafe {
        gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, bound[0]);
        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, bound[1]);
    });
    // SAFETY: a driver's context is current, and has these calls since it has the rung.
    let mut open = |attachments: &[LayeredAttachment]| unsafe {
        let buffers = draw_buffers_for(driver, attachments.iter().map(|it| it.point));
        let new = driver.create()?;
        made.push(new);
        gl.bind_framebuffer(FRAMEBUFFER, Some(new));
        gl.read_buffer(buffers.iter().copied().find(|point| *point != glow::NONE).unwrap_or(glow::NONE));
        gl.draw_buffers(&buffers);
        Ok::<_, DrawError>(new)
    };
    let mut build = || {
        let probe = open(&[])?;
        let counts = attachments.iter().map(|it| it.count_layers(driver)).collect::<Result<Vec<_>, _>>()?;
        driver.delete(probe);
        // A clear reaches every layer of each attachment, even those that the others lack (OpenGL 4.6, section 9.8).
        let mut layers = SmallVec::new();
        for layer in 0..counts.iter().copied().max().unwrap_or(0) {
            layers.push(open(attachments)?);
            let present = attachments.iter().zip(&counts).filter(|(_, count)| layer < **count);
            present.for_each(|(it, _)| it.attach(driver, FRAMEBUFFER, layer));
            (layer == 0).then(|| check_status(driver)).transpose()?;
        }
        let framebuffer = framebuffer.map_or_else(|| open(attachments), Ok)?;
        if rung.is_native() {
            for it in attachments {
                // SAFETY: a driver's context is current, and has the call.
                unsafe { gl.framebuffer_texture(FRAMEBUFFER, it.point, Some(it.texture), it.level as i32) };
            }
            check_status(driver)?;
        }
        Ok(LayeredTarget { framebuffer, layers })
    };
    let target = build().inspect_err(|_| made.into_iter().for_each(|it| driver.delete(it)))?;
    if !rung.is_native() {
        let buffers = draw_buffers_for(driver, attachments.iter().map(|it| it.point));
        targets.add(MultiviewTarget::of_layers(
            target.framebuffer,
            framebuffer.is_none(),
            target.layers.clone(),
            buffers,
        ));
    }
    Ok(target)
}
