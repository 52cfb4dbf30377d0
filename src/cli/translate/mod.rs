//! `glfit translate`: one program's shaders, as GLSL for a target.

mod outputs;

use super::Outcome;
use super::inputs::{SourceOptions, parse_stage};
use super::target::Target;
use anyhow::{Result, bail};
use glfit::{Diagnostic, Feature, Polyfill, Source, Stage, Translation};
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shaders of one program: GLSL (.vert, .frag, ...), .wgsl or .spv; - is GLSL on standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    pub target: Target,
    /// The stage of the one file, or of those whose names don't tell: vert, tesc, tese, geom, frag or comp
    #[arg(long, value_parser = parse_stage)]
    stage: Option<Stage>,
    #[command(flatten)]
    source: SourceOptions,
    /// The entry point to take, where a WGSL or SPIR-V module has several for a stage
    #[arg(long, value_name = "[STAGE=]NAME", value_parser = parse_entry, value_delimiter = ',')]
    entry: Vec<(Option<Stage>, String)>,
    /// Write NAME.vert, NAME.frag and so on into this folder
    #[arg(short = 'o', long = "output", value_name = "DIR")]
    output: Option<PathBuf>,
    /// Print the shaders, the reflection, the plan and the diagnostics as JSON
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  glfit translate water.frag --target gles3.0
  glfit translate water.vert water.frag -D WAVES=4 -I include --target webgl1 -o out
  glfit translate sprite.wgsl --entry fs_glow --override gain=2 --target laptop.json --json";

pub fn run(args: Args) -> Result<Outcome> {
    let files = Arc::new(args.source.files());
    let sources = files.sources(&args.files, args.stage)?;
    let mut caps = args.target.caps()?;

    let entry_points = entry_points(&sources, &args.entry)?;
    let options = args.source.options(files.clone()).with(|it| it.entry_points = entry_points);

    let mut stdout = std::io::stdout().lock();
    let mut outcome = glfit::translate(&sources, &caps, &options);
    // A polyfilled compute shader is no GLSL that anything but the shim could run. Only the JSON has the rest of it.
    let is_kernel = |it: &Translation| it.plan.rung(Feature::Compute).is_some_and(|rung| !rung.is_native());
    if !args.json && outcome.as_ref().is_ok_and(is_kernel) {
        caps.hide_polyfill(Polyfill::CpuKernel);
        outcome = glfit::translate(&sources, &caps, &options);
    }
    let mut translation = match outcome {
        Ok(translation) => translation,
        Err(refusal) => {
            report(&refusal.0);
            if args.json {
                // The shader is refused whether or not anybody is still reading.
                let _ = writeln!(stdout, "{:#}", serde_json::json!({ "diagnostics": refusal }));
            }
            return Ok(Outcome::Failure);
        }
    };
    report(&translation.warnings);

    // A module holds several stages, of which `--stage` picks one.
    if let (Some(stage), [module]) = (args.stage, &sources[..]) {
        translation.shaders.retain(|shader| shader.stage == stage);
        if translation.shaders.is_empty() {
            bail!("{} has no {stage} shader", module.name);
        }
    }
    let outputs = outputs::name(&translation.shaders, &sources);
    if let Some(folder) = &args.output {
        outputs::write(&outputs, folder, |path| files.has_read(path))?;
    }
    if args.json {
        writeln!(stdout, "{}", serde_json::to_string_pretty(&translation)?)?;
    } else if args.output.is_none() {
        outputs::print(&outputs, &mut stdout)?;
    }
    Ok(Outcome::Success)
}

fn report(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        anstream::eprintln!("{}\n", diagnostic.styled());
    }
}

/// The entry points that `--entry` names, each with its stage.
///
/// A module that can't be read has none here; translating it then says what is wrong with it.
fn entry_points(sources: &[Source], named: &[(Option<Stage>, String)]) -> Result<Vec<(Stage, String)>> {
    if named.is_empty() {
        return Ok(Vec::new());
    }
    let Ok(known) = sources.iter().map(glfit::entry_points).collect::<Result<Vec<_>, _>>() else {
        return Ok(Vec::new());
    };
    let known = known.concat();
    if known.is_empty() {
        bail!("--entry is for WGSL and SPIR-V, and these files have no entry points");
    }
    let mut chosen = Vec::new();
    for (stage, name) in named {
        let fits = |entry: &&(Stage, String)| entry.1 == *name && stage.is_none_or(|stage| stage == entry.0);
        if !known.iter().any(|entry| fits(&entry)) {
            let stage = stage.map(|stage| format!("{stage} ")).unwrap_or_default();
            let names: Vec<String> =
                known.iter().map(|(stage, name)| format!("`{name}` ({stage})")).collect();
            bail!("there is no {stage}entry point `{name}`; there are {}", names.join(", "));
        }
        chosen.extend(known.iter().filter(fits).cloned());
    }
    Ok(chosen)
}

fn parse_entry(text: &str) -> Result<(Option<Stage>, String), &'static str> {
    Ok(match text.split_once('=') {
        Some((stage, name)) => (Some(parse_stage(stage)?), name.to_owned()),
        None => (None, text.to_owned()),
    })
}
