//! The draw calls, with all the state that the layer holds carried out around them.

mod commands;
pub mod passes;

use super::framebuffers::{self, Targets};
use super::queries::{self, counts};
use super::saved::OwnName;
use super::switches::State;
use super::{Failure, Forward, Layer, Outcome, blending, textures, vertices};
use crate::Feature;
use crate::caps::ApiFeature;
use crate::intercept::entry::arguments::slice;
use crate::intercept::entry::watch::DRAWS;
use crate::intercept::program::in_use::in_use;
use crate::plan::{DepthRate, Merge, SuppliedState};
use crate::runtime::draw::primitives::list_of;
use crate::runtime::gl::restore::Restore;
use crate::runtime::store::Supplied;
use commands::{Command, Commands};
use glow::*;
use std::cell::Cell;
use std::iter::zip;

provided! {
    (cx, next, forward)

    [glDrawArrays] (mode, first, count) => draw(cx, mode, None, &|| vec![Command::new(first, count)], forward);
    [glDrawArraysInstanced] (mode, first, count, instances)
        => draw(cx, mode, None, &|| vec![Command { instances, ..Command::new(first, count) }], forward);
    [glDrawArraysInstancedBaseInstance] (mode, first, count, instances, first_instance)
        => draw(cx, mode, None, &|| vec![Command { instances, first_instance, ..Command::new(first, count) }], forward);
    [glDrawElements glDrawRangeElements] (mode, .., count, ty, at) => draw(cx, mode, Some(ty), &|| vec![Command::at(at, count)], forward);
    [glDrawElementsBaseVertex glDrawRangeElementsBaseVertex] (mode, .., count, ty, at, base_vertex)
        => draw(cx, mode, Some(ty), &|| vec![Command { base_vertex, ..Command::at(at, count) }], forward);
    [glDrawElementsInstanced] (mode, count, ty, at, instances)
        => draw(cx, mode, Some(ty), &|| vec![Command { instances, ..Command::at(at, count) }], forward);
    [glDrawElementsInstancedBaseVertex] (mode, count, ty, at, instances, base_vertex)
        => draw(cx, mode, Some(ty), &|| vec![Command { instances, base_vertex, ..Command::at(at, count) }], forward);
    [glDrawElementsInstancedBaseInstance] (mode, count, ty, at, instances, first_instance)
        => draw(cx, mode, Some(ty), &|| vec![Command { instances, first_instance, ..Command::at(at, count) }], forward);
    [glDrawElementsInstancedBaseVertexBaseInstance] (mode, count, ty, at, instances, base_vertex, first_instance)
        => draw(cx, mode, Some(ty), &|| vec![Command { instances, base_vertex, first_instance, ..Command::at(at, count) }], forward);
    [glMultiDrawArrays] (mode, firsts, counts, draws) => {
        let each = || zip(slice(firsts, draws), slice(counts, draws)).map(|(first, count)| Command::new(*first, *count)).collect();
        draw(cx, mode, None, &each, forward)
    };
    [glMultiDrawElements] (mode, counts, ty, indices, draws) => {
        let each = || zip(slice(indices, draws), slice(counts, draws)).map(|(at, count)| Command::at(*at, *count)).collect();
        draw(cx, mode, Some(ty), &each, forward)
    };
    [glMultiDrawElementsBaseVertex] (mode, counts, ty, indices, draws, bases) => {
        let each = || {
            let plain = zip(slice(indices, draws), slice(counts, draws)).map(|(at, count)| Command::at(*at, *count));
            zip(plain, slice(bases, draws)).map(|(it, base)| Command { base_vertex: *base, ..it }).collect()
        };
        draw(cx, mode, Some(ty), &each, forward)
    };
    [glDrawArraysIndirect glMultiDrawArraysIndirect glDrawTransformFeedback] (mode, ..) => draw(cx, mode, None, &Vec::new, forward);
    [glDrawTransformFeedbackStream] (mode, name, stream) => draw_capture(cx, mode, name, stream, 1, cx.lacks(ApiFeature::FeedbackStreams), forward);
    [glDrawTransformFeedbackInstanced] (mode, name, instances)
        => draw_capture(cx, mode, name, 0, instances, cx.lacks(ApiFeature::InstancedFeedbackDraws), forward);
    [glDrawTransformFeedbackStreamInstanced] (mode, name, stream, instances)
        => draw_capture(cx, mode, name, stream, instances, cx.lacks(ApiFeature::InstancedFeedbackDraws), forward);
    [glDrawElementsIndirect glMultiDrawElementsIndirect] (mode, ty, ..) => draw(cx, mode, Some(ty), &Vec::new, forward);

    // Fixed function, and the programs that are used with it in this way, can't have a variant.
    [glBegin glRectd glRectdv glRectf glRectfv glRecti glRectiv glRects glRectsv] _ => {
        let cause = "this device can't clamp the depth of vertices that are given in immediate mode";
        let is_clamped = cx.lacks(ApiFeature::DepthClamp) && cx.own.switches.get().is_on(DEPTH_CLAMP);
        Failure::Refused(cause.into()).unless(!is_clamped).and(Failure::OPERATION.unless(!cx.hides_compatibility())).and_then(|()| blending::if_alike(cx, forward))
    };
}

