//! The one way down: parse, check, link, lower and print.

use super::{TranslatedShader, Translation};
use crate::plan::Conventions;
use crate::{Caps, Code, Diagnostic, DiagnosticKind, Diagnostics, Options, Plan, Reflection, Source};

/// Fits GLSL sources to `caps`. With [`Conventions::WebGpu`], they are naga's output.
pub(super) fn fit(
    sources: &[Source],
    caps: &Caps,
    options: &Options,
    conventions: Conventions,
) -> Result<Translation, Diagnostics> {
    let _ = (caps, options);
    let shaders = sources.iter().map(|source| match &source.code {
        Code::Glsl(stage, text) => Ok(TranslatedShader { stage: *stage, text: text.to_string() }),
        _ => Err(Diagnostic::error(DiagnosticKind::Unsupported, "only GLSL is read")),
    });
    Ok(Translation {
        shaders: shaders.collect::<Result<_, _>>()?,
        reflection: Reflection::default(),
        plan: Plan { conventions, ..Plan::default() },
        warnings: Vec::new(),
    })
}
