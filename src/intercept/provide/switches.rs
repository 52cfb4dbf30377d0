//! `glEnable`, and the settings of the rasteriser and of the last stages that the driver lacks. They are only held here;
//! [`draws`](super::draws) carries them out.

use super::get::Answer;
use super::{Failure, Forward, Layer, Outcome, textures};
use crate::Feature;
use crate::caps::{ApiFeature, Profile};
use crate::intercept::entry::arguments::slice;
use glow::*;

provided! {
    (cx, next, forward)

    [glEnable] (capability,), is_followed(capability) => switch(cx, capability, true, forward);
    [glDisable] (capability,), is_followed(capability) => switch(cx, capability, false, forward);
    [glIsEnabled] (capability,), is_followed(capability) => is_enabled(cx, capability).map_or_else(forward, u8::from);
    [glEnablei] (capability, index) => switch_indexed(cx, capability, index, true, forward);
    [glDisablei] (capability, index) => switch_indexed(cx, capability, index, false, forward);
    [glIsEnabledi] (capability, index) => match capability {
        SCISSOR_TEST if cx.lacks(ApiFeature::Viewports) => Failure::VALUE.unless(index == 0).map(|()| cx.is_enabled(capability).into()),
        _ if !cx.is_es() => Ok(forward()),
        BLEND => of_draw_buffer(cx, BLEND, index).map(|answer| answer.0[0] as u8),
        _ => Err(Failure::ENUM),
    };
    es [glColorMask] mask => { change(cx, |it| it.masks = [bits_of(mask.into()); 8]); forward() };
    es [glColorMaski] (index, r, g, b, a) => check_draw_buffer(cx, index).map(|()| {
        change(cx, |it| it.masks[index as usize] = bits_of([r, g, b, a]));
        match index {
            _ if !cx.lacks(ApiFeature::IndexedMasks) => forward(),
            0 => gl!(cx, glColorMask(r, g, b, a)),
            _ => {}
        }
    });

    es [glPointSize] (size,) => Failure::VALUE.unless(size > 0.0).map(|()| change(cx, |it| it.point_size = size));
    es [glPointParameterf glPointParameteri] (name, value) => set_point_parameter(cx, name, value.into());
    es [glPointParameterfv glPointParameteriv] (name, values)
        => slice(values, 1).iter().try_for_each(|value| set_point_parameter(cx, name, (*value).into()));
    [glPolygonMode] (face, mode) => match face == FRONT_AND_BACK || cx.provision.profile != Profile::Core {
        true if cx.is_es() => Failure::ENUM.unless(matches!(mode, POINT | LINE | FILL)).map(|()| change(cx, |it| it.polygon_mode = mode)),
        is_valid => Failure::ENUM.unless(is_valid).map(|()| forward()),
    };
    [glSampleMaski] (word, mask) => match cx.lacks(ApiFeature::SampleMasks) {
        true => Failure::VALUE.unless(word == 0).map(|()| change(cx, |it| it.sample_mask = mask)),
        false => Ok(forward()),
    };
    [glMinSampleShading] (value,)
        => cx.unless_lacking(ApiFeature::SampleShading, forward, || Ok(change(cx, |it| it.min_sample_shading = value.clamp(0.0, 1.0))));
    [glGetMultisamplefv] (name, index, _) => match cx.lacks(ApiFeature::SampleMasks) {
        true if name != SAMPLE_POSITION => Err(Failure::ENUM),
        true if index >= cx.integer(SAMPLES) => Err(Failure::VALUE),
        true => Err(Failure::lacks(ApiFeature::SampleMasks)),
        false => Ok(forward()),
    };
    es [glLogicOp] (op,) => Failure::ENUM.unless((CLEAR..=SET).contains(&op)).map(|()| change(cx, |it| it.logic_op = op));
    es [glPrimitiveRestartIndex] (index,) => change(cx, |it| it.restart_index = index);
    [glProvokingVertex] (convention,) => match convention {
        _ if cx.caps().has(Feature::ProvokingVertex) => Ok(forward()),
        FIRST_VERTEX_CONVENTION | LAST_VERTEX_CONVENTION => Ok(change(cx, |it| it.provoking_vertex = convention)),
        _ => Err(Failure::ENUM),
    };
    es [glHint] (target, mode) => match HINTS.iter().position(|it| *it == target) {
        Some(place) => Failure::ENUM.unless(matches!(mode, FASTEST | NICEST | DONT_CARE)).map(|()| change(cx, |it| it.hints[place] = mode)),
        None => Failure::ENUM.unless(target == FRAGMENT_SHADER_DERIVATIVE_HINT).map(|()| forward()),
    };
    // A forward-compatible context has no wide lines (OpenGL 3.3, appendix E.2.1).
    es [glLineWidth] (width,), width > 1.0 => Failure::VALUE.unless(!cx.provision.is_forward_compatible).map(|()| forward());
    es [glDepthRange] (near, far) => gl!(cx, glDepthRangef(near as f32, far as f32));
    es [glClearDepth] (depth,) => gl!(cx, glClearDepthf(depth as f32));
}

