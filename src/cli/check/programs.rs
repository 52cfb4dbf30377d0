//! Finds shaders, and pairs them into programs by their names.

use crate::cli::inputs::{Files, is_whole, read_all};
use anyhow::{Result, bail};
use glfit::suite::{decode_text, is_linked};
use glfit::{Source, Stage};
use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Extensions that other languages use too: C#, F#, Apps Script, the C shell.
const SHARED_EXTENSIONS: [&str; 4] = ["cs", "fs", "gs", "csh"];

pub struct Program {
    pub name: String,
    pub sources: Vec<Source<'static>>,
    /// The entry points, where a module holds more than one program.
    pub entry_points: Vec<(Stage, String)>,
    /// Whether it is a fragment entry point with no vertex one to go with it.
    pub separable: bool,
}

/// What a search found.
pub struct Found {
    pub programs: Vec<Program>,
    /// The `.glsl` files whose names tell no stage.
    pub stageless: Vec<PathBuf>,
}

pub struct Search<'a> {
    pub files: &'a Files,
    /// The stage of the files whose names don't tell.
    pub stage: Option<Stage>,
    /// Parts of the paths to leave out.
    pub exclusions: &'a [String],
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn is_module(path: &Path) -> bool {
    matches!(&*extension(path), "wgsl" | "spv" | "spirv")
}

fn holds_whole(path: &Path) -> bool {
    File::open(path).and_then(read_all).is_ok_and(|bytes| is_whole(path, &decode_text(&bytes)))
}

/// The path without the part of its name that tells the stage: `sky` for `sky.vert` and `sky_vs.glsl`,
/// and the folder for `vertex.glsl`.
fn stem(path: &Path) -> PathBuf {
    let bare = path.with_extension("");
    if Stage::from_name(&extension(path)).is_some() {
        return bare;
    }
    match bare.file_name().unwrap_or_default().to_string_lossy().rsplit_once(['.', '_', '-']) {
        Some((stem, _)) => path.with_file_name(stem),
        None => path.with_file_name(""),
    }
}

impl Search<'_> {
    pub fn run(&self, paths: &[PathBuf]) -> Result<Found> {
        let mut found = Vec::new();
        for root in paths {
            let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
            let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
            for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name())) {
                let (path, is_named) = match entry {
                    Ok(entry) if entry.file_type().is_file() => (entry.path().to_owned(), entry.depth() == 0),
                    Ok(_) => continue,
                    // What lies behind a link back to a folder above is found there.
                    Err(error) if error.loop_ancestor().is_some() => continue,
                    // Reading it says what is wrong, if it is a shader at all.
                    Err(error) => match error.path() {
                        Some(path) if !path.is_dir() => (path.to_owned(), error.depth() == 0),
                        _ => bail!(error),
                    },
                };
                if !self.exclusions.iter().any(|text| path.to_string_lossy().contains(text)) {
                    found.push((path, is_named));
                }
            }
        }
        found.sort_by_cached_key(|(path, _)| is_linked(path));
        let (mut shaders, mut stageless, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for (path, is_named) in found {
            let is_glsl = matches!(&*extension(&path), "glsl" | "essl");
            let list = match Stage::from_path(&path) {
                _ if is_named || is_module(&path) => &mut shaders,
                Some(_) if !self.is_foreign(&path)? => &mut shaders,
                None if is_glsl && self.stage.is_some() => &mut shaders,
                None if (is_glsl || extension(&path) == "slang") && holds_whole(&path) => &mut shaders,
                None if is_glsl => &mut stageless,
                _ => continue,
            };
            if seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                list.push(path);
            }
        }
        let mut programs = Vec::new();
        for (name, paths) in pair(shaders) {
            let sources = paths.iter().map(|path| {
                self.files.sources(std::slice::from_ref(path), Stage::from_path(path).or(self.stage))
            });
            programs.extend(split(name, sources.collect::<Result<Vec<_>>>()?.concat()));
        }
        programs.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Found { programs, stageless })
    }

    /// Whether `path` has a shader's extension, but is in another language.
    fn is_foreign(&self, path: &Path) -> Result<bool> {
        if !SHARED_EXTENSIONS.contains(&&*extension(path)) {
            return Ok(false);
        }
        let is_glsl = |source: &Source| {
            matches!(&source.code, glfit::Code::Glsl(_, text)
                if ["#version", "#include", "void main"].iter().any(|mark| text.contains(mark)))
        };
        Ok(!self.files.sources(&[path.to_owned()], None)?.iter().any(is_glsl))
    }
}

/// The files of each program, with its name. A file that has no partners, or rivals for its stage, stands alone.
fn pair(shaders: Vec<PathBuf>) -> Vec<(String, Vec<PathBuf>)> {
    let mut groups: BTreeMap<_, Vec<PathBuf>> = BTreeMap::new();
    for path in shaders {
        let key = match Stage::from_path(&path) {
            None | Some(Stage::Compute) => (path.clone(), None),
            Some(_) => (stem(&path), Some(is_module(&path))),
        };
        groups.entry(key).or_default().push(path);
    }
    let mut programs = Vec::new();
    for ((stem, _), mut paths) in groups {
        paths.sort_by_key(|path| Stage::from_path(path));
        let has_rivals = paths.windows(2).any(|two| Stage::from_path(&two[0]) == Stage::from_path(&two[1]));
        if paths.len() == 1 || has_rivals {
            programs.extend(paths.into_iter().map(|path| (path.display().to_string(), vec![path])));
        } else {
            // As a shell would write them: `sky.{vert,frag}`.
            let stem = stem.display().to_string();
            let names = Vec::from_iter(paths.iter().map(|path| path.display().to_string()));
            let start = Some(format!("{stem}.")).filter(|start| names.iter().all(|it| it.starts_with(start)));
            let start = start.unwrap_or(stem);
            let ends = Vec::from_iter(names.iter().map(|name| name.strip_prefix(&start).unwrap_or(name)));
            programs.push((format!("{start}{{{}}}", ends.join(",")), paths));
        }
    }
    programs
}

/// The programs in `sources`. Modules with more than one give one for each entry point, in which a
/// fragment entry point takes the vertex one too if there is no choice.
fn split(name: String, sources: Vec<Source<'static>>) -> Vec<Program> {
    // A module that can't be read has none; translating it then says why.
    let entries = Vec::from_iter(sources.iter().flat_map(|it| glfit::entry_points(it).unwrap_or_default()));
    let count = |stage| entries.iter().filter(|entry| entry.0 == stage).count();
    let (vertices, fragments) = (count(Stage::Vertex), count(Stage::Fragment));
    if entries.len() <= 1 || (entries.len(), vertices, fragments) == (2, 1, 1) {
        return vec![Program { name, sources, entry_points: Vec::new(), separable: false }];
    }
    let is_shared = |stage| stage == Stage::Vertex && vertices == 1 && fragments > 0;
    let programs = entries.iter().filter(|entry| !is_shared(entry.0)).map(|entry| Program {
        name: format!("{name}:{}", entry.1),
        sources: sources.clone(),
        entry_points: vec![entry.clone()],
        separable: entry.0 == Stage::Fragment && vertices > 1,
    });
    programs.collect()
}
