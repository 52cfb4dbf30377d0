//! Tells `shaders/blend.glsl` its share of a pass.
//!
//! It computes `S × Fs ± D × Fd`, from four codes: those of the first term for RGB and for alpha, and then
//! those of the second. All zeros leave `S` as it is.

use super::passes::{FACTORS, Share};
use crate::runtime::program::helpers::HelperValue;

/// In any code, the factor's operand, for each row of [`FACTORS`]. 1 is the source and 2 the second source;
/// with 4, 0 is the destination, 1 the saturated alpha and 2 the blend colour; 8 takes the alpha.
const OPERANDS: [u8; 10] = [0, 1, 9, 2, 10, 4, 12, 6, 14, 13];
/// In any code: the factor is the operand, and not one minus that.
const DIRECT: u8 = 16;
/// In a first term: 1 stands for `S`.
const BARE: u8 = 32;
/// In the first term for RGB, that the sources are clamped; in that for alpha, from -1.
const RANGE: u8 = 64;
/// In a second term: the first is subtracted.
const FIRST_NEGATED: u8 = 32;
/// In a second term: it is subtracted.
const NEGATED: u8 = 64;
/// In a second term: there is one.
const PRESENT: u8 = 128;

fn factor_code(factor: u32) -> u8 {
    let row = FACTORS.iter().position(|pair| pair.contains(&factor)).unwrap_or_default();
    OPERANDS[row] | if FACTORS[row][0] == factor { DIRECT } else { 0 }
}

/// The codes of both terms.
fn terms(share: Share) -> [u8; 2] {
    match share {
        Share::Term(factor) => [factor_code(factor), 0],
        Share::Factor(factor) => [factor_code(factor) | BARE, 0],
        Share::Whole(blend) => {
            let signs = match blend.equation {
                glow::FUNC_SUBTRACT => NEGATED,
                glow::FUNC_REVERSE_SUBTRACT => FIRST_NEGATED,
                _ => 0,
            };
            [factor_code(blend.source), factor_code(blend.destination) | signs | PRESENT]
        }
    }
}

/// The four codes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Codes([u8; 4]);

impl Codes {
    /// For the shares of RGB and of alpha. `least` is the least value of a normalised target.
    pub fn new(shares: [Share; 2], least: Option<f32>) -> Self {
        let [rgb, alpha] = shares.map(terms);
        let range = [least.is_some(), least.is_some_and(|least| least < 0.0)].map(|is| RANGE * u8::from(is));
        Self([rgb[0] | range[0], alpha[0] | range[1], rgb[1], alpha[1]])
    }

    /// As one `int`, or else as a `vec4`. It is negative, or its `x` is, if the destination is read.
    pub fn value(self, has_integers: bool) -> HelperValue {
        let [x, y, z, w] = self.0.map(i32::from);
        let is_whole = z | w != 0;
        match (has_integers, is_whole) {
            (true, _) => (x | y << 7 | z << 14 | w << 22 | i32::from(is_whole) << 31).into(),
            // With a bit that means nothing, since 0 has no sign.
            (false, true) => [-(x | 128), y, z, w].map(|code| code as f32).into(),
            (false, false) => [x, y, z, w].map(|code| code as f32).into(),
        }
    }
}
