//! Sorts primitives into batches, within each of which no two can cover one pixel.
//!
//! The order of two primitives shows only where they overlap. So a primitive may be drawn in any batch after
//! the last that holds an earlier one which it may overlap. Primitives are known by the rectangles round
//! them, and a grid remembers the last batch in each of its cells.

use super::extent::Extent;
use std::ops::Range;

/// The grid has at most this many cells for each rectangle, and a rectangle covers no more on average. So
/// time and memory grow no faster than the draw.
const CELLS_EACH: u64 = 1024;
const MOST_CELLS: u64 = 1 << 22;

/// Some primitives or instances that can be drawn at once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Batch {
    pub members: Range<u32>,
    /// The pixels that they can cover.
    pub area: Extent,
}

/// The memory that sorting keeps from draw to draw.
#[derive(Default)]
pub(crate) struct Sorter {
    grid: Grid,
    /// The batch of each primitive.
    numbers: Vec<u32>,
    order: Vec<u32>,
    batches: Vec<Batch>,
}

impl Sorter {
    /// Gives an order for the primitives that cover `areas`, and its fewest parts that can each be drawn at once.
    pub fn sort(&mut self, areas: &[Extent]) -> (&[u32], &[Batch]) {
        let Self { grid, numbers, order, batches } = self;
        grid.reset(areas);
        batches.clear();
        numbers.clear();
        numbers.extend(areas.iter().map(|area| {
            let number = grid.highest(*area);
            grid.fill(*area, number + 1);
            batches.resize_with(batches.len().max(number as usize + 1), Batch::default);
            let batch = &mut batches[number as usize];
            (batch.area, batch.members.end) = (batch.area.with(*area), batch.members.end + 1);
            number
        }));
        let mut start = 0;
        for batch in batches.iter_mut() {
            start += std::mem::replace(&mut batch.members, start..start).end;
        }
        order.resize(areas.len(), 0);
        for (number, primitive) in numbers.iter().zip(0..) {
            let end = &mut batches[*number as usize].members.end;
            order[*end as usize] = primitive;
            *end += 1;
        }
        (order, batches)
    }

    /// As [`Self::sort`] for instances, whose order can't be changed.
    pub fn divide(&mut self, areas: &[Extent]) -> &[Batch] {
        let Self { grid, batches, .. } = self;
        grid.reset(areas);
        batches.clear();
        for (area, instance) in areas.iter().zip(0..) {
            let is_covered = grid.highest(*area) as usize == batches.len();
            match batches.last_mut().filter(|_| !is_covered) {
                Some(batch) => (batch.area, batch.members.end) = (batch.area.with(*area), instance + 1),
                None => batches.push(Batch { members: instance..instance + 1, area: *area }),
            }
            grid.fill(*area, batches.len() as u32);
        }
        batches
    }

    /// One of the latest batches.
    pub fn batch(&self, number: usize) -> Batch {
        self.batches[number].clone()
    }
}

/// Square cells, as small as the limits allow.
#[derive(Default)]
struct Grid {
    /// For each cell, how many batches there are up to the last that touches it.
    cells: Vec<u32>,
    origin: [i32; 2],
    width: usize,
    /// The logarithm of a cell's side.
    shift: u32,
}

impl Grid {
    fn reset(&mut self, areas: &[Extent]) {
        let whole = areas.iter().fold(Extent::default(), |whole, area| whole.with(*area));
        let pixels = |area: &Extent| match area.is_empty() {
            true => 0,
            false => [0, 1].map(|axis| u64::from(area.end[axis].abs_diff(area.start[axis]))).iter().product(),
        };
        let (covered, most) = (areas.iter().map(pixels).sum::<u64>(), CELLS_EACH * areas.len().max(1) as u64);
        let fits = |shift: &u32| {
            covered >> (2 * shift) <= most && pixels(&whole) >> (2 * shift) <= most.min(MOST_CELLS)
        };
        (self.origin, self.shift) = (whole.start, (0..31).find(fits).unwrap_or(31));
        let [columns, rows] = self.span(whole);
        self.width = columns.end;
        self.cells.clear();
        self.cells.resize(columns.end * rows.end, 0);
    }

    /// The columns and the rows that `area` touches.
    fn span(&self, area: Extent) -> [Range<usize>; 2] {
        let cell = |at: i32, axis: usize| (at.abs_diff(self.origin[axis]) >> self.shift) as usize;
        let along = |axis: usize| cell(area.start[axis], axis)..cell(area.end[axis] - 1, axis) + 1;
        if area.is_empty() { [0..0, 0..0] } else { [along(0), along(1)] }
    }

    fn highest(&self, area: Extent) -> u32 {
        let [columns, rows] = self.span(area);
        let cells = rows.flat_map(|row| &self.cells[row * self.width..][columns.clone()]);
        cells.fold(0, |highest, cell| highest.max(*cell))
    }

    fn fill(&mut self, area: Extent, value: u32) {
        let [columns, rows] = self.span(area);
        rows.for_each(|row| self.cells[row * self.width..][columns.clone()].fill(value));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(x: i32, y: i32, side: i32) -> Extent {
        Extent { start: [x, y], end: [x + side, y + side] }
    }

    fn members(batches: &[Batch]) -> Vec<Range<u32>> {
        batches.iter().map(|batch| batch.members.clone()).collect()
    }

    #[test]
    fn neighbours_share_a_batch() {
        let areas = [square(0, 0, 8), square(4, 4, 8), square(8, -4, 8), square(3, 3, 0), square(11, 11, 1)];
        let mut sorter = Sorter::default();
        let (order, batches) = sorter.sort(&areas);
        assert_eq!((order, members(batches)), (&[0, 2, 3, 1, 4][..], vec![0..3, 3..4, 4..5]));
        assert_eq!(batches[0].area, Extent { start: [0, -4], end: [16, 8] });
        assert_eq!(members(sorter.divide(&areas)), [0..1, 1..4, 4..5]);
    }

    #[test]
    fn overlapping_primitives_keep_their_order_on_any_grid() {
        let mut sorter = Sorter::default();
        for (seed, reach) in [(1, 20), (2, 300), (3, 16_000)] {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut random = || square(rng.i32(-reach..reach), rng.i32(-reach..reach), rng.i32(0..reach / 2));
            let areas = Vec::from_iter((0..200).map(|_| random()));
            let (order, batches) = sorter.sort(&areas);
            let batch_of = |primitive: usize| {
                let place = order.iter().position(|it| *it as usize == primitive).unwrap() as u32;
                batches.iter().position(|batch| batch.members.contains(&place)).unwrap()
            };
            let numbers = Vec::from_iter((0..areas.len()).map(batch_of));
            for (earlier, later) in (0..areas.len()).flat_map(|later| (0..later).map(move |it| (it, later))) {
                assert!(areas[earlier].within(areas[later]).is_empty() || numbers[earlier] < numbers[later]);
            }
            assert!(batches.len() < 50 && sorter.grid.cells.len() < 2 * 200 * CELLS_EACH as usize);
        }
    }
}
