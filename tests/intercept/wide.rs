//! Doubles and 64-bit integers. Each test tells what an app sees, which must be the same with the driver's own.

use crate::rig::*;
use glow::{HasContext, INVALID_ENUM, INVALID_OPERATION, INVALID_VALUE};
use std::fmt::Debug;

const START: &str = "#version 330
    #extension GL_ARB_gpu_shader_fp64 : require
    #extension GL_ARB_gpu_shader_int64 : require
    #extension GL_ARB_vertex_attrib_64bit : require
";

/// Gives what `app` sees natively, once it has seen the same through the polyfill.
fn as_native<T: PartialEq + Debug>(polyfilled: &[(&str, &str)], app: impl Fn(&Rig) -> T) -> T {
    let native = app(&Rig::new("gl4.5", ""));
    for (context, without) in polyfilled {
        let rig = Rig::new(context, without);
        assert!(rig.lists("GL_ARB_gpu_shader_fp64") && rig.lists("GL_ARB_vertex_attrib_64bit"));
        // It asks for OpenGL 4.0.
        assert_eq!(rig.lists("GL_ARB_gpu_shader_int64"), *context == "gl4.5");
        assert_eq!(app(&rig), native, "on {context} without {without}");
        assert!(rig.log().contains("word-pairs"));
    }
    native
}

const BOTH: &[(&str, &str)] = &[("gl3.3-bare", ""), ("gl4.5", "doubles int64")];

fn program(rig: &Rig, declarations: &str, test: &str) -> glow::Program {
    let fragment = format!("{START}{declarations} out vec4 o; void main() {{ o = vec4(0, {test}, 0, 1); }}");
    rig.program(&COVER.replace("300 es", "330"), &fragment)
}

#[test]
fn uniforms_are_set_listed_and_read_in_their_own_types() {
    let (pixel, errors, _, read) = as_native(BOTH, |rig| unsafe {
        let declarations =
            "uniform dvec3 v[3]; uniform dmat2x3 m; uniform i64vec2 n; uniform double d; uniform float f;";
        let test =
            "v[2] == dvec3(4, 5, 0.1lf) && m[0] == dvec3(1, 3, 5) && n.y == -5000000000l && d * f == 1.25";
        let program = program(rig, declarations, test);
        let at = |name| rig.get_uniform_location(program, name).map_or(-1, |it| it.0 as i32);
        let values = [1.0, 2.0, 3.0, 4.0, 5.0, 0.1, 7.0, 8.0, 9.0];
        call!(rig, glUniform3dv(at("v[1]") => i32, 3 => i32, &values => &[f64; 9]));
        call!(rig, glUniformMatrix2x3dv(at("m") => i32, 1 => i32, 1 => u8, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0] => &[f64; 6]));
        call!(rig, glUniform2i64ARB(at("n") => i32, 1 => i64, -5_000_000_000 => i64));
        call!(rig, glUniform1d(at("d") => i32, 2.5 => f64));
        call!(rig, glUniform1f(at("f") => i32, 0.5 => f32));
        call!(rig, glUniform1d(-1 => i32, 0.0 => f64));
        let pixel = rig.cover();
        let mistakes: [&dyn Fn(); 6] = [
            &|| call!(rig, glUniform2ui(at("d") => i32, 0 => u32, 0 => u32)),
            &|| call!(rig, glUniform1f(at("d") => i32, 0.0 => f32)),
            &|| call!(rig, glUniform1d(at("f") => i32, 0.0 => f64)),
            &|| call!(rig, glUniform2d(at("n") => i32, 0.0 => f64, 0.0 => f64)),
            &|| call!(rig, glUniform1dv(at("d") => i32, 2 => i32, &values => &[f64; 9])),
            &|| call!(rig, glUniform3dv(at("v") => i32, -1 => i32, &values => &[f64; 9])),
        ];
        let errors = mistakes.map(|mistake| (mistake(), rig.get_error()).1);
        let active =
            (0..rig.get_active_uniforms(program)).map(|it| rig.get_active_uniform(program, it).unwrap());
        let mut listed = Vec::from_iter(active.map(|it| (it.name, it.utype, it.size)));
        listed.sort();
        let (name, mut doubles, mut floats, mut integers) =
            (program.0.get(), [[0.0; 6]; 3], [0.0; 3], [0; 2]);
        for (uniform, to) in ["v[2]", "m", "f"].into_iter().zip(&mut doubles) {
            call!(rig, glGetUniformdv(name => u32, at(uniform) => i32, to => &mut [f64; 6]));
        }
        call!(rig, glGetUniformfv(name => u32, at("v[1]") => i32, &mut floats => &mut [f32; 3]));
        call!(rig, glGetUniformi64vARB(name => u32, at("n") => i32, &mut integers => &mut [i64; 2]));
        assert_eq!([at("v[3]"), at("m[1]"), rig.get_error() as i32], [-1, -1, 0]);
        (pixel, errors, (listed, doubles, floats), integers)
    });
    assert_eq!((pixel, read), (GREEN, [1, -5_000_000_000]));
    assert_eq!(errors[..], [[INVALID_OPERATION; 5].as_slice(), &[INVALID_VALUE]].concat());
}