/// The switches that the layer may hold, each with what the driver must have to hold it itself.
const HELD: [(u32, ApiFeature); 13] = [
    (DEPTH_CLAMP, ApiFeature::DepthClamp),
    (PROGRAM_POINT_SIZE, ApiFeature::PointState),
    (POLYGON_OFFSET_LINE, ApiFeature::PolygonMode),
    (POLYGON_OFFSET_POINT, ApiFeature::PolygonMode),
    (LINE_SMOOTH, ApiFeature::Smoothing),
    (POLYGON_SMOOTH, ApiFeature::Smoothing),
    (MULTISAMPLE, ApiFeature::MultisampleSwitches),
    (SAMPLE_ALPHA_TO_ONE, ApiFeature::MultisampleSwitches),
    (SAMPLE_MASK, ApiFeature::SampleMasks),
    (SAMPLE_SHADING, ApiFeature::SampleShading),
    (PRIMITIVE_RESTART, ApiFeature::RestartIndex),
    (COLOR_LOGIC_OP, ApiFeature::LogicOp),
    (FRAMEBUFFER_SRGB, ApiFeature::SrgbSwitch),
];

const HINTS: [u32; 3] = [LINE_SMOOTH_HINT, POLYGON_SMOOTH_HINT, TEXTURE_COMPRESSION_HINT];

/// Names of the compatibility profile, which glow leaves out.
const POINT_SPRITE: u32 = 0x8861;
const CLAMP_FRAGMENT_COLOR: u32 = 0x891B;
const ALPHA_TEST: u32 = 0x0BC0;
const POINT_SMOOTH: u32 = 0x0B10;
const LINE_STIPPLE: u32 = 0x0B24;
const POLYGON_STIPPLE: u32 = 0x0B42;
const VERTEX_PROGRAM_TWO_SIDE: u32 = 0x8643;

/// The switches that the core profile lacks, and that would change what its shaders draw (OpenGL 3.3, appendix E.2.2).
const REMOVED: [u32; 6] =
    [ALPHA_TEST, POINT_SMOOTH, POINT_SPRITE, LINE_STIPPLE, POLYGON_STIPPLE, VERTEX_PROGRAM_TWO_SIDE];

#[derive(Clone, Copy)]
pub struct State {
    /// A bit for each of [`HELD`] that is on.
    switches: u16,
    /// A bit for each draw buffer that blends. Where the driver has one switch for all, that is the first's.
    pub blends: u8,
    /// Each draw buffer's colour mask, with red in the lowest bit. Where the driver has one mask, that is the first's.
    pub masks: [u8; 8],
    pub point_size: f32,
    fade_threshold: f32,
    pub sprite_origin: u32,
    pub polygon_mode: u32,
    pub logic_op: u32,
    pub provoking_vertex: u32,
    pub restart_index: u32,
    pub sample_mask: u32,
    pub min_sample_shading: f32,
    hints: [u32; 3],
}

impl Default for State {
    fn default() -> Self {
        Self {
            switches: bit_of(MULTISAMPLE),
            blends: 0,
            masks: [0b1111; 8],
            point_size: 1.0,
            fade_threshold: 1.0,
            sprite_origin: UPPER_LEFT,
            polygon_mode: FILL,
            logic_op: COPY,
            provoking_vertex: LAST_VERTEX_CONVENTION,
            restart_index: 0,
            sample_mask: u32::MAX,
            min_sample_shading: 0.0,
            hints: [DONT_CARE; 3],
        }
    }
}

impl State {
    /// Whether one of the switches of [`HELD`] is on.
    #[inline(always)]
    pub fn is_on(&self, capability: u32) -> bool {
        self.switches & bit_of(capability) != 0
    }
}

