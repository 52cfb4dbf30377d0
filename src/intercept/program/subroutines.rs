//! Answers for the subroutines of a translated program, whose uniforms the driver knows as ordinary ones.
//!
//! GL leaves the choice after `glUseProgram` to the driver (OpenGL 4.6, section 7.10), so the last one may stay. But it belongs
//! to the context, where a uniform's value belongs to the program: a context that finds another's choice there makes its own again.

use super::{in_use, interface};
use crate::intercept::context::records::{Linked, SubroutineChoice};
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::arguments::length_of;
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::{DRAWS, PROGRAMS};
use crate::reflection::{Scalar, SubroutineUniform, Subroutines, ValueType};
use crate::runtime::gl::uniform;
use crate::runtime::program::link::shader_type;
use crate::{Feature, Stage};
use glow::HasContext;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// The interfaces of subroutines, and of their uniforms, in the order of [`Stage::ALL`].
const FUNCTIONS: u32 = glow::VERTEX_SUBROUTINE;
const UNIFORMS: u32 = glow::VERTEX_SUBROUTINE_UNIFORM;

const SELECTOR: ValueType = ValueType { scalar: Scalar::I32, columns: 1, rows: 1 };

/// One of the two lists of one stage of a program.
pub struct List<'a> {
    cx: &'a Context,
    /// Why no question about it has an answer.
    error: Option<Invalid>,
    linked: Option<Arc<Linked>>,
    stage: Stage,
    pub is_of_uniforms: bool,
}

fn stage_of(ty: u32) -> Option<Stage> {
    Stage::ALL.into_iter().find(|stage| shader_type(*stage) == ty)
}

fn locations(subroutines: &Subroutines) -> usize {
    subroutines.uniforms.iter().map(|it| it.location + it.array_len.unwrap_or(1)).max().unwrap_or(0) as usize
}

/// Each uniform with each of its elements.
fn elements(subroutines: &Subroutines) -> impl Iterator<Item = (&SubroutineUniform, u32)> {
    subroutines
        .uniforms
        .iter()
        .flat_map(|it| (0..it.array_len.unwrap_or(1)).map(move |element| (it, element)))
}

impl<'a> List<'a> {
    /// The functions of the stage whose shaders have the type `ty`, unless the driver can answer for `program`.
    pub fn of(cx: &'a Context, program: u32, ty: u32) -> Option<Self> {
        let linked = interface::translated(cx, program);
        if linked.is_none() && cx.probed.has(Feature::Subroutines) {
            return None;
        }
        let error = match () {
            _ if stage_of(ty).is_none() => Some(Invalid::Enum),
            _ if raw::glIsProgram(program) != 0 => None,
            _ if raw::glIsShader(program) != 0 => Some(Invalid::Operation),
            _ => Some(Invalid::Value),
        };
        Some(Self { cx, error, linked, stage: stage_of(ty).unwrap_or(Stage::Vertex), is_of_uniforms: false })
    }

    /// The same, of its uniforms.
    pub fn of_uniforms(cx: &'a Context, program: u32, ty: u32) -> Option<Self> {
        Some(Self { is_of_uniforms: true, ..Self::of(cx, program, ty)? })
    }

    /// The same, if `interface` is one of those of subroutines.
    pub fn of_interface(cx: &'a Context, program: u32, interface: u32) -> Option<Self> {
        let position =
            interface.checked_sub(FUNCTIONS).filter(|it| *it < 12 && !cx.advertised.caps.glsl().es)?;
        let list = Self::of(cx, program, shader_type(Stage::ALL[position as usize % 6]))?;
        Some(Self { is_of_uniforms: interface >= UNIFORMS, ..list })
    }

    /// The same, of the program that the stage is taken from.
    pub fn in_use(cx: &'a Context, ty: u32) -> Option<Self> {
        let is_native = cx.probed.has(Feature::Subroutines);
        if is_native && !PROGRAMS.is_up() {
            return None;
        }
        let stage = stage_of(ty).unwrap_or(Stage::Vertex);
        let linked = in_use::for_stage(cx, stage);
        let has_stage = |linked: &Arc<Linked>| {
            let sources =
                |it: &crate::Program| it.reflection().subroutines_of(stage).is_some() || it.has_stage(stage);
            linked.translation().map_or(linked.name != 0, sources)
        };
        if is_native && linked.as_ref().is_none_or(|it| it.translation().is_none()) {
            return None;
        }
        let error = match stage_of(ty) {
            None => Some(Invalid::Enum),
            Some(_) => (!linked.as_ref().is_some_and(has_stage)).then_some(Invalid::Operation),
        };
        Some(Self { cx, error, linked, stage, is_of_uniforms: true })
    }

