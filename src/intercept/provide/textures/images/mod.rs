//! The calls that give textures their images.

pub mod buffers;
mod compressed;
mod copy;
mod mipmaps;
pub mod multisample;
mod specify;

use super::formats::Format;
use super::objects::bindings::bound;
use super::objects::texture::{Image, State};
use super::target::{Face, Target};
use super::{announce_change, draw};
use crate::intercept::provide::pixels::blocks::{Codec, SIDE};
use crate::intercept::provide::pixels::{Direction, Layout, Picture};
use crate::intercept::provide::{Failure, Layer, Outcome};
use std::ffi::c_void;
use std::ptr::null;

pub fn sides(size: [i32; 3]) -> Outcome<[usize; 3]> {
    Failure::VALUE.unless(size.iter().all(|side| *side >= 0)).map(|()| size.map(|side| side as usize))
}

/// A part of an image, as the app has it.
#[derive(Clone, Copy)]
pub struct Region {
    pub offset: [usize; 3],
    pub size: [usize; 3],
}

impl Region {
    pub fn whole(size: [usize; 3]) -> Self {
        Self { offset: [0; 3], size }
    }

    fn within(image: &Image, offset: [i32; 3], size: [usize; 3]) -> Outcome<Self> {
        let offset = sides(offset)?;
        Failure::VALUE.unless((0..3).all(|at| offset[at] + size[at] <= image.size[at]))?;
        let is_whole = |at: usize| size[at].is_multiple_of(SIDE) || offset[at] + size[at] == image.size[at];
        let is_in_blocks = (0..2).all(|at| offset[at].is_multiple_of(SIDE) && is_whole(at));
        Failure::OPERATION.unless(is_in_blocks || image.format.codec().is_none())?;
        Ok(Self { offset, size })
    }

    fn is_empty(&self) -> bool {
        self.size.contains(&0)
    }

    fn for_driver(self, target: Target) -> [[i32; 3]; 2] {
        [self.offset, self.size].map(|it| target.arrange(it).map(|side| side as i32))
    }
}

/// Fails unless `target` can have images of `format`.
fn check_pairing(target: Target, format: &Format) -> Outcome {
    if format.codec().is_some() && !matches!(target, Target::D2 | Target::D2Array | Target::Cube) {
        return Err(if target == Target::D3 { Failure::OPERATION } else { Failure::ENUM });
    }
    Failure::OPERATION.unless(!format.has_depth() || target != Target::D3)
}

/// Fails if the process couldn't hold the texels with which an image may have to be filled, rather than end it.
fn check_memory(image: &Image) -> Outcome {
    let len = image.size.into_iter().fold(image.stored.layout().size(), usize::saturating_mul);
    let is_filled = image.has_padded_alpha() || image.format.codec().is_some();
    let fits = !is_filled || len < 1 << 28 || Vec::<u8>::new().try_reserve_exact(len).is_ok();
    if fits {
        Ok(())
    } else {
        Err(Failure::Refused(format!("there is no memory for an image of {len} bytes")))
    }
}

/// Gives a proxy's `level` this image, or none.
fn set_proxy(cx: &Layer, target: Target, level: i32, image: Option<Image>) {
    let mut proxies = cx.own.textures.proxies.borrow_mut();
    _ = match image {
        Some(image) => proxies.insert((target, level), image),
        None => proxies.remove(&(target, level)),
    };
}

/// One image of a texture that the driver has bound.
pub struct Place<'a> {
    pub cx: &'a Layer<'a>,
    pub state: &'a mut State,
    pub face: Face,
    pub level: i32,
}

/// Runs `work` on an image of the texture that is bound for `face`.
pub fn with_place<R>(
    cx: &Layer,
    face: Face,
    level: i32,
    work: impl FnOnce(&mut Place) -> Outcome<R>,
) -> Outcome<R> {
    face.target.check_level(cx, level)?;
    let texture = bound(cx, face.real()?.target);
    let state = &mut *texture.state();
    let _bound = texture.bind(cx, state);
    work(&mut Place { cx, state, face, level })
}

/// Runs `work`, which gives a place `image`, unless that is too large or the target is a proxy.
fn with_new_image(
    cx: &Layer,
    face: Face,
    level: i32,
    image: Image,
    work: impl FnOnce(&mut Place) -> Outcome,
) -> Outcome {
    check_pairing(face.target, image.format)?;
    let fits = face.holds(cx, level, image.size);
    if face.is_proxy {
        set_proxy(cx, face.target, level, fits.then_some(image));
        return Ok(());
    }
    with_place(cx, face, level, |place| {
        Failure::OPERATION.unless(place.state.immutable_levels.is_none())?;
        Failure::VALUE.unless(fits)?;
        check_memory(&image)?;
        work(place)
    })
}

