//! Functions of floats with no branch and no call, so that a loop over them can use vector instructions.
//!
//! They sum Taylor series in doubles, far enough that the result is within one unit in a float's last place.

use std::f64::consts::{FRAC_1_PI, FRAC_1_SQRT_2, FRAC_PI_2, LN_2, LOG2_E, PI};

/// Adding this to a double below 2^51 leaves the nearest whole number in the low bits.
const ROUNDER: f64 = (3_u64 << 51) as f64;

/// The low word of a whole number.
#[inline(always)]
pub fn to_word(whole: f64) -> u32 {
    (whole + ROUNDER).to_bits() as u32
}

/// `as i32` or `as u32`, by the range.
#[inline(always)]
pub fn truncate(value: f32, least: f64, most: f64) -> u32 {
    if value.is_nan() { 0 } else { to_word(f64::from(value.trunc()).clamp(least, most)) }
}

/// `a / b`. A double's quotient is never near enough to the next whole number to be rounded to it.
#[inline(always)]
pub fn quotient(a: u32, b: u32) -> u32 {
    to_word((f64::from(a) / f64::from(b)).floor())
}

macro_rules! polynomial {
    ($x:expr; $last:expr) => { $last };
    ($x:expr; $first:expr, $($rest:expr),+) => { $first + $x * polynomial!($x; $($rest),+) };
}

#[inline(always)]
pub fn sin(angle: f64) -> f32 {
    /// What `PI` falls short by.
    const REST_OF_PI: f64 = 1.224_646_799_147_353_2e-16;
    let half_turns = angle * FRAC_1_PI + ROUNDER;
    let whole = half_turns - ROUNDER;
    let x = (angle - whole * PI - whole * REST_OF_PI).clamp(-FRAC_PI_2, FRAC_PI_2);
    let sine = x
        * polynomial!(x * x;
        1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0, 1.0 / 6_227_020_800.0);
    f64::from_bits(sine.to_bits() ^ half_turns.to_bits() << 63) as f32
}

#[inline(always)]
pub fn exp2(power: f64) -> f32 {
    let power = power.clamp(-200.0, 200.0);
    let rounded = power + ROUNDER;
    let x = (power - (rounded - ROUNDER)) * LN_2;
    let rest = polynomial!(x; 1.0, 1.0, 0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0, 1.0 / 5040.0);
    (rest * f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52)) as f32
}

#[inline(always)]
pub fn log2(value: f32) -> f64 {
    // The value is a power of two times something between the square roots of a half and of two.
    let (value, least) = (f64::from(value), FRAC_1_SQRT_2.to_bits());
    let moved = value.to_bits().wrapping_add(1.0_f64.to_bits() - least);
    let power = f64::from_bits(ROUNDER.to_bits() | moved >> 52) - (ROUNDER + 1023.0);
    let rest = f64::from_bits((moved & ((1 << 52) - 1)) + least);
    let x = (rest - 1.0) / (rest + 1.0);
    let half = x * polynomial!(x * x; 1.0, 1.0 / 3.0, 1.0 / 5.0, 1.0 / 7.0, 1.0 / 9.0, 1.0 / 11.0);
    let result = if value == f64::INFINITY { value } else { power + 2.0 * LOG2_E * half };
    let otherwise = if value == 0.0 { f64::NEG_INFINITY } else { f64::NAN };
    if value > 0.0 { result } else { otherwise }
}

/// GLSL leaves a negative base undefined, but shaders count on drivers that make `pow(x, 2.0)` a product.
#[inline(always)]
pub fn pow(base: f32, power: f32) -> f32 {
    let size = if power == 0.0 { 1.0 } else { exp2(f64::from(power) * log2(base.abs())) };
    let signed = if (power / 2.0).floor() * 2.0 == power { size } else { -size };
    let of_negative = if power.floor() == power { signed } else { f32::NAN };
    if base < 0.0 { of_negative } else { size }
}

#[cfg(test)]
mod tests {
    use super::super::Alu::{self, *};

    /// Floats of every size, with the special ones.
    fn floats() -> impl Iterator<Item = f32> + Clone {
        let special = [0.0, 1.0, 2.0, -1.0, -2.0, 3.0, 0.5, f32::INFINITY, f32::NEG_INFINITY];
        (0..=u32::MAX).step_by(262_147).map(f32::from_bits).chain(special)
    }

    fn check(alu: Alu, a: f32, b: f32, expected: f64) {
        let (ours, expected) = (alu.evaluate([a.to_bits(), b.to_bits(), 0]), expected as f32);
        let is_same = f32::from_bits(ours) == expected || f32::from_bits(ours).is_nan() && expected.is_nan();
        assert!(is_same || ours.abs_diff(expected.to_bits()) <= 1, "{alu:?} of {a:e} and {b:e}");
    }

    #[test]
    fn each_is_within_a_unit_in_the_last_place() {
        for a in floats() {
            let x = f64::from(a);
            let periodic = [(Sin, x.sin()), (Cos, x.cos())].into_iter().filter(|_| a.abs() < 1e4);
            for (alu, expected) in
                periodic.chain([(Exp, x.exp()), (Exp2, x.exp2()), (Log, x.ln()), (Log2, x.log2())])
            {
                check(alu, a, 0.0, expected);
            }
            for power in [0.0, 2.0, -3.0, 2.2, 60.0].into_iter().filter(|_| a.is_finite()) {
                check(Pow, a, power, x.powf(power.into()));
            }
        }
    }

    #[test]
    fn whole_numbers_are_exact() {
        for a in floats() {
            assert_eq!(
                [FToInt, FToUint].map(|it| it.evaluate([a.to_bits(), 0, 0])),
                [a as i32 as u32, a as u32]
            );
            for b in [1, 3, 65_537, a.to_bits() / 3 + 1, u32::MAX] {
                let a = !a.to_bits();
                assert_eq!([UDiv, URem].map(|it| it.evaluate([a, b, 0])), [a / b, a % b]);
            }
        }
    }
}
