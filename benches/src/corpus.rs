//! The real shaders that `scripts/bench` has put in the cache.

use anyhow::{Context, Result, ensure};
use glfit::{Options, Source, Stage, check};
use regex_lite::Regex;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The paths in the cache that match `pattern`, of which there is at least one.
pub fn paths(pattern: &str) -> Result<Vec<PathBuf>> {
    let cache = std::env::var("GLFIT_CACHE").context("run the benchmark with scripts/bench")?;
    let pattern = format!("{}/{pattern}", glob::Pattern::escape(&cache));
    let paths = glob::glob(&pattern)?.collect::<Result<Vec<_>, _>>()?;
    ensure!(!paths.is_empty(), "nothing matches {pattern}");
    Ok(paths)
}

pub struct Shader {
    pub path: PathBuf,
    pub stage: Stage,
    pub text: String,
}

impl Shader {
    pub fn read(path: &Path) -> Result<Self> {
        let stage = Stage::from_path(path).with_context(|| format!("{} has no stage", path.display()))?;
        Ok(Self { path: path.into(), stage, text: std::fs::read_to_string(path)? })
    }

    pub fn source(&self) -> Source<'_> {
        Source::glsl(self.stage, &*self.text)
    }
}

pub fn glsl() -> Result<Vec<Shader>> {
    paths("real-shaders/*/*")?.iter().map(|path| Shader::read(path)).collect()
}

/// The texts of a vertex and a fragment shader.
pub type ProgramText = [String; 2];

pub const PROGRAMS: usize = 200;

/// Each fragment shader that a driver must take as written, with a vertex shader that writes its inputs.
/// Dimmed copies of the first make up the number.
pub fn programs() -> Result<Vec<ProgramText>> {
    let declaration = Regex::new(r"(?m)^\s*(flat )?(?:varying|in|I) +(?:\w+ +)?(\w+) +(\w+) *;")?;
    let program = |shader: Shader| {
        let version = shader.text.lines().next().unwrap_or_default();
        let is_old = version.ends_with("100") || version.ends_with("120");
        let (input, output) = if is_old { ("attribute", "varying") } else { ("in", "out") };
        let inputs: BTreeMap<_, _> =
            declaration.captures_iter(&shader.text).map(|it| (it[3].to_owned(), it)).collect();
        let (mut head, mut body) = (String::new(), String::new());
        for (name, found) in inputs {
            let (flat, ty) = (found.get(1).map_or("", |it| it.as_str()), &found[2]);
            head += &format!("{flat}{output} {ty} {name};\n");
            body += &format!("{name} = {ty}(corner.x);\n");
        }
        let main = format!("void main() {{\n{body}gl_Position = corner;\n}}\n");
        [format!("{version}\n{input} vec4 corner;\n{head}{main}"), shader.text.clone()]
    };
    let strict = Options::default().with(|it| it.strict = true);
    let is_wanted =
        |shader: &Shader| shader.stage == Stage::Fragment && check(&shader.source(), &strict).is_ok();
    let programs: Vec<_> = glsl()?.into_iter().filter(is_wanted).map(program).collect();
    let dim = |[vertex, fragment]: &ProgramText| {
        let main = "void main() { bright(); gl_FragColor *= 0.5; }";
        [vertex.clone(), format!("{}\n{main}\n", fragment.replace("void main", "void bright"))]
    };
    let dimmed = programs.iter().filter(|[_, fragment]| fragment.starts_with("#version 100")).map(dim);
    let all: Vec<_> = programs.iter().cloned().chain(dimmed).take(PROGRAMS).collect();
    ensure!(all.len() == PROGRAMS, "there are only {} programs", all.len());
    Ok(all)
}
