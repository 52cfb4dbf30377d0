//! Queries of a translated program, answered by the author's names and types and without glfit's helpers.

use super::resources::{self, COUNTS};
use super::{described, in_use, lifetime, link, stand_ins};
use crate::intercept::context::records::{Linked, LinkedKind, Resource};
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::arguments::{TextOut, length_of, text};
use crate::intercept::entry::{lock, raw};
use crate::reflection::BlockKind;
use crate::{Feature, Polyfill, Program, Stage};
use std::ffi::c_char;
use std::sync::Arc;

/// The record of `program`, if its latest link succeeded and was of a translation.
pub fn translated(cx: &Context, program: u32) -> Option<Arc<Linked>> {
    link::settle(cx, program);
    let records = cx.group.programs.records();
    let linked = records.programs.get(&program).filter(|record| record.failure.is_none())?.linked.clone();
    drop(records);
    linked.filter(|linked| linked.translation().is_some() && raw::glIsProgram(program) != 0)
}

/// The kind of block that `list` tells of, if the driver knows nothing of those in `program`.
pub(super) fn polyfilled_kind(cx: &Context, program: &Program, list: u32) -> Option<BlockKind> {
    resources::kind_of(list).filter(|kind| {
        cx.supplies_buffers(*kind)
            || program.plan().polyfills(kind.features().1)
            || *kind == BlockKind::Storage && program.plan().held_stage.is_some()
    })
}

pub(super) fn list(cx: &Context, program: u32, list: u32) -> Option<Arc<[Resource]>> {
    let linked = translated(cx, program)
        .filter(|_| resources::has_names(list) || list == glow::ATOMIC_COUNTER_BUFFER)?;
    let LinkedKind::Translated { program, lists, .. } = &linked.kind else { return None };
    if list == glow::ATOMIC_COUNTER_BUFFER && !described::has_own_counters(cx, program) {
        return None;
    }
    let known = lock(lists).get(&list).cloned();
    known.or_else(|| {
        let mut found: Vec<Resource> = match (polyfilled_kind(cx, program, list), list) {
            (None, _) => described::list(cx, program, list).unwrap_or_else(|| resources::list(program, list)),
            (Some(kind), glow::UNIFORM) => resources::list(program, list)
                .into_iter()
                .chain(resources::polyfilled_members(program, kind))
                .collect(),
            (Some(kind), glow::BUFFER_VARIABLE) => resources::polyfilled_members(program, kind),
            (Some(kind), _) => resources::polyfilled_blocks(program, kind),
        };
        if polyfilled_kind(cx, program, list).is_none() {
            resources::restore_word_blocks(program, list, &mut found);
        }
        for uniform in program.reflection().subroutines.iter().flat_map(|it| &it.uniforms) {
            found.retain(|it| it.name.strip_suffix("[0]").unwrap_or(&it.name) != uniform.selector);
        }
        if list == glow::UNIFORM && described::has_own_counters(cx, program) {
            found.extend(described::counters(program));
        }
        Some(lock(lists).entry(list).or_insert(found.into()).clone())
    })
}

/// `glGetProgramInfoLog`, where the driver's answer would be wrong.
pub fn log(cx: &Context, program: u32) -> Option<String> {
    link::settle(cx, program);
    let log = cx.group.programs.records().programs.get(&program)?.failure.as_ref()?.log.clone();
    log.filter(|_| raw::glIsProgram(program) != 0)
}

/// `glGetProgramiv`, where the driver's answer for the app's own program would be wrong.
pub fn parameter(cx: &Context, program: u32, name: u32) -> Option<i32> {
    match name {
        glow::DELETE_STATUS => lifetime::is_pending_delete(cx, program).then_some(1),
        // These aren't of the link, and so mustn't wait for it.
        glow::ATTACHED_SHADERS => stand_ins::all_shaders(cx, program).map(|all| all.len() as i32),
        glow::COMPLETION_STATUS | glow::PROGRAM_BINARY_RETRIEVABLE_HINT => None,
        glow::INFO_LOG_LENGTH if log(cx, program).is_some() => log(cx, program).map(|log| length_of(&log)),
        _ if in_use::for_driver(cx, program) != program => {
            Some(raw::program_parameter(in_use::for_driver(cx, program), name) as i32)
        }
        _ => {
            let (list, count, _) = COUNTS.iter().find(|row| row.1 == name || row.2 == name)?;
            list_parameter(
                cx,
                program,
                *list,
                if name == *count { glow::ACTIVE_RESOURCES } else { glow::MAX_NAME_LENGTH },
            )
        }
    }
}

