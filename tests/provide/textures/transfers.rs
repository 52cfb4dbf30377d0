//! Every internal format with every format and type, and the storage modes.

use super::tables::*;
use super::*;
use std::ptr::null;

const SIZE: [i32; 3] = [3, 2, 1];

/// Pixels of the type `ty`, none of them infinite or far from 1.
fn pixels_of(ty: u32) -> Vec<u8> {
    let floats = random_floats(1, 32).into_iter().map(|it| it * 2.0 - 0.5);
    let words = random_bytes(2, 128);
    let words = words.as_chunks().0.iter().map(|it| u32::from_ne_bytes(*it));
    match ty {
        FLOAT => floats.flat_map(f32::to_ne_bytes).collect(),
        FLOAT_32_UNSIGNED_INT_24_8_REV => floats.flat_map(|it| it.clamp(0.0, 1.0).to_ne_bytes()).collect(),
        HALF_FLOAT => floats.flat_map(|it| half::f16::from_f32(it).to_ne_bytes()).collect(),
        UNSIGNED_INT_10F_11F_11F_REV => words.flat_map(|it| (it & 0x7fdf_fbff).to_ne_bytes()).collect(),
        UNSIGNED_INT_5_9_9_9_REV => {
            words.flat_map(|it| (it & 0x07ff_ffff | 15 << 27).to_ne_bytes()).collect()
        }
        _ => words.flat_map(u32::to_ne_bytes).collect(),
    }
}

#[test]
fn every_format_is_given_in_every_layout() {
    let layouts = Vec::from_iter(layouts().map(|(layout, name)| (layout, name, pixels_of(layout[1]))));
    compare(|findings| {
        texture(TEXTURE_2D);
        for (internal, name) in uncompressed() {
            for (layout, layout_name, data) in &layouts {
                tex_image(TEXTURE_2D, 0, internal, SIZE, *layout, data.as_ptr());
                // Mesa converts signed numbers by shifting their bits, and takes them for depths by OpenGL 3.0's rule.
                let steps = match (layout[1], name.starts_with('D')) {
                    (BYTE, true) => 2f64.powi(14),
                    (SHORT, true) => 64.0,
                    (BYTE | SHORT | INT, false) if name.ends_with("SNORM") || layout[1] == BYTE => 2.0,
                    _ => 1.0,
                };
                if findings.succeeded(format!("{name} from {layout_name}")) {
                    findings.texels(format!("texels of {name} from {layout_name}"), TEXTURE_2D, 0, steps);
                }
            }
        }
    });
}

/// Gives the bound 2D texture an image whose values every layout holds exactly.
fn plain_image(internal: u32) {
    let words = words_for(internal, random_bytes(3, 24).into_iter().map(|it| f32::from(it % 2)));
    tex_image(TEXTURE_2D, 0, internal, SIZE, layout_for(internal), words.as_ptr());
}

/// The layouts but those in which Mesa gives a colour of 1 as 0: normalised integers of 32 bits.
fn readable_layouts() -> impl Iterator<Item = ([u32; 2], String)> {
    layouts().filter(|(layout, name)| {
        !matches!(layout[1], INT | UNSIGNED_INT) || name.contains("INTEGER") || name.contains("DEPTH")
    })
}

#[test]
fn a_colour_of_one_is_the_greatest_integer() {
    let [_, words] = rig::on("gles3.0-bare", || {
        let mut words = [[0u32; 2]; 2];
        texture(TEXTURE_2D);
        tex_image(TEXTURE_2D, 0, RG16F, [1; 3], [RG, FLOAT], [1f32, -1.0].as_ptr());
        gl!(glGetTexImage(TEXTURE_2D, 0, RG, UNSIGNED_INT, &mut words[0]); glGetTexImage(TEXTURE_2D, 0, RG, INT, &mut words[1]));
        words
    });
    assert_eq!(words, [[u32::MAX, 0], [i32::MAX as u32, -i32::MAX as u32]]);
}

/// The bytes that `read` writes, but for the bits of a depth and stencil pixel that GL leaves undefined.
fn written(ty: u32, read: impl Fn(*mut u8)) -> Vec<u8> {
    let mut bytes = vec![0xa5; 128];
    read(bytes.as_mut_ptr());
    if ty == FLOAT_32_UNSIGNED_INT_24_8_REV {
        bytes.chunks_mut(8).for_each(|pixel| pixel[5..].fill(0));
    }
    bytes
}

