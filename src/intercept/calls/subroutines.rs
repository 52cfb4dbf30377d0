//! The calls of `ARB_shader_subroutine`. The driver answers for a program that it has as written.

use super::interface::write;
use crate::intercept::entry::arguments::{TextOut, answer, slice, text};
use crate::intercept::program::in_use::for_driver;
use crate::intercept::program::subroutines::List;

handlers! {
    (cx, next, forward)

    supplied [glGetSubroutineIndex] (program, stage, name), true => match List::of(cx, program, stage) {
        Some(own) => own.index(&text(name)),
        None => next((for_driver(cx, program), stage, name)),
    };
    supplied [glGetSubroutineUniformLocation] (program, stage, name), true => match List::of_uniforms(cx, program, stage) {
        Some(own) => own.location(&text(name)),
        None => next((for_driver(cx, program), stage, name)),
    };
    supplied [glGetProgramStageiv] (program, stage, name, value), true => match List::of(cx, program, stage) {
        Some(own) => answer(value, own.parameter(name, true), || ()),
        None => next((for_driver(cx, program), stage, name, value)),
    };
    supplied [glGetActiveSubroutineName glGetActiveSubroutineUniformName] (program, stage, index, room, len, name), true => {
        let list = if This::NAME == "glGetActiveSubroutineName" { List::of } else { List::of_uniforms };
        match list(cx, program, stage) {
            Some(own) => TextOut::new(room, len, name).answer(own.name(index, room), || ()),
            None => next((for_driver(cx, program), stage, index, room, len, name)),
        }
    };
    supplied [glGetActiveSubroutineUniformiv] (program, stage, index, name, values), true => match List::of_uniforms(cx, program, stage) {
        Some(own) => write(values, own.uniform_parameter(index, name)),
        None => next((for_driver(cx, program), stage, index, name, values)),
    };
    supplied [glUniformSubroutinesuiv] (stage, count, indices), true => match List::in_use(cx, stage) {
        Some(own) => own.choose(count, slice(indices, count)),
        None => forward(),
    };
    supplied [glGetUniformSubroutineuiv] (stage, location, index), true => match List::in_use(cx, stage) {
        Some(own) => answer(index, own.chosen(location), || ()),
        None => forward(),
    };
}
