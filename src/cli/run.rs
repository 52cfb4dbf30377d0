//! `glfit run`: starts a program with the preload library in it.

use super::Outcome;
use super::target::{Without, load};
use anyhow::{Context, Result, bail};
use glfit::caps::Api;
use glfit::intercept::{Provided, Settings};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};
use std::process::Command;

const LIBRARY: &str = "libglfit_preload.so";

const AFTER_HELP: &str = "\
Examples:
  glfit run -- ./game
  glfit run --provide gl3.3 -- kitty
  glfit run --provide GL_OVR_multiview2 -- ./viewer
  glfit run --log --without dual-source -- glmark2
  glfit run --context gles3.0-bare --dump shaders -- mpv --vo=gpu film.mkv

The exit status and the signals are the app's own. If it can't be started, the status is 2.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// Show the app another device: a version such as gl3.3 or gles3.0-bare, or a saved profile
    #[arg(long, value_name = "NAME|FILE.json")]
    context: Option<String>,
    /// Show the app more than its driver has: a version from gl3.2 to gl4.3, gles3.1, `extensions` for all that polyfills supply, or their names
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    provide: Vec<Provided>,
    /// Keep extensions out of the list that the app sees
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    unlist: Vec<String>,
    #[command(flatten)]
    hidden: Without,
    /// Avoid the driver faults that `glfit probe --verify --json` found
    #[arg(long, value_name = "FILE.json")]
    verified: Option<String>,
    /// Say on standard error what is translated or polyfilled, and why
    #[arg(long)]
    log: bool,
    /// Write each program's shaders, as written and as translated, to a folder
    #[arg(long, value_name = "DIR")]
    dump: Option<PathBuf>,
    /// Keep linked programs in a folder, so that the next run loads them
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Promise that no draw's primitives overlap, which makes polyfilled blending and fetch much faster
    #[arg(long)]
    no_overlap: bool,
    /// Translate even the programs that the driver takes as written
    #[arg(long)]
    translate_all: bool,
    /// Run compute shaders on the processor, and report data races and the like on standard error
    #[arg(long)]
    check_kernels: bool,

    /// The program and its arguments
    #[arg(value_name = "APP", required = true, trailing_var_arg = true)]
    app: Vec<OsString>,
}

pub fn run(args: Args) -> Result<Outcome> {
    if !cfg!(target_os = "linux") {
        bail!(
            "`glfit run` works only on Linux. Here, an app can call the wrapped loader from its own source"
        );
    }
    let mut settings = Settings::default();
    if let Some(target) = &args.context {
        let device = load(target)?;
        if device.version().api == Api::WebGl {
            bail!("no native app has a {target} context; name an OpenGL or OpenGL ES one");
        }
        settings.context = target.parse().ok();
        settings.device = Some(device).filter(|_| settings.context.is_none());
    }
    settings.provide = args.provide;
    settings.unlist = args.unlist;
    settings.without = args.hidden.without;
    settings.verified = args.verified.as_deref().map(load).transpose()?;
    settings.no_overlap = args.no_overlap;
    settings.translate_all = args.translate_all;
    settings.check_kernels = args.check_kernels;
    settings.dump = args.dump.as_deref().map(dump_folder).transpose()?;
    settings.cache = args.cache.map(path::absolute).transpose()?;

    let mut command = Command::new(&args.app[0]);
    command.args(&args.app[1..]).env(Settings::VARIABLE, serde_json::to_string(&settings)?);
    if args.log {
        command.env("GLFIT_LOG", "info");
    }
    preload(&mut command, &find_library()?)?;
    Err(replace_process(command)).with_context(|| format!("can't run {}", args.app[0].display()))
}

/// Makes the folder, and names it so that the app may change its own.
fn dump_folder(folder: &Path) -> Result<PathBuf> {
    std::fs::create_dir_all(folder).with_context(|| format!("can't make the folder {}", folder.display()))?;
    Ok(path::absolute(folder)?)
}

fn find_library() -> Result<PathBuf> {
    let binary = env::current_exe().context("can't tell where glfit is")?;
    let beside = binary.with_file_name(LIBRARY);
    let installed = binary.with_file_name("..").join("lib").join(LIBRARY);
    let found = [&beside, &installed].into_iter().find_map(|path| path.canonicalize().ok());
    found.with_context(|| {
        format!(
            "{LIBRARY} is neither beside {} nor in ../lib. `cargo install` installs no libraries. Use the \
             glfit in a release archive, or run this in a clone of glfit's repository:\n    scripts/install",
            binary.display()
        )
    })
}

fn preload(command: &mut Command, library: &Path) -> Result<()> {
    let mut prepend = |variable, first: &OsStr| {
        let mut list = first.to_owned();
        if let Some(rest) = env::var_os(variable).filter(|rest| !rest.is_empty()) {
            list.extend([":".as_ref(), &*rest]);
        }
        command.env(variable, list);
    };
    let has = |characters: &[char]| library.to_string_lossy().contains(characters);
    match library.parent() {
        _ if has(&[':', ';', '$']) => {
            bail!("the dynamic linker can't take {}, whose path has `:`, `;` or `$`", library.display())
        }
        // Spaces part the names in `LD_PRELOAD`, but not the folders in which they are looked for.
        Some(folder) if has(&[' ']) => {
            prepend("LD_LIBRARY_PATH", folder.as_os_str());
            prepend("LD_PRELOAD", library.file_name().unwrap_or_default());
        }
        _ => prepend("LD_PRELOAD", library.as_os_str()),
    }
    Ok(())
}

/// Becomes the app, so that its status and its signals need no passing on. Returns only why it couldn't.
#[cfg(unix)]
fn replace_process(mut command: Command) -> std::io::Error {
    std::os::unix::process::CommandExt::exec(&mut command)
}

#[cfg(not(unix))]
fn replace_process(_: Command) -> std::io::Error {
    std::io::ErrorKind::Unsupported.into()
}
