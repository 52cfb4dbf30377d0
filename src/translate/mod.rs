//! From sources and capabilities to GLSL that the target accepts. Nothing here calls GL.

mod pipeline;

use crate::plan::Conventions;
use crate::{Caps, Diagnostic, Diagnostics, Options, Plan, Reflection, Source, Stage};
use serde::{Deserialize, Serialize};

/// A program, fitted to a target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Translation {
    /// One shader for each stage, in pipeline order.
    pub shaders: Vec<TranslatedShader>,
    /// The program's interface.
    pub reflection: Reflection,
    /// How each feature is provided, and what the runtime must do for it.
    pub plan: Plan,
    /// What was accepted although the specification refuses it.
    pub warnings: Vec<Diagnostic>,
}

/// The GLSL of one stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TranslatedShader {
    /// The stage.
    pub stage: Stage,
    /// The text for `glShaderSource`.
    pub text: String,
}

impl TranslatedShader {
    /// The file and line of the author's that `line` of the text, counted from 1, came from.
    pub fn origin(&self, line: u32) -> Option<(&str, u32)> {
        let _ = line;
        None
    }
}

/// Translates the sources of one program for `caps`.
pub fn translate(sources: &[Source], caps: &Caps, options: &Options) -> Result<Translation, Diagnostics> {
    pipeline::fit(sources, caps, options, Conventions::Gl)
}
