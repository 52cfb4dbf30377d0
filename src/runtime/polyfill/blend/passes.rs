//! How to get dual-source blending from a blender that has one source.
//!
//! Blending computes `S × Fs ∘ D × Fd`. The fragment shader knows both sources, so it can put out
//! `S × Fs`, or `Fd`, for any factor that doesn't depend on the destination `D`. One pass is enough
//! when the blender can work out `Fd` for itself. Otherwise a first pass multiplies `D` by `Fd`, and
//! a second brings in `S × Fs`. RGB and alpha are planned apart. Whatever reads `D` goes in the
//! first pass, before `D` has changed.

use crate::plan::{Blend, Share};
use crate::runtime::BlendFactors;
use glow::{
    CONSTANT_ALPHA, CONSTANT_COLOR, DST_ALPHA, DST_COLOR, FUNC_ADD, FUNC_REVERSE_SUBTRACT, FUNC_SUBTRACT,
    MAX, MIN, ONE, ONE_MINUS_CONSTANT_ALPHA, ONE_MINUS_CONSTANT_COLOR, ONE_MINUS_DST_ALPHA,
    ONE_MINUS_DST_COLOR, ONE_MINUS_SRC_ALPHA, ONE_MINUS_SRC_COLOR, ONE_MINUS_SRC1_ALPHA,
    ONE_MINUS_SRC1_COLOR, SRC_ALPHA, SRC_ALPHA_SATURATE, SRC_COLOR, SRC1_ALPHA, SRC1_COLOR, ZERO,
};

/// Each factor with its complement.
pub(crate) const FACTORS: [[u32; 2]; 10] = [
    [ZERO, ONE],
    [SRC_COLOR, ONE_MINUS_SRC_COLOR],
    [SRC_ALPHA, ONE_MINUS_SRC_ALPHA],
    [SRC1_COLOR, ONE_MINUS_SRC1_COLOR],
    [SRC1_ALPHA, ONE_MINUS_SRC1_ALPHA],
    [DST_COLOR, ONE_MINUS_DST_COLOR],
    [DST_ALPHA, ONE_MINUS_DST_ALPHA],
    [CONSTANT_COLOR, ONE_MINUS_CONSTANT_COLOR],
    [CONSTANT_ALPHA, ONE_MINUS_CONSTANT_ALPHA],
    [SRC_ALPHA_SATURATE, SRC_ALPHA_SATURATE],
];

pub(crate) fn is_factor(factor: u32) -> bool {
    FACTORS.as_flattened().contains(&factor)
}

/// Whether it is no advanced equation, which would ignore the factors.
pub(crate) fn is_basic(equation: u32) -> bool {
    [FUNC_ADD, FUNC_SUBTRACT, FUNC_REVERSE_SUBTRACT, MIN, MAX].contains(&equation)
}

fn reads_source(factor: u32) -> bool {
    FACTORS[1..5].as_flattened().contains(&factor) || factor == SRC_ALPHA_SATURATE
}

fn reads_destination(factor: u32) -> bool {
    FACTORS[5..7].as_flattened().contains(&factor) || factor == SRC_ALPHA_SATURATE
}

impl Blend {
    /// Gives the source.
    pub const REPLACE: Self = Self::sum(ONE, ZERO);

    const fn sum(source: u32, destination: u32) -> Self {
        Self { source, destination, equation: FUNC_ADD }
    }

    /// The same blend of alpha, whose `SRC_ALPHA_SATURATE` is one.
    pub fn of_alpha(self) -> Self {
        let factor = |factor| if factor == SRC_ALPHA_SATURATE { ONE } else { factor };
        Self { source: factor(self.source), destination: factor(self.destination), ..self }
    }
}

/// One drawing of a primitive: what the shader computes, and what the blender does with that. Each
/// has RGB, then alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pass {
    pub shader: [Share; 2],
    pub blender: [Blend; 2],
}

