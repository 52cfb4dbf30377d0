//! The queries of a program's interface.

use super::{on_each, source};
use crate::rig::{Rig, call};
use glow::*;
use std::ffi::{CString, c_char};

/// The names in one of the lists of `program`, in the order of the alphabet and without the built-ins.
fn names(rig: &Rig, program: Program, list: u32) -> Vec<String> {
    let (program, mut count) = (program.0.get(), 0);
    unsafe {
        call!(rig, glGetProgramInterfaceiv(program => u32, list => u32, ACTIVE_RESOURCES => u32, &mut count => &mut u32))
    };
    let name = |index| {
        let (mut text, mut len) = ([0_u8; 64], 0);
        unsafe {
            call!(rig, glGetProgramResourceName(program => u32, list => u32, index => u32, 64 => i32, &mut len => &mut i32, text.as_mut_ptr() => *mut u8))
        };
        String::from_utf8(text[..len as usize].into()).unwrap()
    };
    let mut names = Vec::from_iter((0..count).map(name).filter(|name| !name.starts_with("gl_")));
    names.sort();
    names
}

fn index(rig: &Rig, program: Program, list: u32, name: &str) -> u32 {
    let name = CString::new(name).unwrap();
    unsafe {
        call!(rig, glGetProgramResourceIndex(program.0.get() => u32, list => u32, name.as_ptr() => *const c_char) -> u32)
    }
}

fn properties(rig: &Rig, program: Program, list: u32, name: &str, asked: &[u32]) -> Vec<u32> {
    properties_at(rig, program, list, index(rig, program, list, name), asked)
}

fn properties_at(rig: &Rig, program: Program, list: u32, at: u32, asked: &[u32]) -> Vec<u32> {
    let (len, mut values) = (asked.len(), vec![0; asked.len() + 8]);
    let (room, mut given) = (values.len(), 0);
    unsafe {
        call!(rig, glGetProgramResourceiv(
            program.0.get() => u32, list => u32, at => u32, len as i32 => i32, asked.as_ptr() => *const u32,
            room as i32 => i32, &mut given => &mut i32, values.as_mut_ptr() => *mut u32
        ))
    };
    values[..given as usize].into()
}

fn location(rig: &Rig, program: Program, list: u32, name: &str) -> i32 {
    let name = CString::new(name).unwrap();
    unsafe {
        call!(rig, glGetProgramResourceLocation(program.0.get() => u32, list => u32, name.as_ptr() => *const c_char) -> i32)
    }
}

