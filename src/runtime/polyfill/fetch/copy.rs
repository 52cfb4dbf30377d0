//! Copies of the destination's buffers, in textures. No pixel leaves the GPU.
//!
//! A copy has its attachment's format and the framebuffer's coordinates. All copies have one size,
//! which only grows, so a warm draw allocates nothing.

use super::stencil_planes::StencilPlanes;
use crate::Feature;
use crate::caps::{NEVER, Profile};
use crate::runtime::draw::colour_buffers::ColourBuffer;
use crate::runtime::draw::extent::Extent;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::restore::Restore;
use crate::runtime::{AttachmentFormat, DrawError};
use glow::HasContext;

/// A buffer to copy, and the format of its copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Colour {
        draw_buffer: u32,
        name: u32,
        format: u32,
        is_srgb: bool,
    },
    /// `mask` says which of the two, as for a blit. `format` is followed by a format and type that allocate it.
    DepthStencil {
        mask: u32,
        format: [u32; 3],
    },
}

impl Source {
    pub fn colour(
        job: Job,
        buffer: ColourBuffer,
        draw_buffer: u32,
        feature: Feature,
    ) -> Result<Self, DrawError> {
        let refuse = |cause| DrawError::Unsupported { feature, cause };
        let attached = buffer.attachment.format;
        let is_es = job.driver.caps.glsl().es;
        // With encoding off, the shader must get the stored values as they are.
        let copied = AttachmentFormat { is_srgb: job.decodes(attached), ..attached };
        let format = if job.driver.has(Feature::FramebufferBlit) {
            let is_copyable =
                !is_es || copied == attached && attached.component_type != glow::SIGNED_NORMALIZED;
            copied.sized_colour().filter(|_| is_copyable)
        } else if is_es && draw_buffer != 0 {
            return Err(refuse("OpenGL ES 2.0 can copy only the first draw buffer"));
        } else {
            let format = if attached.colour_bits[3] == 0 { glow::RGB } else { glow::RGBA };
            (!attached.is_srgb && attached.colour_bits.iter().all(|bits| *bits <= 8)).then_some(format)
        };
        let format = format.ok_or(refuse("this context can't copy the target's format to a texture"))?;
        Ok(Self::Colour { draw_buffer, name: buffer.name, format, is_srgb: attached.is_srgb })
    }

    pub fn depth_stencil(job: Job, attached: AttachmentFormat, mask: u32) -> Result<Self, DrawError> {
        let refuse = |cause| DrawError::Unsupported { feature: Feature::DepthStencilFetch, cause };
        let is_sampled = mask == glow::DEPTH_BUFFER_BIT || job.driver.has(Feature::StencilTexturing);
        if !is_sampled && let Some(cause) = StencilPlanes::obstacle(job) {
            return Err(refuse(cause));
        }
        let has_texture = attached.depth_bits != 0
            || !is_sampled
            || job.driver.at_least(440, 320)
            || ["GL_ARB_texture_stencil8", "GL_OES_texture_stencil8"]
                .iter()
                .any(|name| job.driver.lists(name));
        let format = attached.sized_depth_stencil().filter(|_| has_texture);
        Ok(Self::DepthStencil {
            mask,
            format: format.ok_or(refuse("no texture here has the attachment's format"))?,
        })
    }

    /// What tells apart the copies that may be needed at once, or that differ in their storage.
    fn key(self) -> (u32, u32) {
        match self {
            Self::Colour { draw_buffer, format, .. } => (draw_buffer, format),
            Self::DepthStencil { mask, format } => (mask, format[0]),
        }
    }
}

struct Copy {
    key: (u32, u32),
    texture: glow::Texture,
    /// The size that its storage has.
    size: [i32; 2],
    /// What the buffer is blitted to.
    framebuffer: Option<glow::Framebuffer>,
    /// The blit's target, where stencil values reach the texture through [`StencilPlanes`].
    renderbuffer: Option<glow::Renderbuffer>,
}

/// One context's copies.
#[derive(Default)]
pub(crate) struct Copies {
    copies: Vec<Copy>,
    size: [i32; 2],
    nearest: Option<glow::Sampler>,
    planes: Option<StencilPlanes>,
}

impl Copies {
    /// The size of every copy that is refreshed from now on.
    pub fn size(&self) -> [i32; 2] {
        self.size
    }

    pub fn cover(&mut self, extent: Extent) {
        self.size = [0, 1].map(|axis| self.size[axis].max(extent.end[axis]));
    }

