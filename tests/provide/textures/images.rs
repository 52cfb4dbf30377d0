//! Copies, mipmaps, compressed images, immutable storage, and what is told of each.

use super::tables::*;
use super::*;
use std::ptr::null;

/// Gives each face of the bound texture a level of random values.
pub fn fill(target: u32, level: i32, internal: u32, size: [i32; 3]) {
    let size = size_for(target, size);
    for face in faces(target) {
        let values =
            random_floats(u64::from(face) + 100 * level as u64, 4 * size.iter().product::<i32>() as usize);
        tex_image(face, level, internal, size, layout_for(internal), words_for(internal, values).as_ptr());
    }
}

#[test]
fn mipmaps_are_made_for_every_format_and_target() {
    compare(|findings| {
        let in_2d = COLOURS.iter().chain(&DEPTHS[..5]).map(|format| (&TARGETS[1], *format));
        let others = [(RGBA8, "RGBA8"), (RGB32F, "RGB32F"), (R8_SNORM, "R8_SNORM")];
        for (&(target, name), (internal, format)) in
            in_2d.chain(TARGETS.iter().flat_map(|it| others.map(|format| (it, format))))
        {
            texture(target);
            fill(target, 0, internal, [4, 4, 2]);
            gl!(glGenerateMipmap(target));
            if findings.succeeded(format!("{name} {format}")) {
                // The driver's curve for sRGB is rough.
                let steps = if format.starts_with('S') { 3.0 } else { 2.0 };
                (1..4).for_each(|level| {
                    findings.texels(format!("{name} {format} {level}"), faces(target).end - 1, level, steps)
                });
            }
        }
    });
}

#[test]
fn the_framebuffer_is_copied_to_every_format_and_target() {
    compare(|findings| {
        for (source, point, formats) in [
            (RGBA8, COLOR_ATTACHMENT0, COLOURS),
            (RGB8, COLOR_ATTACHMENT0, COLOURS),
            (SRGB8_ALPHA8, COLOR_ATTACHMENT0, &COLOURS[..6]),
            (RGBA16UI, COLOR_ATTACHMENT0, INTEGERS),
            (DEPTH24_STENCIL8, DEPTH_STENCIL_ATTACHMENT, DEPTHS),
        ] {
            let attached = texture(TEXTURE_2D);
            fill(TEXTURE_2D, 0, source, [8, 8, 1]);
            gl!(glBindFramebuffer(FRAMEBUFFER, generate("glGenFramebuffers")));
            gl!(glFramebufferTexture2D(FRAMEBUFFER, point, TEXTURE_2D, attached, 0));
            if point != COLOR_ATTACHMENT0 {
                gl!(glDrawBuffers(1, &NONE); glReadBuffer(NONE));
            }
            gl!(glEnable(SCISSOR_TEST); glScissor(0, 0, 1, 1));
            let in_2d = formats.iter().map(|format| (&TARGETS[1], format));
            let others = TARGETS.iter().flat_map(|it| [1, formats.len() - 2].map(|at| (it, &formats[at])));
            for (&(target, name), &(internal, format)) in in_2d.chain(others) {
                let (case, face) = (format!("{source:#x} to {name} {format}"), faces(target).end - 1);
                texture(target);
                fill(target, 0, internal, [4, 4, 2]);
                match dimensions(target) {
                    1 => {
                        gl!(glCopyTexImage1D(face, 0, internal, 1, 2, 4, 0); glCopyTexSubImage1D(face, 0, 1, 5, 4, 2))
                    }
                    2 => {
                        gl!(glCopyTexImage2D(face, 0, internal, 1, 2, 4, 4, 0); glCopyTexSubImage2D(face, 0, 1, 2, 5, 4, 3, 2))
                    }
                    _ => gl!(glCopyTexSubImage3D(face, 0, 1, 2, 1, 5, 4, 3, 2)),
                }
                if findings.succeeded(case.clone()) {
                    findings.texels(format!("texels of {case}"), face, 0, 1.0);
                }
            }
        }
    });
}

#[test]
fn rgtc_blocks_are_decoded_replaced_and_given_back() {
    compare(|findings| {
        for (&(internal, name), target) in
            RGTC.iter().flat_map(|it| [(it, TEXTURE_2D), (it, TEXTURE_2D_ARRAY)])
        {
            let (block, data) = (if name.ends_with('1') { 8 } else { 16 }, random_bytes(5, 256));
            // Mesa doesn't take an end of -128 for -127.
            let data = Vec::from_iter(data.into_iter().map(|it| if it == 0x80 { 0x81 } else { it }));
            let (data, part) = (data.as_ptr(), data[200..].as_ptr());
            texture(target);
            match target {
                TEXTURE_2D => gl! {
                    glCompressedTexImage2D(target, 0, internal, 10, 7, 0, 6 * block, data);
                    glCompressedTexSubImage2D(target, 0, 4, 4, 6, 3, internal, 2 * block, part);
                },
                _ => gl! {
                    glCompressedTexImage3D(target, 0, internal, 10, 7, 2, 0, 12 * block, data);
                    glCompressedTexSubImage3D(target, 0, 4, 0, 1, 4, 7, 1, internal, 2 * block, part);
                },
            }
            findings.texels(format!("{name} {target:#x}"), target, 0, 1.0);
            let mut blocks = vec![0u8; level_integer(target, 0, TEXTURE_COMPRESSED_IMAGE_SIZE) as usize];
            gl!(glGetCompressedTexImage(target, 0, blocks.as_mut_ptr()));
            findings.exactly(format!("blocks of {name} {target:#x}"), blocks);
        }
    });
}

