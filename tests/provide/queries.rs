//! Occlusion and timer queries, and conditional rendering.

use crate::objects::*;
use crate::rig::*;
use crate::scene::*;
use glow::*;

/// A query of `target` around `work`, and its result.
fn measure(target: u32, work: impl FnOnce()) -> (u32, u64) {
    let (query, mut result, mut current) = (generate("glGenQueries"), u64::MAX, 0);
    gl!(glBeginQuery(target, query); glGetQueryiv(target, CURRENT_QUERY, &mut current));
    work();
    gl!(glEndQuery(target); glGetQueryObjectui64v(query, QUERY_RESULT, &mut result));
    assert_eq!(current, query);
    (query, result)
}

#[test]
fn samples_are_counted_through_the_depth_and_stencil_tests() {
    for is_window in [true, false] {
        let counts = agrees(|| {
            if is_window {
                clear([0.0; 4])
            } else {
                _ = framebuffer(&[RGBA8, RGBA8], 0)
            }
            shade("v; if (v.r > 0.8) discard");
            triangles();
            let count = || measure(SAMPLES_PASSED, || draw(TRIANGLES)).1;
            let overdrawn = measure(SAMPLES_PASSED, || [TRIANGLES, LINE_LOOP].into_iter().for_each(draw)).1;
            gl!(glEnable(DEPTH_TEST); glEnable(BLEND); glBlendFunc(SRC_ALPHA, ONE); glColorMask(0u8, 1u8, 1u8, 1u8));
            let (first, hidden) = (count(), count());
            gl!(glDepthFunc(LEQUAL); glEnable(SCISSOR_TEST); glScissor(3, 5, 17, 13));
            [overdrawn, first, count(), hidden]
        });
        assert!(counts.is_sorted_by(|a, b| a > b) && counts[3] == 0, "{counts:?}");
    }
}

#[test]
fn counting_leaves_the_picture_and_the_state_alone() {
    draws_alike(0, || {
        shade("v");
        triangles();
        gl!(glEnable(DEPTH_TEST); glEnable(BLEND); glBlendFunc(SRC_ALPHA, ONE); glColorMask(0u8, 1u8, 1u8, 1u8));
        clear([0.0; 4]);
        measure(SAMPLES_PASSED, || draw(TRIANGLES));
        draw(TRIANGLE_STRIP);
        vec![picture()]
    });
}

#[test]
fn rendering_follows_its_condition() {
    let drawn = agrees(|| {
        shade("vec4(1)");
        triangles();
        let queries = [ANY_SAMPLES_PASSED, SAMPLES_PASSED]
            .map(|it| [measure(it, || ()), measure(it, || draw(TRIANGLES))]);
        assert_eq!(queries[0].map(|it| it.1), [0, 1]);
        queries.map(|pair| {
            pair.map(|(query, _)| {
                clear([0.0; 4]);
                gl!(glBeginConditionalRender(query, QUERY_WAIT));
                clear([0.0, 0.0, 1.0, 0.0]);
                draw(TRIANGLES);
                gl!(glEndConditionalRender());
                [[0, 0, 255, 0], [255; 4]].map(|colour| picture().contains(&colour))
            })
        })
    });
    assert_eq!(drawn, [[[false; 2], [true; 2]]; 2]);
}

#[test]
fn time_moves_on() {
    assert!(agrees(|| {
        let stamp = || {
            let (query, mut time) = (generate("glGenQueries"), 0u64);
            gl!(glQueryCounter(query, TIMESTAMP); glGetQueryObjectui64v(query, QUERY_RESULT, &mut time));
            assert_eq!(gl!(glIsQuery(query) -> u8), 1);
            time
        };
        shade("v");
        triangles();
        let (start, (_, elapsed), end, mut now) =
            (stamp(), measure(TIME_ELAPSED, || draw(TRIANGLES)), stamp(), 0u64);
        gl!(glGetInteger64v(TIMESTAMP, &mut now));
        0 < elapsed && start < end && end <= now
    }));
}

#[test]
fn glfits_own_passes_generate_no_primitives() {
    let generated = agrees(|| {
        framebuffer(&[RGBA8, RGBA8], 0);
        shade("v");
        triangles();
        let counted = measure(PRIMITIVES_GENERATED, || _ = measure(SAMPLES_PASSED, || draw(TRIANGLES))).1;
        gl!(glColorMaski(1, 1u8, 0u8, 0u8, 0u8));
        [counted, measure(PRIMITIVES_GENERATED, || draw(TRIANGLES)).1]
    });
    assert_eq!(generated, [3, 3]);
}

#[test]
fn a_count_that_would_be_wrong_is_refused() {
    let errors = on("gles3.0", || {
        framebuffer(&[RGBA8], 4);
        shade("v");
        triangles();
        gl!(glEnable(SAMPLE_ALPHA_TO_COVERAGE); glBeginQuery(SAMPLES_PASSED, generate("glGenQueries")));
        draw(TRIANGLES);
        gl!(glEndQuery(SAMPLES_PASSED));
        error()
    });
    assert_eq!(errors, [NO_ERROR, INVALID_OPERATION]);
}

#[test]
fn an_image_outlives_its_name_in_a_framebuffer_that_is_not_bound() {
    let count = agrees(|| {
        let name = generate("glGenFramebuffers");
        gl!(glBindFramebuffer(FRAMEBUFFER, name));
        let image = attach_renderbuffer(COLOR_ATTACHMENT0, RGBA8, 0);
        gl!(glBindFramebuffer(FRAMEBUFFER, 0); glDeleteRenderbuffers(1, &image); glBindFramebuffer(FRAMEBUFFER, name));
        shade("v");
        triangles();
        measure(SAMPLES_PASSED, || draw(TRIANGLES)).1
    });
    assert!(count > 0);
}
