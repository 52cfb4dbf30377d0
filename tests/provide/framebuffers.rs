//! Draw buffers, masks, logical operations, sRGB and blits.

use crate::objects::*;
use crate::rig::*;
use crate::scene::*;
use glow::*;

fn three_outputs() {
    let fragment = "in vec4 v; flat in vec4 f; layout(location = 0) out vec4 o[3];
        void main() { o[0] = v; o[1] = f; o[2] = 1.0 - v; }";
    program(&[(VERTEX_SHADER, PASS_ON), (FRAGMENT_SHADER, fragment)]);
    triangles();
}

#[test]
fn any_draw_buffer_can_be_any_attachment() {
    let [a, b, c, d] = [0, 1, 2, 3].map(|index| COLOR_ATTACHMENT0 + index);
    draws_alike(0, || {
        framebuffer(&[RGBA8; 4], 0);
        three_outputs();
        let name_at = |point| {
            let mut name = 0;
            gl!(glGetFramebufferAttachmentParameteriv(
                FRAMEBUFFER,
                point,
                FRAMEBUFFER_ATTACHMENT_OBJECT_NAME,
                &mut name
            ));
            name
        };
        let (names, mut all): ([i32; 4], _) = ([a, b, c, d].map(name_at), Vec::new());
        for (buffers, mode) in [([c, a, NONE], TRIANGLES), ([d, c, b], LINE_LOOP), ([a, b, c], TRIANGLE_FAN)]
        {
            gl!(glReadBuffer(c); glDrawBuffers(3, &buffers));
            draw(mode);
            assert_eq!(
                [DRAW_BUFFER0, DRAW_BUFFER1, READ_BUFFER].map(|name| integers(name)[0] as u32),
                [buffers[0], buffers[1], c]
            );
            assert_eq!([a, b, c, d].map(name_at), names);
            all.push(picture());
            all.extend(pictures(4));
        }
        gl!(glDrawBuffer(d));
        attach_renderbuffer(d, RGBA8, 0);
        clear([1.0, 0.0, 0.0, 1.0]);
        [all, pictures(4)].concat()
    });
}

#[test]
fn each_draw_buffer_is_masked_and_blended_on_its_own() {
    draws_alike(0, || {
        framebuffer(&[RGBA8; 3], 0);
        three_outputs();
        gl! {
            glEnable(DEPTH_TEST);
            glEnable(STENCIL_TEST);
            glStencilFunc(GREATER, 2, 255);
            glStencilOp(KEEP, KEEP, INCR);
            glBlendFunc(SRC_ALPHA, ONE_MINUS_SRC_ALPHA);
            glEnablei(BLEND, 1);
            glColorMaski(2, 1u8, 0u8, 1u8, 0u8);
        }
        [TRIANGLES, TRIANGLE_STRIP].into_iter().for_each(draw);
        let drawn = pictures(3);
        gl!(glColorMaski(0, 0u8, 0u8, 0u8, 0u8));
        clear([1.0, 0.0, 1.0, 0.0]);
        gl!(glClearBufferfv(COLOR, 2, &[0.2f32; 4]));
        [drawn, pictures(3)].concat()
    });
}

#[test]
fn a_format_without_alpha_has_an_alpha_of_one() {
    let app = || {
        framebuffer(&[RGB16F, RGBA8, RGB16F], 0);
        three_outputs();
        gl!(glEnable(DEPTH_TEST));
        draw(TRIANGLES);
        gl!(glDisable(DEPTH_TEST); glEnablei(BLEND, 2); glBlendFunc(DST_ALPHA, ONE_MINUS_DST_ALPHA));
        [TRIANGLE_STRIP, LINE_LOOP].into_iter().for_each(draw);
        pictures(3)
    };
    let [native, provided] = on("gles3.0", app);
    assert!(native[2].iter().all(|pixel| pixel[3] == 255));
    assert!(
        native
            .concat()
            .into_iter()
            .zip(provided.concat())
            .all(|(a, b)| (0..4).all(|it| a[it].abs_diff(b[it]) <= 1))
    );
}

