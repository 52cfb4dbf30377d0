//! `glTexParameter*`, and the queries of a texture's parameters and of its levels'.

use super::bindings::bound;
use super::sampling::{Answer, Given, Sent, Words};
use super::texture::{IDENTITY, Image};
use crate::caps::ApiFeature;
use crate::intercept::provide::textures::desktop::swizzles;
use crate::intercept::provide::textures::images::buffers;
use crate::intercept::provide::textures::target::{Face, Target};
use crate::intercept::provide::textures::{announce_change, draw};
use crate::intercept::provide::{Failure, Forward, Layer, Outcome};
use Words::*;
use smallvec::smallvec;

provided! {
    (cx, next, forward)

    [glTexParameteri] (target, name, value) => set(cx, target, Given::one(name, Ints, value as u32), forward);
    [glTexParameterf] (target, name, value) => set(cx, target, Given::one(name, Floats, value.to_bits()), forward);
    [glTexParameteriv] (target, name, values) => set(cx, target, Given::many(name, Ints, values), forward);
    [glTexParameterfv] (target, name, values) => set(cx, target, Given::many(name, Floats, values), forward);
    [glTexParameterIiv] (target, name, values) => set(cx, target, Given::many(name, PureInts, values), forward);
    [glTexParameterIuiv] (target, name, values) => set(cx, target, Given::many(name, PureUints, values), forward);

    [glGetTexParameteriv] (target, name, to) => get(cx, target, name, Ints).map_or_else(|| Ok(forward()), |it| Words::write(to, it));
    [glGetTexParameterfv] (target, name, to) => get(cx, target, name, Floats).map_or_else(|| Ok(forward()), |it| Words::write(to, it));
    [glGetTexParameterIiv glGetTexParameterIuiv] (target, name, to) => get(cx, target, name, PureInts).map_or_else(|| Ok(forward()), |it| Words::write(to, it));

    es [glGetTexLevelParameteriv] (target, level, name, to)
        => Words::write(to, get_of_level(cx, target, level, name).map(|it| smallvec![it as u32]));
    es [glGetTexLevelParameterfv] (target, level, name, to)
        => Words::write(to, get_of_level(cx, target, level, name).map(|it| smallvec![Floats.word(it.into())]));
}

fn with_parameters(target: u32) -> Outcome<Target> {
    Target::named(target).and_then(|target| Failure::ENUM.unless(target != Target::Buffer).map(|()| target))
}

pub fn is_swizzle(name: u32) -> bool {
    (glow::TEXTURE_SWIZZLE_R..=glow::TEXTURE_SWIZZLE_RGBA).contains(&name)
}

pub fn set_swizzle(swizzle: &mut [u32; 4], given: &Given) -> Outcome {
    let source = |number: f64| {
        let source = number as u32;
        Failure::ENUM
            .unless(IDENTITY.contains(&source) || source == glow::ZERO || source == glow::ONE)
            .map(|()| source)
    };
    match swizzle.get_mut((given.name - glow::TEXTURE_SWIZZLE_R) as usize) {
        Some(one) => *one = source(given.number()?)?,
        None => {
            let [red, green, blue, alpha] = given.numbers()?.map(source);
            *swizzle = [red?, green?, blue?, alpha?];
        }
    }
    Ok(())
}

pub fn get_swizzle(swizzle: [u32; 4], name: u32, ty: Words) -> Answer {
    let words = swizzle.map(|it| ty.word(it.into()));
    words.get((name - glow::TEXTURE_SWIZZLE_R) as usize).map_or(words.into(), |word| smallvec![*word])
}

fn set(cx: &Layer, target: u32, given: Given, forward: Forward) -> Outcome {
    if swizzles::holds(cx, given.name) {
        return swizzles::set(cx, target, &given);
    } else if given.name == glow::DEPTH_STENCIL_TEXTURE_MODE && cx.lacks(ApiFeature::StencilTexturing) {
        return match given.number()? as u32 {
            glow::DEPTH_COMPONENT => Ok(()),
            glow::STENCIL_INDEX => Err(Failure::lacks(ApiFeature::StencilTexturing)),
            _ => Err(Failure::ENUM),
        };
    } else if !cx.is_es() {
        forward();
        return Ok(());
    }
    let target = with_parameters(target)?;
    let texture = bound(cx, target);
    let state = &mut *texture.state();
    let sent = match given.name {
        glow::TEXTURE_BASE_LEVEL | glow::TEXTURE_MAX_LEVEL => {
            let (level, has_levels) = (given.number()?.round() as i32, target.levels(cx) > 1);
            let is_base = given.name == glow::TEXTURE_BASE_LEVEL;
            Failure::VALUE.unless(level >= 0)?;
            Failure::OPERATION.unless(level == 0 || has_levels || !is_base)?;
            *(if is_base { &mut state.base_level } else { &mut state.max_level }) = level;
            announce_change(cx);
            if has_levels { Sent::Int(level as u32) } else { Sent::Nothing }
        }
        name if is_swizzle(name) => set_swizzle(&mut state.swizzle, &given).map(|()| Sent::Nothing)?,
        _ if target.is_multisample() => return Err(Failure::ENUM),
        _ => state.sampling.set(cx, Some(target), &given)?,
    };
    draw::note_sampling(cx, &state.sampling, None);
    let (_bound, own, name) = (texture.bind(cx, state), target.for_driver(cx).name(), given.name);
    match sent {
        Sent::Nothing => {}
        Sent::Int(value) => gl!(cx, glTexParameteri(own, name, value as i32)),
        Sent::Float(value) => gl!(cx, glTexParameterf(own, name, value)),
        Sent::Floats(values) => gl!(cx, glTexParameterfv(own, name, values.as_ptr())),
        Sent::Ints(values) => gl!(cx, glTexParameterIiv(own, name, values.as_ptr())),
    }
    state.send_swizzle(cx, target);
    Ok(())
}