#[test]
fn every_format_is_read_back_in_every_layout() {
    compare(|findings| {
        texture(TEXTURE_2D);
        for (internal, name) in uncompressed() {
            plain_image(internal);
            for ([format, ty], layout) in readable_layouts() {
                let bytes = written(ty, |to| gl!(glGetTexImage(TEXTURE_2D, 0, format, ty, to)));
                findings.exactly(format!("{name} as {layout}"), bytes);
            }
        }
    });
}

#[test]
fn every_buffer_is_read_in_every_layout() {
    let is_everywhere =
        |name: &str| !["F", "SNORM", "E5", "12"].iter().any(|it| name.ends_with(it)) && !name.ends_with("16");
    for device in ES_DEVICES {
        compare_on(&[device], |findings| {
            let texture = texture(TEXTURE_2D);
            for (internal, name) in uncompressed().filter(|it| it.0 != RGB9_E5) {
                let point = match layout_for(internal)[0] {
                    DEPTH_COMPONENT => DEPTH_ATTACHMENT,
                    DEPTH_STENCIL => DEPTH_STENCIL_ATTACHMENT,
                    _ if device.ends_with("bare") && !is_everywhere(name) => continue,
                    _ => COLOR_ATTACHMENT0,
                };
                plain_image(internal);
                gl! {
                    glBindFramebuffer(FRAMEBUFFER, generate("glGenFramebuffers"));
                    glFramebufferTexture2D(FRAMEBUFFER, point, TEXTURE_2D, texture, 0);
                }
                if point != COLOR_ATTACHMENT0 {
                    gl!(glDrawBuffers(1, &NONE); glReadBuffer(NONE));
                }
                let stencil = [UNSIGNED_BYTE, SHORT, UNSIGNED_INT, FLOAT]
                    .map(|ty| ([STENCIL_INDEX, ty], format!("stencil {ty:#x}")));
                for ([format, ty], layout) in readable_layouts().chain(stencil) {
                    // It has two errors.
                    if format == DEPTH_STENCIL && point == COLOR_ATTACHMENT0 {
                        continue;
                    }
                    let bytes = written(ty, |to| gl!(glReadPixels(0, 0, 3, 2, format, ty, to)));
                    findings.exactly(format!("{name} as {layout}"), bytes);
                }
            }
        });
    }
}

#[test]
fn a_windows_depth_and_stencil_are_read() {
    compare(|findings| {
        gl!(glClearBufferfi(DEPTH_STENCIL, 0, 0.25f32, 0x5a); glEnable(SCISSOR_TEST); glScissor(4, 5, 3, 2));
        gl!(glClearBufferfi(DEPTH_STENCIL, 0, 0.75f32, 0xc3); glColorMask(0, 1, 0, 1); glStencilMask(3));
        let (mut depths, mut stencil) = ([0f32; 64], [0u8; 64]);
        gl!(glReadPixels(2, 3, 8, 8, DEPTH_COMPONENT, FLOAT, &mut depths));
        gl!(glReadPixels(2, 3, 8, 8, STENCIL_INDEX, UNSIGNED_BYTE, &mut stencil));
        findings.near("depth".into(), depths, 1e-6);
        findings.exactly("stencil".into(), stencil);
        let state = [
            SCISSOR_TEST,
            STENCIL_TEST,
            COLOR_WRITEMASK,
            STENCIL_WRITEMASK,
            STENCIL_FUNC,
            VIEWPORT,
            TEXTURE_BINDING_2D,
        ];
        findings.exactly("state".into(), state.into_iter().flat_map(integers));
    });
}

#[test]
fn colours_are_clamped_as_they_are_read_if_the_app_asks() {
    compare_on(&["gles3.0"], |findings| {
        let texture = texture(TEXTURE_2D);
        tex_image(TEXTURE_2D, 0, RGBA32F, [1; 3], [RGBA, FLOAT], [-2f32, 0.5, 3.0, -0.5].as_ptr());
        gl!(glBindFramebuffer(FRAMEBUFFER, generate("glGenFramebuffers")));
        gl!(glFramebufferTexture2D(FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, texture, 0));
        for clamp in [FIXED_ONLY, 1, 0] {
            let mut colour = [0f32; 4];
            gl!(glClampColor(CLAMP_READ_COLOR, clamp); glReadPixels(0, 0, 1, 1, RGBA, FLOAT, &mut colour));
            findings.exactly(
                format!("{clamp}"),
                colour.into_iter().chain([integers(CLAMP_READ_COLOR)[0] as f32]),
            );
        }
    });
}