    fn subroutines(&self) -> Option<&Subroutines> {
        self.linked.as_ref()?.translation()?.reflection().subroutines_of(self.stage)
    }

    /// Gives the value of a query, or else raises its error.
    fn settle<T>(&self, result: Result<T, Invalid>) -> Option<T> {
        self.error.map_or(result, Err).inspect_err(|error| self.cx.raise(*error)).ok()
    }

    /// Each resource's index and name.
    fn names(&self, is_of_uniforms: bool) -> Vec<(u32, String)> {
        let Some(all) = self.subroutines() else { return Vec::new() };
        let listed = |it: &SubroutineUniform| format!("{}{}", it.name, it.array_len.map_or("", |_| "[0]"));
        match is_of_uniforms {
            true => (0..).zip(all.uniforms.iter().map(listed)).collect(),
            false => all.functions.iter().map(|it| (it.index, it.name.clone())).collect(),
        }
    }

    pub fn index(&self, name: &str) -> u32 {
        let has_name = |it: &(u32, String)| it.1 == name || it.1.strip_suffix("[0]") == Some(name);
        let found = self.settle(Ok(self.names(self.is_of_uniforms).into_iter().find(has_name)));
        found.flatten().map_or(glow::INVALID_INDEX, |it| it.0)
    }

    fn find_name(&self, index: u32) -> Result<String, Invalid> {
        self.names(self.is_of_uniforms)
            .into_iter()
            .find(|it| it.0 == index)
            .map(|it| it.1)
            .ok_or(Invalid::Value)
    }

    pub fn name(&self, index: u32, room: i32) -> Option<String> {
        self.settle(if room < 0 { Err(Invalid::Value) } else { self.find_name(index) })
    }

    pub fn location(&self, name: &str) -> i32 {
        let found = self.subroutines().and_then(|it| it.uniform(name));
        let found = self.settle(self.is_of_uniforms.then_some(found).ok_or(Invalid::Enum));
        found.flatten().map_or(-1, |(uniform, element)| (uniform.location + element) as i32)
    }

    /// `glGetProgramStageiv`, and `glGetProgramInterfaceiv` if not `is_of_stage`.
    pub fn parameter(&self, name: u32, is_of_stage: bool) -> Option<i32> {
        use glow::*;
        let count = |is_of_uniforms| self.names(is_of_uniforms).len() as i32;
        let longest =
            |is_of_uniforms| self.names(is_of_uniforms).iter().map(|it| length_of(&it.1)).max().unwrap_or(0);
        let uniforms = self.subroutines().into_iter().flat_map(|it| &it.uniforms);
        self.settle(match (is_of_stage, name) {
            (true, ACTIVE_SUBROUTINES) => Ok(count(false)),
            (true, ACTIVE_SUBROUTINE_UNIFORMS) => Ok(count(true)),
            (true, ACTIVE_SUBROUTINE_MAX_LENGTH) => Ok(longest(false)),
            (true, ACTIVE_SUBROUTINE_UNIFORM_MAX_LENGTH) => Ok(longest(true)),
            (true, ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS) => Ok(self.subroutines().map_or(0, locations) as i32),
            (false, ACTIVE_RESOURCES) => Ok(count(self.is_of_uniforms)),
            (false, MAX_NAME_LENGTH) => Ok(longest(self.is_of_uniforms)),
            (false, MAX_NUM_COMPATIBLE_SUBROUTINES) if self.is_of_uniforms => {
                Ok(uniforms.map(|it| it.compatible.len() as i32).max().unwrap_or(0))
            }
            (false, MAX_NUM_COMPATIBLE_SUBROUTINES | MAX_NUM_ACTIVE_VARIABLES) => Err(Invalid::Operation),
            _ => Err(Invalid::Enum),
        })
    }

    fn property(&self, index: u32, property: u32) -> Result<Vec<i32>, Invalid> {
        let name = self.find_name(index)?;
        let uniform =
            self.subroutines().filter(|_| self.is_of_uniforms).map(|it| &it.uniforms[index as usize]);
        Ok(match (property, uniform) {
            (glow::NAME_LENGTH, _) => vec![length_of(&name)],
            (glow::ARRAY_SIZE, Some(it)) => vec![it.array_len.unwrap_or(1) as i32],
            (glow::LOCATION, Some(it)) => vec![it.location as i32],
            (glow::NUM_COMPATIBLE_SUBROUTINES, Some(it)) => vec![it.compatible.len() as i32],
            (glow::COMPATIBLE_SUBROUTINES, Some(it)) => {
                it.compatible.iter().map(|index| *index as i32).collect()
            }
            _ => return Err(super::blocks::error_for(property)),
        })
    }

