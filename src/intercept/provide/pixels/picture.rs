//! Converts whole images between layouts, and to and from the app's storage modes.

use super::layout::{ABSENT, Element};
use super::{Direction, Layout, Memory, Modes, Pointer, Texel};
use crate::intercept::provide::{Layer, Outcome};
use smallvec::SmallVec;

/// What an internal format keeps of a pixel, where the layouts on both sides may hold more.
#[derive(Clone, Copy, PartialEq)]
pub struct Limits {
    /// The number of leading channels. The others are 0, 0 and 1.
    pub channels: usize,
    /// The least value, where the greatest is 1.
    pub least: Option<f64>,
}

impl Limits {
    pub const NONE: Self = Self { channels: 4, least: None };

    fn apply(self, mut texel: Texel) -> Texel {
        texel[self.channels..].copy_from_slice(&ABSENT[self.channels..]);
        let clamp = |value: f64, least| if value.is_nan() { 0.0 } else { value.clamp(least, 1.0) };
        self.least.map_or(texel, |least| texel.map(|value| clamp(value, least)))
    }
}

/// Converts rows from one layout to another.
struct Conversion {
    from: Layout,
    to: Layout,
    limits: Limits,
    /// Where no arithmetic is needed: for each byte of the result, the source's byte or else a constant.
    moves: Option<SmallVec<[Result<usize, u8>; 16]>>,
}

impl Conversion {
    fn new(from: Layout, to: Layout, limits: Limits) -> Self {
        let moves = from.elements().zip(to.elements()).and_then(|((element, given), (same, wanted))| {
            let is_in_range = limits.least.is_none() || matches!(element, Element::Unsigned(_));
            let (size, mut absent) = (element.size(), [0; 16]);
            to.encode(ABSENT, &mut absent[..to.size()]);
            let source = |byte: usize| {
                let channel = wanted[byte / size];
                let at = given.iter().position(|it| *it == channel && channel < limits.channels);
                at.map(|at| at * size + byte % size).ok_or(absent[byte])
            };
            (element == same && is_in_range).then(|| (0..to.size()).map(source).collect())
        });
        Self { from, to, limits, moves }
    }

    fn run(&self, from: &[u8], to: &mut [u8]) {
        if self.from == self.to && self.limits == Limits::NONE {
            return to.copy_from_slice(from);
        }
        match (self.moves.as_deref(), self.from.size()) {
            (Some(moves), size) if moves.iter().copied().eq((0..size).map(Ok)) => to.copy_from_slice(from),
            // The compiler turns these, the commonest, into vector code.
            (Some([Ok(2), Ok(1), Ok(0), Ok(3)]), 4) => {
                for (from, to) in from.as_chunks::<4>().0.iter().zip(to.as_chunks_mut().0) {
                    *to = [from[2], from[1], from[0], from[3]];
                }
            }
            (Some(moves), size) => {
                for (from, to) in from.chunks_exact(size).zip(to.chunks_exact_mut(moves.len())) {
                    for (to, source) in to.iter_mut().zip(moves) {
                        *to = source.map_or_else(|constant| constant, |at| from[at]);
                    }
                }
            }
            (None, size) => {
                for (from, to) in from.chunks_exact(size).zip(to.chunks_exact_mut(self.to.size())) {
                    self.to.encode(self.limits.apply(self.from.decode(from)), to);
                }
            }
        }
    }
}

/// An image in glfit's own memory, tightly packed.
pub struct Picture {
    pub layout: Layout,
    pub size: [usize; 3],
    pub bytes: Vec<u8>,
}

impl Picture {
    pub fn zeroed(layout: Layout, size: [usize; 3]) -> Self {
        Self { layout, size, bytes: vec![0; layout.size() * size.iter().product::<usize>()] }
    }

    /// One with no colour, and an alpha of 1.
    pub fn blank(layout: Layout, size: [usize; 3]) -> Self {
        let mut pixel = vec![0; layout.size()];
        layout.encode(ABSENT, &mut pixel);
        Self { layout, size, bytes: pixel.repeat(size.iter().product()) }
    }

    pub fn from_fn(layout: Layout, size: [usize; 3], texel: impl Fn([usize; 3]) -> Texel) -> Self {
        let mut picture = Self::zeroed(layout, size);
        for (at, bytes) in picture.bytes.chunks_exact_mut(layout.size()).enumerate() {
            layout.encode(texel([at % size[0], at / size[0] % size[1], at / size[0] / size[1]]), bytes);
        }
        picture
    }

