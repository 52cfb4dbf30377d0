//! Polyfills that read or replace the app's objects.

use super::rig::{self, INK, Version, small_context};
use glfit::{BlendFactors, Draw, DrawError, IndexType, Polyfill, Shim};
use glow::HasContext;
use wasm_bindgen::JsValue;

/// Half of the ink, and half of what is there.
const HALVES: &str = "#version 330
    in vec4 ink;
    layout(location = 0, index = 0) out vec4 colour;
    layout(location = 0, index = 1) out vec4 coverage;
    void main() { colour = ink; coverage = vec4(0.5); }";

const COLOURS: [[u8; 4]; 3] = [[0, 0, 200, 200], [200, 0, 0, 200], [0, 200, 0, 200]];
const POLYFILLED: &[&str] = &["base-vertex", "dual-source", "two-pass"];

/// No pointer can go before its buffer, so this draw's indices are read.
fn backwards() -> Draw<'static> {
    Draw::indexed(glow::POINTS, IndexType::U8, 1..3).base_vertex(-1)
}

fn blend_halves(shim: &Shim) {
    shim.blend_func(BlendFactors::new(glow::SRC1_COLOR, glow::ONE_MINUS_SRC1_COLOR)).unwrap();
    // SAFETY: WebGL checks every call.
    unsafe { shim.gl().enable(glow::BLEND) };
}

pub fn polyfills_put_back_what_was_made_elsewhere(version: Version) {
    let context = small_context(version);
    let shim = rig::shim(&context, POLYFILLED);
    let (halves, ink) = (rig::program(&shim, HALVES), rig::program(&shim, INK));
    let last_unit = context.get_parameter(glow::MAX_COMBINED_TEXTURE_IMAGE_UNITS).unwrap().as_f64().unwrap();
    context.active_texture(glow::TEXTURE0 + last_unit as u32 - 1);

    // More rounds than the shim keeps deleted objects for.
    for _ in 0..40 {
        let (target, texture) = (context.create_texture(), context.create_texture());
        context.bind_texture(glow::TEXTURE_2D, target.as_ref());
        let (rgba, bytes) = (glow::RGBA, glow::UNSIGNED_BYTE);
        // SAFETY: WebGL checks every call.
        unsafe {
            let nothing = glow::PixelUnpackData::Slice(None);
            shim.gl().tex_image_2d(glow::TEXTURE_2D, 0, rgba as i32, 1, 1, 0, rgba, bytes, nothing);
        }
        context.bind_texture(glow::TEXTURE_2D, texture.as_ref());
        let framebuffer = context.create_framebuffer();
        context.bind_framebuffer(glow::FRAMEBUFFER, framebuffer.as_ref());
        context.framebuffer_texture_2d(
            glow::FRAMEBUFFER,
            glow::COLOR_ATTACHMENT0,
            glow::TEXTURE_2D,
            target.as_ref(),
            0,
        );
        let [colours, indices, unused] = [(); 3].map(|()| context.create_buffer());
        context.bind_buffer(glow::ARRAY_BUFFER, colours.as_ref());
        context.buffer_data_with_u8_array(glow::ARRAY_BUFFER, COLOURS.as_flattened(), glow::STATIC_DRAW);
        rig::feed_colours(&context);
        context.bind_buffer(glow::ARRAY_BUFFER, unused.as_ref());
        context.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, indices.as_ref());
        context.buffer_data_with_u8_array(glow::ELEMENT_ARRAY_BUFFER, &[0, 2, 3], glow::STATIC_DRAW);

        let forwards = Draw::indexed(glow::POINTS, IndexType::U8, 0..1).base_vertex(1);
        context.disable(glow::BLEND);
        // SAFETY: WebGL checks every call.
        unsafe { shim.draw(&ink, &forwards) }.unwrap();
        assert!(shim.polyfills_used().contains(Polyfill::BaseVertexPointers));
        blend_halves(&shim);
        // SAFETY: WebGL checks every call.
        let mut result = unsafe { shim.draw(&halves, &backwards()) };
        if version == Version::One {
            // The shim never saw these indices written.
            assert!(result.unwrap_err().to_string().contains("`Draw::index_copy`"));
            // SAFETY: WebGL checks every call.
            result = unsafe { shim.draw(&halves, &backwards().index_copy(&[0, 2, 3])) };
        }
        result.unwrap();
        assert!(shim.polyfills_used().contains(Polyfill::DestinationCopy));
        assert_eq!(rig::pixel(&context), [100, 100, 0, 200]);

        let bound = |name| context.get_parameter(name).unwrap();
        assert_eq!(bound(glow::TEXTURE_BINDING_2D), JsValue::from(texture.clone()));
        assert_eq!(bound(glow::FRAMEBUFFER_BINDING), JsValue::from(framebuffer.clone()));
        assert_eq!(bound(glow::ARRAY_BUFFER_BINDING), JsValue::from(unused.clone()));
        assert_eq!(bound(glow::ELEMENT_ARRAY_BUFFER_BINDING), JsValue::from(indices.clone()));
        let fed = context.get_vertex_attrib(0, glow::VERTEX_ATTRIB_ARRAY_BUFFER_BINDING).unwrap();
        assert_eq!(fed, JsValue::from(colours.clone()));
        assert_eq!(context.get_vertex_attrib_offset(0, glow::VERTEX_ATTRIB_ARRAY_POINTER), 0.0);

        [colours, indices, unused].iter().for_each(|buffer| context.delete_buffer(buffer.as_ref()));
        [target, texture].iter().for_each(|texture| context.delete_texture(texture.as_ref()));
        context.delete_framebuffer(framebuffer.as_ref());
    }
}

