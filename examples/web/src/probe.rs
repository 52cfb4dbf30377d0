//! What the browser's WebGL can do, as JSON for the page.

use glfit::caps::Limit;
use glfit::{Caps, Feature, Rung};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn probe(context: &JsValue) -> Result<String, JsError> {
    let caps = Caps::probe_webgl(context)?;
    let features = Feature::ALL.iter().map(|it| feature(*it, caps.rung(*it)));
    let limits = Limit::ALL.iter().filter(|it| it.applies_to(&caps) && caps.limit(**it) != 0);
    let report = json!({
        "version": caps.version().to_string(),
        "language": caps.glsl().to_string(),
        "driver": caps.driver(),
        "features": Value::from_iter(features),
        "limits": Value::from_iter(limits.map(|it| json!([it.name(), caps.limit(*it)]))),
        "extensions": caps.extension_names(),
        "profile": caps,
    });
    Ok(report.to_string())
}

pub fn feature(feature: Feature, rung: Option<Rung>) -> Value {
    let (kind, through, how) = match rung {
        Some(Rung::Core) => ("core", "core", ""),
        Some(Rung::Extension(extension)) => ("extension", extension.name().trim_start_matches("GL_"), ""),
        Some(Rung::Polyfill(polyfill)) => ("polyfill", polyfill.name(), polyfill.how()),
        None => ("unavailable", "unavailable", ""),
    };
    let group = format!("{:?}", feature.group());
    json!({ "name": feature.name(), "summary": feature.summary(), "group": group, "kind": kind, "through": through, "how": how })
}