/// `glGetProgramInterfaceiv`, where the driver's answer would be wrong.
pub fn list_parameter(cx: &Context, program: u32, interface: u32, name: u32) -> Option<i32> {
    let captures_positions = |linked: Arc<Linked>| linked.plan().supports(Polyfill::DisjointBatches);
    if interface == glow::TRANSFORM_FEEDBACK_BUFFER && name == glow::ACTIVE_RESOURCES {
        return translated(cx, program).is_some_and(captures_positions).then_some(0);
    }
    let list = list(cx, program, interface)?;
    match name {
        glow::ACTIVE_RESOURCES => Some(list.len() as i32),
        glow::MAX_NAME_LENGTH => Some(list.iter().map(|it| length_of(&it.name)).max().unwrap_or(0)),
        _ => None,
    }
}

/// One resource, by the app's numbers.
#[derive(Clone, Copy)]
pub struct ResourceId {
    pub program: u32,
    pub interface: u32,
    pub index: u32,
}

impl ResourceId {
    fn with<R>(self, cx: &Context, read: impl FnOnce(&Resource) -> Option<R>) -> Option<R> {
        read(list(cx, self.program, self.interface)?.get(self.index as usize)?)
    }

    /// The driver's program and index. An index that is out of range stays so. A second source, of which the driver
    /// knows nothing, is described as the first output is and then corrected.
    pub fn for_driver(self, cx: &Context) -> (u32, u32) {
        let own = |list: Arc<[Resource]>| {
            list.get(self.index as usize).map_or(u32::MAX, |it| it.index.unwrap_or(0))
        };
        (in_use::for_driver(cx, self.program), list(cx, self.program, self.interface).map_or(self.index, own))
    }

    /// The author's name, for a translated program.
    pub fn name(self, cx: &Context) -> Option<String> {
        self.with(cx, |resource| Some(resource.name.clone()))
    }

    /// The author's type and array size, where the driver's may differ.
    pub fn shape(self, cx: &Context) -> Option<(u32, i32)> {
        self.with(cx, |resource| resource.shape)
    }

    /// A query that writes the resource's name. `query` makes it of the driver, with the driver's program and index.
    pub fn describe(self, cx: &Context, name: TextOut, query: impl FnOnce(u32, u32)) {
        let (program, index) = self.for_driver(cx);
        query(program, index);
        name.answer(self.name(cx), || ());
    }

    pub(super) fn referenced(self, cx: &Context, stage: Stage, drivers: i32) -> i32 {
        stand_ins::is_referenced(cx, self.program, self.name(cx), stage).map_or(drivers, i32::from)
    }

    /// Corrects the `values` that the driver has given for `properties`. `count` asks it for the resource's number of
    /// active variables.
    pub fn correct(self, cx: &Context, properties: &[u32], mut values: &mut [i32], count: impl Fn() -> i32) {
        let is_second_source = self.with(cx, |resource| Some(resource.index.is_none())) == Some(true);
        for property in properties {
            let len = if *property == glow::ACTIVE_VARIABLES { count() as usize } else { 1 };
            let Some(these) = values.split_off_mut(..len.min(values.len())) else { return };
            for value in these {
                *value =
                    match (*property, self.interface) {
                        (glow::NAME_LENGTH, _) => self.name(cx).map_or(*value, |name| length_of(&name)),
                        (glow::TYPE, _) => self.shape(cx).map_or(*value, |(ty, _)| ty as i32),
                        (glow::ARRAY_SIZE, _) => self.shape(cx).map_or(*value, |(_, size)| size),
                        (glow::REFERENCED_BY_VERTEX_SHADER, _) => self.referenced(cx, Stage::Vertex, *value),
                        (glow::REFERENCED_BY_GEOMETRY_SHADER, _) => {
                            self.referenced(cx, Stage::Geometry, *value)
                        }
                        (glow::REFERENCED_BY_TESS_CONTROL_SHADER, _) => {
                            self.referenced(cx, Stage::TessControl, *value)
                        }
                        (glow::REFERENCED_BY_TESS_EVALUATION_SHADER, _) => {
                            self.referenced(cx, Stage::TessEvaluation, *value)
                        }
                        (glow::LOCATION, glow::UNIFORM) => app_location(cx, self.program, *value),
                        (glow::LOCATION, _) if is_second_source => 0,
                        // The driver was asked for the location instead, which is negative for a built-in.
                        (glow::LOCATION_INDEX, _) if cx.polyfills(Feature::DualSource) => {
                            if is_second_source { 1 } else { (*value).min(0) }
                        }
                        (glow::ACTIVE_VARIABLES, glow::UNIFORM_BLOCK | glow::ATOMIC_COUNTER_BUFFER) => {
                            app_index(cx, self.program, glow::UNIFORM, *value as u32) as i32
                        }
                        _ => *value,
                    };
            }
        }
    }
}