#[derive(Default)]
pub struct Records {
    /// Whether the driver has `GL_PRIMITIVE_RESTART_FIXED_INDEX` on.
    restarts: Cell<bool>,
    /// The element buffer that takes rewritten indices.
    indices: OwnName,
    depth_copy: framebuffers::scratch::Scratch,
}

/// The modes that only the compatibility profile has.
const QUADS_TO_POLYGON: std::ops::RangeInclusive<u32> = 7..=9;

/// Makes a draw, whose indices have the type `ty`. `commands` gives its numbers, or none if they are in a buffer.
fn draw(
    cx: &Layer,
    mode: u32,
    ty: Option<u32>,
    commands: &dyn Fn() -> Vec<Command>,
    forward: Forward,
) -> Outcome {
    Failure::ENUM.unless(!(cx.hides_compatibility() && QUADS_TO_POLYGON.contains(&mode)))?;
    vertices::check_bound(cx)?;
    if queries::discards(cx) {
        return Ok(());
    }
    let (state, untold) = (cx.own.switches.get(), vertices::untold(cx));
    let mut supplied = supplied(cx, &state, mode);
    supplied.shaders.bgra_attributes = vertices::swapped(cx, &untold);
    textures::before_draw(cx)?;
    let _textures = Restore(|| textures::after_draw(cx));

    // All that depends on the framebuffer, around a call that gives the driver the vertices.
    let fragments = |supplied: Supplied, submit: Forward| {
        let with_merge = |merge| {
            cx.store()
                .supplied
                .set(Supplied { shaders: SuppliedState { merge, ..supplied.shaders }, ..supplied });
            if cx.has_supplied_state() {
                DRAWS.raise();
            }
            let _supplied = Restore(|| _ = cx.store().supplied.take());
            submit();
        };
        if cx.lacks(ApiFeature::SampleMasks) && state.is_on(SAMPLE_MASK) {
            let has_all =
                state.sample_mask.trailing_ones() >= cx.integer(SAMPLES) || !state.is_on(MULTISAMPLE);
            has_all.then_some(()).ok_or_else(|| Failure::lacks(ApiFeature::SampleMasks))?;
        }
        if cx.lacks(ApiFeature::SampleShading) && state.is_on(SAMPLE_SHADING) && cx.is_enabled(MULTISAMPLE) {
            let is_once = state.min_sample_shading * cx.integer(SAMPLES) as f32 <= 1.0;
            is_once.then_some(()).ok_or_else(|| Failure::lacks(ApiFeature::SampleShading))?;
        }
        if !cx.is_es() {
            return blending::draw(cx, &|| with_merge(None));
        }
        let targets = framebuffers::targets(cx);
        check_multisampling(cx, &state, &targets)?;
        let draw = || passes::draw(cx, &state, &targets, &with_merge);
        if counts::is_counting(cx) {
            counts::count(cx, &targets, &draw, &|| with_merge(Some(Merge::Count)))
        } else {
            draw()
        }
    };
    let restart = commands::set_restart(cx, &state, ty);
    if restart.is_none() && !vertices::convert::is_needed(cx, &untold) {
        return fragments(supplied, forward);
    }
    let Some(mut commands) = Commands::new(mode, ty, commands()) else {
        return commands::leave_to_driver(cx, forward);
    };
    let _indices = restart.map(|index| commands.rewrite(cx, index)).transpose()?;
    if !vertices::convert::is_needed(cx, &untold) {
        return fragments(supplied, &|| commands.submit(cx, None));
    }
    vertices::convert::with_arrays(cx, &untold, commands.reach(cx)?, &|instance| {
        let supplied = Supplied { instances_done: instance.unwrap_or(0), ..supplied };
        let shaders = SuppliedState { offsets_instances: instance.is_some(), ..supplied.shaders };
        fragments(Supplied { shaders, ..supplied }, &|| commands.submit(cx, instance))
    })
}

