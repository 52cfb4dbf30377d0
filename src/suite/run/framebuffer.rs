//! The window's stand-in, other framebuffers, clears and blits.

use super::textures::Texture;
use super::{Done, Runner, fail};
use crate::caps::Limit;
use crate::reflection::Scalar;
use crate::suite::format::command::{Attachments, Binding, FramebufferCommand, Pattern, TextureShape};
use crate::suite::format::names::{Class, PixelFormat};
use crate::suite::format::values::Values;
use crate::{Feature, LayeredAttachment, ViewAttachment};
use glow::HasContext;

/// What a framebuffer is to the shaders.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Window,
    Texture,
}

#[derive(Clone)]
pub struct Framebuffer {
    pub raw: glow::Framebuffer,
    pub role: Role,
    pub size: [u32; 2],
    pub samples: u32,
    /// Those of its colour attachments.
    pub formats: Vec<PixelFormat>,
    /// Its first colour attachment, if that is a 2D texture.
    texture: Option<glow::Texture>,
}

#[derive(Default)]
pub struct Framebuffers {
    window: Option<Framebuffer>,
    draw: Option<Framebuffer>,
    read: Option<Framebuffer>,
    /// The buffers that have been given a value to clear to.
    clear_mask: u32,
    clear_colour: Option<Values>,
}

impl Framebuffers {
    pub fn draw(&self) -> &Framebuffer {
        self.draw.as_ref().expect("the window is opened first")
    }

    pub fn read(&self) -> &Framebuffer {
        self.read.as_ref().expect("the window is opened first")
    }
}

const EVERYTHING: u32 = glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT;

/// Where `texture` is attached, after so many colour attachments.
fn attachment_point(texture: &Texture, colours: usize) -> u32 {
    match texture.shape.format.class {
        Class::Depth => glow::DEPTH_ATTACHMENT,
        Class::DepthStencil => glow::DEPTH_STENCIL_ATTACHMENT,
        _ => glow::COLOR_ATTACHMENT0 + colours as u32,
    }
}

