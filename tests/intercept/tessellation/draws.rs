//! Patches under the state and the calls that other polyfills see to.

use super::Context;
use crate::rig::{BLACK, GREEN, Rig, SIDE, call};
use glow::*;

const CONTEXTS: [Context; 3] =
    [Context::Provided("gles3.2"), Context::Provided("gl3.3"), Context::Provided("gles3.0")];

/// Each patch is a quad that is far taller than the target, between the columns of its first and last vertices.
fn columns(rig: &Rig, context: Context) {
    let vertex =
        "layout(location = 0) in float column; void main() { gl_Position = vec4(column / 2.0 - 1.0); }";
    let evaluation = "layout(quads) in; void main() {
        float x = mix(gl_in[0].gl_Position.x, gl_in[gl_PatchVerticesIn - 1].gl_Position.x, gl_TessCoord.x);
        gl_Position = vec4(x, 200.0 * gl_TessCoord.y - 1.5, 0, 1);
    }";
    rig.link_and_use(
        context
            .unlinked(rig, [vertex, "", evaluation, "", "out vec4 c; void main() { c = vec4(0, 1, 0, 1); }"]),
    );
    context.patch_parameter(rig, PATCH_VERTICES, 2);
}

fn row(rig: &Rig) -> [[u8; 4]; SIDE as usize] {
    [0, 1, 2, 3].map(|x| rig.pixel(x))
}

#[test]
fn a_wireframe_has_the_edges_of_the_generated_triangles() {
    for context in [Context::Native].into_iter().chain(CONTEXTS) {
        let rig = context.open();
        columns(&rig, context);
        rig.attribute(0, 1, &[0.5, 3.5]);
        unsafe {
            rig.polygon_mode(FRONT_AND_BACK, LINE);
            rig.draw_arrays(PATCHES, 0, 2);
        }
        assert_eq!(row(&rig), [GREEN, BLACK, BLACK, GREEN], "{context:?}");
    }
}

#[test]
fn a_restart_drops_an_unfinished_patch_and_so_does_the_end_of_a_command() {
    for context in CONTEXTS {
        let rig = context.open();
        columns(&rig, context);
        rig.attribute(0, 1, &[0.0, 1.0, 2.0, 3.0, 4.0]);
        rig.buffer(ELEMENT_ARRAY_BUFFER, &[0_u8, 1, 1, 7, 2, 3, 4]);
        unsafe {
            rig.enable(PRIMITIVE_RESTART);
            call!(rig, glPrimitiveRestartIndex(7 => u32));
            rig.draw_elements(PATCHES, 7, UNSIGNED_BYTE, 0);
            assert_eq!(row(&rig), [GREEN, BLACK, GREEN, BLACK], "{context:?}");
            rig.fill([0.0; 4]);
            call!(rig, glMultiDrawArrays(PATCHES => u32, [1, 3].as_ptr() => *const i32, [3, 2].as_ptr() => *const i32, 2 => i32));
            assert_eq!(row(&rig), [BLACK, GREEN, BLACK, GREEN], "{context:?}");
        }
    }
}
