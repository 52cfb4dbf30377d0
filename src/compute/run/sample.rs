//! Any texture lookup, a lane at a time, by OpenGL 4.6, sections 8.13 to 8.15 and 8.23.

use super::images::sample_number;
use crate::compute::code::Lookup;
use crate::compute::{Level, SamplerBinding, SamplerState, Shape, Texture};
use crate::reflection::Scalar;
use std::convert::identity;

/// The wrap mode of the compatibility profile.
pub const CLAMP: u32 = 0x2900;

/// The bits of red, green, blue and alpha.
type Texel = [u32; 4];

pub fn one(scalar: Scalar) -> u32 {
    if scalar == Scalar::F32 { 1.0_f32.to_bits() } else { 1 }
}

/// `texel` is of one lane or of many, and `constant` makes such a component from a word.
#[inline(always)]
pub fn swizzled<C: Copy>(
    texel: [C; 4],
    state: &SamplerState,
    scalar: Scalar,
    constant: impl Fn(u32) -> C,
) -> [C; 4] {
    if state.swizzle == [glow::RED, glow::GREEN, glow::BLUE, glow::ALPHA] {
        return texel;
    }
    state.swizzle.map(|source| match source {
        glow::RED..=glow::ALPHA => texel[(source - glow::RED) as usize],
        _ => constant(if source == glow::ONE { one(scalar) } else { 0 }),
    })
}

/// The levels that a lookup reads (section 8.14.3), and how.
pub struct Filter<'a> {
    pub level: &'a Level,
    /// The next level, with its weight.
    pub next: Option<(&'a Level, f32)>,
    pub is_linear: bool,
}

impl<'a> Filter<'a> {
    pub fn at(lod: f32, texture: &'a Texture, state: &SamplerState, scalar: Scalar) -> Self {
        use glow::{LINEAR, LINEAR_MIPMAP_LINEAR, LINEAR_MIPMAP_NEAREST, NEAREST, NEAREST_MIPMAP_LINEAR};
        let (levels, is_float) = (&texture.levels, scalar == Scalar::F32);
        let lod = (lod + state.lod_bias).min(state.max_lod).max(state.min_lod);
        let filter = if lod <= 0.0 { state.mag_filter } else { state.min_filter };
        let lod = lod.min(levels.len() as f32 - 1.0).max(0.0);
        let (first, weight) = match filter {
            NEAREST | LINEAR => (0, 0.0),
            NEAREST_MIPMAP_LINEAR | LINEAR_MIPMAP_LINEAR if is_float => (lod as usize, lod.fract()),
            _ => ((lod + 0.5).ceil() as usize - 1, 0.0),
        };
        Self {
            level: &levels[first],
            next: (weight > 0.0).then(|| (&levels[first + 1], weight)),
            is_linear: is_float && matches!(filter, LINEAR | LINEAR_MIPMAP_NEAREST | LINEAR_MIPMAP_LINEAR),
        }
    }
}

fn read(texture: &Texture, level: &Level, place: [u32; 4]) -> Option<Texel> {
    let at = sample_number(level.size, texture.samples, place)?.wrapping_mul(texture.format.bytes());
    Some(texture.format.read(at, |word| level.words.get(word).copied().unwrap_or(0)))
}

pub fn size(sampler: Option<&SamplerBinding>) -> [u32; 4] {
    let Some(SamplerBinding { texture, .. }) = sampler else { return [0; 4] };
    let [width, height, depth] = texture.levels[0].size;
    [width, height, depth, texture.samples.max(texture.levels.len() as u32)]
}

/// For each face of a cube, the axis and the sign of s, of t and of the major axis (table 8.19).
const FACES: [[(usize, f32); 3]; 6] = [
    [(2, -1.0), (1, -1.0), (0, 1.0)],
    [(2, 1.0), (1, -1.0), (0, -1.0)],
    [(0, 1.0), (2, 1.0), (1, 1.0)],
    [(0, 1.0), (2, -1.0), (1, -1.0)],
    [(0, 1.0), (1, -1.0), (2, 1.0)],
    [(0, -1.0), (1, -1.0), (2, -1.0)],
];

/// Where axes tie, z is taken before y, and y before x, as on most drivers.
fn face_of(direction: [f32; 3]) -> usize {
    let major = (0..3).max_by(|a, b| direction[*a].abs().total_cmp(&direction[*b].abs())).unwrap_or(0);
    2 * major + usize::from(direction[major] < 0.0)
}

fn on_face(face: usize, vector: [f32; 3]) -> [f32; 3] {
    FACES[face].map(|(axis, sign)| sign * vector[axis])
}

