//! `glfit probe`: what a context has, what glfit adds and what is unavailable.

use super::Outcome;
use super::target::Target;
use std::io::Write;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    writeln!(anstream::stdout(), "{}", serde_json::to_string_pretty(&args.target.caps()?)?)?;
    Ok(Outcome::Success)
}
