//! What else it takes to show OpenGL ES 3.0 as 3.1, beside compute shaders, indirect draws, pipelines and the queries of a
//! program's interface.
//!
//! What the device can't do is refused here: multisample textures, sample masks, sampling stencil values, and
//! framebuffers without attachments.

pub(super) mod levels;
pub(super) mod vertex_bindings;

use super::Forward;
use crate::caps::Limit;
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::arguments::answer;
use crate::intercept::entry::watch::ES_31;

handlers! {
    (cx, next, forward)

    [glSampleMaski] (word, mask), ES_31 => match cx.advertised.is_es_31 {
        true if word != 0 => cx.raise(Invalid::Value),
        true if mask != u32::MAX => cx.refuse("OpenGL ES 3.0 can't mask samples out"),
        true => {}
        false => forward(),
    };
    [glGetMultisamplefv] _, ES_31 => refuse_or(cx, "OpenGL ES 3.0 doesn't tell the positions of samples", forward);
    [glGetFramebufferParameteriv] (_, name, value), ES_31 => match cx.advertised.is_es_31 {
        true if DEFAULTS.contains(&name) => answer(value, Some(0), || ()),
        true => cx.raise(Invalid::Enum),
        false => forward(),
    };
}

pub(super) const NO_MULTISAMPLE_TEXTURES: &str =
    "OpenGL ES 3.0 has no multisample textures; use a renderbuffer and a blit";

/// The parameters of a framebuffer without attachments.
const DEFAULTS: [u32; 4] = [
    glow::FRAMEBUFFER_DEFAULT_WIDTH,
    glow::FRAMEBUFFER_DEFAULT_HEIGHT,
    glow::FRAMEBUFFER_DEFAULT_SAMPLES,
    glow::FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS,
];

pub(super) fn refuse_or(cx: &Context, cause: &str, forward: Forward) {
    if cx.advertised.is_es_31 { cx.refuse(cause) } else { forward() }
}

/// `glFramebufferParameteri`.
pub(super) fn set_framebuffer_parameter(cx: &Context, name: u32, value: i32, forward: Forward) {
    match cx.advertised.is_es_31 && DEFAULTS.contains(&name) {
        true if value != 0 => cx.refuse("OpenGL ES 3.0 has no framebuffers without attachments"),
        true => {}
        false => forward(),
    }
}

/// Answers a call that binds a multisample texture, and returns whether it was one.
pub(super) fn binds_multisample(cx: &Context, target: u32, texture: u32) -> bool {
    let is_lacking = cx.advertised.is_es_31 && target == glow::TEXTURE_2D_MULTISAMPLE;
    (is_lacking && texture != 0).then(|| cx.refuse(NO_MULTISAMPLE_TEXTURES));
    is_lacking
}

/// Answers a call that sets what a texture with depth and stencil is sampled for, and returns whether it was one.
pub(super) fn sets_stencil_mode(cx: &Context, name: u32, value: impl FnOnce() -> u32) -> bool {
    let is_lacking = cx.advertised.is_es_31 && name == glow::DEPTH_STENCIL_TEXTURE_MODE;
    (is_lacking && value() != glow::DEPTH_COMPONENT)
        .then(|| cx.refuse("OpenGL ES 3.0 can't sample stencil values"));
    is_lacking
}

/// `glGet*` of what the driver has no name for. The limits are the least that the version allows (its chapter 20).
pub(super) fn integer(cx: &Context, name: u32, index: Option<u32>) -> Option<i64> {
    use glow::*;
    let limit = |limit| cx.caps().limit(limit);
    Some(match (name, index) {
        _ if !cx.advertised.is_es_31 => return None,
        (SAMPLE_MASK_VALUE, Some(0)) => u32::MAX.into(),
        (_, Some(binding)) => return vertex_bindings::of_binding(cx, name, binding),
        (PROGRAM_PIPELINE_BINDING, _) => cx.pipelines.borrow().bound.into(),
        (TEXTURE_BINDING_2D_MULTISAMPLE, _) => 0,
        (MAX_VERTEX_ATTRIB_BINDINGS, _) => limit(Limit::MaxVertexAttribs),
        (MAX_VERTEX_ATTRIB_RELATIVE_OFFSET, _) => vertex_bindings::LONGEST_STRIDE as i64 - 1,
        (MAX_VERTEX_ATTRIB_STRIDE, _) => vertex_bindings::LONGEST_STRIDE as i64,
        (MAX_FRAMEBUFFER_WIDTH | MAX_FRAMEBUFFER_HEIGHT, _) => limit(Limit::MaxRenderbufferSize),
        (MAX_FRAMEBUFFER_SAMPLES, _) => limit(Limit::MaxSamples),
        (
            MAX_COLOR_TEXTURE_SAMPLES
            | MAX_DEPTH_TEXTURE_SAMPLES
            | MAX_INTEGER_SAMPLES
            | MAX_SAMPLE_MASK_WORDS,
            _,
        ) => 1,
        _ => return None,
    })
}
