//! `glTexImage2DMultisample` and `glTexImage3DMultisample`.
//!
//! OpenGL ES 3.1's multisample textures are immutable, so each image gets a new one. OpenGL ES 3.0 has none. There a plain
//! texture holds one sample, which is all that OpenGL 3.3 promises; and a renderbuffer holds more, for apps that only draw
//! to them and resolve them with a blit.

use super::{Place, Region, set_proxy, sides};
use crate::caps::ApiFeature;
use crate::intercept::entry::lock;
use crate::intercept::provide::framebuffers::reattach;
use crate::intercept::provide::textures::objects::bindings::bound;
use crate::intercept::provide::textures::objects::renderbuffers;
use crate::intercept::provide::textures::objects::texture::{IDENTITY, Image, State, Texture};
use crate::intercept::provide::textures::read::scene::Scene;
use crate::intercept::provide::textures::target::Face;
use crate::intercept::provide::textures::{announce_change, desktop, integer};
use crate::intercept::provide::{Failure, Forward, Layer, Outcome};

provided! {
    (cx, next, forward)

    [glTexImage2DMultisample] (target, samples, format, width, height, is_fixed)
        => specify(cx, (2, target), samples, format, [width, height, 1], is_fixed != 0, forward).map(|()| if cx.is_es() { reattach(cx) });
    [glTexImage3DMultisample] (target, samples, format, width, height, depth, is_fixed)
        => specify(cx, (3, target), samples, format, [width, height, depth], is_fixed != 0, forward).map(|()| if cx.is_es() { reattach(cx) });
}

fn specify(
    cx: &Layer,
    (dimensions, target): (usize, u32),
    samples: i32,
    format: u32,
    size: [i32; 3],
    is_fixed: bool,
    forward: Forward,
) -> Outcome {
    if !cx.is_es() {
        return desktop::pass_if(cx, Some(ApiFeature::MultisampleTextures), forward);
    }
    Failure::VALUE.unless(samples >= 1)?;
    let face = Face::named(target)?;
    let target = face.target;
    Failure::ENUM.unless(target.is_multisample() && target.dimensions() == dimensions)?;
    let (format, size) = (renderbuffers::renderable(cx, format)?, sides(size)?);
    let image = Image { samples, has_fixed_locations: is_fixed, ..Image::new(cx, format, size) };
    let fits =
        renderbuffers::check_samples(cx, format, samples).and(Failure::VALUE.unless(face.holds(cx, 0, size)));
    if face.is_proxy {
        set_proxy(cx, target, 0, fits.is_ok().then_some(image));
        return Ok(());
    }
    fits?;
    let (is_in_driver, is_stencil) = (target.for_driver(cx) == target, format.base == glow::STENCIL_INDEX);
    let is_renderbuffer = !is_in_driver && samples > 1 || is_stencil;
    if is_renderbuffer && face.is_layered() {
        return Err(Failure::lacks(ApiFeature::MultisampleTextures));
    }
    let texture = bound(cx, target);
    let state = &mut *texture.state();
    delete_renderbuffer(cx, state);
    state.images.clear();
    announce_change(cx);
    if is_renderbuffer {
        let previous = integer(cx, glow::RENDERBUFFER_BINDING) as u32;
        gl!(cx, glGenRenderbuffers(1, &mut state.renderbuffer));
        gl!(cx, glBindRenderbuffer(glow::RENDERBUFFER, state.renderbuffer));
        let allocated = renderbuffers::allocate(cx, state.renderbuffer, image);
        gl!(cx, glBindRenderbuffer(glow::RENDERBUFFER, previous));
        state.images.insert((0, 0), allocated?);
        return Ok(());
    } else if is_in_driver {
        delete_stand_ins(cx, &texture, state);
        gl!(cx, glGenTextures(1, &mut state.object));
        state.drivers_swizzle = IDENTITY;
    }
    let _bound = texture.bind(cx, state);
    let place = &mut Place { cx, state, face, level: 0 };
    if is_in_driver {
        return store(place, image);
    }
    place.allocate(image, None);
    Ok(())
}

fn store(place: &mut Place, mut image: Image) -> Outcome {
    let (cx, target, [_, [width, height, depth]]) =
        (place.cx, place.face.target.name(), Region::whole(image.size).for_driver(place.face.target));
    let (samples, format, is_fixed) = (image.samples, image.stored.name, image.has_fixed_locations.into());
    if !image.size.contains(&0) {
        let store = || match place.face.is_layered() {
            true => {
                gl!(cx, glTexStorage3DMultisample(target, samples, format, width, height, depth, is_fixed))
            }
            false => gl!(cx, glTexStorage2DMultisample(target, samples, format, width, height, is_fixed)),
        };
        let refusal = |_| {
            Failure::Refused(format!(
                "this device has no texture of {samples} samples in the format {format:#x}"
            ))
        };
        cx.silently(store).map_err(refusal)?;
        gl!(cx, glGetTexLevelParameteriv(target, 0, glow::TEXTURE_SAMPLES, &mut image.samples));
        for layer in (0..depth).filter(|_| image.has_padded_alpha()) {
            let scene = Scene::new(cx);
            scene.attach(place, image.stored, layer);
            scene.clear(image.stored.kind, 1);
        }
    }
    place.record(image);
    Ok(())
}

fn delete_renderbuffer(cx: &Layer, state: &mut State) {
    let name = std::mem::take(&mut state.renderbuffer);
    if name != 0 {
        lock(&cx.shared.textures.renderbuffers).remove(&name);
        gl!(cx, glDeleteRenderbuffers(1, &name));
    }
}

/// Deletes what the driver has for `texture` under other names than the app's.
pub fn delete_stand_ins(cx: &Layer, texture: &Texture, state: &mut State) {
    delete_renderbuffer(cx, state);
    if state.object != texture.name {
        gl!(cx, glDeleteTextures(1, &state.object));
    }
}
