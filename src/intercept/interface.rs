//! Queries of a translated program, answered by the author's names and without glfit's helpers.

use super::arguments::{TextOut, length_of};
use super::context::{Context, Invalid, lock};
use super::dispatch::MOVING_UNIFORMS;
use super::linked::Linked;
use super::raw;
use super::textures::SamplerUnits;
use crate::{Feature, Program};
use rustc_hash::FxHashMap;
use std::ffi::c_char;
use std::sync::{Arc, Mutex};

/// Stands for the list of `glGetActiveAttrib`. Every other list goes by its program interface.
pub const ATTRIBUTES: u32 = glow::ACTIVE_ATTRIBUTES;

/// The resources of one list that the app may see, each with the driver's index and the author's name.
type List = Arc<[(u32, String)]>;

pub struct Interface {
    lists: Mutex<FxHashMap<u32, List>>,
    /// The driver's location for each that the author gave out, where the driver has no syntax for
    /// that. The app knows every other uniform by its driver's location plus this many.
    locations: Vec<i32>,
    pub units: SamplerUnits,
}

impl Interface {
    pub fn of(program: &Program) -> Self {
        let reflection = program.reflection();
        let mut locations = Vec::new();
        for uniform in
            reflection.uniforms.iter().filter(|_| program.plan().polyfills(Feature::UniformLocations))
        {
            let Some(first) = uniform.location.map(|first| first as usize) else { continue };
            MOVING_UNIFORMS.raise();
            let len = uniform.array_len.unwrap_or(1) as usize;
            locations.resize(locations.len().max(first + len), -1);
            for (index, location) in locations[first..][..len].iter_mut().enumerate() {
                let name =
                    if index == 0 { uniform.name.clone() } else { format!("{}[{index}]", uniform.name) };
                let find = |name| raw::glGetUniformLocation(program.raw().0.get(), name);
                *location = raw::with_text(&reflection.driver_name(&name), find);
            }
        }
        Self { lists: Mutex::default(), locations, units: SamplerUnits::of(program) }
    }

    pub fn driver_location(&self, location: i32) -> i32 {
        let Ok(index) = usize::try_from(location) else { return location };
        self.locations.get(index).copied().unwrap_or_else(|| location - self.locations.len() as i32)
    }

    fn app_location(&self, location: i32) -> i32 {
        match self.locations.iter().position(|it| *it == location) {
            _ if location < 0 => location,
            Some(given) => given as i32,
            None => location + self.locations.len() as i32,
        }
    }

    fn list(&self, program: &Program, list: u32) -> List {
        if let Some(known) = lock(&self.lists).get(&list) {
            return known.clone();
        }
        let names = (0..).zip(driver_names(program.raw().0.get(), list));
        let visible = names.filter(|(_, name)| !is_helper(program, name));
        let authors = program.reflection().author_names();
        let found: List = visible.map(|(index, name)| (index, authors(&name))).collect();
        lock(&self.lists).insert(list, found.clone());
        found
    }
}

fn is_helper(program: &Program, name: &str) -> bool {
    program.is_own_name(name)
}

/// The names in one of the driver's lists. The older calls serve where there are any.
fn driver_names(program: u32, list: u32) -> Vec<String> {
    let parameter = |name| raw::program_parameter(program, name);
    let of_interface =
        |name| raw::value(|value| raw::glGetProgramInterfaceiv(program, list, name, value)) as u32;
    let (count, room) = match COUNTS.iter().find(|row| row.0 == list) {
        Some((_, count, room)) => (parameter(*count), parameter(*room)),
        None => (of_interface(glow::ACTIVE_RESOURCES), of_interface(glow::MAX_NAME_LENGTH)),
    };
    let name = |index| {
        raw::string(room, |room, len, name| {
            let (size, ty) = (&mut 0, &mut 0);
            match list {
                ATTRIBUTES => raw::glGetActiveAttrib(program, index, room, len, size, ty, name),
                glow::UNIFORM => raw::glGetActiveUniform(program, index, room, len, size, ty, name),
                glow::UNIFORM_BLOCK => raw::glGetActiveUniformBlockName(program, index, room, len, name),
                glow::TRANSFORM_FEEDBACK_VARYING => {
                    raw::glGetTransformFeedbackVarying(program, index, room, len, size, ty, name)
                }
                _ => raw::glGetProgramResourceName(program, list, index, room, len, name),
            }
        })
    };
    (0..count).map(name).collect()
}

