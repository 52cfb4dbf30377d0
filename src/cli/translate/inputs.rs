//! Reads shaders, and the files that they include.

use anyhow::{Context, Result, anyhow, bail};
use glfit::{IncludeResolver, Included, Source, Stage};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

/// Reading stops here, so that a wrong file or an endless pipe can't use up the memory.
const MAX_FILE_MIB: u64 = 64;

/// The file system, as one translation sees it.
pub struct Files {
    include_folders: Vec<PathBuf>,
    /// What diagnostics call each file that has been read, by its canonical path.
    names: Mutex<HashMap<PathBuf, String>>,
}

impl Files {
    pub fn new(include_folders: Vec<PathBuf>) -> Self {
        Self { include_folders, names: Mutex::default() }
    }

    /// Reads a program. `stage` is that of a lone file, or else of those whose names don't tell.
    pub fn sources(&self, paths: &[PathBuf], stage: Option<Stage>) -> Result<Vec<Source<'static>>> {
        let forced = stage.filter(|_| paths.len() == 1);
        let source = |path: &PathBuf| {
            let shown = path.display();
            if path.is_dir() {
                bail!("{shown} is a folder; name the shaders of one program");
            }
            let (name, bytes) = if path == Path::new("-") {
                ("stdin".to_owned(), read_all(io::stdin()).context("can't read standard input")?)
            } else {
                self.read(path).with_context(|| format!("can't read {shown}"))?
            };
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            let text = || String::from_utf8_lossy(&bytes).into_owned();
            let source = match extension.to_str() {
                Some("wgsl") => Source::wgsl(text()),
                Some("spv" | "spirv") => Source::spirv(bytes),
                _ => {
                    let stage = forced.or_else(|| Stage::from_path(path)).or(stage).ok_or_else(|| {
                        anyhow!("the name {shown} doesn't tell its stage; give it with --stage, as in --stage frag")
                    })?;
                    Source::glsl(stage, text())
                }
            };
            Ok(source.named(name))
        };
        paths.iter().map(source).collect()
    }

    /// Whether `path` leads to a shader or an included file.
    pub fn has_read(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.names().contains_key(&path))
    }

    fn names(&self) -> MutexGuard<'_, HashMap<PathBuf, String>> {
        self.names.lock().expect("nothing panics while it holds the names")
    }

    /// A file's name and contents. It keeps the name by which it was first reached.
    fn read(&self, path: &Path) -> io::Result<(String, Vec<u8>)> {
        let bytes = read_all(File::open(path)?)?;
        // A pipe has no canonical path.
        let canonical = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let name = self.names().entry(canonical).or_insert_with(|| path.display().to_string()).clone();
        Ok((name, bytes))
    }
}

impl IncludeResolver for Files {
    fn resolve(&self, path: &str, includer: &str) -> Result<Included, String> {
        let beside = Path::new(includer).parent().unwrap_or(Path::new(""));
        let folders = || std::iter::once(beside).chain(self.include_folders.iter().map(PathBuf::as_path));
        let path = path.replace('\\', "/");
        // `GL_ARB_shading_language_include` writes paths from the root of the search folders.
        let spellings = [path.trim_start_matches('/'), &path];
        let mut candidates = spellings.iter().flat_map(|path| folders().map(move |folder| folder.join(path)));
        let Some(found) = candidates.find(|candidate| candidate.is_file()) else {
            let shown = |folder: &Path| match folder.display().to_string() {
                name if name.is_empty() => ".".to_owned(),
                name => name,
            };
            let searched: Vec<String> = folders().map(shown).collect();
            return Err(format!("it isn't in {}; add its folder with -I", searched.join(" or ")));
        };
        let (name, bytes) = self.read(&found).map_err(|error| format!("{}: {error}", found.display()))?;
        Ok(Included { name, text: String::from_utf8_lossy(&bytes).into_owned() })
    }
}

fn read_all(reader: impl Read) -> io::Result<Vec<u8>> {
    let most = MAX_FILE_MIB << 20;
    let mut bytes = Vec::new();
    if reader.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::other(format!("it is larger than {MAX_FILE_MIB} MiB")));
    }
    Ok(bytes)
}
