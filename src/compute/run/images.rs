//! Image units (OpenGL 4.6, section 8.26). An invalid load gives zeros, and an invalid store does nothing.

use super::bound::{Bound, Contents};
use super::cover;
use super::lanes::{Bits, Lanes, Words, for_lanes, from_lanes};
use super::words::{Read, Write};
use crate::compute::code::{Atomic, LANES};
use crate::compute::{ImageBinding, TexelFormat};
use std::ops::Range;

/// The number of a sample among all of an image's, if it has that one. A negative coordinate is a very large one.
#[inline]
pub fn sample_number(size: [u32; 3], samples: u32, [x, y, z, sample]: [u32; 4]) -> Option<usize> {
    let steps = [(z, size[2]), (y, size[1]), (x, size[0]), (sample, samples)];
    steps.into_iter().try_fold(0_usize, |number, (at, side)| {
        (at < side).then(|| number.wrapping_mul(side as usize).wrapping_add(at as usize))
    })
}

/// The image that the first five operands name, and the first byte of their texel.
#[inline]
pub fn locate<'a>(bound: &Bound<'a>, operands: &[u32]) -> Option<(&'a ImageBinding, usize)> {
    let (image, place) = (bound.image(operands[0])?, *operands[1..].first_chunk()?);
    Some((image, image.offset + sample_number(image.size, image.samples, place)? * image.format.bytes()))
}

/// As [`sample_number`] for a chunk, where that is `u32::MAX` for none. [`Bound`] has seen that the numbers fit.
#[inline(always)]
pub fn sample_numbers(
    [width, height, depth]: [u32; 3],
    samples: u32,
    [x, y, z, sample]: [&Words; 4],
) -> Words {
    from_lanes(
        #[inline(always)]
        |lane| {
            let (x, y, z, sample) = (x[lane], y[lane], z[lane], sample[lane]);
            let texel = z.wrapping_mul(height).wrapping_add(y).wrapping_mul(width).wrapping_add(x);
            let is_inside = (x < width) & (y < height) & (z < depth) & (sample < samples);
            if is_inside { texel.wrapping_mul(samples).wrapping_add(sample) } else { u32::MAX }
        },
    )
}

/// Red, green, blue and alpha of the texels with these `numbers`, of those from the byte `offset` on; or else `outside`.
#[inline(always)]
pub fn read<W: Read>(
    format: TexelFormat,
    words: &[W],
    offset: usize,
    numbers: &Words,
    outside: [u32; 4],
) -> [Words; 4] {
    #[inline(always)]
    fn gather<W: Read, const N: usize>(words: &[W], numbers: &Words, raw: &mut [Words; 4]) {
        let texels = words.as_chunks::<N>().0;
        for_lanes(
            #[inline(always)]
            |lane| {
                if let Some(texel) = texels.get(numbers[lane] as usize) {
                    for at in 0..N {
                        raw[at][lane] = texel[at].read();
                    }
                }
            },
        );
    }
    let (words, mut raw) = (&words[offset / 4..], [[0; LANES]; 4]);
    match format.bytes() {
        16 => gather::<W, 4>(words, numbers, &mut raw),
        8 => gather::<W, 2>(words, numbers, &mut raw),
        4 => gather::<W, 1>(words, numbers, &mut raw),
        bytes => for_lanes(|lane| {
            let at = (numbers[lane] as usize).wrapping_mul(bytes).wrapping_add(offset % 4);
            raw[0][lane] = words.get(at / 4).map_or(0, |word| word.read() >> (at % 4 * 8));
        }),
    }
    let mut rgba = format.decode(&raw);
    for (words, outside) in rgba.iter_mut().zip(outside) {
        *words = from_lanes(
            #[inline(always)]
            |lane| if numbers[lane] == u32::MAX { outside } else { words[lane] },
        );
    }
    rgba
}

/// Four operands in a row.
#[inline(always)]
fn operands(lanes: Lanes, first: usize, chunk: usize) -> [Words; 4] {
    let get = |at| lanes.operand(first + at, chunk).0.get();
    [get(0), get(1), get(2), get(3)]
}

pub fn load(lanes: Lanes, bound: &Bound) {
    lanes.by_resource(
        #[inline(always)]
        |chunk, image, _| {
            let Some(&ImageBinding { memory, offset, size, samples, format }) = bound.image(image) else {
                return [[0; LANES]; 4];
            };
            let numbers = sample_numbers(size, samples, operands(lanes, 1, chunk).each_ref());
            match bound.memory[memory] {
                Contents::Fixed(words) => read(format, words, offset, &numbers, [0; 4]),
                Contents::Changing(words) => read(format, words, offset, &numbers, [0; 4]),
            }
        },
    );
}

pub fn store(lanes: Lanes, bound: &Bound, written: &mut [Range<usize>]) {
    lanes.by_resource(
        #[inline(always)]
        |chunk, image, mask| {
            let Some(&ImageBinding { memory, offset, size, samples, format }) = bound.image(image) else {
                return [];
            };
            let Contents::Changing(words) = bound.memory[memory] else { return [] };
            let numbers = sample_numbers(size, samples, operands(lanes, 1, chunk).each_ref());
            let (texels, bytes, mut least, mut end) =
                (format.encode(operands(lanes, 5, chunk)), format.bytes(), usize::MAX, 0);
            for lane in Bits(mask.into()).filter(|lane| numbers[*lane] != u32::MAX) {
                let at = offset + numbers[lane] as usize * bytes;
                let own = at / 4..(at + bytes).div_ceil(4);
                (least, end) = (least.min(own.start), end.max(own.end));
                words[own]
                    .iter()
                    .zip(&texels)
                    .for_each(|(word, values)| word.write_part(at, bytes, values[lane]));
            }
            cover(&mut written[memory], least.min(end)..end);
            []
        },
    );
}

pub fn atomic(lanes: Lanes, atomic: Atomic, bound: &Bound, written: &mut [Range<usize>]) {
    lanes.each(|operands @ [.., value, expected]: [u32; 7]| {
        let Some((image, at)) = locate(bound, &operands).filter(|(image, _)| image.format.bytes() == 4)
        else {
            return [0];
        };
        let Contents::Changing(words) = bound.memory[image.memory] else { return [0] };
        cover(&mut written[image.memory], at / 4..at / 4 + 1);
        [words[at / 4].apply(atomic, value, expected)]
    });
}

pub fn size(image: Option<&ImageBinding>) -> [u32; 4] {
    image.map_or([0; 4], |&ImageBinding { size: [width, height, depth], samples, .. }| {
        [width, height, depth, samples]
    })
}
