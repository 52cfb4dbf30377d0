use super::edge::{Edge, ONE};
use super::mesh::{Division, Mesh};
use crate::plan::{Domain, DomainLayout, Spacing};
use std::collections::{BTreeMap, BTreeSet};

const SPACINGS: [Spacing; 3] = [Spacing::Equal, Spacing::FractionalEven, Spacing::FractionalOdd];
const LEVELS: [f32; 12] = [0.3, 1.0, 1.001, 2.0, 2.5, 3.0, 4.0, 5.2, 8.9, 17.0, 63.5, 1e9];

fn division(domain: Domain, spacing: Spacing, outer: [f32; 4], inner: [f32; 2]) -> Option<Division> {
    Division::new(DomainLayout { domain, spacing, is_clockwise: false, has_point_mode: false }, outer, inner)
}

#[test]
fn an_edge_has_equal_segments_but_for_two_and_no_point_jumps() {
    for spacing in SPACINGS {
        let points =
            |edge: Edge| Vec::from_iter((0..=edge.segments).map(|point| i64::from(edge.place(point))));
        for level in (64..=64 * 64).map(|step| step as f32 / 64.0) {
            let own = points(Edge::new(level, spacing));
            assert!(own.iter().zip(own.iter().rev()).all(|(a, b)| a + b == i64::from(ONE)));
            let mut lengths = Vec::from_iter(own.windows(2).map(|pair| pair[1] - pair[0]));
            lengths.sort_unstable();
            let short = if spacing == Spacing::Equal { 0 } else { 2 };
            assert!(
                lengths[0] > 0 && lengths.iter().skip(short).all(|it| lengths[lengths.len() - 1] - it <= 2)
            );
            let before = points(Edge::new(level - 1.0 / 64.0, spacing));
            // A point moves by at most half a segment for each unit of the level, and each place is rounded.
            let is_near = |point: &i64| {
                before.iter().any(|it| (it - point).abs() <= i64::from(ONE) / 128 / level as i64 + 1)
            };
            assert!(spacing == Spacing::Equal || own.iter().all(is_near), "{spacing:?} jumps at {level}");
        }
    }
}

/// With no triangle turned over, and each edge but the border's met once in each direction, nothing is covered twice.
#[test]
fn triangles_cover_the_domain_once() {
    for (domain, spacing) in
        [Domain::Triangles, Domain::Quads].into_iter().flat_map(|it| SPACINGS.map(|spacing| (it, spacing)))
    {
        for seed in 0..LEVELS.len().pow(2) {
            let level = |at: usize| LEVELS[at % LEVELS.len()];
            let (outer, inner) =
                ([1, 5, 7, 11].map(|step| level(seed * step / 4)), [level(seed), level(seed / LEVELS.len())]);
            let Mesh { points, indices } = Mesh::new(&division(domain, spacing, outer, inner).unwrap());
            let (mut area, mut edges) = (0, BTreeMap::<_, i32>::new());
            for &corners in indices.as_chunks::<3>().0 {
                let [a, b, c] = corners.map(|index| points[index as usize].map(i64::from));
                let own = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
                assert!(own > 0, "{domain:?}, {spacing:?}, {outer:?}, {inner:?}");
                area += own;
                for (from, to) in [0, 1, 2].map(|at| (corners[at], corners[(at + 1) % 3])) {
                    *edges.entry((from.min(to), from.max(to))).or_default() += if from < to { 1 } else { -1 };
                }
            }
            let sides = if domain == Domain::Quads { 4 } else { 3 };
            let border: u32 = outer[..sides].iter().map(|level| Edge::new(*level, spacing).segments).sum();
            assert_eq!(area, (sides as i64 - 2) * i64::from(ONE).pow(2));
            assert_eq!(edges.values().map(|it| it.unsigned_abs()).sum::<u32>(), border);
            assert_eq!(BTreeSet::from_iter(indices).len(), BTreeSet::from_iter(points).len());
        }
    }
}

#[test]
fn only_an_outer_level_that_the_domain_has_discards_a_patch() {
    for (domain, count) in [(Domain::Isolines, 2), (Domain::Triangles, 3), (Domain::Quads, 4)] {
        for (at, level) in (0..4).flat_map(|at| [0.0, -1.0, f32::NAN].map(|level| (at, level))) {
            let outer = std::array::from_fn(|own| if own == at { level } else { 2.0 });
            assert_eq!(division(domain, Spacing::Equal, outer, [level; 2]).is_none(), at < count);
        }
    }
}
