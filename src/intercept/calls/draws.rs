//! The draw calls: each goes straight to the driver, or becomes a [`Draw`] for the runtime.

use super::{Forward, blend, multiview, opaque, primitives};
use crate::Feature::{self, BaseInstance, BaseVertex, DrawIndirect, MultiDraw, MultiDrawIndirect};
use crate::intercept::context::records::InUse;
use crate::intercept::context::surface;
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::arguments::slice;
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::{DRAWS, GEOMETRY, LACKING_DRAWS, UNIFORMS};
use crate::intercept::program::in_use::{self, BoundPipeline};
use crate::intercept::program::pipelines::{self, Work};
use crate::plan::Step;
use crate::runtime::draw::job::{Job, Pipeline};
use crate::runtime::draw::submit;
use crate::runtime::store::Window;
use crate::runtime::store::key::DRAW_FRAMEBUFFER;
use crate::{Draw, DrawCommand, DrawError, IndexType};
use smallvec::SmallVec;
use std::iter::zip;

handlers! {
    (cx, next, forward)

    [glDrawArrays] (mode, first, count), may_differ(mode) => arrays(mode, &[]).one(cx, numbers(first, count), forward);
    [glDrawArraysInstanced] (mode, first, count, instances),
        may_differ(mode) => arrays(mode, &[]).one(cx, numbers(first, count).instances(instances, 0), forward);
    [glDrawElements] (mode, count, ty, at), may_differ(mode) => elements(mode, ty, &[]).one(cx, numbers(at as isize, count), forward);
    [glDrawRangeElements] (mode, start, end, count, ty, at),
        may_differ(mode) => elements(mode, ty, &[]).one(cx, numbers(at as isize, count).within(start, end), forward);
    [glDrawElementsInstanced] (mode, count, ty, at, instances),
        may_differ(mode) => elements(mode, ty, &[]).one(cx, numbers(at as isize, count).instances(instances, 0), forward);

    supplied [glDrawElementsBaseVertex] (mode, count, ty, at, base), may_differ(mode) || LACKING_DRAWS.is_up()
        => elements(mode, ty, &[BaseVertex]).one(cx, numbers(at as isize, count).base_vertex(base), forward);
    supplied [glDrawRangeElementsBaseVertex] (mode, start, end, count, ty, at, base), may_differ(mode) || LACKING_DRAWS.is_up() => {
        let numbers = numbers(at as isize, count).within(start, end).base_vertex(base);
        elements(mode, ty, &[BaseVertex]).one(cx, numbers, forward)
    };
    supplied [glDrawElementsInstancedBaseVertex] (mode, count, ty, at, instances, base), may_differ(mode) || LACKING_DRAWS.is_up() => {
        let numbers = numbers(at as isize, count).instances(instances, 0).base_vertex(base);
        elements(mode, ty, &[BaseVertex]).one(cx, numbers, forward)
    };
    supplied [glDrawArraysInstancedBaseInstance] (mode, first, count, instances, first_instance), may_differ(mode) || LACKING_DRAWS.is_up()
        => arrays(mode, &[BaseInstance]).one(cx, numbers(first, count).instances(instances, first_instance), forward);
    supplied [glDrawElementsInstancedBaseInstance] (mode, count, ty, at, instances, first), may_differ(mode) || LACKING_DRAWS.is_up()
        => elements(mode, ty, &[BaseInstance]).one(cx, numbers(at as isize, count).instances(instances, first), forward);
    supplied [glDrawElementsInstancedBaseVertexBaseInstance] (mode, count, ty, at, instances, base, first),
        may_differ(mode) || LACKING_DRAWS.is_up() => {
            let numbers = numbers(at as isize, count).instances(instances, first).base_vertex(base);
            elements(mode, ty, &[BaseVertex, BaseInstance]).one(cx, numbers, forward)
        };

    supplied [glMultiDrawArrays] (mode, firsts, counts, draws), may_differ(mode) || LACKING_DRAWS.is_up() => {
        let each = zip(slice(firsts, draws), slice(counts, draws)).map(|(first, count)| numbers(*first, *count));
        arrays(mode, &[MultiDraw]).many(cx, draws, each, forward)
    };
    supplied [glMultiDrawElements] (mode, counts, ty, indices, draws), may_differ(mode) || LACKING_DRAWS.is_up() => {
        let each = zip(slice(indices, draws), slice(counts, draws)).map(|(at, count)| numbers(*at as isize, *count));
        elements(mode, ty, &[MultiDraw]).many(cx, draws, each, forward)
    };
    supplied [glMultiDrawElementsBaseVertex] (mode, counts, ty, indices, draws, bases), may_differ(mode) || LACKING_DRAWS.is_up() => {
        let each = zip(slice(indices, draws), slice(counts, draws)).map(|(at, count)| numbers(*at as isize, *count));
        let each = each.zip(slice(bases, draws)).map(|(numbers, base)| numbers.base_vertex(*base));
        elements(mode, ty, &[MultiDraw, BaseVertex]).many(cx, draws, each, forward)
    };

    supplied [glDrawArraysIndirect] (mode, at),
        may_differ(mode) || LACKING_DRAWS.is_up() => arrays(mode, &[DrawIndirect]).indirect(cx, at as usize, Count::Given(1), 0, forward);
    supplied [glDrawElementsIndirect] (mode, ty, at),
        may_differ(mode) || LACKING_DRAWS.is_up() => elements(mode, ty, &[DrawIndirect]).indirect(cx, at as usize, Count::Given(1), 0, forward);
    supplied [glMultiDrawArraysIndirect] (mode, at, count, stride), may_differ(mode) || LACKING_DRAWS.is_up()
        => arrays(mode, &[DrawIndirect, MultiDrawIndirect]).indirect(cx, at as usize, Count::Given(count), stride, forward);
    supplied [glMultiDrawElementsIndirect] (mode, ty, at, count, stride), may_differ(mode) || LACKING_DRAWS.is_up()
        => elements(mode, ty, &[DrawIndirect, MultiDrawIndirect]).indirect(cx, at as usize, Count::Given(count), stride, forward);
    [glMultiDrawArraysIndirectCount] (mode, at, offset, most, stride),
        may_differ(mode) => arrays(mode, &[DrawIndirect]).indirect(cx, at as usize, Count::InBuffer { offset, most }, stride, forward);
    [glMultiDrawElementsIndirectCount] (mode, ty, at, offset, most, stride),
        may_differ(mode) => elements(mode, ty, &[DrawIndirect]).indirect(cx, at as usize, Count::InBuffer { offset, most }, stride, forward);
}

