//! The errors of a core profile, and the state that is asked for.

use super::images::fill;
use super::tables::*;
use super::*;

/// Notes the error of each call, under its own text.
macro_rules! attempt {
    ($findings:expr, $case:expr; $($name:ident $arguments:tt;)*) => {
        $(gl!($name $arguments);
        $findings.succeeded(format!("{}: {}", $case, stringify!($name $arguments)));)*
    };
}

#[test]
fn wrong_calls_raise_the_drivers_errors() {
    compare(|findings| {
        let mut room = [0u8; 4096];
        let data = room.as_mut_ptr();
        let other = texture(TEXTURE_1D);
        texture(TEXTURE_2D);
        fill(TEXTURE_2D, 0, RGBA8, [8, 8, 1]);
        attempt! {
            findings, "plain";
            glBindTexture(TEXTURE_2D, other);
            glBindTexture(TEXTURE_2D, 9999);
            glBindTexture(PROXY_TEXTURE_2D, 0);
            glActiveTexture(TEXTURE0 + 9999);
            glPixelStorei(UNPACK_ALIGNMENT, 3);
            glPixelStorei(PACK_SKIP_IMAGES, -1);
            glPixelStorei(TEXTURE_2D, 1);
            glTexImage2D(TEXTURE_3D, 0, RGBA8, 1, 1, 0, RGBA, FLOAT, data);
            glTexImage2D(TEXTURE_CUBE_MAP, 0, RGBA8, 1, 1, 0, RGBA, FLOAT, data);
            glTexImage2D(TEXTURE_CUBE_MAP_POSITIVE_X, 0, RGBA8, 1, 2, 0, RGBA, FLOAT, data);
            glTexImage2D(TEXTURE_RECTANGLE, 1, RGBA8, 1, 1, 0, RGBA, FLOAT, data);
            glTexImage2D(TEXTURE_2D, -1, RGBA8, 1, 1, 0, RGBA, FLOAT, data);
            glTexImage2D(TEXTURE_2D, 40, RGBA8, 1, 1, 0, RGBA, FLOAT, data);
            glTexImage2D(TEXTURE_2D, 0, RGBA8, -1, 1, 0, RGBA, FLOAT, data);
            glTexImage2D(TEXTURE_2D, 0, RGBA8, 1 << 20, 1 << 20, 0, RGBA, FLOAT, 0usize);
            glTexImage2D(TEXTURE_2D, 0, RGBA8, 3, 3, 1, RGBA, FLOAT, data);
            glTexImage2D(TEXTURE_2D, 0, 4, 1, 1, 0, RGBA, FLOAT, data);
            glTexImage2D(TEXTURE_2D, 0, ALPHA, 1, 1, 0, RGBA, FLOAT, data);
            glTexImage2D(TEXTURE_1D_ARRAY, 0, COMPRESSED_RED_RGTC1, 4, 4, 0, RED, FLOAT, data);
            glTexImage3D(TEXTURE_3D, 0, DEPTH_COMPONENT, 1, 1, 1, 0, DEPTH_COMPONENT, FLOAT, data);
            glTexSubImage2D(TEXTURE_2D, 1, 0, 0, 1, 1, RGBA, FLOAT, data);
            glTexSubImage2D(TEXTURE_2D, 0, 7, 0, 2, 1, RGBA, FLOAT, data);
            glTexSubImage2D(TEXTURE_2D, 0, -1, 0, 1, 1, RGBA, FLOAT, data);
            glTexSubImage2D(TEXTURE_2D, 0, 8, 8, 0, 0, BGRA, FLOAT, data);
            glTexSubImage2D(PROXY_TEXTURE_2D, 0, 0, 0, 1, 1, RGBA, FLOAT, data);
            glCopyTexImage2D(TEXTURE_2D, 1, RGBA8UI, 0, 0, 1, 1, 0);
            glCopyTexImage2D(TEXTURE_2D, 1, TEXTURE_2D, 0, 0, 1, 1, 0);
            glCopyTexSubImage2D(TEXTURE_2D, 0, 7, 7, 0, 0, 2, 2);
            glCompressedTexImage2D(TEXTURE_2D, 1, COMPRESSED_RED_RGTC1, 4, 4, 0, 7, data);
            glCompressedTexImage2D(TEXTURE_2D, 1, COMPRESSED_RED, 4, 4, 0, 8, data);
            glCompressedTexImage1D(TEXTURE_1D, 0, COMPRESSED_RED_RGTC1, 4, 0, 8, data);
            glCompressedTexSubImage2D(TEXTURE_2D, 0, 0, 0, 4, 4, COMPRESSED_RED_RGTC1, 8, data);
            glCompressedTexImage2D(TEXTURE_2D, 2, COMPRESSED_RED_RGTC1, 8, 8, 0, 32, data);
            glCompressedTexSubImage2D(TEXTURE_2D, 2, 2, 0, 4, 4, COMPRESSED_RED_RGTC1, 8, data);
            glGetCompressedTexImage(TEXTURE_2D, 0, data);
            glGetTexImage(TEXTURE_2D, 5, RGBA, FLOAT, data);
            glGetTexImage(TEXTURE_BUFFER, 0, RGBA, FLOAT, data);
            glGetTexLevelParameteriv(TEXTURE_2D, 0, TEXTURE_COMPRESSED_IMAGE_SIZE, data);
            glGetTexLevelParameteriv(TEXTURE_2D, 40, TEXTURE_WIDTH, data);
            glGetTexLevelParameteriv(TEXTURE_2D, 0, TEXTURE_2D, data);
            glReadPixels(0, 0, -1, 1, RGBA, FLOAT, data);
            glReadPixels(-1, 31, 2, 2, BGR, FLOAT, data);
            glTexStorage2D(TEXTURE_2D, 1, RGBA, 1, 1);
            glTexStorage2D(TEXTURE_2D, 3, RGBA8, 2, 2);
            glTexStorage2D(TEXTURE_2D, 0, RGBA8, 2, 2);
            glTexStorage2D(TEXTURE_RECTANGLE, 1, RGBA8, 2, 2);
            glTexBuffer(TEXTURE_2D, RGBA8, 0);
            glTexBuffer(TEXTURE_BUFFER, RGB8, 0);
            glTexBuffer(TEXTURE_BUFFER, RGBA8, 9999);
            glTexImage2DMultisample(TEXTURE_2D, 1, RGBA8, 1, 1, 0);
            glTexImage2DMultisample(TEXTURE_2D_MULTISAMPLE, 0, RGBA8, 1, 1, 0);
            glTexImage2DMultisample(TEXTURE_2D_MULTISAMPLE, 999, RGBA8, 1, 1, 0);
            glTexParameteri(TEXTURE_2D, TEXTURE_BORDER_COLOR, 0);
            glTexParameteri(TEXTURE_2D, TEXTURE_SWIZZLE_R, RGB);
            glTexParameteri(TEXTURE_2D, TEXTURE_BASE_LEVEL, -1);
            glTexParameteri(TEXTURE_RECTANGLE, TEXTURE_BASE_LEVEL, 1);
            glTexParameteri(TEXTURE_RECTANGLE, TEXTURE_WRAP_S, REPEAT);
            glTexParameteri(TEXTURE_RECTANGLE, TEXTURE_MIN_FILTER, LINEAR_MIPMAP_LINEAR);
            glTexParameteri(TEXTURE_2D_MULTISAMPLE, TEXTURE_MIN_FILTER, LINEAR);
            glBindSampler(0, 9999);
            glSamplerParameteri(9999, TEXTURE_WRAP_S, REPEAT);
            glRenderbufferStorage(RENDERBUFFER, RGBA8, 1, 1);
        }
        buffer(PIXEL_UNPACK_BUFFER, &room[..64]);
        buffer(PIXEL_PACK_BUFFER, &room[..64]);
        attempt! {
            findings, "with buffers";
            glTexImage2D(TEXTURE_2D, 0, RGBA8, 5, 4, 0, BGRA, UNSIGNED_BYTE, 0usize);
            glTexSubImage2D(TEXTURE_2D, 0, 0, 0, 1, 1, BGRA, FLOAT, 2usize);
            glTexSubImage2D(TEXTURE_2D, 0, 0, 0, 1, 1, BGRA, FLOAT, 48usize);
            glTexSubImage2D(TEXTURE_2D, 0, 0, 0, 1, 1, BGRA, FLOAT, 52usize);
            glGetTexImage(TEXTURE_2D, 0, RG, UNSIGNED_BYTE, 0usize);
            glReadPixels(0, 0, 5, 4, BGRA, UNSIGNED_BYTE, 0usize);
        }
    });
}

