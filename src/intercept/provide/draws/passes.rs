//! Gets a draw's colours into the draw buffers of an OpenGL ES framebuffer as desktop OpenGL would.
//!
//! Logical operations and sRGB are left to a variant of the fragment shader. Where the driver has one colour mask and one
//! blend switch for all the buffers, the draw is made once for each group of buffers that agree on those.

use crate::caps::ApiFeature;
use crate::intercept::provide::framebuffers::scratch::{self, depth_stencil_of};
use crate::intercept::provide::framebuffers::{self, Targets};
use crate::intercept::provide::switches::{State, mask_of};
use crate::intercept::provide::{Failure, Layer, Outcome, blending};
use crate::plan::{Blend, Merge};
use crate::runtime::BlendFactors;
use crate::runtime::gl::restore::Restore;
use glow::*;
use smallvec::SmallVec;

/// A draw buffer's colour mask, and whether it blends.
type Writing = (u8, bool);

/// Gives the driver the masks and the blend switches of `state`.
pub fn restore(cx: &Layer, state: &State) {
    let count = if cx.lacks(ApiFeature::IndexedMasks) { 1 } else { framebuffers::draw_buffer_count(cx) };
    (0..count).for_each(|index| set(cx, index, (state.masks[index], state.blends >> index & 1 != 0)));
}

/// Sets how draw buffer `index` is written; or how all are, where the driver can't tell them apart.
pub fn set(cx: &Layer, index: usize, (mask, blends): Writing) {
    let ([red, green, blue, alpha], index) = (mask_of(mask), index as u32);
    if cx.lacks(ApiFeature::IndexedMasks) {
        gl!(cx, glColorMask(red, green, blue, alpha));
        return cx.set_enabled(BLEND, blends);
    }
    gl!(cx, glColorMaski(index, red, green, blue, alpha));
    if blends { gl!(cx, glEnablei(BLEND, index)) } else { gl!(cx, glDisablei(BLEND, index)) }
}

/// What the fragment shader must do to its colours, and the draw buffers that the driver is then still to blend.
fn merge(cx: &Layer, state: &State, targets: &Targets) -> Outcome<(Option<Merge>, u8)> {
    let conversions = targets.conversions(cx);
    let converted = conversions.all();
    // A logical operation turns blending off, and leaves floats and encoded colours alone (OpenGL 4.6, section 17.3.9).
    if state.is_on(COLOR_LOGIC_OP) {
        let is_plain = |index: usize| {
            !state.is_on(FRAMEBUFFER_SRGB) || (targets.srgb | conversions.encoded) >> index & 1 == 0
        };
        let bits = std::array::from_fn(|index| {
            let format = targets.colours[index].filter(|it| it.component_type != FLOAT && is_plain(index));
            format.map_or([0; 4], |it| it.colour_bits)
        });
        if state.logic_op != COPY && (bits != [[0; 4]; 8] || conversions.clamped != 0) {
            let cause = "this device can't apply a logical operation to a buffer of this format";
            Failure::Refused(cause.into()).unless(converted == 0)?;
            return Ok((Some(Merge::LogicOp(state.logic_op, bits)), 0));
        }
    }
    let blends = if state.is_on(COLOR_LOGIC_OP) { 0 } else { state.blends };
    // Masking those alphas would take a pass of their own.
    let needs_passes =
        cx.lacks(ApiFeature::IndexedMasks) && targets.written().any(|index| targets.padded >> index & 1 == 0);
    let opaque = if needs_passes { targets.padded & !(blends | converted) } else { 0 };
    let opaque = if opaque & 1 != 0 && cx.is_enabled(SAMPLE_ALPHA_TO_COVERAGE) { opaque - 1 } else { opaque };
    if converted == 0 {
        return Ok(((opaque != 0).then_some(Merge::Convert { conversions, opaque, blended: None }), blends));
    }
    let in_shader = blends & converted;
    let [factors @ .., rgb, alpha] = blending::drivers(cx);
    let how = [(0, rgb), (2, alpha)].map(|(at, equation)| Blend {
        source: factors[at],
        destination: factors[at + 1],
        equation,
    });
    let has_second_source =
        factors.iter().any(|it| BlendFactors::from_array([*it, ONE, *it, ONE]).is_extended());
    let cause = "this device can't blend two sources into a buffer whose colours the shader must convert";
    Failure::Refused(cause.into()).unless(in_shader == 0 || !has_second_source)?;
    Ok((
        Some(Merge::Convert { conversions, opaque, blended: (in_shader != 0).then_some((in_shader, how)) }),
        blends & !in_shader,
    ))
}