    /// A sampler under which any 2D texture is complete.
    pub fn nearest_sampler(&mut self, job: Job) -> Result<glow::Sampler, DrawError> {
        if let Some(sampler) = self.nearest {
            return Ok(sampler);
        }
        let (gl, sampler) = (job.gl(), job.driver.create()?);
        // SAFETY: a job's context is current.
        unsafe {
            gl.sampler_parameter_i32(sampler, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
            gl.sampler_parameter_i32(sampler, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
            Ok(*self.nearest.insert(sampler))
        }
    }

    /// Binds the copy of `source` to the active texture unit.
    pub fn bind(&mut self, job: Job, source: Source) -> Result<(), DrawError> {
        let gl = job.gl();
        // SAFETY: a job's context is current.
        unsafe {
            if let Some(copy) = self.copies.iter().find(|copy| copy.key == source.key()) {
                gl.bind_texture(glow::TEXTURE_2D, Some(copy.texture));
                return Ok(());
            }
            let texture = job.driver.create()?;
            self.copies.push(Copy {
                key: source.key(),
                texture,
                size: [0; 2],
                framebuffer: None,
                renderbuffer: None,
            });
            gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            for (name, value) in [
                (glow::TEXTURE_MIN_FILTER, glow::NEAREST),
                (glow::TEXTURE_MAG_FILTER, glow::NEAREST),
                (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
                (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
            ] {
                gl.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32);
            }
        }
        Ok(())
    }

    /// Copies `extent` of `source` in `framebuffer`, which is being drawn to. The copy must be bound
    /// to the active texture unit.
    pub fn refresh(
        &mut self,
        job: Job,
        source: Source,
        framebuffer: Option<glow::Framebuffer>,
        extent: Extent,
    ) -> Result<(), DrawError> {
        let found = self.copies.iter_mut().find(|copy| copy.key == source.key());
        let Some(copy) = found.filter(|_| !extent.is_empty()) else { return Ok(()) };
        let (gl, size) = (job.gl(), self.size);
        let Extent { start: [x, y], end: [right, top] } = extent;
        // SAFETY: a job's context is current. It has blits wherever it has a rung for depth and stencil.
        unsafe {
            let _read_framebuffer = job.driver.has(Feature::FramebufferBlit).then(|| {
                let bound = job.state.read_framebuffer(job.driver);
                gl.bind_framebuffer(glow::READ_FRAMEBUFFER, framebuffer);
                Restore(move || gl.bind_framebuffer(glow::READ_FRAMEBUFFER, bound))
            });
            match source {
                Source::Colour { name, format, is_srgb, .. } => {
                    let _read_buffer = job.driver.at_least(0, 300).then(|| {
                        let chosen = job.state.read_buffer(job.driver, framebuffer);
                        gl.read_buffer(name);
                        Restore(move || gl.read_buffer(chosen))
                    });
                    // Desktop drivers disagree on whether a copy decodes.
                    let _encoding = (is_srgb && job.driver.at_least(130, NEVER))
                        .then(|| job.disable(glow::FRAMEBUFFER_SRGB));
                    let is_new = std::mem::replace(&mut copy.size, size) != size;
                    if is_new {
                        gl.copy_tex_image_2d(glow::TEXTURE_2D, 0, format, 0, 0, size[0], size[1], 0);
                    }
                    if transfers_pixels(job) {
                        copy.blit_colour(job, framebuffer, extent)?;
                    } else if !is_new {
                        gl.copy_tex_sub_image_2d(glow::TEXTURE_2D, 0, x, y, x, y, right - x, top - y);
                    }
                }
                Source::DepthStencil { mask, format } => {
                    job.driver.get_or_create(&mut copy.framebuffer)?;
                    gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, copy.framebuffer);
                    let _draw_framebuffer =
                        Restore(|| gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, framebuffer));
                    if copy.size != size {
                        copy.allocate_depth_stencil(job, mask, format, size)?;
                        // Before OpenGL 4.1, a read buffer with no image makes a framebuffer incomplete.
                        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, copy.framebuffer);
                        gl.read_buffer(glow::NONE);
                        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, framebuffer);
                    }
                    gl.blit_framebuffer(x, y, right, top, x, y, right, top, mask, glow::NEAREST);
                    if copy.renderbuffer.is_some() {
                        let planes = match &mut self.planes {
                            Some(planes) => planes,
                            none => none.insert(StencilPlanes::new(job.driver)?),
                        };
                        planes.draw(job, [x, y, right - x, top - y]);
                    }
                }
            }
        }
        Ok(())
    }
}

