//! `glfit translate`: one program's shaders, as GLSL for a target.

mod inputs;
mod outputs;

use super::Outcome;
use super::target::Target;
use anyhow::{Result, bail};
use glfit::caps::Workaround;
use glfit::{Diagnostic, Options, SmallFloats, Source, Stage};
use inputs::Files;
use std::io::Write;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shaders of one program: GLSL (.vert, .frag, ...), .wgsl or .spv; - is GLSL on standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    target: Target,
    /// The stage of the one file, or of those whose names don't tell: vert, tesc, tese, geom, frag or comp
    #[arg(long, value_parser = parse_stage)]
    stage: Option<Stage>,
    /// Define a macro, as 1 if there is no value
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = parse_define)]
    defines: Vec<(String, String)>,
    /// Look here for #include files that aren't beside the file that asks for them
    #[arg(short = 'I', value_name = "DIR")]
    include_folders: Vec<PathBuf>,
    /// Refuse what the specification refuses, rather than accept it with a warning
    #[arg(long)]
    strict: bool,
    /// The entry point to take, where a WGSL or SPIR-V module has several for a stage
    #[arg(long, value_name = "[STAGE=]NAME", value_parser = parse_entry, value_delimiter = ',')]
    entry: Vec<(Option<Stage>, String)>,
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
    let files = Arc::new(Files::new(args.include_folders));
    let sources = files.sources(&args.files, args.stage)?;
    let caps = args.target.caps()?;

    let options = Options {
        defines: args.defines,
        includes: Some(files.clone()),
        strict: args.strict,
        entry_points: entry_points(&sources, &args.entry)?,
        overrides: args.overrides.into_iter().collect(),
        views: args.views.map(NonZeroU32::get),
        workarounds: args.workarounds.into_iter().collect(),
        small_floats: args.small_floats,
        ..Options::default()
    };

    let mut stdout = std::io::stdout().lock();
    let mut translation = match glfit::translate(&sources, &caps, &options) {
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

fn parse_stage(text: &str) -> Result<Stage, &'static str> {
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

fn parse_entry(text: &str) -> Result<(Option<Stage>, String), &'static str> {
    Ok(match text.split_once('=') {
        Some((stage, name)) => (Some(parse_stage(stage)?), name.to_owned()),
        None => (None, text.to_owned()),
    })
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