/// The lists that `glGetProgramiv` tells of, with its names for their length and their longest name's.
const COUNTS: [(u32, u32, u32); 4] = [
    (ATTRIBUTES, glow::ACTIVE_ATTRIBUTES, glow::ACTIVE_ATTRIBUTE_MAX_LENGTH),
    (glow::UNIFORM, glow::ACTIVE_UNIFORMS, glow::ACTIVE_UNIFORM_MAX_LENGTH),
    (glow::UNIFORM_BLOCK, glow::ACTIVE_UNIFORM_BLOCKS, glow::ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH),
    (
        glow::TRANSFORM_FEEDBACK_VARYING,
        glow::TRANSFORM_FEEDBACK_VARYINGS,
        glow::TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH,
    ),
];

/// Whether a program interface's resources have names that a translation may change.
fn has_names(list: u32) -> bool {
    use glow::{BUFFER_VARIABLE, PROGRAM_INPUT, PROGRAM_OUTPUT, SHADER_STORAGE_BLOCK};
    COUNTS.iter().any(|row| row.0 == list)
        || [PROGRAM_INPUT, PROGRAM_OUTPUT, BUFFER_VARIABLE, SHADER_STORAGE_BLOCK].contains(&list)
}

impl Context {
    /// Runs `work` on `program`, if its latest link succeeded and was of a translation.
    pub fn with_translated<R>(
        &self,
        program: u32,
        work: impl FnOnce(&Program, &Interface) -> R,
    ) -> Option<R> {
        let objects = self.group.objects();
        let linked =
            objects.linked.get(&program).filter(|_| !objects.failures.contains_key(&program)).cloned();
        drop(objects);
        match &*linked.filter(|_| raw::glIsProgram(program) != 0)? {
            Linked::Translated { program, interface } => Some(work(program, interface)),
            Linked::AsWritten { .. } => None,
        }
    }

    fn list(&self, program: u32, list: u32) -> Option<List> {
        self.with_translated(program, |program, it| has_names(list).then(|| it.list(program, list))).flatten()
    }

    /// `glGetProgramInfoLog`, where the driver's answer would be wrong.
    pub fn program_log(&self, program: u32) -> Option<String> {
        let failure = self.group.objects().failures.get(&program).cloned();
        failure.flatten().filter(|_| raw::glIsProgram(program) != 0)
    }

    /// `glGetProgramiv`, where the driver's answer would be wrong.
    pub fn program_parameter(&self, program: u32, name: u32) -> Option<i32> {
        match name {
            glow::DELETE_STATUS => self.is_deleted(program).then_some(1),
            glow::INFO_LOG_LENGTH => self.program_log(program).map(|log| length_of(&log)),
            glow::PROGRAM_BINARY_LENGTH => {
                let header = self.binary_header(program)?.len() as i32;
                let own = raw::program_parameter(program, name) as i32;
                Some(if own == 0 { 0 } else { header + own })
            }
            _ => {
                let (list, count, _) = COUNTS.iter().find(|row| row.1 == name || row.2 == name)?;
                let name = if name == *count { glow::ACTIVE_RESOURCES } else { glow::MAX_NAME_LENGTH };
                self.list_parameter(program, *list, name)
            }
        }
    }

    /// `glGetProgramInterfaceiv`, where the driver's answer would be wrong.
    pub fn list_parameter(&self, program: u32, list: u32, name: u32) -> Option<i32> {
        let list = self.list(program, list)?;
        match name {
            glow::ACTIVE_RESOURCES => Some(list.len() as i32),
            glow::MAX_NAME_LENGTH => Some(list.iter().map(|(_, name)| length_of(name)).max().unwrap_or(0)),
            _ => None,
        }
    }

    /// The driver's index for the app's. One that is out of range stays so.
    pub fn driver_index(&self, program: u32, list: u32, index: u32) -> u32 {
        self.list(program, list).map_or(index, |list| list.get(index as usize).map_or(u32::MAX, |it| it.0))
    }

    /// The app's index for the driver's.
    pub fn app_index(&self, program: u32, list: u32, index: u32) -> u32 {
        let position = |list: List| list.iter().position(|it| it.0 == index).map_or(u32::MAX, |it| it as u32);
        self.list(program, list).map_or(index, position)
    }

    /// The author's name for a resource of a translated program.
    pub fn resource_name(&self, program: u32, list: u32, index: u32) -> Option<String> {
        Some(self.list(program, list)?.get(index as usize)?.1.clone())
    }

