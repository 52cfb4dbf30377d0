//! `glfit check`: whether each program runs on each target, with no GPU.

mod programs;
mod table;

use super::inputs::{Files, SourceOptions};
use super::target::{self, Without};
use super::{Outcome, print};
use anyhow::{Result, bail};
use glfit::caps::ContextName;
use glfit::reflection::Demand;
use glfit::{Caps, Diagnostic, Feature, IncludeResolver, Options, Polyfill, Rung, Stage};
use programs::{Found, Program, Search};
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = "glfit check [OPTIONS] <PATH>... --target <NAME|FILE.json>...")]
pub struct Args {
    /// Shaders, and folders to search for them. Stages that share a name are one program
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Versions with no extensions (gles3.0, webgl2), saved profiles or device reports
    #[arg(long = "target", required = true, num_args = 1.., value_name = "NAME|FILE.json")]
    targets: Vec<String>,
    #[command(flatten)]
    hidden: Without,
    /// The stage of the files whose names don't tell: vert, tesc, tese, geom, frag or comp
    #[arg(long, value_parser = super::inputs::parse_stage)]
    stage: Option<Stage>,
    #[command(flatten)]
    source: SourceOptions,
    /// Leave out the files whose path holds this; may be repeated
    #[arg(long = "exclude", value_name = "TEXT")]
    exclusions: Vec<String>,
    /// Also print every error and warning in full, on standard error
    #[arg(long, short)]
    verbose: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  glfit check shaders --target gles3.0 webgl1 gl3.3
  glfit check shaders --target devices/*.json -D QUALITY=2 -I shaders/include
  glfit check water.vert water.frag --target phone.json --json

Exit status: 1 if any program is refused on any target.";

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Native,
    Polyfilled,
    Refused,
}

/// One program on one target.
#[derive(Serialize)]
struct Verdict<'a> {
    program: &'a str,
    files: Vec<&'a str>,
    target: &'a str,
    status: Status,
    polyfills: BTreeMap<Feature, Polyfill>,
    /// What keeps a compute shader from each faster rung.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    obstacles: Vec<glfit::plan::Obstacle>,
    demands: Vec<Demand>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct Report<'a> {
    results: Vec<&'a Verdict<'a>>,
}

pub fn run(mut args: Args) -> Result<Outcome> {
    // `--target` takes every word after it, so the paths may have ended up there.
    let is_path = |word: &mut String| !target::is_profile(word) && word.parse::<ContextName>().is_err();
    while args.targets.len() > 1
        && let Some(path) = args.targets.pop_if(|word| is_path(word) && is_shaders(Path::new(word)))
    {
        args.paths.push(path.into());
    }
    if args.paths.is_empty() {
        bail!("name the shaders to check, or their folder, as in `glfit check shaders --target gles3.0`");
    }
    let targets = targets(&args)?;

    let files = Arc::new(args.source.files());
    let search = Search { files: &files, stage: args.stage, exclusions: &args.exclusions };
    let Found { programs, mut stageless } = search.run(&args.paths)?;
    let included = Arc::new(Mutex::new(HashSet::new()));
    let options = args.source.options(noting(files.clone(), included.clone()));
    let mut rows = Vec::from_iter(programs.iter().map(|program| {
        Vec::from_iter(targets.iter().map(|(name, caps)| judge(program, name, caps, &options)))
    }));

    // A part of another shader is no program, whatever its name.
    let included = included.lock().expect("nothing panics while it holds the names");
    rows.retain(|row| !matches!(row[0].files[..], [file] if included.contains(file)));
    stageless.retain(|path| !files.has_read(path));
    if let Some(first) = stageless.first() {
        let others =
            if stageless.len() > 1 { format!(" and {} more", stageless.len() - 1) } else { "".into() };
        anstream::eprintln!(
            "note: passed over {first:?}{others}, since the name tells no stage; see --stage"
        );
    }
    if rows.is_empty() {
        bail!("no shaders were found; their names end in .vert, .frag, .comp, .wgsl, .spv or the like");
    }

    let results = Vec::from_iter(rows.iter().flatten());
    if args.verbose {
        let mut seen = HashSet::new();
        let texts = results.iter().flat_map(|result| &result.diagnostics).map(Diagnostic::styled);
        texts.filter(|text| seen.insert(text.clone())).for_each(|text| anstream::eprintln!("{text}\n"));
    }
    let is_refused = results.iter().any(|result| result.status == Status::Refused);
    print(&if args.json {
        serde_json::to_string_pretty(&Report { results })? + "\n"
    } else {
        table::of(&rows)
    })?;
    Ok(if is_refused { Outcome::Failure } else { Outcome::Success })
}

fn is_shaders(path: &Path) -> bool {
    path.is_dir() || path.extension().is_some() && path.is_file()
}

/// Each target once, with its heading: a file's stem, unless another has the same.
fn targets(args: &Args) -> Result<Vec<(String, Caps)>> {
    let mut seen = HashSet::new();
    let words = args.targets.iter().flat_map(|word| word.split(|c| c == ',' && !Path::new(word).exists()));
    let words = Vec::from_iter(words.filter(|word| seen.insert(*word)));
    let short = |word: &str| match Path::new(word).file_stem() {
        Some(stem) if target::is_profile(word) => stem.to_string_lossy().into_owned(),
        _ => word.to_owned(),
    };
    let target = |word: &&str| {
        let is_clear = words.iter().filter(|other| short(other) == short(word)).count() == 1;
        let name = if is_clear { short(word) } else { word.to_string() };
        Ok((name, target::load(word)?.without(&args.hidden.without)?))
    };
    words.iter().map(target).collect()
}

/// A resolver that adds the name of each file that it finds to `included`.
fn noting(files: Arc<Files>, included: Arc<Mutex<HashSet<String>>>) -> Arc<dyn IncludeResolver> {
    Arc::new(move |path: &str, includer: &str| {
        let file = files.resolve(path, includer)?;
        included.lock().expect("nothing panics while it holds the names").insert(file.name.clone());
        Ok(file)
    })
}

fn judge<'a>(program: &'a Program, target: &'a str, caps: &Caps, options: &Options) -> Verdict<'a> {
    let Program { name, sources, entry_points, separable } = program;
    let options = options.clone().with(|it| {
        it.entry_points = entry_points.clone();
        it.separable = *separable;
    });
    let mut verdict = Verdict {
        program: name,
        files: sources.iter().map(|source| &*source.name).collect(),
        target,
        status: Status::Refused,
        polyfills: BTreeMap::new(),
        obstacles: Vec::new(),
        demands: Vec::new(),
        diagnostics: Vec::new(),
    };
    let translation = match glfit::translate(sources, caps, &options) {
        Ok(translation) => translation,
        Err(refusal) => return Verdict { diagnostics: refusal.0, ..verdict },
    };
    for (feature, rung) in &translation.plan.rungs {
        if let Rung::Polyfill(polyfill) = rung {
            verdict.polyfills.insert(*feature, *polyfill);
        }
    }
    match translation.check_limits(caps, sources) {
        Err(refusal) => verdict.diagnostics = refusal.0,
        Ok(()) if verdict.polyfills.is_empty() => verdict.status = Status::Native,
        Ok(()) => verdict.status = Status::Polyfilled,
    }
    verdict.diagnostics.extend(translation.warnings);
    Verdict { obstacles: translation.plan.obstacles, demands: translation.reflection.demands, ..verdict }
}