/// The app's index for the driver's.
pub fn app_index(cx: &Context, program: u32, interface: u32, index: u32) -> u32 {
    let position = |list: Arc<[Resource]>| {
        list.iter().position(|it| it.index == Some(index)).map_or(u32::MAX, |it| it as u32)
    };
    list(cx, program, interface).map_or(index, position)
}

fn app_location(cx: &Context, program: u32, location: i32) -> i32 {
    translated(cx, program).map_or(location, |linked| linked.app_location(location))
}

/// Calls `find` with the driver's program, and its form of the author's `name`. A helper's finds nothing.
pub fn look_up<R>(cx: &Context, program: u32, name: &str, find: impl FnOnce(u32, *const c_char) -> R) -> R {
    let linked = translated(cx, program);
    let name = match linked.as_ref().and_then(|linked| linked.translation()) {
        Some(program) if program.is_own_name(name) => "".into(),
        Some(program) => program.driver_name(name),
        None => name.into(),
    };
    raw::with_text(&name, |name| find(in_use::for_driver(cx, program), name.as_ptr()))
}

/// Whether `name` is a second source that the driver doesn't know of. Its location is then 0.
fn is_second_source(cx: &Context, program: u32, interface: u32, name: &str) -> bool {
    let name = name.strip_suffix("[0]").unwrap_or(name);
    let linked = translated(cx, program)
        .filter(|it| interface == glow::PROGRAM_OUTPUT && it.plan().polyfills(Feature::DualSource));
    let mut outputs =
        linked.iter().filter_map(|linked| linked.translation()).flat_map(|it| &it.reflection().outputs);
    outputs.any(|output| output.index == 1 && output.name == name)
}

/// `glGetProgramResourceIndex`, and the older calls for one interface. `find` asks the driver.
pub fn index(
    cx: &Context,
    program: u32,
    interface: u32,
    name: &str,
    find: impl FnOnce(u32, *const c_char) -> u32,
) -> u32 {
    let found = app_index(cx, program, interface, look_up(cx, program, name, find));
    let has_name = |it: &Resource| it.name == name || it.name.strip_suffix("[0]") == Some(name);
    let by_name = || list(cx, program, interface)?.iter().position(has_name);
    if found == glow::INVALID_INDEX { by_name().map_or(found, |index| index as u32) } else { found }
}

/// `glGetProgramResourceLocation`, and the older calls for one interface. `find` asks the driver.
pub fn location(
    cx: &Context,
    program: u32,
    interface: u32,
    name: &str,
    find: impl FnOnce(u32, *const c_char) -> i32,
) -> i32 {
    if let Some(location) = described::location(cx, program, interface, name) {
        return location;
    }
    let linked =
        translated(cx, program).filter(|_| matches!(interface, glow::PROGRAM_INPUT | resources::ATTRIBUTES));
    if let Some(location) = linked.and_then(|it| it.translation()?.split_attribute_location(name)) {
        return location as i32;
    }
    match interface {
        _ if is_second_source(cx, program, interface, name) => 0,
        glow::UNIFORM => app_location(cx, program, look_up(cx, program, name, find)),
        _ => look_up(cx, program, name, find),
    }
}

/// `glGetProgramResourceLocationIndex` and `glGetFragDataIndex`. `find` asks the driver.
pub fn output_index(
    cx: &Context,
    program: u32,
    interface: u32,
    name: &str,
    find: impl FnOnce(u32, *const c_char) -> i32,
) -> i32 {
    if !cx.polyfills(Feature::DualSource) {
        look_up(cx, program, name, find)
    } else if interface != glow::PROGRAM_OUTPUT {
        cx.raise(Invalid::Enum);
        -1
    } else if is_second_source(cx, program, interface, name) {
        1
    } else {
        // SAFETY: `look_up` lends a C string.
        let name = look_up(cx, program, name, |_, name| unsafe { text(name) }.into_owned());
        raw::with_text(&name, |name| raw::glGetFragDataLocation(in_use::for_driver(cx, program), name)).min(0)
    }
}

/// The location by which the app knows the uniform `name`.
pub fn uniform_location(cx: &Context, program: u32, name: &str) -> i32 {
    // SAFETY: `location` lends a C string.
    let find =
        |own, name| raw::with_text(&unsafe { text(name) }, |name| raw::glGetUniformLocation(own, name));
    location(cx, program, glow::UNIFORM, name, find)
}
