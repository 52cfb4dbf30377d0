//! `glGetTexImage`.

use super::scene::{Area, Scene};
use crate::intercept::provide::pixels::{Class, Direction, Layout, Picture, Pointer, Transfer, srgb};
use crate::intercept::provide::textures::formats::Kind;
use crate::intercept::provide::textures::images::{Place, with_place};
use crate::intercept::provide::textures::objects::texture::{IDENTITY, Image};
use crate::intercept::provide::textures::target::Face;
use crate::intercept::provide::{Failure, Layer, Outcome};

provided! {
    (cx, next, forward)

    es [glGetTexImage] (target, level, format, ty, to) => get(cx, target, level, format, ty, Pointer::new(to));
}

fn get(cx: &Layer, target: u32, level: i32, format: u32, ty: u32, to: Pointer) -> Outcome {
    let face = Face::named(target)?;
    with_place(cx, face.having(face.target.dimensions())?, level, |place| {
        let layout = Layout::new(format, ty)?;
        Failure::ENUM.unless(layout.class != Class::Stencil)?;
        if place.state.is_foreign {
            return Err(Failure::Refused(
                "OpenGL ES doesn't tell the size of a texture that glfit didn't see made".into(),
            ));
        }
        let Ok(image) = place.image() else { return Ok(()) };
        Failure::OPERATION.unless(
            layout.class == image.format.class() || layout.class == Class::Depth && image.format.has_depth(),
        )?;
        let transfer =
            Transfer::new(cx, Direction::Pack, (layout, to), image.size, face.target.dimensions() == 3)?;
        if !transfer.memory.is_empty() {
            transfer.pack(cx, &picture(place)?, [0; 2], image.format.limits());
        }
        Ok(())
    })
}

/// The texels of an image that has some.
pub fn picture(place: &mut Place) -> Outcome<Picture> {
    let (cx, target, image) = (place.cx, place.face.target, place.image()?);
    if let Some((codec, blocks)) = image.format.codec().zip(place.state.blocks.get(&place.key())) {
        return Ok(codec.decode(blocks, image.stored.layout(), image.size));
    }
    // One level alone is complete, whatever the others are.
    let has_levels = target.levels(cx) > 1;
    let set_levels = |levels: [i32; 2]| {
        for (name, level) in
            [glow::TEXTURE_BASE_LEVEL, glow::TEXTURE_MAX_LEVEL].into_iter().zip(levels).filter(|_| has_levels)
        {
            gl!(cx, glTexParameteri(target.for_driver(cx).name(), name, level));
        }
    };
    set_levels([place.level; 2]);
    place.state.set_drivers_swizzle(cx, target, IDENTITY);
    let picture = read_layers(place, image);
    place.state.send_swizzle(cx, target);
    set_levels([place.state.base_level, place.state.max_level]);
    picture
}

fn read_layers(place: &Place, image: Image) -> Outcome<Picture> {
    let (cx, stored) = (place.cx, image.stored);
    let [width, height, layers] = place.face.target.arrange(image.size).map(|it| it as i32);
    let (mut scene, area) = (Scene::new(cx), [0, 0, width, height]);
    // A default texture can't be attached, and Mesa reads no negative values from a signed format that is.
    let mut is_attached = stored.is_colour()
        && stored.is_renderable(cx)
        && stored.kind != Kind::Snorm
        && place.state.object != 0;
    let is_cube_complete = || {
        let is_alike = |it: &Image| (it.stored, it.size) == (stored, image.size);
        (0..place.face.target.faces())
            .all(|face| place.state.images.get(&(place.level, face)).is_some_and(is_alike))
    };
    if is_attached {
        scene.attach(place, stored, 0);
        is_attached = scene.is_complete();
    }
    if !is_attached && !is_cube_complete() {
        return Err(Failure::Refused("OpenGL ES can't read a face of a cube map whose faces differ".into()));
    } else if place.state.object == 0 && stored.class() == Class::DepthStencil {
        return Err(Failure::Refused("OpenGL ES can't read the stencil values of a default texture".into()));
    } else if !is_attached {
        scene.prepare_draws([width, height])?;
    }
    let mut read = |layer| match is_attached {
        true => {
            scene.attach(place, stored, layer);
            Ok(scene.read(stored, area))
        }
        false => draw_layer(&mut scene, place, image, layer, area),
    };
    let mut whole = Picture { size: image.size, ..read(0)? };
    for layer in 1..layers {
        whole.bytes.append(&mut read(layer)?.bytes);
    }
    Ok(whole)
}

fn draw_layer(scene: &mut Scene, place: &Place, image: Image, layer: i32, area: Area) -> Outcome<Picture> {
    let (stored, target) = (image.stored, place.face.target.for_driver(place.cx));
    let picture = scene.sample(target, stored.kind, layer + place.face.index as i32, area)?;
    Ok(match stored.class() {
        Class::DepthStencil => {
            scene.attach(place, stored, layer);
            let stencil = scene.stencil(area)?;
            scene.detach(stored);
            with_stencil(Some(&picture), &stencil, picture.size)
        }
        Class::Depth => depths(&picture),
        _ if stored.kind == Kind::Srgb => {
            Picture::from_fn(picture.layout, picture.size, |at| srgb::encode(picture.texel(at)))
        }
        _ => picture,
    })
}

/// The depths in the red of `sampled`.
pub fn depths(sampled: &Picture) -> Picture {
    let bytes = sampled.bytes.as_chunks::<4>().0.iter().step_by(4).flatten().copied().collect();
    Picture { layout: Layout::of(glow::DEPTH_COMPONENT, glow::FLOAT), size: sampled.size, bytes }
}

pub fn with_stencil(sampled: Option<&Picture>, stencil: &[u8], size: [usize; 3]) -> Picture {
    Picture::from_fn(Layout::of(glow::DEPTH_STENCIL, glow::FLOAT_32_UNSIGNED_INT_24_8_REV), size, |at| {
        [sampled.map_or(0.0, |it| it.texel(at)[0]), stencil[at[1] * size[0] + at[0]].into(), 0.0, 1.0]
    })
}
