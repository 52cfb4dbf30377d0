//! `glfit probe`: what a context has, what glfit adds and what is unavailable.

use super::Outcome;
use super::target::Target;
use anstyle::{AnsiColor, Style};
use glfit::caps::{Limit, Profile, Workaround};
use glfit::{Caps, Feature, Rung};
use std::collections::BTreeMap;
use std::io::{self, Write};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Give every feature a row, with what would provide those that are unavailable
    #[arg(long)]
    all: bool,
    /// List the extensions too
    #[arg(long)]
    extensions: bool,
    /// List the limits too
    #[arg(long)]
    limits: bool,
    /// Print a profile with everything, which loads back as --target FILE.json
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  glfit probe
  glfit probe --context gles3.0-bare --all
  glfit probe --without draw-parameters,GL_ARB_base_instance
  glfit probe --json > laptop.json";

/// The features that differ most between devices. Each has a row; the rest are listed by name.
const HEADLINES: &[Feature] = &[
    Feature::DrawParameters,
    Feature::BaseVertex,
    Feature::BaseInstance,
    Feature::MultiDraw,
    Feature::Multiview,
    Feature::DualSource,
    Feature::FramebufferFetch,
    Feature::DepthStencilFetch,
    Feature::TextureBarrier,
    Feature::ClipControl,
    Feature::ProgramBinaries,
];

const HEADING: Style = Style::new().bold();
/// The width of the screen when standard output is no terminal.
const DEFAULT_WIDTH: usize = 100;

/// A profile, with the rungs for readers who don't have the feature table. Loading ignores them.
#[derive(serde::Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    caps: &'a Caps,
    features: BTreeMap<Feature, Option<Rung>>,
    workarounds: Vec<Workaround>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let caps = &args.target.caps()?;
    let mut out = anstream::stdout().lock();
    if args.json {
        let features = Feature::ALL.iter().map(|feature| (*feature, caps.rung(*feature))).collect();
        let workarounds = Workaround::ALL.iter().copied().filter(|it| caps.needs(*it)).collect();
        writeln!(out, "{}", serde_json::to_string_pretty(&Report { caps, features, workarounds })?)?;
        return Ok(Outcome::Success);
    }
    let terminal = terminal_size::terminal_size_of(io::stdout());
    let width = terminal.map_or(DEFAULT_WIDTH, |(width, _)| usize::from(width.0).max(70));
    let mut screen = Screen { out: &mut out, width, caps };
    screen.device()?;
    if args.all {
        screen.all_features()?;
    } else {
        screen.headlines()?;
    }
    screen.workarounds(|workaround| args.all || caps.needs(workaround))?;
    if args.extensions {
        screen.extensions()?;
    }
    if args.limits {
        screen.limits()?;
    }
    Ok(Outcome::Success)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Core,
    Extension,
    Polyfilled,
    Unavailable,
}

impl Status {
    const ALL: [Self; 4] = [Self::Core, Self::Extension, Self::Polyfilled, Self::Unavailable];
    /// The width of the column, with the gap after it.
    const WIDTH: usize = 13;

    fn of(rung: Option<Rung>) -> Self {
        match rung {
            Some(Rung::Core) => Self::Core,
            Some(Rung::Extension(_)) => Self::Extension,
            Some(Rung::Polyfill(_)) => Self::Polyfilled,
            None => Self::Unavailable,
        }
    }

    fn cell(self) -> String {
        let (word, colour) = match self {
            Self::Core => ("core", AnsiColor::Green),
            Self::Extension => ("extension", AnsiColor::Cyan),
            Self::Polyfilled => ("polyfilled", AnsiColor::Yellow),
            Self::Unavailable => ("unavailable", AnsiColor::Red),
        };
        let style = colour.on_default();
        format!("{style}{word}{style:#}{}", " ".repeat(Self::WIDTH - word.len()))
    }
}

struct Screen<'a> {
    out: &'a mut dyn Write,
    width: usize,
    caps: &'a Caps,
}

