//! `glfit probe`: what a context has, what glfit adds and what is unavailable.

mod diff;
mod page;
mod profile;
mod sheets;
mod text;
mod versions;

use super::target::Target;
use super::{Outcome, print};
use anyhow::{Context, Result, bail};
use diff::Comparison;
use glfit::suite::Behaviour;
use profile::Profile;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    pub target: Target,
    /// Draw with every feature, natively and on each polyfill, and say what is broken
    #[arg(long, conflicts_with = "target")]
    verify: bool,
    /// The time after which a test of --verify has hung; one takes milliseconds on most drivers
    #[arg(long, value_name = "SECONDS", default_value = "20", requires = "verify")]
    timeout: NonZero<u64>,
    /// List the devices, with the best desktop and ES version of each
    #[arg(long, conflicts_with_all = ["target", "context", "device", "verify", "diff", "html"])]
    devices: bool,
    /// Show where two profiles or targets differ, or where one differs from what is probed
    #[arg(long, num_args = 1..=2, value_name = "NAME|FILE.json", conflicts_with = "html")]
    diff: Vec<String>,

    /// A row for every feature, every workaround, every version that can be provided, and every rung that was verified
    #[arg(long, help_heading = "What to show")]
    all: bool,
    /// The versions that `glfit run --provide` can supply, and what each costs
    #[arg(long, help_heading = "What to show")]
    versions: bool,
    /// The extensions
    #[arg(long, help_heading = "What to show")]
    extensions: bool,
    /// The limits
    #[arg(long, help_heading = "What to show")]
    limits: bool,
    /// The range and the bits of lowp, mediump and highp
    #[arg(long, help_heading = "What to show")]
    precisions: bool,
    /// The texture and render formats
    #[arg(long, help_heading = "What to show")]
    formats: bool,
    /// What the workarounds in force are for
    #[arg(long, help_heading = "What to show")]
    workarounds: bool,

    /// Print a profile with everything, which loads back as --target FILE.json
    #[arg(long, help_heading = "Reports")]
    json: bool,
    /// Write one page with everything, to attach to a bug report
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    html: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  glfit probe
  glfit probe --context gles3.0-bare --all
  glfit probe --device 1 --context gles3.2 --precisions --formats
  glfit probe --verify --json --html laptop.html > laptop.json
  glfit probe --diff laptop.json phone.json";

const ONLY_PROBED: &str = "Not known: only a probed context tells them.";

pub fn run(args: Args) -> Result<Outcome> {
    let text = match &args.diff[..] {
        _ if args.devices => devices(&args)?,
        [] => report(&args)?,
        [first] => {
            compare(&args, [first, args.target.target.as_deref().unwrap_or("here")], &subject(&args)?)?
        }
        _ if args.verify || args.target.is_given() => {
            bail!("with two profiles to compare, nothing is probed")
        }
        [first, second, ..] => compare(&args, [first, second], &Profile::load(second)?)?,
    };
    print(&text)?;
    Ok(Outcome::Success)
}

/// The context or the target that the command line names.
fn subject(args: &Args) -> Result<Profile> {
    let request = args.target.request();
    if let Some(target) = &args.target.target {
        let Profile { caps, survey, desktop } = Profile::load(target)?;
        return Ok(Profile { caps: caps.without(&request.without)?, survey, desktop });
    }
    let mut profile = Profile::probe(&request)?;
    if args.verify {
        profile.verify(&request, Duration::from_secs(args.timeout.get()))?;
    }
    Ok(profile)
}

fn devices(args: &Args) -> Result<String> {
    let devices = glfit::context::devices()?;
    Ok(if args.json { serde_json::to_string_pretty(&devices)? + "\n" } else { text::devices(&devices) })
}

fn compare(args: &Args, names: [&str; 2], second: &Profile) -> Result<String> {
    let comparison = Comparison::new(names, [&Profile::load(names[0])?, second]);
    Ok(if args.json { serde_json::to_string_pretty(&comparison)? + "\n" } else { comparison.to_text() })
}

fn report(args: &Args) -> Result<String> {
    args.html.as_deref().map(glfit::suite::check_report_path).transpose()?;
    let profile = &subject(args)?;
    if let Some(file) = &args.html {
        glfit::suite::write_report(file, &page::render(profile)?).context("can't write the page")?;
    }
    if args.json {
        return profile.to_json();
    }
    let mut out = text::device(profile);
    out += &if args.all { text::all_features(profile) } else { text::headlines(profile) };
    let sections = [
        (args.versions || args.all, profile.versions(), "None is needed, or the context is too old for any."),
        (args.extensions, profile.extensions(), "None."),
        (args.limits, profile.limits(), "None."),
        (args.precisions, profile.precisions(), ONLY_PROBED),
        (args.formats, profile.formats(), ONLY_PROBED),
        (
            args.workarounds || args.all,
            if args.all { profile.all_workarounds() } else { profile.workarounds() },
            "None is in force.",
        ),
    ];
    out.extend(
        sections.iter().filter(|it| it.0).map(|(_, sheet, otherwise)| text::section(sheet, otherwise)),
    );
    if !profile.survey.verified.is_empty() {
        out += &text::findings(profile, |result: Behaviour| args.all || result.is_fault());
    }
    Ok(out)
}