#[test]
fn a_block_lists_its_members_with_their_layout() {
    let members = as_native(BOTH, |rig| unsafe {
        let declarations = "layout(std140) uniform Plain { vec4 plain; };
            layout(std140) uniform Wide { float f; dvec3 v[2]; layout(row_major) dmat3x2 m; } wide;";
        let program = program(rig, declarations, "plain.x + wide.f + wide.v[1].x + wide.m[0].x");
        let block = rig.get_uniform_block_index(program, "Wide").unwrap();
        rig.uniform_block_binding(program, block, 3);
        let of_block = [
            glow::UNIFORM_BLOCK_BINDING,
            glow::UNIFORM_BLOCK_DATA_SIZE,
            glow::UNIFORM_BLOCK_ACTIVE_UNIFORMS,
            glow::UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER,
            glow::UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER,
        ]
        .map(|name| rig.get_active_uniform_block_parameter_i32(program, block, name));
        let indices = rig.get_uniform_indices(program, &["Wide.f", "Wide.v", "Wide.m", "plain"]);
        let (indices, mut own) = (Vec::from_iter(indices.into_iter().flatten()), [0; 3]);
        rig.get_active_uniform_block_parameter_i32_slice(
            program,
            block,
            glow::UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES,
            &mut own,
        );
        assert!(own.iter().all(|it| indices[..3].contains(&(*it as u32))));
        assert_eq!(
            rig.get_active_uniforms_parameter(program, &indices[..1], glow::UNIFORM_BLOCK_INDEX),
            [block as i32]
        );
        let layouts = [
            glow::UNIFORM_TYPE,
            glow::UNIFORM_SIZE,
            glow::UNIFORM_OFFSET,
            glow::UNIFORM_ARRAY_STRIDE,
            glow::UNIFORM_MATRIX_STRIDE,
            glow::UNIFORM_IS_ROW_MAJOR,
        ]
        .map(|name| rig.get_active_uniforms_parameter(program, &indices, name));
        rig.expect_error(glow::NO_ERROR);
        (of_block, layouts, rig.get_active_uniforms(program))
    });
    assert_eq!((members.0, &members.1[2][..], members.2), ([3, 160, 3, 0, 1], &[0, 32, 96, 0][..], 4));
}

#[test]
fn a_storage_block_does_too() {
    let layouts = as_native(&BOTH[1..], |rig| unsafe {
        let fragment = "#version 430\nlayout(std430, binding = 1) buffer Plain { float plain; };
            layout(std430, binding = 2) buffer Wide { int n; dvec3 v[]; }; void main() { v[n].x = plain; }";
        let program = rig.program(&COVER.replace("300 es", "430"), fragment);
        let ask = |list, name: &std::ffi::CStr, properties: &[u32; 3]| {
            let index = call!(rig, glGetProgramResourceIndex(program.0.get() => u32, list => u32, name.as_ptr() => *const std::ffi::c_char) -> u32);
            let mut values = [0; 3];
            call!(rig, glGetProgramResourceiv(
                program.0.get() => u32, list => u32, index => u32, 3 => i32, properties => &[u32; 3],
                3 => i32, &mut 0 => &mut i32, &mut values => &mut [i32; 3]
            ));
            values
        };
        let of_blocks = [glow::BUFFER_BINDING, glow::BUFFER_DATA_SIZE, glow::NUM_ACTIVE_VARIABLES];
        let of_members = [glow::TYPE, glow::OFFSET, glow::ARRAY_STRIDE];
        let blocks = [c"Wide", c"Plain"].map(|name| ask(glow::SHADER_STORAGE_BLOCK, name, &of_blocks));
        (blocks, [c"v", c"plain"].map(|name| ask(glow::BUFFER_VARIABLE, name, &of_members)), rig.get_error())
    });
    assert_eq!(layouts.1[0], [glow::DOUBLE_VEC3 as i32, 32, 32]);
}