impl Screen<'_> {
    fn heading(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.out, "\n{HEADING}{text}{HEADING:#}")
    }

    /// Writes `start`, which takes `indent` columns, and then `text`, wrapped between its words.
    fn row(&mut self, start: &str, indent: usize, text: &str) -> io::Result<()> {
        let mut line = start.to_owned();
        let mut column = indent;
        // A driver's or a profile's strings must not steer the terminal.
        for word in text.split(|c: char| c == ' ' || c.is_control()).filter(|word| !word.is_empty()) {
            let length = word.chars().count();
            if column > indent && column + length > self.width {
                writeln!(self.out, "{}", line.trim_end())?;
                (line, column) = (" ".repeat(indent), indent);
            }
            line.extend([word, " "]);
            column += length + 1;
        }
        writeln!(self.out, "{}", line.trim_end())
    }

    fn field(&mut self, name: &str, text: &str) -> io::Result<()> {
        self.row(&format!("{HEADING}{name:9}{HEADING:#}"), 9, text)
    }

    fn device(&mut self) -> io::Result<()> {
        let caps = self.caps;
        if let Some(driver) = caps.driver() {
            self.field("Device", &driver.renderer)?;
            self.field("Driver", &format!("{}, from {}", driver.version, driver.vendor))?;
        }
        let profile = match caps.profile() {
            Profile::Core => " core",
            Profile::Compatibility => " compatibility",
            Profile::Es => "",
        };
        let count = caps.extension_names().len();
        let plural = if count == 1 { "" } else { "s" };
        let highp = if caps.fragment_highp() { "" } else { ", no highp in fragment shaders" };
        let (version, glsl) = (caps.version(), caps.glsl());
        self.field("Context", &format!("{version}{profile}, {glsl}, {count} extension{plural}{highp}"))
    }

    fn feature(&mut self, feature: Feature, name_width: usize) -> io::Result<()> {
        let rung = self.caps.rung(feature);
        let how = match rung {
            Some(Rung::Core) => String::new(),
            Some(Rung::Extension(extension)) => extension.to_string(),
            Some(Rung::Polyfill(polyfill)) => format!("{polyfill}: {}", polyfill.how()),
            None if self.caps.is_hidden(feature) => "hidden".to_owned(),
            None => match feature.availability().for_api_of(self.caps.glsl()) {
                Some(ways) => format!("needs {ways}"),
                None => String::new(),
            },
        };
        let start = format!("{feature:name_width$}{}", Status::of(rung).cell());
        self.row(&start, name_width + Status::WIDTH, &how)
    }

    fn headlines(&mut self) -> io::Result<()> {
        let width = name_width(HEADLINES);
        self.heading(&format!("{:width$}{:2$}How", "Feature", "Status", Status::WIDTH))?;
        HEADLINES.iter().try_for_each(|feature| self.feature(*feature, width))?;

        self.heading("Other features (--all says how)")?;
        for status in Status::ALL {
            let others = Feature::ALL.iter().filter(|feature| !HEADLINES.contains(feature));
            let listed = others.filter(|feature| Status::of(self.caps.rung(**feature)) == status);
            let names: Vec<&str> = listed.map(|feature| feature.name()).collect();
            if !names.is_empty() {
                self.row(&status.cell(), Status::WIDTH, &names.join(", "))?;
            }
        }
        Ok(())
    }

    fn all_features(&mut self) -> io::Result<()> {
        let width = name_width(Feature::ALL);
        for group in Feature::ALL.chunk_by(|a, b| a.group() == b.group()) {
            self.heading(&format!("{:?}", group[0].group()))?;
            group.iter().try_for_each(|feature| self.feature(*feature, width))?;
        }
        Ok(())
    }

    fn workarounds(&mut self, is_shown: impl Fn(Workaround) -> bool) -> io::Result<()> {
        let shown: Vec<_> = Workaround::ALL.iter().copied().filter(|it| is_shown(*it)).collect();
        let Some(width) = shown.iter().map(|it| it.name().len() + 2).max() else { return Ok(()) };
        self.heading("Driver workarounds")?;
        shown.into_iter().try_for_each(|workaround| {
            let switch = if self.caps.needs(workaround) { "on" } else { "off" };
            let text = format!("{} {}", workaround.symptom(), workaround.remedy());
            self.row(&format!("{workaround:width$}{switch:5}"), width + 5, &text)
        })
    }

    fn extensions(&mut self) -> io::Result<()> {
        self.heading("Extensions")?;
        self.caps.extension_names().iter().try_for_each(|name| self.row("", 0, name))
    }

    fn limits(&mut self) -> io::Result<()> {
        self.heading("Limits")?;
        let width = Limit::ALL.iter().map(|limit| limit.name().len()).max().unwrap_or(0);
        let mut limits = Limit::ALL.iter().filter(|limit| limit.applies_to(self.caps));
        limits.try_for_each(|limit| writeln!(self.out, "{limit:width$} {:>10}", self.caps.limit(*limit)))
    }
}

/// The width of a column that holds these features' names, with the gap after it.
fn name_width(features: &[Feature]) -> usize {
    features.iter().map(|feature| feature.name().len()).max().unwrap_or(0) + 2
}
