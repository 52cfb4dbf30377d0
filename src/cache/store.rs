//! A folder of checksummed files, of bounded size, that processes can share without a lock.
//!
//! A file is written under another name and then renamed, so a reader sees all of it or none. Nothing
//! is synced: a file that a power cut leaves short fails its checksum.

use super::key::Key;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

const SUFFIX: &str = ".glfit";
/// A file takes whole blocks of the disk.
const BLOCK: u64 = 4096;

#[derive(Debug)]
pub(super) struct Store {
    folder: PathBuf,
    limit: u64,
    /// How many more bytes may be written before the folder is measured again.
    allowance: Mutex<u64>,
}

/// It covers the key, so that a file under another's name fails too.
fn checksum(key: Key, payload: &[u8]) -> [u8; 4] {
    let mut sum = crc32fast::Hasher::new();
    sum.update(&key.0);
    sum.update(payload);
    sum.finalize().to_le_bytes()
}

/// Whether a name is that of an entry, or of one that was being written. The folder may hold the app's
/// own files too.
fn is_ours(name: &str) -> bool {
    let key = name.strip_suffix(SUFFIX).and_then(|stem| stem.split('-').next());
    key.is_some_and(|key| key.len() == 2 * size_of::<Key>() && key.bytes().all(|it| it.is_ascii_hexdigit()))
}

impl Store {
    pub fn new(folder: PathBuf, limit: u64) -> Self {
        // The app may change its working directory later.
        Self { folder: std::path::absolute(&folder).unwrap_or(folder), limit, allowance: Mutex::new(0) }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn path(&self, key: Key) -> PathBuf {
        self.folder.join(format!("{key}{SUFFIX}"))
    }

    /// What was written under `key`, if it is there and whole.
    pub fn read(&self, key: Key) -> Option<Vec<u8>> {
        let path = self.path(key);
        let len = fs::metadata(&path).ok().filter(|it| it.is_file() && it.len() <= self.limit)?.len();
        // Windows sets the time only of a file that is open for writing.
        let open = |write| File::options().read(true).write(write).open(&path);
        let file = open(cfg!(windows)).or_else(|_| open(false)).ok()?;
        let mut bytes = Vec::with_capacity(len.try_into().ok()?);
        (&file).take(self.limit).read_to_end(&mut bytes).ok()?;
        let (payload, sum) = bytes.split_last_chunk()?;
        if *sum != checksum(key, payload) {
            return None;
        }
        bytes.truncate(payload.len());
        // The time says which entries to keep. A read-only folder loses none anyway.
        let _ = file.set_modified(SystemTime::now());
        Some(bytes)
    }

    pub fn write(&self, key: Key, mut payload: Vec<u8>) -> io::Result<()> {
        payload.extend(checksum(key, &payload));
        fs::create_dir_all(&self.folder)?;
        self.make_room((payload.len() as u64).next_multiple_of(BLOCK))?;
        let prefix = format!("{key}-");
        let mut file = tempfile::Builder::new().prefix(&prefix).suffix(SUFFIX).tempfile_in(&self.folder)?;
        file.write_all(&payload)?;
        file.persist(self.path(key))?;
        Ok(())
    }

    /// Measuring the folder at every write would take quadratic time. So it is cut to 3/4 of the limit,
    /// and then 1/16 may be written unmeasured: four writers at once stay within the limit.
    fn make_room(&self, size: u64) -> io::Result<()> {
        let mut allowance = self.allowance.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(left) = allowance.checked_sub(size) {
            *allowance = left;
            return Ok(());
        }
        let most = self.limit / 4 * 3;
        self.trim(
            most.checked_sub(size).ok_or_else(|| io::Error::other("the entry exceeds the size limit"))?,
        )?;
        *allowance = self.limit / 16;
        Ok(())
    }

    /// Removes all but the most recently used `room` bytes.
    fn trim(&self, room: u64) -> io::Result<()> {
        let describe = |entry: io::Result<fs::DirEntry>| {
            let entry = entry.ok().filter(|entry| entry.file_name().to_str().is_some_and(is_ours))?;
            let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
            Some((metadata.modified().ok()?, metadata.len().max(1).next_multiple_of(BLOCK), entry.path()))
        };
        let mut files: Vec<_> = fs::read_dir(&self.folder)?.filter_map(describe).collect();
        files.sort_unstable();
        let mut total: u64 = files.iter().map(|(_, size, _)| size).sum();
        for (_, size, path) in files {
            if total <= room {
                break;
            }
            // Another process may have removed it first.
            if fs::remove_file(path).err().is_none_or(|error| error.kind() == io::ErrorKind::NotFound) {
                total -= size;
            }
        }
        if total <= room { Ok(()) } else { Err(io::Error::other("old entries can't be removed")) }
    }
}