#[inline(always)]
fn bit_of(capability: u32) -> u16 {
    HELD.iter().position(|it| it.0 == capability).map_or(0, |place| 1 << place)
}

fn bits_of(mask: [u8; 4]) -> u8 {
    mask.iter().rev().fold(0, |bits, it| bits << 1 | u8::from(*it != 0))
}

/// The arguments of `glColorMask` for one of [`State::masks`].
pub fn mask_of(bits: u8) -> [u8; 4] {
    [0, 1, 2, 3].map(|component| bits >> component & 1)
}

#[inline(always)]
fn is_followed(capability: u32) -> bool {
    bit_of(capability) != 0
        || matches!(capability, BLEND | PRIMITIVE_RESTART_FIXED_INDEX | TEXTURE_CUBE_MAP_SEAMLESS)
        || REMOVED.contains(&capability)
}

fn change(cx: &Layer, change: impl FnOnce(&mut State)) {
    let mut state = cx.own.switches.get();
    change(&mut state);
    cx.own.switches.set(state);
}

/// Gives the driver the core profile's defaults, where its own differ.
pub fn start(cx: &Layer) {
    if cx.is_es() && !cx.lacks(ApiFeature::SrgbSwitch) {
        cx.set_enabled(FRAMEBUFFER_SRGB, false);
    }
    if cx.hides_compatibility() {
        cx.set_enabled(POINT_SPRITE, true);
        gl!(cx, glClampColor(CLAMP_FRAGMENT_COLOR, FALSE.into()));
    }
    // The app may have used the context before it loaded the wrapped functions.
    if cx.is_es() {
        let (mask, blends) = (cx.integers(COLOR_WRITEMASK).map(|it| it as u8), cx.is_enabled(BLEND));
        change(cx, |it| (it.masks, it.blends) = ([bits_of(mask); 8], if blends { u8::MAX } else { 0 }));
    }
}

fn lacked_switch(cx: &Layer, capability: u32) -> Option<ApiFeature> {
    HELD.iter().find(|(it, feature)| *it == capability && cx.lacks(*feature)).map(|it| it.1)
}

fn switch(cx: &Layer, capability: u32, is_on: bool, forward: Forward) -> Outcome {
    match lacked_switch(cx, capability) {
        Some(ApiFeature::Smoothing) if is_on => return Err(Failure::lacks(ApiFeature::Smoothing)),
        Some(ApiFeature::DepthClamp)
            if is_on && cx.provision.profile == Profile::Compatibility && cx.is_listing() =>
        {
            return Err(Failure::Refused("a display list can't hold depth clamping on this device".into()));
        }
        // Refused here, the switch stays as it is, and the draws that follow have a state that the device can draw.
        Some(ApiFeature::MultisampleSwitches)
            if is_on != (capability == MULTISAMPLE) && cx.integer(SAMPLES) > 0 =>
        {
            return Err(Failure::lacks(ApiFeature::MultisampleSwitches));
        }
        Some(_) => {}
        None if REMOVED.contains(&capability) && cx.hides_compatibility() => return Err(Failure::ENUM),
        None if capability == PRIMITIVE_RESTART_FIXED_INDEX && cx.is_es() => return Err(Failure::ENUM),
        None if capability == TEXTURE_CUBE_MAP_SEAMLESS && cx.is_es() => {
            textures::set_seamless_cubes(cx, is_on)
        }
        None if capability == TEXTURE_CUBE_MAP_SEAMLESS && cx.lacks(ApiFeature::SeamlessCubes) => {
            return Failure::lacks(ApiFeature::SeamlessCubes).unless(!is_on);
        }
        None => forward(),
    }
    change(cx, |it| {
        it.switches = it.switches & !bit_of(capability) | if is_on { bit_of(capability) } else { 0 };
        if capability == BLEND {
            it.blends = if is_on { u8::MAX } else { 0 };
        }
    });
    Ok(())
}

fn is_enabled(cx: &Layer, capability: u32) -> Option<bool> {
    if capability == TEXTURE_CUBE_MAP_SEAMLESS && (cx.is_es() || cx.lacks(ApiFeature::SeamlessCubes)) {
        return Some(textures::cubes_are_seamless(cx));
    }
    // Mesa answers for some of OpenGL ES's extensions through `glIsEnabled` alone.
    let is_held = lacked_switch(cx, capability).is_some() || cx.is_es() && bit_of(capability) != 0;
    is_held.then(|| cx.own.switches.get().is_on(capability))
}