impl Runner<'_> {
    /// Makes the framebuffer that stands for the window, cleared to zeros and a depth of 1.
    pub(super) fn open_window(&mut self) -> Done {
        self.need(Feature::FramebufferObjects)?;
        self.framebuffers.window =
            Some(self.new_window(PixelFormat::RGBA8, self.script.requirements.size, 0)?);
        self.bind_framebuffer(glow::FRAMEBUFFER, &Attachments::Window)?;
        // SAFETY: the context is current. Dithering would make pictures depend on the driver.
        unsafe {
            self.gl.disable(glow::DITHER);
            self.gl.clear(EVERYTHING);
        }
        self.check_error()
    }

    /// A framebuffer that isn't made of textures, with depth and stencil. It is left bound.
    pub(super) fn new_window(&self, format: PixelFormat, size: [u32; 2], samples: u32) -> Done<Framebuffer> {
        if i64::from(samples) > self.caps.limit(Limit::MaxSamples) {
            return self.lacks(format_args!("framebuffers with {samples} samples"));
        }
        super::within_size_limit(
            size.iter().fold(4, |bytes: u64, side| bytes.saturating_mul((*side).into())),
        )?;
        let (gl, [width, height]) = (self.gl, size.map(|side| side as i32));
        let mut framebuffer = self.new_framebuffer(Role::Window, size)?;
        (framebuffer.samples, framebuffer.formats) = (samples, vec![format]);
        // SAFETY: the context is current, and has multisampling if it is asked for.
        let attach = |internal, attachments: &[u32]| unsafe {
            let buffer = gl.create_renderbuffer()?;
            gl.bind_renderbuffer(glow::RENDERBUFFER, Some(buffer));
            match samples as i32 {
                0 => gl.renderbuffer_storage(glow::RENDERBUFFER, internal, width, height),
                samples => {
                    gl.renderbuffer_storage_multisample(glow::RENDERBUFFER, samples, internal, width, height)
                }
            }
            let is_made = self.error().is_none();
            for attachment in attachments.iter().filter(|_| is_made) {
                gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, *attachment, glow::RENDERBUFFER, Some(buffer));
            }
            Done::Ok(is_made)
        };
        if !self.has(0, 300, &[]) {
            // OpenGL ES 2.0 has eight bits to a channel only in textures.
            let shape = TextureShape::flat(format, size);
            let texture = self.create_texture(shape, |shape, level| shape.paint(&Pattern::Storage, level))?;
            self.attach(glow::COLOR_ATTACHMENT0, &texture, 0, 0)?;
            framebuffer.texture = Some(texture.raw);
        } else if !attach(format.internal, &[glow::COLOR_ATTACHMENT0])? {
            return self.lacks(format_args!(
                "{} framebuffers of {width}x{height} with {samples} samples",
                format.name
            ));
        }
        // WebGL takes one buffer for both only at the point for both, which OpenGL ES 2.0 lacks.
        let has_both = if cfg!(webgl) {
            let format = if self.has(0, 300, &[]) { glow::DEPTH24_STENCIL8 } else { glow::DEPTH_STENCIL };
            attach(format, &[glow::DEPTH_STENCIL_ATTACHMENT])?
        } else {
            attach(glow::DEPTH24_STENCIL8, &[glow::DEPTH_ATTACHMENT, glow::STENCIL_ATTACHMENT])?
        };
        if !has_both {
            attach(glow::DEPTH_COMPONENT16, &[glow::DEPTH_ATTACHMENT])?;
        }
        self.complete(framebuffer)
    }

    fn new_framebuffer(&self, role: Role, size: [u32; 2]) -> Done<Framebuffer> {
        // SAFETY: the context is current.
        unsafe {
            let raw = self.gl.create_framebuffer()?;
            self.gl.bind_framebuffer(glow::FRAMEBUFFER, Some(raw));
            Ok(Framebuffer { raw, role, size, samples: 0, formats: Vec::new(), texture: None })
        }
    }

    fn complete(&self, framebuffer: Framebuffer) -> Done<Framebuffer> {
        self.check_error()?;
        // SAFETY: the context is current.
        match unsafe { self.gl.check_framebuffer_status(glow::FRAMEBUFFER) } {
            glow::FRAMEBUFFER_COMPLETE => Ok(framebuffer),
            glow::FRAMEBUFFER_UNSUPPORTED | glow::FRAMEBUFFER_INCOMPLETE_ATTACHMENT => {
                let names = Vec::from_iter(framebuffer.formats.iter().map(|format| format.name));
                self.lacks(format_args!("rendering to {}", names.join(" and ")))
            }
            status => fail(format!("the framebuffer is incomplete, with the status {status:#06x}")),
        }
    }

    /// Attaches one layer of a level to the bound framebuffer.
    fn attach(&self, attachment: u32, texture: &Texture, level: u32, layer: u32) -> Done {
        let (gl, to, raw, level) = (self.gl, glow::FRAMEBUFFER, Some(texture.raw), level as i32);
        // SAFETY: the context is current. It has each call if it has that kind of texture, or as checked.
        unsafe {
            match (texture.shape.target, layer) {
                #[cfg(not(webgl))]
                (glow::TEXTURE_1D, _) => {
                    type Attach = unsafe extern "system" fn(u32, u32, u32, u32, i32);
                    self.function::<Attach>("glFramebufferTexture1D")(
                        to,
                        attachment,
                        glow::TEXTURE_1D,
                        texture.raw.0.get(),
                        level,
                    );
                }
                (target @ (glow::TEXTURE_2D | glow::TEXTURE_RECTANGLE | glow::TEXTURE_2D_MULTISAMPLE), _) => {
                    gl.framebuffer_texture_2d(to, attachment, target, raw, level)
                }
                (glow::TEXTURE_CUBE_MAP, face) => {
                    gl.framebuffer_texture_2d(
                        to,
                        attachment,
                        glow::TEXTURE_CUBE_MAP_POSITIVE_X + face,
                        raw,
                        level,
                    );
                }
                (_, layer) if self.has(0, 300, &[]) => {
                    gl.framebuffer_texture_layer(to, attachment, raw, level, layer as i32)
                }
                _ => return self.lacks("layered rendering"),
            }
        }
        Ok(())
    }

    fn of_textures(&self, textures: &[Texture], level: u32, layer: u32) -> Done<Framebuffer> {
        let TextureShape { target, levels, .. } = textures[0].shape;
        let [width, height, depth] = textures[0].shape.size_at(level);
        let (height, layers) = if target == glow::TEXTURE_1D_ARRAY { (1, height) } else { (height, depth) };
        if level >= levels || layer >= layers {
            return fail(format!("the texture has {levels} levels and {layers} layers"));
        }
        let mut framebuffer = self.new_framebuffer(Role::Texture, [width, height])?;
        framebuffer.samples = textures[0].shape.samples;
        framebuffer.texture = (target == glow::TEXTURE_2D && level == 0).then_some(textures[0].raw);
        let mut buffers = Vec::new();
        for texture in textures {
            let attachment = attachment_point(texture, buffers.len());
            if !texture.shape.format.is_depth() {
                buffers.push(attachment);
                framebuffer.formats.push(texture.shape.format);
            }
            if buffers.len() > 1 && buffers.len() as i64 > self.caps.limit(Limit::MaxDrawBuffers) {
                return self.lacks(format_args!("{} draw buffers", buffers.len()));
            }
            self.attach(attachment, texture, level, layer)?;
        }
        // SAFETY: the context is current, and has draw buffers as checked.
        unsafe {
            if buffers.len() > 1 {
                self.need(Feature::DrawBuffers)?;
                self.gl.draw_buffers(&buffers);
            } else if buffers.is_empty() && self.has(0, 300, &[]) {
                self.gl.draw_buffers(&[glow::NONE]);
                self.gl.read_buffer(glow::NONE);
            }
        }
        self.complete(framebuffer)
    }

    /// A multiview target, and its first view for reading.
    fn of_views(&self, textures: &[Texture], views: u32, base_layer: u32) -> Done<[Framebuffer; 2]> {
        let (mut attachments, mut formats) = (Vec::new(), Vec::new());
        for texture in textures {
            let TextureShape { target, format, size, .. } = texture.shape;
            if target != glow::TEXTURE_2D_ARRAY || base_layer + views > size[2] {
                return fail("views need 2DArray textures with a layer for each of them");
            }
            let point = attachment_point(texture, formats.len());
            attachments.push(ViewAttachment { base_layer, ..ViewAttachment::new(point, texture.raw) });
            formats.extend((!format.is_depth()).then_some(format));
        }
        let both = self.door.multiview_target(views, &attachments)?;
        let [width, height, _] = textures[0].shape.size;
        let (role, size) = (Role::Texture, [width, height]);
        let framebuffer =
            |raw| Framebuffer { raw, role, size, samples: 0, formats: formats.clone(), texture: None };
        Ok(both.map(framebuffer))
    }

    /// A layered framebuffer, and its first layer for reading.
    fn of_layers(&self, texture: Texture) -> Done<[Framebuffer; 2]> {
        let first = self.of_textures(std::slice::from_ref(&texture), 0, 0)?;
        if matches!(
            texture.shape.target,
            glow::TEXTURE_1D | glow::TEXTURE_2D | glow::TEXTURE_RECTANGLE | glow::TEXTURE_2D_MULTISAMPLE
        ) {
            return Ok([first.clone(), first]);
        }
        let attachment =
            LayeredAttachment::new(attachment_point(&texture, 0), texture.shape.target, texture.raw);
        Ok(self.door.layered_target(attachment)?.map(|raw| Framebuffer { raw, ..first.clone() }))
    }

    fn bind_framebuffer(&mut self, target: u32, attachments: &Attachments) -> Done {
        let textures =
            |bindings: &[Binding]| Done::<Vec<_>>::from_iter(bindings.iter().map(|at| self.texture(*at)));
        let mut first_view = None;
        let framebuffer = match attachments {
            Attachments::Window => self.framebuffers.window.clone().expect("the window is opened first"),
            Attachments::Multisampled { format, size, samples } => {
                self.new_window(*format, *size, *samples)?
            }
            Attachments::Textures(bindings) => self.of_textures(&textures(bindings)?, 0, 0)?,
            Attachments::Views { views, base_layer, bindings } => {
                let [all, first] = self.of_views(&textures(bindings)?, *views, *base_layer)?;
                first_view = Some(first);
                all
            }
            Attachments::Slice { binding, level, layer } => {
                self.of_textures(&[self.texture(*binding)?], *level, *layer)?
            }
            Attachments::Layered(binding) => {
                let [all, first] = self.of_layers(self.texture(*binding)?)?;
                first_view = Some(first);
                all
            }
        };
        if target != glow::DRAW_FRAMEBUFFER {
            self.framebuffers.read = first_view.or(Some(framebuffer.clone()));
        }
        if target != glow::READ_FRAMEBUFFER {
            let [width, height] = framebuffer.size;
            if framebuffer.role == Role::Window {
                self.door.set_window(framebuffer.raw, height);
            }
            // SAFETY: the context is current.
            unsafe { self.gl.viewport(0, 0, width as i32, height as i32) };
            self.framebuffers.draw = Some(framebuffer);
        }
        self.use_framebuffer(self.framebuffers.draw());
        Ok(())
    }

    /// Binds `framebuffer` for drawing and reading. Between commands, that is the one drawn to.
    pub(super) fn use_framebuffer(&self, framebuffer: &Framebuffer) {
        // SAFETY: the context is current.
        unsafe { self.gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer.raw)) }
    }

    pub(super) fn framebuffer_command(&mut self, command: &FramebufferCommand) -> Done {
        // SAFETY: the context is current.
        self.framebuffers.clear_mask |= unsafe {
            match command {
                FramebufferCommand::Bind { target, attachments } => {
                    return self.bind_framebuffer(*target, attachments);
                }
                FramebufferCommand::Blit { buffer, filter } => {
                    return self.blit(self.framebuffers.read(), self.framebuffers.draw(), *buffer, *filter);
                }
                FramebufferCommand::Clear => return self.clear(),
                FramebufferCommand::ClearColour(colour) => {
                    let [r, g, b, a] = std::array::from_fn(|c| colour.numbers[c].to_f64() as f32);
                    self.gl.clear_color(r, g, b, a);
                    self.framebuffers.clear_colour = Some(colour.clone());
                    glow::COLOR_BUFFER_BIT
                }
                FramebufferCommand::ClearDepth(depth) => {
                    self.gl.clear_depth((*depth).into());
                    glow::DEPTH_BUFFER_BIT
                }
                FramebufferCommand::ClearStencil(stencil) => {
                    self.gl.clear_stencil(*stencil);
                    glow::STENCIL_BUFFER_BIT
                }
            }
        };
        Ok(())
    }

    fn clear(&self) -> Done {
        let Framebuffers { clear_mask, clear_colour, .. } = &self.framebuffers;
        let mask = if *clear_mask == 0 { EVERYTHING } else { *clear_mask };
        let has_integers = self
            .framebuffers
            .draw()
            .formats
            .iter()
            .any(|format| matches!(format.class, Class::Int | Class::Uint));
        self.door.clear(if has_integers { mask & !glow::COLOR_BUFFER_BIT } else { mask });

        // `glClear` leaves integer buffers undefined, and WebGL refuses it. A float colour gives them its
        // bits, as on Mesa, which piglit's tests count on.
        let bytes = clear_colour.as_ref().map_or(vec![0; 16], Values::bytes);
        let bits: [u32; 4] =
            std::array::from_fn(|c| u32::from_le_bytes(std::array::from_fn(|i| bytes[4 * c + i])));
        let formats = self.framebuffers.draw().formats.iter().filter(|_| mask & glow::COLOR_BUFFER_BIT != 0);
        for (index, format) in (0..).zip(formats) {
            match format.class {
                // SAFETY: the context is current, and has these calls since it has integer buffers.
                Class::Int | Class::Uint => self.door.broadcast(&|| unsafe {
                    match format.class {
                        Class::Int => {
                            self.gl.clear_buffer_i32_slice(glow::COLOR, index, &bits.map(|bits| bits as i32))
                        }
                        _ => self.gl.clear_buffer_u32_slice(glow::COLOR, index, &bits),
                    }
                }),
                _ if index == 0
                    && clear_colour.as_ref().is_some_and(|colour| colour.scalar != Scalar::F32) =>
                {
                    return fail(format!("an integer colour can't clear {}", format.name));
                }
                _ if has_integers => {
                    let colour: [f32; 4] = std::array::from_fn(|c| {
                        clear_colour.as_ref().map_or(0.0, |colour| colour.numbers[c].to_f64() as f32)
                    });
                    // SAFETY: as above.
                    self.door.broadcast(&|| unsafe {
                        self.gl.clear_buffer_f32_slice(glow::COLOR, index, &colour)
                    });
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Stretches the whole of `from` over `to`.
    pub(super) fn blit(&self, from: &Framebuffer, to: &Framebuffer, buffer: u32, filter: u32) -> Done {
        let ([w, h], [to_w, to_h]) = (from.size.map(|side| side as i32), to.size.map(|side| side as i32));
        let is_copy = buffer == glow::COLOR_BUFFER_BIT && from.size == to.size && to.texture.is_some();
        // SAFETY: the context is current, and has blits as checked.
        unsafe {
            if self.has(130, 300, &["GL_ARB_framebuffer_object"]) {
                self.gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(from.raw));
                self.gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(to.raw));
                self.gl.blit_framebuffer(0, 0, w, h, 0, 0, to_w, to_h, buffer, filter);
            } else if is_copy {
                self.use_framebuffer(from);
                self.gl.bind_texture(glow::TEXTURE_2D, to.texture);
                self.gl.copy_tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, 0, 0, w, h);
                self.gl.bind_texture(glow::TEXTURE_2D, None);
            } else {
                return self.lacks("blits");
            }
        }
        self.use_framebuffer(self.framebuffers.draw());
        Ok(())
    }
}