const PARAMETER_BUFFER_BINDING: u32 = 0x80EF;

/// Whether a draw of `mode` that the driver has a call for may need a polyfill.
#[inline(always)]
fn may_differ(mode: u32) -> bool {
    DRAWS.is_up() || (glow::LINES_ADJACENCY..=glow::PATCHES).contains(&mode) && GEOMETRY.is_up()
}

/// The numbers of one draw, as the app gave them.
#[derive(Clone, Copy)]
struct Numbers {
    /// The first vertex or, for an indexed draw, the offset or address of the indices.
    start: isize,
    count: i32,
    instances: i32,
    base_vertex: i32,
    first_instance: u32,
}

fn numbers(start: impl TryInto<isize>, count: i32) -> Numbers {
    Numbers { start: start.try_into().unwrap_or(-1), count, instances: 1, base_vertex: 0, first_instance: 0 }
}

impl Numbers {
    fn instances(self, instances: i32, first_instance: u32) -> Self {
        Self { instances, first_instance, ..self }
    }

    fn base_vertex(self, base_vertex: i32) -> Self {
        Self { base_vertex, ..self }
    }

    /// Makes it the error that a range which ends before its start is.
    fn within(self, start: u32, end: u32) -> Self {
        Self { count: if end < start { -1 } else { self.count }, ..self }
    }

    /// The command. If `ty` is given, its indices are counted from `offset`.
    fn command(self, ty: Option<IndexType>, offset: usize) -> Result<DrawCommand, Failure> {
        let Self { start, count, instances, base_vertex, first_instance } = self;
        if count < 0 || instances < 0 || start < 0 && ty.is_none() {
            return Err(Failure::Invalid(Invalid::Value));
        }
        let first = ty.map_or(start as usize, |ty| (start as usize).saturating_sub(offset) / ty.size());
        Ok(DrawCommand {
            first,
            count: count as u32,
            base_vertex,
            first_instance,
            instances: instances as u32,
        })
    }
}

