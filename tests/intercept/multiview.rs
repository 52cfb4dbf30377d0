//! `OVR_multiview2`.

use crate::rig::*;
use glow::HasContext;

pub const STEREO: [&str; 2] = [
    "#version 300 es\n#extension GL_OVR_multiview2 : require
    layout(num_views = 2) in; out vec4 c;
    void main() {
        gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
        c = vec4(gl_ViewID_OVR == 0u, gl_ViewID_OVR == 1u, 0, 1);
    }",
    "#version 300 es\nprecision highp float; in vec4 c; out vec4 o; void main() { o = c; }",
];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const INCOMPLETE_VIEW_TARGETS: u32 = 0x9633;

/// A texture of four black layers.
pub fn layers(rig: &Rig) -> glow::Texture {
    unsafe {
        let (texture, zeros) = (rig.create_texture().unwrap(), glow::PixelUnpackData::Slice(Some(&[0; 256])));
        rig.bind_texture(glow::TEXTURE_2D_ARRAY, Some(texture));
        rig.tex_image_3d(
            glow::TEXTURE_2D_ARRAY,
            0,
            glow::RGBA8 as i32,
            SIDE,
            SIDE,
            4,
            0,
            glow::RGBA,
            glow::UNSIGNED_BYTE,
            zeros,
        );
        texture
    }
}

pub fn attach(rig: &Rig, colour: u32, texture: glow::Texture, first: i32, count: i32) {
    let (target, point) = (glow::DRAW_FRAMEBUFFER, glow::COLOR_ATTACHMENT0 + colour);
    unsafe {
        call!(rig, glFramebufferTextureMultiviewOVR(target => u32, point => u32, texture.0.get() => u32, 0 => i32, first => i32, count => i32))
    }
}

fn colours(rig: &Rig, texture: glow::Texture) -> [[u8; 4]; 4] {
    unsafe {
        rig.bind_framebuffer(glow::READ_FRAMEBUFFER, rig.create_framebuffer().ok());
        [0, 1, 2, 3].map(|layer| {
            rig.framebuffer_texture_layer(
                glow::READ_FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                Some(texture),
                0,
                layer,
            );
            rig.pixel(1)
        })
    }
}

#[test]
fn clears_and_draws_reach_the_views_and_no_other_layer() {
    for name in ["gles3.0-bare", "gl4.5"] {
        let rig = Rig::new(name, "multiview");
        let texture = layers(&rig);
        attach(&rig, 0, texture, 1, 2);
        unsafe {
            let parameter = |name| {
                rig.get_framebuffer_attachment_parameter_i32(
                    glow::DRAW_FRAMEBUFFER,
                    glow::COLOR_ATTACHMENT0,
                    name,
                )
            };
            assert_eq!([0x9630, 0x9632].map(parameter), [2, 1]);
            assert_eq!(rig.check_framebuffer_status(glow::DRAW_FRAMEBUFFER), glow::FRAMEBUFFER_COMPLETE);
            let bound = rig.get_parameter_i32(glow::DRAW_FRAMEBUFFER_BINDING);

            rig.fill([0.0, 0.0, 1.0, 1.0]);
            assert_eq!(colours(&rig, texture), [BLACK, BLUE, BLUE, BLACK], "{name}");
            rig.program(STEREO[0], STEREO[1]);
            rig.draw_arrays(glow::TRIANGLES, 0, 3);
            assert_eq!(colours(&rig, texture), [BLACK, RED, GREEN, BLACK], "{name}");
            attach(&rig, 0, texture, 2, 2);
            rig.draw_arrays(glow::TRIANGLES, 0, 3);
            assert_eq!(colours(&rig, texture), [BLACK, RED, RED, GREEN], "{name}");
            assert_eq!(rig.get_parameter_i32(glow::DRAW_FRAMEBUFFER_BINDING), bound);

            rig.framebuffer_texture_layer(
                glow::DRAW_FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                Some(texture),
                0,
                2,
            );
            assert_eq!(parameter(0x9630), 0);
            rig.clear_buffer_f32_slice(glow::COLOR, 0, &[0.0, 0.0, 1.0, 1.0]);
            assert_eq!(colours(&rig, texture), [BLACK, RED, BLUE, GREEN], "{name}");
        }
    }
}

#[test]
fn what_the_extension_forbids_is_an_error() {
    let rig = Rig::new("gles3.0-bare", "");
    let texture = layers(&rig);
    rig.program(STEREO[0], STEREO[1]);
    let status = || unsafe { rig.check_framebuffer_status(glow::DRAW_FRAMEBUFFER) };
    let draw_fails_with = |error| {
        unsafe { rig.draw_arrays(glow::TRIANGLES, 0, 3) };
        rig.expect_error(error);
    };
    draw_fails_with(glow::INVALID_OPERATION);
    attach(&rig, 0, texture, 0, 0);
    rig.expect_error(glow::INVALID_VALUE);
    attach(&rig, 0, texture, 0, 3);
    draw_fails_with(glow::INVALID_OPERATION);
    attach(&rig, 1, layers(&rig), 0, 2);
    assert_eq!(status(), INCOMPLETE_VIEW_TARGETS);
    draw_fails_with(glow::INVALID_FRAMEBUFFER_OPERATION);
    attach(&rig, 0, texture, 3, 2);
    assert_eq!(status(), glow::FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
    unsafe { rig.delete_texture(texture) };
    assert_eq!(status(), glow::FRAMEBUFFER_COMPLETE);
    draw_fails_with(glow::NO_ERROR);
}
