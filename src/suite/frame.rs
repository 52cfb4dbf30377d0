//! Checks a frame that the caller's own code drew.

use super::files::write_named;
use super::{Tolerance, compare_images, default_output, picture, write_file};
use glow::HasContext;
use image::RgbaImage;
use std::path::Path;

/// The variable that makes `cargo test` write references.
pub(super) const BLESS_VARIABLE: &str = "GLFIT_BLESS";

pub(super) fn blessing() -> bool {
    std::env::var_os(BLESS_VARIABLE).is_some_and(|value| value == "1")
}

/// Reads the framebuffer that is bound for reading, as a window would show it.
///
/// # Safety
///
/// The context of `gl` must be current, with no pixel pack buffer and the default pack parameters.
pub unsafe fn read_frame(gl: &glow::Context, width: u32, height: u32) -> RgbaImage {
    let mut frame = RgbaImage::new(width, height);
    let pixels = glow::PixelPackData::Slice(Some(&mut frame));
    // SAFETY: with the default pack parameters, GL writes the four bytes a pixel that `frame` has.
    unsafe { gl.read_pixels(0, 0, width as i32, height as i32, glow::RGBA, glow::UNSIGNED_BYTE, pixels) };
    image::imageops::flip_vertical_in_place(&mut frame);
    frame
}

/// Compares `frame` with the PNG file `reference`. With `GLFIT_BLESS=1` in the environment, a
/// reference that is missing or differs is written instead, unless another program made the file.
///
/// # Panics
///
/// If the reference is missing or differs. The message says where the frame and the difference were saved.
#[track_caller]
pub fn assert_frame(frame: &RgbaImage, reference: impl AsRef<Path>, tolerance: Tolerance) {
    let path = reference.as_ref();
    let (mut message, difference) = match picture::load_reference(path, &format!("{BLESS_VARIABLE}=1")) {
        Err(message) => (message, None),
        Ok(reference) => match compare_images(&reference, frame, tolerance) {
            Ok(()) => return,
            Err(mismatch) => (format!("{}: {mismatch}", path.display()), mismatch.difference().cloned()),
        },
    };
    if blessing() {
        assert!(picture::is_replaceable(path), "{} was not written: {}", path.display(), picture::NOT_OURS);
        return write_named(path, picture::encode(frame)).unwrap_or_else(|error| panic!("{error}"));
    }
    let stem = default_output().join(super::report::file_name(&path.to_string_lossy()));
    for (label, image) in [("actual", Some(frame)), ("difference", difference.as_ref())] {
        let (Some(image), saved) = (image, picture::variant(&stem, label)) else { continue };
        message += &match write_file(&saved, picture::encode(image)) {
            Ok(()) => format!("\n{label}: {}", saved.display()),
            Err(error) => format!("\n{label}: not saved: {error}"),
        };
    }
    panic!("{message}");
}
