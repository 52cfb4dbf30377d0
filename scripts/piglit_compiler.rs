//! Checks piglit's compiler tests under `strict`, and lists the wrong verdicts.
//!
//! `scripts/piglit compiler` runs this, with the tests' paths on standard input.

use glfit::caps::GlslVersion;
use glfit::{DiagnosticKind, Options, Source, Stage};
use std::process::ExitCode;

/// The least shares of right verdicts, in percent: on shaders that must fail, and that must compile.
const TARGETS: [f64; 2] = [95.0, 99.0];

/// What a test's `[config]` comment says.
struct Config {
    must_compile: bool,
    version: GlslVersion,
    needs_extension: bool,
    /// Whether the verdict is that of linking the shader alone, which `check` doesn't do.
    links: bool,
}

fn config(text: &str) -> Option<Config> {
    let (block, _) = text.split_once("[config]")?.1.split_once("[end config]")?;
    let value = |key: &str| block.lines().find_map(|line| Some(line.split_once(key)?.1.trim()));
    let version = value("glsl_version:")?;
    let number = (version.split_whitespace().next()?.parse::<f32>().ok()? * 100.0).round() as u16;
    // A name after `!` is an extension that the driver must lack.
    let mut extensions = value("require_extensions:").unwrap_or_default().split_whitespace();
    Some(Config {
        must_compile: value("expect_result:")? == "pass",
        version: GlslVersion { number, es: matches!(number, 100 | 300 | 310 | 320) },
        needs_extension: extensions.any(|name| name.contains("GL_")),
        links: value("check_link:") == Some("true"),
    })
}

/// Whether the shader compiles, with the first error if it doesn't; or how glfit itself went wrong.
fn verdict(path: &str, text: &str, config: &Config) -> Result<Result<(), String>, String> {
    let stage = Stage::ALL.into_iter().find(|stage| path.ends_with(stage.extension())).ok_or("no stage")?;
    let default_version =
        Some(if config.version.es { GlslVersion::es(100) } else { GlslVersion::desktop(110) });
    let check = || {
        let options = Options::default().with(|it| {
            it.strict = true;
            it.default_version = default_version;
        });
        glfit::check(&Source::glsl(stage, text).named(path), &options)
    };
    let Err(diagnostics) = std::panic::catch_unwind(check).map_err(|_| "panicked")? else {
        return Ok(Ok(()));
    };
    let error = diagnostics.errors().next().ok_or("refused without an error")?;
    let message = format!("line {}: {}", error.location.as_ref().map_or(0, |at| at.line), error.message);
    if error.kind == DiagnosticKind::Internal { Err(message) } else { Ok(Err(message)) }
}

fn main() -> std::io::Result<ExitCode> {
    let with_extensions = std::env::args().any(|argument| argument == "--extensions");
    let (mut right, mut total, mut faults, mut of_linking) = ([0; 2], [0; 2], 0, 0);
    for path in std::io::stdin().lines() {
        let path = path?;
        let text = String::from_utf8_lossy(&std::fs::read(&path)?).into_owned();
        let Some(config) = config(&text).filter(|config| with_extensions || !config.needs_extension) else {
            continue;
        };
        total[usize::from(config.must_compile)] += 1;
        match verdict(&path, &text, &config) {
            Ok(compiled) if compiled.is_ok() == config.must_compile => {
                right[usize::from(config.must_compile)] += 1
            }
            Ok(Ok(())) => {
                of_linking += u32::from(config.links);
                println!("accepted {path}{}", if config.links { " (may fail only when linked)" } else { "" });
            }
            Ok(Err(error)) => println!("refused  {path}: {error}"),
            Err(fault) => {
                faults += 1;
                println!("FAULT    {path}: {fault}");
            }
        }
    }
    let rate = |kind: usize| {
        if total[kind] == 0 { 100.0 } else { 100.0 * f64::from(right[kind]) / f64::from(total[kind]) }
    };
    println!("must compile: {} of {} accepted ({:.2}%)", right[1], total[1], rate(1));
    println!(
        "must fail: {} of {} refused ({:.2}%); {of_linking} of the rest may fail only when linked",
        right[0],
        total[0],
        rate(0)
    );
    println!("panics and internal errors: {faults}");
    let is_met = faults == 0 && (0..2).all(|kind| rate(kind) >= TARGETS[kind]);
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
