//! Program interfaces that glfit must describe whole: the driver has no calls for them, or has only a holder of the
//! program's uniforms. What the driver does know is asked by the calls of OpenGL ES 3.0.

use super::resources::{self, ATTRIBUTES, number_of};
use super::{in_use, interface};
use crate::intercept::context::Context;
use crate::intercept::context::records::{Polyfilled, Resource};
use crate::intercept::entry::raw;
use crate::reflection::{Uniform, UniformType, ValueType};
use crate::{Feature, Program, Stage};
use glow::HasContext;

/// Whether `program`, or one that glfit hasn't read, is such a program.
pub fn is_whole(cx: &Context, program: Option<&Program>) -> bool {
    cx.advertised.is_es_31 || program.is_some_and(|it| has_own_counters(cx, it))
}

/// Whether the driver knows nothing of any atomic counters that `program` has.
pub fn has_own_counters(cx: &Context, program: &Program) -> bool {
    cx.advertised.is_es_31
        || program.plan().held_stage.is_some()
        || program.plan().polyfills(Feature::ReadOnlyCounters)
}

fn declared_counters(program: &Program) -> impl Iterator<Item = &Uniform> + Clone {
    program
        .reflection()
        .uniforms
        .iter()
        .filter(|it| matches!(&it.ty, UniformType::Opaque(name) if name == "atomic_uint"))
}

/// The binding points that have counters, in order.
fn counter_bindings(program: &Program) -> Vec<u32> {
    let bindings = declared_counters(program).map(|it| it.binding.unwrap_or(0));
    std::collections::BTreeSet::from_iter(bindings).into_iter().collect()
}

fn resource(name: &str, array_len: Option<u32>, ty: Option<u32>, own: Polyfilled) -> Resource {
    let name = array_len.map_or_else(|| name.into(), |_| format!("{name}[0]"));
    Resource {
        name,
        index: None,
        shape: ty.map(|ty| (ty, array_len.unwrap_or(1) as i32)),
        polyfilled: Some(own),
    }
}

/// The atomic counters, as uniforms. None counts as inactive, which GL allows.
pub fn counters(program: &Program) -> impl Iterator<Item = Resource> {
    let bindings = counter_bindings(program);
    declared_counters(program).map(move |it| {
        let own = Polyfilled::Counter {
            buffer: bindings.partition_point(|binding| Some(*binding) < it.binding),
            offset: it.offset.unwrap_or(0),
        };
        resource(&it.name, it.array_len, Some(glow::UNSIGNED_INT_ATOMIC_COUNTER), own)
    })
}

/// One of the program's lists, unless the driver can give it.
pub fn list(cx: &Context, program: &Program, list: u32) -> Option<Vec<Resource>> {
    let reflection = program.reflection();
    let variable = |name: &str, ty: ValueType, array_len, location: Option<u32>| {
        resource(name, array_len, number_of(ty), Polyfilled::Variable(location.map_or(-1, |it| it as i32)))
    };
    let varyings = || {
        reflection.varyings.iter().map(|it| variable(&it.name, it.ty, it.array_len, it.location)).collect()
    };
    Some(match list {
        glow::ATOMIC_COUNTER_BUFFER => Vec::from_iter(counter_bindings(program).into_iter().map(|binding| {
            let own = declared_counters(program).filter(|it| it.binding.unwrap_or(0) == binding);
            let size =
                own.map(|it| it.offset.unwrap_or(0) + 4 * it.array_len.unwrap_or(1)).max().unwrap_or(0);
            resource("", None, None, Polyfilled::CounterBuffer { binding, size })
        })),
        _ if !cx.advertised.is_es_31 && program.plan().held_stage.is_none() => return None,
        ATTRIBUTES if !program.has_stage(Stage::Vertex) => Vec::new(),
        glow::PROGRAM_INPUT if program.has_stage(Stage::Vertex) => {
            let locate = |it: Resource| {
                let mut attributes = program.attributes.iter();
                let own = attributes.find(|own| own.0 == reflection.driver_name(&it.name));
                Resource { polyfilled: Some(Polyfilled::Variable(own.map_or(-1, |own| own.1 as i32))), ..it }
            };
            resources::list(program, ATTRIBUTES).into_iter().map(locate).collect()
        }
        glow::PROGRAM_OUTPUT if program.has_stage(Stage::Fragment) => reflection
            .outputs
            .iter()
            .map(|it| variable(&it.name, it.ty, it.array_len, Some(it.location)))
            .collect(),
        glow::PROGRAM_INPUT | glow::PROGRAM_OUTPUT => varyings(),
        _ => return None,
    })
}

