//! Image units (OpenGL 4.6, section 8.26). An invalid load gives zeros, and an invalid store does nothing.

use super::bound::{Bound, Contents};
use super::cover;
use super::lanes::Lanes;
use super::words::Write;
use crate::compute::ImageBinding;
use crate::compute::code::Atomic;
use std::ops::Range;
use std::sync::atomic::AtomicU32;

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

/// As [`locate`], with the texel's words, which are counted as written.
#[inline]
fn target<'a>(
    bound: &Bound<'a>,
    operands: &[u32],
    written: &mut [Range<usize>],
) -> Option<(&'a ImageBinding, usize, &'a [AtomicU32])> {
    let (image, at) = locate(bound, operands)?;
    let Contents::Changing(words) = bound.memory[image.memory] else { return None };
    let range = at / 4..(at + image.format.bytes()).div_ceil(4);
    cover(&mut written[image.memory], range.clone());
    Some((image, at, &words[range]))
}

pub fn load(lanes: Lanes, bound: &Bound) {
    lanes.each(|operands: [u32; 5]| {
        let read = |(image, at): (&ImageBinding, _)| {
            image.format.read(at, |word| bound.memory[image.memory].read(word))
        };
        locate(bound, &operands).map_or([0; 4], read)
    });
}

pub fn store(lanes: Lanes, bound: &Bound, written: &mut [Range<usize>]) {
    lanes.each(|operands @ [.., r, g, b, a]: [u32; 9]| {
        if let Some((image, at, words)) = target(bound, &operands, written) {
            for (word, value) in words.iter().zip(image.format.encode([r, g, b, a])) {
                word.write_part(at, image.format.bytes(), value);
            }
        }
        []
    });
}

pub fn atomic(lanes: Lanes, atomic: Atomic, bound: &Bound, written: &mut [Range<usize>]) {
    lanes.each(|operands @ [.., value, expected]: [u32; 7]| {
        let found = target(bound, &operands, written).filter(|(image, ..)| image.format.bytes() == 4);
        [found.map_or(0, |(.., words)| words[0].apply(atomic, value, expected))]
    });
}

pub fn size(image: Option<&ImageBinding>) -> [u32; 4] {
    image.map_or([0; 4], |&ImageBinding { size: [width, height, depth], samples, .. }| {
        [width, height, depth, samples]
    })
}