/// The number of an indirect draw's commands.
#[derive(Clone, Copy)]
enum Count {
    Given(i32),
    InBuffer { offset: isize, most: i32 },
}

impl Count {
    fn get(self) -> Result<u32, Invalid> {
        match self {
            Self::Given(count) => count.try_into().map_err(|_| Invalid::Value),
            Self::InBuffer { offset, most } if most < 0 || offset % 4 != 0 => Err(Invalid::Value),
            Self::InBuffer { .. } if raw::integer(PARAMETER_BUFFER_BINDING) == 0 => Err(Invalid::Operation),
            Self::InBuffer { offset, most } => {
                Ok(raw::value(|count| raw::glGetBufferSubData(glow::PARAMETER_BUFFER, offset, 4, count))
                    .min(most as u32))
            }
        }
    }
}

enum Failure {
    Invalid(Invalid),
    Refused(DrawError),
}

/// Makes a draw.
type Submit<'a> = &'a dyn Fn(Draw) -> Result<(), Failure>;

/// Makes a call's [`Draw`], given the type of its indices, and submits it.
type Describe<'a> = &'a dyn Fn(Option<IndexType>, Submit) -> Result<(), Failure>;

/// What every draw call says.
#[derive(Clone, Copy)]
struct Call {
    mode: u32,
    /// The type of the indices, for an indexed draw.
    ty: Option<u32>,
    /// What the driver must have to take the call itself.
    needs: &'static [Feature],
    has_many_commands: bool,
    /// Whether its commands, which glfit has yet to read, may have a first instance.
    may_have_first_instance: bool,
}

fn arrays(mode: u32, needs: &'static [Feature]) -> Call {
    Call { mode, ty: None, needs, has_many_commands: false, may_have_first_instance: false }
}

fn elements(mode: u32, ty: u32, needs: &'static [Feature]) -> Call {
    Call { ty: Some(ty), ..arrays(mode, needs) }
}

impl Call {
    fn one(self, cx: &Context, numbers: Numbers, forward: Forward) {
        self.route(cx, forward, &|ty, submit| {
            let offset = numbers.start as usize;
            submit(Draw::one(self.mode, ty, numbers.command(ty, offset)?).index_offset(offset))
        });
    }

    fn many(self, cx: &Context, count: i32, draws: impl Iterator<Item = Numbers> + Clone, forward: Forward) {
        Self { has_many_commands: true, ..self }.route(cx, forward, &|ty, submit| {
            let mut starts = draws.clone().filter(|numbers| numbers.count > 0).map(|it| it.start as usize);
            let (offset, size) = (starts.clone().min().unwrap_or(0), ty.map_or(1, IndexType::size));
            let mut commands = cx.commands.borrow_mut();
            commands.clear();
            for numbers in draws.clone() {
                commands.push(numbers.command(ty, offset)?);
            }
            match count {
                ..0 => Err(Failure::Invalid(Invalid::Value)),
                _ if starts.any(|start| !(start - offset).is_multiple_of(size)) => {
                    Err(Failure::Refused(DrawError::Invalid("a multi-draw's indices aren't aligned")))
                }
                _ => submit(Draw::multi(self.mode, ty, &commands).index_offset(offset)),
            }
        });
    }

    fn indirect(self, cx: &Context, offset: usize, count: Count, stride: i32, forward: Forward) {
        let (has_many_commands, may_have_first_instance) =
            (!matches!(count, Count::Given(1)), cx.advertised.has_base_instance);
        Self { has_many_commands, may_have_first_instance, ..self }.route(cx, forward, &|ty, submit| {
            if stride < 0 || !(offset | stride as usize).is_multiple_of(4) {
                return Err(Failure::Invalid(Invalid::Value));
            }
            let draw =
                Draw::indirect(self.mode, ty, offset, count.get().map_err(Failure::Invalid)?, stride as u32);
            submit(if may_have_first_instance { draw } else { draw.no_first_instance() })
        });
    }

