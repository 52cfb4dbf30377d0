//! The sRGB curve (OpenGL 3.3, sections 3.8.17 and 4.1.8). Alpha is linear.

use super::Texel;

pub fn decode([red, green, blue, alpha]: Texel) -> Texel {
    let curve = |it: f64| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) };
    [curve(red), curve(green), curve(blue), alpha]
}

pub fn encode([red, green, blue, alpha]: Texel) -> Texel {
    let curve = |it: f64| if it < 0.0031308 { it * 12.92 } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 };
    [curve(red), curve(green), curve(blue), alpha]
}