#[test]
fn texels_are_compressed() {
    let s3tc = [
        COMPRESSED_RGB_S3TC_DXT1_EXT,
        COMPRESSED_RGBA_S3TC_DXT1_EXT,
        COMPRESSED_RGBA_S3TC_DXT3_EXT,
        COMPRESSED_RGBA_S3TC_DXT5_EXT,
    ];
    let generic = [
        COMPRESSED_RED,
        COMPRESSED_RG,
        COMPRESSED_RGB,
        COMPRESSED_RGBA,
        COMPRESSED_SRGB,
        COMPRESSED_SRGB_ALPHA,
    ];
    // Two colours in a block survive any encoder.
    let texels = Vec::from_iter(
        (0..64).flat_map(|at| if at % 3 == 0 { [255u8, 0, 255, 255] } else { [0, 255, 0, 255] }),
    );
    for (device, others) in [("gles3.0", &s3tc[..]), ("gles3.0-bare", &generic[..])] {
        compare_on(&[device], |findings| {
            for internal in RGTC.iter().map(|it| it.0).chain(others.iter().copied()) {
                texture(TEXTURE_2D);
                tex_image(TEXTURE_2D, 0, internal, [8, 8, 1], [RGBA, UNSIGNED_BYTE], texels.as_ptr());
                gl!(glTexSubImage2D(TEXTURE_2D, 0, 4, 0, 4, 4, RGBA, UNSIGNED_BYTE, texels.as_ptr()));
                findings.texels(format!("{internal:#x}"), TEXTURE_2D, 0, 1.0);
            }
        });
    }
}

fn describe(target: u32, level: i32) -> Vec<i32> {
    let exact = [
        TEXTURE_WIDTH,
        TEXTURE_HEIGHT,
        TEXTURE_DEPTH,
        TEXTURE_INTERNAL_FORMAT,
        TEXTURE_RED_TYPE,
        TEXTURE_GREEN_TYPE,
        TEXTURE_BLUE_TYPE,
        TEXTURE_ALPHA_TYPE,
        TEXTURE_DEPTH_TYPE,
        TEXTURE_SHARED_SIZE,
        TEXTURE_COMPRESSED,
        TEXTURE_SAMPLES,
    ];
    // A driver chooses the sizes.
    let sizes = [
        TEXTURE_RED_SIZE,
        TEXTURE_GREEN_SIZE,
        TEXTURE_BLUE_SIZE,
        TEXTURE_ALPHA_SIZE,
        TEXTURE_DEPTH_SIZE,
        TEXTURE_STENCIL_SIZE,
    ];
    let ask = |name| level_integer(target, level, name);
    exact.map(ask).into_iter().chain(sizes.map(|name| ask(name).signum())).collect()
}

#[test]
fn levels_and_proxies_are_described() {
    compare(|findings| {
        for (internal, name) in uncompressed().chain(RGTC.iter().copied()) {
            texture(TEXTURE_2D);
            fill(TEXTURE_2D, 1, internal, [4, 8, 1]);
            findings.exactly(name.into(), [describe(TEXTURE_2D, 1), describe(TEXTURE_2D, 0)].concat());
        }
        for (&(target, name), side) in PROXIES.iter().flat_map(|it| [(it, 4), (it, 1 << 20)]) {
            tex_image(target, 0, RGB16F, size_for(target, [side; 3]), [RGB, FLOAT], null::<u8>());
            findings.exactly(format!("{name} {side}"), describe(target, 0));
        }
    });
}

#[test]
fn immutable_storage_has_all_its_levels() {
    compare(|findings| {
        for &(target, name) in TARGETS {
            let ([w, h, d], levels) =
                (size_for(target, [8, 4, 2]), if target == TEXTURE_RECTANGLE { 1 } else { 3 });
            let face = faces(target).end - 1;
            texture(target);
            match dimensions(target) {
                1 => gl!(glTexStorage1D(target, levels, RGB10, w)),
                2 => gl!(glTexStorage2D(target, levels, RGB10, w, h)),
                _ => gl!(glTexStorage3D(target, levels, RGB10, w, h, d)),
            }
            findings.exactly(name.into(), (0..levels).flat_map(|level| describe(face, level)));
            tex_image(face, 0, RGB10, [w, h, d], [RGB, FLOAT], null::<u8>());
            findings.succeeded(format!("another image for {name}"));
        }
    });
}

#[test]
fn renderbuffers_are_described() {
    compare_on(&["gles3.0"], |findings| {
        gl!(glBindRenderbuffer(RENDERBUFFER, generate("glGenRenderbuffers")));
        let stencil = [STENCIL_INDEX, STENCIL_INDEX1, STENCIL_INDEX4, STENCIL_INDEX8, STENCIL_INDEX16]
            .map(|it| (it, "stencil"));
        for (internal, name) in uncompressed().filter(|it| it.0 != RGB9_E5).chain(stencil) {
            gl!(glRenderbufferStorage(RENDERBUFFER, internal, 3, 2));
            let ask = |name| {
                let mut value = -1i32;
                gl!(glGetRenderbufferParameteriv(RENDERBUFFER, name, &mut value));
                value
            };
            let sizes = (RENDERBUFFER_RED_SIZE..=RENDERBUFFER_STENCIL_SIZE).map(|name| ask(name).signum());
            findings.exactly(
                format!("{name} {internal:#x}"),
                sizes.chain([ask(RENDERBUFFER_INTERNAL_FORMAT), ask(RENDERBUFFER_WIDTH)]),
            );
        }
    });
}
