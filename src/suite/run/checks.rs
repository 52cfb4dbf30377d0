//! Probes, image comparisons and the assertion on rungs.

use super::framebuffer::Role;
use super::{Done, Runner, fail};
use crate::reflection::Scalar;
use crate::suite::files::read_data;
use crate::suite::format::command::{Channels, ExpectedRung, Region, Units};
use crate::suite::format::values::Number;
use crate::suite::protocol::{Comparison, Difference, driver_label};
use crate::suite::{Edges, Tolerance, compare_images, picture};
use crate::{Feature, Polyfill, Rung};
use image::RgbaImage;
use std::io::ErrorKind;

/// piglit's tolerance.
const DEFAULT_TOLERANCE: [f32; 4] = [0.01; 4];

impl Runner<'_> {
    /// The pixels of `region`, as x, y, width and height.
    fn rect_of(&self, region: Region) -> Done<[u32; 4]> {
        let size = self.framebuffers.read().size;
        let in_pixels = |units, axis: usize, value: f32| match units {
            Units::Plain => (value * size[axis % 2] as f32) as i64,
            Units::Pixels => value as i64,
        };
        let rect = match region {
            Region::All => [0, 0, size[0].into(), size[1].into()],
            Region::Rect(rect, units) => std::array::from_fn(|axis| in_pixels(units, axis, rect[axis])),
            Region::Pixel(at, units) => {
                // A relative 1.0 means the last pixel.
                let last =
                    |axis: usize| if units == Units::Plain { i64::from(size[axis]) - 1 } else { i64::MAX };
                let [x, y] = [0, 1].map(|axis| in_pixels(units, axis, at[axis]).min(last(axis)));
                [x, y, 1, 1]
            }
        };
        let fits = |axis: usize| {
            rect[axis] >= 0
                && rect[axis + 2] > 0
                && rect[axis].saturating_add(rect[axis + 2]) <= i64::from(size[axis])
        };
        if !(fits(0) && fits(1)) {
            return fail(format!(
                "the probe is empty, or reaches outside the {}x{} framebuffer",
                size[0], size[1]
            ));
        }
        Ok(rect.map(|n| n as u32))
    }

    pub(super) fn probe(&self, region: Region, channels: Channels, expected: &[Number]) -> Done {
        let rect @ [x, y, width, _] = self.rect_of(region)?;
        let pixels = self.read_pixels(channels, rect)?;
        // A normalised value may be half a step from the one that was written.
        let rounding = pixels.one.map_or(0.0, |one| 0.5 / one + 1e-7);
        let tolerance = self.tolerance.unwrap_or(DEFAULT_TOLERANCE);
        if let Some(one) = pixels.one {
            let checked = if matches!(channels, Channels::Depth) { 4 } else { expected.len() };
            refuse_blind(&tolerance[..checked], if one == f64::from(i8::MAX) { 2.0 } else { 1.0 })?;
        }
        let matches = |c: usize, found: Number| match (found, expected[c]) {
            (Number::Float(found), Number::Float(wanted)) => {
                found == wanted
                    || (found - wanted).abs() <= f64::from(tolerance[c]) + rounding
                    || (found.is_nan() && wanted.is_nan())
            }
            (found, wanted) => found == wanted,
        };
        // Most probes look at one flat colour, which a single comparison of memory shows.
        let (bytes, stride) = (&pixels.bytes, pixels.stride());
        let distinct =
            if bytes[stride..] == bytes[..bytes.len() - stride] { &bytes[..stride] } else { bytes };
        let mut last_right: &[u8] = &[];
        for (index, pixel) in (0..).zip(distinct.chunks(stride)) {
            let found = || pixels.components_of(pixel).take(expected.len());
            if pixel != last_right && !found().enumerate().all(|(c, found)| matches(c, found)) {
                let rounded = |n| match (n, pixels.one) {
                    (Number::Float(value), Some(_)) => Number::Float((value * 1e4).round() / 1e4),
                    _ => n,
                };
                let (expected, found) = (spaced(expected.iter().copied()), spaced(found().map(rounded)));
                return fail(format!(
                    "at ({}, {}), expected {expected}, found {found}",
                    x + index % width,
                    y + index / width
                ));
            }
            last_right = pixel;
        }
        Ok(())
    }

    /// The framebuffer as its viewer would see it.
    pub(super) fn picture(&self) -> Done<RgbaImage> {
        let source = self.framebuffers.read();
        let [width, height] = source.size;
        let pixels = self.read_pixels(Channels::Colour(Scalar::F32), [0, 0, width, height])?;
        let bytes = match pixels.scalar {
            Scalar::U8 => pixels.bytes,
            _ => pixels
                .components_of(&pixels.bytes)
                .map(|value| (value.to_f64() * 255.0).round() as u8)
                .collect(),
        };
        let mut picture = RgbaImage::from_raw(width, height, bytes).expect("each pixel has four bytes");
        if source.role == Role::Window || !self.is_webgpu() {
            image::imageops::flip_vertical_in_place(&mut picture);
        }
        Ok(picture)
    }

    pub(super) fn compare(&mut self, path: &str, channels: Option<[u8; 4]>, edges: Option<Edges>) -> Done {
        if let (None, Some(tolerance)) = (channels, self.tolerance) {
            refuse_blind(&tolerance, 1.0)?;
        }
        let tolerance = Tolerance {
            channels: channels
                .or(self.tolerance.map(|t| t.map(Tolerance::levels)))
                .unwrap_or(self.job.tolerance.channels),
            edges: edges.unwrap_or(self.job.tolerance.edges),
        };
        let (actual, shared) = (self.picture()?, self.resolve(path));
        let own = self.context.caps().driver().map(|driver| picture::variant(&shared, &driver_label(driver)));
        let reference = own
            .filter(|own| !read_data(own).is_err_and(|error| error.kind() == ErrorKind::NotFound))
            .unwrap_or_else(|| shared.clone());
        let failure = match picture::load_reference(&reference, "`glfit test --bless`") {
            Err(message) => Some((message, None)),
            Ok(wanted) => compare_images(&wanted, &actual, tolerance).err().map(|mismatch| {
                (format!("{}: {mismatch}", reference.display()), mismatch.difference().map(picture::encode))
            }),
        };
        let failure = failure.map(|(message, difference)| Difference {
            message,
            actual: picture::encode(&actual),
            difference,
        });
        self.comparisons.push(Comparison { line: self.line, shared, reference, failure });
        self.compared = Some(actual);
        Ok(())
    }

    pub(super) fn verify_draw(&self, feature: Feature, expected: Option<Polyfill>) -> Done {
        let Some(used) = self.door.polyfills_used() else { return Ok(()) };
        let taken = Vec::from_iter(used.iter().copied().filter(|it| it.supplies().contains(&feature)));
        let helps = |it: Polyfill| it.supplies().is_empty() && used.contains(&it);
        if expected.map_or(taken.is_empty(), |expected| taken.contains(&expected) || helps(expected)) {
            return Ok(());
        }
        let taken = taken.first().map_or("no polyfill", |polyfill| polyfill.name());
        fail(format!("for `{feature}`, the last draw took {taken}"))
    }

    pub(super) fn verify_rung(&self, feature: Feature, expected: &ExpectedRung) -> Done {
        if self.is_wrapped {
            return Ok(());
        }
        // No shader shows that a draw call has a base vertex or the like, so no plan has those.
        let of_the_api = matches!(
            feature,
            Feature::BaseVertex
                | Feature::BaseInstance
                | Feature::MultiDraw
                | Feature::DrawIndirect
                | Feature::MultiDrawIndirect
                | Feature::Instancing
                | Feature::ProvokingVertex
                | Feature::ClipControl
        );
        let Some(rung) =
            self.program()?.plan().rung(feature).or(self.caps.rung(feature).filter(|_| of_the_api))
        else {
            return fail(format!("the program's plan has no rung for `{feature}`"));
        };
        let is_expected = match (expected, rung) {
            (ExpectedRung::Native, _) => rung.is_native(),
            (ExpectedRung::Core, Rung::Core) => true,
            (ExpectedRung::Extension(wanted), Rung::Extension(taken)) => {
                wanted.is_none_or(|wanted| wanted == taken)
            }
            (ExpectedRung::Polyfill(wanted), Rung::Polyfill(taken)) => {
                wanted.is_none_or(|wanted| wanted == taken)
            }
            _ => false,
        };
        if is_expected { Ok(()) } else { fail(format!("`{feature}` took another rung: {rung}")) }
    }
}

/// Fails a check that nothing could fail, since each channel's tolerance spans its whole `range`.
fn refuse_blind(tolerance: &[f32], range: f32) -> Done {
    match tolerance.iter().copied().reduce(f32::min) {
        Some(least) if least >= range => fail(format!(
            "a tolerance of {least} accepts every colour; write {:.3} for {least} of 255 levels",
            (least / 255.0 * 1e3).ceil() / 1e3
        )),
        _ => Ok(()),
    }
}

fn spaced(numbers: impl Iterator<Item = Number>) -> String {
    Vec::from_iter(numbers.map(|number| number.to_string())).join(" ")
}
