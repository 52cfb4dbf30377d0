//! Which programs a draw runs.

use super::{lifetime, link};
use crate::Stage;
use crate::intercept::context::Context;
use crate::intercept::context::records::{InUse, Linked};
use crate::intercept::entry::function::Function;
use crate::intercept::entry::watch::PROGRAM_IN_USE;
use crate::intercept::entry::{raw, registry};
use crate::runtime::draw::job::Pipeline;
use crate::runtime::program::link::shader_type;
use smallvec::{SmallVec, smallvec};
use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// The bits of `glUseProgramStages`, in the order of [`Stage::ALL`].
const STAGE_BITS: [u32; 6] = [
    glow::VERTEX_SHADER_BIT,
    glow::TESS_CONTROL_SHADER_BIT,
    glow::TESS_EVALUATION_SHADER_BIT,
    glow::GEOMETRY_SHADER_BIT,
    glow::FRAGMENT_SHADER_BIT,
    glow::COMPUTE_SHADER_BIT,
];

fn revalidate(cx: &Context) {
    let changes = cx.group.programs.changes.load(Relaxed);
    if cx.in_use.changes.replace(changes) != changes {
        cx.in_use.known.borrow_mut().clear();
        cx.in_use.forget();
    }
}

/// The latest link of `program` that succeeded.
pub fn linked(cx: &Context, program: u32) -> Arc<Linked> {
    revalidate(cx);
    if let Some((linked, _)) = cx.in_use.known.borrow().get(&program) {
        return linked.clone();
    }
    link::settle(cx, program);
    revalidate(cx);
    let recorded =
        cx.group.programs.records().programs.get(&program).and_then(|record| record.linked.clone());
    let linked = recorded.unwrap_or_else(|| Arc::new(Linked::as_written(cx, program, &[], None)));
    cx.in_use.known.borrow_mut().insert(program, (linked.clone(), false));
    linked
}

/// The program that the driver is to be given for the app's: the same, unless its latest link has failed without the
/// driver's knowing.
pub fn for_driver(cx: &Context, program: u32) -> u32 {
    link::settle(cx, program);
    let records = cx.group.programs.records();
    records.programs.get(&program).and_then(|record| record.failure.as_ref()?.stand_in).unwrap_or(program)
}

/// `glUseProgram`. `call` makes that call of the driver.
pub fn use_program(cx: &Context, program: u32, call: impl FnOnce(u32)) {
    revalidate(cx);
    // The driver refuses a program that isn't linked, and any while transform feedback is active.
    let is_sure = !cx.is_listing()
        && !cx.store().has_begun_feedback.get()
        && (program != 0 || !cx.in_use.has_pipelines.get());
    let proven = cx.in_use.known.borrow().get(&program).filter(|it| it.1 && is_sure).map(|it| it.0.clone());
    if let Some(linked) = proven {
        call(program);
        cx.in_use.published.store(program, Relaxed);
        cx.in_use
            .current
            .replace(Some(InUse { programs: smallvec![(linked, glow::ALL_SHADER_BITS)], pipeline: None }));
    } else if cx.is_listing() && linked(cx, program).is_polyfilled() {
        return cx.refuse("a display list can't hold a program that needs a polyfill at each draw");
    } else {
        call(for_driver(cx, program));
        cx.note_in_list(|list| list.program = Some(program));
        cx.in_use.forget();
        // Between `glBegin` and `glEnd`, the call was an error and a query would be another.
        if cx.begun.get().is_none() {
            in_use(cx);
        }
    }
    lifetime::finish_deletes(cx);
}

pub fn in_use(cx: &Context) -> InUse {
    revalidate(cx);
    let known = cx.in_use.current.borrow().clone();
    known.unwrap_or_else(|| {
        PROGRAM_IN_USE.raise();
        cx.hold_state();
        let in_use = ask(cx);
        cx.in_use.current.replace(Some(in_use.clone()));
        in_use
    })
}

fn pipeline_parameter(cx: &Context, pipeline: u32, name: u32) -> u32 {
    // SAFETY: the context is current, and each name in this file has one value.
    raw::value(|value: &mut i32| unsafe {
        registry::glGetProgramPipelineiv::call_in(&cx.probed, (pipeline, name, value))
    }) as u32
}

