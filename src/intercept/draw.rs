//! The draw calls: each goes straight to the driver, or becomes a [`Draw`] for the shim.

use super::context::{Context, Invalid};
use super::in_use::{InUse, Pipeline};
use super::raw;
use crate::{Draw, DrawCommand, Feature, IndexType};

/// The features that are draw calls, and that the runtime can supply.
pub const CALLS: [Feature; 4] =
    [Feature::BaseVertex, Feature::BaseInstance, Feature::MultiDraw, Feature::MultiDrawIndirect];

const PARAMETER_BUFFER_BINDING: u32 = 0x80EF;

/// The numbers of one draw, as the app gave them.
#[derive(Clone, Copy)]
pub struct Numbers {
    /// The first vertex or, for an indexed draw, the offset or address of the indices.
    start: isize,
    count: i32,
    instances: i32,
    base_vertex: i32,
    first_instance: u32,
}

pub fn numbers(start: impl TryInto<isize>, count: i32) -> Numbers {
    Numbers { start: start.try_into().unwrap_or(-1), count, instances: 1, base_vertex: 0, first_instance: 0 }
}

impl Numbers {
    pub fn instances(self, instances: i32, first_instance: u32) -> Self {
        Self { instances, first_instance, ..self }
    }

    pub fn base_vertex(self, base_vertex: i32) -> Self {
        Self { base_vertex, ..self }
    }

    /// Makes it the error that a range which ends before its start is.
    pub fn within(self, start: u32, end: u32) -> Self {
        Self { count: if end < start { -1 } else { self.count }, ..self }
    }

