//! `glCopyImageSubData`, which copies bits (OpenGL 4.6, section 18.3.2).
//!
//! A blit does that between images of one format, unless it has values that a shader may change: signed normalised ones,
//! sRGB, and 32-bit floats. Everything else is read back and given again.

use super::super::formats::{Format, Kind};
use crate::caps::ApiFeature;
use crate::intercept::provide::pixels::{Direction, Layout};
use crate::intercept::provide::{Failure, Layer, Outcome};
use crate::runtime::gl::restore::Restore;
use crate::runtime::state::texture_info::binding_of;
use glow::*;
use std::array::from_fn;

provided! {
    (cx, next, forward)

    [glCopyImageSubData] (from, from_target, from_level, x, y, z, to, to_target, to_level, to_x, to_y, to_z, width, height, depth)
        => cx.unless_lacking(ApiFeature::CopyImage, forward, || {
            let from = Image::new(cx, from, from_target, from_level, [x, y, z])?;
            copy(cx, &from, &Image::new(cx, to, to_target, to_level, [to_x, to_y, to_z])?, [width, height, depth])
        });
}

const MULTISAMPLE_TARGETS: [u32; 2] = [TEXTURE_2D_MULTISAMPLE, TEXTURE_2D_MULTISAMPLE_ARRAY];

/// How an image's texels are transferred.
#[derive(Clone, Copy)]
enum Texels {
    /// In this format and type.
    Plain([u32; 2]),
    /// In blocks of 4 by 4.
    Compressed,
}

/// One end of a copy.
struct Image {
    name: u32,
    target: u32,
    level: i32,
    offset: [i32; 3],
    /// A cube map's faces and a 1D array's layers count as its depth.
    size: [i32; 3],
    format: u32,
    samples: i32,
    texels: Texels,
    /// The bytes of a texel or a block.
    bytes: usize,
    /// Whether another format with as many bytes may take them.
    is_convertible: bool,
    survives_blits: bool,
}

/// Binds an object until the result is dropped.
fn bind<'a>(cx: &'a Layer, target: u32, name: u32) -> impl Sized + 'a {
    let bind = move |name| match target {
        RENDERBUFFER => gl!(cx, glBindRenderbuffer(target, name)),
        _ => gl!(cx, glBindTexture(target, name)),
    };
    let apps = cx.integer(if target == RENDERBUFFER { RENDERBUFFER_BINDING } else { binding_of(target) });
    bind(name);
    Restore(move || bind(apps))
}

impl Image {
    fn new(cx: &Layer, name: u32, target: u32, level: i32, offset: [i32; 3]) -> Outcome<Self> {
        let is_renderbuffer = target == RENDERBUFFER;
        let is_texture = super::TARGETS.iter().chain(&MULTISAMPLE_TARGETS).any(|it| *it == target);
        Failure::ENUM.unless(is_renderbuffer || is_texture || target == TEXTURE_CUBE_MAP_ARRAY)?;
        let exists =
            if is_renderbuffer { gl!(cx, glIsRenderbuffer(name)) } else { gl!(cx, glIsTexture(name)) };
        Failure::VALUE.unless(exists != 0 && (level == 0 || level > 0 && !is_renderbuffer))?;
        let mut _bound = None;
        cx.silently(|| _bound = Some(bind(cx, target, name))).map_err(|_| Failure::ENUM)?;
        let get = |of_texture: u32, of_renderbuffer: Option<u32>| {
            let mut value = 0;
            _ = cx.silently(|| match of_renderbuffer {
                Some(name) if is_renderbuffer => {
                    gl!(cx, glGetRenderbufferParameteriv(target, name, &mut value))
                }
                _ if is_renderbuffer => {}
                _ => gl!(cx, glGetTexLevelParameteriv(face(target, 0), level, of_texture, &mut value)),
            });
            value
        };
        let [width, height] =
            [get(TEXTURE_WIDTH, Some(RENDERBUFFER_WIDTH)), get(TEXTURE_HEIGHT, Some(RENDERBUFFER_HEIGHT))];
        Failure::VALUE.unless(width > 0 && height > 0)?;
        let size = match target {
            TEXTURE_1D_ARRAY => [width, 1, height],
            TEXTURE_CUBE_MAP => [width, height, 6],
            _ => [width, height, get(TEXTURE_DEPTH, None).max(1)],
        };
        let format = get(TEXTURE_INTERNAL_FORMAT, Some(RENDERBUFFER_INTERNAL_FORMAT)) as u32;
        let unknown =
            || Failure::Refused(format!("this device can't copy an image of the format {format:#x}"));
        let (texels, bytes, is_convertible, survives_blits) = if get(TEXTURE_COMPRESSED, None) != 0 {
            let slices = if target == TEXTURE_CUBE_MAP { 1 } else { size[2] };
            let blocks = i64::from((width + 3) / 4) * i64::from((height + 3) / 4) * i64::from(slices);
            let all = i64::from(get(TEXTURE_COMPRESSED_IMAGE_SIZE, None));
            let is_astc =
                (COMPRESSED_RGBA_ASTC_4x4_KHR..=COMPRESSED_SRGB8_ALPHA8_ASTC_12x12_KHR).contains(&format);
            let bytes = [8, 16].into_iter().find(|it| it * blocks == all && !is_astc).ok_or_else(unknown)?;
            (Texels::Compressed, bytes as usize, true, false)
        } else {
            let (kind, transfer @ [pixels, ty], is_convertible) =
                Format::lossless_transfer(format).ok_or_else(unknown)?;
            let survives_blits =
                !matches!(kind, Kind::Snorm | Kind::Srgb) && (ty != FLOAT || pixels == DEPTH_COMPONENT);
            (Texels::Plain(transfer), Layout::of(pixels, ty).size(), is_convertible, survives_blits)
        };
        let samples = get(TEXTURE_SAMPLES, Some(RENDERBUFFER_SAMPLES));
        Ok(Self {
            name,
            target,
            level,
            offset,
            size,
            format,
            samples,
            texels,
            bytes,
            is_convertible,
            survives_blits,
        })
    }

