//! The packing of uniforms and varyings into rows of four that GLSL ES guarantees.
//!
//! A driver may pack better, but must accept whatever fits by this algorithm (GLSL ES 3.20,
//! "Counting of Inputs and Outputs"; GLSL ES 1.00, Appendix A.7).

use crate::glsl::ValueType;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Variables as rectangles, none of which may be split or turned.
#[derive(Default)]
pub struct Grid {
    /// The rows of the variables that are three and four columns wide.
    three: u64,
    four: u64,
    /// How many there are of each height, tallest first, for those that are one and two columns wide.
    one: BTreeMap<Reverse<u64>, u64>,
    two: BTreeMap<Reverse<u64>, u64>,
}

impl Grid {
    /// Adds `copies` variables, each an array of `length` values.
    pub fn add(&mut self, ty: ValueType, length: u64, copies: u64) {
        let (width, rows) = match ty.columns.max(ty.rows) {
            size if ty.columns == 1 => (size, 1),
            2 => (4, 2),
            size => (size, size),
        };
        let height = length * u64::from(rows);
        match width {
            1 => *self.one.entry(Reverse(height)).or_default() += copies,
            2 => *self.two.entry(Reverse(height)).or_default() += copies,
            3 => self.three += height * copies,
            _ => self.four += height * copies,
        }
    }

    /// The fewest rows that hold them all.
    pub fn rows(&self) -> u64 {
        let narrow = self.one.iter().chain(&self.two).map(|(height, count)| height.0 * count);
        let (mut low, mut high) = (0, narrow.sum::<u64>());
        while low < high {
            let middle = low.midpoint(high);
            if self.fits(middle) { high = middle } else { low = middle + 1 }
        }
        self.four + self.three + low
    }

    /// Whether the narrow variables fit, given `spare` rows below the wide ones.
    fn fits(&self, spare: u64) -> bool {
        // Pairs fill the left half from the top, and then the right half from the bottom.
        let mut halves = [spare; 2];
        if !self.two.iter().all(|(height, count)| place(&mut halves, height.0, *count)) {
            return false;
        }
        // A scalar goes into the column where it leaves the least room.
        let mut columns = [halves[0], halves[0], halves[1], halves[1] + self.three];
        self.one.iter().all(|(height, count)| {
            columns.sort_unstable();
            place(&mut columns, height.0, *count)
        })
    }
}

/// Takes room for `count` variables of `height`, each from the first of `free` that has enough.
fn place(free: &mut [u64], height: u64, mut count: u64) -> bool {
    for room in free {
        let placed = count.min(*room / height);
        *room -= placed * height;
        count -= placed;
    }
    count == 0
}