    pub fn texel(&self, [x, y, z]: [usize; 3]) -> Texel {
        let (at, len) = ((z * self.size[1] + y) * self.size[0] + x, self.layout.size());
        self.layout.decode(&self.bytes[at * len..][..len])
    }

    pub fn converted(&self, layout: Layout, limits: Limits) -> Self {
        let mut result = Self::zeroed(layout, self.size);
        Conversion::new(self.layout, layout, limits).run(&self.bytes, &mut result.bytes);
        result
    }

    fn row_len(&self) -> usize {
        self.size[0] * self.layout.size()
    }
}

/// The app's side of a transfer (OpenGL 3.3, section 3.7.2).
pub struct Transfer {
    pub layout: Layout,
    pub memory: Memory,
    size: [usize; 3],
    /// The offset of the first pixel, and those from a row and from an image to the next.
    start: usize,
    strides: [usize; 2],
    swaps_bytes: bool,
}

impl Transfer {
    /// Only a transfer that `has_images` obeys the modes for those.
    pub fn new(
        cx: &Layer,
        direction: Direction,
        (layout, pointer): (Layout, Pointer),
        size: [usize; 3],
        has_images: bool,
    ) -> Outcome<Self> {
        let modes = direction.modes(cx);
        let modes = if has_images { modes } else { Modes { skip_images: 0, image_height: 0, ..modes } };
        // No product of four of these overflows.
        let [width, height, depth, pixel] = [size[0], size[1], size[2], layout.size()].map(|it| it as u128);
        let or = |mode: i32, own| if mode > 0 { mode as u128 } else { own };
        let row = (or(modes.row_length, width) * pixel).next_multiple_of(modes.alignment as u128);
        let image = row * or(modes.image_height, height);
        let start = or(modes.skip_images, 0) * image
            + or(modes.skip_rows, 0) * row
            + or(modes.skip_pixels, 0) * pixel;
        let end = if size.contains(&0) {
            0
        } else {
            start + (depth - 1) * image + (height - 1) * row + width * pixel
        };
        let [start, row, image, end] = [start, row, image, end].map(|it| it.try_into().unwrap_or(usize::MAX));
        let memory = pointer.locate(cx, direction, end, layout.unit())?;
        let swaps_bytes = modes.swap_bytes != 0 && layout.unit() > 1;
        Ok(Self { layout, memory, size, start, strides: [row, image], swaps_bytes })
    }

    /// The offset of each row of a part with this origin and size.
    fn rows(&self, [x, y]: [usize; 2], [_, height, depth]: [usize; 3]) -> impl Iterator<Item = usize> {
        let [row, image] = self.strides;
        let first = self.start + x * self.layout.size() + y * row;
        (0..depth).flat_map(move |z| (0..height).map(move |y| first + z * image + y * row))
    }

    fn swap(&self, row: &mut [u8]) {
        row.chunks_exact_mut(self.layout.unit()).for_each(<[u8]>::reverse);
    }

    /// The app's pixels in `layout`, if it has given any.
    pub fn unpack(&self, cx: &Layer, layout: Layout, limits: Limits) -> Option<Picture> {
        self.memory.read(cx, |bytes| {
            let (conversion, mut swapped) = (Conversion::new(self.layout, layout, limits), Vec::new());
            let mut picture = Picture::zeroed(layout, self.size);
            let len = picture.row_len();
            for (at, to) in self.rows([0; 2], self.size).zip(picture.bytes.chunks_exact_mut(len)) {
                let mut row = &bytes[at..][..self.size[0] * self.layout.size()];
                if self.swaps_bytes {
                    row.clone_into(&mut swapped);
                    self.swap(&mut swapped);
                    row = &swapped;
                }
                conversion.run(row, to);
            }
            picture
        })
    }

    /// Gives the app `picture`, as the part of its image from `origin`.
    pub fn pack(&self, cx: &Layer, picture: &Picture, origin: [usize; 2], limits: Limits) {
        if picture.bytes.is_empty() {
            return;
        }
        let conversion = Conversion::new(picture.layout, self.layout, limits);
        self.memory.write(cx, |bytes| {
            let mut row = vec![0; picture.size[0] * self.layout.size()];
            for (at, from) in
                self.rows(origin, picture.size).zip(picture.bytes.chunks_exact(picture.row_len()))
            {
                // A mapping may be slow to read, or not be for reading at all.
                conversion.run(from, &mut row);
                if self.swaps_bytes {
                    self.swap(&mut row);
                }
                bytes[at..][..row.len()].copy_from_slice(&row);
            }
        });
    }
}
