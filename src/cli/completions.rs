//! `glfit completions`: a script with which a shell completes the command line.

use super::{Cli, Outcome, print};
use clap::builder::PossibleValuesParser;
use clap::{Arg, CommandFactory, ValueHint};
use clap_complete::Shell;
use glfit::caps::ContextName;
use glfit::{Feature, Polyfill, Stage};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell
    shell: Shell,
}

const EXAMPLES: &str = "\
Examples:
  glfit completions bash > ~/.local/share/bash-completion/completions/glfit
  glfit completions zsh > ~/.zfunc/_glfit
  glfit completions fish > ~/.config/fish/completions/glfit.fish";

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut command = Cli::command().mut_subcommands(|command| command.mut_args(with_suggestions));
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "glfit", &mut script);
    print(&String::from_utf8_lossy(&script))?;
    Ok(Outcome::Success)
}

/// The real parsers take more than these words, so only the script is told of them.
fn with_suggestions(arg: Arg) -> Arg {
    let words: Vec<String> = match arg.get_long() {
        Some("context") => {
            ContextName::all().flat_map(|name| [name.to_string(), format!("{name}-bare")]).collect()
        }
        Some("without") => {
            let polyfills = Polyfill::ALL.iter().map(ToString::to_string);
            Feature::ALL.iter().map(ToString::to_string).chain(polyfills).collect()
        }
        Some("stage") => Stage::ALL.iter().map(|stage| stage.extension().to_owned()).collect(),
        Some("target" | "diff") => return arg.value_hint(ValueHint::FilePath),
        _ => return arg,
    };
    arg.value_parser(PossibleValuesParser::new(words))
}
