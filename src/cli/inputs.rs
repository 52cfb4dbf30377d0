//! Reads shaders, the files that they include, and the options that say how.

use anyhow::{Context, Result, anyhow, bail};
use glfit::caps::Workaround;
use glfit::suite::decode_text;
use glfit::{IncludeResolver, Included, Options, SmallFloats, Source, Stage};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

/// Reading stops here, so that a wrong file or an endless pipe can't use up the memory.
const MAX_FILE_MIB: u64 = 64;

#[derive(clap::Args)]
pub struct SourceOptions {
    /// Define a macro, as 1 if there is no value
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = parse_define)]
    defines: Vec<(String, String)>,
    /// Look here for #include files that aren't beside the file that asks for them
    #[arg(short = 'I', value_name = "DIR")]
    include_folders: Vec<PathBuf>,
    /// Refuse what the specification refuses, rather than accept it with a warning
    #[arg(long)]
    strict: bool,
    /// Set a WGSL override or a SPIR-V specialisation constant, by name or ID
    #[arg(long = "override", value_name = "NAME=VALUE", value_parser = parse_override)]
    overrides: Vec<(String, f64)>,
    /// The number of views, for a shader that reads its view index but declares no count
    #[arg(long, value_name = "N")]
    views: Option<NonZeroU32>,
    /// Force a driver workaround on, or off; glfit probe --all lists them
    #[arg(long = "workaround", value_name = "NAME[=on|off]", value_parser = parse_workaround, value_delimiter = ',')]
    workarounds: Vec<(Workaround, bool)>,
    /// Round mediump and lowp floats as a phone does: to 16 bits (half), or lowp to 256ths (least)
    #[arg(long, value_name = "native|half|least", default_value = "native", value_parser = parse_small_floats)]
    small_floats: SmallFloats,
}

impl SourceOptions {
    pub fn files(&self) -> Files {
        Files { include_folders: self.include_folders.clone(), names: Mutex::default() }
    }

    pub fn options(&self, includes: Arc<dyn IncludeResolver>) -> Options {
        Options::default().with(|it| {
            it.defines = self.defines.clone();
            it.includes = Some(includes);
            it.strict = self.strict;
            it.overrides = self.overrides.iter().cloned().collect();
            it.views = self.views.map(NonZeroU32::get);
            it.workarounds = self.workarounds.iter().copied().collect();
            it.small_floats = self.small_floats;
        })
    }
}

/// The file system, as one translation sees it.
pub struct Files {
    include_folders: Vec<PathBuf>,
    /// What diagnostics call each file that has been read, by its canonical path.
    names: Mutex<HashMap<PathBuf, String>>,
}

impl Files {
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
            let text = || decode_text(&bytes);
            let source = match extension.to_str() {
                Some("wgsl") => Source::wgsl(text()),
                Some("spv" | "spirv") => Source::spirv(bytes),
                _ => {
                    let text = text();
                    let told = forced.or_else(|| Stage::from_path(path));
                    let whole = || is_whole(path, &text).then_some(Stage::Fragment);
                    let stage = told.or_else(whole).or(stage).ok_or_else(|| {
                        anyhow!("the name {shown} doesn't tell its stage; give it with --stage, as in --stage frag")
                    })?;
                    Source::glsl(stage, text)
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

    /// The file that diagnostics call `name`, which can't spell a path that isn't UTF-8.
    fn path_of(&self, name: &str) -> PathBuf {
        let known = || self.names().iter().find(|(_, known)| *known == name).map(|(path, _)| path.clone());
        name.contains(char::REPLACEMENT_CHARACTER).then(known).flatten().unwrap_or_else(|| name.into())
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
        let includer = self.path_of(includer);
        let beside = includer.parent().unwrap_or(Path::new(""));
        // A link to a shader may stand far from what the shader includes.
        let linked = includer.canonicalize().ok().filter(|_| includer.is_symlink());
        let own = [Some(beside), linked.as_deref().and_then(Path::parent)];
        let folders = || own.into_iter().flatten().chain(self.include_folders.iter().map(PathBuf::as_path));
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
        Ok(Included { name, text: decode_text(&bytes) })
    }
}

/// Whether a file needs no stage in its name: it is a Shadertoy shader, or a program of libretro's.
pub fn is_whole(path: &Path, text: &str) -> bool {
    // The Slang language has the same extension, and no `#version`.
    let is_slang = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("slang"));
    let follows = |word: &str, before: &str| {
        text.match_indices(word).any(|(at, _)| text[..at].trim_end().ends_with(before))
    };
    follows("mainImage", "void") || follows("stage", "#pragma") || is_slang && text.contains("#version")
}

pub fn read_all(reader: impl Read) -> io::Result<Vec<u8>> {
    let most = MAX_FILE_MIB << 20;
    let mut bytes = Vec::new();
    if reader.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::other(format!("it is larger than {MAX_FILE_MIB} MiB")));
    }
    Ok(bytes)
}

pub fn parse_stage(text: &str) -> Result<Stage, &'static str> {
    Stage::from_name(text).ok_or("the stages are vert, tesc, tese, geom, frag and comp")
}

fn parse_workaround(text: &str) -> Result<(Workaround, bool), String> {
    let (name, switch) = text.split_once('=').unwrap_or((text, "on"));
    let names = || Vec::from_iter(Workaround::ALL.iter().map(|workaround| workaround.name())).join(", ");
    let workaround = Workaround::from_name(name).ok_or_else(|| format!("the workarounds are {}", names()))?;
    match switch {
        "on" | "off" => Ok((workaround, switch == "on")),
        _ => Err("a workaround is on or off".to_owned()),
    }
}

fn parse_small_floats(text: &str) -> Result<SmallFloats, &'static str> {
    match text {
        "native" => Ok(SmallFloats::Native),
        "half" => Ok(SmallFloats::Half),
        "least" => Ok(SmallFloats::Least),
        _ => Err("the choices are native, half and least"),
    }
}

fn parse_define(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    let identifier = name.split('(').next().unwrap_or(name);
    if !identifier.starts_with(|c: char| !c.is_ascii_digit())
        || !identifier.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    {
        return Err("a macro's name is a letter or _, followed by letters, digits and _");
    }
    if text.contains(['\n', '\r']) {
        return Err("a macro is one line");
    }
    Ok((name.to_owned(), value.to_owned()))
}

fn parse_override(text: &str) -> Result<(String, f64), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    let value = match value.trim() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        number => number.parse().ok().filter(|number: &f64| number.is_finite()),
    };
    Ok((name.to_owned(), value.ok_or("the value is a number, true or false")?))
}
