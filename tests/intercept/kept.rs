//! What polyfills have learnt of textures and buffers follows the app's changes.

use crate::draws::FETCH;
use crate::rig::*;
use glow::*;

const CORNERS: &str = "#version 300 es\nin vec2 a; void main() { gl_Position = vec4(a, 0, 1); }";

/// Puts in use a program that shows the width of `picture` in red and, where there is a rung, its levels in green.
pub fn measure(rig: &Rig) -> Program {
    let levels = if rig.version().major < 3 { "0" } else { "textureQueryLevels(picture)" };
    rig.attribute(0, 2, &[-1.0, -1.0, 3.0, -1.0, -1.0, 3.0]);
    let main = format!("void main() {{ o = vec4(textureSize(picture, 0).x, {levels}, 0, 255) / 255; }}");
    rig.program(CORNERS, &format!("#version 430\nuniform sampler2D picture; out vec4 o;\n{main}"))
}

fn resize(gl: &Context, side: i32) {
    let nothing = PixelUnpackData::Slice(None);
    unsafe { gl.tex_image_2d(TEXTURE_2D, 0, RGBA as i32, side, side, 0, RGBA, UNSIGNED_BYTE, nothing) };
}

/// Binds a new texture of one level.
pub fn texture(rig: &Rig, side: i32) -> Texture {
    unsafe {
        let texture = rig.create_texture().unwrap();
        rig.bind_texture(TEXTURE_2D, Some(texture));
        rig.tex_parameter_i32(TEXTURE_2D, TEXTURE_MIN_FILTER, NEAREST as i32);
        resize(rig, side);
        texture
    }
}

#[test]
fn a_size_follows_the_texture_the_binding_and_the_unit() {
    let rig = Rig::new("gles2.0-bare", "");
    let program = measure(&rig);
    let [small, large] = [2, 8].map(|side| texture(&rig, side));
    let expect = |width| assert_eq!([rig.cover()[0], rig.cover()[0]], [width; 2]);
    unsafe {
        let location = rig.get_uniform_location(program, "picture");
        for _ in 0..2 {
            rig.bind_texture(TEXTURE_2D, Some(small));
            expect(2);
            rig.active_texture(TEXTURE3);
            rig.bind_texture(TEXTURE_2D, Some(large));
            expect(2);
            rig.uniform_1_i32(location.as_ref(), 3);
            expect(8);
            rig.uniform_1_i32(location.as_ref(), 9999);
            rig.expect_error(INVALID_VALUE);
            expect(8);
            rig.uniform_1_i32_slice(location.as_ref(), &[0]);
            rig.active_texture(TEXTURE0);
            rig.active_texture(TEXTURE0 + 9999);
            rig.expect_error(INVALID_ENUM);
            rig.bind_texture(TEXTURE_2D, Some(large));
            expect(8);
        }
        resize(&rig, 16);
        expect(16);
        rig.delete_texture(large);
        texture(&rig, 4);
        expect(4);
    }
}

#[test]
fn levels_follow_mipmaps_parameters_and_samplers() {
    let rig = Rig::new("gl3.3-bare", "");
    measure(&rig);
    texture(&rig, 8);
    let expect = |levels| assert_eq!([rig.cover()[1], rig.cover()[1]], [levels; 2]);
    unsafe {
        expect(1);
        let sampler = rig.create_sampler().unwrap();
        rig.bind_sampler(0, Some(sampler));
        // Its filter needs mipmaps, so the texture is incomplete.
        expect(0);
        rig.sampler_parameter_i32(sampler, TEXTURE_MIN_FILTER, LINEAR as i32);
        expect(1);
        rig.generate_mipmap(TEXTURE_2D);
        expect(4);
        rig.tex_parameter_i32(TEXTURE_2D, TEXTURE_MAX_LEVEL, 1);
        expect(2);
    }
}