    fn index_type(self) -> Result<Option<IndexType>, Failure> {
        match self.ty {
            None if self.mode <= glow::PATCHES => Ok(None),
            _ if self.mode > glow::PATCHES => Err(Failure::Invalid(Invalid::Enum)),
            Some(glow::UNSIGNED_BYTE) => Ok(Some(IndexType::U8)),
            Some(glow::UNSIGNED_SHORT) => Ok(Some(IndexType::U16)),
            Some(glow::UNSIGNED_INT) => Ok(Some(IndexType::U32)),
            _ => Err(Failure::Invalid(Invalid::Enum)),
        }
    }

    /// Gives the call to `forward` if it needs no polyfill. Otherwise `describe` makes a [`Draw`] of it.
    fn route(self, cx: &Context, forward: Forward, describe: Describe) {
        if opaque::is_begun(cx) {
            return forward();
        }
        let Ok(_pipeline) = pipelines::enter(cx, Work::Draw).inspect_err(|cause| cx.refuse(cause)) else {
            return;
        };
        let mut needs = self.needs.iter().chain(self.may_have_first_instance.then_some(&BaseInstance));
        let (in_use, has_call) = (in_use::in_use(cx), needs.all(|feature| cx.driver().has(*feature)));
        let has_call = has_call && !(cx.driver().lacks_mode(self.mode) && cx.supplies_geometry());
        if self.mode == glow::PATCHES
            && cx.supplies_tessellation()
            && !in_use.programs[0].0.plan().polyfills(Feature::Tessellation)
        {
            return cx.raise(Invalid::Operation);
        }
        if cx.is_listing() {
            let needs_parameters = !self.needs.is_empty() && in_use.is_polyfilled();
            return if has_call && !needs_parameters {
                opaque::draw(cx, forward)
            } else {
                opaque::refuse(cx)
            };
        }
        crate::intercept::program::subroutines::restore(cx);
        let held = blend::zero_unwritten_source(cx, &in_use);
        let is_drivers_own = has_call
            && !in_use.is_polyfilled()
            && !blend::is_polyfilled(cx)
            && blend::held_equation(cx).is_none()
            && !multiview::is_polyfilled(cx)
            && !cx.store().sampling.needs_variant()
            && !primitives::is_followed(cx)
            && !cx.has_supplied_state();
        if is_drivers_own
            && in_use.steps().all(|step| step == Step::SeparateCommands && !self.has_many_commands)
        {
            forward();
        } else {
            match self
                .index_type()
                .and_then(|ty| describe(ty, &|draw| submit(cx, &in_use, draw).map_err(Failure::Refused)))
            {
                Ok(()) => {}
                // A workaround for a driver's fault must never cost the app its draw.
                Err(_) if is_drivers_own => forward(),
                Err(Failure::Invalid(error)) => cx.raise(error),
                Err(Failure::Refused(error)) => cx.report(Err(error)),
            }
        }
        blend::restore(cx, held);
    }
}

fn submit(cx: &Context, in_use: &InUse, draw: Draw) -> Result<(), DrawError> {
    let draw = if cx.settings.no_overlap { draw.no_overlap() } else { draw };
    submit::validate(cx.driver(), &draw)?;
    multiview::prepare(cx)?;
    primitives::counting(cx, in_use, || with_job(cx, in_use, &draw, |job| cx.shim.draw_polyfilled(job)))
}

/// Runs `work` with the programs and the state that the app has set.
pub(super) fn with_job<R>(cx: &Context, in_use: &InUse, draw: &Draw, work: impl FnOnce(Job) -> R) -> R {
    if in_use.steps().any(|step| step == Step::TargetHeight) && cx.word(DRAW_FRAMEBUFFER) == 0 {
        cx.store()
            .window
            .set(Window { framebuffer: None, height: surface::size().map(|[_, height]| height) });
    }
    let programs =
        SmallVec::<[_; 2]>::from_iter(in_use.programs.iter().map(|(linked, _)| linked.program(cx)));
    let result = cx.with_state(|state| {
        let pipeline = BoundPipeline::of(cx, in_use);
        let pipeline = pipeline.as_ref().map(|pipeline| pipeline as &dyn Pipeline);
        work(Job { driver: cx.driver(), state, programs: &programs, pipeline, draw })
    });
    // What the runtime now knows of their uniforms holds only while the app's changes are followed.
    if programs.iter().any(|program| program.has_uniforms()) {
        UNIFORMS.raise();
    }
    result
}
