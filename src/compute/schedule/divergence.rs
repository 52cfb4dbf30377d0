//! Which values may differ between lanes, and at which constructs lanes may be parked.
//!
//! An assignment needs a mask only if a parked lane may yet read the variable. Otherwise it may as well be made in every
//! lane, and then a uniform value leaves the variable uniform. So the counter of a loop is uniform even inside an `if` that
//! only some lanes take, and even if they leave the loop at different times.

use super::liveness::Liveness;
use super::{Body, Kind, Label, Point, Role};
use crate::compute::code::{Input, Op, Space};

/// Each pass carries what is varying round a loop once more. After so many, every variable is taken to be.
const MOST_PASSES: usize = 32;

pub struct Divergence {
    /// By [`Id`](super::Id).
    pub is_varying: Vec<bool>,
    /// By [`Label`].
    pub parks_lanes: Vec<bool>,
}

/// The places at which lanes may be waiting, innermost last.
#[derive(Default)]
pub struct Parked(pub Vec<Point>);

impl Parked {
    /// Follows an instruction that opens, divides or ends a construct.
    pub fn follow(&mut self, kind: Kind, parks_lanes: &[bool]) {
        match kind {
            Kind::If(label) if parks_lanes[label] => self.0.push(Point::Else(label)),
            Kind::Block(label) if parks_lanes[label] => self.0.push(Point::End(label)),
            Kind::Else(label) | Kind::End(label) if self.0.last().is_some_and(|it| it.label() == label) => {
                self.0.pop();
                self.0.extend(matches!(kind, Kind::Else(_)).then_some(Point::End(label)));
            }
            _ => {}
        }
    }

    /// Whether leaving `block` from here may leave lanes behind in it.
    pub fn is_inside(&self, block: Label) -> bool {
        self.0.last().is_some_and(|point| point.label() > block)
    }
}

/// Whether its results may be varying when its operands aren't.
fn is_source(op: Op, is_batched: bool) -> bool {
    match op {
        Op::Input(Input::GroupId(_)) => is_batched,
        Op::Load(access) => access.space == Space::Private,
        Op::Input(Input::LocalId(_) | Input::LocalIndex) => true,
        Op::Atomic(..) | Op::ImageAtomic { .. } | Op::Ballot | Op::Shuffle => true,
        _ => false,
    }
}

/// Also says of each assignment whether it is masked.
pub fn analyse(body: &mut Body, liveness: &Liveness, is_batched: bool) -> Divergence {
    let (mut is_varying, mut parks_lanes) = (vec![false; body.roles.len()], vec![false; body.labels]);
    for pass in 1.. {
        let (mut parked, mut has_changed) = (Parked::default(), false);
        let mut mark = |flag: &mut bool| has_changed |= !std::mem::replace(flag, true);
        for instruction in &mut body.instructions {
            let mut varies = instruction.operands.iter().any(|id| is_varying[id.index()]);
            match &mut instruction.kind {
                Kind::Op(op) => varies |= is_source(*op, is_batched),
                Kind::Set { is_masked } => {
                    *is_masked =
                        parked.0.iter().any(|point| liveness.is_live(*point, instruction.results[0]));
                    varies |= *is_masked;
                }
                Kind::If(label) if varies => mark(&mut parks_lanes[*label]),
                Kind::Exit(label) if varies || parked.is_inside(*label) => mark(&mut parks_lanes[*label]),
                _ => {}
            }
            if varies {
                instruction.results.iter().for_each(|id| mark(&mut is_varying[id.index()]));
            }
            parked.follow(instruction.kind, &parks_lanes);
        }
        if !has_changed {
            break;
        }
        if pass == MOST_PASSES {
            is_varying.iter_mut().zip(&body.roles).for_each(|(flag, role)| *flag |= *role == Role::Variable);
        }
    }
    Divergence { is_varying, parks_lanes }
}
