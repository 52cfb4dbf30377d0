//! `glCompressedTexImage*`, `glCompressedTexSubImage*` and `glGetCompressedTexImage`.

use super::specify::{Named, face};
use super::{Region, check_pairing, sides, with_new_image, with_place};
use crate::caps::ApiFeature;
use crate::intercept::provide::pixels::blocks::Codec;
use crate::intercept::provide::pixels::{Direction, Pointer};
use crate::intercept::provide::textures::desktop;
use crate::intercept::provide::textures::formats::Format;
use crate::intercept::provide::textures::objects::texture::Image;
use crate::intercept::provide::textures::target::Face;
use crate::intercept::provide::{Failure, Layer, Outcome};

provided! {
    (cx, next, forward)

    es [glCompressedTexImage1D] (target, level, format, width, border, len, data)
        => image(cx, (1, target, level), [width, 1, 1], border, (format, len, Pointer::new(data)));
    [glCompressedTexImage2D] (target, level, format, width, height, border, len, data) => match cx.is_es() {
        true => image(cx, (2, target, level), [width, height, 1], border, (format, len, Pointer::new(data))),
        false => desktop::specify(cx, format, forward),
    };
    [glCompressedTexImage3D] (target, level, format, width, height, depth, border, len, data) => match cx.is_es() {
        true => image(cx, (3, target, level), [width, height, depth], border, (format, len, Pointer::new(data))),
        false => desktop::specify(cx, format, forward),
    };

    es [glCompressedTexSubImage1D] (target, level, x, width, format, len, data)
        => sub_image(cx, (1, target, level), [x, 0, 0], [width, 1, 1], (format, len, Pointer::new(data)));
    es [glCompressedTexSubImage2D] (target, level, x, y, width, height, format, len, data)
        => sub_image(cx, (2, target, level), [x, y, 0], [width, height, 1], (format, len, Pointer::new(data)));
    es [glCompressedTexSubImage3D] (target, level, x, y, z, width, height, depth, format, len, data)
        => sub_image(cx, (3, target, level), [x, y, z], [width, height, depth], (format, len, Pointer::new(data)));

    es [glGetCompressedTexImage] (target, level, to) => get(cx, target, level, Pointer::new(to));
}

/// A format, a number of bytes, and where those are.
type Blocks = (u32, i32, Pointer);

/// Checks what both kinds of upload are given.
fn check(cx: &Layer, named: Named, size: [i32; 3], (format, len, _): Blocks) -> Outcome<(Face, Image)> {
    let face = face(cx, named)?;
    let (format, codec) =
        Format::find(cx, format).and_then(|it| Some((it, it.codec()?))).ok_or(Failure::ENUM)?;
    check_pairing(face.target, format)?;
    let size = sides(size)?;
    Failure::VALUE.unless(usize::try_from(len) == Ok(codec.len(size)))?;
    Ok((face, Image::new(cx, format, size)))
}

/// Whether the blocks go to the driver unseen.
fn is_direct(image: &Image) -> bool {
    !matches!(image.format.codec(), Some(Codec::Rgtc { .. }))
}

fn image(
    cx: &Layer,
    named: Named,
    size: [i32; 3],
    border: i32,
    blocks @ (_, len, pointer): Blocks,
) -> Outcome {
    let (face, image) = check(cx, named, size, blocks)?;
    Failure::OPERATION.unless(border == 0)?;
    with_new_image(cx, face, named.2, image, |place| {
        let memory = pointer.locate(cx, Direction::Unpack, len as usize, 1)?;
        if is_direct(&image) && !memory.is_empty() {
            place.define(image, image.stored.layout(), pointer.raw());
        } else {
            place.allocate(image, None);
            let bytes = memory.read(cx, <[u8]>::to_vec);
            bytes.inspect(|bytes| place.write_blocks(image, Region::whole(image.size), bytes));
        }
        Ok(())
    })
}

fn sub_image(
    cx: &Layer,
    named: Named,
    offset: [i32; 3],
    size: [i32; 3],
    blocks @ (_, len, pointer): Blocks,
) -> Outcome {
    let (face, part) = check(cx, named, size, blocks)?;
    with_place(cx, face, named.2, |place| {
        let (image, memory) = (place.image()?, pointer.locate(cx, Direction::Unpack, len as usize, 1)?);
        Failure::OPERATION.unless(image.format == part.format)?;
        let region = Region::within(&image, offset, part.size)?;
        if is_direct(&image) && !memory.is_empty() {
            place.update(image.stored, region, image.stored.layout(), pointer.raw());
        } else if let Some(bytes) = memory.read(cx, <[u8]>::to_vec) {
            place.write_blocks(image, region, &bytes);
        }
        Ok(())
    })
}

fn get(cx: &Layer, target: u32, level: i32, to: Pointer) -> Outcome {
    let face = Face::named(target)?;
    with_place(cx, face.having(face.target.dimensions())?, level, |place| {
        Failure::OPERATION.unless(place.image()?.format.codec().is_some())?;
        let blocks = place
            .state
            .blocks
            .get(&place.key())
            .ok_or_else(|| Failure::lacks(ApiFeature::CompressedReads))?;
        to.locate(cx, Direction::Pack, blocks.len(), 1)?.write(cx, |to| to.copy_from_slice(blocks));
        Ok(())
    })
}
