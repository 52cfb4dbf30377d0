//! Names, prints and writes translated shaders.

use crate::cli::inputs::read_all;
use anyhow::{Context, Result, bail};
use glfit::suite::decode_text;
use glfit::{Code, Source, Stage, TranslatedShader};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// Starts the last line of a file that `-o` writes. The checksum of the lines above follows.
const SIGNATURE: &str = "// Written by glfit translate, which replaces this file until it is edited: ";

pub struct Output<'a> {
    file_name: String,
    text: &'a str,
}

/// Names each shader after the first source of its stage: `sky.vs.glsl` gives `sky.vert`.
pub fn name<'a>(shaders: &'a [TranslatedShader], sources: &[Source]) -> Vec<Output<'a>> {
    let output = |shader: &'a TranslatedShader| {
        let is_module = |source: &&Source| !matches!(source.code, Code::Glsl(..));
        let has_stage = |source: &&Source| match source.code {
            Code::Glsl(stage, _) => stage == shader.stage,
            _ => Stage::from_path(Path::new(&*source.name)) == Some(shader.stage),
        };
        let source = sources.iter().find(has_stage).or_else(|| sources.iter().find(is_module));
        let stem = stem(Path::new(&*source.unwrap_or(&sources[0]).name));
        Output { file_name: format!("{stem}.{}", shader.stage.extension()), text: &shader.text }
    };
    shaders.iter().map(output).collect()
}

/// The file's name without its extension, nor a stage's extension before that.
fn stem(path: &Path) -> String {
    let stem = Path::new(path.file_stem().unwrap_or_default());
    let has_stage = stem.extension().and_then(|extension| Stage::from_name(extension.to_str()?)).is_some();
    if has_stage { stem.with_extension("") } else { stem.to_owned() }.display().to_string()
}

/// Prints one shader as it is, or several, each below a comment with its name.
pub fn print(outputs: &[Output], out: &mut impl Write) -> io::Result<()> {
    if let [only] = outputs {
        return out.write_all(only.text.as_bytes()).and_then(|()| out.flush());
    }
    for (index, Output { file_name, text }) in outputs.iter().enumerate() {
        let gap = if index == 0 { "" } else { "\n" };
        writeln!(out, "{gap}// ==> {} <==\n{}", file_name.replace(char::is_control, " "), text.trim_end())?;
    }
    Ok(())
}

/// Writes the shaders into `folder`. No file there changes until all of them are complete.
pub fn write(outputs: &[Output], folder: &Path, is_source: impl Fn(&Path) -> bool) -> Result<()> {
    // A path through a folder that doesn't exist yet can't be compared with the sources'.
    std::fs::create_dir_all(folder).with_context(|| format!("can't make the folder {}", folder.display()))?;
    let mut staged = Vec::new();
    for output in outputs {
        let path = folder.join(&output.file_name);
        if is_source(&path) {
            bail!("{} is a source, and would be overwritten; give -o another folder", path.display());
        }
        if path.is_dir() {
            bail!("can't write {}: it is a folder", path.display());
        }
        if !is_replaceable(&path, output.text).with_context(|| format!("can't read {}", path.display()))? {
            bail!(
                "{} isn't as glfit wrote it, and would be overwritten; remove it, or give -o another folder",
                path.display()
            );
        }
        let file =
            stage(folder, &signed(output.text)).with_context(|| format!("can't write {}", path.display()))?;
        staged.push((file, path));
    }
    for (file, path) in staged {
        file.persist(&path).with_context(|| format!("can't write {}", path.display()))?;
    }
    Ok(())
}

fn signed(text: &str) -> String {
    format!("{text}{SIGNATURE}{:08x}\n", crc32fast::hash(text.as_bytes()))
}

/// Whether nothing of the user's is lost if `text` takes the place of `path`.
fn is_replaceable(path: &Path, text: &str) -> io::Result<bool> {
    match path.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(true),
        Ok(file) if !file.is_file() => return Ok(false),
        other => other?,
    };
    // Version control may have changed the line endings.
    let old = decode_text(&read_all(File::open(path)?)?).replace("\r\n", "\n");
    Ok(match old.rsplit_once(SIGNATURE) {
        Some((above, _)) => signed(above) == old,
        // Printed output has no signature, but it has no comments either, and only glfit makes such names.
        None => {
            old.is_empty()
                || old == text
                || old.contains("glfit_") && !old.contains("//") && !old.contains("/*")
        }
    })
}

fn stage(folder: &Path, text: &str) -> io::Result<tempfile::NamedTempFile> {
    // Unlike `NamedTempFile::new_in`, this gives the permissions of any other new file.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    Ok(file)
}
