//! The formats of images as GL's pixel transfers and queries know them, and the state that those transfers depend on.

use crate::compute::TexelFormat;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::restore::Restore;

/// The type of a format's components, as `GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE` gives it, and the bits of each.
pub(super) fn components(format: TexelFormat) -> (u32, [u32; 4]) {
    use TexelFormat::*;
    let (count, bits) = match format {
        R11fG11fB10f => return (glow::FLOAT, [11, 11, 10, 0]),
        Rgb10A2 => return (glow::UNSIGNED_NORMALIZED, [10, 10, 10, 2]),
        Rgb10A2ui => return (glow::UNSIGNED_INT, [10, 10, 10, 2]),
        R32f | R16f | R16 | R8 | R16Snorm | R8Snorm | R32i | R16i | R8i | R32ui | R16ui | R8ui => {
            (1, 8 * format.bytes())
        }
        Rg32f | Rg16f | Rg16 | Rg8 | Rg16Snorm | Rg8Snorm | Rg32i | Rg16i | Rg8i | Rg32ui | Rg16ui
        | Rg8ui => (2, 4 * format.bytes()),
        _ => (4, 2 * format.bytes()),
    };
    let ty = match format {
        Rgba16 | Rg16 | R16 | Rgba8 | Rg8 | R8 => glow::UNSIGNED_NORMALIZED,
        Rgba16Snorm | Rg16Snorm | R16Snorm | Rgba8Snorm | Rg8Snorm | R8Snorm => glow::SIGNED_NORMALIZED,
        _ => layout(widest(format.scalar()))[1],
    };
    (ty, std::array::from_fn(|at| if at < count { bits as u32 } else { 0 }))
}

/// The format that holds any four values of a `scalar` that a shader can sample.
pub(super) fn widest(scalar: crate::reflection::Scalar) -> TexelFormat {
    match scalar {
        crate::reflection::Scalar::I32 => TexelFormat::Rgba32i,
        crate::reflection::Scalar::U32 => TexelFormat::Rgba32ui,
        _ => TexelFormat::Rgba32f,
    }
}

/// The pixel format and type that have the very bits of `format` (OpenGL 4.6, table 8.27).
pub(super) fn layout(format: TexelFormat) -> [u32; 2] {
    use glow::*;
    let (ty, bits) = match format {
        TexelFormat::Rgba32f => return [RGBA, FLOAT],
        TexelFormat::Rgba32i => return [RGBA_INTEGER, INT],
        TexelFormat::Rgba32ui => return [RGBA_INTEGER, UNSIGNED_INT],
        _ => components(format),
    };
    let formats = if matches!(ty, INT | UNSIGNED_INT) {
        [RED_INTEGER, RG_INTEGER, RGB_INTEGER, RGBA_INTEGER]
    } else {
        [RED, RG, RGB, RGBA]
    };
    let is_signed = matches!(ty, INT | SIGNED_NORMALIZED);
    let ty = match (ty, bits[0]) {
        (_, 11) => UNSIGNED_INT_10F_11F_11F_REV,
        (_, 10) => UNSIGNED_INT_2_10_10_10_REV,
        (FLOAT, 16) => HALF_FLOAT,
        (_, 8) => {
            if is_signed {
                BYTE
            } else {
                UNSIGNED_BYTE
            }
        }
        (_, 16) => {
            if is_signed {
                SHORT
            } else {
                UNSIGNED_SHORT
            }
        }
        _ => ty,
    };
    [formats[bits.iter().filter(|it| **it > 0).count() - 1], ty]
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Pack,
    Unpack,
}

/// Makes transfers in one direction use plain memory with no gaps, until the result is dropped.
pub(super) fn tighten(job: Job, direction: Direction) -> impl Sized {
    use glow::*;
    const UNPACK_FLIP_Y_WEBGL: u32 = 0x9240;
    const UNPACK_PREMULTIPLY_ALPHA_WEBGL: u32 = 0x9241;
    let (gl, is_desktop) = (job.gl(), job.driver.is_desktop());
    let (target, binding, alignment, mut names) = match direction {
        Direction::Pack => (
            PIXEL_PACK_BUFFER,
            PIXEL_PACK_BUFFER_BINDING,
            PACK_ALIGNMENT,
            vec![PACK_ROW_LENGTH, PACK_SKIP_ROWS, PACK_SKIP_PIXELS],
        ),
        Direction::Unpack => {
            let names = vec![
                UNPACK_ROW_LENGTH,
                UNPACK_SKIP_ROWS,
                UNPACK_SKIP_PIXELS,
                UNPACK_IMAGE_HEIGHT,
                UNPACK_SKIP_IMAGES,
            ];
            (PIXEL_UNPACK_BUFFER, PIXEL_UNPACK_BUFFER_BINDING, UNPACK_ALIGNMENT, names)
        }
    };
    match direction {
        Direction::Pack if is_desktop => names.push(PACK_SWAP_BYTES),
        Direction::Unpack if is_desktop => names.push(UNPACK_SWAP_BYTES),
        Direction::Unpack if cfg!(webgl) => {
            names.extend([UNPACK_FLIP_Y_WEBGL, UNPACK_PREMULTIPLY_ALPHA_WEBGL])
        }
        _ => {}
    }
    let wanted = names.into_iter().map(|name| (name, 0)).chain([(alignment, 1)]);
    let changed = Vec::from_iter(
        wanted.map(|(name, own)| (name, own, job.integer(name) as i32)).filter(|it| it.1 != it.2),
    );
    let apps = job.buffer(binding);
    // SAFETY: a job's context is current, and has this state since it has integer textures.
    unsafe {
        changed.iter().for_each(|(name, own, _)| gl.pixel_store_i32(*name, *own));
        apps.inspect(|_| gl.bind_buffer(target, None));
        Restore(move || {
            changed.iter().for_each(|(name, _, apps)| gl.pixel_store_i32(*name, *apps));
            apps.inspect(|apps| gl.bind_buffer(target, Some(*apps)));
        })
    }
}

/// Keeps `glReadPixels` from clamping floats, until the result is dropped.
pub(super) fn unclamp(job: Job) -> impl Sized {
    let (driver, clamps) = (job.driver, || job.integer(glow::CLAMP_READ_COLOR) == u32::from(glow::TRUE));
    // SAFETY: a job's context is current, and any desktop one with integer textures has the call.
    (driver.is_desktop() && clamps()).then(|| unsafe {
        driver.calls.clamp_read_colour(false);
        Restore(|| driver.calls.clamp_read_colour(true))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_has_components_of_its_own_that_fill_a_texel() {
        for (position, format) in TexelFormat::ALL.iter().enumerate() {
            assert_eq!(components(*format).1.iter().sum::<u32>() as usize, 8 * format.bytes(), "{format:?}");
            assert_eq!(
                TexelFormat::ALL.iter().position(|it| components(*it) == components(*format)),
                Some(position)
            );
        }
    }
}
