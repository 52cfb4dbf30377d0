//! `glfit test`

use super::Outcome;
use super::target::{Device, Without};
use anstyle::{AnsiColor, Style};
use glfit::suite::{Bless, Shard, Status, Suite, TestResult, check_report_path};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  glfit test gpu-tests --context gl4.5 --context gles3.0-bare
  glfit test water.shader_test --bless
  glfit test gpu-tests --without draw-parameters --filter instanc --html report

What isn't given here comes from the nearest glfit.toml above each test.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Tests, and folders to search for .shader_test files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A context such as gl4.5 or gles3.0-bare, one that glfit.toml names, or a saved profile; may be
    /// repeated [default: the driver's best]
    #[arg(long = "context", value_name = "NAME|FILE.json", value_delimiter = ',')]
    contexts: Vec<String>,
    #[command(flatten)]
    hidden: Without,
    #[command(flatten)]
    pub device: Device,
    /// Write the references that are missing or differ, from the first context
    #[arg(long)]
    bless: bool,
    /// Write references for this driver alone, where it differs from the shared ones
    #[arg(long, conflicts_with = "bless")]
    bless_driver: bool,
    /// The project file [default: the nearest glfit.toml]
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,

    /// Run only the tests whose PATH@CONTEXT holds this; may be repeated
    #[arg(long = "filter", value_name = "TEXT", help_heading = "Selection")]
    filters: Vec<String>,
    /// Leave out the tests whose PATH@CONTEXT holds this; may be repeated
    #[arg(long = "exclude", value_name = "TEXT", help_heading = "Selection")]
    exclusions: Vec<String>,
    /// Run share I of N, counted from 1
    #[arg(long, value_name = "I/N", help_heading = "Selection")]
    shard: Option<Shard>,
    /// Print the selected tests, and run nothing
    #[arg(long, help_heading = "Selection")]
    list: bool,

    /// Tests to run at once [default: the number of cores]
    #[arg(long, short, value_name = "N", help_heading = "Running")]
    jobs: Option<NonZero<usize>>,
    /// The time that one test may take [default: 30]
    #[arg(long, value_name = "SECONDS", help_heading = "Running")]
    timeout: Option<NonZero<u64>>,
    /// How often to try a failed test again [default: 1]
    #[arg(long, value_name = "N", help_heading = "Running")]
    retries: Option<u32>,
    /// Make plain GL calls through the wrapped loader, as an app would
    #[arg(long, conflicts_with = "validate", help_heading = "Running")]
    wrapped: bool,
    /// Fail a test if glslangValidator refuses a translated shader
    #[arg(long, help_heading = "Running")]
    validate: bool,
    /// Run compute shaders on the processor, and fail a test for a data race or the like
    #[arg(long, conflicts_with = "wrapped", help_heading = "Running")]
    check_kernels: bool,

    /// Fail a skipped test, unless its [require] section or glfit.toml foresees the skip
    #[arg(long, help_heading = "Running")]
    deny_skips: bool,

    /// Write the results as JSON
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    json: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    junit: Option<PathBuf>,
    /// Write a page with the results and the pictures of failures, as DIR/index.html
    #[arg(long, value_name = "DIR", help_heading = "Reports")]
    html: Option<PathBuf>,
    /// Where to save the pictures of failed comparisons [default: glfit-failures, in target/ if there is one]
    #[arg(long, short, value_name = "DIR", help_heading = "Reports")]
    output: Option<PathBuf>,
    /// Print only failures and the summary
    #[arg(long, short, help_heading = "Reports")]
    quiet: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let page = args.html.as_ref().map(|folder| folder.join("index.html"));
    [&args.json, &args.junit, &page].into_iter().flatten().try_for_each(|file| check_report_path(file))?;
    let mut suite = Suite::new(args.paths).contexts(args.contexts);
    suite.project = args.project;
    suite.without = args.hidden.without;
    suite.filters = args.filters;
    suite.exclusions = args.exclusions;
    suite.shard = args.shard;
    suite.bless = args.bless.then_some(Bless::Shared).or(args.bless_driver.then_some(Bless::PerDriver));
    suite.jobs = args.jobs.unwrap_or(suite.jobs);
    suite.timeout = args.timeout.map(|seconds| Duration::from_secs(seconds.get()));
    suite.retries = args.retries;
    suite.wrapped = args.wrapped;
    suite.validate = args.validate;
    suite.check_kernels = args.check_kernels;
    suite.deny_skips = args.deny_skips;
    suite.output =
        args.output.or(args.html.as_ref().map(|folder| folder.join("pictures"))).unwrap_or(suite.output);

    let cases = suite.cases()?;
    if args.list {
        let mut out = std::io::stdout().lock();
        cases.iter().try_for_each(|case| writeln!(out, "{case}"))?;
        return Ok(Outcome::Success);
    }
    let bar = progress_bar(cases.len(), args.quiet)?;
    let report = suite.run(&cases, |_, result| {
        // On a terminal, the bar stands for the passes.
        let is_plain_pass = result.status == Status::Pass && !result.flaky;
        if result.status.is_failure() || result.flaky || !(args.quiet || (is_plain_pass && !bar.is_hidden()))
        {
            bar.suspend(|| say(describe(result)));
        }
        bar.inc(1);
    });
    bar.finish_and_clear();
    let report = report?;

    report.blessed.iter().for_each(|path| say(format_args!("wrote {}: look at it", path.display())));
    let written = [
        args.json.map(|file| report.write_json(&file)),
        args.junit.map(|file| report.write_junit(&file)),
        args.html.map(|folder| report.write_html(&folder)),
    ];
    say(&report);
    written.into_iter().flatten().collect::<Result<(), _>>()?;
    Ok(if report.is_success() { Outcome::Success } else { Outcome::Failure })
}

/// Prints a line. A closed pipe doesn't stop the run, whose reports and exit status still count.
fn say(line: impl Display) {
    writeln!(anstream::stdout(), "{line}").ok();
}

fn progress_bar(len: usize, quiet: bool) -> anyhow::Result<ProgressBar> {
    let is_shown = std::io::stdout().is_terminal() && !quiet;
    let target = if is_shown { ProgressDrawTarget::stdout() } else { ProgressDrawTarget::hidden() };
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?;
    Ok(ProgressBar::with_draw_target(Some(len as u64), target).with_style(style))
}

fn describe(result: &TestResult) -> String {
    let TestResult { test, context, status, .. } = result;
    let indented = || String::from_iter(result.details().lines().map(|line| format!("\n        {line}")));
    let (label, colour, rest) = match status {
        Status::Pass if result.flaky => ("flaky".into(), AnsiColor::Yellow, indented()),
        Status::Pass => (status.to_string(), AnsiColor::Green, String::new()),
        Status::Skip => (status.to_string(), AnsiColor::Yellow, format!(": {}", result.headline())),
        _ => (status.to_string().to_uppercase(), AnsiColor::Red, indented()),
    };
    let style: Style = colour.on_default().bold();
    format!("{style}{label:<7}{style:#} {test}@{context}{rest}")
}
