//! Multiview targets: their rules, their clears, and a pass recorded for each view.

use crate::refusals::{assert_refused, resolve, triangle};
use crate::rig::{COVER, Image, Rig, SIZE};
use crate::state;
use glfit::{DrawError, Feature, Options, Polyfill, Rung, ViewAttachment};
use glow::*;

const RUNGS: [&str; 2] = ["gl4.5 multiview", "gles3.0-bare"];
const FRAGMENT: &str = "#version 300 es
    #extension GL_OVR_multiview2 : require
    layout(location = 0) out highp vec4 colours[2];
    void main() { colours[0] = colours[1] = vec4(0.2 + 0.2 * float(gl_ViewID_OVR)); }";

fn vertex(views: u32) -> String {
    COVER.replace(
        "void",
        &format!("#extension GL_OVR_multiview2 : require\nlayout(num_views = {views}) in;\nvoid"),
    )
}

/// Binds a target of two views, with a texture of four black layers for each base layer.
fn bind_target<const N: usize>(rig: &Rig, base_layers: [u32; N]) -> [Texture; N] {
    let textures = base_layers.map(|_| rig.array_texture(RGBA8, 4));
    for (texture, layer) in textures.into_iter().flat_map(|texture| (0..4).map(move |layer| (texture, layer)))
    {
        rig.framebuffer(&[(COLOR_ATTACHMENT0, Image::Layer(texture, layer))]);
        rig.shim.clear(COLOR_BUFFER_BIT);
    }
    let attachments: [_; N] = std::array::from_fn(|i| ViewAttachment {
        base_layer: base_layers[i],
        ..ViewAttachment::new(COLOR_ATTACHMENT0 + i as u32, textures[i])
    });
    let target =
        state::assert_kept(rig, "making a target", || rig.shim.multiview_target(2, &attachments)).unwrap();
    unsafe { rig.gl().bind_framebuffer(DRAW_FRAMEBUFFER, Some(target.framebuffer())) };
    textures
}

#[track_caller]
fn assert_layers(rig: &Rig, texture: Texture, greys: [u8; 4]) {
    for (layer, grey) in (0..).zip(greys) {
        rig.framebuffer(&[(COLOR_ATTACHMENT0, Image::Layer(texture, layer))]);
        rig.assert_all([grey; 4]);
    }
}

fn assert_errors(context: &str) {
    let rig = Rig::with_target(context, 0);
    let two_views = rig.program(&vertex(2), FRAGMENT);
    assert_refused(&rig, &two_views, triangle(), "different numbers of views");
    let [texture] = bind_target(&rig, [1]);
    assert_refused(&rig, &rig.program(&vertex(3), FRAGMENT), triangle(), "different numbers of views");
    let one_view =
        rig.program(COVER, "#version 300 es\nout highp vec4 colour; void main() { colour = vec4(1); }");
    assert_refused(&rig, &one_view, triangle(), "different numbers of views");

    let options = Options::default().with(|it| it.feedback_varyings = vec!["gl_Position".into()]);
    let capturing = rig.program_with(&vertex(2), FRAGMENT, &options);
    rig.shim.use_program(&capturing);
    unsafe {
        let buffer =
            crate::common::scene::buffer(&rig.shim, TRANSFORM_FEEDBACK_BUFFER, &[0_u8; 256]).unwrap();
        rig.gl().bind_buffer_base(TRANSFORM_FEEDBACK_BUFFER, 0, Some(buffer));
        rig.gl().begin_transform_feedback(TRIANGLES);
        assert_refused(&rig, &capturing, triangle(), "transform feedback");
        rig.gl().end_transform_feedback();
    }
    assert_layers(&rig, texture, [0; 4]);

    let attachment = ViewAttachment::new(COLOR_ATTACHMENT0, texture);
    let make = |views, attachment| {
        state::assert_kept(&rig, "a bad target", || rig.shim.multiview_target(views, &[attachment]))
    };
    assert!(matches!(make(0, attachment), Err(DrawError::Invalid(_))));
    assert!(matches!(make(1000, attachment), Err(DrawError::Invalid(_))));
    assert!(matches!(
        make(2, ViewAttachment { base_layer: 3, ..attachment }),
        Err(DrawError::IncompleteFramebuffer(_))
    ));
}

#[test]
fn the_extensions_errors_are_errors_on_every_rung() {
    RUNGS.into_iter().for_each(assert_errors);
}

#[test]
#[ignore = "needs OVR_multiview2: scripts/with-mesa26 cargo test --test runtime -- --ignored"]
fn the_extensions_errors_are_errors_natively() {
    assert!(Rig::open("gl4.5").shim.caps().rung(Feature::Multiview).is_some_and(Rung::is_native));
    assert_errors("gl4.5");
}

#[test]
fn attachments_may_start_at_different_layers() {
    for context in RUNGS {
        let rig = Rig::open(context);
        let [first, second] = bind_target(&rig, [0, 2]);
        rig.cover(&rig.program(&vertex(2), FRAGMENT), 1).unwrap();
        assert!(rig.shim.polyfills_used().contains(Polyfill::PassPerView));
        assert_layers(&rig, first, [51, 102, 0, 0]);
        assert_layers(&rig, second, [0, 0, 51, 102]);
    }
}

