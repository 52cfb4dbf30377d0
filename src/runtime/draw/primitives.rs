//! Takes strips, fans and loops apart into lists, as primitive assembly does.

/// The index that ends a run of vertices, whatever the app's own restart index is.
pub(crate) const RESTART: u32 = u32::MAX;

/// Which vertex of a primitive gives its flat varyings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Provoking {
    First,
    Last,
}

/// The vertex that must provoke, and the place in a list's primitive that the driver takes it from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conventions {
    pub wanted: Provoking,
    pub driver: Provoking,
}

/// The list mode with the primitives that the rasteriser gets from `mode`, and their vertex count.
pub(crate) fn list_of(mode: u32) -> Option<(u32, u32)> {
    Some(match mode {
        glow::POINTS => (glow::POINTS, 1),
        glow::LINES | glow::LINE_STRIP | glow::LINE_LOOP => (glow::LINES, 2),
        glow::LINES_ADJACENCY | glow::LINE_STRIP_ADJACENCY => (glow::LINES, 2),
        glow::TRIANGLES | glow::TRIANGLE_STRIP | glow::TRIANGLE_FAN => (glow::TRIANGLES, 3),
        glow::TRIANGLES_ADJACENCY | glow::TRIANGLE_STRIP_ADJACENCY => (glow::TRIANGLES, 3),
        glow::QUADS => (glow::QUADS, 4),
        _ => return None,
    })
}

/// Appends to `list` the primitives that `indices` make in `mode`, in their order and with their
/// winding. The choice of provoking vertex follows table 13.2 of the OpenGL 4.6 specification.
pub(crate) fn assemble(mode: u32, indices: &[u32], conventions: Conventions, list: &mut Vec<u32>) {
    // `first` is the place of the vertex that provokes under the first-vertex convention. Under the
    // other it is always the last. Rotation keeps the winding.
    let mut emit = |vertices: &[u32], first: usize| {
        let last = vertices.len() - 1;
        let from = if conventions.wanted == Provoking::First { first } else { last };
        let to = if conventions.driver == Provoking::First { 0 } else { last };
        list.extend((0..=last).map(|place| vertices[(place + from + vertices.len() - to) % vertices.len()]));
    };
    for run in indices.split(|index| *index == RESTART) {
        match mode {
            glow::LINE_STRIP | glow::LINE_LOOP => {
                run.windows(2).for_each(|line| emit(line, 0));
                if let (glow::LINE_LOOP, [first, .., last]) = (mode, run) {
                    emit(&[*last, *first], 0);
                }
            }
            glow::LINES_ADJACENCY => run.chunks_exact(4).for_each(|line| emit(&line[1..3], 0)),
            glow::LINE_STRIP_ADJACENCY => run.windows(4).for_each(|line| emit(&line[1..3], 0)),
            glow::TRIANGLE_STRIP | glow::TRIANGLE_STRIP_ADJACENCY => {
                let step = if mode == glow::TRIANGLE_STRIP { 1 } else { 2 };
                for (number, window) in run.windows(3 * step).step_by(step).enumerate() {
                    let (a, b, c) = (window[0], window[step], window[2 * step]);
                    if number % 2 == 0 { emit(&[a, b, c], 0) } else { emit(&[b, a, c], 1) }
                }
            }
            glow::TRIANGLE_FAN => {
                run.windows(2).skip(1).for_each(|edge| emit(&[run[0], edge[0], edge[1]], 1))
            }
            glow::TRIANGLES_ADJACENCY => {
                run.chunks_exact(6).for_each(|six| emit(&[six[0], six[2], six[4]], 0))
            }
            _ => {
                let size = list_of(mode).map_or(1, |(_, size)| size as usize);
                run.chunks_exact(size).for_each(|primitive| emit(primitive, 0));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Provoking::{First, Last};
    use super::*;

    fn list(mode: u32, indices: &[u32], wanted: Provoking, driver: Provoking) -> Vec<u32> {
        let mut list = Vec::new();
        assemble(mode, indices, Conventions { wanted, driver }, &mut list);
        list
    }

    #[test]
    fn strips_keep_their_winding_and_provoking_vertex() {
        let strip = [0, 1, 2, 3];
        assert_eq!(list(glow::TRIANGLE_STRIP, &strip, Last, Last), [0, 1, 2, 2, 1, 3]);
        assert_eq!(list(glow::TRIANGLE_STRIP, &strip, First, First), [0, 1, 2, 1, 3, 2]);
        assert_eq!(list(glow::TRIANGLE_STRIP, &strip, First, Last), [1, 2, 0, 3, 2, 1]);
    }

    #[test]
    fn a_fans_hub_never_provokes() {
        assert_eq!(list(glow::TRIANGLE_FAN, &[0, 1, 2, 3], Last, Last), [0, 1, 2, 0, 2, 3]);
        assert_eq!(list(glow::TRIANGLE_FAN, &[0, 1, 2, 3], First, Last), [2, 0, 1, 3, 0, 2]);
    }

    #[test]
    fn a_restart_closes_a_loop_and_drops_an_unfinished_primitive() {
        let indices = [0, 1, 2, RESTART, 3, RESTART, 4, 5];
        assert_eq!(list(glow::LINE_LOOP, &indices, Last, Last), [0, 1, 1, 2, 2, 0, 4, 5, 5, 4]);
        assert_eq!(list(glow::TRIANGLES, &indices, Last, Last), [0, 1, 2]);
    }

    #[test]
    fn adjacent_vertices_are_left_out() {
        let indices = [0, 1, 2, 3, 4, 5, 6, 7, 8];
        assert_eq!(list(glow::TRIANGLE_STRIP_ADJACENCY, &indices, Last, Last), [0, 2, 4, 4, 2, 6]);
        assert_eq!(list(glow::LINES_ADJACENCY, &indices, Last, Last), [1, 2, 5, 6]);
    }
}
