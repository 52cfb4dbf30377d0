//! Pictures as PNG files.

use image::{ImageError, ImageFormat, RgbaImage};
use std::io::{Cursor, ErrorKind};
use std::path::{Path, PathBuf};

/// Reads a PNG file of any colour type.
pub fn load(path: &Path) -> Result<RgbaImage, ImageError> {
    Ok(image::open(path)?.into_rgba8())
}

/// Reads a reference, or says what to do about it. `bless` is how the user asks for references.
pub fn load_reference(path: &Path, bless: &str) -> Result<RgbaImage, String> {
    load(path).map_err(|error| match error {
        ImageError::IoError(error) if error.kind() == ErrorKind::NotFound => {
            format!("the reference {} is missing; {bless} writes it", path.display())
        }
        error => format!("the reference {} can't be read: {error}", path.display()),
    })
}

pub fn encode(picture: &RgbaImage) -> Vec<u8> {
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, ImageFormat::Png).expect("a picture with pixels can be written to memory");
    png.into_inner()
}

/// `NAME.LABEL.png` for `NAME.png`.
pub fn variant(path: &Path, label: &str) -> PathBuf {
    path.with_extension(format!("{label}.png"))
}
