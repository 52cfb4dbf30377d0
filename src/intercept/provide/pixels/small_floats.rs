//! The packed formats of unsigned floats (OpenGL 3.3, sections 2.1.3, 2.1.4 and 3.8.3).

/// The exponent of the least normal number.
const LEAST_EXPONENT: i32 = -14;

/// The number with five bits of exponent above `mantissa` bits.
pub fn decode(bits: u32, mantissa: u32) -> f64 {
    let (exponent, fraction) =
        (bits >> mantissa & 31, f64::from(bits % (1 << mantissa)) / f64::from(1 << mantissa));
    match exponent {
        0 => fraction * 2f64.powi(LEAST_EXPONENT),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1.0 + fraction) * 2f64.powi(exponent as i32 - 15),
    }
}

pub fn encode(value: f64, mantissa: u32) -> u32 {
    let infinity = 31 << mantissa;
    match value {
        _ if value.is_nan() => infinity | 1,
        f64::INFINITY => infinity,
        ..=0.0 => 0,
        _ => {
            let exponent = (value.log2().floor() as i32).clamp(LEAST_EXPONENT, 16);
            // The leading one carries into the exponent.
            let steps = (value * 2f64.powi(mantissa as i32 - exponent)).round_ties_even() as u32;
            (((exponent - LEAST_EXPONENT) as u32) << mantissa).saturating_add(steps).min(infinity - 1)
        }
    }
}

pub fn decode_shared_exponent(bits: u32) -> [f64; 3] {
    [0, 9, 18].map(|shift| f64::from(bits >> shift & 511) * 2f64.powi((bits >> 27) as i32 - 24))
}

pub fn encode_shared_exponent(values: [f64; 3]) -> u32 {
    let values = values.map(|value| if value > 0.0 { value.min(65408.0) } else { 0.0 });
    let greatest = values.into_iter().fold(0.0, f64::max);
    let steps = |value: f64, exponent: i32| (value * 2f64.powi(24 - exponent) + 0.5) as u32;
    let least = greatest.log2().floor().max(-16.0) as i32 + 16;
    let exponent = least + i32::from(steps(greatest, least) == 512);
    let [red, green, blue] = values.map(|value| steps(value, exponent));
    red | green << 9 | blue << 18 | (exponent as u32) << 27
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_small_float_survives_a_round_trip() {
        for mantissa in [5, 6] {
            (0..=31 << mantissa).for_each(|bits| assert_eq!(encode(decode(bits, mantissa), mantissa), bits));
        }
        assert_eq!(decode(encode(1e30, 6), 6), 65024.0);
        assert_eq!(decode_shared_exponent(encode_shared_exponent([1.0, 0.25, -3.0])), [1.0, 0.25, 0.0]);
    }
}