    /// The command. If `ty` is given, its indices are counted from `offset`.
    fn command(self, ty: Option<IndexType>, offset: usize) -> Result<DrawCommand, Invalid> {
        let Self { start, count, instances, base_vertex, first_instance } = self;
        if count < 0 || instances < 0 || start < 0 && ty.is_none() {
            return Err(Invalid::Value);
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

/// What every draw call says.
#[derive(Clone, Copy)]
pub struct Call {
    pub mode: u32,
    /// The type of the indices, for an indexed draw.
    pub ty: Option<u32>,
    /// What the driver must have to take the call itself.
    pub needs: &'static [Feature],
}

pub fn arrays(mode: u32, needs: &'static [Feature]) -> Call {
    Call { mode, ty: None, needs }
}

pub fn elements(mode: u32, ty: u32, needs: &'static [Feature]) -> Call {
    Call { mode, ty: Some(ty), needs }
}

impl Call {
    fn index_type(self) -> Result<Option<IndexType>, Invalid> {
        match self.ty {
            _ if self.mode > glow::PATCHES => Err(Invalid::Enum),
            None => Ok(None),
            Some(glow::UNSIGNED_BYTE) => Ok(Some(IndexType::U8)),
            Some(glow::UNSIGNED_SHORT) => Ok(Some(IndexType::U16)),
            Some(glow::UNSIGNED_INT) => Ok(Some(IndexType::U32)),
            Some(_) => Err(Invalid::Enum),
        }
    }
}

impl Context {
    /// Whether the state makes every draw need a polyfill, whatever its program.
    pub fn has_polyfilled_state(&self) -> bool {
        self.second_source().is_some() || self.has_views()
    }

    /// Gives the call to `forward` if it needs no polyfill. Otherwise `describe` gives it, as a [`Draw`],
    /// to the function that it is passed.
    fn route(
        &self,
        call: Call,
        forward: impl FnOnce(),
        describe: impl FnOnce(Option<IndexType>, &dyn Fn(Draw)) -> Result<(), Invalid>,
    ) {
        let in_use = self.in_use();
        let has_call = call.needs.iter().all(|feature| self.shim.has(*feature));
        if has_call && in_use.linked.polyfilled().is_none() && !self.has_polyfilled_state() {
            return forward();
        }
        if self.legacy.is_listing() {
            return if has_call && call.needs.is_empty() {
                self.draw_unseen(forward)
            } else {
                self.refuse_legacy()
            };
        }
        if in_use.pipeline.is_some_and(|it| it.is_divided || !has_call && !it.has_attributes) {
            return self.refuse("the draw needs polyfills in two programs of a pipeline; link them as one");
        }
        let outcome = call.index_type().and_then(|ty| describe(ty, &|draw| self.submit(&in_use, draw)));
        outcome.unwrap_or_else(|error| self.raise(error));
    }

    pub fn submit(&self, in_use: &InUse, mut draw: Draw) {
        if self.settings.no_overlap {
            draw = draw.no_overlap();
        }
        if !self.story.has_base_instance {
            draw = draw.no_first_instance();
        }
        if let Err(error) = self.prepare_views() {
            return self.report(Err(error));
        }
        let program = in_use.linked.program(self);
        // SAFETY: the program is in use, and this is the draw that the app's own call promises to be safe.
        let draw = || self.with_state(|state| unsafe { self.shim.draw_with(program, &draw, state) });
        self.report(Pipeline::activate(in_use.pipeline, in_use.linked.name(), || {
            self.with_factors_for(program, draw)
        }));
    }

    /// `glDispatchCompute*`.
    pub fn dispatch(&self, mut forward: impl FnMut()) {
        let in_use = self.in_use();
        let program = in_use.pipeline.map_or(in_use.linked, |pipeline| self.compute_program(pipeline));
        let Some(program) = program.polyfilled() else { return forward() };
        let prepare = || self.with_state(|state| self.shim.dispatch_with(program, state, &mut forward));
        self.report(Pipeline::activate(in_use.pipeline, program.raw().0.get(), prepare));
    }

    /// A call that makes one draw.
    pub fn draw(&self, call: Call, numbers: Numbers, forward: impl FnOnce()) {
        self.route(call, forward, |ty, submit| {
            let offset = numbers.start as usize;
            submit(Draw::one(call.mode, ty, numbers.command(ty, offset)?).index_offset(offset));
            Ok(())
        });
    }

    /// `glMultiDraw*`, with `count` draws.
    pub fn multi_draw(
        &self,
        call: Call,
        count: i32,
        draws: impl Iterator<Item = Numbers> + Clone,
        forward: impl FnOnce(),
    ) {
        self.route(call, forward, |ty, submit| {
            let mut starts = draws.clone().filter(|numbers| numbers.count > 0).map(|it| it.start as usize);
            let (offset, size) = (starts.clone().min().unwrap_or(0), ty.map_or(1, IndexType::size));
            let mut commands = self.commands.borrow_mut();
            commands.clear();
            for numbers in draws {
                commands.push(numbers.command(ty, offset)?);
            }
            match count {
                ..0 => return Err(Invalid::Value),
                _ if starts.any(|start| !(start - offset).is_multiple_of(size)) => {
                    self.refuse("a multi-draw's indices aren't aligned")
                }
                _ => submit(Draw::multi(call.mode, ty, &commands).index_offset(offset)),
            }
            Ok(())
        });
    }

    /// `glDraw*Indirect` and `glMultiDraw*Indirect`.
    pub fn draw_indirect(&self, call: Call, offset: usize, count: i32, stride: i32, forward: impl FnOnce()) {
        self.indirect(call, offset, stride, forward, || count.try_into().map_err(|_| Invalid::Value));
    }

    /// `glMultiDraw*IndirectCount`, whose count is at `count_at` in the parameter buffer.
    pub fn draw_indirect_count(
        &self,
        call: Call,
        offset: usize,
        (count_at, most): (isize, i32),
        stride: i32,
        forward: impl FnOnce(),
    ) {
        self.indirect(call, offset, stride, forward, || {
            if most < 0 || count_at % 4 != 0 {
                return Err(Invalid::Value);
            } else if raw::integer(PARAMETER_BUFFER_BINDING) == 0 {
                return Err(Invalid::Operation);
            }
            let count =
                raw::value(|count| raw::glGetBufferSubData(glow::PARAMETER_BUFFER, count_at, 4, count));
            Ok(count.min(most as u32))
        });
    }

    fn indirect(
        &self,
        call: Call,
        offset: usize,
        stride: i32,
        forward: impl FnOnce(),
        count: impl FnOnce() -> Result<u32, Invalid>,
    ) {
        self.route(call, forward, |ty, submit| {
            if stride < 0 || !(offset | stride as usize).is_multiple_of(4) {
                return Err(Invalid::Value);
            }
            submit(Draw::indirect(call.mode, ty, offset, count()?, stride as u32));
            Ok(())
        });
    }
}