/// Makes a draw by `submit`, which is told the fragment shader's part.
pub fn draw(cx: &Layer, state: &State, targets: &Targets, submit: &dyn Fn(Option<Merge>)) -> Outcome {
    let (merge, blends) = merge(cx, state, targets)?;
    let opaque = if let Some(Merge::Convert { opaque, .. }) = merge { opaque } else { 0 };
    let mask =
        |index: usize| if opaque >> index & 1 != 0 { state.masks[index] } else { targets.mask(state, index) };
    let wanted = |index: usize| (mask(index), blends >> index & 1 != 0);
    let drivers = |index: usize| {
        let index = if cx.lacks(ApiFeature::IndexedMasks) { 0 } else { index };
        (state.masks[index], state.blends >> index & 1 != 0)
    };
    if targets.written().all(|index| wanted(index) == drivers(index)) {
        submit(merge);
        return Ok(());
    }
    let _state = Restore(|| restore(cx, state));
    if !cx.lacks(ApiFeature::IndexedMasks) {
        targets.written().for_each(|index| set(cx, index, wanted(index)));
        submit(merge);
        return Ok(());
    }

    let mut groups =
        SmallVec::<[Writing; 8]>::from_iter(targets.written().map(wanted).filter(|(mask, _)| *mask != 0));
    groups.sort_unstable();
    groups.dedup();
    let last = groups.pop().unwrap_or_default();
    let _buffers = Restore(|| framebuffers::enable_draw_buffers(cx, u8::MAX));
    let pass = |group: Writing| {
        let members = targets.written().filter(|index| wanted(*index) == group);
        framebuffers::enable_draw_buffers(cx, members.fold(0, |bits, index| bits | 1 << index));
        set(cx, 0, group);
        submit(merge);
    };
    for group in groups {
        let _feedback = cx.paused_feedback();
        keeping_depth(cx, targets, &|| pass(group))?;
    }
    pass(last);
    Ok(())
}

/// Runs `draw`, and leaves the depth and stencil buffers as they were, so that the next pass meets the same tests.
fn keeping_depth(cx: &Layer, targets: &Targets, draw: &dyn Fn()) -> Outcome {
    let (format, buffers) = depth_stencil_of(targets);
    let writes = cx.is_enabled(DEPTH_TEST) && cx.integer(DEPTH_WRITEMASK) != 0 || cx.is_enabled(STENCIL_TEST);
    if format.is_none() || !writes {
        draw();
        return Ok(());
    }
    let cause = "this device can't give multisampled draw buffers different masks in a draw that writes depth or stencil";
    Failure::Refused(cause.into()).unless(targets.samples == 0)?;
    let (apps, size, copy) =
        (cx.integer(DRAW_FRAMEBUFFER_BINDING), framebuffers::size(cx)?, &cx.own.draws.depth_copy);
    let bindings = cx.keeping_framebuffers();
    copy.bind(cx, size, None, format)?;
    gl!(cx, glBindFramebuffer(READ_FRAMEBUFFER, apps));
    scratch::copy(cx, size, buffers);
    drop(bindings);
    draw();
    let _bindings = cx.keeping_framebuffers();
    gl!(cx, glBindFramebuffer(READ_FRAMEBUFFER, copy.name()));
    scratch::copy(cx, size, buffers);
    Ok(())
}
