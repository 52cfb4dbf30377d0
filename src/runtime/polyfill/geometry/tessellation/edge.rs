//! How a level divides an edge (OpenGL 4.6, section 11.2.2).
//!
//! With fractional spacing, the specification leaves open where the two short segments are. Here they are where Direct3D
//! has them, and so where drivers do. Each half of the edge gains its segments in a fixed order that halves the largest
//! gap first, so no point jumps as the level grows.

use crate::plan::{COORDINATE_BITS, Spacing};

/// The coordinate 1.
pub(super) const ONE: u32 = 1 << COORDINATE_BITS;

const MOST_SEGMENTS: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Edge {
    pub segments: u32,
    /// How far the two newest segments have grown, up to [`ONE`].
    growth: u32,
}

impl Edge {
    pub const WHOLE: Self = Self { segments: 1, growth: ONE };

    /// A level that is NaN is taken for the least.
    pub fn new(level: f32, spacing: Spacing) -> Self {
        let (least, most, step) = match spacing {
            Spacing::Equal => (1.0, MOST_SEGMENTS, 1.0),
            Spacing::FractionalEven => (2.0, MOST_SEGMENTS, 2.0),
            Spacing::FractionalOdd => (1.0, MOST_SEGMENTS - 1, 2.0),
        };
        let level = f64::from(level).max(least).min(most.into());
        let segments = least + step * ((level - least) / step).ceil();
        let growth = if spacing == Spacing::Equal { 1.0 } else { 1.0 - (segments - level) / 2.0 };
        Self { segments: segments as u32, growth: (growth * f64::from(ONE)) as u32 }
    }

    /// This inner edge, in a patch that is divided at all: a level of 1 then counts as a little more.
    pub fn divided(self, spacing: Spacing) -> Self {
        if self.segments == 1 { Self::new(1.0 + 1.0 / 65536.0, spacing) } else { self }
    }

    /// The coordinate of the end of so many segments. The second half mirrors the first exactly, so two patches that run
    /// along an edge in opposite directions divide it at the same points.
    pub fn place(self, point: u32) -> u32 {
        let segments = self.segments;
        match 2 * point {
            0 => 0,
            twice if twice == segments => ONE / 2,
            twice if twice > segments => ONE - self.place(segments - point),
            _ => {
                let newest = segments / 2 - 1;
                let split = newest.checked_ilog2().map_or(0, |bit| 2 * (newest - (1 << bit)) + 1);
                let before = f64::from(point - u32::from(point > split)) / f64::from(segments - 2);
                let grown = f64::from(point) / f64::from(segments);
                (before * f64::from(ONE - self.growth) + grown * f64::from(self.growth)).round() as u32
            }
        }
    }

    /// The coordinates of all its points.
    pub fn places(self) -> [u32; MOST_SEGMENTS as usize + 1] {
        std::array::from_fn(
            |point| if point as u32 <= self.segments { self.place(point as u32) } else { ONE },
        )
    }
}

/// The segments of half of the finest edge, from its end to its middle, each by its rank in the order in which they appear.
pub(super) const RANKS: [u32; MOST_SEGMENTS as usize / 2] = {
    let (mut ranks, mut place) = ([0; _], 1_u32);
    while place < MOST_SEGMENTS / 2 {
        let depth = place.trailing_zeros();
        ranks[place as usize] = ((MOST_SEGMENTS / 4) >> depth) + (place >> (depth + 1));
        place += 1;
    }
    ranks
};
