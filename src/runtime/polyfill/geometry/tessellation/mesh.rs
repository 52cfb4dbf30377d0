//! The primitive generator: the points of a patch's domain, and the lines or triangles between them (OpenGL 4.6, sections
//! 11.2.2.1 to 11.2.2.3).
//!
//! A triangle or a quad is a set of rings. Each is walked counter-clockwise, from the side where u is 0.

use super::edge::{Edge, ONE, RANKS};
use crate::plan::{Domain, DomainLayout, Spacing};

/// All that a patch's mesh depends on. An edge that the domain lacks is whole.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Division {
    layout: DomainLayout,
    outer: [Edge; 4],
    inner: [Edge; 2],
}

impl Division {
    /// There is none if the patch is discarded.
    pub fn new(layout: DomainLayout, outer: [f32; 4], inner: [f32; 2]) -> Option<Self> {
        let (outer_count, inner_count) = match layout.domain {
            Domain::Triangles => (3, 1),
            Domain::Quads => (4, 2),
            Domain::Isolines => (2, 0),
        };
        let edge = |level, exists| if exists { Edge::new(level, layout.spacing) } else { Edge::WHOLE };
        let mut own = Self {
            layout,
            outer: std::array::from_fn(|at| edge(outer[at], at < outer_count)),
            inner: std::array::from_fn(|at| edge(inner[at], at < inner_count)),
        };
        if layout.domain == Domain::Isolines {
            own.outer[0] = Edge::new(outer[0], Spacing::Equal);
        } else if !own.is_whole() {
            own.inner[..inner_count].iter_mut().for_each(|edge| *edge = edge.divided(layout.spacing));
        }
        outer[..outer_count].iter().all(|level| *level > 0.0).then_some(own)
    }

    fn is_whole(&self) -> bool {
        self.outer.iter().chain(&self.inner).all(|edge| edge.segments == 1)
    }
}

#[derive(Default)]
pub(super) struct Mesh {
    /// The u and v of each distinct point.
    pub points: Vec<[u32; 2]>,
    /// A list of lines or triangles. It is empty in point mode.
    pub indices: Vec<u32>,
}

/// One side of a ring: the point at the end of so many of its segments.
type Side<'a> = &'a dyn Fn(u32) -> u32;

/// A ring whose points are consecutive.
#[derive(Clone, Copy)]
struct Ring {
    first: u32,
    /// The segments of each side.
    sides: [u32; 4],
}

impl Ring {
    fn side(self, side: usize) -> impl Fn(u32) -> u32 {
        let (before, all): (u32, u32) = (self.sides[..side].iter().sum(), self.sides.iter().sum());
        move |step| self.first + if before + step == all { 0 } else { before + step }
    }
}

/// The point `along` a side of the triangle and `depth` inside it, in terms of the coordinates that grow in those directions.
fn in_triangle(side: usize, along: u32, depth: u32) -> [u32; 2] {
    let rest = ONE - along - depth;
    [[depth, rest], [along, depth], [rest, along]][side]
}

impl Mesh {
    pub fn new(division: &Division) -> Self {
        let mut mesh = Self::default();
        match division.layout.domain {
            Domain::Triangles => mesh.fill_triangle(division),
            Domain::Quads => mesh.fill_quad(division),
            Domain::Isolines => mesh.fill_isolines(division),
        }
        match division.layout.output_size() {
            1 => mesh.indices = Vec::new(),
            3 if division.layout.is_clockwise => mesh.indices.chunks_mut(3).for_each(|it| it.swap(1, 2)),
            _ => {}
        }
        mesh
    }

    /// Adds a ring with so many segments on each of its `sides`. `point` tells where a side's segment starts.
    fn add_ring(&mut self, sides: [u32; 4], point: impl Fn(usize, u32) -> [u32; 2]) -> Ring {
        let first = self.points.len() as u32;
        for (side, segments) in sides.into_iter().enumerate() {
            self.points.extend((0..segments).map(|step| point(side, step)));
        }
        Ring { first, sides }
    }

