//! Shows a scene in a window, under a caption with the rungs that it takes.

use super::caption::Caption;
use super::scene::Scene;
use super::{Frame, Result, window};
use clap::Parser;
use glfit::caps::{ContextName, Hidden};
use glfit::{Caps, Feature, Shim};
use std::process::ExitCode;

/// Draws with the driver's own features where it has them, and with polyfills elsewhere.
#[derive(Parser)]
struct Args {
    /// Force the polyfills of the features that this example shows
    #[arg(long)]
    polyfill: bool,
    /// The context to open, such as gl3.3 or gles3.0-bare [default: the driver's best]
    #[arg(long, value_name = "NAME")]
    context: Option<ContextName>,
    /// Hide features (multiview), polyfills (two-pass) or extensions (GL_OVR_multiview2)
    #[arg(long, value_name = "X,...", value_delimiter = ',')]
    without: Vec<Hidden>,
}

pub fn run<S: Scene>(title: &str) -> ExitCode {
    let Err(error) = show::<S>(title, Args::parse()) else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn show<S: Scene>(title: &str, args: Args) -> Result {
    window::run(title, args.context, |loader| {
        // SAFETY: the window's context is current.
        let mut caps = unsafe { Caps::probe(loader) }?;
        if let Some(name) = args.context {
            caps = caps.held_to(name).ok_or(format!("this driver has no {name} context"))?;
        }
        if args.polyfill {
            S::FEATURES.iter().for_each(|feature| caps.hide_feature(*feature));
        }
        // SAFETY: the context is current for as long as the window draws, and hiding only takes away.
        let shim = unsafe { Shim::with_caps(loader, caps.without(&args.without)?) };
        if let Some(lacking) =
            [Feature::VertexArrays, Feature::Instancing].iter().find(|it| !shim.caps().has(**it))
        {
            return Err(glfit::DrawError::MissingFeature(*lacking).into());
        }

        let mut scene = S::new(&shim)?;
        let rungs = S::FEATURES.iter().filter_map(|it| Some(format!("{it}: {}", shim.caps().rung(*it)?)));
        let lines: Vec<String> = [shim.caps().version().to_string()].into_iter().chain(rungs).collect();
        println!("{}", lines.join("\n"));
        let caption = Caption::new(&shim, &lines)?;
        Ok(move |frame: &Frame| {
            shim.set_window(None, frame.height);
            scene.draw(&shim, frame)?;
            caption.draw(&shim, frame)
        })
    })
}