#[test]
fn attributes_come_from_arrays_and_current_values_and_leave_the_others_alone() {
    let seen = as_native(BOTH, |rig| unsafe {
        let vertex = format!(
            "{START}in dvec4 a; flat out dvec3 passed[2];
            void main() {{ passed[1] = a.zwz; gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }}"
        );
        let fragment = format!(
            "{START}flat in dvec3 passed[2]; out vec4 o; void main() {{ o = vec4(equal(passed[1].xy, dvec2(0.1lf)), 0, 1); }}"
        );
        let program = rig.unlinked(&vertex, &fragment);
        rig.bind_attrib_location(program, 2, "a");
        rig.transform_feedback_varyings(program, &["passed"], glow::INTERLEAVED_ATTRIBS);
        rig.link_and_use(program);
        let captured = rig.get_transform_feedback_varying(program, 0).unwrap();
        let names = Vec::from_iter(
            (0..rig.get_active_attributes(program))
                .map(|it| rig.get_active_attribute(program, it).unwrap().name),
        );
        assert!(names.iter().all(|it| ["a", "gl_VertexID"].contains(&&**it)), "{names:?}");
        let last = rig.get_parameter_i32(glow::MAX_VERTEX_ATTRIBS) as u32 - 1;
        rig.attribute(last, 3, &[0.0; 9]);
        rig.vertex_attrib_4_f32(last, 1.0, 2.0, 3.0, 4.0);
        let state = |index| {
            [
                glow::VERTEX_ATTRIB_ARRAY_ENABLED,
                glow::VERTEX_ATTRIB_ARRAY_SIZE,
                glow::VERTEX_ATTRIB_ARRAY_TYPE,
                glow::VERTEX_ATTRIB_ARRAY_STRIDE,
                glow::VERTEX_ATTRIB_ARRAY_LONG,
                glow::CURRENT_VERTEX_ATTRIB,
            ]
            .map(|name| {
                let mut values = [0.0; 4];
                if index == last || name != glow::CURRENT_VERTEX_ATTRIB {
                    rig.get_vertex_attrib_parameter_f32_slice(index, name, &mut values);
                }
                values
            })
        };
        call!(rig, glVertexAttribL4d(2 => u32, 1.0 => f64, 2.0 => f64, 0.1 => f64, 4.0 => f64));
        let (from_value, mut current) = (rig.cover(), [0.0; 4]);
        call!(rig, glGetVertexAttribLdv(2 => u32, glow::CURRENT_VERTEX_ATTRIB => u32, &mut current => &mut [f64; 4]));
        rig.buffer(glow::ARRAY_BUFFER, &[[1.0, 2.0, 3.0, 0.1_f64]; 3]);
        let errors = [(5, glow::DOUBLE), (4, glow::FLOAT), (4, glow::DOUBLE)].map(|(size, ty)| {
            rig.vertex_attrib_pointer_f64(2, size, ty, 0, 0);
            rig.get_error()
        });
        rig.enable_vertex_attrib_array(2);
        let (from_array, states) = (rig.cover(), [state(2), state(last)]);
        rig.vertex_attrib_pointer_i32(2, 1, glow::INT, 0, 0);
        let location = rig.get_attrib_location(program, "a");
        (
            ([from_value, from_array], errors, location),
            current,
            states,
            state(2),
            (captured.tftype, captured.size),
        )
    });
    assert_eq!(seen.0, ([RED, GREEN], [INVALID_VALUE, INVALID_ENUM, 0], Some(2)));
}
