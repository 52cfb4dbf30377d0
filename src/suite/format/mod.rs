//! The `.shader_test` format: from a file's text to what the runner carries out. Nothing here calls GL.

pub mod command;
pub mod names;
mod parse;
mod parse_resources;
pub mod require;
#[cfg(test)]
mod tests;
pub mod values;
pub mod vertex_data;
mod words;

pub use parse_resources::RGBW;

use crate::Stage;
use crate::reflection::Scalar;
use command::{BufferCommand, Command, TextureCommand};
use require::Requirements;
use std::path::Path;
use values::{Values, scalar_named};
use vertex_data::VertexData;
use words::{Parsed, Words};

/// The language of a shader section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Glsl(Stage),
    Wgsl,
    SpirV,
}

/// Where a shader's code is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    Inline {
        text: String,
        first_line: u32,
    },
    /// A path from the test's folder.
    File(String),
    /// The vertex shader that passes `piglit_vertex` on.
    Passthrough,
}

/// A command and the line that it stands on.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub line: u32,
    pub command: Command,
}

/// A whole test.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    pub requirements: Requirements,
    pub shaders: Vec<(Language, Body)>,
    pub vertex_data: Vec<VertexData>,
    pub indices: Option<Values>,
    pub steps: Vec<Step>,
}

/// A line that can't be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub line: u32,
    pub message: String,
}

#[derive(Clone, Copy)]
enum Section {
    /// Before the first heading, where anything may stand.
    Preamble,
    Require,
    Shader,
    ShaderFiles(Language),
    VertexData,
    Indices,
    Test,
}

impl Script {
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let mut script = Self::default();
        let mut section = Section::Preamble;
        let mut comment = Comment(None);
        for (line, text) in (1..).zip(lines(text)) {
            let result = match heading(text, section) {
                Some(name) => {
                    comment.check_closed().map(|()| script.open(&name, line).map(|next| section = next))?
                }
                None if !matches!(section, Section::Shader | Section::Preamble)
                    && comment.covers(text, line) =>
                {
                    Ok(())
                }
                None => script.read(section, text, line),
            };
            result.map_err(|message| SyntaxError { line, message })?;
        }
        comment.check_closed()?;
        if script.shaders.is_empty() {
            let message = "the test has no shader: expected a section such as [fragment shader] or [wgsl]";
            return Err(SyntaxError { line: 1, message: message.into() });
        }
        Ok(script)
    }

    /// The files that it takes textures and buffers from.
    pub fn loaded_files(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| match &step.command {
            Command::Texture(TextureCommand::File { path, .. })
            | Command::Buffer(_, _, BufferCommand::File(path)) => Some(path.as_str()),
            _ => None,
        })
    }

    /// Starts the section called `name`.
    fn open(&mut self, name: &str, line: u32) -> Parsed<Section> {
        let (base, files) = name.strip_suffix(" file").map_or((name, false), |base| (base, true));
        let stage = Stage::ALL.into_iter().find(|stage| base == format!("{stage} shader"));
        match (stage.map(Language::Glsl).or((base == "wgsl").then_some(Language::Wgsl)), files) {
            (Some(language), true) => return Ok(Section::ShaderFiles(language)),
            (Some(language), false) => {
                self.shaders.push((language, Body::Inline { text: String::new(), first_line: line + 1 }));
                return Ok(Section::Shader);
            }
            (None, _) => {}
        }
        let w = &mut Words::new(name);
        let section = if w.eat("require") {
            Section::Require
        } else if w.eat("test") {
            Section::Test
        } else if w.eat("spirv file") {
            Section::ShaderFiles(Language::SpirV)
        } else if w.eat("vertex shader passthrough") {
            self.shaders.push((Language::Glsl(Stage::Vertex), Body::Passthrough));
            Section::Preamble
        } else if w.eat("vertex data") {
            self.vertex_data.push(VertexData::default());
            Section::VertexData
        } else if w.eat("instance data") {
            let divisor = w.take("", |word| word.parse().ok().filter(|n| *n > 0)).unwrap_or(1);
            self.vertex_data.push(VertexData { divisor, ..VertexData::default() });
            Section::VertexData
        } else if w.eat("index data") {
            let unsigned = |scalar: &Scalar| matches!(scalar, Scalar::U8 | Scalar::U16 | Scalar::U32);
            let scalar = w.take("", |word| scalar_named(word).filter(unsigned)).unwrap_or(Scalar::U16);
            self.indices = Some(Values { scalar, numbers: Vec::new() });
            Section::Indices
        } else {
            return Err(format!("unknown section [{name}]"));
        };
        w.end().map(|()| section).map_err(|_| format!("unknown section [{name}]"))
    }

    /// Reads a line that isn't a heading.
    fn read(&mut self, section: Section, text: &str, line: u32) -> Parsed<()> {
        if let (Section::Shader, Some((_, Body::Inline { text: code, .. }))) =
            (section, self.shaders.last_mut())
        {
            code.extend([text, "\n"]);
            return Ok(());
        }
        let w = &mut Words::new(text);
        match (section, self.vertex_data.last_mut(), &mut self.indices) {
            _ if w.is_empty() => {}
            (Section::Require, ..) => self.requirements.read(w)?,
            (Section::ShaderFiles(language), ..) => {
                let path =
                    [" #", "\t#"].iter().fold(text, |text, mark| text.split(mark).next().unwrap_or(text));
                let path = path.trim().trim_matches('"');
                self.shaders.push((language, Body::File(portable(path))));
            }
            (Section::VertexData, Some(data), _) => data.read(w)?,
            (Section::Indices, _, Some(indices)) => indices.numbers.extend(w.values(indices.scalar)?.numbers),
            (Section::Test, ..) => self.steps.push(Step { line, command: parse::command(w)? }),
            _ => {}
        }
        Ok(())
    }
}

/// A path as a test writes it, perhaps on Windows.
pub fn portable(path: &str) -> String {
    path.replace('\\', "/")
}

/// Whether `path` has `extension`, in any letter case.
pub fn has_extension(path: impl AsRef<Path>, extension: &str) -> bool {
    path.as_ref().extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The lines of a test, whichever way they end.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'))
}

/// The name of the section that `line` starts, with single spaces.
fn heading(line: &str, within: Section) -> Option<String> {
    let (name, after) = line.trim_start().strip_prefix('[')?.split_once(']')?;
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    // A line of a shader or of the opening prose may start with a bracket too.
    let free_text = matches!(within, Section::Shader | Section::Preamble);
    let plain = line.starts_with('[')
        && name.starts_with(char::is_alphabetic)
        && name.len() > 3
        && name.chars().all(|c| c.is_alphanumeric() || c == ' ');
    let known = || Script::default().open(&name, 0).is_ok();
    let alone = Words::new(after).is_empty() && !after.contains([';', ',', ')']);
    (!free_text || (plain && alone) || known()).then_some(name)
}

/// The line where a comment in C's style was opened. piglit's tests have them between commands.
struct Comment(Option<u32>);

impl Comment {
    /// Whether `text`, the next line, starts inside a comment or with one.
    fn covers(&mut self, text: &str, line: u32) -> bool {
        let text = text.trim_start();
        let opened = self.0.or(text.starts_with("/*").then_some(line));
        self.0 = opened.filter(|_| !text.contains("*/"));
        opened.is_some() || text.starts_with("//")
    }

    /// A comment that ran to the end of its section would hide commands, and the test would pass.
    fn check_closed(&self) -> Result<(), SyntaxError> {
        self.0.map_or(Ok(()), |line| Err(SyntaxError { line, message: "the comment is never closed".into() }))
    }
}