/// `glGetTexParameter*`, unless the driver answers.
fn get(cx: &Layer, target: u32, name: u32, ty: Words) -> Option<Outcome<Answer>> {
    match cx.is_es() {
        true => Some(get_recorded(cx, target, name, ty)),
        false if name == glow::DEPTH_STENCIL_TEXTURE_MODE && cx.lacks(ApiFeature::StencilTexturing) => {
            Some(Ok(smallvec![ty.word(glow::DEPTH_COMPONENT.into())]))
        }
        false => swizzles::holds(cx, name).then(|| swizzles::get(cx, target, name, ty)),
    }
}

fn get_recorded(cx: &Layer, target: u32, name: u32, ty: Words) -> Outcome<Answer> {
    let texture = bound(cx, with_parameters(target)?);
    let state = texture.state();
    let number: f64 = match name {
        glow::TEXTURE_BASE_LEVEL => state.base_level.into(),
        glow::TEXTURE_MAX_LEVEL => state.max_level.into(),
        glow::TEXTURE_IMMUTABLE_FORMAT => state.immutable_levels.is_some().into(),
        glow::TEXTURE_IMMUTABLE_LEVELS => state.immutable_levels.unwrap_or(0).into(),
        _ if is_swizzle(name) => return Ok(get_swizzle(state.swizzle, name, ty)),
        _ => return state.sampling.get(cx, name, ty),
    };
    Ok(smallvec![ty.word(number)])
}

/// `glGetTexLevelParameter*` (OpenGL 3.3, section 6.1.3).
fn get_of_level(cx: &Layer, target: u32, level: i32, name: u32) -> Outcome<i32> {
    use glow::*;
    const SIZES: [u32; 6] = [
        TEXTURE_RED_SIZE,
        TEXTURE_GREEN_SIZE,
        TEXTURE_BLUE_SIZE,
        TEXTURE_ALPHA_SIZE,
        TEXTURE_DEPTH_SIZE,
        TEXTURE_STENCIL_SIZE,
    ];
    const TYPES: [u32; 5] =
        [TEXTURE_RED_TYPE, TEXTURE_GREEN_TYPE, TEXTURE_BLUE_TYPE, TEXTURE_ALPHA_TYPE, TEXTURE_DEPTH_TYPE];
    let face = Face::named(target)?;
    face.target.check_level(cx, level)?;
    let (image, buffer) = match face.target {
        _ if face.is_proxy => (cx.own.textures.proxies.borrow().get(&(face.target, level)).copied(), 0),
        Target::Buffer => buffers::describe(cx),
        _ => (bound(cx, face.target).state().image(face, level), 0),
    };
    let of = |value: &dyn Fn(&Image) -> i32| Ok(image.as_ref().map_or(0, value));
    if let Some(at) = SIZES.iter().position(|it| *it == name) {
        return of(&|image| image.bits()[at]);
    } else if let Some(at) = TYPES.iter().position(|it| *it == name) {
        return of(&|image| if image.bits()[at] > 0 { image.format.component_type() as i32 } else { 0 });
    }
    match name {
        TEXTURE_WIDTH => of(&|image| image.size[0] as i32),
        TEXTURE_HEIGHT => of(&|image| image.size[1] as i32),
        TEXTURE_DEPTH => of(&|image| image.size[2] as i32),
        TEXTURE_SAMPLES => of(&|image| image.samples),
        TEXTURE_FIXED_SAMPLE_LOCATIONS => Ok(image.is_none_or(|image| image.has_fixed_locations).into()),
        TEXTURE_INTERNAL_FORMAT if face.target == Target::Buffer => {
            Ok(image.map_or(R8, |it| it.format.name) as i32)
        }
        TEXTURE_INTERNAL_FORMAT => Ok(image.map_or(RGBA, |it| it.format.name) as i32),
        TEXTURE_SHARED_SIZE => of(&|image| if image.format.name == RGB9_E5 { 5 } else { 0 }),
        TEXTURE_COMPRESSED => of(&|image| image.format.codec().is_some().into()),
        TEXTURE_COMPRESSED_IMAGE_SIZE => {
            let len =
                image.filter(|_| !face.is_proxy).and_then(|it| Some(it.format.codec()?.len(it.size) as i32));
            len.ok_or(Failure::OPERATION)
        }
        TEXTURE_BUFFER_DATA_STORE_BINDING => Ok(buffer as i32),
        _ => Err(Failure::ENUM),
    }
}
