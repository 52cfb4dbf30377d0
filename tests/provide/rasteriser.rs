//! Depth clamping, points, polygon modes, the provoking vertex and primitive restart.

use crate::objects::*;
use crate::rig::*;
use crate::scene::*;
use glow::*;

/// The picture of `draw` on a cleared window.
fn afresh(draw: impl FnOnce()) -> Picture {
    clear([0.0; 4]);
    draw();
    picture()
}

#[test]
fn depth_is_clamped_and_not_clipped() {
    draws_alike(1, || {
        triangles();
        gl!(glEnable(DEPTH_CLAMP); glEnable(DEPTH_TEST); glDepthFunc(LEQUAL); glDepthRange(0.2f64, 0.9f64));
        let vertex = PASS_ON.replace("= p;", "= vec4(p.xy, p.z * 4.0, 1.0) * (1.0 + c.r);");
        let each = ["", "gl_FragDepth = v.r * 3.0 - 1.0;"].map(|depth| {
            let fragment = format!("in vec4 v; flat in vec4 f; out vec4 o; void main() {{ o = f; {depth} }}");
            program(&[(VERTEX_SHADER, &vertex), (FRAGMENT_SHADER, &fragment)]);
            afresh(|| draw(TRIANGLES))
        });
        gl!(glDisable(DEPTH_CLAMP));
        [&each[..], &[afresh(|| draw(TRIANGLES))]].concat()
    });
}

#[test]
fn points_take_their_size_and_origin_from_the_state() {
    draws_alike(1, || {
        triangles();
        let vertex = PASS_ON.replace("v = c;", "gl_PointSize = 3.0;");
        program(&[
            (VERTEX_SHADER, &vertex),
            (FRAGMENT_SHADER, "out vec4 o; void main() { o = vec4(gl_PointCoord, 1, 1); }"),
        ]);
        let changes: [&dyn Fn(); 4] = [
            &|| (),
            &|| gl!(glPointSize(6f32)),
            &|| gl!(glPointParameteri(POINT_SPRITE_COORD_ORIGIN, LOWER_LEFT)),
            &|| gl!(glEnable(PROGRAM_POINT_SIZE)),
        ];
        changes.map(|change| afresh(|| (change(), draw(POINTS)).1)).into()
    });
}

#[test]
fn an_outline_keeps_what_belongs_to_its_triangle() {
    draws_alike(1, || {
        triangles();
        shade("vec4(v.r, f.g, gl_FrontFacing, 1)");
        let changes: [&dyn Fn(); 5] = [
            &|| gl!(glPolygonMode(FRONT_AND_BACK, LINE)),
            // A smooth value at a corner would show the order of the edges, which GL leaves open.
            &|| {
                (
                    shade("vec4(f.rg, gl_FrontFacing, 1)"),
                    gl!(glFrontFace(CW); glProvokingVertex(FIRST_VERTEX_CONVENTION)),
                )
                    .1
            },
            &|| gl!(glEnable(CULL_FACE); glProvokingVertex(LAST_VERTEX_CONVENTION)),
            &|| gl!(glPolygonMode(FRONT_AND_BACK, POINT); glPointSize(3f32); glCullFace(FRONT)),
            &|| gl!(glPolygonMode(FRONT_AND_BACK, FILL)),
        ];
        let pictures = changes.map(|change| {
            change();
            [TRIANGLES, TRIANGLE_STRIP].map(|mode| afresh(|| draw(mode)))
        });
        pictures.concat()
    });
}

