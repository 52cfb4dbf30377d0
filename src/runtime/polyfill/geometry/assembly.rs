//! Primitive assembly, with adjacency (OpenGL 4.6, section 10.1), and the pieces that a large draw goes in.

use crate::runtime::draw::primitives::RESTART;
use smallvec::{SmallVec, smallvec};
use std::ops::Range;

/// Capturing this many vertices that no primitive has is taken to cost as much as a draw call.
const VERTICES_WORTH_A_CALL: u32 = 256;

/// How a draw's vertices become primitives.
#[derive(Clone, Copy)]
pub(crate) struct Assembly {
    pub mode: u32,
    /// Whether primitives keep their adjacent vertices, as they do for a geometry shader.
    pub has_adjacent: bool,
    pub first_provokes: bool,
    /// The size of a patch, if that is the mode.
    pub patch_vertices: u32,
}

/// The vertices that a primitive of `mode` has, adjacent ones included, and those from its start to the next one's.
pub(crate) fn shape_of(mode: u32) -> Option<(u32, u32)> {
    Some(match mode {
        glow::POINTS => (1, 1),
        glow::LINES => (2, 2),
        glow::LINE_STRIP | glow::LINE_LOOP => (2, 1),
        glow::TRIANGLES => (3, 3),
        glow::TRIANGLE_STRIP | glow::TRIANGLE_FAN => (3, 1),
        glow::LINES_ADJACENCY => (4, 4),
        glow::LINE_STRIP_ADJACENCY => (4, 1),
        glow::TRIANGLES_ADJACENCY => (6, 6),
        glow::TRIANGLE_STRIP_ADJACENCY => (6, 2),
        _ => return None,
    })
}

impl Assembly {
    fn shape(self) -> (u32, u32) {
        shape_of(self.mode).unwrap_or((self.patch_vertices, self.patch_vertices))
    }

    pub fn size(self) -> u32 {
        match self.shape().0 {
            size @ 4.. if !self.has_adjacent => size / 2,
            size => size,
        }
    }

    /// The vertices from one primitive's start to the next one's, if each has consecutive vertices.
    pub fn stride(self) -> Option<u32> {
        use glow::{LINE_LOOP, TRIANGLE_FAN, TRIANGLE_STRIP, TRIANGLE_STRIP_ADJACENCY};
        let is_irregular =
            matches!(self.mode, LINE_LOOP | TRIANGLE_STRIP | TRIANGLE_FAN | TRIANGLE_STRIP_ADJACENCY);
        (!is_irregular && self.size() == self.shape().0).then_some(self.shape().1)
    }

    /// The primitives in a run of `length` vertices.
    pub fn count(self, length: u32) -> u32 {
        let (size, stride) = self.shape();
        length.checked_sub(size).map_or(0, |rest| rest / stride + 1 + u32::from(self.mode == glow::LINE_LOOP))
    }

    /// Where the vertices of primitive `i` are in a run of `length`. A triangle's provoking vertex is first or last, as
    /// the convention has it.
    fn primitive(self, length: u32, i: u32) -> SmallVec<[u32; 6]> {
        let ((size, stride), is_odd) = (self.shape(), i % 2 == 1);
        let mut vertices: SmallVec<_> = match self.mode {
            glow::LINE_LOOP => smallvec![i, (i + 1) % length],
            glow::TRIANGLE_FAN => smallvec![0, i + 1, i + 2],
            glow::TRIANGLE_STRIP if is_odd => smallvec![i + 1, i, i + 2],
            // Table 10.1.
            glow::TRIANGLE_STRIP_ADJACENCY => {
                let (at, is_last) = (2 * i, i + 1 == self.count(length));
                let (before, after) = (at.checked_sub(2).unwrap_or(1), at + 6 - u32::from(is_last));
                match is_odd {
                    true => smallvec![at + 2, before, at, at + 3, at + 4, after],
                    false => smallvec![at, before, at + 2, after, at + 4, at + 3],
                }
            }
            _ => (i * stride..i * stride + size).collect(),
        };
        let is_turned = matches!(self.mode, glow::TRIANGLE_STRIP | glow::TRIANGLE_STRIP_ADJACENCY) && is_odd;
        if self.first_provokes && (is_turned || self.mode == glow::TRIANGLE_FAN) {
            vertices.rotate_left(size as usize / 3);
        }
        match size {
            4 if !self.has_adjacent => vertices[1..3].into(),
            6 if !self.has_adjacent => vertices.into_iter().step_by(2).collect(),
            _ => vertices,
        }
    }
}

/// The vertices of one command.
#[derive(Clone, Copy)]
pub(crate) enum Vertices<'a> {
    /// So many, which the driver finds by their positions in the command.
    Counted(u32),
    /// By their numbers, with [`RESTART`]s.
    Read(&'a [u32]),
}