    /// A query that writes a resource's name. `query` makes it of the driver, with the driver's index.
    pub fn describe(&self, program: u32, list: u32, index: u32, name: TextOut, query: impl FnOnce(u32)) {
        query(self.driver_index(program, list, index));
        name.answer(self.resource_name(program, list, index), || ());
    }

    /// Calls `find` with the driver's form of the author's `name`. A helper's finds nothing.
    pub fn look_up<R>(&self, program: u32, name: &str, find: impl FnOnce(*const c_char) -> R) -> R {
        let driver_name = self.with_translated(program, |program, _| match is_helper(program, name) {
            true => String::new(),
            false => program.reflection().driver_name(name).into_owned(),
        });
        raw::with_text(driver_name.as_deref().unwrap_or(name), |name| find(name.as_ptr()))
    }

    /// The location by which the app knows the uniform at the driver's `location`.
    pub fn app_location(&self, program: u32, location: i32) -> i32 {
        self.with_translated(program, |_, interface| interface.app_location(location)).unwrap_or(location)
    }

    /// The record of `program`, or else of the program that `glUniform*` sets.
    pub fn uniforms_of(&self, program: Option<u32>) -> Arc<Linked> {
        program.map_or_else(|| self.in_use().for_uniforms(self), |program| self.linked(program))
    }

    /// The driver's location for a uniform of that program.
    pub fn driver_location(&self, program: Option<u32>, location: i32) -> i32 {
        match &*self.uniforms_of(program) {
            Linked::Translated { interface, .. } => interface.driver_location(location),
            _ => location,
        }
    }

    /// Whether `name` is a second source that the driver doesn't know of. Its location is then 0.
    fn is_second_source(&self, program: u32, name: &str) -> bool {
        let name = name.strip_suffix("[0]").unwrap_or(name);
        let find = |program: &Program, _: &Interface| {
            let outputs = program.reflection().outputs.iter();
            let mut seconds =
                outputs.filter(|it| it.index == 1 && program.plan().polyfills(Feature::DualSource));
            seconds.any(|output| output.name == name)
        };
        self.with_translated(program, find).unwrap_or(false)
    }

    /// `glGetProgramResourceLocation`, and the older calls for one list. `find` asks the driver.
    pub fn location(
        &self,
        program: u32,
        list: u32,
        name: &str,
        find: impl FnOnce(*const c_char) -> i32,
    ) -> i32 {
        match list {
            glow::PROGRAM_OUTPUT if self.is_second_source(program, name) => 0,
            glow::UNIFORM => self.app_location(program, self.look_up(program, name, find)),
            _ => self.look_up(program, name, find),
        }
    }

    /// `glGetProgramResourceLocationIndex` and `glGetFragDataIndex`. `find` asks the driver.
    pub fn output_index(
        &self,
        program: u32,
        list: u32,
        name: &str,
        find: impl FnOnce(*const c_char) -> i32,
    ) -> i32 {
        if !self.polyfills(Feature::DualSource) {
            return self.look_up(program, name, find);
        } else if list != glow::PROGRAM_OUTPUT {
            self.raise(Invalid::Enum);
            return -1;
        } else if self.is_second_source(program, name) {
            return 1;
        }
        let name = self
            .with_translated(program, |it, _| it.reflection().driver_name(name).into_owned())
            .unwrap_or(name.into());
        raw::with_text(&name, |name| raw::glGetFragDataLocation(program, name)).min(0)
    }

    /// Corrects the `values` that `glGetProgramResourceiv` has given for `properties`. `count` asks the
    /// driver for the resource's number of active variables.
    pub fn correct_properties(
        &self,
        (program, list, index): (u32, u32, u32),
        properties: &[u32],
        mut values: &mut [i32],
        count: impl Fn() -> i32,
    ) {
        for property in properties {
            let len = if *property == glow::ACTIVE_VARIABLES { count() as usize } else { 1 };
            let Some(these) = values.split_off_mut(..len.min(values.len())) else { return };
            for value in these {
                *value = match (*property, list) {
                    (glow::NAME_LENGTH, _) => {
                        self.resource_name(program, list, index).map_or(*value, |it| length_of(&it))
                    }
                    (glow::LOCATION, glow::UNIFORM) => self.app_location(program, *value),
                    (glow::ACTIVE_VARIABLES, glow::UNIFORM_BLOCK | glow::ATOMIC_COUNTER_BUFFER) => {
                        self.app_index(program, glow::UNIFORM, *value as u32) as i32
                    }
                    _ => *value,
                };
            }
        }
    }
}
