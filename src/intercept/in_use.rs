//! Which program a draw runs.

use super::context::Context;
use super::dispatch::{FOLLOWING_PROGRAMS, HAS_PIPELINES};
use super::linked::Linked;
use super::raw;
use super::shader::SHADER_TYPES;
use crate::{Feature, Stage};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The bound program pipeline, while no program is in use.
#[derive(Clone, Copy)]
pub struct Pipeline {
    pub name: u32,
    /// The program that `glUniform*` sets.
    pub active: u32,
    /// Whether a polyfill of the draw's program would have to reach into another.
    pub is_divided: bool,
    /// Whether the draw's program is the one with the attributes.
    pub has_attributes: bool,
}

impl Pipeline {
    fn parameter(pipeline: u32, name: u32) -> u32 {
        raw::value(|value| raw::glGetProgramPipelineiv(pipeline, name, value)) as u32
    }

    /// Runs `work` with `glUniform*` setting the uniforms of `program`, which is in use or in `pipeline`.
    pub fn activate<R>(pipeline: Option<Self>, program: u32, work: impl FnOnce() -> R) -> R {
        let Some(pipeline) = pipeline.filter(|pipeline| pipeline.active != program) else { return work() };
        raw::glActiveShaderProgram(pipeline.name, program);
        let result = work();
        raw::glActiveShaderProgram(pipeline.name, pipeline.active);
        result
    }
}

#[derive(Clone)]
pub struct InUse {
    /// The program in use or, of a pipeline's, the one that needs polyfills or else the vertex shader's.
    /// The fixed-function pipeline is program 0.
    pub linked: Arc<Linked>,
    pub pipeline: Option<Pipeline>,
}

impl InUse {
    pub fn for_uniforms(self, context: &Context) -> Arc<Linked> {
        self.pipeline.map_or(self.linked, |pipeline| context.linked(pipeline.active))
    }
}

/// A context's own copies of its group's records, so that a draw takes no lock.
#[derive(Default)]
pub struct Programs {
    /// `None` until the driver has been asked.
    in_use: RefCell<Option<InUse>>,
    known: RefCell<FxHashMap<u32, Arc<Linked>>>,
    epoch: Cell<u64>,
    deleted: Cell<Option<Deleted>>,
}

/// A program that the app deleted while it was in use. The driver is told only once the app has moved on,
/// since it would free the program as soon as a polyfill put another in use for a moment.
struct Deleted(u32);

static DELETED: AtomicU32 = AtomicU32::new(0);

impl Drop for Deleted {
    fn drop(&mut self) {
        DELETED.fetch_sub(1, Relaxed);
    }
}

/// Whether any context has a [`Deleted`] program.
#[inline(always)]
pub fn has_deleted() -> bool {
    DELETED.load(Relaxed) != 0
}

impl Programs {
    pub fn forget_in_use(&self) {
        self.in_use.take();
    }
}

impl Context {
    fn current_programs(&self) -> &Programs {
        let programs = &self.programs;
        if self.group.links.has_passed(&programs.epoch) {
            programs.known.borrow_mut().clear();
            programs.forget_in_use();
        }
        programs
    }

    /// The latest link of `program` that succeeded.
    pub fn linked(&self, program: u32) -> Arc<Linked> {
        let mut known = self.current_programs().known.borrow_mut();
        let find = || {
            let recorded = self.group.objects().linked.get(&program).cloned();
            recorded.unwrap_or_else(|| Arc::new(Linked::unread(program, self.caps().profile())))
        };
        known.entry(program).or_insert_with(find).clone()
    }

    /// `glDeleteProgram`.
    pub fn delete_program(&self, program: u32, forward: impl FnOnce()) {
        if program != 0 && program == raw::integer(glow::CURRENT_PROGRAM) {
            DELETED.fetch_add(1, Relaxed);
            return self.programs.deleted.set(Some(Deleted(program)));
        }
        forward();
        self.group.deleted(program);
    }

    /// Whether the app has deleted `program`, and the driver has yet to be told.
    pub fn is_deleted(&self, program: u32) -> bool {
        let deleted = self.programs.deleted.take();
        let is_it = deleted.as_ref().is_some_and(|deleted| deleted.0 == program);
        self.programs.deleted.set(deleted);
        is_it
    }

    /// `glUseProgram`.
    pub fn use_program(&self, program: u32, forward: impl FnOnce()) {
        if self.legacy.is_listing() && self.linked(program).polyfilled().is_some() {
            return self.refuse("a display list can't hold a program that needs a polyfill at each draw");
        }
        forward();
        match self.programs.deleted.take() {
            Some(deleted) if deleted.0 != program && !self.legacy.is_listing() => {
                raw::glDeleteProgram(deleted.0);
                self.group.deleted(deleted.0);
            }
            kept => self.programs.deleted.set(kept),
        }
        // A program that no draw has met may have been refused, so then the driver is asked.
        let programs = self.current_programs();
        let linked = programs.known.borrow().get(&program).cloned();
        let linked = linked.filter(|_| program != 0 || !HAS_PIPELINES.is_up());
        programs.in_use.replace(linked.map(|linked| InUse { linked, pipeline: None }));
    }

    pub fn in_use(&self) -> InUse {
        let programs = self.current_programs();
        let known = programs.in_use.borrow().clone();
        known.unwrap_or_else(|| {
            FOLLOWING_PROGRAMS.raise();
            let in_use = self.ask_in_use();
            programs.in_use.replace(Some(in_use.clone()));
            in_use
        })
    }

    pub fn compute_program(&self, pipeline: Pipeline) -> Arc<Linked> {
        self.linked(Pipeline::parameter(pipeline.name, glow::COMPUTE_SHADER))
    }

    fn ask_in_use(&self) -> InUse {
        let program = raw::integer(glow::CURRENT_PROGRAM);
        let may_have_pipeline =
            program == 0 && HAS_PIPELINES.is_up() && self.probed.has(Feature::VaryingLocations);
        let name = if may_have_pipeline { raw::integer(glow::PROGRAM_PIPELINE_BINDING) } else { 0 };
        if name == 0 {
            return InUse { linked: self.linked(program), pipeline: None };
        }
        let parameter = |parameter| Pipeline::parameter(name, parameter);
        let draws =
            |stage: &Stage| *stage != Stage::Compute && stage.feature().is_none_or(|it| self.probed.has(it));
        let stages = Stage::ALL.into_iter().filter(draws);
        let mut programs: Vec<_> =
            stages.map(|stage| self.linked(parameter(SHADER_TYPES[stage as usize]))).collect();
        let vertex = programs[0].clone();
        programs.retain(|linked| linked.polyfilled().is_some());
        let linked = programs.first().unwrap_or(&vertex).clone();
        let pipeline = Pipeline {
            name,
            active: parameter(glow::ACTIVE_PROGRAM),
            is_divided: programs.iter().any(|other| other.name() != linked.name()),
            has_attributes: linked.name() == vertex.name(),
        };
        InUse { linked, pipeline: Some(pipeline) }
    }
}