impl Pass {
    fn new(rgb: Step, alpha: Step) -> Self {
        Self { shader: [rgb.0, alpha.0], blender: [rgb.1, alpha.1] }
    }

    /// The one pass of a shader that reads the destination.
    pub fn whole(blends: [Blend; 2]) -> Self {
        let [rgb, alpha] = blends.map(|it| extreme(it).unwrap_or((Share::Whole(it), Blend::REPLACE)));
        Self::new(rgb, alpha)
    }
}

/// A pass for RGB or for alpha alone: the shader's part and the blender's.
type Step = (Share, Blend);

const SOURCE: Share = Share::Term(ONE);

/// The step for a minimum or a maximum, which has no factors.
fn extreme(blend: Blend) -> Option<Step> {
    matches!(blend.equation, MIN | MAX).then_some((SOURCE, Blend { source: ONE, destination: ONE, ..blend }))
}

/// The steps that give `blend`, unless it needs the destination in the shader.
fn steps(blend: Blend) -> Option<(Step, Option<Step>)> {
    if let Some(step) = extreme(blend) {
        return Some((step, None));
    }
    let Blend { source, destination, .. } = blend;
    let blender = |source, destination| Blend { source, destination, ..blend };
    // Only a shader that can read the destination has the blend colour.
    let source_term = |destination| match FACTORS[7..9].as_flattened().contains(&source) {
        true => (SOURCE, blender(source, destination)),
        false => (Share::Term(source), blender(ONE, destination)),
    };
    let scale = Share::Factor(destination);
    Some(match (reads_destination(source), reads_source(destination)) {
        // It mixes the source's alpha, which the other half of the pass may replace, with the destination's.
        _ if source == SRC_ALPHA_SATURATE || destination == SRC_ALPHA_SATURATE => return None,
        (true, true) => return None,
        (true, false) => ((SOURCE, blend), None),
        (false, false) => (source_term(destination), None),
        (false, true) if source == ZERO => ((scale, blender(ZERO, SRC_COLOR)), None),
        (false, true) => ((scale, Blend::sum(ZERO, SRC_COLOR)), Some(source_term(ONE))),
    })
}

/// The one or two passes that give this blend of RGB and of alpha without reading the destination.
pub(crate) fn passes([rgb, alpha]: [Blend; 2]) -> Option<(Pass, Option<Pass>)> {
    const KEEP: Step = (Share::Factor(ZERO), Blend::sum(ZERO, ONE));
    // The blender needs no help with an alpha that has no second source, whatever RGB does.
    let is_plain = !BlendFactors::new(alpha.source, alpha.destination).has_second_source();
    let alpha = if is_plain { ((SOURCE, alpha), None) } else { steps(alpha)? };
    let rgb = steps(rgb)?;
    let second = rgb.1.or(alpha.1).map(|_| Pass::new(rgb.1.unwrap_or(KEEP), alpha.1.unwrap_or(KEEP)));
    Some((Pass::new(rgb.0, alpha.0), second))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(source: u32, destination: u32) -> Option<usize> {
        passes([Blend::sum(source, destination); 2]).map(|(_, second)| 1 + usize::from(second.is_some()))
    }

    #[test]
    fn a_second_pass_is_taken_only_when_both_terms_need_the_shader() {
        assert_eq!(count(SRC1_COLOR, ONE), Some(1));
        assert_eq!(count(SRC1_ALPHA, ONE_MINUS_DST_ALPHA), Some(1));
        assert_eq!(count(ZERO, ONE_MINUS_SRC1_COLOR), Some(1));
        assert_eq!(count(SRC1_COLOR, ONE_MINUS_SRC1_COLOR), Some(2));
    }

    #[test]
    fn a_source_term_that_reads_the_scaled_destination_has_no_passes() {
        assert_eq!(count(DST_COLOR, SRC1_COLOR), None);
        assert_eq!(count(SRC_ALPHA_SATURATE, SRC1_ALPHA), None);
    }
}
