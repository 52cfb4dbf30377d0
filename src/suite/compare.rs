//! Image comparison that survives a change of GPU without hiding faults.
//!
//! Two right drivers differ in two ways. They round differently, which a small tolerance for each
//! channel covers. And they decide differently whether a pixel whose centre is almost on an edge is
//! inside, which changes that pixel by any amount. Such an *edge pixel* is known by its neighbours:
//! each picture has, next to it, the colour that the other has in it. A missing object fails that test
//! however small it is. A shifted one passes it, but changes runs of pixels, where a rasteriser changes
//! a pixel here and there.

use image::{Rgba, RgbaImage};
use serde::{Deserialize, Serialize};
use std::fmt;

/// How many edge pixels may differ by more than the channels' tolerance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Edges {
    /// One pixel in a thousand, as long as none touches another that differs.
    #[default]
    Scattered,
    /// So many, wherever they are. `AtMost(0)` allows none.
    AtMost(u32),
}

/// How far a picture may be from its reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tolerance {
    /// The greatest difference in red, green, blue and alpha, in levels out of 255. The default is 2.
    pub channels: [u8; 4],
    /// The edge pixels that may differ by more.
    pub edges: Edges,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self { channels: [2; 4], edges: Edges::Scattered }
    }
}

impl Tolerance {
    /// The whole levels out of 255 that are within `fraction`.
    pub(super) fn levels(fraction: f32) -> u8 {
        (fraction * 255.0 + 1e-3) as u8
    }

    fn covers(&self, a: Rgba<u8>, b: Rgba<u8>) -> bool {
        (0..4).all(|c| a[c].abs_diff(b[c]) <= self.channels[c])
    }
}

/// How a picture differs from its reference.
#[derive(Clone, Debug)]
pub struct Mismatch {
    summary: String,
    difference: Option<RgbaImage>,
}

impl Mismatch {
    /// The reference in faint grey, with wrong pixels in red and edge pixels in yellow. There is none
    /// when the sizes differ.
    pub fn difference(&self) -> Option<&RgbaImage> {
        self.difference.as_ref()
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary)
    }
}

impl std::error::Error for Mismatch {}

const WRONG: Rgba<u8> = Rgba([255, 0, 0, 255]);
const EDGE: Rgba<u8> = Rgba([255, 190, 0, 255]);

/// Compares two pictures, alpha included.
pub fn compare_images(
    reference: &RgbaImage,
    actual: &RgbaImage,
    tolerance: Tolerance,
) -> Result<(), Mismatch> {
    let ((width, height), (actual_width, actual_height)) = (reference.dimensions(), actual.dimensions());
    if (width, height) != (actual_width, actual_height) {
        let summary =
            format!("the picture is {actual_width}x{actual_height}, but the reference is {width}x{height}");
        return Err(Mismatch { summary, difference: None });
    }
    if reference.as_raw() == actual.as_raw() {
        return Ok(());
    }
    let differs = |&(x, y): &(u32, u32)| !tolerance.covers(reference[(x, y)], actual[(x, y)]);
    let on_edge = |&at: &(u32, u32)| {
        is_nearby(actual[at], reference, at, &tolerance) && is_nearby(reference[at], actual, at, &tolerance)
    };
    let positions = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let (edges, wrong): (Vec<_>, Vec<_>) = positions.filter(differs).partition(on_edge);

    let touching = edges.iter().find(|at| window(reference, **at).filter(differs).count() > 1);
    let (allowed, run) = match tolerance.edges {
        Edges::Scattered => (reference.pixels().len() / 1000, touching),
        Edges::AtMost(count) => (count as usize, None),
    };
    let (problem, &(x, y)) = match (wrong.first(), run) {
        (Some(first), _) => {
            (format!("{} of {} pixels differ", wrong.len() + edges.len(), reference.pixels().len()), first)
        }
        (_, Some(first)) => (
            format!("{} pixels along edges differ, side by side, as when something has moved", edges.len()),
            first,
        ),
        _ if edges.len() > allowed => {
            (format!("{} pixels along edges differ, and {allowed} may", edges.len()), &edges[0])
        }
        _ => return Ok(()),
    };
    let summary = format!(
        "{problem}; at ({x}, {y}) from the top left, expected {:?}, found {:?}",
        reference[(x, y)].0,
        actual[(x, y)].0
    );
    let mut difference = RgbaImage::from_fn(width, height, |x, y| {
        let [r, g, b, _] = reference[(x, y)].0.map(u32::from);
        let grey = (190 + (r + g + b) / 12) as u8;
        Rgba([grey, grey, grey, 255])
    });
    edges.iter().for_each(|at| difference[*at] = EDGE);
    wrong.iter().for_each(|at| difference[*at] = WRONG);
    Err(Mismatch { summary, difference: Some(difference) })
}