    /// The texels along each side of a block.
    fn block(&self) -> [i32; 3] {
        if matches!(self.texels, Texels::Compressed) { [4, 4, 1] } else { [1; 3] }
    }

    /// The blocks that hold so many texels.
    fn blocks(&self, texels: [i32; 3]) -> [i32; 3] {
        from_fn(|axis| (texels[axis] as u32).div_ceil(self.block()[axis] as u32) as i32)
    }

    /// Whether it has so many whole blocks at its offset.
    fn holds(&self, blocks: [i32; 3]) -> bool {
        (0..3).all(|axis| {
            let (offset, block) = (self.offset[axis], self.block()[axis]);
            offset >= 0
                && offset % block == 0
                && blocks[axis] <= self.blocks(self.size)[axis] - offset / block
        })
    }

    fn is_readable(&self) -> bool {
        self.target != RENDERBUFFER && !MULTISAMPLE_TARGETS.contains(&self.target)
    }

    /// The point that it is attached at, and the buffers that a blit copies from there.
    fn attachment(&self) -> (u32, u32) {
        match self.texels {
            Texels::Plain([DEPTH_COMPONENT, _]) => (DEPTH_ATTACHMENT, DEPTH_BUFFER_BIT),
            Texels::Plain([STENCIL_INDEX, _]) => (STENCIL_ATTACHMENT, STENCIL_BUFFER_BIT),
            Texels::Plain([DEPTH_STENCIL, _]) => {
                (DEPTH_STENCIL_ATTACHMENT, DEPTH_BUFFER_BIT | STENCIL_BUFFER_BIT)
            }
            _ => (COLOR_ATTACHMENT0, COLOR_BUFFER_BIT),
        }
    }

    /// Attaches a slice of the region, and returns whether the framebuffer is complete.
    fn attach(&self, cx: &Layer, to: u32, slice: i32) -> bool {
        let Self { name, target, level, .. } = *self;
        let (point, z) = (self.attachment().0, self.offset[2] + slice);
        match target {
            RENDERBUFFER => gl!(cx, glFramebufferRenderbuffer(to, point, target, name)),
            TEXTURE_1D => gl!(cx, glFramebufferTexture1D(to, point, target, name, level)),
            TEXTURE_2D | TEXTURE_RECTANGLE | TEXTURE_CUBE_MAP | TEXTURE_2D_MULTISAMPLE => {
                gl!(cx, glFramebufferTexture2D(to, point, face(target, z), name, level))
            }
            _ => gl!(cx, glFramebufferTextureLayer(to, point, name, level, z)),
        }
        let colour = if point == COLOR_ATTACHMENT0 { point } else { NONE };
        if to == READ_FRAMEBUFFER {
            gl!(cx, glReadBuffer(colour))
        } else {
            gl!(cx, glDrawBuffer(colour))
        }
        gl!(cx, glCheckFramebufferStatus(to)) == FRAMEBUFFER_COMPLETE
    }

    /// The bytes of so many blocks at its offset.
    fn read(&self, cx: &Layer, blocks: [i32; 3]) -> Outcome<Vec<u8>> {
        let [columns, rows, slices] = self.blocks(self.size).map(|it| it as usize);
        let (row, mut all) = (columns * self.bytes, Vec::new());
        let no_memory = |_| Failure::Refused("there is no memory for a copy of the image".into());
        all.try_reserve_exact(row * rows * slices).map_err(no_memory)?;
        all.resize(row * rows * slices, 0);
        let (_bound, _modes) = (bind(cx, self.target, self.name), Direction::Pack.tighten(cx, 0));
        let each = if self.target == TEXTURE_CUBE_MAP { row * rows } else { all.len() };
        for (to, z) in all.chunks_mut(each).zip(0..) {
            let (face, to) = (face(self.target, z), to.as_mut_ptr().cast());
            match self.texels {
                Texels::Plain([format, ty]) => gl!(cx, glGetTexImage(face, self.level, format, ty, to)),
                Texels::Compressed => gl!(cx, glGetCompressedTexImage(face, self.level, to)),
            }
        }
        let ([x, y, z], [width, height, depth]) =
            (self.blocks(self.offset).map(|it| it as usize), blocks.map(|it| it as usize));
        let starts = (z..z + depth).flat_map(|z| (y..y + height).map(move |y| (z * rows + y) * row));
        Ok(Vec::from_iter(starts.map(|start| &all[start + x * self.bytes..][..width * self.bytes])).concat())
    }