/// Swap bytes, row length, skipped rows and pixels, alignment, skipped images, and image height.
fn set_modes(packs: bool, values: [i32; 7]) {
    let names = match packs {
        true => [
            PACK_SWAP_BYTES,
            PACK_ROW_LENGTH,
            PACK_SKIP_ROWS,
            PACK_SKIP_PIXELS,
            PACK_ALIGNMENT,
            PACK_SKIP_IMAGES,
            PACK_IMAGE_HEIGHT,
        ],
        false => [
            UNPACK_SWAP_BYTES,
            UNPACK_ROW_LENGTH,
            UNPACK_SKIP_ROWS,
            UNPACK_SKIP_PIXELS,
            UNPACK_ALIGNMENT,
            UNPACK_SKIP_IMAGES,
            UNPACK_IMAGE_HEIGHT,
        ],
    };
    names.into_iter().zip(values).for_each(|(name, value)| gl!(glPixelStorei(name, value)));
    assert_eq!(names.map(|name| integers(name)[0]), values);
}

#[test]
fn storage_modes_and_pixel_buffers_apply_to_every_target() {
    const PLAIN: [i32; 7] = [0, 0, 0, 0, 4, 0, 0];
    // Mesa swaps the wrong bytes where some are skipped.
    let modes =
        [PLAIN, [1, 4, 0, 0, 1, 0, 0], [0, 7, 2, 1, 8, 0, 0], [0, 0, 0, 0, 2, 1, 5], [0, 6, 1, 2, 8, 2, 6]];
    let kinds = [
        (RGB8, [RGB, UNSIGNED_BYTE]),
        (RGBA8, [BGRA, UNSIGNED_INT_8_8_8_8_REV]),
        (RG16UI, [RG_INTEGER, UNSIGNED_SHORT]),
        (RGB16, [BGR, UNSIGNED_SHORT]),
    ];
    let data = random_bytes(4, 2048);
    compare(|findings| {
        let (unpack, pack) = (buffer(PIXEL_UNPACK_BUFFER, &data), buffer(PIXEL_PACK_BUFFER, &data));
        for (&(target, name), (internal, layout @ [format, ty])) in
            TARGETS.iter().flat_map(|it| kinds.map(|kind| (it, kind)))
        {
            for (modes, is_buffered) in modes.into_iter().flat_map(|it| [(it, false), (it, true)]) {
                let (case, size) =
                    (format!("{name} {internal:#x} {modes:?} {is_buffered}"), size_for(target, [3, 3, 2]));
                let from = if is_buffered { null::<u8>().wrapping_add(8) } else { data.as_ptr() };
                let (face, [w, h, d]) = (faces(target).end - 1, size_for(target, [2, 2, 1]));
                texture(target);
                set_modes(false, modes);
                gl!(glBindBuffer(PIXEL_UNPACK_BUFFER, unpack * u32::from(is_buffered)); glBindBuffer(PIXEL_PACK_BUFFER, 0));
                faces(target).for_each(|face| tex_image(face, 0, internal, size, layout, from));
                match dimensions(target) {
                    1 => gl!(glTexSubImage1D(face, 0, 1, w, format, ty, from)),
                    2 => gl!(glTexSubImage2D(face, 0, 1, 1, w, h, format, ty, from)),
                    _ => gl!(glTexSubImage3D(face, 0, 1, 1, 1, w, h, d, format, ty, from)),
                }
                set_modes(true, PLAIN);
                findings.texels(format!("unpacked {case}"), face, 0, 0.1);

                let mut bytes = data.clone();
                // Mesa packs a 1D array's rows as images.
                set_modes(true, if target == TEXTURE_1D_ARRAY { PLAIN } else { modes });
                if is_buffered {
                    gl!(glBindBuffer(PIXEL_PACK_BUFFER, pack); glBufferSubData(PIXEL_PACK_BUFFER, 0usize, data.len(), data.as_ptr()));
                    gl!(glGetTexImage(face, 0, format, ty, 8usize));
                    let mapped = gl!(glMapBufferRange(PIXEL_PACK_BUFFER, 0usize, data.len(), MAP_READ_BIT) -> *const u8);
                    bytes.copy_from_slice(unsafe { std::slice::from_raw_parts(mapped, data.len()) });
                    gl!(glUnmapBuffer(PIXEL_PACK_BUFFER));
                } else {
                    gl!(glGetTexImage(face, 0, format, ty, bytes.as_mut_ptr()));
                }
                findings.exactly(format!("packed {case}"), bytes);
            }
        }
    });
}