    /// `glGetProgramResourceiv`, with `room` for so many values.
    pub fn properties(&self, index: u32, properties: &[u32], room: i32) -> Option<Vec<i32>> {
        let all: Result<Vec<_>, _> = properties.iter().map(|it| self.property(index, *it)).collect();
        let all = self.settle(if properties.is_empty() || room < 0 { Err(Invalid::Value) } else { all })?;
        Some(all.into_iter().flatten().take(room as usize).collect())
    }

    /// `glGetActiveSubroutineUniformiv`.
    pub fn uniform_parameter(&self, index: u32, name: u32) -> Option<Vec<i32>> {
        self.settle(match name {
            glow::UNIFORM_SIZE => self.property(index, glow::ARRAY_SIZE),
            glow::UNIFORM_NAME_LENGTH => self.property(index, glow::NAME_LENGTH),
            glow::NUM_COMPATIBLE_SUBROUTINES | glow::COMPATIBLE_SUBROUTINES => self.property(index, name),
            _ => Err(Invalid::Enum),
        })
    }

    /// `glUniformSubroutinesuiv`.
    pub fn choose(&self, count: i32, indices: &[u32]) {
        let check = |all: &Subroutines| {
            elements(all).try_for_each(|(uniform, element)| {
                match indices[(uniform.location + element) as usize] {
                    index if uniform.compatible.contains(&index) => Ok(()),
                    index if all.functions.iter().any(|it| it.index == index) => Err(Invalid::Operation),
                    _ => Err(Invalid::Value),
                }
            })
        };
        let is_whole = count >= 0 && indices.len() == self.subroutines().map_or(0, locations);
        let checked = if is_whole { self.subroutines().map_or(Ok(()), check) } else { Err(Invalid::Value) };
        let Some(linked) = self.settle(checked).and(self.linked.clone()) else { return };
        let choice = SubroutineChoice { linked, indices: indices.to_vec() };
        upload(self.cx, self.stage, &choice);
        self.cx.subroutines.borrow_mut()[self.stage as usize] = Some(choice);
    }

    /// `glGetUniformSubroutineuiv`.
    pub fn chosen(&self, location: i32) -> Option<u32> {
        let mut all = self.subroutines().into_iter().flat_map(elements);
        let found = all.find(|(uniform, element)| (uniform.location + element) as i32 == location);
        let ((uniform, element), linked) =
            self.settle(found.ok_or(Invalid::Value)).zip(self.linked.as_ref())?;
        let own = &self.cx.subroutines.borrow()[self.stage as usize];
        if let Some(own) = own.as_ref().filter(|it| Arc::ptr_eq(&it.linked, linked)) {
            return Some(own.indices[location as usize]);
        }
        let (program, mut held) = (linked.translation()?, [-1]);
        if let Some(selector) = self.cx.shim.uniform_location(program, &uniform.selector_of(element)) {
            // SAFETY: the context is current, and a selector is one `int`.
            unsafe { self.cx.shim.gl().get_uniform_i32(program.raw(), &selector, &mut held) };
        }
        uniform
            .compatible
            .iter()
            .find(|index| **index as i32 == held[0])
            .or(uniform.compatible.first())
            .copied()
    }
}

/// Sets the selectors of a program that is in use.
fn upload(cx: &Context, stage: Stage, choice: &SubroutineChoice) {
    let Some(program) = choice.linked.translation() else { return };
    let in_pipeline = in_use::in_use(cx).pipeline.map(|_| program.raw());
    for uniform in program.reflection().subroutines_of(stage).into_iter().flat_map(|it| &it.uniforms) {
        let Some(selector) = cx.shim.uniform_location(program, &uniform.selector) else { continue };
        let indices = &choice.indices[uniform.location as usize..][..uniform.array_len.unwrap_or(1) as usize];
        // SAFETY: the context is current. The program is in use, or else the context has pipelines.
        unsafe { uniform::set_in(cx.shim.gl(), in_pipeline, &selector, SELECTOR, indices) };
    }
    program.known_uniforms().iter_mut().for_each(|uniforms| uniforms.forget());
    let own = cx.store().id.0;
    if ![0, own].contains(&program.choosers[stage as usize].swap(own, Relaxed)) {
        DRAWS.raise();
    }
}

/// Before a draw, makes this context's choices again wherever another has made its own since.
pub fn restore(cx: &Context) {
    for (stage, choice) in Stage::ALL.into_iter().zip(&*cx.subroutines.borrow()) {
        if let Some(choice) = choice
            && choice
                .linked
                .translation()
                .is_some_and(|it| it.choosers[stage as usize].load(Relaxed) != cx.store().id.0)
            && in_use::for_stage(cx, stage).is_some_and(|it| Arc::ptr_eq(&it, &choice.linked))
        {
            upload(cx, stage, choice);
        }
    }
}
