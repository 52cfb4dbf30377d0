//! The options that say what to probe or translate for.

use anyhow::{Context, Result, bail};
use glfit::Caps;
use glfit::caps::{ContextName, Hidden};
use glfit::context::{ContextRequest, Headless};
use std::path::Path;

#[derive(clap::Args)]
pub struct Without {
    /// Hide features (multiview), polyfills (draw-loop) or extensions (GL_OVR_multiview2)
    #[arg(long, value_name = "X,...", value_delimiter = ',')]
    pub without: Vec<Hidden>,
}

#[derive(clap::Args)]
pub struct Target {
    /// A version with no extensions (gl3.3, gles3.0, webgl2), a saved profile or a device report
    #[arg(long, value_name = "NAME|FILE.json", conflicts_with = "context")]
    target: Option<String>,
    /// A context of the local driver, such as gl4.5 or gles3.0-bare [default: its best]
    #[arg(long, value_name = "NAME")]
    context: Option<ContextName>,
    #[command(flatten)]
    hidden: Without,
}

impl Target {
    pub fn caps(self) -> Result<Caps> {
        let without = self.hidden.without;
        let Some(target) = self.target else {
            return Ok(Headless::open(&ContextRequest { name: self.context, without })?.caps().clone());
        };
        Ok(load(&target)?.without(&without)?)
    }
}

fn load(target: &str) -> Result<Caps> {
    let path = Path::new(target);
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    match target.parse() {
        Ok(name) => Ok(Caps::named(name)),
        Err(error) if !is_json && !path.exists() => bail!(error),
        Err(_) => {
            let bytes = std::fs::read(path).with_context(|| format!("can't read {target}"))?;
            Caps::from_json(&String::from_utf8_lossy(&bytes)).with_context(|| format!("can't load {target}"))
        }
    }
}
