//! The queries of a program's resources. [`interface`] answers them as the author would expect.

use crate::Feature;
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::arguments::{TextOut, answer, slice, slice_mut, text, texts};
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::{GEOMETRY, PROGRAMS, STORAGE_BUFFERS, UNIFORM_BUFFERS, UNIFORMS};
use crate::intercept::program::blocks::List;
use crate::intercept::program::in_use::for_driver;
use crate::intercept::program::interface::{self, ResourceId};
use crate::intercept::program::parameters::REFERENCES;
use crate::intercept::program::resources::ATTRIBUTES;
use crate::intercept::program::{subroutines, uniforms};
use crate::reflection::BlockKind;
use glow::{PROGRAM_OUTPUT, SHADER_STORAGE_BLOCK, TRANSFORM_FEEDBACK_VARYING, UNIFORM, UNIFORM_BLOCK};
use std::iter::zip;

handlers! {
    (cx, next, forward)

    [glGetUniformLocation] (program, name), PROGRAMS => interface::location(cx, program, UNIFORM, &text(name), |it, name| next((it, name)));
    [glGetFragDataLocation] (program, name),
        PROGRAMS => interface::location(cx, program, PROGRAM_OUTPUT, &text(name), |it, name| next((it, name)));
    [glGetAttribLocation] (program, name),
        PROGRAMS => interface::location(cx, program, ATTRIBUTES, &text(name), |it, name| next((it, name)));
    [glGetVaryingLocationNV] (program, name),
        PROGRAMS => interface::look_up(cx, program, &text(name), |it, name| next((it, name)));
    [glGetProgramResourceLocation] (program, list, name),
        PROGRAMS => match list {
            _ if !cx.advertised.is_es_31 => match subroutines::List::of_interface(cx, program, list) {
                Some(own) => own.location(&text(name)),
                None => interface::location(cx, program, list, &text(name), |it, name| next((it, list, name))),
            },
            UNIFORM => interface::uniform_location(cx, program, &text(name)),
            glow::PROGRAM_INPUT | PROGRAM_OUTPUT => interface::location(cx, program, list, &text(name), |it, name| match list {
                PROGRAM_OUTPUT => raw::with_text(&text(name), |name| raw::glGetFragDataLocation(it, name)),
                _ => raw::with_text(&text(name), |name| raw::glGetAttribLocation(it, name)),
            }),
            _ => { cx.raise(Invalid::Enum); -1 }
        };
    supplied [glGetFragDataIndex] (program, name),
        true => interface::output_index(cx, program, PROGRAM_OUTPUT, &text(name), |it, name| next((it, name)));
    supplied [glGetProgramResourceLocationIndex glGetProgramResourceLocationIndexEXT] (program, list, name),
        true => interface::output_index(cx, program, list, &text(name), |it, name| next((it, list, name)));

    supplied [glGetUniformBlockIndex] (program, name), PROGRAMS | UNIFORM_BUFFERS => match List::of(cx, program, UNIFORM_BLOCK) {
        Some(own) => own.index(&text(name)),
        None => interface::index(cx, program, UNIFORM_BLOCK, &text(name), |it, name| next((it, name))),
    };
    supplied [glGetProgramResourceIndex] (program, list, name), PROGRAMS | UNIFORM_BUFFERS | STORAGE_BUFFERS => match List::of(cx, program, list) {
        Some(own) => own.index(&text(name)),
        None => match subroutines::List::of_interface(cx, program, list) {
            Some(own) => own.index(&text(name)),
            None => interface::index(cx, program, list, &text(name), |it, name| next((it, list, name))),
        },
    };
    supplied [glGetUniformIndices] (program, count, names, indices), PROGRAMS | UNIFORM_BUFFERS => match (List::of(cx, program, UNIFORM), interface::translated(cx, program)) {
        (Some(_), _) if count < 0 => cx.raise(Invalid::Value),
        (Some(own), _) => zip(texts(names, count), slice_mut(indices, count)).for_each(|(name, index)| *index = own.index(&name)),
        (_, Some(_)) if count > 0 => zip(texts(names, count), slice_mut(indices, count)).for_each(|(name, index)| {
            *index = interface::index(cx, program, UNIFORM, &name, |it, name| raw::value(|index: &mut u32| next((it, 1, &name, index))));
        }),
        _ => next((for_driver(cx, program), count, names, indices)),
    };

    [glGetActiveUniform glGetActiveAttrib glGetTransformFeedbackVarying] (program, index, room, len, size, ty, name), PROGRAMS => {
        let interface = match This::NAME {
            "glGetActiveUniform" => UNIFORM,
            "glGetActiveAttrib" => ATTRIBUTES,
            _ => TRANSFORM_FEEDBACK_VARYING,
        };
        let id = ResourceId { program, interface, index };
        describe(cx, id, TextOut::new(room, len, name), |it, index| next((it, index, room, len, size, ty, name)));
        answer(ty, id.shape(cx).map(|shape| shape.0), || ());
        answer(size, id.shape(cx).map(|shape| shape.1), || ())
    };
    supplied [glGetActiveUniformName glGetActiveUniformBlockName] (program, index, room, len, name), PROGRAMS | UNIFORM_BUFFERS => {
        let (interface, to) = (if This::NAME == "glGetActiveUniformName" { UNIFORM } else { UNIFORM_BLOCK }, TextOut::new(room, len, name));
        match List::of(cx, program, interface) {
            Some(own) => own.name(index, to),
            None => ResourceId { program, interface, index }.describe(cx, to, |it, index| next((it, index, room, len, name))),
        }
    };
    supplied [glGetProgramResourceName] (program, interface, index, room, len, name), PROGRAMS | UNIFORM_BUFFERS | STORAGE_BUFFERS => {
        let (id, to) = (ResourceId { program, interface, index }, TextOut::new(room, len, name));
        match List::for_resource(cx, program, interface, index) {
            Some(_) if interface == glow::ATOMIC_COUNTER_BUFFER => cx.raise(Invalid::Enum),
            Some(own) => own.name(index, to),
            None => match subroutines::List::of_interface(cx, program, interface) {
                Some(own) => to.answer(own.name(index, room), || ()),
                None => id.describe(cx, to, |it, index| next((it, interface, index, room, len, name))),
            },
        }
    };

    supplied [glGetProgramInterfaceiv] (program, list, name, value), PROGRAMS | UNIFORM_BUFFERS | STORAGE_BUFFERS => match List::of(cx, program, list) {
        Some(own) => answer(value, own.settle(own.parameter(name)), || ()),
        None => match subroutines::List::of_interface(cx, program, list) {
            Some(own) => answer(value, own.parameter(name, false), || ()),
            None => answer(value, interface::list_parameter(cx, program, list, name), || next((for_driver(cx, program), list, name, value))),
        },
    };
    supplied [glGetActiveUniformsiv] (program, count, indices, name, values), PROGRAMS | UNIFORM_BUFFERS => 'call: {
        if let Some(own) = List::of(cx, program, UNIFORM) {
            let all = if count < 0 { Err(Invalid::Value) } else { own.parameters(slice(indices, count), name) };
            break 'call write(values, own.settle(all));
        }
        let ids = slice(indices, count).iter().map(|index| ResourceId { program, interface: UNIFORM, index: *index });
        let own = Vec::from_iter(ids.clone().map(|id| id.for_driver(cx).1));
        next((for_driver(cx, program), count, own.as_ptr(), name, values));
        // One index that is out of range leaves every value as it was.
        if let Some(property) = property_of(name).filter(|_| !own.contains(&glow::INVALID_INDEX)) {
            zip(ids, slice_mut(values, count).chunks_mut(1)).for_each(|(id, value)| id.correct(cx, &[property], value, || 1));
        }
    };
    supplied [glGetActiveUniformBlockiv glGetActiveAtomicCounterBufferiv] (program, index, name, values), PROGRAMS | GEOMETRY | UNIFORM_BUFFERS => 'call: {
        let (interface, count) = match This::NAME {
            "glGetActiveUniformBlockiv" => (UNIFORM_BLOCK, glow::UNIFORM_BLOCK_ACTIVE_UNIFORMS),
            _ => (glow::ATOMIC_COUNTER_BUFFER, glow::ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTERS),
        };
        if let Some(own) = List::of(cx, program, interface) {
            break 'call write(values, own.settle(own.parameters(&[index], name)));
        }
        let id = ResourceId { program, interface, index };
        let (own, index) = id.for_driver(cx);
        next((own, index, for_vertex_stage(cx, name), values));
        let differs = || interface::translated(cx, program).is_some() || for_vertex_stage(cx, name) != name;
        if let Some(property) = property_of(name).filter(|_| index != glow::INVALID_INDEX && differs()) {
            let len = if property == glow::ACTIVE_VARIABLES { raw::value(|len: &mut i32| next((own, index, count, len))) } else { 1 };
            id.correct(cx, &[property], slice_mut(values, len), || len);
        }
    };
    supplied [glGetProgramResourceiv] (program, interface, index, count, properties, room, len, values),
        PROGRAMS | GEOMETRY | UNIFORM_BUFFERS | STORAGE_BUFFERS => 'call: {
        if let Some(own) = subroutines::List::of_interface(cx, program, interface) {
            let all = own.properties(index, slice(properties, count), room);
            answer(len, all.as_ref().map(|it| it.len() as i32), || ());
            break 'call write(values, all);
        }
        if let Some(own) = List::for_resource(cx, program, interface, index) {
            let all = own.settle(if room < 0 { Err(Invalid::Value) } else { own.properties(index, slice(properties, count)) });
            let fitting = all.map(|all| all[..all.len().min(room as usize)].to_vec());
            answer(len, fitting.as_ref().map(|it| it.len() as i32), || ());
            break 'call write(values, fitting);
        }
        let (id, properties, mut written) = (ResourceId { program, interface, index }, slice(properties, count), -1);
        let (own, index) = id.for_driver(cx);
        let is_unknown = |it: u32| it == glow::LOCATION_INDEX && interface == PROGRAM_OUTPUT && cx.polyfills(Feature::DualSource);
        let asked = Vec::from_iter(properties.iter().map(|it| if is_unknown(*it) { glow::LOCATION } else { for_vertex_stage(cx, *it) }));
        next((own, interface, index, count, asked.as_ptr(), room, &mut written, values));
        answer(len, Some(written).filter(|written| *written >= 0), || ());
        let variables = || raw::value(|it: &mut i32| next((own, interface, index, 1, &glow::NUM_ACTIVE_VARIABLES, 1, &mut 0, it)));
        id.correct(cx, properties, slice_mut(values, written), variables)
    };

    supplied [glUniformBlockBinding glShaderStorageBlockBinding] (program, index, binding),
        PROGRAMS | UNIFORMS | UNIFORM_BUFFERS | STORAGE_BUFFERS => 'call: {
        let (kind, interface) = match This::NAME {
            "glUniformBlockBinding" => (BlockKind::Uniform, UNIFORM_BLOCK),
            _ => (BlockKind::Storage, SHADER_STORAGE_BLOCK),
        };
        if let Some(own) = List::of(cx, program, interface).filter(|it| !it.is_drivers(index)) {
            break 'call own.settle(own.rebind(index, binding, super::blocks::points(cx, kind.into()))).unwrap_or_default();
        }
        let (own, index) = ResourceId { program, interface, index }.for_driver(cx);
        next((own, index, binding));
        uniforms::rebound_block(cx, program)
    };

    // The driver's answers stand, once any link that is going on has been settled.
    [
        glGetProgramResourcefvNV glGetActiveVaryingNV glGetTransformFeedbackVaryingNV
    ] mut arguments, PROGRAMS => { arguments.0 = for_driver(cx, arguments.0); next(arguments) };
}