#[test]
fn every_logical_operation_is_applied() {
    draws_alike(0, || {
        framebuffer(&[RGBA8], 0);
        shade("floor(f * 255.0) / 255.0");
        triangles();
        gl!(glEnable(COLOR_LOGIC_OP); glEnable(BLEND); glBlendFunc(ONE, ONE));
        let each = (CLEAR..=SET).map(|op| {
            clear([0.2, 0.4, 0.6, 0.8]);
            gl!(glLogicOp(op));
            draw(TRIANGLES);
            picture()
        });
        each.collect()
    });
}

#[test]
fn srgb_is_encoded_only_while_it_is_switched_on() {
    // Each of three layers may round another way.
    draws_alike(3, || {
        three_outputs();
        let (mut all, target) = (Vec::new(), framebuffer(&[SRGB8_ALPHA8, RGBA8], 0));
        gl!(glBlendFunc(SRC_ALPHA, ONE_MINUS_CONSTANT_COLOR); glBlendColor(0.5f32, 0.6f32, 0.7f32, 0.8f32));
        for (framebuffer, encodes, blends) in (0..8).map(|it| ([target, 0][it / 4], it & 2 != 0, it & 1 != 0))
        {
            gl!(glBindFramebuffer(FRAMEBUFFER, framebuffer));
            gl!([if encodes { "glEnable" } else { "glDisable" }](FRAMEBUFFER_SRGB));
            gl!([if blends { "glEnable" } else { "glDisable" }](BLEND));
            clear([0.2, 0.4, 0.6, 0.8]);
            draw(TRIANGLES);
            all.extend(if framebuffer == 0 { vec![picture()] } else { pictures(2) });
        }
        all
    });
}

fn blit(from: u32, to: u32, [x, y]: [i32; 2], buffers: u32) {
    gl! {
        glBindFramebuffer(READ_FRAMEBUFFER, from);
        glBindFramebuffer(DRAW_FRAMEBUFFER, to);
        glBlitFramebuffer(2, 3, 16, 18, 2 + x, 3 + y, 16 + x, 18 + y, buffers, NEAREST);
        glBindFramebuffer(FRAMEBUFFER, to);
    }
}

#[test]
fn blits_go_between_any_places_and_numbers_of_samples() {
    draws_alike(1, || {
        shade("v");
        triangles();
        gl!(glEnable(DEPTH_TEST));
        let [many, single, other] = [4, 0, 0].map(|samples| framebuffer(&[RGBA8], samples));
        for (framebuffer, mode) in [(many, TRIANGLES), (single, TRIANGLE_FAN)] {
            gl!(glBindFramebuffer(FRAMEBUFFER, framebuffer));
            draw(mode);
        }
        blit(many, other, [9, 7], COLOR_BUFFER_BIT);
        let resolved = picture();
        blit(other, other, [15, -2], COLOR_BUFFER_BIT);
        let within = picture();
        blit(single, many, [0, 0], COLOR_BUFFER_BIT);
        blit(many, other, [0, 0], COLOR_BUFFER_BIT);
        vec![resolved, within, picture()]
    });
}

#[test]
fn a_blit_converts_srgb_only_while_it_is_switched_on() {
    draws_alike(1, || {
        shade("v");
        triangles();
        gl!(glEnable(FRAMEBUFFER_SRGB));
        let [encoded, linear] =
            [SRGB8_ALPHA8, RGBA8].map(|format| (framebuffer(&[format], 0), draw(TRIANGLES)).0);
        let targets = [framebuffer(&[SRGB8_ALPHA8], 0), framebuffer(&[RGBA8], 0), 0];
        clear([0.0; 4]);
        let mut all = Vec::new();
        for function in ["glDisable", "glEnable"] {
            for (from, to) in [encoded, linear].into_iter().flat_map(|from| targets.map(|to| (from, to))) {
                gl!(glBindFramebuffer(FRAMEBUFFER, to); glDisable(FRAMEBUFFER_SRGB); glClear(COLOR_BUFFER_BIT));
                gl!([function](FRAMEBUFFER_SRGB));
                blit(from, to, [5, 5], COLOR_BUFFER_BIT);
                all.push(picture());
            }
        }
        all
    });
}
