//! `glReadPixels`, and the read framebuffer as the source of a copy.

use super::scene::{Area, Scene, read_colour, read_layout};
use super::texture::{depths, with_stencil};
use crate::intercept::context::Invalid;
use crate::intercept::context::surface;
use crate::intercept::provide::pixels::{Class, Direction, Layout, Limits, Picture, Pointer, Transfer};
use crate::intercept::provide::textures::formats::{Format, Kind};
use crate::intercept::provide::textures::images::{Place, sides};
use crate::intercept::provide::textures::integer;
use crate::intercept::provide::textures::objects::texture::Image;
use crate::intercept::provide::textures::objects::{bindings, renderbuffers};
use crate::intercept::provide::textures::target::{Face, Target};
use crate::intercept::provide::{Failure, Forward, Layer, Outcome};
use glow::READ_FRAMEBUFFER;

provided! {
    (cx, next, forward)

    es [glReadPixels] (x, y, width, height, format, ty, to)
        => read_pixels(cx, [x, y, width, height], format, ty, Pointer::new(to), forward);
    es [glClampColor] (target, clamp) => set_clamp(cx, target, clamp);
}

fn set_clamp(cx: &Layer, target: u32, clamp: u32) -> Outcome {
    Failure::ENUM.unless(target == glow::CLAMP_READ_COLOR && (clamp <= 1 || clamp == glow::FIXED_ONLY))?;
    cx.own.textures.clamps_read_colour.set((clamp <= 1).then_some(clamp == 1));
    Ok(())
}

/// A buffer of the read framebuffer.
pub struct Source {
    /// Where there is no record of it, its size is the greatest and its samples are a guess that errs high.
    pub image: Image,
    class: Class,
    /// The driver's texture, level and face, if it is one.
    texture: Option<(u32, (i32, usize))>,
}

impl Source {
    /// The buffer from which pixels of `class` come, or the error that a read of them is.
    pub fn find(cx: &Layer, class: Class) -> Outcome<Self> {
        if gl!(cx, glCheckFramebufferStatus(READ_FRAMEBUFFER)) != glow::FRAMEBUFFER_COMPLETE {
            return Err(Failure::Invalid(Invalid::FramebufferOperation));
        }
        let is_window = integer(cx, glow::READ_FRAMEBUFFER_BINDING) == 0;
        let [depth, stencil] = if is_window {
            [glow::DEPTH, glow::STENCIL]
        } else {
            [glow::DEPTH_ATTACHMENT, glow::STENCIL_ATTACHMENT]
        };
        let point = match class {
            Class::Depth | Class::DepthStencil => depth,
            Class::Stencil => stencil,
            _ => integer(cx, glow::READ_BUFFER) as u32,
        };
        let ask = |point, name| {
            let mut value = 0;
            gl!(cx, glGetFramebufferAttachmentParameteriv(READ_FRAMEBUFFER, point, name, &mut value));
            value
        };
        let kind_of = |point| {
            if point == glow::NONE {
                point
            } else {
                ask(point, glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) as u32
            }
        };
        let object = kind_of(point);
        Failure::OPERATION.unless(
            object != glow::NONE && (class != Class::DepthStencil || kind_of(stencil) != glow::NONE),
        )?;
        let name = || ask(point, glow::FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) as u32;
        let texture = (object == glow::TEXTURE).then(|| {
            let face = Face::named(ask(point, glow::FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE) as u32);
            (name(), (ask(point, glow::FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL), face.map_or(0, |it| it.index)))
        });
        let recorded = match texture {
            Some((name, key)) => bindings::find(cx, name).and_then(|texture| {
                let image = texture.state().images.get(&key).copied()?;
                Some(Image { size: texture.target.arrange(image.size), ..image })
            }),
            None if object == glow::RENDERBUFFER => renderbuffers::find(cx, name()),
            None => None,
        };
        Failure::OPERATION.unless(recorded.is_none_or(|image| image.samples == 0))?;
        let image = match recorded {
            Some(image) => image,
            None => {
                // A window's depth and stencil are in one buffer.
                let has = |point| kind_of(point) != glow::NONE;
                let points = [
                    point,
                    point,
                    point,
                    point,
                    if is_window { depth } else { point },
                    if is_window { stencil } else { point },
                ];
                let is_colour = matches!(class, Class::Colour | Class::Integer);
                let bits = std::array::from_fn(|at| match points[at] {
                    point if (at < 4) == is_colour && has(point) => {
                        ask(point, glow::FRAMEBUFFER_ATTACHMENT_RED_SIZE + at as u32)
                    }
                    _ => 0,
                });
                let kind = match ask(point, glow::FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) as u32 {
                    _ if !is_colour => [Kind::Uint, Kind::Unorm, Kind::Unorm, Kind::Unorm, Kind::Float]
                        [(bits[4] as usize / 8).min(4)],
                    glow::FLOAT => Kind::Float,
                    glow::INT => Kind::Int,
                    glow::UNSIGNED_INT => Kind::Uint,
                    glow::SIGNED_NORMALIZED => Kind::Snorm,
                    _ if ask(point, glow::FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) as u32 == glow::SRGB => {
                        Kind::Srgb
                    }
                    _ => Kind::Unorm,
                };
                described(cx, kind, bits, is_window)?
            }
        };
        Failure::OPERATION.unless((class == Class::Integer) == (image.format.class() == Class::Integer))?;
        Ok(Self { image, class, texture })
    }

