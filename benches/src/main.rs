//! Measures glfit beside its peers, and prints a Markdown table. `scripts/bench` builds and runs it.

mod child;
mod corpus;
mod measure;
mod peer;
mod scene;

mod rows {
    #[cfg(feature = "angle")]
    pub mod angle;
    pub mod compute;
    pub mod draw;
    pub mod geometry;
    pub mod link;
    pub mod provide;
    pub mod runner;
    pub mod scale;
    pub mod tessellation;
    pub mod translate;
    #[cfg(feature = "vello")]
    pub mod vello;
}

use anyhow::Result;
use clap::{Parser, ValueEnum};
use rows::{draw, geometry, link, runner, scale, tessellation, translate};

/// Measures glfit beside its peers, and prints a Markdown table
#[derive(Parser)]
#[command(bin_name = "scripts/bench", disable_help_subcommand = true)]
struct Arguments {
    /// The rows to measure [default: all]
    rows: Vec<Rows>,
    #[command(subcommand)]
    child: Option<Hidden>,
}

#[derive(clap::Subcommand)]
enum Hidden {
    #[command(hide = true, subcommand)]
    Child(child::Child),
}

#[derive(Clone, Copy, ValueEnum)]
enum Rows {
    /// GLSL to GLSL, warm
    Glsl,
    /// The first shader in a new process
    First,
    /// GLSL ES to desktop GLSL
    #[cfg(feature = "angle")]
    Angle,
    /// WGSL to GLSL
    Wgsl,
    /// SPIR-V to GLSL
    Spirv,
    /// Time and memory for large shaders
    Scale,
    /// Making a shim
    Probe,
    /// A cold link
    Link,
    /// An app's start, from the program cache
    Cache,
    /// A draw with native features
    Draw,
    /// Polyfilled draw parameters
    DrawParameters,
    /// Multiview by instancing
    Multiview,
    /// Dual-source blending with no overlap
    DualSource,
    /// A cold link of a polyfilled dual-source program
    DualSourceLink,
    /// Dual-source blending and fetch, exact
    Exact,
    /// A polyfilled geometry shader
    Geometry,
    /// Polyfilled tessellation
    Tessellation,
    /// Polyfilled compute shaders
    Compute,
    /// Vello's compute shaders, on OpenGL ES 3.0
    #[cfg(feature = "vello")]
    Vello,
    /// Real programs' frames, with OpenGL 3.3 provided
    Provide,
    /// `glfit test` on piglit's tests
    Runner,
}

impl Rows {
    fn measure(self) -> Result<()> {
        match self {
            Self::Glsl => translate::glsl(),
            Self::First => translate::first(),
            #[cfg(feature = "angle")]
            Self::Angle => rows::angle::es_to_desktop(),
            Self::Wgsl => translate::wgsl(),
            Self::Spirv => translate::spirv(),
            Self::Scale => scale::scale(),
            Self::Probe => link::probe(),
            Self::Link => link::cold(),
            Self::Cache => link::start(),
            Self::Draw => draw::native(),
            Self::DrawParameters => draw::parameters(),
            Self::Multiview => draw::multiview(),
            Self::DualSource => draw::dual_source(),
            Self::DualSourceLink => draw::dual_source_link(),
            Self::Exact => draw::exact(),
            Self::Geometry => geometry::points_to_quads(),
            Self::Tessellation => tessellation::terrain(),
            Self::Compute => rows::compute::kernels(),
            #[cfg(feature = "vello")]
            Self::Vello => rows::vello::frames(),
            Self::Provide => rows::provide::frames(),
            Self::Runner => runner::piglit(),
        }
    }
}

fn print_machine() -> Result<()> {
    let scene = scene::Scene::open(&[])?;
    let driver = scene.shim.caps().driver().cloned().unwrap_or_default();
    let processors = std::fs::read_to_string("/proc/cpuinfo")?;
    let model =
        processors.lines().find_map(|line| line.strip_prefix("model name\t: ")).unwrap_or("a processor");
    let cores = std::thread::available_parallelism()?;
    println!("{cores} cores of {model}; {}, OpenGL {}.\n", driver.renderer, driver.version);
    Ok(())
}

fn main() -> Result<()> {
    let Arguments { rows, child } = Arguments::parse();
    if let Some(Hidden::Child(child)) = child {
        return child.run();
    }
    print_machine()?;
    println!("{}", measure::HEADING);
    let rows = if rows.is_empty() { Rows::value_variants() } else { &rows };
    rows.iter().try_for_each(|rows| rows.measure())
}
