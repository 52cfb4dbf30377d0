//! Pictures as PNG files.

use super::SuiteError;
use image::{ImageError, ImageFormat, RgbaImage};
use std::fs::File;
use std::io::{Cursor, ErrorKind, Write};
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

/// Writes a reference whole or not at all, so that a run which is killed can't spoil one.
pub fn save_reference(path: &Path, png: &[u8]) -> Result<(), SuiteError> {
    let target = path.canonicalize().unwrap_or_else(|_| Path::new(".").join(path));
    let folder = target.parent().unwrap_or(Path::new("."));
    let save = || {
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(png)?;
        Ok(file.persist(&target).map(drop)?)
    };
    save().map_err(SuiteError::file(path))
}

/// `NAME.LABEL.png` for `NAME.png`.
pub fn variant(path: &Path, label: &str) -> PathBuf {
    path.with_extension(format!("{label}.png"))
}
