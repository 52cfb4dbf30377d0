//! The API of subroutines. The driver's own answers are the judge of the polyfill's.

use crate::rig::{GREEN, RED, Rig, call};
use glfit::intercept::Settings;
use glow::*;
use std::ffi::{CStr, c_char};

const VERTEX: &str = "#version 400
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }";

const FRAGMENT: &str = "#version 430
subroutine float Level();
subroutine vec4 Tint(float red, float green);
layout(location = 0) subroutine uniform Level levels[2];
layout(location = 2) subroutine uniform Tint tint;
layout(index = 0) subroutine(Level) float off() { return 0; }
layout(index = 1) subroutine(Tint) vec4 plain(float red, float green) { return vec4(red, green, 0, 1); }
layout(index = 2) subroutine(Level) float on() { return 1; }
uniform float scale = 1;
out vec4 o;
void main() { o = scale * tint(levels[0](), levels[1]()); }";

fn choose(rig: &Rig, indices: &[u32]) {
    unsafe {
        call!(rig, glUniformSubroutinesuiv(FRAGMENT_SHADER => u32, indices.len() as i32 => i32, indices.as_ptr() => *const u32))
    }
}

/// The driver's own, a translation on a driver that has them, and one on a driver that hasn't.
fn rigs() -> impl Iterator<Item = Rig> {
    let translating = |translate_all| Settings::default().with(|it| it.translate_all = translate_all);
    [("gl4.5", false), ("gl4.5", true), ("gl3.3-bare", false)]
        .into_iter()
        .map(move |it| Rig::with(it.0, translating(it.1)))
}

#[test]
fn the_queries_have_the_drivers_answers() {
    for rig in rigs() {
        let (made, stage) = (rig.program(VERTEX, FRAGMENT), FRAGMENT_SHADER);
        let program = made.0.get();
        assert!(rig.lists("GL_ARB_shader_subroutine"));
        unsafe {
            assert!(rig.get_parameter_i32(MAX_SUBROUTINES) >= 256);
            assert_eq!(rig.get_active_uniforms(made), 1);
            let of_stage = |name| {
                let mut value = -1;
                call!(rig, glGetProgramStageiv(program => u32, stage => u32, name => u32, &mut value => &mut i32));
                value
            };
            let names = [ACTIVE_SUBROUTINES, ACTIVE_SUBROUTINE_UNIFORMS, ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS];
            assert_eq!(names.map(of_stage), [3, 2, 3]);
            assert_eq!(
                [ACTIVE_SUBROUTINE_MAX_LENGTH, ACTIVE_SUBROUTINE_UNIFORM_MAX_LENGTH].map(of_stage),
                [6, 10]
            );

            let index = |name: &CStr| call!(rig, glGetSubroutineIndex(program => u32, stage => u32, name.as_ptr() => *const c_char) -> u32);
            assert_eq!([c"on", c"plain", c"main"].map(index), [2, 1, INVALID_INDEX]);
            let location = |name: &CStr| call!(rig, glGetSubroutineUniformLocation(program => u32, stage => u32, name.as_ptr() => *const c_char) -> i32);
            assert_eq!([c"levels", c"levels[1]", c"levels[2]", c"tint"].map(location), [0, 1, -1, 2]);

            let mut uniforms = [0, 1].map(|index| {
                let (mut name, mut compatible) = ([0u8; 16], [-1; 3]);
                call!(rig, glGetActiveSubroutineUniformName(
                    program => u32, stage => u32, index => u32, 16 => i32, &mut 0 => &mut i32, &mut name => &mut [u8; 16]
                ));
                call!(rig, glGetActiveSubroutineUniformiv(
                    program => u32, stage => u32, index => u32, COMPATIBLE_SUBROUTINES => u32, &mut compatible => &mut [i32; 3]
                ));
                compatible.sort();
                (CStr::from_bytes_until_nul(&name).unwrap().to_str().unwrap().to_owned(), compatible)
            });
            uniforms.sort();
            assert_eq!(uniforms, [("levels[0]".into(), [-1, 0, 2]), ("tint".into(), [-1, -1, 1])]);

            if rig.version().major == 4 {
                let (list, name) = (FRAGMENT_SUBROUTINE_UNIFORM, c"levels".as_ptr());
                let index = call!(rig, glGetProgramResourceIndex(program => u32, list => u32, name => *const c_char) -> u32);
                let (properties, mut values) = ([ARRAY_SIZE, LOCATION, NUM_COMPATIBLE_SUBROUTINES], [-1; 3]);
                call!(rig, glGetProgramResourceiv(
                    program => u32, list => u32, index => u32, 3 => i32, &properties => &[u32; 3], 3 => i32, &mut 0 => &mut i32,
                    &mut values => &mut [i32; 3]
                ));
                assert_eq!(values, [2, 0, 2]);
            }
        }
        rig.expect_error(NO_ERROR);
    }
}

#[test]
fn a_choice_is_checked_and_drawn() {
    for rig in rigs() {
        choose(&rig, &[]);
        rig.expect_error(INVALID_OPERATION);
        rig.program(VERTEX, FRAGMENT);
        choose(&rig, &[2, 0, 1]);
        assert_eq!(rig.cover(), RED);
        choose(&rig, &[0, 2, 1]);
        for (indices, error) in
            [(&[2, 0][..], INVALID_VALUE), (&[3, 2, 1], INVALID_VALUE), (&[1, 2, 1], INVALID_OPERATION)]
        {
            choose(&rig, indices);
            rig.expect_error(error);
        }
        let mut index = 9;
        unsafe {
            call!(rig, glGetUniformSubroutineuiv(FRAGMENT_SHADER => u32, 1 => i32, &mut index => &mut u32))
        };
        assert_eq!((index, rig.cover()), (2, GREEN));
    }
}
