//! What `lowp`, `mediump` and `highp` mean on a context.

use super::Headless;
use crate::Stage;
use glow::HasContext;
use serde::{Deserialize, Serialize};

/// One answer of `glGetShaderPrecisionFormat`. All its numbers are 0 if the stage lacks the type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Precision {
    /// The vertex or the fragment stage.
    pub stage: Stage,
    /// The type, such as `mediump float`.
    #[serde(rename = "type")]
    pub ty: String,
    /// The base-2 logarithms of the sizes of the least and the greatest value.
    pub range: [i32; 2],
    /// The bits of a float's significand; 0 for an integer.
    pub bits: i32,
}

const STAGES: [(Stage, u32); 2] =
    [(Stage::Vertex, glow::VERTEX_SHADER), (Stage::Fragment, glow::FRAGMENT_SHADER)];
const TYPES: [(&str, u32); 6] = [
    ("highp float", glow::HIGH_FLOAT),
    ("mediump float", glow::MEDIUM_FLOAT),
    ("lowp float", glow::LOW_FLOAT),
    ("highp int", glow::HIGH_INT),
    ("mediump int", glow::MEDIUM_INT),
    ("lowp int", glow::LOW_INT),
];

impl Headless {
    /// The precisions of this context, which it makes current. Desktop GL before 4.1 may state none.
    #[doc(hidden)]
    pub fn precisions(&self) -> Result<Vec<Precision>, super::ContextError> {
        self.make_current()?;
        if !self.offers(410, 100, "GL_ARB_ES2_compatibility") {
            return Ok(Vec::new());
        }
        let ask = |(stage, shader), (name, ty): (&str, u32)| {
            // SAFETY: the context is current, and has the call.
            let format = unsafe { self.gl.get_shader_precision_format(shader, ty) };
            let (range, bits) = format.map_or(([0; 2], 0), |it| ([it.range_min, it.range_max], it.precision));
            Precision { stage, ty: name.to_owned(), range, bits }
        };
        Ok(STAGES.iter().flat_map(|stage| TYPES.map(|ty| ask(*stage, ty))).collect())
    }
}