#[test]
fn a_texture_that_is_filled_unseen_is_measured_at_each_draw() {
    let rig = Rig::new("gl2.1-bare", "");
    measure(&rig);
    unsafe {
        rig.bind_texture(TEXTURE_2D, rig.create_texture().ok());
        for side in [2, 8] {
            // As the window system would.
            resize(rig.headless.gl(), side);
            assert_eq!(rig.cover()[0], side as u8);
        }
    }
}

/// Indices of a strip that covers the framebuffer, and of one that is out of sight.
const SEEN: [u16; 4] = [0, 1, 2, 3];
const UNSEEN: [u16; 4] = [4; 4];

/// Prepares a strip whose indices must be read, since the shader fetches.
pub fn strip(rig: &Rig) -> Buffer {
    rig.program(CORNERS, FETCH);
    rig.attribute(0, 2, &[-1.0, -1.0, 1.0, -1.0, -1.0, 1.0, 1.0, 1.0, 9.0, 9.0]);
    rig.buffer(ELEMENT_ARRAY_BUFFER, &SEEN)
}

pub fn green_after_strip(rig: &Rig) -> u8 {
    rig.fill([0.0; 4]);
    unsafe { rig.draw_elements(TRIANGLE_STRIP, 4, UNSIGNED_SHORT, 0) };
    rig.pixel(1)[1]
}

#[test]
fn every_way_of_writing_indices_is_seen() {
    const BYTES: &[u8] = &[4, 0, 4, 0, 4, 0, 4, 0];
    let writes: [fn(&Rig, Buffer); 9] = [
        |rig, _| unsafe { rig.buffer_data_u8_slice(ELEMENT_ARRAY_BUFFER, BYTES, STATIC_DRAW) },
        |rig, buffer| unsafe {
            rig.bind_buffer_base(UNIFORM_BUFFER, 0, Some(buffer));
            rig.buffer_sub_data_u8_slice(UNIFORM_BUFFER, 0, BYTES);
        },
        |rig, buffer| unsafe { rig.named_buffer_sub_data_u8_slice(buffer, 0, BYTES) },
        |rig, _| unsafe {
            rig.map_buffer_range(ELEMENT_ARRAY_BUFFER, 0, 8, MAP_WRITE_BIT).copy_from(BYTES.as_ptr(), 8);
            rig.unmap_buffer(ELEMENT_ARRAY_BUFFER);
        },
        |rig, _| unsafe {
            rig.buffer(COPY_READ_BUFFER, &UNSEEN);
            rig.copy_buffer_sub_data(COPY_READ_BUFFER, ELEMENT_ARRAY_BUFFER, 0, 0, 8);
        },
        |rig, buffer| unsafe {
            rig.fill([4.0 / 255.0, 0.0, 4.0 / 255.0, 0.0]);
            rig.bind_buffer(PIXEL_PACK_BUFFER, Some(buffer));
            rig.read_pixels(0, 0, 2, 1, RGBA, UNSIGNED_BYTE, PixelPackData::BufferOffset(0));
            rig.bind_buffer(PIXEL_PACK_BUFFER, None);
        },
        |rig, buffer| unsafe {
            let store = "#version 430\nbuffer B { uvec2 b; }; void main() { b = uvec2(0x40004); }";
            with_program(rig, rig.unlinked(COVER, store), || {
                rig.bind_buffer_base(SHADER_STORAGE_BUFFER, 0, Some(buffer));
                rig.draw_arrays(TRIANGLES, 0, 3);
                rig.memory_barrier(SHADER_STORAGE_BARRIER_BIT);
            });
        },
        capture_into,
        |rig, buffer| unsafe {
            rig.delete_buffer(buffer);
            rig.buffer(ELEMENT_ARRAY_BUFFER, &UNSEEN);
        },
    ];
    let rig = Rig::new("gl4.5-bare", "");
    strip(&rig);
    for (number, write) in writes.into_iter().enumerate() {
        let buffer = rig.buffer(ELEMENT_ARRAY_BUFFER, &SEEN);
        assert_eq!([green_after_strip(&rig), green_after_strip(&rig)], [51; 2], "{number}");
        write(&rig, buffer);
        assert_eq!(green_after_strip(&rig), 0, "{number}");
        unsafe { rig.buffer_sub_data_u8_slice(ELEMENT_ARRAY_BUFFER, 0, bytemuck::cast_slice(&SEEN)) };
        assert_eq!(green_after_strip(&rig), 51, "{number}");
    }
}