impl<'a> Vertices<'a> {
    /// Each run's length, and its numbers if they have been read.
    fn runs(self) -> impl Iterator<Item = (u32, Option<&'a [u32]>)> {
        let (counted, read) = match self {
            Self::Counted(count) => (Some((count, None)), None),
            Self::Read(numbers) => (None, Some(numbers.split(|number| *number == RESTART))),
        };
        counted.into_iter().chain(read.into_iter().flatten().map(|run| (run.len() as u32, Some(run))))
    }

    pub fn count(self, assembly: Assembly) -> u32 {
        self.runs().map(|(length, _)| assembly.count(length)).sum()
    }

    /// The vertices of each primitive in turn.
    pub fn assembled(self, assembly: Assembly) -> impl Iterator<Item = u32> {
        self.runs().flat_map(move |(length, numbers)| {
            let positions = (0..assembly.count(length)).flat_map(move |i| assembly.primitive(length, i));
            positions.map(move |at| numbers.map_or(at, |numbers| numbers[at as usize]))
        })
    }
}

/// Consecutive primitives of one instance.
#[derive(Default)]
pub(crate) struct Piece {
    pub primitives: Range<u32>,
    /// The vertices to capture, which become the records from 0 on.
    pub captured: Vec<Range<u32>>,
    /// The records of each primitive, unless they follow from the stride.
    pub list: Vec<u32>,
}

impl Piece {
    pub fn records(&self) -> u32 {
        self.captured.iter().map(|run| run.len() as u32).sum()
    }

    /// Becomes `primitives`, each of which has consecutive vertices.
    pub fn stride_over(&mut self, primitives: Range<u32>, size: u32, stride: u32) {
        self.list.clear();
        self.captured.clear();
        self.captured.push(primitives.start * stride..(primitives.end - 1) * stride + size);
        self.primitives = primitives;
    }

    /// Becomes `primitives`, which have `vertices`. It takes at most `room` records, which must be enough for those.
    pub fn gather(&mut self, primitives: Range<u32>, vertices: impl Iterator<Item = u32>, room: u32) {
        let Self { captured, list, .. } = self;
        list.clear();
        list.extend(vertices);
        captured.clear();
        self.primitives = primitives;
        let (least, most) = list.iter().fold((u32::MAX, 0), |(a, b), it| (a.min(*it), b.max(*it)));
        if most - least < room.min(4 * list.len() as u32 + VERTICES_WORTH_A_CALL) {
            captured.push(least..most + 1);
            return list.iter_mut().for_each(|vertex| *vertex -= least);
        }
        let mut sorted = list.clone();
        sorted.sort_unstable();
        sorted.dedup();
        let runs =
            |gap: u32| sorted.chunk_by(move |a, b| b - a <= gap).map(|run| run[0]..run[run.len() - 1] + 1);
        let mut gap = VERTICES_WORTH_A_CALL;
        while gap > 1 && runs(gap).map(|run| run.len()).sum::<usize>() > room as usize {
            gap /= 4;
        }
        captured.extend(runs(gap));
        let starts = captured
            .iter()
            .scan(0, |records, run| Some(std::mem::replace(records, *records + run.len() as u32)));
        let starts = Vec::from_iter(starts);
        for vertex in list {
            let run = captured.partition_point(|run| run.end <= *vertex);
            *vertex = starts[run] + (*vertex - captured[run].start);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assembled(mode: u32, vertices: Vertices, has_adjacent: bool) -> Vec<u32> {
        vertices
            .assembled(Assembly { mode, has_adjacent, first_provokes: false, patch_vertices: 0 })
            .collect()
    }

    #[test]
    fn a_strip_with_adjacency_has_its_own_rule_at_each_end() {
        let strip = |count, has_adjacent| {
            assembled(glow::TRIANGLE_STRIP_ADJACENCY, Vertices::Counted(count), has_adjacent)
        };
        assert_eq!(strip(7, true), [0, 1, 2, 5, 4, 3]);
        assert_eq!(strip(10, true), [0, 1, 2, 6, 4, 3, 4, 0, 2, 5, 6, 8, 4, 2, 6, 9, 8, 7]);
        assert_eq!(strip(8, false), [0, 2, 4, 4, 2, 6]);
    }

    #[test]
    fn a_restart_closes_a_loop() {
        let numbers = [7, 8, 9, RESTART, 3, RESTART, 4, 5];
        assert_eq!(
            assembled(glow::LINE_LOOP, Vertices::Read(&numbers), true),
            [7, 8, 8, 9, 9, 7, 4, 5, 5, 4]
        );
    }

    #[test]
    fn vertices_that_lie_far_apart_are_captured_in_runs() {
        let (mut piece, vertices) = (Piece::default(), [1_000_000, 5, 8, 1_000_001, 5, 90_000]);
        piece.gather(0..2, vertices.into_iter(), 100);
        assert_eq!(piece.captured, [5..9, 90_000..90_001, 1_000_000..1_000_002]);
        assert_eq!(piece.list, [5, 0, 3, 6, 0, 4]);
        piece.gather(0..2, vertices.into_iter(), 6);
        assert_eq!((piece.records(), &piece.list[..]), (5, &[3, 0, 1, 4, 0, 2][..]));
    }
}