/// Whether `glCopyTexImage` would scale, offset or map the colours (OpenGL 4.6 compatibility profile, section 8.4.5).
fn transfers_pixels(job: Job) -> bool {
    const MAP_COLOR: u32 = 0x0D10;
    /// `GL_RED_SCALE` and the like. The next number after each is its bias.
    const SCALES: [u32; 4] = [0x0D14, 0x0D18, 0x0D1A, 0x0D1C];
    let value = |name| job.state.floats(job.driver, name)[0];
    job.driver.caps.profile() == Profile::Compatibility
        // The imaging subset has dozens of settings more, so it is taken to be in use.
        && (job.driver.lists("GL_ARB_imaging") && job.driver.has(Feature::FramebufferBlit)
            || value(MAP_COLOR) != 0.0
            || SCALES.iter().any(|scale| value(*scale) != 1.0 || value(scale + 1) != 0.0))
}

impl Copy {
    /// Fills `extent` from the read buffer by a blit, which takes no part in pixel transfer.
    fn blit_colour(
        &mut self,
        job: Job,
        drawn: Option<glow::Framebuffer>,
        extent: Extent,
    ) -> Result<(), DrawError> {
        if !job.driver.has(Feature::FramebufferBlit) {
            let cause = "`glPixelTransfer` would change the copy of the destination";
            return Err(DrawError::Unsupported { feature: Feature::FramebufferFetch, cause });
        }
        let (gl, Extent { start: [x, y], end: [right, top] }) = (job.gl(), extent);
        // SAFETY: a job's context is current, and it has blits.
        unsafe {
            gl.bind_framebuffer(
                glow::DRAW_FRAMEBUFFER,
                Some(job.driver.get_or_create(&mut self.framebuffer)?),
            );
            let point = glow::COLOR_ATTACHMENT0;
            gl.framebuffer_texture_2d(glow::DRAW_FRAMEBUFFER, point, glow::TEXTURE_2D, Some(self.texture), 0);
            gl.blit_framebuffer(x, y, right, top, x, y, right, top, glow::COLOR_BUFFER_BIT, glow::NEAREST);
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, drawn);
        }
        Ok(())
    }

    /// Gives the copy's texture and its framebuffer, both of which are bound, storage of `size`.
    fn allocate_depth_stencil(
        &mut self,
        job: Job,
        mask: u32,
        format: [u32; 3],
        size: [i32; 2],
    ) -> Result<(), DrawError> {
        let (gl, [width, height]) = (job.gl(), size);
        let point = match format[1] {
            glow::DEPTH_COMPONENT => glow::DEPTH_ATTACHMENT,
            glow::DEPTH_STENCIL => glow::DEPTH_STENCIL_ATTACHMENT,
            _ => glow::STENCIL_ATTACHMENT,
        };
        let is_stencil = mask == glow::STENCIL_BUFFER_BIT;
        // SAFETY: a job's context is current. With no unpack buffer, no data means that none is read.
        unsafe {
            let unpack_buffer = job.buffer(glow::PIXEL_UNPACK_BUFFER_BINDING);
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
            let _unpack_buffer = Restore(|| gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, unpack_buffer));
            let attach = |point, [sized, format, ty]: [u32; 3]| {
                let nothing = glow::PixelUnpackData::Slice(None);
                gl.tex_image_2d(glow::TEXTURE_2D, 0, sized as i32, width, height, 0, format, ty, nothing);
                gl.framebuffer_texture_2d(
                    glow::DRAW_FRAMEBUFFER,
                    point,
                    glow::TEXTURE_2D,
                    Some(self.texture),
                    0,
                );
            };
            if is_stencil && !job.driver.has(Feature::StencilTexturing) {
                attach(glow::COLOR_ATTACHMENT0, [glow::R8, glow::RED, glow::UNSIGNED_BYTE]);
                job.driver.get_or_create(&mut self.renderbuffer)?;
                let bound = job.state.renderbuffer(job.driver);
                gl.bind_renderbuffer(glow::RENDERBUFFER, self.renderbuffer);
                gl.renderbuffer_storage(glow::RENDERBUFFER, format[0], width, height);
                gl.bind_renderbuffer(glow::RENDERBUFFER, bound);
                gl.framebuffer_renderbuffer(
                    glow::DRAW_FRAMEBUFFER,
                    point,
                    glow::RENDERBUFFER,
                    self.renderbuffer,
                );
            } else {
                attach(point, format);
                gl.draw_buffers(&[glow::NONE]);
                if is_stencil {
                    gl.tex_parameter_i32(
                        glow::TEXTURE_2D,
                        glow::DEPTH_STENCIL_TEXTURE_MODE,
                        glow::STENCIL_INDEX as i32,
                    );
                }
            }
        }
        self.size = size;
        Ok(())
    }
}