#[test]
fn every_view_follows_the_targets_draw_buffers() {
    for context in RUNGS {
        let rig = Rig::open(context);
        let [first, second] = bind_target(&rig, [1, 1]);
        rig.shim.broadcast(|| unsafe { rig.gl().clear_buffer_f32_slice(COLOR, 0, &[1.0; 4]) });
        unsafe { rig.gl().draw_buffers(&[NONE, COLOR_ATTACHMENT1]) };
        rig.cover(&rig.program(&vertex(2), FRAGMENT), 1).unwrap();
        assert_layers(&rig, first, [0, 255, 255, 0]);
        assert_layers(&rig, second, [0, 51, 102, 0]);
    }
}

#[test]
fn a_recorded_pass_reaches_each_view_once() {
    for (context, expected_runs) in RUNGS.into_iter().zip([1, 2]) {
        let rig = Rig::open(context);
        let (gl, [texture]) = (rig.gl(), bind_target(&rig, [1]));
        let program = rig.program(&vertex(2), FRAGMENT);
        let target = unsafe { gl.get_parameter_framebuffer(DRAW_FRAMEBUFFER_BINDING) };
        let mut runs = 0;
        let pass = || unsafe {
            runs += 1;
            gl.enable(BLEND);
            gl.blend_func(ONE, ONE);
            gl.clear_color(0.2, 0.2, 0.2, 0.2);
            rig.shim.clear(COLOR_BUFFER_BIT);
            rig.cover(&program, 1)?;
            // A pass may well bind its target again.
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, target);
            rig.cover(&program, 1)
        };
        rig.shim.record_pass(pass).unwrap();
        assert_eq!(
            (runs, unsafe { gl.get_parameter_framebuffer(DRAW_FRAMEBUFFER_BINDING) }),
            (expected_runs, target)
        );
        assert_layers(&rig, texture, [0, 153, 255, 0]);
    }
}

#[test]
fn gls_own_clear_reaches_every_view_or_is_refused() {
    // A texture view, a layered attachment, or neither.
    for (context, layers, is_cleared) in [
        ("gl4.5 multiview", 4, true),
        ("gl3.3-bare", 2, true),
        ("gles3.2-bare", 2, true),
        ("gl3.3-bare", 4, false),
        ("gles3.0-bare", 2, false),
    ] {
        let rig = Rig::open(context);
        let (gl, texture, base_layer) = (rig.gl(), rig.array_texture(RGBA8, layers), layers / 4);
        let bind_layer = |layer| rig.framebuffer(&[(COLOR_ATTACHMENT0, Image::Layer(texture, layer))]);
        for layer in 0..layers {
            bind_layer(layer);
            rig.shim.clear(COLOR_BUFFER_BIT);
        }
        let attachments = [ViewAttachment { base_layer, ..ViewAttachment::new(COLOR_ATTACHMENT0, texture) }];
        let target =
            state::assert_kept(&rig, "making a target", || rig.shim.multiview_target(2, &attachments))
                .unwrap();
        unsafe {
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(target.framebuffer()));
            gl.clear_color(1.0, 1.0, 1.0, 1.0);
            gl.clear(COLOR_BUFFER_BIT);
            assert_eq!(
                gl.get_error(),
                if is_cleared { NO_ERROR } else { INVALID_FRAMEBUFFER_OPERATION },
                "{context}"
            );
        }
        for layer in 0..layers {
            bind_layer(layer);
            rig.assert_all(
                [if is_cleared && (base_layer..base_layer + 2).contains(&layer) { 255 } else { 0 }; 4],
            );
        }
    }
}

#[test]
fn the_views_may_be_multisampled() {
    for context in ["gl4.5 multiview", "gl4.5 multiview layer-instancing", "gles3.2-bare"] {
        let rig = Rig::open(context);
        let gl = rig.gl();
        unsafe {
            let texture = gl.create_texture().unwrap();
            gl.bind_texture(TEXTURE_2D_MULTISAMPLE_ARRAY, Some(texture));
            let storage: unsafe extern "system" fn(u32, i32, u32, i32, i32, i32, u8) =
                std::mem::transmute(rig.loader()(c"glTexStorage3DMultisample"));
            storage(TEXTURE_2D_MULTISAMPLE_ARRAY, 4, RGBA8, SIZE, SIZE, 3, 1);
            let target =
                rig.shim.multiview_target(2, &[ViewAttachment::new(COLOR_ATTACHMENT0, texture)]).unwrap();
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(target.framebuffer()));
            gl.viewport(0, 0, SIZE, SIZE);
            rig.cover(&rig.program(&vertex(2), FRAGMENT), 1).unwrap();
            for (view, grey) in target.views().iter().zip([51, 102]) {
                gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(*view));
                resolve(&rig);
                rig.assert_all([grey; 4]);
            }
        }
    }
}