pub fn indices_are_read_as_they_now_are(version: Version) {
    let context = small_context(version);
    let shim = rig::shim(&context, POLYFILLED);
    let program = rig::program(&shim, HALVES);
    rig::buffer(&shim, glow::ARRAY_BUFFER, COLOURS.as_flattened());
    rig::feed_colours(&context);
    rig::buffer(&shim, glow::ELEMENT_ARRAY_BUFFER, &[0, 1, 1]);
    blend_halves(&shim);
    // SAFETY: WebGL checks every call.
    let drawn = || unsafe {
        context.clear(glow::COLOR_BUFFER_BIT);
        shim.draw(&program, &backwards()).unwrap();
        rig::pixel(&context)
    };
    assert_eq!(drawn(), [0, 0, 150, 150]);
    // SAFETY: WebGL checks every call.
    unsafe {
        shim.gl().buffer_sub_data_u8_slice(glow::ELEMENT_ARRAY_BUFFER, 1, &[2, 3]);
        assert_eq!(drawn(), [50, 100, 0, 150]);
        shim.gl().buffer_sub_data_u8_slice(glow::ELEMENT_ARRAY_BUFFER, 2, &[0, 0]);
        assert_eq!(context.get_error(), glow::INVALID_VALUE);
        assert_eq!(drawn(), [50, 100, 0, 150]);
        shim.gl().buffer_data_size(glow::ELEMENT_ARRAY_BUFFER, 8, glow::DYNAMIC_DRAW);
        shim.gl().buffer_sub_data_u8_slice(glow::ELEMENT_ARRAY_BUFFER, 0, &[0, 3, 3]);
        assert_eq!(drawn(), [0, 150, 0, 150]);
    }
}

pub fn a_deleted_buffer_gets_its_base_vertex(version: Version) {
    let context = small_context(version);
    let shim = rig::shim(&context, POLYFILLED);
    let (gl, program) = (shim.gl(), rig::program(&shim, INK));
    // SAFETY: WebGL checks every call.
    unsafe {
        // A vertex array keeps a buffer that is deleted while the array isn't bound.
        let vertex_array = gl.create_vertex_array().ok();
        gl.bind_vertex_array(vertex_array);
        let colours = rig::buffer(&shim, glow::ARRAY_BUFFER, COLOURS.as_flattened());
        rig::feed_colours(&context);
        rig::buffer(&shim, glow::ELEMENT_ARRAY_BUFFER, &[0]);
        gl.bind_vertex_array(None);
        gl.delete_buffer(colours);
        gl.bind_vertex_array(vertex_array);

        let draw = Draw::indexed(glow::POINTS, IndexType::U8, 0..1);
        // Its pointer can't be moved, so the indices are.
        shim.draw(&program, &draw.base_vertex(1)).unwrap();
        assert_eq!(rig::pixel(&context), COLOURS[1]);
        shim.draw(&program, &draw).unwrap();
    }
    assert_eq!(rig::pixel(&context), COLOURS[0]);
}