/// llvmpipe is no judge of this, as its outlines come out the same for any offset.
#[test]
fn an_outline_is_offset_from_its_filled_triangle() {
    let [_, [filled, over, in_front, behind]] = on("gles3.0-bare", || {
        triangles();
        gl!(glEnable(POLYGON_OFFSET_LINE); glEnable(DEPTH_TEST));
        [(NEVER, 0f32), (ALWAYS, 0.0), (LESS, -2.0), (LESS, 2.0)].map(|(function, factor)| {
            afresh(|| {
                for (colour, mode, function) in [("vec4(0, 0, 1, 1)", FILL, LESS), ("vec4(1)", LINE, function)] {
                    shade(colour);
                    gl!(glDepthFunc(function); glPolygonOffset(factor, factor); glPolygonMode(FRONT_AND_BACK, mode));
                    gl!(glDrawArrays(TRIANGLES, 0, 3));
                }
            })
        })
    });
    let hides_any =
        |picture: &Picture| filled.iter().zip(picture).any(|(filled, it)| filled[3] != 0 && filled != it);
    assert!(in_front == over && hides_any(&over) && !hides_any(&behind));
}

#[test]
fn a_geometry_shaders_triangles_are_outlined() {
    draws_alike(1, || {
        triangles();
        let geometry =
            "layout(points) in; layout(triangle_strip, max_vertices = 4) out; in vec4 v[]; flat out vec4 g;
            void main() {
                for (int i = 0; i < 3 + gl_PrimitiveIDIn % 2; i++) {
                    g = v[0] * float(i) / 3.0;
                    gl_Position = gl_in[0].gl_Position + vec4(i & 1, i >> 1, 0, 0) * 0.27;
                    EmitVertex();
                }
            }";
        let fragment = "flat in vec4 g; out vec4 o; void main() { o = g; }";
        program(&[(VERTEX_SHADER, PASS_ON), (GEOMETRY_SHADER, geometry), (FRAGMENT_SHADER, fragment)]);
        gl!(glPolygonMode(FRONT_AND_BACK, LINE));
        vec![afresh(|| draw(POINTS))]
    });
}

#[test]
fn the_first_vertex_can_provoke() {
    draws_alike(0, || {
        triangles();
        shade("f");
        gl!(glProvokingVertex(FIRST_VERTEX_CONVENTION));
        [TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN].map(|mode| afresh(|| draw(mode))).into()
    });
}

#[test]
fn a_lines_first_vertex_provokes_where_feedback_has_objects() {
    let app = || {
        triangles();
        shade("f");
        gl!(glProvokingVertex(FIRST_VERTEX_CONVENTION));
        [LINES, LINE_STRIP, LINE_LOOP].map(|mode| {
            clear([0.0; 4]);
            draw(mode);
            (error(), picture())
        })
    };
    let [native, provided] = on("gles3.0-bare", app);
    assert!(native == provided && native.iter().all(|it| it.0 == NO_ERROR));
    assert!(on("gl3.1", app)[1].iter().all(|it| it.0 == INVALID_OPERATION));
}

#[test]
fn any_index_restarts() {
    draws_alike(0, || {
        triangles();
        shade("f");
        buffer(ELEMENT_ARRAY_BUFFER, &[0u8, 1, 2, 4, 3, 5, 6, 7, 4, 8, 0, 3]);
        gl!(glEnable(PRIMITIVE_RESTART));
        let mut each = Vec::from([4, 0, 255, 260].map(|index| {
            gl!(glPrimitiveRestartIndex(index));
            afresh(|| gl!(glDrawElements(TRIANGLE_STRIP, 12, UNSIGNED_BYTE, 0usize)))
        }));
        let apps = buffer(ELEMENT_ARRAY_BUFFER, &[0u16, 1, 2, 0xFFFF, 3, 4, 5, 2, 6, 7]);
        gl!(glPrimitiveRestartIndex(0xFFFF));
        each.push(afresh(|| gl!(glDrawElementsBaseVertex(LINE_LOOP, 10, UNSIGNED_SHORT, 0usize, 1))));
        gl!(glPrimitiveRestartIndex(2));
        each.push(afresh(|| gl!(glMultiDrawElements(LINE_STRIP, &[3, 6], UNSIGNED_SHORT, &[0usize, 8], 2))));
        assert_eq!(integers(ELEMENT_ARRAY_BUFFER_BINDING)[0] as u32, apps);
        each
    });
}