/// Writes [`UNSEEN`] by transform feedback, which needs no barrier.
pub fn capture_into(rig: &Rig, buffer: Buffer) {
    unsafe {
        let output =
            "#version 300 es\nflat out uvec2 b; void main() { b = uvec2(0x40004); gl_Position = vec4(9); }";
        let program = rig.unlinked(output, "#version 300 es\nvoid main() {}");
        rig.transform_feedback_varyings(program, &["b"], INTERLEAVED_ATTRIBS);
        with_program(rig, program, || {
            rig.bind_buffer_base(TRANSFORM_FEEDBACK_BUFFER, 0, Some(buffer));
            rig.begin_transform_feedback(POINTS);
            rig.draw_arrays(POINTS, 0, 1);
            rig.end_transform_feedback();
        });
    }
}

fn with_program(rig: &Rig, unlinked: Program, work: impl FnOnce()) {
    let previous = unsafe { rig.get_parameter_program(CURRENT_PROGRAM) };
    rig.link_and_use(unlinked);
    work();
    unsafe { rig.use_program(previous) };
}

#[test]
fn the_captured_position_is_no_part_of_the_program() {
    let rig = Rig::new("gles3.0-bare", "");
    unsafe {
        let (program, fetching) = (rig.create_program().unwrap(), rig.shader(FRAGMENT_SHADER, FETCH));
        rig.attach_shader(program, rig.shader(VERTEX_SHADER, COVER));
        rig.attach_shader(program, fetching);
        rig.link_and_use(program);
        rig.draw_arrays_instanced(TRIANGLES, 0, 3, 16);
        assert_eq!(rig.pixel(1)[1], 255);
        assert_eq!(rig.get_program_parameter_i32(program, TRANSFORM_FEEDBACK_VARYINGS), 0);
        assert_eq!(rig.get_parameter_i32(TRANSFORM_FEEDBACK_BINDING), 0);
        // Another link, as written, captures nothing.
        rig.detach_shader(program, fetching);
        rig.attach_shader(program, rig.shader(FRAGMENT_SHADER, &fragment("", "vec4(1)")));
        rig.link_and_use(program);
        assert_eq!(rig.get_program_parameter_i32(program, TRANSFORM_FEEDBACK_VARYINGS), 0);
    }
}

#[test]
fn the_oldest_context_sees_indices_that_were_mapped() {
    let rig = Rig::new("gles2.0-bare", "");
    strip(&rig);
    for (indices, is_seen) in [(UNSEEN, false), (SEEN, true)] {
        unsafe {
            call!(rig, glMapBufferOES(ELEMENT_ARRAY_BUFFER => u32, WRITE_ONLY => u32) -> *mut [u16; 4])
                .write(indices);
            assert_eq!(call!(rig, glUnmapBufferOES(ELEMENT_ARRAY_BUFFER => u32) -> u8), 1);
            let own = rig.headless.gl().map_buffer_range(ELEMENT_ARRAY_BUFFER, 0, 8, MAP_READ_BIT);
            assert_eq!(own.cast::<[u16; 4]>().read(), indices);
            rig.headless.gl().unmap_buffer(ELEMENT_ARRAY_BUFFER);
        }
        assert_eq!(green_after_strip(&rig) != 0, is_seen);
    }
}

#[test]
fn a_texture_that_gets_a_surface_after_an_image_is_measured_again() {
    let rig = Rig::new("gl2.1-bare", "");
    measure(&rig);
    texture(&rig, 2);
    assert_eq!(rig.cover()[0], 2);
    // As `eglBindTexImage` would, which the app may not have got from the wrapped loader.
    resize(rig.headless.gl(), 8);
    assert_eq!(rig.cover()[0], 8);
}