pub fn an_srgb_target_is_blended_right_or_refused(version: Version) {
    let context = small_context(version);
    let shim = rig::shim(&context, POLYFILLED);
    let (gl, program) = (shim.gl(), rig::program(&shim, HALVES));
    rig::buffer(&shim, glow::ARRAY_BUFFER, &[255; 8]);
    rig::feed_colours(&context);
    blend_halves(&shim);
    // SAFETY: WebGL checks every call.
    let result = unsafe {
        let renderbuffer = gl.create_renderbuffer().ok();
        gl.bind_renderbuffer(glow::RENDERBUFFER, renderbuffer);
        gl.renderbuffer_storage(glow::RENDERBUFFER, glow::SRGB8_ALPHA8, 1, 1);
        gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
        gl.framebuffer_renderbuffer(
            glow::FRAMEBUFFER,
            glow::COLOR_ATTACHMENT0,
            glow::RENDERBUFFER,
            renderbuffer,
        );
        shim.draw(&program, &Draw::arrays(glow::POINTS, 0..2))
    };
    // Three quarters of white, encoded; or nothing, since WebGL 1 can't copy sRGB.
    let expected = if version == Version::Two { [225, 225, 225, 191] } else { [0; 4] };
    let found = rig::pixel(&context);
    assert!(std::iter::zip(found, expected).all(|(a, b)| a.abs_diff(b) <= 1), "{found:?}");
    assert_eq!(matches!(result, Err(DrawError::Unsupported { .. })), version == Version::One, "{result:?}");
}

pub fn a_depth_only_draw_leaves_the_colour_buffer_on(version: Version) {
    for without in [&[][..], &["draw-buffers"]] {
        let context = small_context(version);
        let shim = rig::shim(&context, without);
        let (nothing, ink) = (rig::program(&shim, "#version 330\nvoid main() {}"), rig::program(&shim, INK));
        rig::buffer(&shim, glow::ARRAY_BUFFER, COLOURS.as_flattened());
        rig::feed_colours(&context);
        context.enable(glow::DEPTH_TEST);
        context.color_mask(false, true, true, true);
        // SAFETY: WebGL checks every call.
        let draw =
            |program, vertex| unsafe { shim.draw(program, &Draw::arrays(glow::POINTS, vertex..vertex + 1)) };
        draw(&nothing, 0).unwrap();
        assert_eq!(rig::pixel(&context), [0; 4]);
        context.depth_func(glow::EQUAL);
        draw(&ink, 1).unwrap();
        assert_eq!(rig::pixel(&context), [0, 0, 0, 200]);
    }
}

/// WebGL keeps a buffer of indices from transform feedback and from textures.
pub fn a_dispatch_writes_to_a_buffer_of_either_kind(version: Version) {
    use glfit::Polyfill::{CpuKernel, GatherKernel};
    if version == Version::One {
        return;
    }
    let context = rig::small_context(version);
    let (shim, mut bytes) = (rig::shim(&context, &[]), [0; 8]);
    let text = "#version 430
        layout(local_size_x = 2) in;
        layout(std430, binding = 0) buffer Data { uint data[]; };
        void main() { data[gl_LocalInvocationIndex] += 5u; }";
    let program = shim.program(&[glfit::Source::glsl(glfit::Stage::Compute, text)]).unwrap();
    for (target, rung) in [(glow::ARRAY_BUFFER, GatherKernel), (glow::ELEMENT_ARRAY_BUFFER, CpuKernel)] {
        let buffer = rig::buffer(&shim, target, &[1, 0, 0, 0, 2, 0, 0, 0]);
        shim.bind_block_buffer(glfit::reflection::BlockKind::Storage, 0, Some(buffer)).unwrap();
        // SAFETY: WebGL checks every call.
        unsafe {
            shim.dispatch(&program, [1; 3]).unwrap();
            shim.gl().get_buffer_sub_data(target, 0, &mut bytes);
        }
        assert_eq!((bytes, context.get_error()), ([6, 0, 0, 0, 7, 0, 0, 0], glow::NO_ERROR));
        assert!(shim.polyfills_used().contains(rung));
    }
}