pub fn check_draw_buffer(cx: &Layer, index: u32) -> Outcome {
    Failure::VALUE.unless((index as usize) < super::framebuffers::draw_buffer_count(cx))
}

fn switch_indexed(cx: &Layer, capability: u32, index: u32, is_on: bool, forward: Forward) -> Outcome {
    if capability == SCISSOR_TEST && cx.lacks(ApiFeature::Viewports) {
        return Failure::VALUE.unless(index == 0).map(|()| cx.set_enabled(capability, is_on));
    } else if !cx.is_es() {
        forward();
        return Ok(());
    }
    Failure::ENUM.unless(capability == BLEND)?;
    check_draw_buffer(cx, index)?;
    change(cx, |it| it.blends = it.blends & !(1 << index) | u8::from(is_on) << index);
    match index {
        _ if !cx.lacks(ApiFeature::IndexedMasks) => forward(),
        0 => cx.set_enabled(BLEND, is_on),
        _ => {}
    }
    Ok(())
}

/// A draw buffer's `GL_BLEND` or `GL_COLOR_WRITEMASK`.
pub fn of_draw_buffer(cx: &Layer, name: u32, index: u32) -> Outcome<Answer> {
    check_draw_buffer(cx, index)?;
    let state = cx.own.switches.get();
    let values =
        if name == BLEND { &[state.blends >> index & 1][..] } else { &mask_of(state.masks[index as usize]) };
    Ok(Answer(values.iter().map(|it| f64::from(*it)).collect()))
}

fn set_point_parameter(cx: &Layer, name: u32, value: f64) -> Outcome {
    match (name, value as u32) {
        // Fading is optional (OpenGL 3.3, section 3.4).
        (POINT_FADE_THRESHOLD_SIZE, _) if value >= 0.0 => change(cx, |it| it.fade_threshold = value as f32),
        (POINT_SPRITE_COORD_ORIGIN, origin @ (LOWER_LEFT | UPPER_LEFT)) => {
            change(cx, |it| it.sprite_origin = origin)
        }
        (POINT_FADE_THRESHOLD_SIZE | POINT_SPRITE_COORD_ORIGIN, _) => return Err(Failure::VALUE),
        _ => return Err(Failure::ENUM),
    }
    Ok(())
}

/// `glGet*`, where the driver's answer would be wrong.
pub fn get(cx: &Layer, name: u32) -> Option<Answer> {
    let state = cx.own.switches.get();
    if let Some(is_on) = is_enabled(cx, name) {
        return Answer::one(is_on);
    }
    match name {
        PROVOKING_VERTEX if !cx.caps().has(Feature::ProvokingVertex) => Answer::one(state.provoking_vertex),
        MAX_SAMPLE_MASK_WORDS if cx.lacks(ApiFeature::SampleMasks) => Answer::one(1),
        MIN_SAMPLE_SHADING_VALUE if cx.lacks(ApiFeature::SampleShading) => {
            Answer::one(state.min_sample_shading)
        }
        _ if !cx.is_es() => None,
        CLIP_DISTANCE0..=CLIP_DISTANCE7 => Answer::one(cx.is_enabled(name)),
        POINT_SIZE => Answer::one(state.point_size),
        POINT_FADE_THRESHOLD_SIZE => Answer::one(state.fade_threshold),
        POINT_SPRITE_COORD_ORIGIN => Answer::one(state.sprite_origin),
        POINT_SIZE_RANGE => Answer::of(cx.floats(ALIASED_POINT_SIZE_RANGE).into_iter().take(2)),
        LINE_WIDTH_RANGE => Answer::of(cx.floats(ALIASED_LINE_WIDTH_RANGE).into_iter().take(2)),
        POINT_SIZE_GRANULARITY => Answer::one((-f64::from(cx.integer(SUBPIXEL_BITS))).exp2()),
        LINE_WIDTH_GRANULARITY => Answer::one(1),
        POLYGON_MODE => Answer::of([state.polygon_mode; 2]),
        LOGIC_OP_MODE => Answer::one(state.logic_op),
        PRIMITIVE_RESTART_INDEX => Answer::one(state.restart_index),
        BLEND_SRC => Answer::one(cx.integer(BLEND_SRC_RGB)),
        BLEND_DST => Answer::one(cx.integer(BLEND_DST_RGB)),
        _ => HINTS.iter().position(|it| *it == name).and_then(|place| Answer::one(state.hints[place])),
    }
}
