//! Pictures as PNG files.

use super::files::{DATA_MIB, read_data};
use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, Limits, RgbaImage};
use std::io::{self, Cursor, ErrorKind};
use std::path::{Path, PathBuf};

/// Reads a PNG file of any colour type.
pub fn load(path: &Path) -> Result<RgbaImage, ImageError> {
    let decoder = PngDecoder::with_limits(Cursor::new(read_data(path)?), Limits::default())?;
    let (width, height) = decoder.dimensions();
    if decoder.total_bytes().max(4 * u64::from(width) * u64::from(height)) > DATA_MIB << 20 {
        let message = format!("its {width}x{height} pixels take more than the limit of {DATA_MIB} MiB");
        return Err(io::Error::other(message).into());
    }
    Ok(DynamicImage::from_decoder(decoder)?.into_rgba8())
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

/// Why a reference is kept where [`is_replaceable`] says no.
pub const NOT_OURS: &str = "glfit didn't write the file that is there; remove it first";

/// Whether there is nothing at `path`, or only a picture as [`encode`] wrote it. Other programs compress
/// the same pixels to other bytes.
pub fn is_replaceable(path: &Path) -> bool {
    match read_data(path) {
        Ok(bytes) => bytes.is_empty() || load(path).is_ok_and(|picture| encode(&picture) == bytes),
        Err(error) => error.kind() == ErrorKind::NotFound,
    }
}

/// `NAME.LABEL.png` for `NAME.png`.
pub fn variant(path: &Path, label: &str) -> PathBuf {
    path.with_extension(format!("{label}.png"))
}
