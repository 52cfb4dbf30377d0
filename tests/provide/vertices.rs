//! Vertex arrays and current values, in the forms that lesser drivers lack.

use crate::objects::*;
use crate::rig::*;
use crate::scene::*;
use glow::*;

fn attribute(name: u32) -> i32 {
    let mut value = -1;
    gl!(glGetVertexAttribiv(1, name, &mut value));
    value
}

#[test]
fn arrays_may_have_any_form() {
    let words: [u32; 18] = std::array::from_fn(|it| (it as u32 + 1).wrapping_mul(0x9E37_79B9));
    let doubles: [f64; 40] = std::array::from_fn(|it| (it * 7 % 11) as f64 / 10.0);
    draws_alike(1, || {
        triangles();
        shade("abs(v)");
        buffer(ELEMENT_ARRAY_BUFFER, &[5u8, 4, 2, 6, 7, 3]);
        let forms = [
            (BGRA, UNSIGNED_BYTE, 0),
            (BGRA, UNSIGNED_INT_2_10_10_10_REV, 8),
            (4, INT_2_10_10_10_REV, 0),
            (3, DOUBLE, 0),
            (2, DOUBLE, 32),
        ];
        let each = forms.map(|(size, ty, stride)| {
            let source = if ty == DOUBLE { buffer(ARRAY_BUFFER, &doubles) } else { buffer(ARRAY_BUFFER, &words) };
            gl!(glVertexAttribPointer(1, size, ty, 1u8, stride, if ty == DOUBLE { 8usize } else { 0 }));
            clear([0.0; 4]);
            gl!(glDrawArrays(TRIANGLES, 3, 6); glDrawElementsBaseVertex(TRIANGLES, 6, UNSIGNED_BYTE, 0usize, 1));
            let names = [VERTEX_ATTRIB_ARRAY_SIZE, VERTEX_ATTRIB_ARRAY_TYPE, VERTEX_ATTRIB_ARRAY_STRIDE, VERTEX_ATTRIB_ARRAY_BUFFER_BINDING];
            assert_eq!(names.map(|name| attribute(name) as u32), [size, ty, stride, source]);
            picture()
        });
        each.into()
    });
}

#[test]
fn arrays_may_step_by_instance() {
    draws_alike(1, || {
        triangles();
        let vertex = PASS_ON.replace("= p;", "= vec4(p.xy * 0.3 + float(gl_InstanceID - 2) * 0.3, 0, 1);");
        program(&[
            (VERTEX_SHADER, &vertex),
            (FRAGMENT_SHADER, "in vec4 v; out vec4 o; void main() { o = v; }"),
        ]);
        clear([0.0; 4]);
        gl!(glVertexAttribDivisor(1, 2); glDrawArraysInstanced(TRIANGLES, 0, 3, 5));
        assert_eq!([VERTEX_ATTRIB_ARRAY_DIVISOR, VERTEX_ATTRIB_ARRAY_ENABLED].map(attribute), [2, 1]);
        vec![picture()]
    });
}

#[test]
fn current_values_may_have_any_form() {
    let calls: [&dyn Fn(); 7] = [
        &|| gl!(glVertexAttrib1s(1, -3i16)),
        &|| gl!(glVertexAttrib3dv(1, &[0.5f64, 1.5, 2.5])),
        &|| gl!(glVertexAttrib4ubv(1, &[1u8, 2, 3, 200])),
        &|| gl!(glVertexAttrib4Nub(1, 0u8, 51u8, 102u8, 255u8)),
        &|| gl!(glVertexAttrib4Nsv(1, &[i16::MIN, i16::MAX, 16384, -16384])),
        &|| gl!(glVertexAttribP3ui(1, INT_2_10_10_10_REV, 0u8, 0x7FF0_0805u32)),
        &|| gl!(glVertexAttribP4uiv(1, UNSIGNED_INT_2_10_10_10_REV, 1u8, &0x7FF0_0805u32)),
    ];
    let (floats, integers) = agrees(|| {
        let floats = calls.map(|call| {
            let mut value = [0f64; 4];
            call();
            gl!(glGetVertexAttribdv(1, CURRENT_VERTEX_ATTRIB, &mut value));
            value.map(|it| (it * 1000.0).round() as i32)
        });
        let mut integers = [0; 4];
        gl!(glVertexAttribI4bv(1, &[-1i8, 2, -3, 4]); glGetVertexAttribIiv(1, CURRENT_VERTEX_ATTRIB, &mut integers));
        (floats, integers)
    });
    assert_eq!(
        (floats[0], floats[5], integers),
        ([-3000, 0, 0, 1000], [5000, 2000, -1000, 1000], [-1, 2, -3, 4])
    );
}

#[test]
fn attributes_may_be_arrays_and_may_share_a_location() {
    let (locations, sizes, _) = agrees(|| {
        triangles();
        let vertex = "layout(location = 0) in vec4 p[2]; layout(location = 2) in vec2 one; layout(location = 2) in vec3 other;
            uniform bool picks; out vec4 v; void main() { gl_Position = p[0]; v = p[1] + (picks ? one.y : other.z); }";
        let name = program(&[
            (VERTEX_SHADER, vertex),
            (FRAGMENT_SHADER, "in vec4 v; out vec4 o; void main() { o = v; }"),
        ]);
        let size = |index: i32| {
            let (mut size, mut ty, mut text) = (0, 0, [0u8; 32]);
            gl!(glGetActiveAttrib(name, index, 32, 0usize, &mut size, &mut ty, &mut text));
            size
        };
        clear([0.0; 4]);
        gl!(glVertexAttrib3f(2, 0f32, 0.25f32, 0.5f32));
        draw(TRIANGLES);
        let locations =
            ["p", "one", "other"].map(|it| gl!(glGetAttribLocation(name, text(it).as_ptr()) -> i32));
        (locations, (0..program_integer(name, ACTIVE_ATTRIBUTES)).map(size).max(), picture())
    });
    assert_eq!((locations, sizes), ([0, 2, 2], Some(2)));
}

#[test]
fn a_program_needs_no_fragment_shader() {
    draws_alike(0, || {
        triangles();
        clear([0.0; 4]);
        program(&[(VERTEX_SHADER, PASS_ON)]);
        gl!(glEnable(DEPTH_TEST); glColorMask(0u8, 0u8, 0u8, 0u8); glDrawArrays(TRIANGLES, 0, 3); glColorMask(1u8, 1u8, 1u8, 1u8));
        shade("f");
        gl!(glDrawArrays(TRIANGLES, 3, 6));
        vec![picture()]
    });
}
