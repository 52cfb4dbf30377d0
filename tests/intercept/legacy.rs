//! The compatibility profile.

use crate::rig::*;
use glfit::intercept::Settings;
use glow::HasContext;

const FIXED: &str = "#version 120\nvoid main() { gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex; gl_FrontColor = gl_Color; }";

fn immediate_triangle(rig: &Rig) {
    unsafe {
        call!(rig, glBegin(glow::TRIANGLES => u32));
        for [x, y] in [[-1, -1], [3, -1], [-1, 3]] {
            call!(rig, glVertex2i(x => i32, y => i32));
        }
        call!(rig, glEnd());
    }
}

#[test]
fn a_translated_shader_reads_the_fixed_function_state() {
    let rig = Rig::with("gl2.1", Settings::default().with(|it| it.translate_all = true));
    rig.program(FIXED, "#version 120\nvoid main() { gl_FragColor = gl_Color; }");
    assert!(rig.log().contains("is translated"));
    unsafe {
        call!(rig, glColor3f(0.0 => f32, 1.0 => f32, 0.0 => f32));
        call!(rig, glTranslatef(1.0 => f32, 0.0 => f32, 0.0 => f32));
    }
    immediate_triangle(&rig);
    assert_eq!([rig.pixel(1), rig.pixel(2)], [BLACK, GREEN]);
}

#[test]
fn immediate_mode_and_lists_have_a_plain_draws_parameters() {
    let rig = Rig::new("gl3.0", "draw-parameters");
    let vertex = "#version 460 compatibility
        out vec4 c; void main() { gl_Position = gl_Vertex; c = vec4(1 - gl_DrawID, gl_DrawID, 0, 1); }";
    rig.program(vertex, DRAW_ID[1]);
    rig.attribute(0, 2, &[-1.0, -1.0, 3.0, -1.0, -1.0, 3.0]);
    assert_eq!(rig.cover_twice(), GREEN);
    immediate_triangle(&rig);
    assert_eq!(rig.pixel(1), RED);
    unsafe {
        call!(rig, glNewList(1 => u32, 0x1300 => u32));
        rig.draw_arrays(glow::TRIANGLES, 0, 3);
        call!(rig, glEndList());
        assert_eq!(rig.cover_twice(), GREEN);
        call!(rig, glCallList(1 => u32));
    }
    assert_eq!(rig.pixel(1), RED);
}

#[test]
fn immediate_mode_and_lists_that_need_a_polyfill_are_refused() {
    let rig = Rig::new("gl3.0-bare", "");
    unsafe {
        call!(rig, glNewList(1 => u32, 0x1300 => u32));
        immediate_triangle(&rig);
        call!(rig, glEndList());
        let program = rig.program(FIXED, crate::draws::FETCH);
        immediate_triangle(&rig);
        rig.expect_error(glow::INVALID_OPERATION);
        call!(rig, glCallList(1 => u32));
        rig.expect_error(glow::INVALID_OPERATION);
        assert_eq!(rig.pixel(1), BLACK);

        rig.use_program(None);
        call!(rig, glNewList(2 => u32, 0x1300 => u32));
        rig.use_program(Some(program));
        call!(rig, glEndList());
        rig.expect_error(glow::INVALID_OPERATION);
        call!(rig, glCallList(1 => u32));
    }
    assert_eq!(rig.pixel(1), [255; 4]);
    assert_eq!(rig.log().matches("immediate mode").count(), 1);
}

#[test]
fn the_attribute_stack_keeps_dual_source_factors() {
    let rig = Rig::new("gl3.0-bare", "");
    rig.program(COVER, DUAL);
    unsafe {
        rig.enable(glow::BLEND);
        rig.blend_func(glow::ONE, glow::SRC1_COLOR);
        call!(rig, glPushAttrib(glow::COLOR_BUFFER_BIT => u32));
        rig.blend_func(glow::ONE, glow::ZERO);
        assert_eq!(rig.cover(), RED);
        call!(rig, glPopAttrib());
    }
    rig.fill([0.0, 0.8, 1.0, 1.0]);
    assert_eq!(rig.cover(), [255, 102, 0, 255]);
}
