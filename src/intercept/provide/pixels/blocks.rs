//! Compressed blocks of 4 × 4 texels: RGTC (OpenGL 3.3, appendix C.1) both ways, and S3TC one way.
//!
//! The encoders take a block's extremes for its ends. GL promises nothing of their quality.

use super::{Layout, Picture, Texel};
use std::array::from_fn;

pub const SIDE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    Rgtc { channels: usize, is_signed: bool },
    Dxt1 { has_alpha: bool },
    Dxt3,
    Dxt5,
}

/// The eight values of an RGTC channel whose ends are these bytes.
fn palette(ends: [u8; 2], is_signed: bool) -> [f64; 8] {
    let number = |byte: u8| if is_signed { f64::from(byte as i8) / 127.0 } else { f64::from(byte) / 255.0 };
    let (has_eight, [first, second]) =
        (number(ends[0]) > number(ends[1]), ends.map(|it| number(it).max(-1.0)));
    from_fn(|code| match code {
        0 => first,
        1 => second,
        6 if !has_eight => -f64::from(is_signed),
        7 if !has_eight => 1.0,
        _ => first + (second - first) * (code - 1) as f64 / if has_eight { 7.0 } else { 5.0 },
    })
}

fn nearest<T>(choices: &[T], distance: impl Fn(&T) -> f64) -> u64 {
    let least = choices.iter().map(distance).zip(0..).min_by(|a, b| a.0.total_cmp(&b.0));
    least.map_or(0, |(_, code)| code)
}

fn encode_channel(values: [f64; 16], is_signed: bool) -> u64 {
    let byte = |it: f64| {
        if is_signed { (it.max(-1.0) * 127.0).round() as i8 as u8 } else { (it * 255.0).round() as u8 }
    };
    let ends = [f64::max, f64::min].map(|pick| byte(values.into_iter().fold(values[0], pick)));
    let choices = palette(ends, is_signed);
    let codes =
        values.iter().zip(0..).map(|(value, at)| nearest(&choices, |it| (it - value).abs()) << (16 + 3 * at));
    codes.sum::<u64>() | u64::from(u16::from_le_bytes(ends))
}

/// The colours of an S3TC block. With `has_holes`, a texel whose alpha is low becomes transparent.
fn encode_colours(texels: &[Texel; 16], has_holes: bool) -> u64 {
    const FIELDS: [(u32, u32); 3] = [(11, 31), (5, 63), (0, 31)];
    let is_hole = |texel: &Texel| has_holes && texel[3] < 0.5;
    let apart = |a: &Texel, b: &Texel| (0..3).map(|at| (a[at] - b[at]).powi(2)).sum::<f64>();
    let solid = || texels.iter().filter(|it| !is_hole(it));
    let farthest = |from| solid().max_by(|a, b| apart(a, from).total_cmp(&apart(b, from))).unwrap_or(from);
    let first = farthest(&texels[0]);
    let mut ends = [first, farthest(first)].map(|end| {
        let field = |(value, (shift, most)): (&f64, (u32, u32))| {
            ((value * f64::from(most)).round() as u32).min(most) << shift
        };
        end.iter().zip(FIELDS).map(field).sum::<u32>()
    });
    // The order of the ends says whether the last code is a hole.
    let has_holes = texels.iter().any(is_hole);
    ends.sort_by_key(|end| if has_holes { *end } else { !*end });
    let [from, to] =
        ends.map(|end| FIELDS.map(|(shift, most)| f64::from(end >> shift & most) / f64::from(most)));
    let weights: &[f64] =
        if ends[0] > ends[1] { &[0.0, 1.0, 1.0 / 3.0, 2.0 / 3.0] } else { &[0.0, 1.0, 0.5] };
    let colour =
        |weight: &f64| from_fn(|at| if at < 3 { from[at] + (to[at] - from[at]) * weight } else { 1.0 });
    let code = |texel| if is_hole(texel) { 3 } else { nearest(weights, |it| apart(&colour(it), texel)) };
    let codes = texels.iter().zip(0..).map(|(texel, at)| code(texel) << (32 + 2 * at));
    codes.sum::<u64>() | u64::from(ends[0] | ends[1] << 16)
}

impl Codec {
    pub fn block_len(self) -> usize {
        if matches!(self, Self::Rgtc { channels: 1, .. } | Self::Dxt1 { .. }) { 8 } else { 16 }
    }

    /// The bytes of an image.
    pub fn len(self, [width, height, depth]: [usize; 3]) -> usize {
        let blocks = width.div_ceil(SIDE).saturating_mul(height.div_ceil(SIDE)).saturating_mul(depth);
        blocks.saturating_mul(self.block_len())
    }

    pub fn encode(self, picture: &Picture) -> Vec<u8> {
        let ([width, height, depth], mut bytes) = (picture.size, Vec::with_capacity(self.len(picture.size)));
        let rows = (0..depth).flat_map(|z| (0..height).step_by(SIDE).map(move |y| (y, z)));
        for (x, (y, z)) in rows.flat_map(|row| (0..width).step_by(SIDE).map(move |x| (x, row))) {
            let texels: [Texel; 16] = from_fn(|at| {
                picture.texel([(x + at % SIDE).min(width - 1), (y + at / SIDE).min(height - 1), z])
            });
            let channel = |at: usize, is_signed| encode_channel(texels.map(|it| it[at]), is_signed);
            let words = match self {
                Self::Rgtc { is_signed, .. } => [0, 1].map(|at| channel(at, is_signed)),
                Self::Dxt1 { has_alpha } => [encode_colours(&texels, has_alpha), 0],
                Self::Dxt3 => {
                    let alphas = texels
                        .iter()
                        .zip(0..)
                        .map(|(it, at)| ((it[3] * 15.0).round() as u64).min(15) << (4 * at));
                    [alphas.sum(), encode_colours(&texels, false)]
                }
                Self::Dxt5 => [channel(3, false), encode_colours(&texels, false)],
            };
            bytes.extend(words.into_iter().flat_map(u64::to_le_bytes).take(self.block_len()));
        }
        bytes
    }

    /// Only RGTC is ever decoded: the others are offered only where the driver has them.
    pub fn decode(self, bytes: &[u8], layout: Layout, size: [usize; 3]) -> Picture {
        let Self::Rgtc { channels, is_signed } = self else { unreachable!("the driver has {self:?}") };
        let (words, [across, down]) =
            (bytes.as_chunks::<8>().0, [size[0], size[1]].map(|it| it.div_ceil(SIDE)));
        Picture::from_fn(layout, size, |[x, y, z]| {
            let (block, mut texel) = ((z * down + y / SIDE) * across + x / SIDE, [0.0, 0.0, 0.0, 1.0]);
            for (to, word) in texel.iter_mut().zip(&words[block * channels..][..channels]) {
                let code = u64::from_le_bytes(*word) >> (16 + 3 * (y % SIDE * SIDE + x % SIDE)) & 7;
                *to = palette([word[0], word[1]], is_signed)[code as usize];
            }
            texel
        })
    }
}
