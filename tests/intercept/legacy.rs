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

fn compile_list(rig: &Rig, list: u32, calls: impl FnOnce()) {
    unsafe { call!(rig, glNewList(list => u32, 0x1300 => u32)) };
    calls();
    unsafe { call!(rig, glEndList()) };
}

#[test]
fn a_list_may_set_or_push_blend_factors() {
    let rig = Rig::new("gl3.0-bare", "");
    unsafe {
        compile_list(&rig, 1, || rig.blend_func(glow::ONE, glow::ONE));
        compile_list(&rig, 2, || call!(rig, glPushAttrib(glow::COLOR_BUFFER_BIT => u32)));
        rig.program(COVER, DUAL);
        rig.enable(glow::BLEND);
        rig.blend_func(glow::ONE, glow::ONE_MINUS_SRC1_COLOR);
        [2, 1].into_iter().for_each(|list| call!(rig, glCallList(list => u32)));
        rig.fill([0.0, 0.8, 0.0, 1.0]);
        assert_eq!(rig.cover(), [255, 204, 0, 255]);
        call!(rig, glPopAttrib());
    }
    assert_eq!(rig.cover(), [255, 102, 0, 255]);
}

#[test]
fn polyfills_go_on_after_a_list_that_ends_a_primitive() {
    let rig = Rig::new("gl3.0", "draw-parameters");
    rig.program(DRAW_ID[0], DRAW_ID[1]);
    unsafe {
        compile_list(&rig, 1, || call!(rig, glEnd()));
        call!(rig, glBegin(glow::TRIANGLES => u32));
        call!(rig, glCallList(1 => u32));
    }
    assert_eq!(rig.cover_twice(), GREEN);
}

#[test]
fn a_program_that_is_linked_while_a_list_is_open_is_set_up() {
    let rig = Rig::new("gl3.0-bare", "");
    let program = rig.unlinked(COVER, crate::draws::FETCH);
    compile_list(&rig, 1, || unsafe {
        rig.link_program(program);
        assert!(rig.get_program_link_status(program));
    });
    unsafe { rig.use_program(Some(program)) };
    rig.fill([1.0, 0.0, 0.0, 1.0]);
    assert_eq!(rig.cover(), [255, 51, 0, 255]);
}

#[test]
fn an_assembly_program_gets_its_first_instance() {
    let extensions = ["GL_ARB_instanced_arrays", "GL_ARB_draw_instanced"];
    let device = extensions
        .into_iter()
        .fold(glfit::Caps::named("gl3.0".parse().unwrap()), glfit::Caps::with_extension);
    let rig = Rig::with("gl3.0", Settings::default().with(|it| it.device = Some(device)));
    let text = "!!ARBvp1.0\nMOV result.position, vertex.position; MOV result.color, vertex.attrib[6]; END";
    let (target, ascii) = (0x8620, 0x8875);
    rig.attribute(0, 2, &[-1.0, -1.0, 3.0, -1.0, -1.0, 3.0]);
    rig.attribute(6, 3, &[1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
    unsafe {
        call!(rig, glProgramStringARB(target => u32, ascii => u32, text.len() as i32 => i32, text.as_ptr() => *const u8));
        rig.enable(target);
        rig.vertex_attrib_divisor(6, 1);
        call!(rig, glDrawArraysInstancedBaseInstance(glow::TRIANGLES => u32, 0 => i32, 3 => i32, 1 => i32, 1 => u32));
    }
    assert_eq!(rig.pixel(1), GREEN);
}
