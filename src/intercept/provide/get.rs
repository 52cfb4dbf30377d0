//! `glGet*`: what the context says that it is, and the state that the layer holds.

use super::{Failure, Forward, Layer, Outcome, textures};
use crate::caps::Profile;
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
    [glGetInteger64v] (name, to) => write(get(cx, name), to, |it| it.round() as i64, forward);
    [glGetFloatv] (name, to) => write(get(cx, name), to, |it| it as f32, forward);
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
        glow::EXTENSIONS if cx.provision.profile == Profile::Core => return Err(Failure::ENUM),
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
        _ => textures::get(cx, name),
    }
}
