//! `glGet*`: what the context says that it is, and the state that the layer holds.

use super::{Failure, Forward, Layer, Outcome, blending, framebuffers, gl4, queries, switches, textures};
use crate::caps::{ApiFeature, Feature, Profile};
use crate::intercept::context::advertised::lasting;
use crate::intercept::context::current::revalidate_context;
use crate::intercept::entry::arguments::{slice_mut, text};
use smallvec::SmallVec;

provided! {
    (cx, next, forward)

    [glGetError] () => cx.take_error();
    [glGetString] (name,), revalidate_context() => string(cx, name, forward);
    [glGetBooleanv] (name, to) => write(get(cx, name), to, |it| (it != 0.0).into(), forward);
    [glGetIntegerv] (name, to) => write(get(cx, name), to, |it| it.round() as i32, forward);
    [glGetFloatv] (name, to) => write(get(cx, name), to, |it| it as f32, forward);
    [glGetInteger64v] (name, to) => {
        let narrow = || values(cx, name, |to| gl!(cx, glGetIntegerv(name, to)));
        write(get(cx, name).or_else(|| cx.lacks(ApiFeature::Fences).then(narrow)), to, |it| it.round() as i64, forward)
    };
    [glGetDoublev] (name, to) => {
        let narrow = || values(cx, name, |to| gl!(cx, glGetFloatv(name, to)));
        write(get(cx, name).or_else(|| cx.is_es().then(narrow)), to, |it| it, forward)
    };

    es [glGetActiveUniformName] (program, index, room, len, name)
        => gl!(cx, glGetActiveUniform(program, index, room, len, &mut 0, &mut 0, name));

    [glGetFloati_v] (name, index, to) => later(cx, name, index).map(|it| write(it, to, |it| it as f32, forward));
    [glGetDoublei_v] (name, index, to) => later(cx, name, index).map(|it| write(it, to, |it| it, forward));
    es [glGetBooleani_v] (name, index, to) => indexed(cx, name, index).map(|it| write(Some(it), to, |it| (it != 0.0).into(), forward));
    [glGetIntegeri_v] (name, index, to), may_hold_indexed(name)
        => indexed(cx, name, index).map(|it| write(Some(it), to, |it| it as i32, forward));
    [glGetInteger64i_v] (name, index, to) => match name {
        _ if may_hold_indexed(name) => indexed(cx, name, index).map(|it| write(Some(it), to, |it| it as i64, forward)),
        _ if cx.caps().glsl().at_least(150, 300) => Ok(forward()),
        _ => indexed(cx, name, index).map(|it| write(Some(it), to, |it| it as i64, forward)),
    };
}

/// The values of a query. A double holds each of GL's exactly, but for times of more than a hundred days.
pub struct Answer(pub SmallVec<[f64; 4]>);

impl Answer {
    pub fn one(value: impl Into<f64>) -> Option<Self> {
        Self::of([value])
    }

    pub fn of<T: Into<f64>>(values: impl IntoIterator<Item = T>) -> Option<Self> {
        Some(Self(values.into_iter().map(Into::into).collect()))
    }
}

/// Stores `answer` or, if there is none, leaves the query to `forward`.
///
/// # Safety
///
/// `to` must be null, or have room for the answer.
pub unsafe fn write<T>(answer: Option<Answer>, to: *mut T, convert: fn(f64) -> T, forward: Forward) {
    let Some(Answer(values)) = answer else { return forward() };
    // SAFETY: the caller's promise.
    unsafe { slice_mut(to, values.len()) }
        .iter_mut()
        .zip(values)
        .for_each(|(to, value)| *to = convert(value));
}

fn string(cx: &Layer, name: u32, forward: Forward<*const u8>) -> Outcome<*const u8> {
    let glsl = cx.provision.version.glsl().number;
    let string = match name {
        // SAFETY: `glGetString` gives null or a C string.
        glow::VERSION => cx.provision.version_string(&unsafe { text(forward().cast()) }),
        glow::SHADING_LANGUAGE_VERSION => format!("{}.{:02}", glsl / 100, glsl % 100),
        glow::EXTENSIONS if cx.provision.is_strict => return Err(Failure::ENUM),
        _ => return Ok(forward()),
    };
    Ok(lasting(&string).as_ptr().cast())
}

