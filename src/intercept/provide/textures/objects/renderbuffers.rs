//! The storage of renderbuffers.

use super::texture::Image;
use crate::caps::{ApiFeature, Limit};
use crate::intercept::entry::arguments::{answer, slice};
use crate::intercept::entry::lock;
use crate::intercept::provide::pixels::Class;
use crate::intercept::provide::textures::formats::{Format, Kind};
use crate::intercept::provide::textures::read::scene::Scene;
use crate::intercept::provide::textures::{announce_change, desktop, images, integer};
use crate::intercept::provide::{Failure, Forward, Layer, Outcome, names};

provided! {
    (cx, next, forward)

    [glRenderbufferStorage] (target, format, width, height) => store(cx, target, 0, format, [width, height, 1], forward);
    [glRenderbufferStorageMultisample] (target, samples, format, width, height)
        => store(cx, target, samples, format, [width, height, 1], forward);
    es [glGetRenderbufferParameteriv] (target, name, to) => answer(to, get(cx, target, name), forward);
    es [glDeleteRenderbuffers] (count, names) => {
        crate::intercept::provide::framebuffers::orphan(cx, glow::RENDERBUFFER, slice(names, count));
        slice(names, count).iter().for_each(|name| _ = lock(&cx.shared.textures.renderbuffers).remove(name));
        names::forget(cx, names::Kind::Renderbuffer, slice(names, count));
        announce_change(cx);
        forward()
    };
}

pub fn find(cx: &Layer, name: u32) -> Option<Image> {
    lock(&cx.shared.textures.renderbuffers).get(&name).copied()
}

fn bound(cx: &Layer) -> u32 {
    integer(cx, glow::RENDERBUFFER_BINDING) as u32
}

/// The format `name`, if GL calls it renderable (OpenGL 3.3, section 4.4.4).
pub fn renderable(cx: &Layer, name: u32) -> Outcome<&'static Format> {
    Format::find(cx, name)
        .filter(|it| {
            it.codec().is_none() && !matches!(it.name, glow::RGB9_E5 | glow::SRGB | glow::SRGB_ALPHA)
        })
        .ok_or(Failure::ENUM)
}

/// `GL_MAX_INTEGER_SAMPLES`. OpenGL ES 3.0 has no such buffers, so a plain one stands in for one of a single sample.
pub fn most_integer_samples(cx: &Layer) -> i32 {
    if cx.caps().glsl().at_least(0, 310) { integer(cx, glow::MAX_INTEGER_SAMPLES) } else { 1 }
}

pub fn check_samples(cx: &Layer, format: &Format, samples: i32) -> Outcome {
    Failure::OPERATION.unless(i64::from(samples) <= cx.advertised.caps.limit(Limit::MaxSamples))?;
    Failure::OPERATION.unless(format.class() != Class::Integer || samples <= most_integer_samples(cx))
}

fn store(cx: &Layer, target: u32, samples: i32, format: u32, size: [i32; 3], forward: Forward) -> Outcome {
    if !cx.is_es() {
        return desktop::specify(cx, format, forward);
    }
    Failure::ENUM.unless(target == glow::RENDERBUFFER)?;
    let name = bound(cx);
    Failure::OPERATION.unless(name != 0)?;
    let (format, size) = (renderable(cx, format)?, images::sides(size)?);
    let longest = cx.probed.limit(Limit::MaxRenderbufferSize);
    Failure::VALUE.unless(samples >= 0 && size.iter().all(|side| *side as i64 <= longest))?;
    check_samples(cx, format, samples)?;
    allocate(cx, name, Image { samples, ..Image::new(cx, format, size) }).map(drop)
}

/// Gives `image` to the renderbuffer `name`, which is bound, and returns it with the driver's number of samples.
pub fn allocate(cx: &Layer, name: u32, mut image: Image) -> Outcome<Image> {
    let (stored, [width, height, _]) = (image.stored, image.size.map(|it| it as i32));
    if !stored.is_renderable(cx) {
        let feature =
            if stored.kind == Kind::Snorm { ApiFeature::SignedTargets } else { ApiFeature::FloatTargets };
        return Err(Failure::lacks(feature));
    }
    let is_plain = stored.class() == Class::Integer && !cx.caps().glsl().at_least(0, 310);
    let samples = if is_plain { 0 } else { image.samples };
    let allocate =
        || gl!(cx, glRenderbufferStorageMultisample(glow::RENDERBUFFER, samples, stored.name, width, height));
    if samples == 0 {
        allocate();
    } else if cx.silently(allocate).is_ok() {
        gl!(
            cx,
            glGetRenderbufferParameteriv(glow::RENDERBUFFER, glow::RENDERBUFFER_SAMPLES, &mut image.samples)
        );
    } else {
        return Err(Failure::Refused(format!(
            "this device has no buffer of {samples} samples in the format {:#x}",
            stored.name
        )));
    }
    lock(&cx.shared.textures.renderbuffers).insert(name, image);
    announce_change(cx);
    if image.has_padded_alpha() && width > 0 && height > 0 {
        let scene = Scene::new(cx);
        gl!(
            cx,
            glFramebufferRenderbuffer(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::RENDERBUFFER, name)
        );
        scene.clear(stored.kind, 1);
    }
    Ok(image)
}

/// `glGetRenderbufferParameteriv`, where the driver's answer may be wrong.
fn get(cx: &Layer, target: u32, name: u32) -> Option<i32> {
    let renderbuffer = Some(bound(cx)).filter(|it| *it != 0 && target == glow::RENDERBUFFER)?;
    let image = find(cx, renderbuffer);
    match name {
        glow::RENDERBUFFER_INTERNAL_FORMAT => Some(image.map_or(glow::RGBA, |it| it.format.name) as i32),
        glow::RENDERBUFFER_SAMPLES => Some(image?.samples),
        glow::RENDERBUFFER_RED_SIZE..=glow::RENDERBUFFER_STENCIL_SIZE => {
            Some(image?.bits()[(name - glow::RENDERBUFFER_RED_SIZE) as usize])
        }
        _ => None,
    }
}