#[test]
fn each_target_has_its_own_bindings_and_parameters() {
    let names = [
        TEXTURE_WRAP_S,
        TEXTURE_WRAP_T,
        TEXTURE_MIN_FILTER,
        TEXTURE_LOD_BIAS,
        TEXTURE_MAX_LOD,
        TEXTURE_BORDER_COLOR,
        TEXTURE_SWIZZLE_RGBA,
        TEXTURE_SWIZZLE_A,
        TEXTURE_MAX_LEVEL,
        TEXTURE_COMPARE_FUNC,
    ];
    let bindings = [
        TEXTURE_BINDING_1D,
        TEXTURE_BINDING_2D,
        TEXTURE_BINDING_3D,
        TEXTURE_BINDING_1D_ARRAY,
        TEXTURE_BINDING_2D_ARRAY,
        TEXTURE_BINDING_RECTANGLE,
        TEXTURE_BINDING_CUBE_MAP,
    ];
    compare(|findings| {
        let textures = Vec::from_iter(TARGETS.iter().map(|it| texture(it.0)));
        assert_eq!(bindings.map(|name| integers(name)[0] as u32), *textures);
        for &(target, name) in TARGETS {
            let mut note = |when| {
                let mut values = names.map(|_| [0f32; 4]);
                names
                    .iter()
                    .zip(&mut values)
                    .for_each(|(name, to)| gl!(glGetTexParameterfv(target, *name, to)));
                findings.near(format!("{name} {when}"), values.concat(), 1e-6);
            };
            note("at first");
            gl! {
                glTexParameterf(target, TEXTURE_WRAP_T, CLAMP_TO_BORDER as f32);
                glTexParameterf(target, TEXTURE_LOD_BIAS, 1.5f32);
                glTexParameteriv(target, TEXTURE_BORDER_COLOR, &[i32::MAX, 1 << 30, 0, 1 << 28]);
                glTexParameteriv(target, TEXTURE_SWIZZLE_RGBA, &[ONE, ALPHA, ZERO, GREEN]);
            }
            note("once set");
        }
        gl!(glDeleteTextures(2, textures.as_ptr()));
        findings.exactly("bound".into(), bindings.map(|name| integers(name)[0] != 0));
        findings.exactly("alive".into(), textures.iter().map(|name| gl!(glIsTexture(*name) -> u8)));

        let (sampler, mut border, mut bias) = (generate("glGenSamplers"), [0; 4], 0f32);
        gl! {
            glSamplerParameterIiv(sampler, TEXTURE_BORDER_COLOR, &[-1, 2, 300, i32::MIN]);
            glSamplerParameteri(sampler, TEXTURE_LOD_BIAS, -2);
            glGetSamplerParameterIiv(sampler, TEXTURE_BORDER_COLOR, &mut border);
            glGetSamplerParameterfv(sampler, TEXTURE_LOD_BIAS, &mut bias);
        }
        findings.exactly("sampler".into(), border.into_iter().chain([bias as i32]));
    });
}
