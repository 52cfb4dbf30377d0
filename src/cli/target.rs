//! The options that say what to probe or translate for.

use anyhow::{Context, Result, bail};
use glfit::Caps;
use glfit::caps::{ContextName, Hidden};
use glfit::context::{ContextRequest, DEVICE_VARIABLE, Headless};
use std::path::Path;

#[derive(clap::Args)]
pub struct Without {
    /// Hide features (multiview), polyfills (draw-loop) or extensions (GL_OVR_multiview2)
    #[arg(long, value_name = "X,...", value_delimiter = ',')]
    pub without: Vec<Hidden>,
}

#[derive(clap::Args)]
pub struct Device {
    /// The device, by its number in `glfit probe --devices` [default: the first that has the context]
    #[arg(long, value_name = "N")]
    device: Option<usize>,
}

impl Device {
    /// Makes it the device of this process and of its workers.
    ///
    /// # Safety
    ///
    /// The process must have no other thread yet, so no context may have been opened.
    pub unsafe fn choose(&self) {
        if let Some(device) = self.device {
            // SAFETY: no other thread can be reading the environment, as the caller promises.
            unsafe { std::env::set_var(DEVICE_VARIABLE, device.to_string()) };
        }
    }
}

#[derive(clap::Args)]
#[group(id = "target-options")]
pub struct Target {
    /// A version with no extensions (gl3.3, gles3.0, webgl2), a saved profile or a device report
    #[arg(long, value_name = "NAME|FILE.json", conflicts_with_all = ["context", "device"])]
    pub target: Option<String>,
    /// A context of the local driver, such as gl4.5 or gles3.0-bare [default: its best]
    #[arg(long, value_name = "NAME")]
    context: Option<ContextName>,
    #[command(flatten)]
    pub device: Device,
    #[command(flatten)]
    pub hidden: Without,
}

impl Target {
    /// The local context, which is meant if there is no `--target`.
    pub fn request(&self) -> ContextRequest {
        ContextRequest::new(self.context, self.hidden.without.clone())
    }

    /// Whether any of the options was given.
    pub fn is_given(&self) -> bool {
        self.target.is_some() || self.device.device.is_some() || self.request() != ContextRequest::default()
    }

    pub fn caps(&self) -> Result<Caps> {
        match &self.target {
            Some(target) => Ok(load(target)?.without(&self.hidden.without)?),
            None => Ok(Headless::open(&self.request())?.caps().clone()),
        }
    }
}

/// Whether `target` is meant as a file.
pub fn is_profile(target: &str) -> bool {
    Path::new(target).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

pub fn load(target: &str) -> Result<Caps> {
    Ok(load_with_text(target)?.0)
}

/// A target, with the text of its file if it has one.
pub fn load_with_text(target: &str) -> Result<(Caps, Option<String>)> {
    let path = Path::new(target);
    match target.parse() {
        Ok(name) => Ok((Caps::named(name), None)),
        Err(error) if !is_profile(target) && !path.exists() => bail!(error),
        Err(_) => {
            let bytes = std::fs::File::open(path).and_then(super::inputs::read_all);
            let bytes = bytes.with_context(|| format!("can't read {target}"))?;
            let text = glfit::suite::decode_text(&bytes);
            Ok((Caps::from_json(&text).with_context(|| format!("can't load {target}"))?, Some(text)))
        }
    }
}