    /// Fills the band between a side of `outer_count` segments and that of the next ring, which has two fewer than the
    /// `inner_count` of its level. Each segment has a triangle, in the order that it has in the finest edge. So a new
    /// segment's triangle starts with no area, and leaves the others as they were.
    fn stitch(&mut self, outer: Side, outer_count: u32, inner: Side, inner_count: u32) {
        let (mut outer_at, mut inner_at) = (0, 0);
        let mut advance = |is_outer: bool| {
            let (from, facing) = (outer(outer_at), inner(inner_at));
            *(if is_outer { &mut outer_at } else { &mut inner_at }) += 1;
            self.indices.extend([from, if is_outer { outer(outer_at) } else { inner(inner_at) }, facing]);
        };
        let half = RANKS.iter().flat_map(|&rank| {
            let own = [(false, (1..inner_count / 2).contains(&rank)), (true, rank < outer_count / 2)];
            own.into_iter().filter_map(|(is_outer, exists)| exists.then_some(is_outer))
        });
        half.clone().for_each(&mut advance);
        [(false, inner_count), (true, outer_count)]
            .into_iter()
            .filter(|it| it.1 % 2 == 1)
            .for_each(|it| advance(it.0));
        half.rev().for_each(advance);
    }

    fn fill_triangle(&mut self, division: &Division) {
        let Division { outer, inner: [inner, _], .. } = *division;
        let sides = [outer[0].segments, outer[1].segments, outer[2].segments, 0];
        let mut ring = self.add_ring(sides, |side, step| in_triangle(side, outer[side].place(step), 0));
        let places = inner.places();
        for number in 1..=inner.segments / 2 {
            // The points lie on the perpendiculars through those of the outer edge, as the inner level would divide that.
            let (segments, start) = (inner.segments - 2 * number, places[number as usize]);
            let depth = (2 * start + 1) / 3;
            let along = |step: u32| {
                if step == 0 { depth } else { places[(number + step) as usize] - (start - depth) }
            };
            let next = self.add_ring([segments, segments, segments, 0], |side, step| {
                in_triangle(side, along(step), depth)
            });
            if segments == 0 {
                self.points.push([depth; 2]);
            }
            for side in 0..3 {
                self.stitch(&ring.side(side), ring.sides[side], &next.side(side), segments + 2);
            }
            ring = next;
        }
        if inner.segments % 2 == 1 {
            self.indices.extend(ring.first..ring.first + 3);
        }
    }

    fn fill_quad(&mut self, division: &Division) {
        let Division { outer, inner, .. } = *division;
        let border = self.add_ring(outer.map(|edge| edge.segments), |side, step| {
            let along = outer[side].place(step);
            [[0, ONE - along], [along, 0], [ONE, along], [ONE - along, ONE]][side]
        });
        if division.is_whole() {
            return self.indices.extend([0, 1, 2, 0, 2, 3]);
        }
        let ([columns, rows], [us, vs]) = (inner.map(|edge| edge.segments), inner.map(Edge::places));
        let first = self.points.len() as u32;
        for v in &vs[1..rows as usize] {
            self.points.extend(us[1..columns as usize].iter().map(|u| [*u, *v]));
        }
        let grid = move |column: u32, row: u32| first + (row - 1) * (columns - 1) + column - 1;
        let ring = |number: u32, side: usize| {
            let (right, top) = (columns - number, rows - number);
            move |step: u32| match side {
                0 => grid(number, top - step),
                1 => grid(number + step, number),
                2 => grid(right, number + step),
                _ => grid(right - step, top),
            }
        };
        let last = columns.min(rows) / 2;
        for number in 0..last {
            for side in 0..4 {
                let (next, segments) = (ring(number + 1, side), [rows, columns][side % 2] - 2 * number);
                match number {
                    0 => self.stitch(&border.side(side), border.sides[side], &next, segments),
                    _ => self.stitch(&ring(number, side), segments, &next, segments),
                }
            }
        }
        // The last ring is a point, a line, or a strip that is one cell wide. Its diagonals are those that drivers choose.
        for (row, column) in
            (last..rows - last).flat_map(|row| (last..columns - last).map(move |column| (row, column)))
        {
            let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(u, v)| grid(column + u, row + v));
            let rises = columns <= rows && 2 * row + 1 != rows;
            self.indices.extend(if rises { [a, b, c, a, c, d] } else { [d, a, b, d, b, c] });
        }
    }

    fn fill_isolines(&mut self, division: &Division) {
        let [across, along, ..] = division.outer;
        let us = &along.places()[..=along.segments as usize];
        for v in (0..across.segments).map(|line| across.place(line)) {
            let first = self.points.len() as u32;
            self.points.extend(us.iter().map(|u| [*u, v]));
            self.indices.extend((first..first + along.segments).flat_map(|start| [start, start + 1]));
        }
    }
}
