//! The calls of OpenGL 4.0 to 4.3 that a lesser driver can serve only in their plainest form, and the limits that say so.

use super::get::Answer;
use super::{Failure, Forward, Layer, Outcome};
use crate::Feature;
use crate::caps::ApiFeature::{self, *};
use crate::caps::{ContextName, Limit, Profile};
use crate::intercept::context::advertised::lasting;
use crate::intercept::entry::arguments::{answer, slice};
use glow::*;

provided! {
    (cx, next, forward)

    [glViewportIndexedf] (index, x, y, width, height) => viewports(cx, index, 1, forward, &|| viewport(cx, &[x, y, width, height]));
    [glViewportIndexedfv] (index, values) => viewports(cx, index, 1, forward, &|| viewport(cx, slice(values, 4)));
    [glViewportArrayv] (first, count, values) => viewports(cx, first, count, forward, &|| viewport(cx, slice(values, 4)));
    [glScissorIndexed] (index, x, y, width, height) => viewports(cx, index, 1, forward, &|| scissor(cx, &[x, y, width, height]));
    [glScissorIndexedv] (index, values) => viewports(cx, index, 1, forward, &|| scissor(cx, slice(values, 4)));
    [glScissorArrayv] (first, count, values) => viewports(cx, first, count, forward, &|| scissor(cx, slice(values, 4)));
    [glDepthRangeIndexed] (index, near, far) => viewports(cx, index, 1, forward, &|| gl!(cx, glDepthRange(near, far)));
    [glDepthRangeArrayv] (first, count, values)
        => viewports(cx, first, count, forward, &|| if let [near, far] = *slice(values, 2) { gl!(cx, glDepthRange(near, far)) });

    [glTextureView] _ => cx.unless_lacking(TextureViews, forward, || Err(Failure::lacks(TextureViews)));
    [glTexBufferRange] (target, format, buffer, offset, size) => cx.unless_lacking(BufferTextureRanges, forward, || {
        check_whole(cx, buffer, offset, size).map(|()| gl!(cx, glTexBuffer(target, format, buffer)))
    });
    [glTextureBufferRange] (texture, format, buffer, offset, size) => cx.unless_lacking(BufferTextureRanges, forward, || {
        check_whole(cx, buffer, offset, size).map(|()| gl!(cx, glTextureBuffer(texture, format, buffer)))
    });

    [glFramebufferParameteri glNamedFramebufferParameteri] (_, name, value), DEFAULTS.contains(&name)
        => cx.unless_lacking(EmptyFramebuffers, forward, || Failure::lacks(EmptyFramebuffers).unless(value == 0));
    [glGetFramebufferParameteriv glGetNamedFramebufferParameteriv] (_, name, value), DEFAULTS.contains(&name)
        => answer(value, cx.lacks(EmptyFramebuffers).then_some(0), forward);

    [glGetStringi] (name, index), name == SHADING_LANGUAGE_VERSION => match languages(cx) {
        Some(all) => all.get(index as usize).map(|it| lasting(it).as_ptr().cast::<u8>()).ok_or(Failure::VALUE),
        None => Ok(forward()),
    };
}

/// The parameters of a framebuffer without attachments.
const DEFAULTS: std::ops::RangeInclusive<u32> =
    FRAMEBUFFER_DEFAULT_WIDTH..=FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS;

/// Makes a call that sets `count` viewports from `first`. Where there is only one, `set` sets that.
fn viewports(cx: &Layer, first: u32, count: i32, forward: Forward, set: Forward) -> Outcome {
    cx.unless_lacking(Viewports, forward, || {
        Failure::VALUE.unless(count >= 0 && u64::from(first) + count as u64 <= 1)?;
        (count == 1).then(set);
        Ok(())
    })
}

/// `GL_VIEWPORT_SUBPIXEL_BITS` is 0, so the bounds are truncated (OpenGL 4.6, section 13.8.1).
fn viewport(cx: &Layer, bounds: &[f32]) {
    if let [x, y, width, height] = *bounds {
        gl!(cx, glViewport(x as i32, y as i32, width.floor() as i32, height.floor() as i32));
    }
}

fn scissor(cx: &Layer, bounds: &[i32]) {
    if let [x, y, width, height] = *bounds {
        gl!(cx, glScissor(x, y, width, height));
    }
}

