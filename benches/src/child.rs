//! Measurements that need a new process: those of a first time, and those with the driver set otherwise.

use crate::rows::{draw, link, scale, translate};
use anyhow::{Result, ensure};
use std::path::PathBuf;
use std::process::Command;

/// Which side of a row.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Side {
    Ours,
    Theirs,
}

#[derive(clap::Subcommand)]
pub enum Child {
    First { side: Side, shader: PathBuf },
    Probe { functions: link::Functions },
    Link,
    Start { cache: Option<PathBuf> },
    Multiview,
    DualSource,
    DualSourceLink,
    Memory { shape: scale::Shape, times: usize },
}

impl Child {
    /// Prints the measurement's numbers, for [`numbers`] to read, or its line of the table.
    pub fn run(self) -> Result<()> {
        let numbers = match self {
            Self::First { side, shader } => vec![translate::time_first(side, &shader)?],
            Self::Probe { functions } => link::time_probe(functions)?.into(),
            Self::Start { cache } => link::time_start(cache)?.into(),
            Self::Memory { shape, times } => vec![scale::peak_memory(shape, times)?],
            Self::Link => return link::cold_here(),
            Self::DualSource => return draw::dual_source_here(),
            Self::DualSourceLink => return draw::dual_source_link_here(),
            Self::Multiview => return draw::multiview_here(),
        };
        numbers.iter().for_each(|number| println!("{number}"));
        Ok(())
    }
}

pub fn this_program() -> PathBuf {
    std::env::current_exe().expect("the benchmark can find itself")
}

pub fn command(name: &str) -> Command {
    let mut command = Command::new(this_program());
    command.args(["child", name]);
    command
}

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} ended with {}\n{text}{errors}", output.status);
    Ok(text)
}

pub fn numbers<const N: usize>(command: &mut Command) -> [f64; N] {
    let text = output(command).unwrap_or_else(|error| panic!("{error}"));
    let numbers: Vec<f64> = text.lines().filter_map(|line| line.parse().ok()).collect();
    numbers.try_into().unwrap_or_else(|_| panic!("{command:?} printed {text}"))
}
