//! Which variables a lane may still read, at each place where it can be parked.

use super::{Body, Id, Kind, Point, Role};

/// The most words of bits. Past that every variable counts as live, which only costs speed.
const MOST_WORDS: usize = 1 << 22;

pub struct Liveness {
    /// By [`Id`], a variable's bit.
    bits: Vec<usize>,
    /// The words in a set.
    width: usize,
    /// A set for each [`Point`], or none. The start of a loop has the place of its `else`.
    sets: Vec<u64>,
}

impl Liveness {
    pub fn is_live(&self, point: Point, variable: Id) -> bool {
        let bit = self.bits[variable.index()];
        self.sets.get(point.index() * self.width + bit / 64).is_none_or(|word| word >> (bit % 64) & 1 != 0)
    }

    fn set(&mut self, point: Point) -> &mut [u64] {
        &mut self.sets[point.index() * self.width..][..self.width]
    }

    /// Goes backwards over the body, marks the assignments that are dead, and returns whether any loop's set grew.
    fn pass(&mut self, body: &Body, is_dead: &mut [bool]) -> bool {
        let (mut live, mut has_grown) = (vec![0_u64; self.width], false);
        let unite = |live: &mut [u64], other: &[u64]| live.iter_mut().zip(other).for_each(|(a, b)| *a |= b);
        for (instruction, is_dead) in body.instructions.iter().zip(is_dead).rev() {
            match instruction.kind {
                Kind::End(label) => {
                    self.set(Point::End(label)).copy_from_slice(&live);
                    self.set(Point::Else(label)).copy_from_slice(&live);
                }
                Kind::Else(label) => {
                    self.set(Point::Else(label)).copy_from_slice(&live);
                    live.copy_from_slice(self.set(Point::End(label)));
                }
                Kind::If(label) => unite(&mut live, self.set(Point::Else(label))),
                Kind::EndLoop { label, .. } => live.copy_from_slice(self.set(Point::Else(label))),
                Kind::Loop(label) => {
                    has_grown |= *self.set(Point::Else(label)) != *live;
                    self.set(Point::Else(label)).copy_from_slice(&live);
                }
                Kind::Exit(label) => {
                    if instruction.operands[0] == Id::TRUE {
                        live.fill(0);
                    }
                    unite(&mut live, self.set(Point::End(label)));
                }
                Kind::Get => {
                    let bit = self.bits[instruction.operands[0].index()];
                    live[bit / 64] |= 1 << (bit % 64);
                }
                Kind::Set { .. } => {
                    let bit = self.bits[instruction.results[0].index()];
                    *is_dead = live[bit / 64] >> (bit % 64) & 1 == 0;
                    live[bit / 64] &= !(1 << (bit % 64));
                }
                Kind::Block(_) | Kind::Op(_) => {}
            }
        }
        has_grown
    }
}

/// The body must have been swept, so that each variable that is set is also read somewhere.
pub fn remove_dead_assignments(body: &mut Body) -> Liveness {
    let (mut bits, mut count) = (vec![usize::MAX; body.roles.len()], 0_usize);
    for id in body.instructions.iter().flat_map(|instruction| &instruction.operands) {
        if body.roles[id.index()] == Role::Variable && bits[id.index()] == usize::MAX {
            bits[id.index()] = count;
            count += 1;
        }
    }
    let mut liveness = Liveness { bits, width: count.div_ceil(64), sets: Vec::new() };
    let words = (2 * body.labels).saturating_mul(liveness.width);
    if words <= MOST_WORDS {
        liveness.sets = vec![0; words];
        let mut is_dead = vec![false; body.instructions.len()];
        while liveness.pass(body, &mut is_dead) {}
        let mut is_dead = is_dead.into_iter();
        body.instructions.retain(|_| is_dead.next() == Some(false));
    }
    liveness
}