/// Fails unless the range is all of `buffer`, or detaches one (OpenGL 4.6, section 8.9).
fn check_whole(cx: &Layer, buffer: u32, offset: isize, size: isize) -> Outcome {
    if buffer == 0 {
        return Ok(());
    }
    Failure::OPERATION.unless(gl!(cx, glIsBuffer(buffer)) != 0)?;
    let (_bound, mut whole) = (cx.with_buffer(COPY_READ_BUFFER, COPY_READ_BUFFER_BINDING, buffer), 0);
    gl!(cx, glGetBufferParameteri64v(COPY_READ_BUFFER, BUFFER_SIZE, &mut whole));
    Failure::VALUE.unless(offset >= 0 && size > 0 && offset.saturating_add(size) as i64 <= whole)?;
    Failure::lacks(BufferTextureRanges).unless(size as i64 == whole)
}

/// What may follow `#version`, if the version has a query for that (OpenGL 4.6, section 22.2).
fn languages(cx: &Layer) -> Option<Vec<String>> {
    let newest = Some(cx.provision.version.glsl().number).filter(|it| *it >= 430)?;
    let numbers = ContextName::all().map(ContextName::glsl).filter(|it| !it.es && it.number <= newest);
    let has_fixed_function = cx.provision.profile == Profile::Compatibility;
    let mut all = vec![String::new(), "100".into(), "110".into(), "300 es".into()];
    for number in numbers.map(|it| it.number) {
        all.push(if number < 150 { number.to_string() } else { format!("{number} core") });
        all.extend((has_fixed_function && number >= 150).then(|| format!("{number} compatibility")));
    }
    Some(all)
}

/// `glGet*` of the names that the driver lacks.
pub fn get(cx: &Layer, name: u32) -> Option<Answer> {
    let lacks = |feature: ApiFeature| cx.lacks(feature);
    let is_beyond = |feature: Feature| cx.advertised.caps.has(feature) && !cx.caps().has(feature);
    let limit = |limit: Limit| cx.advertised.caps.limit(limit) as f64;
    match name {
        _ if cx.provision.version.glsl().number < 400 => None,
        MAX_VERTEX_STREAMS if lacks(FeedbackStreams) => Answer::one(1),
        MAX_VIEWPORTS if lacks(Viewports) => Answer::one(1),
        VIEWPORT_SUBPIXEL_BITS if lacks(Viewports) => Answer::one(0),
        VIEWPORT_BOUNDS_RANGE if lacks(Viewports) => Answer::of([i16::MIN, i16::MAX]),
        VIEWPORT_INDEX_PROVOKING_VERTEX | LAYER_PROVOKING_VERTEX if lacks(Viewports) => {
            Answer::one(UNDEFINED_VERTEX)
        }
        MAX_FRAMEBUFFER_WIDTH | MAX_FRAMEBUFFER_HEIGHT if lacks(EmptyFramebuffers) => {
            Answer::one(limit(Limit::MaxRenderbufferSize))
        }
        MAX_FRAMEBUFFER_LAYERS if lacks(EmptyFramebuffers) => {
            Answer::one(limit(Limit::MaxArrayTextureLayers))
        }
        MAX_FRAMEBUFFER_SAMPLES if lacks(EmptyFramebuffers) => Answer::one(limit(Limit::MaxSamples)),
        TEXTURE_BUFFER_OFFSET_ALIGNMENT if lacks(BufferTextureRanges) => Answer::one(256),
        TEXTURE_BINDING_CUBE_MAP_ARRAY if cx.caps().rung(Feature::CubeMapArrays).is_none() => Answer::one(0),
        // The least that the version allows (OpenGL 4.6, table 23.53).
        MIN_FRAGMENT_INTERPOLATION_OFFSET if is_beyond(Feature::SampleInterpolation) => Answer::one(-0.5),
        MAX_FRAGMENT_INTERPOLATION_OFFSET if is_beyond(Feature::SampleInterpolation) => Answer::one(0.5),
        FRAGMENT_INTERPOLATION_OFFSET_BITS if is_beyond(Feature::SampleInterpolation) => Answer::one(4),
        MAX_PROGRAM_TEXTURE_GATHER_COMPONENTS if is_beyond(Feature::TextureGather) => Answer::one(4),
        NUM_SHADING_LANGUAGE_VERSIONS => languages(cx).and_then(|all| Answer::one(all.len() as u32)),
        _ => None,
    }
}

/// Of `GL_ARB_texture_gather` alone.
const MAX_PROGRAM_TEXTURE_GATHER_COMPONENTS: u32 = 0x8F9F;