/// The location of an input or an output, or of an element of one, unless the driver can tell it.
pub fn location(cx: &Context, program: u32, list: u32, name: &str) -> Option<i32> {
    let resources = interface::list(cx, program, list)
        .filter(|_| matches!(list, glow::PROGRAM_INPUT | glow::PROGRAM_OUTPUT) && cx.advertised.is_es_31)?;
    let indexed = name.strip_suffix(']').and_then(|it| it.rsplit_once('['));
    let (array, element) =
        indexed.and_then(|(array, index)| Some((array, index.parse().ok()?))).unwrap_or((name, 0));
    let found = resources.iter().find(|it| it.name == name || it.name.strip_suffix("[0]") == Some(array));
    Some(match found.map(|it| (&it.polyfilled, it.shape.map_or(1, |shape| shape.1))) {
        Some((Some(Polyfilled::Variable(first @ 0..)), len)) if (0..len).contains(&element) => {
            first + element
        }
        _ => -1,
    })
}

/// Whether `stage` of `program` declares the resource that the author calls `name`.
pub fn is_referenced(program: &Program, name: &str, stage: Stage) -> bool {
    let name = program.reflection().driver_name(name);
    let root = name.split(['.', '[']).next().unwrap_or_default();
    let texts = program.translation().shaders.iter().filter(|shader| shader.stage == stage);
    let mut words = texts.flat_map(|it| it.text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_'));
    program.plan().held_stage.map_or_else(|| words.any(|word| word == root), |held| held == stage)
}

/// A property of a uniform or a uniform block that the driver knows by `index`. `parameter` is the older query for it.
pub fn ask_driver(cx: &Context, program: u32, list: u32, index: u32, parameter: u32) -> Vec<i32> {
    let Some(own) = std::num::NonZeroU32::new(in_use::for_driver(cx, program)).map(glow::NativeProgram)
    else {
        return vec![0];
    };
    let gl = cx.shim.gl();
    // SAFETY: the context is current and has uniform blocks, and the list is as long as the driver says.
    unsafe {
        match (list, parameter) {
            (glow::UNIFORM, _) => gl.get_active_uniforms_parameter(own, &[index], parameter),
            (_, glow::UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES) => {
                let mut members = vec![
                    0;
                    gl.get_active_uniform_block_parameter_i32(own, index, glow::UNIFORM_BLOCK_ACTIVE_UNIFORMS)
                        as usize
                ];
                gl.get_active_uniform_block_parameter_i32_slice(own, index, parameter, &mut members);
                members
                    .into_iter()
                    .map(|it| interface::app_index(cx, program, glow::UNIFORM, it as u32) as i32)
                    .collect()
            }
            _ => vec![gl.get_active_uniform_block_parameter_i32(own, index, parameter)],
        }
    }
}

/// The same, of any resource, from a driver that has the queries of program interfaces.
pub fn ask_interface(cx: &Context, program: u32, list: u32, index: u32, property: u32) -> Vec<i32> {
    let own = in_use::for_driver(cx, program);
    let ask = |property, room| {
        raw::list(room, |room, len, values| {
            raw::glGetProgramResourceiv(own, list, index, 1, &property, room, len, values)
        })
    };
    if property != glow::ACTIVE_VARIABLES {
        return ask(property, 1);
    }
    let members = ask(property, ask(glow::NUM_ACTIVE_VARIABLES, 1).first().map_or(0, |count| *count as u32));
    members
        .into_iter()
        .map(|it| interface::app_index(cx, program, glow::BUFFER_VARIABLE, it as u32) as i32)
        .collect()
}