impl Place<'_> {
    pub fn image(&self) -> Outcome<Image> {
        self.state.image(self.face, self.level).ok_or(Failure::OPERATION)
    }

    pub fn key(&self) -> (i32, usize) {
        (self.level, self.face.index)
    }

    /// Notes that the driver has been given `image`.
    fn record(&mut self, image: Image) {
        let key = self.key();
        self.state.images.insert(key, image);
        self.state.is_foreign = false;
        _ = match image.format.codec() {
            Some(codec @ Codec::Rgtc { .. }) => self.state.blocks.insert(key, vec![0; codec.len(image.size)]),
            _ => self.state.blocks.remove(&key),
        };
        self.state.send_swizzle(self.cx, self.face.target);
        draw::note_sampling(self.cx, &self.state.sampling, Some(image));
        announce_change(self.cx);
    }

    /// `glTexImage*` or `glCompressedTexImage*` of the driver.
    fn define(&mut self, image: Image, layout: Layout, data: *const c_void) {
        let (cx, target, level, name) =
            (self.cx, self.face.for_driver(self.cx), self.level, image.stored.name);
        let ([_, [w, h, d]], Layout { format, ty, .. }) =
            (Region::whole(image.size).for_driver(self.face.target), layout);
        match (image.stored.codec().map(|it| it.len(image.size) as i32), self.face.is_layered()) {
            (None, false) => gl!(cx, glTexImage2D(target, level, name as i32, w, h, 0, format, ty, data)),
            (None, true) => gl!(cx, glTexImage3D(target, level, name as i32, w, h, d, 0, format, ty, data)),
            (Some(len), false) => gl!(cx, glCompressedTexImage2D(target, level, name, w, h, 0, len, data)),
            (Some(len), true) => gl!(cx, glCompressedTexImage3D(target, level, name, w, h, d, 0, len, data)),
        }
        self.record(image);
    }

    /// `glTexSubImage*` or `glCompressedTexSubImage*` of the driver, which stores the image as `stored`.
    fn update(&self, stored: &Format, region: Region, layout: Layout, data: *const c_void) {
        let (cx, target, level, name) = (self.cx, self.face.for_driver(self.cx), self.level, stored.name);
        let ([[x, y, z], [w, h, d]], Layout { format, ty, .. }) =
            (region.for_driver(self.face.target), layout);
        match (stored.codec().map(|it| it.len(region.size) as i32), self.face.is_layered()) {
            (None, false) => gl!(cx, glTexSubImage2D(target, level, x, y, w, h, format, ty, data)),
            (None, true) => gl!(cx, glTexSubImage3D(target, level, x, y, z, w, h, d, format, ty, data)),
            (Some(len), false) => {
                gl!(cx, glCompressedTexSubImage2D(target, level, x, y, w, h, name, len, data))
            }
            (Some(len), true) => {
                gl!(cx, glCompressedTexSubImage3D(target, level, x, y, z, w, h, d, name, len, data))
            }
        }
    }

    /// Gives it `image` with the texels of `picture`, or with undefined ones.
    fn allocate(&mut self, image: Image, picture: Option<&Picture>) {
        {
            let _tight = Direction::Unpack.tighten(self.cx, 0);
            let zeros = image.stored.codec().map(|codec| vec![0u8; codec.len(image.size)]);
            self.define(image, image.stored.layout(), zeros.as_ref().map_or(null(), |it| it.as_ptr().cast()));
        }
        match picture {
            Some(picture) => self.write(image, Region::whole(image.size), picture),
            None => self.fill_padding(image),
        }
    }

    fn fill_padding(&mut self, image: Image) {
        if image.has_padded_alpha() {
            self.write(image, Region::whole(image.size), &Picture::blank(image.stored.layout(), image.size));
        }
    }

    /// Stores `picture`, which is within the image's limits, and has a layout that the driver takes for what it stores.
    fn write(&mut self, image: Image, region: Region, picture: &Picture) {
        match image.format.codec() {
            _ if region.is_empty() => {}
            Some(codec) => self.write_blocks(image, region, &codec.encode(picture)),
            None => {
                let _tight = Direction::Unpack.tighten(self.cx, 0);
                self.update(image.stored, region, picture.layout, picture.bytes.as_ptr().cast());
            }
        }
    }

    fn write_blocks(&mut self, image: Image, region: Region, bytes: &[u8]) {
        let Some(codec) = image.format.codec().filter(|_| !region.is_empty()) else { return };
        let key = self.key();
        if let Some(kept) = self.state.blocks.get_mut(&key) {
            let ([x, y, z], [width, height, _]) = (region.offset, region.size);
            let rows = height.div_ceil(SIDE);
            for (at, row) in bytes.chunks_exact(codec.len([width, 1, 1])).enumerate() {
                let layers = codec.len([image.size[0], image.size[1], z + at / rows]);
                let start =
                    layers + codec.len([image.size[0], y + at % rows * SIDE, 1]) + codec.len([x, 1, 1]);
                kept[start..][..row.len()].copy_from_slice(row);
            }
        }
        let (_tight, layout) = (Direction::Unpack.tighten(self.cx, 0), image.stored.layout());
        let decoded = (image.stored != image.format).then(|| codec.decode(bytes, layout, region.size));
        self.update(
            image.stored,
            region,
            layout,
            decoded.as_ref().map_or(bytes, |it| &it.bytes).as_ptr().cast(),
        );
    }
}