/// Draws what the transform feedback object `name` has captured, by a call that the driver may lack.
fn draw_capture(
    cx: &Layer,
    mode: u32,
    name: u32,
    stream: u32,
    instances: i32,
    is_lacking: bool,
    forward: Forward,
) -> Outcome {
    if !is_lacking {
        return draw(cx, mode, None, &Vec::new, forward);
    }
    let streams = if cx.lacks(ApiFeature::FeedbackStreams) { 1 } else { cx.integer(MAX_VERTEX_STREAMS) };
    Failure::VALUE.unless(stream < streams && instances >= 0)?;
    match (instances, stream) {
        (0, _) => Ok(()),
        (1, 0) => draw(cx, mode, None, &Vec::new, &|| gl!(cx, glDrawTransformFeedback(mode, name))),
        (1, _) => {
            draw(cx, mode, None, &Vec::new, &|| gl!(cx, glDrawTransformFeedbackStream(mode, name, stream)))
        }
        _ => Err(Failure::lacks(ApiFeature::InstancedFeedbackDraws)),
    }
}

/// What shaders must carry out of `state`, whatever the framebuffer.
fn supplied(cx: &Layer, state: &State, mode: u32) -> Supplied {
    let mut supplied =
        Supplied { provokes_first: state.provoking_vertex == FIRST_VERTEX_CONVENTION, ..Supplied::default() };
    if state.is_on(DEPTH_CLAMP) && cx.lacks(ApiFeature::DepthClamp) {
        let is_by_sample = cx.caps().has(Feature::SampleInterpolation) && cx.integer(SAMPLE_BUFFERS) != 0;
        supplied.shaders.clamps_depth = Some(if is_by_sample { DepthRate::Sample } else { DepthRate::Pixel });
    }
    if !cx.is_es() {
        return supplied;
    }
    let corners = corners(cx, mode);
    if state.polygon_mode != FILL && corners.is_none_or(|it| it == 3) {
        let (each, offset) =
            if state.polygon_mode == LINE { (6, POLYGON_OFFSET_LINE) } else { (3, POLYGON_OFFSET_POINT) };
        (supplied.shaders.outlines, supplied.offsets_outlines) = (Some(each), state.is_on(offset));
    }
    if corners.is_none_or(|it| it == 1) || supplied.shaders.outlines == Some(3) {
        supplied.shaders.flips_point_coord = state.sprite_origin == LOWER_LEFT;
        if !state.is_on(PROGRAM_POINT_SIZE) {
            (supplied.shaders.sets_point_size, supplied.point_size) = (true, state.point_size);
        }
    }
    supplied
}

/// The vertices of each primitive that is rasterised, unless only the driver knows.
fn corners(cx: &Layer, mode: u32) -> Option<u32> {
    let (linked, _) = &in_use(cx).programs[0];
    match linked.plan().replay.as_ref().and_then(|replay| replay.geometry.as_ref()) {
        Some(geometry) => Some(geometry.output_size),
        None if linked.translation().is_some_and(|it| it.has_stage(crate::Stage::Geometry)) => None,
        None => match &linked.plan().tessellation {
            Some(tessellation) => Some(tessellation.layout.output_size()),
            None => Some(list_of(mode).map_or(0, |(_, corners)| corners)),
        },
    }
}

fn check_multisampling(cx: &Layer, state: &State, targets: &Targets) -> Outcome {
    let is_plain = targets.samples == 0 || state.is_on(MULTISAMPLE) && !state.is_on(SAMPLE_ALPHA_TO_ONE);
    if is_plain || !cx.lacks(ApiFeature::MultisampleSwitches) {
        Ok(())
    } else {
        Err(Failure::lacks(ApiFeature::MultisampleSwitches))
    }
}
