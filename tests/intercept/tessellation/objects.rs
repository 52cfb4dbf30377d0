//! What an app is told of tessellation's state and of its programs, and GL's errors.

use super::{Context, POLYFILLED, default_levels};
use crate::rig::{GREEN, Rig, SIDE, call};
use glow::*;

const VERTEX: &str =
    "in vec2 corner; uniform Near { vec2 shift; }; out vec2 given; void main() { given = corner + shift; }";
const CONTROL: &str =
    "layout(vertices = 2) out; in vec2 given[]; patch out vec2 start; uniform Levels { float more; };
    void main() {
        start = given[0];
        for (int i = 0; i < 4; i++) gl_TessLevelOuter[i] = gl_TessLevelInner[i / 2] = 2.0 + more;
    }";
// Its output has the name of an attribute.
const EVALUATION: &str =
    "layout(quads, fractional_odd_spacing, cw) in; patch in vec2 start; uniform float size; out vec2 corner;
    void main() { gl_Position = vec4(start + size * gl_TessCoord.xy, 0, 1); corner = vec2(0, 1); }";
const FRAGMENT: &str = "in vec2 corner; out vec4 colour; void main() { colour = corner.xyxy; }";

fn program(rig: &Rig, context: Context) -> Program {
    rig.link_and_use(context.unlinked(rig, [VERTEX, CONTROL, EVALUATION, "", FRAGMENT]))
}

fn contexts() -> impl Iterator<Item = (Context, Rig)> {
    [Context::Native].into_iter().chain(POLYFILLED).map(|context| (context, context.open()))
}

#[test]
fn a_program_has_the_layouts_and_the_interface_of_every_stage() {
    for (context, rig) in contexts() {
        let program = program(&rig, context);
        unsafe {
            let names = [
                TESS_CONTROL_OUTPUT_VERTICES,
                TESS_GEN_MODE,
                TESS_GEN_SPACING,
                TESS_GEN_VERTEX_ORDER,
                TESS_GEN_POINT_MODE,
            ];
            let layout = names.map(|name| rig.get_program_parameter_i32(program, name) as u32);
            assert_eq!(layout, [2, QUADS, FRACTIONAL_ODD, CW, 0], "{context:?}");
            assert_eq!(
                (rig.get_active_uniforms(program), rig.get_active_attributes(program)),
                (3, 1),
                "{context:?}"
            );
            let zeros = rig.buffer(UNIFORM_BUFFER, &[0.0_f32; 4]);
            rig.bind_buffer_base(UNIFORM_BUFFER, 0, Some(zeros));
            for (block, expected) in [("Near", [1, 0, 0]), ("Levels", [0, 1, 0])] {
                let index = rig.get_uniform_block_index(program, block).unwrap();
                let stages = [
                    UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER,
                    UNIFORM_BLOCK_REFERENCED_BY_TESS_CONTROL_SHADER,
                    UNIFORM_BLOCK_REFERENCED_BY_TESS_EVALUATION_SHADER,
                ];
                // OpenGL ES asks about the later stages only through the program's interfaces.
                let asked = if context == Context::Es { 1 } else { 3 };
                let own = Vec::from_iter(
                    stages[..asked]
                        .iter()
                        .map(|name| rig.get_active_uniform_block_parameter_i32(program, index, *name)),
                );
                assert_eq!(own, expected[..asked], "{context:?}, {block}");
            }
            rig.uniform_1_f32(rig.get_uniform_location(program, "size").as_ref(), 2.0);
            rig.attribute(rig.get_attrib_location(program, "corner").unwrap(), 2, &[-1.0; 6]);
            rig.draw_arrays(TRIANGLES, 0, 3);
            rig.expect_error(INVALID_OPERATION);
            rig.draw_arrays(PATCHES, 0, 3);
            assert_eq!([0, SIDE - 1].map(|x| rig.pixel(x)), [GREEN; 2], "{context:?}");

            let plain = ["void main() { gl_Position = vec4(0); }", "", "", "", "void main() {}"];
            let plain = rig.link_and_use(context.unlinked(&rig, plain));
            rig.draw_arrays(PATCHES, 0, 3);
            rig.expect_error(INVALID_OPERATION);
            rig.get_program_parameter_i32(plain, TESS_GEN_MODE);
            rig.expect_error(INVALID_OPERATION);
        }
    }
}

#[test]
fn the_parameters_of_patches_are_kept_and_checked() {
    for (context, rig) in contexts() {
        let integer = |name| unsafe { rig.get_parameter_i32(name) };
        assert_eq!(
            [PATCH_VERTICES, MAX_PATCH_VERTICES, MAX_TESS_GEN_LEVEL].map(integer),
            [3, 32, 64],
            "{context:?}"
        );
        let refused = [
            (PATCH_VERTICES, 0, INVALID_VALUE),
            (PATCH_VERTICES, 33, INVALID_VALUE),
            (BLEND, 4, INVALID_ENUM),
        ];
        for (name, value, error) in [(PATCH_VERTICES, 5, NO_ERROR)].into_iter().chain(refused) {
            context.patch_parameter(&rig, name, value);
            rig.expect_error(error);
            assert_eq!(integer(PATCH_VERTICES), 5, "{context:?}");
        }
        if context != Context::Es {
            default_levels(&rig, PATCH_DEFAULT_INNER_LEVEL, &[2.5, 7.0]);
            for (name, expected) in
                [(PATCH_DEFAULT_OUTER_LEVEL, [1.0; 4]), (PATCH_DEFAULT_INNER_LEVEL, [2.5, 7.0, 0.0, 0.0])]
            {
                let mut levels = [0.0_f32; 4];
                unsafe { call!(rig, glGetFloatv(name => u32, levels.as_mut_ptr() => *mut f32)) };
                assert_eq!(levels, expected, "{context:?}");
            }
            default_levels(&rig, PATCH_VERTICES, &[1.0; 4]);
            rig.expect_error(INVALID_ENUM);
        }
    }
}

#[test]
fn the_extension_is_listed_only_where_it_is_asked_for() {
    assert!(!Rig::new("gl3.3", "").lists("GL_ARB_tessellation_shader"));
    assert!(Context::Provided("gl3.3").open().lists("GL_ARB_tessellation_shader"));
}
