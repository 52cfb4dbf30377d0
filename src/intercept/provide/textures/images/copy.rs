//! `glCopyTexImage*` and `glCopyTexSubImage*`.
//!
//! OpenGL ES copies only between like formats, and never depth. A blit does most of the rest on the GPU; what remains is
//! read, converted and uploaded.

use super::specify::{Named, face};
use super::{Place, Region, sides, with_new_image, with_place};
use crate::intercept::provide::pixels::Class;
use crate::intercept::provide::textures::formats::{Format, Kind};
use crate::intercept::provide::textures::objects::texture::Image;
use crate::intercept::provide::textures::read::framebuffer::Source;
use crate::intercept::provide::textures::read::scene::{Area, Scene};
use crate::intercept::provide::textures::target::Target;
use crate::intercept::provide::{Failure, Layer, Outcome};

provided! {
    (cx, next, forward)

    es [glCopyTexImage1D] (target, level, format, x, y, width, border)
        => image(cx, (1, target, level), format, [x, y, width, 1], border);
    es [glCopyTexImage2D] (target, level, format, x, y, width, height, border)
        => image(cx, (2, target, level), format, [x, y, width, height], border);

    es [glCopyTexSubImage1D] (target, level, to_x, x, y, width) => sub_image(cx, (1, target, level), [to_x, 0, 0], [x, y, width, 1]);
    es [glCopyTexSubImage2D] (target, level, to_x, to_y, x, y, width, height)
        => sub_image(cx, (2, target, level), [to_x, to_y, 0], [x, y, width, height]);
    es [glCopyTexSubImage3D] (target, level, to_x, to_y, to_z, x, y, width, height)
        => sub_image(cx, (3, target, level), [to_x, to_y, to_z], [x, y, width, height]);
}

fn image(cx: &Layer, named: Named, format: u32, area: Area, border: i32) -> Outcome {
    let (face, size) = (face(cx, named)?.real()?, sides([area[2], area[3], 1])?);
    Failure::VALUE.unless(border == 0)?;
    let image = Image::new(cx, Format::find_for_image(cx, format).ok_or(Failure::ENUM)?, size);
    let source = Source::find(cx, image.format.class())?;
    with_new_image(cx, face, named.2, image, |place| {
        // The image that is replaced may be the very one that is read.
        if source.is(place) {
            let picture = source.read(cx, area)?.converted(image.stored.layout(), image.format.limits());
            place.allocate(image, Some(&picture));
            return Ok(());
        }
        // Apps copy each frame to a new image of the same size.
        if !place.image().is_ok_and(|old| old.format == image.format && old.size == size) {
            place.allocate(image, None);
        }
        copy(place, image, [0; 3], &source, area)
    })
}

fn sub_image(cx: &Layer, named: Named, offset: [i32; 3], area: Area) -> Outcome {
    let (face, size) = (face(cx, named)?, sides([area[2], area[3], 1])?);
    let image = with_place(cx, face, named.2, |place| place.image())?;
    let region = Region::within(&image, offset, size)?;
    let source = Source::find(cx, image.format.class())?;
    with_place(cx, face, named.2, |place| copy(place, image, region.offset, &source, area))
}

fn copy(place: &mut Place, image: Image, mut offset: [usize; 3], source: &Source, mut area: Area) -> Outcome {
    let cx = place.cx;
    // Blocks are written whole.
    if image.format.codec().is_none() {
        let skipped;
        (area, skipped) = source.clip(area);
        (offset[0], offset[1]) = (offset[0] + skipped[0], offset[1] + skipped[1]);
    }
    let region = Region { offset, size: [area[2] as usize, area[3] as usize, 1] };
    if !region.is_empty() && !copy_on_gpu(place, image, region, source, area) {
        let picture = source.read(cx, area)?.converted(image.stored.layout(), image.format.limits());
        place.write(image, region, &picture);
    }
    Ok(())
}

/// Returns whether it could.
fn copy_on_gpu(
    place: &Place,
    image: Image,
    region: Region,
    source: &Source,
    [x, y, width, height]: Area,
) -> bool {
    let (cx, from, to) = (place.cx, source.image.stored, image.stored);
    let spoils_padding = image.has_padded_alpha() && source.image.format.channels() == 4;
    let needs_clamp = image.is_widened() && source.image.format.kind != Kind::Unorm;
    if image.format.codec().is_some() || place.face.target == Target::D1Array || spoils_padding || needs_clamp
    {
        return false;
    }
    let (target, [[to_x, to_y, layer], _]) =
        (place.face.for_driver(cx), region.for_driver(place.face.target));
    let is_subset = [from, to].iter().all(|it| it.kind == Kind::Unorm && it.bits()[0] == 8)
        && to.channels() <= from.channels();
    if to.is_colour() && (from == to && to.kind != Kind::Snorm || is_subset) {
        match place.face.is_layered() {
            true => gl!(cx, glCopyTexSubImage3D(target, place.level, to_x, to_y, layer, x, y, width, height)),
            false => gl!(cx, glCopyTexSubImage2D(target, place.level, to_x, to_y, x, y, width, height)),
        }
        return true;
    }
    // A blit would decode or encode sRGB, which a copy doesn't; and wouldn't clamp integers.
    let is_blittable =
        from == to || to.class() == Class::Colour && from.kind != Kind::Srgb && to.kind != Kind::Srgb;
    if !is_blittable || !to.is_renderable(cx) || source.is(place) || source.image.samples > 0 {
        return false;
    }
    let scene = Scene::new(cx);
    scene.attach(place, to, layer);
    let is_complete = scene.is_complete();
    if is_complete {
        scene.blit(to, [x, y, width, height], [to_x, to_y]);
    }
    is_complete
}