    fn write(&self, cx: &Layer, blocks: [i32; 3], bytes: &[u8]) {
        let (_bound, _modes) = (bind(cx, self.target, self.name), Direction::Unpack.tighten(cx, 0));
        let [width, height, _] =
            from_fn(|axis| (blocks[axis] * self.block()[axis]).min(self.size[axis] - self.offset[axis]));
        let (level, [x, y, first]) = (self.level, self.offset);
        for (slice, z) in bytes.chunks(bytes.len() / blocks[2] as usize).zip(first..) {
            let (face, len, from) = (face(self.target, z), slice.len() as i32, slice.as_ptr().cast());
            let y = if self.target == TEXTURE_1D_ARRAY { z } else { y };
            let is_deep = matches!(self.target, TEXTURE_3D | TEXTURE_2D_ARRAY | TEXTURE_CUBE_MAP_ARRAY);
            match self.texels {
                Texels::Plain([format, ty]) if face == TEXTURE_1D => {
                    gl!(cx, glTexSubImage1D(face, level, x, width, format, ty, from))
                }
                Texels::Plain([format, ty]) if is_deep => {
                    gl!(cx, glTexSubImage3D(face, level, x, y, z, width, height, 1, format, ty, from))
                }
                Texels::Plain([format, ty]) => {
                    gl!(cx, glTexSubImage2D(face, level, x, y, width, height, format, ty, from))
                }
                Texels::Compressed if is_deep => gl!(
                    cx,
                    glCompressedTexSubImage3D(face, level, x, y, z, width, height, 1, self.format, len, from)
                ),
                Texels::Compressed => gl!(
                    cx,
                    glCompressedTexSubImage2D(face, level, x, y, width, height, self.format, len, from)
                ),
            }
        }
    }
}

/// The target of slice `z` of a texture of `target`.
fn face(target: u32, z: i32) -> u32 {
    if target == TEXTURE_CUBE_MAP { TEXTURE_CUBE_MAP_POSITIVE_X + z as u32 } else { target }
}

fn copy(cx: &Layer, from: &Image, to: &Image, size: [i32; 3]) -> Outcome {
    let is_within = |axis: usize| {
        let room = from.size[axis].saturating_sub(from.offset[axis]);
        (0..=room).contains(&size[axis]) && (size[axis] % from.block()[axis] == 0 || size[axis] == room)
    };
    Failure::VALUE.unless((0..3).all(is_within))?;
    let (blocks, is_alike) = (from.blocks(size), from.format == to.format);
    Failure::VALUE.unless(from.holds(blocks) && to.holds(blocks))?;
    let converts = from.is_convertible && to.is_convertible && from.bytes == to.bytes;
    Failure::OPERATION.unless((is_alike || converts) && from.samples == to.samples)?;
    let is_readable = from.is_readable() && to.is_readable();
    // Conditional rendering discards a blit, and not a copy.
    let is_exact = from.survives_blits && cx.store().is_conditional.get() == Some(false);
    if size.contains(&0) || is_alike && (is_exact || !is_readable) && blit(cx, from, to, size) {
        return Ok(());
    }
    Failure::lacks(ApiFeature::CopyImage).unless(is_readable)?;
    from.read(cx, blocks).map(|bytes| to.write(cx, blocks, &bytes))
}

/// Returns whether the images can be attached.
fn blit(cx: &Layer, from: &Image, to: &Image, [width, height, depth]: [i32; 3]) -> bool {
    let (_bindings, mut own) = (cx.keeping_framebuffers(), [0; 2]);
    gl!(cx, glGenFramebuffers(2, own.as_mut_ptr()));
    let _own = Restore(|| gl!(cx, glDeleteFramebuffers(2, own.as_ptr())));
    gl!(cx, glBindFramebuffer(READ_FRAMEBUFFER, own[0]));
    gl!(cx, glBindFramebuffer(DRAW_FRAMEBUFFER, own[1]));
    let _switches = [SCISSOR_TEST, FRAMEBUFFER_SRGB, RASTERIZER_DISCARD].map(|it| cx.switched(it, false));
    let ([x, y, _], [to_x, to_y, _], buffers) = (from.offset, to.offset, from.attachment().1);
    (0..depth).all(|slice| {
        let is_complete = from.attach(cx, READ_FRAMEBUFFER, slice) && to.attach(cx, DRAW_FRAMEBUFFER, slice);
        let blit = || {
            gl!(
                cx,
                glBlitFramebuffer(
                    x,
                    y,
                    x + width,
                    y + height,
                    to_x,
                    to_y,
                    to_x + width,
                    to_y + height,
                    buffers,
                    NEAREST
                )
            )
        };
        is_complete && cx.silently(blit).is_ok()
    })
}
