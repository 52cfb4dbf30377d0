//! Layered attachments. Each test runs on the driver's own too.

use super::{Context, POLYFILLED, layered_texture, read_layer};
use crate::rig::{COVER, GREEN, RED, Rig, SIDE, fragment};
use glow::*;

const BLUE: [u8; 4] = [0, 0, 255, 255];

/// Covers the odd layers in green.
const ODD_LAYERS: [&str; 3] = [
    "void main() {}",
    "layout(points) in; layout(triangle_strip, max_vertices = 9) out; uniform int layers;
    void main() {
        for (int layer = 1; layer < layers; layer += 2) {
            for (int i = 0; i < 3; i++) {
                gl_Position = vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1);
                gl_Layer = layer;
                EmitVertex();
            }
            EndPrimitive();
        }
    }",
    "out vec4 o; void main() { o = vec4(0, 1, 0, 1); }",
];

fn on_each_context(test: impl Fn(&Rig, Context)) {
    for context in [Context::Native].into_iter().chain(POLYFILLED) {
        println!("{context:?}");
        let rig = context.open();
        unsafe { rig.bind_framebuffer(FRAMEBUFFER, rig.create_framebuffer().ok()) };
        test(&rig, context);
        rig.expect_error(NO_ERROR);
    }
}

fn colours(rig: &Rig, target: u32, texture: Texture, layers: i32) -> Vec<[u8; 4]> {
    (0..layers).map(|layer| read_layer(rig, target, texture, SIDE, layer)[..4].try_into().unwrap()).collect()
}

fn is_layered(rig: &Rig) -> bool {
    unsafe {
        rig.get_framebuffer_attachment_parameter_i32(
            FRAMEBUFFER,
            COLOR_ATTACHMENT0,
            FRAMEBUFFER_ATTACHMENT_LAYERED,
        ) != 0
    }
}

#[test]
fn a_clear_reaches_every_layer_and_a_draw_those_that_it_chooses() {
    on_each_context(|rig, context| unsafe {
        let (plain, odd) = (
            rig.program(COVER, &fragment("", "vec4(0, 0, 1, 1)")),
            rig.link_and_use(context.unlinked(rig, ODD_LAYERS)),
        );
        for (target, layers) in [(TEXTURE_2D_ARRAY, 5), (TEXTURE_3D, 4), (TEXTURE_CUBE_MAP, 6)] {
            let texture = layered_texture(rig, target, SIDE, layers);
            context.attach_layers(rig, COLOR_ATTACHMENT0, texture);
            assert!(is_layered(rig));
            rig.fill([1.0, 0.0, 0.0, 1.0]);
            rig.use_program(Some(odd));
            rig.uniform_1_i32(rig.get_uniform_location(odd, "layers").as_ref(), layers);
            rig.draw_arrays(POINTS, 0, 1);
            rig.use_program(Some(plain));
            rig.draw_arrays(TRIANGLES, 0, 3);
            assert_eq!(
                colours(rig, target, texture, layers),
                [BLUE, GREEN, RED, GREEN, RED, GREEN][..layers as usize]
            );
        }
    });
}

#[test]
fn a_texture_without_layers_takes_every_primitive() {
    on_each_context(|rig, context| unsafe {
        let odd = rig.link_and_use(context.unlinked(rig, ODD_LAYERS));
        rig.uniform_1_i32(rig.get_uniform_location(odd, "layers").as_ref(), 2);
        let texture = layered_texture(rig, TEXTURE_2D, SIDE, 1);
        // Finding out the texture's target must leave this error as it is.
        rig.enable(0);
        context.attach_layers(rig, COLOR_ATTACHMENT0, texture);
        rig.expect_error(INVALID_ENUM);
        assert!(!is_layered(rig));
        rig.draw_arrays(POINTS, 0, 1);
        assert_eq!(rig.pixel(1), GREEN);
    });
}

#[test]
fn attachments_must_all_be_layered_and_the_colours_of_one_target() {
    on_each_context(|rig, context| unsafe {
        let [first, longer] = [2, 4].map(|layers| layered_texture(rig, TEXTURE_2D_ARRAY, SIDE, layers));
        context.attach_layers(rig, COLOR_ATTACHMENT0, first);
        for target in [TEXTURE_2D, TEXTURE_3D] {
            context.attach_layers(rig, COLOR_ATTACHMENT1, layered_texture(rig, target, SIDE, 2));
            assert_eq!(rig.check_framebuffer_status(FRAMEBUFFER), FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS);
            rig.clear(COLOR_BUFFER_BIT);
            rig.expect_error(INVALID_FRAMEBUFFER_OPERATION);
        }
        context.attach_layers(rig, COLOR_ATTACHMENT1, longer);
        rig.draw_buffers(&[COLOR_ATTACHMENT0, COLOR_ATTACHMENT1]);
        rig.fill([1.0, 0.0, 0.0, 1.0]);
        rig.clear_buffer_f32_slice(COLOR, 0, &[0.0, 1.0, 0.0, 1.0]);
        assert_eq!(colours(rig, TEXTURE_2D_ARRAY, first, 2), [GREEN; 2]);
        assert_eq!(colours(rig, TEXTURE_2D_ARRAY, longer, 2), [RED; 2]);
    });
}

#[test]
fn a_texture_that_gets_more_layers_has_them_all_cleared() {
    on_each_context(|rig, context| unsafe {
        let texture = rig.create_texture().unwrap();
        rig.bind_texture(TEXTURE_2D_ARRAY, Some(texture));
        context.attach_layers(rig, COLOR_ATTACHMENT0, texture);
        for (layers, colour) in [(2, RED), (5, GREEN)] {
            let nothing = PixelUnpackData::Slice(None);
            rig.tex_image_3d(
                TEXTURE_2D_ARRAY,
                0,
                RGBA8 as i32,
                SIDE,
                SIDE,
                layers,
                0,
                RGBA,
                UNSIGNED_BYTE,
                nothing,
            );
            rig.fill(colour.map(|level| f32::from(level) / 255.0));
            assert_eq!(colours(rig, TEXTURE_2D_ARRAY, texture, layers), vec![colour; layers as usize]);
        }
    });
}