fn ask(cx: &Context) -> InUse {
    let program = raw::integer(glow::CURRENT_PROGRAM);
    cx.in_use.published.store(program, Relaxed);
    let pipeline = if program == 0 && cx.in_use.has_pipelines.get() {
        raw::integer(glow::PROGRAM_PIPELINE_BINDING)
    } else {
        0
    };
    if pipeline == 0 {
        let linked = linked(cx, program);
        linked.translation().inspect(|program| program.finish_set_up(cx.driver()));
        let has_failed =
            cx.group.programs.records().programs.get(&program).is_some_and(|it| it.failure.is_some());
        cx.in_use.known.borrow_mut().insert(program, (linked.clone(), !has_failed));
        return InUse { programs: smallvec![(linked, glow::ALL_SHADER_BITS)], pipeline: None };
    }
    let mut programs = SmallVec::<[(Arc<Linked>, u32); 2]>::new();
    for stage in Stage::ALL
        .into_iter()
        .filter(|it| *it != Stage::Compute && it.feature().is_none_or(|it| cx.probed.has(it)))
    {
        let (name, bit) = (pipeline_parameter(cx, pipeline, shader_type(stage)), STAGE_BITS[stage as usize]);
        match programs.iter_mut().find(|(known, _)| known.name == name) {
            Some((_, bits)) => *bits |= bit,
            None if name != 0 || stage == Stage::Vertex => programs.push((linked(cx, name), bit)),
            None => {}
        }
    }
    InUse { programs, pipeline: Some((pipeline, pipeline_parameter(cx, pipeline, glow::ACTIVE_PROGRAM))) }
}

/// What a dispatch runs.
pub fn for_compute(cx: &Context) -> InUse {
    let in_use = in_use(cx);
    let Some((pipeline, _)) = in_use.pipeline else { return in_use };
    let program = {
        let drivers = || {
            if cx.probed.has(crate::Feature::Compute) {
                pipeline_parameter(cx, pipeline, glow::COMPUTE_SHADER)
            } else {
                0
            }
        };
        linked(cx, super::pipelines::kernel_in(cx, pipeline).unwrap_or_else(drivers))
    };
    InUse { programs: smallvec![(program, glow::COMPUTE_SHADER_BIT)], ..in_use }
}

/// The program from which `stage` is taken.
pub fn for_stage(cx: &Context, stage: Stage) -> Option<Arc<Linked>> {
    let InUse { programs, .. } = if stage == Stage::Compute { for_compute(cx) } else { in_use(cx) };
    programs.into_iter().find(|(_, bits)| bits & STAGE_BITS[stage as usize] != 0).map(|it| it.0)
}

/// The program that `glUniform*` sets.
pub fn for_uniforms(cx: &Context) -> Arc<Linked> {
    if let Some(program) = cx.list.get().and_then(|list| list.program) {
        return linked(cx, program);
    }
    let InUse { mut programs, pipeline } = in_use(cx);
    pipeline.map_or_else(|| programs.swap_remove(0).0, |(_, active)| linked(cx, active))
}

/// The bound pipeline during one draw. The app's active program is put back on drop.
pub struct BoundPipeline<'a> {
    cx: &'a Context,
    name: u32,
    apps_active: u32,
    active: Cell<u32>,
    stages: RefCell<SmallVec<[(u32, u32); 5]>>,
    /// Pipelines that keep programs alive while they are out of this one. The app may have deleted them.
    holders: RefCell<SmallVec<[u32; 2]>>,
}

impl<'a> BoundPipeline<'a> {
    pub fn of(cx: &'a Context, in_use: &InUse) -> Option<Self> {
        let (name, active) = in_use.pipeline?;
        let stages =
            RefCell::new(in_use.programs.iter().map(|(linked, bits)| (linked.name, *bits)).collect());
        Some(Self {
            cx,
            name,
            apps_active: active,
            active: active.into(),
            stages,
            holders: RefCell::default(),
        })
    }

    fn hold(&self, program: u32) {
        // SAFETY: the context is current and has pipelines, and one name is asked for.
        unsafe {
            let holder = raw::value(|name: &mut u32| {
                registry::glGenProgramPipelines::call_in(&self.cx.probed, (1, name))
            });
            registry::glActiveShaderProgram::call_in(&self.cx.probed, (holder, program));
            self.holders.borrow_mut().push(holder);
        }
    }

    fn activate(&self, program: u32) {
        let earlier = self.active.replace(program);
        if earlier != program {
            if earlier == self.apps_active
                && earlier != 0
                && self.stages.borrow().iter().all(|it| it.0 != earlier)
            {
                self.hold(earlier);
            }
            // SAFETY: the context is current, and has pipelines.
            unsafe { registry::glActiveShaderProgram::call_in(&self.cx.probed, (self.name, program)) };
        }
    }
}

impl Pipeline for BoundPipeline<'_> {
    fn select(&self, program: glow::Program) {
        self.activate(program.0.get());
    }

    fn replace(&self, old: glow::Program, new: glow::Program) {
        self.hold(old.0.get());
        for (program, bits) in self.stages.borrow_mut().iter_mut().filter(|it| it.0 == old.0.get()) {
            *program = new.0.get();
            // SAFETY: the context is current, and has pipelines.
            unsafe { registry::glUseProgramStages::call_in(&self.cx.probed, (self.name, *bits, *program)) };
        }
    }
}

impl Drop for BoundPipeline<'_> {
    fn drop(&mut self) {
        self.activate(self.apps_active);
        let holders = self.holders.take();
        if !holders.is_empty() {
            // SAFETY: the context is current and has pipelines, and the count is the list's.
            unsafe {
                registry::glDeleteProgramPipelines::call_in(
                    &self.cx.probed,
                    (holders.len() as i32, holders.as_ptr()),
                )
            };
        }
    }
}