/// `glGet*`, where the answer of the layer below would be wrong.
fn get(cx: &Layer, name: u32) -> Option<Answer> {
    let version = cx.provision.version.version();
    match name {
        glow::MAJOR_VERSION => Answer::one(version.major),
        glow::MINOR_VERSION => Answer::one(version.minor),
        glow::CONTEXT_PROFILE_MASK => Answer::one(match cx.provision.profile {
            Profile::Core => glow::CONTEXT_CORE_PROFILE_BIT,
            _ => glow::CONTEXT_COMPATIBILITY_PROFILE_BIT,
        }),
        glow::CONTEXT_FLAGS => {
            let mut flags = 0;
            _ = cx.silently(|| gl!(cx, glGetIntegerv(name, &mut flags)));
            Answer::one(flags & !1 | i32::from(cx.provision.is_forward_compatible))
        }
        glow::MAX_COMBINED_GEOMETRY_UNIFORM_COMPONENTS if !cx.caps().has(Feature::Geometry) => {
            let limit = |name| f64::from(cx.integer(name));
            let in_blocks =
                limit(glow::MAX_GEOMETRY_UNIFORM_BLOCKS) * limit(glow::MAX_UNIFORM_BLOCK_SIZE) / 4.0;
            Answer::one(in_blocks + limit(glow::MAX_GEOMETRY_UNIFORM_COMPONENTS))
        }
        _ => [switches::get, gl4::get, framebuffers::get, queries::get, textures::get]
            .iter()
            .find_map(|get| get(cx, name)),
    }
}

/// What `ask` writes for `name`, which is nothing if that is an error.
fn values<T: Copy + Default + Into<f64>>(cx: &Layer, name: u32, ask: impl FnOnce(*mut T)) -> Answer {
    use glow::*;
    let count = match name {
        VIEWPORT | SCISSOR_BOX | COLOR_CLEAR_VALUE | COLOR_WRITEMASK | BLEND_COLOR => 4,
        DEPTH_RANGE | MAX_VIEWPORT_DIMS | ALIASED_LINE_WIDTH_RANGE | ALIASED_POINT_SIZE_RANGE => 2,
        SMOOTH_LINE_WIDTH_RANGE | SMOOTH_POINT_SIZE_RANGE | POLYGON_MODE => 2,
        COMPRESSED_TEXTURE_FORMATS => cx.integer(NUM_COMPRESSED_TEXTURE_FORMATS),
        PROGRAM_BINARY_FORMATS => cx.integer(NUM_PROGRAM_BINARY_FORMATS),
        SHADER_BINARY_FORMATS => cx.integer(NUM_SHADER_BINARY_FORMATS),
        _ => 1,
    } as usize;
    // An extension's name may have more values than that, but none has more than a matrix.
    let mut values = vec![T::default(); count.max(16)];
    let count = if cx.succeeds(|| ask(values.as_mut_ptr())) { count } else { 0 };
    Answer(values[..count].iter().map(|it| (*it).into()).collect())
}

#[inline(always)]
fn may_hold_indexed(name: u32) -> bool {
    use glow::*;
    matches!(name, COLOR_WRITEMASK | BLEND | SAMPLE_MASK_VALUE | VIEWPORT | SCISSOR_BOX | DEPTH_RANGE)
        || blending::part_of(name).is_some()
}

/// `glGet*i_v` of the state that OpenGL 4 has several of, where the driver has one.
fn later(cx: &Layer, name: u32, index: u32) -> Outcome<Option<Answer>> {
    match name {
        glow::VIEWPORT | glow::SCISSOR_BOX | glow::DEPTH_RANGE if cx.lacks(ApiFeature::Viewports) => {
            Failure::VALUE.unless(index == 0)?;
            Ok(Some(values(cx, name, |to| gl!(cx, glGetDoublev(name, to)))))
        }
        _ => blending::get(cx, name, index),
    }
}

/// `glGet*i_v`.
fn indexed(cx: &Layer, name: u32, index: u32) -> Outcome<Answer> {
    if let Some(answer) = later(cx, name, index)? {
        return Ok(answer);
    }
    match name {
        glow::COLOR_WRITEMASK | glow::BLEND if cx.is_es() => switches::of_draw_buffer(cx, name, index),
        glow::SAMPLE_MASK_VALUE if cx.lacks(ApiFeature::SampleMasks) => {
            Answer::one(cx.own.switches.get().sample_mask as i32).filter(|_| index == 0).ok_or(Failure::VALUE)
        }
        _ => Ok(values(cx, name, |to| gl!(cx, glGetIntegeri_v(name, index, to)))),
    }
}
