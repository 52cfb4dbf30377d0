//! The calls that make, link and use shaders and programs. [`program`](crate::intercept::program) does the work.

use crate::OutputLocation;
use crate::intercept::context::current::revalidate_context;
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::arguments::{TextOut, answer, slice, slice_mut, text, texts};
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::{PROGRAM_IN_USE, PROGRAMS, PROVIDED};
use crate::intercept::program::blocks::List;
use crate::intercept::program::in_use::{self, for_driver};
use crate::intercept::program::{binary, bindings, interface, lifetime, link, pipelines, shader, stand_ins};

handlers! {
    (cx, next, forward)

    [glCreateShader] (ty,), revalidate_context() => stand_ins::create(cx, ty, |ty| next((ty,)));
    [glCreateProgram] _, revalidate_context() => lifetime::forget(cx, forward());
    [glAttachShader] (program, shader), PROGRAMS | PROVIDED => stand_ins::attach(cx, program, shader, forward);
    [glDetachShader] (program, shader), PROGRAMS => stand_ins::detach(cx, program, shader, forward);
    [glGetAttachedShaders] (program, room, len, shaders), PROGRAMS.is_up() && room >= 0 => match stand_ins::all_shaders(cx, program) {
        None => forward(),
        Some(all) => {
            let written = slice_mut(shaders, room).iter_mut().zip(all).map(|(to, shader)| *to = shader).count();
            answer(len, Some(written as i32), || ())
        }
    };
    [glDeleteShader glDeleteProgram glDeleteObjectARB] (name,), true => {
        let name = hide_sentinel(cx, name);
        lifetime::delete(cx, name, || next((name,)))
    };
    [glCompileShader] (name,), true => { let name = hide_sentinel(cx, name); shader::compile(cx, name, || next((name,))) };
    [glCompileShaderIncludeARB glSpecializeShader] mut arguments, true => {
        arguments.0 = hide_sentinel(cx, arguments.0);
        shader::forget_sources(cx, &[arguments.0]);
        next(arguments)
    };
    [glShaderBinary] (count, names, ..), true => { shader::forget_sources(cx, slice(names, count)); forward() };
    [glLinkProgram] (program,), true => link::link(cx, program);
    [glCreateShaderProgramv glCreateShaderProgramvEXT] (ty, count, sources),
        revalidate_context() && count >= 0 => link::create_shader_program(cx, ty, &texts(sources, count).concat(), forward);
    [glCreateShaderProgramEXT] _, revalidate_context() => lifetime::forget(cx, forward());

    [glUseProgram] (program,), PROGRAM_IN_USE => in_use::use_program(cx, program, |program| next((program,)));
    [glValidateProgram] (program,), PROGRAMS => next((for_driver(cx, program),));
    // These are for the next link, so one that is still going on mustn't get them.
    [glProgramParameteri] (program, name, value), true => {
        link::settle(cx, program);
        match name {
            glow::PROGRAM_SEPARABLE if cx.advertised.is_es_31 && !matches!(value, 0 | 1) => cx.raise(Invalid::Value),
            // This raises the error for a name that is no program's.
            glow::PROGRAM_SEPARABLE if cx.advertised.is_es_31 => _ = raw::program_parameter(program, glow::DELETE_STATUS),
            _ => forward(),
        }
        bindings::set_parameter(cx, program, name, value)
    };
    [glBindAttribLocation] (program, location, name), true => {
        link::settle(cx, program);
        forward();
        bindings::bound_attribute(cx, program, location, &text(name))
    };
    supplied [glBindFragDataLocation] (program, location, name),
        true => bindings::bind_output(cx, program, OutputLocation { location, index: 0 }, &text(name), forward);
    supplied [glBindFragDataLocationIndexed] (program, location, index, name),
        true => bindings::bind_output(cx, program, OutputLocation { location, index }, &text(name), forward);
    [glTransformFeedbackVaryings] (program, count, names, mode), count >= 0 => {
        link::settle(cx, program);
        forward();
        bindings::bound_varyings(cx, program, texts(names, count), mode)
    };

    [glGetShaderiv] (name, parameter, value),
        true => answer(value, shader::parameter(cx, name, parameter), || next((hide_sentinel(cx, name), parameter, value)));
    [glGetProgramiv] (program, name, value), true => match name {
        glow::PROGRAM_BINARY_LENGTH => answer(value, binary::length(cx, program), || next((for_driver(cx, program), name, value))),
        glow::ACTIVE_UNIFORM_BLOCKS | glow::ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH => match List::of(cx, program, glow::UNIFORM_BLOCK) {
            Some(own) if name == glow::ACTIVE_UNIFORM_BLOCKS => answer(value, own.parameter(glow::ACTIVE_RESOURCES).ok(), || ()),
            Some(own) => answer(value, own.parameter(glow::MAX_NAME_LENGTH).ok(), || ()),
            None => answer(value, interface::parameter(cx, program, name), forward),
        },
        glow::PROGRAM_SEPARABLE if cx.advertised.is_es_31 && raw::glIsProgram(program) != 0 => {
            answer(value, Some(pipelines::is_separable(cx, program).into()), || ())
        }
        glow::ACTIVE_ATOMIC_COUNTER_BUFFERS => match List::of(cx, program, glow::ATOMIC_COUNTER_BUFFER) {
            Some(own) => answer(value, own.parameter(glow::ACTIVE_RESOURCES).ok(), || ()),
            None => next((for_driver(cx, program), name, value)),
        },
        glow::COMPUTE_WORK_GROUP_SIZE => match stand_ins::work_group_size(cx, program) {
            Some(size) => slice_mut(value, 3).iter_mut().zip(size.into_iter().flatten()).for_each(|(to, side)| *to = side as i32),
            None => next((for_driver(cx, program), name, value)),
        },
        _ if stand_ins::is_of_layout(cx, program, name) => answer(value, stand_ins::layout(cx, program, name), || ()),
        _ => answer(value, interface::parameter(cx, program, name), forward),
    };
    [glGetObjectParameterivARB] (object, name, value),
        true => answer(value, shader::parameter(cx, object, name).or_else(|| interface::parameter(cx, object, name)), forward);
    [glGetObjectParameterfvARB] (object, name, value), true => {
        let own = shader::parameter(cx, object, name).or_else(|| interface::parameter(cx, object, name));
        answer(value, own.map(|it| it as f32), forward)
    };
    [glGetShaderInfoLog] (name, room, len, log), true => TextOut::new(room, len, log).answer(shader::log(cx, name), forward);
    [glGetProgramInfoLog] (program, room, len, log), true => {
        TextOut::new(room, len, log).answer(interface::log(cx, program), || next((for_driver(cx, program), room, len, log)))
    };
    [glGetInfoLogARB] (object, room, len, log), true => {
        let own = shader::log(cx, object).or_else(|| interface::log(cx, object));
        TextOut::new(room, len, log).answer(own, || next((for_driver(cx, object), room, len, log)))
    };

    [glGetProgramBinary] (program, room, len, format, bytes), PROGRAMS.is_up() && room >= 0 => match binary::header(cx, program) {
        None => next((for_driver(cx, program), room, len, format, bytes)),
        Some(header) => {
            let get = |own: &mut [u8]| raw::value(|len: &mut i32| next((program, own.len() as i32, len, format, own.as_mut_ptr().cast())));
            answer(len, Some(binary::save(cx, &header, slice_mut(bytes.cast(), room), get)), || ())
        }
    };
    [glProgramBinary] (program, format, bytes, len), len > 0 => {
        binary::load(cx, program, slice(bytes.cast(), len), |program, own| next((program, format, own.as_ptr().cast(), own.len() as i32)))
    };
}

/// To the app, the share group's own shader is no object. The driver raises the right error for a name that is none.
fn hide_sentinel(cx: &Context, name: u32) -> u32 {
    if name == cx.group.sentinel { u32::MAX } else { name }
}