/// The face and the texel that lie at `place`, which is just past one edge of `face`.
fn across_edge(face: usize, place: [i32; 2], side: i32) -> (usize, [i32; 2]) {
    // In half texels from the centre: the coordinate past the edge becomes the major axis, and the old one the outermost texel.
    let mut direction = [0.0; 3];
    for ((axis, sign), value) in
        FACES[face].into_iter().zip([2 * place[0] + 1 - side, 2 * place[1] + 1 - side, side - 1])
    {
        direction[axis] = sign * value as f32;
    }
    let face = face_of(direction);
    let [s, t, _] = on_face(face, direction);
    (face, [s, t].map(|it| (it as i32 + side - 1) / 2))
}

/// Table 8.20. The result is out of range where the border is meant.
pub fn wrap(mode: u32, at: i32, size: i32) -> i32 {
    let mirror = |at: i32| if at >= 0 { at } else { !at };
    match mode {
        _ if (0..size).contains(&at) => at,
        glow::REPEAT => at.rem_euclid(size),
        glow::MIRRORED_REPEAT => size - 1 - mirror(at.rem_euclid(2 * size) - size),
        glow::MIRROR_CLAMP_TO_EDGE => mirror(at).min(size - 1),
        glow::CLAMP_TO_BORDER | CLAMP => -1,
        _ => at.clamp(0, size - 1),
    }
}

/// One lookup, once its layer or face is chosen.
struct Sampling<'a> {
    lookup: Lookup,
    texture: &'a Texture,
    state: &'a SamplerState,
    /// The axes that are filtered.
    axes: usize,
    coordinates: [f32; 3],
    offset: [i32; 3],
    /// The layer, or the first face of the cube.
    layer: u32,
    face: Option<usize>,
    reference: f32,
}

impl Sampling<'_> {
    /// What coordinates are multiplied by.
    fn scale(&self, level: &Level, axis: usize) -> f32 {
        if self.lookup.shape == Shape::Rectangle { 1.0 } else { level.size[axis] as f32 }
    }

    /// The texel at or before the coordinates less `shift` texels, and how far past it they are.
    fn corner(&self, level: &Level, shift: f32) -> ([i32; 3], [f32; 3]) {
        let (mut place, mut weights) = ([0; 3], [0.0; 3]);
        for axis in 0..self.axes {
            let mut scaled = self.coordinates[axis] * self.scale(level, axis);
            if self.state.wrap[axis] == CLAMP {
                scaled = scaled.min(level.size[axis] as f32 - 0.5 + shift).max(0.0);
            }
            let scaled = (scaled - shift).clamp(-1e9, 1e9);
            place[axis] = (scaled.floor() as i32).wrapping_add(self.offset[axis]);
            weights[axis] = if scaled.is_nan() { 0.0 } else { scaled - scaled.floor() };
        }
        (place, weights)
    }

    /// The texel at `place`, or its comparison with the reference value.
    fn texel(&self, level: &Level, mut place: [i32; 3]) -> Texel {
        let side = |axis: usize| level.size[axis].clamp(1, 1 << 29) as i32;
        let mut layer = self.layer + self.face.unwrap_or(0) as u32;
        match self.face.filter(|_| self.state.is_seamless) {
            Some(face) => {
                let [x, y] = [0, 1].map(|axis| place[axis].clamp(0, side(0) - 1));
                if x != place[0] && y != place[1] {
                    // A corner has no texel of its own, so the three that meet there are averaged.
                    let three =
                        [[x, y, 0], [x, place[1], 0], [place[0], y, 0]].map(|it| self.texel(level, it));
                    let mean = |at: usize| {
                        (three.iter().map(|it| f32::from_bits(it[at])).sum::<f32>() / 3.0).to_bits()
                    };
                    return if self.lookup.scalar == Scalar::F32 { [0, 1, 2, 3].map(mean) } else { three[0] };
                } else if [x, y] != place[..2] {
                    let (face, [x, y]) =
                        across_edge(face, [0, 1].map(|axis| place[axis].clamp(-1, side(0))), side(0));
                    (layer, place) = (self.layer + face as u32, [x, y, 0]);
                }
            }
            None => (0..self.axes)
                .for_each(|axis| place[axis] = wrap(self.state.wrap[axis], place[axis], side(axis))),
        }
        let mut place = [place[0] as u32, place[1] as u32, place[2] as u32, 0];
        place[self.axes] = layer;
        let texel = read(self.texture, level, place).unwrap_or(self.state.border);
        let Some(function) = self.state.compare.filter(|_| self.lookup.is_shadow) else { return texel };
        let (reference, depth) = (self.reference, f32::from_bits(texel[0]));
        let passes = match function {
            glow::LESS => reference < depth,
            glow::LEQUAL => reference <= depth,
            glow::GREATER => reference > depth,
            glow::GEQUAL => reference >= depth,
            glow::EQUAL => reference == depth,
            glow::NOTEQUAL => reference != depth,
            _ => function == glow::ALWAYS,
        };
        [f32::from(passes).to_bits(), 0, 0, one(Scalar::F32)]
    }

    fn filter(&self, level: &Level, is_linear: bool) -> Texel {
        if !is_linear {
            let mut place = self.corner(level, 0.0).0;
            if self.face.is_some() && self.state.is_seamless {
                place = place.map(|at| at.min(level.size[0] as i32 - 1).max(0));
            }
            return self.texel(level, place);
        }
        let (place, weights) = self.corner(level, 0.5);
        self.interpolate(level, place, &weights[..self.axes])
    }

    /// Between the texels from `place` on, along as many axes as there are `weights`.
    fn interpolate(&self, level: &Level, mut place: [i32; 3], weights: &[f32]) -> Texel {
        let Some((&weight, rest)) = weights.split_last() else { return self.texel(level, place) };
        mix(self.interpolate(level, place, rest), weight, || {
            place[rest.len()] = place[rest.len()].wrapping_add(1);
            self.interpolate(level, place, rest)
        })
    }

    fn sample(&self, lod: f32) -> Texel {
        let Filter { level, next, is_linear } = Filter::at(lod, self.texture, self.state, self.lookup.scalar);
        let first = self.filter(level, is_linear);
        next.map_or(first, |(next, weight)| mix(first, weight, || self.filter(next, is_linear)))
    }
}

