//! `glGenerateMipmap`. OpenGL ES has it only for formats that it can both filter and render to; the others' levels are
//! made on the processor.

use super::{Place, Region, with_place};
use crate::intercept::provide::pixels::{Class, Layout, Picture, Texel, srgb};
use crate::intercept::provide::textures::formats::Kind;
use crate::intercept::provide::textures::objects::texture::Image;
use crate::intercept::provide::textures::read;
use crate::intercept::provide::textures::target::{Face, Target};
use crate::intercept::provide::{Failure, Layer, Outcome};

provided! {
    (cx, next, forward)

    es [glGenerateMipmap] (target,) => Target::named(target).and_then(|target| generate(cx, target));
}

fn generate(cx: &Layer, target: Target) -> Outcome {
    Failure::ENUM.unless(target.levels(cx) > 1)?;
    with_place(cx, Face::of(target, 0), 0, |place| {
        let (first, last) =
            (place.state.first_level(), place.state.last_level(target).min(target.levels(cx) - 1));
        let by_driver = || gl!(cx, glGenerateMipmap(target.for_driver(cx).name()));
        if place.state.is_foreign {
            by_driver();
        }
        if place.state.is_foreign || first >= place.state.max_level {
            return Ok(());
        }
        let base = place.state.base_image().ok_or(Failure::OPERATION)?;
        let is_like_base = |face| {
            place
                .state
                .images
                .get(&(first, face))
                .is_some_and(|it| (it.format, it.size) == (base.format, base.size))
        };
        Failure::OPERATION.unless((0..target.faces()).all(is_like_base))?;
        Failure::OPERATION.unless(matches!(base.format.class(), Class::Colour | Class::Depth))?;
        if base.size.contains(&0) {
            return Ok(());
        }
        let is_native = base.stored.is_renderable(cx)
            && base.stored.is_filterable(cx)
            && base.format.codec().is_none()
            && base.stored.kind != Kind::Snorm;
        if is_native {
            by_driver();
        }
        let image = |level| Image { size: target.minify(base.size, level - first), ..base };
        // A cube map is read only while it is complete, so all its faces are read first.
        let mut pictures = Vec::new();
        for index in (0..target.faces()).filter(|_| !is_native) {
            (place.face.index, place.level) = (index, first);
            pictures.push(read::texture::picture(place)?);
        }
        for (index, level) in
            (0..target.faces()).flat_map(|index| (first + 1..=last).map(move |level| (index, level)))
        {
            (place.face.index, place.level) = (index, level);
            match pictures.get_mut(index) {
                Some(picture) => fill(place, image(level), picture),
                None => place.record(image(level)),
            }
        }
        Ok(())
    })
}

/// Gives `place` its image from `picture`, which is the level above and becomes this one.
fn fill(place: &mut Place, image: Image, picture: &mut Picture) {
    *picture = shrink(picture, image.size, image.format.kind == Kind::Srgb);
    let stored = picture.converted(image.stored.layout(), image.format.limits());
    match place.state.immutable_levels {
        Some(_) => place.write(image, Region::whole(image.size), &stored),
        None => place.allocate(image, Some(&stored)),
    }
}

/// Filters linearly at each new texel's centre, which is a box filter along each side that is even.
fn shrink(picture: &Picture, size: [usize; 3], is_srgb: bool) -> Picture {
    let format = if picture.layout.class == Class::Depth { glow::DEPTH_COMPONENT } else { glow::RGBA };
    Picture::from_fn(Layout::of(format, glow::FLOAT), size, |at| {
        let taps = |axis: usize| {
            let centre = (at[axis] as f64 + 0.5) * picture.size[axis] as f64 / size[axis] as f64 - 0.5;
            let taps = [(centre as usize, 1.0 - centre.fract()), (centre as usize + 1, centre.fract())];
            taps.into_iter().filter(|tap| tap.1 > 0.0)
        };
        let mut sum = Texel::default();
        for (z, y, x) in taps(2).flat_map(|z| taps(1).flat_map(move |y| taps(0).map(move |x| (z, y, x)))) {
            let texel = picture.texel([x.0, y.0, z.0]);
            let texel = if is_srgb { srgb::decode(texel) } else { texel };
            sum.iter_mut().zip(texel).for_each(|(sum, value)| *sum += value * x.1 * y.1 * z.1);
        }
        if is_srgb { srgb::encode(sum) } else { sum }
    })
}
