//! The command line: one file for each subcommand.

mod check;
mod completions;
mod inputs;
mod probe;
mod run;
mod screen;
mod target;
mod test;
mod translate;

use anstream::eprintln;
use clap::{Parser, Subcommand};
use std::io::{self, Write};
use std::process::ExitCode;

/// Fits an OpenGL program's shaders to the driver that it meets.
#[derive(Parser)]
#[command(version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  glfit probe
  glfit translate water.frag --target gles3.0
  glfit check shaders --target webgl2 phone.json
  glfit test gpu-tests --context gl4.5 --context gles3.0-bare
  glfit run -- ./game

Exit status: 0 for success, 1 for a failed test or a refused shader, 2 for a wrong call or no usable context.";

#[derive(Subcommand)]
enum Command {
    /// Show what the driver has, what glfit adds and what is unavailable
    Probe(probe::Args),
    /// Translate one program's shaders to the GLSL of a target
    Translate(translate::Args),
    /// Say whether shaders will run on other devices, with no GPU
    Check(check::Args),
    /// Run .shader_test files, and compare their pictures with references
    Test(test::Args),
    /// Run a program with its shaders translated and the missing features polyfilled
    Run(run::Args),
    /// Print the script that completes this command in a shell
    Completions(completions::Args),
}

/// How a command that could do its work ended. One that couldn't returns an error, for status 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    /// Status 0.
    Success,
    /// Status 1: a test failed or a shader was refused.
    Failure,
}

pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let device = match &command {
        Command::Probe(args) => Some(&args.target.device),
        Command::Translate(args) => Some(&args.target.device),
        Command::Test(args) => Some(&args.device),
        _ => None,
    };
    // SAFETY: nothing has started a thread yet.
    device.inspect(|device| unsafe { device.choose() });
    let result = match command {
        Command::Probe(args) => probe::run(args),
        Command::Translate(args) => translate::run(args),
        Command::Check(args) => check::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Test(args) => test::run(args),
        Command::Run(args) => run::run(args),
    };
    match result {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Failure) => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let style = anstyle::AnsiColor::Red.on_default().bold();
            eprintln!("{style}error{style:#}: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Writes to standard output. A closed pipe is no error, so the command's own status stands.
fn print(text: &str) -> anyhow::Result<()> {
    let written = anstream::stdout().write_all(text.as_bytes()).map_err(anyhow::Error::from);
    written.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}

/// Whether the reader of standard output has gone, as `head` does when it has seen enough.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