/// Stores the values of a query that hasn't failed.
///
/// # Safety
///
/// `to` must be null, or have room for them.
pub(super) unsafe fn write(to: *mut i32, values: Option<Vec<i32>>) {
    let values = values.unwrap_or_default();
    // SAFETY: the caller's promise.
    zip(unsafe { slice_mut(to, values.len()) }, values).for_each(|(to, value)| *to = value);
}

/// As [`ResourceId::describe`], for a resource that may be a polyfilled block or a member of one.
fn describe(cx: &Context, id: ResourceId, name: TextOut, query: impl FnOnce(u32, u32)) {
    match List::with_polyfilled(cx, id.program, id.interface, id.index) {
        Some(own) => own.name(id.index, name),
        None => id.describe(cx, name, query),
    }
}

/// The like question about the vertex shader, in the place of one about a later stage that the driver lacks.
fn for_vertex_stage(cx: &Context, name: u32) -> u32 {
    let [(_, as_property, as_parameter), later @ .., _, _] = REFERENCES;
    match later.into_iter().find(|it| [it.1, it.2].contains(&name) && cx.supplies_stage(it.0)) {
        Some((_, property, _)) if property == name => as_property,
        Some(_) => as_parameter,
        None => name,
    }
}

/// The property of a program interface that one of the older queries stands for, if a translation may change it.
fn property_of(name: u32) -> Option<u32> {
    match name {
        glow::UNIFORM_NAME_LENGTH | glow::UNIFORM_BLOCK_NAME_LENGTH => Some(glow::NAME_LENGTH),
        glow::UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER => Some(glow::REFERENCED_BY_VERTEX_SHADER),
        glow::UNIFORM_BLOCK_REFERENCED_BY_GEOMETRY_SHADER => Some(glow::REFERENCED_BY_GEOMETRY_SHADER),
        glow::UNIFORM_BLOCK_REFERENCED_BY_TESS_CONTROL_SHADER => {
            Some(glow::REFERENCED_BY_TESS_CONTROL_SHADER)
        }
        glow::UNIFORM_BLOCK_REFERENCED_BY_TESS_EVALUATION_SHADER => {
            Some(glow::REFERENCED_BY_TESS_EVALUATION_SHADER)
        }
        glow::UNIFORM_TYPE => Some(glow::TYPE),
        glow::UNIFORM_SIZE => Some(glow::ARRAY_SIZE),
        glow::UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES
        | glow::ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTER_INDICES => Some(glow::ACTIVE_VARIABLES),
        _ => None,
    }
}
