//! Reads files up to a limit, and writes them whole or not at all.

use super::SuiteError;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

/// The most that a test, a shader or a project file may hold.
const TEXT_MIB: u64 = 16;
/// The most that a file of data may hold, and a picture once it is unpacked.
pub const DATA_MIB: u64 = 256;

fn read_at_most(path: &Path, mib: u64) -> io::Result<Vec<u8>> {
    let (most, mut bytes) = (mib << 20, Vec::new());
    #[cfg(not(webgl))]
    let (file, len) = File::open(path).and_then(|file| file.metadata().map(|it| (file, it.len())))?;
    #[cfg(webgl)]
    let (file, len) = (io::Cursor::new(super::browser::read_file(path, most + 1)?), 0);
    // A device or a pipe doesn't say how long it is.
    if len > most || file.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::other(format!("it is larger than the limit of {mib} MiB")));
    }
    Ok(bytes)
}

pub fn read_data(path: &Path) -> io::Result<Vec<u8>> {
    read_at_most(path, DATA_MIB)
}

/// Text without its byte-order mark. That tells UTF-16 from UTF-8.
pub fn decode_text(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub fn read_text(path: &Path) -> Result<String, SuiteError> {
    Ok(decode_text(&read_at_most(path, TEXT_MIB).map_err(SuiteError::file(path))?))
}

/// Writes a file, and the folders that it needs. A link of that name is replaced, not followed.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), SuiteError> {
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    let write = || {
        std::fs::create_dir_all(&folder)?;
        // Unlike `NamedTempFile::new_in`, this gives the permissions of any other new file.
        let mut file = tempfile::Builder::new().make_in(&folder, |path| File::create_new(path))?;
        file.write_all(contents.as_ref())?;
        Ok(file.persist(path).map(drop)?)
    };
    write().map_err(SuiteError::file(path))
}

/// Writes a file that the user named, which may be a link or a pipe.
pub fn write_named(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), SuiteError> {
    // An empty file is one that the caller has made for this, and may hold open.
    if path.metadata().map_or(path.is_symlink(), |file| !file.is_file() || file.len() == 0) {
        let written = std::fs::write(path, contents);
        return written
            .inspect_err(|_| _ = path.is_file().then(|| File::create(path)))
            .map_err(SuiteError::file(path));
    }
    write_file(path.canonicalize().as_deref().unwrap_or(path), contents)
}

/// One name for a file, however its path is spelt, and whether or not it exists yet.
pub fn identity(path: &Path) -> PathBuf {
    let mut real = Path::new(".").canonicalize().unwrap_or_default();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = real.pop(),
            _ => real.push(part),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    real
}

/// Whether `path` goes through a link. What a shader or a test names is looked for beside it, so of two paths
/// to one file, the one with no link is the one that its author meant.
pub fn is_linked(path: &Path) -> bool {
    path.ancestors().any(Path::is_symlink)
}