#[test]
fn a_compute_shader_tells_of_all_that_it_has() {
    on_each(|rig| unsafe {
        let program = rig.kernel(
            "layout(local_size_x = 2, local_size_z = 3) in;
            layout(location = 4) uniform vec2 scale[2];
            layout(binding = 2) uniform highp usampler3D map;
            layout(binding = 1, rgba8i) writeonly uniform highp iimage2D image;
            layout(binding = 0, offset = 8) uniform atomic_uint counts[2];
            layout(std140, binding = 3) uniform U { float pad; vec2 shift; };
            layout(std430, binding = 1) buffer S { uint first; vec3 rest[]; } s;
            void main() {
                s.first = atomicCounterIncrement(counts[1]) + texelFetch(map, ivec3(0), 0).x;
                s.rest[1].xy = scale[1] + shift + pad;
                imageStore(image, ivec2(0), ivec4(1));
            }",
        );
        let mut size = [0; 3];
        call!(rig, glGetProgramiv(program.0.get() => u32, COMPUTE_WORK_GROUP_SIZE => u32, &mut size => &mut [i32; 3]));
        assert_eq!(size, [2, 1, 3]);
        assert_eq!(names(rig, program, UNIFORM), ["counts[0]", "image", "map", "pad", "scale[0]", "shift"]);
        assert_eq!(names(rig, program, BUFFER_VARIABLE), ["S.first", "S.rest[0]"]);
        assert_eq!((rig.get_active_attributes(program), names(rig, program, PROGRAM_OUTPUT).len()), (0, 0));

        let of = |list, name, asked: &[u32]| properties(rig, program, list, name, asked);
        let stages = [REFERENCED_BY_VERTEX_SHADER, REFERENCED_BY_COMPUTE_SHADER];
        assert_eq!(
            of(UNIFORM, "scale", &[TYPE, ARRAY_SIZE, LOCATION, stages[0], stages[1]]),
            [FLOAT_VEC2, 2, 4, 0, 1]
        );
        assert_eq!(
            [of(UNIFORM, "map", &[TYPE]), of(UNIFORM, "image", &[TYPE])],
            [[UNSIGNED_INT_SAMPLER_3D], [INT_IMAGE_2D]]
        );
        assert_eq!(of(UNIFORM, "shift", &[OFFSET, BLOCK_INDEX]), [8, 0]);
        let asked = [TYPE, ARRAY_SIZE, OFFSET, ARRAY_STRIDE, ATOMIC_COUNTER_BUFFER_INDEX, LOCATION];
        assert_eq!(of(UNIFORM, "counts", &asked), [UNSIGNED_INT_ATOMIC_COUNTER, 2, 8, 4, 0, u32::MAX]);
        assert_eq!(
            of(UNIFORM_BLOCK, "U", &[BUFFER_BINDING, NUM_ACTIVE_VARIABLES, stages[0], stages[1]]),
            [3, 2, 0, 1]
        );
        assert_eq!(
            of(SHADER_STORAGE_BLOCK, "S", &[BUFFER_BINDING, BUFFER_DATA_SIZE, stages[0], stages[1]]),
            [1, 32, 0, 1]
        );
        assert_eq!(of(BUFFER_VARIABLE, "S.rest", &[OFFSET, ARRAY_STRIDE, ARRAY_SIZE]), [16, 16, 0]);
        let counters = properties_at(
            rig,
            program,
            ATOMIC_COUNTER_BUFFER,
            0,
            &[BUFFER_BINDING, BUFFER_DATA_SIZE, ACTIVE_VARIABLES],
        );
        assert_eq!(counters, [0, 16, index(rig, program, UNIFORM, "counts")]);
        assert_eq!(rig.get_program_parameter_i32(program, ACTIVE_ATOMIC_COUNTER_BUFFERS), 1);
        assert_eq!(location(rig, program, UNIFORM, "scale[1]"), 5);

        let older = rig.get_active_uniform(program, index(rig, program, UNIFORM, "counts")).unwrap();
        assert_eq!((&*older.name, older.size, older.utype), ("counts[0]", 2, UNSIGNED_INT_ATOMIC_COUNTER));
        let mut unit = [0];
        rig.get_uniform_i32(program, &rig.get_uniform_location(program, "image").unwrap(), &mut unit);
        assert_eq!(unit, [1]);
        rig.uniform_block_binding(program, 0, 5);
        assert_eq!(of(UNIFORM_BLOCK, "U", &[BUFFER_BINDING]), [5]);
    });
}

#[test]
fn a_program_that_draws_tells_of_its_inputs_and_outputs() {
    on_each(|rig| unsafe {
        let program = rig.unlinked(
            &source("layout(location = 3) in mat2 turn; uniform float gain; out vec2 passed; void main() { passed = turn[1] * gain; gl_Position = passed.xyxy; }"),
            &source("in vec2 passed; uniform vec2 tint; layout(location = 1) out vec4 colours[2]; void main() { colours[0] = colours[1] = vec4(passed, tint); }"),
        );
        rig.transform_feedback_varyings(program, &["passed"], INTERLEAVED_ATTRIBS);
        rig.link_and_use(program);
        let of = |list, name, asked: &[u32]| properties(rig, program, list, name, asked);
        let stages = [REFERENCED_BY_VERTEX_SHADER, REFERENCED_BY_FRAGMENT_SHADER];
        assert_eq!(
            [names(rig, program, PROGRAM_INPUT), names(rig, program, PROGRAM_OUTPUT)],
            [["turn"], ["colours[0]"]]
        );
        assert_eq!(of(PROGRAM_INPUT, "turn", &[TYPE, LOCATION, stages[0], stages[1]]), [FLOAT_MAT2, 3, 1, 0]);
        assert_eq!(
            of(PROGRAM_OUTPUT, "colours", &[ARRAY_SIZE, LOCATION, stages[0], stages[1]]),
            [2, 1, 0, 1]
        );
        assert_eq!(of(TRANSFORM_FEEDBACK_VARYING, "passed", &[TYPE, ARRAY_SIZE]), [FLOAT_VEC2, 1]);
        assert_eq!([of(UNIFORM, "gain", &stages), of(UNIFORM, "tint", &stages)], [[1, 0], [0, 1]]);
        assert_eq!(
            ["colours[1]", "colours[2]"].map(|it| location(rig, program, PROGRAM_OUTPUT, it)),
            [2, -1]
        );
        assert_eq!(index(rig, program, UNIFORM, "absent"), INVALID_INDEX);
        rig.expect_error(NO_ERROR);
        of(UNIFORM, "gain", &[BUFFER_BINDING]);
        rig.expect_error(INVALID_OPERATION);
        index(rig, program, TEXTURE_2D, "gain");
        rig.expect_error(INVALID_ENUM);
    });
}
