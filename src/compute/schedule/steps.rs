//! Writes out constructs as jumps, and as steps that park lanes.
//!
//! A step that leaves no lane active jumps to the innermost place at which some may be parked, so no step runs for none.

use super::divergence::{Divergence, Parked};
use super::{Body, Id, Kind, Point};
use crate::compute::code::{Alu, Code, Op, Register, Step};

pub fn write(body: &Body, divergence: &Divergence, registers: &[Register], code: &mut Code) {
    let Divergence { is_varying, parks_lanes } = divergence;
    // Until the end, a jump names a point by its index. One more stands for the end of the kernel.
    let (mut positions, finish) = (vec![None; 2 * body.labels + 1], 2 * body.labels as u32);
    let (mut parked, mut slots) = (Parked::default(), vec![0; body.labels]);
    let target = |point: Point| point.index() as u32;
    for instruction in &body.instructions {
        parked.follow(instruction.kind, parks_lanes);
        let next = parked.0.last().map_or(finish, |point| target(*point));
        let here = code.steps.len() as u32;
        let register = |id: &Id| registers[id.index()];
        let named = Box::from_iter(instruction.results.iter().chain(&instruction.operands).map(register));
        let op = match instruction.kind {
            Kind::Op(op) => op,
            Kind::Get | Kind::Set { .. } if named[0] == named[1] => continue,
            Kind::Set { is_masked: true } => Op::Blend,
            Kind::Get | Kind::Set { .. } => Op::Alu(Alu::Copy),
            Kind::If(label) | Kind::Block(label) if parks_lanes[label] => {
                slots[label] = parked.0.len() as u32 - 1;
                code.slots = code.slots.max(slots[label] + 1);
                if named.is_empty() {
                    continue;
                }
                Op::Park { when: false, slot: slots[label], to: next }
            }
            Kind::If(label) => Op::Branch { when: false, to: target(Point::Else(label)) },
            Kind::Block(_) => continue,
            Kind::Else(label) if parks_lanes[label] => {
                positions[Point::Else(label).index()] = Some(here);
                Op::Swap { slot: slots[label], to: next }
            }
            Kind::Else(label) => {
                positions[Point::Else(label).index()] = Some(here + 1);
                Op::Jump { to: target(Point::End(label)) }
            }
            Kind::End(label) | Kind::Loop(label) => {
                positions[Point::Else(label).index()].get_or_insert(here);
                positions[Point::End(label).index()] = Some(here);
                if !parks_lanes[label] {
                    continue;
                }
                Op::Resume { slot: slots[label], to: next }
            }
            Kind::EndLoop { label, site } => Op::Repeat { site, to: target(Point::Else(label)) },
            Kind::Exit(label) if is_varying[instruction.operands[0].index()] || parked.is_inside(label) => {
                Op::Park { when: true, slot: slots[label], to: next }
            }
            Kind::Exit(label) => Op::Branch { when: true, to: target(Point::End(label)) },
        };
        code.steps.push(Step { op, results: instruction.results.len() as u8, registers: named });
    }
    positions[finish as usize] = Some(code.steps.len() as u32);
    for step in &mut code.steps {
        use Op::*;
        if let Jump { to }
        | Branch { to, .. }
        | Repeat { to, .. }
        | Park { to, .. }
        | Swap { to, .. }
        | Resume { to, .. } = &mut step.op
        {
            *to = positions[*to as usize].expect("every construct ends");
        }
    }
}