    pub fn is(&self, place: &Place) -> bool {
        self.texture == Some((place.state.object, place.key()))
    }

    /// The part of `area` that is within the buffer, and its offset in `area`.
    pub fn clip(&self, area: Area) -> (Area, [usize; 2]) {
        let [(x, width), (y, height)] = [0, 1].map(|at| {
            let [start, end] = [area[at], area[at].saturating_add(area[at + 2])]
                .map(|it| it.clamp(0, self.image.size[at] as i32));
            (start, end - start)
        });
        ([x, y, width, height], [x.abs_diff(area[0]) as usize, y.abs_diff(area[1]) as usize])
    }

    /// Its pixels in `area`, which is within it if it has depth or stencil.
    pub fn read(&self, cx: &Layer, area @ [x, y, width, height]: Area) -> Outcome<Picture> {
        let stored = self.image.stored;
        if stored.is_colour() {
            return Ok(read_colour(cx, stored, area));
        }
        // A blit that resolves samples can't move them.
        let to = if self.image.samples > 0 { [x, y] } else { [0, 0] };
        let (size, part) = ([to[0] + width, to[1] + height], [to[0], to[1], width, height]);
        let (mut scene, mut copy) = (Scene::new(cx), 0);
        if stored.has_depth() {
            let previous = integer(cx, glow::TEXTURE_BINDING_2D) as u32;
            gl!(cx, glGenTextures(1, &mut copy));
            gl!(cx, glBindTexture(glow::TEXTURE_2D, copy));
            gl!(cx, glTexStorage2D(glow::TEXTURE_2D, 1, stored.name, size[0], size[1]));
            scene.later(move || {
                gl!(cx, glBindTexture(glow::TEXTURE_2D, previous));
                gl!(cx, glDeleteTextures(1, &copy));
            });
            scene.attach_texture(stored, copy);
        } else {
            scene.attach_new_renderbuffer(stored, size);
        }
        scene.blit(stored, area, to);
        scene.prepare_draws(size)?;
        let stencil = (self.class != Class::Depth).then(|| scene.stencil(part)).transpose()?;
        scene.detach(stored);
        let sampled = (self.class != Class::Stencil)
            .then(|| scene.sample(Target::D2, Kind::Float, 0, part))
            .transpose()?;
        Ok(match (&sampled, stencil) {
            (Some(sampled), None) => depths(sampled),
            (_, stencil) => with_stencil(
                sampled.as_ref(),
                &stencil.unwrap_or_default(),
                [width as usize, height as usize, 1],
            ),
        })
    }
}

/// The image of a window, or of an object of which there is no record, from what the driver tells of it.
fn described(cx: &Layer, kind: Kind, bits: [i32; 6], is_window: bool) -> Outcome<Image> {
    // Any other window is read as bytes, and is copied through them.
    let other =
        (bits[0] > 0 && matches!(kind, Kind::Unorm | Kind::Srgb)).then(|| Format::of(glow::SRGB8_ALPHA8));
    let unknown =
        || Failure::Refused(format!("OpenGL ES has no format with these sizes of components: {bits:?}"));
    let format = Format::described(kind, bits).or(other).ok_or_else(unknown)?;
    let [width, height] = is_window.then(surface::size).flatten().unwrap_or([i32::MAX as u32; 2]);
    let is_drawn = integer(cx, glow::READ_FRAMEBUFFER_BINDING) == integer(cx, glow::DRAW_FRAMEBUFFER_BINDING);
    let samples = if is_drawn { integer(cx, glow::SAMPLES) } else { 1 };
    Ok(Image { samples, ..Image::new(cx, format, [width as usize, height as usize, 1]) })
}

fn read_pixels(cx: &Layer, area: Area, format: u32, ty: u32, to: Pointer, forward: Forward) -> Outcome {
    let (size, layout) = (sides([area[2], area[3], 1])?, Layout::new(format, ty)?);
    let source = Source::find(cx, layout.class)?;
    let (image, transfer) = (source.image, Transfer::new(cx, Direction::Pack, (layout, to), size, false)?);
    let (kind, mut limits) = (image.format.kind, image.format.limits());
    if layout.class == Class::Colour
        && cx.own.textures.clamps_read_colour.get().unwrap_or(kind != Kind::Float)
    {
        limits.least = Some(0.0);
    }
    let is_direct = image.stored.is_colour()
        && (layout == read_layout(image.stored) && !image.has_padded_alpha() && !image.is_widened())
        && (Direction::Pack.modes(cx).swap_bytes == 0 || layout.unit() == 1)
        && limits == Limits { channels: limits.channels, ..image.stored.limits() };
    let (area, origin) = source.clip(area);
    if is_direct {
        forward();
    } else if !transfer.memory.is_empty() && area[2] > 0 && area[3] > 0 {
        transfer.pack(cx, &source.read(cx, area)?, origin, limits);
    }
    Ok(())
}
