//! Texel fetches, and the usual lookups, a chunk at a time. They give what [`sample`] does.

use super::bound::Bound;
use super::images::{read, sample_numbers};
use super::lanes::{Bits, Lanes, Words, for_lanes, from_lanes};
use super::sample::{self, CLAMP, Filter, between, one, swizzled, wrap};
use crate::compute::code::{LANES, Lookup, to_word};
use crate::compute::{Level, SamplerBinding, Shape};
use crate::reflection::Scalar;

type Texels = [Words; 4];

const ZEROS: Words = [0; LANES];

pub fn fetch(lanes: Lanes, bound: &Bound, scalar: Scalar) {
    lanes.by_resource(
        #[inline(always)]
        |chunk, sampler, mut left| {
            let Some(SamplerBinding { texture, state }) = bound.sampler(sampler) else {
                return [ZEROS, ZEROS, ZEROS, [one(scalar); LANES]];
            };
            let operand = |at| lanes.operand(at, chunk).0.get();
            let (place, levels, mut texels) =
                ([&operand(1), &operand(2), &operand(3), &operand(5)], operand(4), [ZEROS; 4]);
            while left != 0 {
                let number = levels[left.trailing_zeros() as usize];
                for_lanes(
                    #[inline(always)]
                    |lane| left &= !(u32::from(levels[lane] == number) << lane),
                );
                let Some(level) = texture.levels.get(number as usize) else { continue };
                let new = read(
                    texture.format,
                    &level.words,
                    0,
                    &sample_numbers(level.size, texture.samples, place),
                    [0; 4],
                );
                for (old, new) in texels.iter_mut().zip(&new) {
                    *old = from_lanes(
                        #[inline(always)]
                        |lane| if levels[lane] == number { new[lane] } else { old[lane] },
                    );
                }
            }
            swizzled(texels, state, scalar, |word| [word; LANES])
        },
    );
}

pub fn look_up(lanes: Lanes, bound: &Bound, lookup: Lookup) {
    let operands = lanes.step.operands();
    let is_usual = matches!(lookup.shape, Shape::D2 | Shape::D2Array)
        && !(lookup.is_shadow || lookup.has_gradients || lookup.gather.is_some())
        && !(operands[Lookup::SAMPLER].is_varying() || operands[Lookup::LOD].is_varying());
    let sampler = bound.sampler(lanes.word(operands[Lookup::SAMPLER], 0));
    let Some(sampler) = sampler.filter(|it| is_usual && !it.state.wrap.contains(&CLAMP)) else {
        return lanes
            .each(|operands| sample::look_up(lookup, bound.sampler(operands[Lookup::SAMPLER]), &operands));
    };
    let lod = f32::from_bits(lanes.word(operands[Lookup::LOD], 0));
    let Filter { level, next, is_linear } = Filter::at(lod, sampler.texture, &sampler.state, lookup.scalar);
    lanes.by_resource(
        #[inline(always)]
        |chunk, _, mask| {
            let (plane, mut texels) = (Plane { lanes, chunk, mask, sampler }, [ZEROS; 4]);
            for (level, weight) in
                std::iter::once((level, None)).chain(next.map(|(next, weight)| (next, Some(weight))))
            {
                let new = plane.filter(level, is_linear);
                texels = weight.map_or(new, |weight| mix(&texels, &new, &[weight.to_bits(); LANES]));
            }
            swizzled(texels, &sampler.state, lookup.scalar, |word| [word; LANES])
        },
    );
}

#[inline(always)]
fn mix(first: &Texels, second: &Texels, weights: &Words) -> Texels {
    let mut mixed = [ZEROS; 4];
    for ((into, a), b) in mixed.iter_mut().zip(first).zip(second) {
        *into = from_lanes(
            #[inline(always)]
            |lane| between(a[lane], b[lane], f32::from_bits(weights[lane])),
        );
    }
    mixed
}

/// A chunk's lookups in two dimensions.
struct Plane<'a> {
    lanes: Lanes<'a>,
    chunk: usize,
    mask: u32,
    sampler: &'a SamplerBinding<'a>,
}

impl Plane<'_> {
    #[inline(always)]
    fn operand(&self, position: usize) -> Words {
        self.lanes.operand(position, self.chunk).0.get()
    }

    /// The texels on either side of the coordinates less `shift` texels, and the weight of the second.
    #[inline(always)]
    fn along(&self, level: &Level, axis: usize, shift: f32) -> ([Words; 2], Words) {
        let (coordinates, offsets) =
            (self.operand(Lookup::COORDINATES + axis), self.operand(Lookup::OFFSET + axis));
        let (side, mut sides, mut weights) = (level.size[axis].clamp(1, 1 << 29), [ZEROS; 2], ZEROS);
        for_lanes(
            #[inline(always)]
            |lane| {
                let scaled = (f32::from_bits(coordinates[lane]) * side as f32 - shift).clamp(-1e9, 1e9);
                let scaled = if scaled.is_nan() { 0.0 } else { scaled };
                sides[0][lane] = to_word(scaled.floor().into()).wrapping_add(offsets[lane]);
                sides[1][lane] = sides[0][lane].wrapping_add(u32::from(shift > 0.0));
                weights[lane] = (scaled - scaled.floor()).to_bits();
            },
        );
        for places in &mut sides {
            let mut outside = 0;
            for_lanes(
                #[inline(always)]
                |lane| outside |= u32::from(places[lane] >= side) << lane,
            );
            for lane in Bits((outside & self.mask).into()) {
                places[lane] = wrap(self.sampler.state.wrap[axis], places[lane] as i32, side as i32) as u32;
            }
        }
        (sides, weights)
    }

    #[inline(always)]
    fn filter(&self, level: &Level, is_linear: bool) -> Texels {
        let SamplerBinding { texture, state } = self.sampler;
        let (shift, taps) = if is_linear { (0.5, 2) } else { (0.0, 1) };
        let ((columns, across), (rows, down)) = (self.along(level, 0, shift), self.along(level, 1, shift));
        let (layers, last) = (self.operand(Lookup::LAYER), level.size[2] as f32 - 1.0);
        let layers = from_lanes(
            #[inline(always)]
            |lane| to_word((f32::from_bits(layers[lane]) + 0.5).floor().max(0.0).min(last).into()),
        );
        let mut texels = [[ZEROS; 4]; 4];
        for (at, into) in texels.iter_mut().enumerate().take(taps * taps) {
            let numbers = sample_numbers(
                level.size,
                texture.samples,
                [&columns[at % 2], &rows[at / 2], &layers, &ZEROS],
            );
            *into = read(texture.format, &level.words, 0, &numbers, state.border);
        }
        let [a, b, c, d] = &texels;
        if is_linear { mix(&mix(a, b, &across), &mix(c, d, &across), &down) } else { *a }
    }
}