/// The positions within one pixel of `(x, y)`, itself included.
fn window(image: &RgbaImage, (x, y): (u32, u32)) -> impl Iterator<Item = (u32, u32)> + use<> {
    let around = |at: u32, side: u32| at.saturating_sub(1)..(at + 2).min(side);
    let columns = around(x, image.width());
    around(y, image.height()).flat_map(move |y| columns.clone().map(move |x| (x, y)))
}

/// Whether `colour` lies between the pixel of `image` at `at` and one of its neighbours, as it does
/// when an edge between the two covers another share of the pixel.
fn is_nearby(colour: Rgba<u8>, image: &RgbaImage, at: (u32, u32), tolerance: &Tolerance) -> bool {
    let own = image[at];
    window(image, at).any(|neighbour| {
        let other = image[neighbour];
        let nearest = std::array::from_fn(|c| colour[c].clamp(own[c].min(other[c]), own[c].max(other[c])));
        tolerance.covers(colour, Rgba(nearest))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SKY: Rgba<u8> = Rgba([20, 60, 200, 255]);
    const SAIL: Rgba<u8> = Rgba([240, 200, 30, 255]);
    const STAR: Rgba<u8> = Rgba([255, 255, 255, 128]);

    /// A triangle, moved right by `shift`, and a star of one pixel.
    fn scene(shift: u32) -> RgbaImage {
        let mut image = RgbaImage::from_fn(100, 100, |x, y| {
            let x = x as i32 - shift as i32;
            if x >= 20 && y < 80 && x <= y as i32 { SAIL } else { SKY }
        });
        image[(90, 10)] = STAR;
        image
    }

    fn changed(change: impl Fn(&mut RgbaImage)) -> Result<(), Mismatch> {
        let mut actual = scene(0);
        change(&mut actual);
        compare_images(&scene(0), &actual, Tolerance::default())
    }

    #[test]
    fn rounding_is_tolerated_up_to_each_channels_limit() {
        assert!(changed(|image| image.pixels_mut().for_each(|p| p[1] -= 2)).is_ok());
        assert!(changed(|image| image.pixels_mut().for_each(|p| p[1] -= 3)).is_err());
        let mut greener = scene(0);
        greener.pixels_mut().for_each(|p| p[1] -= 9);
        let within =
            |channels| compare_images(&scene(0), &greener, Tolerance { channels, ..Tolerance::default() });
        assert!(within([0, 9, 0, 0]).is_ok());
        assert!(within([9, 8, 9, 9]).is_err());
    }

    #[test]
    fn another_rasterisers_edge_pixels_are_tolerated_up_to_a_bound() {
        let nibble =
            |count: u32| changed(|image| (0..count).for_each(|i| image[(25 + 4 * i, 25 + 4 * i)] = SKY));
        assert!(nibble(10).is_ok());
        assert!(nibble(11).unwrap_err().to_string().starts_with("11 pixels along edges differ, and 10 may"));
    }

    #[test]
    fn a_one_pixel_shift_is_caught() {
        assert!(compare_images(&scene(0), &scene(1), Tolerance::default()).is_err());
        let moved_star = changed(|image| (image[(90, 10)], image[(91, 10)]) = (SKY, STAR));
        assert!(moved_star.unwrap_err().to_string().contains("as when something has moved"));
    }

    #[test]
    fn swapped_channels_and_lost_alpha_are_caught() {
        assert!(changed(|image| image.pixels_mut().for_each(|p| p.0.swap(0, 2))).is_err());
        assert!(changed(|image| image.pixels_mut().for_each(|p| p[3] = 255)).is_err());
    }

    #[test]
    fn a_missing_or_extra_speck_is_caught_however_many_edge_pixels_may_differ() {
        let lenient = Tolerance { edges: Edges::AtMost(10_000), ..Tolerance::default() };
        let mut starless = scene(0);
        starless[(90, 10)] = SKY;
        assert!(compare_images(&starless, &scene(0), lenient).is_err());
        let mismatch = compare_images(&scene(0), &starless, lenient).unwrap_err();
        assert!(mismatch.to_string().starts_with("1 of 10000 pixels differ; at (90, 10)"), "{mismatch}");
        let marked = mismatch.difference().unwrap().enumerate_pixels().filter(|(.., p)| **p == WRONG);
        assert_eq!(marked.map(|(x, y, _)| (x, y)).collect::<Vec<_>>(), [(90, 10)]);
    }

    #[test]
    fn another_size_is_a_mismatch() {
        let mismatch = compare_images(&scene(0), &RgbaImage::new(50, 200), Tolerance::default()).unwrap_err();
        assert_eq!(mismatch.to_string(), "the picture is 50x200, but the reference is 100x100");
    }
}