/// Between the floats `a` and `b`. It is exactly `a` where the weight is 0 or they are equal, even if either is infinite.
#[inline(always)]
pub fn between(a: u32, b: u32, weight: f32) -> u32 {
    let mixed = f32::from_bits(a) * (1.0 - weight) + f32::from_bits(b) * weight;
    if (a == b) | (weight == 0.0) { a } else { mixed.to_bits() }
}

fn mix(first: Texel, weight: f32, second: impl FnOnce() -> Texel) -> Texel {
    let second = second();
    std::array::from_fn(|at| between(first[at], second[at], weight))
}

pub fn look_up(
    lookup: Lookup,
    sampler: Option<&SamplerBinding>,
    operands: &[u32; Lookup::OPERANDS],
) -> Texel {
    let Some(&SamplerBinding { texture, ref state }) = sampler else {
        let texel = [0, 0, 0, one(lookup.scalar)];
        return lookup.gather.map_or(texel, |component| [texel[usize::from(component)]; 4]);
    };
    let (float, base) = (|at: usize| f32::from_bits(operands[at]), &texture.levels[0]);
    let vector = |first: usize| [0, 1, 2].map(|at| float(first + at));
    let (mut coordinates, mut gradients) =
        (vector(Lookup::COORDINATES), [0, 3].map(|at| vector(Lookup::GRADIENTS + at)));
    let face = matches!(lookup.shape, Shape::Cube | Shape::CubeArray).then(|| face_of(coordinates));
    if let Some(face) = face {
        let [s, t, major] = on_face(face, coordinates);
        coordinates = [(s / major + 1.0) / 2.0, (t / major + 1.0) / 2.0, 0.0];
        gradients = gradients.map(|gradient| {
            let [ds, dt, d_major] = on_face(face, gradient);
            [ds * major - s * d_major, dt * major - t * d_major, 0.0].map(|it| it / (2.0 * major * major))
        });
    }
    let (axes, layers, faces) = match lookup.shape {
        Shape::D1 | Shape::D1Array => (1, base.size[1], 1),
        Shape::D3 => (3, 1, 1),
        Shape::Cube | Shape::CubeArray => (2, base.size[2] / 6, 6),
        _ => (2, base.size[2], 1),
    };
    let layer = faces * ((float(Lookup::LAYER) + 0.5) as u32).min(layers.saturating_sub(1));
    let reference = float(Lookup::REFERENCE);
    let reference = if texture.is_fixed_point_depth { reference.clamp(0.0, 1.0) } else { reference };
    let offset = [0, 1, 2].map(|at| operands[Lookup::OFFSET + at] as i32);
    let sampling = Sampling { lookup, texture, state, axes, coordinates, offset, layer, face, reference };

    if let Some(component) = lookup.gather {
        let [x, y, _] = sampling.corner(base, 0.5).0;
        return [(0, 1), (1, 1), (1, 0), (0, 0)].map(|(i, j)| {
            let texel = sampling.texel(base, [x.wrapping_add(i), y.wrapping_add(j), 0]);
            swizzled(texel, state, lookup.scalar, identity)[usize::from(component)]
        });
    }
    let square = |gradient: [f32; 3]| {
        (0..axes).map(|at| (gradient[at] * sampling.scale(base, at)).powi(2)).sum::<f32>()
    };
    let lod = match lookup.has_gradients {
        true => square(gradients[0]).max(square(gradients[1])).log2() / 2.0,
        false => float(Lookup::LOD),
    };
    swizzled(sampling.sample(lod), state, lookup.scalar, identity)
}
